//! Where a slider gives the least error, to tell a student how near they came by eye.

use super::Client;
use crate::data::Supplied;
use crate::fitting::Detail;
use crate::note;
use crate::report::Report;
use crate::scene::Scene;
use crate::scene::lesson::{Ask, Verdict};
use crate::stats::interval::Interval;
use crate::stats::numeric::argmin;
use crate::text::{Outcome, write_number};

/// Each round searches between the neighbours of the round before's best.
const PLACES_BY_ROUND: [usize; 3] = [21, 7, 7];

pub struct Contest<'a> {
    pub ask: &'a Ask,
    /// As the student has it.
    pub scene: &'a Scene,
    pub report: &'a Report,
    pub own: Option<Supplied>,
}

impl Contest<'_> {
    /// Where the student's slider stands, and the verdict.
    pub async fn judge(&self, client: &Client) -> Outcome<(f64, Verdict)> {
        let lab = self.scene.lab()?;
        let slider = lab.setting(&self.ask.setting).and_then(|setting| Some((setting, setting.quantity()?)));
        let (setting, quantity) = slider.ok_or_else(|| note!("damaged-file.slider"))?;
        let hint = self.report.hints.iter().find(|hint| hint.key == setting.key).cloned().unwrap_or_default();
        let given = self.scene.written(setting).parse().ok().or(hint.resolved_number());
        let given = given.ok_or_else(|| note!("bad-setting.no-value", setting.name()))?;
        let error = self.ask.value_in(self.report)?;
        let track = quantity.track(hint.units, Some(given));
        let mut best = given;
        let mut least = error;
        let mut stretch = Interval::UNIT;
        for places in PLACES_BY_ROUND {
            let shares = stretch.points(places);
            let mut errors = Vec::new();
            for &share in &shares {
                let scene =
                    self.scene.clone().with([setting.written_as(write_number(quantity.value_at(track, share)))]);
                let report = client.run(scene, self.own.clone(), Detail::Numbers).await;
                errors.push(self.ask.value_in(&report).unwrap_or(f64::INFINITY));
            }
            let place = argmin(&errors).unwrap_or_default();
            if errors[place] < least {
                best = quantity.value_at(track, shares[place]);
                least = errors[place];
            }
            stretch = Interval::around(shares[place], shares[1] - shares[0]).within(Interval::UNIT);
        }
        Ok((given, Verdict::Near { error, best, least }))
    }
}
