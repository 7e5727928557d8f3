use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use antipode_cuboids::{Facelets, Verdict, check};
use antipode_search::Budget;

use super::endpoints::{Endpoints, Start};
use super::instances::Instance;
use super::masked::Masked;
use super::{Job, Output};
use crate::error::{At, Error, Status};
use crate::family::{self, PuzzleTask};
use crate::files::{check_destination, write_atomically};
use crate::puzzle_options::PuzzleOptions;
use crate::subject::Subject;

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
enum Format {
    /// A file that --from reads
    Facelets,
    /// The unfolded picture, in colour on a terminal
    Text,
    /// The unfolded picture
    Svg,
    /// One line that --from reads
    State,
}

#[derive(clap::Args, Clone, Debug)]
pub struct Position {
    #[command(flatten)]
    endpoints: Endpoints,
    /// [default: facelets for a cuboid; other puzzles have only state]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    puzzle: PuzzleOptions,
}

/// Writes the text to the file, or else prints it, and then ends as told.
fn deliver(text: String, out: Option<&Path>, ending: Result<(), Error>) -> Result<Output, Error> {
    out.iter().try_for_each(|path| write_atomically(path, &text))?;
    let printed = if out.is_none() { text } else { String::new() };
    Ok(Output::Text(Box::new(move |out| out.write_all(printed.as_bytes()).map(|()| ending))))
}

impl PuzzleTask for Position {
    fn prepare<S: Subject>(self, subject: S, budget: &Budget) -> Result<Job, Error> {
        if self.format.is_some_and(|format| format != Format::State) {
            return Err(Error::bad_input("--format: only a cuboid has facelets and pictures"));
        }
        let start = self.endpoints.optional_start(&subject, budget)?;
        let work = move |budget: &Budget| {
            let start = start.map(|start| start.instance(&subject, budget)).transpose()?;
            let position = start.map_or_else(|| subject.origin(), |start| start.position);
            deliver(subject.write_position(&position) + "\n", self.out.as_deref(), Ok(()))
        };
        Ok(Job { is_light: true, work: Box::new(work) })
    }
}

impl Position {
    pub(super) fn prepare(self, budget: &Budget) -> Result<Job, Error> {
        let instance = self.puzzle.load(budget)?;
        if self.endpoints.has_goal() {
            return Err(Error::bad_input("`position` takes a start, and no goal"));
        }
        self.out.as_deref().map_or(Ok(()), check_destination).at("--out")?;
        let family::Instance::Cuboid(cuboid) = instance else {
            return instance.prepare(self, budget);
        };
        let masked = Masked::find(&instance, &self.endpoints, budget)?;
        if masked.is_some() && self.format == Some(Format::State) {
            return Err(Error::bad_input("--format: `state` would lose the mask and the budget"));
        }
        let given = |position, is_scrambled| Start::Given(Instance::new((position, is_scrambled)));
        let start = match &masked {
            Some(masked) => given(masked.position.clone(), false),
            None => self
                .endpoints
                .optional_start(&cuboid, budget)?
                .unwrap_or_else(|| given(cuboid.solved(), true)),
        };
        let work = move |budget: &Budget| {
            let Instance { position, is_scrambled, .. } = start.instance(&cuboid, budget)?;
            budget.check_memory(5 * cuboid.shape().sticker_count() as u64)?;
            let verdict =
                if is_scrambled { Verdict::Solvable } else { check(cuboid, &position, budget)? };
            let mut facelets = Facelets::new(cuboid, &position);
            if let Some(Masked { mask, move_budget, .. }) = masked {
                facelets = facelets.with_mask(mask)?;
                facelets.move_budget = move_budget;
            }
            let is_coloured = self.out.is_none()
                && std::io::stdout().is_terminal()
                && std::env::var_os("NO_COLOR").is_none();
            let text = match self.format.unwrap_or(Format::Facelets) {
                Format::Facelets => facelets.to_string(),
                Format::Text => facelets.draw_text(is_coloured)?,
                Format::Svg => facelets.draw_svg()?,
                Format::State => cuboid.format_position(&position) + "\n",
            };
            // The picture of an impossible position helps to find what is wrong with it.
            let ending = match verdict {
                Verdict::Impossible(violation) => {
                    Err(Error::new(Status::No, format!("the position is impossible: {violation}")))
                }
                _ => Ok(()),
            };
            deliver(text, self.out.as_deref(), ending)
        };
        Ok(Job { is_light: true, work: Box::new(work) })
    }
}
