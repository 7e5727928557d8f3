//! The arguments that name a puzzle: a spec or a file, and the choices that a file leaves open.

use std::path::Path;

use antipode_cuboids::Facelets;
use antipode_puzzles::cuboid;
use antipode_puzzles::file::{Definition, FilePuzzle, Metric};
use antipode_search::Budget;

use crate::error::{At, Error, printable};
use crate::family::{Instance, names_family};
use crate::files::{Text, narrow, resolved};
use crate::subject::Subject;
use crate::subject::cuboid::facelets::{self, is_facelet_file};

/// The start, the goal, and two more while those are compared or printed.
const POSITIONS_HELD: u64 = 4;

#[derive(clap::ValueEnum, Clone, Copy, Debug)]
enum MetricChoice {
    /// Any power of a generator is one move
    #[value(alias = "htm")]
    Half,
    /// A generator or its inverse
    #[value(alias = "qtm")]
    Quarter,
    /// A generator, with no inverse
    Forward,
}

#[derive(clap::Args, Clone, Debug)]
pub(crate) struct PuzzleOptions {
    /// The puzzle: a spec such as hanoi:8 or cube:3, or a puzzle file; see `antipode list`
    pub(crate) spec: String,
    /// The generators, such as U,R2 [default: all but the rotations]
    #[arg(long, value_name = "LIST", help_heading = "Puzzle files")]
    moves: Option<String>,
    /// What counts as one move [default: half; for cycle notation, quarter]
    #[arg(long, value_enum, ignore_case = true, help_heading = "Puzzle files")]
    metric: Option<MetricChoice>,
    /// Take this as solved; it may make pieces alike and ignore twists
    #[arg(long, value_name = "STATE|FILE", help_heading = "Puzzle files")]
    pattern: Option<String>,
}

/// Whether a spec is the path of a file, which need not exist.
pub(crate) fn names_file(spec: &str) -> bool {
    let looks_like_path =
        spec == "-" || spec.contains(['/', '\\']) || (spec.contains('.') && !spec.contains(':'));
    inline_cycles(spec).is_none()
        && !names_family(spec)
        && (looks_like_path || resolved(Path::new(spec)).is_ok_and(|path| path.exists()))
}

fn inline_cycles(spec: &str) -> Option<&str> {
    let (family, generators) = spec.split_once([':', '：'])?;
    narrow(family).trim().eq_ignore_ascii_case("cycles").then_some(generators)
}

impl PuzzleOptions {
    pub(crate) fn load(&self, budget: &Budget) -> Result<Instance, Error> {
        self.load_for_goal(None, budget)
    }

    fn options(&self) -> impl Iterator<Item = String> {
        let metric = self.metric.map(|metric| format!("{metric:?}").to_lowercase());
        let named =
            [("moves", self.moves.clone()), ("metric", metric), ("pattern", self.pattern.clone())];
        named.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value?)))
    }

    /// As they would be typed.
    pub(crate) fn arguments(&self) -> impl Iterator<Item = String> {
        let spec =
            if self.spec.starts_with('-') { format!("./{}", self.spec) } else { self.spec.clone() };
        [spec].into_iter().chain(self.options())
    }

    /// Whether none of its files is standard input or a pipe.
    pub(crate) fn can_be_read_again(&self) -> bool {
        let is_stream = |name: &String| {
            name == "-"
                || resolved(Path::new(name)).is_ok_and(|path| {
                    path.metadata().is_ok_and(|facts| !facts.is_file() && !facts.is_dir())
                })
        };
        ![&self.spec].into_iter().chain(&self.pattern).any(is_stream)
    }

    /// Names the puzzle in one line, with the contents of its files in the place of their folders.
    pub(crate) fn identity(&self) -> String {
        let described = |path: &str| {
            let (name, text) = (
                Path::new(path).file_name()?,
                Text::read(Path::new(path), &Budget::unlimited()).ok()?.text,
            );
            Some(format!(
                "{} (contents {:016x})",
                name.display(),
                xxhash_rust::xxh3::xxh3_64(text.as_bytes())
            ))
        };
        let spec = match self.built_in() {
            Ok(Some(spec)) => narrow(spec).to_lowercase().replace(char::is_whitespace, ""),
            _ => described(&self.spec).unwrap_or_else(|| self.spec.clone()),
        };
        let pattern = self.pattern.as_deref().and_then(described).or(self.pattern.clone());
        let options = PuzzleOptions { pattern, ..self.clone() };
        [spec].into_iter().chain(options.options()).collect::<Vec<_>>().join(" ")
    }

    /// A `goal` that is a KPuzzle pattern, but no position of the puzzle, is taken as `--pattern`.
    pub(crate) fn load_for_goal(
        &self,
        goal: Option<&str>,
        budget: &Budget,
    ) -> Result<Instance, Error> {
        let source = match inline_cycles(&self.spec) {
            Some(generators) => {
                Text::typed(generators, format!("spec `{}`", printable(&self.spec)))
            }
            None if names_file(&self.spec) => Text::read(Path::new(&self.spec), budget)?,
            None => {
                let instance = self.built_in().and_then(|_| Instance::parse(&self.spec))?;
                if let Instance::Cuboid(cuboid) = &instance {
                    budget.check_memory(POSITIONS_HELD * cuboid.position_bytes())?;
                }
                return Ok(instance);
            }
        };
        if is_facelet_file(&source.text) {
            let spec = facelets::spec(
                Facelets::parse(&source.text).at(&source.origin)?.cuboid(cuboid::Metric::Slice),
            );
            return Err(Error::bad_input(format!(
                "this is a position, not a puzzle; give it as `{spec} --from FILE`"
            ))
            .at(source.origin));
        }
        let mut definition = Definition::parse(&source.text).at(&source.origin)?;
        let goal = goal
            .filter(|_| self.pattern.is_none())
            .map(|goal| Text::typed_or_read(goal, "--to", budget));
        let is_pattern = |goal: &Text| {
            goal.text.trim_start().starts_with('{') && !definition.has_position(&goal.text)
        };
        let pattern =
            self.pattern.as_ref().map(|pattern| Text::typed_or_read(pattern, "--pattern", budget));
        if let Some(pattern) = pattern.transpose()?.or(goal.transpose()?.filter(is_pattern)) {
            definition = definition.with_pattern(&pattern.text).at(&pattern.origin)?;
        }
        let metric = self
            .metric
            .map(|choice| [Metric::Half, Metric::Quarter, Metric::Forward][choice as usize]);
        let puzzle =
            FilePuzzle::new(definition, self.moves.as_deref().map(narrow).as_deref(), metric);
        Ok(Instance::File(puzzle.at(if self.moves.is_some() {
            "--moves"
        } else {
            &source.origin
        })?))
    }

    /// The spec, if it names no file and lists no generators.
    pub(crate) fn built_in(&self) -> Result<Option<&str>, Error> {
        if inline_cycles(&self.spec).is_some() || names_file(&self.spec) {
            return Ok(None);
        }
        let given = [
            ("--moves", self.moves.is_some()),
            ("--metric", self.metric.is_some()),
            ("--pattern", self.pattern.is_some()),
        ];
        match given.into_iter().find(|(_, is_given)| *is_given) {
            Some((option, _)) => Err(Error::bad_input(format!(
                "{option} is for puzzle files; a family's options are part of its spec, as in `cube:3,metric=qtm`"
            ))),
            None => Ok(Some(&self.spec)),
        }
    }
}
