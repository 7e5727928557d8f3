//! A workbench for exact state-space search: true optima, farthest states and smallest
//! counterexamples, for Antipode's puzzles and games and for your own.
//!
//! # Ask a question
//!
//! Every command is a [`Request`] in [`requests`], and gives a typed [`Outcome`].
//!
//! ```
//! use antipode::requests::CompareRequest;
//! use antipode::{Budget, Registry, Request};
//!
//! let mut request = CompareRequest::new("hanoi:3");
//! request.solver = Some("greedy".into());
//! let found = request.run(&Registry::built_in(), &Budget::unlimited())?;
//! let smallest = found.counterexample.as_ref().expect("the greedy rule is sometimes too long");
//! assert!(smallest.length > Some(smallest.optimum));
//! # Ok::<(), antipode::Error>(())
//! ```
//!
//! # Add a puzzle
//!
//! Give its moves as a [`Puzzle`], how it is written as a [`Notation`], and its goal as a
//! [`Definition`], whose `with_` methods add whatever else it has. A [`Family`] builds that from a
//! [`Spec`] such as `doubling:100`. Hand the [`Registry`] to a request, or to [`main`] for the whole
//! command line.
//!
//! ```
//! use antipode::requests::SolveRequest;
//! use antipode::*;
//!
//! /// Reach a number from 1, by adding one or by doubling.
//! #[derive(Clone)]
//! struct Doubling(u64);
//!
//! impl Puzzle for Doubling {
//!     type State = u64;
//!     type Move = char;
//!
//!     fn successors(&self, &n: &u64, mut visit: impl FnMut(char, u64)) {
//!         let moves = [('+', n + 1), ('*', 2 * n)];
//!         moves.into_iter().filter(|m| m.1 <= self.0).for_each(|(step, next)| visit(step, next));
//!     }
//! }
//!
//! impl Notation<u64, char> for Doubling {
//!     fn read_state(&self, text: &str) -> Result<u64, Error> {
//!         let number = text.parse().ok().filter(|n| (1..=self.0).contains(n));
//!         number.ok_or_else(|| Error::bad_input("write a number from 1 to the goal"))
//!     }
//!     fn write_state(&self, n: &u64) -> String { n.to_string() }
//!     fn read_move(&self, word: &str) -> Result<char, Error> {
//!         word.parse().map_err(|_| Error::bad_input("a move is + or *"))
//!     }
//!     fn write_move(&self, step: char) -> String { step.to_string() }
//! }
//!
//! let family = Family::puzzle("doubling:100", "Add one or double", |spec| {
//!     let [goal] = spec.sizes()?;
//!     Ok(Definition::new(Doubling(goal as u64), 1, |puzzle, &n| n == puzzle.0))
//! });
//! let registry = Registry::built_in().with(family);
//! let found = SolveRequest::new("doubling:100").run(&registry, &Budget::unlimited())?;
//! assert_eq!(found.one().unwrap().length, Some(8_u8.into()));
//! # Ok::<(), Error>(())
//! ```
//!
//! # Add a game
//!
//! Implement [`Game`] and [`Playable`], and register an [`AnyGame`] with [`Family::game`].
//! The crate [`games`] opens with an example.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/your-puzzle.md")]
mod your_puzzle {}

mod arguments;
mod commands;
mod controls;
#[doc(hidden)]
pub mod embedded;
mod output;
mod progress;
mod reply;
mod shipped;
mod signals;
mod slurm;

pub use antipode_games::{AnyGame, Game, Playable, Player};
pub use antipode_lab::*;
pub use antipode_report::Picture;
pub use antipode_search::{Budget, Puzzle, Ranked, Reversible, Stop};
pub use commands::main;
/// The engines and the families without the lab, for a program that wants only an algorithm.
pub use {
    antipode_cuboids as cuboids, antipode_games as games, antipode_puzzles as puzzles,
    antipode_search as search,
};
