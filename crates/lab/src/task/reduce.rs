use std::path::{Path, PathBuf};

use antipode_cuboids::{Formula, Reduction, masked};
use antipode_puzzles::cuboid::{Cuboid, Turn};
use antipode_search::Budget;
use antipode_search::wording::counted;

use super::move_list::MoveList;
use super::request::{Prepared, Request, job};
use crate::built_in;
use crate::error::{At, Error, Status};
use crate::family::Registry;
use crate::files::{check_destination, write_atomically};
use crate::outcome::answer;
use crate::report::{Outcome, Report};
use crate::text::{ListFile, Text};

/// `reduce`: a formula as a masked position, or a solution of that as an assignment.
#[derive(clap::Args, Clone, Debug)]
#[non_exhaustive]
pub struct ReduceRequest {
    /// A Not-All-Equal 3-SAT formula in DIMACS form; - is standard input
    pub formula: PathBuf,
    /// Write the facelet file here instead of to standard output
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Decide the formula by solving the position within its budget
    #[arg(long)]
    pub solve: bool,
    /// Turn this solution of the position into an assignment
    #[arg(long, value_name = "FILE", conflicts_with = "solve")]
    pub moves_file: Option<PathBuf>,
}

answer! {
    /// What `reduce` found.
    struct ReduceAnswer {
        /// The formula's variables.
        variables: usize,
        /// Its clauses.
        clauses: usize,
        /// The side of the n×n×1.
        n: usize,
        /// Its spec.
        cuboid: String,
        /// The moves within which the position is to be solved.
        move_budget: u64,
        /// The facelet file, if nothing else was asked for.
        facelets: Option<String>,
        /// Whether the formula has an assignment, if that is known.
        satisfiable: Option<bool>,
        /// The assignment, as literals.
        assignment: Option<Vec<i64>>,
        /// The solution that it stands for.
        moves: Option<Vec<String>>,
        /// Why the given moves stand for no assignment.
        error: Option<String>,
    }
}

fn read_turns(cuboid: Cuboid, path: &Path, budget: &Budget) -> Result<Vec<Turn>, Error> {
    let (problem, mut turns) = (built_in::cuboid::definition(cuboid).into(), Vec::new());
    let stop =
        MoveList::new(&problem, ListFile::open(path)?, 1, budget)?.each(budget, false, |word| {
            turns.push(cuboid.parse_turn(word)?);
            Ok(budget.check_memory(3 * size_of_val(&turns[..]) as u64)?)
        })?;
    stop.map_or(Ok(turns), Err)
}

impl ReduceAnswer {
    /// Fills in the assignment that some moves stand for.
    fn decode(
        &mut self,
        formula: &Formula,
        reduction: &Reduction,
        moves: &[Turn],
        budget: &Budget,
    ) -> Result<(), Error> {
        match reduction.assignment(moves, budget) {
            Err(antipode_puzzles::Error::Invalid(cause)) => self.error = Some(cause),
            Err(error) => return Err(error.into()),
            Ok(values) if !formula.is_satisfied_by(&values) => {
                return Err(Error::unsound(
                    "a solution within the budget does not satisfy the formula",
                ));
            }
            Ok(values) => {
                let literal =
                    |(value, variable): (bool, i64)| if value { variable } else { -variable };
                self.satisfiable = Some(true);
                self.assignment = Some(values.into_iter().zip(1..).map(literal).collect());
                self.moves =
                    Some(moves.iter().map(|&turn| reduction.cuboid.format_turn(turn)).collect());
            }
        }
        Ok(())
    }

    fn report(&self) -> Report {
        let mut report = Report::new(self.satisfiable != Some(false) && self.error.is_none());
        let summary = format!(
            "A position of {}, to be solved within {}.",
            self.cuboid,
            counted(self.move_budget, "move")
        );
        report.say(
            self.facelets
                .as_ref()
                .map_or(summary.clone(), |text| format!("# {summary}\n{}", text.trim_end())),
        );
        if let (Some(moves), Some(literals)) = (&self.moves, &self.assignment) {
            report.say(format!("Solution: {}", moves.join(" ")));
            report.say(format!(
                "Assignment: {}",
                Vec::from_iter(literals.iter().map(i64::to_string)).join(" ")
            ));
        } else if self.satisfiable == Some(false) {
            report.say("Proved: there is no such solution, so the formula has no Not-All-Equal assignment.");
        }
        report.say_all(self.error.iter().map(|error| format!("Invalid: {error}")));
        report
    }
}

impl Request for ReduceRequest {
    type Outcome = Outcome<ReduceAnswer>;

    fn prepare(self, _: &Registry, budget: &Budget) -> Prepared<Self> {
        let file = Text::read_with_comments(&self.formula, 'c', budget)?;
        let formula = Formula::parse_dimacs(&file.text).at(&file.origin)?;
        let reduction = antipode_cuboids::reduce(&formula, budget).at(&file.origin)?;
        self.out.as_deref().map_or(Ok(()), check_destination).at("--out")?;
        let Reduction { cuboid, move_budget, .. } = reduction;
        let mut moves =
            self.moves_file.map(|path| read_turns(cuboid, &path, budget)).transpose()?;
        job(!self.solve, move |budget| {
            let is_printed = self.out.is_none() && !self.solve && moves.is_none();
            budget.check_memory(12 * cuboid.shape().sticker_count() as u64)?;
            let facelets =
                (is_printed || self.out.is_some()).then(|| reduction.facelets().to_string());
            self.out
                .iter()
                .zip(&facelets)
                .try_for_each(|(path, text)| write_atomically(path, text))?;
            let mut found = ReduceAnswer {
                variables: formula.variables(),
                clauses: formula.clauses().len(),
                n: cuboid.shape().sizes()[0],
                cuboid: built_in::cuboid::spec(cuboid),
                move_budget,
                facelets: facelets.filter(|_| is_printed),
                ..ReduceAnswer::default()
            };
            let mut stopped = None;
            if self.solve {
                let solution = masked::solve_within(
                    cuboid,
                    &reduction.position,
                    &reduction.mask,
                    move_budget,
                    budget,
                );
                match solution.map_err(Error::from) {
                    Ok(Some(solution)) => moves = Some(solution.moves),
                    Ok(None) => found.satisfiable = Some(false),
                    Err(error) if error.status() == Status::Stopped => stopped = Some(error),
                    Err(error) => return Err(error),
                }
            }
            moves.iter().try_for_each(|moves| found.decode(&formula, &reduction, moves, budget))?;
            Ok(found.report().stopped(stopped).with(found))
        })
    }
}
