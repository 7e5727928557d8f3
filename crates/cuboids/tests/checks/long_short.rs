use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use antipode_cuboids::{Prepared, Solver, random_position, solve};
use antipode_puzzles::cuboid::{Cuboid, Metric, StateGraph, Turn};
use antipode_search::path::{self, Outcome};
use antipode_search::{Budget, Stop};

use crate::plain::{self, METRICS};

/// Checks one in `step` of all the positions against breadth-first search.
fn check_against_bfs(sizes: [usize; 3], metric: Metric, step: usize) {
    let (cuboid, budget) = (Cuboid::new(sizes, metric).unwrap(), Budget::unlimited());
    let solver = Prepared::new(cuboid, Solver::LongShort, &budget).unwrap();
    for (position, distance) in plain::distances(cuboid).into_iter().rev().step_by(step) {
        let solution = solver.solve(&position, &budget).unwrap();
        let context = || format!("{cuboid:?} {}", cuboid.format_position(&position));
        assert!((solution.lower_bound..=solution.length).contains(&distance), "{}", context());
        assert!(solution.is_optimal() || metric.turns_blocks(), "{}", context());
    }
}

#[test]
fn every_position_of_small_shapes_gets_its_distance() {
    for sizes in [[1, 1, 1], [1, 5, 1], [2, 2, 1], [1, 2, 3], [4, 1, 2], [2, 5, 1], [3, 1, 3]] {
        METRICS.into_iter().for_each(|metric| check_against_bfs(sizes, metric, 1));
    }
    for sizes in [[1, 2, 6], [1, 3, 4], [5, 3, 1]] {
        check_against_bfs(sizes, Metric::Slice, 1);
    }
}

#[test]
fn positions_at_every_depth_of_larger_shapes_get_their_distance() {
    check_against_bfs([1, 4, 4], Metric::Slice, 97);
    check_against_bfs([4, 1, 5], Metric::Slice, 1999);
    check_against_bfs([1, 3, 6], Metric::Slice, 101);
    check_against_bfs([2, 2, 3], Metric::Slice, 19997);
    check_against_bfs([2, 3, 4], Metric::Slice, 4999);
    check_against_bfs([2, 3, 2], Metric::SliceQuarter, 39989);
}

#[test]
fn short_scrambles_of_wider_shapes_get_their_distance() {
    let budget = Budget::unlimited();
    for sizes in [[2, 2, 4], [5, 2, 2], [2, 3, 4], [3, 5, 2], [1, 5, 6], [2, 4, 5]] {
        let cuboid = plain::cuboid(sizes);
        let graph = StateGraph::new(cuboid, &budget).unwrap();
        let solver = Prepared::new(cuboid, Solver::LongShort, &budget).unwrap();
        for seed in 0..5 {
            let position = plain::scrambled(cuboid, 8, seed);
            let solution = solver.solve(&position, &budget).unwrap();
            plain::check_solution(cuboid, &position, &solution.moves);
            let upright = cuboid.held_upright(&position);
            let search = path::bidirectional(&graph, &upright, &cuboid.solved(), &budget);
            let Outcome::Solved(path) = search.outcome else { panic!("{sizes:?} is scrambled") };
            assert_eq!(
                [solution.length, solution.lower_bound],
                [path.len() as u64; 2],
                "{sizes:?}"
            );
        }
    }
}

#[test]
fn long_shapes_are_solved_optimally_with_few_long_moves() {
    let budget = Budget::unlimited();
    for sizes in [[1, 2, 100_000], [3, 100_000, 1], [100_000, 1, 4], [2, 20_001, 2]] {
        let cuboid = plain::cuboid(sizes);
        let position = random_position(cuboid, 3, &budget).unwrap();
        let solution = solve(cuboid, Solver::LongShort, &position, &budget).unwrap();
        plain::check_solution(cuboid, &position, &solution.moves);
        assert!(solution.is_optimal() && solution.stopped.is_none(), "{sizes:?}");
        let long_moves = solution.long_moves.unwrap();
        let is_long = |turn: &&Turn| sizes[turn.axis()] <= 4;
        assert_eq!(solution.moves.iter().filter(is_long).count() as u64, long_moves.used);
        assert!(long_moves.used < 16 && long_moves.paper_bound >= (1_u64 << 32).into());
    }
}

#[test]
fn a_stopped_search_returns_its_best_solution_and_its_bound() {
    let cuboid = plain::cuboid([2, 3, 200]);
    let position = random_position(cuboid, 0, &Budget::unlimited()).unwrap();
    let flag = Arc::new(AtomicBool::new(false));
    let budget =
        Budget::unlimited().with_cancel_flag(flag.clone()).with_observer(move |progress| {
            flag.store(progress.unit == "long words" && progress.done > 5000, Ordering::Relaxed);
        });
    let solution = solve(cuboid, Solver::LongShort, &position, &budget).unwrap();
    plain::check_solution(cuboid, &position, &solution.moves);
    assert_eq!(solution.stopped, Some(Stop::Cancelled));
    assert!((1..40).contains(&(solution.length - solution.lower_bound)));
}
