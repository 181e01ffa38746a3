//! What the pointer brings up: a singular value's vector, or the resolution of a point of the solution.

use super::equations::Equations;
use super::methods::{TIKHONOV, TSVD};
use super::pictures::figures::singular_picture;
use super::spectrum_figures::drawn_value;
use crate::figure::{Ink, Mark, Pen, Style};
use crate::fitting::{Context, Overlay, Probe};
use crate::msg;
use crate::part::{Part, Pictures};
use crate::stats::numeric::extent;
use crate::text::{Message, Outcome};

const PEN: Pen = Pen::new(Ink::Series(0));

pub async fn probe(cx: &Context, probe: &Probe) -> Outcome<Vec<Overlay>> {
    let equations = &Equations::of_scene(cx).await?;
    let main = if equations.cells.is_some() { "density" } else { "solution" };
    if probe.figure == main {
        return Ok(resolution(equations, probe.x)
            .await?
            .map(|mark| Overlay::new(main, vec![mark]))
            .into_iter()
            .collect());
    }
    let index = (probe.x.round() as usize).clamp(1, equations.expansion().singular_values().len());
    let dot = Mark::points(&[index as f64], &[drawn_value(equations, index - 1)], Style::guide(PEN.width(6.5)));
    if let Some(observation) = &equations.picture {
        let inset = Pictures::run(async { singular_picture(observation, index, Style::guide(PEN)) }).await;
        return Ok(vec![Overlay::new(&probe.figure, vec![inset, dot])]);
    }
    let vector = equations.expansion().vector(index - 1);
    let name = msg!("series.vector", index);
    Ok(vec![
        Overlay::new("spectrum", vec![dot]),
        Overlay::new(
            "vectors",
            vec![Mark::line(&equations.grid.centres, &vector, Style::guide(PEN)).named(name.clone())],
        ),
        Overlay::new(main, vec![outline(equations, &vector, name)]),
    ])
}

/// The resolution of the truncated solution or, if only that is shown, of Tikhonov's.
async fn resolution(equations: &Equations<'_>, x: f64) -> Outcome<Option<Mark>> {
    let settings = &equations.cx.settings;
    let damping =
        if !settings.shows(&TSVD) && settings.shows(&TIKHONOV) { Some(equations.damping().await?) } else { None };
    let Some(tuner) = damping.as_ref().or(settings.shows(&TSVD).then_some(&equations.cut)) else { return Ok(None) };
    let weights = tuner.expansion.resolution(tuner.chosen(settings)?, equations.grid.cell_at(x));
    Ok(Some(outline(equations, &weights, msg!("series.resolution"))))
}

/// Over the solutions only a curve's shape matters, so it is drawn within the range of the default one.
fn outline(equations: &Equations, curve: &[f64], name: Message) -> Mark {
    let solution = equations.shown(&equations.expansion().solve(equations.cut.default));
    let room = extent(solution).unwrap_or_default().padded(-0.1);
    let own = extent(curve.iter().copied().chain([0.0])).unwrap_or_default();
    let placed: Vec<f64> =
        curve.iter().map(|value| room.low + room.width() * (value - own.low) / own.width()).collect();
    Mark::line(&equations.grid.centres, &placed, Style::guide(PEN.width(2.0))).named(name)
}
