//! A study's grid of settings, and the running of one replication in one of its cells.

use std::rc::Rc;

use super::keys::{BY, COLUMNS, LEVELS, MEASURE, POOL, REPLICATIONS, RESAMPLE_SIZE, SWEEP, VALUES};
use super::{Factor, by_group};
use crate::data::keys::{is_generated, streams};
use crate::fitting::{self, Computation, Context, Dataset};
use crate::report::Trial;
use crate::setting::{Key, Lab, Measure, Parameter, Setting, Settings, read_number, split_list};
use crate::stats::random::{Purpose, Streams};
use crate::stats::weights::WeightKind;
use crate::text::{Note, Outcome, rounded, write_number};
use crate::{msg, note};

const MOST_CELLS: usize = 2000;
const MOST_LEVELS: usize = 12;
const MOST_TRIALS: usize = 2_000_000;
/// Past this many cells, curves are not gathered.
const MOST_CELLS_WITH_CURVES: usize = 60;

/// One direction of the grid. Without a factor it has one empty value.
pub struct Dimension {
    pub factor: Option<Factor>,
    /// The values as they are written in a link.
    pub values: Vec<String>,
}

pub struct StudyPlan {
    pub settings: Settings,
    /// What runs along the x axis.
    pub sweep: Dimension,
    /// What gets a curve of its own.
    pub by: Dimension,
    /// What to tabulate. The first is charted.
    pub measures: Vec<Measure>,
    /// The sweep varies fastest.
    cells: Vec<Rc<Settings>>,
    pub replications: usize,
}

impl Dimension {
    fn read(settings: &Settings, factor_key: &Key<String>, values_key: &Key<String>, most: usize) -> Outcome<Self> {
        let named = settings.get(factor_key);
        if named.is_empty() {
            return Ok(Self { factor: None, values: vec![String::new()] });
        }
        let unknown = || note!("bad-setting.factor", named.as_str()).resetting(factor_key);
        let factor = Factor::read(settings, &named).ok_or_else(unknown)?;
        let text = settings.get(values_key);
        let values = stepped(&text, most).unwrap_or_else(|| listed(&text));
        match values.len() {
            0 => Err(note!("bad-setting.values").beside(values_key)),
            count if count > most => Err(note!("too-large.cells", most).beside(values_key)),
            _ => Ok(Self { factor: Some(factor), values }),
        }
    }

    /// Numbers in order and each once, so that a line through them does not double back. Words stay as they are.
    fn ascending(mut self) -> Self {
        if self.numbers().is_some() {
            let number = |value: &String| value.parse().unwrap_or(f64::NAN);
            self.values.sort_by(|a, b| number(a).total_cmp(&number(b)));
            self.values.dedup_by_key(|value| number(value));
        }
        self
    }

    /// Returns `None` unless every value is a number.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        self.values.iter().map(|value| value.parse().ok()).collect()
    }

    /// An error belongs beside the `values` that were typed, where the factor's own fix would be of no use.
    fn set(&self, settings: &Settings, value: &str, values: &Setting) -> Outcome<Settings> {
        let Some(factor) = self.factor else { return Ok(settings.clone()) };
        factor.set(settings, value).map_err(|error| Note::new(error.message).beside(values))
    }
}

/// `from:step:to`, cut short just past `most` values.
fn stepped(text: &str, most: usize) -> Option<Vec<String>> {
    let numbers: Vec<f64> = text.split([':', '：']).map(read_number).collect::<Option<_>>()?;
    let &[from, step, to] = &numbers[..] else { return None };
    let count = ((to - from) / step + 1.0 + 1e-9) as usize;
    Some((0..count.min(most + 1)).map(|i| write_number(rounded(from + i as f64 * step, 12))).collect())
}

fn listed(text: &str) -> Vec<String> {
    let with_dot = |part: String| match read_number(&part) {
        Some(number) if part.contains(',') => write_number(number),
        _ => part,
    };
    split_list(text).into_iter().filter(|part| !part.is_empty()).map(with_dot).collect()
}

/// A lab lists the measures of one slope, and has them for every coefficient.
fn has_measure(lab: &Lab, measure: Measure) -> bool {
    let of_slope = match measure {
        Measure::Of(Parameter::Coefficient(_), statistic) => Measure::Of(Parameter::Coefficient(1), statistic),
        other => other,
    };
    lab.all_measures().any(|known| known == measure || known == of_slope)
}

impl StudyPlan {
    /// What a study of this scene tabulates, the charted measure first.
    pub fn measures(settings: &Settings) -> Outcome<Vec<Measure>> {
        let read = |text: &str| {
            let unknown = note!("bad-setting.measure", text).beside(&MEASURE);
            let unknown = unknown.offer(msg!("fix.reset"), [MEASURE.reset(), COLUMNS.reset()]);
            Measure::read(text).filter(|&measure| has_measure(settings.lab, measure)).ok_or(unknown)
        };
        let charted = settings.get(&MEASURE);
        let charted = if charted.is_empty() { None } else { Some(read(&charted)?) };
        let mut others = match settings.get(&COLUMNS).as_str() {
            "" => settings.lab.measures.to_vec(),
            columns => columns.split(',').take(30).map(read).collect::<Outcome<_>>()?,
        };
        others.retain(|&other| Some(other) != charted);
        Ok(charted.into_iter().chain(others).collect())
    }

    pub fn new(settings: &Settings) -> Outcome<Self> {
        let measures = Self::measures(settings)?;
        let by = Dimension::read(settings, &BY, &LEVELS, MOST_LEVELS)?;
        let sweep = Dimension::read(settings, &SWEEP, &VALUES, MOST_CELLS / by.values.len())?.ascending();
        let replications = settings.get(&REPLICATIONS);
        if replications * sweep.values.len() * by.values.len() > MOST_TRIALS {
            return Err(note!("too-large.trials", MOST_TRIALS).beside(&REPLICATIONS));
        }
        let mut cells = Vec::new();
        for level in &by.values {
            let at_level = by.set(settings, level, &LEVELS)?;
            for value in &sweep.values {
                cells.push(Rc::new(sweep.set(&at_level, value, &VALUES)?));
            }
        }
        Ok(Self { settings: settings.clone(), sweep, by, measures, cells, replications })
    }

    pub fn cells(&self) -> usize {
        self.cells.len()
    }

    /// Trials are numbered replication by replication, so that all the cells fill up together.
    pub fn trials(&self) -> usize {
        self.replications * self.cells()
    }

    pub fn is_pooled(&self) -> bool {
        self.settings.get(&POOL) && self.sweep.factor.is_some()
    }

    /// `scene` holds the scene's own data, which are resampled unless they were generated.
    pub async fn run(&self, computation: &Computation, trial: usize, scene: &Context) -> Outcome<Trial> {
        let settings = Rc::clone(&self.cells[trial % self.cells()]);
        // Cells share their random numbers, which sharpens comparisons. To be averaged, they must be independent.
        let replication = 1 + if self.is_pooled() { trial } else { trial / self.cells() };
        let streams = streams(&settings, replication);
        let fit = async |given: &Rc<Dataset>| {
            let resampled_from = (!is_generated(&settings)).then(|| Rc::clone(given));
            let data = match &resampled_from {
                // Rows that are no sample stay in their places, and the lab draws new noise for them.
                Some(_) if !settings.data_kind().is_sampled() => Rc::clone(given),
                Some(_) => Rc::new(resample(given, settings.get(&RESAMPLE_SIZE), streams)?),
                None => Rc::new(fitting::generate(&settings, (computation.truth)(&settings, streams)?, streams)?),
            };
            // Given data make the lab's choices once, and each generated sample makes its own.
            let choices = (computation.resolve)(&settings, if resampled_from.is_some() { &scene.data } else { &data });
            let cx = Context {
                settings: if choices.is_empty() {
                    Rc::clone(&settings)
                } else {
                    Rc::new((*settings).clone().resolving(&choices))
                },
                data,
                resampled_from,
                split_from: (!scene.data.groups.is_empty()).then(|| Rc::clone(&scene.data)),
                streams,
                pace: Rc::clone(&scene.pace),
                shared: Rc::clone(&scene.shared),
            };
            (computation.trial)(&cx).await
        };
        let mut result = by_group::trial(&scene.data, fit).await?;
        if self.cells() > MOST_CELLS_WITH_CURVES {
            result.curves = None;
        }
        Ok(result)
    }
}

/// `size` observations without replacement or, with no size, the bootstrap: all n with replacement.
fn resample(data: &Dataset, size: Option<usize>, streams: Streams) -> Outcome<Dataset> {
    let Dataset { frame, weights, .. } = data;
    let n = data.observations();
    let has_counts = weights.kind() == Some(WeightKind::Counts);
    let rng = &mut streams.stream(Purpose::Data);
    data.with_frame(match size {
        Some(size) if size as u64 > n => return Err(note!("too-few-values.size", size, n).beside(&RESAMPLE_SIZE)),
        Some(size) => data.subsample(size, rng),
        None if has_counts => frame.recounted(weights.redrawn(rng)),
        None => frame.select(&weights.draw(frame.rows(), rng)),
    })
}
