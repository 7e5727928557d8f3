//! A cuboid as a model of pieces: for its group, and for IDA* with pattern databases.

use std::collections::HashMap;

use antipode_groups::{MAX_POINTS, Model, Permutation, PlanKind, Reachability};
use antipode_search::bfs::Refusal;
use antipode_search::pattern::Cache;
use antipode_search::{Budget, Puzzle};

use super::pieces::{Look, Pieces};
use super::puzzle::{Cuboid, Turn};
use super::state_graph::StateGraph;
use crate::arrangement::Planned;
use crate::optimal::{Optimal, Settings};
use crate::phases::Phased;
use crate::rubik::AxialTurn;
use crate::translated::Translation;
use crate::{Arrangement, Error, too_large, translated};

/// Past this, a cuboid's group takes more than a few seconds.
const MAX_GROUP_STICKERS: usize = 400;

/// The moves of a model, and how to colour its points.
struct ModelMoves {
    graph: StateGraph,
    /// What each move of the model does. The 3×3×3 is held by its centres, which gives it all its
    /// symmetries; every other cuboid by a corner, as its graph is.
    moves: Vec<Vec<Turn>>,
    names: HashMap<(Look, usize, u8), u32>,
}

impl Cuboid {
    pub(super) fn is_rubiks_cube(&self) -> bool {
        self.shape.sizes == [3; 3]
    }

    pub(super) fn face_turns(&self, turn: AxialTurn) -> [Turn; 2] {
        [0, 1].map(|end| Turn::new(turn.axis, 2 * end..2 * end + 1, turn.quarters[end]))
    }

    pub(super) fn held_by_centres(&self, state: &Arrangement) -> Arrangement {
        let rotated = |quarters: u8| {
            let mut held = state.clone();
            (0..3).for_each(|axis| {
                self.turn(&mut held, Turn::new(axis, 0..3, quarters >> (2 * axis)))
            });
            held
        };
        let is_home = |held: &Arrangement| held.0[4] == 0 && held.0[13] == 1;
        (0..64).map(rotated).find(is_home).unwrap_or_else(|| state.clone())
    }
}

impl ModelMoves {
    fn new(cuboid: Cuboid, goal: &Arrangement, budget: &Budget) -> Result<(Model, Self), Error> {
        let graph = StateGraph::new(cuboid, budget)?;
        let moves = if cuboid.is_rubiks_cube() {
            let turns =
                AxialTurn::metric(!cuboid.metric.turns_blocks(), !cuboid.metric.counts_quarters());
            turns.into_iter().map(|turn| cuboid.face_turns(turn).to_vec()).collect()
        } else {
            graph.moves.iter().map(|&(turn, _)| vec![cuboid.sparing_corner(turn)]).collect()
        };
        let mut this = ModelMoves { graph, moves, names: HashMap::new() };
        this.names = this.sticker_names(goal).into_iter().zip(0..).collect();
        let permutation = |turns: &Vec<Turn>| {
            let carried = turns.iter().flat_map(|&turn| cuboid.carried(turn));
            Permutation::from_moves(goal.0.len(), carried)
        };
        let permutations: Vec<_> = this.moves.iter().map(permutation).collect();
        let cubies: Vec<_> =
            this.graph.pieces.cubies().map(|c| c.iter().map(|&s| s as u16).collect()).collect();
        Ok((Model::new(&cubies, &permutations, &this.colours(goal)), this))
    }

    fn sticker_names(&self, state: &Arrangement) -> Vec<(Look, usize, u8)> {
        let StateGraph { cuboid, pieces, .. } = &self.graph;
        match cuboid.is_rubiks_cube() {
            true => Pieces::without_orbits(pieces.sticker_names(&cuboid.held_by_centres(state))),
            false => pieces.sticker_names(state),
        }
    }
}

impl Translation for ModelMoves {
    type Move = Turn;

    fn colours(&self, state: &Arrangement) -> Vec<u32> {
        let number = |name| self.names.get(name).copied().unwrap_or(u32::MAX);
        self.sticker_names(state).iter().map(number).collect()
    }

    fn moves(&self, start: &Arrangement, path: Vec<u16>) -> Vec<Turn> {
        let cuboid = self.graph.cuboid;
        if !cuboid.is_rubiks_cube() {
            return path.into_iter().map(|step| self.graph.moves[usize::from(step)].0).collect();
        }
        let mut held = cuboid.held_by_centres(start);
        let in_graph = |step: u16| {
            let before = cuboid.held_upright(&held);
            self.moves[usize::from(step)].iter().for_each(|&turn| cuboid.turn(&mut held, turn));
            let (after, mut found) = (cuboid.held_upright(&held), None);
            self.graph.successors(&before, |turn, next| {
                found = found.or((next == after).then_some(turn))
            });
            found.expect("a rotated move is a move")
        };
        path.into_iter().map(in_graph).collect()
    }
}

impl StateGraph {
    /// A search of the 3×3×3, which has eight times the symmetries when it is held by its centres.
    pub(super) fn plan_by_centres(
        &self,
        start: &Arrangement,
        kind: PlanKind,
        budget: &Budget,
    ) -> Planned<'_> {
        let cuboid = self.cuboid;
        let Ok((model, this)) = ModelMoves::new(cuboid, start, budget) else {
            return Err(Refusal::Unsupported);
        };
        let plan =
            model.describe(kind.is_symmetric()).ok_or(Refusal::Unsupported)?.plan(kind, budget)?;
        let colours = HashMap::<u32, u8>::from_iter(
            this.names.into_iter().map(|(name, number)| (number, name.2)),
        );
        let mut state = cuboid.held_by_centres(start);
        Ok(plan.map_antipodes(move |labels| {
            for (sticker, name) in model.colours(&Vec::from_iter(labels.into_iter().map(u16::from)))
            {
                state.0[usize::from(sticker)] = colours[&name];
            }
            cuboid.held_upright(&state)
        }))
    }

    /// A solver by IDA* with pattern databases, for a cuboid of at most 16,384 stickers.
    pub fn optimal(
        &self,
        goal: &Arrangement,
        settings: Settings,
        budget: &Budget,
    ) -> Result<Optimal<Arrangement, Turn>, Error> {
        if goal.0.len() > MAX_POINTS {
            too_large!(
                "tables are limited to cuboids of {MAX_POINTS} stickers; try another solver"
            );
        }
        translated::optimal(ModelMoves::new(self.cuboid, goal, budget)?, &[], settings, budget)
    }

    /// A solver by a chain of subgroups, for a cuboid of at most 16,384 stickers.
    pub fn phases(
        &self,
        goal: &Arrangement,
        cache: &Cache,
        budget: &Budget,
    ) -> Result<Phased<Turn>, Error> {
        if goal.0.len() > MAX_POINTS {
            too_large!(
                "`phases` is limited to cuboids of {MAX_POINTS} stickers; try another solver"
            );
        }
        Phased::new(ModelMoves::new(self.cuboid, goal, budget)?, &[], cache, budget)
    }

    /// False only if no moves lead from one state to the other. A cuboid of more than 400 stickers
    /// is not looked at; for a smaller one without identical cubies, true means that some moves do.
    pub fn may_connect(
        &self,
        from: &Arrangement,
        to: &Arrangement,
        budget: &Budget,
    ) -> Result<bool, Error> {
        if to.0.len() > MAX_GROUP_STICKERS {
            return Ok(true);
        }
        let (model, this) = ModelMoves::new(self.cuboid, to, budget)?;
        Ok(Reachability::new(model, budget)?.connects(&this.colours(from)) != Some(false))
    }
}
