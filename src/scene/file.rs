//! A scene saved as a file, for data too large for a link.

use serde::{Deserialize, Serialize};

use super::{Scene, format};
use crate::data::{Document, check_size};
use crate::note;
use crate::text::Outcome;

/// How every scene file begins, which tells it from a file of data.
const OPENING: &str = "\"estimator-lab-scene\"";

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct SceneFile {
    #[serde(rename = "estimator-lab-scene")]
    version: u32,
    pub link: String,
    pub data: Option<Document>,
}

impl SceneFile {
    pub const VERSION: u32 = 1;

    pub fn write(scene: &Scene, data: Option<Document>) -> String {
        serde_json::to_string(&Self { version: Self::VERSION, link: scene.link(), data })
            .expect("strings always serialise")
    }

    pub fn is_one(text: &str) -> bool {
        format::opens_with(text, OPENING)
    }

    pub fn read(text: &str) -> Outcome<Self> {
        // Escaping makes the file larger than the data in it, so the limit applies to the data.
        check_size(text.len() / 2)?;
        let file: Self = format::read(text, Self::VERSION, |_| note!("damaged-file"))?;
        check_size(file.data.iter().flat_map(|data| &data.sheets).map(|sheet| sheet.text.len()).sum())?;
        Ok(file)
    }
}
