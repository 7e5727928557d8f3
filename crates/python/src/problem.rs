//! A `Problem` as a puzzle whose states are numbers.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use antipode::{Budget, Definition, Domain, Error, Notation, Puzzle, Reversible};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::callbacks::Abort;
use crate::family::named_functions;
use crate::states::{Memo, States};
use crate::written::estimate;

/// On the command line, the states that are looked at to learn whether moves have costs.
const GLIMPSE: u32 = 10_000;

#[derive(Clone, Copy)]
pub(crate) enum Step {
    Edge(u32),
    /// Whichever move is written as this word of [`Shared::words`], if any is.
    Word(u32),
}

/// A function of the user's, with its name and its answers.
type Named<T> = (&'static str, Py<PyAny>, Memo<T>);

/// The edges into each state, with the states that they leave.
#[derive(Default)]
struct Arrivals {
    edges: Vec<Vec<(u32, u32)>>,
    /// The states below this have had their edges entered.
    entered: u32,
}

/// What lasts if a search begins again.
pub(crate) struct Shared {
    states: States,
    is_goal: Py<PyAny>,
    goals: Memo<bool>,
    start: u32,
    starts: OnceLock<Vec<u32>>,
    words: Mutex<Vec<String>>,
    arrivals: Mutex<Arrivals>,
    has_declared_costs: bool,
    policies: Vec<Named<Option<Step>>>,
    heuristics: Vec<Named<u64>>,
    only_ranks: bool,
}

#[derive(Clone)]
pub(crate) struct Graph {
    shared: Arc<Shared>,
    has_costs: bool,
}

pub(crate) struct Rules(Graph);

impl Shared {
    pub(crate) fn new(py: Python<'_>, states: States) -> PyResult<Self> {
        let model = states.model.bind(py).clone();
        let (goals, starts, words, arrivals) = Default::default();
        let policies = named_functions(&model, "policies")?.into_iter();
        let heuristics = named_functions(&model, "heuristics")?.into_iter();
        Ok(Shared {
            is_goal: model.getattr("is_goal")?.unbind(),
            start: states.number(&model.call_method0("start")?)?,
            has_declared_costs: model.getattr("has_costs")?.extract()?,
            policies: policies.map(|(name, function)| (name, function, Memo::default())).collect(),
            heuristics: heuristics
                .map(|(name, function)| (name, function, Memo::default()))
                .collect(),
            only_ranks: states.callbacks.host.getattr(py, "only_ranks")?.extract(py)?,
            states,
            goals,
            starts,
            words,
            arrivals,
        })
    }

    fn words(&self) -> MutexGuard<'_, Vec<String>> {
        self.words.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn step_called(&self, word: &str) -> Step {
        Step::Word(antipode::puzzles::groups::number_of(&mut self.words(), word.to_owned()) as u32)
    }

    fn word_of(&self, step: &Bound<'_, PyAny>) -> PyResult<String> {
        self.states.model.bind(step.py()).call_method1("write_move", (step,))?.extract()
    }

    fn starts(&self) -> &[u32] {
        self.starts.get_or_init(|| {
            self.states
                .callbacks
                .run(|py| self.states.numbers(&self.states.model.bind(py).call_method0("starts")?))
        })
    }

    /// The move of a policy. It is not asked where there is no move to make.
    fn pick(&self, policy: usize, state: u32) -> Option<Step> {
        let (name, function, memo) = &self.policies[policy];
        memo.get_or(state, || {
            let edges = Some(self.states.edges(state)).filter(|edges| !edges.is_empty())?;
            self.states.ask((name, function), state, |picked| {
                let (py, known) = (picked.py(), self.states.known_in(picked.py()));
                for edge in edges {
                    let step = known.moves[edge as usize].bind(py);
                    if step.is(&picked) || step.eq(&picked)? {
                        return Ok(Some(Step::Edge(edge)));
                    }
                }
                (!picked.is_none())
                    .then(|| Ok(self.step_called(&self.word_of(&picked)?)))
                    .transpose()
            })
        })
    }

    fn estimate(&self, heuristic: usize, state: u32) -> u64 {
        let (name, function, memo) = &self.heuristics[heuristic];
        memo.get_or(state, || {
            self.states.ask((name, function), state, |value| {
                estimate(&value, self.only_ranks, &self.states.callbacks)
            })
        })
    }
}

impl Graph {
    /// The edges of a state, and where each leads.
    fn visit(&self, state: u32, mut visit: impl FnMut(u32, u32)) {
        let states = &self.shared.states;
        let edges = states.edges(state);
        let (targets, is_costly) = {
            let known = states.known();
            (
                known.targets[edges.start as usize..edges.end as usize].to_vec(),
                !known.costs.is_empty(),
            )
        };
        if is_costly && !self.has_costs {
            Python::attach(|py| {
                let late =
                    || Abort::Raised(states.callbacks.mistake("late", states.model.bind(py)));
                states
                    .callbacks
                    .abort(py, states.callbacks.watch.as_ref().map_or_else(late, |_| Abort::Costs))
            })
        }
        edges.zip(targets).for_each(|(edge, target)| visit(edge, target));
    }
}

impl Puzzle for Graph {
    type State = u32;
    type Move = Step;

    fn successors(&self, &state: &u32, mut visit: impl FnMut(Step, u32)) {
        self.visit(state, |edge, target| visit(Step::Edge(edge), target));
    }

    fn costs(&self) -> Option<impl Fn(&u32, Step) -> u64> {
        self.has_costs.then_some(|_: &u32, step| match step {
            Step::Edge(edge) => self.shared.states.known().cost(edge),
            Step::Word(_) => unreachable!("a search follows edges"),
        })
    }
}

/// It knows only the predecessors that are reached from the states met so far, which is all that a
/// search from one of those needs.
impl Reversible for Graph {
    fn predecessors(&self, &state: &u32, mut visit: impl FnMut(Step, u32)) {
        let mut arrivals = self.shared.arrivals.lock().unwrap_or_else(PoisonError::into_inner);
        let Arrivals { edges, entered } = &mut *arrivals;
        while *entered < self.shared.states.known().numbers.len() {
            self.visit(*entered, |edge, target| {
                edges.resize(edges.len().max(target as usize + 1), Vec::new());
                edges[target as usize].push((edge, *entered));
            });
            *entered += 1;
        }
        let into = edges.get(state as usize).cloned().unwrap_or_default();
        drop(arrivals);
        into.into_iter().for_each(|(edge, from)| visit(Step::Edge(edge), from));
    }
}

impl Notation<u32, Step> for Rules {
    fn read_state(&self, text: &str) -> Result<u32, Error> {
        let states = &self.0.shared.states;
        states.callbacks.run(|py| match states.model.bind(py).call_method1("read_state", (text,)) {
            Err(error) if error.is_instance_of::<PyValueError>(py) => {
                Ok(Err(Error::bad_input(error.value(py).to_string())))
            }
            state => states.number(&state?).map(Ok),
        })
    }

    fn write_state(&self, &state: &u32) -> String {
        self.0.shared.states.tell("write_state", state)
    }

    fn read_move(&self, word: &str) -> Result<Step, Error> {
        Ok(self.0.shared.step_called(word))
    }

    fn write_move(&self, step: Step) -> String {
        let shared = &self.0.shared;
        match step {
            Step::Word(word) => shared.words()[word as usize].clone(),
            Step::Edge(edge) => shared.states.callbacks.run(|py| {
                let step = shared.states.known_in(py).moves[edge as usize].bind(py).clone();
                shared.word_of(&step)
            }),
        }
    }
}

impl Domain for Rules {
    type Position = u32;
    type Move = Step;
    type Graph = Graph;

    fn play(&self, state: &mut u32, step: Step) -> Result<u64, Error> {
        let mut found = None;
        self.0.visit(*state, |edge, target| {
            let is_meant = || match step {
                Step::Edge(meant) => meant == edge,
                Step::Word(_) => self.write_move(step) == self.write_move(Step::Edge(edge)),
            };
            found = found.or_else(|| is_meant().then_some((edge, target)));
        });
        let (edge, target) =
            found.ok_or_else(|| Error::bad_input("it is not legal in this state"))?;
        *state = target;
        Ok(self.0.shared.states.known().cost(edge))
    }

    fn graph(&self, _: &Budget) -> Result<(Graph, u64), Error> {
        Ok((self.0.clone(), 0))
    }

    fn pack(&self, _: &Graph, &state: &u32) -> u32 {
        state
    }

    fn unpack(&self, _: &Graph, &state: &u32) -> u32 {
        state
    }

    fn has_costs(&self) -> bool {
        self.0.has_costs
    }
}

pub(crate) fn definition(shared: Arc<Shared>) -> Definition<Rules> {
    let states = &shared.states;
    let is_costly = || shared.has_declared_costs || !states.known().costs.is_empty();
    // States are numbered as they are met. A program cannot begin again, so it looks ahead.
    let mut state = shared.start;
    while states.callbacks.watch.is_none()
        && state < GLIMPSE.min(states.known().numbers.len())
        && !is_costly()
    {
        states.edges(state);
        state += 1;
    }
    let rules = Rules(Graph { shared: shared.clone(), has_costs: is_costly() });
    let mut definition =
        Definition::new(rules, shared.start, |Rules(Graph { shared, .. }), &state| {
            shared.goals.get_or(state, || {
                shared.states.ask(("is_goal", &shared.is_goal), state, |answer| answer.is_truthy())
            })
        })
        .with_explored_inverses()
        .with_instances(|Rules(graph)| graph.shared.starts().to_vec())
        .with_random(|Rules(graph), seed, _| {
            let starts = graph.shared.starts();
            Ok(starts
                [(antipode::puzzles::groups::fingerprint(seed) % starts.len() as u64) as usize])
        });
    for (number, policy) in shared.policies.iter().enumerate() {
        definition = definition.with_greedy_rule(policy.0, move |Rules(graph), &state, _| {
            graph.shared.pick(number, state)
        });
    }
    for (number, heuristic) in shared.heuristics.iter().enumerate() {
        definition =
            definition.with_unproved_heuristic(heuristic.0, move |Rules(graph), states| {
                states.map(|&state| graph.shared.estimate(number, state)).collect()
            });
    }
    definition
}
