//! `bfs`: the layers around one state.

mod outcome;
mod plan;
mod workers;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use antipode_search::Budget;
use antipode_search::bfs::{
    self, Census, Checkpoint, Engine, Facilities, Failure, Options, Refusal, Tiered,
};
use antipode_search::pattern::Cache;

use super::{Job, is_small, too_large};
use crate::error::{Error, Status};
use crate::family::PuzzleTask;
use crate::limits::{format_bytes, format_log10, parse_duration};
use crate::puzzle_options::PuzzleOptions;
use crate::subject::Subject;
use workers::{Team, Workers};

pub(super) const FIELDS: &[&str] = &[
    "layers",
    "states",
    "complete",
    "eccentricity",
    "antipode_count",
    "antipodes",
    "engine",
    "estimated_memory",
    "block_traffic",
    "resumed_from_depth",
    "checkpoint_seconds",
    "scratch_bytes",
    "disk_traffic",
    "network_traffic",
    "stopped",
];

const CHECKPOINT_EVERY: Duration = Duration::from_secs(600);

#[derive(clap::ValueEnum, Clone, Copy, Debug)]
enum EngineChoice {
    Auto,
    Hash,
    Bitmap,
    Block,
}

#[derive(clap::Args, Clone, Debug)]
pub struct Bfs {
    /// Start here [default: solved, or Hanoi's tower on A]
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    from: Option<String>,
    /// Stop after this layer
    #[arg(long, value_name = "D")]
    max_depth: Option<u64>,
    /// All give the same counts; auto takes the fastest that fits in memory
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    engine: EngineChoice,
    /// Store every block, not one of each symmetry class
    #[arg(long)]
    no_symmetry: bool,
    /// Save the search in this folder, and go on from what is there
    #[arg(long, value_name = "DIR", help_heading = "Long searches")]
    checkpoint: Option<PathBuf>,
    /// The least time between two saves [default: 10m]
    #[arg(long, value_name = "TIME", requires = "checkpoint", value_parser = parse_duration, help_heading = "Long searches")]
    checkpoint_every: Option<Duration>,
    /// Where blocks go that do not fit in memory [default: the checkpoint's folder, or the cache]
    #[arg(long, value_name = "DIR", help_heading = "Long searches")]
    scratch: Option<PathBuf>,
    /// Print the memory, disk, traffic and time that the whole search would need, and do not run it
    #[arg(long, help_heading = "Long searches")]
    plan: bool,
    /// The machines to plan for, each with these --threads and this --memory [default: 1]
    #[arg(long, value_name = "N", requires = "plan", help_heading = "Long searches", value_parser = clap::value_parser!(u16).range(1..=1024))]
    machines: Option<u16>,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    pub(super) puzzle: PuzzleOptions,
}

/// Runs a search, and words any refusal.
pub(super) fn count_layers<P: Tiered>(
    graph: &P,
    start: &P::State,
    options: Options,
    budget: &Budget,
    advice: &str,
) -> Result<Census<P::State>, Error> {
    bfs::auto(graph, start, options, budget)
        .map_err(|refusal| explain(graph, refusal.into(), budget, advice))
}

fn explain(graph: &impl Tiered, failure: Failure, budget: &Budget, advice: &str) -> Error {
    match failure {
        Failure::Refused(Refusal::Memory { log10_bytes }) => {
            too_large(graph.log10_states(), log10_bytes, budget, advice)
        }
        Failure::Refused(Refusal::Stopped(stop)) => stop.into(),
        Failure::Refused(_) => Error::bad_input(
            "this puzzle does not support that engine; try --engine auto, in one process",
        ),
        Failure::NoDisk { needed, free } => Error::limit(format!(
            "refused at the disk limit: up to {} states do not fit in memory, and would need about {} of disk where {} is free beyond a margin of 256 MiB; try --scratch DIR, --max-depth or more --memory, or see --plan",
            format_log10(graph.log10_states()),
            format_bytes(needed as f64),
            if free == 0 { "nothing".to_owned() } else { format_bytes(free as f64) }
        )),
        Failure::Checkpoint(cause) => Error::bad_input(format!("--checkpoint: {cause}")),
        other => Error::new(Status::MachineFailed, other.to_string()),
    }
}

impl PuzzleTask for Bfs {
    fn prepare<S: Subject>(self, subject: S, budget: &Budget) -> Result<Job, Error> {
        let start = match &self.from {
            Some(text) => super::endpoints::position(&subject, text, budget)?.position,
            None => subject.origin(),
        };
        let team = self.workers.team(budget)?;
        let is_other_engine = !matches!(self.engine, EngineChoice::Auto | EngineChoice::Block);
        let is_saved_or_shared = team.is_some() || self.checkpoint.is_some();
        if team.is_some() && is_other_engine {
            return Err(Error::bad_input("--engine: only the block engine shares a search"));
        } else if is_saved_or_shared && !self.puzzle.can_be_read_again() {
            return Err(Error::bad_input(
                "a search that is saved or shared cannot read its puzzle from standard input or a pipe; name a file",
            ));
        } else if self.plan && is_other_engine {
            return Err(Error::bad_input("--engine: only the block engine has a plan"));
        } else if let Some(file) = self.scratch.as_ref().filter(|path| path.is_file()) {
            return Err(Error::bad_input(format!("--scratch: {} is not a folder", file.display())));
        }
        let from =
            self.from.as_ref().map(|_| format!(" --from {}", subject.write_position(&start)));
        let symmetry = if self.no_symmetry { " --no-symmetry" } else { "" };
        let puzzle = is_saved_or_shared.then(|| self.puzzle.identity());
        let search =
            format!("{}{}{symmetry}", puzzle.unwrap_or_default(), from.unwrap_or_default());
        Ok(Job::report(is_small(&subject, 6.5) && team.is_none(), move |budget| {
            let (graph, bytes) = subject.graph(budget)?;
            let state = subject.state(&graph, &start);
            if self.plan {
                let machines = self.machines.map(usize::from).or(team.map(|team| team.count()));
                return plan::report(
                    &graph,
                    &state,
                    !self.no_symmetry,
                    machines.unwrap_or(1),
                    &budget.less(bytes),
                );
            }
            let census = self.search(&graph, &state, search, team, (budget, bytes));
            let write = |state: &_| subject.write_position(&subject.position(&graph, state));
            // Only a puzzle with a solved state has a God's number.
            let from_solved =
                subject.default_start().is_none() && subject.is_same(&start, &subject.goal());
            match census {
                Ok(census) => Ok(outcome::report(census, bytes, from_solved, write)),
                Err(cause) if cause.status() == Status::Stopped => {
                    Ok(outcome::refusal(&graph, &state, self.max_depth, cause, &budget.less(bytes)))
                }
                Err(error) => Err(error),
            }
        }))
    }
}

impl Bfs {
    /// The processes that it starts on this machine, itself included.
    pub(super) fn processes(&self) -> usize {
        self.workers.processes.filter(|_| !self.plan).map_or(1, usize::from)
    }

    /// The command line of the same search, without its workers and its limits.
    fn arguments(&self) -> Vec<OsString> {
        let named = [
            ("--from=", self.from.clone().map(OsString::from)),
            ("--max-depth=", self.max_depth.map(|depth| depth.to_string().into())),
            ("--no-symmetry", self.no_symmetry.then(OsString::new)),
            ("--checkpoint=", self.checkpoint.clone().map(OsString::from)),
        ];
        let options = named.into_iter().filter_map(|(name, value)| {
            Some([name.into(), value?].into_iter().collect::<OsString>())
        });
        ["bfs".to_owned()]
            .into_iter()
            .chain(self.puzzle.arguments())
            .map(OsString::from)
            .chain(options)
            .collect()
    }

    /// `search` names what is searched, and `held` is the memory of the graph.
    fn search<P: Tiered>(
        &self,
        graph: &P,
        start: &P::State,
        search: String,
        team: Option<Team>,
        (budget, held): (&Budget, u64),
    ) -> Result<Census<P::State>, Error> {
        let mut facilities = Facilities::default();
        let every = self.checkpoint_every.unwrap_or(CHECKPOINT_EVERY);
        facilities.checkpoint = self.checkpoint.clone().map(|folder| Checkpoint {
            folder,
            every,
            search: search.clone(),
        });
        let cache = || Cache::for_user().folder().map_or_else(std::env::temp_dir, PathBuf::from);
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
                Some(_) => "try --engine hash, which holds only the states that it reaches",
            };
            let budget = &budget.less(held);
            return bfs::auto_with(graph, start, self.options(), &facilities, budget)
                .map_err(|failure| explain(graph, failure, budget, advice));
        };
        let depth = self.max_depth.map(|depth| format!(" --max-depth {depth}")).unwrap_or_default();
        let shared = format!(
            "{search}{depth}{}",
            if self.checkpoint.is_some() { " --checkpoint" } else { "" }
        );
        let (cluster, mut followers) = team.join(&shared, &self.arguments(), budget)?;
        facilities.peers = Some(&cluster);
        let own = budget.less(held).with_second_cancel_flag(cluster.loss_flag());
        let failure = match bfs::auto_with(graph, start, self.options(), &facilities, &own) {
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
                Err(Error::new(Status::MachineFailed, format!("{loss}{said}; {advice}")))
            }
            _ => Err(explain(
                graph,
                failure,
                &own,
                "that is for each worker, so try more of them, or one alone, which can use the disk",
            )),
        }
    }

    pub(super) fn counts_every_state_in_bits(&self) -> bool {
        self.max_depth.is_none() && !matches!(self.engine, EngineChoice::Hash)
    }

    pub(super) fn options(&self) -> Options {
        let mut options = Options::default();
        options.max_depth = self.max_depth;
        options.no_symmetry = self.no_symmetry;
        options.engine = match self.engine {
            EngineChoice::Auto => None,
            EngineChoice::Hash => Some(Engine::Hash),
            EngineChoice::Bitmap => Some(Engine::Bitmap),
            EngineChoice::Block => Some(Engine::Block),
        };
        options
    }
}
