//! Searches that are saved and resumed, and those that do not fit in memory.

use std::process::Stdio;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::program::{Desk, Ran};

/// The depth that a folder's checkpoint has reached.
pub fn saved_depth(desk: &Desk, folder: &str) -> usize {
    let text =
        std::fs::read_to_string(desk.path(folder).join("checkpoint.txt")).unwrap_or_default();
    text.lines()
        .find(|line| line.starts_with("layers"))
        .map_or(0, |line| line.split(' ').count() - 2)
}

#[track_caller]
pub fn assert_same(found: &Value, plain: &Value) {
    assert_eq!([&found["layers"], &found["complete"]], [&plain["layers"], &plain["complete"]]);
    assert_eq!(found["antipodes"].as_array().unwrap().is_empty(), plain["complete"] == false);
}

#[test]
fn every_engine_goes_on_from_a_depth_and_leaves_its_result() {
    for spec in ["hanoi:6,pegs=4", "hanoi:4,rules=cyclic", "cuboid:5x5x1", "pancake:7", "tiles:3x2"]
    {
        let plain = crate::program::json(&format!("bfs {spec}"), 0);
        for engine in ["block", "bitmap", "hash", "frontier"]
            .into_iter()
            .filter(|engine| *engine == "block" || !spec.contains("5x5"))
        {
            let desk = Desk::new();
            let run = |options: &str| desk.json(&format!("bfs {spec} --checkpoint c{options}"), 0);
            assert!(
                run(&format!(" --engine {engine} --max-depth 3"))["resumed_from_depth"].is_null()
            );
            assert_eq!(run(" --max-depth 2")["layers"].as_array().unwrap().len(), 3);
            // Up to the last layer, so that the antipodes must come from the checkpoint.
            assert_eq!(
                run(&format!(" --max-depth {}", plain["eccentricity"]))["resumed_from_depth"],
                3
            );
            let found = run("");
            assert_same(&found, &plain);
            assert_eq!(found["engine"], engine);
            let again = run("");
            assert_eq!(
                [&again["resumed_from_depth"], &again["antipodes"]],
                [&plain["eccentricity"], &found["antipodes"]]
            );
            assert_eq!(desk.path("c").read_dir().unwrap().count(), 1);
        }
    }
}

#[test]
fn a_search_that_is_stopped_in_the_middle_of_layers_counts_right() {
    let desk = Desk::new();
    for (spec, engine) in [
        ("cuboid:5x5x1", "bitmap"),
        ("pancake:9", "hash"),
        ("pancake:11", "block"),
        ("pancake:10", "frontier"),
    ] {
        let (plain, mut limit) = (desk.json(&format!("bfs {spec}"), 0), 0.004);
        let found = loop {
            let ran = desk.run(&format!(
                "bfs {spec} --engine {engine} --checkpoint {engine} --time-limit {limit} --json"
            ));
            if ran.code != 3 {
                break ran.json(0);
            }
            limit *= 1.2;
        };
        assert_same(&found, &plain);
    }
}

#[test]
fn a_search_that_is_killed_at_random_moments_counts_right() {
    let (desk, mut rng) = (Desk::new(), rand_chacha::ChaCha8Rng::seed_from_u64(8));
    let plain = desk.json("bfs hanoi:13,pegs=4", 0);
    for turn in 0..12 {
        let way = ["", " --memory 19M", " --processes 2"][turn % 3];
        let line =
            format!("bfs hanoi:13,pegs=4 --threads 1 --checkpoint c --checkpoint-every 0{way}");
        let (mut search, awaited) = (
            desk.command(&line).stdout(Stdio::null()).spawn().unwrap(),
            saved_depth(&desk, "c") + rng.random_range(1..6),
        );
        while saved_depth(&desk, "c") < awaited && search.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        std::thread::sleep(Duration::from_micros(rng.random_range(0..4000)));
        search.kill().unwrap();
        let ended = search.wait_with_output().unwrap();
        assert!(ended.status.code().is_none_or(|code| code == 0), "{ended:?}");
    }
    let found = desk.json("bfs hanoi:13,pegs=4 --checkpoint c", 0);
    assert_same(&found, &plain);
    assert!(found["resumed_from_depth"].as_u64().unwrap() >= 12);
}

#[test]
fn any_damage_is_named_and_never_counted() {
    let (desk, mut rng) = (Desk::new(), rand_chacha::ChaCha8Rng::seed_from_u64(9));
    desk.json("bfs hanoi:9,pegs=4 --checkpoint c --max-depth 20", 0);
    for name in ["checkpoint.txt", "depth-20-part-1-of-1.blocks"] {
        let path = format!("c/{name}");
        let whole = std::fs::read(desk.path(&path)).unwrap();
        for turn in 0..30 {
            let (mut bytes, place) =
                (whole.clone(), if turn < 3 { 0 } else { rng.random_range(0..whole.len() - 1) });
            match turn % 3 {
                0 => bytes.truncate(place),
                1 => bytes[place] ^= 1 << rng.random_range(0..8),
                _ => bytes.insert(place, b'1'),
            }
            desk.write(&path, bytes);
            desk.run("bfs hanoi:9,pegs=4 --checkpoint c").assert_fails(2, &[name]);
        }
        desk.write(&path, whole);
    }
    desk.write(
        "c/checkpoint.txt",
        desk.read("c/checkpoint.txt").replace("checkpoint 1", "checkpoint 2"),
    );
    desk.run("bfs hanoi:9,pegs=4 --checkpoint c").assert_fails(2, &["format version 2"]);
}

#[test]
fn a_checkpoint_of_another_search_is_refused_by_name() {
    let desk = Desk::new();
    desk.json("bfs hanoi:5 --checkpoint c --max-depth 3", 0);
    for other in ["hanoi:6", "hanoi:5 --from AAAAB", "hanoi:5 --no-symmetry"] {
        desk.run(&format!("bfs {other} --checkpoint c"))
            .assert_fails(2, &["another search, `hanoi:5`"]);
    }
    desk.run("bfs hanoi:5 --checkpoint c --engine hash").assert_fails(2, &["block engine"]);
    desk.write("p.txt", "(1 2 3),(1 2)");
    desk.json("bfs p.txt --checkpoint d", 0);
    desk.write("p.txt", "(1 2 3 4),(1 2)");
    desk.run("bfs p.txt --checkpoint d").assert_fails(2, &["another search, `p.txt"]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_exit_4_and_keeps_the_last_checkpoint() {
    let desk = Desk::new();
    desk.json("bfs hanoi:13,pegs=4 --checkpoint c --max-depth 10", 0);
    for options in [
        "13,pegs=4 --checkpoint c --checkpoint-every 0",
        "15,pegs=4 --scratch s --memory 19M --threads 1",
    ] {
        let script = format!("trap '' XFSZ; ulimit -f 2; exec \"$0\" bfs hanoi:{options}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_antipode")]).current_dir(desk.path(""));
        Ran::from(shell.output().unwrap()).assert_fails(4, &["cannot write"]);
    }
    assert_same(
        &desk.json("bfs hanoi:13,pegs=4 --checkpoint c", 0),
        &desk.json("bfs hanoi:13,pegs=4", 0),
    );
}

#[test]
fn every_kernel_gives_the_same_layers_beyond_memory() {
    let cases = [
        ("hanoi:14,pegs=4", "23M"),
        ("hanoi:13,pegs=4 --from ABCDABCDABCDA", "21M"),
        ("hanoi:12,pegs=4,rules=cyclic", "19M"),
        ("pancake:11", "25M"),
        // Far more than the memory, where the last was only a little more.
        ("pancake:12", "52M"),
        ("cuboid:6x6x1", "37M"),
        ("cycles:(1_2_3_4_5_6_7_8_9_10_11),(1_2) --metric forward", "25M"),
    ];
    let desk = Desk::new();
    let mut spilled = 0;
    for (spec, memory) in cases {
        let found = desk.json(
            &format!("bfs {spec} --engine block --threads 2 --memory {memory} --scratch s"),
            0,
        );
        assert_same(&found, &desk.json(&format!("bfs {spec}"), 0));
        spilled += u32::from(found["scratch_bytes"].as_u64().expect(spec) > 0);
    }
    assert!(spilled >= 3 && desk.path("s").read_dir().unwrap().count() == 0);
}

#[test]
fn the_first_layers_of_7x7x1_and_8x8x1_packed_are_those_of_the_hash_engine() {
    let desk = Desk::new();
    for spec in
        ["cuboid:7x7x1 --max-depth 5 --memory 300M", "cuboid:8x8x1 --max-depth 5 --memory 1G"]
    {
        let found = desk.json(&format!("bfs {spec} --engine block"), 0);
        assert!(found["scratch_bytes"].is_u64());
        assert_same(&found, &desk.json(&format!("bfs {spec} --engine hash"), 0));
    }
}

#[test]
fn a_plan_runs_nothing_and_shares_the_memory_out() {
    let desk = Desk::new();
    let plan = |options: &str| {
        desk.json(&format!("bfs hanoi:16,pegs=4 --plan --threads 1{options}"), 0)["plan"].clone()
    };
    let [one, four, packed] = ["", " --machines 4", " --memory 27M"].map(plan);
    assert_eq!(
        one["memory"],
        desk.json("bfs hanoi:16,pegs=4 --threads 1 --max-depth 30", 0)["estimated_memory"]
    );
    assert_eq!(json!([one["network_traffic"], one["disk"], packed["packed"]]), json!([0, 0, true]));
    assert!(
        four["memory"].as_u64() < one["memory"].as_u64()
            && four["network_traffic"] != 0
            && packed["disk"] != 0
    );
    let pancakes = desk.json("bfs pancake:13 --plan --machines 8 --memory 1G", 0);
    assert_eq!(pancakes["plan"]["feasible"], true);
    for spec in ["hanoi:30,pegs=4", "pancake:20", "cube:3"] {
        let refusal = desk.run(&format!("bfs {spec} --plan --time-limit 60"));
        refusal.assert_fails(3, &["no plan"]);
    }
}

#[cfg(unix)]
#[test]
fn a_puzzle_from_a_pipe_has_no_checkpoint_and_a_lost_manifest_is_told() {
    let desk = Desk::new();
    desk.run_with_input("bfs /dev/stdin --checkpoint c", "(1 2 3)").assert_fails(2, &["pipe"]);
    desk.json("bfs hanoi:5 --checkpoint c --max-depth 3", 0);
    std::fs::remove_file(desk.path("c/checkpoint.txt")).unwrap();
    assert!(desk.run("bfs hanoi:5 --checkpoint c").out.contains("started afresh"));
}
