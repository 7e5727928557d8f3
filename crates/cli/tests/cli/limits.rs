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
        "bfs cube:3 --engine hash --max-depth 9",
        "bfs hanoi:20,pegs=8,rules=cyclic --engine hash --max-depth 900",
        "bfs cube:3 --max-depth 9 --time-limit 4s",
        "bfs hanoi:20,pegs=8,rules=cyclic --max-depth 900 --time-limit 4s",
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

#[cfg(target_os = "linux")]
#[test]
fn every_command_keeps_a_small_memory_limit() {
    let desk = Desk::new();
    let cycle = (1..=120).map(|point| point.to_string()).collect::<Vec<_>>().join(" ");
    desk.write("group.txt", format!("({cycle}),(1 2)"));
    for line in [
        "bfs cuboid:3000x3000x3000",
        "bfs cuboid:60x60x60 --max-depth 3",
        "bfs cuboid:8x8x1 --max-depth 12",
        "audit coprime-cards:1999 --strategy parity",
        "group group.txt",
        "solve cuboid:2x4x1000 --random 1 --solver long-short",
        "solve cube:40 --random 1",
        "solve hanoi:1000000 --random 1 --length-only",
    ] {
        let ran = desk.run(&format!("{line} --memory 32M --time-limit 2 --usage --json"));
        assert!([0, 1, 3].contains(&ran.code), "{line}: {ran:?}");
        let peak = ran.json(ran.code)["peak_memory"].as_u64().unwrap();
        assert!(peak <= 32 << 20, "{line}: {peak}");
    }
    desk.write("e.toml", "[[job]]\ntask='bfs'\nspec='hanoi:3'\nsweep={k='1..100000'}");
    desk.run("run e.toml --dry-run --memory 32M").assert_fails(3, &["1.5 GiB"]);
}

#[test]
fn long_lists_stream_in_and_out() {
    let desk = Desk::new();
    // The peak in the JSON is taken before the lists are printed, but the watchdog would stop them.
    desk.write("list.txt", "ABCABC\nCCCCCB\n".repeat(15_000));
    let found = desk.json("solve hanoi:6 --instances list.txt --memory 20M", 0);
    assert_eq!(json!([found["solved"], found["rows"][29_999]["moves"]]), json!([30_000, ["1BC"]]));
    let found = desk.json("nimbers octal:2000000,code=0.77 --list 1000000 --memory 20M", 0);
    assert_eq!(found["values"].as_array().unwrap().len(), 1_000_000);

    desk.write("moves.txt", desk.run("solve hanoi:21").out);
    let found = desk.json("verify hanoi:21 --moves-file moves.txt --memory 16M", 0);
    assert_eq!(found["length"], (1 << 21) - 1);
}

#[test]
fn work_that_cannot_look_at_the_clock_is_given_up() {
    let desk = Desk::new();
    let mut child = desk.command("bfs - --time-limit 0.1 --json").spawn().unwrap();
    let _never_closed = child.stdin.take();
    let found = crate::program::Ran::from(child.wait_with_output().unwrap()).json(3);
    assert!(
        found["complete"] == false && found["stopped"].as_str().unwrap().contains("time limit")
    );
}

#[test]
fn the_default_memory_is_within_what_slurm_grants() {
    let limit = |variables: &[(&str, &str)]| {
        let mut command = Desk::new().command("bfs cuboid:50x50x1");
        let output = command.current_dir(".").envs(variables.iter().copied()).output().unwrap();
        crate::program::Ran::from(output).err
    };
    assert!(limit(&[("SLURM_MEM_PER_NODE", "400")]).contains("the limit is 300.0 MiB"));
    let by_cpu =
        [("SLURM_MEM_PER_NODE", "0"), ("SLURM_MEM_PER_CPU", "50"), ("SLURM_CPUS_ON_NODE", "4")];
    assert!(limit(&by_cpu).contains("the limit is 150.0 MiB"));
}

#[cfg(unix)]
#[test]
fn a_search_spills_with_few_file_descriptors() {
    let desk = Desk::new();
    let line = "bfs hanoi:15,pegs=4 --memory 28M --threads 8 --checkpoint c --json";
    let output = desk.command_after("ulimit -n 14", line).output().unwrap();
    let found = crate::program::Ran::from(output).json(0);
    assert!(found["scratch_bytes"] != 0 && found["states"] == 1 << 30, "{found}");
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
