//! Fitting every group. They take turns, so that a draft of the whole has a draft of each.

use std::rc::Rc;

use super::merge::{self, Fitted};
use super::{in_detail, on_data, usable};
use crate::fitting::{Computation, Context, GroupData, Pace, Work};
use crate::part::{Groups, Part as _};
use crate::report::{Completeness, Level, Report};
use crate::text::Outcome;

struct GroupRun<'a> {
    level: &'a Level,
    pace: Rc<Pace>,
    /// This is `None` once it is over.
    work: Option<Work<'a, Report>>,
    latest: Outcome<Report>,
}

impl<'a> GroupRun<'a> {
    fn start(computation: &'a Computation, cx: &Context, group: &'a GroupData) -> Self {
        let is_in_detail = in_detail(cx).is_some_and(|(level, _)| *level == group.level);
        let pace = Rc::new(cx.pace.for_part((!is_in_detail).then_some(computation.lab.compared)));
        let own = group.data.clone().map(|data| on_data(cx, &data, Rc::clone(&pace)));
        let work = async move {
            let mut report = Report { level: Some(group.level.clone()), ..Report::default() };
            (computation.report)(&own?, &mut report).await?;
            Ok(report)
        };
        let latest = Ok(Report::default().draft(Completeness::Unfinished));
        Self { level: &group.level, pace, work: Some(Box::pin(work)), latest }
    }

    /// Says whether there is a newer report than before, or none to come.
    fn step(&mut self) -> bool {
        let Some(work) = &mut self.work else { return true };
        if let Some(outcome) = self.pace.step(work) {
            self.latest = outcome;
            self.work = None;
            return true;
        }
        self.pace.take_published().map(|draft| self.latest = Ok(draft)).is_some()
    }

    fn progress(&self) -> f64 {
        if self.work.is_some() { self.pace.progress() } else { 1.0 }
    }
}

fn joined(cx: &Context, runs: &[GroupRun], outline: &Report) -> Outcome<Report> {
    let fitted = runs.iter().filter_map(|run| Some(Fitted { level: run.level, report: run.latest.as_ref().ok()? }));
    let fitted: Vec<Fitted> = fitted.collect();
    let mut failures = runs.iter().filter_map(|run| Some((run.level, run.latest.as_ref().err()?.clone()))).peekable();
    if let Some((level, error)) = failures.next_if(|_| fitted.is_empty()) {
        return Err(error.in_group(&level.name));
    }
    let mut report = outline.clone();
    report.notices.extend(failures.map(|(level, error)| merge::unfitted(level, &error)));
    merge::reports(cx, &fitted, &mut report);
    Ok(report)
}

pub async fn report(computation: &Computation, cx: &Context, report: &mut Report) -> Outcome<()> {
    if cx.data.groups.is_empty() {
        return (computation.report)(cx, report).await;
    }
    Groups::run(report_on_groups(computation, cx, report)).await
}

async fn report_on_groups(computation: &Computation, cx: &Context, report: &mut Report) -> Outcome<()> {
    let mut runs: Vec<GroupRun> = cx.data.groups.iter().map(|group| GroupRun::start(computation, cx, group)).collect();
    cx.pace.begin_stage(1.0);
    loop {
        for turn in 0..runs.len() {
            while !runs[turn].step() {
                cx.pace.advance_to(runs.iter().map(GroupRun::progress).sum::<f64>() / runs.len() as f64);
                cx.pace.yield_if_due().await;
            }
        }
        let whole = joined(cx, &runs, report)?;
        if runs.iter().all(|run| run.work.is_none()) {
            *report = whole;
            return Ok(());
        }
        cx.pace.publish(&whole).await;
    }
}

pub fn warn(computation: &Computation, cx: &Context, report: &mut Report) {
    if cx.data.groups.is_empty() {
        return (computation.warn)(cx, report);
    }
    for (level, data) in usable(&cx.data) {
        let mut own = Report::default();
        (computation.warn)(&on_data(cx, data, Rc::clone(&cx.pace)), &mut own);
        if in_detail(cx).is_some_and(|(detailed, _)| detailed == level) {
            report.hints = own.hints;
        }
        report.notices.extend(own.notices.into_iter().map(|notice| notice.in_group(&level.name)));
    }
}
