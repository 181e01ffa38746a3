//! Matrices as images: K, the resolution matrix, the singular vectors, and a solution whose unknowns lie in rows.

use nalgebra::DMatrix;

use super::equations::Equations;
use super::summary::Fit;
use super::tuner::Tuner;
use crate::estimators::inverse::expansion::{Expansion, Filter};
use crate::estimators::inverse::triplets::completed;
use crate::figure::{Dash, Field, Figure, Mark, Pen, Picture, Shape, Style, Tile};
use crate::fitting::Gallery;
use crate::msg;
use crate::report::SeriesId;
use crate::stats::interval::Interval;
use crate::stats::numeric::midpoints;
use crate::text::rounded;

const PLAIN: Style = Style::backdrop(Pen::STRONG);
const NULL: Pen = Pen::series(3).dash(Dash::Solid);
/// Up to so many singular vectors are each shown as a picture, where the unknowns make one.
const MOST_PICTURES: usize = 64;
/// No more rows or columns than this are drawn.
const MOST_DRAWN: usize = 128;

/// Of more rows than can be drawn, each block shows its middle one. Blocks of one odd size keep a band even, and have a
/// row at their middle.
fn blocks(rows: usize) -> (usize, Interval) {
    let size = rows.div_ceil(MOST_DRAWN) | 1;
    let count = (rows + size / 2) / size;
    (count, Interval::counting(count * size))
}

/// The row or column at a place on an axis, counted from 0.
fn index_at(place: f64) -> usize {
    (place - 0.5) as usize
}

/// `entry` is given a row and a column.
fn image(blank: Figure, rows: usize, columns: usize, style: Style, entry: impl Fn(usize, usize) -> f64) -> Figure {
    let mut figure = blank.labelled(msg!("axis.column"), msg!("axis.row")).over_cells(columns, rows);
    let [(across, x), (down, y)] = [columns, rows].map(blocks);
    let field = Field::sampled(Tile { x, y }, across, down, |at| entry(index_at(at.y), index_at(at.x)));
    figure.add(Mark::new(Shape::Raster(field), style).named_quietly(msg!("series.entry")));
    figure
}

fn matrix(blank: Figure, equations: &Equations) -> Figure {
    let expansion = equations.expansion();
    let (rows, columns) = (expansion.data().len(), equations.grid.count());
    let figure = image(blank, rows, columns, PLAIN, |row, column| equations.solver.entry(row, column));
    let values = expansion.singular_values();
    match expansion.rank() {
        rank if rank < values.len() => Figure { title: msg!("figure.matrix.singular", rank), ..figure },
        rank => figure.of(rounded(values[0] / values[rank - 1], 2)),
    }
}

async fn resolution(blank: Figure, equations: &Equations<'_>, filter: Filter, tuner: &Tuner) -> Figure {
    let count = equations.grid.count();
    let (drawn, range) = blocks(count);
    let mut rows = vec![Vec::new(); count];
    for row in midpoints(range.low, range.high, drawn).into_iter().map(index_at) {
        rows[row] = tuner.expansion.resolution(filter, row);
        equations.cx.pace.yield_if_due().await;
    }
    image(blank, count, count, PLAIN, |row, column| rows[row][column])
}

/// The first `known` vectors of this length, and the rest of a basis where all of one can be drawn.
fn basis(length: usize, known: usize, vector: impl Fn(usize) -> Vec<f64>) -> DMatrix<f64> {
    let count = known.min(MOST_DRAWN);
    let vectors = DMatrix::from_vec(length, count, (0..count).flat_map(vector).collect());
    if count < length && length <= MOST_DRAWN { completed(vectors) } else { vectors }
}

/// The vectors after the first `rank` are those that K does not see, or cannot reach.
fn side_by_side(blank: Figure, vectors: &DMatrix<f64>, rank: usize) -> Figure {
    let figure = image(blank, vectors.nrows(), vectors.ncols(), PLAIN, |row, column| vectors[(row, column)]);
    let mut figure = figure.labelled(msg!("axis.index"), msg!("axis.row"));
    if rank < vectors.ncols() {
        figure.add(Mark::vertical(rank as f64 + 0.5, Style::guide(NULL.width(2.5))).named(msg!("series.null-space")));
    }
    figure
}

fn right_vectors(blank: Figure, equations: &Equations) -> Figure {
    let (expansion, count) = (equations.expansion(), equations.grid.count());
    let vectors = basis(count, expansion.singular_values().len(), |index| expansion.vector(index));
    let Some(columns) = equations.grid.columns.filter(|_| count <= MOST_PICTURES) else {
        return side_by_side(blank, &vectors, expansion.rank());
    };
    let picture = |(index, vector): (usize, &[f64])| {
        let (pen, label) =
            if index < expansion.rank() { (Pen::STRONG, "verbatim") } else { (NULL, "series.null-vector") };
        Mark::new(Shape::Picture(Picture::signed(vector, columns)), Style::backdrop(pen))
            .named_quietly(msg!(label, index + 1))
    };
    let pictures = vectors.as_slice().chunks(count).enumerate().map(picture).collect();
    blank.album(pictures).captioned(msg!("caption.basis.cells"))
}

fn left_vectors(blank: Figure, expansion: &dyn Expansion) -> Figure {
    let vector = |index: usize| {
        let image = expansion.image(&expansion.vector(index));
        image.iter().map(|entry| entry / expansion.singular_values()[index]).collect()
    };
    side_by_side(blank, &basis(expansion.data().len(), expansion.rank(), vector), expansion.rank())
}

pub fn add<'a>(gallery: &mut Gallery<'a>, equations: &'a Equations, fits: &'a [Fit]) {
    gallery.add("matrix", |blank| matrix(blank, equations));
    if let Some((fit, (filter, tuner))) = fits.iter().find_map(|fit| Some((fit, fit.filtering(equations)?))) {
        gallery.add_paced("resolution", async move |blank| {
            resolution(blank, equations, filter, tuner).await.of(fit.series.name())
        });
    }
    gallery.add("basis", |blank| right_vectors(blank, equations));
    if equations.expansion().data().len() <= MOST_DRAWN {
        gallery.add("left-basis", |blank| left_vectors(blank, equations.expansion()));
    }
}

/// Each solution and the truth, as cells in rows of so many `columns`. The chosen estimator's comes first.
pub fn add_cells<'a>(gallery: &mut Gallery<'a>, equations: &'a Equations, fits: &'a [Fit], columns: usize) {
    let chosen = equations.cx.settings.chosen_among(fits, |fit| &fit.series.estimator);
    let others = fits.iter().filter(|fit| chosen.is_none_or(|chosen| chosen.series != fit.series));
    let solutions =
        chosen.into_iter().chain(others).map(|fit| (fit.series.clone(), &fit.shown, Style::estimate(fit.pen)));
    let truth = equations.grid.truth.iter().map(|truth| (SeriesId::named("truth"), truth, Style::TRUTH));
    for (series, values, style) in solutions.chain(truth) {
        let name = if style == Style::TRUTH { msg!("series.truth") } else { series.name() };
        gallery.add(&format!("cells:{series}"), move |blank| {
            image(blank, values.len() / columns, columns, style, |row, column| values[row * columns + column]).of(name)
        });
    }
}
