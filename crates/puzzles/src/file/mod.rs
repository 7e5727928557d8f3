//! Puzzles that are defined in files: twsearch's `.tws`, ksolve+'s `.def`, the KPuzzle JSON of
//! cubing.js, and generators in cycle or one-line notation, also as GAP, SymPy or Sage have them.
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

mod bandages;
mod cayley;
mod confinement;
mod cycles;
mod definition;
mod generators;
mod graph;
mod json;
mod kinds;
mod kpuzzle;
mod listed;
mod model;
mod move_list;
mod open_pieces;
mod puzzle;
mod reading;
mod restricted;
mod statements;
mod tws;

pub use cayley::Cayley;
pub(crate) use definition::MAX_NAMES;
pub use definition::{Definition, Move};
pub use generators::Metric;
pub use puzzle::FilePuzzle;
#[doc(hidden)]
pub use restricted::{Progress, Restricted};
