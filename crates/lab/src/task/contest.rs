use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use antipode_puzzles::hanoi::contest::{self, Format};
use antipode_puzzles::hanoi::{Move, Solver};
use antipode_search::Budget;
use num_bigint::BigUint;

use super::replay::{LISTED_MOVES, Referee, Replayed};
use super::request::{Output, Prepared, Request, job};
use crate::built_in;
use crate::error::{At, Error};
use crate::family::{Goals, Moves, Problem, Registry};
use crate::files::narrow;
use crate::text::read_text;

/// How `hanoi` answers New Hanoi.
#[derive(clap::ValueEnum, Clone, Copy, Debug)]
#[non_exhaustive]
pub enum HanoiSolver {
    /// The fewest moves
    Exact,
    /// The widely taught rule, which is sometimes too long
    Greedy,
}

/// `hanoi`: the answer to a contest task, in its own format.
#[derive(clap::Args, Clone, Debug)]
#[non_exhaustive]
pub struct HanoiRequest {
    /// The input: a number of discs, and for New Hanoi three start pegs and three goal pegs; or
    /// the cases of UVa 10795
    /// [default: standard input]
    #[arg(default_value = "-", hide_default_value = true)]
    pub file: PathBuf,
    /// How to answer New Hanoi and UVa 10795
    #[arg(long, value_enum, default_value = "exact", ignore_case = true)]
    pub solver: HanoiSolver,
}

impl Request for HanoiRequest {
    type Outcome = Output;

    fn prepare(self, _: &Registry, budget: &Budget) -> Prepared<Self> {
        let text = narrow(&read_text(&self.file, budget)?);
        let contest::Problem { format, hanoi, from, to, .. } = match contest::parse(&text) {
            // Only UVa's input has one 0, at its end, and is none of the others.
            Err(error)
                if text.split_whitespace().skip(1).skip_while(|word| *word != "0").eq(["0"]) =>
            {
                budget.check_memory(40 * text.len() as u64)?;
                let cases = contest::parse_cases(&text).map_err(|other| {
                    Error::bad_input(format!("as New Hanoi, {error}; as UVa 10795, {other}"))
                });
                return count_moves(cases.at(&*self.file)?, self.solver);
            }
            problem => problem.at(&*self.file)?,
        };
        let (method, solver) = match (format, self.solver) {
            (Format::Classic, _) => (Solver::Recursion, "recursion"),
            (Format::NewHanoi, HanoiSolver::Exact) => (Solver::Exact, "exact"),
            (Format::NewHanoi, HanoiSolver::Greedy) => (Solver::Greedy, "greedy"),
        };
        let found = hanoi.solve(method, &from, &to)?;
        job(true, move |budget| {
            let problem = Arc::new(Problem::from(built_in::hanoi::definition(hanoi)));
            let [start, goal] =
                [&from, &to].map(|position| problem.rules.read(&position.to_string()));
            let referee = Referee { solver, from: start?, goals: Goals::given([goal?]), problem };
            let replayed = referee.check_moves(
                &Moves::generated(found.moves.clone()),
                &found.length,
                LISTED_MOVES,
                budget,
            )?;
            // The referee's words would cost ten times what printing a move does.
            let (mut position, budget) =
                ((replayed == Replayed::Beginning).then_some(from), budget.clone());
            let mut moves = found.moves;
            let checked = std::iter::from_fn(move || {
                let Some(step) = moves.next() else {
                    return (position.take()? != to)
                        .then(|| Err(Error::unsound("the moves do not end at the goal")));
                };
                let played =
                    position.as_mut().map_or(Ok(()), |position| hanoi.play(position, step));
                Some(played.map(|()| step).map_err(Error::unsound))
            });
            Ok(Output::Text(Box::new(move |out| {
                write(format, found.length, checked, &budget, out)
            })))
        })
    }
}

/// The answer to UVa 10795, which asks for no moves.
fn count_moves(cases: Vec<contest::Problem>, solver: HanoiSolver) -> Prepared<HanoiRequest> {
    job(true, move |budget| {
        let (solver, mut text) = ([Solver::Exact, Solver::Greedy][solver as usize], String::new());
        for (case, number) in cases.iter().zip(1..) {
            if let Err(stop) = budget.check() {
                return Ok(Output::text(text, Err(stop.into())));
            }
            text += &format!(
                "Case {number}: {}\n",
                case.hanoi.solve(solver, &case.from, &case.to)?.length
            );
        }
        Ok(Output::text(text, Ok(())))
    })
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
        let stop = (index % 4096 == 4095).then(|| budget.check().err()).flatten();
        match stop
            .map_or(step, |stop| Err(stop).at(format!("only {index} of {length} moves are listed")))
        {
            Ok(step) => format.write_move(step, &mut out)?,
            Err(cause) => return out.flush().map(|()| Err(cause)),
        }
    }
    if format == Format::NewHanoi {
        writeln!(out, "{length}")?;
    }
    out.flush().map(Ok)
}
