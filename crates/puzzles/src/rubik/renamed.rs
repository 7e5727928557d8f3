//! Recognising the cube under other names.

use antipode_groups::{Isomorphism, Labels, Model, Permutation, isomorphisms};

use super::stickers::{AxialTurn, STICKERS};

const METRICS: [(&str, bool, bool); 4] =
    [("htm", false, true), ("qtm", false, false), ("stm", true, true), ("sqtm", true, false)];

/// A model that is the cube, with all its stickers different.
pub(crate) struct RenamedCube {
    pub(super) metric: &'static str,
    pub(super) has_slices: bool,
    pub(super) turns: Vec<AxialTurn>,
    /// From the puzzle's points and moves to the cube's.
    pub(super) renaming: Isomorphism,
}

impl RenamedCube {
    pub(crate) fn of(model: &Model) -> Option<Self> {
        if !model.is_free() || [model.points(), model.labels.len()] != [STICKERS; 2] {
            return None;
        }
        METRICS.into_iter().find_map(|(metric, has_slices, has_half_turns)| {
            let turns = AxialTurn::metric(has_slices, has_half_turns);
            let own: Vec<_> = turns.iter().map(|turn| turn.permutation()).collect();
            let renaming = isomorphisms(&model.moves, &own, None, 1).pop()?;
            Some(RenamedCube { metric, has_slices, turns, renaming })
        })
    }

    /// The position of the cube from which the same moves lead to solved.
    pub(crate) fn position(&self, start: &Labels, goal: &Labels) -> Permutation {
        let back = self.renaming.points.inverse();
        let [start, goal] = [start, goal].map(|state| Permutation::from_iter(back.apply(state)));
        goal.inverse().then(&start)
    }

    /// The model's moves for some face turns.
    pub(crate) fn moves(&self, turns: &[AxialTurn]) -> Vec<u16> {
        let own = self.renaming.moves.inverse();
        let number = |turn: AxialTurn| {
            self.turns
                .iter()
                .position(|known| known.permutation() == turn.permutation())
                .map(|place| own[place])
        };
        let spelled = |&turn: &AxialTurn| match number(turn) {
            Some(step) => vec![step],
            None => {
                let half =
                    AxialTurn { quarters: turn.quarters.map(|quarters| quarters / 2), ..turn };
                vec![number(half).expect("every metric has quarter turns"); 2]
            }
        };
        turns.iter().flat_map(spelled).collect()
    }
}
