//! The answer for `--max-length`: every solution up to a length, given out as it is found.

use std::cell::Cell;
use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

use antipode_search::wording::counted;
use antipode_search::{Budget, Stop};
use serde::{Serialize, Serializer};

use super::session::Session;
use crate::error::Error;
use crate::family::{Cursor, Goals, Moves, Position, Problem, Space, Tuning};
use crate::outcome::{Stream, grouped};
use crate::report::{Outcome, Report};
use crate::task::instances::Instance;

/// What is held to know a solution again.
const BYTES_PER_SEEN: u64 = 48;

/// What `solve` found for `max_length` or `solutions`.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ListedAnswer {
    /// The first solution, which has the fewest moves.
    pub moves: Option<Vec<String>>,
    /// How many those are.
    pub length: Option<u64>,
    /// Whether its cost is proved least.
    pub optimal: bool,
    /// Whether there is a solution of any length, if that is known.
    pub solvable: Option<bool>,
    /// Why there is none.
    pub reason: Option<String>,
    /// The start.
    pub from: String,
    /// The solutions. They are searched for as they are read.
    pub solutions: Option<Stream<Vec<String>>>,
    #[serde(serialize_with = "current")]
    solution_count: Rc<Cell<Option<u64>>>,
}

fn current<S: Serializer>(count: &Cell<Option<u64>>, serializer: S) -> Result<S::Ok, S::Error> {
    count.get().serialize(serializer)
}

impl ListedAnswer {
    /// How many solutions there were, once all have been read with no limit in the way.
    pub fn solution_count(&self) -> Option<u64> {
        self.solution_count.get()
    }
}

struct Solutions {
    problem: Arc<Problem>,
    space: Arc<dyn Space>,
    tuning: Tuning,
    ends: (Position, Goals),
    budget: Budget,
    cursor: Cursor,
    waiting: std::vec::IntoIter<Moves>,
    /// Why no more will be found, and up to which length all were.
    ending: Option<Option<(Stop, u64)>>,
    /// A hash of each solution of the current length.
    seen: (usize, HashSet<u128>),
}

impl Solutions {
    /// Replays a solution. Returns its words, unless it passes through a goal or has been given before.
    fn checked(&mut self, moves: Moves) -> Result<Option<Vec<String>>, Error> {
        let Solutions { problem, ends: (from, goals), seen, .. } = self;
        let rules = &problem.rules;
        let (words, mut position) = (Vec::from_iter(rules.words(moves)), from.clone());
        for word in &words {
            if problem.is_goal(&position, goals) {
                return Ok(None);
            }
            rules
                .play(&mut position, word)
                .map_err(|foul| Error::unsound(format_args!("a listed move is illegal: {foul}")))?;
        }
        if !problem.is_goal(&position, goals) {
            return Err(Error::unsound("a listed solution does not end at the goal"));
        } else if seen.0 != words.len() {
            *seen = (words.len(), HashSet::new());
        }
        let is_new = seen.1.insert(xxhash_rust::xxh3::xxh3_128(words.join(" ").as_bytes()));
        Ok(is_new.then_some(words))
    }

    fn find(&mut self) -> Result<Option<Vec<String>>, Error> {
        loop {
            while let Some(moves) = self.waiting.next() {
                if let Some(words) = self.checked(moves)? {
                    return Ok(Some(words));
                }
            }
            if let Some(ending) = self.ending.as_mut() {
                let incomplete = |(stop, length)| {
                    Error::from(stop)
                        .at(format!("the list is whole only below {}", counted(length, "move")))
                };
                return ending.take().map(incomplete).map_or(Ok(None), Err);
            }
            let budget = self.budget.less(BYTES_PER_SEEN * self.seen.1.len() as u64);
            let batch = self.space.list(
                &self.tuning,
                (&self.ends.0, &self.ends.1),
                &mut self.cursor,
                &budget,
            )?;
            if batch.solutions.is_empty() || batch.stopped.is_some() {
                self.ending = Some(batch.stopped.map(|stop| (stop, batch.length)));
            }
            self.waiting = batch.solutions.into_iter();
        }
    }
}

/// Lists up to `most` solutions of up to `max_length` moves.
pub(super) fn list(
    session: Session,
    start: &Instance,
    [max_length, most]: [u64; 2],
    length_only: bool,
    budget: &Budget,
) -> Result<Outcome<ListedAnswer>, Error> {
    let (goals, reason) = session.open_goals(start, budget)?;
    let (Session { problem, tuning, .. }, from) = (session, start.position.clone());
    let (is_goal, written) =
        (reason.is_none() && problem.is_goal(&from, &goals), problem.rules.write(&from));
    let mut solutions = Solutions {
        space: problem.space(budget)?,
        problem: problem.clone(),
        tuning: Tuning { lists: true, all: true, is_named: false, ..tuning },
        ends: (from, goals),
        budget: budget.clone(),
        cursor: Cursor::up_to(max_length),
        waiting: Vec::new().into_iter(),
        ending: (is_goal || reason.is_some()).then_some(None),
        seen: Default::default(),
    };
    let first = if is_goal { Some(Vec::new()) } else { solutions.find()? };
    let (mut report, count) = (Report::new(first.is_some()), Rc::new(Cell::new(None)));
    let (total, mut given, mut next) = (count.clone(), 0, first.clone());
    let all = std::iter::from_fn(move || {
        let found = if given == most {
            None
        } else {
            next.take().map(Ok).or_else(|| solutions.find().transpose())
        };
        total.set(found.is_none().then_some(given));
        given += 1;
        found
    });
    let stream = report.stream(Some("solution"), all);
    let solutions = if length_only {
        stream.until_error().for_each(drop);
        None
    } else {
        let line = |words: Vec<String>| format!("{}  # {}\n", words.join(" "), words.len());
        report.say_as_found(stream.clone().until_error().map(line));
        Some(stream)
    };
    let (total, unsolvable) = (count.clone(), reason.clone());
    let summary = move || {
        let count = total.get()?;
        Some(match (&unsolvable, counted(grouped(count), "solution")) {
            (Some(reason), _) => format!("# Unsolvable: {reason}.\n"),
            (_, solutions) if count == most => format!("# The first {solutions}.\n"),
            (_, solutions) => {
                format!("# {solutions} of at most {}.\n", counted(max_length, "move"))
            }
        })
    };
    report.say_lazily(std::iter::once_with(summary).flatten());
    Ok(report.with(ListedAnswer {
        length: first.as_ref().map(|words| words.len() as u64),
        optimal: first.is_some() && !problem.has_costs,
        solvable: first.as_ref().map(|_| true).or(reason.as_ref().map(|_| false)),
        moves: first.filter(|_| !length_only),
        reason,
        from: written,
        solutions,
        solution_count: count,
    }))
}
