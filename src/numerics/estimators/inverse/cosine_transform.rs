//! The orthonormal cosine transform of a picture, by Makhoul's (1980) reordering around an FFT.
//!
//! Two rows share each FFT, as its real and imaginary parts. Single precision halves the time again, and has more
//! digits than any picture.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};

use crate::stats::sample::mean;

/// Below this share of the greatest value, the transform's rounding error decides.
pub const PRECISION: f64 = 1e-7;

/// The transform along one side.
struct Side {
    fft: Arc<dyn Fft<f32>>,
    /// The quarter turn that each frequency needs, times its scale.
    turns: Vec<Complex32>,
}

pub struct CosineTransform {
    across: Side,
    down: Side,
}

impl Side {
    fn new(length: usize, planner: &mut FftPlanner<f32>) -> Self {
        let turn = |frequency: usize| {
            let scale = (if frequency == 0 { length } else { 2 * length } as f64).sqrt().recip();
            let (sine, cosine) = (FRAC_PI_2 * frequency as f64 / length as f64).sin_cos();
            Complex32::new((scale * cosine) as f32, (scale * sine) as f32)
        };
        Self { fft: planner.plan_fft_forward(length), turns: (0..length).map(turn).collect() }
    }

    /// Transforms each row of `from` into a column of `into`. `load` fills the FFT's input from two rows, and `finish`
    /// turns its output into their two transforms.
    #[inline(always)]
    fn in_pairs(
        &self,
        from: &[f32],
        into: &mut [f32],
        load: impl Fn(&[f32], &[f32], &mut [Complex32]),
        finish: impl Fn(&[Complex32], &mut [Complex32]),
    ) {
        let (length, rows) = (self.turns.len(), from.len() / self.turns.len());
        let [mut signal, mut finished] = [(); 2].map(|()| vec![Complex32::ZERO; length]);
        let mut scratch = vec![Complex32::ZERO; self.fft.get_inplace_scratch_len()];
        // An odd last row is paired with the one before it.
        for row in (0..rows).step_by(2).map(|row| row.min(rows - 2)) {
            let (first, second) = from[row * length..][..2 * length].split_at(length);
            load(first, second, &mut signal);
            self.fft.process_with_scratch(&mut signal, &mut scratch);
            finish(&signal, &mut finished);
            for (line, value) in into.chunks_exact_mut(rows).zip(&finished) {
                line[row..row + 2].copy_from_slice(&[value.re, value.im]);
            }
        }
    }

    fn forward(&self, from: &[f32], into: &mut [f32]) {
        let evens = self.turns.len().div_ceil(2);
        let load = |first: &[f32], second: &[f32], signal: &mut [Complex32]| {
            let (rising, falling) = signal.split_at_mut(evens);
            rising[evens - 1] = Complex32::new(first[2 * evens - 2], second[2 * evens - 2]);
            let pairs = first.as_chunks::<2>().0.iter().zip(second.as_chunks::<2>().0);
            for ((even, odd), (first, second)) in rising.iter_mut().zip(falling.iter_mut().rev()).zip(pairs) {
                (*even, *odd) = (Complex32::new(first[0], second[0]), Complex32::new(first[1], second[1]));
            }
        };
        let finish = |waves: &[Complex32], finished: &mut [Complex32]| {
            finished[0] = waves[0] * self.turns[0].re;
            let mirrored = waves[1..].iter().zip(waves.iter().rev()).zip(&self.turns[1..]);
            for (slot, ((own, mirror), turn)) in finished[1..].iter_mut().zip(mirrored) {
                *slot = (own + mirror) * turn.re + quarter_back(own - mirror) * turn.im;
            }
        };
        self.in_pairs(from, into, load, finish);
    }

    /// The frequencies go in backwards, which makes the forward FFT an inverse one.
    fn inverse(&self, from: &[f32], into: &mut [f32]) {
        let evens = self.turns.len().div_ceil(2);
        let load = |first: &[f32], second: &[f32], signal: &mut [Complex32]| {
            let parts = || first[1..].iter().zip(&second[1..]).map(|(&first, &second)| Complex32::new(first, second));
            signal[0] = Complex32::new(first[0], second[0]) * self.turns[0].re;
            let mirrored = parts().zip(parts().rev()).zip(&self.turns[1..]);
            for (slot, ((own, mirror), turn)) in signal.iter_mut().rev().zip(mirrored) {
                *slot = turn * (own + quarter_back(mirror));
            }
        };
        let finish = |values: &[Complex32], finished: &mut [Complex32]| {
            finished[2 * evens - 2] = values[evens - 1];
            for (pair, (even, odd)) in finished.as_chunks_mut().0.iter_mut().zip(values.iter().zip(values.iter().rev()))
            {
                *pair = [*even, *odd];
            }
        };
        self.in_pairs(from, into, load, finish);
    }
}

/// The number times −i.
#[inline(always)]
fn quarter_back(number: Complex32) -> Complex32 {
    Complex32::new(number.im, -number.re)
}

/// The values less `level`, in units of the greatest of them, and that unit.
fn narrowed(values: &[f64], level: f64) -> (Vec<f32>, f64) {
    let greater = |most: f64, value: &f64| if (value - level).abs() > most { (value - level).abs() } else { most };
    let unit = values.iter().fold(f64::MIN_POSITIVE, greater);
    (values.iter().map(|value| ((value - level) / unit) as f32).collect(), unit)
}

impl CosineTransform {
    /// There must be two or more of each.
    pub fn new(columns: usize, rows: usize) -> Self {
        let planner = &mut FftPlanner::new();
        Self { across: Side::new(columns, planner), down: Side::new(rows, planner) }
    }

    pub fn columns(&self) -> usize {
        self.across.turns.len()
    }

    pub fn rows(&self) -> usize {
        self.down.turns.len()
    }

    /// Pixels and amplitudes both lie row by row. `spare` is as long as they are.
    pub fn forward_in_place(&self, pixels: &mut [f32], spare: &mut [f32]) {
        self.across.forward(pixels, spare);
        self.down.forward(spare, pixels);
    }

    pub fn inverse_in_place(&self, amplitudes: &mut [f32], spare: &mut [f32]) {
        self.across.inverse(amplitudes, spare);
        self.down.inverse(spare, amplitudes);
    }

    /// The mean keeps its full precision, however far from 0 the picture lies.
    pub fn forward(&self, pixels: &[f64]) -> Vec<f64> {
        let level = mean(pixels);
        let (mut values, unit) = narrowed(pixels, level);
        self.forward_in_place(&mut values, &mut vec![0.0; pixels.len()]);
        let mut amplitudes: Vec<f64> = values.iter().map(|&value| unit * f64::from(value)).collect();
        amplitudes[0] = level * (pixels.len() as f64).sqrt();
        amplitudes
    }

    pub fn inverse(&self, mut amplitudes: Vec<f64>) -> Vec<f64> {
        let level = std::mem::take(&mut amplitudes[0]) / (amplitudes.len() as f64).sqrt();
        let (mut values, unit) = narrowed(&amplitudes, 0.0);
        self.inverse_in_place(&mut values, &mut vec![0.0; amplitudes.len()]);
        amplitudes.iter_mut().zip(values).for_each(|(pixel, value)| *pixel = level + unit * f64::from(value));
        amplitudes
    }
}
