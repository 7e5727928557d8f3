//! Spaces that are too large to index, and the midpoint search. These are measured in CPU seconds.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::json;
use wait4::Wait4;

use crate::measure::mebibytes;
use crate::solving::{folder, once, with_cache};
use crate::{THREADS, antipode, heading, setting, twsearch_layers};

/// The last layer of the 3×3×3 that twsearch finishes in 16 GB.
const PEERS_DEPTH: usize = 7;

/// The layers of twsearch, its CPU seconds and its peak memory. It has no option for a depth, so it
/// is ended as soon as it has printed that one.
fn twsearch() -> Result<(Vec<u64>, f64, u64), String> {
    let file = PathBuf::from(setting("ANTIPODE_SAMPLES")?).join("tws-symmetric/3x3x3.tws");
    let mut command = Command::new(setting("TWSEARCH")?);
    command.args(["-t", &THREADS.to_string(), "-M", "16000", "-g"]).arg(file);
    let mut child = command.stdout(Stdio::piped()).spawn().expect("twsearch starts");
    let lines = BufReader::new(child.stdout.take().expect("it is piped")).lines();
    let layers = lines.map_while(Result::ok).flat_map(|line| twsearch_layers(&line));
    let layers = Vec::from_iter(layers.take(PEERS_DEPTH + 1));
    child.kill().expect("it was started");
    let used = child.wait4().expect("it was started").rusage;
    Ok((layers, (used.utime + used.stime).as_secs_f64(), used.maxrss))
}

fn cubes(is_wanted: &dyn Fn(&str) -> bool) {
    let columns = ["Work", "CPU seconds", "MiB", "Million positions a CPU second", "Ratio"];
    heading("The frontier engine", &columns);
    let works = ["9".to_owned(), format!("{PEERS_DEPTH}"), format!("{PEERS_DEPTH} --no-symmetry")];
    let works = works.map(|depth| format!("bfs cube:3 --max-depth {depth}"));
    if !works.iter().any(|work| is_wanted(work)) {
        return;
    }
    let row = |work: &str, layers: &[u64], seconds: f64, bytes: u64| {
        let rate = layers.iter().sum::<u64>() as f64 / seconds / 1e6;
        print!("| {work} | {seconds:.1} | {} | {rate:.1} | ", mebibytes(bytes));
        rate
    };
    let peer = twsearch().map(|(layers, seconds, bytes)| {
        let rate = row(&format!("twsearch to depth {PEERS_DEPTH}"), &layers, seconds, bytes);
        println!("|");
        (layers, rate)
    });
    for work in works.iter().filter(|work| is_wanted(work)) {
        let runs = once(antipode(work, THREADS));
        let layers: Vec<u64> =
            serde_json::from_value(runs.json()["layers"].take()).expect("bfs gives layers");
        let rate = row(&format!("`{work}`"), &layers, runs.mean_cpu_seconds(), runs.peak_bytes);
        match &peer {
            Ok((theirs, their_rate)) => {
                assert_eq!(layers[..=PEERS_DEPTH], *theirs, "{work}: the two sides disagree");
                println!("{:.1}× |", rate / their_rate);
            }
            Err(reason) => println!("{reason} |"),
        }
    }
}

fn towers(is_wanted: &dyn Fn(&str) -> bool) {
    heading("The midpoint search", &["Work", "CPU seconds", "Seconds", "MiB", "Classes kept"]);
    let works =
        ["21,pegs=5", "18,pegs=6"].map(|size| format!("solve hanoi:{size} --solver midpoint"));
    for work in works.iter().filter(|work| is_wanted(work)) {
        let runs = once(with_cache(work, folder().path()));
        let found = runs.json();
        assert_eq!(
            [&found["optimal"], &found["length"]],
            [&json!(true), &found["frame_stewart_length"]]
        );
        let (seconds, memory) = (runs.mean_cpu_seconds(), mebibytes(runs.peak_bytes));
        println!("| `{work}` | {seconds:.1} | {} | {memory} | {} |", runs.time(), found["classes"]);
    }
}

pub fn frontier(is_wanted: &dyn Fn(&str) -> bool) {
    cubes(is_wanted);
    towers(is_wanted);
}
