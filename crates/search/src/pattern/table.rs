//! Distances as bit planes: word `p` of each group holds bit `p` of the codes of 64 states.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::{Abstraction, Encoding};
use crate::bfs::{AnySpace, each_layer};
use crate::pages::{Pages, ReadOnlyPages};
use crate::{Budget, Stop};

/// The window opens at the first depth that holds this share of the states. With growth by ten or
/// so, the next two layers then hold most of the rest.
const WINDOW_SHARE: f64 = 1.0 / 400.0;
/// Below its window, a table knows only the least distance in each run of so many states.
const STATES_PER_FLOOR: usize = 256;
const LOG2_REMEMBERED: u32 = 14;

/// A distance for each state of an [`Abstraction`].
pub struct Table {
    pub(super) words: ReadOnlyPages,
    /// The number of 64-state words.
    pub(super) groups: usize,
    /// For [`Encoding::Window`], the last distance that is not told apart from lesser ones.
    pub(super) base: u32,
    /// Some distances that were found by walking, each below one more than its index.
    pub(super) walked: OnceLock<Vec<AtomicU64>>,
}

/// The code of a distance. States that the search never reaches keep code 0.
fn code(encoding: Encoding, distance: u32, base: Option<u32>) -> u32 {
    match encoding {
        Encoding::Alternating => distance >> 1 & 1,
        Encoding::ModThree => distance % 3 + 1,
        Encoding::Window => base.map_or(3, |base| base + 3 - distance),
        Encoding::Exact => 255 - distance,
    }
}

/// Each word is written by the one task that has its block.
fn include(word: &AtomicU64, bits: u64) {
    word.store(word.load(Relaxed) | bits, Relaxed);
}

impl Table {
    /// Searches the whole abstraction, or as much as its encoding can tell apart.
    pub fn build<A: Abstraction>(space: &A, budget: &Budget) -> Result<Self, Stop> {
        Self::fill(space, A::ENCODING, space.state_words(), space.other_goals(), budget)
    }

    /// The first `width` words of each block hold its states.
    fn fill(
        space: &dyn AnySpace,
        encoding: Encoding,
        width: usize,
        other_goals: &[(usize, usize)],
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (geometry, planes) = (space.geometry(false), encoding.planes());
        let groups = geometry.blocks * width;
        let bytes = encoding.bytes(groups as u64);
        budget.check_memory(bytes.saturating_add(geometry.resident_bytes()))?;
        let mut pages = Pages::zeroed(bytes / 8)?;
        let (codes, floors) = pages.atomics().split_at(groups * planes);

        let weights: u64 = (0..geometry.blocks).map(|block| space.class_size(block)).sum();
        let window_opens = weights as f64 * f64::from(geometry.full) * WINDOW_SHARE;
        let (mut base, mut last) = (None, 0);
        each_layer(space, other_goals, &budget.less(bytes), |distance, states, grown| {
            let code = code(encoding, distance, base);
            let set_planes = Vec::from_iter((0..planes).filter(|plane| code >> plane & 1 == 1));
            let has_floor = encoding == Encoding::Window && base.is_none();
            grown.par_iter().with_min_len(4096 / width + 1).for_each(|&(block, before, after)| {
                for (index, (old, new)) in before.iter().zip(&after[..width]).enumerate() {
                    let (group, gained) = (block * width + index, new & !old);
                    if gained == 0 {
                        continue;
                    }
                    for plane in &set_planes {
                        include(&codes[group * planes + plane], gained);
                    }
                    let run = group * 64 / STATES_PER_FLOOR;
                    let shift = run % 8 * 8;
                    if has_floor && floors[run / 8].load(Relaxed) >> shift & 0xff == 0 {
                        floors[run / 8].fetch_or(u64::from(distance + 1) << shift, Relaxed);
                    }
                }
            });
            if has_floor && (states as f64 >= window_opens || distance == 250) {
                base = Some(distance);
            }
            last = distance;
            match encoding {
                Encoding::Window => base.is_none_or(|base| distance < base + 2),
                Encoding::Exact => distance < 254,
                Encoding::Alternating | Encoding::ModThree => true,
            }
        })?;
        Ok(Table {
            words: pages.freeze()?,
            groups,
            base: base.unwrap_or(last),
            walked: OnceLock::new(),
        })
    }

    /// A table in a layout of the caller's own, so that a [`Cache`](super::Cache) can keep it.
    pub fn filled(words: usize, fill: impl FnOnce(&mut [u64])) -> Result<Self, Stop> {
        let mut pages = Pages::zeroed(words as u64)?;
        fill(pages.words());
        Ok(Table { words: pages.freeze()?, groups: 0, base: 0, walked: OnceLock::new() })
    }

    /// What [`Table::filled`] wrote.
    #[inline]
    pub fn words(&self) -> &[u64] {
        self.words.get()
    }

    /// The bytes that the table holds.
    pub fn memory(&self) -> u64 {
        size_of_val(self.words.get()) as u64
    }

    /// The word that a look-up reads first, for prefetching.
    #[inline(always)]
    pub fn word<A: Abstraction>(&self, index: usize) -> &u64 {
        &self.words.get()[index / 64 * A::ENCODING.planes()]
    }

    #[inline(always)]
    fn code<A: Abstraction>(&self, index: usize) -> u32 {
        let planes = A::ENCODING.planes();
        let words = &self.words.get()[index / 64 * planes..][..planes];
        let mut code = 0;
        for (plane, word) in words.iter().enumerate() {
            code |= ((word >> (index % 64)) as u32 & 1) << plane;
        }
        code
    }

    /// A lower bound on the distance of a state, under [`Encoding::Window`] or [`Encoding::Exact`].
    ///
    /// `limit` is what the caller will compare it with. It saves a second look where the window
    /// already shows that the distance is no greater.
    #[inline(always)]
    pub fn at_least<A: Abstraction>(&self, index: usize, limit: u32) -> u32 {
        let code = self.code::<A>(index);
        match A::ENCODING {
            Encoding::Window if limit >= self.base => {
                std::hint::select_unpredictable(code == 3, 0, self.base + 3 - code)
            }
            Encoding::Window if code == 3 => {
                let run = index / STATES_PER_FLOOR;
                (self.words.get()[2 * self.groups + run / 8] >> (run % 8 * 8) & 0xff) as u32 - 1
            }
            Encoding::Window => self.base + 3 - code,
            Encoding::Exact => 255 - code,
            _ => panic!("this encoding gives a distance only from a neighbour's"),
        }
    }

    /// The distance of a state that is one move from a state at `distance`, under
    /// [`Encoding::Alternating`] or [`Encoding::ModThree`]. Only `distance` modulo 12 matters to
    /// the change, so a caller that does not know it can guess, and walk downhill to the goal.
    #[inline(always)]
    pub fn one_move_from<A: Abstraction>(&self, index: usize, distance: u32) -> u32 {
        let code = self.code::<A>(index);
        match A::ENCODING {
            Encoding::Alternating => distance + 1 - 2 * (code ^ ((distance + 1) >> 1 & 1)),
            Encoding::ModThree => distance + (code + 2 * distance) % 3 - 1,
            _ => panic!("this encoding is read by `at_least`"),
        }
    }

    /// The distance of a state, under [`Encoding::Alternating`] or [`Encoding::ModThree`], found
    /// by walking downhill until no neighbour is nearer. `None` if the goal cannot be reached.
    ///
    /// `neighbours` lists the states one move away, each with its index. `is_odd` tells the
    /// parity of the distance, which [`Encoding::Alternating`] needs.
    pub fn distance<A: Abstraction, State>(
        &self,
        (mut state, index): (State, usize),
        is_odd: bool,
        neighbours: impl Fn(&State) -> Vec<(State, usize)>,
    ) -> Option<u32> {
        let residue = match (A::ENCODING, self.code::<A>(index)) {
            (Encoding::Alternating, code) => 2 * code + u32::from(is_odd),
            (_, 0) => return None,
            (_, code) => code - 1,
        };
        let top = (12 << 24) + residue;
        let walked =
            self.walked.get_or_init(|| (0..1 << LOG2_REMEMBERED).map(|_| 0.into()).collect());
        let slot = |index: usize| {
            &walked[((index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - LOG2_REMEMBERED))
                as usize]
        };
        let recalled = |index: usize| {
            let entry = slot(index).load(Relaxed);
            (entry >> 16 == index as u64 + 1).then_some(entry as u32 & 0xffff)
        };
        let (mut guess, mut rest) = (top, recalled(index));
        while rest.is_none() {
            let is_nearer = |next: &(State, usize)| self.one_move_from::<A>(next.1, guess) < guess;
            let Some(nearer) = neighbours(&state).into_iter().find(is_nearer) else { break };
            (state, guess, rest) = (nearer.0, guess - 1, recalled(nearer.1));
        }
        let distance = top - guess + rest.unwrap_or(0);
        if let Ok(distance) = u16::try_from(distance) {
            slot(index).store((index as u64 + 1) << 16 | u64::from(distance), Relaxed);
        }
        Some(distance)
    }
}
