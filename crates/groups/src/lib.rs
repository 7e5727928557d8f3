//! Permutation groups, and the searches that any puzzle gets once its moves are permutations. The
//! crate knows no particular puzzle.
//!
//! | Given | Use | To get |
//! |---|---|---|
//! | [`Permutation`]s | [`StabiliserChain`] | The group's order, and uniformly random elements |
//! | More than a few hundred points | [`LargeGroup`] | The same |
//! | Pieces, moves and a state | [`Model`] | What all the rest take |
//! | A model | [`Reachability`] | Which states moves reach, and how many |
//! | A model | [`Model::describe`], [`Description::plan`] | Layer counts, by the permutation kernel or as keys |
//! | A model and goals | [`PatternSeries`] | Shortest solutions, with automatic pattern databases |
//! | A model that is too large for that | [`Phases`] | Short solutions |
//!
//! Two permutations of eleven points generate the Mathieu group M11:
//!
//! ```
//! use antipode_groups::{Permutation, StabiliserChain};
//! use antipode_search::Budget;
//!
//! let a = Permutation::from_cycles(11, &[(0..11).collect()]);
//! let b = Permutation::from_cycles(11, &[vec![2, 6, 10, 7], vec![3, 9, 4, 5]]);
//! let group = StabiliserChain::new(11, &[a.clone(), b.clone()], &Budget::unlimited()).unwrap();
//! assert_eq!(group.order(), 7920_u32.into());
//! assert!(group.contains(&a.then(&b.inverse())));
//! assert!(!group.contains(&Permutation::from_cycles(11, &[vec![0, 1]])));
//! ```
//!
//! A puzzle that has a kernel of its own writes it with [`simd`], [`bit_matrix`] and [`blocks`].

pub mod bit_matrix;
pub mod blocks;
mod interner;
mod isomorphism;
mod kernel;
mod keys;
mod large;
mod model;
mod patterns;
mod permutation;
mod phases;
mod reachability;
mod repeatable;
mod series;
pub mod simd;
mod stabiliser_chain;
mod stickers;

pub use interner::{Interner, number_of};
pub use isomorphism::{Isomorphism, isomorphisms};
pub use kernel::{Description, Generator, Label, MAX_SLOTS, PlanKind};
pub use large::LargeGroup;
pub use model::{Labels, MAX_POINTS, Model};
pub use patterns::{PatternSeries, Projections, SubgroupStage};
pub use permutation::{
    Permutation, classes, gathered, is_odd, log10_factorial, move_order, sort_by_key,
};
pub use phases::{ChainFault, Phases};
pub use reachability::Reachability;
pub use repeatable::{fingerprint, seeded};
pub use series::{HeuristicSeries, SearchPart, TableCost};
pub use stabiliser_chain::StabiliserChain;
