//! The arguments that name a puzzle: a spec or a file, and the choices that a file leaves open.

use std::path::Path;
use std::sync::Arc;

use antipode_search::Budget;
use clap::ValueEnum;

use super::request::option_words;
use crate::error::Error;
use crate::family::{Family, Problem, Registry, Spec};
use crate::files::{narrow, resolved};
use crate::text::Text;

/// What counts as one move of a puzzle file.
#[derive(ValueEnum, Clone, Copy, Debug, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MetricChoice {
    /// Any power of a generator is one move
    #[value(alias = "htm")]
    Half,
    /// A generator or its inverse
    #[value(alias = "qtm")]
    Quarter,
    /// A generator, with no inverse
    Forward,
}

/// The puzzle of a request.
#[derive(clap::Args, Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct PuzzleOptions {
    /// A spec such as hanoi:8 or cube:3, or a file; see `antipode list`
    #[serde(skip)]
    pub spec: String,
    /// The generators, such as U,R2; also of a cuboid [default: all but the rotations]
    #[arg(long, value_name = "LIST", help_heading = "Puzzle files")]
    pub moves: Option<String>,
    /// What counts as one move [default: half; for cycle notation, quarter]
    #[arg(long, value_enum, ignore_case = true, help_heading = "Puzzle files")]
    pub metric: Option<MetricChoice>,
    /// Take this as solved; it may make pieces alike and ignore twists
    #[arg(long, value_name = "STATE|FILE", help_heading = "Puzzle files")]
    pub pattern: Option<String>,
    /// For `phases`: subgroups to pass through, as in 'U,D,R2,L2,F2,B2; U2,D2,R2,L2,F2,B2'
    #[arg(long, value_name = "LISTS", help_heading = "Puzzle files")]
    pub chain: Option<String>,
    /// For a PSVN file: the abstractions to build tables of, as in 'project 1 2 | map 9 5 6 7'
    #[arg(long, value_name = "TEXT|FILE", help_heading = "Puzzle files")]
    pub abstraction: Option<String>,
}

impl PuzzleOptions {
    pub(super) fn load(&self, registry: &Registry, budget: &Budget) -> Result<Arc<Problem>, Error> {
        self.read(registry, None, budget).and_then(|(family, spec)| family.build_problem(&spec))
    }

    /// The family, and all that is said to it. A file's `goal` may stand for a pattern.
    pub(super) fn read(
        &self,
        registry: &Registry,
        goal: Option<&str>,
        budget: &Budget,
    ) -> Result<(Arc<Family>, Spec), Error> {
        let (family, mut spec) = registry.read(&self.spec, budget)?;
        let words = option_words(self)?;
        let mut given = words.iter().filter_map(|word| word.split('=').next());
        if let Some(option) =
            given.find(|name| !family.reads_files() && !family.file_options.contains(&&name[2..]))
        {
            return Err(Error::bad_input(format!(
                "{option} is for puzzle files; a family's options are part of its spec, as in `cube:3,metric=qtm`"
            )));
        }
        let metric = self.metric.and_then(|metric| metric.to_possible_value());
        spec.options.extend(metric.map(|metric| ("metric".into(), metric.get_name().into())));
        spec.options.extend(self.moves.as_ref().map(|moves| ("moves".into(), narrow(moves))));
        spec.options.extend(self.chain.as_ref().map(|chain| ("chain".into(), narrow(chain))));
        let read = |value: Option<&str>, option| {
            value.map(|value| Text::typed_or_read(value, option, budget)).transpose()
        };
        spec.pattern = read(self.pattern.as_deref(), "--pattern")?;
        let abstraction = read(self.abstraction.as_deref(), "--abstraction")?;
        spec.options.extend(abstraction.map(|named| ("abstraction".into(), named.text)));
        spec.goal = read(goal.filter(|_| self.pattern.is_none() && family.reads_files()), "--to")?;
        Ok((family, spec))
    }

    /// Whether none of its files is standard input or a pipe.
    pub(super) fn can_be_read_again(&self) -> bool {
        let is_stream = |name: &String| {
            name == "-"
                || resolved(Path::new(name)).is_ok_and(|path| {
                    path.metadata().is_ok_and(|facts| !facts.is_file() && !facts.is_dir())
                })
        };
        ![&self.spec].into_iter().chain(&self.pattern).any(is_stream)
    }

    /// Names the puzzle in one line, with the contents of its files in the place of their folders.
    pub(super) fn identity(&self, registry: &Registry) -> Result<String, Error> {
        let described = |path: &str| {
            let text = Text::read(Path::new(path), &Budget::unlimited()).ok()?.text;
            let hash = xxhash_rust::xxh3::xxh3_64(text.as_bytes());
            Some(format!("{} (contents {hash:016x})", Path::new(path).file_name()?.display()))
        };
        let spec = match registry.family(&self.spec).is_some_and(|family| !family.reads_files()) {
            true => narrow(&self.spec).to_lowercase().replace(char::is_whitespace, ""),
            false => described(&self.spec).unwrap_or_else(|| self.spec.clone()),
        };
        let pattern = self.pattern.as_deref().and_then(described).or(self.pattern.clone());
        Ok([vec![spec], option_words(&PuzzleOptions { pattern, ..self.clone() })?]
            .concat()
            .join(" "))
    }
}
