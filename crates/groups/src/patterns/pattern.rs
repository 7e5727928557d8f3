//! Chooses what a table sees of a puzzle.
//!
//! A pattern has three coordinates, each small enough for a move table: where some kinds of piece
//! are, or how the pieces of an orbit are twisted. Their product indexes the table. Coordinates
//! that share an orbit waste the entries in which two pieces collide, so each prefers an orbit
//! of its own.

use antipode_search::pattern::Encoding;

use crate::bit_matrix::{Grid, MAX_SIDE};
use crate::interner::number_of;
use crate::kernel::Label;
use crate::model::{Model, Orbit};
use crate::permutation::sort_by_key;

/// The most entries in the move table of the coordinate that picks the block.
const MAX_TRANSITIONS: usize = 1 << 22;
/// A coordinate's value is a byte for each point, and byte 0 is for what it does not see.
const MAX_CLASSES: usize = 255;

#[derive(Clone, Copy, PartialEq, Hash)]
enum Fact {
    Twists { orbit: usize },
    Kind { kind: usize, shows_twist: bool },
}

/// What the columns, the rows and the blocks see.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Pattern {
    facts: [Vec<Fact>; 3],
    /// No coordinate has more values.
    sizes: [usize; 3],
}

/// Whether no move changes the sum of an orbit's twists.
fn keeps_twist_sum(model: &Model, orbit: &Orbit) -> bool {
    let twist = |point: u16| (usize::from(point) - orbit.points.start) % orbit.twists;
    let sum = |step: &[u16]| orbit.pieces().map(|piece| twist(step[piece.start])).sum::<usize>();
    // Other numberings of the facets, which only cuboids have, do not add up.
    orbit.twists != 4 && model.moves.iter().all(|step| sum(step) % orbit.twists == 0)
}

/// A coordinate that is being filled.
struct Unfinished {
    facts: Vec<Fact>,
    size: f64,
    limit: f64,
    classes: usize,
}

impl Unfinished {
    fn add(&mut self, fact: Fact, factor: f64, classes: usize) -> bool {
        let fits = self.size * factor <= self.limit && self.classes + classes <= MAX_CLASSES;
        if fits {
            self.facts.push(fact);
            (self.size, self.classes) = (self.size * factor, self.classes + classes);
        }
        fits
    }
}

impl Pattern {
    /// A pattern of at most so many entries, which sees first the kinds that are `covered` least.
    pub(super) fn choose(model: &Model, entries: f64, covered: &[usize]) -> Self {
        let (mut pattern, mut room) = (Pattern::default(), entries);
        let most_blocks = MAX_TRANSITIONS / model.moves.len().max(1);
        for (coordinate, most) in [MAX_SIDE, MAX_SIDE, most_blocks].into_iter().enumerate() {
            let limit = if coordinate == 0 { 4.0 * room.sqrt() } else { room }.min(most as f64);
            let mut partial = Unfinished { facts: Vec::new(), size: 1.0, limit, classes: 0 };
            let mut orbits: Vec<_> = model.orbits.iter().enumerate().collect();
            sort_by_key(&mut orbits, |(_, orbit)| {
                let pieces = orbit.points.len() / orbit.twists;
                let seen = |&(kind, count, _): &(usize, usize, usize)| {
                    count * (covered[kind] + 4 * usize::from(pattern.sees(kind)))
                };
                [orbit.kinds.iter().map(seen).sum::<usize>() * 1024 / pieces, usize::MAX - pieces]
            });
            orbits
                .into_iter()
                .for_each(|(index, _)| pattern.fill(&mut partial, model, index, covered));
            let size = partial.size.round() as usize;
            (pattern.facts[coordinate], pattern.sizes[coordinate]) = (partial.facts, size);
            room /= if coordinate == 0 { size.next_multiple_of(64) as f64 } else { partial.size };
        }
        pattern
    }

    fn fill(&self, partial: &mut Unfinished, model: &Model, index: usize, covered: &[usize]) {
        let orbit = &model.orbits[index];
        let mut places = orbit.points.len() / orbit.twists;
        let twists = Fact::Twists { orbit: index };
        let mut has_twists = self.facts.iter().flatten().any(|&fact| fact == twists);
        let is_whole =
            |&(kind, _, period): &(usize, usize, usize)| period == orbit.twists && !self.sees(kind);
        if !has_twists && orbit.twists > 1 && orbit.kinds.iter().all(is_whole) {
            let free = places - usize::from(keeps_twist_sum(model, orbit));
            has_twists = partial.add(twists, (orbit.twists as f64).powi(free as i32), orbit.twists);
            if has_twists {
                return;
            }
        }
        let mut kinds: Vec<_> = orbit.kinds.iter().filter(|(kind, ..)| !self.sees(*kind)).collect();
        sort_by_key(&mut kinds, |(kind, ..)| [covered[*kind], 0]);
        for &(kind, count, period) in kinds {
            let facets = if has_twists { 1 } else { period };
            let choices = |i: usize| (facets * (places - i)) as f64 / (i + 1) as f64;
            let ways: f64 = (0..count).map(choices).product();
            if partial.add(Fact::Kind { kind, shows_twist: !has_twists }, ways.round(), facets) {
                places -= count;
            }
        }
    }

    pub(super) fn sees(&self, wanted: usize) -> bool {
        let mut facts = self.facts.iter().flatten();
        facts.any(|fact| matches!(*fact, Fact::Kind { kind, .. } if kind == wanted))
    }

    /// For each coordinate, the class of each label.
    pub(super) fn projections(&self, model: &Model) -> [Vec<u8>; 3] {
        self.facts.each_ref().map(|facts| {
            let mut classes = vec![None];
            let class = |label: &Label| {
                let view = facts.iter().enumerate().find_map(|(number, &fact)| match fact {
                    Fact::Twists { orbit } if orbit == label.orbit => Some((number, label.facet)),
                    Fact::Kind { kind, shows_twist } if kind == label.kind => {
                        Some((number, label.facet * usize::from(shows_twist)))
                    }
                    _ => None,
                });
                number_of(&mut classes, view) as u8
            };
            model.labels.iter().map(class).collect()
        })
    }

    pub(super) fn grid(&self) -> Grid {
        Grid::new(self.sizes[1], self.sizes[0])
    }

    pub(super) fn blocks(&self) -> u64 {
        self.sizes[2] as u64
    }

    /// What its table, its move tables and its lists of values hold, at most.
    pub(super) fn bytes(&self, model: &Model, encoding: Encoding) -> u64 {
        let values =
            self.sizes.iter().sum::<usize>() * (4 * model.moves.len() + 2 * model.points() + 16);
        encoding.bytes(self.blocks() * self.grid().words() as u64) + values as u64
    }
}
