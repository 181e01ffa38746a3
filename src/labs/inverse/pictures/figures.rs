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

/// A close-up has so many pixels a side.
const NEIGHBOURHOOD: usize = 41;
/// Later singular vectors are too fine to be seen whole in a small picture.
const MOST_WHOLE: usize = 600;

/// The pixels around the middle one.
fn close_up(values: &[f64], columns: usize) -> Picture {
    let around =
        |length: usize| (length / 2).saturating_sub(NEIGHBOURHOOD / 2)..length.min(length / 2 + NEIGHBOURHOOD / 2 + 1);
    let (across, down) = (around(columns), around(values.len() / columns));
    let rows: Vec<&[f64]> = down.map(|row| &values[row * columns..][across.clone()]).collect();
    Picture::signed(&rows.concat(), across.len())
}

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
    let (vector, columns) = (observation.blurred.vector(index - 1), observation.blurred.columns());
    match index {
        ..=MOST_WHOLE => labelled(Picture::signed(&vector, columns), style, msg!("series.vector", index)),
        _ => labelled(close_up(&vector, columns), style, msg!("series.vector.close-up", index)),
    }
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
    let cropped = |values: Vec<f64>| close_up(&values, columns);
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
