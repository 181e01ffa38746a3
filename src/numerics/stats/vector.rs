//! The loops over whole vectors that the samplers spend their time in. The SIMD is spelled out, because the
//! final link optimises for size and vectorises nothing.

use wide::f64x4;

/// Σf(aᵢ, bᵢ), for an `f` that gives 0 at (0, 0).
#[inline(always)]
fn sum_pairs(a: &[f64], b: &[f64], f: impl Fn(f64x4, f64x4) -> f64x4) -> f64 {
    let length = a.len().min(b.len());
    let (a_chunks, a_rest) = a[..length].as_chunks();
    let (b_chunks, b_rest) = b[..length].as_chunks();
    let first = if a_rest.is_empty() { f64x4::ZERO } else { f(padded(a_rest), padded(b_rest)) };
    a_chunks
        .iter()
        .zip(b_chunks)
        .fold(first, |sum, (&a, &b)| sum + f(f64x4::from_array(a), f64x4::from_array(b)))
        .reduce_add()
}

/// Up to four values, and then zeros.
#[inline(always)]
fn padded(rest: &[f64]) -> f64x4 {
    f64x4::from_array(match *rest {
        [first, second, third, fourth, ..] => [first, second, third, fourth],
        [first, second, third] => [first, second, third, 0.0],
        [first, second] => [first, second, 0.0, 0.0],
        [first] => [first, 0.0, 0.0, 0.0],
        [] => [0.0; 4],
    })
}

/// Σf(aᵢ, bᵢ) for any `f`. Both have the same length.
#[inline(always)]
pub fn sum_over(a: &[f64], b: &[f64], f: impl Fn(f64x4, f64x4) -> f64x4) -> f64 {
    let whole = a.len() / 4 * 4;
    let last = f(padded(&a[whole..]), padded(&b[whole..])).to_array();
    let chunks = a.as_chunks().0.iter().zip(b.as_chunks().0);
    let sums = chunks.fold(f64x4::ZERO, |sum, (&a, &b)| sum + f(f64x4::from_array(a), f64x4::from_array(b)));
    sums.reduce_add() + last[..a.len() - whole].iter().sum::<f64>()
}

/// Sets each value of `target` to f(itself, aᵢ, bᵢ). All three have the same length.
#[inline(always)]
pub fn update(target: &mut [f64], a: &[f64], b: &[f64], f: impl Fn(f64x4, f64x4, f64x4) -> f64x4) {
    let (chunks, rest) = target.as_chunks_mut();
    let (a_chunks, a_rest) = a.as_chunks();
    let (b_chunks, b_rest) = b.as_chunks();
    for ((chunk, &a), &b) in chunks.iter_mut().zip(a_chunks).zip(b_chunks) {
        *chunk = f(f64x4::from_array(*chunk), f64x4::from_array(a), f64x4::from_array(b)).to_array();
    }
    let last = f(padded(rest), padded(a_rest), padded(b_rest)).to_array();
    // Slot by slot: a copy of unknown length would be a slow call in wasm.
    for (i, value) in last.into_iter().enumerate().take(3) {
        if let Some(slot) = rest.get_mut(i) {
            *slot = value;
        }
    }
}

/// Sums over as many terms as the shorter one has.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    sum_pairs(a, b, |a, b| a * b)
}

/// Σρ(r), with ρ(r) = |r|/2 + (τ − ½)·r.
pub fn total_loss(residuals: &[f64], tau: f64) -> f64 {
    0.5 * sum_pairs(residuals, residuals, |r, _| r.abs() + r * (2.0 * tau - 1.0))
}

/// Σρ(rᵢ − step·xᵢ), without writing the moved residuals anywhere.
pub fn total_loss_after(residuals: &[f64], step: f64, x: &[f64], tau: f64) -> f64 {
    0.5 * sum_pairs(residuals, x, |r, x| {
        let moved = r - x * step;
        moved.abs() + moved * (2.0 * tau - 1.0)
    })
}

/// A vector of a few parameters, which needs no allocation.
pub type Short = smallvec::SmallVec<[f64; 4]>;

/// The same as [`dot`], and quicker for a handful of terms.
#[inline(always)]
pub fn short_dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b)
}

/// eˣ to 11 digits, as a numerator and a denominator, for an x within ±700. It takes a third of the time of `wide`'s,
/// which also serves every special value.
#[inline(always)]
pub fn exp_as_fraction(x: f64x4) -> (f64x4, f64x4) {
    // Adding this rounds to a whole number, and leaves it in the lowest bits with the exponent's bias.
    const ROUNDER: f64 = 6_755_399_441_055_744.0 + 1023.0;
    let doublings = x * std::f64::consts::LOG2_E + ROUNDER;
    let rest = x - (doublings - ROUNDER) * std::f64::consts::LN_2;
    // This is the Padé approximant of degree 4.
    let square = rest * rest;
    let (even, odd) = ((square + 180.0) * square + 1680.0, (square * 20.0 + 840.0) * rest);
    ((even + odd) * f64x4::from_bits(doublings.to_bits() << 52), even - odd)
}
