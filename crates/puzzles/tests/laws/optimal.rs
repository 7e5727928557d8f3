//! IDA* under every heuristic, against plain breadth-first search.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Debug;
use std::time::Duration;

use antipode_puzzles::cuboid::{Cuboid, Metric, StateGraph};
use antipode_puzzles::hanoi::{Encoded, Hanoi, Rules};
use antipode_puzzles::optimal::{Heuristic, Optimal, Settings};
use antipode_puzzles::pancake::Pancakes;
use antipode_puzzles::tiles::Tiles;
use antipode_search::path::{self, Outcome};
use antipode_search::{Budget, Puzzle, Reversible, Stop};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub fn settings(heuristic: Heuristic, all: bool) -> Settings {
    let mut settings = Settings::default();
    (settings.heuristic, settings.all) = (heuristic, all);
    settings
}

/// The distance from each state to the nearest goal, and the number of shortest ways there.
fn ways<P: Reversible>(
    puzzle: &P,
    goals: &[P::State],
    depth: usize,
) -> HashMap<P::State, (usize, u64)> {
    let mut known: HashMap<_, _> = goals.iter().map(|goal| (goal.clone(), (0, 1_u64))).collect();
    let mut layer = goals.to_vec();
    for distance in 1..=depth {
        for state in std::mem::take(&mut layer) {
            let count = known[&state].1;
            puzzle.predecessors(&state, |_, earlier| {
                let entry = known.entry(earlier).or_insert_with_key(|new| {
                    layer.push(new.clone());
                    (distance, 0)
                });
                entry.1 = entry.1.saturating_add(if entry.0 == distance { count } else { 0 });
            });
        }
    }
    known
}

fn end<P: Puzzle<Move: PartialEq>>(puzzle: &P, start: &P::State, path: &[P::Move]) -> P::State {
    path.iter().fold(start.clone(), |state, step| {
        let mut found = None;
        puzzle.successors(&state, |legal, next| {
            found = found.take().or((legal == *step).then_some(next))
        });
        found.expect("the move is legal")
    })
}

/// On states within `depth`, the farthest among them, the solver gives one shortest solution or all.
pub fn check<P: Reversible<Move: PartialEq + Debug, State: Debug>>(
    puzzle: &P,
    (goals, depth): (&[P::State], usize),
    budget: &Budget,
    solver: impl Fn(bool) -> Optimal<P::State, P::Move>,
) -> String {
    let mut states: Vec<_> =
        ways(puzzle, goals, depth).into_iter().map(|(s, way)| (way, s)).collect();
    states.sort();
    let sample = || states.iter().rev().step_by(states.len() / 12 + 1).chain(&states[..1]);
    let mut heuristic = String::new();
    for all in [false, true] {
        let mut solver = solver(all);
        for ((distance, count), start) in sample().filter(|((_, count), _)| !all || *count < 2000) {
            let search = solver.solve(start, budget);
            let distinct: BTreeSet<_> =
                search.solutions.iter().map(|path| format!("{path:?}")).collect();
            let wanted = if all { *count as usize } else { 1 };
            assert_eq!((search.solutions.len(), distinct.len()), (wanted, wanted), "{start:?}");
            for path in &search.solutions {
                assert!(
                    path.len() == *distance && goals.contains(&end(puzzle, start, path)),
                    "{start:?}"
                );
            }
        }
        heuristic = solver.heuristic();
    }
    heuristic
}

#[test]
fn tiles_are_solved_under_every_heuristic_towards_any_goal() {
    let budget = Budget::unlimited().with_table_memory(600_000);
    let mut used = BTreeSet::new();
    for (width, height, depth) in
        [(2, 2, 99), (3, 2, 99), (2, 4, 99), (3, 3, 99), (4, 4, 15), (6, 3, 13), (9, 8, 9)]
    {
        let tiles = Tiles::new(width, height).unwrap();
        for goal in [tiles.solved(), tiles.random_state(1)] {
            for heuristic in [Heuristic::Manhattan, Heuristic::LinearConflict, Heuristic::Tables] {
                let solver = |all| tiles.optimal(&goal, settings(heuristic, all)).unwrap();
                used.insert(check(&tiles, (std::slice::from_ref(&goal), depth), &budget, solver));
            }
        }
    }
    assert!(used.contains("additive tables of 8 tiles"), "{used:?}");
}

#[test]
fn tiles_are_solved_under_one_partition_and_under_several() {
    let cases = [
        (4, 3, 18, 150_000, "5+5+1 tiles, divided in 2 ways"),
        (4, 4, 13, 170 << 10, "4+4+4+3 tiles"),
        (4, 4, 13, 700 << 10, "5+5+5 tiles"),
        (4, 4, 13, 200 << 10, "4+4+4+3 tiles, divided in 2 ways"),
        (5, 5, 11, 3 << 20, "4+4+4+4+4+4 tiles, divided in 3 ways"),
        (7, 5, 9, 12 << 20, "4+4+4+4+4+4+4+4+2 tiles, divided in 2 ways"),
    ];
    for (width, height, depth, bytes, name) in cases {
        let tiles = Tiles::new(width, height).unwrap();
        let budget = Budget::unlimited().with_table_memory(bytes);
        let used = [tiles.random_state(3), tiles.solved()].map(|goal| {
            let solver = |all| tiles.optimal(&goal, settings(Heuristic::Tables, all)).unwrap();
            check(&tiles, (std::slice::from_ref(&goal), depth), &budget, solver)
        });
        assert_eq!(used[1], format!("additive tables of {name}"));
    }
}

#[test]
fn more_table_memory_is_used_and_saves_nodes() {
    let tiles = Tiles::new(4, 4).unwrap();
    // The twelfth of Korf's instances.
    let start = tiles.parse_state("14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15").unwrap();
    let nodes = [200 << 10, 500 << 10, 2 << 20].map(|bytes| {
        let mut solver = tiles.optimal(&tiles.solved(), settings(Heuristic::Tables, true)).unwrap();
        let search = solver.solve(&start, &Budget::unlimited().with_table_memory(bytes));
        assert!(solver.table_bytes() <= bytes);
        assert_eq!(search.solutions[0].len(), 45);
        (search.nodes(), search.solutions)
    });
    assert!(nodes.is_sorted_by(|less, more| less.0 > more.0 && less.1 == more.1));

    // The sizes that a search climbs through have 1 and 15 MiB here.
    let budget = Budget::unlimited().with_table_memory(12 << 20);
    let graph = StateGraph::new(Cuboid::new([3; 3], Metric::Htm).unwrap(), &budget).unwrap();
    let goal = graph.random_state(1, &budget).unwrap();
    let mut solver = graph.optimal(&goal, settings(Heuristic::Tables, false), &budget).unwrap();
    solver.solve(&goal, &budget);
    assert!((6 << 20..=12 << 20).contains(&solver.table_bytes()), "{}", solver.table_bytes());
}

#[test]
fn stronger_heuristics_take_fewer_nodes_on_a_fifteen_puzzle_and_threads_change_nothing() {
    let tiles = Tiles::new(4, 4).unwrap();
    // The twelfth of Korf's instances.
    let start = tiles.parse_state("14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15").unwrap();
    let solve = |heuristic, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut solver = tiles.optimal(&tiles.solved(), settings(heuristic, false)).unwrap();
        let search =
            pool.install(|| solver.solve(&start, &Budget::unlimited().with_table_memory(4 << 20)));
        let whole_pass = search.iterations[search.iterations.len() - 2];
        (search.solutions, whole_pass.bound, whole_pass.nodes)
    };
    let runs =
        [Heuristic::Manhattan, Heuristic::LinearConflict, Heuristic::Tables].map(|h| solve(h, 1));
    assert!(runs.iter().all(|run| run.0 == runs[0].0 && run.0[0].len() == 45 && run.1 == 43));
    assert!(runs[0].2 > 2 * runs[1].2 && runs[1].2 > 2 * runs[2].2, "{runs:?}");
    assert_eq!(solve(Heuristic::Manhattan, 5), runs[0]);
}

#[test]
fn pancakes_are_solved_by_gaps() {
    for pancakes in
        [(1, true), (7, false), (5, true)].map(|(n, burnt)| Pancakes::new(n, burnt).unwrap())
    {
        for goal in [pancakes.solved(), pancakes.random_state(2)] {
            let solver = |all| pancakes.optimal(&goal, settings(Heuristic::Gap, all)).unwrap();
            check(&pancakes, (std::slice::from_ref(&goal), 99), &Budget::unlimited(), solver);
        }
    }
}

#[test]
fn hanoi_is_solved_by_added_tables_under_all_rules() {
    let budget = Budget::unlimited().with_table_memory(100_000);
    let cases = [
        (9, 4, Rules::Classic, "8+1"),
        (7, 5, Rules::Star, "6+1"),
        (6, 4, Rules::Cyclic, "6"),
        (6, 4, Rules::Adjacent, "6"),
    ];
    for (discs, pegs, rules, sizes) in cases {
        let hanoi = Hanoi::new(discs, pegs, rules).unwrap();
        let graph = Encoded::new(hanoi).unwrap();
        for (goal, is_best_first) in [(hanoi.tower(1), true), (hanoi.random_position(4), false)] {
            let goal = graph.encode(&goal);
            let solver =
                |all| graph.optimal(goal, is_best_first, settings(Heuristic::Tables, all)).unwrap();
            let used = check(&graph, (&[goal], 400), &budget, solver);
            assert!(is_best_first || used == format!("additive tables of {sizes} discs"), "{used}");
        }
    }
}

#[test]
fn cuboids_are_solved_by_chosen_tables() {
    let budget = Budget::unlimited().with_table_memory(500_000);
    let cases = [
        ([1, 1, 1], Metric::Slice, 1),
        ([1, 1, 5], Metric::Qtm, 99),
        ([4, 4, 1], Metric::Slice, 99),
        ([2, 2, 3], Metric::Qtm, 9),
        ([2, 2, 2], Metric::Htm, 6),
        ([3, 3, 3], Metric::Htm, 4),
        ([4, 4, 4], Metric::Slice, 3),
    ];
    for (sizes, metric, depth) in cases {
        let graph = StateGraph::new(Cuboid::new(sizes, metric).unwrap(), &budget).unwrap();
        let goal = graph.random_state(3, &budget).unwrap();
        let solver = |all| graph.optimal(&goal, settings(Heuristic::Tables, all), &budget).unwrap();
        check(&graph, (std::slice::from_ref(&goal), depth), &budget, solver);
    }
}

#[test]
fn the_cube_is_solved_from_its_own_table_in_every_metric() {
    let folder = tempfile::tempdir().unwrap();
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    for (metric, depth, walk, mebibytes) in [
        (Metric::Htm, 4, 9, 60),
        (Metric::Qtm, 5, 12, 100),
        (Metric::Slice, 3, 8, 60),
        (Metric::SliceQuarter, 4, 9, 60),
    ] {
        let budget = Budget::unlimited().with_table_memory(mebibytes << 20);
        let graph = StateGraph::new(Cuboid::new([3; 3], metric).unwrap(), &budget).unwrap();
        let goal = graph.random_state(rng.random(), &budget).unwrap();
        let solver = |all| {
            let mut settings = settings(Heuristic::Tables, all);
            settings.cache = antipode_search::pattern::Cache::in_folder(folder.path());
            graph.optimal(&goal, settings, &budget).unwrap()
        };
        assert!(
            check(&graph, (std::slice::from_ref(&goal), depth), &budget, solver)
                .contains("cube's table")
        );

        // Far enough for the table's window to matter.
        let start = (0..walk).fold(goal.clone(), |state, _| {
            let mut next = Vec::new();
            graph.successors(&state, |_, state| next.push(state));
            next.choose(&mut rng).unwrap().clone()
        });
        let Outcome::Solved(plain) = path::bidirectional(&graph, &start, &goal, &budget).outcome
        else {
            panic!()
        };
        let found = solver(false).solve(&start, &budget).solutions.remove(0);
        assert!(found.len() == plain.len() && end(&graph, &start, &found) == goal, "{metric:?}");
    }
}

#[test]
fn a_stopped_search_keeps_its_proved_bound() {
    let tiles = Tiles::new(5, 5).unwrap();
    let (start, budget) =
        (tiles.random_state(1), Budget::unlimited().with_time_limit(Duration::from_millis(50)));
    let search = tiles
        .optimal(&tiles.solved(), settings(Heuristic::Manhattan, false))
        .unwrap()
        .solve(&start, &budget);
    let Outcome::Stopped { stop: Stop::Time, lower_bound } = search.outcome() else { panic!() };
    let passes = search.iterations.len() as u64;
    assert_eq!(lower_bound, tiles.manhattan(&start, &tiles.solved()) + 2 * (passes - 1));
}
