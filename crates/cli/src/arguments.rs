//! The command line. The lab defines the tasks; this adds what only a terminal needs.

use std::path::PathBuf;

use antipode_lab::{Format, Limits, Task};

#[derive(clap::Parser)]
#[command(
    name = "antipode",
    version,
    about = "Exact state-space search: true optima, farthest states and smallest counterexamples",
    after_help = "Examples:
  antipode run main                          the main experiment, as tables
  antipode bfs cuboid:6x6x1                  God's number of the 6x6x1 cuboid
  antipode compare hanoi:5 --solver greedy   where the greedy rule fails

Exit codes: 0 done; 1 the answer is no; 2 bad input; 3 stopped by a limit; 4 the machine failed."
)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// Print one JSON object
    #[arg(long, global = true, help_heading = "Output")]
    pub(crate) json: bool,
    /// Also report the time taken and the peak memory
    #[arg(long, global = true, help_heading = "Output")]
    pub(crate) usage: bool,
    /// Act as a job of `run`: print JSON with usage, and stop when standard input closes
    #[arg(long, global = true, hide = true)]
    pub(crate) worker: bool,
    #[command(flatten)]
    pub(crate) limits: Limits,
}

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    #[command(flatten)]
    Task(Box<Task>),
    /// Run the jobs of an experiment file, and store their records and tables
    #[command(after_help = crate::shipped::help())]
    Run {
        /// A TOML or JSON file, or the name of a shipped experiment
        config: PathBuf,
        /// Where to store the results [default: results/NAME]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Print stored results as one table, with a row for each job
    #[command(after_help = "Examples:
  antipode export results/main --format csv > main.csv
  antipode export results/main --format latex")]
    Export {
        /// A folder that `run` wrote
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The format [default: text]
        #[arg(long, value_enum, ignore_case = true)]
        format: Option<Format>,
    },
}
