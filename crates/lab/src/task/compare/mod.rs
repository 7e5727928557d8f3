//! `compare`: a solver or a program against the true optimum, on every instance or on a sample.

mod answer;
mod instances;
mod options;
mod program;
mod solver;
mod tally;
mod walks;

use antipode_search::Budget;

pub use answer::{CompareAnswer, Counterexample};
pub use options::CompareRequest;

use super::request::{Prepared, Request, job};
use crate::error::{At, Error};
use crate::family::{Registry, Space};
use crate::files::check_destination;
use crate::report::Outcome;

impl CompareRequest {
    /// The bytes that it will take, if it goes through every instance.
    pub(super) fn log10_memory(&self, space: &dyn Space) -> Option<f64> {
        space.size().log10_explored(instances::SWEEP_BYTES).filter(|_| self.sample.is_none())
    }
}

impl Request for CompareRequest {
    type Outcome = Outcome<CompareAnswer>;

    fn prepare(self, registry: &Registry, budget: &Budget) -> Prepared<Self> {
        let problem = self.puzzle.load(registry, budget)?;
        problem.check_goals()?;
        self.counterexample_file
            .as_deref()
            .map_or(Ok(()), check_destination)
            .at("--counterexample-file")?;
        match (&self.solver, &self.command) {
            (Some(name), None) => {
                let tuning = solver::checked(&self, &problem, name, budget)?;
                job(problem.is_small(2.5), move |budget| {
                    solver::compare(&self, &problem, &tuning, budget)
                })
            }
            (None, Some(command)) => {
                let (program, registry) =
                    (program::checked(&self, &problem, command, budget)?, registry.clone());
                job(false, move |budget| {
                    program::compare(&self, &registry, &problem, &program, budget)
                })
            }
            _ => Err(Error::bad_input("give either --solver or --command")),
        }
    }
}
