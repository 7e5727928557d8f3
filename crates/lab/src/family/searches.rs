//! The searches on one type of graph. This is the only code that is compiled for each puzzle.

use std::sync::{Arc, Mutex, MutexGuard};

use antipode_search::bfs::{self, Census, Facilities, Failure, Forecast, Options, Plan, Refusal};
use antipode_search::deepening::Deepening;
use antipode_search::path::{Outcome, Query, Search};
use antipode_search::{Budget, Graph, Puzzle, Stop};

use super::explored::{Explored, Nodes};
use super::solution::{Answer, Effort};
use super::solver::{Informed, Tuning};
use super::space::{Size, Space};
use super::state::{Goals, Moves, Position};
use crate::error::{Ability, At, Error};

type State<G> = <G as Puzzle>::State;
type Move<G> = <G as Puzzle>::Move;
type Planned<'a, G> = Result<Plan<'a, State<G>>, Refusal>;
pub(super) type Guide<G> = Option<Box<dyn Informed<State<G>, Move<G>>>>;
/// The goals that were last asked for, and the puzzle's own search for them.
type KeptGuide<G> = Option<(Vec<State<G>>, Guide<G>)>;
/// A search, with the name of its heuristic and the bytes of its tables.
type Guided<G> = (Deepening<Move<G>>, (String, u64));
type Heuristic<G> = fn(&G, &State<G>) -> u64;

/// What [`bfs::Tiered`] asks of a graph, which need not implement it.
pub(super) struct Engines<G: Puzzle> {
    pub(super) size: fn(&G) -> (f64, bool),
    pub(super) to_bytes: fn(&G, &State<G>) -> Option<Vec<u8>>,
    pub(super) from_bytes: fn(&G, &[u8]) -> Option<State<G>>,
    pub(super) bitmap: for<'a> fn(&'a G, &State<G>, &Budget) -> Planned<'a, G>,
    pub(super) block: for<'a> fn(&'a G, &State<G>, bool, &Budget) -> Planned<'a, G>,
}

/// The optional abilities of a graph. `Definition` says what each is.
#[allow(clippy::type_complexity)]
pub(super) struct GraphAbilities<G: Puzzle> {
    pub(super) bidirectional: Option<fn(&Query<G, [State<G>]>, &Budget) -> Search<Move<G>>>,
    pub(super) engines: Option<Engines<G>>,
    pub(super) goal_test: Option<Box<dyn Fn(&G, &State<G>) -> bool + Send + Sync>>,
    pub(super) heuristics: Vec<(&'static str, Heuristic<G>)>,
    pub(super) estimate: Option<Box<dyn Fn(&G, &State<G>, &State<G>) -> u64 + Send + Sync>>,
    pub(super) tables: Option<fn(&G, &[State<G>], &Tuning, &Budget) -> Result<Guide<G>, Error>>,
    pub(super) symmetry: Option<fn(&G, &[State<G>]) -> Vec<u32>>,
    pub(super) representatives: Option<Box<dyn Fn(&G) -> Option<Vec<State<G>>> + Send + Sync>>,
}

/// A domain's part in its searches, with its positions erased.
pub(super) trait Packing<G: Puzzle>: Send + Sync {
    fn pack(&self, graph: &G, position: &Position) -> State<G>;
    fn unpack(&self, graph: &G, state: &State<G>) -> Position;
    fn moves_along(&self, start: &Position, path: Vec<Move<G>>) -> Moves;
}

pub(super) struct Searches<G: Puzzle> {
    pub(super) graph: G,
    pub(super) bytes: u64,
    pub(super) packing: Arc<dyn Packing<G>>,
    pub(super) offers: Arc<GraphAbilities<G>>,
    pub(super) guide: Mutex<KeptGuide<G>>,
}

/// The graph with whichever engines it offers.
struct Counted<'a, G: Puzzle>(&'a G, Option<&'a Engines<G>>);

impl<G: Puzzle> Puzzle for Counted<'_, G> {
    type State = G::State;
    type Move = G::Move;

    #[inline]
    fn successors(&self, state: &G::State, visit: impl FnMut(G::Move, G::State)) {
        self.0.successors(state, visit);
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

    fn bitmap_plan(&self, start: &G::State, budget: &Budget) -> Planned<'_, G> {
        (self.1.ok_or(Refusal::Unsupported)?.bitmap)(self.0, start, budget)
    }

    fn block_plan(&self, start: &G::State, use_symmetry: bool, budget: &Budget) -> Planned<'_, G> {
        (self.1.ok_or(Refusal::Unsupported)?.block)(self.0, start, use_symmetry, budget)
    }
}

impl<G: Puzzle> Searches<G> {
    fn counted(&self) -> Counted<'_, G> {
        Counted(&self.graph, self.offers.engines.as_ref())
    }

    fn pack(&self, position: &Position) -> G::State {
        self.packing.pack(&self.graph, position)
    }

    fn pack_all(&self, goals: &Goals) -> Vec<G::State> {
        goals.positions.iter().map(|goal| self.pack(goal)).collect()
    }

    fn guide(&self) -> MutexGuard<'_, KeptGuide<G>> {
        self.guide.lock().expect("no holder panics")
    }

    /// The named heuristic, or else the first if it applies.
    fn heuristic(
        &self,
        goals: &Goals,
        name: Option<&str>,
    ) -> Result<Option<&(&'static str, Heuristic<G>)>, Error> {
        let all = &self.offers.heuristics;
        let Some(name) = name else { return Ok(all.first().filter(|_| goals.is_own)) };
        match all.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some(_) if !goals.is_own => {
                Err(Error::bad_input("it is for the puzzle's own goal; leave out --to"))
            }
            None => {
                Err(Error::unknown("heuristic", name, &Vec::from_iter(all.iter().map(|h| h.0))))
            }
            found => Ok(found),
        }
    }

    /// Runs the puzzle's own search, if it has one.
    fn with_tables(
        &self,
        (start, goals): (&G::State, &[G::State]),
        tuning: &Tuning,
        budget: &Budget,
    ) -> Result<Option<Guided<G>>, Error> {
        let Some(tables) = self.offers.tables else { return Ok(None) };
        // Taken out, since a thread that waits for others may pick up another position.
        let earlier = self.guide().take().filter(|(known, _)| known == goals);
        let mut guide = match earlier {
            Some((_, guide)) => guide,
            None => tables(&self.graph, goals, tuning, budget)?,
        };
        let found = guide.as_mut().map(|guide| (guide.solve(start, budget), guide.heuristic()));
        *self.guide() = Some((goals.to_vec(), guide));
        Ok(found)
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
        start: &Position,
        options: Options,
        facilities: &Facilities<'_>,
        budget: &Budget,
    ) -> Result<Census<Position>, Failure> {
        let (start, budget) = (self.pack(start), budget.less(self.bytes));
        let census = bfs::auto_with(&self.counted(), &start, options, facilities, &budget)?;
        Ok(census.map_antipodes(|state| self.packing.unpack(&self.graph, &state)))
    }

    fn first_layers(&self, start: &Position, max_depth: Option<u64>, budget: &Budget) -> Vec<u64> {
        bfs::hash(&self.counted(), &self.pack(start), max_depth, budget).counts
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

    fn explore(self: Arc<Self>, origin: &Position, budget: &Budget) -> Result<Explored, Stop> {
        let whole = Graph::explore(&self.graph, &self.pack(origin), &budget.less(self.bytes))?;
        let (states, graph) = whole.split();
        Ok(Explored { graph, nodes: Box::new(StateList { searches: self, states }) })
    }

    fn representatives(&self) -> Option<Vec<Position>> {
        let states = self.offers.representatives.as_ref()?(&self.graph)?;
        Some(states.iter().map(|state| self.packing.unpack(&self.graph, state)).collect())
    }

    fn is_guided(&self, goals: &Goals, tuning: &Tuning, budget: &Budget) -> Result<bool, Error> {
        match self.offers.tables {
            Some(tables) => Ok(tables(&self.graph, &self.pack_all(goals), tuning, budget)?
                .is_some()
                || tuning.heuristic.is_none()),
            None => self.heuristic(goals, tuning.heuristic.as_deref()).map(|_| true),
        }
    }

    fn search(
        &self,
        name: &str,
        tuning: Option<&Tuning>,
        from: &Position,
        goals: &Goals,
        budget: &Budget,
    ) -> Result<(Answer, Option<Effort>), Error> {
        let (graph, offers, budget) = (&self.graph, &self.offers, &budget.less(self.bytes));
        let (starts, ends) = ([self.pack(from)], self.pack_all(goals));
        let named = tuning.and_then(|tuning| tuning.heuristic.as_deref());
        let heuristic = self.heuristic(goals, named.filter(|_| offers.tables.is_none()))?;
        let estimate = |state: &G::State| {
            let to_each =
                offers.estimate.iter().flat_map(|f| ends.iter().map(|e| f(graph, state, e)));
            to_each.min().max(heuristic.map(|(_, own)| own(graph, state))).unwrap_or(0)
        };
        let test = offers.goal_test.as_ref().filter(|_| ends.is_empty());
        let is_goal =
            |state: &G::State| test.map_or_else(|| ends.contains(state), |t| t(graph, state));
        let query = Query::new(graph, &starts, &is_goal);

        let own = tuning.map(|tuning| self.with_tables((&starts[0], &ends), tuning, budget));
        let deepened = own.transpose()?.flatten().or_else(|| {
            let tuning = tuning.filter(|_| name == "ida")?;
            let mut search = Deepening::new(tuning.all);
            query.deepen(&mut search, estimate, u64::MAX, budget);
            Some((search, (heuristic.map_or("no tables", |(name, _)| name).to_owned(), 0)))
        });
        let along = |path| self.packing.moves_along(from, path);
        let (outcome, cost, effort) = match deepened {
            Some((search, (heuristic, table_bytes))) => {
                let (outcome, wants_all) = (search.outcome(), tuning.is_some_and(|t| t.all));
                let Deepening { solutions, stopped, iterations, lower_bound, .. } = search;
                let all = wants_all.then(|| (solutions.into_iter().map(along).collect(), stopped));
                (outcome, lower_bound, Some(Effort { iterations, heuristic, table_bytes, all }))
            }
            None => {
                let search = match name {
                    "bfs" => query.bfs(budget),
                    "dijkstra" => query.dijkstra(budget),
                    "astar" => query.astar(estimate, budget),
                    "ida" => query.ida(estimate, budget),
                    _ if ends.is_empty() => {
                        return Err(Ability::GoalState).at("--solver bidirectional");
                    }
                    _ => {
                        let search = offers.bidirectional.ok_or(Ability::InverseMoves)?;
                        search(&Query::new(graph, &starts, &ends[..]), budget)
                    }
                };
                (search.outcome, search.cost.unwrap_or(0), None)
            }
        };
        // The fewest moves prove nothing about their cost.
        let proves = graph.costs().is_none() || !["bfs", "bidirectional"].contains(&name);
        let answer = match outcome {
            Outcome::Solved(path) => {
                let cost = if graph.costs().is_none() { path.len() as u64 } else { cost };
                let bound = if proves { cost } else { estimate(&starts[0]) };
                Answer::solved(cost.into(), bound.into(), along(path))
            }
            Outcome::Unsolvable => Answer::Unsolvable("the search ran out of states".into()),
            Outcome::Stopped { stop, lower_bound } => Answer::Stopped {
                cause: stop.into(),
                lower_bound: estimate(&starts[0]).max(if proves { lower_bound } else { 0 }),
            },
        };
        Ok((answer, effort))
    }

    fn table_bytes(&self) -> u64 {
        self.guide().iter().flat_map(|(_, guide)| guide).map(|guide| guide.heuristic().1).sum()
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

    fn sources(&self) -> Vec<u32> {
        let Searches { graph, offers, .. } = &*self.searches;
        let all = || (0..self.states.len() as u32).collect();
        offers.symmetry.as_ref().map_or_else(all, |firsts| firsts(graph, &self.states))
    }
}
