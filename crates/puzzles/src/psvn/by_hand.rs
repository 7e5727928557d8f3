//! Reads the abstractions that a user names.

use super::abstraction::Abstraction;
use super::reader::words;
use super::space::Psvn;
use crate::messages::quoted;
use crate::{Error, invalid};

const MAX_ABSTRACTIONS: usize = 16;

/// What each value of each domain becomes, and whether each place is kept.
struct Choices<'a> {
    space: &'a Psvn,
    maps: Vec<Vec<u8>>,
    is_kept: Vec<bool>,
}

impl<'a> Choices<'a> {
    fn new(space: &'a Psvn) -> Self {
        let identity = |values: usize| (0..values).map(|value| value as u8).collect();
        let maps =
            space.0.names.domains.iter().map(|domain| identity(domain.values.len())).collect();
        Choices { space, maps, is_kept: vec![true; space.0.system.sizes.len()] }
    }

    fn domain(&self, word: &str) -> Result<usize, Error> {
        let Some(domain) = self.space.0.names.domain_named(word) else {
            invalid!("the file has no domain {}", quoted(word))
        };
        Ok(domain)
    }

    fn values(&self, domain: usize, words: &[&str]) -> Result<Vec<u8>, Error> {
        let domain = &self.space.0.names.domains[domain];
        let value = |word: &&str| match domain.value(word) {
            Some(value) => Ok(value),
            None => invalid!(
                "{} is no value of {}, which takes {}",
                quoted(word),
                quoted(&domain.name),
                domain.listed()
            ),
        };
        words.iter().map(value).collect()
    }

    fn obey(&mut self, statement: &[&str]) -> Result<(), Error> {
        let places = self.is_kept.len();
        match (&*statement[0].to_lowercase(), &statement[1..]) {
            ("project", numbers @ [_, ..]) => {
                for word in numbers {
                    match word.parse::<usize>() {
                        Ok(place) if (1..=places).contains(&place) => {
                            self.is_kept[place - 1] = false
                        }
                        _ => invalid!("{} is no place: they go from 1 to {places}", quoted(word)),
                    }
                }
            }
            ("map", [domain, words @ ..]) if words.len() >= 2 => {
                let domain = self.domain(domain)?;
                let values = self.values(domain, words)?;
                let last = values[values.len() - 1];
                values.into_iter().for_each(|value| self.maps[domain][usize::from(value)] = last);
            }
            ("projection", ["{", marks @ .., "}"]) => {
                if marks.len() != places
                    || !marks.iter().all(|mark| ["K", "k", "P", "p"].contains(mark))
                {
                    invalid!("a projection has K or P for each of the {places} places");
                }
                self.is_kept = marks.iter().map(|mark| mark.eq_ignore_ascii_case("k")).collect();
            }
            (_, ["{", words @ .., "}"]) => {
                let domain = self.domain(statement[0])?;
                if words.len() != self.maps[domain].len() {
                    invalid!(
                        "{} needs an image for each of its {} values",
                        quoted(statement[0]),
                        self.maps[domain].len()
                    );
                }
                self.maps[domain] = self.values(domain, words)?;
            }
            _ => invalid!(
                "{} is neither `project PLACE …` nor `map DOMAIN VALUE … VALUE`",
                quoted(&statement.join(" "))
            ),
        }
        Ok(())
    }
}

/// One abstraction: `project` and `map` statements, or the toolkit's `abstraction { … }`.
fn read_one(space: &Psvn, text: &str) -> Result<Abstraction, Error> {
    let words: Vec<_> = words(text).map(|(_, word)| word).collect();
    let is_verb = |word: &str| ["map", "project"].contains(&&*word.to_lowercase());
    let statements: Vec<_> = match &words[..] {
        [] => invalid!(
            "an abstraction is empty; write `project PLACE …` or `map DOMAIN VALUE … VALUE`"
        ),
        [first, "{", inner @ .., "}"] if first.eq_ignore_ascii_case("abstraction") => {
            inner.split_inclusive(|word| *word == "}").collect()
        }
        words => words.chunk_by(|_, next| !is_verb(next)).collect(),
    };
    let mut choices = Choices::new(space);
    statements.into_iter().try_for_each(|statement| choices.obey(statement))?;
    let system = &space.0.system;
    Ok(Abstraction::new(&system.sizes, |place, value| {
        choices.is_kept[place].then(|| choices.maps[system.domains[place]][usize::from(value)])
    }))
}

/// Abstractions with `|` between them.
pub(super) fn read(space: &Psvn, text: &str) -> Result<Vec<Abstraction>, Error> {
    if text.split('|').count() > MAX_ABSTRACTIONS {
        invalid!("there are more abstractions than the limit of {MAX_ABSTRACTIONS}");
    }
    text.split('|').map(|one| read_one(space, &one.replace("; ", " "))).collect()
}
