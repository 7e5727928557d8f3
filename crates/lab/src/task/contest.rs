use std::io::{self, Write};
use std::path::PathBuf;

use antipode_puzzles::hanoi::contest::{self, Format};
use antipode_puzzles::hanoi::{Move, Solver};
use antipode_search::Budget;
use num_bigint::BigUint;

use super::replay::{LISTED_MOVES, Referee, Replayed};
use super::{Job, Output};
use crate::error::{At, Error};
use crate::files::{display_name, narrow, read_text};
use crate::subject::Solution;

#[derive(clap::ValueEnum, Clone, Copy, Debug)]
enum SolverChoice {
    Exact,
    Greedy,
}

#[derive(clap::Args, Clone, Debug)]
pub struct Contest {
    /// The input: a number of discs, and for New Hanoi three start pegs and three goal pegs
    /// [default: standard input]
    #[arg(default_value = "-", hide_default_value = true)]
    file: PathBuf,
    /// Greedy is the widely taught rule, and is sometimes too long
    #[arg(long, value_enum, default_value = "exact", ignore_case = true)]
    solver: SolverChoice,
}

impl Contest {
    pub(super) fn prepare(self, budget: &Budget) -> Result<Job, Error> {
        let problem = contest::parse(&narrow(&read_text(&self.file, budget)?))
            .at(display_name(&self.file))?;
        let (solver, name) = match (problem.format, self.solver) {
            (Format::Classic, _) => (Solver::Recursion, "recursion"),
            (Format::NewHanoi, SolverChoice::Exact) => (Solver::Exact, "exact"),
            (Format::NewHanoi, SolverChoice::Greedy) => (Solver::Greedy, "greedy"),
        };
        let found = problem.hanoi.solve(solver, &problem.from, &problem.to)?;
        let solution = Solution::generated(found.length, found.lower_bound, found.moves);
        let work = move |budget: &Budget| {
            let referee = Referee::new(&problem.hanoi, name, &problem.from, &[problem.to].into());
            let replayed = referee.clone().check(&solution, LISTED_MOVES, budget)?;
            let (budget, length) = (budget.clone(), solution.length.clone());
            let moves =
                Referee::stream((replayed == Replayed::Beginning).then_some(referee), solution);
            Ok(Output::Text(Box::new(move |out| {
                write(problem.format, length, moves, &budget, out)
            })))
        };
        Ok(Job { is_light: true, work: Box::new(work) })
    }
}

fn write(
    format: Format,
    length: BigUint,
    moves: impl Iterator<Item = Result<Move, Error>>,
    budget: &Budget,
    out: &mut dyn Write,
) -> io::Result<Result<(), Error>> {
    // A buffer of a known type, so that a line costs no dynamic call.
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    if format == Format::Classic {
        writeln!(out, "{length}")?;
    }
    for (index, step) in moves.enumerate() {
        let in_time = if index % 4096 == 4095 { budget.check() } else { Ok(()) };
        match in_time.at(format_args!("only {index} of {length} moves are listed")).and(step) {
            Ok(step) => format.write_move(step, &mut out)?,
            Err(cause) => return out.flush().map(|()| Err(cause)),
        }
    }
    if format == Format::NewHanoi {
        writeln!(out, "{length}")?;
    }
    out.flush().map(Ok)
}
