//! The rows of the sheet that are in view, and its cursor. Only those rows ever reach the page.

use estimator_lab::data::keys::{CORRECTIONS, EDITS};
use estimator_lab::data::{Corrections, Excerpt, Position, SheetCell, Typing, Window};
use estimator_lab::scene::{Mode, PageKey, Scene};
use estimator_lab::text::{Change, Outcome};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::ui::host::client;
use crate::ui::scene_state::SceneState;
use crate::ui::shelf::Shelf;
use crate::ui::store::DataStore;
use crate::ui::toast;

/// The style sheet makes room for so many.
pub const ROWS_IN_VIEW: usize = 12;

#[derive(Clone, Copy)]
pub struct SheetState {
    pub scene: SceneState,
    store: DataStore,
    shelf: Shelf,
    pub top: RwSignal<usize>,
    pub cursor: RwSignal<Position>,
    /// The last that could be read.
    pub excerpt: RwSignal<Excerpt>,
    /// The scenes to go back to, and those that were undone. The latest are last.
    undoable: RwSignal<Vec<Scene>>,
    undone: RwSignal<Vec<Scene>>,
}

impl SheetState {
    pub fn start(scene: SceneState, store: DataStore, shelf: Shelf) -> Self {
        let (top, cursor, excerpt, undoable, undone) = Default::default();
        let sheet = Self { scene, store, shelf, top, cursor, excerpt, undoable, undone };
        let wanted = Memo::new(move |_| {
            let top = sheet.top.get();
            (scene.get(), Window { rows: top..top + ROWS_IN_VIEW, cursor: sheet.cursor.get() })
        });
        // One request is in flight at a time, and the newest wish waits for it.
        let is_asking = RwSignal::new(false);
        let asked = StoredValue::new(None);
        Effect::new(move || {
            let (scene, window) = wanted.get();
            let wish = Some((scene.clone(), window.clone()));
            if is_asking.get() || asked.get_value() == wish {
                return;
            }
            asked.set_value(wish);
            is_asking.set(true);
            spawn_local(async move {
                if let Ok(Some(own)) = store.for_scene(&scene).await
                    && let Ok(excerpt) = client().excerpt(&scene, &own, window).await
                {
                    sheet.excerpt.try_set(excerpt);
                }
                is_asking.try_set(false);
            });
        });
        sheet
    }

    /// The cell under the cursor, as far as the page knows it.
    pub fn current(self) -> Option<SheetCell> {
        self.excerpt.with(|excerpt| Some(excerpt.current.as_ref()?.1.clone()))
    }

    pub fn corrections(self) -> Corrections {
        Corrections::parse(&self.scene.value(&CORRECTIONS)).unwrap_or_default()
    }

    /// The text of the cell under the cursor, also while the page has yet to hear that the cursor has moved.
    pub fn text(self) -> String {
        let at = self.cursor.get();
        let in_view = |excerpt: &Excerpt| excerpt.rows.get(at.row.checked_sub(excerpt.top)?)?.get(at.column).cloned();
        self.excerpt.with(in_view).or_else(|| self.current()).map(|cell| cell.text).unwrap_or_default()
    }

    fn edit(self, scene: Scene) {
        self.undoable.try_update(|scenes| scenes.push(self.scene.now()));
        self.undone.try_set(Vec::new());
        self.scene.edit(scene);
    }

    pub fn change(self, changes: Vec<Change>) {
        self.edit(self.scene.changed(changes));
    }

    pub fn can_undo(self) -> bool {
        !self.undoable.with(Vec::is_empty)
    }

    pub fn undo(self) {
        self.go_over(self.undoable, self.undone);
    }

    pub fn redo(self) {
        self.go_over(self.undone, self.undoable);
    }

    fn go_over(self, from: RwSignal<Vec<Scene>>, to: RwSignal<Vec<Scene>>) {
        if let Some(scene) = from.try_update(Vec::pop).flatten() {
            to.update(|scenes| scenes.push(self.scene.now()));
            self.scene.edit(scene);
        }
    }

    /// Corrects cells. The settings that name a column or a level follow it if it is renamed.
    pub fn enter(self, typing: Typing) {
        spawn_local(async move {
            if let Err(fault) = self.mend(typing).await {
                toast::announce(fault.message);
            }
        });
    }

    async fn mend(self, typing: Typing) -> Outcome<()> {
        let asked = self.scene.stated();
        let Some(own) = self.store.for_scene(&asked).await? else { return Ok(()) };
        let (corrections, renaming) = client().mend(&asked, &own, typing).await?;
        if asked.written(&CORRECTIONS) == corrections.value {
            return Ok(());
        }
        // The user may have typed on meanwhile.
        let corrected = asked.clone().with([corrections]);
        let mended = |scene: Scene| scene.amended(&asked, &corrected).renamed(&renaming);
        match asked.mode() {
            Mode::Lab => self.scene.edit_places(|places| places.revise(&asked, &|place| place.renamed(&renaming))),
            Mode::Edit => self.shelf.edit(asked.page(PageKey::Lesson), |lesson| lesson.revise_sheet(&asked, &mended)),
            _ => {}
        }
        if self.scene.stated().has_same_data(&asked) {
            self.edit(mended(self.scene.stated().with([EDITS.reset()])));
        }
        Ok(())
    }

    /// Scrolls no further than it must.
    pub fn move_to(self, to: Position) {
        let (height, width) = self.excerpt.with_untracked(|excerpt| (excerpt.height, excerpt.names.len()));
        let row = to.row.min(height.saturating_sub(1));
        self.cursor.set(Position { row, column: to.column.min(width.saturating_sub(1)) });
        self.top.update(|top| *top = (*top).clamp((row + 1).saturating_sub(ROWS_IN_VIEW), row));
    }
}
