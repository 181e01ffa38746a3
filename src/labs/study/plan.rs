//! A study's grid of settings, and the running of one replication in one of its cells.

use std::rc::Rc;

use super::Trial;
use crate::labs::setting::{Group, Kind, Value};
use crate::labs::{Context, Dataset, Pace, Settings, source};
use crate::stats::random::{self, Purpose, Streams};
use crate::text::{Message, Outcome, rounded, write_number};
use crate::{msg, note};

const MOST_CELLS: usize = 2000;
const MOST_LEVELS: usize = 12;
const MOST_TRIALS: usize = 2_000_000;
/// Past this many cells, curves are not gathered.
const MOST_CELLS_WITH_CURVES: usize = 60;

/// A setting that varies, with its values as they are written in a link. A factor that is not in use has one empty value.
pub struct Factor {
    pub key: String,
    pub values: Vec<String>,
}

pub struct Plan {
    pub settings: Settings,
    /// What runs along the x axis.
    pub sweep: Factor,
    /// What gets a curve of its own.
    pub by: Factor,
    /// The sweep varies fastest.
    cells: Vec<Rc<Settings>>,
    pub replications: usize,
}

/// The numbers that a study of this scene can vary: settings, and parameters of families as in `sigma.prior.2`.
pub fn factors(settings: &Settings) -> Vec<String> {
    let varies = |setting: &&crate::labs::setting::Setting| {
        settings.has_effect(setting)
            && !["seed", "bins", "error.points"].contains(&setting.key)
            && (matches!(setting.group, Group::Source | Group::Model) || setting.key == "study.size")
    };
    let keys = settings.lab.all_settings().filter(varies).flat_map(|setting| {
        match (setting.kind, settings.family(setting.key)) {
            (Kind::Family(_), family) => (1..=family.map_or(0, |family| family.1.len()))
                .map(|place| format!("{}.{place}", setting.key))
                .collect(),
            (Kind::Number(_), _) => vec![setting.key.to_owned()],
            _ if ["tau", "deriv"].contains(&setting.key) => vec![setting.key.to_owned()],
            _ => Vec::new(),
        }
    });
    keys.collect()
}

/// The setting and the place, from 0, of the family parameter that a factor names.
fn parameter_of<'a>(settings: &Settings, factor: &'a str) -> Option<(&'a str, usize)> {
    let (key, place) = factor.rsplit_once('.')?;
    let place = place.parse::<usize>().ok()?.checked_sub(1)?;
    (place < settings.family(key)?.1.len()).then_some((key, place))
}

pub fn factor_name(settings: &Settings, factor: &str) -> Message {
    match parameter_of(settings, factor).and_then(|(key, place)| Some((key, settings.get(key)?, place))) {
        Some((key, Value::Family(family, _), place)) => {
            msg!(
                "measure.of",
                msg!(format!("setting.{key}")),
                msg!(format!("parameter.{}", family.parameters[place].name))
            )
        }
        _ => settings.setting(factor).map_or_else(|| Message::verbatim(factor), |setting| setting.name()),
    }
}

/// The settings with one factor at this value.
pub fn vary(settings: &Settings, factor: &str, value: &str) -> Outcome<Settings> {
    let Some((key, place)) = parameter_of(settings, factor) else {
        return if factor.is_empty() { Ok(settings.clone()) } else { settings.with(factor, value) };
    };
    let (name, numbers) = settings.family(key).unwrap_or_default();
    let written =
        numbers.iter().enumerate().map(|(i, &number)| if i == place { value.to_owned() } else { write_number(number) });
    settings.with(key, &format!("{name}({})", written.collect::<Vec<_>>().join(",")))
}

impl Factor {
    fn read(settings: &Settings, key: &str, values_key: &str, most: usize) -> Outcome<Self> {
        let factor = settings.text(key);
        let text = settings.text(values_key);
        if factor.is_empty() {
            return Ok(Self { key: String::new(), values: vec![String::new()] });
        }
        let is_own = factor == "data" || (factor.starts_with("study") && factor != "study.size");
        let is_reading = settings.setting(factor).is_some_and(|setting| setting.group == Group::Reading);
        let is_fixed = !settings.is_generated() && ["x", "y", "transform", "edits", "n"].contains(&factor);
        if is_own
            || is_reading
            || is_fixed
            || (settings.setting(factor).is_none() && parameter_of(settings, factor).is_none())
        {
            return Err(note!("bad-setting.factor", factor).beside(key).offer(msg!("fix.reset"), &[(key, "")]));
        }
        let values = stepped(text, most).unwrap_or_else(|| listed(text));
        match values.len() {
            0 => Err(note!("bad-setting.values").beside(values_key)),
            count if count > most => Err(note!("too-large.cells", most).beside(values_key)),
            _ => Ok(Self { key: factor.to_owned(), values }),
        }
    }

    /// Numbers in order and each once, so that a line through them does not double back. Words stay as they are.
    fn ascending(self) -> Self {
        let Some(numbers) = self.numbers() else { return self };
        let mut values: Vec<(f64, String)> = numbers.into_iter().zip(self.values).collect();
        values.sort_by(|a, b| a.0.total_cmp(&b.0));
        values.dedup_by_key(|value| value.0);
        Self { key: self.key, values: values.into_iter().map(|value| value.1).collect() }
    }

    /// `None` unless every value is a number.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        self.values.iter().map(|value| value.parse().ok()).collect()
    }
}

/// `from:step:to`, cut short just past `most` values.
fn stepped(text: &str, most: usize) -> Option<Vec<String>> {
    let [from, step, to] =
        <[f64; 3]>::try_from(text.split(':').map(|part| part.trim().parse().ok()).collect::<Option<Vec<f64>>>()?)
            .ok()?;
    let count = ((to - from) / step + 1.0 + 1e-9) as usize;
    Some((0..count.min(most + 1)).map(|i| write_number(rounded(from + i as f64 * step, 12))).collect())
}

/// Split at the commas that are not inside brackets.
fn listed(text: &str) -> Vec<String> {
    let mut depth = 0;
    let parts = text.split(|c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth == 0
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).take(MOST_CELLS + 1).map(str::to_owned).collect()
}

impl Plan {
    pub fn new(settings: &Settings) -> Outcome<Self> {
        let is_known = |measure: &str| {
            let general = measure.strip_prefix('b').and_then(|rest| Some(format!("b1.{}", rest.split_once('.')?.1)));
            [Some(measure), general.as_deref()]
                .into_iter()
                .flatten()
                .any(|name| settings.lab.measures.concat().contains(&name))
        };
        if let Some(unknown) = super::measures(settings).into_iter().find(|measure| !is_known(measure)) {
            let reset = [("study.measure", ""), ("study.columns", "")];
            return Err(note!("bad-setting.measure", unknown).beside("study.measure").offer(msg!("fix.reset"), &reset));
        }
        let by = Factor::read(settings, "study.by", "study.levels", MOST_LEVELS)?;
        let sweep = Factor::read(settings, "study.sweep", "study.values", MOST_CELLS / by.values.len())?.ascending();
        let replications = settings.count("study.reps");
        let mut cells = Vec::new();
        if replications * sweep.values.len() * by.values.len() > MOST_TRIALS {
            return Err(note!("too-large.trials", MOST_TRIALS).beside("study.reps"));
        }
        let beside = |key: &'static str| {
            move |error: crate::text::Note| crate::text::Note { fixes: Vec::new(), ..error.beside(key) }
        };
        for level in &by.values {
            let at_level = vary(settings, &by.key, level).map_err(beside("study.levels"))?;
            for value in &sweep.values {
                cells.push(Rc::new(vary(&at_level, &sweep.key, value).map_err(beside("study.values"))?));
            }
        }
        Ok(Self { settings: settings.clone(), sweep, by, cells, replications })
    }

    pub fn cells(&self) -> usize {
        self.cells.len()
    }

    /// They are numbered replication by replication, so that all the cells fill up together.
    pub fn trials(&self) -> usize {
        self.replications * self.cells()
    }

    pub fn is_pooled(&self) -> bool {
        self.settings.is_on("study.pool") && !self.sweep.key.is_empty()
    }

    /// `given` is the scene's data, which are resampled unless they were generated.
    pub async fn run(&self, trial: usize, given: &Rc<Dataset>, pace: &Rc<Pace>) -> Outcome<Trial> {
        let settings = Rc::clone(&self.cells[trial % self.cells()]);
        // Cells share their random numbers, which sharpens comparisons. To be averaged, they must be independent.
        let replication = 1 + if self.is_pooled() { trial } else { trial / self.cells() };
        let streams = Streams { seed: settings.number("seed") as u64, replication: replication as u64 };
        let (data, resampled_from) = match settings.is_generated() {
            true => (source::generate(&settings, (settings.lab.truth)(&settings, streams)?, streams)?, None),
            false => (resample(given, settings.given("study.size"), streams)?, Some(Rc::clone(given))),
        };
        let cx = Context { settings, data: Rc::new(data), resampled_from, streams, pace: Rc::clone(pace) };
        let mut result = (cx.settings.lab.trial)(&cx).await?;
        if self.cells() > MOST_CELLS_WITH_CURVES {
            result = Trial { readings: result.readings, ..Trial::at_level(result.level) };
        }
        Ok(result)
    }
}

/// `size` rows without replacement or, with no size, the bootstrap: all n with replacement.
fn resample(data: &Dataset, size: Option<f64>, streams: Streams) -> Outcome<Dataset> {
    let n = data.values().len();
    let rng = &mut streams.stream(Purpose::Data);
    let rows: Vec<usize> = match size.map(|size| size as usize) {
        None => (0..n).map(|_| random::index(n, rng)).collect(),
        Some(size) if size > n => return Err(note!("too-few-values.size", size, n).beside("study.size")),
        Some(size) => {
            let mut rows: Vec<usize> = (0..n).collect();
            random::shuffle_front(&mut rows, size, rng);
            rows[..size].to_vec()
        }
    };
    let mut drawn = Dataset::new(
        data.columns.iter().map(|column| rows.iter().map(|&row| column[row]).collect()).collect(),
        data.names.clone(),
    )?;
    drawn.natural_lower = data.natural_lower;
    drawn.transform = data.transform;
    Ok(drawn)
}
