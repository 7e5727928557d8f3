//! Shortest paths from some starts to a goal. Every search here is right on directed graphs.
//!
//! A [`Query`] takes several starts and any [`Goal`](crate::Goal). The functions beside it are short
//! forms for one start and one goal state.
//!
//! The informed searches take a heuristic: an estimate of the cost from a state to the nearest goal.
//! Their solutions are cheapest whenever it never overestimates.

mod astar;
mod breadth_first;
mod ida;
mod query;

pub use crate::outcome::{Outcome, Search};
pub use astar::astar;
pub use breadth_first::{bfs, bidirectional};
pub use ida::ida;
pub use query::Query;
