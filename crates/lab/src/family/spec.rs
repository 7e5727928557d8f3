//! The syntax of a spec: `family:values,key=value,...`.

use std::str::FromStr;

use antipode_search::Budget;

use super::registry::Extras;
use crate::error::{Error, Place, named, printable};
use crate::files::narrow;
use crate::text::Text;

/// What a user has said of a puzzle or a game: a spec such as `hanoi:8,pegs=4`, or a file.
///
/// Its values and options are in lower case and without spaces, and each option is one that the
/// family has declared.
#[derive(Clone)]
pub struct Spec {
    pub(super) source: Text,
    values: Vec<String>,
    pub(crate) options: Vec<(String, String)>,
    /// The family's example, and each of its keys with its values.
    example: &'static str,
    declared: Vec<(&'static str, &'static str)>,
    pub(crate) pattern: Option<Text>,
    pub(crate) goal: Option<Text>,
    pub(super) extras: Option<Extras>,
    pub(crate) budget: Budget,
}

/// The name of the family, and all that follows its colon.
pub(super) fn split(spec: &str) -> (String, String) {
    let spec = narrow(spec);
    let (family, rest) = spec.split_once(':').unwrap_or((&spec, ""));
    (family.trim().to_lowercase(), rest.to_owned())
}

fn whole_number<T: FromStr>(text: &str, what: &str) -> Result<T, Error> {
    let text = text.trim();
    text.parse().map_err(|_| match !text.is_empty() && text.bytes().all(|c| c.is_ascii_digit()) {
        true => {
            Error::limit(format!("{what} is too large to count in {} bits", 8 * size_of::<T>()))
        }
        false => {
            Error::bad_input(format!("{what} must be a whole number, not `{}`", printable(text)))
        }
    })
}

impl Spec {
    /// One whose text is the family's to read.
    pub(super) fn unparsed(source: Text, budget: &Budget) -> Self {
        let (values, options, declared, budget) = (vec![], vec![], vec![], budget.clone());
        Spec {
            source,
            values,
            options,
            example: "",
            declared,
            pattern: None,
            goal: None,
            extras: None,
            budget,
        }
    }

    pub(super) fn parsed(
        mut self,
        example: &'static str,
        declared: &[(&'static str, &'static str)],
    ) -> Result<Self, Error> {
        (self.example, self.declared) = (example, declared.to_vec());
        let text = self.source.text.to_lowercase().replace('×', "x");
        let keys: Vec<&str> = declared.iter().map(|(key, _)| *key).collect();
        let mut strays = Vec::new();
        for item in text.split(',').map(str::trim).filter(|_| !text.trim().is_empty()) {
            match item.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
                Some((key, _)) if self.option(key).is_some() => {
                    return Err(Error::bad_input(format!("`{}` is given twice", printable(key))));
                }
                Some((key, value)) => {
                    self.options.push((named("option", key, &keys)?.to_owned(), value.to_owned()))
                }
                None if self.options.is_empty() => self.values.push(item.to_owned()),
                None => strays.push((self.options.len() - 1, item)),
            }
        }
        self.place(&strays)?;
        Ok(self)
    }

    /// Gives out the values that stand after an option, each with that option's number.
    fn place(&mut self, strays: &[(usize, &str)]) -> Result<(), Error> {
        let has_sizes = !self.values.is_empty();
        for &(number, item) in strays {
            let (key, value) = &self.options[number];
            let is_list = self.choices(key).iter().any(|example| example.contains('+'));
            let has_commas = is_list && !self.source.text.contains('+');
            if has_sizes && has_commas {
                self.options[number].1 += &format!("+{item}");
            } else if !has_sizes && (!has_commas || strays.len() == 1) {
                self.values.push(item.to_owned());
            } else {
                let joined = if is_list {
                    format!("write `{key}={value}+{item}`")
                } else {
                    format!("`{key}` takes only one")
                };
                return Err(Error::bad_input(printable(&format!(
                    "`{item}` may be a size or a further value of `{key}`; a size goes before the options, and otherwise {joined}"
                ))));
            }
        }
        Ok(())
    }

    fn misworded(&self, what: &str) -> Error {
        Error::bad_input(format!("write {what} as in `{}`", self.example))
    }

    /// Its values, of which there must be at least one: `8,5,3`. `what` names one in messages.
    pub fn numbers<T: FromStr>(&self, what: &str) -> Result<Vec<T>, Error> {
        if self.values.is_empty() {
            return Err(self.misworded("the sizes"));
        }
        self.values.iter().map(|value| whole_number(value, what)).collect()
    }

    /// The `N` sizes of its one value, such as `8` or `6x6x1`. With `N` = 0 it must have no value.
    pub fn sizes<const N: usize>(&self) -> Result<[usize; N], Error> {
        let parts: Vec<&str> = self.values.iter().flat_map(|value| value.split('x')).collect();
        if self.values.len() > 1 || parts.len() != N {
            return Err(self.misworded("the size"));
        }
        let sizes = parts.into_iter().map(|part| whole_number(part, "the size"));
        Ok(sizes.collect::<Result<Vec<_>, _>>()?.try_into().expect("they were counted"))
    }

    /// The meaning of its one value, which is one of some words.
    pub fn word<T: Copy>(&self, what: &str, meanings: &[(&str, T)]) -> Result<T, Error> {
        let [value] = &self.values[..] else { return Err(self.misworded(&format!("the {what}"))) };
        let found = meanings.iter().find(|(name, _)| name == value).map(|(_, meaning)| *meaning);
        found.ok_or_else(|| {
            Error::unknown(what, value, &Vec::from_iter(meanings.iter().map(|m| m.0)))
        })
    }

    /// The value of an option, if it was given. For a file, those are `moves`, `metric`, `chain` and `abstraction`.
    pub fn option(&self, key: &str) -> Option<&str> {
        self.options.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    fn choices(&self, key: &str) -> Vec<&'static str> {
        let values = self.declared.iter().filter(|(name, _)| *name == key);
        values.flat_map(|(_, values)| values.split('|')).collect()
    }

    /// The value of an option, or else its default. It fails if there is neither.
    pub fn value(&self, key: &str) -> Result<&str, Error> {
        let choices = self.choices(key);
        let default = (choices.len() > 1).then(|| choices[0]);
        self.option(key).or(default).ok_or_else(|| {
            Error::bad_input(format!("`{key}` is missing; write it as in `{}`", self.example))
        })
    }

    /// The same as a whole number.
    pub fn number<T: FromStr>(&self, key: &str) -> Result<T, Error> {
        whole_number(self.value(key)?, key)
    }

    /// The same as a list of whole numbers: `1+2+3`.
    pub fn list<T: FromStr>(&self, key: &str) -> Result<Vec<T>, Error> {
        let (list, what) = (self.value(key)?, format!("each item of {key}"));
        list.split('+').filter(|_| !list.is_empty()).map(|item| whole_number(item, &what)).collect()
    }

    /// The meaning of an option's value, given those of all its declared values in their order.
    pub fn choice<T: Copy>(&self, key: &str, meanings: &[T]) -> Result<T, Error> {
        let (value, choices) = (self.value(key)?, self.choices(key));
        let found = choices.iter().zip(meanings).find(|(name, _)| **name == value);
        found
            .map(|(_, meaning)| *meaning)
            .ok_or_else(|| Error::unknown(&format!("value of {key}"), value, &choices))
    }

    /// The contents of the file, or all that follows the colon as it was typed.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// For a file, the text of `--pattern` and where it is from.
    pub fn pattern(&self) -> Option<(&str, &Place)> {
        self.pattern.as_ref().map(|pattern| (&pattern.text[..], &pattern.origin))
    }

    /// For a file with no `--pattern`, the same of a single `--to`, which may stand for one.
    pub fn goal(&self) -> Option<(&str, &Place)> {
        self.goal.as_ref().map(|goal| (&goal.text[..], &goal.origin))
    }

    /// The limits on building the puzzle.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }
}
