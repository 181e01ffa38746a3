//! The SVD of the lower triangle of ones, in closed form.
//!
//! With N = 2M + 1 and θᵢ = (2i − 1)π/N for i, j = 1…M:
//! sᵢ = 1/(2·sin(θᵢ/2)), uᵢ(j) = 2·sin(jθᵢ)/√N and vᵢ(j) = 2·cos((j − ½)θᵢ)/√N. Indices in code count from 0.

use std::f64::consts::PI;
use std::sync::Arc;

use rustfft::algorithm::{BluesteinsAlgorithm, Radix4};
use rustfft::num_complex::Complex64;
use rustfft::{Fft, FftDirection};

pub struct Svd {
    pub singular_values: Vec<f64>,
    fft: BluesteinsAlgorithm<f64>,
}

impl Svd {
    pub fn new(cells: usize) -> Self {
        let size = 2 * cells + 1;
        let inner = Arc::new(Radix4::new((2 * size).next_power_of_two(), FftDirection::Forward));
        let singular_values = (0..cells).map(|i| 0.5 / ((2 * i + 1) as f64 * PI / (2 * size) as f64).sin()).collect();
        Self { singular_values, fft: BluesteinsAlgorithm::new(size, inner) }
    }

    pub fn cells(&self) -> usize {
        self.singular_values.len()
    }

    pub fn right_vector(&self, i: usize) -> Vec<f64> {
        let size = (2 * self.cells() + 1) as f64;
        (0..self.cells())
            .map(|j| 2.0 * ((j as f64 + 0.5) * (2 * i + 1) as f64 * PI / size).cos() / size.sqrt())
            .collect()
    }

    /// Multiplies by V. As V is symmetric and orthogonal, this turns a solution into its coefficients and back.
    pub fn rotate(&self, vector: &[f64]) -> Vec<f64> {
        let size = 2 * self.cells() + 1;
        let turn = |index: f64| Complex64::cis(-PI * index / size as f64);
        let mut signal: Vec<Complex64> = vector.iter().zip(0..).map(|(x, j)| x * turn(f64::from(j))).collect();
        signal.resize(size, Complex64::ZERO);
        self.fft.process(&mut signal);
        (0..self.cells()).map(|i| 2.0 * (signal[i] * turn(i as f64 + 0.5)).re / (size as f64).sqrt()).collect()
    }
}
