//! A file's puzzle as the search algorithms take it.

use antipode_search::bfs::{Plan, Refusal, Tiered};
use antipode_search::{Budget, Puzzle, Reversible};

use super::{FilePuzzle, Move, Parts};
use crate::Arrangement;
use crate::permutation::Description;

impl FilePuzzle {
    fn is_legal(&self, state: &Arrangement) -> bool {
        self.0.definition.illegal.iter().all(|&(slot, kind)| state.0[slot] != kind)
    }

    /// An admissible estimate of the distance to `goal`: the slots that differ, divided by the most
    /// that one move changes.
    pub fn estimate(&self, state: &Arrangement, goal: &Arrangement) -> u64 {
        let (kinds, slots) = (&self.0.definition.kinds, 0..self.0.definition.moduli.len());
        let piece =
            |position: &Arrangement, slot: usize| (position.0[slot], kinds.twist(position, slot));
        let wrong = slots.filter(|&slot| piece(state, slot) != piece(goal, slot)).count();
        wrong.div_ceil(self.0.generators.most_changed.max(1)) as u64
    }

    fn plan<'a>(
        &'a self,
        start: &Arrangement,
        use_symmetry: bool,
        prepare: impl FnOnce(Description) -> Result<Plan<'a, Vec<u8>>, Refusal>,
    ) -> Result<Plan<'a, Arrangement>, Refusal> {
        let (model, start) = (self.model(start), start.clone());
        let plan = prepare(model.describe(use_symmetry).ok_or(Refusal::Unsupported)?)?;
        Ok(plan.map_antipodes(move |labels| {
            self.position(&model, &start, &crate::permutation::widened(&labels))
        }))
    }
}

impl Puzzle for FilePuzzle {
    type State = Arrangement;
    type Move = Move;

    fn successors(&self, state: &Arrangement, mut visit: impl FnMut(Move, Arrangement)) {
        for (step, effect) in &self.0.generators.moves {
            let next = self.0.definition.kinds.apply(state, effect);
            if self.is_legal(&next) {
                visit(*step, next);
            }
        }
    }

    fn is_undirected(&self) -> bool {
        self.0.generators.is_undirected
    }

    fn heap_bytes_per_state(&self) -> usize {
        Arrangement::heap_bytes(self.0.definition.goal().0.len())
    }
}

impl Reversible for FilePuzzle {
    fn predecessors(&self, state: &Arrangement, mut visit: impl FnMut(Move, Arrangement)) {
        let Parts { definition, generators, .. } = &*self.0;
        for ((step, _), inverse) in generators.moves.iter().zip(&generators.inverses) {
            let earlier = definition.kinds.apply(state, inverse);
            if self.is_legal(&earlier) {
                visit(*step, earlier);
            }
        }
    }
}

impl Tiered for FilePuzzle {
    fn log10_states(&self) -> f64 {
        self.log10_states_at_most()
    }

    fn may_be_much_smaller(&self) -> bool {
        self.has_illegal_positions()
    }

    crate::arrangement::stored_as_slots!();

    fn bitmap_plan(
        &self,
        start: &Arrangement,
        budget: &Budget,
    ) -> Result<Plan<'_, Arrangement>, Refusal> {
        self.plan(start, false, |description| description.bitmap_plan(budget))
    }

    fn block_plan(
        &self,
        start: &Arrangement,
        use_symmetry: bool,
        budget: &Budget,
    ) -> Result<Plan<'_, Arrangement>, Refusal> {
        self.plan(start, use_symmetry, |description| description.block_plan(use_symmetry, budget))
    }
}
