//! The response against the predictor in focus, with the others held at their means or reference levels.

use super::fan::Fan;
use super::keys::{INTERVALS, LEVEL, REARRANGE, tau_in_focus};
use super::regressor::Regressor;
use super::summary::FitAtTau;
use crate::data::Column;
use crate::figure::{Figure, Ink, Mark, Pen, Style};
use crate::fitting::Gallery;
use crate::msg;
use crate::report::Level;
use crate::stats::interval::Interval;
use crate::stats::numeric::extent;
use crate::stats::vector::dot;
use crate::terms::dots::{self, dots};
use crate::terms::naming;
use crate::terms::profile::{Profile, position};
use crate::text::Message;

const MOST_DOTS: usize = 1500;
/// More bands than these would only hide each other.
const MOST_BANDS: usize = 5;
const MOST_COLOURED_LEVELS: usize = 6;

pub struct Scatterplot<'a> {
    regressor: &'a Regressor<'a>,
    fans: &'a [Fan<'a>],
    profile: Profile<'a>,
    /// A category that has a line for each level.
    coloured_by: Option<usize>,
    /// What the held predictors explain is taken from this fit, so that the points hold still while τ moves.
    median: Vec<f64>,
}

/// One set of lines, with the rows that belong to it.
struct Layer<'a> {
    profile: Profile<'a>,
    level: Option<Level>,
    rows: Vec<usize>,
}

/// A category besides the focus. One that interacts with it comes first.
fn other_category(regressor: &Regressor, most_levels: usize) -> Option<usize> {
    let terms = &regressor.terms;
    let focus = regressor.covariates().focus()?;
    let suits = |&place: &usize| place != focus && (2..=most_levels).contains(&terms.levels[place].len());
    let with_focus = terms.slopes.iter().filter(|slope| slope.features.iter().any(|feature| feature.place == focus));
    with_focus.flat_map(|slope| &slope.features).map(|own| own.place).chain(0..terms.levels.len()).find(suits)
}

impl<'a> Scatterplot<'a> {
    pub async fn new(regressor: &'a Regressor<'a>, fans: &'a [Fan<'a>]) -> Self {
        let median = regressor.raw(&*regressor.classical(0.5).await);
        // A fan or a split has taken the colours already.
        let has_colours_free = regressor.taus.len() == 1 && regressor.cx.split_from.is_none();
        let coloured_by = other_category(regressor, MOST_COLOURED_LEVELS).filter(|_| has_colours_free);
        Self { regressor, fans, profile: Profile::new(regressor.covariates()), coloured_by, median }
    }

    fn predictors(&self) -> &'a [Column] {
        &self.regressor.cx.data.frame.predictors
    }

    /// The predictors that are held at their typical values: all but the focus and this category.
    fn held_places(&self, category: Option<usize>) -> Vec<usize> {
        let is_held = |&place: &usize| Some(place) != self.profile.focus && Some(place) != category;
        (0..self.predictors().len()).filter(is_held).collect()
    }

    fn x(&self, row: usize) -> f64 {
        self.profile.column().map_or((row + 1) as f64, |column| position(column, row))
    }

    /// The response as it would be with the `held` predictors at their typical values.
    fn y(&self, row: usize, held: &[usize]) -> f64 {
        let response = self.regressor.cx.data.values()[row];
        if held.is_empty() {
            return response;
        }
        let own: Vec<f64> = self.predictors().iter().map(|column| column.values[row]).collect();
        let mut moved = own.clone();
        for &place in held {
            moved[place] = self.profile.held[place];
        }
        let fit = |values: &[f64]| dot(&self.regressor.terms.row(values), &self.median);
        response + (fit(&moved) - fit(&own))
    }

    fn layers(&self, rows: &[usize]) -> Vec<Layer<'a>> {
        let Some(category) = self.coloured_by else {
            return vec![Layer { profile: self.profile.clone(), level: None, rows: rows.to_vec() }];
        };
        let column = &self.predictors()[category];
        let layer = |(place, &value): (usize, &f64)| Layer {
            profile: self.profile.holding(category, value),
            level: column.level(value).map(|name| Level { name: name.to_owned(), place }),
            rows: rows.iter().copied().filter(|&row| column.values[row] == value).collect(),
        };
        self.regressor.terms.levels[category].iter().enumerate().map(layer).collect()
    }

    fn labelled(&self, mut blank: Figure, held: &[usize]) -> Figure {
        let data = &self.regressor.cx.data;
        let values = held.iter().map(|&place| (&self.predictors()[place], self.profile.held[place]));
        if let Some(values) = naming::values(values) {
            blank.title = msg!("figure.scatter-at", values);
        }
        let column = self.profile.column();
        let x_label = column.map_or(msg!("axis.row"), |column| Message::verbatim(&column.name));
        let y_label = if held.is_empty() { data.label() } else { msg!("axis.partial", data.label()) };
        blank.x.notation = column.map(|column| column.notation).unwrap_or_default();
        blank.y.notation = data.frame.variable.notation;
        blank.labelled(x_label, y_label).by_level(column.map_or(&[], |column| &column.levels))
    }

    pub fn draw(&self, blank: Figure) -> Figure {
        let data = &self.regressor.cx.data;
        let rows = dots::shown_rows(data, MOST_DOTS);
        let mut figure = self.with_layers(blank, &self.layers(&rows), &self.held_places(self.coloured_by), &rows);
        figure.editable =
            (matches!(self.predictors(), [only] if !only.is_category()) && data.is_editable()).then_some(0);
        figure
    }

    /// Gives each level of a category a figure of its own, where the main one has no colours to spare for them.
    pub fn add_levels<'g>(&'g self, gallery: &mut Gallery<'g>) {
        let Some(category) = other_category(self.regressor, usize::MAX).filter(|_| self.coloured_by.is_none()) else {
            return;
        };
        let column = &self.predictors()[category];
        for (number, &value) in (1..).zip(&self.regressor.terms.levels[category]) {
            gallery.add(&format!("level:{number}"), move |blank| {
                let all = dots::shown_rows(&self.regressor.cx.data, MOST_DOTS);
                let rows = all.iter().copied().filter(|&row| column.values[row] == value).collect();
                let layer = Layer { profile: self.profile.holding(category, value), level: None, rows };
                let title = blank.title.clone();
                let figure = self.with_layers(blank, &[layer], &self.held_places(Some(category)), &all);
                Figure { title, ..figure }.of(column.name.as_str()).of(column.level(value).unwrap_or_default())
            });
        }
    }

    /// The axes span all of `rows`, whichever of them the layers hold, so that the figures of levels can be compared.
    fn with_layers(&self, blank: Figure, layers: &[Layer], held: &[usize], rows: &[usize]) -> Figure {
        let data = &self.regressor.cx.data;
        let mut figure = self.labelled(blank, held);
        let dots_of = |rows: &[usize], pen: Pen| dots(data, rows, pen, |row| self.x(row), |row| self.y(row, held));
        figure.marks.extend(dots_of(rows, Pen::MUTED));
        let grid = self.profile.grid(extent(rows.iter().map(|&row| self.x(row))).unwrap_or_default());
        figure.marks.extend(self.fan_tips(&figure, &grid));
        figure.fit();
        figure.marks.clear();
        for layer in layers {
            let name = layer.level.as_ref().map_or(msg!("series.data"), |level| Message::verbatim(&level.name));
            let marks = dots_of(&layer.rows, layer.colouring(dots::pen(rows.len())));
            figure.marks.extend(marks.into_iter().map(|mark| mark.named(name.clone())));
        }
        figure.marks.extend(self.regressor.taus.iter().filter_map(|&tau| self.truth(tau, &grid)));
        for layer in layers {
            self.add_lines(&mut figure, layer, &grid);
        }
        self.add_keys(&mut figure);
        if held.is_empty() { figure } else { figure.captioned(msg!("caption.scatter.held")) }
    }

    /// The right ends of a fan's outer lines, for the y axis to include, since the lines are labelled there.
    fn fan_tips(&self, of_dots: &Figure, grid: &[f64]) -> Option<Mark> {
        let fan = self.fans.first().filter(|fan| fan.runs.len() > 1)?;
        let right = *grid.last()?;
        // A curve can shoot off at the edge, and must not squeeze the data out of sight.
        let allowed = extent(of_dots.marks.iter().flat_map(Mark::data).map(|datum| datum.y))?.padded(1.0);
        let tips = extent(fan.values(self.profile.rows(&[right]).first()?))?.ends().map(|tip| allowed.clamp(tip));
        Some(Mark::points(&[right; 2], &tips, Style::TRUTH))
    }

    fn truth(&self, tau: f64, grid: &[f64]) -> Option<Mark> {
        let curve = self.profile.focus.and(self.regressor.true_curve(tau))?;
        let line = Mark::function(&extent(grid.iter().copied())?.points(150), curve, Style::TRUTH);
        Some(match self.regressor.taus.len() {
            1 => line.named(msg!("series.truth")),
            _ => line.named_quietly(msg!("series.at-tau", msg!("series.truth"), tau)),
        })
    }

    /// A fan is coloured by τ, and its estimators differ by dash.
    fn pen(&self, run: &FitAtTau) -> Pen {
        run.series.pen(self.regressor.cx.settings.lab)
    }

    /// The first estimator leads: it has the bands, and in a fan the label of each τ. The τ in focus stands out.
    fn add_lines(&self, figure: &mut Figure, layer: &Layer, grid: &[f64]) {
        let Regressor { cx, taus, .. } = self.regressor;
        let rows = layer.profile.rows(grid);
        let is_in_focus = |run: &FitAtTau| taus.len() == 1 || run.tau == tau_in_focus(&cx.settings);
        let has_all_bands = taus.len() <= MOST_BANDS && cx.split_from.is_none();
        for (place, fan) in self.fans.iter().enumerate() {
            if place == 0 {
                let fitted: Vec<_> = rows.iter().map(|row| fan.fitted(row, cx.get(&INTERVALS))).collect();
                for (index, run) in fan.runs.iter().enumerate().filter(|(_, run)| has_all_bands || is_in_focus(run)) {
                    let limits: Vec<Interval> = fitted.iter().map(|at| at[index].interval).collect();
                    let band = Mark::band(grid, &limits, Style::estimate(layer.colouring(self.pen(run))));
                    let band = if is_in_focus(run) { band } else { band.with_opacity(0.06) };
                    figure.add(band.named(msg!("series.pointwise", 100.0 * cx.get(&LEVEL))));
                }
            }
            let values: Vec<Vec<f64>> = rows.iter().map(|row| fan.values(row)).collect();
            for (index, run) in fan.runs.iter().enumerate() {
                let y: Vec<f64> = values.iter().map(|at| at[index]).collect();
                let line = Mark::line(grid, &y, Style::estimate(layer.colouring(self.pen(run))));
                figure.add(match &layer.level {
                    Some(level) => Mark {
                        tag: (place == 0).then(|| Message::verbatim(&level.name)),
                        ..line.named_quietly(level.naming(run.estimator.name()))
                    },
                    None if fan.runs.len() == 1 => line.named(run.estimator.name()),
                    None if place == 0 => {
                        let (pen, name) =
                            (line.pen.width(if is_in_focus(run) { 3.6 } else { 1.7 }), msg!("series.tau", run.tau));
                        Mark { pen, ..line.named(name.clone()).tagged(name) }
                    }
                    None => Mark { pen: line.pen.width(1.2), ..line.named_quietly(run.series.name()) },
                });
            }
            if !cx.get(&REARRANGE) {
                figure.marks.extend(meetings(grid, &values));
            }
        }
    }

    /// Where colour tells τ or a level, the legend names each estimator by its dash.
    fn add_keys(&self, figure: &mut Figure) {
        let key = |pen: Pen, name| Mark::line(&[], &[], Style::estimate(Pen { ink: Ink::Strong, ..pen })).named(name);
        for fan in self.fans.iter().filter(|fan| fan.runs.len() > 1 || self.coloured_by.is_some()) {
            figure.keys.push(key(fan.runs[0].estimator.pen.width(1.8), fan.runs[0].estimator.name()));
        }
        if self.regressor.taus.len() > 1 && self.regressor.cx.data.truth.is_some() {
            figure.keys.push(Mark::line(&[], &[], Style::TRUTH).named(msg!("series.truth")));
        }
    }
}

impl Layer<'_> {
    fn colouring(&self, pen: Pen) -> Pen {
        self.level.as_ref().map_or(pen, |level| level.colouring(pen))
    }
}

/// Marks where neighbouring lines change places. For each point of the grid, `values` has the heights of all the lines.
fn meetings(grid: &[f64], values: &[Vec<f64>]) -> Option<Mark> {
    let mut x = Vec::new();
    let mut y = Vec::new();
    for ([from, to], [left, right]) in grid.array_windows().zip(values.array_windows()) {
        for upper in 1..left.len() {
            let [before, after] = [left, right].map(|lines| lines[upper] - lines[upper - 1]);
            if before * after < 0.0 {
                let share = before / (before - after);
                x.push(from + share * (to - from));
                y.push(left[upper] + share * (right[upper] - left[upper]));
            }
        }
    }
    let pen = Pen::new(Ink::Alert).width(6.0).opacity(0.8);
    (!x.is_empty()).then(|| Mark::points(&x, &y, Style::estimate(pen)).named(msg!("series.crossing")))
}
