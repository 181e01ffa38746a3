//! A binary tree of power moments over the distinct sorted values, so a window's sums cost O(log n).
//!
//! Each node works in its own coordinate t = (x − centre)/half-width, within [−1, 1]. Polynomials are only ever
//! shifted into nodes inside a window, which is stable; global prefix sums of powers would cancel.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use wide::f64x4;

use crate::stats::numeric::horner;
use crate::stats::sample::Sample;
use crate::stats::vector::{dot, short_dot};

/// Powers 0 to 18: enough for the normal equations of degree 8 under a quadratic kernel.
pub const POWERS: usize = 19;
pub type Moments = [f64; POWERS];

/// The coordinate (x − centre)/half.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub centre: f64,
    pub half: f64,
}

impl Frame {
    pub fn spanning(from: f64, to: f64) -> Self {
        let centre = from + (to - from) / 2.0;
        // Kept positive for a node that holds a single value.
        Self { centre, half: (to - centre).max(centre - from).max(f64::MIN_POSITIVE) }
    }

    pub fn local(self, x: f64) -> f64 {
        (x - self.centre) / self.half
    }

    /// Turns sums of powers of `inner`'s coordinate into sums of powers of this one's.
    fn take_moments(self, inner: Self, moments: &mut [f64]) {
        shift_moments(moments, self.local(inner.centre), inner.half / self.half);
    }
}

pub struct Node {
    pub range: Range<usize>,
    pub frame: Frame,
    /// The sums Σ count·tᵏ.
    pub moments: Moments,
    pub children: Option<[usize; 2]>,
}

/// For each node, the sums over its observations j of Tₖ(j) and of Tₖ(j)·Tₗ(j), where Tₖ(j) = Σ_{Xᵢ ≥ Xⱼ} tᵢᵏ.
struct SuffixSums {
    terms: usize,
    /// Each node has `terms` single sums, and then `terms` rows of products.
    sums: Vec<f64>,
}

impl SuffixSums {
    fn of(&self, node: usize) -> (&[f64], &[f64]) {
        let stride = self.terms * (self.terms + 1);
        self.sums[node * stride..][..stride].split_at(self.terms)
    }
}

/// Running sums of gⱼ = Σ_{Xᵢ ≥ Xⱼ} wᵢ and of its square, gathered from right to left.
#[derive(Default)]
pub struct Influence {
    latest: f64,
    pub sum: f64,
    pub sum_of_squares: f64,
}

pub struct Tree {
    pub values: Vec<f64>,
    pub counts: Vec<f64>,
    /// What the counts are shares of. It is more than their sum where point masses have been set apart.
    pub total: f64,
    /// Children come before their parent, and the root is last.
    pub nodes: Vec<Node>,
    suffix_sums: RefCell<Option<Rc<SuffixSums>>>,
}

/// A part of a range of values: a whole node, or a few values at the range's end.
enum Piece {
    Node(usize),
    Values(Range<usize>),
}

impl Tree {
    pub fn new(sample: &Sample) -> Self {
        if sample.weights.kind().is_none() && sample.sorted.is_sorted_by(|one, next| one < next) {
            return Self::weighted(sample.sorted.clone(), vec![1.0; sample.sorted.len()]);
        }
        let mut values = Vec::with_capacity(sample.sorted.len());
        let mut counts = Vec::with_capacity(sample.sorted.len());
        for tied in sample.ties() {
            values.push(tied.value);
            counts.push(tied.count);
        }
        Self::weighted(values, counts)
    }

    /// Builds the tree from distinct ascending values and how often each occurs.
    pub fn weighted(values: Vec<f64>, counts: Vec<f64>) -> Self {
        let length = values.len();
        let mut tree = Self { values, counts, total: 0.0, nodes: Vec::new(), suffix_sums: RefCell::default() };
        // Small leaves make queries fast; large ones keep the tree of a large sample small.
        let root = tree.grow(0..length, (length / 1500).clamp(32, 256));
        Self { total: tree.nodes[root].moments[0], ..tree }
    }

    pub fn out_of(self, total: f64) -> Self {
        Self { total, ..self }
    }

    fn grow(&mut self, range: Range<usize>, leaf_size: usize) -> usize {
        let frame = Frame::spanning(self.values[range.start], self.values[range.end - 1]);
        let mut moments = [0.0; POWERS];
        let middle = range.start + range.len() / 2;
        let children = (range.len() > leaf_size)
            .then(|| [self.grow(range.start..middle, leaf_size), self.grow(middle..range.end, leaf_size)]);
        match children {
            Some(pair) => {
                for child in pair {
                    self.add_moments(Piece::Node(child), frame, &mut moments);
                }
            }
            None => self.add_moments(Piece::Values(range.clone()), frame, &mut moments),
        }
        self.nodes.push(Node { range, frame, moments, children });
        self.nodes.len() - 1
    }

    pub fn root(&self) -> usize {
        self.nodes.len() - 1
    }

    /// How many observations lie in this range of the distinct values.
    pub fn count(&self, range: &Range<usize>) -> f64 {
        self.moments(range, self.nodes[self.root()].frame, 1)[0]
    }

    /// The values x for which (x − centre)/h lies in [−1, 1].
    pub fn within(&self, centre: f64, h: f64) -> Range<usize> {
        self.values.partition_point(|x| (x - centre) / h < -1.0)
            ..self.values.partition_point(|x| (x - centre) / h <= 1.0)
    }

    /// Visits the pieces that make up `range`, from right to left.
    fn cover(&self, index: usize, range: &Range<usize>, visit: &mut impl FnMut(Piece)) {
        let node = &self.nodes[index];
        let shared = node.range.start.max(range.start)..node.range.end.min(range.end);
        match node.children {
            _ if shared.is_empty() => {}
            _ if shared == node.range => visit(Piece::Node(index)),
            Some([left, right]) => {
                self.cover(right, range, visit);
                self.cover(left, range, visit);
            }
            None => visit(Piece::Values(shared)),
        }
    }

    /// Σ count·zᵏ over `range` for k below `powers`, with z the coordinate of a `frame` that spans the range.
    pub fn moments(&self, range: &Range<usize>, frame: Frame, powers: usize) -> Moments {
        let mut moments = [0.0; POWERS];
        self.cover(self.root(), range, &mut |piece| self.add_moments(piece, frame, &mut moments[..powers]));
        moments
    }

    fn add_moments(&self, piece: Piece, frame: Frame, sums: &mut [f64]) {
        match piece {
            Piece::Node(index) => {
                let node = &self.nodes[index];
                let mut moments = node.moments;
                frame.take_moments(node.frame, &mut moments[..sums.len()]);
                for (sum, moment) in sums.iter_mut().zip(moments) {
                    *sum += moment;
                }
            }
            Piece::Values(range) => add_powers(&self.values[range.clone()], &self.counts[range], frame, sums),
        }
    }

    /// Carries `influence` leftwards over `range`, where the weights are the polynomial `weights` in `frame`.
    pub fn gather(&self, range: &Range<usize>, frame: Frame, weights: &[f64], influence: &mut Influence) {
        let table = self.suffix_sums(weights.len());
        self.cover(self.root(), range, &mut |piece| match piece {
            Piece::Values(range) => {
                for i in range.rev() {
                    influence.latest += self.counts[i] * horner(weights, frame.local(self.values[i]));
                    influence.sum += self.counts[i] * influence.latest;
                    influence.sum_of_squares += self.counts[i] * influence.latest.powi(2);
                }
            }
            Piece::Node(index) => {
                let node = &self.nodes[index];
                let (singles, products) = table.of(index);
                let mut buffer = [0.0; POWERS];
                let local = &mut buffer[..weights.len()];
                local.copy_from_slice(weights);
                shift_polynomial(local, frame.local(node.frame.centre), node.frame.half / frame.half);
                let carried = influence.latest;
                let own = short_dot(local, singles);
                let own_squares: f64 =
                    local.iter().zip(products.chunks(table.terms)).map(|(c, row)| c * short_dot(local, row)).sum();
                influence.sum += node.moments[0] * carried + own;
                influence.sum_of_squares += node.moments[0] * carried * carried + 2.0 * carried * own + own_squares;
                influence.latest += short_dot(local, &node.moments);
            }
        });
    }

    /// Built on first use, as kernel estimates never need them, and again only when more terms are needed.
    fn suffix_sums(&self, terms: usize) -> Rc<SuffixSums> {
        let mut cached = self.suffix_sums.borrow_mut();
        cached.take_if(|table| table.terms < terms);
        Rc::clone(cached.get_or_insert_with(|| {
            let mut table = SuffixSums { terms: terms.max(7), sums: Vec::new() };
            for node in &self.nodes {
                let sums = match node.children {
                    Some(children) => self.merged_suffix_sums(node, children, &table),
                    None => self.leaf_suffix_sums(node, table.terms),
                };
                table.sums.extend(sums);
            }
            Rc::new(table)
        }))
    }

    fn leaf_suffix_sums(&self, leaf: &Node, terms: usize) -> Vec<f64> {
        let values = &self.values[leaf.range.clone()];
        let counts = &self.counts[leaf.range.clone()];
        let size = values.len();
        // Tₖ for each value, a row for each k, and the same times the value's count.
        let mut plain = vec![0.0; terms * size];
        let mut counted = vec![0.0; terms * size];
        let mut suffix = [0.0; POWERS];
        for (i, (&value, &count)) in values.iter().zip(counts).enumerate().rev() {
            let t = leaf.frame.local(value);
            let mut power = count;
            for (k, sum) in suffix[..terms].iter_mut().enumerate() {
                *sum += power;
                plain[k * size + i] = *sum;
                counted[k * size + i] = count * *sum;
                power *= t;
            }
        }
        let mut sums = vec![0.0; terms * (terms + 1)];
        for (k, row) in plain.chunks_exact(size).enumerate() {
            sums[k] = dot(row, counts);
            for (l, other) in counted.chunks_exact(size).enumerate().take(k + 1) {
                let product = dot(row, other);
                sums[(k + 1) * terms + l] = product;
                sums[(l + 1) * terms + k] = product;
            }
        }
        sums
    }

    /// An observation in the left child also has all of the right child to its right.
    fn merged_suffix_sums(&self, parent: &Node, [left, right]: [usize; 2], table: &SuffixSums) -> Vec<f64> {
        let terms = table.terms;
        let mut right_moments = vec![0.0; terms];
        self.add_moments(Piece::Node(right), parent.frame, &mut right_moments);
        let mut sums = vec![0.0; terms * (terms + 1)];
        for (child, beyond) in [(left, right_moments), (right, vec![0.0; terms])] {
            let shift = |moments: &mut [f64]| parent.frame.take_moments(self.nodes[child].frame, moments);
            let count = self.nodes[child].moments[0];
            let mut singles = table.of(child).0.to_vec();
            let mut half_shifted = table.of(child).1.to_vec();
            shift(&mut singles);
            for row in half_shifted.chunks_mut(terms) {
                shift(row);
            }
            for k in 0..terms {
                let mut products = [0.0; POWERS];
                for l in 0..terms {
                    products[l] = half_shifted[l * terms + k];
                }
                shift(&mut products[..terms]);
                sums[k] += singles[k] + count * beyond[k];
                for l in 0..terms {
                    sums[(k + 1) * terms + l] +=
                        products[l] + beyond[k] * singles[l] + beyond[l] * (singles[k] + count * beyond[k]);
                }
            }
        }
        sums
    }
}

/// Eight values at a time, so that their chains of multiplications run side by side.
fn add_powers(values: &[f64], counts: &[f64], frame: Frame, sums: &mut [f64]) {
    let mut lanes = [f64x4::ZERO; POWERS];
    let lanes = &mut lanes[..sums.len()];
    let mut add = |values: &[f64; 8], counts: &[f64; 8]| {
        let halves = |&[a, b, c, d, e, f, g, h]: &[f64; 8]| [[a, b, c, d], [e, f, g, h]].map(f64x4::from_array);
        let z = halves(values).map(|x| (x - frame.centre) / frame.half);
        let mut power = halves(counts);
        for lane in lanes.iter_mut() {
            *lane += power[0] + power[1];
            power = [power[0] * z[0], power[1] * z[1]];
        }
    };
    let ((values, last_values), (counts, last_counts)) = (values.as_chunks(), counts.as_chunks());
    let padded = |rest: &[f64], filler: f64| std::array::from_fn(|i| rest.get(i).copied().unwrap_or(filler));
    let last = (padded(last_values, frame.centre), padded(last_counts, 0.0));
    for (values, counts) in values.iter().zip(counts).chain((!last_values.is_empty()).then_some((&last.0, &last.1))) {
        add(values, counts);
    }
    for (sum, lane) in sums.iter_mut().zip(lanes) {
        *sum += lane.reduce_add();
    }
}

/// Turns sums of tᵏ into sums of (a + b·t)ᵏ.
fn shift_moments(moments: &mut [f64], a: f64, b: f64) {
    scale_powers(moments, b);
    for done in 1..moments.len() {
        for k in (done..moments.len()).rev() {
            moments[k] += a * moments[k - 1];
        }
    }
}

/// Turns a polynomial in z = a + b·t into the same polynomial in t.
pub fn shift_polynomial(coefficients: &mut [f64], a: f64, b: f64) {
    for done in 1..coefficients.len() {
        for k in (done..coefficients.len()).rev() {
            coefficients[k - 1] += a * coefficients[k];
        }
    }
    scale_powers(coefficients, b);
}

fn scale_powers(terms: &mut [f64], factor: f64) {
    terms.iter_mut().fold(1.0, |power, term| {
        *term *= power;
        power * factor
    });
}
