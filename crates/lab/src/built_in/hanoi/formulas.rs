//! The solvers that need no search.

use antipode_puzzles::hanoi::{self, Hanoi, LengthTable, Move, Position};
use antipode_search::Budget;

use crate::{Error, Lengths, Solution, Solver};

/// What one holds while it makes its moves.
const BYTES_PER_DISC: u64 = 48;

pub(super) struct Formula(pub(super) Hanoi, pub(super) hanoi::Solver);

impl Solver<Position, Move> for Formula {
    fn solve(
        &self,
        from: &Position,
        to: Option<&Position>,
        budget: &Budget,
    ) -> Result<Solution<Move>, Error> {
        budget.check_memory(BYTES_PER_DISC * self.0.discs() as u64)?;
        let found = self.0.solve(self.1, from, to.expect("Hanoi's goal is a state"));
        let found = found.map_err(|error| Error::from(error).at("--solver"))?;
        Ok(Solution::generated(found.moves, found.length, found.lower_bound))
    }

    fn check(&self, from: Option<&Position>, to: Option<&Position>) -> Result<(), Error> {
        // It costs little, and trying it is how to learn whether it applies.
        self.solve(from.unwrap_or(&self.0.random_position(0)), to, &Budget::unlimited()).map(drop)
    }

    fn only_pairs(&self) -> Option<(Vec<[Position; 2]>, &'static str)> {
        let pegs = || 0..self.0.pegs();
        let pairs = pegs().flat_map(|a| pegs().filter(move |&b| a != b).map(move |b| [a, b]));
        let towers = pairs.map(|pair| pair.map(|peg| self.0.tower(peg)));
        matches!(self.1, hanoi::Solver::FrameStewart | hanoi::Solver::Recursion)
            .then(|| (towers.collect(), "every pair of towers"))
    }

    fn lengths(&self) -> Option<Lengths> {
        let table = LengthTable::new(self.0, self.1)?;
        Some(Box::new(move |first, goal, lengths| table.fill(first, goal, lengths)))
    }
}
