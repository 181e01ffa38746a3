//! Watching a sampler from its first draw: its moves over the posterior, and its chains as they come to agree.

use super::marginal::POSTERIOR;
use super::methods::{HMC, WALK};
use super::sampling::{Sampler, SamplerRun, WATCHED};
use crate::figure::{Attempt, Dash, Fate, Figure, Film, Knob, Mark, Pen, Point, Shot, Style};
use crate::fitting::{Context, Gallery};
use crate::report::Report;
use crate::stats::chain::{Proposal, Verdict};
use crate::stats::diagnostics::running_rhat;
use crate::stats::interval::Interval;
use crate::stats::numeric::extent;
use crate::text::{Arg, Message, rounded};
use crate::{msg, note};

/// The contours, by their share of the highest density.
pub const CONTOURS: [(f64, Dash); 3] = [(0.1, Dash::Solid), (0.01, Dash::Short), (0.001, Dash::Dotted)];

/// A picture of a posterior that draws can be placed on.
pub trait Ground {
    /// Whether both axes are parameters.
    fn is_joint(&self) -> bool;

    fn draw(&self, blank: Figure) -> Figure;

    fn place(&self, parameters: &[f64]) -> Point;

    /// The place and the name of the parameter whose trace is shown.
    fn traced(&self) -> (usize, Message);

    /// The target's log density at the centre, which the densities in a ratio are stated against.
    fn log_summit(&self) -> f64;

    /// The handles of the chains' starts, where those can be dragged.
    fn knobs(&self, _run: &SamplerRun, _view: Interval) -> Vec<Knob> {
        Vec::new()
    }
}

pub fn contour_style(dash: Dash) -> Style {
    Style::estimate(POSTERIOR.dash(dash).width(1.8))
}

/// The last sampler's figure is `contours` itself, and stands first. Without a sampler it has only the posterior.
pub fn add<'g>(gallery: &mut Gallery<'g>, ground: &'g dyn Ground, runs: &[&'g SamplerRun]) {
    if runs.is_empty() && ground.is_joint() {
        gallery.add("contours", |blank| ground.draw(blank).fitted());
    }
    for (place, &run) in runs.iter().rev().enumerate() {
        let name = &run.series().estimator;
        let id = if place == 0 { "contours".to_owned() } else { format!("contours:{name}") };
        gallery.add(&id, move |blank| moves(blank, ground, run));
        gallery.add(&format!("growth:{name}"), move |blank| growth(blank, ground, run));
    }
}

/// Someone who is trying a step out wants to hear that it works, and not only that it does not.
pub fn tell_convergence(cx: &Context, report: &mut Report) {
    let is_watched = cx.settings.shows(&WALK) || cx.settings.shows(&HMC);
    if is_watched
        && report.is_final()
        && report.notices.iter().all(|notice| !["not-converged", "divergences"].contains(&notice.code()))
    {
        report.notice(note!("converged"));
    }
}

/// Each chain's parameters at its start and after each watched iteration, as `place` sets them down.
fn placed(run: &SamplerRun, place: impl Fn(&[f64]) -> Point) -> Vec<Vec<Point>> {
    let length = run.traces[0].draws.chains[0].len().min(WATCHED);
    let of_chain = |(chain, start): (usize, &Vec<f64>)| {
        let after =
            |iteration: usize| run.traces.iter().map(|trace| trace.draws.chains[chain][iteration]).collect::<Vec<_>>();
        std::iter::once(place(start)).chain((0..length).map(|iteration| place(&after(iteration)))).collect()
    };
    run.starts.iter().enumerate().map(of_chain).collect()
}

fn attempt(ground: &dyn Ground, &[from, to]: &[Point; 2], proposal: Option<&Proposal>) -> Attempt {
    let Some(Proposal { path, verdict }) = proposal else {
        let corner = ground.is_joint().then(|| Point::new(to.x, from.y));
        return Attempt { path: [from].into_iter().chain(corner).chain([to]).collect(), fate: Fate::Moved };
    };
    let fate = match verdict {
        Verdict::Diverged => Fate::Diverged,
        Verdict::Metropolis { is_accepted: false, .. } => Fate::Rejected,
        _ => Fate::Moved,
    };
    // A walk's path is only its proposal. The longest of the others has more points than there are pixels for.
    let origin = (path.len() == 1).then_some(from);
    let shown = path.iter().rev().step_by(path.len().div_ceil(64)).rev().map(|parameters| ground.place(parameters));
    Attempt { path: origin.into_iter().chain(shown).collect(), fate }
}

fn comment(run: &SamplerRun, iteration: usize, log_summit: f64) -> Message {
    let short = |number: f64| Arg::from(rounded(number, 2));
    let Some(Proposal { path, verdict }) = run.proposals.get(iteration) else {
        return msg!("watch.gibbs", iteration + 1);
    };
    match *verdict {
        Verdict::Diverged => msg!("watch.diverged", iteration + 1, path.len() - 1),
        Verdict::Drawn => msg!("watch.drawn", iteration + 1, path.len() - 1),
        Verdict::Metropolis { before, proposed, uniform, is_accepted } => {
            let ratio = (proposed - before).exp();
            let decision = match is_accepted {
                _ if ratio >= 1.0 => msg!("watch.uphill"),
                true => msg!("watch.accepted", short(uniform)),
                false => msg!("watch.rejected", short(uniform)),
            };
            let [here, there] = [before, proposed].map(|log_density| short((log_density - log_summit).exp()));
            match run.sampler {
                Sampler::Walk => msg!("watch.walk", iteration + 1, there, here, short(ratio), decision),
                _ => msg!("watch.leapfrog", iteration + 1, path.len() - 1, short(ratio), decision),
            }
        }
    }
}

fn moves(blank: Figure, ground: &dyn Ground, run: &SamplerRun) -> Figure {
    let mut figure = ground.draw(blank);
    let chains = placed(run, |parameters| ground.place(parameters));
    let (x, y): (Vec<f64>, Vec<f64>) = chains.iter().map(|chain| (chain[0].x, chain[0].y)).unzip();
    figure.add(Mark::points(&x, &y, Style::guide(Pen::MUTED.opacity(0.0))));
    figure.fit();
    figure.knobs = ground.knobs(run, figure.x.range);
    figure.title = match (&run.tuning, run.sampler) {
        (Some(tuning), Sampler::Walk) => msg!("figure.contours.walk", (100.0 * tuning.accepted).round()),
        (_, Sampler::Hamiltonian) => msg!("figure.contours.hmc", run.divergences()),
        _ => run.series().name(),
    };
    let of_iteration = |(iteration, ends)| attempt(ground, ends, run.proposals.get(iteration));
    let attempts: Vec<Attempt> = chains[0].array_windows().enumerate().map(of_iteration).collect();
    let log_summit = ground.log_summit();
    let commentary = (0..attempts.len()).map(|iteration| comment(run, iteration, log_summit)).collect();
    let shot = if ground.is_joint() { Shot::Joint(attempts) } else { Shot::Along(attempts) };
    figure.film = Some(Film { pen: run.traces[0].pen, chains, shot, commentary, shown: 0 });
    let caption = msg!(if figure.knobs.is_empty() { "caption.contours.moves" } else { "caption.contours.starts" });
    figure.captioned(caption).at_frame(WATCHED)
}

fn growth(blank: Figure, ground: &dyn Ground, run: &SamplerRun) -> Figure {
    let (place, name) = ground.traced();
    let chains = placed(run, |parameters| Point::new(parameters[place], 0.0));
    let values: Vec<Vec<f64>> = chains.iter().map(|chain| chain.iter().map(|point| point.x).collect()).collect();
    let comment = |length: usize| match running_rhat(&values.iter().map(|chain| &chain[1..=length]).collect::<Vec<_>>())
    {
        Some(rhat) => msg!("watch.rhat", length, Arg::Rounded(rhat, 0.01)),
        None => msg!("watch.no-rhat", length),
    };
    let length = chains[0].len() - 1;
    let mut figure = blank
        .labelled(msg!("axis.iteration"), name)
        .of(run.series().name())
        .counted()
        .over(Interval::new(0.0, length as f64));
    figure.y.range = extent(values.concat())
        .filter(|range| range.width() > 0.0)
        .map_or(Interval::around(values[0][0], 1.0), |range| range.padded(0.05));
    figure.film = Some(Film {
        pen: run.traces[0].pen,
        chains,
        shot: Shot::Trace,
        commentary: (1..=length).map(comment).collect(),
        shown: 0,
    });
    figure.roaming().at_frame(WATCHED)
}
