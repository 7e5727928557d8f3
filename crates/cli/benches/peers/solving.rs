//! Optimal solving, with tables cold and warm; the cuboid solvers; and the games.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::measure::{Runs, by_turns, mebibytes};
use crate::{THREADS, antipode, baseline, heading, setting};

const CUBE: &str = "tws-symmetric/3x3x3.tws";
const SCRAMBLES: &str = "bench/s14_15.scr";
const KORF: &str = "solve tiles:4x4 --instances $ANTIPODE_SAMPLES/korf100.txt --length-only";
/// The first of Korf's hundred.
const BOARD: &str = "14,13,15,7,11,12,9,5,6,0,2,1,4,8,10,3";

pub fn with_cache(work: &str, cache: &Path) -> Command {
    let mut command = antipode(work, THREADS);
    command.env("ANTIPODE_CACHE", cache);
    command
}

pub fn folder() -> TempDir {
    TempDir::new().expect("there is a folder for temporary files")
}

pub fn once(mut command: Command) -> Runs {
    let mut runs = Runs::default();
    runs.add(&mut command);
    runs
}

pub fn row(work: &str, ours: &Runs, peer: &str, theirs: &Runs) {
    let [our_memory, their_memory] = [ours, theirs].map(|runs| mebibytes(runs.peak_bytes));
    let ratio = theirs.median() / ours.median();
    println!(
        "| {work} | {} | {our_memory} | {peer} | {} | {their_memory} | {ratio:.1}× |",
        ours.time(),
        theirs.time()
    );
}

pub fn lengths(runs: &Runs) -> Vec<u64> {
    let rows = runs.json()["rows"].as_array().expect("there is a row for each").clone();
    assert!(rows.iter().all(|row| row["optimal"] == true));
    rows.iter().filter_map(|row| row["length"].as_u64()).collect()
}

fn five_cubes() -> Result<(), String> {
    let (program, samples, caches) =
        (setting("TWSEARCH")?, PathBuf::from(setting("ANTIPODE_SAMPLES")?), [folder(), folder()]);
    let work = format!(
        "solve $ANTIPODE_SAMPLES/{CUBE} --instances $ANTIPODE_SAMPLES/{SCRAMBLES} --table-memory 1000M"
    );
    let commands = || {
        let mut twsearch = Command::new(&program);
        twsearch.args([
            "-t",
            &THREADS.to_string(),
            "-M",
            "1000",
            "--writeprunetables",
            "always",
            "--cachedir",
        ]);
        twsearch.arg(caches[1].path()).args([CUBE, SCRAMBLES].map(|file| samples.join(file)));
        [with_cache(&work, caches[0].path()), twsearch]
    };
    for (tables, [ours, theirs]) in [("cold", commands().map(once)), ("warm", by_turns(commands()))]
    {
        let depth = |line: &str| {
            line.strip_prefix("Found 1 solution max depth ")?.split(' ').next()?.parse().ok()
        };
        assert_eq!(lengths(&ours), theirs.output.lines().filter_map(depth).collect::<Vec<u64>>());
        row(
            &format!("Five cubes of 14 and 15 moves, {tables}"),
            &ours,
            &format!("twsearch, {tables}"),
            &theirs,
        );
    }
    Ok(())
}

fn hundred_boards() -> Result<(), String> {
    setting("ANTIPODE_SAMPLES")?;
    let cache = folder();
    let (cold, [warm]) =
        (once(with_cache(KORF, cache.path())), by_turns([with_cache(KORF, cache.path())]));
    let plain = once(antipode(&format!("{KORF} --heuristic manhattan"), THREADS));
    for (tables, ours) in [("cold", cold), ("warm", warm)] {
        assert_eq!((&ours.json()["mismatched"], lengths(&ours)), (&json!(0), lengths(&plain)));
        row(
            &format!("Korf's 100 fifteen puzzles, {tables}"),
            &ours,
            "`--heuristic manhattan`",
            &plain,
        );
    }
    Ok(())
}

fn one_board() -> Result<(), String> {
    let ours = antipode(&format!("solve tiles:4x4 --from {BOARD} --heuristic manhattan"), 1);
    let [ours, theirs] = by_turns([ours, baseline(&format!("tiles-pathfinding idastar {BOARD}"))]);
    assert_eq!(ours.json()["length"], theirs.json()["cost"]);
    row("The first of them, Manhattan distance, one thread", &ours, "`pathfinding` IDA*", &theirs);
    Ok(())
}

pub fn optimal(is_wanted: &dyn Fn(&str) -> bool) {
    let all: [(&str, Race); 3] =
        [("cubes", five_cubes), ("korf", hundred_boards), ("idastar", one_board)];
    races("Optimal solving", &all, is_wanted);
}

/// Prints its rows, or gives the reason why it cannot run.
pub type Race = fn() -> Result<(), String>;

pub fn races(title: &str, all: &[(&str, Race)], is_wanted: &dyn Fn(&str) -> bool) {
    heading(title, &["Work", "Seconds", "MiB", "Against", "Seconds", "MiB", "Ratio"]);
    for (name, race) in all.iter().filter(|(name, _)| is_wanted(name)) {
        race().unwrap_or_else(|reason| println!("| {name} | {reason} | | | | | |"));
    }
}

/// Times some commands, each with an empty cache, and shows some fields of what they found.
fn timed(title: &str, works: &[(&str, &[&str])], is_wanted: &dyn Fn(&str) -> bool) {
    heading(title, &["Work", "Seconds", "MiB", "Found"]);
    for (work, fields) in works.iter().filter(|(work, _)| is_wanted(work)) {
        let mut runs = Runs::default();
        while runs.wants_more() {
            // A child's peak memory starts from its parent's, which a long list of moves would raise.
            let quiet = work.starts_with("solve").then_some("--length-only");
            runs.add(with_cache(work, folder().path()).args(quiet));
        }
        let shown = |field: &&str| match &runs.json()[field] {
            Value::String(text) => format!("`{field}` {text}"),
            other => format!("`{field}` {other}"),
        };
        let found: Vec<String> = fields.iter().map(shown).collect();
        println!(
            "| `{work}` | {} | {} | {} |",
            runs.time(),
            mebibytes(runs.peak_bytes),
            found.join(", ")
        );
    }
}

pub fn cuboids(is_wanted: &dyn Fn(&str) -> bool) {
    let works: [(&str, &[&str]); 7] = [
        (
            "solve cuboid:4096x4096x1 --random 1 --solver column-tour",
            &["length", "times_counting_bound"],
        ),
        ("solve cuboid:128x128x128 --random 1 --solver bulk", &["length", "moves_per_n2"]),
        ("solve cuboid:512x512x512 --random 1 --solver bulk", &["length", "moves_per_n2"]),
        ("solve cuboid:1x4x100000 --random 1 --solver long-short", &["length", "optimal"]),
        ("solve cuboid:2x2x100000 --random 1 --solver long-short", &["length", "optimal"]),
        ("solve cube:3 --random 1 --solver two-phase", &["length"]),
        ("solve cube:3 --random 1", &["length", "lower_bound"]),
    ];
    timed("Cuboid solvers", &works, is_wanted);
}

pub fn games(is_wanted: &dyn Fn(&str) -> bool) {
    let works: [(&str, &[&str]); 3] = [
        ("nimbers octal:20200000,code=0.354", &["period", "preperiod"]),
        ("game bishops:7x8", &["winner", "method"]),
        ("game coprime-cards:24", &["winner", "method"]),
    ];
    timed("Games", &works, is_wanted);
    let values = |heaps: u32, method| {
        antipode(
            &format!("nimbers octal:{},code=0.16 --method {method} --list {heaps}", heaps - 1),
            1,
        )
    };
    if is_wanted("0.16") {
        let [sparse, plain] = by_turns([values(1 << 20, "sparse"), values(1 << 17, "plain")]);
        let [all, first] = [&sparse, &plain]
            .map(|runs| runs.json()["values"].as_array().expect("they are listed").clone());
        assert!(all.len() == 1 << 20 && all.starts_with(&first));
        println!(
            "\n2^20 values of 0.16 take {} s. The plain recurrence takes {} s for 2^17; it is quadratic, so scaled by 64 that is {:.0} times as long.",
            sparse.time(),
            plain.time(),
            64.0 * plain.median() / sparse.median()
        );
    }
    if is_wanted("nim:255") {
        let [one, two] = by_turns([1, 2].map(|threads| antipode("game nim:255,255,255", threads)));
        assert!(one.output == two.output && two.json()["rule_agrees"] == true);
        println!(
            "\n`game nim:255,255,255` solves {} positions in {} s on one thread and {} s on two: {:.2}×.",
            two.json()["positions_checked"],
            one.time(),
            two.time(),
            one.median() / two.median()
        );
    }
}
