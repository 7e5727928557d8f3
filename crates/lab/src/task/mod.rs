//! The commands that compute something, from their requests to their outcomes.

mod bfs;
mod bounds;
mod compare;
mod contest;
mod diameter;
mod endpoints;
mod estimate;
mod game;
mod graph;
mod group;
mod guidance;
mod heuristic_audit;
mod instances;
mod list;
mod move_list;
mod position;
mod puzzle_options;
mod reduce;
mod replay;
mod request;
mod scramble;
mod sequence;
mod solve;
mod solver;
mod verify;

/// Each command's request and its answer. See [`Request`].
pub mod requests {
    pub use super::bfs::{BfsAnswer, BfsRequest, EngineChoice, Needs, Workers};
    pub use super::bounds::{BoundsAnswer, BoundsRequest};
    pub use super::compare::{CompareAnswer, CompareRequest, Counterexample};
    pub use super::contest::{HanoiRequest, HanoiSolver};
    pub use super::diameter::{DiameterAnswer, DiameterRequest, Witness};
    pub use super::endpoints::Endpoints;
    pub use super::game::*;
    pub use super::graph::{GraphFormat, GraphRequest};
    pub use super::group::{GroupAnswer, GroupRequest};
    pub use super::guidance::Guidance;
    pub use super::heuristic_audit::Misjudged;
    pub use super::instances::{LeadingNumbers, ListOptions};
    pub use super::position::{PositionFormat, PositionRequest};
    pub use super::puzzle_options::{MetricChoice, PuzzleOptions};
    pub use super::reduce::{ReduceAnswer, ReduceRequest};
    pub use super::scramble::{ScrambleAnswer, ScrambleRequest};
    pub use super::solve::{
        ListAnswer, ListedAnswer, Pass, Row, SolveAnswer, SolveRequest, SolvedAnswer,
    };
    pub use super::verify::{VerifyAnswer, VerifyRequest};
}

use antipode_search::Budget;
use serde_json::{Value, json};

pub use request::{Output, Request};

use crate::error::{Error, Status};
use crate::family::Registry;
use crate::outcome::Fields;
use crate::report::Report;
use estimate::Estimate;
use request::{Job, job};
use requests::*;

/// A command and its arguments, as typed or as an experiment file gives them.
#[derive(clap::Subcommand, Clone, Debug)]
#[non_exhaustive]
pub enum Task {
    /// List the puzzle and game families, with their options and solvers
    List,
    /// Count the states at each distance from one state, and find the farthest
    #[command(after_help = "Examples:
  antipode bfs cuboid:6x6x1
  antipode bfs hanoi:15,pegs=4 --json
  antipode bfs hanoi:20,pegs=4 --checkpoint twenty
  antipode bfs cuboid:8x8x1 --plan --machines 8
  antipode bfs cuboid:50x50x1 --max-depth 2
  antipode bfs 3x3x3.tws --moves U,R --metric quarter")]
    Bfs(BfsRequest),
    /// Find the greatest distance over all pairs of states
    #[command(after_help = "Examples:
  antipode diameter hanoi:8,pegs=4
  antipode diameter tiles:3x3")]
    Diameter(DiameterRequest),
    /// Find moves from one position to another
    #[command(after_help = "Examples:
  antipode solve hanoi:3 --from ACC --to CAA
  antipode solve hanoi:1000 --random 1 --length-only
  antipode solve cube:2 --scramble \"R U' F2 R2 U\" --all
  antipode solve tiles:4x4 --instances korf100.txt
  antipode solve cube:3 --moves R,U --scramble \"R U R' U R U2 R'\" --max-length 13
  antipode solve megaminx.tws --random 1 --solver phases --time-limit 40s
  antipode solve 3x3x3.tws --scramble-file tperm.scr")]
    Solve(SolveRequest),
    /// Replay a solution, and say whether it is legal and reaches the goal
    #[command(after_help = "Examples:
  antipode solve hanoi:5 > moves.txt
  antipode verify hanoi:5 --moves-file moves.txt")]
    Verify(VerifyRequest),
    /// Check a solver, or your own program, against breadth-first search on every instance
    #[command(after_help = "Examples:
  antipode compare hanoi:5 --solver greedy
  antipode compare hanoi:3 --solver greedy --counterexample-file hack.in
  antipode compare hanoi:45 --solver greedy --sample 1000 --seed 1
  antipode compare hanoi:5 --command ./a.out")]
    Compare(CompareRequest),
    /// Answer the classic task, New Hanoi or UVa 10795, each in its own format
    #[command(after_help = "Examples:
  echo 3 | antipode hanoi
  antipode hanoi hack.in --solver greedy")]
    Hanoi(HanoiRequest),
    /// Solve a two-player game: the winner and every winning move
    #[command(after_help = "Examples:
  antipode game nim:7,8,9
  antipode game nim:1,1,5,misere=true")]
    Game(GameRequest),
    /// Write the whole state graph for Graphviz or a graph editor, or draw it
    #[command(after_help = "Examples:
  antipode graph hanoi:3 --format dot | neato -Tsvg > hanoi.svg
  antipode graph cuboid:3x3x1 --format graphml
  antipode graph hanoi:3 --format svg --from ACC --to CAA --path greedy --path exact")]
    Graph(GraphRequest),
    /// Give the order of a puzzle's group, whether a position belongs to it, and that position's order
    #[command(after_help = "Examples:
  antipode group 3x3x3.tws --moves U,R
  antipode group cube:3 --scramble \"R U\"
  antipode group \"cycles:(1 2 3 4 5),(1 2 3)\" --from \"(1 2)\"")]
    Group(GroupRequest),
    /// Count the positions of an n×n×1, an n×n×n or a puzzle file, and the moves that some must need
    #[command(after_help = "Examples:
  antipode bounds cube:7
  antipode bounds cuboid:1000000x1000000x1")]
    Bounds(BoundsRequest),
    /// Write a position to a file, or draw that of a cuboid
    #[command(after_help = "Examples:
  antipode position cube:100 --random 1 --out big.facelets
  antipode position cube:3 --scramble \"R U\" --format text")]
    Position(PositionRequest),
    /// Print moves that lead to a uniformly random position
    #[command(after_help = "Examples:
  antipode scramble cube:3 --random 7 --count 5
  antipode scramble megaminx.tws")]
    Scramble(ScrambleRequest),
    /// Turn a Not-All-Equal 3-SAT formula into a masked position, or a solution into an assignment
    #[command(after_help = "Examples:
  antipode reduce fano.cnf --out fano.facelets
  antipode reduce fano.cnf --solve")]
    Reduce(ReduceRequest),
    /// Check a strategy, a rule or a program against every reply
    #[command(after_help = "Examples:
  antipode audit coprime-cards:99 --strategy parity
  antipode audit nim:7,8,9 --losing-if '(a ^ b ^ c) == 0'
  antipode audit subtraction:40,take=1+2+3 --command ./matches.sh")]
    Audit(AuditRequest),
    /// Compute the Grundy values of a subtraction or octal game, and prove their period
    #[command(after_help = "Examples:
  antipode nimbers octal:1000,code=0.77
  antipode nimbers subtraction:100,take=2+5+7")]
    Nimbers(NimbersRequest),
    /// Play a game against the engine
    #[command(after_help = "Examples:
  antipode play nim:7,8,9
  antipode play bishops:8x8 --second")]
    Play(PlayRequest),
}

fn erased<R: Request>(
    request: &R,
    registry: &Registry,
    budget: &Budget,
) -> Result<Job<Output>, Error> {
    let Job { is_light, work } = request.clone().prepare(registry, budget)?;
    job(is_light, |budget| work(budget).map(Into::into))
}

/// What is the same for every task that has a request, in the order that messages list them.
macro_rules! dispatch {
    ($($task:ident $request:ident),*) => {
        impl Task {
            /// Reads and checks all the input, without starting any search.
            pub(crate) fn prepare(&self, registry: &Registry, budget: &Budget) -> Result<Job<Output>, Error> {
                match self {
                    Task::List => list::prepare(registry.clone()),
                    $(Task::$task(request) => erased(request, registry, budget),)*
                }
            }

            fn fields(&self) -> Vec<&'static str> {
                match self {
                    Task::List => Vec::new(),
                    $(Task::$task(_) => <$request as Request>::Outcome::names(),)*
                }
            }

            fn all_fields() -> Vec<(&'static str, Vec<(&'static str, &'static str)>)> {
                vec![$((stringify!($task), <$request as Request>::Outcome::declared())),*]
            }
        }
    };
}

dispatch!(
    Bfs BfsRequest, Diameter DiameterRequest, Solve SolveRequest, Verify VerifyRequest,
    Compare CompareRequest, Group GroupRequest, Bounds BoundsRequest, Reduce ReduceRequest,
    Game GameRequest, Audit AuditRequest, Nimbers NimbersRequest, Scramble ScrambleRequest, Hanoi HanoiRequest,
    Graph GraphRequest, Position PositionRequest, Play PlayRequest
);

/// Some fields of an answer, and for `solve` those that the families add.
fn with_figures(mut fields: Vec<&'static str>, registry: &Registry) -> Vec<&'static str> {
    if fields.extract_if(.., |name| *name == "figures").count() > 0 {
        fields.extend(registry.families().flat_map(|family| family.figures));
    }
    indexmap::IndexSet::<_>::from_iter(fields).into_iter().collect()
}

impl Task {
    /// The tasks that an experiment can run, with the JSON fields of each.
    pub(crate) fn recorded(registry: &Registry) -> Vec<(String, Vec<&'static str>)> {
        let names = |fields: Vec<(_, _)>| fields.into_iter().map(|field| field.0).collect();
        Task::declared(registry).into_iter().map(|(task, fields)| (task, names(fields))).collect()
    }

    /// The same, with the type of each field as Rust writes it.
    #[doc(hidden)]
    pub fn declared(registry: &Registry) -> Vec<(String, Vec<(&'static str, &'static str)>)> {
        let typed = |(task, fields): (&str, Vec<(_, _)>)| {
            let names = with_figures(fields.iter().map(|field| field.0).collect(), registry);
            let field = |name| {
                fields.iter().copied().find(|field| field.0 == name).unwrap_or((name, "Value"))
            };
            (task.to_lowercase(), names.into_iter().map(field).collect())
        };
        Task::all_fields().into_iter().filter(|(_, fields)| !fields.is_empty()).map(typed).collect()
    }

    /// The report that says that a limit left it with nothing: all the usual fields, with no claim
    /// in them. A task without a JSON form has none.
    pub fn refusal(&self, registry: &Registry, cause: Error) -> Result<Report, Error> {
        let known = |name: &str| match name {
            "complete" | "optimal" => Some(false.into()),
            "layers" | "antipodes" => Some(json!([])),
            _ => None,
        };
        match &with_figures(self.fields(), registry)[..] {
            [] => Err(cause),
            fields => Ok(Report::new(true).stopped(Some(cause)).blank(fields, known)),
        }
    }

    /// The report of `solve` or `verify` on a position that is no arrangement of the pieces.
    fn impossible(&self, registry: &Registry, cause: &Error) -> Report {
        let mut report = Report::new(false);
        report.say(format!("Impossible: {cause}."));
        report.blank(&with_figures(self.fields(), registry), |name| match name {
            "optimal" | "solvable" | "valid" => Some(Value::from(false)),
            "reason" | "error" => Some(cause.to_string().into()),
            _ => None,
        })
    }

    /// The processes that it runs on this machine.
    pub fn processes(&self) -> usize {
        if let Task::Bfs(request) = self { request.processes() } else { 1 }
    }

    /// As [`Request::run`], for whichever request this is. It calls `on_prepared` once the input has
    /// been read, and makes a [refusal](Task::refusal) of a limit that leaves no answer.
    pub fn run_in(
        &self,
        registry: &Registry,
        budget: &Budget,
        on_prepared: impl FnOnce(),
    ) -> Result<Output, Error> {
        let job = self.prepare(registry, budget);
        // A game waits on the terminal throughout, as other tasks do only while they read.
        if !matches!(self, Task::Play(_)) {
            on_prepared();
        }
        let takes_position = matches!(self, Task::Solve(_) | Task::Verify(_));
        job.and_then(|job| (job.work)(budget)).or_else(|error| match error.status() {
            Status::Stopped => self.refusal(registry, error).map(Output::Report),
            Status::No if takes_position => Ok(Output::Report(self.impossible(registry, &error))),
            _ => Err(error),
        })
    }

    /// What it will take, as far as that can be told without doing it.
    pub(crate) fn estimate(&self, registry: &Registry, budget: &Budget) -> Estimate {
        let estimate = match self {
            Task::Bfs(request) => {
                estimate::of(&request.puzzle, registry, budget, |problem, space, budget| {
                    request.log10_memory(problem, space, budget)
                })
            }
            Task::Diameter(request) => {
                estimate::of(&request.puzzle, registry, budget, |_, space, _| {
                    DiameterRequest::log10_memory(space)
                })
            }
            Task::Compare(request) => {
                estimate::of(&request.puzzle, registry, budget, |_, space, _| {
                    request.log10_memory(space)
                })
            }
            Task::Solve(request) => estimate::of(&request.puzzle, registry, budget, |_, _, _| None),
            _ => None,
        };
        estimate.unwrap_or_default()
    }
}
