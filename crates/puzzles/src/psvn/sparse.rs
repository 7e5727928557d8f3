//! One pattern database: a hash table of abstract states, filled backward from the goals.
//!
//! A table that runs out of room keeps the nearest states, and every other gets its *floor*: the cost
//! that the search had come to. That is still a consistent estimate.

use std::collections::BTreeMap;

use antipode_search::{Budget, Stop};

use super::abstraction::{Pattern, Share};
use super::matcher::Matcher;
use super::rule::Action;
use super::system::{System, fan_out};

/// The most predecessors of an abstract state.
const MAX_FAN_OUT: u64 = 1 << 16;
/// A search is cut short once it has made this many predecessors for each state that it has room for.
const WORK_PER_STATE: u64 = 200;
/// The predecessors that are looked up together, so that their cache misses overlap.
const BATCH: usize = 256;

/// An abstract state with its places side by side.
type Key = u128;

/// A rule, turned round, on keys.
struct Step {
    /// The shift and mask of each tested place, and the values that it accepts.
    tests: Vec<(u32, u16, [u16; 2])>,
    /// Two shifts and a mask.
    equals: Vec<(u32, u32, Key)>,
    kept: Key,
    set: Key,
    copies: Vec<(u32, u32, Key)>,
    /// Each free variable's range, and the key with a one in each of its places.
    free: Vec<(u16, Key)>,
    choices: u64,
    cost: u64,
    /// The shift and mask of the place that decides whether it is paid for, and the values that do.
    payer: Option<(u32, Key, Vec<bool>)>,
}

/// Where each place of a pattern lies in its keys, and where a slot has its cost.
pub(super) struct Layout {
    shifts: Vec<u32>,
    masks: Vec<Key>,
    /// The places that it sees, each with what each of its values adds to a key.
    parts: Vec<(usize, Vec<Key>)>,
    key_bits: u32,
    /// The words of a slot, which holds the key and above that one more than its cost, or else 0.
    pub(super) width: usize,
}

impl Layout {
    /// `None` if a slot would need more than two words.
    pub(super) fn new(system: &System, Pattern { abstraction, .. }: &Pattern) -> Option<Self> {
        let dearest = system.rules.iter().map(|rule| rule.cost).max().unwrap_or(0);
        let cost_bits = 11 + (dearest + 1).next_power_of_two().ilog2().max(5);
        let (mut shifts, mut masks, mut parts, mut key_bits) = (vec![], vec![], vec![], 0);
        for (place, (map, size)) in abstraction.maps.iter().zip(&abstraction.sizes).enumerate() {
            let bits = size.next_power_of_two().ilog2();
            if key_bits + bits + cost_bits > Key::BITS {
                return None;
            } else if bits > 0 {
                parts
                    .push((place, map.iter().map(|&value| Key::from(value) << key_bits).collect()));
            }
            shifts.push(key_bits);
            masks.push((1 << bits) - 1);
            key_bits += bits;
        }
        Some(Layout {
            shifts,
            masks,
            parts,
            key_bits,
            width: (key_bits + cost_bits).div_ceil(64) as usize,
        })
    }

    #[inline]
    fn home(&self, key: Key, words: &[u64]) -> usize {
        let folded = (key as u64 ^ ((key >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = (folded ^ folded >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        ((u128::from(hash) * (words.len() >> (self.width - 1)) as u128) >> 64) as usize * self.width
    }

    /// The first word of the key's slot, or of the empty one where it would go, and its cost.
    #[inline]
    fn find(&self, key: Key, words: &[u64]) -> (usize, Option<u64>) {
        let (mut at, mask) = (self.home(key, words), (1 << self.key_bits) - 1);
        loop {
            let high = if self.width == 2 { words[at + 1] } else { 0 };
            let slot = Key::from(words[at]) | Key::from(high) << 64;
            if slot == 0 || slot & mask == key {
                return (at, ((slot >> self.key_bits) as u64).checked_sub(1));
            }
            at = if at + self.width == words.len() { 0 } else { at + self.width };
        }
    }

    /// The estimate for a whole state, from a table with this floor.
    #[inline]
    pub(super) fn cost(&self, state: &[u8], words: &[u64], floor: u64) -> u64 {
        let key =
            self.parts.iter().fold(0, |key, (place, part)| key | part[usize::from(state[*place])]);
        self.find(key, words).1.unwrap_or(floor).min(floor)
    }

    fn step(&self, action: &Action, payer: Option<(usize, Vec<bool>)>) -> Step {
        let pair = |&[a, b]: &[usize; 2]| {
            (self.shifts[a], self.shifts[b], self.masks[a].min(self.masks[b]))
        };
        let ones = |places: &Vec<usize>| places.iter().map(|&place| 1 << self.shifts[place]).sum();
        let free = action.free.iter().flat_map(|free| free.1.iter().copied());
        let written =
            action.sets.iter().map(|set| set.0).chain(action.copies.iter().map(|copy| copy[1]));
        Step {
            tests: action
                .tests
                .iter()
                .map(|&(at, range)| (self.shifts[at], self.masks[at] as u16, range))
                .collect(),
            equals: action.equals.iter().map(pair).collect(),
            kept: !written.chain(free).map(|at| self.masks[at] << self.shifts[at]).sum::<Key>(),
            set: action.sets.iter().map(|&(at, value)| Key::from(value) << self.shifts[at]).sum(),
            copies: action.copies.iter().map(pair).collect(),
            free: action.free.iter().map(|(range, places)| (*range, ones(places))).collect(),
            choices: action.choices,
            cost: action.cost,
            payer: payer.map(|(at, values)| (self.shifts[at], self.masks[at], values)),
        }
    }
}

impl Step {
    #[inline]
    fn result(&self, key: Key, mut choice: u64) -> (Key, u64) {
        let copied = self.copies.iter().map(|&(from, to, mask)| (key >> from & mask) << to);
        let mut next = copied.fold(key & self.kept | self.set, |next, part| next | part);
        for &(range, ones) in &self.free {
            next |= ones * Key::from(choice % u64::from(range));
            choice /= u64::from(range);
        }
        let is_paid =
            self.payer.as_ref().is_none_or(|(at, mask, paid)| paid[(next >> at & mask) as usize]);
        (next, if is_paid { self.cost } else { 0 })
    }
}

/// A pattern's rules and goals, ready to fill a table.
pub(super) struct Builder {
    pub(super) layout: Layout,
    steps: Vec<Step>,
    /// The shift and mask of each digit that the matcher reads: neighbouring places of at most 8 bits.
    digits: Vec<(u32, usize)>,
    matcher: Matcher,
    goals: Vec<Step>,
}

/// What came of filling a table.
#[derive(Clone, Copy)]
pub(super) struct Filled {
    pub(super) states: usize,
    /// `u64::MAX` if the table has every state that reaches a goal.
    pub(super) floor: u64,
}

impl Builder {
    /// `None` if the pattern's states are too wide, or have too many predecessors.
    pub(super) fn new(system: &System, pattern: &Pattern) -> Option<Self> {
        let (layout, abstraction) = (Layout::new(system, pattern)?, &pattern.abstraction);
        let images =
            system.rules.iter().map(|rule| abstraction.image(rule).reversed(&abstraction.sizes));
        let mut rules: Vec<_> = images.zip(pattern.shares.iter().copied()).collect();
        rules.retain(|(rule, _)| rule.writes().next().is_some());
        rules
            .iter_mut()
            .filter(|(_, share)| *share == Share::Nothing)
            .for_each(|(rule, _)| rule.cost = 0);
        rules.sort_unstable();
        rules.dedup_by(|(b, share), (a, first)| {
            (&a.entries, &a.ranges, first) == (&b.entries, &b.ranges, share)
        });
        let actions: Vec<_> = rules.iter().map(|(rule, _)| rule.action()).collect();
        if fan_out(&actions) > MAX_FAN_OUT {
            return None;
        }
        let payer = |share| {
            let Share::ByValueAt(place) = share else { return None };
            let mut is_paid = vec![true; abstraction.sizes[place].into()];
            let values = abstraction.maps[place].iter().zip(&pattern.owned[place]);
            values.for_each(|(&image, &is_owned)| is_paid[usize::from(image)] &= is_owned);
            Some((place, is_paid))
        };
        let steps: Vec<_> =
            actions.iter().zip(&rules).map(|(a, rule)| layout.step(a, payer(rule.1))).collect();
        let goals = system
            .goals
            .iter()
            .map(|goal| layout.step(&abstraction.image(goal).action(), None))
            .collect();

        let mut digits: Vec<(u32, usize)> = Vec::new();
        for &(place, _) in &layout.parts {
            let (shift, mask) = (layout.shifts[place], layout.masks[place] as usize);
            match digits.last_mut() {
                Some((first, all)) if mask << (shift - *first) < 64 => {
                    *all |= mask << (shift - *first)
                }
                _ => digits.push((shift, mask)),
            }
        }
        let sizes: Vec<_> = digits.iter().map(|digit| digit.1 + 1).collect();
        let matcher = Matcher::new(&sizes, steps.len(), |rule, refuse| {
            for &(shift, mask, [low, high]) in &steps[rule].tests {
                let digit = digits.partition_point(|digit| digit.0 <= shift) - 1;
                let fails = |all: &usize| {
                    !(low..high).contains(&((all >> (shift - digits[digit].0)) as u16 & mask))
                };
                (0..sizes[digit]).filter(fails).for_each(|value| refuse(digit, value));
            }
        });
        Some(Builder { layout, steps, digits, matcher, goals })
    }

    /// The words of a table with room for so many states.
    pub(super) fn words(&self, states: usize) -> usize {
        (states + states / 3 + 1) * self.layout.width
    }

    /// Fills zeroed words, by Dijkstra's algorithm.
    pub(super) fn fill(&self, words: &mut [u64], budget: &Budget) -> Result<Filled, Stop> {
        let layout = &self.layout;
        let room = (words.len() / layout.width - 1) * 3 / 4 + 1;
        let room = room.min(words.len() / layout.width - 1);
        let dearest = (1_u64 << (64 * layout.width as u32 - layout.key_bits).min(62)) - 2;
        let mut search = Search {
            layout,
            words,
            room,
            dearest,
            states: 0,
            queued: 0,
            open: BTreeMap::new(),
            floor: u64::MAX,
        };
        let mut batch = Vec::new();
        for goal in &self.goals {
            for choice in 0..goal.choices.min(room as u64 + 1) {
                search.reach(goal.result(0, choice).0, 0);
            }
            budget.check()?;
        }
        let mut work = 0;
        while let Some((cost, keys)) =
            search.open.pop_first().filter(|layer| layer.0 < search.floor)
        {
            for (number, &key) in keys.iter().enumerate() {
                if layout.find(key, search.words).1 == Some(cost) {
                    let digit = |digit: usize| {
                        (key >> self.digits[digit].0) as usize & self.digits[digit].1
                    };
                    self.matcher.each(digit, |rule| {
                        let step = &self.steps[rule];
                        if step.equals.iter().all(|&(a, b, mask)| (key >> a ^ key >> b) & mask == 0)
                        {
                            batch.extend((0..step.choices).map(|choice| step.result(key, choice)));
                        }
                    });
                }
                if batch.len() >= BATCH || number + 1 == keys.len() {
                    let ahead = keys[number + 1..].iter().take(BATCH / 4);
                    let soon = batch.iter().map(|pair| &pair.0).chain(ahead);
                    std::hint::black_box(
                        soon.fold(0, |sum, &key| {
                            sum ^ search.words[layout.home(key, search.words)]
                        }),
                    );
                    work += batch.len() as u64;
                    batch
                        .drain(..)
                        .for_each(|(key, step)| search.reach(key, cost.saturating_add(step)));
                    budget.check()?;
                    budget.check_memory((2 * size_of::<Key>() * search.queued) as u64)?;
                    if search.states == room && search.floor < u64::MAX
                        || work > WORK_PER_STATE * room as u64
                    {
                        return Ok(Filled { states: search.states, floor: cost });
                    }
                }
            }
            search.queued -= keys.len();
        }
        Ok(Filled { states: search.states, floor: search.floor })
    }
}

struct Search<'a> {
    layout: &'a Layout,
    words: &'a mut [u64],
    room: usize,
    /// The greatest cost that a slot holds.
    dearest: u64,
    states: usize,
    queued: usize,
    open: BTreeMap<u64, Vec<Key>>,
    /// The least cost of a state that could not be stored.
    floor: u64,
}

impl Search<'_> {
    #[inline]
    fn reach(&mut self, key: Key, cost: u64) {
        let (at, known) = self.layout.find(key, self.words);
        if known.is_some_and(|known| known <= cost) {
            return;
        } else if cost > self.dearest || (known.is_none() && self.states == self.room) {
            self.floor = self.floor.min(cost);
            return;
        }
        let slot = key | Key::from(cost + 1) << self.layout.key_bits;
        self.words[at + self.layout.width - 1] = (slot >> 64) as u64;
        self.words[at] = slot as u64;
        (self.states, self.queued) = (self.states + usize::from(known.is_none()), self.queued + 1);
        self.open.entry(cost).or_default().push(key);
    }
}
