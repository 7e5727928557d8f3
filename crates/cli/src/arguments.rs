//! The command line. The lab defines the tasks; this adds what only a terminal needs.

use std::path::PathBuf;

use antipode_lab::{Check, Export, Limits, Task};

#[derive(clap::Parser)]
#[command(
    name = "antipode",
    version,
    about = "Exact state-space search: true optima, farthest states and smallest counterexamples",
    after_help = "Examples:
  antipode run main                          the main experiment, as tables
  antipode bfs cuboid:6x6x1                  God's number of the 6x6x1 cuboid
  antipode compare hanoi:5 --solver greedy   where the greedy rule fails

Exit codes: 0 done; 1 the answer is no; 2 bad input; 3 stopped by a limit; 4 the machine or a
check of our own failed."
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

impl Arguments {
    pub(crate) fn prints_json(&self) -> bool {
        self.json || self.worker
    }

    pub(crate) fn prints_usage(&self) -> bool {
        self.usage || self.worker
    }
}

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    #[command(flatten)]
    Task(Box<Task>),
    /// Run the unfinished jobs of an experiment file, and store their records, tables and page
    #[command(after_help = crate::shipped::help())]
    Run(Run),
    /// Print stored results as a table with a row for each job, or as a page
    #[command(after_help = "Examples:
  antipode export results/main --format csv > main.csv
  antipode export results/main --format html > main.html
  antipode export results/main --filter task=diameter --columns discs --pivot pegs --values diameter
  antipode export results/main --filter spec=cuboid:6x6x1 --long layers --format bfile")]
    Export(Export),
    /// Compute stored results again, by another engine where there is one, and report any difference
    #[command(after_help = "Examples:
  antipode check results/main
  antipode check results/cuboids --max-seconds 1")]
    Check(Check),
    /// Write a commented experiment file to start from
    Init {
        /// The file, which must not exist yet
        #[arg(default_value = "experiment.toml")]
        file: PathBuf,
    },
    /// Print the JSON Schema of experiment files, for editors
    Schema,
    /// Print a script that completes commands and options in a shell
    #[command(after_help = "Examples:
  source <(antipode completions bash)
  antipode completions fish > ~/.config/fish/completions/antipode.fish")]
    Completions {
        /// The shell
        #[arg(value_enum, ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(clap::Args)]
pub(crate) struct Run {
    /// A TOML or JSON file, or the name of a shipped experiment
    pub(crate) config: PathBuf,
    /// Where to store the results [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    pub(crate) out: Option<PathBuf>,
    /// Run the jobs that have this KEY=VALUE, or this text in their command or title; repeat it to narrow
    #[arg(long, value_name = "TEXT")]
    pub(crate) filter: Vec<String>,
    /// Also run the jobs that have finished before
    #[arg(long)]
    pub(crate) force: bool,
    /// List the jobs with their estimates, and run none
    #[arg(long)]
    pub(crate) dry_run: bool,
    /// Run one of N shares of the jobs, counted from 1; all may run at once into one folder
    #[arg(long, value_name = "I/N", value_parser = shard, help_heading = "Several machines")]
    pub(crate) shard: Option<(usize, usize)>,
    /// Submit the shares as a Slurm job array; the limits are those of each
    #[arg(long, conflicts_with = "shard", help_heading = "Several machines")]
    pub(crate) slurm: bool,
    /// How many shares to submit [default: one for each job, up to 100]
    #[arg(long, value_name = "N", requires = "slurm", value_parser = clap::value_parser!(u16).range(1..), help_heading = "Several machines")]
    pub(crate) shards: Option<u16>,
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(own, all)| own.trim().parse().ok().zip(all.trim().parse().ok()));
    numbers.ok_or("write the share and the number of shares, as in 2/8")
}
