//! The page's end and the workers' end together: streaming, stopping, restarts and the pool.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::task::Poll;

use estimator_lab::data::Document;
use estimator_lab::data::Supplied;
use estimator_lab::engine::native::{InProcess, block_on, client, clock};
use estimator_lab::engine::{Client, Transport, Unwatched, Watcher};
use estimator_lab::fitting::Detail;
use estimator_lab::fitting::Work;
use estimator_lab::note;
use estimator_lab::report::Completeness;
use estimator_lab::report::Report;
use estimator_lab::scene::Scene;
use estimator_lab::setting::Export;
use estimator_lab::text::Catalogue;

use crate::support::*;

/// Answers only after so many polls, which makes the batches of a pool finish out of order.
struct Slow(InProcess, usize);

impl Transport for Slow {
    fn send(&self, request: Vec<u8>) -> Work<'_, Vec<u8>> {
        let mut polls = 0;
        Box::pin(async move {
            std::future::poll_fn(|context| {
                polls += 1;
                context.waker().wake_by_ref();
                if polls > self.1 { Poll::Ready(()) } else { Poll::Pending }
            })
            .await;
            self.0.send(request).await
        })
    }
}

#[derive(Default)]
struct Recorder {
    shown: RefCell<Vec<Report>>,
    steps: Cell<usize>,
    most_steps: Option<usize>,
    unseen: Vec<String>,
    shares: RefCell<Vec<f64>>,
}

impl Watcher for Recorder {
    fn detail(&self) -> Detail {
        Detail::Live { unseen: self.unseen.clone() }
    }

    fn show(&self, report: Report) {
        self.shown.borrow_mut().push(report);
    }

    fn progress(&self, share: f64) {
        self.shares.borrow_mut().push(share);
        self.steps.update(|steps| steps + 1);
    }

    fn is_wanted(&self) -> bool {
        self.most_steps.is_none_or(|most| self.steps.get() < most)
    }
}

fn results(report: &Report) -> String {
    report.results(&Catalogue::english()).to_string()
}

#[test]
fn a_study_does_not_depend_on_the_number_of_workers() {
    let scene =
        Scene::parse("lab=density&show=kernel,binned&n=50&study=true&study.reps=150&study.sweep=n&study.values=20,40");
    let on = |delays: &[usize]| {
        let workers =
            delays.iter().map(|&delay| Box::new(Slow(InProcess::default(), delay)) as Box<dyn Transport>).collect();
        results(&block_on(Client::new(workers, clock).compute(&scene, None, &Unwatched(Detail::Numbers))).unwrap())
    };
    assert!(on(&[0]).contains("kernel.bias2@40"));
    assert_eq!(on(&[0]), on(&[9, 0, 3]));
}

#[test]
fn squared_bias_and_variance_add_up_to_the_mean_squared_error() {
    let curves = run("lab=density&kernel.bw=0.6&study=true&study.reps=60");
    assert_near(curves.number("kernel.bias2") + curves.number("kernel.variance"), curves.number("kernel.ise"), 1e-12);
    let mean = run("lab=laplace&show=moments&law=laplace(3,2)&n=8&study=true&study.reps=20000");
    assert_near(mean.number("moments.mu.variance"), 1.0, 3.5 * mean.number("moments.mu.variance.se"));
    assert_near(mean.number("moments.mu.variance.se"), mean.number("moments.mu.mse.se"), 0.005);
}

#[test]
fn the_final_report_depends_only_on_the_link() {
    let client = client();
    for link in ["lab=quantile&tau=0.3", "lab=laplace&n=200", "lab=density&show=kernel,poly&poly.band=uniform&n=250000"]
    {
        let scene = Scene::parse(link);
        let watcher = Recorder::default();
        block_on(client.compute(
            &Scene::parse(&format!("{link}&seed=5")),
            None,
            &Recorder { most_steps: Some(2), ..Recorder::default() },
        ));
        let last = block_on(client.compute(&scene, None, &watcher)).unwrap();
        assert!(watcher.shown.borrow()[0].completeness == Completeness::Provisional && last.is_final(), "{link}");
        assert_eq!(results(&last), results(&run(link)));
    }
}

#[test]
fn stopping_is_not_asking() {
    let impatient = Recorder { most_steps: Some(5), ..Recorder::default() };
    assert!(
        block_on(client().compute(&Scene::parse("lab=quantile&data=generated&n=100000"), None, &impatient)).is_none()
    );
    assert_eq!(impatient.steps.get(), 5);
}

fn figure_ids(report: &Report) -> Vec<&str> {
    report.figures.iter().map(|figure| figure.id.as_str()).collect()
}

#[test]
fn figures_out_of_view_come_after_the_page_has_the_rest() {
    let watcher = Recorder { unseen: vec!["picard".to_owned()], ..Recorder::default() };
    let last = block_on(client().compute(&Scene::parse("lab=inverse"), None, &watcher)).unwrap();
    let first = &watcher.shown.borrow()[0];
    assert!(figure_ids(first).contains(&"spectrum") && !figure_ids(first).contains(&"picard"));
    assert_eq!(first.completeness, Completeness::Unfinished);
    assert_eq!(figure_ids(&last), figure_ids(&run_with_figures("lab=inverse")));
}

#[test]
fn the_numbers_do_not_depend_on_the_figures() {
    for link in ["show=kernel,poly,binned&deriv=1&data=strikes", "lab=inverse&data=nile", "lab=laplace", "lab=quantile"]
    {
        let numbers = block_on(client().run(Scene::parse(link), None, Detail::Numbers));
        assert!(numbers.figures.is_empty());
        assert_eq!(results(&numbers), results(&run_with_figures(link)));
    }
}

#[test]
fn progress_begins_before_the_samplers_and_never_goes_back() {
    // A clock that leaps makes the work pause wherever it can.
    fn leaping() -> f64 {
        thread_local!(static NOW: Cell<f64> = const { Cell::new(0.0) });
        NOW.with(|now| now.replace(now.get() + 100.0))
    }
    let client = Client::new(vec![Box::new(InProcess::new(leaping))], clock);
    let watcher = Recorder::default();
    block_on(client.compute(&Scene::parse("lab=quantile&tau=0.2,0.8&draws=200&warmup=100"), None, &watcher));
    let shares = watcher.shares.take();
    assert!(shares[0] > 0.0 && shares.is_sorted() && (0.9..=1.0).contains(shares.last().unwrap()), "{shares:?}");
}

#[test]
fn saved_draws_are_those_of_the_fit_and_can_be_stopped() {
    let scene = Scene::parse("lab=quantile&draws=20000");
    let warm = client();
    block_on(warm.run(scene.clone(), None, Detail::Numbers));
    let draws = |client: &Client| block_on(client.export(&scene, None, Export::Draws, |_| true)).unwrap().unwrap();
    assert_eq!(draws(&warm), draws(&client()));
    assert!(block_on(client().export(&scene, None, Export::Draws, |share| share == 0.0)).is_none());
}

/// Loses its memory and fails once, when told to.
struct Fragile(RefCell<Rc<InProcess>>, Rc<Cell<bool>>);

impl Transport for Fragile {
    fn send(&self, request: Vec<u8>) -> Work<'_, Vec<u8>> {
        Box::pin(async move {
            if self.1.take() {
                self.0.take();
                return Err(note!("crashed"));
            }
            let worker = Rc::clone(&self.0.borrow());
            worker.send(request).await
        })
    }
}

#[test]
fn a_restarted_worker_is_given_the_data_again() {
    let crashes = Rc::new(Cell::new(false));
    let client = Client::new(vec![Box::new(Fragile(RefCell::default(), Rc::clone(&crashes)))], clock);
    let own = Supplied::new(Document::from_text("1 2 6".to_owned()).unwrap());
    let attempt = || block_on(client.run(Scene::default(), Some(own.clone()), Detail::Numbers));
    assert_eq!(attempt().number("data.mean"), 3.0);
    crashes.set(true);
    assert_eq!(attempt().code(), "crashed");
    assert_eq!(attempt().number("data.mean"), 3.0);
}

/// Loses its memory at the request of this number, as a worker does that Stop has ended.
struct Interrupted(RefCell<Rc<InProcess>>, Cell<i32>);

impl Transport for Interrupted {
    fn send(&self, request: Vec<u8>) -> Work<'_, Vec<u8>> {
        Box::pin(async move {
            if self.1.replace(self.1.get() - 1) == 0 {
                self.0.take();
                return Ok(Vec::new());
            }
            let worker = Rc::clone(&self.0.borrow());
            worker.send(request).await
        })
    }
}

#[test]
fn work_that_is_still_wanted_starts_again_after_an_interruption() {
    let matrix = Scene::parse("lab=inverse&problem=blur&cells=210");
    let whole = block_on(client().run(matrix.clone(), None, Detail::Numbers));
    for request in 0..3 {
        let client = Client::new(vec![Box::new(Interrupted(RefCell::default(), Cell::new(request)))], clock);
        let report = block_on(client.run(matrix.clone(), None, Detail::Numbers));
        assert_eq!(report.number("tsvd.k"), whole.number("tsvd.k"));
    }
}

#[test]
fn a_failing_cell_costs_a_study_only_that_cell() {
    let report =
        run("lab=density&data=nile&study=true&study.reps=5&study.sweep=study.size&study.values=50,350&edits=add(900)");
    assert!(report.number("kernel.variance@50") > 0.0 && report.noticed("failed-trials") && report.noticed("edited"));
}
