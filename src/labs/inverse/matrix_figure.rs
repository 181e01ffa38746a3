//! The matrix as an image.

use super::equations::Equations;
use crate::figure::{Field, Figure, Mark, Pen, Point, Shape, Size, Style, Tile};
use crate::msg;
use crate::text::rounded;

/// Each way. A larger matrix shows the entry in the middle of each pixel.
const MOST_PIXELS: usize = 64;

pub fn draw(blank: Figure, equations: &Equations) -> Figure {
    let expansion = equations.expansion();
    let (rows, columns) = (expansion.data().len(), equations.grid.count());
    let entry = |at: Point| {
        let [row, column] = [at.y, at.x].map(|place| (place - 0.5) as usize);
        equations.solver.entry(row, column)
    };
    let mut figure =
        blank.labelled(msg!("axis.column"), msg!("axis.row")).sized(Size::Beside).over_cells(columns, rows);
    let extent = Tile { x: figure.x.range, y: figure.y.range };
    let field = Field::sampled(extent, columns.min(MOST_PIXELS), rows.min(MOST_PIXELS), entry);
    figure.add(Mark::new(Shape::Raster(field), Style::backdrop(Pen::STRONG)).named_quietly(msg!("series.entry")));
    let values = expansion.singular_values();
    match expansion.rank() {
        rank if rank < values.len() => Figure { title: msg!("figure.matrix.singular", rank), ..figure },
        rank => match values[0] / values[rank - 1] {
            condition @ ..1e6 => figure.of(rounded(condition, 2)),
            condition => figure.of(format!("{condition:.1e}")),
        },
    }
}
