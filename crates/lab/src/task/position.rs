use std::io::IsTerminal;
use std::path::PathBuf;

use antipode_search::Budget;

use super::endpoints::{Endpoints, Start};
use super::instances::Instance;
use super::puzzle_options::PuzzleOptions;
use super::request::{Output, Prepared, Request, job};
use crate::error::{Ability, At, Error, Status};
use crate::family::{Form, Position, Problem, Registry};
use crate::files::{check_destination, write_atomically};

/// How `position` writes.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum PositionFormat {
    /// A file that --from reads
    Facelets,
    /// The unfolded picture, in colour on a terminal
    Text,
    /// A picture
    Svg,
    /// One line that --from reads
    State,
}

/// `position`: a position, written or drawn.
#[derive(clap::Args, Clone, Debug)]
#[non_exhaustive]
pub struct PositionRequest {
    /// The position, as a start.
    #[command(flatten)]
    pub endpoints: Endpoints,
    /// [default: facelets for a cuboid, and otherwise state]
    #[arg(long, value_enum, ignore_case = true)]
    pub format: Option<PositionFormat>,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// The puzzle.
    #[command(flatten)]
    pub puzzle: PuzzleOptions,
}

impl PositionRequest {
    fn write(&self, problem: &Problem, position: &Position) -> Result<String, Error> {
        let is_coloured = self.out.is_none()
            && std::io::stdout().is_terminal()
            && std::env::var_os("NO_COLOR").is_none();
        let (forms, line) = (&problem.offers.forms, || problem.rules.write(position));
        let form = match self.format {
            Some(PositionFormat::State) if self.endpoints.is_posed => {
                return Err(Error::bad_input("`state` would lose the mask and the budget"))
                    .at("--format");
            }
            Some(PositionFormat::State) => return Ok(line() + "\n"),
            None if forms.is_none() => return Ok(line() + "\n"),
            Some(PositionFormat::Svg) if forms.is_none() => {
                let draw =
                    problem.offers.picture.as_ref().ok_or(Ability::Picture).at("--format")?;
                let too_large = || Error::limit("the position is too large to draw");
                return Ok(draw(position).ok_or_else(too_large)?.svg(&line()));
            }
            Some(PositionFormat::Svg) => Form::Svg,
            Some(PositionFormat::Text) if is_coloured => Form::ColouredText,
            Some(PositionFormat::Text) => Form::Text,
            Some(PositionFormat::Facelets) | None => Form::File,
        };
        forms.as_ref().ok_or(Ability::Forms).at("--format")?(position, form)
    }
}

impl Request for PositionRequest {
    type Outcome = Output;

    fn prepare(mut self, registry: &Registry, budget: &Budget) -> Prepared<Self> {
        if self.endpoints.has_goal() {
            return Err(Error::bad_input("`position` takes a start, and no goal"));
        }
        let problem = self.endpoints.load(&self.puzzle, registry, budget)?;
        self.out.as_deref().map_or(Ok(()), check_destination).at("--out")?;
        let origin = || Start::Given(Instance::new((problem.origin().clone(), true)));
        let start = self.endpoints.optional_start(&problem, budget)?.unwrap_or_else(origin);
        job(true, move |budget| {
            let Instance { position, is_scrambled, .. } = start.instance(&problem, budget)?;
            budget.check_memory(5 * problem.position_bytes)?;
            let text = self.write(&problem, &position)?;
            // The picture of an impossible position helps to find what is wrong with it.
            let is_judged = !is_scrambled && problem.offers.forms.is_some();
            let obstacle = is_judged.then(|| problem.obstacle(&position, problem.origin(), budget));
            let ending = obstacle.transpose()?.flatten().map_or(Ok(()), |reason| {
                Err(Error::new(Status::No, format!("the position is impossible: {reason}")))
            });
            self.out.iter().try_for_each(|path| write_atomically(path, &text))?;
            Ok(Output::text(if self.out.is_none() { text } else { String::new() }, ending))
        })
    }
}
