//! The rows of the sheet that are in view, and its cursor. Only those rows ever reach the page.

use estimator_lab::data::keys::CORRECTIONS;
use estimator_lab::data::{Corrections, Excerpt, Position, SheetCell, Window};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::ui::host::client;
use crate::ui::scene_state::SceneState;
use crate::ui::store::DataStore;

/// The style sheet makes room for so many.
pub const ROWS_IN_VIEW: usize = 12;

#[derive(Clone, Copy)]
pub struct SheetState {
    pub scene: SceneState,
    pub top: RwSignal<usize>,
    pub cursor: RwSignal<Position>,
    /// The last that could be read.
    pub excerpt: RwSignal<Excerpt>,
}

impl SheetState {
    pub fn start(scene: SceneState, store: DataStore) -> Self {
        let sheet = Self { scene, top: RwSignal::default(), cursor: RwSignal::default(), excerpt: RwSignal::default() };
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

    /// Scrolls no further than it must.
    pub fn move_to(self, to: Position) {
        let (height, width) = self.excerpt.with_untracked(|excerpt| (excerpt.height, excerpt.names.len()));
        let row = to.row.min(height.saturating_sub(1));
        self.cursor.set(Position { row, column: to.column.min(width.saturating_sub(1)) });
        self.top.update(|top| *top = (*top).clamp((row + 1).saturating_sub(ROWS_IN_VIEW), row));
    }
}
