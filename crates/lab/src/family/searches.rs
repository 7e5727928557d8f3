//! The searches on one type of graph. This, with `paths`, `counting`, `listing` and `heuristics`, is the only code that is
//! compiled for each puzzle.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use antipode_search::bfs::{self, Census, Facilities, Failure, Forecast, Options, Plan, Refusal};
use antipode_search::path::{self, Query, Search};
use antipode_search::{Budget, Graph, Puzzle, Stop};

use super::counting::Ways;
use super::explored::{Explored, Nodes};
use super::foreign::Unproved;
use super::heuristics::Findings;
use super::listing::{Batch, Cursor};
use super::solution::{Answer, Effort};
use super::solver::{Informed, Tuning};
use super::space::{Nearest, Size, Space};
use super::state::{Goals, Moves, Position};
use crate::error::Error;

type State<G> = <G as Puzzle>::State;
type Move<G> = <G as Puzzle>::Move;
type Planned<'a, G> = Result<Plan<'a, State<G>>, Refusal>;
pub(super) type Guide<G> = Option<Box<dyn Informed<State<G>, Move<G>>>>;
/// The goals that were last asked for, and the puzzle's own heuristics towards them.
type KeptGuide<G> = Option<(Vec<State<G>>, Guide<G>)>;
pub(super) type Heuristic<G> = fn(&G, &State<G>) -> u64;
type Cost<'a, G> = &'a dyn Fn(&State<G>) -> u64;
pub(super) type Visit<'a, G> = &'a mut dyn FnMut(&State<G>, u64) -> bool;

/// The searches that go against the moves.
#[allow(clippy::type_complexity)]
pub(super) struct Backward<G: Puzzle> {
    pub(super) bidirectional: fn(&Query<G, [State<G>]>, &Budget) -> Search<Move<G>>,
    pub(super) bae: fn(&Query<G, [State<G>]>, [Cost<G>; 2], &Budget) -> Search<Move<G>>,
    pub(super) each_to: fn(&G, &[State<G>], Visit<G>, &Budget) -> Result<(), Stop>,
}

/// What [`bfs::Tiered`] asks of a graph, which need not implement it.
pub(super) struct Engines<G: Puzzle> {
    pub(super) size: fn(&G) -> (f64, bool),
    pub(super) to_bytes: fn(&G, &State<G>) -> Option<Vec<u8>>,
    pub(super) from_bytes: fn(&G, &[u8]) -> Option<State<G>>,
    pub(super) bitmap: for<'a> fn(&'a G, &[State<G>], &Budget) -> Planned<'a, G>,
    pub(super) block: for<'a> fn(&'a G, &State<G>, bool, &Budget) -> Planned<'a, G>,
    pub(super) is_best_as_bitmap: fn(&G, &State<G>, &Budget) -> bool,
    pub(super) bits_of_byte: fn(&G, usize) -> u32,
    /// Without this, its states are packed as any others are.
    #[allow(clippy::type_complexity)]
    pub(super) frontier: Option<for<'a> fn(&'a G, &[State<G>], bool, &Budget) -> Planned<'a, G>>,
}

/// The optional abilities of a graph. `Definition` says what each is.
#[allow(clippy::type_complexity)]
pub(super) struct GraphAbilities<G: Puzzle> {
    pub(super) backward: Option<Backward<G>>,
    pub(super) is_explored_first: bool,
    pub(super) engines: Option<Engines<G>>,
    pub(super) goal_test: Option<Box<dyn Fn(&G, &State<G>) -> bool + Send + Sync>>,
    pub(super) heuristics: Vec<(&'static str, Heuristic<G>)>,
    pub(super) estimate:
        Option<(&'static str, Box<dyn Fn(&G, &State<G>, &State<G>) -> u64 + Send + Sync>)>,
    pub(super) tables: Option<fn(&G, &[State<G>], &Tuning, &Budget) -> Result<Guide<G>, Error>>,
    pub(super) symmetry: Option<fn(&G, &[State<G>]) -> Vec<(u32, u64)>>,
    pub(super) representatives:
        Option<Box<dyn Fn(&G) -> Option<Vec<(State<G>, u64)>> + Send + Sync>>,
}

/// A domain's part in its searches, with its positions erased.
pub(super) trait Packing<G: Puzzle>: Send + Sync {
    fn pack(&self, graph: &G, position: &Position) -> State<G>;
    fn unpack(&self, graph: &G, state: &State<G>) -> Position;
    fn play(&self, graph: &G, state: &State<G>, step: Move<G>) -> Result<State<G>, Error>;
    fn moves_along(&self, start: &Position, path: Vec<Move<G>>) -> Moves;
}

pub(super) struct Searches<G: Puzzle> {
    pub(super) graph: G,
    pub(super) bytes: u64,
    pub(super) packing: Arc<dyn Packing<G>>,
    pub(super) offers: Arc<GraphAbilities<G>>,
    pub(super) unproved: Vec<Unproved>,
    pub(super) guide: Mutex<KeptGuide<G>>,
}

/// The graph with whichever engines it offers.
pub(super) struct Counted<'a, G: Puzzle>(&'a G, Option<&'a Engines<G>>);

impl<G: Puzzle> Puzzle for Counted<'_, G> {
    type State = G::State;
    type Move = G::Move;

    #[inline]
    fn successors(&self, state: &G::State, visit: impl FnMut(G::Move, G::State)) {
        self.0.successors(state, visit);
    }

    #[inline]
    fn packing(&self) -> Option<(impl Fn(&G::State) -> u64, impl Fn(u64) -> G::State)> {
        self.0.packing()
    }

    fn is_undirected(&self) -> bool {
        self.0.is_undirected()
    }

    fn heap_bytes_per_state(&self) -> usize {
        self.0.heap_bytes_per_state()
    }
}

impl<G: Puzzle> bfs::Tiered for Counted<'_, G> {
    fn log10_states(&self) -> f64 {
        self.1.map_or(0.0, |engines| (engines.size)(self.0).0)
    }

    fn may_be_much_smaller(&self) -> bool {
        self.1.is_none_or(|engines| (engines.size)(self.0).1)
    }

    fn state_to_bytes(&self, state: &G::State) -> Option<Vec<u8>> {
        (self.1?.to_bytes)(self.0, state)
    }

    fn state_from_bytes(&self, bytes: &[u8]) -> Option<G::State> {
        (self.1?.from_bytes)(self.0, bytes)
    }

    fn bits_of_byte(&self, place: usize) -> u32 {
        self.1.map_or(8, |engines| (engines.bits_of_byte)(self.0, place))
    }

    fn frontier_plan(
        &self,
        starts: &[G::State],
        use_symmetry: bool,
        budget: &Budget,
    ) -> Planned<'_, G> {
        match self.1.and_then(|engines| engines.frontier) {
            Some(plan) => plan(self.0, starts, use_symmetry, budget),
            None => Plan::packed(self, starts),
        }
    }

    fn bitmap_plan(&self, start: &G::State, budget: &Budget) -> Planned<'_, G> {
        self.bitmap_plan_from(std::slice::from_ref(start), budget)
    }

    fn bitmap_plan_from(&self, starts: &[G::State], budget: &Budget) -> Planned<'_, G> {
        (self.1.ok_or(Refusal::Unsupported)?.bitmap)(self.0, starts, budget)
    }

    fn is_best_as_bitmap(&self, start: &G::State, budget: &Budget) -> bool {
        self.1.is_some_and(|engines| (engines.is_best_as_bitmap)(self.0, start, budget))
    }

    fn block_plan(&self, start: &G::State, use_symmetry: bool, budget: &Budget) -> Planned<'_, G> {
        (self.1.ok_or(Refusal::Unsupported)?.block)(self.0, start, use_symmetry, budget)
    }
}

impl<G: Puzzle> Searches<G> {
    pub(super) fn counted(&self) -> Counted<'_, G> {
        Counted(&self.graph, self.offers.engines.as_ref())
    }

    pub(super) fn pack(&self, position: &Position) -> G::State {
        self.packing.pack(&self.graph, position)
    }

    pub(super) fn pack_all(&self, positions: &[Position]) -> Vec<G::State> {
        positions.iter().map(|position| self.pack(position)).collect()
    }

    /// The different states of some positions, and what is left of a budget beside both.
    fn starts(&self, positions: &[Position], budget: &Budget) -> (Vec<G::State>, Budget) {
        let mut states = self.pack_all(positions);
        states.sort_unstable();
        states.dedup();
        let each = 2 * (size_of::<G::State>() + self.graph.heap_bytes_per_state()) + 48;
        (states, budget.less(self.bytes + (each * (positions.len() - 1)) as u64))
    }
}

impl<G: Puzzle<State: 'static, Move: 'static> + Send + 'static> Space for Searches<G> {
    fn size(&self) -> Size {
        let size = self.offers.engines.as_ref().map(|engines| (engines.size)(&self.graph));
        Size {
            bytes: self.bytes,
            log10_states: size.map(|size| size.0),
            is_loose: size.is_none_or(|size| size.1),
            state_bytes: size_of::<G::State>() + self.graph.heap_bytes_per_state(),
            is_undirected: self.graph.is_undirected(),
        }
    }

    fn layers(
        &self,
        starts: &[Position],
        options: Options,
        facilities: &Facilities<'_>,
        budget: &Budget,
    ) -> Result<Census<Position>, Failure> {
        let (starts, budget) = self.starts(starts, budget);
        let census = bfs::auto_from(&self.counted(), &starts, options, facilities, &budget)?;
        Ok(census.map_antipodes(|state| self.packing.unpack(&self.graph, &state)))
    }

    fn first_layers(
        &self,
        starts: &[Position],
        max_depth: Option<u64>,
        budget: &Budget,
    ) -> Vec<u64> {
        bfs::hash_from(&self.counted(), &self.starts(starts, budget).0, max_depth, budget).counts
    }

    fn each_cost(
        &self,
        starts: &[Position],
        visit: &mut dyn FnMut(u64) -> bool,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (starts, budget) = self.starts(starts, budget);
        path::each_from(&self.graph, &starts, &mut |_, cost| visit(cost), &budget)
    }

    fn forecast(
        &self,
        start: &Position,
        use_symmetry: bool,
        machines: usize,
        budget: &Budget,
    ) -> Result<Forecast, Refusal> {
        let budget = budget.less(self.bytes);
        bfs::forecast(&self.counted(), &self.pack(start), use_symmetry, machines, &budget)
    }

    fn frontier_forecast(
        &self,
        starts: &[Position],
        options: Options,
        machines: usize,
        budget: &Budget,
    ) -> Result<Forecast, Failure> {
        let (starts, budget) = self.starts(starts, budget);
        bfs::frontier_forecast(&self.counted(), &starts, options, machines, &budget)
    }

    fn explore(
        self: Arc<Self>,
        origins: &[Position],
        are_goals: bool,
        budget: &Budget,
    ) -> Result<Explored, Stop> {
        let (mut roots, mut budget) = self.starts(origins, budget);
        let backward = self.offers.backward.as_ref();
        if let Some(backward) = backward.filter(|_| are_goals && !self.graph.is_undirected()) {
            // The search holds more for each state than this list does.
            let (goals, half) = (std::mem::take(&mut roots), budget.less(budget.memory() / 2));
            let mut list = |state: &G::State, _| {
                roots.push(state.clone());
                true
            };
            (backward.each_to)(&self.graph, &goals, &mut list, &half)?;
            budget = budget.less((roots.len() * self.size().state_bytes) as u64);
        }
        let (states, graph) = Graph::explore_from(&self.graph, &roots, &budget)?.split();
        Ok(Explored { graph, nodes: Box::new(StateList { searches: self, states }) })
    }

    fn representatives(&self) -> Option<Vec<(Position, u64)>> {
        let states = self.offers.representatives.as_ref()?(&self.graph)?;
        let unpack = |(state, share)| (self.packing.unpack(&self.graph, &state), share);
        Some(states.into_iter().map(unpack).collect())
    }

    fn check_heuristic(
        &self,
        goals: &Goals,
        tuning: &Tuning,
        budget: &Budget,
    ) -> Result<(), Error> {
        self.guided(goals, tuning, budget, &mut |_, _| Ok(()))
    }

    fn build_tables(&self, goals: &Goals, tuning: &Tuning, budget: &Budget) -> Result<(), Error> {
        self.guided(goals, tuning, budget, &mut |guide, _| match guide {
            Some(guide) => Ok(guide.estimate(&budget.less(self.bytes)).map(drop)?),
            None => Ok(()),
        })
    }

    fn search(
        &self,
        tuning: &Tuning,
        from: &Position,
        goals: &Goals,
        budget: &Budget,
    ) -> Result<(Answer, Effort), Error> {
        self.find_path(tuning, from, goals, &budget.less(self.bytes))
    }

    fn count(
        &self,
        tuning: &Tuning,
        ends: (&Position, &Goals),
        optimum: u64,
        budget: &Budget,
    ) -> Result<Ways, Error> {
        self.count_ways(tuning, ends, optimum, &budget.less(self.bytes))
    }

    fn list(
        &self,
        tuning: &Tuning,
        ends: (&Position, &Goals),
        cursor: &mut Cursor,
        budget: &Budget,
    ) -> Result<Batch, Error> {
        self.list_solutions(tuning, ends, cursor, &budget.less(self.bytes))
    }

    fn audit(
        &self,
        tuning: &Tuning,
        (goals, nearest): (&Goals, Nearest<'_>),
        most_states: u64,
        budget: &Budget,
    ) -> Result<Findings, Error> {
        self.audit_heuristic(tuning, (goals, nearest), most_states, &budget.less(self.bytes))
    }

    fn tables(&self) -> (u64, Duration) {
        let kept = self.guide.lock().expect("no holder panics");
        let guide = kept.as_ref().and_then(|(_, guide)| guide.as_ref());
        guide.map_or_else(Default::default, |guide| (guide.heuristic().1, guide.table_time()))
    }
}

struct StateList<G: Puzzle> {
    searches: Arc<Searches<G>>,
    states: Vec<G::State>,
}

impl<G: Puzzle> StateList<G> {
    fn steps(&self, node: u32) -> Vec<G::Move> {
        let mut steps = Vec::new();
        self.searches.graph.successors(&self.states[node as usize], |step, _| steps.push(step));
        steps
    }
}

impl<G: Puzzle<Move: 'static> + Send> Nodes for StateList<G> {
    fn position(&self, node: u32) -> Position {
        self.searches.packing.unpack(&self.searches.graph, &self.states[node as usize])
    }

    fn node(&self, position: &Position) -> Option<u32> {
        self.states.binary_search(&self.searches.pack(position)).ok().map(|node| node as u32)
    }

    fn moves(&self, node: u32) -> Moves {
        Moves::listed(self.steps(node))
    }

    fn costs(&self, node: u32) -> Option<Vec<u64>> {
        let (cost, state) = (self.searches.graph.costs()?, &self.states[node as usize]);
        Some(self.steps(node).into_iter().map(|step| cost(state, step)).collect())
    }

    fn sources(&self) -> Vec<(u32, u64)> {
        let Searches { graph, offers, .. } = &*self.searches;
        let all = || (0..self.states.len() as u32).map(|node| (node, 1)).collect();
        offers.symmetry.as_ref().map_or_else(all, |firsts| firsts(graph, &self.states))
    }
}
