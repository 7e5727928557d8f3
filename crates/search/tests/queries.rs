//! Costs, goal predicates and several starts against petgraph, on seeded random directed graphs.

use std::collections::BTreeSet;

use antipode_search::bfs::{self, End, Engine, Plan, Refusal, Tiered};
use antipode_search::deepening::Deepening;
use antipode_search::path::{Outcome, Query, Search};
use antipode_search::{Budget, Graph, Puzzle, Ranked, Reversible, Stop};
use petgraph::graph::{DiGraph, EdgeIndex};
use petgraph::visit::EdgeRef;
use petgraph::{Incoming, algo::dijkstra};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// It has loops and parallel edges.
#[derive(Clone)]
struct Weighted {
    graph: DiGraph<(), u64>,
    /// The number of ranks that it offers the bitmap engine.
    ranks: Option<u64>,
}

impl Weighted {
    fn new(nodes: u32, edges: impl IntoIterator<Item = (u32, u32, u64)>) -> Self {
        let mut graph = DiGraph::new();
        (0..nodes).for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(edges);
        Weighted { graph, ranks: None }
    }

    /// A graph with some starts and some goals.
    fn random(seed: u64, nodes: u32) -> (Self, Vec<u32>, Vec<u32>) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut below = |end: u32| rng.random_range(0..end);
        let (edges, dearest) = (nodes + below(3 * nodes), [1, 2, 3, 20][seed as usize % 4]);
        let unit = if seed.is_multiple_of(5) { 3 << 29 } else { 1 };
        let edges =
            (0..edges).map(|_| (below(nodes), below(nodes), unit * u64::from(below(dearest))));
        let puzzle = Weighted::new(nodes, edges);
        let starts = (0..below(4)).map(|_| below(nodes)).collect();
        (puzzle, starts, (0..below(4)).map(|_| below(nodes)).collect())
    }

    fn distance(&self, starts: &[u32], goals: &[u32], cost: fn(u64) -> u64) -> Option<u64> {
        let from = |&start: &u32| {
            let all = dijkstra(&self.graph, start.into(), None, |edge| cost(*edge.weight()));
            goals
                .iter()
                .filter_map(|&goal| all.get(&petgraph::graph::node_index(goal as usize)).copied())
                .min()
        };
        starts.iter().filter_map(from).min()
    }

    /// Admissible, and far from consistent.
    fn heuristic(&self, goals: &[u32]) -> impl Fn(&u32) -> u64 + use<> {
        let estimate = |node: u32| self.distance(&[node], goals, |cost| cost).unwrap_or(50);
        let table: Vec<_> = (0..self.graph.node_count() as u32).map(estimate).collect();
        move |&node| table[node as usize] * u64::from(node % 2)
    }

    /// The moves and the cost of a solution, after replaying it.
    fn replay(&self, search: Search<EdgeIndex>, starts: &[u32], goals: &[u32]) -> Option<[u64; 2]> {
        let Outcome::Solved(moves) = search.outcome else {
            assert_eq!(
                (search.outcome, search.cost, search.start),
                (Outcome::Unsolvable, None, None)
            );
            return None;
        };
        let end = moves.iter().fold(starts[search.start.unwrap()], |node, &edge| {
            let (from, to) = self.graph.edge_endpoints(edge).unwrap();
            assert_eq!(from, node.into());
            to.index() as u32
        });
        assert!(goals.contains(&end));
        assert_eq!(search.cost, Some(moves.iter().map(|&edge| self.graph[edge]).sum()));
        Some([moves.len() as u64, search.cost?])
    }

    /// Every way on from `nodes` that repeats none, costs `left`, and ends at its first goal.
    fn simple_paths(&self, nodes: &[u32], left: u64, goals: &[u32]) -> Vec<Vec<EdgeIndex>> {
        let (last, mut paths) = (nodes[nodes.len() - 1], Vec::new());
        if goals.contains(&last) {
            return vec![Vec::new()];
        }
        self.successors(&last, |edge, next| {
            if let Some(left) =
                left.checked_sub(self.graph[edge]).filter(|_| !nodes.contains(&next))
            {
                let rest = self.simple_paths(&[nodes, &[next]].concat(), left, goals);
                paths.extend(rest.into_iter().map(|rest| [vec![edge], rest].concat()));
            }
        });
        paths
    }
}

impl Puzzle for Weighted {
    type State = u32;
    type Move = EdgeIndex;

    fn successors(&self, &node: &u32, mut visit: impl FnMut(EdgeIndex, u32)) {
        self.graph
            .edges(node.into())
            .for_each(|edge| visit(edge.id(), edge.target().index() as u32));
    }

    fn costs(&self) -> Option<impl Fn(&u32, EdgeIndex) -> u64> {
        Some(|&from: &u32, edge| {
            assert_eq!(self.graph.edge_endpoints(edge).unwrap().0, from.into());
            self.graph[edge]
        })
    }
}

impl Reversible for Weighted {
    fn predecessors(&self, &node: &u32, mut visit: impl FnMut(EdgeIndex, u32)) {
        let edges = self.graph.edges_directed(node.into(), Incoming);
        edges.for_each(|edge| visit(edge.id(), edge.source().index() as u32));
    }
}

impl Ranked for Weighted {
    fn rank_count(&self) -> u64 {
        self.ranks.unwrap()
    }

    fn rank(&self, &node: &u32) -> u64 {
        node.into()
    }

    fn unrank(&self, rank: u64) -> u32 {
        rank as u32
    }
}

impl Tiered for Weighted {
    fn log10_states(&self) -> f64 {
        0.0
    }

    fn may_be_much_smaller(&self) -> bool {
        true
    }

    fn bitmap_plan(&self, &start: &u32, _: &Budget) -> Result<Plan<'_, u32>, Refusal> {
        self.ranks.map(|_| Plan::bitmap(self.clone(), start, 0)).ok_or(Refusal::Unsupported)
    }
}

#[test]
fn paths_have_the_least_cost_or_the_fewest_moves() {
    let budget = Budget::unlimited();
    for seed in 0..600 {
        let (puzzle, starts, goals) = Weighted::random(seed, 40);
        let (heuristic, is_goal) = (puzzle.heuristic(&goals), |node: &u32| goals.contains(node));
        let (listed, tested) =
            (Query::new(&puzzle, &starts, &goals[..]), Query::new(&puzzle, &starts, &is_goal));
        for search in [listed.bfs(&budget), tested.bfs(&budget), listed.bidirectional(&budget)] {
            let moves = puzzle.replay(search, &starts, &goals).map(|[moves, _]| moves);
            assert_eq!(moves, puzzle.distance(&starts, &goals, |_| 1), "seed {seed}");
        }
        let cheapest = [
            listed.dijkstra(&budget),
            tested.astar(&heuristic, &budget),
            tested.ida(&heuristic, &budget),
            listed.ida(|_| 0, &budget),
        ];
        for search in cheapest {
            let cost = puzzle.replay(search, &starts, &goals).map(|[_, cost]| cost);
            assert_eq!(cost, puzzle.distance(&starts, &goals, |cost| cost), "seed {seed}");
        }
    }
}

#[test]
fn all_cheapest_paths_are_listed_once_despite_free_cycles() {
    for seed in 0..2000 {
        let (puzzle, starts, goals) = Weighted::random(seed, 10);
        let mut expected = BTreeSet::new();
        let least = puzzle.distance(&starts, &goals, |cost| cost);
        for (cost, (index, &start)) in least.iter().cycle().zip(starts.iter().enumerate()) {
            let paths = puzzle.simple_paths(&[start], *cost, &goals);
            expected.extend(paths.into_iter().map(|path| (index, path)));
        }
        let (query, mut search) = (Query::new(&puzzle, &starts, &goals[..]), Deepening::new(true));
        assert!(query.deepen(
            &mut search,
            puzzle.heuristic(&goals),
            u64::MAX,
            &Budget::unlimited()
        ));
        assert!(search.stopped.is_none() && search.costs.iter().all(|&cost| Some(cost) == least));
        let mut found: Vec<_> = search.starts.into_iter().zip(search.solutions).collect();
        found.sort();
        assert_eq!(found, Vec::from_iter(expected), "seed {seed}");
    }
}

#[test]
fn a_free_cycle_ends_when_the_table_is_full() {
    // The leaves are searched first, and fill the table before the cycle is reached.
    let cycle = [(0, 1, 1), (0, 2, 0), (2, 3, 0), (3, 4, 0), (4, 2, 0)];
    let leaves = (5..405).map(|leaf| (if leaf < 25 { 0 } else { leaf % 20 + 5 }, leaf, 0));
    let puzzle = Weighted::new(405, leaves.chain(cycle));
    let search =
        Query::new(&puzzle, &[0], &[1][..]).ida(|_| 0, &Budget::unlimited().with_memory(20_000));
    assert_eq!(search.cost, Some(1));
}

#[test]
fn a_stop_gives_a_true_bound_on_the_cost() {
    let mut stops = 0;
    for seed in 0..200 {
        let (puzzle, starts, goals) = Weighted::random(seed, 300);
        let (query, budget) =
            (Query::new(&puzzle, &starts, &goals[..]), Budget::unlimited().with_memory(1500));
        for search in [query.bfs(&budget), query.bidirectional(&budget), query.dijkstra(&budget)] {
            if let Outcome::Stopped { lower_bound, .. } = search.outcome {
                assert!(
                    puzzle
                        .distance(&starts, &goals, |cost| cost)
                        .is_none_or(|cost| lower_bound <= cost)
                );
                stops += 1;
            }
        }
    }
    assert!(stops > 50);
}

#[test]
fn a_sum_that_overflows_is_reported() {
    let puzzle = Weighted::new(4, [(0, 1, u64::MAX - 1), (1, 2, 1), (2, 3, 1), (1, 0, 7)]);
    let budget = Budget::unlimited();
    let [near, far] = [&[2][..], &[3]].map(|goal| Query::new(&puzzle, &[0], goal));
    assert_eq!([near.dijkstra(&budget).cost, near.ida(|_| 0, &budget).cost], [Some(u64::MAX); 2]);
    for search in [far.dijkstra(&budget), far.ida(|_| 0, &budget)] {
        assert_eq!(
            search.outcome,
            Outcome::Stopped { stop: Stop::Overflow, lower_bound: u64::MAX }
        );
    }
    let fewest = far.bfs(&budget);
    assert!(matches!(fewest.outcome, Outcome::Solved(_)) && fewest.cost.is_none());
}

#[test]
fn layers_count_from_the_nearest_start() {
    for seed in 0..60 {
        let (puzzle, starts, _) = Weighted::random(seed, 60);
        let mut expected = vec![0];
        for distance in (0..60).filter_map(|node| puzzle.distance(&starts, &[node], |_| 1)) {
            expected.resize(expected.len().max(distance as usize + 1), 0);
            expected[distance as usize] += 1;
        }
        let layers = bfs::hash_from(&puzzle, &starts, None, &Budget::unlimited());
        assert_eq!((layers.counts, layers.end), (expected, End::Exhausted), "seed {seed}");
    }
}

#[test]
fn a_puzzle_of_unknown_size_is_searched_by_an_engine_that_fits() {
    let (puzzle, ..) = Weighted::random(1, 5000);
    let start = puzzle.graph.raw_edges()[0].source().index() as u32;
    let whole = bfs::hash(&puzzle, &start, None, &Budget::unlimited());
    let offers =
        [(None, Engine::Hash), (Some(5000), Engine::Bitmap), (Some(u64::MAX), Engine::Hash)];
    for (ranks, engine) in offers {
        let puzzle = Weighted { ranks, ..puzzle.clone() };
        let run = |budget| bfs::auto(&puzzle, &start, Default::default(), &budget).unwrap();
        let census = run(Budget::unlimited().with_memory(1 << 30)).map_antipodes(u64::from);
        assert_eq!((census.engine, &census.layers.counts), (engine, &whole.counts));
        assert_eq!(run(Budget::unlimited()).layers.counts, whole.counts);
        let starved = run(Budget::unlimited().with_memory(500)).layers;
        assert!(matches!(starved.end, End::Stopped(Stop::Memory { .. })));
    }
}

#[test]
fn a_split_graph_keeps_its_edges_and_its_memory() {
    let puzzle = Weighted::new(3, [(0, 1, 1), (1, 2, 1), (2, 0, 1), (2, 1, 1)]);
    let explore = || Graph::explore(&puzzle, &0, &Budget::unlimited()).unwrap();
    let (whole, (states, bare)) = (explore(), explore().split());
    assert_eq!((&states[..], bare.memory()), (whole.states(), whole.memory()));
    assert!((0..3).all(|node| bare.successors(node) == whole.successors(node)));
}
