//! The orthonormal cosine transform of a picture, by Makhoul's (1980) reordering around an FFT.
//!
//! Two rows share each FFT, as its real and imaginary parts. Single precision halves the time again, and has more
//! digits than any picture.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};
use wide::f32x4;

use crate::stats::sample::mean;

/// Below this share of the greatest value, the transform's rounding error decides.
pub const PRECISION: f64 = 1e-7;

/// The transform along one side. It takes four rows at a time, as two complex signals.
struct Side {
    fft: Arc<dyn Fft<f32>>,
    /// The part of a quarter turn that each frequency needs, times its scale.
    turns: Vec<Complex32>,
}

pub struct CosineTransform {
    across: Side,
    down: Side,
}

/// The two signals, after their FFTs.
#[derive(Clone, Copy)]
struct Signals<'a>(&'a [Complex32], &'a [Complex32]);

impl Signals<'_> {
    #[inline(always)]
    fn at(self, place: usize) -> f32x4 {
        f32x4::from_array([self.0[place].re, self.0[place].im, self.1[place].re, self.1[place].im])
    }
}

/// Two complex numbers, each times −i.
#[inline(always)]
fn quarter_back(numbers: f32x4) -> f32x4 {
    let [first_real, first_imaginary, second_real, second_imaginary] = numbers.to_array();
    f32x4::from_array([first_imaginary, first_real, second_imaginary, second_real])
        * f32x4::from_array([1.0, -1.0, 1.0, -1.0])
}

/// Sets each of `columns` to the entries that the four rows have in it.
#[inline(always)]
fn gather(rows: [&[f32]; 4], columns: &mut [f32x4]) {
    let (whole, rest) = columns[..rows[0].len()].as_chunks_mut::<4>();
    let chunks = rows.map(|row| &row.as_chunks::<4>().0[..whole.len()]);
    for (place, four) in whole.iter_mut().enumerate() {
        let of_row = |row: usize| f32x4::from_array(chunks[row][place]);
        *four = f32x4::transpose([of_row(0), of_row(1), of_row(2), of_row(3)]);
    }
    for (column, place) in rest.iter_mut().zip(4 * whole.len()..) {
        *column = f32x4::from_array(rows.map(|row| row[place]));
    }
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

    /// Transforms each row of `from` into a column of `into`. `before` gives the FFT's input at a place, from the rows'
    /// columns and a last one of zeros. `after` gives the result at a place.
    #[inline(always)]
    fn in_fours(
        &self,
        from: &[f32],
        into: &mut [f32],
        before: impl Fn(&[f32x4], usize) -> f32x4,
        after: impl Fn(Signals, usize) -> f32x4,
    ) {
        let (length, rows) = (self.turns.len(), from.len() / self.turns.len());
        let mut columns = vec![f32x4::ZERO; length + 1];
        let [mut input, mut output] = [(); 2].map(|()| vec![Complex32::ZERO; 2 * length]);
        let mut scratch = vec![Complex32::ZERO; self.fft.get_outofplace_scratch_len()];
        for row in (0..rows).step_by(4) {
            gather([0, 1, 2, 3].map(|next| &from[(row + next).min(rows - 1) * length..][..length]), &mut columns);
            let (first, second) = input.split_at_mut(length);
            for (place, (first, second)) in first.iter_mut().zip(second).enumerate() {
                let values = before(&columns, place).to_array();
                (*first, *second) = (Complex32::new(values[0], values[1]), Complex32::new(values[2], values[3]));
            }
            self.fft.process_outofplace_with_scratch(&mut input, &mut output, &mut scratch);
            let signals = Signals(&output[..length], &output[length..][..length]);
            for (place, line) in into.chunks_exact_mut(rows).enumerate() {
                let values = after(signals, place).to_array();
                match line[row..].first_chunk_mut() {
                    Some(four) => *four = values,
                    None => line[row..].copy_from_slice(&values[..rows - row]),
                }
            }
        }
    }

    /// The even places go in from the left, and the odd ones from the right.
    fn forward(&self, from: &[f32], into: &mut [f32]) {
        let length = self.turns.len();
        let before = |columns: &[f32x4], place: usize| columns[(2 * place).min(2 * (length - place) - 1)];
        let after = |waves: Signals, frequency: usize| {
            let (own, turn) = (waves.at(frequency), self.turns[frequency]);
            let mirror = if frequency == 0 { f32x4::ZERO } else { waves.at(length - frequency) };
            (own + mirror) * turn.re + quarter_back(own - mirror) * turn.im
        };
        self.in_fours(from, into, before, after);
    }

    /// The frequencies go in backwards, which makes the forward FFT an inverse one.
    fn inverse(&self, from: &[f32], into: &mut [f32]) {
        let length = self.turns.len();
        let before = |columns: &[f32x4], place: usize| {
            let frequency = if place == 0 { 0 } else { length - place };
            let (sum, turn) = (columns[frequency] + quarter_back(columns[length - frequency]), self.turns[frequency]);
            sum * turn.re - quarter_back(sum) * turn.im
        };
        let after = |values: Signals, place: usize| {
            values.at(if place.is_multiple_of(2) { place / 2 } else { length - 1 - place / 2 })
        };
        self.in_fours(from, into, before, after);
    }
}

/// The values less `level`, in units of the greatest of them, and that unit.
fn narrowed(values: &[f64], level: f64) -> (Vec<f32>, f64) {
    let greater = |most: f64, value: &f64| if (value - level).abs() > most { (value - level).abs() } else { most };
    let unit = values.iter().fold(f64::MIN_POSITIVE, greater);
    (values.iter().map(|value| ((value - level) / unit) as f32).collect(), unit)
}

impl CosineTransform {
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
