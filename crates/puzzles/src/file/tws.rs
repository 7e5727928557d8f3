//! twsearch's `.tws` files, ksolve+'s `.def` files, and the states in their scramble files.

use std::iter::Peekable;

use antipode_groups::{Permutation, number_of};
use antipode_search::wording::counted;

use super::definition::{Body, Definition, Role};
use super::kinds::{Change, Kinds, Set, Written};
use crate::messages::{at_line, quoted};
use crate::written::Alg;
use crate::{Error, invalid, too_large};

const MAX_PAIRS: usize = 1 << 16;
const KEPT_PAIRS: &str =
    "only `solve` and `verify` keep to the forbidden pairs; the other commands count positions";
/// ksolve+ itself reads past these, up to their `End`.
const DEPRECATED: [&str; 2] = ["multiplicators", "parallelmoves"];
/// The keywords that show that the block before them has ended without its `End`.
const BLOCKS: &str = "solved startstate move movetransformation scramble scramblestate ignore \
                      movesequence movealias illegal block forbiddenpairs forbiddengroups";

pub(super) type WordLine<'a> = (usize, Vec<&'a str>);
type WordLines<'a> = Peekable<Box<dyn Iterator<Item = WordLine<'a>> + 'a>>;

/// The words of each line that has any, before a comment.
pub(super) fn lines(text: &str, first_line: usize) -> WordLines<'_> {
    let words = text.lines().map(|line| {
        line.split_whitespace().take_while(|word| !word.starts_with('#')).collect::<Vec<_>>()
    });
    let lines = (first_line..).zip(words).filter(|(_, words)| !words.is_empty());
    (Box::new(lines) as Box<dyn Iterator<Item = _>>).peekable()
}

fn begins_as_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit() || "?-+".contains(c))
}

fn number(word: &str) -> Result<usize, Error> {
    match word.parse::<u32>() {
        Ok(number) => Ok(number as usize),
        Err(_) if word.starts_with('?') => invalid!(
            "`?` stands for a piece only in a scramble; to ignore pieces here, give them one label"
        ),
        Err(_) => invalid!("{} is not a whole number below 2^32", quoted(word)),
    }
}

/// One set's part of a block: its pieces, and perhaps its twists.
pub(super) struct SetLines<'a> {
    pub(super) set: Set,
    pub(super) pieces: WordLine<'a>,
    pub(super) twists: Option<WordLine<'a>>,
}

impl SetLines<'_> {
    /// The numbers of the first line, counted from 0.
    fn labels(&self, first: usize) -> Result<Vec<usize>, Error> {
        let label = |word: &&str| match number(word)?.checked_sub(first) {
            Some(label) => Ok(label),
            None => invalid!(
                "pieces are numbered from 1 here; `StartState` and `MoveTransformation` number them from 0"
            ),
        };
        at_line(self.pieces.0, self.pieces.1.iter().map(label).collect())
    }

    /// The twist in each slot; `None` for `?`.
    fn twists(&self, may_ignore: bool) -> Result<Vec<Option<u8>>, Error> {
        let Some((line, words)) = &self.twists else {
            return Ok(vec![Some(0); self.set.slots.len()]);
        };
        let (set, last) = (quoted(&self.set.name), self.set.twists - 1);
        let twist = |&word: &&str| match word {
            "?" if may_ignore => Ok(None),
            // ksolve+ twists a centre that has no twists, so that a bandage feels the move.
            _ if !may_ignore && last == 0 => number(word).map(|_| Some(0)),
            _ if let Some(Ok(back)) = word.strip_prefix('-').map(number) => {
                Ok(Some((-(back as i64)).rem_euclid(self.set.twists.into()) as u8))
            }
            _ if number(word)? < self.set.twists.into() => Ok(Some(number(word)? as u8)),
            _ => invalid!("twist {word} is too large: those of set {set} are 0 to {last}"),
        };
        at_line(*line, words.iter().map(twist).collect())
    }
}

/// Reads the sets of the block that begins on line `first`, and its `End`, which the last may lack.
pub(super) fn block<'a>(
    definition: &Definition,
    lines: &mut WordLines<'a>,
    first: usize,
) -> Result<Vec<SetLines<'a>>, Error> {
    let is_numbers = |(_, words): &WordLine| begins_as_number(words[0]);
    let mut parts: Vec<SetLines> = Vec::new();
    loop {
        let Some(line) = lines.next() else {
            return if parts.is_empty() {
                invalid!("line {first}: this block has no `End`")
            } else {
                Ok(parts)
            };
        };
        let (number, word) = (line.0, line.1[0]);
        let (is_alone, is_end) = (line.1.len() == 1, word.eq_ignore_ascii_case("end"));
        let set = match definition.set(word) {
            Ok(set) if is_alone && (set.name == word || !is_end) => set.clone(),
            _ if is_alone && is_end => return Ok(parts),
            _ if is_numbers(&line) => invalid!(
                "line {number}: expected the name of a set, or `End`; a set has at most two lines of numbers"
            ),
            _ if BLOCKS.split(' ').any(|keyword| keyword == word.to_lowercase()) => {
                invalid!("line {number}: the block on line {first} has no `End`")
            }
            Err(error) if !is_end => return at_line(number, Err(error)),
            _ => invalid!("line {number}: {} must be alone on its line", quoted(word)),
        };
        if parts.iter().any(|part| part.set.name == set.name) {
            invalid!("line {number}: set {} is given twice in this block", quoted(word));
        }
        let Some(pieces) = lines.next_if(is_numbers) else {
            invalid!("line {number}: set {} needs a line of numbers after it", quoted(word))
        };
        let twists = lines.next_if(is_numbers);
        for (line, words) in [&pieces].into_iter().chain(&twists) {
            if words.len() != set.slots.len() {
                let (found, slots) =
                    (counted(words.len(), "number"), counted(set.slots.len(), "piece"));
                invalid!("line {line}: found {found}, but set {} has {slots}", quoted(word));
            }
        }
        parts.push(SetLines { set, pieces, twists });
    }
}

/// Writes the sets of a block over a position.
fn fill(mut written: Written, parts: &[SetLines], first_label: usize) -> Result<Written, Error> {
    for part in parts {
        let pieces = part.labels(first_label)?.into_iter().zip(part.twists(true)?);
        let own = &mut written[part.set.slots.clone()];
        for (piece, (label, twist)) in own.iter_mut().zip(pieces) {
            *piece = twist.map_or(((label, 1), 0), |twist| ((label, part.set.twists), twist));
        }
        let mixed = own.iter().find(|(a, _)| own.iter().any(|(b, _)| a.0 == b.0 && a.1 != b.1));
        if let Some(label) = mixed.map(|((label, _), _)| label + first_label) {
            let line = part.twists.as_ref().map_or(part.pieces.0, |line| line.0);
            invalid!("line {line}: the pieces labelled {label} must all have `?`, or none");
        }
    }
    Ok(written)
}

/// An old-style `Move` counts from 1, and lists each twist at the slot that the piece leaves.
fn permutation(
    definition: &Definition,
    parts: &[SetLines],
    is_old: bool,
) -> Result<Permutation, Error> {
    let mut effect = definition.identity();
    for part in parts {
        let (sources, twists) = (part.labels(is_old.into())?, part.twists(false)?);
        for (slot, &source) in sources.iter().enumerate() {
            let problem =
                if source >= sources.len() { "is past the end of the set" } else { "is repeated" };
            if source >= sources.len() || sources[..slot].contains(&source) {
                let (line, word) = (part.pieces.0, part.pieces.1[slot]);
                invalid!("line {line}: a move must be a permutation, but {word} {problem}");
            }
            let twist = twists[if is_old { source } else { slot }].unwrap_or(0);
            part.set.write_move(&mut effect, Change { slot, source, twist });
        }
    }
    Ok(effect)
}

struct TwsReader<'a> {
    definition: Definition,
    lines: WordLines<'a>,
    has_solved: bool,
    /// Their moves may be defined later.
    forbidden: Vec<(usize, [&'a str; 2])>,
}

impl<'a> TwsReader<'a> {
    /// The lines up to an `End`, which the last block may lack.
    fn body(&mut self) -> Vec<WordLine<'a>> {
        self.lines.by_ref().take_while(|(_, words)| !words[0].eq_ignore_ascii_case("end")).collect()
    }

    fn bandage(&mut self) -> Result<(), Error> {
        let (body, definition, mut pieces) = (self.body(), &mut self.definition, Vec::new());
        for part in body.chunks(2) {
            let [(line, name), (_, labels)] = part else {
                invalid!("line {}: a set needs a line of pieces after it", part[0].0)
            };
            let slots = at_line(*line, definition.set(name[0]))?.slots.clone();
            for word in labels {
                pieces.push(
                    slots.start
                        + usize::from(at_line(part[1].0, kind_of(definition, name[0], word))?),
                );
            }
        }
        definition.bandages.push(pieces);
        Ok(())
    }

    fn forbid_pairs(&mut self, are_groups: bool) -> Result<(), Error> {
        for (line, words) in self.body() {
            match words[..] {
                _ if self.forbidden.len() + words.len().pow(2) > MAX_PAIRS => {
                    too_large!("line {line}: the pairs are past the limit of {MAX_PAIRS}")
                }
                _ if are_groups => self
                    .forbidden
                    .extend(words.iter().flat_map(|&a| words.iter().map(move |&b| (line, [a, b])))),
                [first, second] => self.forbidden.push((line, [first, second])),
                _ => invalid!("line {line}: a forbidden pair is two moves"),
            }
        }
        Ok(())
    }

    fn statement(&mut self, line: usize, words: &[&str]) -> Result<(), Error> {
        let (definition, keyword) = (&mut self.definition, words[0].to_lowercase());
        let derived = |words: &[&str]| {
            let words = words.iter().map(|word| Alg::Word(word.to_string()));
            Body::Derived(Alg::Repeated(words.collect(), 1))
        };
        match (&keyword[..], &words[1..]) {
            ("name", _) => {}
            ("set", _) if self.has_solved || !definition.named.is_empty() => {
                invalid!("every `Set` must come before the solved state and the moves")
            }
            ("set", [name, _, _]) if begins_as_number(name) => {
                invalid!("the name of a set cannot begin as a number does")
            }
            ("set", [name, slots, twists]) => {
                definition.add_set(name, number(slots)?, number(twists)?)?
            }
            ("set", _) => invalid!("write `Set NAME PIECES ORIENTATIONS`"),
            _ if definition.sets.is_empty() => invalid!(
                "expected `Name` or `Set`, or generators such as (1 2 3), but found {}",
                quoted(words[0])
            ),
            ("solved" | "startstate", _) if self.has_solved => {
                invalid!("the solved state is given twice")
            }
            ("solved" | "startstate", []) => {
                let sets = definition.sets.iter();
                let unmoved =
                    sets.flat_map(|set| (0..set.slots.len()).map(|i| ((i, set.twists), 0)));
                let parts = block(definition, &mut self.lines, line)?;
                let solved = fill(unmoved.collect(), &parts, (keyword == "solved").into())?;
                definition.set_solved(&solved);
                self.has_solved = true;
            }
            ("move" | "movetransformation", [name]) => {
                let parts = block(definition, &mut self.lines, line)?;
                let effect = permutation(definition, &parts, keyword == "move")?;
                definition.add_move(name, Role::of(name), Body::Known(effect), line)?;
                let twists = parts
                    .iter()
                    .filter(|part| part.set.twists == 1)
                    .filter_map(|part| Some((&part.set, &part.twists.as_ref()?.1)));
                let twists = twists.flat_map(|(set, words)| set.slots.clone().zip(words));
                let marked = twists.filter(|(_, word)| word.parse() != Ok(0)).map(|(slot, _)| slot);
                definition.named.last_mut().expect("it was added").marked = marked.collect();
            }
            ("move" | "movetransformation", _) => invalid!("{} takes one name", quoted(words[0])),
            ("movealias", [name, other]) => {
                definition.add_move(name, Role::Alias, derived(&[other]), line)?
            }
            ("movealias", _) => invalid!("write `MoveAlias NEW OLD`"),
            ("movesequence", [name, moves @ ..]) if !moves.is_empty() => {
                definition.add_move(name, Role::of(name), derived(moves), line)?
            }
            ("movesequence", _) => invalid!("write `MoveSequence NEW MOVE MOVE …`"),
            ("illegal" | "block", _) if !self.has_solved => {
                invalid!("{} must come after the solved state", quoted(words[0]))
            }
            ("illegal", [set, slot, labels @ ..]) if !labels.is_empty() => {
                forbid(definition, set, number(slot)?, labels)?
            }
            ("illegal", _) => invalid!("write `Illegal SET SLOT PIECE …`"),
            ("block", []) => self.bandage()?,
            ("forbiddenpairs" | "forbiddengroups", []) => {
                self.forbid_pairs(keyword == "forbiddengroups")?
            }
            // It says only what a scramble may leave out, and here any may leave out anything.
            ("ignore", []) => drop(block(definition, &mut self.lines, line)?),
            (
                "solved" | "startstate" | "ignore" | "block" | "forbiddenpairs" | "forbiddengroups",
                _,
            ) => {
                invalid!("{} must be alone on its line", quoted(words[0]))
            }
            (old, _) if DEPRECATED.contains(&old) => drop(self.body()),
            ("movelimits", _) => invalid!("`MoveLimits` belongs in a scramble file"),
            _ => invalid!("{} is not a keyword of a puzzle file", quoted(words[0])),
        }
        Ok(())
    }
}

/// The kind of the piece of a set that has this label, from 1.
fn kind_of(definition: &Definition, set: &str, word: &str) -> Result<u8, Error> {
    let (label, goal) = (number(word)?, definition.goal());
    match definition
        .set(set)?
        .slots
        .clone()
        .find(|&home| definition.kinds.piece(goal, home).0 + 1 == label)
    {
        Some(home) => Ok(goal.0[home]),
        None => invalid!("set {} has no piece {label}, counting from 1", quoted(set)),
    }
}

fn forbid(
    definition: &mut Definition,
    name: &str,
    place: usize,
    labels: &[&str],
) -> Result<(), Error> {
    let slots = definition.set(name)?.slots.clone();
    let Some(slot) = place.checked_sub(1).and_then(|place| slots.clone().nth(place)) else {
        invalid!("set {} has slots 1 to {}, not {place}", quoted(name), slots.len());
    };
    for word in labels {
        let kind = kind_of(definition, name, word)?;
        number_of(&mut definition.illegal, (slot, kind));
    }
    let outcome = definition.check_legal(definition.goal());
    outcome.or_else(|_| invalid!("this makes the solved state illegal"))
}

pub(super) fn definition(text: &str) -> Result<Definition, Error> {
    let mut reader = TwsReader {
        definition: Definition::default(),
        lines: lines(text, 1),
        has_solved: false,
        forbidden: Vec::new(),
    };
    while let Some((line, words)) = reader.lines.next() {
        at_line(line, reader.statement(line, &words))?;
    }
    for (line, pair) in reader.forbidden {
        let [first, second] = pair.map(|word| at_line(line, reader.definition.parse_move(word)));
        reader.definition.forbidden.push([first?, second?]);
        reader.definition.remarks = vec![KEPT_PAIRS];
    }
    let missing = match &reader.definition {
        definition if definition.sets.is_empty() => "a `Set`",
        _ if !reader.has_solved => "a `Solved` or `StartState` block",
        definition if definition.named.is_empty() => "a `Move`",
        _ => return Ok(reader.definition),
    };
    invalid!("line {}: the file ends without {missing}", text.lines().count())
}

/// Whether the text begins as a state in a scramble file does.
pub(super) fn is_state(text: &str) -> bool {
    let keywords = ["scramble", "scramblestate", "startstate", "solved", "cpos"];
    lines(text, 1).next().is_some_and(|(_, words)| keywords.contains(&&words[0].to_lowercase()[..]))
}

/// Reads one state of a scramble file. A set that it leaves out is as `kinds` have it, untwisted.
pub(super) fn state(
    definition: &Definition,
    text: &str,
    first_line: usize,
    kinds: &Kinds,
) -> Result<Written, Error> {
    let mut lines = lines(text, first_line);
    let (line, words) = lines.next().expect("it begins with a keyword");
    let written = match (&words[0].to_lowercase()[..], &words[1..]) {
        ("cpos", digits) => at_line(line, compact(definition, &digits.concat(), kinds))?,
        (keyword, _) => {
            let unmoved = kinds.written(&kinds.solved).into_iter().map(|(kind, _)| (kind, 0));
            let first_label = usize::from(["scramble", "solved"].contains(&keyword));
            fill(unmoved.collect(), &block(definition, &mut lines, line)?, first_label)?
        }
    };
    match lines.next() {
        Some((line, _)) => invalid!("line {line}: expected one position, but more follows"),
        None => Ok(written),
    }
}

/// Each slot as `kind · orientations + twist`, in one digit of base 62 or, in a large set, two.
fn compact(definition: &Definition, text: &str, kinds: &Kinds) -> Result<Written, Error> {
    let digit =
        |c: char| Some(c.to_digit(36)? as usize + if c.is_ascii_lowercase() { 26 } else { 0 });
    let (mut digits, mut written) = (text.chars().map(digit), Vec::new());
    for (set, known) in definition.sets.iter().zip(&kinds.of_set) {
        let twists = usize::from(set.twists);
        for place in 1..=set.slots.len() {
            let width = if set.slots.len() * twists <= 62 { 1 } else { 2 };
            let value = (0..width).try_fold(0, |value, _| Some(62 * value + digits.next()??));
            let piece = value.and_then(|value| known.get(value / twists).zip(Some(value % twists)));
            let Some((&kind, twist)) = piece else {
                invalid!("`CPOS` has no valid piece for slot {place} of set {}", quoted(&set.name));
            };
            written.push((kind, twist as u8 % kind.1));
        }
    }
    if digits.next().is_some() {
        invalid!("`CPOS` has more digits than the puzzle has slots");
    }
    Ok(written)
}
