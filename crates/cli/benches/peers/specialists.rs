//! Solvers of one puzzle each, in CPU seconds, with each side's tables already on disk.

use std::fs::File;
use std::path::PathBuf;
use std::process::Command;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::measure::mebibytes;
use crate::solving::{folder, lengths, once};
use crate::{THREADS, antipode, heading, setting};

struct Race {
    work: &'static str,
    /// Our command, but for its list.
    ours: &'static str,
    /// The lines of that list.
    list: fn() -> Result<Vec<String>, String>,
    peer: Peer,
}

struct Peer {
    name: &'static str,
    /// The variable that holds its command. That reads positions from standard input.
    variable: &'static str,
    /// A line of the list as it takes it.
    written: fn(&str) -> String,
    /// The word of a line of its output that is the length.
    length_word: usize,
}

const VCUBE: Peer =
    Peer { name: "vcube", variable: "VCUBE", written: str::to_owned, length_word: 2 };
const NISSY: Peer =
    Peer { name: "nissy-core", variable: "NISSY", written: str::to_owned, length_word: 0 };
const PUZZLE24: Peer = Peer {
    name: "24puzzle",
    variable: "PUZZLE24",
    written: |line| Vec::from_iter(line.split_whitespace().skip(1).take(25)).join(","),
    length_word: 1,
};

const RACES: [Race; 4] = [
    Race {
        work: "Korf's ten cubes",
        ours: "solve cube:3 --table-memory 2560M",
        list: || sample("korf10-cubes.txt"),
        peer: VCUBE,
    },
    Race {
        work: "Ten other random cubes",
        ours: "solve cube:3 --table-memory 2560M",
        list: || Ok((0..10).map(scramble).collect()),
        peer: VCUBE,
    },
    Race {
        work: "Korf's ten cubes, with larger tables",
        ours: "solve cube:3 --table-memory 7400M",
        list: || sample("korf10-cubes.txt"),
        peer: NISSY,
    },
    Race {
        work: "The five easiest 24-puzzles",
        ours: "solve tiles:5x5 --table-memory 2400M",
        list: easiest_24_puzzles,
        peer: PUZZLE24,
    },
];

fn sample(name: &str) -> Result<Vec<String>, String> {
    let path = PathBuf::from(setting("ANTIPODE_SAMPLES")?).join(name);
    let text = std::fs::read_to_string(path).expect("it is a sample");
    Ok(text.lines().filter(|line| !line.starts_with('#')).map(str::to_owned).collect())
}

/// By the nodes that Korf and Felner took, with which each line ends.
fn easiest_24_puzzles() -> Result<Vec<String>, String> {
    let mut lines = sample("korf-felner-24.txt")?;
    lines.sort_by_key(|line| {
        line.rsplit_once(": ").and_then(|(_, nodes)| nodes.parse::<u64>().ok())
    });
    lines.truncate(5);
    Ok(lines)
}

fn scramble(seed: u64) -> String {
    let turns =
        ["U", "D", "L", "R", "F", "B"].map(|face| ["", "2", "'"].map(|way| format!("{face}{way}")));
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let turn = |_| turns.as_flattened().choose(&mut random).expect("there are turns").as_str();
    Vec::from_iter((0..100).map(turn)).join(" ")
}

fn run(race: &Race) -> Result<(), String> {
    let (words, lines) = (setting(race.peer.variable)?, (race.list)()?);
    let folder = folder();
    let [our_list, their_list] = ["ours", "theirs"].map(|name| folder.path().join(name));
    std::fs::write(&our_list, lines.join("\n")).expect("it can be written");
    let written = String::from_iter(lines.iter().map(|line| (race.peer.written)(line) + "\n"));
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

    let length = |line: &str| line.split_whitespace().nth(race.peer.length_word)?.parse().ok();
    let mut found = [lengths(&ours), theirs.output.lines().filter_map(length).collect()];
    found.iter_mut().for_each(|lengths| lengths.sort_unstable());
    assert_eq!(found[0], found[1], "{}: the two sides disagree", race.work);
    let [(seconds, memory), (their_seconds, their_memory)] =
        [&ours, &theirs].map(|runs| (runs.mean_cpu_seconds(), mebibytes(runs.peak_bytes)));
    let (work, peer, ratio) = (race.work, race.peer.name, their_seconds / seconds);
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
    for race in RACES.iter().filter(|race| is_wanted(&format!("{} {}", race.ours, race.peer.name)))
    {
        run(race).unwrap_or_else(|reason| println!("| {} | {reason} | | | | | |", race.work));
    }
}
