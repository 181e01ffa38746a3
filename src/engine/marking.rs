//! Judging answers, which for a number or a slider takes computing.

use std::cell::RefCell;
use std::collections::HashMap;

use super::Client;
use crate::data::Supplied;
use crate::fitting::Detail;
use crate::note;
use crate::report::{Hint, Report};
use crate::scene::Scene;
use crate::scene::lesson::{Ask, AskKind, Lesson, Step, Verdict, in_step};
use crate::stats::interval::Interval;
use crate::stats::numeric::argmin;
use crate::text::{Code, Outcome, write_number};

/// Each round of the search for a slider's best place looks between the neighbours of the round before's best.
const PLACES_BY_ROUND: [usize; 3] = [21, 7, 7];

/// What a question needs of a report: its value, and the scale of its slider.
type Finding = Outcome<(f64, Hint)>;

/// Judges answers, and computes no scene twice, however many students were on it.
pub struct Grader<'a> {
    client: &'a Client,
    /// All that the scenes may name.
    data: Vec<Supplied>,
    /// The key is the question's value, its slider, and the scene's link.
    findings: RefCell<HashMap<[String; 3], Finding>>,
}

fn key(ask: &Ask, scene: &Scene) -> [String; 3] {
    [ask.value.clone(), ask.setting.clone(), scene.link()]
}

impl<'a> Grader<'a> {
    pub fn new(client: &'a Client, data: Vec<Supplied>) -> Self {
        Self { client, data, findings: RefCell::default() }
    }

    fn data_of(&self, scene: &Scene) -> Option<Supplied> {
        self.data.iter().find(|own| scene.own_data() == Some(&own.id)).cloned()
    }

    /// Takes a report that is at hand. The scene is as it was computed.
    pub fn learn(&self, ask: &Ask, scene: &Scene, report: &Report) -> Finding {
        let hint = report.hints.iter().find(|hint| hint.key == ask.setting).cloned().unwrap_or_default();
        let finding = report.error.clone().map_or_else(|| Ok((ask.value_in(report)?, hint)), Err);
        self.findings.borrow_mut().insert(key(ask, scene), finding.clone());
        finding
    }

    async fn find(&self, ask: &Ask, scene: &Scene) -> Finding {
        let scene = scene.to_compute().unwrap_or_default();
        let known = self.findings.borrow().get(&key(ask, &scene)).cloned();
        match known {
            Some(finding) => finding,
            None => {
                self.learn(ask, &scene, &self.client.run(scene.clone(), self.data_of(&scene), Detail::Numbers).await)
            }
        }
    }

    /// Judges an answer on the scene that it is checked on. Returns `None` where no answer is the right one.
    pub async fn verdict(&self, ask: &Ask, answer: &str, scene: &Scene) -> Outcome<Option<Verdict>> {
        match ask.kind {
            AskKind::Text => Ok(None),
            AskKind::Choice => Ok(answer.parse().ok().and_then(|chosen| ask.judge_choice(chosen))),
            AskKind::Number => ask.judge_number(answer, self.find(ask, scene).await?.0).map(Some),
            AskKind::Eye => self.judge_slider(ask, answer, scene).await.map(Some),
        }
    }

    async fn judge_slider(&self, ask: &Ask, answer: &str, scene: &Scene) -> Outcome<Verdict> {
        let slider = scene.lab()?.setting(&ask.setting).and_then(|setting| Some((setting, setting.quantity()?)));
        let (setting, quantity) = slider.ok_or_else(|| note!("damaged-file.slider"))?;
        let given: f64 = answer.parse().map_err(|_| note!("bad-setting.by-rule"))?;
        let at = |value: f64| scene.clone().with([setting.written_as(write_number(value))]);
        let (error, hint) = self.find(ask, &at(given)).await?;
        let track = quantity.track(hint.units, Some(given));
        let (mut best, mut least) = (given, error);
        let mut stretch = Interval::UNIT;
        for places in PLACES_BY_ROUND {
            let shares = stretch.points(places);
            let mut errors = Vec::new();
            for &share in &shares {
                let finding = self.find(ask, &at(quantity.value_at(track, share))).await;
                errors.push(finding.map_or(f64::INFINITY, |(error, _)| error));
            }
            let place = argmin(&errors).unwrap_or_default();
            if errors[place] < least {
                best = quantity.value_at(track, shares[place]);
                least = errors[place];
            }
            stretch = Interval::around(shares[place], shares[1] - shares[0]).within(Interval::UNIT);
        }
        Ok(Verdict::Near { error, best, least })
    }

    /// Whether a student could see every step, and answer what it asks.
    pub async fn rehearse(&self, lesson: &Lesson) -> Outcome<()> {
        for (place, step) in lesson.steps.iter().enumerate() {
            let scene = lesson.asked_on(place + 1, "", &step.scene()).unwrap_or_default();
            self.rehearse_step(step, &scene).await.map_err(|fault| in_step(place, fault))?;
        }
        Ok(())
    }

    async fn rehearse_step(&self, step: &Step, scene: &Scene) -> Outcome<()> {
        let Some(ask) = step.ask.as_ref().filter(|ask| ask.kind.is_numeric()) else {
            let Some(own) = self.data_of(scene) else { return Ok(()) };
            // A step may be about a question that its data raise, but not about a column that is gone.
            return self.client.check(scene, &own).await.filter(|error| error.is(Code::BadSetting)).map_or(Ok(()), Err);
        };
        let settings = scene.settings()?;
        let is_movable =
            scene.controls().contains(&ask.setting) && settings.in_effect().any(|own| own.key == ask.setting);
        if ask.kind == AskKind::Eye && !is_movable {
            return Err(note!("damaged-file.slider-not-given"));
        }
        self.find(ask, scene).await.map(|_| ())
    }
}
