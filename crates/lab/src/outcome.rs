//! The typed answers of commands, and the values that they are made of.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use antipode_search::Budget;
use antipode_search::wording::counted;
use num_bigint::BigUint;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::error::Error;
use crate::limits::Overtime;

/// The largest integer that every JSON reader holds exactly.
pub(crate) const MAX_EXACT: u64 = 1 << 53;

/// An integer as JSON: a number while that is safe, and then a decimal string.
pub(crate) fn integer(number: impl Into<BigUint>) -> Value {
    serde_json::to_value(Count(number.into())).expect("it is a number or a string")
}

/// An integer with its thousands marked.
pub(crate) fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let mut text = String::with_capacity(digits.len() / 3 * 4 + 2);
    for (index, digit) in digits.char_indices() {
        text.extend((index > 0 && (digits.len() - index).is_multiple_of(3)).then_some(','));
        text.push(digit);
    }
    text
}

/// A whole number of any size. In JSON it is a decimal string past 2^53.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Count(pub BigUint);

impl<T: Into<BigUint>> From<T> for Count {
    fn from(number: T) -> Self {
        Count(number.into())
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match u64::try_from(&self.0) {
            Ok(small) if small <= MAX_EXACT => serializer.serialize_u64(small),
            _ => serializer.collect_str(&self.0),
        }
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let digits = Value::deserialize(deserializer)?.to_string();
        digits.trim_matches('"').parse().map(Count).map_err(serde::de::Error::custom)
    }
}

/// How a command ends, which its streams may yet change.
#[derive(Default)]
pub(crate) struct Ending {
    /// Why it was cut short.
    pub(crate) stopped: Option<Error>,
    /// The limits on printing, once that has begun.
    pub(crate) budget: Option<Budget>,
    overtime: Overtime,
}

type Items<T> = dyn Iterator<Item = Result<T, Error>>;

/// A list that may be too long to hold, and so is made as it is read. It can be read once, and
/// clones share their place in it. An error ends it.
pub struct Stream<T> {
    items: Rc<RefCell<Items<T>>>,
    ending: Rc<RefCell<Ending>>,
}

impl<T: 'static> Stream<T> {
    /// With a `noun` for its items, a limit may cut it short, since it is of use in part.
    pub(crate) fn new(
        ending: &Rc<RefCell<Ending>>,
        noun: Option<&'static str>,
        items: impl Iterator<Item = Result<T, Error>> + 'static,
    ) -> Self {
        let (own, ending) = (ending.clone(), ending.clone());
        let in_time = move |(index, item): (usize, Result<T, Error>)| {
            if let Some(noun) = noun.filter(|_| index % 1024 == 1023)
                && let Ending { budget: Some(budget), overtime, .. } = &mut *own.borrow_mut()
                && let Err(stop) = overtime.check(budget)
            {
                return Err(
                    Error::from(stop).at(format!("only {} are listed", counted(index, noun)))
                );
            }
            item
        };
        Stream { items: Rc::new(RefCell::new(items.enumerate().map(in_time))), ending }
    }
}

impl<T> Stream<T> {
    /// The items up to any error, which becomes the reason that the command stopped.
    pub(crate) fn until_error(self) -> impl Iterator<Item = T> {
        let ending = self.ending.clone();
        self.map_while(move |item| item.map_err(|e| ending.borrow_mut().stopped = Some(e)).ok())
    }
}

impl<T> Clone for Stream<T> {
    fn clone(&self) -> Self {
        Stream { items: self.items.clone(), ending: self.ending.clone() }
    }
}

impl<T> Iterator for Stream<T> {
    type Item = Result<T, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.items.borrow_mut().next()
    }
}

impl<T> fmt::Debug for Stream<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[..]")
    }
}

impl<T: Serialize> Serialize for Stream<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.clone().until_error())
    }
}

/// The names of the JSON fields of a command's answer.
pub trait Fields {
    /// Each with its type as Rust writes it. There are none for a command that has a format of its own.
    fn declared() -> Vec<(&'static str, &'static str)>;

    fn names() -> Vec<&'static str> {
        Self::declared().into_iter().map(|field| field.0).collect()
    }
}

/// Declares an answer once, for Rust, for JSON, and for what an experiment may `expect`.
macro_rules! answer {
    ($($(#[$about:meta])* struct $name:ident {
        $($(#[$field_about:meta])* $field:ident: $kind:ty,)*
    })*) => {$(
        $(#[$about])*
        #[derive(Debug, Default, serde::Serialize)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_about])* pub $field: $kind,)*
        }

        impl $crate::outcome::Fields for $name {
            fn declared() -> Vec<(&'static str, &'static str)> {
                vec![$((stringify!($field), stringify!($kind))),*]
            }
        }
    )*};
}
pub(crate) use answer;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_become_strings_past_two_to_the_53() {
        assert_eq!(integer(1_u64 << 53).to_string(), "9007199254740992");
        assert_eq!(integer((1_u64 << 53) + 1).to_string(), "\"9007199254740993\"");
    }
}
