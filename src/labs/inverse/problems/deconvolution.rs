//! The density of a variable that is measured with error.

use std::f64::consts::SQRT_2;

use super::{Description, Problem};
use crate::data::keys::is_generated;
use crate::estimators::inverse::convolution::{Smear, smoothest_waves_of};
use crate::estimators::inverse::noise::Noise;
use crate::estimators::inverse::operator::Operator;
use crate::estimators::inverse::pilot::Pilot;
use crate::fitting::{Context, Pattern, Truth, Work, laws, ties};
use crate::labs::inverse::cells::{self, Cells};
use crate::labs::inverse::dense_solver::DenseSolver;
use crate::labs::inverse::equations::{Equations, Formulation, Rows};
use crate::labs::inverse::keys::{Order, edges};
use crate::labs::inverse::matrices::{Decomposed, Matrix};
use crate::labs::inverse::script;
use crate::report::Report;
use crate::setting::{DataKind, Group, Key, Parametric, Quantity, Scope, Settings, Unit, Units};
use crate::stats::law::Law;
use crate::stats::random::Streams;
use crate::text::{Outcome, rounded};
use crate::{families, msg, note};

pub static DESCRIPTION: Description = Description {
    settings: &[&MEASUREMENT.setting],
    has_edges: |_| true,
    // A slight measurement error leaves K near the identity, and then only a penalty on differences can smooth.
    default_order: |_| Order::Bends,
    ..Description::new("deconvolve", DataKind::Sample)
};
pub static PROBLEM: Deconvolution = Deconvolution;

const ERROR_SD: Quantity = Quantity::positive(0.03, 1.0).within(1e-30, 1e30).in_units(Unit::Scale).named("sd", 0.5);

families! {
    enum Measurement {
        Normal = "normal" { sd: ERROR_SD },
        Laplace = "laplace" { sd: ERROR_SD },
    }
}

static MEASUREMENT: Key<Option<Measurement>> = Key::scaled_family("measurement")
    .under(Group::Source)
    .when(|settings| DESCRIPTION.is_chosen(settings))
    .replacing_when(Scope::Points, |settings, _| is_generated(settings));

impl Measurement {
    const GENERATED: Self = Self::Normal { sd: 0.5 };

    /// Given data cannot tell the size of their own error, so until it is stated a share of their spread stands in.
    fn of(cx: &Context) -> Self {
        const USUAL_SHARE: f64 = 0.3;
        match cx.get(&MEASUREMENT) {
            Some(stated) => stated,
            None if is_generated(&cx.settings) => Self::GENERATED,
            None => Self::Normal {
                sd: rounded(USUAL_SHARE * cx.split_from.as_deref().unwrap_or(cx.original()).sample().robust_scale(), 2),
            },
        }
    }

    fn sd(self) -> f64 {
        let (Self::Normal { sd } | Self::Laplace { sd }) = self;
        sd
    }

    /// The error's smear on cells of this width.
    fn smear(self, width: f64) -> Smear {
        match self {
            Self::Normal { sd } => Smear::NormalError { sd: sd / width },
            Self::Laplace { sd } => Smear::LaplaceError { sd: sd / width },
        }
    }

    fn law(self) -> Law {
        match self {
            Self::Normal { sd } => Law::Normal { mean: 0.0, sd },
            Self::Laplace { sd } => Law::laplace(0.0, sd / SQRT_2),
        }
    }
}

/// The solution that the default k and λ come nearest to.
fn pilot(cells: &Cells, shares: &[f64], error_sd: f64, Decomposed { decomposition, priors }: &Decomposed) -> Vec<f64> {
    // A wave's mean square is about 1/M under any density, so its part of the shares has the variance 1/(Mn).
    let noise_sd = (shares.len() as f64 * cells.data.sample().size()).sqrt().recip();
    // A small sample says little against any guess, and would leave a flat one flat.
    let guesses = std::iter::once(vec![0.0; shares.len()]).chain(cells.normal_shares(error_sd));
    let pilots = guesses.map(|guess| Pilot::around(guess, &decomposition.matrix, priors, shares, Some(noise_sd)));
    let likelier = pilots.max_by(|a, b| a.log_likelihood.total_cmp(&b.log_likelihood)).expect("there is a guess");
    smoothest_waves_of(&likelier.solution, cells.finest_wave())
}

pub struct Deconvolution;

impl Problem for Deconvolution {
    fn truth(&self, settings: &Settings, streams: Streams) -> Outcome<Truth> {
        let error = settings.get(&MEASUREMENT).unwrap_or(Measurement::GENERATED);
        Ok(Truth { pattern: Pattern::Measured(error.law()), ..laws::chosen_law(settings, streams)? })
    }

    fn equations<'a>(&'a self, cx: &'a Context) -> Work<'a, Equations<'a>> {
        Box::pin(async move {
            let error = Measurement::of(cx);
            let cells = Cells::new(cx, Some(error.sd()))?;
            let grid = cells.grid.clone();
            let (smear, edges) = (error.smear(grid.width), edges(&cx.settings));
            let matrix = Matrix::BuiltIn { operator: Operator::Convolution { smear, edges }, cells: grid.count() };
            let decomposed = matrix.decomposed(cx).await?;
            let shares = cells.shares();
            let pilot = pilot(&cells, &shares, error.sd(), &decomposed);
            let noise = Noise::Shares { shares: shares.clone(), n: cells.data.sample().size() };
            let formulation = Formulation {
                rows: Rows::at_cells(&grid, msg!("axis.cell-share")),
                grid: grid.into(),
                cells: Some(cells),
                matrix: Some(matrix),
                r_matrix: format!("b <- diff(c(0, b))\n{}", script::convolution(smear, edges)),
            };
            Ok(Equations::new(cx, formulation, DenseSolver::new(&decomposed, shares, noise, pilot)))
        })
    }

    fn describe_controls(&self, cx: &Context, report: &mut Report) {
        let error = Measurement::of(cx);
        cells::describe_controls(cx, Some(error.sd()), report);
        report.hint(&MEASUREMENT).measured_in(Units::of_scale(cx.data.sd)).resolved_to(error.into_value());
    }

    fn warn_of_data(&self, cx: &Context, report: &mut Report) {
        ties::warn(cx, report);
        if is_generated(&cx.settings) {
            return;
        }
        let error = Measurement::of(cx).sd();
        if cx.get(&MEASUREMENT).is_none() {
            report.notice(note!("unknown-error", error));
        } else if error >= cx.data.sd {
            report.notice(note!("large-error", error, cx.data.sd));
        }
    }
}
