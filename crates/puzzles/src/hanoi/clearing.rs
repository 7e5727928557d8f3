//! Pattern databases for the midpoint search: the moves that some discs need to leave peg A and one
//! more peg empty.
//!
//! The block engine finds those for one choice of that peg. They are then laid out again with all the
//! pegs but A alike, and with the distances for every choice side by side. One cache line then
//! answers for a group of discs.

use antipode_groups::blocks::{BlockKernel, DivisibleKernel, KernelSpace};
use antipode_search::pattern::{Encoding, Table};
use antipode_search::{Budget, Stop};
use rayon::prelude::*;

use super::block_kernel::BlockLayout;
use super::block_space::HanoiKernel;
use super::keys::HanoiKeys;
use super::peg_classes::{PegClasses, Relabelling};
use super::puzzle::{Hanoi, MAX_PEGS, Position};

/// The most placements of the discs that one step of a rank takes.
const MAX_PLACEMENTS: usize = 4096;

/// A few outer discs, and what their pegs add to the rank of a class.
struct Digits {
    first: usize,
    discs: usize,
    /// By the pegs that larger discs use, and then by placement: the addend, above three bits for
    /// the pegs that are then in use, less one.
    steps: Vec<u32>,
}

pub(super) struct Clearing {
    pub(super) discs: usize,
    pegs: usize,
    inner_states: usize,
    /// The largest discs first.
    digits: Vec<Digits>,
    /// A byte for each class of outer discs, placement of inner discs and peg but A.
    table: Table,
}

/// A position that has discs on the first so many pegs, which are then not alike.
fn using(pegs: u8) -> Position {
    Position { pegs: (0..pegs).collect() }
}

/// The classes of the outer discs when `fixed` pegs are not alike.
fn classes(hanoi: Hanoi, layout: &BlockLayout, fixed: u8) -> PegClasses {
    PegClasses::new(hanoi, &using(fixed), hanoi.discs - layout.inner_discs(), true)
}

impl Clearing {
    /// The bytes of a table for the discs of `hanoi`, and the most that building it holds.
    pub(super) fn memory(hanoi: Hanoi) -> [u64; 2] {
        let layout = BlockLayout::new(hanoi);
        let own =
            classes(hanoi, &layout, 1).count() * (layout.states() * (hanoi.pegs() - 1)) as u64;
        let words = classes(hanoi, &layout, 2).count() * layout.words() as u64;
        [own, Encoding::Exact.bytes(words) + own.max(24 * words)]
    }

    pub(super) fn new(hanoi: Hanoi, budget: &Budget) -> Result<Self, Stop> {
        let (pegs, layout) = (hanoi.pegs(), BlockLayout::new(hanoi));
        budget.check_memory(Self::memory(hanoi)[1])?;
        let kernel = HanoiKernel::leaving_two_pegs(hanoi, budget)?;
        let left = budget.less(kernel.table_bytes());
        let distances = kernel.build_table(&left)?;

        let (blocks, own) = (classes(hanoi, &layout, 2), classes(hanoi, &layout, 1));
        let (inner_states, per_word) = (layout.states(), layout.states_per_word());
        let fill = |(class, bytes): (usize, &mut [u8])| {
            let mut placement = vec![0; own.discs()];
            own.unrank(class as u64, &mut placement);
            for target in 1..pegs {
                let swapped = |peg: u8| {
                    if usize::from(peg) == target {
                        1
                    } else if peg == 1 {
                        target as u8
                    } else {
                        peg
                    }
                };
                let (block, names) =
                    blocks.rank(&Vec::from_iter(placement.iter().copied().map(swapped)));
                let names: Relabelling =
                    std::array::from_fn(|peg| names[usize::from(swapped(peg as u8))]);
                let reordering = layout.reordering(&names);
                for (word, bytes) in
                    reordering.words.iter().zip(bytes.chunks_mut(per_word * (pegs - 1)))
                {
                    let first = (block as usize * layout.words() + word) * 64;
                    for (bytes, &bit) in bytes.chunks_mut(pegs - 1).zip(&reordering.bits) {
                        bytes[target - 1] = distances
                            .at_least::<KernelSpace<HanoiKernel>>(first + usize::from(bit), 0)
                            as u8;
                    }
                }
            }
            budget.check()
        };
        let (bytes, mut outcome) = (Self::memory(hanoi)[0] as usize, Ok(()));
        // A look-up reads a whole word.
        let table = Table::filled(bytes / 8 + 2, |words| {
            let classes =
                bytemuck::cast_slice_mut(words)[..bytes].par_chunks_mut(inner_states * (pegs - 1));
            outcome = classes.enumerate().try_for_each(fill);
        })?;
        outcome?;

        let (inner_discs, at_once) = (layout.inner_discs(), MAX_PLACEMENTS.ilog(pegs) as usize);
        let digits = |first: usize| {
            let discs = at_once.min(own.discs() - first);
            let step = |index: usize| {
                let (in_use, placement) =
                    (index / pegs.pow(discs as u32) + 1, index % pegs.pow(discs as u32));
                let symbols = (0..discs).map(|disc| placement / pegs.pow(disc as u32) % pegs);
                let (addend, in_use) = own.advance(first, in_use, symbols);
                (addend << 3) as u32 | (in_use.min(pegs) - 1) as u32
            };
            Digits {
                first: inner_discs + first,
                discs,
                steps: (0..pegs.pow(discs as u32 + 1)).map(step).collect(),
            }
        };
        let digits = (0..own.discs()).step_by(at_once).rev().map(digits).collect();
        Ok(Clearing { discs: hanoi.discs, pegs, inner_states, digits, table })
    }

    pub(super) fn bytes(&self) -> u64 {
        self.table.memory()
    }

    /// Where the distances of a group's discs are, and for each peg the byte there that is its own.
    #[inline(always)]
    pub(super) fn locate(&self, keys: &HanoiKeys, own: [u32; MAX_PEGS]) -> (usize, [u8; MAX_PEGS]) {
        // Empty pegs share a place, as they do a distance.
        let mut places = [0_u32; MAX_PEGS];
        for other in &own[1..self.pegs] {
            (0..MAX_PEGS).for_each(|peg| places[peg] += u32::from(*other > own[peg]));
        }
        let mut state = 0;
        for (&place, &stack) in places.iter().zip(&own).take(self.pegs).skip(1) {
            state += u64::from(place + 1) * keys.value(stack.into(), self.discs);
        }
        let places = places.map(|place| place as u8);
        let (mut class, mut in_use) = (0, 0);
        for Digits { first, discs, steps } in &self.digits {
            let placement;
            (placement, state) = (state / keys.power(*first), state % keys.power(*first));
            let step = steps[(in_use * keys.power(*discs) + placement) as usize];
            (class, in_use) = (class + (step >> 3) as usize, u64::from(step & 7));
        }
        ((class * self.inner_states + state as usize) * (self.pegs - 1), places)
    }

    /// The word that holds the first of the distances, for prefetching.
    #[inline(always)]
    pub(super) fn word(&self, index: usize) -> &u64 {
        &self.table.words()[index / 8]
    }

    /// Adds the distance for each choice of the second empty peg.
    #[inline(always)]
    pub(super) fn add(&self, (index, places): (usize, [u8; MAX_PEGS]), sums: &mut [u16; MAX_PEGS]) {
        let bytes: &[u8] = bytemuck::cast_slice(self.table.words());
        let distances: &[u8; MAX_PEGS] = bytes[index..].first_chunk().expect("the table is padded");
        (1..MAX_PEGS)
            .for_each(|peg| sums[peg] += u16::from(distances[usize::from(places[peg]) % MAX_PEGS]));
    }
}
