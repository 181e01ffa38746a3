//! The mixture that the user shapes, with two knobs on each component.

use crate::figure::{DragMap, Figure, Knob, Mark, Pen, Style};
use crate::fitting::Context;
use crate::fitting::laws::{LAW, NamedLaw};
use crate::stats::interval::Interval;
use crate::stats::law::{Component, Law};
use crate::stats::normal;

/// The top moves a component and sets its weight, and the shoulder sets its SD.
pub fn add_components(figure: &mut Figure, cx: &Context) {
    let named = cx.get(&LAW);
    let (NamedLaw::Mixture { weight1, weight2, weight3, .. }, Some(Law::Mixture(parts))) = (named, cx.data.law())
    else {
        return;
    };
    for (first, &Component { weight, mean, sd }) in (0..).step_by(3).zip(parts) {
        let height = |x: f64| weight * normal::pdf((x - mean) / sd) / sd;
        let knob = |x: f64, across, up| Knob {
            x,
            y: height(x),
            reach: Interval::UNBOUNDED,
            pen: Pen::STRONG,
            setting: LAW.to(named),
            across: vec![across],
            up,
        };
        let others = (1.0 - weight) * (weight1 + weight2 + weight3);
        figure.add(Mark::function(&Interval::around(mean, 3.5 * sd).points(60), height, Style::PART_OF_TRUTH));
        figure.knobs.push(knob(
            mean,
            DragMap::distance_from(0.0, first + 1),
            vec![DragMap::odds(normal::PEAK / sd, others, first)],
        ));
        figure.knobs.push(knob(mean + sd, DragMap::distance_from(mean, first + 2), Vec::new()));
    }
}
