//! The peaks and dips of an estimated density, and which of them the data support.

use super::Dataset;
use crate::estimators::density::trends::{Trend, trends};
use crate::figure::{Pen, Style};
use crate::report::{Curve, Report, SeriesId, Table, TableCell, TableColumn, series_of_some, stressed_percent};
use crate::stats::modes::{PROMINENCE, height, locate, peak_places};
use crate::stats::numeric::{argmin, differences};
use crate::stats::order::sorted;
use crate::stats::ties;
use crate::text::{Arg, Message};
use crate::{cache_key, msg};

const MOST_RECORDED: usize = 20;
const MOST_LISTED: usize = 4;

cache_key!(struct Trends {} -> Vec<Trend>);

/// Each list goes from the left.
pub struct Peaks {
    /// The interior peaks that are prominent on the curve.
    pub modes: Vec<f64>,
    /// The modes that the data support, however low they are.
    clear_modes: Vec<f64>,
    /// The lowest point between each two peaks of either kind.
    dips: Vec<f64>,
    clear_dips: Vec<f64>,
    /// Where the curve is highest, if that is at an end and so no peak.
    high_end: Option<f64>,
    spread: f64,
}

/// A curve's points. On the depths, which are the heights negated, a dip is a peak.
struct Outline {
    x: Vec<f64>,
    heights: Vec<f64>,
    depths: Vec<f64>,
}

impl Outline {
    /// Joins the pieces, with an undefined point after each.
    fn joining(pieces: &[Curve]) -> Self {
        let x: Vec<f64> = pieces.iter().flat_map(|piece| piece.x.iter().chain(piece.x.last())).copied().collect();
        let with_gap =
            |piece: &Curve| piece.y.iter().copied().chain(piece.y.last().map(|_| f64::NAN)).collect::<Vec<_>>();
        let heights: Vec<f64> = pieces.iter().flat_map(with_gap).collect();
        Self { x, depths: heights.iter().map(|height| -height).collect(), heights }
    }

    fn lowest(&self, from: usize, to: usize) -> Option<usize> {
        Some(from + argmin(&self.heights[from..=to])?)
    }

    /// The highest point from one place to another, if the curve is lower on both sides of it there.
    fn top(&self, from: usize, to: usize) -> Option<usize> {
        let top = from + argmin(&self.depths[from..=to])?;
        let is_lower = |side: &[f64]| side.iter().any(|&height| height < self.heights[top]);
        (is_lower(&self.heights[from..top]) && is_lower(&self.heights[top..=to])).then_some(top)
    }

    /// The data's valleys, where a fall is followed by a rise, cut the curve into stretches of one clear peak each.
    fn clear_peaks(&self, trends: &[Trend]) -> Vec<usize> {
        if self.x.is_empty() || trends.is_empty() {
            return Vec::new();
        }
        let last = self.x.len() - 1;
        let middle =
            |trend: &Trend| self.x.partition_point(|&x| x < trend.window.low.midpoint(trend.window.high)).min(last);
        let valleys = trends.array_windows().filter(|[_, next]| next.is_rising);
        let cut = |[fall, rise]: &[Trend; 2]| self.lowest(middle(fall), middle(rise)).unwrap_or(middle(fall));
        let cuts: Vec<usize> = [0].into_iter().chain(valleys.map(cut)).chain([last]).collect();
        cuts.array_windows().filter_map(|&[from, to]| self.top(from, to)).collect()
    }

    /// The lowest point between each two of these `peaks`. An empty stretch between clusters has its dip in the middle.
    fn dips(&self, peaks: &[usize]) -> Vec<f64> {
        let dip = |&[from, to]: &[usize; 2]| {
            let lowest = self.lowest(from + 1, to)?;
            let least = 1e-3 * self.heights[from].min(self.heights[to]);
            let is_empty = |&place: &usize| self.heights[place].is_nan() || self.heights[place] < least;
            let mut empty = (from..to).filter(is_empty).map(|place| self.x[place]);
            match empty.next().zip(empty.next_back()) {
                Some((first, last)) => Some(first.midpoint(last)),
                None => (lowest < to).then(|| locate(&self.x, &self.depths, lowest)),
            }
        };
        peaks.array_windows().filter_map(dip).collect()
    }
}

impl Peaks {
    /// Finds the peaks of a density in `pieces` that describes the `data`.
    pub fn new(pieces: &[Curve], data: &Dataset) -> Self {
        let outline = Outline::joining(pieces);
        let threshold = PROMINENCE * height(&outline.heights);
        let mut prominent = Vec::new();
        let mut start = 0;
        for piece in pieces.iter().filter(|piece| !piece.y.is_empty()) {
            prominent.extend(peak_places(&piece.y, threshold).into_iter().map(|place| start + place));
            start += piece.y.len() + 1;
        }
        let trends = data.memo.get(Trends {}, || trends(&ties::refilled(data.sample(), &data.masses)));
        let clear = outline.clear_peaks(&trends);
        let all: Vec<usize> =
            (0..outline.x.len()).filter(|place| prominent.contains(place) || clear.contains(place)).collect();
        // A density that ends in a jump is highest just past the last value, but the data say nothing of that place.
        let range = data.including_masses(data.sample().range());
        let located = |places: &[usize]| {
            places.iter().map(|&top| range.clamp(locate(&outline.x, &outline.heights, top))).collect()
        };
        let is_above_peaks =
            |&top: &usize| all.iter().all(|&peak| outline.heights[peak] < 0.999 * outline.heights[top]);
        Self {
            high_end: argmin(&outline.depths).filter(is_above_peaks).map(|top| range.clamp(outline.x[top])),
            modes: located(&prominent),
            clear_modes: located(&clear),
            dips: outline.dips(&all),
            clear_dips: outline.dips(&clear),
            spread: data.sd,
        }
    }

    /// Says where the peaks are, and how many of them may be chance. A point mass comes first.
    pub fn add_findings(&self, data: &Dataset, report: &mut Report) {
        let notation = data.frame.variable.notation;
        for mass in data.masses.iter().take(2) {
            let (share, value) = (stressed_percent(data.mass_share(mass)), notation.show(mass.value));
            report
                .find(msg!("answer.mass", share.clone(), value.as_str()))
                .compared(msg!("answer.mass.groups", value), share);
        }
        let doubtful = self.modes.iter().filter(|mode| !self.clear_modes.contains(mode)).count();
        let named = if self.clear_modes.is_empty() { &self.modes } else { &self.clear_modes };
        // Neighbours must not round to the same number, and nor must a peak and an end.
        let distances = differences(&sorted(&named.iter().copied().chain(self.high_end).collect::<Vec<_>>()));
        let step =
            distances.into_iter().fold(data.sample().robust_scale() / 10.0, |step, distance| step.min(distance / 3.0));
        let place = |&x: &f64| Message::stressed(notation.rounded(x, step));
        let places = series_of_some(named.iter().map(place).collect(), MOST_LISTED + 1);
        let count = if named.len() <= 5 {
            msg!(format!("answer.count.{}", named.len()))
        } else {
            msg!("answer.count", named.len())
        };
        let frame = msg!("answer.peaks.groups");
        if let Some(end) = &self.high_end {
            let said =
                report.find(msg!(if named.is_empty() { "answer.no-peak" } else { "answer.high-end" }, place(end)));
            if self.clear_modes.is_empty() {
                said.compared(frame.clone(), msg!("answer.at-end", place(end)));
            }
        }
        if named.is_empty() {
            return;
        }
        let key = if self.clear_modes.is_empty() { "answer.peaks.unsure" } else { "answer.peaks" };
        let said = report.find(msg!(key, count, places.clone()));
        if !self.clear_modes.is_empty() || self.high_end.is_none() {
            said.compared(
                frame,
                msg!(if self.clear_modes.is_empty() { "answer.near.unsure" } else { "answer.near" }, places),
            );
        }
        if doubtful > 0 && !self.clear_modes.is_empty() {
            report.find(msg!("answer.peaks.others", doubtful));
        }
    }

    pub fn table() -> Table {
        Table::new("peaks")
    }

    fn listed(&self, places: impl Iterator<Item = f64>) -> Option<TableCell> {
        let places: Vec<f64> = places.collect();
        let listed = places.iter().take(MOST_LISTED).map(|&place| msg!("verbatim", Arg::Measured(place, self.spread)));
        let more = (places.len() > MOST_LISTED).then(|| msg!("more", places.len() - MOST_LISTED));
        Message::list(listed.chain(more)).map(TableCell::Words)
    }

    /// As values of the `report`, and as a row of a [`table`](Self::table).
    pub fn record(&self, series: &SeriesId, pen: Pen, table: &mut Table, report: &mut Report) {
        report.record_detail(series, "clear_modes", self.clear_modes.len() as f64);
        let lists = [
            ("mode", &self.modes),
            ("clear_mode", &self.clear_modes),
            ("dip", &self.dips),
            ("clear_dip", &self.clear_dips),
        ];
        for (name, places) in lists {
            for (number, &place) in (1..=MOST_RECORDED).zip(places) {
                report.record_detail(series, &format!("{name}{number}"), place);
            }
        }
        let others =
            |all: &[f64], clear: &[f64]| self.listed(all.iter().copied().filter(|place| !clear.contains(place)));
        let clear_peaks = others(&self.clear_modes, &[]).or(TableCell::words(msg!("series.no-clear-peak")));
        table
            .add_estimator(Style::estimate(pen), series.name())
            .set(TableColumn::named("clear-peaks"), clear_peaks)
            .set(TableColumn::named("clear-dips"), others(&self.clear_dips, &[]))
            .set(TableColumn::named("other-peaks"), others(&self.modes, &self.clear_modes))
            .set(TableColumn::named("other-dips"), others(&self.dips, &self.clear_dips));
    }
}
