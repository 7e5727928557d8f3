//! Puzzles that are defined in files: twsearch's `.tws`, ksolve+'s `.def`, the KPuzzle JSON of
//! cubing.js, and generators in cycle notation.
//!
//! ```
//! use antipode_puzzles::file::{Definition, FilePuzzle};
//! use antipode_search::{Budget, bfs};
//!
//! let definition = Definition::parse("a = (1 2 3 4 5)\nb = (1 2)")?;
//! let (puzzle, budget) = (FilePuzzle::new(definition, None, None)?, Budget::unlimited());
//! assert_eq!(puzzle.group_order(&budget)?, 120_u32.into());
//! assert_eq!(bfs::hash(&puzzle, &puzzle.solved(), None, &budget).eccentricity(), Some(10));
//! # Ok::<(), antipode_puzzles::Error>(())
//! ```

mod alg;
mod confinement;
mod cycles;
mod definition;
mod generators;
mod graph;
mod group;
mod json;
mod kpuzzle;
mod position;
mod transformation;
mod tws;

use std::sync::Arc;

pub use definition::Definition;
pub use generators::Metric;

use crate::error::invalid;
use crate::{Arrangement, Error};
use generators::Generators;

/// A power of one of a file's named moves. [`FilePuzzle::format_move`] prints it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    base: usize,
    power: i64,
}

/// A [`Definition`] with its generators chosen. It is its own state graph. Clones are cheap.
#[derive(Clone)]
pub struct FilePuzzle(Arc<Parts>);

struct Parts {
    definition: Definition,
    generators: Generators,
    groups: group::Groups,
}

impl FilePuzzle {
    /// `moves` lists the generators, as in `U,R2`; by default they are all but the rotations and
    /// the aliases. The default metric is [`Metric::Half`], or for cycle notation
    /// [`Metric::Quarter`].
    pub fn new(
        definition: Definition,
        moves: Option<&str>,
        metric: Option<Metric>,
    ) -> Result<Self, Error> {
        let generators = Generators::new(&definition, moves, metric)?;
        Ok(FilePuzzle(Arc::new(Parts { definition, generators, groups: Default::default() })))
    }

    /// The file's solved position, or its pattern.
    pub fn solved(&self) -> Arrangement {
        self.0.definition.goal().clone()
    }

    /// The moves of the metric.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.0.generators.moves.iter().map(|(step, _)| *step)
    }

    /// Reads a position: as [`FilePuzzle::format_position`] prints it, in cycle notation, as a
    /// KPuzzle pattern, or as one state of a scramble file. Messages count lines from `first_line`.
    pub fn parse_position(&self, text: &str, first_line: usize) -> Result<Arrangement, Error> {
        self.0.definition.position(text, first_line)
    }

    /// The pieces in the slots of each set, with `+` before a twist and `/` between sets.
    pub fn format_position(&self, position: &Arrangement) -> String {
        self.0.definition.format_position(position)
    }

    /// Reads a power of any named move, generator or not.
    pub fn parse_move(&self, text: &str) -> Result<Move, Error> {
        self.0.definition.parse_move(text)
    }

    /// A move as [`FilePuzzle::parse_move`] reads it.
    pub fn format_move(&self, step: Move) -> String {
        self.0.definition.format_move(step)
    }

    /// Reads up to a million moves, with groups `(A)3`, conjugates `[A: B]` and commutators `[A, B]`.
    pub fn parse_moves(&self, text: &str) -> Result<Vec<Move>, Error> {
        alg::Alg::parse(text)?.moves(&self.0.definition)
    }

    /// Makes a move, or says why the position after it is illegal and leaves the position alone.
    pub fn play(&self, position: &mut Arrangement, step: Move) -> Result<(), Error> {
        let definition = &self.0.definition;
        let next = definition.kinds.apply(position, &definition.transformation(step));
        definition.check_legal(&next)?;
        *position = next;
        Ok(())
    }

    /// The fewest moves of the metric that a move stands for, unless it is no power of a generator.
    pub fn cost(&self, step: Move) -> Result<u64, Error> {
        match self.0.generators.cost(&self.0.definition, step) {
            Some(cost) => Ok(cost),
            None => invalid!("it is not among the generators"),
        }
    }

    /// Whether the file forbids some positions.
    pub fn has_illegal_positions(&self) -> bool {
        !self.0.definition.illegal.is_empty()
    }

    /// A position, and then each other one that the file's rotations make of it.
    pub fn rotations_of(&self, position: &Arrangement) -> Result<Vec<Arrangement>, Error> {
        self.0.definition.rotations_of(position)
    }
}
