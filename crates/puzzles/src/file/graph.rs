//! A file's puzzle as the search algorithms take it.

use antipode_groups::PlanKind;
use antipode_search::bfs::{Refusal, Tiered};
use antipode_search::{Budget, Puzzle, Reversible};

use super::definition::Move;
use super::puzzle::{FilePuzzle, Parts};
use crate::Arrangement;
use crate::arrangement::{Planned, permutation_engines};

impl FilePuzzle {
    /// Visits the legal positions that the moves lead to, or with `way` 1 that their inverses do.
    fn neighbours(
        &self,
        state: &Arrangement,
        way: usize,
        mut visit: impl FnMut(Move, Arrangement),
    ) {
        let Parts { definition, generators, .. } = &*self.0;
        let each = generators.moves.iter().zip(&generators.twins).zip(&generators.changes);
        for (((&step, twins), changes), touched) in each.zip(&generators.touched) {
            if !touched.is_empty() && definition.tears(state, touched) {
                continue;
            }
            let next = definition.kinds.apply(state, &changes[way]);
            if definition.illegal.iter().all(|&(slot, kind)| next.0[slot] != kind) {
                let copies = Vec::from_iter(twins.iter().map(|&twin| (twin, next.clone())));
                visit(step, next);
                copies.into_iter().for_each(|(twin, next)| visit(twin, next));
            }
        }
    }

    /// An admissible estimate of the distance to `goal`: the slots that differ, divided by the most
    /// that one move changes.
    pub fn estimate(&self, state: &Arrangement, goal: &Arrangement) -> u64 {
        let (kinds, slots) = (&self.0.definition.kinds, 0..self.0.definition.moduli.len());
        let piece = |position: &Arrangement, slot: usize| {
            (kinds.number(position, slot), kinds.twist(position, slot))
        };
        let wrong = slots.filter(|&slot| piece(state, slot) != piece(goal, slot)).count();
        let most = self.0.generators.changes.iter().map(|[changes, _]| changes.len()).max();
        wrong.div_ceil(most.unwrap_or(1)) as u64
    }

    fn plan(&self, start: &Arrangement, kind: PlanKind, budget: &Budget) -> Planned<'_> {
        if self.is_bandaged() {
            return Err(Refusal::Unsupported);
        }
        let model =
            if budget.wants_first_layout() { self.model(start) } else { self.joined_model(start) };
        let start = start.clone();
        let description = model.describe(kind.is_symmetric());
        let plan = description.ok_or(Refusal::Unsupported)?.plan(kind, budget)?;
        Ok(plan.map_antipodes(move |labels| {
            self.position(&model, &start, &Vec::from_iter(labels.into_iter().map(u16::from)))
        }))
    }
}

impl Puzzle for FilePuzzle {
    type State = Arrangement;
    type Move = Move;

    fn successors(&self, state: &Arrangement, visit: impl FnMut(Move, Arrangement)) {
        self.neighbours(state, 0, visit);
    }

    fn is_undirected(&self) -> bool {
        self.0.generators.is_undirected
    }

    fn heap_bytes_per_state(&self) -> usize {
        Arrangement::heap_bytes(self.0.definition.goal().0.len())
    }
}

impl Reversible for FilePuzzle {
    fn predecessors(&self, state: &Arrangement, visit: impl FnMut(Move, Arrangement)) {
        self.neighbours(state, 1, visit);
    }
}

impl Tiered for FilePuzzle {
    fn log10_states(&self) -> f64 {
        self.log10_states_at_most().0
    }

    fn may_be_much_smaller(&self) -> bool {
        self.has_illegal_positions() || self.log10_states_at_most().1
    }

    fn is_best_as_bitmap(&self, start: &Arrangement, budget: &Budget) -> bool {
        let description = (!self.is_bandaged()).then(|| self.joined_model(start).describe(false));
        description.flatten().is_some_and(|description| description.is_best_as_bitmap(budget))
    }

    permutation_engines!();
}
