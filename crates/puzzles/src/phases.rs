//! Short solutions of permutation puzzles that are too large to solve optimally.
//!
//! ```
//! use antipode_puzzles::file::{Definition, FilePuzzle};
//! use antipode_search::Budget;
//! use antipode_search::pattern::Cache;
//!
//! let puzzle = FilePuzzle::new(Definition::parse("(1..12),(1 2)")?, None, None)?;
//! let budget = Budget::unlimited();
//! let mut solver = puzzle.phases(&puzzle.solved(), None, &Cache::none(), &budget)?;
//! let mut position = puzzle.random_position(1, &budget)?;
//! for step in solver.solve(&position, false, &budget)?.expect("it can be solved") {
//!     puzzle.play(&mut position, step)?;
//! }
//! assert_eq!(position, puzzle.solved());
//! # Ok::<(), antipode_puzzles::Error>(())
//! ```

use antipode_groups::{ChainFault, Model, Phases};
use antipode_search::Budget;
use antipode_search::pattern::Cache;
use antipode_search::wording::counted;

use crate::rubik::{RenamedCube, TwoPhaseTables};
use crate::translated::Translation;
use crate::{Arrangement, Error, invalid, too_large};

/// What building the cube's two phases takes.
const CUBE_BYTES: u64 = 64 << 20;

enum Method {
    /// The cube has a chain of only two steps, whose tables take in far more at once.
    Cube(Box<(Model, RenamedCube, TwoPhaseTables)>),
    Chain(Box<Phases>),
}

/// A solver for one goal, by a chain of subgroups. It keeps its tables from position to position.
pub struct Phased<Move> {
    translation: Box<dyn Translation<Move = Move>>,
    method: Method,
}

impl<Move: Copy + 'static> Phased<Move> {
    /// Each generator of each subgroup of the `chain` is a list of the model's moves.
    pub(crate) fn new(
        (model, translation): (Model, impl Translation<Move = Move>),
        chain: &[Vec<Vec<u16>>],
        cache: &Cache,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let has_room = budget.table_memory().min(budget.memory()) >= CUBE_BYTES;
        let method = match RenamedCube::of(&model).filter(|_| has_room && chain.is_empty()) {
            Some(cube) => {
                Method::Cube(Box::new((model, cube, TwoPhaseTables::new(cache, budget)?)))
            }
            None => match Phases::new(model, chain, budget) {
                Ok(phases) => Method::Chain(Box::new(phases)),
                Err(ChainFault::Stopped(stop)) => return Err(stop.into()),
                Err(ChainFault::TooLarge(number, most)) => too_large!(
                    "the step to subgroup {} is past the limit of {most} cosets, even after its orbits are in place; name a subgroup between",
                    number + 1
                ),
                Err(ChainFault::NotNested(number)) => {
                    invalid!(
                        "subgroup {} has a move that the one before it cannot make",
                        number + 1
                    )
                }
            },
        };
        Ok(Phased { translation: Box::new(translation), method })
    }

    /// How it works, in a few words.
    pub fn method(&self) -> String {
        match &self.method {
            Method::Cube(_) => "the two phases of the 3×3×3".to_owned(),
            Method::Chain(phases) => {
                format!("a chain of {}", counted(phases.steps().len(), "subgroup"))
            }
        }
    }

    /// Solves a position that moves connect with the goal, unless the group cannot tell how.
    ///
    /// It looks for shorter solutions for a second or so, with an effort that is the same on any machine;
    /// or if it `takes_all_time`, until the budget ends. At a limit it gives the best that it has, if any.
    pub fn solve(
        &mut self,
        start: &Arrangement,
        takes_all_time: bool,
        budget: &Budget,
    ) -> Result<Option<Vec<Move>>, Error> {
        let colours = self.translation.colours(start);
        let path = match &mut self.method {
            Method::Chain(phases) => phases.solve(&colours, takes_all_time, budget)?,
            Method::Cube(parts) => {
                let (model, cube, tables) = &**parts;
                let position =
                    model.state(&colours).map(|state| cube.position(&state, &model.reference));
                let found = position.map(|position| tables.solve(&position, budget)).transpose()?;
                found.map(|(turns, _)| cube.moves(&turns))
            }
        };
        Ok(path.map(|path| self.translation.moves(start, path)))
    }
}
