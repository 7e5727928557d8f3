//! The oracles, which use nothing from the crate under test.

use std::collections::HashSet;

use antipode_puzzles::Arrangement;
use antipode_puzzles::cuboid::{Cuboid, Metric, StateGraph, Turn};
use antipode_search::{Budget, Puzzle};
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub const METRICS: [Metric; 4] = [Metric::Slice, Metric::SliceQuarter, Metric::Htm, Metric::Qtm];

pub fn seeded(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub fn cuboid(sizes: [usize; 3]) -> Cuboid {
    Cuboid::new(sizes, Metric::Slice).unwrap()
}

/// Any legal turn: mostly of one slice, but also of blocks and of the whole puzzle.
pub fn random_turn(cuboid: Cuboid, random: &mut impl Rng) -> Turn {
    let (shape, axis) = (cuboid.shape(), random.random_range(0..3));
    let size = shape.sizes()[axis];
    let first = random.random_range(0..size);
    let layers = match random.random_range(0..8) {
        0 => 0..size,
        1 => first..random.random_range(first + 1..=size),
        _ => first..first + 1,
    };
    Turn::new(axis, layers, if shape.is_square(axis) { random.random_range(1..4) } else { 2 })
}

pub fn after(cuboid: Cuboid, position: &Arrangement, turns: &[Turn]) -> Arrangement {
    let mut position = position.clone();
    turns.iter().for_each(|&turn| cuboid.turn(&mut position, turn));
    position
}

/// A scrambled position, held any way up.
pub fn scrambled(cuboid: Cuboid, turns: usize, seed: u64) -> Arrangement {
    let mut random = seeded(seed);
    let turns: Vec<Turn> = (0..turns).map(|_| random_turn(cuboid, &mut random)).collect();
    after(cuboid, &cuboid.solved(), &turns)
}

/// Checks that the moves solve the position, and that each is one move in an allowed form.
pub fn check_solution(cuboid: Cuboid, position: &Arrangement, moves: &[Turn]) {
    for &turn in moves {
        let text = cuboid.format_turn(turn);
        let is_allowed =
            !text.contains('-') && (cuboid.metric().turns_blocks() || !text.contains('w'));
        assert!(is_allowed && cuboid.cost(turn) == 1, "{text} on {cuboid:?}");
    }
    assert_eq!(cuboid.held_upright(&after(cuboid, position, moves)), cuboid.solved(), "{cuboid:?}");
}

/// Every upright position with its distance from solved, nearest first.
pub fn distances(cuboid: Cuboid) -> Vec<(Arrangement, u64)> {
    let graph = StateGraph::new(cuboid, &Budget::unlimited()).unwrap();
    let mut queue = vec![(cuboid.solved(), 0)];
    let mut seen = HashSet::from([cuboid.solved()]);
    for visited in 0.. {
        let Some((position, distance)) = queue.get(visited).cloned() else { break };
        graph.successors(&position, |_, next| {
            if seen.insert(next.clone()) {
                queue.push((next, distance + 1));
            }
        });
    }
    queue
}
