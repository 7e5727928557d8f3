//! Paths from some starts to a goal. Every search here is right on directed graphs.
//!
//! A [`Query`] takes several starts and any [`Goal`](crate::Goal). The functions beside it are short
//! forms for one start and one goal state.
//!
//! The informed searches take a heuristic: an estimate of the cost from a state to the nearest goal,
//! or `u64::MAX` if there is no way. It must never overestimate.
//!
//! | Method of [`Query`] | Finds |
//! |---|---|
//! | `bfs`, `bidirectional` | The fewest moves |
//! | `dijkstra`, `astar`, `ida`, `bae` | The least cost |
//! | `weighted_astar` | At most a given multiple of that |
//! | `greedy_best_first`, `beam` | Some path, soon |

mod astar;
mod bae;
mod beam;
mod best_first;
mod breadth_first;
mod dijkstra;
mod estimate;
mod frontier;
mod greedy_best_first;
mod ida;
mod query;
mod reached;
mod weighted_astar;

pub use crate::outcome::{Outcome, Search};
pub use astar::astar;
pub use breadth_first::{bfs, bidirectional};
pub use dijkstra::{each_from, each_to};
pub use estimate::Estimate;
pub use ida::ida;
pub use query::Query;
