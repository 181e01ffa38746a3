//! One language's wording of every message.

use std::collections::HashMap;

use super::message::WORD;
use super::{Arg, Message, digits_to_resolve, show_count, show_number};

#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
pub struct Catalogue(pub HashMap<String, String>);

impl Catalogue {
    pub fn english() -> Self {
        serde_json::from_str(include_str!("../../assets/languages/en.json")).expect("the English catalogue is JSON")
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    /// A word that a setting can take: in the setting's own wording, in the common one, or as the link has it.
    pub fn word_of<'a>(&'a self, setting: &str, word: &'a str) -> &'a str {
        self.get(&format!("word.{setting}.{word}")).or(self.get(&format!("word.{word}"))).unwrap_or(word)
    }

    /// Fills the template in one pass, so braces inside an argument stay as they are.
    pub fn say(&self, message: &Message) -> String {
        if let (WORD, [Arg::Text(setting), Arg::Text(word)]) = (message.key.as_str(), &message.args[..]) {
            return self.word_of(setting, word).to_owned();
        }
        let mut pieces = self.get(&message.key).unwrap_or(&message.key).split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let filled = piece
                .split_once('}')
                .and_then(|(index, rest)| Some(self.show(message.args.get(index.parse::<usize>().ok()?)?) + rest));
            text += &filled.unwrap_or_else(|| format!("{{{piece}"));
        }
        text
    }

    pub fn show(&self, arg: &Arg) -> String {
        match arg {
            Arg::Number(number) => show_number(*number, 4),
            // What a solver leaves of an exact 0.
            Arg::Measured(number, uncertainty) if number.abs() < 1e-7 * uncertainty => "0".to_owned(),
            Arg::Measured(number, uncertainty) => show_number(*number, digits_to_resolve(*number, *uncertainty).max(4)),
            Arg::Count(count) => show_count(*count),
            Arg::Text(text) => text.clone(),
            Arg::Message(message) => self.say(message),
        }
    }
}
