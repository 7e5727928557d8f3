//! Solvers of one puzzle each, in CPU seconds, with each side's tables already on disk.

use std::fs::File;
use std::path::PathBuf;
use std::process::Command;

use crate::measure::mebibytes;
use crate::solving::{folder, lengths, once};
use crate::{THREADS, antipode, heading, setting};

struct Race {
    work: &'static str,
    /// Our command, but for its list.
    ours: &'static str,
    /// The sample file, and how many of its positions, the easiest first if it tells.
    list: (&'static str, usize),
    /// The name of the peer, and the variable that holds its command. That reads positions from standard input.
    peer: [&'static str; 2],
    /// A line of the list as the peer takes it.
    written: fn(&str) -> String,
    /// The word of a line of its output that is the length.
    length_word: usize,
}

const RACES: [Race; 2] = [
    Race {
        work: "Korf's ten cubes",
        ours: "solve cube:3 --table-memory 2600M",
        list: ("korf10-cubes.txt", 10),
        peer: ["vcube", "VCUBE"],
        written: str::to_owned,
        length_word: 2,
    },
    Race {
        work: "The five easiest 24-puzzles",
        ours: "solve tiles:5x5 --table-memory 2400M",
        list: ("korf-felner-24.txt", 5),
        peer: ["24puzzle", "PUZZLE24"],
        written: |line| Vec::from_iter(line.split_whitespace().skip(1).take(25)).join(","),
        length_word: 1,
    },
];

fn run(race: &Race) -> Result<(), String> {
    let (words, samples) = (setting(race.peer[1])?, PathBuf::from(setting("ANTIPODE_SAMPLES")?));
    let text = std::fs::read_to_string(samples.join(race.list.0)).expect("it is a sample");
    let mut lines = Vec::from_iter(text.lines().filter(|line| !line.starts_with('#')));
    lines.sort_by_key(|line| {
        line.rsplit_once(": ").and_then(|(_, nodes)| nodes.parse::<u64>().ok())
    });
    lines.truncate(race.list.1);
    let folder = folder();
    let [our_list, their_list] = ["ours", "theirs"].map(|name| folder.path().join(name));
    std::fs::write(&our_list, lines.join("\n")).expect("it can be written");
    let written = String::from_iter(lines.iter().map(|line| (race.written)(line) + "\n"));
    std::fs::write(&their_list, written).expect("it can be written");

    let ours = |list: &str| {
        antipode(&format!("{} --solver ida --heuristic tables {list}", race.ours), THREADS)
    };
    let theirs = || {
        let mut command = Command::new("sh");
        command.arg("-c").arg(&words);
        command
    };
    // With nothing to solve, each only builds the tables that it lacks.
    once(ours("--scramble R"));
    let (mut idle, mut ours, mut theirs) = (theirs(), ours("--length-only"), theirs());
    ours.arg("--instances").arg(our_list);
    idle.stdin(std::process::Stdio::null());
    once(idle);
    theirs.stdin(File::open(their_list).expect("it was written"));
    let [ours, theirs] = [ours, theirs].map(once);

    let length = |line: &str| line.split_whitespace().nth(race.length_word)?.parse().ok();
    let mut found = [lengths(&ours), theirs.output.lines().filter_map(length).collect()];
    found.iter_mut().for_each(|lengths| lengths.sort_unstable());
    assert_eq!(found[0], found[1], "{}: the two sides disagree", race.work);
    let [(seconds, memory), (their_seconds, their_memory)] =
        [&ours, &theirs].map(|runs| (runs.mean_cpu_seconds(), mebibytes(runs.peak_bytes)));
    let (work, peer, ratio) = (race.work, race.peer[0], their_seconds / seconds);
    println!(
        "| {work} | {seconds:.1} | {memory} | {peer} | {their_seconds:.1} | {their_memory} | {ratio:.1}× |"
    );
    Ok(())
}

pub fn specialists(is_wanted: &dyn Fn(&str) -> bool) {
    heading(
        "Dedicated solvers",
        &["Work", "CPU seconds", "MiB", "Against", "CPU seconds", "MiB", "Ratio"],
    );
    for race in RACES.iter().filter(|race| is_wanted(race.ours)) {
        run(race).unwrap_or_else(|reason| println!("| {} | {reason} | | | | | |", race.work));
    }
}
