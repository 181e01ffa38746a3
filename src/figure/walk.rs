//! A sampler's path, with the proposals that it turned down.

use plotters::prelude::DrawingBackend;

use super::{Dash, Drawing, Pen, Plot, Point};

impl<B: DrawingBackend> Drawing<B> {
    /// Draws a path whose points are shares of the axes. The last few steps stand out.
    pub(super) fn walk(&mut self, plot: &Plot, path: &[Point], rejected: &[Point], pen: Pen) {
        let reach = 3.0 * self.theme.zoom;
        for at in rejected.iter().filter(|at| at.is_in_unit_square()).map(|&at| plot.pixel(at)) {
            for rise in [-reach, reach] {
                self.stroke(vec![at.moved(-reach, -rise), at.moved(reach, rise)], Pen::MUTED.width(1.3));
            }
        }
        self.polyline(plot, path, pen.faint(0.6));
        self.polyline(plot, &path[path.len().saturating_sub(5)..], pen);
        let Some(&last) = path.last() else { return };
        if let Some(&tried) = rejected.last() {
            self.polyline(plot, &[last, tried], Pen::MUTED.dash(Dash::Dotted).width(1.5));
        }
        if last.is_in_unit_square() {
            self.dot(plot.pixel(last), pen.width(5.0));
        }
    }
}
