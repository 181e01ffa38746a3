//! The scene that newly come data open in, and what they take over from the data before them.

use estimator_lab::data::keys::{BY, EDITS, SHEET, SOURCE, Source, WEIGHT, WHERE};
use estimator_lab::data::{Revision, Supplied, listed};
use estimator_lab::msg;
use estimator_lab::scene::{Mode, Scene};
use estimator_lab::text::{Code, Message};
use leptos::prelude::*;

use super::{Arrival, Intake};
use crate::ui::host::client;
use crate::ui::toast;

/// What is known of data that are a new version of those in use.
pub(super) struct Revised {
    /// The id of those.
    pub earlier: String,
    revision: Revision,
}

/// The scenes to try on the data, each with what the user must then be told. The first that fits is opened.
#[derive(Default)]
pub(super) struct Placing {
    candidates: Vec<(Scene, Option<Message>)>,
    /// What to tell if the data open where they were left.
    otherwise: Option<Message>,
}

impl Intake {
    /// In a lesson that is being written, any data may be a revision. Elsewhere only an edited text is.
    pub(super) async fn revised(self, own: &Supplied, arrival: &Arrival) -> Option<Revised> {
        let scene = Some(self.scene.now()).filter(|scene| arrival.is_retyped || scene.mode() == Mode::Edit)?;
        let earlier = self.store.for_scene(&scene).await.ok()??;
        let name = scene.written(&SHEET);
        let [before, after] = [&earlier, own].map(|data| data.document.sheet(name).or(data.document.sheet("")));
        let revision = Revision::between(before?, after?, &scene.lenient_settings()).unwrap_or_default();
        let is_revised =
            revision.keeps_table || (arrival.is_retyped && own.document.is_correction_of(&earlier.document));
        is_revised.then_some(Revised { earlier: earlier.id, revision })
    }

    /// Every lab, and every step of a draft, goes over to the new version.
    pub(super) fn move_over(self, Revised { earlier, revision }: &Revised, id: &str) {
        self.scene.edit_places(|places| places.follow_correction(earlier, id, revision));
        for draft in untrack(|| self.shelf.drafts()) {
            if draft.lesson.is_ok_and(|lesson| lesson.data_ids().contains(earlier)) {
                self.shelf.edit(&draft.id, |lesson| lesson.revise(earlier, &|step| step.revised(revision, id).0));
            }
        }
    }

    /// Corrections that came with data which this browser already has are added to its own.
    pub(super) fn add_corrections(self, scene: &Scene) {
        if scene.mode() == Mode::Lab {
            self.scene.edit_places(|places| places.revise(scene, &|place| place.amended(&Scene::default(), scene)));
        }
    }

    /// Whether the scene is on data that this browser lacks, as after a link that was shared without them.
    async fn awaits_data(self, scene: &Scene) -> bool {
        let is_deleted = self.deleted.with_value(|deleted| deleted.iter().any(|id| scene.own_data() == Some(id)));
        scene.lenient_settings().get(&SOURCE) == Source::Own
            && !is_deleted
            && !matches!(self.store.for_scene(scene).await, Ok(Some(_)))
    }

    /// Data that stand in for the scene's own take over its columns, priors and bandwidths, if they have those columns.
    /// It must be asked before they are kept.
    pub(super) async fn placing(self, own: &Supplied, revised: Option<&Revised>, is_retyped: bool) -> Placing {
        let current = self.scene.stated();
        let is_same = current.own_data() == Some(&own.id);
        let otherwise = Some(msg!("ui.other-columns"));
        match revised {
            Some(_) if is_same => Placing { candidates: vec![(current, None)], otherwise: None },
            Some(revised) => Placing { candidates: on_new_version(current, revised, &own.id), otherwise },
            None if !self.awaits_data(&current).await => {
                let otherwise = (is_retyped && current.has_own_reading()).then(|| msg!("ui.new-data-set"));
                Placing { otherwise, ..Placing::default() }
            }
            None => {
                let [same, plain] = current.on_same_table(&own.id);
                // Data that were here before have their own corrections, and the link's are for other rows.
                let is_known = !is_same && untrack(|| self.store.name_of(&own.id)).is_some();
                let left_at = self.scene.places().last_on(&own.id).cloned().unwrap_or_default();
                let as_left = plain.clone().with([SHEET.written_as(left_at.written(&SHEET))]).reading_as(&left_at);
                let scenes = if is_known { vec![as_left] } else { vec![same, plain] };
                Placing { candidates: scenes.into_iter().map(|scene| (scene, None)).collect(), otherwise }
            }
        }
    }

    pub(super) async fn place(self, own: &Supplied, choice: u64, Placing { candidates, otherwise }: Placing) {
        let mut fitting = None;
        for candidate in candidates {
            let error = client().check(&candidate.0, own).await;
            if error.is_none_or(|error| !error.is(Code::BadSetting) && !error.is(Code::NoNumbers)) {
                fitting = Some(candidate);
                break;
            }
        }
        if !self.is_last(choice) {
            return;
        }
        let (scene, news) = match fitting {
            Some((scene, news)) if scene.mode() == Mode::Lab => {
                self.scene.edit_places(|places| places.revise(&scene, &|place| place.reading_as(&scene)));
                (scene, news)
            }
            Some(fitting) => fitting,
            None => (self.scene.places().on_data(&self.scene.now().ready_for(&own.document), &own.id), otherwise),
        };
        if let Some(news) = news.or((scene.mode() == Mode::Lesson).then(|| msg!("ui.lesson-on-own-data"))) {
            toast::announce(news);
        }
        self.scene.open(scene);
        self.store.arrivals.notify();
    }
}

fn on_new_version(current: Scene, revised: &Revised, id: &str) -> Vec<(Scene, Option<Message>)> {
    let moved_points = (!current.written(&EDITS).is_empty()).then(|| msg!("ui.edits-dropped"));
    let (scene, lost) = current.revised(&revised.revision, id);
    let news = (!lost.is_empty()).then(|| msg!("ui.corrections-lost", listed(&lost))).or(moved_points);
    let columns =
        [&BY, &WHERE, &WEIGHT].map(|key| key.reset()).into_iter().chain(scene.lab_or_first().roles.resetting());
    let on_other_columns = scene.changed(columns.collect(), &[]);
    let [_, read_afresh] = scene.on_same_table(id);
    let dropped = scene.has_own_reading().then(|| msg!("ui.corrections-dropped"));
    vec![(scene, news), (on_other_columns, Some(msg!("ui.other-columns"))), (read_afresh, dropped)]
}
