//! A lesson as JSON, with the data that it needs.

use super::{Lesson, Step};
use crate::data::keys::{SHEET, is_own};
use crate::data::{Document, Supplied, check_size};
use crate::note;
use crate::scene::{PageKey, Scene, format};
use crate::text::{Note, Outcome};

pub fn in_step(place: usize, fault: Note) -> Note {
    note!("damaged-file.step", place + 1, fault.message)
}

impl Lesson {
    pub const VERSION: u32 = 1;

    pub fn is_one(text: &str) -> bool {
        let has = |field: &str| text.contains(&format!("\"{field}\""));
        text.trim_start().starts_with('{') && (has("estimator-lab-lesson") || (has("steps") && has("question")))
    }

    pub fn write(&self) -> String {
        serde_json::to_string_pretty(&Self { version: Self::VERSION, ..self.clone() })
            .expect("strings always serialise")
    }

    /// Reads a lesson that may be unfinished.
    pub fn read_draft(text: &str) -> Outcome<Self> {
        check_size(text.len())?;
        let lesson: Self = format::read(text, Self::VERSION, |error| note!("damaged-file.lesson", error.to_string()))?;
        match lesson.steps.len() {
            1..=Self::MOST_STEPS => Ok(lesson),
            count => Err(note!("damaged-file.steps", count, Self::MOST_STEPS)),
        }
    }

    pub fn read(text: &str) -> Outcome<Self> {
        let lesson = Self::read_draft(text)?;
        lesson.check()?;
        Ok(lesson)
    }

    /// Whether somebody else could follow it.
    pub fn check(&self) -> Outcome<()> {
        self.steps
            .iter()
            .enumerate()
            .try_for_each(|(place, step)| self.check_step(step).map_err(|fault| in_step(place, fault)))
    }

    fn check_step(&self, step: &Step) -> Outcome<()> {
        let scene = step.scene();
        let settings = scene.settings()?;
        let has_data = !scene.page(PageKey::Table).is_empty() || self.data.contains_key(scene.page(PageKey::DataId));
        if is_own(&settings) && !has_data {
            return Err(note!("no-data.lesson"));
        }
        let Some(ask) = &step.ask else { return Ok(()) };
        scene.with(Scene::parse(&ask.at).entries().iter().cloned()).settings()?;
        ask.check(settings.lab)
    }

    /// The ids of the user's data that the steps are on.
    pub fn data_ids(&self) -> Vec<String> {
        crate::stats::numeric::distinct(self.steps.iter().filter_map(|step| Some(step.scene().own_data()?.to_owned())))
    }

    /// Of a workbook, only the sheets that the steps use go along.
    pub fn enclose(&mut self, Supplied { id, document }: &Supplied) {
        let scenes = self.steps.iter().map(Step::scene).filter(|scene| scene.own_data() == Some(id));
        let used: Vec<_> = scenes.filter_map(|scene| document.sheet(scene.written(&SHEET))).collect();
        let sheets = document.sheets.iter().filter(|sheet| used.contains(sheet)).cloned().collect();
        self.data.insert(id.clone(), Document { sheets });
    }

    /// Takes the data out, for the browser to keep. The steps then name them by the ids that they have here.
    pub fn unload(&mut self) -> Vec<Supplied> {
        let arrived: Vec<(String, Supplied)> =
            std::mem::take(&mut self.data).into_iter().map(|(id, document)| (id, Supplied::new(document))).collect();
        for step in &mut self.steps {
            let scene = step.scene();
            if let Some((_, own)) = arrived.iter().find(|(id, _)| scene.own_data() == Some(id)) {
                step.link = scene.naming_data(&own.id).link();
            }
        }
        arrived.into_iter().map(|(_, own)| own).collect()
    }
}
