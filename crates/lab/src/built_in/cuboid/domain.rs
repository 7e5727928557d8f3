//! A cuboid's stickers. People may hold it any way up, and the searches hold it one way.

use antipode_cuboids::Verdict;
use antipode_puzzles::Arrangement;
use antipode_puzzles::cuboid::{Cuboid, StateGraph, Turn};
use antipode_search::Budget;

use super::facelets;
use crate::{Domain, Error, Notation};

pub(crate) struct Stickers(pub(super) Cuboid);

impl Notation<Arrangement, Turn> for Stickers {
    fn read_state(&self, text: &str) -> Result<Arrangement, Error> {
        facelets::read(self.0, text)
    }

    fn write_state(&self, position: &Arrangement) -> String {
        self.0.format_position(position)
    }

    fn read_move(&self, word: &str) -> Result<Turn, Error> {
        Ok(self.0.parse_turn(word)?)
    }

    fn write_move(&self, turn: Turn) -> String {
        self.0.format_turn(turn)
    }

    fn inverse_move(&self, turn: Turn) -> Option<Turn> {
        Some(turn.inverse())
    }
}

impl Domain for Stickers {
    type Position = Arrangement;
    type Move = Turn;
    type Graph = StateGraph;

    fn play(&self, position: &mut Arrangement, turn: Turn) -> Result<u64, Error> {
        self.0.turn(position, turn);
        Ok(self.0.cost(turn))
    }

    fn graph(&self, budget: &Budget) -> Result<(StateGraph, u64), Error> {
        let graph = StateGraph::new(self.0, budget)?;
        let bytes = graph.memory();
        Ok((graph, bytes))
    }

    fn pack(&self, _: &StateGraph, position: &Arrangement) -> Arrangement {
        self.0.held_upright(position)
    }

    fn unpack(&self, _: &StateGraph, state: &Arrangement) -> Arrangement {
        state.clone()
    }

    fn is_same(&self, a: &Arrangement, b: &Arrangement) -> bool {
        a == b || self.0.held_upright(a) == self.0.held_upright(b)
    }

    fn moves_along(&self, start: &Arrangement, path: Vec<Turn>) -> Vec<Turn> {
        self.0.as_held(start, &path)
    }

    fn position_bytes(&self) -> u64 {
        self.0.shape().sticker_count() as u64
    }
}

impl Stickers {
    pub(super) fn obstacle(
        &self,
        from: &Arrangement,
        to: &Arrangement,
        budget: &Budget,
    ) -> Result<Option<String>, Error> {
        let cuboid = self.0;
        let is_to_solved = antipode_cuboids::is_solved(cuboid, to);
        match (antipode_cuboids::check(cuboid, from, budget), is_to_solved) {
            (Ok(Verdict::Impossible(violation)), true) => return Ok(Some(violation.to_string())),
            (Ok(Verdict::Solvable), true) => return Ok(None),
            (Ok(verdict), false) => match (verdict, antipode_cuboids::check(cuboid, to, budget)?) {
                (Verdict::Solvable, Verdict::Solvable) => return Ok(None),
                (Verdict::Solvable, Verdict::Impossible(violation)) => {
                    return Ok(Some(format!("the goal is impossible: {violation}")));
                }
                (Verdict::Impossible(violation), Verdict::Solvable) => {
                    return Ok(Some(violation.to_string()));
                }
                _ => {}
            },
            // The group needs less memory than the tables of a wide cross-section.
            _ => budget.check()?,
        }
        let [from, to] = [from, to].map(|position| cuboid.held_upright(position));
        let may_connect = StateGraph::new(cuboid, budget)?.may_connect(&from, &to, budget)?;
        Ok((!may_connect)
            .then(|| "no product of turns moves and twists the cubies in that way".into()))
    }
}
