//! JSON values that know their lines. Each is parsed only when it is asked for, so what a reader
//! ignores may nest to any depth.

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::messages::quoted;
use crate::{Error, invalid};

pub(super) const LATE: &str =
    "line 1: JSON must begin with `{`; remove the comment or the code fence before it";

/// Whether JSON follows a comment or a code fence.
pub(super) fn begins_late(text: &str) -> bool {
    ["//", "/*", "```"].iter().any(|mark| text.trim_start().starts_with(mark))
        && text.lines().any(|line| line.trim_start().starts_with('{'))
}

#[derive(Clone, Copy)]
pub(super) struct Json<'a> {
    raw: &'a str,
    pub(super) line: usize,
}

/// The members of an object in their order, with any that are repeated.
struct OrderedMembers;

impl<'a> Visitor<'a> for OrderedMembers {
    type Value = Vec<(String, &'a RawValue)>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

impl<'a> Json<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, Error> {
        let root = serde_json::from_str::<&RawValue>(text).map_err(|error| {
            let message = error.to_string();
            let cause = message.split(" at line").next().unwrap_or_default();
            let (line, column) = (error.line(), error.column());
            Error::Invalid(format!("line {line}: not valid JSON: {cause}, at column {column}"))
        })?;
        Ok(Json { raw: text, line: 1 }.located([root])[0])
    }

    /// Parts of this value, given in order, with their lines.
    fn located(self, parts: impl IntoIterator<Item = &'a RawValue>) -> Vec<Self> {
        let (mut line, mut counted) = (self.line, 0);
        let locate = |part: &'a RawValue| {
            let offset = part.get().as_ptr().addr() - self.raw.as_ptr().addr();
            (line, counted) = (line + self.raw[counted..offset].matches('\n').count(), offset);
            Json { raw: part.get(), line }
        };
        parts.into_iter().map(locate).collect()
    }

    fn expected<T>(self, what: &str) -> Result<T, Error> {
        invalid!("line {}: expected {what}, but found {}", self.line, quoted(self.raw))
    }

    pub(super) fn is_object(self) -> bool {
        self.raw.starts_with('{')
    }

    pub(super) fn members(self) -> Result<Vec<(String, Self)>, Error> {
        let members = serde_json::Deserializer::from_str(self.raw).deserialize_map(OrderedMembers);
        let (keys, values): (Vec<String>, Vec<_>) =
            members.or_else(|_| self.expected("an object"))?.into_iter().unzip();
        let (values, mut seen) = (self.located(values), std::collections::HashSet::new());
        match keys.iter().position(|key| !seen.insert(key)) {
            Some(place) => {
                invalid!("line {}: {} is given twice", values[place].line, quoted(&keys[place]))
            }
            None => Ok(keys.into_iter().zip(values).collect()),
        }
    }

    /// The member with one of these names, in any letter case, unless it is null.
    pub(super) fn optional(self, names: &[&str]) -> Result<Option<Self>, Error> {
        let is_wanted = |(key, value): &(String, Self)| {
            value.raw != "null" && names.iter().any(|name| name.eq_ignore_ascii_case(key))
        };
        let mut found = self.members()?.into_iter().filter(is_wanted);
        match (found.next(), found.next()) {
            (Some((first, _)), Some((_, second))) => {
                invalid!("line {}: this says again what {} says", second.line, quoted(&first))
            }
            (first, _) => Ok(first.map(|(_, value)| value)),
        }
    }

    pub(super) fn required(self, names: &[&str]) -> Result<Self, Error> {
        self.optional(names)?
            .map_or_else(|| invalid!("line {}: this object has no `{}`", self.line, names[0]), Ok)
    }

    pub(super) fn items(self) -> Result<Vec<Self>, Error> {
        let items = serde_json::from_str::<Vec<&RawValue>>(self.raw);
        Ok(self.located(items.or_else(|_| self.expected("a list"))?))
    }

    pub(super) fn string(self) -> Result<String, Error> {
        serde_json::from_str(self.raw).or_else(|_| self.expected("a string"))
    }

    pub(super) fn negative(self) -> Option<i64> {
        self.raw.parse().ok().filter(|&number| number < 0)
    }

    pub(super) fn number(self) -> Result<usize, Error> {
        Ok(self.raw.parse::<u32>().or_else(|_| self.expected("a whole number below 2^32"))?
            as usize)
    }
}
