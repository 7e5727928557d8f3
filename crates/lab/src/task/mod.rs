//! The commands that compute something, from their arguments to their answers.

mod bfs;
mod compare;
mod contest;
mod diameter;
mod endpoints;
mod game;
mod graph;
mod list;
mod solve;
mod verify;

use std::io::{self, Write};

use antipode_search::Budget;

use crate::error::Error;
use crate::family::Instance;
use crate::limits::{format_bytes, format_log10, format_log10_bytes, resident};
use crate::report::Report;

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
  antipode bfs cuboid:50x50x1 --max-depth 2")]
    Bfs(bfs::Bfs),
    /// Find the greatest distance over all pairs of states
    #[command(after_help = "Examples:
  antipode diameter hanoi:8,pegs=4
  antipode diameter tiles:3x3")]
    Diameter(diameter::Diameter),
    /// Find moves from one position to another
    #[command(after_help = "Examples:
  antipode solve hanoi:3 --from ACC --to CAA
  antipode solve hanoi:1000 --random 1 --length-only
  antipode solve cube:2 --scramble \"R U' F2 R2 U\"")]
    Solve(solve::Solve),
    /// Replay a solution, and say whether it is legal and reaches the goal
    #[command(after_help = "Examples:
  antipode solve hanoi:5 > moves.txt
  antipode verify hanoi:5 --moves-file moves.txt")]
    Verify(verify::Verify),
    /// Check a solver against breadth-first search on every instance
    #[command(after_help = "Examples:
  antipode compare hanoi:5 --solver greedy
  antipode compare hanoi:3 --solver greedy --counterexample-file hack.in
  antipode compare hanoi:45 --solver greedy --sample 1000 --seed 1")]
    Compare(compare::Compare),
    /// Answer the classic or the New Hanoi contest task, in its own format
    #[command(after_help = "Examples:
  echo 3 | antipode hanoi
  antipode hanoi hack.in --solver greedy")]
    Hanoi(contest::Contest),
    /// Solve a two-player game: the winner and every winning move
    #[command(after_help = "Examples:
  antipode game nim:7,8,9
  antipode game nim:1,1,5,misere=true")]
    Game(game::Game),
    /// Write the whole state graph for Graphviz or a graph editor
    #[command(after_help = "Examples:
  antipode graph hanoi:3 --format dot | neato -Tsvg > hanoi.svg
  antipode graph cuboid:3x3x1 --format graphml")]
    Graph(graph::Graph),
}

type WriteText = Box<dyn FnOnce(&mut dyn Write) -> io::Result<Result<(), Error>>>;

/// What a [`Job`] gives.
pub enum Output {
    /// An answer that has a JSON form and a text form.
    Report(Report),
    /// Text in a format of its own. Writing it may itself be stopped by a limit.
    Text(WriteText),
}

type Work = Box<dyn FnOnce(&Budget) -> Result<Output, Error>>;

/// A task whose input has been checked.
pub struct Job {
    /// Whether it is over so soon that one thread and little memory will do.
    pub(crate) is_light: bool,
    work: Work,
}

impl Job {
    fn report(
        is_light: bool,
        work: impl FnOnce(&Budget) -> Result<Report, Error> + 'static,
    ) -> Self {
        Job { is_light, work: Box::new(|budget| work(budget).map(Output::Report)) }
    }

    /// Does the work, on the current rayon pool.
    pub fn run(self, budget: &Budget) -> Result<Output, Error> {
        (self.work)(budget)
    }
}

impl Task {
    /// Reads and checks all the input, without starting any search.
    pub fn prepare(self) -> Result<Job, Error> {
        match self {
            Task::List => Ok(Job::report(true, |_| Ok(list::report()))),
            Task::Bfs(task) => Instance::parse(&task.spec)?.prepare(task),
            Task::Diameter(task) => Instance::parse(&task.spec)?.prepare(task),
            Task::Solve(task) => Instance::parse(&task.spec)?.prepare(task),
            Task::Verify(task) => Instance::parse(&task.spec)?.prepare(task),
            Task::Compare(task) => Instance::parse(&task.spec)?.prepare(task),
            Task::Graph(task) => Instance::parse(&task.spec)?.prepare(task),
            Task::Hanoi(task) => task.prepare(),
            Task::Game(task) => task.prepare(),
        }
    }
}

/// The tasks that an experiment can run, with the JSON fields of each.
pub(crate) const RECORDED: [(&str, &[&str]); 6] = [
    ("bfs", bfs::FIELDS),
    ("diameter", diameter::FIELDS),
    ("solve", solve::FIELDS),
    ("verify", verify::FIELDS),
    ("compare", compare::FIELDS),
    ("game", game::FIELDS),
];

/// Whether a puzzle has at most `10^log10_states` states.
fn is_small<S: crate::subject::Subject>(subject: &S, log10_states: f64) -> bool {
    use antipode_search::bfs::Tiered;
    let graph = subject.graph(&Budget::unlimited().with_memory(1 << 20));
    graph.is_ok_and(|(graph, _)| graph.log10_states() <= log10_states)
}

/// The refusal of a search that would not fit.
fn too_large(log10_states: f64, log10_bytes: f64, budget: &Budget, advice: &str) -> Error {
    Error::limit(format!(
        "refused: up to {} states would need about {} of memory, and the limit is {}; {advice}",
        format_log10(log10_states),
        format_log10_bytes(log10_bytes),
        format_bytes(resident(budget.memory()) as f64),
    ))
}

/// Writes out the whole graph that `origin` reaches, unless it could not fit with `extra_bytes`
/// more for each state.
fn explore<P: antipode_search::bfs::Tiered>(
    puzzle: &P,
    origin: &P::State,
    extra_bytes: usize,
    budget: &Budget,
    advice: &str,
) -> Result<antipode_search::Graph<P::State>, Error> {
    let bytes = size_of::<P::State>() + puzzle.heap_bytes_per_state() + 48 + extra_bytes;
    let log10_bytes = puzzle.log10_states() + (bytes as f64).log10();
    if log10_bytes > (budget.memory() as f64).log10() {
        return Err(too_large(puzzle.log10_states(), log10_bytes, budget, advice));
    }
    Ok(antipode_search::Graph::explore(puzzle, origin, budget)?)
}
