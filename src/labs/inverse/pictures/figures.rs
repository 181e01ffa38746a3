//! The albums of a picture: blurred and restored, true, and as its singular vectors.

use super::Observation;
use crate::estimators::inverse::expansion::{Expansion, Filter};
use crate::figure::{Figure, Mark, Pen, Picture, Shape, Style};
use crate::fitting::Gallery;
use crate::labs::inverse::equations::Equations;
use crate::labs::inverse::methods::TSVD;
use crate::labs::inverse::summary::Fit;
use crate::msg;
use crate::text::Message;

/// The picture of a point's resolution is cut to so many pixels a side.
const NEIGHBOURHOOD: usize = 41;

fn labelled(picture: Picture, style: Style, label: Message) -> Mark {
    Mark::new(Shape::Picture(picture), style).named_quietly(label)
}

pub fn restored(blank: Figure, observation: &Observation, fits: &[Fit]) -> Figure {
    let blurred = labelled(observation.shown.clone(), Style::data(Pen::STRONG), msg!("series.blurred-picture"));
    let of_fit = |fit: &Fit| labelled(observation.picture(&fit.shown), Style::estimate(fit.pen), fit.series.name());
    blank.album(std::iter::once(blurred).chain(fits.iter().map(of_fit)).collect())
}

/// The index counts from 1.
pub fn singular_picture(observation: &Observation, index: usize, style: Style) -> Mark {
    let picture = Picture::signed(&observation.blurred.vector(index - 1), observation.blurred.columns());
    labelled(picture, style, msg!("series.vector", index))
}

fn vectors(blank: Figure, observation: &Observation, cut: Option<Filter>) -> Figure {
    let last_kept = cut.map(|cut| cut.tuning() as usize);
    let earlier = [2, 6, 30].into_iter().filter(|&index| index < last_kept.unwrap_or(observation.grid.count()));
    let earlier = earlier.map(|index| singular_picture(observation, index, Style::backdrop(Pen::STRONG)));
    let last = last_kept.map(|index| singular_picture(observation, index, Style::backdrop(TSVD.pen)));
    blank.album(earlier.chain(last).collect())
}

fn truth(blank: Figure, observation: &Observation, truth: &[f64], chosen: Option<&Fit>) -> Figure {
    let style = |pen| Style { pen, ..Style::TRUTH };
    let error = |fit: &Fit| {
        labelled(
            observation.error_picture(&fit.shown, truth),
            style(fit.pen),
            msg!("series.error-of", fit.series.name()),
        )
    };
    let sharp = labelled(observation.picture(truth), style(Pen::STRONG), msg!("series.sharp-picture"));
    blank.album(std::iter::once(sharp).chain(chosen.map(error)).collect())
}

/// What becomes of the middle pixel: under the blur, and once that is undone by each filter.
fn point_spread(blank: Figure, equations: &Equations, observation: &Observation, fits: &[Fit]) -> Figure {
    let (columns, count) = (observation.blurred.columns(), observation.grid.count());
    let around =
        |length: usize| (length / 2).saturating_sub(NEIGHBOURHOOD / 2)..length.min(length / 2 + NEIGHBOURHOOD / 2 + 1);
    let (across, down) = (around(columns), around(count / columns));
    let cropped = |values: Vec<f64>| {
        let rows: Vec<&[f64]> = down.clone().map(|row| &values[row * columns..][across.clone()]).collect();
        Picture::signed(&rows.concat(), across.len())
    };
    let middle = count / columns / 2 * columns + columns / 2;
    let point: Vec<f64> = (0..count).map(|place| f64::from(place == middle)).collect();
    let blurred =
        labelled(cropped(observation.blurred.image(&point)), Style::data(Pen::STRONG), msg!("series.blurred-picture"));
    let of_fit = |fit: &Fit| {
        let (filter, tuner) = fit.filtering(equations)?;
        Some(labelled(cropped(tuner.expansion.resolution(filter, middle)), Style::estimate(fit.pen), fit.series.name()))
    };
    blank.album(std::iter::once(blurred).chain(fits.iter().filter_map(of_fit)).collect())
}

/// The figures that take the place of a signal's truth, vectors and matrices.
pub fn add_details<'a>(
    gallery: &mut Gallery<'a>,
    equations: &'a Equations,
    observation: &'a Observation,
    fits: &'a [Fit],
    cut: Option<Filter>,
) {
    if let Some(sharp) = &observation.grid.truth {
        let chosen = equations.cx.settings.chosen_among(fits, |fit| &fit.series.estimator);
        gallery.add("sharp", move |blank| truth(blank, observation, sharp, chosen));
    }
    gallery.add("point-spread", |blank| point_spread(blank, equations, observation, fits));
    gallery.add("vectors", move |blank| vectors(blank, observation, cut));
}
