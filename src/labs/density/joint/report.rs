//! The numbers of two variables: on the page, in a study, and in R.

use super::keys::{AT_Y, BANDWIDTH, ESTIMATOR};
use super::pairs::rows;
use super::{Fit, figures, truth};
use crate::estimators::joint::{Ellipse, Pair};
use crate::figure::Style;
use crate::fitting::{Context, Gallery, answers};
use crate::labs::density::keys::AT;
use crate::labs::density::points::MOST_LISTED;
use crate::report::{Report, SeriesId, Table, TableCell, TableColumn, Trial, series_of_some};
use crate::script::{Script, r_vector};
use crate::setting::{Statistic, Value};
use crate::text::{Arg, Message, Outcome};
use crate::{msg, note};

const STYLE: Style = Style::estimate(ESTIMATOR.pen);
/// No more modes than this are listed.
const MOST_MODES: usize = 20;

fn asked_points(cx: &Context) -> Vec<Pair> {
    cx.get(&AT).into_iter().zip(cx.get(&AT_Y)).map(Into::into).collect()
}

pub async fn report(cx: &Context, report: &mut Report) -> Outcome<()> {
    let fit = &Fit::new(cx)?;
    let (series, Ellipse { sds, rho }) = (SeriesId::of(&ESTIMATOR), fit.surface().kernel);
    report.hint(&BANDWIDTH).resolved_to(Value::Numbers(fit.as_typed()));
    let mut table = Table::new("estimates");
    let mut row = table.add_estimator(STYLE, series.name());
    for (name, value) in [("h1", sds[0]), ("h2", sds[1]), ("rho", rho)] {
        report.record_detail(&series, name, value);
        row.set(TableColumn::named(name), TableCell::number(value));
    }
    if let Some(error) = truth(cx).map(|blobs| fit.surface().squared_error(blobs)) {
        report.record(&series, Statistic::Ise, error);
        row.set(TableColumn::of(Statistic::Ise), TableCell::number(error));
    }
    report.add_table(table);
    describe_modes(cx, fit, report);
    for &(axis, value, share) in &fit.pairs.heaps {
        report.notice(note!("ties.pair", Arg::Percent(share), figures::label(cx, axis), value));
    }
    read_points(cx, fit, report).await;
    let mut gallery = Gallery::new(cx);
    figures::add(&mut gallery, cx, fit, report)?;
    gallery.build_figures(report).await;
    Ok(())
}

fn describe_modes(cx: &Context, fit: &Fit, report: &mut Report) {
    let (series, modes) = (SeriesId::of(&ESTIMATOR), &fit.basins().modes);
    let columns = [&cx.data.frame.variable, &cx.data.frame.predictors[0]];
    report.record(&series, Statistic::Modes, modes.len() as f64);
    let mut table = Table::new("modes");
    for (mode, number) in modes.iter().zip(1..=MOST_MODES) {
        let mut row = table.add_row(STYLE, "mode", msg!("verbatim", number));
        for (axis, name) in ["x", "y"].into_iter().enumerate() {
            report.record_detail(&series, &format!("mode{number}.{name}"), mode[axis]);
            let column = TableColumn::new(figures::label(cx, axis), "meaning.column.mode".to_owned());
            row.set(column, TableCell::measured(mode[axis], fit.surface().kernel.sds[axis]));
        }
    }
    report.add_table(table);

    let place = |mode: &Pair| {
        let [x, y] = [0, 1].map(|axis| columns[axis].notation.rounded(mode[axis], fit.pairs.spread.sds[axis] / 10.0));
        Message::stressed(msg!("answer.pair", x, y))
    };
    let places = series_of_some(modes.iter().map(place).collect(), 4);
    let sentence = if modes.len() == 1 {
        msg!("answer.highest", places.clone())
    } else {
        msg!("answer.modes", modes.len(), places.clone())
    };
    report.find(sentence).compared(msg!("answer.modes.groups"), places);
    if fit.basins().doubtful > 0 {
        report.find(msg!("answer.modes.doubtful", fit.basins().doubtful));
    }
}

async fn read_points(cx: &Context, fit: &Fit, report: &mut Report) {
    let (series, points) = (SeriesId::of(&ESTIMATOR), asked_points(cx));
    let [across, up] = [&AT, &AT_Y].map(|key| cx.get(key).len());
    if across != up {
        return report.notice(note!("unpaired-points", across, up));
    }
    let mut readings = Vec::new();
    for &at in &points {
        readings.push(rows(&cx.data).density_and_gradient(fit.surface().kernel, at));
        cx.pace.yield_if_due().await;
    }
    let part = |place: usize| readings.iter().map(|reading| reading[place]).collect::<Vec<_>>();
    if !points.is_empty() {
        report.curve(&series, &cx.get(&AT), &part(0));
        report.further_curve(&series, "dx", &cx.get(&AT), &part(1));
        report.further_curve(&series, "dy", &cx.get(&AT), &part(2));
    }
    let mut table = Table::new("points");
    for (&[x, y], reading) in points.iter().zip(&readings).filter(|_| points.len() <= MOST_LISTED) {
        let mut row = table.add_row(STYLE, "point", msg!("answer.pair", x, y));
        let slope = |axis: usize| msg!("column.slope-along", figures::label(cx, axis));
        for (heading, &value) in [msg!("axis.derivative.0"), slope(0), slope(1)].into_iter().zip(reading) {
            row.set(TableColumn::new(heading, "meaning.column.at-point".to_owned()), TableCell::number(value));
        }
    }
    report.add_table(table);
}

/// A study's bandwidth is the radius of the circle with the kernel's area.
pub fn trial(cx: &Context) -> Outcome<Trial> {
    let (fit, series) = (Fit::new(cx)?, SeriesId::of(&ESTIMATOR));
    let mut trial = Trial::at_level(answers::LEVEL);
    trial.score(&series, Statistic::Ise, truth(cx).map_or(f64::NAN, |blobs| fit.surface().squared_error(blobs)));
    trial.score(&series, Statistic::Bandwidth, fit.surface().kernel.area().sqrt());
    trial.score(&series, Statistic::Modes, fit.basins().modes.len() as f64);
    Ok(trial)
}

/// It gives the estimate at the points that the link asks for, or else at the modes.
pub fn r_script(cx: &Context) -> Outcome<String> {
    let fit = Fit::new(cx)?;
    let points =
        Some(asked_points(cx)).filter(|points| !points.is_empty()).unwrap_or_else(|| fit.basins().modes.clone());
    let [x, y] = [0, 1].map(|axis| r_vector(&points.iter().map(|at| at[axis]).collect::<Vec<_>>()));
    let Ellipse { sds, rho } = fit.surface().kernel;
    let mut script = Script::of_pairs(cx);
    script
        .line(format!("at <- cbind({x}, {y})\nh <- {}  # two SDs and a correlation", r_vector(&[sds[0], sds[1], rho])));
    script.section(ESTIMATOR.id, include_str!("../../../../assets/scripts/joint.R"));
    Ok(script.finished())
}
