//! What the program says when something is wrong, or not as good as was asked for.

use serde_json::json;

use crate::program::{Desk, Ran};

#[test]
fn with_json_an_error_is_an_object() {
    let desk = Desk::new();
    for (line, code, words) in [
        ("bfs hanoi:three", 2, "whole number"),
        ("bfs hanoi:3 --no-such-option", 2, "--no-such-option"),
        ("solve hanoi:3 --instances missing.txt", 2, "missing.txt"),
        ("run missing.toml", 2, "missing.toml"),
        ("export missing", 2, "experiment.json"),
        ("graph pancake:15", 3, "memory"),
    ] {
        let found = desk.json(line, code);
        assert!(found["error"].as_str().unwrap().contains(words), "{found}");
        assert_eq!(found["exit_code"], code);
    }
}

#[test]
fn one_of_a_thing_is_singular() {
    let desk = Desk::new();
    desk.write("one.txt", "A");
    for (line, words) in [
        ("solve hanoi:1 --instances one.txt", "in 1 move."),
        ("bfs cuboid:1x1x1", "1 state in all"),
        ("bfs hanoi:3 --max-depth 0", "1 state up to"),
        ("diameter cuboid:1x1x1", "of 1 state:"),
        ("solve hanoi:3 --from A", "found 1 letter for 3 discs"),
    ] {
        let ran = desk.run(line);
        let text = ran.out + &ran.err;
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn a_solution_that_is_too_long_to_replay_says_what_was_checked() {
    let desk = Desk::new();
    assert_eq!(desk.json("solve hanoi:12 --length-only", 0)["checked"], "all moves");
    assert_eq!(desk.json("solve hanoi:100 --length-only", 0)["checked"], "first moves");
    assert!(
        desk.run("solve hanoi:100 --length-only").out.contains("its first 1000 moves are legal")
    );
}

#[test]
fn a_cache_that_fails_is_said_once() {
    let desk = Desk::new();
    let line = "solve cuboid:2x2x3 --random 1 --heuristic tables --json";
    let notes = |ran: Ran, words: &str| {
        assert_eq!(ran.json(0)["length"], 9);
        assert!(ran.err.starts_with("antipode: note: ") && ran.err.contains(words), "{ran:?}");
        ran.err.lines().count()
    };
    desk.write("cache", "a file, where a folder should be");
    assert_eq!(notes(desk.run(line), "cannot keep tables in"), 1);
    std::fs::remove_file(desk.path("cache")).unwrap();
    notes(desk.run(&format!("{line} --cache-size 1")), "too large to keep");

    assert_eq!(desk.run(line).err, "");
    let files = || desk.path("cache").read_dir().unwrap().map(|file| file.unwrap().path());
    let tables = || files().filter(|path| path.extension().unwrap() == "table");
    tables().for_each(|table| std::fs::write(table, [0; 64]).unwrap());
    notes(desk.run(line), "is damaged");

    // The older tables make room.
    let tiles = "solve tiles:3x3 --random 1 --heuristic tables";
    assert!(desk.command(tiles).env("ANTIPODE_CACHE_SIZE", "45K").status().unwrap().success());
    assert!(tables().map(|table| table.metadata().unwrap().len()).sum::<u64>() <= 45 << 10);
    assert!(tables().any(|table| table.to_string_lossy().contains("tiles-3x3")));
}

#[test]
fn a_note_of_a_job_reaches_the_user_and_is_not_its_problem() {
    let desk = Desk::new();
    desk.write("cache", "");
    let job = "task='solve'\nspec='tiles:3x3'\nheuristic='tables'\nsweep={random='1..3'}";
    desk.write("e.toml", format!("[[job]]\n{job}"));
    let ran = desk.run("run e.toml --json");
    assert_eq!(ran.json(0)["problems"], json!([]));
    assert_eq!(ran.err.matches("cannot keep tables").count(), 1, "{ran:?}");
}

#[test]
fn the_time_limit_of_a_run_is_not_an_interruption() {
    let desk = Desk::new();
    desk.write("e.toml", "[[job]]\ntask='solve'\nspec='tiles:9x9'\nrandom=1");
    desk.run("run e.toml --out here --time-limit 1");
    let row = &desk.json("export here", 0)[0];
    for field in ["problem", "stopped"] {
        assert!(row[field].as_str().unwrap().contains("time limit"), "{row}");
    }
}

#[test]
fn the_advice_for_a_truncated_index_keeps_the_records() {
    let desk = Desk::new();
    desk.write("e.toml", "[[job]]\ntask='bfs'\nspec='hanoi:{n}'\nsweep={n='1..3'}");
    desk.json("run e.toml --out here", 0);
    desk.write("here/experiment.json", &desk.read("here/experiment.json")[..40]);
    for line in ["run e.toml --out here", "export here", "check here"] {
        desk.run(line).assert_fails(2, &["experiment.json", "remove this one file"]);
    }
    std::fs::remove_file(desk.path("here/experiment.json")).unwrap();
    assert_eq!(desk.json("run e.toml --out here", 0)["reused"], 3);
}

#[test]
fn a_python_spec_says_what_to_install() {
    crate::program::Desk::new().run("bfs coins.py:Coins,most=5").assert_fails(2, &["pip install"]);
}
