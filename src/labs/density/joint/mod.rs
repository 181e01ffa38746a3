//! The density of two variables. All but its settings and its shapes loads as a part of its own.

mod figures;
pub mod keys;
mod pairs;
mod report;
mod shapes;

use std::rc::Rc;

pub use figures::probe;
pub use report::{r_script, report, trial};

use self::keys::{BANDWIDTH, NORMAL_RULE, SIZE};
use self::pairs::Pairs;
use crate::estimators::joint::basins::Basins;
use crate::estimators::joint::surface::Surface;
use crate::estimators::joint::{Blob, Ellipse};
use crate::fitting::{Context, Pattern};
use crate::setting::Value;
use crate::text::{Outcome, rounded};
use crate::{cache_key, msg, note};

/// A kernel that leaves more than a tenth of the data off its lattice is refused.
const LEAST_COVERED: f64 = 0.9;

cache_key!(struct Smoothed { kernel: Ellipse } -> (Surface, Basins));

struct Fit {
    pairs: Rc<Pairs>,
    /// The kernel before it is multiplied by its size.
    stated: Ellipse,
    smoothed: Rc<(Surface, Basins)>,
}

fn stated_kernel(cx: &Context, pairs: &Pairs) -> Outcome<Ellipse> {
    let is_usable = |sd: f64| (1e-100..1e100).contains(&sd);
    match cx.get(&BANDWIDTH)[..] {
        [] => Ok(pairs.by_rule(&cx.data, cx.settings.value(&BANDWIDTH) == Some(&Value::Word(NORMAL_RULE)))),
        [h1, h2, rho] if is_usable(h1) && is_usable(h2) && rho.abs() < 1.0 => Ok(Ellipse { sds: [h1, h2], rho }),
        _ => Err(note!("bad-setting.ellipse").resetting(&BANDWIDTH)),
    }
}

impl Fit {
    fn new(cx: &Context) -> Outcome<Self> {
        let pairs = Pairs::of(&cx.data)?;
        let stated = stated_kernel(cx, &pairs)?;
        let kernel = stated.scaled(cx.get(&SIZE));
        let smoothed = cx.data.bulky.get(Smoothed { kernel }, || {
            let surface = Surface::new(&pairs.cloud, kernel);
            let basins = Basins::of(&surface);
            (surface, basins)
        });
        if smoothed.0.covered() < LEAST_COVERED {
            let changes = [BANDWIDTH.written_as(NORMAL_RULE), SIZE.reset()];
            return Err(note!("bad-setting.narrow-ellipse").beside(&SIZE).offer(msg!("preset.joint-normal"), changes));
        }
        Ok(Self { pairs, stated, smoothed })
    }

    /// The stated kernel, in the three numbers that a link would have.
    fn as_typed(&self) -> Vec<f64> {
        let Ellipse { sds, rho } = self.stated;
        // A correlation near 1 needs more digits, or the kernel would be a line.
        let digits = 3 - (1.0 - rho.abs()).log10() as i32;
        vec![rounded(sds[0], 3), rounded(sds[1], 3), rounded(rho, digits as _)]
    }

    fn surface(&self) -> &Surface {
        &self.smoothed.0
    }

    fn basins(&self) -> &Basins {
        &self.smoothed.1
    }
}

fn truth(cx: &Context) -> Option<&'static [Blob]> {
    if let Pattern::Pairs(blobs) = cx.data.truth.as_ref()?.pattern { Some(blobs) } else { None }
}
