//! A frame that a lab can work on, with whatever only it decides.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use super::{Memo, Truth};
use crate::data::edit::MOST_POINTS;
use crate::data::keys::{SOURCE, WEIGHT};
use crate::data::{Column, Frame, Transform};
use crate::estimators::density::tree::Tree;
use crate::report::Level;
use crate::setting::{DataKind, Words};
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::numeric::extent;
use crate::stats::random::Rng;
use crate::stats::sample::{MeanAndSd, Sample};
use crate::stats::ties::PointMass;
use crate::stats::weights::{WeightKind, Weights};
use crate::text::{Message, Note, Outcome};
use crate::{msg, note};

pub struct Dataset {
    pub frame: Frame,
    pub(super) kind: DataKind,
    /// The weights of the frame's rows.
    pub weights: Weights,
    pub truth: Option<Truth>,
    pub natural_lower: Option<f64>,
    pub is_edited: bool,
    /// Whether the frame holds the pixels of a photograph, and not of a table.
    pub is_photograph: bool,
    /// The number of rows before any transform or edit.
    pub rows_read: usize,
    /// What the variable has been through.
    pub transform: Transform,
    pub notices: Vec<Note>,
    /// The groups, if the rows are split. The frame then has their rows, one group after another.
    pub groups: Vec<GroupData>,
    /// Where a group's rows lie in the frame of all the groups.
    pub rows_in_whole: Option<Range<usize>>,
    pub mean: f64,
    pub sd: f64,
    /// The point masses that have been set apart from these values.
    pub masses: Vec<PointMass>,
    pub memo: Memo,
    /// A smaller cache for results that are as large as the data, or larger.
    pub bulky: Memo,
    /// The last full run of the samplers, which is too large to keep more of.
    pub(super) last_draws: Memo,
    pub(super) without_masses: OnceCell<Option<Rc<Self>>>,
    pub(super) sample: OnceCell<Sample>,
    pub(super) tree: OnceCell<Tree>,
}

pub struct GroupData {
    pub level: Level,
    pub rows: usize,
    pub observations: u64,
    /// An error if they are too few, or all the same.
    pub data: Outcome<Rc<Dataset>>,
}

impl Dataset {
    pub fn new(frame: Frame, kind: DataKind) -> Outcome<Self> {
        Self::weighted(frame.weights(), frame, kind)
    }

    fn weighted(weights: Weights, frame: Frame, kind: DataKind) -> Outcome<Self> {
        let values = &frame.variable.values;
        if weights.observations().total() < 2.0 {
            return Err(note!("too-few-values", values.len()).beside(&SOURCE));
        } else if weights.total() < 2.0 {
            return Err(note!("too-few-values.effective", weights.total()).resetting(&WEIGHT));
        }
        for Interval { low, high } in frame.columns().filter_map(|column| extent(column.values.iter().copied())) {
            if low < -1e30 || high > 1e30 || (low < high && high - low < 1e-30) {
                return Err(note!("too-large.magnitude", low, high).beside(&SOURCE));
            }
        }
        let MeanAndSd { mean, sd } = MeanAndSd::weighted(values, &weights);
        if sd == 0.0 && kind == DataKind::Sample {
            return Err(note!("constant-data", values[0]).beside(&SOURCE));
        }
        Ok(Self {
            rows_read: frame.rows(),
            frame,
            kind,
            weights,
            truth: None,
            natural_lower: None,
            is_edited: false,
            is_photograph: false,
            transform: Transform::None,
            notices: Vec::new(),
            groups: Vec::new(),
            rows_in_whole: None,
            mean,
            sd,
            masses: Vec::new(),
            memo: Memo::new(100),
            bulky: Memo::new(2),
            last_draws: Memo::new(1),
            without_masses: OnceCell::new(),
            sample: OnceCell::new(),
            tree: OnceCell::new(),
        })
    }

    /// Other rows of the same variable, on the same scale.
    pub fn with_frame(&self, frame: Frame) -> Outcome<Self> {
        Ok(Self { natural_lower: self.natural_lower, transform: self.transform, ..Self::new(frame, self.kind)? })
    }

    /// A data set of the same variable, with other values.
    pub fn with_sample(&self, sample: Sample) -> Outcome<Self> {
        let frame = Frame::new(Column::new(&self.frame.variable.name, sample.sorted.clone()), Vec::new());
        let data = Self::weighted(sample.weights.clone(), frame, self.kind)?;
        Ok(Self { natural_lower: self.natural_lower, transform: self.transform, sample: sample.into(), ..data })
    }

    /// Draws `size` of the observations, without replacement.
    pub fn subsample(&self, size: usize, rng: &mut impl Rng) -> Frame {
        let drawn = self.frame.select(&self.weights.draw_distinct(size, rng));
        if self.weights.kind() == Some(WeightKind::Counts) { Frame { weight: None, ..drawn } } else { drawn }
    }

    /// The rows or, where they have counts, the sum of those.
    pub fn observations(&self) -> u64 {
        self.weights.observations().total() as u64
    }

    pub fn is_editable(&self) -> bool {
        self.frame.rows() <= MOST_POINTS && self.frame.weight.is_none() && self.frame.exposure.is_none()
    }

    pub fn values(&self) -> &[f64] {
        &self.frame.variable.values
    }

    pub fn label(&self) -> Message {
        msg!(format!("transformed.{}", self.transform.word()), self.frame.variable.name.as_str())
    }

    pub fn law(&self) -> Option<&Law> {
        self.truth.as_ref().map(|truth| &truth.law)
    }

    /// Once points have been moved, the law no longer says where the data lie.
    pub fn unedited_law(&self) -> Option<&Law> {
        if self.is_edited { None } else { self.law() }
    }

    pub fn is_sorted_yet(&self) -> bool {
        self.sample.get().is_some()
    }

    pub fn sample(&self) -> &Sample {
        self.sample.get_or_init(|| Sample::weighted(self.values(), &self.weights).minding_heaps())
    }

    pub fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| Tree::new(self.sample()).out_of(self.total()))
    }

    /// The number of values, with those in point masses.
    pub fn total(&self) -> f64 {
        self.weights.total() + self.masses.iter().map(|mass| mass.weight).sum::<f64>()
    }

    /// The share of the sample that is in no point mass, which is the area of its density.
    pub fn share(&self) -> f64 {
        self.weights.total() / self.total()
    }
}
