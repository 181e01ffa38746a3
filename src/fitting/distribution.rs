//! An estimated law: a density, and beside it the shares that stand at single values.

use super::Dataset;
use crate::report::Curve;
use crate::stats::interval::Interval;
use crate::stats::numeric::midpoints;
use crate::stats::order::sorted_places;
use crate::stats::tabulated::Tabulated;

#[derive(Clone, Copy)]
struct Atom {
    value: f64,
    share: f64,
}

pub struct Distribution {
    continuous: Tabulated,
    /// The atoms are in ascending order.
    atoms: Vec<Atom>,
}

impl Distribution {
    /// The law of a density that is 0 between its `pieces`. `None` if it has no area.
    pub fn of_pieces(pieces: &[Curve]) -> Option<Tabulated> {
        let mut x = Vec::new();
        let mut heights = Vec::new();
        for piece in pieces {
            x.extend(piece.x.first().into_iter().chain(&piece.x).chain(piece.x.last()));
            heights.extend([0.0].iter().chain(&piece.y).chain(&[0.0]));
        }
        Tabulated::new(x, &heights)
    }

    /// The `continuous` law describes the `data` that lie `within` an interval. The point masses and the values beyond
    /// the interval stand for themselves.
    pub fn new(continuous: Tabulated, data: &Dataset, within: Interval) -> Self {
        const ATOMS_A_SIDE: usize = 20;
        let sample = data.sample();
        let mut atoms: Vec<Atom> =
            data.masses.iter().map(|mass| Atom { value: mass.value, share: data.mass_share(mass) }).collect();
        let beyond = [
            Interval::new(0.0, sample.count_below(within.low)),
            Interval::new(sample.count_up_to(within.high), sample.size()),
        ];
        for ranks in beyond.into_iter().filter(|ranks| ranks.width() > 0.0) {
            let share = ranks.width() / data.total() / ATOMS_A_SIDE as f64;
            atoms.extend(
                midpoints(ranks.low, ranks.high, ATOMS_A_SIDE)
                    .into_iter()
                    .map(|rank| Atom { value: sample.at(rank), share }),
            );
        }
        let order = sorted_places(&atoms.iter().map(|atom| atom.value).collect::<Vec<_>>());
        Self { continuous, atoms: order.into_iter().map(|place| atoms[place]).collect() }
    }

    fn share_of_atoms(&self, range: Interval) -> f64 {
        self.atoms.iter().filter(|atom| range.contains(atom.value)).map(|atom| atom.share).sum()
    }

    fn continuous_share(&self) -> f64 {
        1.0 - self.share_of_atoms(Interval::UNBOUNDED)
    }

    pub fn probability(&self, range: Interval) -> f64 {
        let continuous = self.continuous.cdf(range.high) - self.continuous.cdf(range.low);
        (self.continuous_share() * continuous + self.share_of_atoms(range)).clamp(0.0, 1.0)
    }

    pub fn cdf(&self, x: f64) -> f64 {
        self.probability(Interval::new(f64::NEG_INFINITY, x))
    }

    pub fn quantile(&self, p: f64) -> f64 {
        let mut left = p;
        for atom in &self.atoms {
            let continuous_below = self.continuous_share() * self.continuous.cdf(atom.value);
            if left < continuous_below {
                break;
            } else if left <= continuous_below + atom.share {
                return atom.value;
            }
            left -= atom.share;
        }
        self.continuous.quantile(left / self.continuous_share())
    }
}
