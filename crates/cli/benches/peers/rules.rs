//! PSVN files beside the PSVN toolkit, and heavy tiles beside `pathfinding`.

use std::fs::File;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use serde_json::json;

use crate::measure::{by_turns, mebibytes};
use crate::solving::{Race, folder, once, races, row, with_cache};
use crate::{THREADS, antipode, baseline, setting};

const LISTS: [&str; 5] = ["elevator", "hanoi_4p_12d", "pancake15", "topspin_17_4", "gripper20"];
/// A peer is given up on once it has taken this many times as long, and at least so many seconds.
const PATIENCE: f64 = 12.0;
const LEAST_SECONDS: f64 = 20.0;
/// Scrambled far enough that each search holds some millions of states.
const HEAVY_BOARDS: [(&str, &str); 2] = [
    ("astar", "14,12,9,6,1,0,5,2,8,10,15,11,4,3,7,13"),
    ("dijkstra", "4,8,2,3,1,0,6,5,9,13,10,7,12,14,15,11"),
];

fn sample(name: &str) -> Result<PathBuf, String> {
    Ok(PathBuf::from(setting("ANTIPODE_SAMPLES")?).join("psvn").join(name))
}

fn toolkit(name: &str) -> Result<PathBuf, String> {
    Ok(PathBuf::from(setting("PSVN_PROGRAMS")?).join(name))
}

fn distances() -> Result<(), String> {
    let work = format!("bfs {} --by-cost", sample("hanoi_4p_12d.psvn")?.display());
    let peer = Command::new(toolkit("hanoi_4p_12d.distSummary")?);
    let [ours, theirs] = by_turns([antipode(&work, THREADS), peer]);
    let pair = |line: &str| {
        let (states, cost) = line.split_once(" states at distance ")?;
        Some([cost.parse::<u64>().ok()?, states.parse().ok()?])
    };
    let pairs = theirs.output.lines().filter_map(pair);
    assert_eq!(ours.json()["costs"], json!(pairs.collect::<Vec<_>>()));
    row("Every distance of `hanoi_4p_12d.psvn`", &ours, "`distSummary`", &theirs);
    Ok(())
}

fn pancakes() -> Result<(), String> {
    const COUNT: usize = 12;
    let (folder, names) = (folder(), Vec::from_iter((0..COUNT).map(|place| format!("p{place}"))));
    let mut text = format!("{COUNT}\n{}\nGOAL", format!("{COUNT} ").repeat(COUNT));
    text.extend((0..COUNT).map(|value| format!(" {value}")));
    for flip in 2..=COUNT {
        let mut flipped = names.clone();
        flipped[..flip].reverse();
        text += &format!("\n{} => {}", names.join(" "), flipped.join(" "));
    }
    let path = folder.path().join("pancakes.psvn");
    std::fs::write(&path, text).map_err(|error| error.to_string())?;
    let works = [format!("bfs {}", path.display()), format!("bfs pancake:{COUNT}")];
    let [ours, theirs] = by_turns(works.map(|work| antipode(&work, THREADS)));
    assert_eq!(ours.json()["layers"], theirs.json()["layers"]);
    row("Twelve pancakes as rules", &ours, "`pancake:12`", &theirs);
    Ok(())
}

fn lists() -> Result<(), String> {
    for name in LISTS {
        let (space, list) = (sample(&format!("{name}.psvn"))?, sample(&format!("{name}.txt"))?);
        let peer = toolkit(&format!("{name}.solve"))?;
        let work =
            format!("solve {} --instances {} --length-only", space.display(), list.display());
        let ours = once(with_cache(&work, folder().path()));
        assert_eq!(ours.json()["optimal"], true);

        let (most, started) = ((PATIENCE * ours.median()).max(LEAST_SECONDS), Instant::now());
        let positions = File::open(list).map_err(|error| error.to_string())?;
        let ran =
            Command::new("timeout").arg(format!("{most:.1}")).arg(peer).stdin(positions).output();
        let (ran, seconds) =
            (ran.map_err(|error| error.to_string())?, started.elapsed().as_secs_f64());
        let costs = Vec::from_iter(
            String::from_utf8_lossy(&ran.stdout)
                .lines()
                .map(|line| line.trim().parse::<u64>().ok()),
        );
        let rows = ours.json()["rows"].as_array().expect("there is a row for each").clone();
        assert!(
            rows.iter().zip(&costs).all(|(row, cost)| cost.is_none_or(|cost| row["cost"] == cost)),
            "{name}: the costs differ"
        );
        let solved = costs.iter().flatten().count();
        let bound = if solved < rows.len() { "over " } else { "" };
        println!(
            "| The {} positions of `{name}` | {} | {} | The toolkit, which solved {} | {bound}{seconds:.2} | | {bound}{:.1}× |",
            rows.len(),
            ours.time(),
            mebibytes(ours.peak_bytes),
            solved,
            seconds / ours.median()
        );
    }
    Ok(())
}

fn heavy_tiles() -> Result<(), String> {
    for (solver, board) in HEAVY_BOARDS {
        let heuristic = if solver == "astar" { " --heuristic manhattan" } else { "" };
        let work =
            format!("solve tiles:4x4,cost=heavy --from {board} --solver {solver}{heuristic}");
        let [ours, theirs] = by_turns([
            antipode(&work, 1),
            baseline(&format!("tiles-pathfinding {solver} {board}")),
        ]);
        assert_eq!(ours.json()["cost"], theirs.json()["cost"]);
        row(&format!("Heavy tiles by `{solver}`, one thread"), &ours, "`pathfinding`", &theirs);
    }
    Ok(())
}

pub fn rules(is_wanted: &dyn Fn(&str) -> bool) {
    let all: [(&str, Race); 4] = [
        ("distances", distances),
        ("pancakes", pancakes),
        ("lists", lists),
        ("heavy", heavy_tiles),
    ];
    races("Rules and costs", &all, is_wanted);
}
