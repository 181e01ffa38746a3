//! The page's end and the workers' end together: streaming, stopping, restarts and the pool.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::task::Poll;

use estimator_lab::data::Document;
use estimator_lab::engine::native::{InProcess, block_on, client, clock};
use estimator_lab::engine::{Client, Transport, Unwatched, Watcher};
use estimator_lab::labs::study::Tally;
use estimator_lab::labs::{Report, Scene, Supplied, Work};
use estimator_lab::note;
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
    tally: RefCell<Option<Tally>>,
}

impl Watcher for Recorder {
    fn is_live(&self) -> bool {
        true
    }

    fn show(&self, report: Report) {
        self.shown.borrow_mut().push(report);
    }

    fn progress(&self, _: f64) {
        self.steps.update(|steps| steps + 1);
    }

    fn is_wanted(&self) -> bool {
        self.most_steps.is_none_or(|most| self.steps.get() < most)
    }

    fn keep(&self, tally: Tally) {
        self.tally.replace(Some(tally));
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
        results(&block_on(Client::new(workers, clock).compute(&scene, None, &Unwatched)).unwrap())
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
            &scene.clone().with("seed", "5"),
            None,
            &Recorder { most_steps: Some(2), ..Recorder::default() },
        ));
        let last = block_on(client.compute(&scene, None, &watcher)).unwrap();
        assert!(watcher.shown.borrow()[0].is_provisional && !last.is_provisional, "{link}");
        assert_eq!(results(&last), results(&run(link)));
    }
}

#[test]
fn stopping_is_not_asking_and_keeps_what_a_study_has() {
    let impatient = || Recorder { most_steps: Some(5), ..Recorder::default() };
    assert!(
        block_on(client().compute(&Scene::parse("lab=quantile&data=generated&n=100000"), None, &impatient())).is_none()
    );
    let watcher = impatient();
    assert!(
        block_on(client().compute(&Scene::parse("lab=inverse&study=true&study.reps=100000"), None, &watcher)).is_none()
    );
    let tally = watcher.tally.take().unwrap();
    assert!((5..100_000).contains(&tally.done) && tally.csv().starts_with("estimator,measure,mean,se\ntsvd,l1,"));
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
    let attempt = || block_on(client.run(Scene::default(), Some(own.clone())));
    assert_eq!(attempt().number("data.mean"), 3.0);
    crashes.set(true);
    assert_eq!(attempt().code(), "crashed");
    assert_eq!(attempt().number("data.mean"), 3.0);
}

#[test]
fn a_failing_cell_costs_a_study_only_that_cell() {
    let report =
        run("lab=density&data=nile&study=true&study.reps=5&study.sweep=study.size&study.values=50,350&edits=add(900)");
    assert!(report.number("kernel.variance@50") > 0.0 && report.noticed("failed-trials") && report.noticed("edited"));
}
