//! The settings that say where the data come from, and how they are read.

use tables::Format;
use tables::moment::{DateOrder, TimeUnit};

use super::examples::{EXAMPLES, Example};
use super::lines::Lines;
use super::{Corrections, DecimalMark, Dialect, Formula, Layout, MOST_ROWS, Order, Separator, Transform};
use crate::setting::{Control, DataKind, Group, Key, Kind, Quantity, Roles, Scope, Setting, Settings, Words};
use crate::stats::random::Streams;
use crate::stats::weights::WeightKind;
use crate::text::Outcome;
use crate::words;

words!(impl Separator {
    Comma = "comma", Semicolon = "semicolon", Tab = "tab", Pipe = "pipe", Spaces = "spaces", None = "none",
});
words!(impl DecimalMark { Dot = "dot", Comma = "comma" });
words!(impl Layout { Columns = "columns", Rows = "rows", List = "list", Named = "named" });
words!(impl DateOrder { DayFirst = "day-first", MonthFirst = "month-first" });
words!(impl TimeUnit { Hours = "hours", Minutes = "minutes" });
words!(impl WeightKind { Counts = "counts", Survey = "survey" });

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Generated,
    Own,
    Example(&'static Example),
}

const SOURCES: [Source; EXAMPLES.len() + 2] = {
    let mut sources = [Source::Generated; EXAMPLES.len() + 2];
    sources[1] = Source::Own;
    let mut index = 0;
    while index < EXAMPLES.len() {
        sources[index + 2] = Source::Example(&EXAMPLES[index]);
        index += 1;
    }
    sources
};

impl Source {
    const fn id(self) -> &'static str {
        match self {
            Self::Generated => "generated",
            Self::Own => "own",
            Self::Example(example) => example.id,
        }
    }

    pub fn example(self) -> Option<&'static Example> {
        if let Self::Example(example) = self { Some(example) } else { None }
    }
}

impl Words for Source {
    const ALL: &'static [Self] = &SOURCES;
    const WORDS: &'static [&'static str] = &{
        let mut words = [""; SOURCES.len()];
        let mut index = 0;
        while index < words.len() {
            words[index] = SOURCES[index].id();
            index += 1;
        }
        words
    };

    fn word(self) -> &'static str {
        self.id()
    }
}

pub fn is_generated(settings: &Settings) -> bool {
    settings.get(&SOURCE) == Source::Generated
}

pub fn is_own(settings: &Settings) -> bool {
    settings.get(&SOURCE) == Source::Own
}

pub fn is_given_sample(settings: &Settings) -> bool {
    !is_generated(settings) && settings.data_kind().is_sampled()
}

/// Whether the seed has a say in the data.
pub fn is_drawn(settings: &Settings) -> bool {
    is_generated(settings) || (is_given_sample(settings) && settings.get(&SUBSAMPLE).is_some())
}

/// A setting of the law that data are generated from.
pub const fn generating<T>(key: Key<T>) -> Key<T> {
    key.under(Group::Source).when(is_generated).replacing(Scope::Points)
}

/// A study resamples given data as they stand, so it cannot vary their columns.
pub const fn column(key: &'static str, control: Control) -> Key<String> {
    let key = Key::text(key).shown_as(control).under(Group::Source).following(Scope::Sheet);
    key.when(has_columns).varying_when(is_generated)
}

/// A picture's columns have no meaning of their own.
fn has_columns(settings: &Settings) -> bool {
    !is_generated(settings) && !is_picture(settings)
}

pub fn is_picture(settings: &Settings) -> bool {
    settings.data_kind() == DataKind::Picture
}

pub fn is_split(settings: &Settings) -> bool {
    has_columns(settings) && !settings.get(&BY).is_empty()
}

const fn of_groups<T>(key: Key<T>) -> Key<T> {
    key.under(Group::Source).folded().when(is_split).never_varying()
}

const fn reading<T>(key: Key<T>) -> Key<T> {
    key.under(Group::Reading).folded().when(is_own).following(Scope::Sheet).travelling().never_varying()
}

/// Names of columns, one a line.
const fn answers(key: &'static str) -> Key<String> {
    reading(Key::text(key)).shown_as(Control::Answers)
}

pub static SOURCE: Key<Source> = Key::choice("data").under(Group::Unlisted).replacing(Scope::Source).never_varying();
pub static SIZE: Key<usize> =
    generating(Key::count("n", "200", Quantity::count(5.0, 1e6).within(2.0, MOST_ROWS as f64)))
        .varying_when(is_generated);
pub static SEED: Key<usize> = Key::count("seed", "1", Quantity::count(0.0, 100.0).within(0.0, u32::MAX as f64))
    .under(Group::Source)
    .folded()
    .offered_as_factor(false)
    .replacing_when(Scope::Points, |settings, _| is_drawn(settings));

pub static VARIABLE: Key<String> = column("x", Control::Variable).replacing(Scope::Values);
pub static RESPONSE: Key<String> = column("y", Control::Variable).replacing(Scope::Values);
/// What else a change of them undoes is up to [`Formula::changes_to`].
pub static TERMS: Key<String> = column("x", Control::Terms).when(|_| true);
pub static FOCUS: Key<String> = Key::text("focus")
    .shown_as(Control::Focus)
    .under(Group::Source)
    .when(Formula::may_have_several)
    .replacing(Scope::Focus)
    .following(Scope::Sheet);
/// The predictor that the slope's own prior is for. Left empty, it is the one in focus.
pub static SLOPE_OF: Key<String> = Key::text("slope.of").shown_as(Control::Focus).following(Scope::Slope);
pub static PREDICT: Key<String> =
    Key::text("predict").shown_as(Control::Scenarios).under(Group::Question).following(Scope::Values);
pub static VERSUS: Key<String> = Key::text("predict.versus").under(Group::Unlisted).following(Scope::Values);
pub static WHERE: Key<String> =
    column("where", Control::Filter).folded().travelling().never_varying().replacing(Scope::Points);
pub static BY: Key<String> = column("by", Control::Split).travelling().never_varying().replacing(Scope::Points);
pub static WEIGHT: Key<String> = column("weight", Control::Weight)
    .when(is_given_sample)
    .folded()
    .travelling()
    .never_varying()
    .replacing(Scope::Points);
pub static WEIGHT_KIND: Key<WeightKind> = Key::choice("weight.kind")
    .under(Group::Source)
    .folded()
    .when(|settings| !is_generated(settings) && !settings.get(&WEIGHT).is_empty())
    .following(Scope::Sheet)
    .travelling()
    .never_varying();
pub static SUBSAMPLE: Key<Option<f64>> = Key::optional("subsample", Quantity::real(0.05, 1.0).within(1e-4, 1.0))
    .under(Group::Source)
    .folded()
    .when(is_given_sample)
    .never_varying()
    .replacing(Scope::Points)
    .following(Scope::Sheet);
pub static IN_DETAIL: Key<String> = of_groups(Key::text("by.detail")).shown_as(Control::Level).following(Scope::Points);
pub static AGAINST: Key<String> = of_groups(Key::text("by.against"))
    .shown_as(Control::Level)
    .when(|settings| is_split(settings) && settings.lab.has_posteriors)
    .following(Scope::Points);
pub static PANELS: Key<bool> = of_groups(Key::flag("by.panels", false));
/// Levels, one a line.
pub static HIDDEN_LEVELS: Key<String> = of_groups(Key::text("by.hide")).under(Group::Unlisted).following(Scope::Points);
pub const ONE_VARIABLE: Roles =
    Roles { variable: &VARIABLE, terms: None, is_regression: false, exposures: &[], second: None };
pub const REGRESSION: Roles =
    Roles { variable: &RESPONSE, terms: Some(&TERMS), is_regression: true, exposures: &[], second: None };

pub static TRANSFORM: Key<Transform> = Key::choice("transform")
    .when(|settings| !is_picture(settings))
    .under(Group::Source)
    .folded()
    .varying_when(is_generated)
    .replacing(Scope::Values)
    .following(Scope::Source);
pub static EDITS: Key<String> =
    Key::text("edits").under(Group::Unlisted).varying_when(is_generated).following(Scope::Points);

pub static SHEET: Key<String> =
    reading(Key::of_kind("sheet", Kind::Name)).under(Group::Unlisted).replacing(Scope::Sheet).following(Scope::Source);
pub static SEPARATOR: Key<Option<Separator>> = reading(Key::automatic_choice("separator"));
pub static DECIMAL: Key<Option<DecimalMark>> = reading(Key::automatic_choice("decimal"));
pub static HEADER: Key<Option<bool>> = reading(Key::automatic_choice("header"));
pub static LAYOUT: Key<Option<Layout>> = reading(Key::automatic_choice("layout"));
pub static HEADER_ROW: Key<String> = reading(Key::text("header.row")).replacing(Scope::Points);
pub static CORRECTIONS: Key<String> =
    reading(Key::text("corrections")).shown_as(Control::Answers).replacing(Scope::Points);
pub static ROWS: Key<String> = reading(Key::text("rows")).replacing(Scope::Points);
pub static SKIP: Key<String> = reading(Key::text("skip")).replacing(Scope::Points);
pub static MISSING: Key<String> = reading(Key::text("missing")).replacing(Scope::Points);
pub static HIDDEN_ROWS: Key<Option<bool>> = reading(Key::automatic_choice("hidden-rows")).replacing(Scope::Points);
pub static ORDER: Key<Option<Order>> = reading(Key::automatic_choice("order"))
    .when(|settings| is_own(settings) && settings.get(&TRANSFORM).follows_time())
    .replacing(Scope::Points);
pub static DATES: Key<Option<DateOrder>> = reading(Key::automatic_choice("dates"));
pub static TIMES: Key<Option<TimeUnit>> = reading(Key::automatic_choice("times"));
/// Names of columns, separated by commas.
pub static STACK: Key<String> = answers("stack").replacing(Scope::Values);
pub static SKIP_BAD: Key<bool> = reading(Key::flag("skip-bad", false));
pub static WITH_DOT: Key<String> = answers("decimal.dot");
pub static WITH_COMMA: Key<String> = answers("decimal.comma");
pub static WITH_BOTH_MARKS: Key<String> = answers("decimal.both");
pub static CODES_ARE_MISSING: Key<String> = answers("missing.columns");
pub static CODES_ARE_DATA: Key<String> = answers("missing.not");
/// Each line is a column and one of its codes, as in `age:99`.
pub static MISSING_IN: Key<String> = answers("missing.in").replacing(Scope::Points);
pub static CATEGORIES: Key<String> = answers("categories");
pub static SKIP_BAD_IN: Key<String> = answers("skip-bad.columns");

/// The data settings that every lab shares unchanged.
pub const COMMON: &[&Setting] = &[
    &BY.setting,
    &WHERE.setting,
    &WEIGHT.setting,
    &WEIGHT_KIND.setting,
    &IN_DETAIL.setting,
    &AGAINST.setting,
    &PANELS.setting,
    &HIDDEN_LEVELS.setting,
    &TRANSFORM.setting,
    &SUBSAMPLE.setting,
    &SEED.setting,
    &EDITS.setting,
    &SHEET.setting,
    &SEPARATOR.setting,
    &DECIMAL.setting,
    &HEADER.setting,
    &LAYOUT.setting,
    &HEADER_ROW.setting,
    &ROWS.setting,
    &SKIP.setting,
    &MISSING.setting,
    &MISSING_IN.setting,
    &HIDDEN_ROWS.setting,
    &ORDER.setting,
    &DATES.setting,
    &TIMES.setting,
    &STACK.setting,
    &SKIP_BAD.setting,
    &CORRECTIONS.setting,
    &WITH_DOT.setting,
    &WITH_COMMA.setting,
    &WITH_BOTH_MARKS.setting,
    &CODES_ARE_MISSING.setting,
    &CODES_ARE_DATA.setting,
    &SKIP_BAD_IN.setting,
    &CATEGORIES.setting,
];

pub fn dialect(settings: &Settings) -> Outcome<Dialect> {
    Ok(Dialect {
        format: Format {
            separator: settings.get(&SEPARATOR),
            decimal: settings.get(&DECIMAL),
            layout: settings.get(&LAYOUT),
        },
        header: settings.get(&HEADER),
        lines: Lines::of(settings)?,
        corrections: Corrections::parse(&settings.get(&CORRECTIONS))?,
        hidden_rows: settings.get(&HIDDEN_ROWS),
        categories: settings.get(&CATEGORIES).lines().map(str::to_owned).collect(),
        is_picture: is_picture(settings),
    })
}

pub fn streams(settings: &Settings, replication: usize) -> Streams {
    Streams { seed: settings.get(&SEED) as u64, replication: replication as u64 }
}

pub fn asks_prediction(settings: &Settings) -> bool {
    !(settings.get(&PREDICT).is_empty() && settings.get(&VERSUS).is_empty())
}
