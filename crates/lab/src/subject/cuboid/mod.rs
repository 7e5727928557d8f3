pub(crate) mod facelets;
pub(crate) mod solvers;

use std::collections::HashSet;

use antipode_cuboids::Verdict;
use antipode_puzzles::Arrangement;
use antipode_puzzles::cuboid::{Cuboid, StateGraph, Turn};
use antipode_puzzles::optimal::Settings;
use antipode_search::Budget;
use antipode_search::bfs::Tiered;
use serde_json::Value;

use super::{Informed, LOG10_QUICK_STATES, Rule, Stage, Subject};
use crate::error::Error;
use crate::report::integer;

/// Up to this, random positions come from the group of turns.
const GROUP_STICKERS: usize = 256;
const PRINTED_STICKERS: usize = 4096;
/// With fewer, there are too few cuts between slices for their count to guide a search.
const CUT_STICKERS: usize = 128;

/// An upper bound, for a cuboid whose graph is small.
fn log10_states(cuboid: Cuboid) -> Option<f64> {
    StateGraph::new(cuboid, &Budget::unlimited().with_memory(1 << 20))
        .ok()
        .map(|graph| graph.log10_states())
}

impl Subject for Cuboid {
    type Position = Arrangement;
    type Move = Turn;
    type Graph = StateGraph;

    const RULES: &'static [&'static str] = solvers::NAMES;
    const PLAYS_AT_ONCE: bool = true;

    fn goal(&self) -> Arrangement {
        self.solved()
    }

    fn read_position(&self, text: &str) -> Result<Arrangement, Error> {
        facelets::read(*self, text)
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
        Ok(match self.shape().sticker_count() {
            ..=GROUP_STICKERS => StateGraph::new(*self, budget)?.random_state(seed, budget)?,
            _ => antipode_cuboids::random_position(*self, seed, budget)?,
        })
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
        let is_worth_it = self.shape().sticker_count() > CUT_STICKERS;
        let by_cuts = (is_worth_it && antipode_cuboids::is_solved(*self, goal))
            .then(|| antipode_cuboids::lower_bound(*self, state));
        graph.estimate(state, goal).max(by_cuts.unwrap_or(0))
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
            Some(Err(antipode_puzzles::Error::TooLarge(_))) if !settings.all => {
                budget.warn("this cuboid is too large for pattern databases; IDA* goes without");
                Ok(None)
            }
            informed => Ok(informed.transpose()?),
        }
    }

    fn best_solver(&self, _: &Arrangement, _: &Arrangement) -> &'static str {
        if log10_states(*self).is_some_and(|log10| log10 > LOG10_QUICK_STATES) {
            "ida"
        } else {
            "bidirectional"
        }
    }

    fn stages(&self, from: &Arrangement, to: &Arrangement) -> Vec<Stage> {
        solvers::stages(*self, from, to)
    }

    fn check_rule(
        &self,
        name: &'static str,
        _: Option<&Arrangement>,
        to: &Arrangement,
    ) -> Result<(), Error> {
        solvers::check(*self, name, to)
    }

    fn rule(&self, name: &'static str, budget: &Budget) -> Result<Rule<Self>, Error> {
        solvers::rule(*self, name, budget)
    }

    fn play_all(
        &self,
        position: &mut Arrangement,
        turns: &[Turn],
        budget: &Budget,
    ) -> Result<u64, Error> {
        *position = antipode_cuboids::replay(*self, position, turns, budget)?;
        Ok(turns.iter().map(|&turn| self.cost(turn)).sum())
    }

    fn yardsticks(&self, length: f64) -> Vec<(&'static str, Value)> {
        let sizes = self.shape().sizes().map(|size| size as u64);
        let Ok(bounds) = antipode_cuboids::bounds(sizes, self.metric()) else { return Vec::new() };
        let (n, rounded) = (sizes.into_iter().max().unwrap_or(1) as f64, |ratio: f64| {
            Value::from((ratio * 1e3).round() / 1e3)
        });
        vec![
            ("counting_bound", integer(bounds.lower_bound)),
            ("times_counting_bound", rounded(length / bounds.lower_bound as f64)),
            ("moves_per_n2", rounded(length / (n * n))),
            ("moves_log_n_per_n2", rounded(length * n.log2() / (n * n))),
        ]
    }

    fn position_bytes(&self) -> u64 {
        self.shape().sticker_count() as u64
    }

    fn is_bulky(&self) -> bool {
        self.shape().sticker_count() > PRINTED_STICKERS
    }

    fn moves_along(&self, start: &Arrangement, path: Vec<Turn>) -> Vec<Turn> {
        self.as_held(start, &path)
    }

    fn obstacle(
        &self,
        from: &Arrangement,
        to: &Arrangement,
        budget: &Budget,
    ) -> Result<Option<String>, Error> {
        let is_to_solved = antipode_cuboids::is_solved(*self, to);
        match (antipode_cuboids::check(*self, from, budget), is_to_solved) {
            (Ok(Verdict::Impossible(violation)), true) => return Ok(Some(violation.to_string())),
            (Ok(Verdict::Solvable), true) => return Ok(None),
            (Ok(verdict), false) => match (verdict, antipode_cuboids::check(*self, to, budget)?) {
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
        let [from, to] = [from, to].map(|position| self.held_upright(position));
        let may_connect = StateGraph::new(*self, budget)?.may_connect(&from, &to, budget)?;
        Ok((!may_connect)
            .then(|| "no product of turns moves and twists the cubies in that way".into()))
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
