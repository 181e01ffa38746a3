//! The scene's blurred picture. It is worked out once, however the estimators are tuned.

use std::rc::Rc;

use super::subjects;
use crate::data::keys::{SOURCE, is_generated};
use crate::data::photograph::{LONGEST_SIDE, WHITE};
use crate::estimators::inverse::cosine_transform::CosineTransform;
use crate::estimators::inverse::expansion::Expansion;
use crate::estimators::inverse::picture::{Blur, Blurred, MOST_PIXELS};
use crate::estimators::inverse::pilot::Pilot;
use crate::figure::Picture;
use crate::fitting::{Context, Memo};
use crate::labs::inverse::grid::Grid;
use crate::labs::inverse::keys::{NOISE_LEVEL, NOISE_SD};
use crate::labs::inverse::problems::picture::{self, SUBJECT, Subject};
use crate::labs::inverse::solver::standard_noise;
use crate::labs::inverse::truth;
use crate::stats::interval::Interval;
use crate::stats::numeric::extent;
use crate::stats::random::Streams;
use crate::stats::vector::dot;
use crate::text::Outcome;
use crate::{cache_key, msg, note};

/// There is room for each estimator's tuning, and for the last few results of total variation.
const MOST_REMEMBERED: usize = 8;

cache_key!(struct BuiltIn { subject: Subject } -> Original);
cache_key!(struct Given {} -> Original);
cache_key!(struct Drawn { streams: Streams, count: usize } -> Vec<f64>);
cache_key!(struct Observed { recipe: Recipe } -> Observation);

/// The picture as it came.
struct Original {
    transform: Rc<CosineTransform>,
    pixels: Rc<[f64]>,
    amplitudes: Vec<f64>,
    range: Interval,
}

#[derive(Clone, PartialEq)]
struct Recipe {
    subject: Option<Subject>,
    width: f64,
    noise: Noisiness,
    streams: Streams,
    is_replication: bool,
    given_truth: Option<Vec<f64>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Noisiness {
    /// The lab blurs the picture, and adds noise of this share of its root mean square.
    Added(f64),
    /// The picture is blurred already, with noise of this SD if that is known.
    Present(Option<f64>),
}

pub struct Observation {
    pub blurred: Rc<Blurred>,
    pub grid: Rc<Grid>,
    pub pilot: Pilot,
    pub memo: Rc<Memo>,
    /// The values that are shown as black and as white.
    range: Interval,
    pub shown: Picture,
    /// Whether the picture has detail that the stated blur would have wiped out.
    pub is_sharper_than_blur: bool,
}

impl Original {
    fn new(pixels: Vec<f64>, columns: usize, range: Interval) -> Self {
        let transform = Rc::new(CosineTransform::new(columns, pixels.len() / columns));
        Self { amplitudes: transform.forward(&pixels), pixels: pixels.into(), transform, range }
    }

    fn of_scene(cx: &Context) -> Outcome<Rc<Self>> {
        let greys = Interval::new(0.0, WHITE);
        if is_generated(&cx.settings) {
            let subject = cx.get(&SUBJECT);
            return Ok(cx
                .shared
                .get(BuiltIn { subject }, || Self::new(subjects::pixels(subject), subjects::SIDE, greys)));
        }
        let (columns, rows) = (cx.data.frame.columns().count(), cx.data.frame.rows());
        if columns < 2 {
            return Err(note!("bad-cell.picture").beside(&SOURCE));
        } else if columns * rows > MOST_PIXELS {
            return Err(note!("too-large.picture", columns, rows, LONGEST_SIDE).beside(&SOURCE));
        }
        Ok(cx.data.memo.get(Given {}, || {
            let pixels = cx.data.frame.pixels();
            // A restored picture reaches a little beyond the blurred one.
            let own = extent(pixels.iter().copied()).unwrap_or_default().padded(0.05);
            Self::new(pixels, columns, if cx.data.is_photograph { greys } else { own })
        }))
    }
}

/// A sound solution overshoots only at edges and bright points, which are few.
fn runs_wild(solution: &[f64], range: Interval) -> bool {
    let wide = range.padded(0.25);
    solution.iter().filter(|&&value| !wide.contains(value)).count() > solution.len() / 20
}

impl Observation {
    pub fn of_scene(cx: &Context) -> Outcome<Rc<Self>> {
        let (settings, original) = (&cx.settings, Original::of_scene(cx)?);
        let recipe = Recipe {
            subject: is_generated(settings).then(|| cx.get(&SUBJECT)),
            width: picture::width(settings),
            noise: if picture::is_sharp(settings) {
                Noisiness::Added(cx.get(&NOISE_LEVEL))
            } else {
                Noisiness::Present(cx.get(&NOISE_SD))
            },
            streams: cx.streams,
            is_replication: cx.resampled_from.is_some(),
            given_truth: truth::given(settings, original.pixels.len()),
        };
        Ok(cx.data.bulky.get(Observed { recipe: recipe.clone() }, || Self::new(cx, &original, recipe)))
    }

    /// In a study of a picture that came blurred, each replication adds fresh noise to the pilot's blur.
    fn new(cx: &Context, original: &Original, recipe: Recipe) -> Self {
        let (count, columns) = (original.pixels.len(), original.transform.columns());
        let blur = Rc::new(Blur::new(Rc::clone(&original.transform), recipe.width));
        let with_noise = |sharp: &[f64], sd: f64| {
            let noise = cx.data.bulky.get(Drawn { streams: cx.streams, count }, || standard_noise(cx, count));
            let blurred = Blurred::with_noise(Rc::clone(&blur), sharp, &noise, sd);
            (blurred.pilot(Some(sd)), blurred)
        };
        let ((pilot, blurred), truth) = match recipe.noise {
            Noisiness::Added(level) => {
                let exact = blur.applied_to(&original.amplitudes);
                let sd = level * (dot(&exact, &exact) / count as f64).sqrt();
                (with_noise(&original.amplitudes, sd), Some(original.pixels.to_vec()))
            }
            Noisiness::Present(sd) => {
                let blurred = Blurred::of_pixels(Rc::clone(&blur), Rc::clone(&original.pixels));
                let pilot = blurred.pilot(sd);
                let again = || with_noise(&original.transform.forward(&pilot.solution), pilot.noise_sd);
                (if recipe.is_replication { again() } else { (pilot, blurred) }, recipe.given_truth)
            }
        };
        // A total width of 1 makes the errors averages over the pixels.
        let grid = Grid {
            width: (count as f64).recip(),
            truth,
            columns: Some(columns),
            ..Grid::new(Interval::counting(count), count, msg!("axis.column"), msg!("axis.unknown"))
        };
        let (range, memo) = (original.range, Rc::new(Memo::new(MOST_REMEMBERED)));
        let shown = Picture::new(blurred.data(), columns, range);
        let is_sharper_than_blur = matches!(recipe.noise, Noisiness::Present(_)) && runs_wild(&pilot.solution, range);
        Self { blurred: Rc::new(blurred), grid: Rc::new(grid), pilot, memo, range, shown, is_sharper_than_blur }
    }

    /// A solution in the greys of the blurred picture.
    pub fn picture(&self, values: &[f64]) -> Picture {
        Picture::new(values, self.blurred.columns(), self.range)
    }

    /// The difference from the truth around a middle grey, with its contrast doubled.
    pub fn error_picture(&self, values: &[f64], truth: &[f64]) -> Picture {
        let errors: Vec<f64> = values.iter().zip(truth).map(|(value, truth)| value - truth).collect();
        Picture::new(&errors, self.blurred.columns(), Interval::around(0.0, self.range.width() / 4.0))
    }
}
