//! The commands that compute something, from their arguments to their answers.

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
mod instances;
mod list;
mod masked;
mod move_list;
mod position;
mod reduce;
mod replay;
mod solve;
mod verify;

use std::io::{self, Write};

use antipode_puzzles::hanoi::Rules;
use antipode_search::Budget;

use crate::error::{Error, Status};
use crate::family::Instance;
use crate::limits::{format_limit, format_log10, format_resident};
use crate::report::Report;
use masked::Masked;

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
  antipode solve cube:2 --scramble \"R U' F2 R2 U\" --all
  antipode solve tiles:4x4 --instances korf100.txt
  antipode solve 3x3x3.tws --scramble-file tperm.scr")]
    Solve(solve::Solve),
    /// Replay a solution, and say whether it is legal and reaches the goal
    #[command(after_help = "Examples:
  antipode solve hanoi:5 > moves.txt
  antipode verify hanoi:5 --moves-file moves.txt")]
    Verify(verify::Verify),
    /// Check a solver, or your own program, against breadth-first search on every instance
    #[command(after_help = "Examples:
  antipode compare hanoi:5 --solver greedy
  antipode compare hanoi:3 --solver greedy --counterexample-file hack.in
  antipode compare hanoi:45 --solver greedy --sample 1000 --seed 1
  antipode compare hanoi:5 --command ./a.out")]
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
    /// Write the whole state graph for Graphviz or a graph editor, or draw it
    #[command(after_help = "Examples:
  antipode graph hanoi:3 --format dot | neato -Tsvg > hanoi.svg
  antipode graph cuboid:3x3x1 --format graphml
  antipode graph hanoi:3 --format svg --from ACC --to CAA --path greedy --path exact")]
    Graph(graph::Graph),
    /// Give the order of a puzzle file's group, and say whether a position belongs to it
    #[command(after_help = "Examples:
  antipode group 3x3x3.tws --moves U,R
  antipode group \"cycles:(1 2 3 4 5),(1 2 3)\" --from \"(1 2)\"")]
    Group(group::Group),
    /// Count the positions of an n×n×1, an n×n×n or a puzzle file, and the moves that some must need
    #[command(after_help = "Examples:
  antipode bounds cube:7
  antipode bounds cuboid:1000000x1000000x1")]
    Bounds(bounds::Bounds),
    /// Write a position to a file, or draw that of a cuboid
    #[command(after_help = "Examples:
  antipode position cube:100 --random 1 --out big.facelets
  antipode position cube:3 --scramble \"R U\" --format text")]
    Position(position::Position),
    /// Turn a Not-All-Equal 3-SAT formula into a masked position, or a solution into an assignment
    #[command(after_help = "Examples:
  antipode reduce fano.cnf --out fano.facelets
  antipode reduce fano.cnf --solve")]
    Reduce(reduce::Reduce),
    /// Check a strategy, a rule or a program against every reply
    #[command(after_help = "Examples:
  antipode audit coprime-cards:99 --strategy parity
  antipode audit nim:7,8,9 --losing-if '(a ^ b ^ c) == 0'
  antipode audit subtraction:40,take=1+2+3 --command ./matches.sh")]
    Audit(game::audit::Audit),
    /// Compute the Grundy values of a subtraction or octal game, and prove their period
    #[command(after_help = "Examples:
  antipode nimbers octal:1000,code=0.77
  antipode nimbers subtraction:100,take=2+5+7")]
    Nimbers(game::nimbers::Nimbers),
    /// Play a game against the engine
    #[command(after_help = "Examples:
  antipode play nim:7,8,9
  antipode play bishops:8x8 --second")]
    Play(game::play::Play),
}

type WriteText = Box<dyn FnOnce(&mut dyn Write) -> io::Result<Result<(), Error>>>;

/// What a [`Task`] gives.
pub enum Output {
    /// An answer that has a JSON form and a text form.
    Report(Report),
    /// Text in a format of its own. Writing it may itself be stopped by a limit.
    Text(WriteText),
}

type Work = Box<dyn FnOnce(&Budget) -> Result<Output, Error>>;

/// A task whose input has been checked.
pub(crate) struct Job {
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
}

impl Task {
    /// Reads and checks all the input, without starting any search.
    pub(crate) fn prepare(&self, budget: &Budget) -> Result<Job, Error> {
        match self.clone() {
            Task::List => Ok(Job::report(true, |_| Ok(list::report()))),
            Task::Bfs(task) => task.puzzle.load(budget)?.prepare(task, budget),
            Task::Diameter(task) => task.puzzle.load(budget)?.prepare(task, budget),
            Task::Solve(task) => {
                let instance = task.puzzle.load_for_goal(task.endpoints.only_goal(), budget)?;
                match Masked::find(&instance, &task.endpoints, budget)? {
                    Some(start) => task.prepare_masked(start),
                    None => instance.prepare(task, budget),
                }
            }
            Task::Verify(task) => {
                let instance = task.puzzle.load_for_goal(task.endpoints.only_goal(), budget)?;
                match Masked::find(&instance, &task.endpoints, budget)? {
                    Some(start) => task.prepare_masked(start, budget),
                    None => instance.prepare(task, budget),
                }
            }
            Task::Compare(task) => match (task.puzzle.load(budget)?, task.command.clone()) {
                (Instance::Hanoi(hanoi), Some(command))
                    if hanoi.pegs() == 3 && hanoi.rules() == Rules::Classic =>
                {
                    task.prepare_contest(hanoi, &command, budget)
                }
                (instance, _) => instance.prepare(task, budget),
            },
            Task::Graph(task) => task.puzzle.load(budget)?.prepare(task, budget),
            Task::Group(task) => task.prepare(budget),
            Task::Hanoi(task) => task.prepare(budget),
            Task::Bounds(task) => task.prepare(budget),
            Task::Position(task) => task.prepare(budget),
            Task::Reduce(task) => task.prepare(budget),
            Task::Game(task) => task.prepare(),
            Task::Audit(task) => task.prepare(),
            Task::Nimbers(task) => task.prepare(),
            Task::Play(task) => task.prepare(),
        }
    }

    /// The fields of its JSON form, if it has one.
    fn fields(&self) -> &'static [&'static str] {
        match self {
            Task::Bfs(_) => bfs::FIELDS,
            Task::Diameter(_) => diameter::FIELDS,
            Task::Solve(_) => solve::FIELDS,
            Task::Verify(_) => verify::FIELDS,
            Task::Compare(_) => compare::FIELDS,
            Task::Group(_) => group::FIELDS,
            Task::Game(_) => game::FIELDS,
            Task::Bounds(_) => bounds::FIELDS,
            Task::Reduce(_) => reduce::FIELDS,
            Task::Audit(_) => game::audit::FIELDS,
            Task::Nimbers(_) => game::nimbers::FIELDS,
            Task::List | Task::Hanoi(_) | Task::Graph(_) | Task::Position(_) | Task::Play(_) => &[],
        }
    }

    /// The report that says that a limit left it with nothing. Without a JSON form, it has none.
    pub fn refusal(&self, cause: Error) -> Result<Report, Error> {
        match self.fields() {
            [] => Err(cause),
            fields => Ok(Report::refusal(fields, cause)),
        }
    }

    /// The processes that it runs on this machine.
    pub fn processes(&self) -> usize {
        if let Task::Bfs(task) = self { task.processes() } else { 1 }
    }

    /// Reads the input, calls `on_prepared`, and does the work on the current rayon pool.
    ///
    /// If the task has a JSON form, a refusal by a limit is a report too, with all the usual
    /// fields and no claim in them.
    pub fn run(&self, budget: &Budget, on_prepared: impl FnOnce()) -> Result<Output, Error> {
        let job = self.prepare(budget);
        // A game waits on the terminal throughout, as other tasks do only while they read.
        if !matches!(self, Task::Play(_)) {
            on_prepared();
        }
        let fields = self.fields();
        match job.and_then(|job| (job.work)(budget)) {
            Err(error) if error.status() == Status::Stopped => {
                self.refusal(error).map(Output::Report)
            }
            Err(error)
                if error.status() == Status::No
                    && matches!(self, Task::Solve(_) | Task::Verify(_)) =>
            {
                Ok(Output::Report(Report::impossible(fields, &error)))
            }
            outcome => outcome,
        }
    }
}

/// The tasks that an experiment can run, with the JSON fields of each.
pub(crate) const RECORDED: [(&str, &[&str]); 11] = [
    ("bfs", bfs::FIELDS),
    ("diameter", diameter::FIELDS),
    ("solve", solve::FIELDS),
    ("verify", verify::FIELDS),
    ("compare", compare::FIELDS),
    ("group", group::FIELDS),
    ("bounds", bounds::FIELDS),
    ("reduce", reduce::FIELDS),
    ("game", game::FIELDS),
    ("audit", game::audit::FIELDS),
    ("nimbers", game::nimbers::FIELDS),
];

/// Whether a puzzle has at most `10^log10_states` states.
fn is_small<S: crate::subject::Subject>(subject: &S, log10_states: f64) -> bool {
    use antipode_search::bfs::Tiered;
    let graph = subject.graph(&Budget::unlimited().with_memory(1 << 20));
    graph.is_ok_and(|(graph, _)| graph.log10_states() <= log10_states)
}

/// The refusal of a search that would not fit.
fn too_large(log10_states: f64, log10_bytes: f64, budget: &Budget, advice: &str) -> Error {
    let limit = format_limit(budget);
    let (states, needed) = (format_log10(log10_states), format_resident(log10_bytes));
    Error::limit(format!(
        "refused: up to {states} states would need about {needed} of memory, and the limit is \
         {limit}; {advice}"
    ))
}

/// What a state of a written-out graph holds, with `extra_bytes` for what is done with it.
fn explored_bytes<P: antipode_search::Puzzle>(puzzle: &P, extra_bytes: usize) -> usize {
    size_of::<P::State>() + puzzle.heap_bytes_per_state() + 48 + extra_bytes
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
    let bytes = explored_bytes(puzzle, extra_bytes);
    let log10_bytes = puzzle.log10_states() + (bytes as f64).log10();
    if log10_bytes > (budget.memory() as f64).log10() && !puzzle.may_be_much_smaller() {
        return Err(too_large(puzzle.log10_states(), log10_bytes, budget, advice));
    }
    Ok(antipode_search::Graph::explore(puzzle, origin, budget)?)
}
