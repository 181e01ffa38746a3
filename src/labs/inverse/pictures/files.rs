//! A picture's data and its R script. Both hold the blurred picture, even where the lab made that from a sharp one.

use std::rc::Rc;

use super::Observation;
use crate::data::Frame;
use crate::estimators::inverse::expansion::Expansion;
use crate::fitting::{Context, Dataset};
use crate::groups::data_as_csv;
use crate::labs::inverse::problems::picture;
use crate::script::{Script, r_number};
use crate::setting::{DataKind, Settings};
use crate::text::Outcome;

fn on_blurred(cx: &Context, observation: &Observation) -> Outcome<Context> {
    let frame = Frame::of_pixels(observation.blurred.data(), observation.blurred.columns());
    let data = Rc::new(Dataset::new(frame, DataKind::Picture)?);
    Ok(Context::new((*cx.settings).clone(), data, Rc::clone(&cx.pace), Rc::clone(&cx.shared)))
}

pub fn data(cx: &Context) -> Outcome<String> {
    Ok(data_as_csv(&on_blurred(cx, &*Observation::of_scene(cx)?)?))
}

/// Leaves the pixels in `b`, row by row.
pub fn script(cx: &Context, observation: &Observation) -> Outcome<Script> {
    let mut script = Script::of_regression(&on_blurred(cx, observation)?);
    script.line("b <- c(t(data))\nM <- length(b)\nshown <- identity");
    Ok(script)
}

pub fn r_blur(settings: &Settings) -> String {
    format!("width <- {}\n{}", r_number(picture::width(settings)), include_str!("../../../../assets/scripts/picture.R"))
}
