//! The families that a program knows, and which of them a spec names.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::sync::Arc;

use antipode_games::AnyGame;
use antipode_report::Picture;
use antipode_search::Budget;
use num_bigint::BigUint;

use super::problem::Problem;
use super::spec::{self, Spec};
use crate::error::{Ability, At, Error, Place};
use crate::files::resolved;
use crate::text::Text;

type Build<T> = Box<dyn Fn(&Spec) -> Result<T, Error> + Send + Sync>;

type CountStates = fn(&Spec) -> Result<Bounds, Error>;

/// What is added to every puzzle that a registry builds.
pub(super) type Extras = Arc<dyn Fn(Problem) -> Problem + Send + Sync>;

const PYTHON: &str = "python";

/// The file that a spec such as `coins.py:Coins,most=50` names, and all that follows that.
pub(crate) fn script_of(spec: &str) -> Option<(&str, &str)> {
    let end = spec.find(".py:").or(spec.strip_suffix(".py").map(str::len))?;
    Some(spec.split_at(end + ".py".len()))
}

enum Kind {
    Puzzle(Build<Problem>),
    Game(Build<AnyGame>),
    /// Whichever the class in a script turns out to be.
    Script(Build<Problem>, Build<AnyGame>),
}

/// How many states a puzzle has, and the moves that some of them must therefore need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Bounds {
    /// The count, unless it has too many digits.
    pub states: Option<BigUint>,
    /// Its base-ten logarithm.
    pub log10_states: f64,
    /// Proved: some state needs this many moves.
    pub lower_bound: u128,
    /// Whether that was worked out in integers, and not in logarithms.
    pub is_exact: bool,
}

/// A kind of puzzle or game at any size, with the name by which specs call it.
#[must_use]
pub struct Family {
    pub(crate) name: String,
    pub(crate) example: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) options: Vec<(&'static str, &'static str)>,
    pub(crate) figures: &'static [&'static str],
    pub(crate) files: &'static [(&'static str, &'static str)],
    pub(crate) file_options: &'static [&'static str],
    claims: fn(&Path, &str) -> bool,
    kind: Kind,
    bounds: Option<CountStates>,
    pub(crate) pictures: fn(&str, &str, &str) -> Option<Picture>,
}

impl Family {
    fn new(example: &'static str, summary: &'static str, kind: Kind) -> Self {
        Family {
            name: spec::split(example).0,
            example,
            summary,
            options: Vec::new(),
            figures: &[],
            files: &[],
            file_options: &[],
            claims: |_, _| false,
            kind,
            bounds: None,
            pictures: |_, _, _| None,
        }
    }

    /// A puzzle. `example` is a small spec such as `jugs:8,5,3`, whose first word names the family.
    /// `build` gives a [`Definition`](crate::Definition), and should search nothing.
    pub fn puzzle<P: Into<Problem>>(
        example: &'static str,
        summary: &'static str,
        build: impl Fn(&Spec) -> Result<P, Error> + Send + Sync + 'static,
    ) -> Self {
        Family::new(example, summary, Kind::Puzzle(Box::new(move |spec| Ok(build(spec)?.into()))))
    }

    /// The same for a two-player game.
    pub fn game(
        example: &'static str,
        summary: &'static str,
        build: impl Fn(&Spec) -> Result<AnyGame, Error> + Send + Sync + 'static,
    ) -> Self {
        Family::new(example, summary, Kind::Game(Box::new(build)))
    }

    /// The family of the specs `FILE.py:Class` and `python:NAME`, which reads [`Spec::text`] by itself.
    #[doc(hidden)]
    pub fn python(puzzle: Build<Problem>, game: Build<AnyGame>) -> Self {
        Family::new(PYTHON, "A Python class", Kind::Script(puzzle, game))
    }

    pub(crate) fn is_script(&self) -> bool {
        matches!(self.kind, Kind::Script(..))
    }

    /// Declares an option of its specs. `values` is a list such as `false|true`, whose first is the
    /// default, or else one example of an option that has no default.
    pub fn with_option(mut self, key: &'static str, values: &'static str) -> Self {
        self.options.push((key, values));
        self
    }

    /// Makes it a format of files. `kinds` has an example name and a summary for each kind, and
    /// `claims` tells from its path and its contents whether a file is one. The family reads
    /// [`Spec::text`] by itself, also where that follows its name and a colon.
    pub fn with_files(
        self,
        kinds: &'static [(&'static str, &'static str)],
        claims: fn(&Path, &str) -> bool,
    ) -> Self {
        Family { files: kinds, claims, ..self }
    }

    /// Lets it take some of the options of files: `moves`, `metric`, `pattern` or `chain`.
    pub fn with_file_options(self, names: &'static [&'static str]) -> Self {
        Family { file_options: names, ..self }
    }

    /// Names the JSON fields that its puzzles and solvers add to `solve`, so that an experiment can
    /// `expect` them.
    pub fn with_figures(self, names: &'static [&'static str]) -> Self {
        Family { figures: names, ..self }
    }

    /// For `bounds`: counts the states, also at a size that is too large to build.
    pub fn with_bounds(self, count: fn(&Spec) -> Result<Bounds, Error>) -> Self {
        Family { bounds: Some(count), ..self }
    }

    /// For a game in reports: draws a position, given the spec, the start and the position as they
    /// are written.
    pub fn with_pictures(self, draw: fn(&str, &str, &str) -> Option<Picture>) -> Self {
        Family { pictures: draw, ..self }
    }

    pub(crate) fn is_game(&self) -> bool {
        matches!(self.kind, Kind::Game(_))
    }

    pub(crate) fn reads_files(&self) -> bool {
        !self.files.is_empty()
    }

    pub(crate) fn build_problem(&self, spec: &Spec) -> Result<Arc<Problem>, Error> {
        match &self.kind {
            Kind::Puzzle(build) | Kind::Script(build, _) => {
                let problem = build(spec).map_err(|error| placed(error, spec))?;
                Ok(Arc::new(spec.extras.iter().fold(problem, |problem, add| add(problem))))
            }
            Kind::Game(_) => {
                Err(Error::bad_input("this is a two-player game; use `antipode game`"))
            }
        }
    }

    pub(crate) fn build_game(&self, spec: &Spec) -> Result<AnyGame, Error> {
        match &self.kind {
            Kind::Game(build) | Kind::Script(_, build) => {
                build(spec).map_err(|error| placed(error, spec))
            }
            Kind::Puzzle(_) => Err(Error::bad_input(
                "this is a puzzle for one player; use `antipode solve` or `antipode bfs`",
            )),
        }
    }

    pub(crate) fn count(&self, spec: &Spec) -> Result<Bounds, Error> {
        let count = self.bounds.ok_or(Ability::Bounds).map_err(Error::from);
        count.and_then(|count| count(spec)).map_err(|error| placed(error, spec))
    }
}

/// An error is in the spec or its file, unless the family has named another place.
fn placed(error: Error, spec: &Spec) -> Error {
    match error.places().first() {
        Some(Place::File(_) | Place::Option(_)) => error,
        _ => error.at(&spec.source.origin),
    }
}

/// The families that commands and experiments can name. The default has none, and
/// [`Registry::built_in`] has Antipode's own.
#[derive(Clone, Default)]
pub struct Registry(Vec<Arc<Family>>, Option<Extras>);

// A registry never changes once it is made, and an `Experiment`, which holds one, may cross a panic.
impl UnwindSafe for Registry {}
impl RefUnwindSafe for Registry {}

impl Registry {
    /// Adds a family. It takes the place of any with the same name.
    #[must_use]
    pub fn with(mut self, family: Family) -> Self {
        self.0.retain(|known| known.name != family.name);
        self.0.push(Arc::new(family));
        self
    }

    /// Passes every puzzle that it builds through `add`, which may give it a solver or a heuristic.
    #[must_use]
    pub fn with_extras(self, add: impl Fn(Problem) -> Problem + Send + Sync + 'static) -> Self {
        Registry(self.0, Some(Arc::new(add)))
    }

    /// Those that run no script.
    pub(crate) fn families(&self) -> impl DoubleEndedIterator<Item = &Arc<Family>> {
        self.0.iter().filter(|family| !family.is_script())
    }

    /// The family whose name a spec begins with.
    pub(crate) fn family(&self, spec: &str) -> Option<&Arc<Family>> {
        let name = spec::split(spec).0;
        self.families().find(|family| family.name == name)
    }

    /// Whether a spec is the path of a file, which need not exist.
    pub(crate) fn names_file(&self, spec: &str) -> bool {
        let looks_like_path = spec == "-"
            || script_of(spec).is_some()
            || spec.contains(['/', '\\'])
            || (spec.contains('.') && !spec.contains(':'));
        self.family(spec).is_none()
            && (looks_like_path || resolved(Path::new(spec)).is_ok_and(|path| path.exists()))
    }

    /// The family that a spec or a file is of, and what is said to it.
    pub(crate) fn read(&self, spec: &str, budget: &Budget) -> Result<(Arc<Family>, Spec), Error> {
        let (family, mut spec) = self.find(spec, budget)?;
        spec.extras.clone_from(&self.1);
        Ok((family, spec))
    }

    fn find(&self, spec: &str, budget: &Budget) -> Result<(Arc<Family>, Spec), Error> {
        if self.family(spec).is_none()
            && (script_of(spec).is_some() || spec::split(spec).0 == PYTHON)
        {
            let origin = Place::Spec(spec.to_owned());
            let advice = "this program cannot run Python; install the package with `pip install .` in Antipode's folder, and use its `antipode` or `python -m antipode`";
            let family = self.0.iter().find(|family| family.is_script());
            let family = family.ok_or_else(|| Error::bad_input(advice).at(&origin))?;
            let text = match script_of(spec) {
                Some((file, rest)) => format!("{}{rest}", resolved(Path::new(file))?.display()),
                None => spec.to_owned(),
            };
            return Ok((family.clone(), Spec::unparsed(Text { text, origin }, budget)));
        } else if self.names_file(spec) {
            let (path, file) = (Path::new(spec), Text::read(Path::new(spec), budget)?);
            // A later family may claim some of the files that an earlier one would.
            let family = self.families().rfind(|family| (family.claims)(path, &file.text));
            let family =
                family.ok_or_else(|| Error::bad_input("no family reads this file").at(path))?;
            return Ok((family.clone(), Spec::unparsed(file, budget)));
        }
        let ((name, text), origin) = (spec::split(spec), Place::Spec(spec.to_owned()));
        let family = self.family(spec).ok_or_else(|| {
            let names: Vec<_> = self.families().map(|family| &family.name).collect();
            Error::unknown("family", &name, &names).at(&origin)
        })?;
        let unparsed = Spec::unparsed(Text { text, origin: origin.clone() }, budget);
        Ok((
            family.clone(),
            match family.reads_files() {
                true => unparsed,
                false => unparsed.parsed(family.example, &family.options).at(origin)?,
            },
        ))
    }

    pub(crate) fn problem(&self, spec: &str, budget: &Budget) -> Result<Arc<Problem>, Error> {
        self.read(spec, budget).and_then(|(family, spec)| family.build_problem(&spec))
    }

    pub(crate) fn game(&self, spec: &str, budget: &Budget) -> Result<AnyGame, Error> {
        self.read(spec, budget).and_then(|(family, spec)| family.build_game(&spec))
    }
}
