//! What the files of scenes, lessons and answers share: JSON that states the version of its format.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::note;
use crate::text::{Note, Outcome};

/// Whether the text is a JSON object that begins with this quoted key.
pub fn opens_with(text: &str, key: &str) -> bool {
    text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(key))
}

#[derive(Deserialize)]
struct Versioned {
    #[serde(rename = "estimator-lab-scene", alias = "estimator-lab-lesson", alias = "estimator-lab-answers", default)]
    version: u32,
}

/// The version is read first, so that a file of a later release is not called damaged.
pub fn read<File: DeserializeOwned>(text: &str, latest: u32, damaged: fn(serde_json::Error) -> Note) -> Outcome<File> {
    let Versioned { version } = serde_json::from_str(text).map_err(damaged)?;
    if version > latest {
        return Err(note!("newer-format", version as usize, latest as usize));
    }
    serde_json::from_str(text).map_err(damaged)
}
