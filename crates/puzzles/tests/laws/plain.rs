//! A breadth-first search too simple to be wrong, and the checks that use it.

use std::collections::{HashMap, VecDeque};
use std::fmt::Debug;

use antipode_puzzles::optimal::Optimal;
use antipode_search::bfs::{self, Engine, Options, Tiered};
use antipode_search::{Budget, Puzzle, Reversible};

pub fn distances<P: Puzzle>(puzzle: &P, start: &P::State) -> HashMap<P::State, u64> {
    let mut distances = HashMap::from([(start.clone(), 0)]);
    let mut queue = VecDeque::from([(start.clone(), 0)]);
    while let Some((state, distance)) = queue.pop_front() {
        puzzle.successors(&state, |_, next| {
            distances.entry(next).or_insert_with_key(|next| {
                queue.push_back((next.clone(), distance + 1));
                distance + 1
            });
        });
    }
    distances
}

pub fn layers<P: Tiered>(
    puzzle: &P,
    start: &P::State,
    engine: Engine,
    no_symmetry: bool,
    max_depth: Option<u64>,
) -> bfs::Layers<P::State> {
    let mut options = Options::default();
    (options.engine, options.no_symmetry, options.max_depth) =
        (Some(engine), no_symmetry, max_depth);
    bfs::auto(puzzle, start, options, &Budget::unlimited()).unwrap().layers
}

/// Every engine, with symmetry and without, gives the plain layers and true antipodes.
pub fn check_engines<P: Tiered<State: Debug>>(puzzle: &P, start: &P::State, name: &str) {
    let distances = distances(puzzle, start);
    let farthest = *distances.values().max().unwrap();
    let mut expected = vec![0; farthest as usize + 1];
    distances.values().for_each(|&distance| expected[distance as usize] += 1);
    assert!((distances.len() as f64).log10() <= puzzle.log10_states() + 1e-9, "{name}");
    let ways = [
        (Engine::Hash, true),
        (Engine::Bitmap, true),
        (Engine::Block, true),
        (Engine::Block, false),
    ];
    for (engine, no_symmetry) in ways {
        let found = layers(puzzle, start, engine, no_symmetry, None);
        assert_eq!(found.counts, expected, "{name}, {engine}, no symmetry: {no_symmetry}");
        assert!(!found.antipodes.is_empty());
        for antipode in &found.antipodes {
            assert_eq!(distances.get(antipode), Some(&farthest), "{name}, {engine}, {antipode:?}");
        }
    }
}

/// Predecessors are exactly successors reversed, and the estimate never overestimates.
pub fn check_laws<P>(puzzle: &P, goal: &P::State, estimate: impl Fn(&P::State) -> u64)
where
    P: Reversible<State: Debug, Move: PartialEq>,
{
    for state in distances(puzzle, goal).keys() {
        puzzle.successors(state, |step, next| {
            let (mut leads_back, mut can_undo) = (false, false);
            puzzle.predecessors(&next, |same, earlier| {
                leads_back |= same == step && earlier == *state
            });
            puzzle.successors(&next, |_, again| can_undo |= again == *state);
            assert!(leads_back, "{state:?}");
            assert!(can_undo || !puzzle.is_undirected(), "{state:?}");
        });
        puzzle.predecessors(state, |step, earlier| {
            let mut leads_here = false;
            puzzle.successors(&earlier, |same, next| leads_here |= same == step && next == *state);
            assert!(leads_here, "{state:?}");
        });
        assert!(estimate(state) <= distances(puzzle, state)[goal], "{state:?}");
    }
}

/// The least cost from each state to any of the goals, by relaxing edges until nothing changes.
pub fn costs_to<S: Clone + Eq + std::hash::Hash>(
    edges: &[(S, S, u64)],
    goals: &[S],
) -> HashMap<S, u64> {
    let mut least: HashMap<S, u64> = goals.iter().map(|goal| (goal.clone(), 0)).collect();
    loop {
        let mut has_changed = false;
        for (from, to, cost) in edges {
            let through = least.get(to).map(|rest| rest + cost);
            if let Some(total) =
                through.filter(|total| least.get(from).is_none_or(|old| total < old))
            {
                least.insert(from.clone(), total);
                has_changed = true;
            }
        }
        if !has_changed {
            return least;
        }
    }
}

/// Each move from some states, with its cost.
pub fn edges<'a, P: Puzzle<State: 'a>>(
    puzzle: &P,
    states: impl Iterator<Item = &'a P::State>,
) -> Vec<(P::State, P::State, u64)> {
    let mut edges = Vec::new();
    for state in states {
        puzzle.successors(state, |step, next| {
            edges.push((state.clone(), next, puzzle.costs().map_or(1, |cost| cost(state, step))));
        });
    }
    edges
}

/// A heuristic is nothing at the goals and consistent, and its solver finds the least costs.
pub fn check_heuristic<P: Puzzle<State: Debug>>(
    puzzle: &P,
    states: &[P::State],
    goals: &[P::State],
    mut solver: Optimal<P::State, P::Move>,
) {
    let (edges, budget) = (edges(puzzle, states.iter()), Budget::unlimited().with_memory(1 << 26));
    let (least, estimate) = (costs_to(&edges, goals), solver.estimate(&budget).unwrap());
    assert!(goals.iter().all(|goal| (estimate.cost)(goal) == 0), "{}", estimate.name);
    for (from, to, cost) in &edges {
        let after = (estimate.cost)(to).saturating_add(*cost);
        assert!((estimate.cost)(from) <= after, "{}: {from:?} to {to:?}", estimate.name);
    }
    drop(estimate);
    for start in
        states.iter().step_by(states.len() / 4 + 1).filter(|start| least.contains_key(start))
    {
        let search = solver.solve(start, &budget);
        let cost = search.costs.first().copied().unwrap_or(search.solutions[0].len() as u64);
        assert_eq!(cost, least[start], "{start:?}");
    }
}
