//! From a frame to a [`Dataset`]: its split into groups, its transform and its edits.

use std::rc::Rc;

use super::{Dataset, GroupData, Truth};
use crate::data::keys::{BY, EDITS, LAYOUT, SIZE, SOURCE, TRANSFORM};
use crate::data::{Answers, Filter, Frame, Layout, Selection, Subsample, Table, Transform, edit, mention_alike};
use crate::report::Level;
use crate::setting::{DataKind, Settings};
use crate::stats::random::Streams;
use crate::text::{Code, Note, Outcome};
use crate::{msg, note};

/// What is done to a frame once it is read or generated.
#[derive(Clone, PartialEq)]
pub struct Adjustments {
    transform: Transform,
    subsample: Option<Subsample>,
    edits: String,
    by: String,
    kind: DataKind,
}

impl Adjustments {
    pub fn of(settings: &Settings) -> Self {
        let kind = settings.data_kind();
        if kind == DataKind::Picture {
            return Self { transform: Transform::None, subsample: None, edits: String::new(), by: String::new(), kind };
        }
        Self {
            transform: settings.get(&TRANSFORM),
            subsample: Subsample::of(settings),
            edits: settings.get(&EDITS),
            by: settings.get(&BY),
            kind,
        }
    }

    /// The subsample comes second, since differences need every row.
    fn transformed(&self, mut frame: Frame) -> Outcome<Frame> {
        self.transform.apply(&mut frame)?;
        Ok(self.subsample.map(|subsample| subsample.draw(&frame)).unwrap_or(frame))
    }

    /// The user's edits apply to what they see.
    fn apply(&self, frame: Frame) -> Outcome<Dataset> {
        let rows_read = frame.rows();
        let mut frame = self.transformed(frame)?;
        let edits = edit::apply(&self.edits, &mut frame)?;
        let mut data =
            Dataset::new(frame, self.kind).map_err(|error| if edits > 0 { edit::offer_undo(error) } else { error })?;
        data.transform = self.transform;
        data.rows_read = rows_read;
        if edits > 0 {
            data.is_edited = true;
            data.notices.push(edit::offer_undo(note!("edited", edits)));
        }
        Ok(data)
    }
}

pub fn generate(settings: &Settings, truth: Truth, streams: Streams) -> Outcome<Dataset> {
    let mut data = Adjustments::of(settings).apply(truth.generate(settings.get(&SIZE), streams))?;
    data.truth = (data.transform == Transform::None).then_some(truth);
    Ok(data)
}

/// All that decides which data a table gives.
#[derive(Clone, PartialEq)]
pub struct Request {
    pub selection: Selection,
    pub filter: Filter,
    pub answers: Answers,
    pub adjustments: Adjustments,
}

pub fn select(settings: &Settings, table: &Table, request: &Request) -> Outcome<Dataset> {
    let Request { selection, filter, answers, adjustments } = request;
    let of_terms = |error: Note| {
        if error.key() == "bad-setting.many-levels" { error.resetting(settings.lab.roles.terms_key()) } else { error }
    };
    let (mut frame, notices) = table.frame(selection, filter, answers).map_err(of_terms)?;
    let gaps = notices.iter().find(|notice| notice.is(Code::MissingValues) || notice.is(Code::SkippedRows));
    match (adjustments.kind, gaps.map(|gaps| gaps.message.args[0].clone())) {
        (DataKind::Series, Some(rows)) => return Err(note!("bad-cell.gaps", rows).beside(&SOURCE)),
        (DataKind::Picture, Some(rows)) => return Err(note!("bad-cell.missing-pixels", rows).beside(&SOURCE)),
        _ => {}
    }
    if adjustments.transform.follows_time() {
        frame = table.in_order_of_time(frame, selection.variable, answers)?;
    }
    let could_be_list = table.rows() == 1 && table.numeric.len() > 1;
    let offer_list = |error: Note| error.offer(msg!("fix.list"), [LAYOUT.to(Some(Layout::List))]);
    let adjusted =
        if adjustments.by.is_empty() { adjustments.apply(frame) } else { in_groups(settings, table, &frame, request) };
    let mut data = if could_be_list { adjusted.map_err(offer_list)? } else { adjusted? };
    data.natural_lower = natural_lower(settings, &data);
    data.notices
        .extend(table.notices.iter().cloned().chain(notices).chain(adjustments.subsample.map(Subsample::notice)));
    let in_predictors = data.frame.predictors.iter().filter_map(|column| mention_alike(&column.name, &column.levels));
    let in_groups = mention_alike(&adjustments.by, data.groups.iter().map(|group| &group.level.name));
    data.notices.extend(in_predictors.chain(in_groups));
    let is_as_meant =
        selection.exposure.is_some() || (!selection.predictors.is_empty() && !settings.lab.roles.is_regression);
    if selection.weight.is_none() && adjustments.kind.is_sampled() && !is_as_meant {
        let offer_stack = || if adjustments.by.is_empty() { table.offer_stack(settings.lab.roles) } else { None };
        data.notices.extend(table.offer_counts(settings.lab.roles).or_else(offer_stack));
    }
    data.notices.extend(if table.is_tally() {
        table.offer_tallies_apart(settings)
    } else {
        data.frame.mention_weights()
    });
    Ok(data)
}

fn natural_lower(settings: &Settings, data: &Dataset) -> Option<f64> {
    let example = settings.get(&SOURCE).example()?;
    let is_bounded = example.bounded_by_zero.contains(&data.frame.variable.name.as_str());
    // Counts of 0 keep their whole rounding step. Squeezed into half of it, they would make a spike.
    (is_bounded && data.transform == Transform::None && data.sample().min() >= 0.0)
        .then(|| (data.sample().min() - data.sample().rounding.step / 2.0).min(0.0))
}

/// Each group is transformed by itself, so that no difference is taken across two.
fn in_groups(settings: &Settings, table: &Table, frame: &Frame, request: &Request) -> Outcome<Dataset> {
    let Adjustments { transform, ref edits, ref by, kind, .. } = request.adjustments;
    if !edits.is_empty() {
        return Err(edit::offer_undo(note!("bad-setting.edited-groups").beside(&BY)));
    }
    let mut whole = frame.select(&[]);
    let mut groups = Vec::new();
    let mut rows_read = 0;
    for (place, (name, own)) in table.split(frame, by, &request.answers)?.into_iter().enumerate() {
        rows_read += own.rows();
        let own = request.adjustments.transformed(own)?;
        let (start, rows) = (whole.rows(), own.rows());
        whole.append(&own);
        let observations = own.weights().observations().total() as u64;
        let data =
            Dataset::new(own, kind).map(|data| Dataset { transform, rows_in_whole: Some(start..start + rows), ..data });
        let data = data.map(|data| Rc::new(Dataset { natural_lower: natural_lower(settings, &data), ..data }));
        groups.push(GroupData { level: Level { name, place }, rows, observations, data });
    }
    let ungrouped = frame.rows() - rows_read;
    let notices = (ungrouped > 0).then(|| note!("missing-values.group", by.as_str(), ungrouped)).into_iter().collect();
    Ok(Dataset { transform, rows_read, groups, notices, ..Dataset::new(whole, kind)? })
}
