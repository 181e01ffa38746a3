//! The kernel's standard errors and bands. They cover the density as the kernel smooths it, which is the estimate's own
//! expectation.

use std::rc::Rc;

use super::KernelFit;
use crate::estimators::density::band::{MaximumSimulator, Terms, coarsen};
use crate::estimators::density::tree::Tree;
use crate::fitting::laws::CONFIDENCE;
use crate::labs::density::bands::{self, BandKind};
use crate::labs::density::smoother::{Band, Smoother};
use crate::setting::Key;
use crate::stats::interval::Interval;
use crate::stats::normal;

pub static BAND: Key<BandKind> = Key::choice("kernel.band").folded();
pub static LEVEL: Key<f64> =
    Key::number("kernel.level", "0.95", CONFIDENCE).folded().when(|settings| settings.get(&BAND) != BandKind::None);

impl KernelFit<'_> {
    pub(super) async fn confidence_band(&self, order: usize) -> Option<Band<'_>> {
        let level = self.cx.get(&LEVEL);
        let critical = match self.band_kind() {
            BandKind::None => return None,
            BandKind::Pointwise => normal::critical(level),
            BandKind::Uniform => self.uniform_critical(order, level).await,
        };
        let at = move |x: f64| Interval::around(self.curve(order, &[x])[0], critical * self.standard_error(order, x));
        Some(Band { level, is_uniform: self.has_slow_band(), at: Box::new(at) })
    }

    pub(super) fn band_kind(&self) -> BandKind {
        if self.is_rival { BandKind::None } else { self.cx.get(&BAND) }
    }

    fn coarse(&self) -> &Tree {
        self.coarse.get_or_init(|| Rc::new(coarsen(self.target.data.tree(), self.kernel.h)))
    }

    /// What an observation at `value`, on the kernel's scale, adds to n times the estimate at x.
    pub(super) fn term(&self, order: usize, value: f64, x: f64) -> f64 {
        self.mapping.mapped_back(order, x, |order, t| self.kernel.contribution(order, value, t))
    }

    fn terms(&self, order: usize, x: f64) -> Terms {
        let coarse = self.coarse();
        let near = coarse.within(self.mapping.forward(x), self.kernel.h * self.kernel.shape.reach().min(5.0));
        Terms {
            first: near.start,
            terms: coarse.values[near].iter().map(|&value| self.term(order, value, x)).collect(),
        }
    }

    /// The SD of the n terms, over √n.
    pub(super) fn standard_error(&self, order: usize, x: f64) -> f64 {
        let coarse = self.coarse();
        self.terms(order, x).spread(coarse) / (coarse.total * (coarse.total - 1.0)).sqrt()
    }

    /// The critical value holds over the bulk of the data. Beyond them, a few terms would make a poor normal law.
    async fn uniform_critical(&self, order: usize, level: f64) -> f64 {
        let coarse = self.coarse();
        let points = self.target.data.sample().bulk().points(bands::POINTS);
        let terms = points.into_iter().map(|t| self.terms(order, self.mapping.backward(t)));
        bands::uniform_critical(self.cx, MaximumSimulator::new(coarse, terms), order, level).await
    }
}
