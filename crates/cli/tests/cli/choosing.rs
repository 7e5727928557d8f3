//! `--engine auto` on puzzles whose tables would take far longer than a plain search.

use serde_json::{Value, json};

use crate::checkpoints::saved_depth;
use crate::program::Desk;

/// The Mathieu group M24. Its points are one orbit, so it has no blocks of any size.
const M24: &str = "cycles:(1_24)(2_23)(3_4)(5_22)(6_11)(7_8)(9_10)(12_21)(13_14)(15_20)(16_17)(18_19),\
    (1_2_3_4_5_6_7_8_9_10_11_12_13_14_15_16_17_18_19_20_21_22_23)";

#[test]
fn a_shallow_search_does_not_wait_for_tables() {
    let desk = Desk::new();
    let plain = desk.json(&format!("bfs {M24} --max-depth 16 --engine hash"), 0);
    for option in ["", " --checkpoint c"] {
        let found = desk.json(&format!("bfs {M24} --max-depth 16{option}"), 0);
        assert_eq!([&found["layers"], &found["engine"]], [&plain["layers"], &json!("hash")]);
    }
    assert_eq!(saved_depth(&desk, "c"), 16);
}

#[test]
fn a_stopped_or_refused_search_prints_its_layers() {
    let desk = Desk::new();
    let start = |found: Value| json!([found["layers"][0], found["layers"][1], found["complete"]]);
    assert_eq!(start(desk.json(&format!("bfs {M24} --time-limit 2"), 3)), json!([1, 3, false]));
    assert_eq!(start(desk.json("bfs tiles:16x16", 3)), json!([1, 2, false]));
    // Its tables alone are too large, which a sample of them shows.
    let refused = desk.json("bfs cuboid:3x4x5 --memory 1G", 3);
    assert!(refused["stopped"].as_str().unwrap().starts_with("refused"), "{refused}");
    assert_eq!(start(refused), json!([1, 12, false]));

    desk.json("bfs hanoi:9,pegs=4 --checkpoint c --max-depth 20", 0);
    let stored = desk.json("bfs hanoi:9,pegs=4 --checkpoint c --time-limit 0", 3);
    assert_eq!(stored["layers"].as_array().unwrap().len(), 21);
}

#[test]
fn a_checkpoint_of_the_hash_engine_does_not_bind_a_search_that_outgrows_it() {
    let desk = Desk::new();
    desk.json("bfs pancake:11 --checkpoint c --max-depth 3 --engine hash", 0);
    let found = desk.json("bfs pancake:11 --checkpoint c --memory 60M", 0);
    assert_eq!(found["layers"], desk.json("bfs pancake:11", 0)["layers"]);
    assert_eq!(json!([found["engine"], found["resumed_from_depth"]]), json!(["block", null]));
}
