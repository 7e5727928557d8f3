use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use antipode_cuboids::{Solver, bounds, is_solved, random_position, replay, solve};
use antipode_puzzles::Error;
use antipode_puzzles::cuboid::{Cuboid, Metric, Turn};
use antipode_search::{Budget, Stop};

use crate::plain::{self, METRICS};

const FLAT_SOLVERS: [Solver; 3] = [Solver::Cluster, Solver::Bulk, Solver::ColumnTour];

fn random_length(sizes: [usize; 3], solver: Solver) -> u64 {
    let (cuboid, budget) = (plain::cuboid(sizes), Budget::unlimited());
    solve(cuboid, solver, &random_position(cuboid, 1, &budget).unwrap(), &budget).unwrap().length
}

#[test]
fn replay_equals_turning_one_by_one() {
    let small = (0..125).map(|i| [i / 25 + 1, i / 5 % 5 + 1, i % 5 + 1]);
    for (sizes, seed) in small.chain([[9, 1, 14], [11, 11, 1], [128, 2, 128], [2, 30, 2]]).zip(0..)
    {
        let (cuboid, mut random) = (plain::cuboid(sizes), plain::seeded(seed));
        let start = plain::scrambled(cuboid, 40, seed + 1000);
        // Long runs on one axis leave many flips of rows for a column to catch up on.
        let mut turns: Vec<Turn> =
            (0..300).map(|_| plain::random_turn(cuboid, &mut random)).collect();
        turns[100..250].sort_by_key(|turn| turn.axis());
        let found = replay(cuboid, &start, &turns, &Budget::unlimited()).unwrap();
        assert_eq!(found, plain::after(cuboid, &start, &turns), "{sizes:?}");
        assert_eq!(is_solved(cuboid, &found), cuboid.held_upright(&found) == cuboid.solved());
    }
}

#[test]
fn replay_refuses_a_turn_of_another_shape() {
    let cuboid = plain::cuboid([4, 4, 1]);
    for turn in [Turn::new(0, 0..1, 1), Turn::new(1, 4..5, 2), Turn::new(3, 0..1, 2)] {
        let refusal = replay(cuboid, &cuboid.solved(), &[turn], &Budget::unlimited()).unwrap_err();
        assert_eq!(refusal.to_string(), "move 1 is not a turn of this cuboid");
    }
}

#[test]
fn flat_solvers_solve_any_way_up_in_every_metric() {
    let squares = (2..=13).chain([24]).flat_map(|n| [[n, n, 1], [n, 1, n], [1, n, n]]);
    let oblongs = [[2, 7, 1], [5, 1, 8], [1, 6, 9], [7, 11, 1], [10, 4, 1], [3, 2, 1], [12, 3, 1]];
    for (sizes, seed) in squares.chain(oblongs).zip(0..) {
        for (metric, solver) in METRICS.into_iter().flat_map(|m| FLAT_SOLVERS.map(|s| (m, s))) {
            let cuboid = Cuboid::new(sizes, metric).unwrap();
            let position = plain::scrambled(cuboid, 400, 4 * seed + metric as u64);
            let solution = solve(cuboid, solver, &position, &Budget::unlimited()).unwrap();
            plain::check_solution(cuboid, &position, &solution.moves);
            assert_eq!(solution.length, solution.moves.len() as u64);
        }
    }
}

#[test]
fn cube_solvers_solve_any_way_up_in_every_metric() {
    for (n, metric) in (2..=9).flat_map(|n| METRICS.map(|metric| (n, metric))) {
        let cuboid = Cuboid::new([n; 3], metric).unwrap();
        for (solver, seed) in [Solver::Cluster, Solver::Bulk].into_iter().zip(2 * metric as u64..) {
            let position = plain::scrambled(cuboid, 300, seed);
            let solution = solve(cuboid, solver, &position, &Budget::unlimited()).unwrap();
            plain::check_solution(cuboid, &position, &solution.moves);
        }
    }
}

#[test]
fn cubies_that_are_only_twisted_or_flipped_are_solved() {
    let cuboid = plain::cuboid([3; 3]);
    let superflip = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2";
    for scramble in [superflip, "R' D' R D R' D' R D U D' R' D R D' R' D R U'"] {
        let turns: Vec<Turn> = scramble.split(' ').map(|t| cuboid.parse_turn(t).unwrap()).collect();
        let position = plain::after(cuboid, &cuboid.solved(), &turns);
        let solution = solve(cuboid, Solver::Cluster, &position, &Budget::unlimited()).unwrap();
        plain::check_solution(cuboid, &position, &solution.moves);
    }
}

#[test]
fn a_solved_puzzle_takes_no_moves_however_it_is_held() {
    for sizes in [[6, 6, 1], [5, 1, 5], [4; 3], [5; 3], [2, 2, 5], [1; 3]] {
        let cuboid = plain::cuboid(sizes);
        let amount = |axis| if cuboid.shape().is_square(axis) { 1 } else { 2 };
        let rotations = [0, 1, 2].map(|axis| Turn::new(axis, 0..sizes[axis], amount(axis)));
        let position = plain::after(cuboid, &cuboid.solved(), &rotations);
        for solver in Solver::ALL.into_iter().filter(|solver| solver.applies_to(cuboid).is_ok()) {
            let solution = solve(cuboid, solver, &position, &Budget::unlimited()).unwrap();
            assert!(solution.length == 0 && solution.is_optimal(), "{sizes:?} {solver:?}");
        }
    }
}

#[test]
fn bounds_enclose_the_distance_of_small_flat_positions() {
    for (sizes, metric) in
        [([4, 4, 1], Metric::Slice), ([3, 1, 3], Metric::Htm), ([1, 3, 5], Metric::Htm)]
    {
        let cuboid = Cuboid::new(sizes, metric).unwrap();
        for ((position, distance), solver) in
            plain::distances(cuboid).into_iter().rev().step_by(5).zip(FLAT_SOLVERS.iter().cycle())
        {
            let solution = solve(cuboid, *solver, &position, &Budget::unlimited()).unwrap();
            assert!((solution.lower_bound..=solution.length).contains(&distance), "{position:?}");
        }
    }
}

#[test]
fn the_tour_stays_within_three_times_the_counting_bound() {
    for n in [256, 501] {
        let [cluster, bulk, tour] = FLAT_SOLVERS.map(|solver| random_length([n, n, 1], solver));
        let bound = bounds([n as u64, n as u64, 1], Metric::Slice).unwrap().lower_bound;
        assert!(u128::from(tour) <= 3 * bound && tour < bulk && 3 * bulk < 2 * cluster, "{n}");
    }
}

#[test]
fn bulk_solves_the_cube_of_side_128_in_ten_and_a_half_n_squared() {
    assert!(2 * random_length([128; 3], Solver::Bulk) <= 21 * 128 * 128);
}

#[test]
fn a_refusal_names_the_shapes_that_a_solver_takes() {
    let cases = [
        (Solver::ColumnTour, [4; 3], "n×n×1"),
        (Solver::Bulk, [2, 3, 4], "n×n×n"),
        (Solver::Cluster, [1, 1, 5], "n×n×n"),
        (Solver::LongShort, [3, 3, 9], "c1×c2×n"),
        (Solver::LongShort, [2; 3], "2×2×2"),
    ];
    for (solver, sizes, shapes) in cases {
        let refusal = solver.applies_to(plain::cuboid(sizes)).unwrap_err().to_string();
        assert!(refusal.contains(solver.name()) && refusal.contains(shapes), "{refusal}");
    }
}

#[test]
fn every_solver_keeps_to_its_budget() {
    let cancelled = Budget::unlimited().with_cancel_flag(Arc::new(AtomicBool::new(true)));
    let flat = FLAT_SOLVERS.map(|solver| (solver, [300, 300, 1]));
    for (solver, sizes) in
        flat.into_iter().chain([(Solver::Bulk, [40; 3]), (Solver::LongShort, [2, 2, 50])])
    {
        let cuboid = plain::cuboid(sizes);
        let position = plain::scrambled(cuboid, 500, 0);
        let stop = |budget: &Budget| solve(cuboid, solver, &position, budget).unwrap_err();
        assert_eq!(stop(&cancelled), Error::Stopped(Stop::Cancelled));
        let refusal = stop(&Budget::unlimited().with_memory(600_000));
        assert!(matches!(refusal, Error::Stopped(Stop::Memory { needed: 600_001.. })), "{refusal}");
    }
}

#[test]
fn the_tour_narrows_its_groups_to_fit_the_memory() {
    let (cuboid, budget) = (plain::cuboid([100, 100, 1]), Budget::unlimited().with_memory(1 << 20));
    let position = random_position(cuboid, 0, &budget).unwrap();
    let solution = solve(cuboid, Solver::ColumnTour, &position, &budget).unwrap();
    plain::check_solution(cuboid, &position, &solution.moves);
}
