//! The abilities that concern a puzzle's graph, and so make its searches faster.
// A reader of the reference needs each function's whole signature, and not an alias.
#![allow(clippy::type_complexity)]

use antipode_search::bfs::{Plan, Refusal, Tiered};
use antipode_search::{Budget, Ranked, Reversible, path};

use super::definition::Definition;
use super::domain::{Domain, Packed};
use super::searches::{Backward, Engines};
use super::solver::{Informed, Tuning};
use crate::error::Error;

impl<D: Domain> Definition<D> {
    /// Uses its [`Reversible`] moves, for the solvers `bidirectional` and `bae`.
    pub fn with_inverse_moves(mut self) -> Self
    where
        D::Graph: Reversible,
    {
        self.graph.backward = Some(Backward {
            bidirectional: |query, budget| query.bidirectional(budget),
            bae: |query, [to_goal, from_start], budget| query.bae(to_goal, from_start, budget),
            each_to: path::each_to,
        });
        self.offers.has_inverses = true;
        self
    }

    /// The same where [`Reversible`] has to explore the whole graph. Those two solvers then run only
    /// if they are named, and find the goal states in the same way.
    pub fn with_explored_inverses(self) -> Self
    where
        D::Graph: Reversible,
    {
        let mut this = self.with_inverse_moves();
        (this.offers.has_inverses, this.graph.is_explored_first) = (false, true);
        this
    }

    /// Uses its [`Ranked`] states: `bfs` then takes two bits a state, or the frontier engine, and
    /// can keep a checkpoint.
    pub fn with_rank(mut self) -> Self
    where
        D::Graph: Ranked + Clone,
    {
        self.offers.has_engines = true;
        self.graph.engines = Some(Engines {
            size: |graph| ((graph.rank_count() as f64).log10(), true),
            to_bytes: |graph, state| Some(graph.rank(state).to_le_bytes().to_vec()),
            from_bytes: |graph, bytes| {
                let rank = u64::from_le_bytes(bytes.try_into().ok()?);
                (rank < graph.rank_count()).then(|| graph.unrank(rank))
            },
            bitmap: |graph, starts, _| Ok(Plan::bitmap_from(graph.clone(), starts, 0)),
            block: |_, _, _, _| Err(Refusal::Unsupported),
            is_best_as_bitmap: |_, _, _| true,
            bits_of_byte: |graph, place| {
                let bits = 64 - graph.rank_count().saturating_sub(1).leading_zeros();
                bits.saturating_sub(8 * place as u32).min(8)
            },
            frontier: None,
        });
        self
    }

    /// In place of [`Definition::with_rank`], uses all that its [`Tiered`] offers: its size, states
    /// as bytes, and plans for the bitmap, block and frontier engines.
    pub fn with_engines(mut self) -> Self
    where
        D::Graph: Tiered,
    {
        self.offers.has_engines = true;
        self.graph.engines = Some(Engines {
            size: |graph| (graph.log10_states(), graph.may_be_much_smaller()),
            to_bytes: Tiered::state_to_bytes,
            from_bytes: Tiered::state_from_bytes,
            bitmap: |graph, starts, budget| match starts {
                [start] => graph.bitmap_plan(start, budget),
                starts => graph.bitmap_plan_from(starts, budget),
            },
            block: Tiered::block_plan,
            is_best_as_bitmap: Tiered::is_best_as_bitmap,
            bits_of_byte: Tiered::bits_of_byte,
            frontier: Some(Tiered::frontier_plan),
        });
        self
    }

    /// A heuristic for the informed searches: a cost that is never more than the least from a state
    /// to the puzzle's own goal. "Optimal" is then as true as that promise, which `audit --heuristic
    /// NAME` tests. The first heuristic is the default, and `--heuristic NAME` picks another.
    pub fn with_heuristic(
        mut self,
        name: &'static str,
        estimate: fn(&D::Graph, &Packed<D>) -> u64,
    ) -> Self {
        self.graph.heuristics.push((name, estimate));
        self.offers.has_heuristic = true;
        self.with_anytime(true)
    }

    /// Says whether `solve` turns to beams when its best solver is slow to find the optimum. That
    /// needs a heuristic that leads the way, and a puzzle that has a named one does so by default.
    pub fn with_anytime(mut self, is_anytime: bool) -> Self {
        self.offers.is_anytime = is_anytime;
        self
    }

    /// A heuristic that takes any goal state, and so also serves `--to`.
    pub fn with_estimate(
        mut self,
        name: &'static str,
        estimate: impl Fn(&D::Graph, &Packed<D>, &Packed<D>) -> u64 + Send + Sync + 'static,
    ) -> Self {
        self.graph.estimate = Some((name, Box::new(estimate)));
        self
    }

    /// Its own heuristics towards some goal states, as with pattern databases. There are no states
    /// where its own goal is only a test. It also decides what `--heuristic` takes, and where it
    /// gives `None`, the other heuristics serve.
    pub fn with_tables(
        mut self,
        prepare: fn(
            &D::Graph,
            &[Packed<D>],
            &Tuning,
            &Budget,
        ) -> Result<Option<Box<dyn Informed<Packed<D>, D::Move>>>, Error>,
    ) -> Self {
        (self.graph.tables, self.offers.has_tables) = (Some(prepare), true);
        self
    }

    /// Given every state, picks one from each symmetry class: the states from which the graph looks
    /// the same. It gives their indices, each with the size of its class. `diameter` then searches
    /// only from those.
    pub fn with_symmetry(mut self, pick: fn(&D::Graph, &[Packed<D>]) -> Vec<(u32, u64)>) -> Self {
        self.graph.symmetry = Some(pick);
        self
    }

    /// A state of every symmetry class, where those are few, each with a number in proportion to the
    /// size of its class. `diameter` then needs no list of the states, and runs on the fastest engine.
    pub fn with_representatives(
        mut self,
        list: impl Fn(&D::Graph) -> Option<Vec<(Packed<D>, u64)>> + Send + Sync + 'static,
    ) -> Self {
        self.graph.representatives = Some(Box::new(list));
        self
    }
}
