//! Permutations in cycle notation. `(1 2 3)` sends what is at 1 to 2.
//!
//! Generators either all have names, as in `a = (1 2 3)(4 5)`, and then may run over several
//! lines; or none has, and then commas, semicolons and line ends separate them. Inside `[ ]`,
//! `< >` or `Group( )` a line end does not, since GAP wraps long generators.

use antipode_groups::Permutation;

use super::definition::{Body, Definition, MAX_SET_SLOTS, Role};
use super::kinds::Change;
use crate::arrangement::list_items;
use crate::messages::{at_line, quoted};
use crate::{Error, invalid, too_large};

/// A generator as it is written.
struct WrittenCycles {
    name: Option<String>,
    line: usize,
    /// The points of each cycle, from 0.
    cycles: Vec<Vec<usize>>,
}

impl WrittenCycles {
    fn add_cycle(&mut self, text: &str) -> Result<(), Error> {
        let mut cycle = Vec::new();
        for word in list_items(text) {
            let point = match word.parse::<u64>() {
                Ok(0) | Err(_) => {
                    invalid!("{} is not a point: points are numbered from 1", quoted(word))
                }
                Ok(_) if word.len() > 1 && word == text.trim() => invalid!(
                    "the cycle {} has one point; leave it out, or separate its points with spaces",
                    quoted(word)
                ),
                Ok(point) if point > MAX_SET_SLOTS as u64 => {
                    too_large!("point {point} is past the limit of {MAX_SET_SLOTS}")
                }
                Ok(point) => point as usize - 1,
            };
            if self.cycles.iter().flatten().chain(&cycle).any(|&other| other == point) {
                invalid!(
                    "point {word} comes twice in one permutation; write it as disjoint cycles"
                );
            }
            cycle.push(point);
        }
        self.cycles.push(cycle);
        Ok(())
    }

    fn degree(&self) -> usize {
        self.cycles.iter().flatten().max().map_or(0, |point| point + 1)
    }
}

/// The lines up to any `#`, joined by `separator`.
pub(super) fn without_comments(text: &str, separator: &str) -> String {
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default());
    lines.collect::<Vec<_>>().join(separator)
}

fn generators(text: &str) -> Result<Vec<WrittenCycles>, Error> {
    let text = without_comments(text, "\n");
    let text = match text.trim_end().strip_suffix(')').zip(text.find("Group(")) {
        Some((open, start)) if text[..start].trim().is_empty() => open.replacen("Group(", "[", 1),
        _ => text,
    };
    let (mut generators, mut rest, mut line): (Vec<WrittenCycles>, _, _) =
        (Vec::new(), &text[..], 1);
    // Whether a cycle here belongs to the last generator.
    let (mut is_open, mut is_listed) = (false, false);
    while let Some(first) = rest.chars().next() {
        let is_named = generators.first().map(|generator| generator.name.is_some());
        let mut used = first.len_utf8();
        match first {
            '\n' => is_open &= is_listed || is_named == Some(true),
            ',' | ';' => is_open = false,
            '[' | '<' => (is_open, is_listed) = (false, true),
            ']' | '>' => (is_open, is_listed) = (false, false),
            _ if first.is_whitespace() => {}
            '(' => {
                let next = rest[1..].find(['(', ')']).filter(|&i| rest[1 + i..].starts_with(')'));
                let Some(end) = next else { invalid!("line {line}: a `(` has no `)`") };
                if !is_open && is_named == Some(true) {
                    invalid!("line {line}: give every generator a name, or none");
                } else if !is_open {
                    generators.push(WrittenCycles { name: None, line, cycles: Vec::new() });
                }
                let generator = generators.last_mut().expect("one is open");
                at_line(line, generator.add_cycle(&rest[1..1 + end]))?;
                (is_open, used) = (true, end + 2);
            }
            _ => {
                let sign = rest.find(['=', '(', '\n']).filter(|&end| rest[end..].starts_with('='));
                let Some(end) = sign else {
                    invalid!(
                        "line {line}: expected a cycle such as (1 2 3), or `NAME =`, but found {}",
                        quoted(rest.lines().next().unwrap_or_default())
                    );
                };
                if is_named == Some(false) {
                    invalid!("line {line}: give every generator a name, or none");
                }
                let name = Some(rest[..end].trim_end_matches(':').trim().to_owned());
                generators.push(WrittenCycles { name, line, cycles: Vec::new() });
                (is_open, used) = (true, end + 1);
            }
        }
        (line, rest) = (line + rest[..used].matches('\n').count(), &rest[used..]);
    }
    match generators.iter().find(|generator| generator.cycles.is_empty()) {
        Some(empty) => invalid!("line {}: this name has no cycles", empty.line),
        None => Ok(generators),
    }
}

pub(super) fn definition(text: &str) -> Result<Definition, Error> {
    let (generators, mut definition) = (generators(text)?, Definition::default());
    let Some(degree) = generators.iter().map(WrittenCycles::degree).max() else {
        invalid!("line 1: there are no generators")
    };
    definition.is_cycle_notation = true;
    definition.add_set("points", degree.max(1), 1)?;
    definition.set_solved(&(0..degree.max(1)).map(|label| ((label, 1), 0)).collect());
    for (number, generator) in generators.iter().enumerate() {
        let letter = char::from(b'a' + (number % 26) as u8);
        let name =
            generator.name.clone().unwrap_or_else(|| letter.to_string().repeat(number / 26 + 1));
        let body = Body::Known(Permutation::from_cycles(degree.max(1), &generator.cycles));
        at_line(generator.line, definition.add_move(&name, Role::Generator, body, generator.line))?;
    }
    Ok(definition)
}

/// Reads one permutation of the slots of a puzzle that has one set.
pub(super) fn changes(definition: &Definition, text: &str) -> Result<Vec<Change>, Error> {
    let degree = definition.moduli.len();
    match &generators(text)?[..] {
        _ if definition.sets.len() > 1 => {
            invalid!("cycle notation is for puzzles with one set of pieces")
        }
        [one] if one.degree() <= degree => {
            let change = |(slot, source)| Change { slot, source, twist: 0 };
            Ok(Permutation::from_cycles(degree, &one.cycles).links().map(change).collect())
        }
        [one] => invalid!("the puzzle has points 1 to {degree}, not {}", one.degree()),
        _ => invalid!("expected one permutation"),
    }
}
