//! What a run keeps, redoes and survives, and `check`.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::experiments::{column, rows};
use crate::program::{Desk, Ran};

const MANY: &str = "[[job]]\ntask='bfs'\nspec='hanoi:{n},pegs={pegs}'\nsweep={n='1..6',pegs='3..5',engine=['hash','block','bitmap']}";

/// The text of each record, by its name.
fn records(desk: &Desk, folder: &str) -> BTreeMap<String, String> {
    let files = desk.path(folder).join("records").read_dir().into_iter().flatten();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let whole = names.filter(|name| !name.starts_with('.'));
    whole.map(|name| (name.clone(), desk.read(&format!("{folder}/records/{name}")))).collect()
}

fn answers(desk: &Desk, folder: &str) -> [Value; 3] {
    let rows = rows(desk, folder);
    ["states", "eccentricity", "status"].map(|name| column(&rows, name))
}

#[test]
fn a_runner_killed_at_random_moments_loses_and_repeats_nothing() {
    let desk = Desk::new();
    desk.write("e.toml", MANY);
    desk.json("run e.toml --out calm", 0);
    let (mut rng, mut kept) = (rand_chacha::ChaCha8Rng::seed_from_u64(7), BTreeMap::new());
    for _ in 0..12 {
        let mut runner =
            desk.command("run e.toml --out rough").stdout(Stdio::null()).spawn().unwrap();
        let awaited = (kept.len() + rng.random_range(0..4)).min(54);
        while records(&desk, "rough").len() < awaited && runner.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        std::thread::sleep(Duration::from_micros(rng.random_range(0..5000)));
        runner.kill().unwrap();
        runner.wait().unwrap();
        let now = records(&desk, "rough");
        assert!(now.values().all(|text| serde_json::from_str::<Value>(text).is_ok()));
        assert!(kept.iter().all(|(name, text)| now.get(name) == Some(text)));
        kept = now;
    }
    assert!(!kept.is_empty());
    assert_eq!(desk.json("run e.toml --out rough", 0)["reused"], kept.len());
    assert_eq!(answers(&desk, "rough"), answers(&desk, "calm"));
    assert_eq!(desk.path("rough/records").read_dir().unwrap().count(), 54);
}

#[cfg(target_os = "linux")]
#[test]
fn neither_a_worker_nor_its_program_outlives_a_killed_runner() {
    let desk = Desk::new();
    desk.write("p.sh", "echo $$ $PPID > part$$; mv part$$ pids; exec sleep 600");
    desk.write(
        "e.toml",
        "[[job]]\ntask='compare'\nspec='hanoi:1'\ncommand='sh p.sh'\ntimeout='10m'\nthreads=1",
    );
    let mut runner = desk.command("run e.toml").spawn().unwrap();
    let eventually = |holds: &dyn Fn() -> bool| {
        (0..3000).any(|_| holds() || (std::thread::sleep(Duration::from_millis(10)), false).1)
    };
    assert!(eventually(&|| desk.path("pids").exists()));
    runner.kill().unwrap();
    runner.wait().unwrap();
    let of_runner = desk.read("pids");
    std::fs::remove_file(desk.path("pids")).unwrap();
    let mut judge = desk
        .command("compare hanoi:1 --command sh_p.sh --timeout 10m --threads 1")
        .spawn()
        .unwrap();
    assert!(eventually(&|| desk.path("pids").exists()));
    std::thread::sleep(Duration::from_millis(200));
    judge.kill().unwrap();
    judge.wait().unwrap();
    desk.write("pids", of_runner + &desk.read("pids"));
    for pid in desk.read("pids").split_whitespace() {
        let state = || std::fs::read_to_string(format!("/proc/{pid}/stat"));
        assert!(eventually(&|| state().map_or(true, |state| state.contains(") Z "))), "{pid}");
    }
}

#[cfg(unix)]
#[test]
fn a_crashed_job_is_a_row_and_the_others_go_on() {
    let desk = Desk::new();
    desk.write("p.sh", "kill -9 $PPID");
    let jobs = "[[job]]\ntask='compare'\nspec='hanoi:1'\ncommand='sh p.sh'\nthreads=1\n[[job]]\ntask='bfs'\nspec='hanoi:2'";
    desk.write("e.toml", jobs);
    desk.run("run e.toml").assert_fails(4, &["crashed"]);
    assert_eq!(column(&rows(&desk, "results/e"), "status"), json!(["failed", "ok"]));
}

#[cfg(unix)]
#[test]
fn a_run_that_cannot_write_goes_on_later() {
    let desk = Desk::new();
    desk.write("e.toml", MANY);
    desk.json("run e.toml --filter n=1", 0);
    let before = records(&desk, "results/e");
    let script = "trap '' XFSZ; ulimit -f 0; exec \"$0\" run e.toml";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_antipode")]).current_dir(desk.path(""));
    Ran::from(shell.output().unwrap()).assert_fails(4, &["cannot write"]);
    assert_eq!(records(&desk, "results/e"), before);
    assert_eq!(desk.json("run e.toml", 0)["reused"], 9);
}

#[test]
fn two_runners_on_one_folder_run_each_job_once() {
    let desk = Desk::new();
    desk.write("e.toml", MANY);
    let runners = [0, 1].map(|_| desk.command("run e.toml --json").spawn().unwrap());
    let reused = runners.map(|runner| {
        Ran::from(runner.wait_with_output().unwrap()).json(0)["reused"].as_u64().unwrap()
    });
    assert_eq!(reused[0] + reused[1], 54);
    assert_eq!(desk.json("check results/e", 0)["checked"], 54);
}

#[test]
fn only_what_changed_runs_again() {
    let desk = Desk::new();
    let jobs = "[[job]]\ntask='bfs'\nspec='hanoi:{n}'\nsweep={n='1..3'}\n[[job]]\ntask='bfs'\nspec='p.txt'\n";
    desk.write("e.toml", jobs);
    desk.write("p.txt", "(1 2 3)");
    let reused = |options: &str| desk.json(&format!("run e.toml{options}"), 0)["reused"].clone();
    assert_eq!([reused(""), reused(""), reused(" --force")], [0, 4, 0]);
    desk.write("e.toml", jobs.replace("1..3", "1..4"));
    assert_eq!(reused(""), 4);
    desk.write("p.txt", "(1 2 3 4)");
    assert_eq!(reused(""), 4);
    assert_eq!(column(&rows(&desk, "results/e"), "states"), json!([3, 9, 27, 81, 4]));
    let damaged =
        records(&desk, "results/e").into_iter().find(|(_, text)| text.contains("hanoi:2"));
    desk.write(&format!("results/e/records/{}", damaged.unwrap().0), "{");
    assert_eq!(reused(""), 4);
}

#[test]
fn repeats_give_the_median_and_the_spread() {
    let desk = Desk::new();
    desk.write("e.toml", "[[job]]\ntask='bfs'\nspec='hanoi:9'\nrepeat=3");
    desk.json("run e.toml", 0);
    for ((name, text), seconds) in records(&desk, "results/e").into_iter().zip([9.0, 1.0, 2.0]) {
        let mut record: Value = serde_json::from_str(&text).unwrap();
        record["seconds"] = seconds.into();
        desk.write(&format!("results/e/records/{name}"), record.to_string());
    }
    let row = &rows(&desk, "results/e")[0];
    let spread =
        ["repeats", "seconds_min", "seconds", "seconds_max"].map(|name| row[name].as_f64());
    assert_eq!(spread, [3.0, 1.0, 2.0, 9.0].map(Some));
}

#[test]
fn a_dry_run_estimates_and_writes_nothing() {
    let desk = Desk::new();
    desk.write("e.toml", "[[job]]\ntask='bfs'\nspec='hanoi:{n},pegs=4'\nsweep={n=[10,25]}");
    let plan = desk.json("run e.toml --dry-run", 0);
    assert_eq!(column(plan["plan"].as_array().unwrap(), "fits"), json!([true, false]));
    assert!(!desk.path("results").exists());
    desk.run("run e.toml --filter n=11").assert_fails(2, &["no job matches"]);
}

#[test]
fn check_finds_an_altered_result_by_another_engine() {
    let desk = Desk::new();
    desk.write(
        "e.toml",
        "[[job]]\ntask='bfs'\nspec='pancake:6'\n[[job]]\ntask='game'\nspec='nim:3,4'",
    );
    desk.json("run e.toml --out here", 0);
    let found = desk.json("check here", 0);
    assert_eq!([&found["checked"], &found["by_another_way"]], [2, 1]);
    for (name, text) in records(&desk, "here") {
        let altered = text.replace("281", "280").replace("\"first\"", "\"second\"");
        desk.write(&format!("here/records/{name}"), altered);
    }
    let found = desk.json("check here", 1)["differences"].to_string();
    assert!(
        found.contains("layers is stored as") && found.contains("winner is stored as"),
        "{found}"
    );
}

#[cfg(unix)]
#[test]
fn check_runs_no_stored_program_unless_asked() {
    let desk = Desk::new();
    desk.write("e.toml", "[[job]]\ntask='compare'\nspec='hanoi:1'\ncommand='touch {name}'\nsweep={name=['a b; touch c']}");
    desk.json("run e.toml --out here", 0);
    // The sweep's value was one argument.
    assert!(!desk.path("c").exists());
    std::fs::remove_file(desk.path("a b; touch c")).unwrap();
    assert_eq!(desk.json("check here", 0)["skipped"], 1);
    assert!(!desk.path("a b; touch c").exists());
    assert_eq!(desk.json("check here --run-programs", 0)["checked"], 1);
}

#[test]
fn the_starter_file_runs_and_is_never_overwritten() {
    let desk = Desk::new();
    desk.json("init", 0);
    assert_eq!(desk.json("run experiment.toml", 0)["jobs"], 19);
    desk.write("experiment.toml", "mine");
    desk.run("init").assert_fails(2, &["experiment.toml"]);
    assert_eq!(desk.read("experiment.toml"), "mine");
}

#[test]
fn the_schema_and_the_completions_know_the_options() {
    let desk = Desk::new();
    let schema = desk.run("schema").json(0);
    let tasks = schema["properties"]["job"]["items"]["allOf"].as_array().unwrap();
    let bfs = tasks.iter().find(|task| task["if"]["properties"]["task"]["const"] == "bfs").unwrap();
    let keys = &bfs["then"]["properties"];
    assert!(
        keys["max-depth"].is_object() && keys["time-limit"].is_object() && keys["solver"].is_null()
    );
    for shell in ["bash", "zsh", "fish"] {
        assert!(desk.run(&format!("completions {shell}")).out.contains("max-depth"), "{shell}");
    }
}

#[test]
fn check_replays_solutions_and_misses_no_record() {
    let desk = Desk::new();
    desk.write("e.toml", "[[job]]\ntask='solve'\nspec='hanoi:2'\n[[job]]\ntask='nimbers'\nspec='subtraction:9,take=1+7'");
    desk.json("run e.toml --out here", 0);
    desk.json("check here", 0);
    for (name, text) in records(&desk, "here") {
        desk.write(
            &format!("here/records/{name}"),
            text.replace("1AB", "1AC").replace("[0,1,0", "[0,1,9"),
        );
    }
    let found = desk.json("check here", 1)["differences"].to_string();
    assert!(found.contains("when replayed") && found.contains("values is stored"), "{found}");
    std::fs::remove_dir_all(desk.path("here/records")).unwrap();
    assert_eq!(desk.json("check here", 3)["unchecked"].as_array().unwrap().len(), 2);
}

#[cfg(unix)]
#[test]
fn a_record_follows_the_contents_of_its_files_and_not_their_path() {
    let desk = Desk::new();
    desk.write("m.txt", "1AC");
    let verify = "[[job]]\ntask='verify'\nspec='hanoi:1'\nmoves-file='m.txt'\n";
    desk.write("e.toml", verify);
    desk.json("run e.toml", 0);
    assert_eq!(desk.json("run ./results/../e.toml", 0)["reused"], 1);
    desk.write("p.sh", "echo 1AB > m.txt");
    desk.write(
        "f.toml",
        format!("[[job]]\ntask='compare'\nspec='hanoi:1'\ncommand='sh p.sh'\n{verify}"),
    );
    desk.run("run f.toml --threads 1").assert_fails(3, &["has changed during the run"]);
    assert_eq!(rows(&desk, "results/f")[0]["verdict_wrong-end"], 6);
}

#[test]
fn results_are_checked_wherever_they_are_moved() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("study")).unwrap();
    desk.write("study/ring.txt", "(1 2 3 4),(1 2)");
    desk.write("study/list.txt", "ABC\nCBA");
    let jobs = "[[job]]\ntask='bfs'\nspec='ring.txt'\n\
                [[job]]\ntask='solve'\nspec='hanoi:3'\ninstances='list.txt'";
    desk.write("study/e.toml", jobs);
    desk.json("run study/e.toml --out here", 0);

    let other = Desk::new();
    other.copy(&desk.path("here"), "deep/moved");
    drop(desk);
    // A file of the same name is not the file that the job read.
    std::fs::create_dir(other.path("study")).unwrap();
    other.write("study/ring.txt", "(1 2)");
    assert_eq!(other.json("check deep/moved", 0)["checked"], 2);
}
