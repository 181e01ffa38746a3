//! Which numeric columns measure something, and so come before indices, dates and hidden columns as a default.

use tables::cell::{self, is_number};
use tables::moment;

use super::{DecimalMark, Table};
use crate::setting::Words;
use crate::stats::numeric::{distinct, gaps, set_of, thin};
use crate::text::{Notation, SECONDS_A_DAY};

impl Table {
    /// The first of `columns`, unless a later one measures more than a few steps and it does not.
    pub(super) fn likeliest_response(&self, columns: &[usize]) -> Option<usize> {
        columns.iter().find(|&&column| self.suits_response(column)).or(columns.first()).copied()
    }

    /// The one column that is left for the response once indices, years, doses and codes are set aside.
    pub(super) fn only_possible_response(&self, columns: &[usize]) -> Option<usize> {
        let only =
            |test: &dyn Fn(usize) -> bool| match columns.iter().filter(|&&column| test(column)).collect::<Vec<_>>()[..]
            {
                [&column] => Some(column),
                _ => None,
            };
        only(&|column| self.suits_response(column)).or(only(&|column| !self.is_bookkeeping(column))).or(only(&|_| true))
    }

    fn suits_response(&self, column: usize) -> bool {
        const MOST_STEPS: usize = 6;
        let rows = thin(&self.body, 500);
        let steps = set_of(rows.iter().map(|&row| self.grid.cell(row, column)));
        let is_measured = self.words(column) == ["y"] || steps.len() > MOST_STEPS.min(rows.len() / 3);
        is_measured && !self.is_bookkeeping(column)
    }

    /// All the numeric columns, the measured ones first.
    pub fn by_preference(&self) -> Vec<usize> {
        let (bookkeeping, measured): (Vec<usize>, Vec<usize>) =
            self.numeric.iter().partition(|&&column| self.is_bookkeeping(column));
        [measured, bookkeeping].concat()
    }

    pub(super) fn measured_columns(&self) -> Vec<usize> {
        self.numeric.iter().copied().filter(|&column| !self.is_bookkeeping(column)).collect()
    }

    /// Whether it stands before another column of numbers, and only rises or only falls.
    pub(super) fn is_axis(&self, column: usize) -> bool {
        let runs_one_way = |&mark: &DecimalMark| {
            let read = |text: &str| cell::parse(text, mark).map(|number| number.value).or(moment::typed(text));
            let values: Vec<f64> = self.cells(column).take(2000).filter_map(read).collect();
            values.len() > 2 && (values.is_sorted_by(|a, b| a < b) || values.is_sorted_by(|a, b| a > b))
        };
        self.numeric.last() != Some(&column) && DecimalMark::ALL.iter().any(runs_one_way)
    }

    /// The words of the column's name, in small letters.
    fn words(&self, column: usize) -> Vec<String> {
        let words = self.names[column].split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        words.map(str::to_lowercase).collect()
    }

    pub(super) fn is_named_as_bookkeeping(&self, column: usize) -> bool {
        const NAMES: &[&str] = &[
            "id",
            "index",
            "idx",
            "no",
            "nr",
            "obs",
            "row",
            "unnamed",
            "year",
            "month",
            "date",
            "timestamp",
            "jahr",
            "datum",
            "序号",
            "编号",
            "学号",
            "年份",
            "年",
            "日期",
        ];
        let words = self.words(column);
        let last = words.last().map_or("", String::as_str);
        (words.len() == 1 && NAMES.contains(&last)) || ["id", "date"].contains(&last)
    }

    fn is_named_as_serial(&self, column: usize) -> bool {
        let words = self.words(column);
        let last = words.last().map_or("", String::as_str);
        words.first().is_some_and(|first| first == "id")
            || ["no", "nr", "number", "code"].contains(&last)
            || self.names[column].ends_with("ID")
            || ["nummer", "号"].iter().any(|ending| last.ends_with(ending))
    }

    fn is_constant(&self, column: usize) -> bool {
        let mut cells = self.cells(column).filter(|cell| is_number(cell));
        cells.next().is_some_and(|first| cells.all(|cell| cell == first))
    }

    fn is_bookkeeping(&self, column: usize) -> bool {
        let cells = self.cells(column).take(200).filter(|cell| is_number(cell));
        match self.notation(column) {
            Notation::Plain => {}
            Notation::Date => return true,
            Notation::Time => {
                return are_times_of_day(&cells.filter_map(moment::typed).collect::<Vec<_>>())
                    || self.hidden_columns.contains(&column);
            }
        }
        let is_date = |cell: &str| {
            cell.parse::<u32>()
                .is_ok_and(|n| (1800..2200).contains(&(n / 10_000)) && n / 100 % 100 <= 12 && n % 100 <= 31)
        };
        let is_whole = cells.clone().all(|cell| cell.trim_end_matches(".0").bytes().all(|byte| byte.is_ascii_digit()));
        let first_length = cells.clone().next().map_or(0, str::len);
        // Measurements of seven digits differ in length, or end in zeros.
        let has_form_of_code =
            first_length >= 7 && 2 * cells.clone().filter(|cell| cell.ends_with('0')).count() < cells.clone().count();
        let is_serial = (self.is_named_as_serial(column) || has_form_of_code)
            && first_length > 3
            && cells.clone().all(|cell| cell.len() == first_length);
        ((self.is_named_as_bookkeeping(column) || is_serial || (column == 0 && self.has_row_labels)) && is_whole)
            || cells.clone().all(is_date)
            || are_decimal_years(cells.clone())
            || self.hidden_columns.contains(&column)
            || (is_whole && follows_rows(&cells.clone().filter_map(cell::value).collect::<Vec<_>>()))
            || self.is_constant(column)
            || cell::count_up(cells)
    }
}

/// Unlike the times of a race, they come at even steps, or reach into the working day and not past midnight.
fn are_times_of_day(seconds: &[f64]) -> bool {
    let steps = gaps(seconds);
    let latest = seconds.iter().copied().fold(0.0, f64::max);
    2 * distinct(&steps).len() <= steps.len() || (7.0 * 3600.0..=SECONDS_A_DAY).contains(&latest)
}

/// Whether whole numbers only follow the rows: as ranks do, years over their months, months in their cycle, or time stamps.
fn follows_rows(values: &[f64]) -> bool {
    let steps = || values.windows(2).map(|pair| (pair[0], pair[1]));
    let are_ranks = (2..).zip(steps()).all(|(place, (from, to))| to == from || to == f64::from(place))
        && values.first() == Some(&1.0);
    let are_years = steps().all(|(from, to)| (0.0..=1.0).contains(&(to - from)) && (1600.0..2200.0).contains(&from));
    let are_stamps = steps().all(|(from, to)| 1e9 <= from && from <= to && to < 1.01 * from);
    let runs_in_cycles = steps().all(|(from, to)| to == from + 1.0 || (to <= 1.0 && from >= 4.0));
    values.len() >= 6 && (are_ranks || are_years || are_stamps || runs_in_cycles)
}

/// Whether the cells are years, most of them the same short step apart, as in 2010.042, 2010.125, 2010.208.
fn are_decimal_years<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    DecimalMark::ALL.iter().any(|&mark| {
        let years: Vec<f64> = cells.clone().filter_map(|text| Some(cell::parse(text, mark)?.value)).collect();
        let steps = || years.windows(2).map(|pair| pair[1] - pair[0]);
        let least = steps().fold(f64::INFINITY, f64::min);
        let even = steps().filter(|&step| step < 1.6 * least).count();
        least < 1.0 && 2 * even > years.len() && years.iter().all(|year| (1600.0..2200.0).contains(year))
    })
}
