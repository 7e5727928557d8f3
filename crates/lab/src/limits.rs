//! The threads, memory and time that a command may use.

use std::time::{Duration, Instant};

use antipode_search::{Budget, Stop};

use crate::machine;

const UNITS: [&str; 7] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
/// What the program holds before any search: its code, its buffers, and each thread's stack.
const BASE_BYTES: u64 = (13 << 20) + DEBUG_BYTES;
/// The code is larger with its debug checks.
const DEBUG_BYTES: u64 = if cfg!(debug_assertions) { 2 << 20 } else { 0 };
/// The part of that which is code that may never be paged in. A tiny search is not refused for it.
const IDLE_BYTES: u64 = (7 << 20) + DEBUG_BYTES;
const TINY_SEARCH_BYTES: u64 = 2 << 20;
const DEFAULT_TABLE_BYTES: u64 = 1 << 30;
/// The memory that is taken to be available where the system does not say.
const ASSUMED_BYTES: u64 = 2 << 30;
/// How long work that would be lost may go on after a limit. Half a second is the promise.
pub(crate) const GRACE: Duration = Duration::from_millis(250);
const BYTES_PER_THREAD: u64 = 128 << 10;

/// The options that every command takes.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
    /// Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_bytes)]
    pub(crate) memory: Option<u64>,
    /// Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_bytes)]
    pub(crate) table_memory: Option<u64>,
    /// Most disk for heuristic tables that are kept between runs [default: 16G]
    #[arg(long, global = true, value_name = "SIZE", env = "ANTIPODE_CACHE_SIZE", value_parser = parse_bytes)]
    pub(crate) cache_size: Option<u64>,
    /// Stop after this long, such as 90s or 2h, and print what is known
    #[arg(long, global = true, value_name = "TIME", value_parser = parse_duration)]
    pub(crate) time_limit: Option<Duration>,
}

impl Limits {
    /// The threads to use.
    pub fn threads(&self) -> usize {
        self.threads.map_or_else(machine::cores, usize::from)
    }

    /// The limits of each of so many processes: those that were given, or a share of the machine.
    #[must_use]
    pub fn for_each_of(&self, processes: usize) -> Self {
        let threads = (machine::cores() / processes.max(1)).clamp(1, 1024) as u16;
        match processes {
            ..=1 => self.clone(),
            _ => Limits {
                threads: self.threads.or(Some(threads)),
                memory: Some(self.memory.unwrap_or_else(|| self.memory() / processes as u64)),
                ..self.clone()
            },
        }
    }

    /// The options that were given, by name, in threads, bytes and whole seconds.
    pub fn given(&self) -> impl Iterator<Item = (&'static str, u64)> {
        let seconds = self.time_limit.map(|limit| limit.as_secs_f64().ceil() as u64);
        let all = [
            ("threads", self.threads.map(u64::from)),
            ("memory", self.memory),
            ("table-memory", self.table_memory),
            ("cache-size", self.cache_size),
            ("time-limit", seconds),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value?)))
    }

    /// The limit that was given, or else the default if the system tells what is available.
    pub(crate) fn known_memory(&self) -> Option<u64> {
        self.memory.or_else(|| Some(machine::available_memory()? / 4 * 3))
    }

    fn memory(&self) -> u64 {
        self.known_memory().unwrap_or(ASSUMED_BYTES)
    }

    /// The limit on tables, if these options set one.
    pub(crate) fn table_memory(&self) -> Option<u64> {
        self.table_memory.or(self.memory)
    }

    /// What is left for searching once the program itself is counted. The clock starts now.
    pub fn budget(&self) -> Budget {
        self.budget_within(self.known_memory())
    }

    pub(crate) fn budget_within(&self, memory: Option<u64>) -> Budget {
        let (memory, own) = (memory.unwrap_or(ASSUMED_BYTES), own_bytes(self.threads()));
        let tiny = memory.saturating_sub(own - IDLE_BYTES).min(TINY_SEARCH_BYTES);
        let budget = Budget::unlimited().with_memory(memory.saturating_sub(own).max(tiny));
        let budget = budget.with_table_memory(self.table_memory().unwrap_or(DEFAULT_TABLE_BYTES));
        let budget = budget.clone().with_cache_size(self.cache_size.unwrap_or(budget.cache_size()));
        match self.time_limit {
            Some(limit) => budget.with_time_limit(limit),
            None => budget,
        }
    }
}

pub(crate) fn own_bytes(threads: usize) -> u64 {
    BASE_BYTES + BYTES_PER_THREAD * threads as u64
}

/// The resident memory of a process whose search holds `bytes`.
pub(crate) fn resident(bytes: u64) -> u64 {
    bytes.saturating_add(own_bytes(rayon::current_num_threads()))
}

/// The limit that a budget was made from, in words.
fn format_limit(budget: &Budget) -> String {
    match budget.memory() {
        0 => "lower still".to_owned(),
        bytes => format_bytes(resident(bytes.saturating_add(budget.held_elsewhere())) as f64),
    }
}

/// The refusal of a search that would not fit, in words.
pub(crate) fn too_large(
    log10_states: Option<f64>,
    log10_bytes: f64,
    budget: &Budget,
    advice: &str,
) -> String {
    let states =
        log10_states.map_or("the".into(), |log10| format!("up to {}", format_log10(log10)));
    let (needed, limit) = (format_resident(log10_bytes), format_limit(budget));
    format!(
        "refused: {states} states would need about {needed} of memory, and the limit is {limit}; {advice}"
    )
}

/// Fails once a budget has been spent for longer than [`GRACE`]. It is for the work that makes
/// something of what was found.
#[derive(Default)]
pub(crate) struct Overtime(Option<Instant>);

impl Overtime {
    pub(crate) fn check(&mut self, budget: &Budget) -> Result<(), Stop> {
        let Err(stop) = budget.check() else { return Ok(()) };
        if self.0.get_or_insert_with(Instant::now).elapsed() > GRACE { Err(stop) } else { Ok(()) }
    }
}

/// [`resident`] for a size given by its logarithm, in words.
pub(crate) fn format_resident(log10_bytes: f64) -> String {
    match log10_bytes < 18.0 {
        true => format_bytes(resident(10_f64.powf(log10_bytes) as u64) as f64),
        false => format_log10_bytes(log10_bytes),
    }
}

fn parse_bytes(text: &str) -> Result<u64, String> {
    let text = text.trim().to_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let is_unit =
        |prefix: &&str| ["", "b", "ib"].iter().any(|end| unit == format!("{prefix}{end}"));
    match (number.trim().parse::<f64>(), ["", "k", "m", "g", "t"].iter().position(is_unit)) {
        (Ok(number), Some(power)) if number > 0.0 => {
            Ok((number * 1024_f64.powi(power as i32)) as u64)
        }
        _ => Err("write a size such as 512M or 4G".to_owned()),
    }
}

pub(crate) fn parse_duration(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().parse().ok().and_then(|s| Duration::try_from_secs_f64(s).ok());
    let duration = seconds.or_else(|| humantime::parse_duration(text).ok());
    duration.ok_or_else(|| "write a time such as 90s, 10m or 2h".to_owned())
}

pub(crate) fn format_bytes(bytes: f64) -> String {
    format_log10_bytes(bytes.max(1.0).log10())
}

fn format_log10_bytes(log10_bytes: f64) -> String {
    let power = (log10_bytes / 1024_f64.log10() + 2e-5) as usize;
    match UNITS.get(power) {
        Some(unit) => {
            format!("{:.1} {unit}", 10_f64.powf(log10_bytes - power as f64 * 1024_f64.log10()))
        }
        None => format!("{} bytes", format_log10(log10_bytes)),
    }
}

/// A number given by its logarithm, to two figures.
pub(crate) fn format_log10(log10: f64) -> String {
    match log10 < 6.0 {
        true => format!("{:.0}", 10_f64.powf(log10)),
        false => format!("{:.1}e{}", 10_f64.powf(log10.fract()), log10.trunc()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_sizes_and_times_as_people_write_them() {
        for text in ["1.5G", "1536m", "1.5 GiB", "1.5gb", "1610612736"] {
            assert_eq!(parse_bytes(text), Ok(3 << 29), "{text}");
        }
        for text in ["", "G", "-1G", "0", "4X", "nan", "4é"] {
            assert!(parse_bytes(text).is_err(), "{text}");
        }
        for text in ["90", "90s", "1m 30s", "1.5m"] {
            assert_eq!(parse_duration(text), Ok(Duration::from_secs(90)), "{text}");
        }
        assert!(parse_duration("-1").is_err() && parse_duration("soon").is_err());
    }
}
