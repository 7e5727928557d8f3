//! `scramble`: moves that lead to uniformly random positions.

use antipode_search::Budget;

use super::puzzle_options::PuzzleOptions;
use super::replay::Referee;
use super::request::{Prepared, Request, job};
use super::solver::NamedSolver;
use crate::error::{Error, Status};
use crate::family::{Goals, Problem, Registry, Tuning};
use crate::outcome::answer;
use crate::report::{Outcome, Report};

/// `scramble`: moves that lead to uniformly random positions.
#[derive(clap::Args, Clone, Debug)]
#[non_exhaustive]
pub struct ScrambleRequest {
    /// Lead to the position that `solve --random SEED` starts from
    #[arg(long, visible_alias = "seed", value_name = "SEED", default_value_t = 1)]
    pub random: u64,
    /// So many, from that seed upward
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub count: u32,
    /// The puzzle.
    #[command(flatten)]
    pub puzzle: PuzzleOptions,
}

answer! {
    /// What `scramble` made.
    struct ScrambleAnswer {
        /// The moves of each scramble.
        scrambles: Vec<Vec<String>>,
        /// The position that each leads to.
        positions: Vec<String>,
        /// The solver whose solutions they undo.
        solver: &'static str,
    }
}

/// A scramble and its position.
fn scramble(
    solver: &NamedSolver,
    seed: u64,
    budget: &Budget,
) -> Result<(Vec<String>, String), Error> {
    let problem: &Problem = &solver.problem;
    let (origin, position) = (problem.origin(), problem.random(seed, budget)?);
    // A solver's tables lead to one goal, so its solution is undone where that can be done.
    let is_undone = problem.offers.undoing.is_some();
    let (from, to) = if is_undone { (&position, origin) } else { (origin, &position) };
    let found =
        solver.checked_words(from, &Goals::given([to.clone()]), &budget.hiding_deadline())?;
    budget.check()?;
    let lost = || {
        Error::new(
            Status::No,
            format!("`{}` found no moves to the position of seed {seed}", solver.name),
        )
    };
    let (mut words, _) = found.ok_or_else(lost)?;
    if is_undone {
        let moves = problem.undone(&words.join(" ")).ok_or_else(lost)?;
        let cost = moves.held.unwrap_or(0).into();
        Referee::new(solver, origin, &Goals::given([position.clone()])).check_moves(
            &moves,
            &cost,
            u64::MAX,
            budget,
        )?;
        words = problem.rules.words(moves).collect();
    }
    Ok((words, problem.rules.write(&position)))
}

impl Request for ScrambleRequest {
    type Outcome = Outcome<ScrambleAnswer>;

    fn prepare(self, registry: &Registry, budget: &Budget) -> Prepared<Self> {
        let problem = self.puzzle.load(registry, budget)?;
        job(false, move |budget| {
            let goals = Goals::given([problem.origin().clone()]);
            let best = problem.best_solver(&goals);
            let name = problem
                .anytime_solver(&goals)
                .filter(|_| best != "bidirectional" || !problem.is_small(9.0));
            let tuning = Tuning { is_named: true, ..Tuning::default() };
            let solver = NamedSolver::new(&problem, name.unwrap_or(best), tuning, budget)?;
            let (mut found, mut held) =
                (ScrambleAnswer { solver: solver.name, ..Default::default() }, 0);
            let (mut report, mut stopped) = (Report::new(true), None);
            for seed in (0..self.count).map(|number| self.random.wrapping_add(number.into())) {
                match scramble(&solver, seed, &budget.less(held)) {
                    Ok((words, position)) => {
                        held += (64 * words.len() + position.len() + 128) as u64;
                        report.say(words.join(" "));
                        found.scrambles.push(words);
                        found.positions.push(position);
                    }
                    Err(error) if error.status() == Status::Stopped => {
                        stopped = Some(error);
                        break;
                    }
                    Err(error) => return Err(error),
                }
            }
            Ok(report.stopped(stopped).with(found))
        })
    }
}
