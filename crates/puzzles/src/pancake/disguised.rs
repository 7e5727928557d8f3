//! The gap heuristic, for any puzzle that turns out to be a stack of pancakes.

use antipode_groups::{
    HeuristicSeries, Isomorphism, Labels, Model, Permutation, SearchPart, gathered, isomorphisms,
};
use antipode_search::path::Estimate;

use super::gap::Gaps;
use super::puzzle::Pancakes;
use crate::Arrangement;

pub(crate) struct Disguised {
    gaps: Gaps,
    first_flip: usize,
    /// From the puzzle's points and moves to the stack's.
    renaming: Isomorphism,
    /// The depth in the goal of each label.
    depths: Permutation,
}

impl Disguised {
    /// The stack, if the model is one under other names, with one goal whose labels all differ.
    pub(crate) fn of(model: &Model, goals: &[Labels]) -> Option<Self> {
        let (points, [goal]) = (model.points(), goals) else { return None };
        let is_burnt = 2 * model.moves.len() == points && points > 2;
        if !model.is_free()
            || model.labels.len() != points
            || !(is_burnt || model.moves.len() + 1 == points)
        {
            return None;
        }
        let stack = Pancakes::new(if is_burnt { points / 2 } else { points }, is_burnt).ok()?;
        let flips: Vec<_> = stack.flips().map(|flip| stack.permutation(flip)).collect();
        let renaming = isomorphisms(&model.moves, &flips, None, 1).pop()?;
        let depths = Permutation::from_iter(renaming.points.inverse().apply(goal)).inverse();
        let (gaps, first_flip) = (Gaps::new(stack, &stack.solved(), 0), *stack.flips().start());
        Some(Disguised { gaps, first_flip, renaming, depths })
    }

    fn stack(&self, state: &Labels) -> Arrangement {
        let depths = gathered(&self.depths, &self.renaming.points.inverse().apply(state));
        Arrangement(depths.into_iter().map(|depth| depth as u8).collect())
    }
}

impl HeuristicSeries<Labels, u16> for Disguised {
    fn heuristic(&self) -> (String, u64) {
        self.gaps.heuristic()
    }

    fn estimate(&self) -> Estimate<'_, Labels> {
        Estimate::consistent(self.heuristic().0, |state: &Labels| {
            self.gaps.cost(&self.stack(state))
        })
    }

    fn run(&self, start: &Labels, part: SearchPart<'_, u16>) -> bool {
        let own = self.renaming.moves.inverse();
        part.run(&self.gaps, &[self.gaps.root(&self.stack(start))], |flip| {
            own[usize::from(flip) - self.first_flip]
        })
    }
}
