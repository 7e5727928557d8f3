//! Short solutions of the 3×3×3, at once.

use antipode_search::pattern::Cache;
use antipode_search::{Budget, Puzzle};

use super::{Cuboid, StateGraph, Turn};
use crate::error::invalid;
use crate::permutation::{gathered, inverse};
use crate::rubik::{Phases, sticker_places};
use crate::{Arrangement, Error};

/// Kociemba's two-phase solver for the 3×3×3. It finds about twenty face turns, and writes them in
/// the cuboid's metric.
pub struct TwoPhase {
    cuboid: Cuboid,
    graph: StateGraph,
    phases: Phases,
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
        Ok(TwoPhase {
            cuboid,
            graph: StateGraph::new(cuboid, budget)?,
            phases: Phases::new(cache, budget)?,
        })
    }

    /// The home of the sticker in each place of a cube that is held by its centres.
    fn stickers(&self, held: &Arrangement) -> Vec<u8> {
        let shape = self.cuboid.shape;
        let name = |colour: &dyn Fn([i32; 3]) -> usize, place: [i32; 3]| {
            (
                colour(place),
                shape
                    .stickers_of(shape.cubie(place))
                    .map(|sticker| 1 << colour(sticker))
                    .sum::<u8>(),
            )
        };
        let homes: Vec<_> =
            sticker_places().map(|place| name(&|sticker| shape.face(sticker), place)).collect();
        let names = sticker_places()
            .map(|place| name(&|sticker| held.0[shape.index(sticker)].into(), place));
        names
            .map(|name| {
                homes.iter().position(|home| *home == name).expect("its cubies were checked") as u8
            })
            .collect()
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
            gathered(&inverse(&self.stickers(&cuboid.held_by_centres(to))), &self.stickers(&held));
        let (turns, face_turns) = self.phases.solve(&position, budget)?;

        // The state after each quarter turn. One move of the metric may pass several.
        let mut states = vec![start];
        for turn in turns
            .into_iter()
            .flat_map(|turn| cuboid.face_turns(turn))
            .filter(|turn| turn.quarters != 0)
        {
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
        Ok((
            cuboid.as_held(from, &path),
            face_turns.div_ceil(if cuboid.metric.turns_blocks() { 1 } else { 2 }),
        ))
    }
}
