//! The screens of lessons: their list, a step for the student, the editor, and the answers of a student or a class.

pub mod adding;
mod ask_editor;
pub mod asking;
pub mod class;
mod draft;
pub mod editor;
pub mod hand_in;
pub mod index;
pub mod panel;
pub mod sharing;
pub mod student;
mod thumbnails;
