use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use antipode_cuboids::masked::{self, Mask};
use antipode_cuboids::{Facelets, Formula, Verdict, check, random_position, reduce};
use antipode_puzzles::cuboid::geometry::face_towards;
use antipode_puzzles::cuboid::{Cuboid, Metric, Turn};
use antipode_puzzles::{Arrangement, Error};
use antipode_search::{Budget, Stop};
use rand::RngExt;

use crate::plain;

const FANO: &str = "1 2 3 0 1 4 5 0 1 6 7 0 2 4 6 0 2 5 7 0 3 4 7 0";

/// The distance of a masked position by breadth-first search, with ignored stickers painted 6.
fn plain_distance(cuboid: Cuboid, position: &Arrangement, marks: &[bool]) -> u64 {
    let shape = cuboid.shape();
    let thin = shape.sizes().iter().position(|&size| size == 1).unwrap();
    let shown = shape.stickers().filter(|&p| shape.face(p) == face_towards((thin, 1)));
    let mut colours = cuboid.colours(position).to_vec();
    for (sticker, _) in shown.zip(marks).filter(|pair| !pair.1) {
        shape.stickers_of(shape.cubie(sticker)).for_each(|p| colours[shape.index(p)] = 6);
    }
    let solved = cuboid.solved();
    let goals: Vec<Vec<u8>> = shape
        .rotations()
        .into_iter()
        .map(|r| shape.read_through(cuboid.colours(&solved), r))
        .collect();
    let is_solved = |position: &Arrangement| {
        let colours = cuboid.colours(position);
        goals.iter().any(|goal| colours.iter().zip(goal).all(|(&c, &g)| c == 6 || c == g))
    };
    let lines = |axis: usize| (0..shape.sizes()[axis]).map(move |i| Turn::new(axis, i..i + 1, 2));
    let flips: Vec<Turn> = (0..3).filter(|&axis| axis != thin).flat_map(lines).collect();
    let (mut frontier, mut seen) = (vec![cuboid.position_unchecked(colours)], HashSet::new());
    for distance in 0.. {
        if frontier.iter().any(is_solved) {
            return distance;
        }
        let next =
            frontier.iter().flat_map(|p| flips.iter().map(|&f| plain::after(cuboid, p, &[f])));
        frontier = next.filter(|position| seen.insert(position.clone())).collect();
    }
    unreachable!("the position is solvable")
}

#[test]
fn masked_optima_equal_breadth_first_search() {
    let (budget, mut random) = (Budget::unlimited(), plain::seeded(0));
    let shapes = [
        ([2, 2, 1], 3),
        ([3, 1, 3], 6),
        ([1, 4, 4], 4),
        ([5, 5, 1], 4),
        ([6, 6, 1], 4),
        ([4, 7, 1], 4),
        ([3, 3, 1], 30),
    ];
    for ((sizes, count), seed) in shapes.into_iter().flat_map(|case| [case; 12]).zip(0..) {
        let cuboid = plain::cuboid(sizes);
        let position = plain::scrambled(cuboid, 100, seed);
        let mut marks = vec![false; sizes.iter().product()];
        for _ in 0..count {
            marks[random.random_range(0..sizes.iter().product::<usize>())] = true;
        }
        let distance = plain_distance(cuboid, &position, &marks);
        let mask = Mask::new(cuboid, marks).unwrap();
        let solution = masked::solve(cuboid, &position, &mask, &budget).unwrap();
        assert_eq!([solution.length, solution.lower_bound], [distance; 2], "{sizes:?} {seed}");
        for moves in distance.saturating_sub(1)..=distance + 1 {
            let found = masked::solve_within(cuboid, &position, &mask, moves, &budget).unwrap();
            assert_eq!(found.is_some_and(|found| found.length <= moves), moves >= distance);
        }
    }
}

#[test]
fn with_every_cubie_important_the_optimum_is_the_distance() {
    let cuboid = plain::cuboid([4, 4, 1]);
    let mask = Mask::new(cuboid, vec![true; 16]).unwrap();
    for (position, distance) in plain::distances(cuboid).into_iter().rev().step_by(2500) {
        let solution = masked::solve(cuboid, &position, &mask, &Budget::unlimited()).unwrap();
        plain::check_solution(cuboid, &position, &solution.moves);
        assert_eq!([solution.length, solution.lower_bound], [distance; 2]);
    }
}

/// Whether the reduced position is solvable within its budget; a solution must satisfy the formula.
fn is_solvable_in_budget(formula: &Formula) -> bool {
    let budget = Budget::unlimited();
    let reduction = reduce(formula, &budget).unwrap();
    let file = Facelets::parse(&reduction.facelets().to_string()).unwrap();
    let (cuboid, position) = (file.cuboid(Metric::Slice), file.position().unwrap());
    assert_eq!(check(cuboid, &position, &budget), Ok(Verdict::Solvable));
    let (mask, moves) = (file.mask().unwrap(), file.move_budget.unwrap());
    let solution = masked::solve_within(cuboid, &position, mask, moves, &budget).unwrap();
    solution.is_some_and(|solution| {
        assert!(formula.is_satisfied_by(&reduction.assignment(&solution.moves, &budget).unwrap()));
        true
    })
}

#[test]
fn solvable_within_budget_equals_satisfiable_by_truth_table() {
    let (mut random, mut answers) = (plain::seeded(0), [0; 2]);
    for _ in 0..40 {
        let (variables, count) = (random.random_range(2..=4), random.random_range(0..=5));
        let mut literal =
            || random.random_range(1..=variables) * [1, 1, -1][random.random_range(0..3)];
        let clauses: Vec<[i32; 3]> = (0..count).map(|_| [0; 3].map(|_| literal())).collect();
        let is_satisfiable = (0..1 << variables).any(|bits: u32| {
            let values =
                |clause: &[i32; 3]| clause.map(|l| (bits >> (l.abs() - 1) & 1 == 1) == (l > 0));
            clauses.iter().map(values).all(|[a, b, c]| a != b || b != c)
        });
        let body: String = clauses.iter().map(|[a, b, c]| format!("{a} {b} {c} 0\n")).collect();
        let formula = Formula::parse_dimacs(&format!("p cnf {variables} {count}\n{body}")).unwrap();
        assert_eq!(is_solvable_in_budget(&formula), is_satisfiable, "{body}");
        answers[usize::from(is_satisfiable)] += 1;
    }
    assert!(answers.iter().all(|&count| count >= 8), "{answers:?}");
}

#[test]
fn the_fano_plane_is_refuted_and_is_solved_without_one_line() {
    let whole = Formula::parse_dimacs(&format!("p cnf 7 7\n{FANO} 3 5 6 0")).unwrap();
    let reduction = reduce(&whole, &Budget::unlimited()).unwrap();
    assert_eq!((reduction.cuboid.shape().sizes(), reduction.move_budget), ([86, 86, 1], 71));
    assert!(!is_solvable_in_budget(&whole));
    assert!(is_solvable_in_budget(&Formula::parse_dimacs(&format!("p cnf 7 6\n{FANO}")).unwrap()));
}

#[test]
fn only_a_solution_within_the_budget_gives_an_assignment() {
    let (formula, budget) =
        (Formula::parse_dimacs("p cnf 3 1\n1 2 3 0").unwrap(), Budget::unlimited());
    let reduction = reduce(&formula, &budget).unwrap();
    let (cuboid, position) = (reduction.cuboid, &reduction.position);
    let mut moves = masked::solve(cuboid, position, &reduction.mask, &budget).unwrap().moves;
    let refusal = |moves: &[Turn]| reduction.assignment(moves, &budget).unwrap_err().to_string();
    assert!(refusal(&moves[1..]).contains("do not solve"));
    assert!(refusal(&[&moves[..], &[moves[0]; 2]].concat()).contains("over the budget of 13"));
    let expected = reduction.assignment(&moves, &budget).unwrap();
    moves.splice(5..5, ["x2", "y2", "z2"].map(|text| cuboid.parse_turn(text).unwrap()));
    assert_eq!(reduction.assignment(&moves, &budget), Ok(expected));
}

#[test]
fn a_stopped_masked_search_keeps_a_solution_but_decides_nothing() {
    let cuboid = plain::cuboid([8, 8, 1]);
    let position = random_position(cuboid, 0, &Budget::unlimited()).unwrap();
    let mask = Mask::new(cuboid, vec![true; 64]).unwrap();
    let budget = || {
        let flag = Arc::new(AtomicBool::new(false));
        let budget = Budget::unlimited().with_cancel_flag(flag.clone());
        budget.with_observer(move |progress| {
            flag.store(progress.unit == "lengths", Ordering::Relaxed)
        })
    };
    let solution = masked::solve(cuboid, &position, &mask, &budget()).unwrap();
    plain::check_solution(cuboid, &position, &solution.moves);
    assert!(solution.stopped.is_some() && (1..solution.length).contains(&solution.lower_bound));
    let decision = masked::solve_within(cuboid, &position, &mask, solution.lower_bound, &budget());
    assert_eq!(decision.err(), Some(Error::Stopped(Stop::Cancelled)));
}
