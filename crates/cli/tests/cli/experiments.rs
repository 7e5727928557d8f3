use serde_json::{Value, json};

use crate::program::Desk;

const SWEEP: &str = r#"name = "trial"

[[job]]
task = "compare"
spec = "hanoi:{n}"
solver = "greedy"
sweep = { n = "2..3" }

[[job]]
task = "bfs"
spec = "cuboid:{n}x{n}x1"
no-symmetry = true
sweep = { n = [4, 3], engine = ["hash", "block"] }
expect = { complete = true }
"#;

pub fn rows(desk: &Desk, folder: &str) -> Vec<Value> {
    desk.run(&format!("export {folder} --format json")).json(0).as_array().unwrap().clone()
}

pub fn column(rows: &[Value], name: &str) -> Value {
    rows.iter().map(|row| row[name].clone()).collect()
}

#[test]
fn rows_come_in_the_order_of_the_file_and_then_of_the_sweep() {
    let desk = Desk::new();
    desk.write(
        "e.toml",
        format!("\u{feff}{}", SWEEP.replace('\n', "\r\n").replace("task =", "Task\u{3000}=")),
    );
    let summary = desk.json("run e.toml", 0);
    assert_eq!(json!([summary["jobs"], summary["failed"]]), json!([6, 0]));
    let rows = rows(&desk, "results/trial");
    assert_eq!(column(&rows, "n"), json!([2, 3, 4, 4, 3, 3]));
    assert_eq!(column(&rows, "engine"), json!([null, null, "hash", "block", "hash", "block"]));
    assert_eq!(column(&rows, "suboptimal"), json!([0, 18, null, null, null, null]));
    assert_eq!(column(&rows, "eccentricity"), json!([null, null, 10, 10, 6, 6]));
    for (format, lines) in [("csv", 7), ("markdown", 8), ("latex", 12)] {
        assert_eq!(
            desk.run(&format!("export results/trial --format {format}")).out.lines().count(),
            lines
        );
    }

    let records: Vec<_> = desk.path("results/trial/records").read_dir().unwrap().collect();
    assert_eq!(records.len(), 6);
    let record: Value =
        serde_json::from_slice(&std::fs::read(records[0].as_ref().unwrap().path()).unwrap())
            .unwrap();
    assert_eq!(record["format_version"], 1);
    for field in
        ["command", "result", "seconds", "antipode_version", "hardware", "threads", "memory_limit"]
    {
        assert!(!record[field].is_null(), "{field}");
    }
    assert_eq!(record["peak_memory"].is_u64(), cfg!(target_os = "linux"));
}

#[test]
fn every_field_of_every_task_can_be_expected_and_files_are_found_beside_the_experiment() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("sub")).unwrap();
    desk.write("sub/moves.txt", "1AC");
    let jobs = [
        ("bfs hanoi:3", json!({})),
        ("diameter hanoi:3", json!({})),
        ("solve hanoi:3", json!({})),
        ("game nim:3,4", json!({})),
        ("compare hanoi:2 --solver exact", json!({ "solver": "exact" })),
        ("verify hanoi:1 --moves-file sub/moves.txt", json!({ "moves_file": "moves.txt" })),
    ];
    let jobs = jobs.map(|(line, mut job)| {
        let words: Vec<_> = line.split(' ').collect();
        (job["task"], job["spec"]) = (words[0].into(), words[1].into());
        job["expect"] = desk.json(&format!("{line} --threads 1"), 0);
        job
    });
    desk.write("sub/all.json", json!({ "job": jobs }).to_string());
    assert_eq!(desk.json("run sub/all.json", 0)["failed"], 0);
    assert_eq!(rows(&desk, "results/all").len(), 6);
}

#[test]
fn a_mistake_is_named_with_its_line_before_any_job_starts() {
    let cases: [(&str, &str, &[&str]); 12] = [
        ("solver =", "solvr =", &["line 6", "did you mean `solver`"]),
        ("name =", "nmae =", &["line 1", "did you mean `name`"]),
        ("\"bfs\"", "\"run\"", &["line 10", "unknown task"]),
        ("complete", "compleet", &["line 14", "did you mean `complete`"]),
        ("2..3", "3..2", &["line 7", "rising range"]),
        ("x{n}x", "x{m}x", &["line 11", "`m`"]),
        ("[4, 3]", "[4, 0]", &["line 11", "n = 0", "at least 1"]),
        ("\"block\"", "\"blokc\"", &["line 9", "blokc"]),
        ("= true\n", "= tru\n", &["line 12", "TOML"]),
        ("n = \"2..3\"", "n = [2], solver = [\"exact\"]", &["line 7", "fixed value"]),
        ("n = [4, 3]", "n = [4], metric = [\"htm\"]", &["line 13", "`,metric={metric}`"]),
        ("trial", "../trial", &["line 1", "folder"]),
    ];
    for (right, wrong, mentions) in cases {
        let desk = Desk::new();
        desk.write("e.toml", SWEEP.replacen(right, wrong, 1));
        desk.run("run e.toml").assert_fails(2, mentions);
        assert!(!desk.path("results").exists());
    }
}

#[test]
fn an_unmet_expectation_or_a_limit_fails_that_job_alone() {
    let desk = Desk::new();
    desk.write("e.toml", SWEEP.replace("complete = true", "eccentricity = 10"));
    let ran = desk.run("run e.toml --json");
    ran.assert_fails(1, &["eccentricity is 6, expected 10"]);
    assert_eq!(ran.json(1)["failed"], 2);

    desk.write("e.toml", SWEEP.replace("[4, 3]", "[50, 3]"));
    assert_eq!(desk.json("run e.toml", 3)["failed"], 2);
    assert_eq!(
        column(&rows(&desk, "results/trial"), "status"),
        json!(["ok", "ok", "stopped", "stopped", "ok", "ok"])
    );
}

#[test]
fn a_stopped_run_loses_no_finished_record() {
    let desk = Desk::new();
    desk.write("e.toml", SWEEP);
    desk.json("run e.toml --out here", 0);
    let finished = rows(&desk, "here");
    for limit in ["--memory 8M", "--time-limit 0"] {
        assert_eq!(desk.json(&format!("run e.toml --out here --force {limit}"), 3)["failed"], 6);
        assert_eq!(rows(&desk, "here"), finished);
    }
    desk.write("other.toml", SWEEP.replace("trial", "other"));
    desk.run("run other.toml --out here").assert_fails(2, &["holds the results of `trial`"]);
}

#[test]
fn a_record_is_not_reused_for_another_limit_or_another_file() {
    let desk = Desk::new();
    let job = "[[job]]\ntask='verify'\nspec='hanoi:1'\nmoves-file='m.txt'\n";
    desk.write("e.toml", format!("{job}memory='1M'\n{job}"));
    desk.write("m.txt", "1AC");
    desk.json("run e.toml", 3);
    assert_eq!(column(&rows(&desk, "results/e"), "status"), json!(["stopped", "ok"]));
    desk.write("m.txt", "1AB");
    desk.json("run e.toml --time-limit 0", 3);
    assert_eq!(column(&rows(&desk, "results/e"), "status"), json!(["not run", "not run"]));
}

#[test]
fn a_json_key_given_twice_is_refused() {
    let desk = Desk::new();
    desk.write("e.json", r#"{"job": [{"task": "game", "spec": "nim:1", "spec": "nim:2"}]}"#);
    desk.run("run e.json").assert_fails(2, &["`spec` is given twice"]);
}

#[test]
fn a_damaged_or_newer_folder_is_refused_by_name() {
    let desk = Desk::new();
    desk.write("e.toml", SWEEP);
    desk.json("run e.toml --out here", 0);
    let index = desk.read("here/experiment.json");
    desk.write(
        "here/experiment.json",
        index.replace("\"format_version\": 1", "\"format_version\": 99"),
    );
    desk.run("export here --format csv").assert_fails(2, &["experiment.json", "version is 99"]);
    desk.write("here/experiment.json", &index[..100]);
    desk.run("export here --format csv").assert_fails(2, &["experiment.json", "damaged"]);
}

#[test]
fn the_text_of_users_stays_text() {
    let desk = Desk::new();
    desk.write(
        "e.toml",
        "[[job]]\ntask='game'\nspec='nim:1'\nsweep={ note=['=1+1|<b>\\input{x}%'] }",
    );
    desk.json("run e.toml --out here", 0);
    let export = |format| desk.run(&format!("export here --format {format}")).out;
    assert!(export("csv").contains("\n'=1+1|"));
    assert!(export("markdown").contains("=1+1\\|&lt;b&gt;\\\\input{x}%"));
    assert!(export("latex").contains("\\textbackslash{}input\\{x\\}\\%"));
}
