//! The door through which every puzzle and game comes, the built-in ones included.
//!
//! A family hands over typed values: a [`Domain`] and the abilities of its [`Definition`]. They are
//! erased here into a [`Problem`], so that only the searches are compiled for each puzzle.

mod contest;
mod counting;
mod definition;
mod domain;
mod explored;
mod foreign;
mod graph_abilities;
mod greedy;
mod heuristics;
mod listing;
mod paths;
mod problem;
mod registry;
mod rules;
mod searches;
mod solution;
mod solver;
mod space;
mod spec;
mod state;

pub use contest::{Contest, Trial};
pub(crate) use counting::Ways;
pub use definition::Definition;
pub use domain::{Domain, Notation, Packed};
pub(crate) use heuristics::{Findings, Flaw};
pub(crate) use listing::Cursor;
pub(crate) use paths::{is_exact, is_informed};
pub(crate) use problem::MAX_GOALS;
pub(crate) use problem::OwnSolver;
pub use problem::{Form, GroupFacts, Problem, Setting};
pub(crate) use registry::script_of;
pub use registry::{Bounds, Family, Registry};
pub(crate) use rules::Replay;
pub use solution::Solution;
pub(crate) use solution::{Answer, Effort, Solved};
pub use solver::{AnySearch, Informed, Lengths, Solver, Stage, Tuning};
pub(crate) use space::{Nearest, Space};
pub use spec::Spec;
pub(crate) use state::{Goals, Moves, Position};
