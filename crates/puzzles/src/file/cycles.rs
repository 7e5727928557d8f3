//! Permutations in cycle notation. `(1 2 3)` sends what is at 1 to 2, and `(1..3)` is the same.
//!
//! Generators either all have names, as in `a = (1 2 3)(4 5)`, and then may run over several
//! lines; or none has, and then commas, semicolons and line ends separate them. Inside `[ ]`,
//! `< >` or `Group( )` a line end does not, since GAP wraps long generators.

use std::collections::HashSet;

use super::definition::{Body, Definition, MAX_DEGREE, Role};
use super::kinds::Change;
use super::listed::{self, Generator, Listed};
use super::statements;
use crate::messages::{at_line, quoted};
use crate::{Error, invalid, too_large, written};

/// The most generators times points.
const MAX_ENTRIES: usize = 1 << 25;
const SOURCES: &str = "a bare list from 0 is read as CayleyPy reads it: point i gets what was at entry i; \
    if entry i is where point i goes, as in SymPy, write Permutation([…])";

#[derive(Default)]
struct WrittenCycles {
    name: Option<String>,
    line: usize,
    cycles: Vec<Vec<usize>>,
    points: HashSet<usize>,
}

impl WrittenCycles {
    fn add_cycle(&mut self, text: &str) -> Result<(), Error> {
        let text = Vec::from_iter(
            text.replace('…', "..")
                .replace("...", "..")
                .split("..")
                .map(|part| part.trim().to_owned()),
        )
        .join("..");
        let words = written::rows(&text).concat();
        if let [word] = words[..]
            && word.len() > 1
            && word.parse::<u64>().is_ok()
        {
            return Err(listed::lone(word));
        }
        let mut cycle = Vec::new();
        for word in words {
            for point in listed::points(word)? {
                if !self.points.insert(point) {
                    return Err(listed::repeated(point));
                }
                cycle.push(point);
            }
        }
        self.cycles.push(cycle);
        Ok(())
    }
}

/// The lines up to any `#`, joined by `separator`.
pub(super) fn without_comments(text: &str, separator: &str) -> String {
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default());
    lines.collect::<Vec<_>>().join(separator)
}

fn generators(text: &str) -> Result<Vec<Generator>, Error> {
    let written = match plain_list(text) {
        Err(_) if statements::is_program(text) => return statements::generators(text),
        written => written?,
    };
    let points = written.iter().flat_map(|one| one.cycles.iter().flatten()).max().unwrap_or(&0);
    check_size(written.len(), *points)?;
    let listed = |WrittenCycles { name, line, cycles, .. }| {
        Ok((name, line, at_line(line, Listed::of_cycles(&cycles))?))
    };
    written.into_iter().map(listed).collect()
}

pub(super) fn check_size(generators: usize, points: usize) -> Result<(), Error> {
    if generators.saturating_mul(points) > MAX_ENTRIES || points > MAX_DEGREE {
        too_large!(
            "{generators} generators on {points} points are past the limits of {MAX_DEGREE} points, and {MAX_ENTRIES} generators times points"
        );
    }
    Ok(())
}

fn plain_list(text: &str) -> Result<Vec<WrittenCycles>, Error> {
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
                    generators.push(WrittenCycles { line, ..Default::default() });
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
                generators.push(WrittenCycles { name, line, ..Default::default() });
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
    let Some(end) = generators.iter().map(|(.., one)| one.effect.len()).max() else {
        invalid!("line 1: there are no generators")
    };
    let counting_from = |first| {
        generators.iter().find(|(.., one)| one.first == Some(first)).map(|(_, line, _)| line)
    };
    if let (Some(zero), Some(one)) = (counting_from(0), counting_from(1)) {
        invalid!(
            "line {one}: this generator counts its points from 1, and one on line {zero} from 0"
        );
    }
    let lists = |kind| generators.iter().filter(move |(.., one)| one.lists_images == Some(kind));
    (definition.is_cycle_notation, definition.counts_from_zero) =
        (true, counting_from(0).is_some());
    definition.lists_images = lists(true).next().is_some();
    definition
        .remarks
        .extend(lists(false).find(|(.., one)| one.effect != one.effect.inverse()).map(|_| SOURCES));
    let first = usize::from(!definition.counts_from_zero);
    let degree = end.saturating_sub(first).max(1);
    check_size(generators.len(), degree)?;
    definition.add_set("points", degree, 1)?;
    definition.set_solved(&(0..degree).map(|label| ((label, 1), 0)).collect());
    let letters = (0..)
        .map(|number| char::from(b'a' + (number % 26) as u8).to_string().repeat(number / 26 + 1));
    let mut unused =
        letters.filter(|letter| generators.iter().all(|(name, ..)| name.as_ref() != Some(letter)));
    for (name, line, one) in &generators {
        let (name, body) = (
            name.clone().or_else(|| unused.next()).unwrap_or_default(),
            Body::Known(one.on(first, degree)),
        );
        at_line(*line, definition.add_move(&name, Role::Generator, body, *line))?;
    }
    Ok(definition)
}

/// Reads one permutation of the slots of a puzzle that has one set.
pub(super) fn changes(definition: &Definition, text: &str) -> Result<Vec<Change>, Error> {
    let (degree, own) = (definition.moduli.len(), usize::from(!definition.counts_from_zero));
    let text =
        if text.trim_start().starts_with('[') { &format!("Permutation({text})") } else { text };
    match &generators(text)?[..] {
        _ if definition.sets.len() > 1 => {
            invalid!("cycle notation is for puzzles with one set of pieces")
        }
        [(.., one)] => {
            // A whole line of images means the same from either first point.
            let first = one.lists_images.and(one.first).unwrap_or(own);
            if one.effect.len() > first + degree || one.first.is_some_and(|lowest| lowest < first) {
                let other =
                    if one.effect.len() > first + degree { one.effect.len() - 1 } else { 0 };
                invalid!("the puzzle has points {first} to {}, not {other}", first + degree - 1);
            }
            Ok(one
                .on(first, degree)
                .links()
                .map(|(slot, source)| Change { slot, source, twist: 0 })
                .collect())
        }
        _ => invalid!("expected one permutation"),
    }
}
