//! Where the rows of a table went when its text was edited, so that corrections can follow them.

use std::ops::Range;

use similar::{Algorithm, DiffOp, capture_diff_slices};
use tables::Grid;

use super::corrections::{Address, Correction, shortened};
use super::keys::{self, CORRECTIONS};
use super::{Corrections, Dialect, Lines, Renaming, Sheet, Table};
use crate::setting::Settings;
use crate::stats::numeric::thin;
use crate::text::Change;

/// Texts longer than this are not compared, since that could hold up the page.
const LONGEST: usize = 300_000;
/// This many rows are compared to tell whether two texts are one table.
const ROWS_TRIED: usize = 20;

/// The default knows nothing of the earlier text, so no row can be followed.
#[derive(Default)]
pub struct Revision {
    rows: Rows,
    renaming: Renaming,
    /// Whether the later table has a name of the earlier one, and most of its rows.
    pub keeps_table: bool,
}

#[derive(Default)]
struct Rows {
    earlier: Grid,
    later: Grid,
    unchanged: Vec<UnchangedRows>,
    /// The rows of the later grid that are new or changed.
    fresh: Vec<usize>,
}

struct UnchangedRows {
    earlier: Range<usize>,
    later_start: usize,
}

impl Rows {
    fn between(earlier: &Grid, later: &Grid) -> Self {
        let texts = |grid: &Grid| (0..grid.len()).map(|row| grid.filled(row).collect::<Vec<_>>().join("\t")).collect();
        let [before, after]: [Vec<String>; 2] = [earlier, later].map(texts);
        let mut rows = Self { earlier: earlier.clone(), later: later.clone(), ..Self::default() };
        for stretch in capture_diff_slices(Algorithm::Myers, &before, &after) {
            match stretch {
                DiffOp::Equal { old_index, new_index, len } => {
                    rows.unchanged.push(UnchangedRows { earlier: old_index..old_index + len, later_start: new_index })
                }
                changed => rows.fresh.extend(changed.new_range()),
            }
        }
        rows
    }

    /// A row that was edited or moved is the fresh one that has most of its cells, if one stands out.
    fn follow(&self, row: usize) -> Option<usize> {
        if let Some(stretch) = self.unchanged.iter().find(|stretch| stretch.earlier.contains(&row)) {
            return Some(stretch.later_start + row - stretch.earlier.start);
        }
        let cells: Vec<&str> = self.earlier.filled(row).collect();
        let shared = |other: usize| self.later.filled(other).filter(|cell| cells.contains(cell)).count();
        let most = self.fresh.iter().map(|&other| shared(other)).max()?;
        let likeliest: Vec<usize> = self.fresh.iter().copied().filter(|&other| shared(other) == most).collect();
        let is_in_place = self.earlier.len() == self.later.len() && likeliest.contains(&row);
        let found = match likeliest[..] {
            [only] => only,
            _ if is_in_place => row,
            _ => return None,
        };
        (2 * most >= cells.len().min(self.later.filled(found).count())).then_some(found)
    }

    fn follow_line(&self, line: usize) -> Option<usize> {
        let row = Some(self.earlier.row_from(line)).filter(|&row| row < self.earlier.len())?;
        Some(self.later.line(self.follow(row)?))
    }
}

impl Revision {
    /// Both sheets are read as the `settings` say, except that no line is skipped or corrected.
    pub fn between(earlier: &Sheet, later: &Sheet, settings: &Settings) -> Option<Self> {
        let dialect = keys::dialect(settings).ok()?;
        let dialect = Dialect { lines: Lines::default(), corrections: Corrections::default(), ..dialect };
        let read = |sheet: &Sheet| {
            if sheet.text.len() <= LONGEST { Table::read(&sheet.text, &sheet.hidden, &dialect).ok() } else { None }
        };
        let (earlier, later) = (read(earlier)?, read(later)?);
        let rows = Rows::between(&earlier.grid, &later.grid);
        let renaming = Renaming::between(&earlier, &later, |row| rows.follow(row));
        let tried = thin(&earlier.body, ROWS_TRIED);
        let found = tried.iter().filter(|&&row| rows.follow(row).is_some()).count();
        let shares_name = later.header.is_some() && later.names.iter().any(|name| earlier.names.contains(name));
        Some(Self { rows, renaming, keeps_table: shares_name && 4 * found >= 3 * tried.len() })
    }

    /// The same cell in the later text, with what it reads there.
    fn follow_cell(&self, at: Address) -> Option<(Address, String)> {
        let (row, column) = at.find(&self.rows.earlier)?;
        let (row, column) = (self.rows.follow(row)?, self.renaming.place(column)?);
        Some((Address::of(&self.rows.later, row, column), shortened(self.rows.later.cell(row, column))))
    }

    /// The changes that put the settings on the later text, and the earlier lines of those that could not follow.
    pub fn changes(&self, settings: &Settings) -> (Vec<Change>, Vec<usize>) {
        let mut lost = Vec::new();
        let mut followed = Corrections::default();
        for Correction { at, before, after } in Corrections::parse(&settings.get(&CORRECTIONS)).unwrap_or_default().0 {
            match self.follow_cell(at) {
                Some((at, text)) if text == before || text == after => followed = followed.with(at, &text, &after),
                _ => lost.push(at.line),
            }
        }
        let Lines { header, first, last, skipped } = Lines::of(settings).unwrap_or_default();
        let mut follow = |line: usize| {
            let later = self.rows.follow_line(line);
            if later.is_none() {
                lost.push(line);
            }
            later
        };
        let [header, first, last] = [header, first, last].map(|line| line.and_then(&mut follow));
        let lines = Lines { header, first, last, skipped: skipped.into_iter().filter_map(follow).collect() };
        let mut changes = self.renaming.changes(settings);
        changes.extend(lines.written().into_iter().chain([followed.written()]));
        (changes, lost)
    }
}
