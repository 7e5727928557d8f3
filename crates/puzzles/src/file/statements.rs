//! Generators as GAP, SymPy, Sage and CayleyPy write and print them: assignments, lists, products,
//! one-line notation, and a `Group(…)`. Other statements are read past, unless a generator needs them.

use std::collections::{HashMap, HashSet};

use antipode_groups::Permutation;

use super::listed::{self, Generator, Listed};
use crate::messages::{at_line, quoted};
use crate::written::{MAX_NESTING, open_brackets};
use crate::{Error, invalid, too_large};

const GROUPS: [&str; 4] = ["Group", "GroupWithGenerators", "GroupByGenerators", "PermutationGroup"];
const PROMPTS: [&str; 6] = ["gap>", ">>>", "sage:", "....:", "...", ">"];
/// The words of statements that change values in ways that are not followed here.
const UNFOLLOWED: [&str; 9] =
    ["for", "while", "repeat", "if", "Add", "Append", "Remove", "append", "extend"];
/// The most points, over all the permutations that are made on the way.
const MAX_WORK: usize = 1 << 27;

#[derive(Clone)]
enum Value {
    Number(usize),
    Permutation(Listed),
    List(Vec<Item>),
    Group(Vec<Generator>),
}

#[derive(Clone)]
struct Item {
    name: Option<String>,
    line: usize,
    value: Value,
}

/// Whether a text is more than a plain list of cycles.
pub(super) fn is_program(text: &str) -> bool {
    let code: String = text
        .lines()
        .flat_map(|line| line.split('#').take(1))
        .flat_map(str::split_whitespace)
        .collect();
    let has_line = code.split('[').skip(1).any(|rest| rest.starts_with(char::is_numeric));
    let is_bare_line = code.starts_with(char::is_numeric)
        && !code.contains(['(', '='])
        && code.chars().all(|c| c.is_numeric() || c == ',');
    has_line
        || is_bare_line
        || [":=", "Group", "Perm", "\\", "(0"].iter().any(|mark| code.contains(mark))
}

/// Each statement with its first line, without prompts, comments and continuation marks.
fn statements(text: &str, is_gap: bool) -> Vec<(usize, String)> {
    let (mut all, mut depth, mut joined) = (vec![(1, String::new())], 0, 0);
    for (line, number) in text.lines().zip(1..) {
        let line = PROMPTS
            .iter()
            .find_map(|prompt| line.trim_start().strip_prefix(prompt))
            .unwrap_or(line);
        let line = line.split('#').next().unwrap_or_default().trim_end().replace(['"', '\''], " ");
        let line = line.replace("Permutation Group with generators", "");
        for part in line.split_inclusive(';') {
            depth += open_brackets(part) + part.matches('{').count() as i64
                - part.matches('}').count() as i64;
            all.last_mut().expect("there is one").1 += part.trim_end_matches([';', '\\']);
            if part.ends_with(';') {
                (depth, joined) = (0, 0);
                all.push((number, String::new()));
            }
        }
        joined += 1;
        if !line.ends_with('\\') {
            all.last_mut().expect("there is one").1 += &"\n".repeat(std::mem::take(&mut joined));
            all.extend((depth <= 0 && !is_gap).then(|| (number + 1, String::new())));
        }
    }
    all.retain(|(_, text)| !text.trim().is_empty());
    all
}

impl Item {
    fn numbers(&self) -> Option<Vec<usize>> {
        let Value::List(items) = &self.value else { return None };
        items
            .iter()
            .map(|item| if let Value::Number(number) = item.value { Some(number) } else { None })
            .collect()
    }

    /// A permutation, a line of numbers, or as in Sage a list of the cycles of one.
    fn permutation(&self, is_bare: bool) -> Result<Listed, Error> {
        at_line(
            self.line,
            match (&self.value, self.numbers()) {
                (Value::Permutation(listed), _) => Ok(listed.clone()),
                (_, Some(entries)) => Listed::of_line(&entries, is_bare),
                (Value::List(cycles), _) => {
                    cycles.iter().try_fold(Listed::of_cycles(&[])?, |all, cycle| {
                        let next = cycle.numbers().filter(|_| !is_bare).map_or_else(
                            || cycle.permutation(is_bare),
                            |points| Listed::of_cycles(&[points]),
                        )?;
                        Ok(all.combined(&next, Permutation::then))
                    })
                }
                _ => Err(Error::Invalid("expected a permutation".into())),
            },
        )
    }

    /// The items of a list, or else itself alone.
    fn generators(&self, is_bare: bool) -> Result<Vec<Generator>, Error> {
        let one = |item: &Item| Ok((item.name.clone(), item.line, item.permutation(is_bare)?));
        match &self.value {
            Value::Group(generators) => Ok(generators.clone()),
            Value::List(items) if self.numbers().is_none() || items.is_empty() => {
                items.iter().map(one).collect()
            }
            _ => Ok(vec![one(self)?]),
        }
    }

    fn size(&self) -> usize {
        match &self.value {
            Value::Number(_) => 8,
            Value::Permutation(listed) => listed.effect.len() + 8,
            Value::List(items) => items.iter().map(Item::size).sum::<usize>() + 8,
            Value::Group(generators) => {
                generators.iter().map(|(.., one)| one.effect.len() + 8).sum()
            }
        }
    }
}

#[derive(Default)]
struct Parser<'a> {
    rest: &'a str,
    line: usize,
    known: HashMap<String, Result<Item, Error>>,
    work: usize,
    is_gap: bool,
}

impl<'a> Parser<'a> {
    fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        let blank = &rest[..rest.len() - rest.trim_start().len()];
        (self.line, self.rest) = (
            self.line + taken.matches('\n').count() + blank.matches('\n').count(),
            rest.trim_start(),
        );
        taken
    }

    fn eat(&mut self, sign: &str) -> bool {
        self.rest.starts_with(sign) && !self.advance(sign.len()).is_empty()
    }

    fn word_length(&self) -> usize {
        self.rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(self.rest.len())
    }

    fn word(&mut self) -> &'a str {
        self.advance(self.word_length())
    }

    fn expected<T>(&self, what: &str) -> Result<T, Error> {
        let found = self.rest.lines().next().map_or("the end of the statement".into(), quoted);
        invalid!("line {}: expected {what}, but found {found}", self.line)
    }

    fn is_at_cycle(&self) -> bool {
        self.rest.strip_prefix('(').is_some_and(|rest| {
            rest.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == ')')
        })
    }

    fn cycles(&mut self) -> Result<Listed, Error> {
        let (mut cycles, mut seen) = (Vec::new(), HashSet::new());
        while self.is_at_cycle() && self.eat("(") {
            let (mut cycle, line) = (Vec::new(), self.line);
            while !self.eat(")") {
                if self.word_length() == 0 {
                    return self.expected("a point or `)`");
                }
                let line = self.line;
                let point = at_line(line, listed::point(self.word()))?;
                if !seen.insert(point) {
                    return at_line(line, Err(listed::repeated(point)));
                }
                cycle.push(point);
                self.eat(",");
            }
            if let (true, &[point @ (10..)]) = (self.is_gap, &cycle[..]) {
                return at_line(line, Err(listed::lone(&point.to_string())));
            }
            cycles.push(cycle);
        }
        at_line(self.line, Listed::of_cycles(&cycles))
    }

    /// The name before `:=`, `=` or `:`, if there is one.
    fn name(&mut self) -> Option<String> {
        let is_named = self.rest[self.word_length()..].trim_start().starts_with([':', '='])
            && self.word_length() > 0;
        let name = is_named.then(|| self.word().to_owned())?;
        self.eat(":");
        self.eat("=");
        Some(name)
    }

    /// Items, each perhaps with a name, up to a closing bracket or, for the empty one, the end.
    fn items(&mut self, closing: &str, depth: usize) -> Result<Vec<Item>, Error> {
        let mut items = Vec::new();
        while !(self.eat(closing) || closing.is_empty() && self.rest.is_empty()) {
            let (name, item) = (self.name(), self.product(depth + 1)?);
            items.push(Item { name: name.or(item.name), ..item });
            self.eat(",");
        }
        Ok(items)
    }

    fn product(&mut self, depth: usize) -> Result<Item, Error> {
        let mut item = self.power(depth)?;
        while self.eat("*") {
            let product = item
                .permutation(true)?
                .combined(&self.power(depth)?.permutation(true)?, Permutation::then);
            item = self.made(item.line, Value::Permutation(product))?;
        }
        Ok(item)
    }

    fn power(&mut self, depth: usize) -> Result<Item, Error> {
        let item = self.atom(depth)?;
        if !(self.eat("^") || self.eat("**")) {
            return Ok(item);
        }
        let (mut base, sign) = (item.permutation(true)?, if self.eat("-") { -1 } else { 1 });
        match self.atom(depth)? {
            Item { value: Value::Number(times), .. } => {
                base.effect = base.effect.power(sign * times as i64)
            }
            other if sign == 1 => {
                base = base.combined(&other.permutation(true)?, Permutation::conjugate)
            }
            _ => return self.expected("a number after `^-`"),
        }
        self.made(item.line, Value::Permutation(base))
    }

    fn made(&mut self, line: usize, value: Value) -> Result<Item, Error> {
        let item = Item { name: None, line, value };
        self.work += item.size();
        if self.work > MAX_WORK {
            too_large!(
                "line {line}: the permutations are past the limit of {MAX_WORK} points in all"
            );
        }
        Ok(item)
    }

    fn atom(&mut self, depth: usize) -> Result<Item, Error> {
        let line = self.line;
        let value = if depth > MAX_NESTING {
            too_large!("line {line}: brackets are nested past the limit of {MAX_NESTING}");
        } else if self.is_at_cycle() {
            Value::Permutation(self.cycles()?)
        } else if let Some((_, closing)) = [("[", "]"), ("{", "}"), ("<", ">"), ("(", ")")]
            .into_iter()
            .find(|pair| self.eat(pair.0))
        {
            match (closing, self.items(closing, depth)?) {
                (")", mut items) if items.len() == 1 => return Ok(items.remove(0)),
                (_, items) => Value::List(items),
            }
        } else {
            match self.word() {
                "" => return self.expected("a cycle, a list or a name"),
                word if word.bytes().all(|c| c.is_ascii_digit()) => {
                    Value::Number(at_line(line, listed::point(word))?)
                }
                // SymPy's cycles count from 0.
                "Permutation" if self.is_at_cycle() => {
                    Value::Permutation(Listed { first: Some(0), ..self.cycles()? })
                }
                word if self.eat("(") => self.call(word, line, depth)?,
                word => {
                    let unknown = || {
                        Error::Invalid(format!(
                            "line {line}: {} is not a point, and has no value",
                            quoted(word)
                        ))
                    };
                    let item = self.known.get(word).ok_or_else(unknown)?.clone()?;
                    return Ok(Item {
                        name: Some(word.to_owned()),
                        ..self.made(item.line, item.value)?
                    });
                }
            }
        };
        self.made(line, value)
    }

    fn call(&mut self, function: &str, line: usize, depth: usize) -> Result<Value, Error> {
        let is_known = GROUPS.contains(&function)
            || ["Permutation", "PermList", "Inverse", "array", "tensor"].contains(&function);
        if !is_known {
            invalid!(
                "line {line}: {} is not run here; list the generators themselves",
                quoted(function)
            );
        }
        let arguments = self.items(")", depth)?;
        Ok(match (function, &arguments[..]) {
            ("array" | "tensor", [list, ..]) => list.value.clone(),
            ("Permutation" | "PermList", [line, ..]) => {
                Value::Permutation(line.permutation(false)?)
            }
            ("Inverse", [one]) => {
                let listed = one.permutation(true)?;
                Value::Permutation(Listed { effect: listed.effect.inverse(), ..listed })
            }
            _ => Value::Group(
                arguments
                    .iter()
                    .map(|item| item.generators(false))
                    .collect::<Result<Vec<_>, _>>()?
                    .concat(),
            ),
        })
    }
}

/// The generators of the last group, or else of the last list of them, or else all the permutations.
pub(super) fn generators(text: &str) -> Result<Vec<Generator>, Error> {
    let is_gap = text.contains(":=") && text.contains(';');
    let (statements, mut parser) =
        (statements(text, is_gap), Parser { is_gap, ..Parser::default() });
    let (mut items, mut failure, mut unfollowed) = (Vec::<Item>::new(), None, None);
    for (line, text) in &statements {
        (parser.rest, parser.line) = (text, *line);
        parser.advance(0);
        let (line, name) = (parser.line, parser.name());
        let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        unfollowed =
            unfollowed.or(words.find(|word| UNFOLLOWED.contains(word)).map(|word| (line, word)));
        // As in `Size(Group(a, b))`.
        let group = GROUPS
            .iter()
            .filter_map(|group| parser.rest.find(&format!("({group}(")).filter(|_| name.is_none()))
            .min();
        let found = match group {
            Some(start) => {
                parser.advance(start + 1);
                parser.product(0).map(|item| vec![item])
            }
            None => {
                let is_needed = GROUPS.contains(&&parser.rest[..parser.word_length()])
                    || parser.rest.starts_with(['(', '[', '{']) && !is_gap
                    || parser.is_at_cycle();
                match parser.items("", 0) {
                    Err(error) if is_needed || matches!(error, Error::TooLarge(_)) => {
                        return Err(error);
                    }
                    found => found,
                }
            }
        };
        // Numbers with no brackets are one line.
        let found = found.map(|all| {
            match all.iter().all(|item| matches!(item.value, Value::Number(_))) && all.len() > 1 {
                true => vec![Item { name: None, line, value: Value::List(all) }],
                false => all,
            }
        });
        match found {
            Ok(mut found) => {
                found
                    .iter_mut()
                    .take(1)
                    .for_each(|first| first.name = name.clone().or(first.name.take()));
                parser.known.extend(
                    found.iter().filter_map(|item| Some((item.name.clone()?, Ok(item.clone())))),
                );
                items.extend(found);
            }
            Err(error) => {
                let is_aside = name.is_none()
                    && (is_gap || text.contains("import ") || text.contains("print"));
                failure = failure.or(Some((line, error.clone())).filter(|_| !is_aside));
                parser.known.extend(name.map(|name| (name, Err(error))));
            }
        }
    }
    let is_list = |item: &&Item| match &item.value {
        Value::List(all) => {
            !all.is_empty()
                && all.iter().all(|one| {
                    matches!(one.value, Value::Permutation(_)) || !is_gap && one.numbers().is_some()
                })
        }
        _ => false,
    };
    let group = items.iter().rfind(|item| matches!(item.value, Value::Group(_)));
    let chosen = group.or_else(|| items.iter().rfind(is_list));
    let last_line = chosen.map_or(usize::MAX, |item| item.line);
    if let Some((line, word)) = unfollowed.filter(|&(line, _)| line <= last_line) {
        invalid!("line {line}: `{word}` is not run here; list the generators themselves");
    } else if let Some((_, error)) =
        failure.filter(|(line, _)| chosen.is_none() || (group.is_none() && *line > last_line))
    {
        return Err(error);
    }
    let has_permutations = items.iter().any(|item| matches!(item.value, Value::Permutation(_)));
    let is_generator = |item: &&Item| {
        matches!(item.value, Value::Permutation(_))
            || matches!(item.value, Value::List(_)) && !(is_gap && has_permutations)
    };
    let all =
        chosen.into_iter().chain(items.iter().filter(|_| chosen.is_none()).filter(is_generator));
    let mut generators =
        all.map(|item| item.generators(true)).collect::<Result<Vec<_>, _>>()?.concat();
    let mut names = HashSet::new();
    generators
        .iter_mut()
        .for_each(|(name, ..)| *name = name.take().filter(|name| names.insert(name.clone())));
    Ok(generators)
}
