//! The frontier engine against the hash engine: in plenty of memory and in little, saved and shared.

use std::process::Stdio;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::checkpoints::{assert_same, saved_depth};
use crate::program::{Desk, Ran};

const TWISTY: &str = "Set C 6 3\nSet E 4 2\nSolved\nE\n1 1 2 3\nEnd\n\
    Move A\nC\n2 3 4 1 5 6\n1 2 0 0 0 0\nE\n2 1 3 4\nEnd\n\
    Move B\nC\n1 2 5 3 6 4\nE\n1 3 4 2\n0 1 1 0\nEnd\n";
const RULES: &str = "9\n4 4 4 4 4 4 4 4 4\nA B C D E F G H I => B C D E F G H I A\n\
    0 - - - - - - - - => 1 - - - - - - - -\n1 X - - - - - - - => X 2 - - - - - - -\n\
    2 - - - - - - - - => 3 - - - - - - - -\nGOAL 3 3 3 3 3 3 3 3 3\n";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("twisty.tws", TWISTY);
    desk.write("illegal.tws", format!("{TWISTY}Illegal C 1 3\n"));
    desk.write("joined.tws", format!("{TWISTY}Block\nC\n3 4\nEnd\n"));
    desk.write("rules.psvn", RULES);
    desk.write("turned", desk.run("position cube:3 --scramble U2_R --format state").out);
    desk
}

fn hashed(desk: &Desk, search: &str) -> Value {
    desk.json(&format!("bfs {search} --engine hash"), 0)
}

#[test]
fn every_family_gives_the_layers_of_the_hash_engine_in_any_memory() {
    let searches = [
        "cube:3 --max-depth 5",
        "cube:3 --max-depth 4 --from turned",
        "cuboid:3x3x3,metric=slice-quarter --max-depth 4",
        "cube:4 --max-depth 3",
        "cuboid:7x7x7 --max-depth 2",
        "cube:2 --max-depth 8",
        "cuboid:6x6x1 --max-depth 6",
        "tiles:3x3",
        "tiles:6x6 --max-depth 15",
        "tiles:5x4,blank=last --max-depth 15",
        "tiles:12x12 --max-depth 9",
        "tiles:3x3 --from 1,0,2,3,4,5,6,7,8 --from 8,7,6,5,4,3,2,1,0",
        "pancake:9",
        "pancake:7,burnt=true",
        "pancake:70 --max-depth 3",
        "hanoi:10,pegs=4",
        "hanoi:8,pegs=5 --from ABCABCAA",
        "hanoi:9,pegs=4,rules=cyclic",
        "hanoi:8,pegs=4,rules=star",
        "hanoi:30,pegs=4 --max-depth 20",
        "cycles:(1_2_3_4_5_6_7_8_9),(1_2) --metric forward",
        "cycles:(1_2_3_4_5_6_7_8_9_10_11_12),(1_2) --pattern 1_1_1_1_2_2_2_2_3_3_3_3",
        "twisty.tws",
        "illegal.tws",
        "joined.tws",
        "rules.psvn",
    ];
    let spills = |search: &&str| {
        let desk = desk();
        let plain = hashed(&desk, search);
        let mut has_spilled = false;
        for options in ["", " --no-symmetry", " --memory 20M", " --memory 20M --no-symmetry"] {
            let line = format!("bfs {search} --engine frontier --threads 2 --scratch s{options}");
            let found = desk.json(&line, 0);
            assert_eq!(found["engine"], "frontier", "{line}");
            assert_eq!(found["layers"], plain["layers"], "{line}");
            assert_same(&found, &plain);
            has_spilled |= found["scratch_bytes"].is_u64();
        }
        has_spilled
    };
    assert!(searches.par_iter().filter(|search| spills(search)).count() >= 2);
}

#[test]
fn its_antipodes_are_as_far_as_it_says() {
    let desk = desk();
    for spec in ["tiles:3x3", "hanoi:6,pegs=4", "pancake:7", "cuboid:3x3x1", "twisty.tws"] {
        let found = desk.json(&format!("bfs {spec} --engine frontier"), 0);
        desk.write("start", desk.run(&format!("position {spec} --format state")).out);
        for antipode in found["antipodes"].as_array().unwrap() {
            desk.write("far", antipode.as_str().unwrap());
            let solved = desk.json(&format!("solve {spec} --from far --to start --solver bfs"), 0);
            assert_eq!(solved["length"], found["eccentricity"], "{spec}");
        }
    }
}

#[test]
fn auto_takes_it_where_nothing_can_be_indexed() {
    let found = Desk::new().json("bfs cube:3 --max-depth 7", 0);
    // OEIS A080601.
    let layers = json!([1, 18, 243, 3240, 43239, 574908, 7618438, 100803036]);
    assert_eq!([&found["engine"], &found["layers"]], [&json!("frontier"), &layers]);
}

#[test]
fn kills_at_random_moments_leave_the_same_counts() {
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(17);
    for spec in ["hanoi:10,pegs=4", "hanoi:8,pegs=4,rules=cyclic"] {
        let desk = Desk::new();
        let search = format!("bfs {spec} --engine frontier --checkpoint c");
        for way in ["", " --memory 20M", " --processes 2"].repeat(3) {
            let line = format!("{search} --threads 1 --checkpoint-every 0{way}");
            let awaited = saved_depth(&desk, "c") + rng.random_range(1..4);
            let mut running = desk.command(&line).stdout(Stdio::null()).spawn().unwrap();
            while saved_depth(&desk, "c") < awaited && running.try_wait().unwrap().is_none() {
                std::thread::sleep(Duration::from_millis(1));
            }
            std::thread::sleep(Duration::from_micros(rng.random_range(0..4000)));
            running.kill().unwrap();
            let ended = running.wait_with_output().unwrap();
            assert!(ended.status.code().is_none_or(|code| code == 0), "{ended:?}");
        }
        let found = desk.json(&search, 0);
        assert_same(&found, &hashed(&desk, spec));
        assert!(found["resumed_from_depth"].as_u64().unwrap() >= 9);
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_exit_4_and_keeps_the_checkpoint() {
    let desk = Desk::new();
    let search = "bfs tiles:5x5 --engine frontier --checkpoint c --max-depth";
    desk.json(&format!("{search} 5"), 0);
    for options in ["--checkpoint-every 0", "--memory 20M --threads 1"] {
        let line = format!("{search} 20 {options}");
        let ended = desk.command_after("trap '' XFSZ; ulimit -f 2", &line).output().unwrap();
        Ran::from(ended).assert_fails(4, &["cannot write"]);
    }
    let found = desk.json(&format!("{search} 14"), 0);
    assert_same(&found, &hashed(&desk, "tiles:5x5 --max-depth 14"));
    assert!(found["resumed_from_depth"].as_u64().unwrap() >= 5);
}

#[test]
fn workers_share_the_keys() {
    let desk = desk();
    for (search, options) in [
        ("cube:3 --max-depth 5", "--processes 2"),
        ("tiles:3x3", "--processes 3 --engine frontier"),
        ("hanoi:7,pegs=4,rules=cyclic", "--processes 2 --engine frontier"),
        ("tiles:6x6 --max-depth 17", "--processes 2 --memory 30M"),
        ("rules.psvn", "--processes 2 --engine frontier"),
    ] {
        let found = desk.json(&format!("bfs {search} {options} --threads 1"), 0);
        assert_same(&found, &hashed(&desk, search));
        assert!(found["engine"] == "frontier" && found["network_traffic"] != 0, "{search}");
    }
}

#[test]
fn a_plan_foresees_the_states_of_deeper_layers() {
    let desk = Desk::new();
    let plan = |options: &str| {
        desk.json(&format!("bfs cube:3 --max-depth 10 --plan {options}"), 0)["plan"].clone()
    };
    let [one, four] = ["--memory 1G", "--memory 1G --machines 4"].map(plan);
    // OEIS A080601 sums to 10^11.4 at that depth.
    assert!((one["log10_states"].as_f64().unwrap() - 11.4).abs() < 0.2, "{one}");
    assert!(four["disk"].as_u64() < one["disk"].as_u64() && four["network_traffic"] != 0);
}
