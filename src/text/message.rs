//! Messages as a catalogue key with typed arguments, and the errors and notices made of them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Arg {
    Number(f64),
    /// A value with its uncertainty, which decides how many digits are worth showing.
    Measured(f64, f64),
    /// A value rounded to the decimal place of the second number's first digit, as a sentence gives it.
    Rounded(f64, f64),
    /// A proportion, shown as a percentage.
    Percent(f64),
    Count(u64),
    /// Shown as it is. Users' words travel this way, so they are never looked up or interpreted.
    Text(String),
    Message(Message),
}

impl From<f64> for Arg {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<usize> for Arg {
    fn from(count: usize) -> Self {
        Self::Count(count as u64)
    }
}

impl From<u64> for Arg {
    fn from(count: u64) -> Self {
        Self::Count(count)
    }
}

impl From<&str> for Arg {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Arg {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Message> for Arg {
    fn from(message: Message) -> Self {
        Self::Message(message)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub key: String,
    pub args: Vec<Arg>,
}

/// A [`Message`]: its key in the catalogue, then the arguments for `{0}`, `{1}`, …
#[macro_export]
macro_rules! msg {
    ($key:expr $(, $arg:expr)* $(,)?) => {
        $crate::Message { key: String::from($key), args: vec![$($crate::Arg::from($arg)),*] }
    };
}

/// A [`Note`] whose message is `note.<key>` in the catalogue. The key up to its first dot is the public code.
#[macro_export]
macro_rules! note {
    ($key:literal $(, $arg:expr)* $(,)?) => {
        $crate::Note::new($crate::msg!(concat!("note.", $key) $(, $arg)*))
    };
}

pub(super) const WORD: &str = "word";
pub(super) const STRESSED: &str = "stressed";

impl Message {
    pub fn verbatim(text: &str) -> Self {
        msg!("verbatim", text)
    }

    /// One of the words that this setting can take.
    pub fn word(setting: &str, word: &str) -> Self {
        Self { key: WORD.to_owned(), args: vec![setting.into(), word.into()] }
    }

    /// The page sets this in bold.
    pub fn stressed(arg: impl Into<Arg>) -> Self {
        msg!(STRESSED, arg.into())
    }

    /// The same message in the words of a lab or a model, where the catalogue has any.
    pub fn in_words_of(self, context: &str) -> Self {
        Self { key: format!("{context}:{}", self.key), ..self }
    }

    /// The items as in "a, b and c".
    pub fn series(mut items: Vec<Self>) -> Self {
        let last = items.pop().unwrap_or_default();
        match items.into_iter().reduce(|earlier, next| msg!("list.comma", earlier, next)) {
            Some(others) => msg!("list.and", others, last),
            None => last,
        }
    }

    /// The items in a row, or `None` if there are none.
    pub fn list(items: impl IntoIterator<Item = Self>) -> Option<Self> {
        items.into_iter().reduce(|earlier, next| msg!("list", earlier, next))
    }
}

/// A new value for one key of a link.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub key: String,
    pub value: String,
}

/// A setting, as far as a note needs to know it.
pub trait LinkKey {
    /// The change that puts it back to its default.
    fn to_default(&self) -> Change;
}

/// A way out that the page offers as a button.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub label: Message,
    pub changes: Vec<Change>,
}

/// An error, or a notice beside a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub message: Message,
    /// The link key of the control that the note belongs beside.
    pub setting: Option<String>,
    pub fixes: Vec<Fix>,
}

pub type Outcome<T> = Result<T, Note>;

/// The codes of the notes that the app itself acts on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Code {
    BadSetting,
    Crashed,
    MissingValues,
    NoNumbers,
    SkippedRows,
    Ties,
    TooLarge,
}

impl Code {
    /// The code as results write it.
    pub fn word(self) -> &'static str {
        match self {
            Self::BadSetting => "bad-setting",
            Self::Crashed => "crashed",
            Self::MissingValues => "missing-values",
            Self::NoNumbers => "no-numbers",
            Self::SkippedRows => "skipped-rows",
            Self::Ties => "ties",
            Self::TooLarge => "too-large",
        }
    }
}

const IN_GROUP: &str = "in-group";

impl Note {
    pub fn new(message: Message) -> Self {
        Self { message, setting: None, fixes: Vec::new() }
    }

    /// The message's key after `note.`, whichever group it is said of.
    pub fn key(&self) -> &str {
        let own = match &self.message.args[..] {
            [_, Arg::Message(inner)] if self.message.key == IN_GROUP => inner,
            _ => &self.message,
        };
        own.key.strip_prefix("note.").unwrap_or_default()
    }

    pub fn code(&self) -> &str {
        self.key().split('.').next().unwrap_or_default()
    }

    pub fn is(&self, code: Code) -> bool {
        self.code() == code.word()
    }

    /// Said of one group only. Its code stays.
    pub fn in_group(self, name: &str) -> Self {
        Self { message: msg!(IN_GROUP, name, self.message), ..self }
    }

    /// Shown beside this setting's control.
    pub fn beside(self, setting: &dyn LinkKey) -> Self {
        Self { setting: Some(setting.to_default().key), ..self }
    }

    /// Shown beside this setting's control, with an offer to reset it.
    pub fn resetting(self, setting: &dyn LinkKey) -> Self {
        self.beside(setting).offer(msg!("fix.reset"), [setting.to_default()])
    }

    pub fn is_beside(&self, setting: &dyn LinkKey) -> bool {
        self.setting == Some(setting.to_default().key)
    }

    pub fn offer(mut self, label: Message, changes: impl Into<Vec<Change>>) -> Self {
        self.fixes.push(Fix { label, changes: changes.into() });
        self
    }
}

/// Shortens a user's text to what a message quotes of it.
pub fn opening(text: &str) -> String {
    text.chars().take(40).collect()
}
