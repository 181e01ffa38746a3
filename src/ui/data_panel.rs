//! Where the data come from: generated, an example, or the user's own.

use estimator_lab::data::examples::EXAMPLES;
use estimator_lab::data::keys::{SOURCE, Source, is_drawn};
use estimator_lab::data::photograph;
use estimator_lab::msg;
use estimator_lab::scene::{Mode, PageKey, Scene};
use estimator_lab::setting::Words;
use estimator_lab::text::Tone;
use estimator_lab::words;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;

use super::controls::{folded_controls, more, open_controls};
use super::dialog::Dialogs;
use super::homes::Home;
use super::intake::Intake;
use super::notes::{error_beside, note, notices};
use super::preview::preview;
use super::results::Results;
use super::scene_state::SceneState;
use super::statistics::statistics;
use super::store::DataStore;
use super::widgets::{Choice, button, effect, group, labelled, paragraph, section, select, when};
use super::words::{catalogue, say, t};

/// More text than this makes a text area slow, so it is not shown there.
const MOST_SHOWN: usize = 50_000;

words! {
    enum Tab {
        Generate = "generate",
        Examples = "examples",
        Own = "own",
    }
}

impl Tab {
    fn of(source: Source) -> Self {
        match source {
            Source::Generated => Self::Generate,
            Source::Example(_) => Self::Examples,
            Source::Own => Self::Own,
        }
    }
}

pub fn data_panel(scene: SceneState, results: Results, store: DataStore, intake: Intake, dialogs: Dialogs) -> AnyView {
    // "Your data" can be open before there are any, while the earlier picture stays.
    let current = Memo::new(move |_| Tab::of(scene.value(&SOURCE)));
    let tab = RwSignal::new(current.get_untracked());
    Effect::new(move || tab.set(current.get()));
    effect(move || intake.refusal.with(Option::is_some).then(|| tab.set(Tab::Own)));
    let open = move |chosen: Tab| {
        intake.refusal.set(None);
        tab.set(chosen);
        match chosen {
            _ if chosen == current.get() => {}
            Tab::Generate => intake.choose_source(Source::Generated),
            Tab::Examples => {
                let usual = Scene::opening(scene.lab.get()).lenient_settings().get(&SOURCE).example();
                intake.choose_source(Source::Example(usual.unwrap_or(&EXAMPLES[0])));
            }
            Tab::Own => intake.choose_last_used(),
        }
    };
    let tabs = Tab::ALL.iter().map(|&own| button(own.word()).pressed(move || tab.get() == own).on(move || open(own)));
    let settings = move || {
        let new_sample = move || button("new-sample").on(move || scene.new_sample());
        let folded = [
            folded_controls(scene, results, Home::Data),
            when(move || current.get() == Tab::Examples, move || statistics(results)),
        ];
        let folded = group("controls", folded);
        let parts = [
            open_controls(scene, results, Home::Data),
            when(move || scene.mode.get() == Mode::Lab, move || notices(scene, results, |tone| tone == Tone::OfData)),
            // A misreading shows in these numbers, so the user's own data have them in view.
            when(move || current.get() == Tab::Own, move || statistics(results)),
            when(move || current.get() == Tab::Own, move || preview(scene, results, dialogs)),
            group(
                "foot",
                [
                    when(move || scene.settings.with(is_drawn), new_sample),
                    more(scene, results, t("ui.more"), |home| home == Home::Data, folded),
                ],
            ),
        ];
        group("source", parts)
    };
    let parts = vec![
        group("segments wide", tabs),
        when(move || tab.get() == Tab::Examples, move || examples(scene, intake)),
        when(move || tab.get() == Tab::Own, move || own(scene, store, intake)),
        error_beside(scene, results, &SOURCE),
        when(move || tab.get() == current.get(), settings),
    ];
    section("ui.data", parts)
}

fn examples(scene: SceneState, intake: Intake) -> AnyView {
    let named = |id: &str| Choice::new(id, say(&msg!(format!("example.{id}"))));
    let options = Signal::derive(move || EXAMPLES.iter().map(|example| named(example.id)).collect());
    let current = Signal::derive(move || scene.value(&SOURCE).word().to_owned());
    let choose = move |id: String| {
        if let Some(source) = Source::from_word(&id) {
            intake.choose_source(source);
        }
    };
    let credit =
        Signal::derive(move || catalogue().get(&format!("credit.{}", current.get())).unwrap_or_default().to_owned());
    group(
        "controls",
        [labelled("example", t("ui.example"), select("example", options, current, choose)), paragraph("help", credit)],
    )
}

fn own(scene: SceneState, store: DataStore, intake: Intake) -> AnyView {
    let area = NodeRef::<leptos::html::Textarea>::new();
    let id = Memo::new(move |_| scene.page(PageKey::DataId));
    effect(move || {
        let wanted = Some(id.get()).filter(|id| !id.is_empty())?;
        let area = area.get()?;
        spawn_local(async move {
            let own = store.recall(&wanted).await.ok();
            let mut sheets = own.iter().flat_map(|own| &own.document.sheets);
            let shown = sheets.find(|sheet| {
                sheet.name.is_empty() && sheet.text.len() < MOST_SHOWN && !photograph::is_one(&sheet.text)
            });
            let text = shown.map_or("", |sheet| &sheet.text);
            // Setting it again would move the caret.
            if id.try_get_untracked() == Some(wanted.clone()) && !area.value().lines().eq(text.lines()) {
                area.set_value(text);
            }
        });
        Some(())
    });
    let pasted = move |event: web_sys::ClipboardEvent| {
        let text = event.clipboard_data()?.get_data("text/plain").ok().filter(|text| !text.is_empty())?;
        let area = area.get()?;
        if text.trim().contains(['\n', '\r']) || area.value().trim().is_empty() || text.len() > 40 {
            event.prevent_default();
            paste_lines(intake, &area, text);
        }
        Some(())
    };
    let buttons = [
        button("use").on(move || intake.retype(area.get().map(|area| area.value()).unwrap_or_default())),
        file_button(intake),
    ];
    view! {
        <div class="controls">
            <textarea node_ref=area rows="3" wrap="off" spellcheck="false" aria-label=t("ui.paste") placeholder=scene.worded(msg!("ui.paste-here"))
                on:paste=move |event| _ = pasted(event)></textarea>
            {group("buttons", buttons)}
            <div role="alert">{move || intake.refusal.get().map(|refusal| note(scene, &refusal, "note error"))}</div>
            {when(move || !store.listed().is_empty(), move || kept(store, intake, id))}
            {when(move || id.get().is_empty(), || paragraph("help", t("ui.private")))}
        </div>
    }
    .into_any()
}

/// Pasted lines are new data, unless the caret was put into the text to add them and they bring no header of their own.
fn paste_lines(intake: Intake, area: &web_sys::HtmlTextAreaElement, text: String) {
    let shown: Vec<u16> = area.value().encode_utf16().collect();
    let [start, end] =
        [area.selection_start(), area.selection_end()].map(|end| end.ok().flatten().unwrap_or(0) as usize);
    let [before, after] = [&shown[..start], &shown[end..]].map(String::from_utf16_lossy);
    let has_digits = |line: &str| line.contains(|sign: char| sign.is_ascii_digit());
    let first_line = text.trim_start().lines().next().unwrap_or_default();
    let has_header = has_digits(&text) && !has_digits(first_line);
    let has_caret =
        area.matches(":focus").unwrap_or_default() && !(before.trim().is_empty() && after.trim().is_empty());
    if has_caret && !has_header {
        let [above, below] = [before.strip_suffix('\n').unwrap_or(&before), after.strip_prefix('\n').unwrap_or(&after)];
        let parts = [above, text.trim_matches(['\n', '\r']), below];
        let whole = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n");
        area.set_value(&whole);
        intake.retype(whole);
    } else {
        area.set_value(if text.len() < MOST_SHOWN { &text } else { "" });
        // So that the next paste takes the place of this one.
        _ = area.set_selection_range(0, u32::MAX);
        intake.paste(text);
    }
}

pub fn file_button(intake: Intake) -> AnyView {
    let picker = NodeRef::<leptos::html::Input>::new();
    let picked = move |event: web_sys::Event| {
        let input: web_sys::HtmlInputElement = event.target()?.unchecked_into();
        intake.open_files(&input.files()?);
        input.set_value("");
        Some(())
    };
    let open = button("open-file").on(move || {
        if let Some(picker) = picker.get() {
            picker.click();
        }
    });
    view! { {open}<input node_ref=picker type="file" multiple hidden on:change=move |event| _ = picked(event) /> }
        .into_any()
}

fn kept(store: DataStore, intake: Intake, id: Memo<String>) -> AnyView {
    let options = Signal::derive(move || {
        let mut options: Vec<Choice> =
            store.listed().into_iter().map(|kept| Choice::new(&kept.id, kept.name)).collect();
        if options.iter().all(|option| option.value != id.get()) {
            let superseded = store.name_of(&id.get()).map(|name| say(&msg!("ui.before-correction", name)));
            options.insert(0, Choice::new(&id.get(), superseded.unwrap_or_else(|| "–".to_owned())));
        }
        options
    });
    let choice = select("kept", options, id.into(), move |id| intake.choose_kept(id));
    let forget =
        button("close").label(t("ui.forget")).class("bare").disabled(move || store.name_of(&id.get()).is_none());
    let forget = forget.on(move || {
        if window().confirm_with_message(&say(&msg!("ui.confirm-forget"))).unwrap_or_default() {
            intake.forget(&id.get());
        }
    });
    labelled("kept", t("ui.kept"), group("entry", [choice, forget]))
}
