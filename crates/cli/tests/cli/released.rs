//! What released versions stored, kept in `released/` as they wrote it.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::checkpoints::assert_same;
use crate::program::Desk;

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/cli/tests/cli/released").join(name)
}

fn desk_with(name: &str) -> Desk {
    let desk = Desk::new();
    desk.copy(&stored(name), ".");
    desk
}

#[test]
fn checkpoints_of_version_1_resume() {
    for folder in stored("checkpoints-v1").read_dir().unwrap() {
        let desk = desk_with(&format!("checkpoints-v1/{}", folder.unwrap().file_name().display()));
        let manifest = desk.read("checkpoint.txt");
        let spec = manifest.lines().find_map(|line| line.strip_prefix("search ")).unwrap();
        let depth = if spec.contains("8x8") { " --max-depth 4" } else { "" };
        let found = desk.json(&format!("bfs {spec} --checkpoint .{depth}"), 0);
        assert_same(&found, &desk.json(&format!("bfs {spec}{depth}"), 0));
        assert_eq!(found["resumed_from_depth"], 2, "{spec}");
    }
}

#[test]
fn experiment_folders_of_version_1_are_exported_checked_and_reused() {
    let rows = desk_with("experiments-v1/d175cfe").json("export .", 0);
    assert_eq!(json!([rows[0]["eccentricity"], rows[1]["status"]]), json!([20, "ok"]));

    let desk = desk_with("experiments-v1/86d37c0");
    assert_eq!(desk.run("export results --format csv").out, desk.read("results/jobs.csv"));
    // From another folder than the run's, although this version kept no copy of ring.txt.
    let elsewhere = Desk::new().command("check --json").arg(desk.path("results")).output();
    assert_eq!(crate::program::Ran::from(elsewhere.unwrap()).json(0)["checked"], 4);
    assert_eq!(desk.json("run e.toml --out results", 0)["reused"], 4);
}

#[test]
fn facelet_files_of_version_1_are_solved() {
    let desk = desk_with("facelets-v1");
    assert_eq!(
        desk.json("solve cube:3 --from cube.facelets", 0)["moves"],
        json!(["F", "U'", "R'"])
    );
    let found = desk.json("solve cuboid:14x14x1 --from masked.facelets", 0);
    assert_eq!(json!([found["move_budget"], found["within_budget"]]), json!([13, true]));
}

#[cfg(target_endian = "little")]
#[test]
fn cached_tables_of_version_1_are_used() {
    let desk = Desk::new();
    desk.copy(&stored("tables-v1"), "cache");
    for (spec, length) in [("tiles:3x3", 19), ("cuboid:2x2x3", 9), ("hanoi:7,pegs=4", 16)] {
        let line = format!("solve {spec} --random 1 --heuristic tables --table-memory 200K --json");
        let ran = desk.run(&line);
        assert!(ran.json(0)["length"] == length && ran.json(0)["table_memory"] != 0, "{ran:?}");
        // A table that was built again would have had a note, or else a new name.
        assert_eq!((&ran.err[..], desk.path("cache").read_dir().unwrap().count()), ("", 4));
    }
}
