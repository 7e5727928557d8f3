//! Hanoi for the block engine: one block for each class of placements of the outer discs.

use antipode_groups::blocks::{BlockKernel, BlockShape, DivisibleKernel, Mode, Update};
use antipode_groups::number_of;
use antipode_groups::simd::{Vector, count_bits, set_bits};
use antipode_search::bfs::{Costs, Sources, block_memory};
use antipode_search::{Budget, Stop};
use rayon::prelude::*;

use super::block_kernel::{BlockLayout, ClearStates, MARGIN, Reordering};
use super::peg_classes::{IDENTITY, PegClasses};
use super::puzzle::{Hanoi, Position};

/// The block that differs from this one by an outer move between one pair of pegs.
#[derive(Clone, Copy, Default)]
struct OuterMove {
    block: u32,
    /// An index into `reorderings`, or 0 if the other block names the pegs as this one does.
    reordering: u16,
    /// Whether the rules allow the move from the other block to this one, and the reverse.
    inward: bool,
    outward: bool,
}

pub(super) struct HanoiKernel {
    layout: BlockLayout,
    classes: PegClasses,
    pegs: u64,
    /// One for each pair of pegs, like each block's links.
    clear_states: Vec<ClearStates>,
    links: Vec<OuterMove>,
    reorderings: Vec<Reordering>,
    weights: Vec<u16>,
    start_block: usize,
    start_index: usize,
    /// For a table of many goals.
    goals: Vec<(usize, usize)>,
}

impl HanoiKernel {
    pub(super) fn new(
        hanoi: Hanoi,
        start: &Position,
        use_symmetry: bool,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        Self::with_fixed_pegs(hanoi, start, use_symmetry.then_some(start), budget)
    }

    /// The search from every state that leaves A and B empty.
    pub(super) fn leaving_two_pegs(hanoi: Hanoi, budget: &Budget) -> Result<Self, Stop> {
        let both = Position { pegs: vec![0, 1] };
        let mut kernel = Self::with_fixed_pegs(hanoi, &hanoi.tower(2), Some(&both), budget)?;
        let ClearStates { words, bits } = kernel.layout.leaving_clear((0, 1));
        let mut placement = vec![0; kernel.classes.discs()];
        for block in 0..kernel.weights.len() {
            kernel.classes.unrank(block as u64, &mut placement);
            if placement.iter().all(|&peg| peg > 1) {
                let states =
                    words.iter().flat_map(|word| set_bits(bits).map(move |bit| 64 * word + bit));
                kernel.goals.extend(states.map(|bit| (block, bit)));
                budget.check().and(budget.check_memory(kernel.table_bytes()))?;
            }
        }
        Ok(kernel)
    }

    /// The pegs that `fixed` leaves empty are alike, if it is given.
    fn with_fixed_pegs(
        hanoi: Hanoi,
        start: &Position,
        fixed: Option<&Position>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        const BLOCKS_PER_TASK: usize = 512;
        let layout = BlockLayout::new(hanoi);
        let (inner, outer) = start.pegs.split_at(layout.inner_discs());
        let classes = PegClasses::new(hanoi, fixed.unwrap_or(start), outer.len(), fixed.is_some());
        let pairs = hanoi.peg_pairs();
        let tables = classes.count().saturating_mul(Self::bytes_per_block(pairs.len()));
        let blocks = block_memory(classes.count(), layout.words() as u64);
        budget.check_blocks(tables, blocks)?;
        let needed = blocks.saturating_add(tables);
        let count = u32::try_from(classes.count()).map_err(|_| Stop::Memory { needed })? as usize;

        // The relabellings that links use are few, since a move can only shift one peg past others
        // in the order of first use.
        let relabellings = std::sync::Mutex::new(vec![IDENTITY]);
        let index_of = |relabelling| match relabelling {
            IDENTITY => 0,
            _ => number_of(&mut relabellings.lock().expect("no holder panics"), relabelling) as u16,
        };
        let mut links = vec![OuterMove::default(); count * pairs.len()];
        let mut weights = vec![0; count];
        let tasks = links.par_chunks_mut(BLOCKS_PER_TASK * pairs.len());
        let tasks = tasks.zip(weights.par_chunks_mut(BLOCKS_PER_TASK)).enumerate();
        tasks.try_for_each(|(task, (links, weights))| {
            let mut placement = vec![0; outer.len()];
            for (offset, (links, weight)) in links.chunks_mut(pairs.len()).zip(weights).enumerate()
            {
                *weight = classes.unrank((task * BLOCKS_PER_TASK + offset) as u64, &mut placement);
                for (link, &(a, b)) in links.iter_mut().zip(&pairs) {
                    let Some(disc) = placement.iter().position(|&peg| peg == a || peg == b) else {
                        continue;
                    };
                    let (from, to) = (placement[disc], a + b - placement[disc]);
                    placement[disc] = to;
                    let (block, relabelling) = classes.rank(&placement);
                    placement[disc] = from;
                    let (inward, outward) = (hanoi.allows(to, from), hanoi.allows(from, to));
                    let reordering = index_of(relabelling);
                    *link = OuterMove { block: block as u32, reordering, inward, outward };
                }
            }
            budget.check()
        })?;

        let relabellings = relabellings.into_inner().expect("no holder panics");
        Ok(HanoiKernel {
            pegs: hanoi.pegs.into(),
            clear_states: pairs.iter().map(|&pair| layout.leaving_clear(pair)).collect(),
            reorderings: relabellings.iter().map(|names| layout.reordering(names)).collect(),
            start_block: classes.rank(outer).0 as usize,
            start_index: inner.iter().rev().fold(0, |i, &peg| i * hanoi.pegs() + usize::from(peg)),
            goals: Vec::new(),
            links,
            weights,
            classes,
            layout,
        })
    }

    fn bytes_per_block(pairs: usize) -> u64 {
        (pairs * size_of::<OuterMove>() + size_of::<u16>()) as u64
    }

    #[inline(always)]
    fn links(&self, block: usize) -> impl Iterator<Item = (&OuterMove, &ClearStates)> {
        self.links[block * self.clear_states.len()..].iter().zip(&self.clear_states)
    }

    #[inline(always)]
    fn move_outer_discs(&self, block: usize, sources: &Sources<'_>, after: &mut [u64]) {
        for (link, clear) in self.links(block).filter(|(link, _)| link.inward) {
            let Some(source) = sources.grown(link.block as usize) else { continue };
            sources.count_read(clear.words.len());
            if link.reordering == 0 {
                for &word in &clear.words {
                    after[word] |= source.words[word] & clear.bits;
                }
                continue;
            }
            // Rare with many outer discs: only a move of the bottom disc of a peg can relabel.
            let reordering = &self.reorderings[usize::from(link.reordering)];
            for &word in &clear.words {
                let arriving = source.words[reordering.words[word]];
                for bit in set_bits(if arriving == 0 { 0 } else { clear.bits & !after[word] }) {
                    after[word] |= (arriving >> reordering.bits[bit] & 1) << bit;
                }
            }
        }
    }
}

impl BlockKernel for HanoiKernel {
    type State = u64;
    type Scratch = Vec<u64>;

    fn shape(&self) -> BlockShape {
        let (layout, per_word) = (&self.layout, self.layout.states_per_word());
        let bit = self.start_index / per_word * 64 + self.start_index % per_word;
        let start = (self.start_block, &[bit][..]);
        BlockShape::new(self.weights.len(), layout.words(), layout.states() as u32, start)
    }

    fn scratch(&self) -> Vec<u64> {
        vec![0; self.layout.words() + 2 * MARGIN]
    }

    #[inline(always)]
    fn grow<V: Vector>(&self, update: Update<'_>, mode: Mode, padded: &mut Vec<u64>) -> u32 {
        let Update { block, before, sources, after } = update;
        match mode {
            Mode::Overwrite => {
                self.layout.move_inner_discs::<V, false>(before.words, after, padded)
            }
            Mode::Onto => self.layout.move_inner_discs::<V, true>(before.words, after, padded),
            Mode::Carry => {}
        }
        self.move_outer_discs(block, sources, after);
        if mode == Mode::Carry { 0 } else { count_bits(after) }
    }

    #[inline]
    fn sources(&self, block: usize, visit: impl FnMut(usize)) {
        let inward = self.links(block).filter(|(link, _)| link.inward);
        inward.map(|(link, _)| link.block as usize).for_each(visit);
    }

    fn weight(&self, block: usize) -> u64 {
        self.weights[block].into()
    }

    #[inline]
    fn dependents(&self, block: usize, before: &[u64], after: &[u64], mut wake: impl FnMut(usize)) {
        wake(block);
        for (link, clear) in self.links(block).filter(|(link, _)| link.outward) {
            let gained =
                clear.words.iter().fold(0, |bits, &word| bits | (after[word] ^ before[word]));
            if gained & clear.bits != 0 {
                wake(link.block as usize);
            }
        }
    }

    fn other_goals(&self) -> &[(usize, usize)] {
        &self.goals
    }

    fn state(&self, block: usize, bit: usize) -> Option<u64> {
        let mut placement = vec![0; self.classes.discs()];
        self.classes.unrank(block as u64, &mut placement);
        let outer =
            placement.iter().rev().fold(0, |state, &peg| state * self.pegs + u64::from(peg));
        let inner = bit / 64 * self.layout.states_per_word() + bit % 64;
        Some(outer * self.layout.states() as u64 + inner as u64)
    }
}

impl DivisibleKernel for HanoiKernel {
    fn table_bytes(&self) -> u64 {
        self.weights.len() as u64 * Self::bytes_per_block(self.clear_states.len())
            + size_of_val(&self.goals[..]) as u64
    }

    fn layout(&self) -> u64 {
        let some = self.links.iter().step_by(self.links.len() / 4096 + 1);
        let words =
            some.map(|link| link.block).chain([self.start_block as u32, self.start_index as u32]);
        xxhash_rust::xxh3::xxh3_64(&words.flat_map(u32::to_le_bytes).collect::<Vec<_>>())
    }

    /// With more pegs the layers are fewer and wider. A word that has spare bits is never full.
    fn costs(&self) -> Costs {
        let (seconds_per_block, peak_share, passes) = match self.pegs {
            3 => (8e-6, 0.05, 100.0),
            4 => (3.8e-5, 0.2, 8.0),
            _ => (2e-5, 1.0, 14.0),
        };
        Costs { seconds_per_block, peak_share, passes }
    }
}
