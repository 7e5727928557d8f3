//! `run --slurm`: the shards of an experiment as one job array.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use antipode_lab::{Error, Limits, Status};

use crate::arguments::Run;
use crate::output::machine_error;

/// Well under the size of array that Slurm allows by default.
const MOST_SHARDS: usize = 100;

pub(crate) struct Submission {
    pub(crate) shards: usize,
    options: Vec<String>,
    script: String,
}

impl Submission {
    pub(crate) fn new(
        run: &Run,
        limits: &Limits,
        jobs: usize,
        program: &Path,
        folder: &Path,
    ) -> Self {
        let shards = run.shards.map_or(MOST_SHARDS, usize::from).min(jobs);
        let logs = folder.join("slurm").display().to_string().replace('%', "%%");
        let mut options = vec![
            "--parsable".to_owned(),
            "--job-name=antipode".to_owned(),
            format!("--array=1-{shards}"),
            format!("--output={logs}/%A_%a.log"),
        ];
        let mut words = vec![program.display().to_string()];
        words.extend_from_slice(antipode_system::leading_words(program));
        words.extend(["run".to_owned(), format!("--out={}", folder.display())]);
        words.extend(run.filter.iter().map(|filter| format!("--filter={filter}")));
        words.extend(run.force.then(|| "--force".to_owned()));
        for (name, value) in limits.given() {
            words.push(format!("--{name}={value}"));
            options.extend(match name {
                "threads" => Some(format!("--cpus-per-task={value}")),
                "memory" => Some(format!("--mem={}M", value.div_ceil(1 << 20))),
                // A shard stops by itself, and has a little longer to write its tables.
                "time-limit" => Some(format!("--time={}", value / 60 + 2)),
                _ => None,
            });
        }
        // Slurm does not always fence a task in, so it is told what it was given.
        let granted = [
            ("threads", "${SLURM_CPUS_ON_NODE:+--threads=$SLURM_CPUS_ON_NODE} "),
            ("memory", "${SLURM_MEM_PER_NODE:+--memory=${SLURM_MEM_PER_NODE}M} "),
        ];
        let granted: String = granted
            .into_iter()
            .filter(|(name, _)| limits.given().all(|given| given.0 != *name))
            .map(|(_, words)| words)
            .collect();
        let (words, config) = (shell_words::join(words), run.config.display().to_string());
        let script = format!(
            "#!/bin/sh\n[ \"${{SLURM_MEM_PER_NODE:-}}\" = 0 ] && unset SLURM_MEM_PER_NODE\n\
             exec {words} {granted}--shard=\"$SLURM_ARRAY_TASK_ID/{shards}\" -- {}\n",
            shell_words::quote(&config)
        );
        Submission { shards, options, script }
    }

    /// As it would be typed.
    pub(crate) fn text(&self) -> String {
        format!("sbatch {} <<'END'\n{}END\n", shell_words::join(&self.options), self.script)
    }

    /// Returns the number that Slurm gave the array.
    pub(crate) fn submit(&self, folder: &Path) -> Result<String, Error> {
        std::fs::create_dir_all(folder.join("slurm"))
            .map_err(|error| machine_error("make the folder of the logs", error))?;
        let sbatch = Command::new("sbatch")
            .args(&self.options)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        let mut sbatch = sbatch.map_err(|error| {
            Error::new(Status::BadInput, format!("--slurm: cannot start sbatch: {error}"))
        })?;
        // If it does not read the script, it fails and says why.
        let _ = sbatch.stdin.take().expect("it is piped").write_all(self.script.as_bytes());
        let output =
            sbatch.wait_with_output().map_err(|error| machine_error("hear from sbatch", error))?;
        match output.status.success() {
            true => Ok(String::from_utf8_lossy(&output.stdout)
                .trim()
                .split(';')
                .next()
                .unwrap_or_default()
                .to_owned()),
            false => Err(machine_error(
                "submit the shards",
                String::from_utf8_lossy(&output.stderr).trim(),
            )),
        }
    }
}
