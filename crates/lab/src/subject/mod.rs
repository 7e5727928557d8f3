//! What the tasks need to know about a puzzle: its notation, its referee and its state graph.

pub(crate) mod cuboid;
mod file;
mod hanoi;
mod solution;
mod stacks_and_boards;

use antipode_puzzles::hanoi::LengthTable;
use antipode_puzzles::optimal::{Optimal, Settings};
use antipode_search::bfs::Tiered;
use antipode_search::{Budget, Puzzle, Reversible};
use serde_json::Value;

use crate::error::Error;
pub(crate) use solution::{Moves, Rule, Solution, Stage};

/// The solvers that every puzzle has.
pub(crate) const SEARCHES: [&str; 4] = ["bfs", "bidirectional", "astar", "ida"];

/// A bidirectional search of so few states is over before IDA* has its tables.
const LOG10_QUICK_STATES: f64 = 7.5;

pub(crate) type Informed<S> = Optimal<StateOf<S>, <S as Subject>::Move>;
pub(crate) type StateOf<S> = <<S as Subject>::Graph as Puzzle>::State;

/// Which pairs of positions a solver is compared on.
pub(crate) enum Scope<Position> {
    AllPairs,
    AllToGoal,
    /// The only pairs that it takes, and what to call them.
    Only(Vec<(Position, Position)>, &'static str),
}

pub(crate) trait Subject: Clone + Send + Sync + 'static {
    /// A position as users write it. There may be no graph large enough to hold it.
    type Position: Clone + Send + Sync + 'static;
    type Move: Copy + Send + Sync + 'static;
    type Graph: Tiered<Move = Self::Move> + Reversible;

    /// The solvers that need no search.
    const RULES: &'static [&'static str] = &[];
    const IS_FILE: bool = false;
    /// Whether no move is ever illegal, so that [`Subject::play_all`] can take many at once.
    const PLAYS_AT_ONCE: bool = false;

    fn goal(&self) -> Self::Position;
    fn read_position(&self, text: &str) -> Result<Self::Position, Error>;
    fn write_position(&self, position: &Self::Position) -> String;
    fn read_move(&self, text: &str) -> Result<Self::Move, Error>;
    fn write_move(&self, step: Self::Move) -> String;
    fn random(&self, seed: u64, budget: &Budget) -> Result<Self::Position, Error>;

    /// Makes a move and returns its cost, or says why it is illegal here.
    fn referee(&self, position: &mut Self::Position, step: Self::Move) -> Result<u64, Error>;
    fn is_same(&self, a: &Self::Position, b: &Self::Position) -> bool;

    /// The state graph, and the bytes that it holds.
    fn graph(&self, budget: &Budget) -> Result<(Self::Graph, u64), Error>;
    fn state(&self, graph: &Self::Graph, position: &Self::Position) -> StateOf<Self>;
    fn position(&self, graph: &Self::Graph, state: &StateOf<Self>) -> Self::Position;
    /// Never more than the true distance.
    fn estimate(&self, graph: &Self::Graph, state: &StateOf<Self>, goal: &StateOf<Self>) -> u64;

    /// The puzzle's own form of `astar` or `ida`, if it has one. Only a file has several goals.
    fn informed(
        &self,
        graph: &Self::Graph,
        goals: &[StateOf<Self>],
        solver: &str,
        settings: Settings,
        budget: &Budget,
    ) -> Result<Option<Informed<Self>>, Error>;

    /// The solver to use when none is named.
    fn best_solver(&self, from: &Self::Position, to: &Self::Position) -> &'static str;

    /// Reads a position that begins on some line of a file.
    fn read_position_at(&self, text: &str, _first_line: usize) -> Result<Self::Position, Error> {
        self.read_position(text)
    }

    /// A sequence as plain moves, if it is written in any richer way.
    fn without_brackets(&self, _moves: &str) -> Result<Option<String>, Error> {
        Ok(None)
    }

    /// Makes a move of a scramble, and says whether a solver is sure to be able to undo it.
    fn scramble(&self, position: &mut Self::Position, step: Self::Move) -> Result<bool, Error> {
        self.referee(position, step).map(|_| true)
    }

    /// A position, and then the others that rotating the whole puzzle makes of it.
    fn rotations(&self, _position: &Self::Position) -> Result<Vec<Self::Position>, Error> {
        Err(Error::bad_input("it is for puzzle files; a cuboid is always solved up to rotation"))
    }

    /// The start of `solve` when none is given.
    fn default_start(&self) -> Option<Self::Position> {
        None
    }

    /// Where `bfs` and scrambles start.
    fn origin(&self) -> Self::Position {
        self.default_start().unwrap_or_else(|| self.goal())
    }

    /// The moves to make from `start`, given a path in the graph.
    fn moves_along(&self, _start: &Self::Position, path: Vec<Self::Move>) -> Vec<Self::Move> {
        path
    }

    /// An invariant that tells the two positions apart, if one is known.
    fn obstacle(
        &self,
        _from: &Self::Position,
        _to: &Self::Position,
        _budget: &Budget,
    ) -> Result<Option<String>, Error> {
        Ok(None)
    }

    /// The solvers to try in turn when none is named.
    fn stages(&self, from: &Self::Position, to: &Self::Position) -> Vec<Stage> {
        vec![Stage::new(self.best_solver(from, to))]
    }

    /// Fails if one of [`Subject::RULES`] does not apply. A start that is yet to be drawn is `None`.
    fn check_rule(
        &self,
        _rule: &'static str,
        _from: Option<&Self::Position>,
        _to: &Self::Position,
    ) -> Result<(), Error> {
        Ok(())
    }

    /// Prepares one of [`Subject::RULES`].
    fn rule(&self, rule: &'static str, _budget: &Budget) -> Result<Rule<Self>, Error> {
        Err(crate::error::unknown("solver", rule, &Self::solver_names()))
    }

    /// Makes some moves, and returns their cost.
    fn play_all(
        &self,
        position: &mut Self::Position,
        moves: &[Self::Move],
        _budget: &Budget,
    ) -> Result<u64, Error> {
        moves.iter().map(|&step| self.referee(position, step)).sum()
    }

    /// Figures that put the length of a solution in proportion.
    fn yardsticks(&self, _length: f64) -> Vec<(&'static str, Value)> {
        Vec::new()
    }

    /// The bytes of a position, where those can matter.
    fn position_bytes(&self) -> u64 {
        0
    }

    /// Whether positions are too long to print beside an answer.
    fn is_bulky(&self) -> bool {
        false
    }

    /// A state of every symmetry class, if there are only a few.
    fn representatives(&self, _graph: &Self::Graph) -> Option<Vec<StateOf<Self>>> {
        None
    }

    /// The indices of states that include one of every symmetry class.
    fn diameter_sources(&self, _graph: &Self::Graph, states: &[StateOf<Self>]) -> Vec<u32> {
        (0..states.len() as u32).collect()
    }

    fn scope(&self, _solver: &str) -> Scope<Self::Position> {
        Scope::AllToGoal
    }

    /// A solver's lengths by node number, without its moves.
    fn length_table(&self, _solver: &str) -> Option<LengthTable> {
        None
    }

    /// The instance as a contest judge reads it, where there is such a format.
    fn judge_input(&self, _from: &Self::Position, _to: &Self::Position) -> Option<String> {
        None
    }

    fn solver_names() -> Vec<&'static str> {
        [&SEARCHES[..], Self::RULES].concat()
    }
}
