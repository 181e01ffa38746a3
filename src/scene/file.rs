//! A scene saved as a file, for data too large for a link.

use serde::{Deserialize, Serialize};

use super::Scene;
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

#[derive(Deserialize)]
struct Versioned {
    #[serde(rename = "estimator-lab-scene")]
    version: u32,
}

impl SceneFile {
    pub const VERSION: u32 = 1;

    pub fn write(scene: &Scene, data: Option<Document>) -> String {
        serde_json::to_string(&Self { version: Self::VERSION, link: scene.link(), data })
            .expect("strings always serialise")
    }

    pub fn is_one(text: &str) -> bool {
        text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(OPENING))
    }

    pub fn read(text: &str) -> Outcome<Self> {
        // Escaping makes the file larger than the data in it, so the limit applies to the data.
        check_size(text.len() / 2)?;
        let damaged = |_| note!("damaged-file");
        let file: Self = match serde_json::from_str::<Versioned>(text).map_err(damaged)?.version {
            0..=Self::VERSION => serde_json::from_str(text).map_err(damaged)?,
            version => return Err(note!("newer-format", version as usize, Self::VERSION as usize)),
        };
        check_size(file.data.iter().flat_map(|data| &data.sheets).map(|sheet| sheet.text.len()).sum())?;
        Ok(file)
    }
}
