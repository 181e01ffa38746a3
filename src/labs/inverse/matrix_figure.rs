//! The matrix as an image.

use super::equations::{Equations, Solver};
use crate::figure::{Dash, Figure, Mark, Pen, Shape, Size, Tile};
use crate::msg;
use crate::stats::interval::Interval;
use crate::text::rounded;

/// The most pixels each way.
const PIXELS: usize = 50;
const SHADES: i32 = 10;

pub fn draw(blank: Figure, equations: &Equations) -> Figure {
    let expansion = equations.expansion();
    let (rows, columns) = (expansion.data().len(), equations.grid.count());
    let (entry, greatest): (&dyn Fn(usize, usize) -> f64, f64) = match &equations.solver {
        Solver::Paper { .. } => (&|i, j| f64::from(j <= i), 1.0),
        Solver::Dense { system: dense, .. } => (&|i, j| dense.parts.matrix[(i, j)], dense.parts.matrix.amax()),
    };
    let edges = |count: usize| Interval::counting(count).points(count.min(PIXELS) + 1);
    let (across, up) = (edges(columns), edges(rows));
    let place = |edges: &[f64], pixel: usize| (edges[pixel].midpoint(edges[pixel + 1]) - 0.5) as usize;
    let mut shaded: Vec<(i32, Tile)> = Vec::new();
    for row in 0..up.len() - 1 {
        let shade = |pixel: usize| {
            (entry(place(&up, row), place(&across, pixel)) / greatest * f64::from(SHADES)).round() as i32
        };
        let pixels: Vec<usize> = (0..across.len() - 1).collect();
        for run in pixels.chunk_by(|&a, &b| shade(a) == shade(b)) {
            let x = Interval::new(across[run[0]], across[run[run.len() - 1] + 1]);
            shaded.push((shade(run[0]), Tile { x, y: Interval::new(up[row], up[row + 1]) }));
        }
    }

    let mut figure = blank.labelled(msg!("axis.column"), msg!("axis.row")).sized(Size::Beside).counted();
    figure.x.range = Interval::counting(columns);
    figure.y.range = Interval::counting(rows);
    for shade in (-SHADES..=SHADES).filter(|&shade| shade != 0) {
        let tiles: Vec<Tile> = shaded.iter().filter(|(own, _)| *own == shade).map(|(_, tile)| *tile).collect();
        let pen = Pen::series(usize::from(shade < 0)).dash(if shade < 0 { Dash::Short } else { Dash::Solid });
        if !tiles.is_empty() {
            let name = msg!("verbatim", rounded(greatest * f64::from(shade) / f64::from(SHADES), 2));
            let mark = Mark::new(Shape::Tiles(tiles), pen.opacity(shade.abs() as f32 / SHADES as f32));
            figure.add(if shade % (SHADES / 2) == 0 { mark.named(name) } else { mark.named_quietly(name) });
        }
    }
    let values = expansion.singular_values();
    match expansion.rank() {
        rank if rank < values.len() => Figure { title: msg!("figure.matrix.singular", rank), ..figure },
        rank => match values[0] / values[rank - 1] {
            condition @ ..1e6 => figure.of(rounded(condition, 2)),
            condition => figure.of(format!("{condition:.1e}")),
        },
    }
}
