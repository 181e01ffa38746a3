//! The singular value decomposition of any matrix.

use std::f64::consts::SQRT_2;

use nalgebra::{DMatrix, Matrix2, SVD};

use crate::stats::order::sorted_places;

/// A sweep rotates every pair once. Each about squares what is left, and the first starts near the end.
const MOST_SWEEPS: usize = 10;

/// A matrix as `left`·diag(`values`)·`right`′.
pub struct Triplets {
    /// One vector to a column, as in `right`.
    pub left: DMatrix<f64>,
    /// The singular values, in descending order.
    pub values: Vec<f64>,
    pub right: DMatrix<f64>,
}

/// Replaces two columns by their combinations in `turn`.
fn turn_columns(matrix: &mut DMatrix<f64>, [p, q]: [usize; 2], turn: &Matrix2<f64>) {
    let turned = matrix.select_columns(&[p, q]) * turn;
    matrix.set_column(p, &turned.column(0));
    matrix.set_column(q, &turned.column(1));
}

impl Triplets {
    /// nalgebra's SVD can turn a pair of vectors wrongly within their plane (its issue 1172). They stay orthonormal, so
    /// U′KV is diagonal but for such pairs, and the closed-form SVD of each 2 × 2 block turns them into place
    /// (Kogbetliantz's method). `None` if either step fails to converge.
    pub fn of(matrix: &DMatrix<f64>) -> Option<Self> {
        let most_steps = 100 * matrix.ncols();
        let SVD { u, singular_values, v_t } =
            SVD::try_new_unordered(matrix.clone(), true, true, f64::EPSILON, most_steps)?;
        let (mut left, mut right) = (u?, v_t?.transpose());
        let rounding = singular_values.amax() * f64::EPSILON * matrix.nrows().max(matrix.ncols()) as f64;
        let images = matrix * &right;
        let miss = |place: usize| (images.column(place) - left.column(place) * singular_values[place]).norm();
        let size = singular_values.len();
        if (0..size).all(|place| miss(place) <= rounding) {
            return Some(Self::in_order(&left, singular_values.as_slice(), &right));
        }
        let mut core = left.transpose() * images;
        let is_diagonal = |core: &DMatrix<f64>, [p, q]: [usize; 2]| core[(p, q)].hypot(core[(q, p)]) <= rounding;
        let pairs = || (0..size).flat_map(|q| (0..q).map(move |p| [p, q]));
        for _ in 0..MOST_SWEEPS {
            let wrong: Vec<[usize; 2]> = pairs().filter(|&pair| !is_diagonal(&core, pair)).collect();
            if wrong.is_empty() {
                return Some(Self::in_order(&left, core.diagonal().as_slice(), &right));
            }
            for pair in wrong {
                let SVD { u, v_t, .. } = Matrix2::from_fn(|i, j| core[(pair[i], pair[j])]).svd_unordered(true, true);
                let (of_left, of_right) = (u?, v_t?.transpose());
                turn_columns(&mut left, pair, &of_left);
                turn_columns(&mut right, pair, &of_right);
                turn_columns(&mut core, pair, &of_right);
                let rows = of_left.transpose() * core.select_rows(&pair);
                core.set_row(pair[0], &rows.row(0));
                core.set_row(pair[1], &rows.row(1));
            }
        }
        None
    }

    /// The same as [`Self::of`]. It takes a quarter of the time where the columns are even and odd in turn about the middle
    /// row, as cosine waves are after a blur, since the two kinds are then decomposed apart on the upper rows.
    pub fn of_waves(matrix: &DMatrix<f64>) -> Option<Self> {
        let (rows, waves) = matrix.shape();
        let sign = |wave: usize| if wave.is_multiple_of(2) { 1.0 } else { -1.0 };
        let asymmetry =
            matrix.map_with_location(|row, wave, entry| entry - sign(wave) * matrix[(rows - 1 - row, wave)]);
        if rows.min(waves) < 2 || asymmetry.amax() > f64::EPSILON * rows as f64 * matrix.amax() {
            return Self::of(matrix);
        }
        // A middle row stands for itself alone, and is 0 in the odd columns.
        let weight = |row: usize| if 2 * row + 1 == rows { 1.0 } else { SQRT_2 };
        let half = |parity: usize| {
            let entry = |row: usize, wave: usize| weight(row) * matrix[(row, 2 * wave + parity)];
            Self::of(&DMatrix::from_fn((rows + 1 - parity) / 2, (waves + 1 - parity) / 2, entry))
        };
        let halves = [half(0)?, half(1)?];
        let values = [&halves[0].values[..], &halves[1].values[..]].concat();
        let origin = |place: usize| place.checked_sub(halves[0].values.len()).map_or((0, place), |later| (1, later));
        let left = DMatrix::from_fn(rows, values.len(), |row, place| {
            let ((parity, place), upper) = (origin(place), row.min(rows - 1 - row));
            let entry = halves[parity].left.get((upper, place)).unwrap_or(&0.0) / weight(upper);
            if row == upper { entry } else { sign(parity) * entry }
        });
        let right = DMatrix::from_fn(waves, values.len(), |wave, place| {
            let (parity, place) = origin(place);
            if wave % 2 == parity { halves[parity].right[(wave / 2, place)] } else { 0.0 }
        });
        Some(Self::in_order(&left, &values, &right))
    }

    /// Sorts the triplets of a `diagonal` of any signs and order.
    fn in_order(left: &DMatrix<f64>, diagonal: &[f64], right: &DMatrix<f64>) -> Self {
        let order = sorted_places(&diagonal.iter().map(|value| -value.abs()).collect::<Vec<_>>());
        Self {
            left: left.select_columns(&order).map_with_location(|_, j, entry| entry * diagonal[order[j]].signum()),
            values: order.iter().map(|&place| diagonal[place].abs()).collect(),
            right: right.select_columns(&order),
        }
    }

    /// A singular value below this cannot be told from 0.
    pub fn rounding_error(&self) -> f64 {
        self.values[0] * f64::EPSILON * self.left.nrows().max(self.right.nrows()) as f64
    }

    pub fn rank(&self) -> usize {
        self.values.partition_point(|&value| value > self.rounding_error())
    }
}

/// Orthonormal columns, with as many more as make a square matrix of them.
pub fn completed(columns: DMatrix<f64>) -> DMatrix<f64> {
    let (length, known) = columns.shape();
    let mut whole = DMatrix::identity(length, length);
    columns.clone().qr().q_tr_mul(&mut whole);
    whole.transpose_mut();
    whole.columns_mut(0, known).copy_from(&columns);
    whole
}
