//! What did not finish never passes for a result.

use serde_json::json;

use crate::program::Desk;

/// Dijkstra's search cannot finish the last stack.
const RIVALS: &str = r#"
[[job]]
task = "solve"
spec = "pancake:{n}"
random = 1
time-limit = "1s"
sweep = { solver = ["dijkstra", "astar"], n = [5, 6, 7, 20] }
"#;

#[test]
fn a_stopped_job_is_marked_and_left_out_of_every_mean() {
    let desk = Desk::new();
    desk.write("rivals.toml", RIVALS);
    desk.run("run rivals.toml --out out");
    let rows = desk.json("export out", 0);
    assert!(
        rows[3]["seconds"].is_null()
            && rows[3]["expanded"].is_null()
            && rows[3]["stopped_after"].is_number()
    );
    assert_eq!(
        desk.json("export out --columns n --pivot solver --values seconds", 0)[3]["dijkstra"],
        "stopped"
    );
    assert_eq!(desk.json("export out --columns n,length", 0)[3]["status"], "stopped");

    let summary = desk.json("export out --summary solver", 0);
    for (rival, finished) in [(0, 3), (1, 4)] {
        let row = &summary[rival];
        assert_eq!(
            [&row["jobs"], &row["finished"], &row["common"]],
            [&json!(4), &json!(finished), &json!(3)]
        );
        let mut counts = [0, 1, 2].map(|job| rows[4 * rival + job]["expanded"].as_f64().unwrap());
        counts.sort_by(f64::total_cmp);
        let expected =
            [counts.iter().sum::<f64>() / 3.0, counts[1], counts.iter().product::<f64>().cbrt()];
        for (name, expected) in ["mean", "median", "geomean"].into_iter().zip(expected) {
            assert!(
                (row[format!("expanded_{name}")].as_f64().unwrap() / expected - 1.0).abs() < 1e-5,
                "{row}"
            );
        }
    }
    for format in ["csv", "markdown", "latex", "text", "html"] {
        assert!(
            desk.run(&format!("export out --summary solver --format {format}"))
                .out
                .contains("geomean")
        );
    }
    desk.run("export out --summary colour").assert_fails(2, &["--summary", "colour"]);

    desk.write("out/plots/mine.svg", "");
    desk.write("rivals.toml", RIVALS.replace(r#""dijkstra", "#, ""));
    let plots = || {
        Vec::from_iter(
            desk.path("out/plots")
                .read_dir()
                .unwrap()
                .map(|file| file.unwrap().file_name().into_string().unwrap()),
        )
    };
    assert!(plots().iter().any(|name| name.contains("cactus")));
    desk.run("run rivals.toml --out out");
    assert!(
        plots().contains(&"mine.svg".to_owned())
            && !plots().iter().any(|name| name.contains("cactus"))
    );
}

#[test]
fn a_position_that_runs_out_of_its_own_time_does_not_hold_up_the_next() {
    let desk = Desk::new();
    desk.write(
        "stacks.txt",
        "2 4 6 8 10 12 14 16 1 3 5 7 9 11 13 15\n2 1 3 4 5 6 7 8 9 10 11 12 13 14 15 16\n",
    );
    let found = desk.json(
        "solve pancake:16 --instances stacks.txt --solver dijkstra --instance-time-limit 0.3s",
        3,
    );
    let [first, second] = [&found["rows"][0], &found["rows"][1]];
    assert!(
        first["stopped"].is_string() && first["seconds"].is_null() && first["expanded"].is_null()
    );
    assert_eq!((&second["cost"], &found["unfinished"]), (&json!(1), &json!(1)));
}

#[test]
fn the_fewest_moves_and_the_least_cost_do_not_contradict_each_other() {
    let desk = Desk::new();
    let job = "task = 'solve'\nspec = 'pancake:7,cost=heavy'\nsolver = 'bidirectional'";
    desk.write("e.toml", format!("[[job]]\n{job}\nsweep = {{ random = '1..8' }}"));
    desk.json("run e.toml --out out", 0);
    assert_eq!(desk.json("check out", 0)["checked"], 8);
}
