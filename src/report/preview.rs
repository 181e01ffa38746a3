//! The top of a table as it was read.

use serde::{Deserialize, Serialize};

use crate::data::keys::SHEET;
use crate::data::{Selection, Table};
use crate::setting::Roles;
use crate::text::Change;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub sheets: Vec<String>,
    pub sheet: String,
    pub has_header: bool,
    pub names: Vec<String>,
    pub numeric: Vec<usize>,
    pub selection: Option<Selection>,
    pub top: Vec<Vec<String>>,
    pub rows: usize,
    pub used: usize,
}

impl Preview {
    pub fn show(&mut self, table: &Table) {
        let start_of = |row, column| table.cell(row, column).chars().take(24).collect();
        let cells = |row| (0..table.names.len()).map(|column| start_of(row, column)).collect();
        self.top = (0..table.rows().min(5)).map(cells).collect();
        self.names.clone_from(&table.names);
        self.numeric.clone_from(&table.numeric);
        self.has_header = table.has_header;
        self.rows = table.rows();
    }

    /// The sheet and the columns in use, whether the link names them or left them to the lab.
    pub fn in_use(&self, roles: Roles) -> Vec<Change> {
        let mut changes = vec![SHEET.to(self.sheet.clone())];
        if let Some(selection) = &self.selection {
            changes.extend(selection.stated(roles, &self.names));
        }
        changes
    }
}
