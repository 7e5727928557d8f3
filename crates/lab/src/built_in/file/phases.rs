//! The solver `phases` on a puzzle file.

use antipode_puzzles::Arrangement;
use antipode_puzzles::file::{FilePuzzle, Move};
use antipode_search::Budget;
use antipode_search::pattern::Cache;

use crate::built_in::phases::KeptPhases;
use crate::{Error, Solution, Solver};

pub(super) struct FilePhases {
    puzzle: FilePuzzle,
    chain: Option<String>,
    kept: KeptPhases<Move>,
}

impl FilePhases {
    pub(super) fn new(puzzle: FilePuzzle, chain: Option<String>) -> Self {
        FilePhases { puzzle, chain, kept: KeptPhases::new() }
    }

    fn placed(&self, error: impl Into<Error>) -> Error {
        match error.into() {
            error if matches!(error.cause(), crate::Cause::Stopped(_)) => error,
            error => error.at(if self.chain.is_some() { "--chain" } else { "--solver" }),
        }
    }
}

impl Solver<Arrangement, Move> for FilePhases {
    fn solve(
        &self,
        from: &Arrangement,
        to: Option<&Arrangement>,
        budget: &Budget,
    ) -> Result<Solution<Move>, Error> {
        let (puzzle, to) = (&self.puzzle, to.expect("a file's goal is a state"));
        let build = || {
            let built = puzzle.phases(to, self.chain.as_deref(), &Cache::for_user(), budget);
            built.map_err(|error| self.placed(error))
        };
        self.kept.solve(
            [from, to],
            build,
            |moves| Solution::listed(moves, puzzle.estimate(from, to)),
            budget,
        )
    }

    fn check(&self, _: Option<&Arrangement>, _: Option<&Arrangement>) -> Result<(), Error> {
        self.puzzle.check_phases(self.chain.as_deref()).map_err(|error| self.placed(error))
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn is_anytime(&self) -> bool {
        true
    }
}
