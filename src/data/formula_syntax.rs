//! A formula as links write it: `spline(age,4),category(region,West),age:sex`.
//!
//! A name may hold any sign, so at each place the longest name that fits is taken, even where it looks like syntax.

use std::fmt;

use super::escape::{split, unescaped};
use super::keys::{RESPONSE, SOURCE};
use super::table::lacking;
use super::{Form, Formula, Frame, MOST_SLOPES, Predictor, Term};
use crate::note;
use crate::setting::{Settings, Words};
use crate::text::{Note, Outcome, opening};

const NO_TERMS: &str = "none";

/// What the link says or, for an example that is left as it opens, what the example says.
pub(super) fn stated_terms(settings: &Settings) -> String {
    let roles = settings.lab.roles;
    let named = roles.terms.map(|key| settings.get(key)).unwrap_or_default();
    match settings.get(&SOURCE).example() {
        Some(example) if roles.is_regression && named.is_empty() && settings.get(&RESPONSE).is_empty() => {
            example.terms.to_owned()
        }
        _ => named,
    }
}

struct Reader<'a> {
    rest: &'a str,
    names: &'a [String],
}

impl<'a> Reader<'a> {
    fn takes(&mut self, sign: char) -> bool {
        let after = self.rest.trim_start().strip_prefix(sign);
        self.rest = after.map_or(self.rest, str::trim_start);
        after.is_some()
    }

    /// One that is followed by one of `ends`, or by nothing.
    fn name(&mut self, ends: [char; 2]) -> Option<&'a str> {
        let fits = |name: &&String| {
            self.rest
                .strip_prefix(*name)
                .map(str::trim_start)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(ends))
        };
        let name = self.names.iter().filter(fits).max_by_key(|name| name.len())?;
        self.rest = &self.rest[name.len()..];
        Some(name)
    }

    fn unknown_name(&self, ends: [char; 2]) -> Note {
        lacking(self.names, self.rest.split(ends).next().unwrap_or_default())
    }

    fn predictor(&mut self) -> Outcome<Predictor> {
        if let Some(name) = self.name([',', ':']) {
            return Ok(Predictor::new(name, Form::Line));
        }
        let whole = self.rest;
        let called = whole.split_once('(').and_then(|(word, rest)| Some((Form::from_word(word.trim())?, rest)));
        let (form, inside) = called.ok_or_else(|| self.unknown_name([',', ':']))?;
        self.rest = inside.trim_start();
        let mut predictor = Predictor::new(self.name([',', ')']).ok_or_else(|| self.unknown_name([',', ')']))?, form);
        if (form == Form::Category || form.sizes().is_some()) && self.takes(',') {
            let argument = split(self.rest, ")")[0];
            self.rest = &self.rest[argument.len()..];
            match form.sizes().map(|sizes| sizes.limits) {
                Some(limits) => {
                    let size = argument.trim().parse().ok().filter(|&size: &usize| limits.contains(size as f64));
                    let refusal = || note!("bad-setting.term-size", predictor.to_string(), limits.high, argument);
                    predictor.size = Some(size.ok_or_else(refusal)?);
                }
                None => predictor.reference = Some(unescaped(argument)),
            }
        }
        if self.takes(')') { Ok(predictor) } else { Err(malformed(whole)) }
    }

    fn term(&mut self) -> Outcome<Term> {
        let whole = self.rest;
        let mut parts = vec![self.predictor()?];
        if self.takes(':') {
            parts.push(self.predictor()?);
        }
        if self.takes(',') || self.rest.is_empty() { Ok(Term(parts)) } else { Err(malformed(whole)) }
    }
}

fn malformed(text: &str) -> Note {
    note!("bad-setting.term", opening(text))
}

impl Formula {
    /// For columns with these `names`, of which `is_text` tells by their places those that hold no numbers.
    pub fn read(text: &str, names: &[String], is_text: impl Fn(usize) -> bool) -> Outcome<Self> {
        let is_none = text == NO_TERMS && names.iter().all(|name| name != text);
        let mut reader = Reader { rest: if is_none { "" } else { text.trim() }, names };
        let mut terms = Vec::new();
        while !reader.rest.is_empty() {
            if terms.len() == MOST_SLOPES {
                return Err(note!("bad-setting.many-columns", MOST_SLOPES));
            }
            terms.push(reader.term()?);
        }
        let has_text = |column: &str| names.iter().position(|name| name == column).is_some_and(&is_text);
        Self { terms }.with_categories(has_text)
    }

    /// A column that is a category anywhere is one everywhere, with one reference.
    fn with_categories(self, has_text: impl Fn(&str) -> bool) -> Outcome<Self> {
        let category_of = |column: &str| {
            let declared = self.parts().filter(|part| part.column == column && part.is_category());
            let declared = declared.min_by_key(|part| part.reference.is_none()).cloned();
            declared.or(has_text(column).then(|| Predictor::new(column, Form::Category)))
        };
        let needs_numbers = |part: &&Predictor| !matches!(part.form, Form::Line | Form::Category);
        if let Some(part) = self.parts().filter(needs_numbers).find(|part| category_of(&part.column).is_some()) {
            return Err(note!("bad-setting.curved-category", part.to_string(), part.column.as_str()));
        }
        Ok(self.map(|part| category_of(&part.column).unwrap_or(part.clone())))
    }

    /// The formula of a frame that was read or generated with these settings.
    pub fn of(settings: &Settings, frame: &Frame) -> Outcome<Self> {
        let names: Vec<String> = frame.predictors.iter().map(|column| column.name.clone()).collect();
        match stated_terms(settings).as_str() {
            "" => Ok(Self::of_lines(names.iter().map(String::as_str))),
            // A lone column is the response, even if it was named as a predictor.
            _ if names.is_empty() => Ok(Self::default()),
            text => Self::read(text, &names, |place| frame.predictors[place].is_category())
                .map_err(|error| error.resetting(settings.lab.roles.terms_key())),
        }
    }

    /// Whether the link names any predictor.
    pub fn is_stated(settings: &Settings) -> bool {
        !["", NO_TERMS].contains(&stated_terms(settings).as_str())
    }

    /// Whether the link may name more than one column, as far as can be told without the table.
    pub fn may_have_several(settings: &Settings) -> bool {
        let text = stated_terms(settings);
        text.split([',', ':']).skip(1).any(|part| part.contains('(') || !part.ends_with(')'))
    }

    pub fn may_have_curve(settings: &Settings) -> bool {
        let text = stated_terms(settings);
        Form::ALL.iter().any(|form| form.sizes().is_some() && text.contains(&format!("{}(", form.word())))
    }

    /// The whole formula as R writes it: `wage ~ age + category(region)`.
    pub fn explaining(&self, response: &str) -> String {
        let terms: Vec<String> = self.terms.iter().map(Term::to_string).collect();
        format!("{response} ~ {}", if terms.is_empty() { "1".to_owned() } else { terms.join(" + ") })
    }
}

impl fmt::Display for Predictor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let reference = self.reference.as_ref().map(|level| level.replace('\\', "\\\\").replace(')', "\\)"));
        match self.size.map(|size| size.to_string()).or(reference) {
            _ if self.form == Form::Line => out.write_str(&self.column),
            Some(argument) => write!(out, "{}({},{argument})", self.form.word(), self.column),
            None => write!(out, "{}({})", self.form.word(), self.column),
        }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.iter().map(Predictor::to_string).collect::<Vec<_>>().join(":"))
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let terms: Vec<String> = self.terms.iter().map(Term::to_string).collect();
        out.write_str(&if terms.is_empty() { NO_TERMS.to_owned() } else { terms.join(",") })
    }
}
