//! `scramble`: moves that lead to uniformly random positions.

use antipode_search::Budget;

use super::puzzle_options::PuzzleOptions;
use super::request::{Prepared, Request, job};
use super::solver::NamedSolver;
use crate::error::{Error, Status};
use crate::family::{Goals, Position, Registry, Tuning};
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
        /// The solver that found them.
        solver: &'static str,
    }
}

/// Makes scrambles with one solver.
struct Scrambler {
    solver: NamedSolver,
    /// A solver's tables lead to one goal, so its solutions are undone until one cannot be. That is so
    /// if a move has no inverse, or if a cuboid ends turned over.
    undoes: bool,
}

impl Scrambler {
    fn solve(&self, [from, to]: [&Position; 2], budget: &Budget) -> Result<Vec<String>, Error> {
        let found = self.solver.checked_words(
            from,
            &Goals::given([to.clone()]),
            &budget.hiding_deadline(),
        )?;
        budget.check()?;
        let lost = || {
            Error::new(
                Status::No,
                format!("`{}` found no moves to a random position", self.solver.name),
            )
        };
        Ok(found.ok_or_else(lost)?.0)
    }

    fn undone(&self, position: &Position, budget: &Budget) -> Result<Option<Vec<String>>, Error> {
        let (problem, rules) = (&self.solver.problem, &self.solver.problem.rules);
        let solution = self.solve([position, problem.origin()], budget)?;
        let (Some(moves), mut end) =
            (problem.undone(&solution.join(" ")), problem.origin().clone())
        else {
            return Ok(None);
        };
        let is_legal = rules.replay(&mut end, &moves, u64::MAX, budget)?.foul.is_none();
        Ok((is_legal && rules.is_same(&end, position)).then(|| rules.words(moves).collect()))
    }

    /// A scramble and its position.
    fn scramble(&mut self, seed: u64, budget: &Budget) -> Result<(Vec<String>, String), Error> {
        let problem = self.solver.problem.clone();
        let position = problem.random(seed, budget)?;
        let undone = if self.undoes { self.undone(&position, budget)? } else { None };
        self.undoes = undone.is_some();
        let words = undone.map_or_else(|| self.solve([problem.origin(), &position], budget), Ok)?;
        Ok((words, problem.rules.write(&position)))
    }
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
            let mut scrambler = Scrambler { solver, undoes: problem.offers.start.is_none() };
            let (mut report, mut stopped) = (Report::new(true), None);
            for seed in (0..self.count).map(|number| self.random.wrapping_add(number.into())) {
                match scrambler.scramble(seed, &budget.less(held)) {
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
