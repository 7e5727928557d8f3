//! Antipode beside its peers. `scripts/benchmark` runs this, and `docs/performance.md` explains it.
//!
//! An argument is the name of a section, or a word that the work of a row must contain.

mod baselines;
mod forms;
mod frontier;
mod measure;
mod rules;
mod runner;
mod scaling;
mod solving;
mod specialists;

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use serde_json::{Value, json};

use measure::{Runs, by_turns, mebibytes};

const THREADS: usize = 2;

enum Peer {
    /// A file under `bench/` in the samples folder.
    Twsearch(&'static str),
    /// A description, and the words that name a baseline.
    Baseline(&'static str, &'static str),
}

/// A peer, and the commands that race it. Those that read a file, or begin as the first does, compute what the peer
/// does, and are checked against it.
const RACES: [(Peer, &[&str]); 10] = [
    (Peer::Twsearch("nn1_6.tws"), &["bfs cuboid:6x6x1", "bfs cuboid:7x7x1"]),
    (Peer::Twsearch("domino.tws"), &["bfs cuboid:3x3x2,metric=htm"]),
    (Peer::Twsearch("domino.tws"), &["bfs $ANTIPODE_SAMPLES/bench/domino.tws"]),
    (Peer::Twsearch("corners.tws"), &["bfs $ANTIPODE_SAMPLES/bench/corners.tws"]),
    (
        Peer::Twsearch("UR.tws"),
        &["bfs $ANTIPODE_SAMPLES/bench/UR.tws", "bfs $ANTIPODE_SAMPLES/tws/3x3x3.tws --moves U,R"],
    ),
    (Peer::Twsearch("pancake11.tws"), &["bfs pancake:11"]),
    (Peer::Baseline("plain bitmap BFS", "hanoi-bitmap 15"), &["bfs hanoi:15,pegs=4"]),
    (
        Peer::Baseline("`pathfinding` BFS", "hanoi-pathfinding 12"),
        &["bfs hanoi:12,pegs=4", "bfs hanoi:12,pegs=4 --engine hash"],
    ),
    (Peer::Baseline("plain bitmap BFS", "tiles-bitmap"), &["bfs tiles:4x3"]),
    (
        Peer::Baseline("a plain BFS per source", "greedy-comparison 10"),
        &["compare hanoi:10 --solver greedy"],
    ),
];

const LARGE_CASES: [&str; 10] = [
    "bfs cuboid:6x6x1",
    "bfs cuboid:7x7x1",
    "bfs cuboid:3x3x2,metric=htm",
    "bfs pancake:12",
    "bfs tiles:4x3",
    "bfs hanoi:15,pegs=4",
    "bfs hanoi:16,pegs=4",
    "bfs hanoi:13,pegs=4 --engine bitmap",
    "bfs hanoi:12,pegs=4 --engine hash",
    "compare hanoi:10 --solver greedy",
];

fn antipode(work: &str, threads: usize) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_antipode"));
    command.args(work.split(' ')).args(["--json", "--threads", &threads.to_string()]);
    command
}

fn baseline(words: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().expect("this program has a path"));
    command.arg("--baseline").args(words.split(' '));
    command
}

fn setting(name: &str) -> Result<std::ffi::OsString, String> {
    std::env::var_os(name).ok_or(format!("skipped: {name} is not set"))
}

impl Peer {
    fn name(&self) -> String {
        match self {
            Peer::Twsearch(file) => format!("twsearch on `{file}`"),
            Peer::Baseline(description, _) => description.to_string(),
        }
    }

    fn command(&self) -> Result<Command, String> {
        let mut command;
        match self {
            Peer::Twsearch(file) => {
                command = Command::new(setting("TWSEARCH")?);
                let file = PathBuf::from(setting("ANTIPODE_SAMPLES")?).join("bench").join(file);
                command.args(["-t", &THREADS.to_string(), "-g"]).arg(file);
            }
            Peer::Baseline(_, words) => command = baseline(words),
        }
        Ok(command)
    }

    /// What the peer computed, under the names that Antipode gives it.
    fn answer(&self, runs: &Runs) -> Value {
        let Peer::Twsearch(_) = self else { return runs.json() };
        json!({ "layers": twsearch_layers(&runs.output) })
    }
}

fn twsearch_layers(output: &str) -> Vec<u64> {
    let count = |line: &str| line.strip_prefix("Dist ")?.split(' ').nth(2)?.parse::<u64>().ok();
    output.lines().filter_map(count).filter(|&count| count > 0).collect()
}

fn heading(title: &str, columns: &[&str]) {
    println!("\n### {title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

fn races(is_wanted: &dyn Fn(&str) -> bool) {
    heading("Peers", &["Work", "Seconds", "MiB", "Against", "Seconds", "MiB", "Ratio"]);
    for (peer, works) in RACES.iter().filter(|(_, works)| works.iter().any(|work| is_wanted(work)))
    {
        let mut theirs = Runs::default();
        let mut peer_command = peer.command();
        for work in *works {
            if let (true, Err(reason)) = (work.contains('$'), setting("ANTIPODE_SAMPLES")) {
                println!("| `{work}` | {reason} | | | | | |");
                continue;
            }
            let (mut ours, mut command) = (Runs::default(), antipode(work, THREADS));
            while ours.wants_more() {
                ours.add(&mut command);
                if let (Ok(command), true) = (&mut peer_command, theirs.wants_more()) {
                    theirs.add(command);
                }
            }
            print!(
                "| `{work}` | {} | {} | {} | ",
                ours.time(),
                mebibytes(ours.peak_bytes),
                peer.name()
            );
            if let Err(reason) = &peer_command {
                println!("{reason} | | |");
                continue;
            }
            if work.starts_with(works[0]) || work.contains('$') {
                for (field, value) in
                    peer.answer(&theirs).as_object().expect("an answer has fields")
                {
                    assert_eq!(
                        &ours.json()[field],
                        value,
                        "{work}: the two sides disagree on {field}"
                    );
                }
            }
            let ratio = theirs.median() / ours.median();
            println!("{} | {} | {ratio:.1}× |", theirs.time(), mebibytes(theirs.peak_bytes));
        }
    }
}

fn threads(is_wanted: &dyn Fn(&str) -> bool) {
    heading(
        "Threads and memory",
        &["Work", "One thread, seconds", "Two threads", "Speed-up", "Estimate, MiB", "Peak, MiB"],
    );
    for work in LARGE_CASES.into_iter().filter(|work| is_wanted(work)) {
        let [one, two] = by_turns([antipode(work, 1), antipode(work, 2)]);
        assert_eq!(one.output.split("\"estimated").next(), two.output.split("\"estimated").next());
        let estimate = two.json()["estimated_memory"].as_u64().map(mebibytes).unwrap_or_default();
        let (speed_up, peak) = (one.median() / two.median(), mebibytes(two.peak_bytes));
        println!(
            "| `{work}` | {} | {} | {speed_up:.2}× | {estimate} | {peak} |",
            one.time(),
            two.time()
        );
    }
}

fn depth(is_wanted: &dyn Fn(&str) -> bool) {
    heading("Deep searches", &["Work", "Layers", "Seconds", "Nanoseconds per state"]);
    let three_pegs = (14..=18).map(|discs| format!("bfs hanoi:{discs}"));
    let four_pegs = (13..=17).map(|discs| format!("bfs hanoi:{discs},pegs=4"));
    for work in three_pegs.chain(four_pegs).filter(|work| is_wanted(work)) {
        let [runs] = by_turns([antipode(&work, THREADS)]);
        let result = runs.json();
        let layers = result["layers"].as_array().expect("bfs gives layers").len();
        let each = runs.median() * 1e9 / result["states"].as_f64().expect("bfs counts states");
        println!("| `{work}` | {layers} | {} | {each:.2} |", runs.time());
    }
}

/// The bytes a second that the threads read and write when each copies a large array: the best of
/// five tries.
fn copy_bandwidth() -> f64 {
    let (source, mut target) = (vec![1_u64; 1 << 26], vec![2_u64; 1 << 26]);
    let mut copy = || {
        let started = Instant::now();
        std::thread::scope(|scope| {
            for (from, to) in
                source.chunks(source.len() / THREADS).zip(target.chunks_mut(source.len() / THREADS))
            {
                scope.spawn(|| std::hint::black_box(to).copy_from_slice(from));
            }
        });
        2.0 * size_of_val(&source[..]) as f64 / started.elapsed().as_secs_f64()
    };
    (0..5).map(|_| copy()).fold(0.0, f64::max)
}

fn bandwidth(is_wanted: &dyn Fn(&str) -> bool) {
    heading("Memory bandwidth", &["Work", "Block traffic, GB", "GB/s", "Share of a plain copy"]);
    let works = [
        "bfs cuboid:6x6x1",
        "bfs cuboid:7x7x1",
        "bfs pancake:12",
        "bfs cuboid:3x3x2,metric=htm",
        "bfs hanoi:16,pegs=4",
    ];
    let measure = |work| (work, by_turns([antipode(work, THREADS)]));
    let measured: Vec<_> = works.into_iter().filter(|work| is_wanted(work)).map(measure).collect();
    if measured.is_empty() {
        return;
    }
    // Last, because a child's peak memory starts from its parent's.
    let limit = copy_bandwidth();
    for (work, [runs]) in measured {
        let bytes = runs.json()["block_traffic"].as_f64().expect("the block engine ran");
        let rate = bytes / runs.median();
        println!(
            "| `{work}` | {:.1} | {:.1} | {:.0}% |",
            bytes / 1e9,
            rate / 1e9,
            100.0 * rate / limit
        );
    }
    println!("| A plain copy | | {:.1} | 100% |", limit / 1e9);
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let words: Vec<&str> = arguments.iter().map(String::as_str).collect();
    if let ["--baseline", baseline @ ..] = &words[..] {
        return println!("{}", baselines::run(baseline));
    } else if !words.contains(&"--bench") {
        // `cargo test --all-targets` also starts this program.
        return;
    }
    type Section = fn(&dyn Fn(&str) -> bool);
    let sections: [(&str, Section); 13] = [
        ("peers", races),
        ("frontier", frontier::frontier),
        ("optimal", solving::optimal),
        ("specialists", specialists::specialists),
        ("forms", forms::forms),
        ("rules", rules::rules),
        ("cuboids", solving::cuboids),
        ("games", solving::games),
        ("runner", runner::overhead),
        ("beyond", scaling::beyond),
        ("threads", threads),
        ("depth", depth),
        ("bandwidth", bandwidth),
    ];
    let (names, works): (Vec<&str>, Vec<&str>) = words
        .into_iter()
        .filter(|word| *word != "--bench")
        .partition(|word| sections.iter().any(|(name, _)| name == word));
    for (_, section) in sections.iter().filter(|(name, _)| names.is_empty() || names.contains(name))
    {
        section(&|work| works.is_empty() || works.iter().any(|word| work.contains(word)));
    }
}
