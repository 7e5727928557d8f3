use std::path::PathBuf;
use std::time::Duration;

use crate::task::guidance::Guidance;
use crate::task::puzzle_options::PuzzleOptions;

/// `compare`: a solver or a program against the optimum. Exactly one of the two must be set.
#[derive(clap::Args, Clone, Debug)]
#[command(group = clap::ArgGroup::new("candidate").required(true))]
#[non_exhaustive]
pub struct CompareRequest {
    /// The solver to check
    #[arg(long, group = "candidate", value_name = "NAME")]
    pub solver: Option<String>,
    /// Its heuristic, weight and width.
    #[command(flatten)]
    pub guidance: Guidance,
    /// Your own program to check, which is run once for each instance
    #[arg(long, group = "candidate", value_name = "CMD", conflicts_with_all = ["heuristic", "weight", "width"])]
    pub command: Option<String>,
    /// How long the program may take over one instance
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = crate::limits::parse_duration)]
    pub timeout: Duration,
    /// For a program on a contest task such as New Hanoi, sample only instances with at most so many moves [default: 10000]
    #[arg(long, value_name = "N", requires_all = ["command", "sample"], conflicts_with = "solver", value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    pub max_moves: Option<u64>,
    /// Do not save the program's counterexample
    #[arg(long, conflicts_with = "counterexample_file")]
    pub no_save: bool,
    /// Check this many random instances instead of all
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub sample: Option<u64>,
    /// The seed of the sample
    #[arg(long, value_name = "S", default_value_t = 0, requires = "sample")]
    pub seed: u64,
    /// Replay every solution, however long that takes
    #[arg(long)]
    pub replay: bool,
    /// Save the smallest counterexample as an input file [default with --command:
    /// antipode-counterexample.in, with a right answer beside it]
    #[arg(long, value_name = "FILE")]
    pub counterexample_file: Option<PathBuf>,
    /// The puzzle.
    #[command(flatten)]
    pub puzzle: PuzzleOptions,
}
