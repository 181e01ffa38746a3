//! A picture under a Gaussian blur with mirrored edges. Its singular vectors are products of cosine waves, so nothing
//! is decomposed (Hansen, Nagy and O'Leary 2006). The same waves serve a penalty on differences.

use std::f64::consts::{PI, TAU};
use std::ops::Range;
use std::rc::Rc;

use super::cosine_transform::{CosineTransform, PRECISION};
use super::expansion::{Expansion, Filter, Misfit};
use super::total_variation::Smoother;
use crate::stats::numeric::{cumulative, logspace};
use crate::stats::sample::mean;
use crate::stats::vector::dot;

/// A wave's place fits in the low bits of its sort key.
const PLACE_BITS: u32 = 18;
pub const MOST_PIXELS: usize = 1 << PLACE_BITS;
/// A damping is taken to treat singular values alike that lie within this ratio. That errs by its square, and makes a
/// whole path of dampings quicker than one pass over the pixels.
const BAND_RATIO: f64 = 0.96;
/// So many cuts make up the path, which are all that a small picture has.
const MOST_CUTS: usize = 2000;

pub struct Blur {
    pub transform: Rc<CosineTransform>,
    /// What the blur multiplies each wave by.
    gains: Vec<f64>,
    /// Each wave's sum of squared differences between neighbours.
    roughness: Vec<f64>,
}

/// What a blur along one side multiplies a wave by, in Poisson's form of the sum, which keeps the least gains exact.
fn gain(sd: f64, frequency: f64) -> f64 {
    let aliases = (1.5 / sd).ceil() as i32 + 1;
    let sum = |frequency: f64| -> f64 {
        (-aliases..=aliases).map(|alias| (-0.5 * (sd * (frequency + TAU * f64::from(alias))).powi(2)).exp()).sum()
    };
    sum(frequency) / sum(0.0)
}

impl Blur {
    /// The SD is in pixels.
    pub fn new(transform: Rc<CosineTransform>, sd: f64) -> Self {
        let of_waves = |of_side: &dyn Fn(f64) -> f64, join: fn(f64, f64) -> f64| {
            let [down, across] = [transform.rows(), transform.columns()]
                .map(|count| (0..count).map(|wave| of_side(PI * wave as f64 / count as f64)).collect::<Vec<_>>());
            let mut all = Vec::with_capacity(down.len() * across.len());
            down.iter().for_each(|&down| all.extend(across.iter().map(|&across| join(down, across))));
            all
        };
        let gains = of_waves(&|frequency| gain(sd, frequency), |down, across| down * across);
        let roughness = of_waves(&|frequency| (2.0 * (frequency / 2.0).sin()).powi(2), |down, across| down + across);
        Self { transform, gains, roughness }
    }

    /// Both are amplitudes of the waves.
    pub fn applied_to(&self, amplitudes: &[f64]) -> Vec<f64> {
        amplitudes.iter().zip(&self.gains).map(|(amplitude, gain)| amplitude * gain).collect()
    }
}

/// A run of nearly equal singular values.
pub(super) struct Band {
    pub indices: Range<usize>,
    pub value: f64,
    /// The sum of the squares of the data's parts.
    pub energy: f64,
}

/// One blurred picture, and its solutions under a penalty on differences of one order.
pub struct Blurred {
    pub blur: Rc<Blur>,
    pixels: Rc<[f64]>,
    amplitudes: Rc<[f64]>,
    order: usize,
    /// The penalised waves by their places, from the greatest singular value down. The next three follow this order.
    places: Vec<u32>,
    values: Vec<f64>,
    parts: Vec<f64>,
    /// The amplitudes of the naive inverse.
    naive: Vec<f64>,
    pub(super) bands: Vec<Band>,
}

fn bands(values: &[f64], parts: &[f64]) -> Vec<Band> {
    let mut bands = Vec::new();
    let mut start = 0;
    while start < values.len() {
        // Those that are lost in rounding make one band, of which nothing is kept.
        let is_lost = values[start] <= 1e-3 * PRECISION;
        let least = if is_lost { 0.0 } else { BAND_RATIO * values[start] };
        let indices = start..start + values[start..].partition_point(|&value| value >= least).max(1);
        let own = &parts[indices.clone()];
        start = indices.end;
        let value = if is_lost { 0.0 } else { mean(&values[indices.clone()]) };
        bands.push(Band { value, energy: dot(own, own), indices });
    }
    bands
}

/// The sums from each place to the end, and then 0. A difference of totals would lose the small ones.
fn tails(terms: impl DoubleEndedIterator<Item = f64>) -> Vec<f64> {
    let mut sums = cumulative(&std::iter::once(0.0).chain(terms.rev()).collect::<Vec<_>>());
    sums.reverse();
    sums
}

impl Blurred {
    pub fn of_pixels(blur: Rc<Blur>, pixels: Rc<[f64]>) -> Self {
        let amplitudes = blur.transform.forward(&pixels).into();
        Self::new(blur, pixels, amplitudes, 0)
    }

    /// The blur of a picture that is given by its amplitudes, with this noise added to them. White noise is as white
    /// among the waves as among the pixels.
    pub fn with_noise(blur: Rc<Blur>, sharp: &[f64], standard_noise: &[f64], sd: f64) -> Self {
        let mut amplitudes = blur.applied_to(sharp);
        amplitudes.iter_mut().zip(standard_noise).for_each(|(amplitude, noise)| *amplitude += sd * noise);
        let pixels = blur.transform.inverse(amplitudes.clone()).into();
        Self::new(blur, pixels, amplitudes.into(), 0)
    }

    /// Order 1 penalises the gradient, and order 2 the Laplacian.
    pub fn penalising(&self, order: usize) -> Self {
        Self::new(Rc::clone(&self.blur), Rc::clone(&self.pixels), Rc::clone(&self.amplitudes), order)
    }

    fn new(blur: Rc<Blur>, pixels: Rc<[f64]>, amplitudes: Rc<[f64]>, order: usize) -> Self {
        let value = |place: usize| match order {
            0 => blur.gains[place],
            1 => blur.gains[place] / blur.roughness[place].sqrt(),
            _ => blur.gains[place] / blur.roughness[place],
        };
        let key = |place: usize| (!value(place).to_bits() >> PLACE_BITS << PLACE_BITS) | place as u64;
        let mut keys: Vec<u64> = (order.min(1)..pixels.len()).map(key).collect();
        keys.sort_unstable();
        let places: Vec<u32> = keys.iter().map(|key| (key % MOST_PIXELS as u64) as u32).collect();
        let values: Vec<f64> = places.iter().map(|&place| value(place as usize)).collect();
        let parts: Vec<f64> = places.iter().map(|&place| amplitudes[place as usize]).collect();
        // Dividing by less would overflow once it is squared.
        let naive =
            places.iter().zip(&parts).map(|(&place, part)| part / blur.gains[place as usize].max(1e-60)).collect();
        Self { bands: bands(&values, &parts), blur, pixels, amplitudes, order, places, values, parts, naive }
    }

    pub fn columns(&self) -> usize {
        self.blur.transform.columns()
    }

    pub(super) fn roughness(&self, index: usize) -> f64 {
        self.blur.roughness[self.places[index] as usize]
    }

    /// The picture whose leading waves have these amplitudes. A wave that no penalty sees is as the data have it.
    fn picture(&self, leading: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut amplitudes = vec![0.0; self.pixels.len()];
        amplitudes[0] = if self.order > 0 { self.amplitudes[0] } else { 0.0 };
        self.places.iter().zip(leading).for_each(|(&place, amplitude)| amplitudes[place as usize] = amplitude);
        self.blur.transform.inverse(amplitudes)
    }

    /// The solution that keeps this share of each singular vector, given its index and its value.
    pub(super) fn keeping(&self, share: impl Fn(usize, f64) -> f64) -> Vec<f64> {
        self.picture(
            self.naive.iter().zip(&self.values).enumerate().map(|(index, (naive, &value))| share(index, value) * naive),
        )
    }

    /// The filter's share of each band, with the band.
    fn shares(&self, filter: Filter) -> impl Iterator<Item = (f64, &Band)> {
        self.bands.iter().map(move |band| (filter.factor(band.indices.start, band.value), band))
    }

    /// The step of split Bregman iteration that fits the data, for this weight ρ on the gradient. Pictures are in `unit`s.
    pub fn smoother(&self, weight: f64, unit: f64) -> Smoother {
        let Blur { transform, gains, roughness } = &*self.blur;
        let divisors = || gains.iter().zip(roughness).map(|(gain, roughness)| gain * gain + weight * roughness);
        let of_data = divisors().zip(gains).zip(self.amplitudes.iter());
        let mut from_data: Vec<f32> =
            of_data.map(|((divisor, gain), own)| (gain * own / (divisor * unit)) as f32).collect();
        let mut gains: Vec<f32> = divisors().map(|divisor| (weight / divisor) as f32).collect();
        (from_data[0], gains[0]) = (0.0, 0.0);
        let (transform, mut spare) = (Rc::clone(transform), vec![0.0; gains.len()]);
        let level = self.amplitudes[0] / (self.pixels.len() as f64).sqrt();
        Box::new(move |values| {
            transform.forward_in_place(values, &mut spare);
            for (value, (gain, own)) in values.iter_mut().zip(gains.iter().zip(&from_data)) {
                *value = own + gain * *value;
            }
            transform.inverse_in_place(values, &mut spare);
            level
        })
    }
}

impl Expansion for Blurred {
    fn singular_values(&self) -> &[f64] {
        &self.values
    }

    fn rank(&self) -> usize {
        self.values.partition_point(|&value| value > PRECISION).max(1)
    }

    fn unpenalised(&self) -> usize {
        self.order.min(1)
    }

    fn data(&self) -> &[f64] {
        &self.pixels
    }

    fn data_part(&self, index: usize) -> f64 {
        self.parts[index]
    }

    fn combine(&self, coefficients: &[f64]) -> Vec<f64> {
        self.picture(coefficients.iter().copied())
    }

    fn project(&self, solution: &[f64]) -> Vec<f64> {
        let amplitudes = self.blur.transform.forward(solution);
        self.places.iter().map(|&place| amplitudes[place as usize]).collect()
    }

    fn vector(&self, index: usize) -> Vec<f64> {
        self.picture((0..=index).map(|own| f64::from(own == index)))
    }

    fn solve(&self, filter: Filter) -> Vec<f64> {
        match filter {
            Filter::Cut(k) => self.combine(&self.naive[..k]),
            Filter::Damping(_) => self.keeping(|index, value| filter.factor(index, value)),
        }
    }

    fn image(&self, solution: &[f64]) -> Vec<f64> {
        self.blur.transform.inverse(self.blur.applied_to(&self.blur.transform.forward(solution)))
    }

    fn fitted(&self, filter: Filter) -> f64 {
        match filter {
            Filter::Cut(k) => k as f64,
            Filter::Damping(_) => self.shares(filter).map(|(share, band)| share * band.indices.len() as f64).sum(),
        }
    }

    fn misfits(&self, filters: &[Filter]) -> Vec<Misfit> {
        if let [Filter::Cut(_), ..] = filters {
            let left_out = tails(self.parts.iter().map(|part| part * part));
            let sizes = cumulative(&self.naive.iter().map(|naive| naive * naive).collect::<Vec<_>>());
            let misfit = |k: usize| Misfit { residual: left_out[k], size: sizes[k - 1] };
            return filters.iter().map(|filter| misfit(filter.tuning() as usize)).collect();
        }
        let add = |sum: Misfit, (share, band): (f64, &Band)| Misfit {
            residual: sum.residual + (1.0 - share).powi(2) * band.energy,
            size: sum.size + if share > 0.0 { (share / band.value).powi(2) * band.energy } else { 0.0 },
        };
        filters.iter().map(|&filter| self.shares(filter).fold(Misfit { residual: 0.0, size: 0.0 }, add)).collect()
    }

    fn squared_errors(&self, truth: &[f64], filters: &[Filter]) -> Vec<f64> {
        let wanted = self.project(truth);
        let misses: Vec<f64> = self.naive.iter().zip(&wanted).map(|(naive, wanted)| naive - wanted).collect();
        if let [Filter::Cut(_), ..] = filters {
            let kept = cumulative(&misses.iter().map(|miss| miss * miss).collect::<Vec<_>>());
            let lost = tails(wanted.iter().map(|wanted| wanted * wanted));
            return filters.iter().map(|filter| filter.tuning() as usize).map(|k| kept[k - 1] + lost[k]).collect();
        }
        let sums = |band: &Band| {
            let (misses, wanted) = (&misses[band.indices.clone()], &wanted[band.indices.clone()]);
            [dot(misses, misses), dot(misses, wanted), dot(wanted, wanted)]
        };
        let sums: Vec<[f64; 3]> = self.bands.iter().map(sums).collect();
        let of_band = |((share, _), [misses, crossed, wanted]): ((f64, &Band), &[f64; 3])| {
            share * share * misses - 2.0 * share * (1.0 - share) * crossed + (1.0 - share).powi(2) * wanted
        };
        filters.iter().map(|&filter| self.shares(filter).zip(&sums).map(of_band).sum()).collect()
    }

    fn resolution(&self, filter: Filter, cell: usize) -> Vec<f64> {
        let point: Vec<f64> = (0..self.pixels.len()).map(|own| f64::from(own == cell)).collect();
        let mut amplitudes = self.blur.transform.forward(&point);
        for (index, (&place, &value)) in self.places.iter().zip(&self.values).enumerate() {
            amplitudes[place as usize] *= filter.factor(index, value);
        }
        self.blur.transform.inverse(amplitudes)
    }

    fn spread(&self, _: Filter, _: &[usize]) -> Option<Vec<f64>> {
        None
    }

    fn cuts(&self) -> Vec<Filter> {
        let rank = self.rank();
        let mut cuts: Vec<usize> = match rank {
            ..=MOST_CUTS => (1..=rank).collect(),
            _ => logspace(1.0, rank as f64, MOST_CUTS).iter().map(|k| k.round() as usize).collect(),
        };
        cuts.dedup();
        cuts.into_iter().map(Filter::Cut).collect()
    }
}
