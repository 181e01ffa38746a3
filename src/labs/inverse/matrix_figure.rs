//! The matrix as an image.

use super::equations::Equations;
use crate::figure::{Field, Figure, Mark, Pen, Point, Shape, Style, Tile};
use crate::msg;
use crate::stats::interval::Interval;
use crate::text::rounded;

/// No more rows or columns than this are drawn.
const MOST_DRAWN: usize = 128;

/// Of more rows than can be drawn, each block shows its middle one. Blocks of one odd size keep a band even, and have a
/// row at their middle.
fn blocks(rows: usize) -> (usize, Interval) {
    let size = rows.div_ceil(MOST_DRAWN) | 1;
    let count = (rows + size / 2) / size;
    (count, Interval::counting(count * size))
}

pub fn draw(blank: Figure, equations: &Equations) -> Figure {
    let expansion = equations.expansion();
    let (rows, columns) = (expansion.data().len(), equations.grid.count());
    let entry = |at: Point| {
        let [row, column] = [at.y, at.x].map(|place| (place - 0.5) as usize);
        equations.solver.entry(row, column)
    };
    let mut figure = blank.labelled(msg!("axis.column"), msg!("axis.row")).over_cells(columns, rows);
    let [(across, x), (down, y)] = [columns, rows].map(blocks);
    let field = Field::sampled(Tile { x, y }, across, down, entry);
    figure.add(Mark::new(Shape::Raster(field), Style::backdrop(Pen::STRONG)).named_quietly(msg!("series.entry")));
    let values = expansion.singular_values();
    match expansion.rank() {
        rank if rank < values.len() => Figure { title: msg!("figure.matrix.singular", rank), ..figure },
        rank => figure.of(rounded(values[0] / values[rank - 1], 2)),
    }
}
