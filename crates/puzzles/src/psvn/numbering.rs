//! Dense numbers for the states of rules that keep local invariants, such as one bit set in a group.
//!
//! The places fall into *chunks*. A chunk's digit says which of the few contents that the rules can
//! give it is there, so matching and applying a rule are look-ups by digit.

use antipode_groups::{Interner, classes, gathered};
use antipode_search::{Budget, Puzzle, Ranked};

use super::matcher::Matcher;
use super::rule::{Rule, Term};
use super::space::{Move, Psvn};
use crate::Arrangement;

/// The most contents of a chunk, so that its tables stay in the processor's cache.
const MAX_CONTENTS: usize = 4096;
/// The most rules once each variable has been given each of its values.
const MAX_GROUND_RULES: usize = 4096;
const MAX_CHUNKS: usize = 16;
const MAX_RANKS: u64 = 1 << 48;

/// A rule without variables: each place that it mentions, with its values before and after.
type GroundRule = Vec<(usize, [u8; 2])>;

fn ground(rules: &[Rule]) -> Option<Vec<GroundRule>> {
    let mut all = Vec::new();
    for rule in rules {
        let count =
            rule.ranges.iter().try_fold(1_usize, |n, &range| n.checked_mul(range.into()))?;
        if count > MAX_GROUND_RULES - all.len() {
            return None;
        }
        all.extend((0..count).map(|instance| {
            let value = |term| match term {
                Term::Value(value) => value,
                Term::Variable(variable) => {
                    let mut ranges = rule.ranges.iter().map(|&range| usize::from(range));
                    let below: usize = ranges.by_ref().take(variable.into()).product();
                    (instance / below % usize::from(rule.ranges[usize::from(variable)])) as u8
                }
            };
            rule.entries.iter().map(|e| (e.place, [e.before, e.after].map(value))).collect()
        }));
    }
    Some(all)
}

struct Chunk {
    places: Vec<usize>,
    contents: Interner,
}

impl Chunk {
    /// What a rule says of these places, which it numbers from 0.
    fn part_of(&self, rule: &GroundRule) -> GroundRule {
        let own = |&(place, values)| Some((self.places.iter().position(|&p| p == place)?, values));
        rule.iter().filter_map(own).collect()
    }

    fn after(&self, digit: usize, part: &GroundRule) -> Option<Vec<u8>> {
        let before = self.contents.get(digit);
        let mut after =
            part.iter().all(|&(at, [old, _])| before[at] == old).then(|| before.to_vec())?;
        part.iter().for_each(|&(at, [_, new])| after[at] = new);
        Some(after)
    }

    /// The places with every content that the rules can give them, whatever is elsewhere.
    fn new(places: Vec<usize>, rules: &[GroundRule], starts: &[Arrangement]) -> Option<Self> {
        let mut chunk = Chunk { contents: Interner::new(places.len()), places };
        let mut parts: Vec<_> = rules.iter().map(|rule| chunk.part_of(rule)).collect();
        parts.retain(writes);
        parts.sort_unstable();
        parts.dedup();
        for start in starts {
            chunk.contents.intern(&gathered(&start.0, &chunk.places));
        }
        for digit in 0..=MAX_CONTENTS {
            if digit == chunk.contents.len() {
                return Some(chunk);
            }
            for part in &parts {
                chunk.after(digit, part).map(|after| chunk.contents.intern(&after));
            }
        }
        None
    }
}

fn writes(rule: &GroundRule) -> bool {
    rule.iter().any(|(_, [old, new])| old != new)
}

/// The sets of places that rules change together.
pub(super) fn factors(places: usize, rules: &[Rule]) -> Vec<Vec<usize>> {
    let links = rules.iter().flat_map(|rule| rule.writes().zip(rule.writes().skip(1)));
    let class_of = classes(places, links.map(|(a, b)| (a.place, b.place)));
    let mut factors = vec![Vec::new(); places];
    class_of.into_iter().enumerate().for_each(|(place, class)| factors[class].push(place));
    factors.retain(|factor| !factor.is_empty());
    factors.sort_unstable();
    factors
}

/// A chunk that a rule changes, the place value of its digit, and what is added to each digit.
struct Change {
    chunk: usize,
    weight: i64,
    steps: Vec<i16>,
}

pub(super) struct Numbering<'a> {
    space: &'a Psvn,
    chunks: Vec<Chunk>,
    sizes: Vec<u64>,
    matcher: Matcher,
    changes: Vec<Vec<Change>>,
}

impl<'a> Numbering<'a> {
    /// For the states that the `starts` reach, unless there would be too many rules or numbers.
    pub(super) fn new(space: &'a Psvn, starts: &[Arrangement], budget: &Budget) -> Option<Self> {
        let (system, mut chunks) = (&space.0.system, Vec::<Chunk>::new());
        let rules = ground(&system.rules)?;
        let chunk = |places| Chunk::new(places, &rules, starts);
        for factor in factors(system.sizes.len(), &system.rules) {
            let apart = || factor.iter().map(|&place| chunk(vec![place])).collect();
            for next in chunk(factor.clone()).map(|whole| vec![whole]).or_else(apart)? {
                budget.check().ok()?;
                match chunks
                    .pop_if(|last| last.contents.len() * next.contents.len() <= MAX_CONTENTS)
                {
                    Some(last) => chunks.push(chunk([last.places, next.places].concat())?),
                    None if chunks.len() == MAX_CHUNKS => return None,
                    None => chunks.push(next),
                }
            }
        }
        let sizes: Vec<_> = chunks.iter().map(|chunk| chunk.contents.len()).collect();
        let ranks = sizes.iter().try_fold(1_u64, |ranks, &size| ranks.checked_mul(size as u64));
        ranks.filter(|&ranks| ranks <= MAX_RANKS)?;
        budget.check_memory((3 * rules.len() * sizes.iter().sum::<usize>()) as u64).ok()?;

        let matcher = Matcher::new(&sizes, rules.len(), |rule, refuse| {
            for (number, chunk) in chunks.iter().enumerate() {
                let part = chunk.part_of(&rules[rule]);
                let fails = |&digit: &usize| {
                    part.iter().any(|&(at, [old, _])| chunk.contents.get(digit)[at] != old)
                };
                (0..sizes[number]).filter(fails).for_each(|digit| refuse(number, digit));
            }
        });
        let change = |rule, (number, chunk): (usize, &Chunk)| {
            let part = Some(chunk.part_of(rule)).filter(writes)?;
            let step = |digit| {
                let next = chunk.after(digit, &part).and_then(|after| chunk.contents.find(&after));
                next.map_or(0, |next| next as i16 - digit as i16)
            };
            let weight = sizes[..number].iter().product::<usize>() as i64;
            Some(Change { chunk: number, weight, steps: (0..sizes[number]).map(step).collect() })
        };
        let of_rule = |rule| chunks.iter().enumerate().filter_map(|c| change(rule, c)).collect();
        let changes = rules.iter().map(of_rule).collect();
        let sizes = sizes.into_iter().map(|size| size as u64).collect();
        Some(Numbering { space, chunks, sizes, matcher, changes })
    }

    pub(super) fn memory(&self) -> u64 {
        let steps: usize = self.changes.iter().flatten().map(|change| 2 * change.steps.len()).sum();
        self.matcher.memory() + steps as u64
    }

    #[inline]
    fn digits(&self, mut rank: u64) -> [u16; MAX_CHUNKS] {
        let (mut digits, last) = ([0; MAX_CHUNKS], self.sizes.len() - 1);
        for (digit, size) in digits.iter_mut().zip(&self.sizes[..last]) {
            (*digit, rank) = ((rank % size) as u16, rank / size);
        }
        digits[last] = rank as u16;
        digits
    }
}

impl Puzzle for Numbering<'_> {
    type State = Arrangement;
    type Move = Move;

    fn successors(&self, state: &Arrangement, visit: impl FnMut(Move, Arrangement)) {
        self.space.successors(state, visit);
    }

    fn is_undirected(&self) -> bool {
        self.space.is_undirected()
    }
}

impl Ranked for Numbering<'_> {
    fn rank_count(&self) -> u64 {
        self.sizes.iter().product()
    }

    fn rank(&self, state: &Arrangement) -> u64 {
        self.chunks.iter().rev().fold(0, |rank, Chunk { places, contents }| {
            let digit = contents.find(&gathered(&state.0, places)).expect("the starts reach it");
            rank * contents.len() as u64 + digit as u64
        })
    }

    fn unrank(&self, rank: u64) -> Arrangement {
        let mut state = vec![0; self.space.0.system.sizes.len()];
        for (Chunk { places, contents }, digit) in self.chunks.iter().zip(self.digits(rank)) {
            places.iter().zip(contents.get(digit.into())).for_each(|(&at, &v)| state[at] = v);
        }
        Arrangement::from_vec(state)
    }

    #[inline]
    fn successor_ranks(&self, rank: u64, mut visit: impl FnMut(u64)) {
        let digits = self.digits(rank);
        let digit = |chunk: usize| usize::from(digits[chunk % MAX_CHUNKS]);
        self.matcher.each(digit, |rule| {
            let step =
                |change: &Change| change.weight * i64::from(change.steps[digit(change.chunk)]);
            visit(rank.wrapping_add_signed(self.changes[rule].iter().map(step).sum()));
        });
    }
}
