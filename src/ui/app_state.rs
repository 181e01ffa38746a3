//! All the page's state, for the components that lay out whole screens. They hand on the parts that others need.

use super::class_files::ClassFiles;
use super::dialog::Dialogs;
use super::driver::Driver;
use super::intake::Intake;
use super::lessons::Lessons;
use super::preferences;
use super::results::Results;
use super::scene_state::SceneState;
use super::shelf::Shelf;
use super::store::DataStore;

#[derive(Clone, Copy)]
pub struct AppState {
    pub scene: SceneState,
    pub store: DataStore,
    pub intake: Intake,
    pub results: Results,
    pub driver: Driver,
    pub lessons: Lessons,
    pub class: ClassFiles,
    pub dialogs: Dialogs,
}

impl AppState {
    pub fn start() -> Self {
        let scene = SceneState::new();
        let store = DataStore::start();
        let shelf = Shelf::start();
        let class = ClassFiles::new(scene, shelf);
        let dialogs = Dialogs::default();
        let intake = Intake::start(scene, store, shelf, class, dialogs);
        preferences::follow(scene);
        let lessons = Lessons::start(scene, shelf, store);
        let results = Results::start(scene);
        let driver = Driver::start(scene, store, results);
        Self { scene, store, intake, results, driver, lessons, class, dialogs }
    }
}
