use std::io::{self, Write};
use std::path::PathBuf;

use antipode_puzzles::hanoi::contest::{self, Format};
use antipode_puzzles::hanoi::{Solution, Solver};
use antipode_search::Budget;

use super::{Job, Output};
use crate::error::{At, Error};
use crate::files::{display_name, narrow, read_text};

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
        let solver = match (problem.format, self.solver) {
            (Format::Classic, _) => Solver::Recursion,
            (Format::NewHanoi, SolverChoice::Exact) => Solver::Exact,
            (Format::NewHanoi, SolverChoice::Greedy) => Solver::Greedy,
        };
        let solution = problem.hanoi.solve(solver, &problem.from, &problem.to)?;
        let work = move |budget: &Budget| {
            let budget = budget.clone();
            Ok(Output::Text(Box::new(move |out| write(problem.format, solution, &budget, out))))
        };
        Ok(Job { is_light: true, work: Box::new(work) })
    }
}

fn write(
    format: Format,
    solution: Solution,
    budget: &Budget,
    out: &mut dyn Write,
) -> io::Result<Result<(), Error>> {
    // A buffer of a known type, so that a line costs no dynamic call.
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    if format == Format::Classic {
        writeln!(out, "{}", solution.length)?;
    }
    for (index, step) in solution.moves.enumerate() {
        if let Some(Err(stop)) = (index % 4096 == 4095).then(|| budget.check()) {
            out.flush()?;
            return Ok(
                Err(stop).at(format!("only {index} of {} moves are listed", solution.length))
            );
        }
        format.write_move(step, &mut out)?;
    }
    if format == Format::NewHanoi {
        writeln!(out, "{}", solution.length)?;
    }
    out.flush().map(Ok)
}
