use antipode_puzzles::hanoi::{
    Encoded, Hanoi, LengthTable, Move, Position, Rules, Solver, contest,
};
use antipode_puzzles::optimal::Settings;
use antipode_search::Budget;

use super::{Informed, Rule, Scope, Solution, Subject};
use crate::error::{At, Error, unknown};

/// About the most states in which a bidirectional search ends within ten seconds.
const QUICK_SEARCH_STATES: f64 = 3e7;
/// What a rule holds while it makes its moves.
const RULE_BYTES_PER_DISC: u64 = 48;

fn rule(name: &str) -> Option<Solver> {
    let rules = [Solver::Greedy, Solver::Exact, Solver::FrameStewart, Solver::Recursion];
    Hanoi::RULES.iter().position(|known| *known == name).map(|index| rules[index])
}

fn is_standard(hanoi: &Hanoi) -> bool {
    hanoi.pegs() == 3 && hanoi.rules() == Rules::Classic
}

impl Subject for Hanoi {
    type Position = Position;
    type Move = Move;
    type Graph = Encoded;

    const RULES: &'static [&'static str] = &["greedy", "exact", "frame-stewart", "recursion"];

    fn goal(&self) -> Position {
        self.tower(self.pegs() - 1)
    }

    fn default_start(&self) -> Option<Position> {
        Some(self.tower(0))
    }

    fn read_position(&self, text: &str) -> Result<Position, Error> {
        Ok(self.parse_position(text)?)
    }

    fn write_position(&self, position: &Position) -> String {
        position.to_string()
    }

    fn read_move(&self, text: &str) -> Result<Move, Error> {
        Ok(self.parse_move(text)?)
    }

    fn write_move(&self, step: Move) -> String {
        step.to_string()
    }

    fn random(&self, seed: u64, _: &Budget) -> Result<Position, Error> {
        Ok(self.random_position(seed))
    }

    fn referee(&self, position: &mut Position, step: Move) -> Result<u64, Error> {
        Ok(self.play(position, step).map(|()| 1)?)
    }

    fn is_same(&self, a: &Position, b: &Position) -> bool {
        a == b
    }

    fn graph(&self, _: &Budget) -> Result<(Encoded, u64), Error> {
        Ok((Encoded::new(*self)?, 0))
    }

    fn state(&self, graph: &Encoded, position: &Position) -> u64 {
        graph.encode(position)
    }

    fn position(&self, graph: &Encoded, &state: &u64) -> Position {
        graph.decode(state)
    }

    fn estimate(&self, graph: &Encoded, &state: &u64, &goal: &u64) -> u64 {
        graph.estimate(state, goal)
    }

    fn informed(
        &self,
        graph: &Encoded,
        goals: &[u64],
        solver: &str,
        settings: Settings,
        _: &Budget,
    ) -> Result<Option<Informed<Self>>, Error> {
        Ok(["astar", "ida"]
            .contains(&solver)
            .then(|| graph.optimal(goals[0], solver == "astar", settings))
            .transpose()?)
    }

    fn best_solver(&self, from: &Position, to: &Position) -> &'static str {
        let is_small = (self.pegs() as f64).powf(self.discs() as f64) <= QUICK_SEARCH_STATES;
        match self.solve(Solver::FrameStewart, from, to) {
            _ if is_standard(self) => "exact",
            Ok(scheme) if scheme.length == scheme.lower_bound || !is_small => "frame-stewart",
            _ if !is_small && self.pegs() > 3 => "astar",
            _ => "bidirectional",
        }
    }

    fn check_rule(
        &self,
        name: &'static str,
        from: Option<&Position>,
        to: &Position,
    ) -> Result<(), Error> {
        // A rule costs little, and trying it is how to learn whether it applies.
        let budget = Budget::unlimited();
        Subject::rule(self, name, &budget)?(from.unwrap_or(&self.random_position(0)), to, &budget)
            .map(drop)
    }

    fn rule(&self, name: &'static str, _: &Budget) -> Result<Rule<Self>, Error> {
        let (hanoi, solver) =
            (*self, rule(name).ok_or_else(|| unknown("solver", name, &Self::solver_names()))?);
        Ok(Box::new(move |from, to, budget| {
            budget.check_memory(RULE_BYTES_PER_DISC * hanoi.discs() as u64)?;
            let found = hanoi.solve(solver, from, to).at(format_args!("--solver {name}"))?;
            Ok(Solution::generated(found.length, found.lower_bound, found.moves))
        }))
    }

    fn position_bytes(&self) -> u64 {
        self.discs() as u64
    }

    fn diameter_sources(&self, graph: &Encoded, states: &[u64]) -> Vec<u32> {
        (0..states.len() as u32)
            .filter(|&node| graph.is_representative(states[node as usize]))
            .collect()
    }

    fn scope(&self, solver: &str) -> Scope<Position> {
        if !matches!(rule(solver), Some(Solver::FrameStewart | Solver::Recursion)) {
            return Scope::AllPairs;
        }
        let pegs = || 0..self.pegs();
        let pairs = pegs().flat_map(|a| pegs().filter(move |&b| a != b).map(move |b| (a, b)));
        Scope::Only(
            pairs.map(|(a, b)| (self.tower(a), self.tower(b))).collect(),
            "every pair of towers",
        )
    }

    fn length_table(&self, solver: &str) -> Option<LengthTable> {
        LengthTable::new(*self, rule(solver)?)
    }

    fn judge_input(&self, from: &Position, to: &Position) -> Option<String> {
        is_standard(self).then(|| contest::new_hanoi_input(from, to))
    }
}
