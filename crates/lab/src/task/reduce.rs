use std::path::PathBuf;

use antipode_cuboids::{Formula, Reduction, masked};
use antipode_puzzles::cuboid::Turn;
use antipode_search::Budget;
use antipode_search::wording::counted;

use super::Job;
use super::move_list::MoveList;
use crate::error::{At, Error, Status};
use crate::files::{Text, check_destination, write_atomically};
use crate::lines::ListFile;
use crate::report::{Report, integer};
use crate::subject::cuboid::facelets::spec;

pub(super) const FIELDS: &[&str] = &[
    "variables",
    "clauses",
    "n",
    "cuboid",
    "move_budget",
    "facelets",
    "satisfiable",
    "assignment",
    "moves",
    "error",
    "stopped",
];

#[derive(clap::Args, Clone, Debug)]
pub struct Reduce {
    /// A Not-All-Equal 3-SAT formula in DIMACS form; - is standard input
    formula: PathBuf,
    /// Write the facelet file here instead of to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Decide the formula by solving the position within its budget
    #[arg(long)]
    solve: bool,
    /// Turn this solution of the position into an assignment
    #[arg(long, value_name = "FILE", conflicts_with = "solve")]
    moves_file: Option<PathBuf>,
}

/// What became of the formula.
#[derive(Default)]
struct Verdict {
    satisfiable: Option<bool>,
    assignment: Option<Vec<i64>>,
    moves: Option<Vec<Turn>>,
    /// Why the given moves stand for no assignment.
    error: Option<String>,
    stopped: Option<Error>,
}

fn decode(
    formula: &Formula,
    reduction: &Reduction,
    moves: Vec<Turn>,
    budget: &Budget,
) -> Result<Verdict, Error> {
    let values = match reduction.assignment(&moves, budget) {
        Err(antipode_puzzles::Error::Invalid(cause)) => {
            return Ok(Verdict { error: Some(cause), ..Verdict::default() });
        }
        values => values?,
    };
    if !formula.is_satisfied_by(&values) {
        return Err(Error::unsound("a solution within the budget does not satisfy the formula"));
    }
    let literals = values
        .into_iter()
        .zip(1..)
        .map(|(value, variable)| if value { variable } else { -variable });
    Ok(Verdict {
        satisfiable: Some(true),
        assignment: Some(literals.collect()),
        moves: Some(moves),
        ..Verdict::default()
    })
}

fn decide(formula: &Formula, reduction: &Reduction, budget: &Budget) -> Result<Verdict, Error> {
    let Reduction { cuboid, position, mask, move_budget, .. } = reduction;
    match masked::solve_within(*cuboid, position, mask, *move_budget, budget) {
        Ok(Some(solution)) => decode(formula, reduction, solution.moves, budget),
        Ok(None) => Ok(Verdict { satisfiable: Some(false), ..Verdict::default() }),
        Err(antipode_puzzles::Error::Unsound(fault)) => Err(Error::unsound(fault)),
        Err(error) => Ok(Verdict { stopped: Some(error.into()), ..Verdict::default() }),
    }
}

impl Reduce {
    pub(super) fn prepare(self, budget: &Budget) -> Result<Job, Error> {
        let file = Text::read_with_comments(&self.formula, 'c', budget)?;
        let formula = Formula::parse_dimacs(&file.text).at(&file.origin)?;
        let reduction = antipode_cuboids::reduce(&formula, budget).at(&file.origin)?;
        self.out.as_deref().map_or(Ok(()), check_destination).at("--out")?;
        let cuboid = reduction.cuboid;
        let read = |path: &PathBuf| {
            MoveList::new(&cuboid, ListFile::open(path)?, 1, budget)?.moves(&cuboid, budget)
        };
        let moves = self.moves_file.as_ref().map(read).transpose()?;
        Ok(Job::report(!self.solve, move |budget| {
            let is_printed = self.out.is_none() && !self.solve && moves.is_none();
            budget.check_memory(12 * cuboid.shape().sticker_count() as u64)?;
            let facelets =
                (is_printed || self.out.is_some()).then(|| reduction.facelets().to_string());
            self.out
                .iter()
                .zip(&facelets)
                .try_for_each(|(path, text)| write_atomically(path, text))?;
            let verdict = match moves {
                Some(moves) => decode(&formula, &reduction, moves, budget)?,
                None if self.solve => decide(&formula, &reduction, budget)?,
                None => Verdict::default(),
            };
            Ok(report(&formula, &reduction, facelets.filter(|_| is_printed), verdict))
        }))
    }
}

fn report(
    formula: &Formula,
    reduction: &Reduction,
    facelets: Option<String>,
    verdict: Verdict,
) -> Report {
    let Verdict { satisfiable, assignment, moves, error, stopped } = verdict;
    let (cuboid, most) = (reduction.cuboid, reduction.move_budget);
    let moves: Option<Vec<String>> =
        moves.map(|moves| moves.into_iter().map(|turn| cuboid.format_turn(turn)).collect());
    let mut report = Report::new(if satisfiable == Some(false) || error.is_some() {
        Status::No
    } else {
        Status::Done
    });
    let summary =
        format!("A position of {}, to be solved within {}.", spec(cuboid), counted(most, "move"));
    report.say(
        facelets
            .as_ref()
            .map_or(summary.clone(), |text| format!("# {summary}\n{}", text.trim_end())),
    );
    if let (Some(moves), Some(literals)) = (&moves, &assignment) {
        report.say(format!("Solution: {}", moves.join(" ")));
        report.say(format!(
            "Assignment: {}",
            literals.iter().map(i64::to_string).collect::<Vec<_>>().join(" ")
        ));
    } else if satisfiable == Some(false) {
        report.say(
            "Proved: there is no such solution, so the formula has no Not-All-Equal assignment.",
        );
    }
    error.iter().for_each(|error| report.say(format!("Invalid: {error}")));
    report.set("variables", formula.variables());
    report.set("clauses", formula.clauses().len());
    report.set("n", cuboid.shape().sizes()[0]);
    report.set("cuboid", spec(cuboid));
    report.set("move_budget", integer(most));
    report.set("facelets", facelets);
    report.set("satisfiable", satisfiable);
    report.set("assignment", assignment);
    report.set("moves", moves);
    report.set("error", error);
    report.set_stopped(stopped);
    report
}
