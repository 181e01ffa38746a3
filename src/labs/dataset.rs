//! The numbers that a lab works on, with whatever only they decide.

use std::cell::OnceCell;
use std::rc::Rc;

use super::memo::Memo;
use crate::estimators::density::tree::Tree;
use crate::stats::law::Law;
use crate::stats::numeric::extent;
use crate::stats::random::{self, Purpose, Streams};
use crate::stats::sample::{Sample, mean, sd};
use crate::stats::ties::{self, PointMass};
use crate::text::{Message, Note, Outcome};
use crate::{msg, note};

/// y = intercept + slope·x + (1 + fan·x)·error, with x uniform on [0, 10].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub intercept: f64,
    pub slope: f64,
    pub fan: f64,
}

impl Line {
    pub const X_RANGE: (f64, f64) = (0.0, 10.0);
}

/// Where generated data came from: the law of the values or, with a line, of the errors around it.
#[derive(Clone, Debug, PartialEq)]
pub struct Truth {
    pub law: Law,
    pub line: Option<Line>,
}

impl Truth {
    /// Row by row, so that a larger sample begins with the smaller one.
    pub fn generate(&self, n: usize, streams: Streams) -> Vec<Vec<f64>> {
        let rng = &mut streams.stream(Purpose::Data);
        let Some(line) = self.line else { return vec![(0..n).map(|_| self.law.draw(rng)).collect()] };
        let row = |_| {
            let x = Line::X_RANGE.1 * random::uniform(rng);
            (x, line.intercept + line.slope * x + (1.0 + line.fan * x) * self.law.draw(rng))
        };
        <[Vec<f64>; 2]>::from((0..n).map(row).collect::<(Vec<_>, Vec<_>)>()).into()
    }

    /// The intercept and slope of the true τ-quantile.
    pub fn quantile_line(&self, tau: f64) -> Option<[f64; 2]> {
        let line = self.line?;
        let error = self.law.quantile(tau);
        Some([line.intercept + error, line.slope + line.fan * error])
    }
}

pub struct Dataset {
    /// The predictors, if any, and last the variable or response.
    pub columns: Vec<Vec<f64>>,
    pub names: Vec<String>,
    pub truth: Option<Truth>,
    pub natural_lower: Option<f64>,
    pub is_edited: bool,
    /// Before any transform or edit.
    pub rows_read: usize,
    /// The transform that the last column has been through.
    pub transform: &'static str,
    pub notices: Vec<Note>,
    pub mean: f64,
    pub sd: f64,
    /// The point masses that have been set apart from these values.
    pub masses: Vec<PointMass>,
    pub(super) memo: Memo,
    without_masses: OnceCell<Option<Rc<Self>>>,
    sample: OnceCell<Sample>,
    tree: OnceCell<Tree>,
}

impl Dataset {
    pub fn new(columns: Vec<Vec<f64>>, names: Vec<String>) -> Outcome<Self> {
        let values = &columns[columns.len() - 1];
        if values.len() < 2 {
            return Err(note!("too-few-values", values.len()).beside("data"));
        }
        for (low, high) in columns.iter().filter_map(|column| extent(column.iter().copied())) {
            if low < -1e30 || high > 1e30 || (low < high && high - low < 1e-30) {
                return Err(note!("too-large.magnitude", low, high).beside("data"));
            }
        }
        let mean = mean(values);
        let sd = sd(values);
        if sd == 0.0 {
            return Err(note!("constant-data", values[0]).beside("data"));
        }
        let memo = Memo::new(40);
        let sample = OnceCell::new();
        let tree = OnceCell::new();
        let truth = None;
        let natural_lower = None;
        let is_edited = false;
        let transform = "none";
        let notices = Vec::new();
        Ok(Self {
            rows_read: values.len(),
            columns,
            names,
            truth,
            natural_lower,
            is_edited,
            transform,
            notices,
            mean,
            sd,
            masses: Vec::new(),
            memo,
            without_masses: OnceCell::new(),
            sample,
            tree,
        })
    }

    pub fn values(&self) -> &[f64] {
        &self.columns[self.columns.len() - 1]
    }

    pub fn predictors(&self) -> &[Vec<f64>] {
        &self.columns[..self.columns.len() - 1]
    }

    pub fn label(&self) -> Message {
        msg!(format!("transformed.{}", self.transform), self.names[self.names.len() - 1].as_str())
    }

    pub fn law(&self) -> Option<&Law> {
        self.truth.as_ref().map(|truth| &truth.law)
    }

    pub fn is_sorted_yet(&self) -> bool {
        self.sample.get().is_some()
    }

    pub fn sample(&self) -> &Sample {
        self.sample.get_or_init(|| Sample::new(self.values()).minding_heaps())
    }

    pub fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| Tree::new(&self.sample().sorted).out_of(self.total()))
    }

    /// The number of values, with those in point masses.
    pub fn total(&self) -> f64 {
        (self.values().len() + self.masses.iter().map(|mass| mass.ranks.len()).sum::<usize>()) as f64
    }

    /// The share of the sample that is in no point mass, which is the area of its density.
    pub fn share(&self) -> f64 {
        self.values().len() as f64 / self.total()
    }

    /// `None` if there are no point masses. A law with a density has none, however its draws crowd.
    pub fn without_masses(&self) -> Option<Rc<Self>> {
        let set_apart = || {
            let masses = Some(ties::point_masses(self.sample())).filter(|masses| !masses.is_empty())?;
            let rest = Self::new(vec![ties::without(self.sample(), &masses)], self.names.clone()).ok()?;
            Some(Rc::new(Self { masses, natural_lower: self.natural_lower, transform: self.transform, ..rest }))
        };
        self.without_masses.get_or_init(|| if self.truth.is_some() { None } else { set_apart() }).clone()
    }

    /// A point mass at the least or the greatest value is a floor or a ceiling. Infinite where there is none.
    pub fn mass_bounds(&self) -> (f64, f64) {
        let floor = self.masses.first().filter(|mass| mass.ranks.start == 0);
        let ceiling = self.masses.last().filter(|mass| mass.ranks.end == self.total() as usize);
        // On coarsely rounded data, a mass takes its own step with it.
        let sample = self.sample();
        let step = self.sample().rounding.step;
        let inset = if !sample.rounding.is_heaped && step > 0.03 * sample.robust_scale() { step / 2.0 } else { 0.0 };
        (
            floor.map_or(f64::NEG_INFINITY, |mass| (mass.value + inset).min(sample.min())),
            ceiling.map_or(f64::INFINITY, |mass| (mass.value - inset).max(sample.max())),
        )
    }

    /// With each tie spread over its step, if the rounding is coarse. The rules' floors stay as they are.
    pub fn spread(&self, bounds: (f64, f64)) -> Option<Rc<Self>> {
        let spread = || {
            let data = Self::new(vec![ties::spread(self.sample(), bounds)], self.names.clone()).ok()?;
            let sample = Sample { rounding: self.sample().rounding, ..Sample::new(data.values()) };
            Some(Rc::new(Self { masses: self.masses.clone(), sample: sample.into(), ..data }))
        };
        if ties::is_coarse(self.sample()) {
            (*self.memo.get(&format!("spread {bounds:?}"), spread)).clone()
        } else {
            None
        }
    }
}
