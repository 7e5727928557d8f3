//! Heavy tiles and pancakes, the weaker gaps, and Hanoi on any arcs.

use antipode_puzzles::hanoi::{Encoded, Hanoi, Rules};
use antipode_puzzles::optimal::{Heuristic, Settings};
use antipode_puzzles::pancake::Pancakes;
use antipode_puzzles::tiles::Tiles;
use antipode_search::{Puzzle, Ranked};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::plain::{check_engines, check_heuristic, distances};

fn settings(heuristic: Heuristic, ignored: usize) -> Settings {
    let mut settings = Settings::default();
    (settings.heuristic, settings.ignored_pancakes) = (heuristic, ignored);
    settings
}

fn states<P: Puzzle>(puzzle: &P, goal: &P::State) -> Vec<P::State> {
    let mut states = Vec::from_iter(distances(puzzle, goal).into_keys());
    states.sort();
    if let Some((pack, unpack)) = puzzle.packing() {
        assert!(states.iter().all(|state| unpack(pack(state)) == *state));
    }
    states
}

#[test]
fn every_heuristic_of_tiles_is_consistent_with_and_without_weights() {
    for tiles in [
        Tiles::new(3, 2).unwrap(),
        Tiles::new(2, 3).unwrap().heavy(),
        Tiles::new(4, 2).unwrap().heavy(),
    ] {
        for goal in [tiles.blank_last(), tiles.random_state(3)] {
            for heuristic in [Heuristic::Manhattan, Heuristic::LinearConflict, Heuristic::Tables] {
                let solver = tiles.optimal(&goal, settings(heuristic, 0)).unwrap();
                check_heuristic(
                    &tiles,
                    &states(&tiles, &goal),
                    std::slice::from_ref(&goal),
                    solver,
                );
            }
        }
    }
}

#[test]
fn every_heuristic_of_pancakes_is_consistent_with_and_without_weights() {
    for stack in [Pancakes::new(6, false).unwrap(), Pancakes::new(4, true).unwrap()] {
        let goal = stack.random_state(1);
        let gaps = (0..=4)
            .flat_map(|k| [stack, stack.heavy()].map(|stack| (stack, settings(Heuristic::Gap, k))));
        for (stack, settings) in gaps.chain([(stack.heavy(), settings(Heuristic::Tables, 0))]) {
            let solver = stack.optimal(&goal, settings).unwrap();
            check_heuristic(&stack, &states(&stack, &goal), std::slice::from_ref(&goal), solver);
        }
    }
}

#[test]
fn hanoi_on_random_arcs_moves_only_along_them_in_every_engine() {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for round in 0..24 {
        let pegs = 3 + round % 3;
        let letter = |peg: usize| char::from(b'A' + peg as u8);
        let pairs = (0..pegs * pegs).map(|pair| (pair / pegs, pair % pegs)).filter(|(a, b)| a != b);
        let arcs = pairs.filter(|&pair| pair == (0, 1) || rng.random_bool(0.5));
        let arcs =
            arcs.map(|(a, b)| format!("{}{}", letter(a), letter(b))).collect::<Vec<_>>().join("+");
        let hanoi = Hanoi::new(8 - pegs, pegs, Rules::Classic).unwrap().with_arcs(&arcs).unwrap();
        let graph = Encoded::new(hanoi).unwrap();
        let (all, goal) =
            (Vec::from_iter(0..graph.rank_count()), rng.random_range(0..graph.rank_count()));
        for state in &all {
            graph.successors(state, |step, _| assert!(arcs.contains(&step.to_string()[1..])));
        }
        let reaches_all = |state| distances(&graph, state).len() == all.len();
        assert_eq!(hanoi.is_connected(), all.iter().step_by(7).all(reaches_all), "{arcs}");
        check_engines(&graph, &0, &arcs);
        for heuristic in [Heuristic::Auto, Heuristic::Tables] {
            check_heuristic(
                &graph,
                &all,
                &[goal],
                graph.optimal(goal, true, settings(heuristic, 0)).unwrap(),
            );
        }
    }
}
