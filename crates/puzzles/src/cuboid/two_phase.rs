//! Short solutions of the 3×3×3, at once.

use antipode_groups::Permutation;
use antipode_search::pattern::Cache;
use antipode_search::{Budget, Puzzle};

use super::puzzle::{Cuboid, Turn};
use super::state_graph::StateGraph;
use crate::rubik::{TwoPhaseTables, sticker_places};
use crate::{Arrangement, Error, invalid};

/// Kociemba's two-phase solver for the 3×3×3. It finds about twenty face turns, and writes them in
/// the cuboid's metric.
pub struct TwoPhase {
    cuboid: Cuboid,
    graph: StateGraph,
    phases: TwoPhaseTables,
}

impl TwoPhase {
    /// Fails unless the cuboid is the 3×3×3.
    pub fn applies_to(cuboid: Cuboid) -> Result<(), Error> {
        if !cuboid.is_rubiks_cube() {
            invalid!("the solver `two-phase` takes only the 3x3x3");
        }
        Ok(())
    }

    /// Builds or loads its tables, of about 40 MiB.
    pub fn new(cuboid: Cuboid, cache: &Cache, budget: &Budget) -> Result<Self, Error> {
        Self::applies_to(cuboid)?;
        let graph = StateGraph::new(cuboid, budget)?;
        Ok(TwoPhase { cuboid, graph, phases: TwoPhaseTables::new(cache, budget)? })
    }

    /// The home of the sticker in each place of a cube that is held by its centres.
    fn stickers(&self, held: &Arrangement) -> Permutation {
        let shape = self.cuboid.shape;
        let name = |colours: &[u8], place| {
            let colour = |sticker| colours[shape.index(sticker)];
            let cubie = shape.stickers_of(shape.cubie(place));
            (colour(place), cubie.map(|sticker| 1 << colour(sticker)).sum::<u8>())
        };
        let solved = self.cuboid.solved();
        let homes: Vec<_> = sticker_places().map(|place| name(&solved.0, place)).collect();
        let home = |place| homes.iter().position(|home| *home == name(&held.0, place));
        sticker_places().map(|place| home(place).expect("its cubies were checked") as u16).collect()
    }

    /// Moves from one position to another, for the puzzle held as `from` is, and a lower bound on
    /// their number. At a limit it gives the best that it has, if it has any.
    pub fn solve(
        &self,
        from: &Arrangement,
        to: &Arrangement,
        budget: &Budget,
    ) -> Result<(Vec<Turn>, u64), Error> {
        let cuboid = self.cuboid;
        let [start, goal] = [from, to].map(|position| cuboid.held_upright(position));
        if !self.graph.may_connect(&start, &goal, budget)? {
            invalid!("no turns lead from the one position to the other");
        }
        let mut held = cuboid.held_by_centres(from);
        let position =
            self.stickers(&cuboid.held_by_centres(to)).inverse().then(&self.stickers(&held));
        let (turns, face_turns) = self.phases.solve(&position, budget)?;

        // The state after each quarter turn. One move of the metric may pass several.
        let mut states = vec![start];
        let turns = turns.into_iter().flat_map(|turn| cuboid.face_turns(turn));
        for turn in turns.filter(|turn| turn.quarters != 0) {
            for _ in 0..2 - turn.quarters % 2 {
                cuboid.turn(&mut held, Turn { quarters: turn.quarters / 3 * 2 + 1, ..turn });
                states.push(cuboid.held_upright(&held));
            }
        }
        assert!(states.last() == Some(&goal), "the two phases do not reach the goal");
        let (mut path, mut done) = (Vec::new(), 0);
        while states[done] != goal {
            let mut steps = Vec::new();
            self.graph.successors(&states[done], |turn, next| {
                steps.extend(states.iter().rposition(|state| *state == next).zip(Some(turn)))
            });
            let (farthest, turn) =
                steps.into_iter().max_by_key(|step| step.0).expect("a quarter turn is a move");
            path.push(turn);
            done = farthest;
        }
        let faces_per_move = if cuboid.metric.turns_blocks() { 1 } else { 2 };
        Ok((cuboid.as_held(from, &path), face_turns.div_ceil(faces_per_move)))
    }
}
