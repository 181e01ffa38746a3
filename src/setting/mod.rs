//! Settings, and the descriptions of labs that are made of them. Nothing here computes.
//!
//! A [`Setting`] drives a control, its validation, its link key and its help. Code reads one through its [`Key`], which
//! knows the type of its value.

mod checked;
mod description;
mod family;
mod key;
mod lab;
mod measure;
mod quantity;
mod typed;
mod view;
mod words;

pub use checked::Settings;
pub use description::{Control, Group, Kind, OPEN_END, Scope, Setting, Value};
pub use family::{Family, Parametric};
pub use key::{Key, Tuned};
pub use lab::{DataKind, Estimator, Export, Lab, Preset, Roles, SHOW};
pub use measure::{Measure, Parameter, Statistic};
pub use quantity::{LARGEST, Quantity, Unit, Units};
pub use typed::{plain, read_number, split_list};
pub use view::{Offer, View};
pub use words::Words;
