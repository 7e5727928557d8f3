//! What the group of a puzzle file's moves tells without a search.

use std::time::Duration;

use antipode_puzzles::Arrangement;
use antipode_puzzles::file::{FilePuzzle, Move};
use antipode_search::path::{self, Outcome};
use antipode_search::{Budget, Puzzle};
use num_bigint::BigUint;

use super::domain::Pieces;
use crate::{Bounds, Error, GroupFacts, Notation, Status};

/// What is spent on finding that a position is shut in, where the group cannot tell.
const PROBE_BYTES: u64 = 32 << 20;
/// With larger positions the group takes so long that a short solution is looked for first.
const SLOW_GROUP_BYTES: usize = 256;

pub(super) fn obstacle(
    puzzle: &FilePuzzle,
    from: &Arrangement,
    to: &Arrangement,
    budget: &Budget,
) -> Result<Option<String>, Error> {
    let probe = || {
        let budget = budget.clone().with_memory(budget.memory().min(PROBE_BYTES));
        path::bidirectional(puzzle, from, to, &budget).outcome
    };
    if puzzle.heap_bytes_per_state() > SLOW_GROUP_BYTES && matches!(probe(), Outcome::Solved(_)) {
        return Ok(None);
    }
    let reason = match puzzle.has_illegal_positions() {
        true => "no legal moves bring the pieces there",
        false => "no product of the generators moves and twists the pieces in that way",
    };
    Ok(match puzzle.connects(from, to, budget)? {
        Some(connects) => (!connects).then(|| reason.into()),
        None => (probe() == Outcome::Unsolvable).then(|| "the search ran out of states".into()),
    })
}

/// Where a position tells which product of moves made it, all positions look alike.
pub(super) fn representatives(puzzle: &FilePuzzle) -> Option<Vec<(Arrangement, u64)>> {
    let budget = Budget::unlimited().with_time_limit(Duration::from_secs(1));
    (puzzle.position_count(&budget).ok()?? == puzzle.group_order(&budget).ok()?)
        .then(|| vec![(puzzle.solved(), 1)])
}

pub(crate) fn facts(
    pieces @ Pieces { puzzle, .. }: &Pieces,
    from: Option<&Arrangement>,
    goals: &[&Arrangement],
    budget: &Budget,
) -> Result<GroupFacts, Error> {
    let (order, states) = (puzzle.group_order(budget)?, puzzle.position_count(budget)?);
    let answers =
        from.iter().flat_map(|from| goals.iter().map(|goal| puzzle.connects(from, goal, budget)));
    let answers: Vec<Option<bool>> = answers.collect::<Result<_, _>>()?;
    let member = if answers.contains(&Some(true)) {
        Some(true)
    } else {
        answers.into_iter().min().flatten()
    };
    Ok(GroupFacts {
        generators: puzzle.moves().map(|step| pieces.write_move(step)).collect(),
        order,
        states,
        member,
    })
}

pub(crate) fn order(
    puzzle: &FilePuzzle,
    position: &Arrangement,
    moves: Option<&[Move]>,
) -> Option<BigUint> {
    moves.map_or_else(
        || puzzle.order_of_position(position),
        |moves| Some(puzzle.order_of_moves(moves)),
    )
}

pub(crate) fn bounds(puzzle: &FilePuzzle, budget: &Budget) -> Result<Bounds, Error> {
    let Some((states, bound)) = puzzle.position_count(budget)?.zip(puzzle.counting_bound(budget)?)
    else {
        let cause = "the group does not tell how many positions there are; `bfs` counts them";
        return Err(Error::new(Status::Stopped, cause));
    };
    let digits = states.to_string();
    let log10_states = digits.len() as f64 + format!("0.{digits}").parse().map_or(0.0, f64::log10);
    Ok(Bounds { states: Some(states), log10_states, lower_bound: bound.into(), is_exact: true })
}
