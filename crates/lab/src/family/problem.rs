//! One puzzle at one size, as the commands see it.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use antipode_report::Picture;
use antipode_search::{Budget, Stop};
use num_bigint::BigUint;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use super::contest::Contest;
use super::explored::Explored;
use super::foreign::Unproved;
use super::paths::{FROM_BOTH_ENDS, SEARCHES};
use super::rules::Rules;
use super::solution::Answer;
use super::solver::{Lengths, Stage};
use super::space::Space;
use super::state::{Goals, Moves, Position};
use crate::error::{At, Cause, Error, named};
use crate::limits::too_large;

/// The most goals that are taken one by one.
pub(crate) const MAX_GOALS: usize = 1024;
/// What is spent on listing the states to draw from, where a walk can take the place of that.
const LISTED_BYTES: u64 = 32 << 20;
/// Without a time limit, how long `solve` tries for the optimum, and how long its beams then take.
const PROOF_TIME: Duration = Duration::from_secs(10);
const BEAM_TIME: Duration = Duration::from_secs(4);
/// The same where a solver of the puzzle's own takes the place of the beams.
const SHORT_PROOF_TIME: Duration = Duration::from_secs(7);
const ANYTIME_TIME: Duration = Duration::from_secs(3);
/// No list of positions is kept waiting for optima in a puzzle with more states.
const LOG10_HOPELESS_STATES: f64 = 21.0;

/// A way to write a position other than on one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// A file that `--from` reads.
    File,
    /// A picture made of characters.
    Text,
    /// The same with a terminal's colours.
    ColouredText,
    /// An SVG file.
    Svg,
}

/// One position of a scramble file, with what the file says of how to solve it.
#[non_exhaustive]
pub struct Setting<'a, State> {
    /// The start, or else its block and the line of that, if only the setting can read it.
    pub start: Result<&'a State, (&'a str, usize)>,
    /// The goal states.
    pub goals: Vec<&'a State>,
    /// The last `QTM` or `HTM` before it.
    pub metric: Option<&'a str>,
    /// The lines of the last `MoveLimits` before it.
    pub move_limits: &'a str,
}

/// What a puzzle's group tells.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GroupFacts {
    /// The moves that generate it.
    pub generators: Vec<String>,
    /// Its order.
    pub order: BigUint,
    /// The positions that the moves reach, if it tells.
    pub states: Option<BigUint>,
    /// Whether the start reaches any of the goals, if it tells.
    pub member: Option<bool>,
}

/// A [`Solver`](super::solver::Solver) with its types erased.
pub(crate) trait OwnSolver: Send + Sync {
    fn solve(
        &self,
        from: &Position,
        to: Option<&Position>,
        budget: &Budget,
    ) -> Result<Answer, Error>;

    fn check(&self, _from: Option<&Position>, _to: Option<&Position>) -> Result<(), Error> {
        Ok(())
    }

    fn prepare(&self, _: &Budget) -> Result<(), Error> {
        Ok(())
    }

    fn is_parallel(&self) -> bool {
        false
    }

    fn is_anytime(&self) -> bool {
        false
    }

    fn yields_to_scramble(&self) -> bool {
        false
    }

    fn only_pairs(&self) -> Option<(Vec<[Position; 2]>, &'static str)> {
        None
    }

    fn lengths(&self) -> Option<Lengths> {
        None
    }
}

macro_rules! hook {
    ($($input:ty),* => $output:ty) => { Option<Box<dyn Fn($($input),*) -> $output + Send + Sync>> };
}

/// What a puzzle offers beyond its moves. The methods of `Definition` say what each is.
#[derive(Default)]
pub(crate) struct Abilities {
    pub(crate) start: Option<Position>,
    pub(super) goal_test: hook!(&Position => bool),
    pub(super) other_goals: Vec<Position>,
    pub(super) goal_list: hook!(=> (Box<dyn Iterator<Item = Position>>, u64)),
    pub(crate) reversed: hook!(=> Result<Problem, Error>),
    pub(super) walk: hook!(u64 => Position),
    pub(super) random: hook!(u64, &Budget => Result<Position, Error>),
    pub(crate) invariant: hook!(&Position, &Position, &Budget => Result<Option<String>, Error>),
    pub(crate) rotations: hook!(&Position => Result<Vec<Position>, Error>),
    pub(crate) group: hook!(Option<&Position>, &[Position], &Budget => Result<GroupFacts, Error>),
    pub(crate) order: hook!(&Position, Option<&str> => Result<Option<BigUint>, Error>),

    pub(super) solvers: Vec<(&'static str, Arc<dyn OwnSolver>)>,
    /// For each greedy rule, the position after its move and what that costs.
    #[allow(clippy::type_complexity)]
    pub(crate) steps: Vec<(
        &'static str,
        Box<dyn Fn(&Position, Option<&Position>) -> Option<(Position, u64)> + Send + Sync>,
    )>,
    #[allow(clippy::type_complexity)]
    pub(crate) counters: Vec<(
        &'static str,
        Box<dyn Fn(&Position, &Position, &Budget) -> Result<BigUint, Error> + Send + Sync>,
    )>,
    pub(super) unproved: Vec<Unproved>,
    pub(crate) instances: hook!(=> Vec<Position>),
    pub(super) best_solver: hook!(=> &'static str),
    pub(super) stages: hook!(&Position, &Position => Vec<Stage>),
    pub(crate) has_inverses: bool,
    pub(super) has_engines: bool,
    pub(crate) has_heuristic: bool,
    pub(crate) has_tables: bool,
    pub(super) is_anytime: bool,
    pub(crate) figures: hook!(f64 => Vec<(&'static str, Value)>),
    pub(crate) cost_limit: Option<u64>,
    pub(crate) compares_all_pairs: bool,
    pub(crate) contest: Option<Box<dyn Contest>>,

    pub(crate) goal_note: Option<String>,
    pub(crate) wording: hook!(&str => Option<String>),
    pub(crate) scramble: hook!(&mut Position, &str => Result<bool, Error>),
    pub(crate) undoing: hook!(&str => Option<Moves>),
    pub(crate) opens_document: Option<fn(&str) -> bool>,
    pub(crate) blocks: hook!(&Setting<Position> => Result<Option<Problem>, Error>),
    pub(crate) posed: hook!(&str => Result<Option<Problem>, Error>),
    pub(crate) is_bulky: bool,
    pub(crate) forms: hook!(&Position, Form => Result<String, Error>),
    pub(crate) picture: hook!(&Position => Option<Picture>),
    pub(crate) layout: hook!(&Position => (f64, f64)),
}

type BuildSpace = dyn Fn(&[Unproved], &Budget) -> Result<Arc<dyn Space>, Error> + Send + Sync;

/// A puzzle with its types erased. It is made from a [`Definition`](crate::Definition).
pub struct Problem {
    pub(crate) rules: Arc<dyn Rules>,
    pub(crate) offers: Abilities,
    pub(crate) has_costs: bool,
    pub(crate) position_bytes: u64,
    /// The goal, unless there is a goal test.
    pub(super) solved: Position,
    pub(super) space: Box<BuildSpace>,
    /// What random positions are drawn from, if the puzzle cannot draw them and they are few enough.
    pub(super) reachable: OnceLock<Option<Explored>>,
    pub(super) own_goals: OnceLock<Goals>,
}

impl Problem {
    /// Where `bfs` and scrambles start.
    pub(crate) fn origin(&self) -> &Position {
        self.offers.start.as_ref().unwrap_or(&self.solved)
    }

    pub(crate) fn own_goals(&self) -> Goals {
        let goals = self.own_goals.get_or_init(|| {
            let mut positions =
                Vec::from_iter(self.offers.goal_test.is_none().then(|| self.solved.clone()));
            positions.extend(self.offers.other_goals.iter().cloned());
            let listed = self.offers.goal_list.as_ref().map(|list| list());
            for goal in
                listed.filter(|list| list.1 <= MAX_GOALS as u64).into_iter().flat_map(|list| list.0)
            {
                if !positions.iter().any(|known| self.rules.is_same(known, &goal)) {
                    positions.push(goal);
                }
            }
            Goals { positions: positions.into(), is_own: true }
        });
        goals.clone()
    }

    /// Fails if the puzzle lists its goals, and there is none.
    pub(crate) fn check_goals(&self) -> Result<(), Error> {
        match self.offers.goal_list.as_ref().is_some_and(|list| list().1 == 0) {
            true => Err(Error::bad_input(
                "the file has no GOAL; add one, or give `bfs` a --from, and `solve` a --to",
            )),
            false => Ok(()),
        }
    }

    /// Every goal of a puzzle that lists its goals, and else its instances or its origin.
    pub(crate) fn origins(&self, budget: &Budget) -> Result<Vec<Position>, Error> {
        let Some((goals, count)) = self.offers.goal_list.as_ref().map(|list| list()) else {
            return Ok(self
                .offers
                .instances
                .as_ref()
                .map_or_else(|| vec![self.origin().clone()], |list| list()));
        };
        self.check_goals()?;
        let bytes = count.saturating_mul(256 + 4 * self.position_bytes);
        budget.check_memory(bytes).at(format!("listing its {count} goal states"))?;
        goals.map(|goal| Ok(budget.check().map(|()| goal)?)).collect()
    }

    pub(crate) fn is_goal(&self, position: &Position, goals: &Goals) -> bool {
        match self.offers.goal_test.as_ref().filter(|_| goals.positions.is_empty()) {
            Some(test) => test(position),
            None => goals.positions.iter().any(|goal| self.rules.is_same(position, goal)),
        }
    }

    pub(crate) fn space(&self, budget: &Budget) -> Result<Arc<dyn Space>, Error> {
        (self.space)(&self.offers.unproved, budget)
    }

    /// Whether it is known to have at most `10^log10_states` states.
    pub(crate) fn is_small(&self, log10_states: f64) -> bool {
        let space = self.space(&Budget::unlimited().with_memory(1 << 20));
        space.is_ok_and(|space| space.size().log10_states.is_some_and(|own| own <= log10_states))
    }

    /// Writes out all its states, unless they could not fit with `extra_bytes` more for each.
    pub(crate) fn explore(
        &self,
        extra_bytes: usize,
        budget: &Budget,
        advice: &str,
    ) -> Result<Explored, Error> {
        let space = self.space(budget)?;
        let size = space.size();
        let room = (budget.less(size.bytes).memory() as f64).log10();
        if let Some(needed) =
            size.log10_explored(extra_bytes).filter(|&n| n > room && !size.is_loose)
        {
            return Err(Error::limit(too_large(size.log10_states, needed, budget, advice)));
        }
        let explored =
            space.explore(&self.origins(budget)?, self.offers.goal_list.is_some(), budget)?;
        budget.check_memory(
            explored.graph.memory() + u64::from(explored.len()) * extra_bytes as u64,
        )?;
        Ok(explored)
    }

    /// The least cost from each node to its own goals, or `u64::MAX` where there is no way.
    pub(crate) fn optima(&self, whole: &Explored, budget: &Budget) -> Result<Vec<u64>, Stop> {
        let to = self.own_goals();
        let is_goal = |&node: &u32| self.is_goal(&whole.nodes.position(node), &to);
        let goals: Vec<u32> = match &to.positions[..] {
            [] => (0..whole.len()).filter(is_goal).collect(),
            states => states.iter().filter_map(|state| whole.nodes.node(state)).collect(),
        };
        whole.costs_to(goals.into_iter(), budget)
    }

    pub(crate) fn random(&self, seed: u64, budget: &Budget) -> Result<Position, Error> {
        if let Some(draw) = &self.offers.random {
            return draw(seed, budget);
        } else if self.reachable.get().is_none() {
            let most = self.offers.walk.as_ref().map_or(u64::MAX, |_| LISTED_BYTES);
            let within = budget.clone().with_memory(budget.memory().min(most));
            let listed = match self.explore(0, &within, "try a smaller size") {
                Err(error)
                    if within.memory() == LISTED_BYTES
                        && matches!(error.cause(), Cause::Stopped(Stop::Memory { .. })) =>
                {
                    budget.warn("the states are too many to list, so random ones come from long walks and may not be uniform");
                    None
                }
                listed => Some(listed.at(
                    "listing the states to draw from, for want of `Definition::with_random`",
                )?),
            };
            // Another thread may have been first, with the same states.
            let _ = self.reachable.set(listed);
        }
        Ok(match (self.reachable.get().and_then(Option::as_ref), &self.offers.walk) {
            (Some(all), _) => {
                all.nodes.position(ChaCha8Rng::seed_from_u64(seed).random_range(0..all.len()))
            }
            (None, walk) => walk.as_ref().expect("only a walk takes the place of the list")(seed),
        })
    }

    pub(crate) fn solver_names(&self) -> Vec<&'static str> {
        let applies = |name: &&str| match *name {
            "bfhs" => self.offers.has_engines && !self.has_costs,
            _ => !FROM_BOTH_ENDS.contains(name) || self.offers.has_inverses,
        };
        SEARCHES
            .into_iter()
            .filter(applies)
            .chain(self.offers.solvers.iter().map(|s| s.0))
            .collect()
    }

    /// The solver that a user means. One that lacks something names it when it is used.
    pub(crate) fn solver_named(&self, name: &str) -> Result<&'static str, Error> {
        named("solver", name, &SEARCHES)
            .or_else(|_| named("solver", name, &self.solver_names()))
            .at("--solver")
    }

    pub(crate) fn own_solver(&self, name: &str) -> Option<&Arc<dyn OwnSolver>> {
        self.offers.solvers.iter().find(|(own, _)| *own == name).map(|(_, solver)| solver)
    }

    /// The fastest search that finds the optimum and relies on no heuristic.
    pub(crate) fn blind_search(&self, goals: &Goals) -> &'static str {
        match self.offers.has_inverses && !goals.positions.is_empty() {
            _ if self.has_costs => "dijkstra",
            true => "bidirectional",
            false => "bfs",
        }
    }

    /// The fastest solver whose every answer is optimal.
    pub(crate) fn best_solver(&self, goals: &Goals) -> &'static str {
        match &self.offers.best_solver {
            Some(choose) => choose(),
            None if self.offers.has_heuristic && goals.is_own => "astar",
            None => self.blind_search(goals),
        }
    }

    /// What counts the solutions from a position: a solver of the puzzle's own that can, or else the
    /// best search.
    pub(crate) fn counting_solver(&self, from: &Position, goals: &Goals) -> &'static str {
        let applies = |name: &&str| match (self.own_solver(name), &goals.positions[..]) {
            (Some(own), [to]) => own.check(Some(from), Some(to)).is_ok(),
            _ => false,
        };
        let search = Some(self.best_solver(goals)).filter(|best| self.own_solver(best).is_none());
        self.offers
            .counters
            .iter()
            .map(|counter| counter.0)
            .find(applies)
            .or(search)
            .unwrap_or_else(|| self.blind_search(goals))
    }

    /// A solver of the puzzle's own that finds ever shorter solutions, if one applies.
    pub(crate) fn anytime_solver(&self, goals: &Goals) -> Option<&'static str> {
        let applies = |own: &dyn OwnSolver| {
            own.is_anytime() && own.check(None, goals.positions.first()).is_ok()
        };
        self.offers.solvers.iter().find(|(_, own)| applies(&**own)).map(|(name, _)| *name)
    }

    /// Moves that should undo those of a scramble. Nothing has checked them.
    pub(crate) fn undone(&self, words: &str) -> Option<Moves> {
        if let Some(undo) = &self.offers.undoing {
            return undo(words);
        }
        let inverses = words.split_whitespace().rev().map(|word| self.rules.inverse_word(word));
        self.rules.read_moves(&inverses.collect::<Option<Vec<_>>>()?.join(" ")).ok()
    }

    /// The solvers to try in turn when none is named. If the user `waits`, the best one is not cut short.
    pub(crate) fn stages(
        &self,
        from: &Position,
        goals: &Goals,
        waits: bool,
        budget: &Budget,
    ) -> Vec<Stage> {
        let mut own = match (&self.offers.stages, goals.positions.first()) {
            (Some(choose), Some(to)) => choose(from, to),
            _ => Vec::new(),
        };
        let is_anytime =
            |stage: &Stage| self.own_solver(stage.solver).is_some_and(|own| own.is_anytime());
        if goals.positions.len() > 1 && !own.iter().all(is_anytime) {
            own.clear();
        }
        let (best, limit) = (Stage::new(self.best_solver(goals)), budget.time_left());
        let share =
            |most: Duration, part: f64| limit.map_or(most, |limit| limit.mul_f64(part).min(most));
        let is_informed = super::is_informed(best.solver);
        let anytime = (own.is_empty() && is_informed).then(|| self.anytime_solver(goals)).flatten();
        if !own.is_empty() {
            return own;
        } else if let Some(name) =
            anytime.filter(|_| !waits || !self.is_small(LOG10_HOPELESS_STATES))
        {
            let quick = Stage::new(name).lasting(share(ANYTIME_TIME, 0.4));
            return vec![
                best.lasting(share(SHORT_PROOF_TIME, 0.5)),
                quick,
                Stage::new(name).up_to_cost(0),
            ];
        } else if waits || !self.offers.is_anytime || !is_informed {
            return vec![best];
        }
        // The best one goes on with any time that is left, and without a limit only for want of a solution.
        let again = if limit.is_some() { best } else { best.up_to_cost(0) };
        vec![
            best.lasting(share(PROOF_TIME, 0.4)),
            Stage::new("beam").lasting(share(BEAM_TIME, 0.3)),
            Stage::new("greedy-best-first").lasting(share(PROOF_TIME, 0.3)).up_to_cost(0),
            again,
        ]
    }

    /// Why no moves lead from one position to another, if an invariant tells.
    pub(crate) fn obstacle(
        &self,
        from: &Position,
        to: &Position,
        budget: &Budget,
    ) -> Result<Option<String>, Error> {
        self.offers.invariant.as_ref().map_or(Ok(None), |test| test(from, to, budget))
    }
}
