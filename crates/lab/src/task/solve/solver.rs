//! A named solver, ready to be asked about many positions.

use std::sync::Mutex;

use antipode_puzzles::optimal::Settings;
use antipode_search::deepening::Iteration;
use antipode_search::path::{self, Outcome};
use antipode_search::{Budget, Stop};

use crate::error::{At, Error, unknown};
use crate::subject::{Informed, Rule, SEARCHES, Solution, StateOf, Subject};
use crate::task::replay::Referee;

pub(in crate::task) enum Answer<Move> {
    Solved(Solution<Move>),
    Unsolvable(String),
    Stopped { cause: Error, lower_bound: u64 },
}

impl<Move> Answer<Move> {
    /// Whether it shows that the optimum is not the one that a file states.
    pub(super) fn refutes(&self, expected: Option<u64>) -> bool {
        expected.is_some_and(|expected| match self {
            Answer::Solved(found) => {
                found.length < expected.into() || found.lower_bound > expected.into()
            }
            Answer::Unsolvable(_) => true,
            Answer::Stopped { lower_bound, .. } => *lower_bound > expected,
        })
    }
}

/// What an informed search did.
pub(in crate::task) struct Effort<Move> {
    pub(super) iterations: Vec<Iteration>,
    pub(super) heuristic: String,
    pub(super) table_bytes: u64,
    /// Every shortest solution, if that was asked for, unless a limit cut the list short.
    pub(super) all: Option<(Vec<Vec<Move>>, Option<Stop>)>,
}

/// The solver of this puzzle that a user means.
pub(in crate::task) fn solver_named<S: Subject>(name: &str) -> Result<&'static str, Error> {
    let names = S::solver_names();
    let found = names.iter().find(|known| known.eq_ignore_ascii_case(name.trim()));
    found.copied().ok_or_else(|| unknown("solver", name, &names)).at("--solver")
}

/// The informed solver for the goals that were last asked for, if the puzzle has one.
type Prepared<S> = Option<(Vec<StateOf<S>>, Option<Informed<S>>)>;
type Attempt<Move> = (Answer<Move>, Option<Effort<Move>>);

pub(in crate::task) struct Solver<S: Subject> {
    subject: S,
    name: &'static str,
    /// The graph and its bytes, if the solver is a search.
    graph: Option<(S::Graph, u64)>,
    rule: Option<Rule<S>>,
    /// Without these, searches make do with the puzzle's plain estimate.
    settings: Option<Settings>,
    prepared: Mutex<Prepared<S>>,
}

impl<S: Subject> Solver<S> {
    pub(in crate::task) fn new(
        subject: &S,
        name: &'static str,
        settings: Option<Settings>,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let graph = SEARCHES.contains(&name).then(|| subject.graph(budget)).transpose()?;
        let rule = graph.is_none().then(|| subject.rule(name, budget)).transpose()?;
        Ok(Solver {
            subject: subject.clone(),
            name,
            graph,
            rule,
            settings,
            prepared: Mutex::new(None),
        })
    }

    /// The referee of its solution from one position to another.
    pub(in crate::task) fn referee(&self, from: &S::Position, to: &S::Position) -> Referee<S> {
        Referee::new(&self.subject, self.name, from, &[to.clone()].into())
    }

    /// Whether it keeps tables and uses every thread, and so takes one position at a time.
    pub(in crate::task) fn is_exclusive(&self) -> bool {
        self.settings.is_some() && self.name == "ida"
    }

    pub(super) fn table_bytes(&self) -> u64 {
        let prepared = self.prepared.lock().expect("no holder panics");
        prepared
            .iter()
            .flat_map(|(_, informed)| informed)
            .map(|informed| informed.table_bytes())
            .sum()
    }

    pub(in crate::task) fn solve(
        &self,
        from: &S::Position,
        to: &S::Position,
        budget: &Budget,
    ) -> Result<Answer<S::Move>, Error> {
        Ok(self.nearest(from, std::slice::from_ref(to), budget)?.0)
    }

    /// Solves towards the nearest of some goals.
    pub(super) fn nearest(
        &self,
        from: &S::Position,
        goals: &[S::Position],
        budget: &Budget,
    ) -> Result<Attempt<S::Move>, Error> {
        let subject = &self.subject;
        let Some((graph, bytes)) = &self.graph else {
            let rule = self.rule.as_ref().expect("a solver is a search or a rule");
            return Ok((Answer::Solved(rule(from, &goals[0], budget)?), None));
        };
        let goals: Vec<_> = goals.iter().map(|goal| subject.state(graph, goal)).collect();
        let (start, budget) = (subject.state(graph, from), budget.less(*bytes));
        let (outcome, mut effort) = match self.with_tables(graph, &start, &goals, &budget)? {
            Some((outcome, effort)) => (outcome, Some(effort)),
            None => (self.plainly(graph, &start, &goals, &budget), None),
        };
        for path in effort.iter_mut().flat_map(|effort| &mut effort.all).flat_map(|all| &mut all.0)
        {
            *path = subject.moves_along(from, std::mem::take(path));
        }
        let answer = match outcome {
            Outcome::Solved(path) => {
                let length = path.len() as u64;
                Answer::Solved(Solution::listed(subject.moves_along(from, path), length))
            }
            Outcome::Unsolvable => Answer::Unsolvable("the search ran out of states".into()),
            Outcome::Stopped { stop, lower_bound } => {
                let estimate = goals.iter().map(|goal| subject.estimate(graph, &start, goal)).min();
                Answer::Stopped {
                    cause: stop.into(),
                    lower_bound: lower_bound.max(estimate.unwrap_or(0)),
                }
            }
        };
        Ok((answer, effort))
    }

    #[allow(clippy::type_complexity)]
    fn with_tables(
        &self,
        graph: &S::Graph,
        start: &StateOf<S>,
        goals: &[StateOf<S>],
        budget: &Budget,
    ) -> Result<Option<(Outcome<S::Move>, Effort<S::Move>)>, Error> {
        let Some(settings) =
            self.settings.as_ref().filter(|_| ["astar", "ida"].contains(&self.name))
        else {
            return Ok(None);
        };
        let slot = || self.prepared.lock().expect("no holder panics");
        // Taken out, since a thread that waits for others may pick up another position.
        let earlier = slot().take().filter(|(known, _)| known == goals);
        let mut informed = match earlier {
            Some((_, informed)) => informed,
            None => self.subject.informed(graph, goals, self.name, settings.clone(), budget)?,
        };
        let found = informed.as_mut().map(|informed| {
            let search = informed.solve(start, budget);
            let (outcome, heuristic, table_bytes) =
                (search.outcome(), informed.heuristic(), informed.table_bytes());
            let all = settings.all.then_some((search.solutions, search.stopped));
            (outcome, Effort { iterations: search.iterations, heuristic, table_bytes, all })
        });
        *slot() = Some((goals.to_vec(), informed));
        Ok(found)
    }

    fn plainly(
        &self,
        graph: &S::Graph,
        start: &StateOf<S>,
        goals: &[StateOf<S>],
        budget: &Budget,
    ) -> Outcome<S::Move> {
        let search = |goal| {
            let estimate = |state: &_| self.subject.estimate(graph, state, goal);
            match self.name {
                "bfs" => path::bfs(graph, start, goal, budget),
                "astar" => path::astar(graph, start, goal, estimate, budget),
                "ida" => path::ida(graph, start, goal, estimate, budget),
                _ => path::bidirectional(graph, start, goal, budget),
            }
        };
        // A solution counts only if no search that was stopped could have found a shorter one.
        let least = |outcome: &Outcome<S::Move>| match outcome {
            Outcome::Solved(path) => (path.len() as u64, false),
            Outcome::Stopped { lower_bound, .. } => (*lower_bound, true),
            Outcome::Unsolvable => (u64::MAX, true),
        };
        goals
            .iter()
            .map(|goal| search(goal).outcome)
            .min_by_key(least)
            .unwrap_or(Outcome::Unsolvable)
    }
}
