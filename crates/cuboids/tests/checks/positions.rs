use std::collections::{HashMap, HashSet};

use antipode_cuboids::{Invariant, Solver, Verdict, check, random_position, solve};
use antipode_puzzles::cuboid::geometry::Point;
use antipode_puzzles::cuboid::{Cuboid, StateGraph};
use antipode_puzzles::{Arrangement, Error};
use antipode_search::Budget;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::plain;

/// Exchanges a random cubie with its image under a rotation, or twists it, as only a screwdriver can.
fn tampered(cuboid: Cuboid, position: &Arrangement, random: &mut impl Rng) -> Option<Arrangement> {
    let shape = cuboid.shape();
    let cubie = shape.cubie(shape.stickers().nth(random.random_range(0..shape.sticker_count()))?);
    let rotation = *shape.rotations().choose(random)?;
    let (before, mut after) = (cuboid.colours(position), cuboid.colours(position).to_vec());
    for (from, to) in shape.stickers_of(cubie).map(|p| (p, rotation.apply(p))) {
        after[shape.index(to)] = before[shape.index(from)];
        if rotation.apply(cubie) != cubie {
            after[shape.index(from)] = before[shape.index(to)];
        }
    }
    cuboid.position(after).ok()
}

fn broken_invariant(cuboid: Cuboid, position: &Arrangement) -> Option<Invariant> {
    match check(cuboid, position, &Budget::unlimited()).unwrap() {
        Verdict::Solvable => None,
        Verdict::Impossible(violation) => Some(violation.invariant),
        Verdict::Unknown => panic!("{cuboid:?} has no verdict"),
    }
}

#[test]
fn a_position_is_called_solvable_exactly_when_search_reaches_it() {
    let mut named = HashSet::new();
    for sizes in [[3, 3, 1], [4, 1, 4], [1, 3, 4], [5, 3, 1], [2, 1, 5], [6, 3, 1], [1, 1, 5]] {
        let (cuboid, mut random) = (plain::cuboid(sizes), plain::seeded(0));
        let reached: HashSet<_> = plain::distances(cuboid).into_iter().map(|pair| pair.0).collect();
        let mut position = cuboid.solved();
        for _ in 0..300 {
            cuboid.turn(&mut position, plain::random_turn(cuboid, &mut random));
            position = tampered(cuboid, &position, &mut random).unwrap_or(position);
            let broken = broken_invariant(cuboid, &position);
            assert_eq!(broken.is_none(), reached.contains(&cuboid.held_upright(&position)));
            let solved = solve(cuboid, Solver::LongShort, &position, &Budget::unlimited());
            assert_eq!(solved.is_ok(), broken.is_none(), "{sizes:?}");
            named.extend(broken.map(Invariant::name));
        }
    }
    assert_eq!(named, HashSet::from(["centre flip", "line parity"]));
}

#[test]
fn a_long_shape_is_called_solvable_exactly_when_search_reaches_it() {
    let (cuboid, mut random) = (plain::cuboid([2, 3, 4]), plain::seeded(0));
    let reached: HashSet<_> = plain::distances(cuboid).into_iter().map(|pair| pair.0).collect();
    let mut verdicts = HashSet::new();
    for seed in 0..200 {
        let mut position = plain::scrambled(cuboid, 30, seed);
        for _ in 0..seed % 4 {
            position = tampered(cuboid, &position, &mut random).unwrap_or(position);
        }
        let broken = broken_invariant(cuboid, &position);
        assert_eq!(broken.is_none(), reached.contains(&cuboid.held_upright(&position)));
        verdicts.insert(broken.map_or("solvable", Invariant::name));
    }
    assert_eq!(verdicts, HashSet::from(["solvable", "slice arrangement"]));
}

#[test]
fn slices_that_have_had_different_long_moves_are_told_from_solvable_ones() {
    let (cuboid, budget) = (plain::cuboid([1, 3, 5]), Budget::unlimited());
    let mut verdicts = HashSet::new();
    for seed in 0..60 {
        let [ends, middle] = [0, 100].map(|offset| plain::scrambled(cuboid, 30, seed + offset));
        let source = |sticker: Point| if sticker[2] == 0 { &middle } else { &ends };
        let stickers = cuboid.shape().stickers().enumerate();
        let colours = stickers.map(|(index, sticker)| cuboid.colours(source(sticker))[index]);
        let position = cuboid.position(colours.collect()).unwrap();
        let broken = broken_invariant(cuboid, &position);
        match solve(cuboid, Solver::LongShort, &position, &budget) {
            Ok(solution) => plain::check_solution(cuboid, &position, &solution.moves),
            Err(error) => {
                assert!(broken.is_some() && error.to_string().contains("long-move parity"))
            }
        }
        verdicts.insert(broken.is_some());
    }
    assert_eq!(verdicts.len(), 2);
}

#[test]
fn verdicts_agree_with_the_group_of_turns_and_with_the_solvers() {
    let (budget, mut named) = (Budget::unlimited(), HashSet::new());
    for (sizes, rounds) in [([2; 3], 30), ([3; 3], 150), ([4; 3], 10), ([5; 3], 20)] {
        let (cuboid, mut random) = (plain::cuboid(sizes), plain::seeded(1));
        let graph = StateGraph::new(cuboid, &budget).unwrap();
        for seed in 0..rounds {
            let position = plain::scrambled(cuboid, 5, seed);
            let Some(position) = tampered(cuboid, &position, &mut random) else { continue };
            let broken = broken_invariant(cuboid, &position);
            named.extend(broken.map(Invariant::name));
            if broken.is_some() {
                let upright = cuboid.held_upright(&position);
                assert_eq!(graph.may_connect(&upright, &cuboid.solved(), &budget), Ok(false));
            } else {
                let solution = solve(cuboid, Solver::Cluster, &position, &budget).unwrap();
                plain::check_solution(cuboid, &position, &solution.moves);
            }
        }
    }
    let expected = ["corner twist", "edge flip", "permutation parity", "fixed centres"];
    assert!(expected.iter().all(|name| named.contains(name)), "{named:?}");
}

#[test]
fn a_twisted_corner_is_named_on_large_shapes() {
    let cases = [([41; 3], Invariant::CornerTwist), ([40; 3], Invariant::CornerTwist)];
    for (sizes, invariant) in cases {
        let (cuboid, shape) = (plain::cuboid(sizes), plain::cuboid(sizes).shape());
        let position = random_position(cuboid, 2, &Budget::unlimited()).unwrap();
        let corner: Point = sizes.map(|size| size as i32 - 1);
        let stickers: Vec<usize> = shape.stickers_of(corner).map(|p| shape.index(p)).collect();
        let mut colours = cuboid.colours(&position).to_vec();
        colours.swap(stickers[0], stickers[1]);
        assert!(cuboid.position(colours.clone()).is_err(), "a mirror image is no cubie");
        colours.swap(stickers[1], stickers[2]);
        let twisted = cuboid.position(colours).unwrap();
        assert_eq!(broken_invariant(cuboid, &twisted), Some(invariant));
        let refusal = solve(cuboid, Solver::Bulk, &twisted, &Budget::unlimited()).unwrap_err();
        assert!(refusal.to_string().contains(invariant.name()), "{refusal}");
    }
}

#[test]
fn random_positions_are_evenly_spread_over_all_positions() {
    for (sizes, each) in
        [([3, 3, 1], 40), ([2, 1, 4], 40), ([1, 4, 1], 40), ([4, 3, 1], 20), ([4, 4, 1], 4)]
    {
        let cuboid = plain::cuboid(sizes);
        let mut draws: HashMap<_, u64> =
            plain::distances(cuboid).into_iter().map(|p| (p.0, 0)).collect();
        for seed in 0..draws.len() as u64 * each {
            let position = random_position(cuboid, seed, &Budget::unlimited()).unwrap();
            *draws.get_mut(&position).expect("a reachable position") += 1;
        }
        let squares: u64 = draws.values().map(|count| count.abs_diff(each).pow(2)).sum();
        let (chi_squared, freedom) = (squares as f64 / each as f64, draws.len() as f64 - 1.0);
        assert!(
            (chi_squared - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(),
            "{sizes:?} {chi_squared}"
        );
    }
}

#[test]
fn random_positions_of_larger_shapes_are_reachable_and_well_mixed() {
    let budget = Budget::unlimited();
    for sizes in
        [[2; 3], [3; 3], [4; 3], [5; 3], [6; 3], [7, 1, 7], [2, 2, 5], [2, 3, 6], [3, 3, 4]]
    {
        let cuboid = plain::cuboid(sizes);
        let graph = StateGraph::new(cuboid, &budget).unwrap();
        let draw = |seed| random_position(cuboid, seed, &budget).unwrap();
        assert_eq!(draw(0), draw(0));
        for position in (1..4).map(draw) {
            assert_ne!(position, draw(0));
            assert_eq!(cuboid.position(cuboid.colours(&position).to_vec()).as_ref(), Ok(&position));
            assert_eq!(graph.may_connect(&position, &cuboid.solved(), &budget), Ok(true));
            assert!(!matches!(check(cuboid, &position, &budget), Ok(Verdict::Impossible(_))));
        }
    }
    // On a uniform cube, each sticker away from the upright corner has each colour equally often.
    let (cuboid, mut counts) = (plain::cuboid([5; 3]), [[0; 6]; 25]);
    for position in (0..1200).map(|seed| random_position(cuboid, seed, &budget).unwrap()) {
        counts
            .iter_mut()
            .zip(cuboid.colours(&position))
            .for_each(|(c, &colour)| c[usize::from(colour)] += 1);
    }
    assert!(counts.as_flattened().iter().all(|count| (125..280).contains(count)), "{counts:?}");
}

#[test]
fn other_large_shapes_are_refused_or_left_open() {
    let (cuboid, budget) = (plain::cuboid([7, 8, 9]), Budget::unlimited());
    assert!(matches!(random_position(cuboid, 0, &budget), Err(Error::TooLarge(_))));
    assert_eq!(check(cuboid, &plain::scrambled(cuboid, 50, 0), &budget), Ok(Verdict::Unknown));
}
