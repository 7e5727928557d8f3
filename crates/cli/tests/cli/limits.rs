use serde_json::{Value, json};

use crate::program::{Desk, json};

#[test]
fn a_search_that_cannot_fit_is_refused_with_its_estimate() {
    let desk = Desk::new();
    desk.run("bfs cuboid:50x50x1")
        .assert_fails(3, &["e515 states", "bytes of memory", "--max-depth"]);
    desk.run("bfs hanoi:20,pegs=4 --memory 100M").assert_fails(3, &["1.1e12 states", "100.0 MiB"]);
    for line in
        ["diameter cube:3", "compare hanoi:25 --solver greedy", "graph pancake:15", "bfs hanoi:41"]
    {
        desk.run(line).assert_fails(3, &["states"]);
    }
    assert_eq!(json("bfs cuboid:50x50x1 --max-depth 1", 0)["layers"], json!([1, 100]));
}

#[test]
fn a_stopped_search_prints_what_it_knows_and_claims_no_more() {
    let found = json("bfs pancake:14 --engine hash --max-depth 14 --memory 30M", 3);
    assert_eq!(
        json!([found["complete"], found["eccentricity"], found["layers"][1]]),
        json!([false, null, 13])
    );
    let found = json("solve cube:3 --random 1 --solver bidirectional --memory 30M", 3);
    assert!(
        found["length"].is_null()
            && found["optimal"] == false
            && found["lower_bound"].as_u64() > Some(5)
    );
    let found = json("solve hanoi:60 --time-limit 0", 3);
    assert!(found["stopped"].as_str().unwrap().contains("moves are listed"));
    assert!(json("diameter hanoi:12,pegs=4 --time-limit 0", 3)["diameter"].is_null());
}

#[cfg(target_os = "linux")]
#[test]
fn the_memory_limit_is_not_passed() {
    let lines = [
        "bfs pancake:14 --engine hash --max-depth 14",
        "bfs cube:3 --max-depth 9",
        "bfs hanoi:20,pegs=8,rules=cyclic --max-depth 900",
        "solve cube:3 --random 1 --solver bidirectional",
        "solve cube:4 --random 1 --heuristic tables --time-limit 4s",
        "solve tiles:5x5 --random 1 --solver astar",
    ];
    for line in lines {
        let peak =
            json(&format!("{line} --memory 64M --usage"), 3)["peak_memory"].as_u64().unwrap();
        assert!((16 << 20..=64 << 20).contains(&peak), "{line}: {peak}");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_with_exit_3_and_whole_json() {
    use std::io::Read;

    let desk = Desk::new();
    let mut child = desk.command("solve hanoi:60 --json").spawn().unwrap();
    let (mut out, mut printed) = (child.stdout.take().unwrap(), vec![0; 10]);
    out.read_exact(&mut printed).unwrap();
    let interrupt = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    out.read_to_end(&mut printed).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(3));
    let found: Value = serde_json::from_slice(&printed).unwrap();
    assert!(found["stopped"].as_str().unwrap().contains("interrupted"));
}

#[test]
fn a_worker_stops_when_its_runner_is_gone() {
    let found = Desk::new().run("solve tiles:9x9 --random 1 --worker").json(3);
    assert_eq!(found["stopped"], "interrupted");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_exit_4() {
    let desk = Desk::new();
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = desk.command("bfs hanoi:3").stdout(full).output().unwrap();
    crate::program::Ran::from(output).assert_fails(4, &["cannot write the output"]);
}

#[cfg(unix)]
#[test]
fn a_link_or_a_pipe_that_is_written_to_stays_what_it_is() {
    let desk = Desk::new();
    let expected = desk.run("position cube:2").out;
    desk.write("target", "old");
    std::os::unix::fs::symlink("target", desk.path("link")).unwrap();
    assert_eq!(desk.run("position cube:2 --out link").code, 0);
    assert!(desk.path("link").is_symlink() && desk.read("target") == expected);

    let pipe = desk.path("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn(move || std::fs::read_to_string(pipe).unwrap());
    assert_eq!(desk.run("position cube:2 --out pipe").code, 0);
    assert!(!desk.path("pipe").is_file());
    assert_eq!(reader.join().unwrap(), expected);
}
