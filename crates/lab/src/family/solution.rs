//! What a solver gives.

use std::marker::PhantomData;
use std::time::Duration;

use antipode_search::Stop;
use antipode_search::deepening::Iteration;
use num_bigint::BigUint;
use serde_json::Value;

use super::state::Moves;
use crate::error::Error;

/// Moves that a solver says lead to the goal. Nothing has checked them yet.
pub(crate) struct Solved {
    pub(crate) cost: BigUint,
    pub(crate) lower_bound: BigUint,
    pub(crate) moves: Moves,
    /// The limit that ended the search for a cheaper one.
    pub(crate) stopped: Option<Stop>,
    /// What else the solver has to say, in words and as JSON fields.
    pub(crate) note: Option<String>,
    pub(crate) figures: Vec<(&'static str, Value)>,
}

pub(crate) enum Answer {
    Solved(Solved),
    Unsolvable(String),
    /// The solver gave up, which says nothing of the position.
    Failed(String),
    OverLimit,
    Stopped {
        cause: Error,
        lower_bound: u64,
    },
}

impl Answer {
    pub(crate) fn solved(cost: BigUint, lower_bound: BigUint, moves: Moves) -> Self {
        let (stopped, note, figures) = (None, None, Vec::new());
        Answer::Solved(Solved { cost, lower_bound, moves, stopped, note, figures })
    }

    /// What it proves of the optimum.
    pub(crate) fn lower_bound(&self) -> BigUint {
        match self {
            Answer::Solved(solved) => solved.lower_bound.clone(),
            Answer::Stopped { lower_bound, .. } => (*lower_bound).into(),
            _ => BigUint::ZERO,
        }
    }

    /// Whether it shows that the optimum is not the one that a file states.
    pub(crate) fn refutes(&self, expected: Option<u64>) -> bool {
        expected.map(BigUint::from).is_some_and(|expected| match self {
            Answer::Solved(solved) if solved.cost < expected => true,
            Answer::Unsolvable(_) => true,
            _ => self.lower_bound() > expected,
        })
    }
}

/// What a search did.
pub(crate) struct Effort {
    pub(crate) iterations: Vec<Iteration>,
    /// A blind search has none.
    pub(crate) heuristic: Option<String>,
    pub(crate) table_bytes: u64,
    pub(crate) table_time: Duration,
    /// Every cheapest solution, if that was asked for, unless a limit cut the list short.
    pub(crate) all: Option<(Vec<Moves>, Option<Stop>)>,
}

/// What a [`Solver`](crate::Solver) says of a position. The lab replays it before anyone sees it,
/// and calls it optimal only if its cost is its lower bound.
pub struct Solution<Move>(pub(crate) Answer, PhantomData<Move>);

impl<Move: 'static> Solution<Move> {
    /// These moves. The `lower_bound` on the optimum must be proved; 0 always is.
    pub fn listed(moves: Vec<Move>, lower_bound: u64) -> Self {
        let answer = Answer::solved(moves.len().into(), lower_bound.into(), Moves::listed(moves));
        Solution(answer, PhantomData)
    }

    /// Moves that may be too many to hold, with their cost in all.
    pub fn generated(
        moves: impl Iterator<Item = Move> + Clone + 'static,
        cost: BigUint,
        lower_bound: BigUint,
    ) -> Self {
        Solution(Answer::solved(cost, lower_bound, Moves::generated(moves)), PhantomData)
    }

    /// Proved: there is none, for this reason.
    pub fn unsolvable(reason: impl Into<String>) -> Self {
        Solution(Answer::Unsolvable(reason.into()), PhantomData)
    }

    /// None, since the solver gave up for this reason.
    pub fn failed(reason: impl Into<String>) -> Self {
        Solution(Answer::Failed(reason.into()), PhantomData)
    }

    /// Proved: there are solutions, but none within the
    /// [limit on their cost](crate::Definition::with_cost_limit).
    pub fn over_limit() -> Self {
        Solution(Answer::OverLimit, PhantomData)
    }

    /// Names the limit that ended the search for a cheaper solution, if one did.
    #[must_use]
    pub fn stopped_by(mut self, stop: Option<Stop>) -> Self {
        if let Answer::Solved(solved) = &mut self.0 {
            solved.stopped = stop;
        }
        self
    }

    /// Adds a line to the text, and fields to the JSON. See [`Family::with_figures`](crate::Family::with_figures).
    #[must_use]
    pub fn with_note(mut self, note: String, figures: Vec<(&'static str, Value)>) -> Self {
        if let Answer::Solved(solved) = &mut self.0 {
            (solved.note, solved.figures) = (Some(note), figures);
        }
        self
    }
}
