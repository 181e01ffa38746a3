//! How a scene reads the user's table: its corrections, its left-out rows and the answers about its columns.

use super::Scene;
use crate::data::escape::split;
use crate::data::keys::{COMMON, CORRECTIONS, EDITS, SHEET, SKIP};
use crate::data::{Renaming, Revision};
use crate::setting::{Control, Group, Setting};

fn of_reading() -> impl Iterator<Item = &'static Setting> {
    COMMON.iter().copied().filter(|setting| setting.group == Group::Reading)
}

/// `own`, changed as `before` was changed to `after`. The items of a list are taken one by one.
fn amended(setting: &Setting, [own, before, after]: [&str; 3]) -> String {
    let separator = match setting.control {
        _ if setting.key == CORRECTIONS.key => ";",
        _ if setting.key == SKIP.key => ",",
        Control::Answers => "\n",
        _ => return if before == after { own } else { after }.to_owned(),
    };
    let [mut own, before, after] = [own, before, after].map(|list| split(list, separator));
    let added: Vec<&str> = after.iter().copied().filter(|item| !before.contains(item)).collect();
    // A correction begins with its line and its place, and a cell has only one.
    let is_replaced =
        |item: &str| added.iter().any(|new| split(new, ":").iter().take(2).eq(split(item, ":").iter().take(2)));
    own.retain(|item| !is_replaced(item) && (after.contains(item) || !before.contains(item)));
    own.extend(&added);
    own.retain(|item| !item.is_empty());
    own.join(separator)
}

impl Scene {
    pub fn is_on_sheet_of(&self, other: &Self) -> bool {
        self.own_data().is_some()
            && self.own_data() == other.own_data()
            && self.written(&SHEET) == other.written(&SHEET)
    }

    pub fn reads_as(&self, other: &Self) -> bool {
        of_reading().all(|setting| self.written(setting) == other.written(setting))
    }

    /// Whether the user has had any say in how the table is read.
    pub fn has_own_reading(&self) -> bool {
        !self.reads_as(&Self::default())
    }

    pub fn reading_as(self, other: &Self) -> Self {
        self.with(of_reading().map(|setting| setting.written_as(other.written(setting))))
    }

    /// Makes to this scene's reading the changes that lead from `before` to `after`, and no others.
    pub fn amended(self, before: &Self, after: &Self) -> Self {
        let of = |setting| amended(setting, [&self, before, after].map(|scene| scene.written(setting)));
        let changes: Vec<_> = of_reading().map(|setting| setting.written_as(of(setting))).collect();
        self.with(changes)
    }

    pub fn renamed(self, renaming: &Renaming) -> Self {
        let changes = renaming.changes(&self.lenient_settings());
        self.with(changes)
    }

    /// Moves the scene to the edited text with this id. It also gives the earlier lines whose corrections could not
    /// follow.
    pub fn revised(self, revision: &Revision, id: &str) -> (Self, Vec<usize>) {
        let (changes, lost) = revision.changes(&self.lenient_settings());
        // Edits count rows, which may have moved.
        (self.with(changes).with([EDITS.reset()]).naming_data(id), lost)
    }
}
