//! The state of a puzzle that is a row of slots.

use antipode_groups::PlanKind;
use antipode_search::bfs::{Plan, Refusal, Tiered};
use smallvec::SmallVec;

/// The most slots that need no allocation.
const INLINE: usize = 24;

/// A position of a cuboid, sliding tiles, pancakes or a file. The puzzle that made it reads and prints it,
/// and may panic if it is given one of another puzzle.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Arrangement(pub(crate) SmallVec<[u8; INLINE]>);

impl Arrangement {
    #[inline]
    pub(crate) fn from_slice(slots: &[u8]) -> Self {
        Arrangement(SmallVec::from_slice(slots))
    }

    pub(crate) fn from_vec(slots: Vec<u8>) -> Self {
        Arrangement(SmallVec::from_vec(slots))
    }

    /// The one with these values, which are below 256.
    pub(crate) fn from_values(values: Vec<usize>) -> Self {
        Arrangement(values.into_iter().map(|value| value as u8).collect())
    }

    /// Each number in its own slot.
    pub(crate) fn identity(slots: usize) -> Self {
        Arrangement((0..slots).map(|slot| slot as u8).collect())
    }

    /// A [`packing`](antipode_search::Puzzle::packing) for at most 16 slots whose values are below 16.
    #[allow(clippy::type_complexity)]
    pub(crate) fn packing(
        slots: usize,
    ) -> Option<(impl Fn(&Arrangement) -> u64, impl Fn(u64) -> Arrangement)> {
        // Slots 0 to 7 are in the low halves of the bytes, and 8 to 15 in the high ones.
        const LOW_HALVES: u64 = 0x0f0f_0f0f_0f0f_0f0f;
        let pack = |state: &Arrangement| {
            let mut bytes = [0; 16];
            bytes[..state.0.len()].copy_from_slice(&state.0);
            let both = u128::from_le_bytes(bytes);
            both as u64 | ((both >> 64) as u64) << 4
        };
        let unpack = move |word: u64| {
            let mut bytes = [0; INLINE];
            bytes[..8].copy_from_slice(&(word & LOW_HALVES).to_le_bytes());
            bytes[8..16].copy_from_slice(&(word >> 4 & LOW_HALVES).to_le_bytes());
            Arrangement(SmallVec::from_buf_and_len(bytes, slots))
        };
        (slots <= 16).then_some((pack, unpack))
    }

    /// What the allocator takes for a state of so many slots.
    pub(crate) fn heap_bytes(slots: usize) -> usize {
        if slots > INLINE { (slots + 8).next_multiple_of(16) } else { 0 }
    }
}

/// A search over arrangements that is ready to run, or why there is none.
pub(crate) type Planned<'a> = Result<Plan<'a, Arrangement>, Refusal>;

/// A search on the frontier engine: by the kernel that `plan` leads to, or else state by state.
pub(crate) fn keyed<'a, P: Tiered<State = Arrangement>>(
    puzzle: &'a P,
    starts: &[Arrangement],
    use_symmetry: bool,
    plan: impl FnOnce(&Arrangement, PlanKind) -> Planned<'a>,
) -> Planned<'a> {
    let kind = if use_symmetry { PlanKind::SymmetricKeys } else { PlanKind::Keys };
    match (starts.len() == 1).then(|| plan(&starts[0], kind)) {
        Some(settled @ (Ok(_) | Err(Refusal::Stopped(_)))) => settled,
        _ => Plan::packed(puzzle, starts),
    }
}

/// The bits of a number below `count`.
pub(crate) fn bits_below(count: usize) -> u32 {
    count.next_power_of_two().ilog2()
}

/// The methods of `Tiered` for a puzzle whose states are arrangements, and whose method `plan`
/// hands it to the permutation kernel.
macro_rules! permutation_engines {
    () => {
        fn state_to_bytes(&self, state: &Arrangement) -> Option<Vec<u8>> {
            Some(state.0.to_vec())
        }

        fn state_from_bytes(&self, bytes: &[u8]) -> Option<Arrangement> {
            Some(Arrangement::from_slice(bytes))
        }

        fn bitmap_plan(&self, start: &Arrangement, budget: &Budget) -> Planned<'_> {
            self.plan(start, PlanKind::Bitmap, budget)
        }

        fn block_plan(
            &self,
            start: &Arrangement,
            use_symmetry: bool,
            budget: &Budget,
        ) -> Planned<'_> {
            let kind = if use_symmetry { PlanKind::SymmetricBlocks } else { PlanKind::Blocks };
            self.plan(start, kind, budget)
        }

        fn frontier_plan(
            &self,
            starts: &[Arrangement],
            use_symmetry: bool,
            budget: &Budget,
        ) -> Planned<'_> {
            $crate::arrangement::keyed(self, starts, use_symmetry, |start, kind| {
                self.plan(start, kind, budget)
            })
        }
    };
}
pub(crate) use permutation_engines;
