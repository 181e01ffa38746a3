//! The screens of lessons: their list, a step for the student, the editor, and the page of answers.

pub mod adding;
mod ask_editor;
pub mod asking;
mod draft;
pub mod editor;
pub mod hand_in;
pub mod index;
pub mod panel;
pub mod sharing;
