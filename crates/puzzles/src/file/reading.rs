//! Reading definitions and positions in whichever format they are, and printing positions.

use antipode_groups::sort_by_key;
use antipode_search::wording::counted;

use super::definition::Definition;
use super::kinds::{Kinds, Set, Written};
use super::{cycles, json, kpuzzle, statements, tws};
use crate::messages::{at_line, quoted};
use crate::{Arrangement, Error, invalid, written};

impl Definition {
    /// Reads a file of any of the formats, which are told apart by how they begin. Its lines must
    /// end in line feeds.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let Some((_, first)) = tws::lines(text, 1).next() else {
            invalid!("the file defines no puzzle: it has nothing but blank lines and comments");
        };
        let is_tws = ["name", "set"].contains(&&first[0].to_lowercase()[..])
            && !first.get(1).is_some_and(|w| w.starts_with([':', '=']));
        let line = first.concat();
        let is_program =
            !is_tws && statements::is_program(text) && !text.to_lowercase().contains("\"orbits\"");
        let is_json =
            !is_program && (line.starts_with('{') || line.starts_with('[') && !line.contains('('));
        let mut definition = match line {
            _ if json::begins_late(text) => invalid!("{}", json::LATE),
            _ if is_json => kpuzzle::definition(text)?,
            line if is_program || !is_tws && line.contains(['(', '=']) => cycles::definition(text)?,
            _ => tws::definition(text)?,
        };
        for number in 0..definition.named.len() {
            definition.resolve(number, &mut Vec::new())?;
        }
        Ok(definition)
    }

    /// Whether `text` is a position of this puzzle. If not, it may still do as a pattern.
    pub fn has_position(&self, text: &str) -> bool {
        self.position(text, 1).is_ok()
    }

    /// The same puzzle with another goal, which may make pieces alike and ignore twists. It is
    /// written as a position is. Positions in the file's own pieces are still read.
    pub fn with_pattern(mut self, text: &str) -> Result<Self, Error> {
        if !self.illegal.is_empty() || !self.bandages.is_empty() {
            invalid!(
                "a puzzle with `Illegal` lines or a `Block` cannot take a pattern, which would rename their pieces"
            );
        }
        // A pattern in brackets is a list of colours.
        self.lists_images &= !text.trim_start().starts_with('[');
        let kinds = Kinds::new(&self.sets, &self.written(text, 1, &self.kinds)?);
        self.unmasked = self.unmasked.take().or(Some(std::mem::replace(&mut self.kinds, kinds)));
        Ok(self)
    }

    /// Whether a position that begins with this character is a permutation of points, and no list of pieces.
    fn is_permutation(&self, first: char, text: &str) -> bool {
        first == '(' || text.trim_start().starts_with("Perm") || (first == '[' && self.lists_images)
    }

    /// Reads a position in any of the syntaxes. What it leaves out is as `kinds` have it.
    fn written(&self, text: &str, first_line: usize, kinds: &Kinds) -> Result<Written, Error> {
        let start =
            tws::lines(text, first_line).next().and_then(|(_, words)| words[0].chars().next());
        match start {
            None => invalid!("there is no position, only blank lines and comments"),
            _ if json::begins_late(text) => invalid!("{}", json::LATE),
            Some('{') => kpuzzle::pattern(self, text),
            Some(first @ ('(' | 'P' | '[')) if self.is_permutation(first, text) => {
                Ok(kinds.written(&kinds.apply(&kinds.solved, &cycles::changes(self, text)?)))
            }
            _ if tws::is_state(text) => tws::state(self, text, first_line, kinds),
            _ => self.listed(text, kinds),
        }
    }

    pub(super) fn position(&self, text: &str, first_line: usize) -> Result<Arrangement, Error> {
        let read = |kinds: &Kinds| {
            let position = kinds.checked(&self.sets, &self.written(text, first_line, kinds)?);
            if tws::is_state(text) { at_line(first_line, position) } else { position }
        };
        let position = match (read(&self.kinds), &self.unmasked) {
            (Err(first), Some(unmasked)) => match read(unmasked) {
                Ok(position) => self.masked(unmasked, &position)?,
                Err(second) if second == first => return Err(first),
                Err(second) => {
                    invalid!("in the pattern's pieces, {first}; in the file's own, {second}")
                }
            },
            (position, _) => position?,
        };
        self.check_legal(&position).map(|()| position)
    }

    /// A position with each of the file's pieces replaced by what the pattern has in its home. In a
    /// set where the pattern has the file's own labels, each piece keeps its label.
    fn masked(&self, unmasked: &Kinds, position: &Arrangement) -> Result<Arrangement, Error> {
        let (pattern, mut masked) = (self.kinds.written(self.goal()), self.goal().clone());
        let own = unmasked.written(&unmasked.solved);
        for set in &self.sets {
            let labels = |pieces: &Written| {
                let mut labels: Vec<_> = pieces[set.slots.clone()].iter().map(|p| p.0.0).collect();
                sort_by_key(&mut labels, |&label| [label, 0]);
                labels
            };
            let keeps_labels = labels(&pattern) == labels(&own);
            let solved = if keeps_labels { &pattern } else { &own };
            for slot in set.slots.clone() {
                let label = unmasked.piece(position, slot).0;
                let homes = set.slots.clone().filter(|&home| solved[home].0.0 == label);
                let mut images = homes.map(|home| {
                    let ((_, period), offset) = pattern[home];
                    let turned = unmasked.twist(position, slot) + set.twists - solved[home].1;
                    let is_told = unmasked.piece(position, slot).1.is_multiple_of(period);
                    is_told.then_some((
                        self.kinds.number(self.goal(), home),
                        (turned % period + offset) % period,
                    ))
                });
                let first = images.next().flatten();
                let Some((kind, twist)) = first.filter(|_| images.all(|other| other == first))
                else {
                    invalid!(
                        "the pattern tells apart pieces or twists of set {} that this position does not",
                        quoted(&set.name)
                    );
                };
                self.kinds.put(&mut masked, slot, kind, twist);
            }
        }
        Ok(masked)
    }

    /// Reads what [`Definition::format_position`] prints. In a pattern, `+?` ignores a twist.
    fn listed(&self, text: &str, kinds: &Kinds) -> Result<Written, Error> {
        let text = cycles::without_comments(text, " ");
        let (lists, mut written) = (text.split('/').collect::<Vec<_>>(), Vec::new());
        if lists.len() != self.sets.len() {
            let (found, sets) = (lists.len(), self.sets.len());
            invalid!("found {found} lists of pieces, but the puzzle has {sets}, separated by `/`");
        }
        for ((list, set), known) in lists.into_iter().zip(&self.sets).zip(&kinds.of_set) {
            let words = written::rows(list).concat();
            let first = usize::from(!self.is_cycle_notation || !words.contains(&"0"));
            for word in words {
                let (number, twist) = word.split_once('+').unwrap_or((word, "0"));
                let number =
                    number.parse::<u16>().ok().and_then(|n| usize::from(n).checked_sub(first));
                let kind = number.map(|number| {
                    known.get(number).copied().unwrap_or((number + (1 << 16), set.twists))
                });
                match (kind, twist.parse()) {
                    (Some((label, _)), _) if twist == "?" => written.push(((label, 1), 0)),
                    (Some(kind), Ok(twist)) if twist < kind.1 => written.push((kind, twist)),
                    _ => invalid!(
                        "{} is not a piece of set {}: write a number from 1, and any twist as in `3+1`",
                        quoted(word),
                        quoted(&set.name)
                    ),
                }
            }
            if written.len() != set.slots.end {
                let (found, slots) =
                    (counted(written.len() - set.slots.start, "piece"), set.slots.len());
                invalid!("found {found} for set {}, but it has {slots}", quoted(&set.name));
            }
        }
        Ok(written)
    }

    pub(super) fn format_position(&self, position: &Arrangement) -> String {
        let piece = |slot: usize| {
            let (number, twist) =
                (self.kinds.number(position, slot) + 1, self.kinds.twist(position, slot));
            if twist == 0 { number.to_string() } else { format!("{number}+{twist}") }
        };
        let list = |set: &Set| set.slots.clone().map(piece).collect::<Vec<_>>().join(" ");
        self.sets.iter().map(list).collect::<Vec<_>>().join(" / ")
    }
}
