//! The scheduler and the board, driven by a page that acts at chosen steps of the work.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use estimator_lab::data::Supplied;
use estimator_lab::engine::native::{InProcess, block_on};
use estimator_lab::engine::{Board, Client, Computed, Page, PinnedResults, Scheduler, Status, Transport, Wait};
use estimator_lab::fitting::Work;
use estimator_lab::note;
use estimator_lab::report::Report;
use estimator_lab::scene::{Pin, Scene};
use estimator_lab::text::Catalogue;

use crate::support::*;

const SLOW: &str = "lab=quantile&data=generated&n=200000";

#[derive(Default)]
struct FakePage {
    scheduler: Scheduler,
    is_moving: Cell<bool>,
    status: Cell<Option<Status>>,
    shown: RefCell<Vec<Computed>>,
    shortened: RefCell<Option<(usize, Report)>>,
    restarts: Cell<usize>,
}

impl Page for FakePage {
    fn data<'a>(&'a self, _: &'a Scene) -> Work<'a, Option<Supplied>> {
        Box::pin(async { Ok(None) })
    }

    fn is_moving(&self) -> bool {
        self.is_moving.get()
    }

    fn unseen_figures(&self) -> Vec<String> {
        Vec::new()
    }

    fn sleep(&self, _: f64) -> Wait<'_> {
        Box::pin(async {})
    }

    fn set_status(&self, status: Status) {
        self.status.set(Some(status));
    }

    fn show(&self, computed: Computed) {
        self.shown.borrow_mut().push(computed);
    }

    fn show_shortened(&self, replications: usize, report: Report) {
        self.shortened.replace(Some((replications, report)));
    }

    fn restarted(&self) {
        self.restarts.update(|restarts| restarts + 1);
    }
}

impl FakePage {
    fn request(&self, link: &str) {
        self.scheduler.request(Scene::parse(link), self);
    }

    fn links_shown(&self) -> Vec<String> {
        let mut links: Vec<String> = self.shown.borrow().iter().map(|computed| computed.scene.link()).collect();
        links.dedup();
        links
    }
}

/// Before each message to the worker, `act` is told how many went before. If it says no, the worker crashes.
struct Scripted {
    page: Rc<FakePage>,
    worker: InProcess,
    sent: Cell<usize>,
    act: fn(&FakePage, usize) -> bool,
}

impl Transport for Scripted {
    fn send(&self, request: Vec<u8>) -> Work<'_, Vec<u8>> {
        let works = (self.act)(&self.page, self.sent.replace(self.sent.get() + 1));
        if works { self.worker.send(request) } else { Box::pin(async { Err(note!("crashed")) }) }
    }
}

/// The page's clock stands still, so nothing here depends on how fast the machine is.
fn play(first: &str, act: fn(&FakePage, usize) -> bool) -> Rc<FakePage> {
    let page = Rc::new(FakePage::default());
    let transport = Scripted { page: Rc::clone(&page), worker: InProcess::default(), sent: Cell::new(0), act };
    page.request(first);
    block_on(page.scheduler.run(&Client::new(vec![Box::new(transport)], || 0.0), &*page));
    page
}

#[test]
fn only_the_newest_request_waits() {
    let page = play(SLOW, |page, sent| {
        if sent == 0 {
            page.request("n=50");
            page.request("n=60");
        }
        true
    });
    assert_eq!(page.links_shown(), ["n=60"]);
    assert!(page.shown.borrow().last().unwrap().is_final_for(&Scene::parse("n=60")));
    assert_eq!(page.status.get(), Some(Status::Done));
}

#[test]
fn during_a_drag_superseded_work_goes_on_until_it_has_a_picture() {
    let page = play(SLOW, |page, sent| {
        if sent == 0 {
            page.is_moving.set(true);
            page.request("n=60");
        }
        true
    });
    assert_eq!(page.links_shown(), [SLOW, "n=60"]);
    assert!(!page.shown.borrow()[0].report.is_final());
}

#[test]
fn after_stop_nothing_more_is_asked_and_nothing_passes_for_final() {
    let page = play(SLOW, |page, sent| {
        assert!(sent <= 1);
        if sent == 1 {
            page.scheduler.stop(page);
        }
        true
    });
    assert!(page.shown.borrow().iter().all(|computed| !computed.report.is_final()));
    assert_eq!(page.status.get(), Some(Status::Stopped));
}

#[test]
fn a_crash_is_tried_again_once() {
    let page = play("n=50", |_, sent| sent > 0);
    assert_eq!((page.restarts.get(), page.shown.borrow().last().unwrap().report.code()), (1, ""));
    let page = play("n=50", |_, _| false);
    assert_eq!((page.restarts.get(), page.shown.borrow().last().unwrap().report.code()), (1, "crashed"));
}

#[test]
fn a_stopped_study_equals_one_that_asked_for_fewer_replications() {
    const STUDY: &str = "lab=inverse&study=true&study.sweep=n&study.values=30,60,90";
    let page = play(&format!("{STUDY}&study.reps=100000"), |page, _| {
        if matches!(page.status.get(), Some(Status::Working(share)) if share > 1e-4) {
            page.scheduler.stop(page);
        }
        true
    });
    let (done, stopped) = page.shortened.take().unwrap();
    let whole = run(&format!("{STUDY}&study.reps={done}"));
    assert!((10..100_000).contains(&done));
    assert_eq!(stopped.results(&Catalogue::english()), whole.results(&Catalogue::english()));
    assert_eq!(stopped.study_csv, whole.study_csv);
    assert!(stopped.study_csv.unwrap().lines().skip(1).all(|line| line.ends_with(&format!(",{done}"))));
}

fn board_after(links: &[&str]) -> Board {
    let mut board = Board::default();
    for link in links {
        board.show(Computed { scene: Scene::parse(link), report: run_with_figures(link) });
    }
    board
}

#[test]
fn figures_that_outlast_an_error_still_know_their_scene() {
    let board = board_after(&["n=50", "n=50&kernel.bw=-1"]);
    let placed = board.find("density").unwrap();
    assert!(placed.is_left_over && placed.scene.link() == "n=50");
    assert!(board_after(&["n=50", "lab=inverse&cells=-1"]).figures.is_empty());
}

#[test]
fn pins_stay_only_on_the_same_quantity_of_the_same_data() {
    let ghosts = |later: &str, id: &str| {
        let pinned = board_after(&["data=nile&deriv=1"]);
        let pins = [Pin { number: 1, name: String::new(), difference: None, scene: pinned.latest.scene.clone() }];
        let mut ghosts = PinnedResults::default();
        assert_eq!(ghosts.follow(&pins).len(), 1);
        ghosts.keep(pinned);
        let board = board_after(&[later]);
        let placed = board.find(id).unwrap();
        ghosts.beneath(placed, &pins).marks.len() - placed.figure.marks.len()
    };
    assert_eq!(ghosts("data=nile&deriv=1&kernel.bw=30", "derivative"), 1);
    assert_eq!(ghosts("data=nile&deriv=2", "density"), 1);
    assert_eq!(ghosts("data=nile&deriv=2", "derivative"), 0);
    for other in ["data=penguins", "data=nile&x=year", "data=nile&transform=log"] {
        assert_eq!(ghosts(other, "density"), 0, "{other}");
    }
}

#[test]
fn among_two_estimators_a_pin_names_each_of_its_curves() {
    let pinned = board_after(&["show=kernel,poly&kernel.bw=0.1"]);
    let pins = [Pin { number: 1, name: "before".to_owned(), difference: None, scene: pinned.latest.scene.clone() }];
    let mut ghosts = PinnedResults::default();
    ghosts.follow(&pins);
    ghosts.keep(pinned);
    let figure = ghosts.beneath(board_after(&["show=kernel,poly&kernel.bw=0.5"]).find("density").unwrap(), &pins);
    let legend = estimator_lab::figure::export::legend(&figure, &estimator_lab::text::Catalogue::english());
    let ink_of = |label: &str| legend.iter().find(|(own, _)| own == label).map(|(_, mark)| mark.pen.ink).unwrap();
    for estimator in ["Kernel", "Local polynomial"] {
        assert_eq!(ink_of(&format!("{estimator}; before")), ink_of(estimator));
    }
}

#[test]
fn a_pin_keeps_the_contours_of_a_posterior() {
    let pinned = board_after(&["lab=laplace&show=exact&n=40"]);
    let pins = [Pin { number: 1, name: String::new(), difference: None, scene: pinned.latest.scene.clone() }];
    let mut ghosts = PinnedResults::default();
    ghosts.follow(&pins);
    ghosts.keep(pinned);
    let board = board_after(&["lab=laplace&show=exact&n=400"]);
    let placed = board.find("contours").unwrap();
    assert_eq!(ghosts.beneath(placed, &pins).marks.len(), placed.figure.marks.len() + 3);
}
