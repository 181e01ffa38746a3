//! A cutoff, at which the local polynomial may jump: where it lies, and what is said of its test.

use super::summary::Fit;
use super::target::Target;
use crate::estimators::density::jump::{Jump, LEAST_ON_A_SIDE};
use crate::figure::Style;
use crate::fitting::{Context, ties};
use crate::report::{Report, SeriesId, Table, TableCell, TableColumn};
use crate::setting::{Key, Quantity, Scope, Unit};
use crate::text::{Message, rounded};
use crate::{msg, note};

/// The level of the test.
pub const SIGNIFICANCE: f64 = 0.05;

pub static CUTOFF: Key<Option<f64>> =
    Key::optional("cutoff", Quantity::real(0.0, 1.0).in_units(Unit::Location)).following(Scope::Values);

#[derive(Clone, Copy)]
pub struct Cutoff {
    /// Where the fits part. Rounded values that equal the stated cutoff lie wholly to the right of this.
    pub place: f64,
    /// The last point that belongs to the left side.
    just_left: f64,
    /// The bandwidth of the test.
    pub h: f64,
    pub jump: Option<Jump>,
}

impl Cutoff {
    pub fn new(cx: &Context, target: &Target, h_at: impl Fn(f64) -> f64) -> Option<Self> {
        let stated = cx.get(&CUTOFF)?;
        let place = target.spread_step.map_or(stated, |step| {
            let a_value = ties::continuous(cx, &cx.data).sample().quantile(0.0);
            a_value + step * (((stated - a_value) / step - 1e-6).ceil() - 0.5)
        });
        let h = h_at(place);
        let just_left = (place - 1e-6 * h).min(place.next_down());
        Some(Self { place, just_left, h, jump: Jump::test(target.data.tree(), place, h) })
    }

    /// Gives each side of the cutoff a grid of its own, which ends there.
    pub fn parting(self, grid: Vec<f64>) -> Vec<Vec<f64>> {
        let (left, right): (Vec<f64>, Vec<f64>) = grid.iter().partition(|&&x| x < self.just_left);
        if left.is_empty() || right.is_empty() {
            return vec![grid];
        }
        let right = std::iter::once(self.place).chain(right.into_iter().filter(|&x| x > self.place));
        vec![[left, vec![self.just_left]].concat(), right.collect()]
    }

    pub fn describe(self, cx: &Context, fit: &Fit, report: &mut Report) {
        let Some(Jump { limits: heights, z, p }) = self.jump else {
            return report.notice(note!("too-few-values.cutoff", LEAST_ON_A_SIDE, rounded(self.h, 3)));
        };

        let mut table = Table::new("jump");
        let mut row = table.add_estimator(Style::estimate(fit.pen), fit.series.name());
        for (name, value) in [("left", heights[0]), ("right", heights[1]), ("z", z), ("p", p)] {
            report.record_detail(&SeriesId::named("jump"), name, value);
            row.set(TableColumn::named(&format!("jump-{name}")), TableCell::number(value));
        }
        report.add_table(table);

        let [left, right] = heights.map(|height| Message::stressed(rounded(height, 2)));
        let at = cx.data.frame.variable.notation.show(cx.get(&CUTOFF).unwrap_or(self.place));
        let evidence = if p < 0.001 { msg!("answer.p.tiny") } else { msg!("answer.p", rounded(p, 2)) };
        let evidence = Message::stressed(evidence);
        let key = if p < SIGNIFICANCE { "answer.jump" } else { "answer.no-jump" };
        report
            .find(msg!(key, at.as_str(), left, right, evidence.clone()))
            .compared(msg!("answer.jump.groups", at), evidence);
    }
}
