use antipode_search::Budget;
use antipode_search::bfs::{self, Census, End, Engine, Options, Refusal, Tiered};
use serde_json::Value;

use super::{Job, is_small, too_large};
use crate::error::{Error, Status};
use crate::family::PuzzleTask;
use crate::limits::resident;
use crate::puzzle_options::PuzzleOptions;
use crate::report::{LongList, Report, grouped, integer};
use crate::subject::Subject;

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
    "stopped",
];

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
    bfs::auto(graph, start, options, budget).map_err(|refusal| match refusal {
        Refusal::Memory { log10_bytes } => {
            too_large(graph.log10_states(), log10_bytes, budget, advice)
        }
        Refusal::Stopped(stop) => stop.into(),
        _ => Error::bad_input("this puzzle does not support that engine; try --engine auto"),
    })
}

impl PuzzleTask for Bfs {
    fn prepare<S: Subject>(self, subject: S, budget: &Budget) -> Result<Job, Error> {
        let start = match &self.from {
            Some(text) => super::endpoints::position(&subject, text, budget)?.position,
            None => subject.origin(),
        };
        Ok(Job::report(is_small(&subject, 6.5), move |budget| {
            let (graph, bytes) = subject.graph(budget)?;
            let advice = match self.max_depth {
                None => "try --max-depth, a smaller size or more --memory",
                Some(_) => "try --engine hash, which holds only the states that it reaches",
            };
            let state = subject.state(&graph, &start);
            let census = count_layers(&graph, &state, self.options(), &budget.less(bytes), advice);
            let write = |state: &_| subject.write_position(&subject.position(&graph, state));
            // Only a puzzle with a solved state has a God's number.
            let from_solved =
                subject.default_start().is_none() && subject.is_same(&start, &subject.goal());
            Ok(report(census?, bytes, from_solved, write))
        }))
    }
}

impl Bfs {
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

fn report<State>(
    census: Census<State>,
    graph_bytes: u64,
    from_solved: bool,
    write: impl Fn(&State) -> String,
) -> Report {
    let Census { layers, engine, estimated_memory, .. } = census;
    let (states, eccentricity) = (layers.states(), layers.eccentricity());
    let antipodes: Vec<String> = layers.antipodes.iter().map(write).collect();
    let antipode_count = eccentricity.and(layers.counts.last().copied());

    let mut report = Report::new(Status::Done);
    let (total, depth) = (grouped(states), layers.counts.len() - 1);
    if let Some(count) = antipode_count {
        report.say(format!("{total} states in all, by the {engine} engine."));
        report.say(match from_solved {
            true => format!("God's number, the eccentricity of the solved state: {depth}"),
            false => format!("Eccentricity of the start: {depth}"),
        });
        report.say(format!("States that far: {}, among them", grouped(count)));
        antipodes.iter().for_each(|state| report.say(format!("  {state}")));
    } else {
        report.say(format!("{total} states up to depth {depth}, by the {engine} engine."));
        report.say("The search is incomplete, so the eccentricity is not known.");
    }
    report.set("states", integer(states));
    report.set("complete", eccentricity.is_some());
    report.set("eccentricity", eccentricity);
    report.set("antipode_count", antipode_count.map(integer));
    report.set("antipodes", antipodes);
    report.set("engine", engine.to_string());
    report.set("estimated_memory", estimated_memory.map(|bytes| resident(bytes + graph_bytes)));
    report.set("block_traffic", layers.traffic.map(integer));
    report.set("resumed_from_depth", Value::Null);
    report.set_stopped(if let End::Stopped(stop) = layers.end { Some(stop.into()) } else { None });
    report.set_long_list(LongList::Layers(layers.counts));
    report
}
