//! `bfs`: the layers around some states.

mod antipodes;
mod by_cost;
mod outcome;
mod plan;
mod workers;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use antipode_search::Budget;
use antipode_search::bfs::{Census, Checkpoint, Engine, Facilities, Failure, Options, Refusal};
use antipode_search::pattern::Cache;

pub use outcome::BfsAnswer;
pub use plan::Needs;
pub use workers::Workers;

use super::endpoints;
use super::puzzle_options::PuzzleOptions;
use super::request::{Prepared, Request, job, option_words};
use crate::error::{Ability, At, Cause, Error, Status};
use crate::family::{Position, Problem, Registry, Space};
use crate::files::check_destination;
use crate::limits::{format_bytes, format_log10, parse_duration, too_large};
use crate::report::Outcome;
use workers::Team;

const CHECKPOINT_EVERY: Duration = Duration::from_secs(600);

/// How `bfs` holds the states.
#[derive(clap::ValueEnum, Clone, Copy, Debug)]
#[non_exhaustive]
pub enum EngineChoice {
    /// The fastest that fits in memory
    Auto,
    /// A hash table of the states that it reaches
    Hash,
    /// Two bits for each state
    Bitmap,
    /// Moves on whole blocks of states
    Block,
    /// Sorted layers of packed states, in memory or on disk
    Frontier,
}

/// `bfs`: the layers around some states.
#[derive(clap::Args, Clone, Debug)]
#[non_exhaustive]
pub struct BfsRequest {
    /// Start here; of several, from the nearest [default: the puzzle's start, or else its solved
    /// state; for a PSVN file, count the moves to its goals]
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    pub from: Vec<String>,
    /// Count the states by their least cost, and not by their fewest moves
    #[arg(long, conflicts_with_all = ["max_depth", "engine", "checkpoint", "scratch", "plan", "processes", "hosts"])]
    pub by_cost: bool,
    /// Stop after this layer
    #[arg(long, value_name = "D")]
    pub max_depth: Option<u64>,
    /// All give the same counts
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    pub engine: EngineChoice,
    /// Store every state, not one of each symmetry class
    #[arg(long)]
    pub no_symmetry: bool,
    /// Write every one of the farthest states to this file, one on each line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["by_cost", "max_depth", "checkpoint", "plan", "processes", "hosts"])]
    pub antipodes_file: Option<PathBuf>,
    /// Save the search in this folder, and go on from what is there
    #[arg(long, value_name = "DIR", help_heading = "Long searches")]
    pub checkpoint: Option<PathBuf>,
    /// The least time between two saves [default: 10m]
    #[arg(long, value_name = "TIME", requires = "checkpoint", value_parser = parse_duration, help_heading = "Long searches")]
    pub checkpoint_every: Option<Duration>,
    /// Where states go that do not fit in memory [default: the checkpoint's folder, or the cache]
    #[arg(long, value_name = "DIR", help_heading = "Long searches")]
    pub scratch: Option<PathBuf>,
    /// Print the memory, disk, traffic and time that the search would need, and do not run it
    #[arg(long, help_heading = "Long searches")]
    pub plan: bool,
    /// The machines to plan for, each with these --threads and this --memory [default: 1]
    #[arg(long, value_name = "N", requires = "plan", help_heading = "Long searches", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub machines: Option<u16>,
    /// The other processes that share the search.
    #[command(flatten)]
    pub workers: Workers,
    /// The puzzle.
    #[command(flatten)]
    pub puzzle: PuzzleOptions,
}

/// Runs a search on the fastest engine, and words any refusal.
pub(super) fn count_layers(
    space: &dyn Space,
    starts: &[Position],
    budget: &Budget,
    advice: &str,
) -> Result<Census<Position>, Error> {
    let census = space.layers(starts, Options::default(), &Facilities::default(), budget);
    census.map_err(|failure| explain(space, failure, Ability::Rank, budget, advice))
}

/// `wanted` is what the engine that was asked for needs.
fn explain(
    space: &dyn Space,
    failure: Failure,
    wanted: Ability,
    budget: &Budget,
    advice: &str,
) -> Error {
    let size = space.size();
    match failure {
        Failure::Refused(Refusal::Memory { log10_bytes }) => Error::limit(too_large(
            size.log10_states,
            log10_bytes,
            &budget.less(size.bytes),
            advice,
        )),
        Failure::Refused(Refusal::Stopped(stop)) => stop.into(),
        Failure::Refused(_) => wanted.into(),
        Failure::NoDisk { needed, free } => Error::limit(format!(
            "refused at the disk limit: up to {} states do not fit in memory, and would need about {} of disk where {} is free beyond a margin of 256 MiB; try --scratch DIR, --max-depth or more --memory, or see --plan",
            format_log10(size.log10_states.unwrap_or_default()),
            format_bytes(needed as f64),
            if free == 0 { "nothing".to_owned() } else { format_bytes(free as f64) }
        )),
        Failure::Checkpoint(cause) => Error::bad_input(cause).at("--checkpoint"),
        other => Cause::Machine(other.to_string()).into(),
    }
}

impl Request for BfsRequest {
    type Outcome = Outcome<BfsAnswer>;

    fn prepare(self, registry: &Registry, budget: &Budget) -> Prepared<Self> {
        let problem = self.puzzle.load(registry, budget)?;
        let given =
            self.from.iter().map(|text| Ok(endpoints::position(&problem, text, budget)?.position));
        let given: Vec<_> = given.collect::<Result<_, Error>>()?;
        let reverse = problem.offers.reversed.as_ref().filter(|_| given.is_empty());
        reverse.map_or(Ok(()), |_| problem.check_goals())?;
        let searched = reverse.map_or(Ok(problem.clone()), |reverse| reverse().map(Arc::new))?;
        let team = self.workers.team(budget)?;
        let is_other_engine = matches!(self.engine, EngineChoice::Hash | EngineChoice::Bitmap);
        let is_saved_or_shared = team.is_some() || self.checkpoint.is_some();
        if team.is_some() && is_other_engine {
            return Err(Error::bad_input("only the block and frontier engines share a search")
                .at("--engine"));
        } else if is_saved_or_shared && !self.puzzle.can_be_read_again() {
            return Err(Error::bad_input(
                "a search that is saved or shared cannot read its puzzle from standard input or a pipe; name a file",
            ));
        } else if self.plan && is_other_engine {
            return Err(
                Error::bad_input("only the block and frontier engines have a plan").at("--engine")
            );
        } else if let Some(file) = self.scratch.as_ref().filter(|path| path.is_file()) {
            return Err(
                Error::bad_input(format!("{} is not a folder", file.display())).at("--scratch")
            );
        }
        self.antipodes_file.as_deref().map_or(Ok(()), check_destination).at("--antipodes-file")?;
        let mut search = is_saved_or_shared
            .then(|| self.puzzle.identity(registry))
            .transpose()?
            .unwrap_or_default();
        search.extend(given.iter().map(|start| format!(" --from {}", problem.rules.write(start))));
        search.extend(self.no_symmetry.then_some(" --no-symmetry"));
        job(problem.is_small(6.5) && team.is_none(), move |budget| {
            let space = &*searched.space(budget)?;
            let origin = outcome::Origin::of(&problem, &given);
            let starts = match (given.is_empty(), &problem.offers.reversed) {
                (true, Some(_)) => problem.origins(budget)?,
                (true, None) => vec![problem.origin().clone()],
                _ => given,
            };
            if self.by_cost {
                return by_cost::count(space, &starts, problem.has_costs, budget);
            } else if starts.len() > 1 && matches!(self.engine, EngineChoice::Block) {
                return Err(Error::bad_input("the block engine takes only one start"));
            } else if self.plan {
                let machines = self.machines.map(usize::from).or(team.map(|team| team.count()));
                let (needs, report) =
                    plan::forecast(space, &starts, self.options(), machines.unwrap_or(1), budget)?;
                return Ok(report.with(BfsAnswer { plan: Some(needs), ..Default::default() }));
            }
            let mut options = self.options();
            options.most_antipodes =
                self.antipodes_file.as_ref().map(|_| antipodes::most(&problem, budget));
            let left = budget.less(16 * options.most_antipodes.unwrap_or(0));
            match self.search(space, (&starts, options), search, team, &left) {
                Ok(mut census) => {
                    let path = self.antipodes_file.as_deref();
                    let written = path
                        .map(|path| antipodes::write(&problem, &mut census.layers, path, budget));
                    let mut outcome = outcome::tell(&problem, origin, census, space.size().bytes);
                    match written.transpose() {
                        Ok(line) => outcome.report.say_all(line.flatten()),
                        Err(cause) => outcome.report = outcome.report.stopped(Some(cause)),
                    }
                    Ok(outcome)
                }
                Err(cause) if cause.status() == Status::Stopped => {
                    Ok(outcome::refusal(space, &starts, self.max_depth, cause, budget))
                }
                Err(error) => Err(error),
            }
        })
    }
}

impl BfsRequest {
    /// The processes that it starts on this machine, itself included.
    pub(super) fn processes(&self) -> usize {
        self.workers.processes.filter(|_| !self.plan).map_or(1, usize::from)
    }

    /// The command line of the same search, without its workers and its limits.
    fn arguments(&self) -> Result<Vec<OsString>, Error> {
        let named = [
            ("--max-depth=", self.max_depth.map(|depth| depth.to_string().into())),
            ("--no-symmetry", self.no_symmetry.then(OsString::new)),
            ("--checkpoint=", self.checkpoint.clone().map(OsString::from)),
            ("--scratch=", self.scratch.clone().map(OsString::from)),
            ("--engine=", self.options().engine.map(|engine| engine.to_string().into())),
        ];
        let starts = self.from.iter().map(|start| ("--from=", Some(start.into())));
        let options = starts.chain(named).filter_map(|(name, value)| {
            Some([name.into(), value?].into_iter().collect::<OsString>())
        });
        let folder = if self.puzzle.spec.starts_with('-') { "./" } else { "" };
        let puzzle = [
            vec!["bfs".into(), format!("{folder}{}", self.puzzle.spec)],
            option_words(&self.puzzle)?,
        ];
        Ok(puzzle.concat().into_iter().map(OsString::from).chain(options).collect())
    }

    /// `search` names what is searched.
    fn search(
        &self,
        space: &dyn Space,
        (starts, options): (&[Position], Options),
        search: String,
        team: Option<Team>,
        budget: &Budget,
    ) -> Result<Census<Position>, Error> {
        let mut facilities = Facilities::default();
        let every = self.checkpoint_every.unwrap_or(CHECKPOINT_EVERY);
        facilities.checkpoint = self.checkpoint.clone().map(|folder| Checkpoint {
            folder,
            every,
            search: search.clone(),
        });
        let cache = || Cache::for_user().scratch();
        facilities.scratch =
            Some(self.scratch.clone().or(self.checkpoint.clone()).unwrap_or_else(cache));
        let Some(team) = team else {
            let advice = match self.max_depth {
                None => "try --max-depth, a smaller size or more --memory",
                Some(_)
                    if self.checkpoint.is_some() && matches!(self.engine, EngineChoice::Auto) =>
                {
                    "raise --memory to go on from this checkpoint"
                }
                Some(_) => {
                    "try --engine frontier, which holds only the last layers that it reaches"
                }
            };
            let census = space.layers(starts, options, &facilities, budget);
            return census
                .map_err(|failure| explain(space, failure, self.wanted(), budget, advice));
        };
        let depth = self.max_depth.map(|depth| format!(" --max-depth {depth}")).unwrap_or_default();
        let engine =
            self.options().engine.map(|engine| format!(" --engine {engine}")).unwrap_or_default();
        let shared = format!(
            "{search}{depth}{engine}{}",
            if self.checkpoint.is_some() { " --checkpoint" } else { "" }
        );
        let (cluster, mut followers) = team.join(&shared, &self.arguments()?, budget)?;
        facilities.peers = Some(&cluster);
        let own = budget.clone().with_second_cancel_flag(cluster.loss_flag());
        let failure = match space.layers(starts, options, &facilities, &own) {
            Ok(census) => {
                cluster.leave();
                return Ok(census);
            }
            Err(failure) => failure,
        };
        match (cluster.loss(), &failure) {
            (Some(loss), Failure::Machine(_) | Failure::Refused(Refusal::Stopped(_))) => {
                // The others meet the same limit, and one of them is first.
                budget.check()?;
                let said = followers.last_words();
                if let Some(limit) = said.as_ref().filter(|_| followers.met_a_limit()) {
                    return Err(Error::limit(limit.clone()));
                }
                let said =
                    said.map(|words| format!(", after it said: {words}")).unwrap_or_default();
                let advice = if self.checkpoint.is_some() {
                    "the same command goes on from the last checkpoint"
                } else {
                    "with --checkpoint, a search can go on after this"
                };
                Err(Cause::Machine(format!("{loss}{said}; {advice}")).into())
            }
            _ => Err(explain(
                space,
                failure,
                self.wanted(),
                &own,
                "that is for each worker, so try more of them, or one alone, which can use the disk",
            )),
        }
    }

    /// The bytes that it will take, if it counts every state in bits.
    pub(super) fn log10_memory(
        &self,
        problem: &Problem,
        space: &dyn Space,
        budget: &Budget,
    ) -> Option<f64> {
        if self.max_depth.is_some()
            || self.by_cost
            || matches!(self.engine, EngineChoice::Hash | EngineChoice::Frontier)
        {
            return None;
        }
        let mut options = self.options();
        (options.engine, options.max_depth) = (options.engine.or(Some(Engine::Block)), Some(0));
        match space.layers(
            std::slice::from_ref(problem.origin()),
            options,
            &Facilities::default(),
            budget,
        ) {
            Ok(census) => {
                census.estimated_memory.map(|own| ((own + space.size().bytes) as f64).log10())
            }
            Err(Failure::Refused(Refusal::Memory { log10_bytes })) => Some(log10_bytes),
            Err(_) => None,
        }
    }

    /// What the engine needs of the puzzle.
    fn wanted(&self) -> Ability {
        match self.engine {
            EngineChoice::Frontier => Ability::Packing,
            EngineChoice::Block => Ability::Blocks,
            _ if self.workers.processes.is_some() || self.workers.hosts.is_some() => {
                Ability::Packing
            }
            _ => Ability::Rank,
        }
    }

    fn options(&self) -> Options {
        let mut options = Options::default();
        options.max_depth = self.max_depth;
        options.no_symmetry = self.no_symmetry;
        options.engine = match self.engine {
            EngineChoice::Auto => None,
            EngineChoice::Hash => Some(Engine::Hash),
            EngineChoice::Bitmap => Some(Engine::Bitmap),
            EngineChoice::Block => Some(Engine::Block),
            EngineChoice::Frontier => Some(Engine::Frontier),
        };
        options
    }
}
