//! Whole-process times and peak memory.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;
use wait4::Wait4;

/// The runs of one command.
#[derive(Default)]
pub struct Runs {
    seconds: Vec<f64>,
    /// Of all the runs together, the system's share included.
    cpu_seconds: f64,
    pub peak_bytes: u64,
    pub output: String,
}

impl Runs {
    pub fn add(&mut self, command: &mut Command) {
        let started = Instant::now();
        let mut child = command
            .stdout(Stdio::piped())
            .spawn()
            .unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        self.output.clear();
        let mut printed = child.stdout.take().expect("it is piped");
        printed.read_to_string(&mut self.output).expect("the output is text");
        let ended = child.wait4().expect("it was started");
        self.seconds.push(started.elapsed().as_secs_f64());
        self.seconds.sort_by(f64::total_cmp);
        self.cpu_seconds += (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
        self.peak_bytes = self.peak_bytes.max(ended.rusage.maxrss);
        // Exit 1 is an answer: the greedy rule has a counterexample.
        assert!(matches!(ended.status.code(), Some(0 | 1)), "{command:?}: {}", ended.status);
    }

    /// Whether another run is worth its time: at least one, and up to nine within half a minute.
    pub fn wants_more(&self) -> bool {
        self.seconds.len() < 9 && self.seconds.iter().sum::<f64>() < 30.0
    }

    pub fn median(&self) -> f64 {
        let count = self.seconds.len();
        f64::midpoint(self.seconds[(count - 1) / 2], self.seconds[count / 2])
    }

    pub fn mean_cpu_seconds(&self) -> f64 {
        self.cpu_seconds / self.seconds.len() as f64
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.output).expect("the output is JSON")
    }

    /// The median, and then the least and the greatest of how many runs.
    pub fn time(&self) -> String {
        let figures = |seconds: f64| {
            format!("{seconds:.*}", (2.0 - seconds.log10().floor()).clamp(0.0, 4.0) as usize)
        };
        match self.seconds[..] {
            [least, .., most] => {
                format!(
                    "{} ({}–{}, {} runs)",
                    figures(self.median()),
                    figures(least),
                    figures(most),
                    self.seconds.len()
                )
            }
            _ => format!("{} (1 run)", figures(self.median())),
        }
    }
}

/// Runs commands by turns, so that a change in the machine's speed falls on all of them.
pub fn by_turns<const N: usize>(mut commands: [Command; N]) -> [Runs; N] {
    let mut all: [Runs; N] = std::array::from_fn(|_| Runs::default());
    while all.iter().any(Runs::wants_more) {
        for (runs, command) in
            all.iter_mut().zip(&mut commands).filter(|(runs, _)| runs.wants_more())
        {
            runs.add(command);
        }
    }
    all
}

pub fn mebibytes(bytes: u64) -> String {
    format!("{:.0}", bytes as f64 / f64::from(1 << 20))
}
