//! Exact single-agent search that knows no puzzle.
//!
//! Implement [`Puzzle`] and every algorithm here applies: layer counts in [`bfs`], cheapest
//! paths to a [`Goal`] in [`path`], and all-pairs questions on a [`Graph`]. The further traits [`Reversible`],
//! [`Ranked`] and [`bfs::BlockSpace`] each unlock a faster algorithm. Spaces too large
//! to enumerate are for [`deepening`], guided by the tables of [`pattern`].
//!
//! Parallel work runs on the current rayon pool. No answer depends on its size.
//!
//! ```
//! use antipode_search::{Budget, Puzzle, bfs};
//!
//! /// The ten-dimensional hypercube: a move flips one bit.
//! struct Hypercube;
//!
//! impl Puzzle for Hypercube {
//!     type State = u16;
//!     type Move = u8;
//!
//!     fn successors(&self, state: &u16, mut visit: impl FnMut(u8, u16)) {
//!         (0..10).for_each(|bit| visit(bit, state ^ (1 << bit)));
//!     }
//! }
//!
//! let layers = bfs::hash(&Hypercube, &0, None, &Budget::unlimited());
//! assert_eq!(layers.counts[5], 252);
//! assert_eq!(layers.eccentricity(), Some(10));
//! assert_eq!(layers.antipodes, [0b11_1111_1111]);
//! ```

mod alarm;
pub mod bfs;
mod budget;
mod deadline;
pub mod deepening;
mod diameter;
mod graph;
mod live_set;
#[doc(hidden)]
pub mod lock;
mod multi_source;
mod outcome;
mod pages;
mod parallel;
pub mod path;
pub mod pattern;
mod puzzle;
mod state_table;
mod stop;
mod wide;
#[doc(hidden)]
pub mod wording;

pub use alarm::{Alarm, ExitHold};
pub use budget::{Budget, Progress};
pub use diameter::Diameter;
pub use graph::Graph;
pub use multi_source::Sweep;
pub use puzzle::{Goal, Puzzle, Ranked, Reversible};
pub use stop::Stop;
