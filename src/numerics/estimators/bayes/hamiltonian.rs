//! Hamiltonian Monte Carlo: with a fixed number of leapfrog steps (Neal 2011), or with the no-U-turn rule (Hoffman and
//! Gelman 2014) and a draw from the whole path by weight (Betancourt 2017).
//!
//! It is written here because nuts-rs keeps its leapfrog paths private, and showing them is the point.

use std::rc::Rc;

use super::marginal::Link;
use super::target::{Start, Target};
use crate::stats::chain::{Chain, Proposal, Tuning, Verdict, step_growth};
use crate::stats::interval::Interval;
use crate::stats::random::{self, FastRng};
use crate::stats::vector::{Short, short_dot};

/// Stan's 0.8 lets a few paths diverge on the skewed posteriors of small samples.
const BEST_ACCEPTANCE: f64 = 0.9;
/// These two are Stan's defaults.
const MOST_DOUBLINGS: usize = 10;
const MOST_ENERGY_ERROR: f64 = 1000.0;
const FIRST_STEP: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct Leapfrog {
    /// The step is in posterior SDs. With `None` the warm-up tunes it.
    pub step: Option<f64>,
    /// With `None`, a path goes on until it turns back.
    pub steps: Option<usize>,
    pub warmup: usize,
}

/// Maps the whole line onto a coordinate's support, so that no path meets a wall and the posterior's SD is about 1.
struct Axis {
    link: Link,
    origin: f64,
    width: f64,
    scale: f64,
}

impl Axis {
    /// `bulk` holds about two thirds of the posterior.
    fn new(support: Interval, bulk: Interval) -> Self {
        let (link, origin, width) = match support.ends().map(f64::is_finite) {
            [true, true] => (Link::Logit, support.low, support.width()),
            [true, false] => (Link::Log, support.low, 1.0),
            _ => (Link::Identity, 0.0, 1.0),
        };
        let unscaled = Self { link, origin, width, scale: 1.0 };
        let scale = (unscaled.position_of(bulk.high) - unscaled.position_of(bulk.low)) / 2.0;
        Self { scale: if scale.is_normal() { scale } else { 1.0 }, ..unscaled }
    }

    fn position_of(&self, coordinate: f64) -> f64 {
        self.link.forward((coordinate - self.origin) / self.width) / self.scale
    }

    fn share_at(&self, position: f64) -> f64 {
        self.link.backward(self.scale * position)
    }

    fn coordinate_at(&self, position: f64) -> f64 {
        self.origin + self.width * self.share_at(position)
    }

    /// The log of the map's Jacobian, and the whole slope along the position, given the target's along the coordinate.
    fn chain_rule(&self, position: f64, slope: f64) -> (f64, f64) {
        let share = self.share_at(position);
        let stretch = self.link.stretch(share);
        let (log_jacobian, its_slope) = match self.link {
            Link::Identity => (0.0, 0.0),
            Link::Log => (stretch.ln(), 1.0),
            Link::Logit => (stretch.ln(), 1.0 - 2.0 * share),
        };
        (log_jacobian, self.scale * (slope * self.width * stretch + its_slope))
    }
}

#[derive(Clone)]
struct State {
    position: Short,
    momentum: Short,
    gradient: Short,
    log_density: f64,
}

impl State {
    /// Minus the energy.
    fn log_weight(&self) -> f64 {
        self.log_density - short_dot(&self.momentum, &self.momentum) / 2.0
    }
}

/// A stretch of the path, in the order in which it was made.
struct Stretch {
    first: Rc<State>,
    last: Rc<State>,
    draw: Rc<State>,
    log_weight: f64,
    total_momentum: Short,
}

fn sum(one: &[f64], other: &[f64]) -> Short {
    one.iter().zip(other).map(|(one, other)| one + other).collect()
}

impl Stretch {
    fn at(state: Rc<State>) -> Self {
        let (log_weight, total_momentum) = (state.log_weight(), state.momentum.clone());
        Self { first: state.clone(), draw: state.clone(), last: state, log_weight, total_momentum }
    }

    /// Appends the next stretch, given the `log_weight` of both, and says whether the whole still moves apart at its ends. A turn can hide at the
    /// join, so each half is also tried with one point of the other.
    fn join(&mut self, next: Self, log_weight: f64, takes_its_draw: bool) -> bool {
        let opens = |total: &[f64], ends: [&State; 2]| ends.iter().all(|end| short_dot(total, &end.momentum) > 0.0);
        let total = sum(&self.total_momentum, &next.total_momentum);
        let goes_on = opens(&total, [&self.first, &next.last])
            && opens(&sum(&self.total_momentum, &next.first.momentum), [&self.first, &next.first])
            && opens(&sum(&next.total_momentum, &self.last.momentum), [&self.last, &next.last]);
        self.log_weight = log_weight;
        (self.total_momentum, self.last) = (total, next.last);
        if takes_its_draw {
            self.draw = next.draw;
        }
        goes_on
    }
}

fn log_sum(one: f64, other: f64) -> f64 {
    one.max(other) + (-(one - other).abs()).exp().ln_1p()
}

pub struct Hamiltonian<'t, 'a> {
    target: &'t dyn Target<'a>,
    axes: Vec<Axis>,
    plan: Leapfrog,
    rng: FastRng,
    state: Rc<State>,
    step: f64,
    iteration: usize,
    /// The positions of the last path, end to end, from its start backwards in time and forwards.
    paths: [Vec<f64>; 2],
    /// The chances of acceptance at the points of the last path.
    chances: Vec<f64>,
    verdict: Verdict,
}

impl<'t, 'a> Hamiltonian<'t, 'a> {
    /// `bulk` has a range for each coordinate that holds about two thirds of the posterior.
    pub fn new(target: &'t dyn Target<'a>, start: &Start, bulk: &[Interval], plan: Leapfrog, mut rng: FastRng) -> Self {
        let axes: Vec<Axis> =
            bulk.iter().enumerate().map(|(place, &bulk)| Axis::new(target.support(place), bulk)).collect();
        let inside = |(place, coordinate): (usize, f64)| {
            axes[place].position_of(target.support(place).widened(-0.01 * bulk[place].width()).clamp(coordinate))
        };
        let position: Short = target.first_point(start, &mut rng).into_iter().enumerate().map(inside).collect();
        let zeros = Short::from_elem(0.0, position.len());
        let mut state = State { position, momentum: zeros.clone(), gradient: zeros, log_density: 0.0 };
        Self::evaluate(target, &axes, &mut state);
        let step = plan.step.unwrap_or(FIRST_STEP);
        Self {
            target,
            axes,
            plan,
            rng,
            state: Rc::new(state),
            step,
            iteration: 0,
            paths: Default::default(),
            chances: Vec::new(),
            verdict: Verdict::Drawn,
        }
    }

    fn point_at(axes: &[Axis], position: &[f64]) -> Short {
        axes.iter().zip(position).map(|(axis, &position)| axis.coordinate_at(position)).collect()
    }

    fn evaluate(target: &dyn Target, axes: &[Axis], state: &mut State) {
        state.log_density = target.gradient(&Self::point_at(axes, &state.position), &mut state.gradient);
        for ((axis, &position), slope) in axes.iter().zip(&state.position).zip(&mut state.gradient) {
            let (log_jacobian, whole_slope) = axis.chain_rule(position, *slope);
            state.log_density += log_jacobian;
            *slope = whole_slope;
        }
    }

    /// One step, backwards in time if it is negative. `None` if the energy has run away.
    fn leap(&mut self, from: &State, step: f64) -> Option<Rc<State>> {
        let push = |values: &mut [f64], by: &[f64], time: f64| {
            values.iter_mut().zip(by).for_each(|(value, by)| *value += time * by)
        };
        let copy = |values: &Short| Short::from_slice(values);
        let mut state = State {
            position: copy(&from.position),
            momentum: copy(&from.momentum),
            gradient: copy(&from.gradient),
            ..*from
        };
        push(&mut state.momentum, &state.gradient, step / 2.0);
        push(&mut state.position, &state.momentum, step);
        Self::evaluate(self.target, &self.axes, &mut state);
        push(&mut state.momentum, &state.gradient, step / 2.0);
        self.paths[usize::from(step > 0.0)].extend(&state.position);
        let gain = state.log_weight() - self.state.log_weight();
        let is_sound = gain > -MOST_ENERGY_ERROR && gain.is_finite();
        self.chances.push(if is_sound { gain.exp().min(1.0) } else { 0.0 });
        if !is_sound {
            self.verdict = Verdict::Diverged;
        }
        is_sound.then(|| Rc::new(state))
    }

    fn happens(&mut self, log_chance: f64) -> bool {
        log_chance > -random::exponential(&mut self.rng)
    }

    /// 2^`depth` steps. `None` if they diverge or turn back on themselves.
    fn stretch(&mut self, from: &State, depth: usize, step: f64) -> Option<Stretch> {
        if depth == 0 {
            return self.leap(from, step).map(Stretch::at);
        }
        let mut whole = self.stretch(from, depth - 1, step)?;
        let next = self.stretch(&whole.last, depth - 1, step)?;
        let log_weight = log_sum(whole.log_weight, next.log_weight);
        let takes_its_draw = self.happens(next.log_weight - log_weight);
        whole.join(next, log_weight, takes_its_draw).then_some(whole)
    }

    fn until_it_turns(&mut self) -> Rc<State> {
        let mut whole = Stretch::at(self.state.clone());
        let mut step = self.step;
        for depth in 0..MOST_DOUBLINGS {
            if random::uniform(&mut self.rng) < 0.5 {
                std::mem::swap(&mut whole.first, &mut whole.last);
                step = -step;
            }
            let Some(next) = self.stretch(&whole.last, depth, step) else { break };
            // Favouring the new half moves the chain farther, and leaves the posterior as it is.
            let takes_its_draw = self.happens(next.log_weight - whole.log_weight);
            let log_weight = log_sum(whole.log_weight, next.log_weight);
            if !whole.join(next, log_weight, takes_its_draw) {
                break;
            }
        }
        whole.draw
    }

    fn after_steps(&mut self, steps: usize) -> Option<Rc<State>> {
        let end = (0..steps).try_fold(self.state.clone(), |state, _| self.leap(&state, self.step));
        // Only the end of such a path is proposed.
        self.chances.drain(..self.chances.len() - 1);
        let (before, proposed) = (self.state.log_weight(), end.as_ref()?.log_weight());
        let uniform = random::uniform(&mut self.rng);
        let is_accepted = uniform < (proposed - before).exp();
        self.verdict = Verdict::Metropolis { before, proposed, uniform, is_accepted };
        end.filter(|_| is_accepted)
    }

    fn chance(&self) -> f64 {
        self.chances.iter().sum::<f64>() / self.chances.len().max(1) as f64
    }
}

impl Chain for Hamiltonian<'_, '_> {
    fn advance(&mut self) {
        Rc::make_mut(&mut self.state).momentum.fill_with(|| random::normal(&mut self.rng));
        self.paths[0].clear();
        self.paths[1].splice(.., self.state.position.iter().copied());
        self.chances.clear();
        self.verdict = Verdict::Drawn;
        let next =
            if let Some(steps) = self.plan.steps { self.after_steps(steps) } else { Some(self.until_it_turns()) };
        if let Some(next) = next {
            self.state = next;
        }
        self.iteration += 1;
        if self.plan.step.is_none() && self.iteration <= self.plan.warmup {
            self.step *= step_growth(self.chance(), BEST_ACCEPTANCE, self.iteration);
        }
    }

    fn read(&self, into: &mut [f64]) {
        let (parameters, rest) = into.split_at_mut(self.axes.len());
        self.target.write_parameters(&Self::point_at(&self.axes, &self.state.position), parameters);
        Tuning { accepted: self.chance(), step: self.step, diverged: f64::from(self.verdict == Verdict::Diverged) }
            .write(rest);
    }

    fn proposal(&self) -> Option<Proposal> {
        let [backwards, forwards] = self.paths.each_ref().map(|path| path.chunks(self.axes.len()));
        let parameters = |position| self.target.parameters_at(&Self::point_at(&self.axes, position));
        Some(Proposal { path: backwards.rev().chain(forwards).map(parameters).collect(), verdict: self.verdict })
    }
}
