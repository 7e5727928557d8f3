//! One search on several real processes, on loopback, and an experiment in shards.

use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::process::Child;
use std::time::Duration;

use serde_json::json;

use crate::checkpoints::{assert_same, saved_depth};
use crate::experiments::{column, rows};
use crate::program::{Desk, Ran};

/// Writes a list of free ports, as a person might.
fn hosts(desk: &Desk, count: usize) -> Vec<String> {
    let listeners: Vec<_> = (0..count).map(|_| TcpListener::bind("127.0.0.1:0").unwrap()).collect();
    let addresses: Vec<_> =
        listeners.iter().map(|listener| listener.local_addr().unwrap().to_string()).collect();
    desk.write("hosts", format!("\u{feff}# ours\r\n\r\n\t{}\r\n", addresses.join(" # next\r\n")));
    addresses
}

fn ended(worker: Child) -> Ran {
    Ran::from(worker.wait_with_output().unwrap())
}

#[test]
fn any_number_of_processes_gives_the_same_layers() {
    let desk = Desk::new();
    let specs = [
        "hanoi:2",
        "hanoi:12,pegs=4",
        "hanoi:11,pegs=4,rules=cyclic",
        "cuboid:5x5x1",
        "cuboid:6x6x1",
        "cuboid:7x7x1 --max-depth 6",
        "pancake:10",
        "cycles:(1_2_3_4_5_6_7_8_9_10),(1_2) --metric forward",
    ];
    for (spec, processes) in specs.into_iter().zip([2, 3, 2, 4, 3, 2, 2, 3]) {
        let found =
            desk.json(&format!("bfs {spec} --processes {processes} --threads 2 --memory 8G"), 0);
        assert_same(&found, &desk.json(&format!("bfs {spec}"), 0));
        assert!(
            found["network_traffic"] != 0 || ["hanoi:2", "cuboid:5x5x1"].contains(&spec),
            "{spec}"
        );
    }
    desk.run("bfs hanoi:18,pegs=4 --processes 2 --memory 100M").assert_fails(3, &["each worker"]);
}

#[test]
fn a_lost_worker_is_exit_4_and_other_workers_go_on_from_the_checkpoint() {
    let desk = Desk::new();
    hosts(&desk, 3);
    let search = "bfs hanoi:10,rules=adjacent --checkpoint c";
    let start = |rank| {
        desk.command(&format!("{search} --checkpoint-every 0 --hosts hosts --rank {rank}"))
            .spawn()
            .unwrap()
    };
    let [first, mut second, third] = [0, 1, 2].map(start);
    while saved_depth(&desk, "c") < 5 && second.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    second.kill().unwrap();
    second.wait().unwrap();
    for ran in [first, third].map(ended) {
        ran.assert_fails(4, &["was lost", "checkpoint"]);
        assert!(!ran.err.contains("panicked"));
    }
    let deeper = desk.json(&format!("{search} --processes 2 --max-depth 500"), 0);
    assert!(deeper["resumed_from_depth"].as_u64().unwrap() >= 5);
    assert_same(&desk.json(search, 0), &desk.json("bfs hanoi:10,rules=adjacent", 0));
}

#[test]
fn workers_that_see_different_checkpoints_count_nothing() {
    let desk = Desk::new();
    hosts(&desk, 2);
    desk.json("bfs pancake:5 --checkpoint c0", 0);
    let start = |rank| {
        desk.command(&format!("bfs pancake:5 --hosts hosts --rank {rank} --checkpoint c{rank}"))
            .spawn()
            .unwrap()
    };
    let both = [0, 1].map(start).map(ended);
    // The first to see it may be gone before the other does.
    assert!(both.iter().all(|ran| [2, 4].contains(&ran.code)), "{both:?}");
    assert!(both.iter().any(|ran| ran.err.contains("must share the folder")), "{both:?}");
}

#[test]
fn workers_find_their_lines_and_stop_together() {
    let desk = Desk::new();
    hosts(&desk, 2);
    let start = |limit| {
        desk.command(&format!(
            "bfs hanoi:14,rules=adjacent --hosts hosts --json --time-limit {limit}"
        ))
        .spawn()
        .unwrap()
    };
    let [one, other] = ["3s", "1h"].map(start).map(|worker| ended(worker).json(3));
    assert_eq!(one["layers"], other["layers"]);
}

#[test]
fn a_worker_of_another_search_or_version_is_refused() {
    let desk = Desk::new();
    let addresses = hosts(&desk, 2);
    let start = |rank: usize| {
        desk.command(&format!("bfs hanoi:{} --hosts hosts --rank {rank}", 5 + rank))
            .spawn()
            .unwrap()
    };
    for ran in [0, 1].map(start).map(ended) {
        ran.assert_fails(2, &["another search", "hanoi:5", "hanoi:6"]);
    }
    let leader = start(0);
    let _callers = ["GET / HTTP/1.0\n", "antipode-worker 0.0.1 1 2 hanoi:5\n"].map(|greeting| {
        let call = |_| {
            TcpStream::connect(&addresses[0])
                .inspect_err(|_| std::thread::sleep(Duration::from_millis(10)))
                .ok()
        };
        let mut socket = (0..3000).find_map(call).unwrap();
        socket.write_all(greeting.as_bytes()).unwrap();
        socket
    });
    ended(leader).assert_fails(2, &["runs Antipode 0.0.1"]);
}

#[test]
fn a_mistake_in_the_hosts_is_named_with_its_line() {
    let desk = Desk::new();
    for (text, fault) in [
        ("a:1\nb c\n", "line 2"),
        ("a:99999", "line 1"),
        ("a:1\n\nA:1", "listed twice"),
        ("# none", "no host"),
    ] {
        desk.write("hosts", text);
        desk.run("bfs hanoi:3 --hosts hosts").assert_fails(2, &[fault]);
    }
}

const JOBS: &str = "[[job]]\ntask='bfs'\nspec='hanoi:{n}'\nsweep={n='1..7'}";

#[test]
fn shards_that_run_at_once_make_one_whole_table() {
    let desk = Desk::new();
    desk.write("e.toml", JOBS);
    let shards = [1, 2, 3].map(|shard| {
        desk.command(&format!("run e.toml --json --shard {shard}/3")).spawn().unwrap()
    });
    assert_eq!(shards.map(|shard| ended(shard).json(0)["jobs"].clone()), [3, 2, 2]);
    assert_eq!(column(&rows(&desk, "results/e"), "states"), json!([3, 9, 27, 81, 243, 729, 2187]));
    assert!(!desk.read("results/e/tables.md").contains("not run"));
    assert_eq!(desk.json("run e.toml --shard 9/9", 0)["jobs"], 0);
    desk.run("run e.toml --shard 0/3").assert_fails(2, &["count from 1"]);
}

#[cfg(unix)]
#[test]
fn the_script_that_is_submitted_runs_every_shard() {
    use std::os::unix::fs::PermissionsExt;

    let desk = Desk::new();
    desk.write("it's $(here).toml", format!("name='e'\n{JOBS}"));
    let array = "for id in 1 2; do SLURM_ARRAY_TASK_ID=$id SLURM_CPUS_ON_NODE=1 sh script >&2 || exit; done";
    desk.write(
        "sbatch",
        format!("#!/bin/sh\necho \"$@\" > options; cat > script; {array}; echo '42;cluster'"),
    );
    std::fs::set_permissions(desk.path("sbatch"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut run = desk.command("run it's_$(here).toml --slurm --shards 2 --memory 1G --json");
    run.env("PATH", format!("{}:{}", desk.path("").display(), std::env::var("PATH").unwrap()));
    assert_eq!(Ran::from(run.output().unwrap()).json(0)["array"], "42");
    assert!(
        ["--array=1-2", "--mem=1024M"].iter().all(|option| desk.read("options").contains(option))
    );
    assert_eq!(column(&rows(&desk, "results/e"), "status"), json!(vec!["ok"; 7]));
}
