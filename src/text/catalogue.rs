//! One language's wording of every message.

use std::collections::HashMap;

use super::message::{STRESSED, WORD};
use super::number::{show_measured, show_percent, show_rounded};
use super::{Arg, Message, show_count, show_number};

#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
pub struct Catalogue(pub HashMap<String, String>);

/// A stretch of a message in one weight of type.
#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    pub text: String,
    pub is_stressed: bool,
}

/// Whether the entry is shown only when help is asked for.
pub fn is_explanation(key: &str) -> bool {
    let own = key.rsplit(':').next().unwrap_or(key);
    ["help.", "about.", "meaning."].iter().any(|kind| own.starts_with(kind))
}

impl Catalogue {
    pub fn english() -> Self {
        serde_json::from_str(include_str!("../../assets/languages/en.json")).expect("the English catalogue is JSON")
    }

    /// A key such as `poisson:setting.between` falls back on what follows the colon.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).or_else(|| self.0.get(key.split_once(':')?.1)).map(String::as_str)
    }

    /// A word that a setting can take: in the setting's own wording, in the common one, or as the link has it.
    pub fn word_of<'a>(&'a self, setting: &str, word: &'a str) -> &'a str {
        self.get(&format!("word.{setting}.{word}")).or(self.get(&format!("word.{word}"))).unwrap_or(word)
    }

    pub fn say(&self, message: &Message) -> String {
        let mut text = String::new();
        self.fill(message, &mut |piece, _| text += piece);
        text
    }

    pub fn phrases(&self, message: &Message) -> Vec<Phrase> {
        let mut phrases: Vec<Phrase> = Vec::new();
        self.fill(message, &mut |piece, is_stressed| match phrases.last_mut() {
            Some(last) if last.is_stressed == is_stressed => last.text += piece,
            _ => phrases.push(Phrase { text: piece.to_owned(), is_stressed }),
        });
        phrases
    }

    /// Gives `write` each piece of the text, and whether it is stressed. In a template, `{0}` stands for the first
    /// argument, and `{0|row|rows}` for the word that agrees with it. Braces inside an argument stay as they are.
    fn fill(&self, message: &Message, write: &mut dyn FnMut(&str, bool)) {
        match (message.key.as_str(), &message.args[..]) {
            (WORD, [Arg::Text(setting), Arg::Text(word)]) => return write(self.word_of(setting, word), false),
            (STRESSED, [arg]) => return write(&self.show(arg), true),
            _ => {}
        }
        let mut pieces = self.get(&message.key).unwrap_or(&message.key).split('{');
        write(pieces.next().unwrap_or_default(), false);
        for piece in pieces {
            let (slot, rest) = piece.split_once('}').unwrap_or_default();
            let (index, forms) = slot.split_once('|').unwrap_or((slot, ""));
            match (index.parse().ok().and_then(|index: usize| message.args.get(index)), forms.split_once('|')) {
                (Some(count), Some((one, many))) => write(if self.show(count) == "1" { one } else { many }, false),
                (Some(Arg::Message(inner)), None) => self.fill(inner, write),
                (Some(arg), None) => write(&self.show(arg), false),
                (None, _) => write(&format!("{{{slot}}}"), false),
            }
            write(rest, false);
        }
    }

    pub fn show(&self, arg: &Arg) -> String {
        match arg {
            Arg::Number(number) => show_number(*number, 4),
            // What a solver leaves of an exact 0.
            Arg::Measured(number, uncertainty) => show_measured(*number, *uncertainty),
            Arg::Rounded(number, step) => show_rounded(*number, *step),
            Arg::Percent(share) => show_percent(*share),
            Arg::Count(count) => show_count(*count),
            Arg::Text(text) => text.clone(),
            Arg::Message(message) => self.say(message),
        }
    }
}
