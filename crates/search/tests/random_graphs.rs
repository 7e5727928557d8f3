//! Every algorithm against petgraph, on seeded random graphs, directed and not.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use antipode_search::bfs::{self, Block, BlockSpace, End, Sources};
use antipode_search::path::{self, Outcome};
use antipode_search::{Budget, Graph, Puzzle, Ranked, Reversible, Stop, Sweep};
use petgraph::graphmap::DiGraphMap;
use petgraph::{Incoming, algo::dijkstra};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

struct Explicit {
    graph: DiGraphMap<u32, ()>,
    undirected: bool,
}

impl Explicit {
    fn random(seed: u64, nodes: u32) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let undirected = seed.is_multiple_of(2);
        let mut graph = DiGraphMap::new();
        (0..nodes).for_each(|node| _ = graph.add_node(node));
        for _ in 0..rng.random_range(nodes..4 * nodes) {
            let (a, b) = (rng.random_range(0..nodes), rng.random_range(0..nodes));
            graph.add_edge(a, b, ());
            if undirected {
                graph.add_edge(b, a, ());
            }
        }
        Explicit { graph, undirected }
    }

    fn distances(&self, from: u32) -> HashMap<u32, u64> {
        dijkstra(&self.graph, from, None, |_| 1u64).into_iter().collect()
    }
}

impl Puzzle for Explicit {
    type State = u32;
    /// The node that the move leads to.
    type Move = u32;

    fn successors(&self, &node: &u32, mut visit: impl FnMut(u32, u32)) {
        self.graph.neighbors(node).for_each(|next| visit(next, next));
    }

    fn is_undirected(&self) -> bool {
        self.undirected
    }
}

impl Reversible for Explicit {
    fn predecessors(&self, &node: &u32, mut visit: impl FnMut(u32, u32)) {
        self.graph.neighbors_directed(node, Incoming).for_each(|earlier| visit(node, earlier));
    }
}

impl Ranked for Explicit {
    fn rank_count(&self) -> u64 {
        self.graph.node_count() as u64
    }

    fn rank(&self, &node: &u32) -> u64 {
        node.into()
    }

    fn unrank(&self, rank: u64) -> u32 {
        rank as u32
    }
}

/// Eight nodes to a block, from node 0.
impl BlockSpace for Explicit {
    type State = u32;
    type Scratch = ();

    fn block_count(&self) -> usize {
        self.graph.node_count().div_ceil(8)
    }

    fn block_words(&self) -> usize {
        1
    }

    fn block_states(&self) -> u32 {
        8
    }

    fn weight(&self, _: usize) -> u64 {
        1
    }

    fn start_block(&self) -> usize {
        0
    }

    fn write_start(&self, words: &mut [u64]) {
        words[0] = 1;
    }

    fn scratch(&self) {}

    fn grow(
        &self,
        block: usize,
        before: Block,
        sources: &Sources,
        after: &mut [u64],
        (): &mut (),
    ) -> u32 {
        after[0] = before.words[0];
        for bit in 0..8 {
            self.predecessors(&(block as u32 * 8 + bit), |_, earlier| {
                if let Some(source) = sources.grown(earlier as usize / 8) {
                    after[0] |= (source.words[0] >> (earlier % 8) & 1) << bit;
                }
            });
        }
        after[0].count_ones()
    }

    fn dependents(&self, block: usize, before: &[u64], after: &[u64], mut wake: impl FnMut(usize)) {
        for bit in (0..8).filter(|bit| (after[0] & !before[0]) >> bit & 1 == 1) {
            self.successors(&(block as u32 * 8 + bit), |_, next| wake(next as usize / 8));
        }
    }

    fn state(&self, block: usize, bit: usize) -> Option<u32> {
        Some((block * 8 + bit) as u32)
    }
}

fn all_engines(
    puzzle: &Explicit,
    max_depth: Option<u64>,
    budget: &Budget,
) -> [bfs::Layers<u32>; 3] {
    [
        bfs::hash(puzzle, &0, max_depth, budget),
        bfs::bitmap(puzzle, &0, max_depth, budget),
        bfs::block(puzzle, max_depth, budget),
    ]
}

#[test]
fn engines_match_petgraph_with_any_number_of_threads() {
    for seed in 0..40 {
        let puzzle = Explicit::random(seed, if seed < 36 { 3 + 20 * seed as u32 } else { 60_000 });
        let distances = puzzle.distances(0);
        let farthest = *distances.values().max().unwrap();
        let mut expected = vec![0; farthest as usize + 1];
        distances.values().for_each(|&distance| expected[distance as usize] += 1);
        for threads in [1, 7] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            for layers in pool.install(|| all_engines(&puzzle, None, &Budget::unlimited())) {
                assert_eq!(layers.counts, expected, "seed {seed}");
                assert_eq!(layers.eccentricity(), Some(farthest));
                assert!(!layers.antipodes.is_empty());
                assert!(layers.antipodes.iter().all(|node| distances[node] == farthest));
            }
        }
    }
}

#[test]
fn engines_stop_at_each_limit_and_claim_no_eccentricity() {
    let puzzle = Explicit::random(38, 60_000);
    let whole = bfs::hash(&puzzle, &0, None, &Budget::unlimited()).counts;
    let expect = |max_depth, budget: &Budget, check: &dyn Fn(End) -> bool| {
        for layers in all_engines(&puzzle, max_depth, budget) {
            assert!(check(layers.end), "{:?}", layers.end);
            assert!(whole.starts_with(&layers.counts) && layers.counts.len() < whole.len());
            assert_eq!((layers.eccentricity(), layers.antipodes.len()), (None, 0));
        }
    };
    let free = Budget::unlimited;
    expect(Some(2), &free(), &|end| end == End::MaxDepth);
    expect(None, &free().with_time_limit(Duration::ZERO), &|end| end == End::Stopped(Stop::Time));
    expect(None, &free().with_memory(10_000), &|end| {
        matches!(end, End::Stopped(Stop::Memory { .. }))
    });

    let flag = Arc::new(AtomicBool::new(false));
    let budget = free().with_cancel_flag(flag.clone()).with_observer(move |progress| {
        flag.store(progress.depth == Some(3), Ordering::Relaxed);
    });
    let layers = bfs::bitmap(&puzzle, &0, None, &budget);
    assert_eq!((layers.end, &layers.counts[..]), (End::Stopped(Stop::Cancelled), &whole[..4]));
}

#[test]
fn paths_are_shortest_and_replay() {
    let budget = Budget::unlimited();
    for seed in 0..60 {
        let puzzle = Explicit::random(seed, 40);
        let table: Vec<_> = (0..40).map(|node| puzzle.distances(node)).collect();
        for (start, goal) in (0..40).map(|goal| (seed as u32 % 40, goal)) {
            // Admissible, and far from consistent.
            let heuristic = |&node: &u32| {
                table[node as usize].get(&goal).map_or(0, |distance| distance * u64::from(node % 2))
            };
            let searches = [
                path::bfs(&puzzle, &start, &goal, &budget),
                path::bidirectional(&puzzle, &start, &goal, &budget),
                path::astar(&puzzle, &start, &goal, heuristic, &budget),
                path::ida(&puzzle, &start, &goal, heuristic, &budget),
            ];
            for search in searches {
                match (search.outcome, table[start as usize].get(&goal)) {
                    (Outcome::Solved(moves), Some(&distance)) => {
                        assert_eq!(moves.len() as u64, distance);
                        let end = moves.iter().fold(start, |node, &next| {
                            assert!(puzzle.graph.contains_edge(node, next));
                            next
                        });
                        assert_eq!(end, goal);
                    }
                    (Outcome::Unsolvable, None) => {}
                    other => panic!("seed {seed}, goal {goal}: {other:?}"),
                }
            }
        }
    }
}

#[test]
fn a_stopped_path_search_gives_a_true_lower_bound() {
    let puzzle = Explicit::random(38, 60_000);
    let (&goal, &distance) = puzzle.distances(0).iter().max_by_key(|&(&n, &d)| (d, n)).unwrap();
    let budget = Budget::unlimited().with_memory(2000);
    let searches = [
        path::bfs(&puzzle, &0, &goal, &budget),
        path::bidirectional(&puzzle, &0, &goal, &budget),
        path::astar(&puzzle, &0, &goal, |_| 0, &budget),
        path::ida(&puzzle, &0, &goal, |_| 0, &Budget::unlimited().with_time_limit(Duration::ZERO)),
    ];
    for search in searches {
        let Outcome::Stopped { lower_bound, .. } = search.outcome else { panic!("{search:?}") };
        assert!((1..=distance).contains(&lower_bound));
    }
}

#[test]
fn diameter_matches_petgraph_and_its_witness_is_that_far_apart() {
    for seed in 0..12 {
        let puzzle = Explicit::random(seed, 700);
        let graph = Graph::explore(&puzzle, &0, &Budget::unlimited()).unwrap();
        let eccentricity = |&node: &u32| puzzle.distances(node).into_values().max().unwrap();
        let sources: Vec<u32> = (0..graph.states().len() as u32).collect();
        let found = graph.diameter(&sources, &Budget::unlimited());
        assert_eq!(Some(found.distance.into()), graph.states().iter().map(eccentricity).max());
        let [from, to] = [found.from, found.to].map(|node| graph.states()[node as usize]);
        assert_eq!(puzzle.distances(from)[&to], u64::from(found.distance));
        assert_eq!(found.stopped, None);
    }
}

#[test]
fn sweeps_give_every_distance_also_past_one_byte_and_where_there_is_no_path() {
    let line = DiGraphMap::from_edges((0..700).map(|node| (node, node + 1)));
    for puzzle in [Explicit { graph: line, undirected: false }, Explicit::random(3, 700)] {
        let graph = Graph::explore(&puzzle, &0, &Budget::unlimited()).unwrap();
        let nodes: Vec<u32> = (0..graph.states().len() as u32).collect();
        let table: Vec<_> = graph.states().iter().map(|&node| puzzle.distances(node)).collect();
        let (mut sweep, mut pairs) = (Sweep::new(&graph), 0);
        for sources in nodes.chunks(250) {
            let check = |node: u32, distances: &[u32]| {
                for (&source, &distance) in sources.iter().zip(distances) {
                    let expected = table[source as usize].get(&graph.states()[node as usize]);
                    assert_eq!(distance, expected.map_or(u32::MAX, |&d| d as u32));
                    pairs += 1;
                }
                Ok::<(), Stop>(())
            };
            sweep.distances(sources, &Budget::unlimited(), check).unwrap();
        }
        assert_eq!(pairs, nodes.len() * nodes.len());
    }
}
