//! State spaces written in PSVN (Holte, Arneson and Burch, 2014): a state is a row of values, and a
//! rule tests some of them and overwrites some.
//!
//! ```
//! use antipode_puzzles::optimal::Settings;
//! use antipode_puzzles::psvn::Psvn;
//! use antipode_search::Budget;
//!
//! let space = Psvn::parse("3  3 3 3
//!     A B - => B A -  LABEL left COST 2
//!     - A B => - B A  LABEL right COST 5
//!     GOAL 0 1 2")?;
//! let budget = Budget::unlimited();
//! let mut solver = space.optimal(&[], Settings::default(), &budget)?;
//! assert_eq!(solver.solve(&space.parse_state("2 1 0")?, &budget).costs, [9]);
//! # Ok::<(), antipode_puzzles::Error>(())
//! ```

mod abstraction;
mod by_hand;
mod matcher;
mod notation;
mod numbering;
mod orders;
mod pruning;
mod reader;
mod rule;
mod schemes;
mod shuffles;
mod solving;
mod space;
mod sparse;
mod system;
mod tables;

pub(crate) use rule::{Rule, Term};
pub use space::{Move, Psvn};
pub(crate) use tables::RuleTables;
