//! The abilities that concern a puzzle's graph, and so make its searches faster.
// A reader of the reference needs each function's whole signature, and not an alias.
#![allow(clippy::type_complexity)]

use antipode_search::bfs::{Plan, Refusal, Tiered};
use antipode_search::{Budget, Ranked, Reversible};

use super::definition::Definition;
use super::domain::{Domain, Packed};
use super::searches::Engines;
use super::solver::{Informed, Tuning};
use crate::error::Error;

impl<D: Domain> Definition<D> {
    /// Uses its [`Reversible`] moves, for the solver `bidirectional`.
    pub fn with_inverse_moves(mut self) -> Self
    where
        D::Graph: Reversible,
    {
        self.graph.bidirectional = Some(|query, budget| query.bidirectional(budget));
        self.offers.has_inverses = true;
        self
    }

    /// Uses its [`Ranked`] states: `bfs` then takes two bits a state and can keep a checkpoint.
    pub fn with_rank(mut self) -> Self
    where
        D::Graph: Ranked + Clone,
    {
        self.graph.engines = Some(Engines {
            size: |graph| ((graph.rank_count() as f64).log10(), true),
            to_bytes: |graph, state| Some(graph.rank(state).to_le_bytes().to_vec()),
            from_bytes: |graph, bytes| {
                let rank = u64::from_le_bytes(bytes.try_into().ok()?);
                (rank < graph.rank_count()).then(|| graph.unrank(rank))
            },
            bitmap: |graph, start, _| Ok(Plan::bitmap(graph.clone(), start.clone(), 0)),
            block: |_, _, _, _| Err(Refusal::Unsupported),
        });
        self
    }

    /// In place of [`Definition::with_rank`], uses all that its [`Tiered`] offers: its size, states
    /// as bytes, and plans for the bitmap and block engines.
    pub fn with_engines(mut self) -> Self
    where
        D::Graph: Tiered,
    {
        self.graph.engines = Some(Engines {
            size: |graph| (graph.log10_states(), graph.may_be_much_smaller()),
            to_bytes: Tiered::state_to_bytes,
            from_bytes: Tiered::state_from_bytes,
            bitmap: Tiered::bitmap_plan,
            block: Tiered::block_plan,
        });
        self
    }

    /// A heuristic for `astar` and `ida`: a cost that is never more than the least from a state to
    /// the puzzle's own goal. "Optimal" is then as true as that promise, which `compare --solver
    /// astar` tests. The first heuristic is the default, and `--heuristic NAME` picks another.
    pub fn with_heuristic(
        mut self,
        name: &'static str,
        estimate: fn(&D::Graph, &Packed<D>) -> u64,
    ) -> Self {
        self.graph.heuristics.push((name, estimate));
        self.offers.has_heuristic = true;
        self
    }

    /// A heuristic that takes any goal state, and so also serves `--to`.
    pub fn with_estimate(
        mut self,
        estimate: impl Fn(&D::Graph, &Packed<D>, &Packed<D>) -> u64 + Send + Sync + 'static,
    ) -> Self {
        self.graph.estimate = Some(Box::new(estimate));
        self
    }

    /// Its own form of `astar` or `ida` towards some goal states, as with pattern databases. Where
    /// this gives `None`, the general search runs. It also decides what `--heuristic` takes.
    pub fn with_tables(
        mut self,
        prepare: fn(
            &D::Graph,
            &[Packed<D>],
            &Tuning,
            &Budget,
        ) -> Result<Option<Box<dyn Informed<Packed<D>, D::Move>>>, Error>,
    ) -> Self {
        self.graph.tables = Some(prepare);
        self
    }

    /// Given every state, picks the indices of at least one from each symmetry class: the states from
    /// which the graph looks the same. `diameter` then searches only from those.
    pub fn with_symmetry(mut self, pick: fn(&D::Graph, &[Packed<D>]) -> Vec<u32>) -> Self {
        self.graph.symmetry = Some(pick);
        self
    }

    /// A state of every symmetry class, where those are few. `diameter` then needs no list of the
    /// states, and runs on the fastest engine.
    pub fn with_representatives(
        mut self,
        list: impl Fn(&D::Graph) -> Option<Vec<Packed<D>>> + Send + Sync + 'static,
    ) -> Self {
        self.graph.representatives = Some(Box::new(list));
        self
    }
}
