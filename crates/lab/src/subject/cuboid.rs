use std::collections::HashSet;

use antipode_puzzles::Arrangement;
use antipode_puzzles::cuboid::{Cuboid, StateGraph, Turn};
use antipode_puzzles::optimal::Settings;
use antipode_search::Budget;
use antipode_search::bfs::Tiered;

use super::{Informed, LOG10_QUICK_STATES, Subject};
use crate::error::Error;

impl Subject for Cuboid {
    type Position = Arrangement;
    type Move = Turn;
    type Graph = StateGraph;

    fn goal(&self) -> Arrangement {
        self.solved()
    }

    fn read_position(&self, text: &str) -> Result<Arrangement, Error> {
        Ok(self.parse_position(text)?)
    }

    fn write_position(&self, position: &Arrangement) -> String {
        self.format_position(position)
    }

    fn read_move(&self, text: &str) -> Result<Turn, Error> {
        Ok(self.parse_turn(text)?)
    }

    fn write_move(&self, turn: Turn) -> String {
        self.format_turn(turn)
    }

    fn random(&self, seed: u64, budget: &Budget) -> Result<Arrangement, Error> {
        Ok(StateGraph::new(*self, budget)?.random_state(seed, budget)?)
    }

    fn referee(&self, position: &mut Arrangement, turn: Turn) -> Result<u64, Error> {
        self.turn(position, turn);
        Ok(self.cost(turn))
    }

    fn is_same(&self, a: &Arrangement, b: &Arrangement) -> bool {
        self.held_upright(a) == self.held_upright(b)
    }

    fn graph(&self, budget: &Budget) -> Result<(StateGraph, u64), Error> {
        let graph = StateGraph::new(*self, budget)?;
        let bytes = graph.memory();
        Ok((graph, bytes))
    }

    fn state(&self, _: &StateGraph, position: &Arrangement) -> Arrangement {
        self.held_upright(position)
    }

    fn position(&self, _: &StateGraph, state: &Arrangement) -> Arrangement {
        state.clone()
    }

    fn estimate(&self, graph: &StateGraph, state: &Arrangement, goal: &Arrangement) -> u64 {
        graph.estimate(state, goal)
    }

    fn informed(
        &self,
        graph: &StateGraph,
        goals: &[Arrangement],
        solver: &str,
        settings: Settings,
        budget: &Budget,
    ) -> Result<Option<Informed<Self>>, Error> {
        match (solver == "ida").then(|| graph.optimal(&goals[0], settings.clone(), budget)) {
            // The plain search takes any size.
            Some(Err(antipode_puzzles::Error::TooLarge(_))) if !settings.all => Ok(None),
            informed => Ok(informed.transpose()?),
        }
    }

    fn best_solver(&self, _: &Arrangement, _: &Arrangement) -> &'static str {
        let graph = StateGraph::new(*self, &Budget::unlimited().with_memory(1 << 20));
        if graph.is_ok_and(|graph| graph.log10_states() > LOG10_QUICK_STATES) {
            "ida"
        } else {
            "bidirectional"
        }
    }

    fn moves_along(&self, start: &Arrangement, path: Vec<Turn>) -> Vec<Turn> {
        self.as_held(start, &path)
    }

    fn obstacle(
        &self,
        from: &Arrangement,
        to: &Arrangement,
        budget: &Budget,
    ) -> Result<Option<&'static str>, Error> {
        let [from, to] = [from, to].map(|position| self.held_upright(position));
        let may_connect = StateGraph::new(*self, budget)?.may_connect(&from, &to, budget)?;
        Ok((!may_connect).then_some("no product of turns moves and twists the cubies in that way"))
    }

    fn representatives(&self, graph: &StateGraph) -> Option<Vec<Arrangement>> {
        graph.symmetry_class(&self.solved()).is_empty().then(|| vec![self.solved()])
    }

    fn diameter_sources(&self, graph: &StateGraph, states: &[Arrangement]) -> Vec<u32> {
        let mut classes = HashSet::new();
        let is_first = |&node: &u32| classes.insert(graph.symmetry_class(&states[node as usize]));
        (0..states.len() as u32).filter(is_first).collect()
    }
}
