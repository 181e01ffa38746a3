//! The two-stage plug-in bandwidth matrix, with one pilot for each order (Duong and Hazelton 2003), as R's `ks::Hpi`.
//! It is worked out on whitened data. ψ[j] is the integral of f times its derivative of the orders (m − j, j).

use std::f64::consts::{SQRT_2, TAU};

use nalgebra::{Matrix3, Vector3};

use super::Ellipse;
use super::cloud::{Cloud, extents};
use super::lattice::Lattice;
use crate::stats::normal;

/// Points beyond so many of the bulk's SDs are left out. They are too few and too far apart to add to ψ.
const FARTHEST: f64 = 12.0;

/// The best matrix for normal data with this covariance.
pub fn normal_rule(spread: Ellipse, n: f64) -> Ellipse {
    spread.scaled(n.powf(-1.0 / 6.0))
}

/// The derivatives of total order m at 0 of the normal density with this SD each way.
fn at_centre(m: usize, sd: f64) -> Vec<f64> {
    (0..=m).map(|j| normal::derivative(m - j, 0.0) * normal::derivative(j, 0.0) / sd.powi(m as i32 + 2)).collect()
}

/// The pilot that minimises the sum of the squared errors of the ψ of order m, given those of order m + 2.
fn pilot(m: usize, higher: &[f64], n: f64) -> f64 {
    let kernel = at_centre(m, 1.0);
    let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
        (0..=m).step_by(2).map(|j| term(kernel[j], higher[j] + higher[j + 2])).sum()
    };
    let square = (2 * m + 4) as f64 * sum(&|kernel, _| kernel * kernel);
    let (linear, constant) = (m as f64 * sum(&|kernel, bias| kernel * bias), sum(&|_, bias| bias * bias));
    let root = ((linear * linear + 4.0 * square * constant).sqrt() - linear) / (2.0 * square);
    (root * n).powf(-1.0 / (m + 4) as f64)
}

/// Returns `None` where the data are too few or too odd for ψ to be that of any density.
pub fn plugin(cloud: &Cloud, spread: Ellipse) -> Option<Ellipse> {
    let n = cloud.total;
    let ranges = extents(cloud.whitened(spread), FARTHEST);
    let psi = [6, 4].into_iter().try_fold(at_centre(8, SQRT_2), |higher, m| {
        let sd = Some(pilot(m, &higher, n)).filter(|sd| sd.is_normal())?.max(0.02);
        let counts = Lattice::binned(cloud.whitened(spread), ranges, [sd / 3.0; 2]);
        let variances = counts.blur().map(|blur| sd * sd - 2.0 * blur);
        let functional = |j: usize| {
            let smoothed = counts.convolved([m - j, j], variances, 7.0);
            smoothed.values.iter().zip(&counts.values).map(|(&one, &other)| f64::from(one * other)).sum::<f64>()
                / (n * n)
        };
        // The next pilot needs only the even orders.
        Some((0..=m).map(|j| if m == 4 || j % 2 == 0 { functional(j) } else { 0.0 }).collect())
    })?;

    // For H = [a b; b c], the squared bias is a quadratic form in (a, b, c), and so is the determinant. The best shape
    // has the greatest ratio of the second to the first.
    let doubled = Vector3::new(1.0, 2.0, 1.0);
    let bias = Matrix3::from_fn(|i, j| psi[i + j] * doubled[i] * doubled[j]);
    let determinant = Matrix3::new(0.0, 0.0, 0.5, 0.0, -1.0, 0.0, 0.5, 0.0, 0.0);
    let inverse = bias.cholesky()?.l().try_inverse()?;
    let eigen = (inverse * determinant * inverse.transpose()).symmetric_eigen();
    let (best, ratio) = eigen.eigenvalues.argmax();
    let shape = inverse.transpose() * eigen.eigenvectors.column(best) / ratio.sqrt();
    let [a, b, c] = (shape * shape[0].signum() * (ratio / (TAU * n)).cbrt()).into();

    let [[x, sheared], [_, own]] = [[1.0, 0.0], [0.0, 1.0]].map(|axis| spread.coloured(axis));
    let variances = [x * x * a, sheared * sheared * a + 2.0 * sheared * own * b + own * own * c];
    Some(Ellipse::of_covariance(variances, x * (sheared * a + own * b)))
}

/// Widens a kernel just so far that a lattice of rounded values does not show as ripples.
pub fn hiding_rounding(kernel: Ellipse, steps: [f64; 2]) -> Ellipse {
    let lacking = |axis: usize| (0.6 * steps[axis]).powi(2) - (kernel.sds[axis] * kernel.independence()).powi(2);
    kernel.plus(Ellipse { sds: [0, 1].map(|axis| lacking(axis).max(0.0).sqrt()), rho: 0.0 })
}
