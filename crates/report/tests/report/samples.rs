//! Made-up results in the shapes that the tasks give.

use antipode_report::{Frame, Job, Map, Section, Study, Trail};
use serde_json::{Value, json};

pub const HOSTILE: &str = "</script><img src=x onerror=console.error(1)>\"'&]]>\0\u{1b}";

/// A spec and two states for each kind of picture.
pub const PICTURES: [(&str, &str, &str); 13] = [
    ("hanoi:3", "ACC", "BCC"),
    ("hanoi:6,pegs=4", "ABCDDA", "ABCDDB"),
    (
        "cuboid:4x3x2",
        "UUUDUUUD/RRRRRR/FFFBFFFBFFFB/DDDUDDDU/LLLLLL/FBBBFBBBFBBB",
        "UUUUUUUU/RRRRRR/FFFFFFFFFFFF/DDDDDDDD/LLLLLL/BBBBBBBBBBBB",
    ),
    ("Cube:1", "U/R/F/D/L/B", "URFDLB"),
    ("tiles:3x2", "4 5 3 1 0 2", "4 0 3 1 5 2"),
    ("pancake:4,burnt=true", "4 -1 2 3", "-4 -1 2 3"),
    ("nim:7,8,9", "7,8,9", "7,2,9"),
    ("octal:100,code=0.77", "100", "70,28"),
    ("spiral:11,31,60", "11,31,60", "11,31,20"),
    ("even-total:25", "25,even", "22,even"),
    ("bishops:8x4", "a1,c2/h1", "-/-"),
    ("round-table:r2=8,d2=4", "0:0,2:-1", "-"),
    ("coprime-cards:19", "1,3-7,9", "3-7,9"),
];

fn map(value: Value) -> Map {
    value.as_object().unwrap().clone()
}

pub fn job(command: &str, sweep: Value, result: Value) -> Job {
    let (sweep, result) = (map(sweep), map(result));
    let mut cells = sweep.clone();
    cells.extend(result.clone().into_iter().filter(|(_, value)| !value.is_array()));
    cells.insert("status".into(), json!(if result.is_empty() { "failed" } else { "ok" }));
    let provenance = map(
        json!({"threads": 1, "memory_limit": 1 << 30, "time_limit": null, "hardware": {"cpu": "Abacus"}}),
    );
    Job {
        command: command.split(' ').map(String::from).collect(),
        sweep,
        cells,
        result,
        provenance,
        trails: Vec::new(),
    }
}

pub fn section(title: &str, jobs: impl IntoIterator<Item = Job>) -> Section {
    let jobs: Vec<Job> = jobs.into_iter().collect();
    let columns = jobs.first().map(|job| job.cells.keys().cloned().collect()).unwrap_or_default();
    Section { title: title.into(), columns, jobs }
}

pub fn study(jobs: impl IntoIterator<Item = Job>) -> Study {
    Study { name: "study".into(), description: None, sections: vec![section("Jobs", jobs)] }
}

pub fn with_trail(spec: &str, states: &[&str]) -> Job {
    let frames =
        states.iter().map(|&state| Frame { caption: format!("to {state}"), state: state.into() });
    let trail = Trail { title: spec.into(), spec: spec.into(), frames: frames.collect() };
    Job { trails: vec![trail], ..job("audit x", json!({}), json!({"holds": false})) }
}

/// The first two are equal as floats, and the last is beyond them.
pub fn big_integers() -> Section {
    let states = [
        json!("9007199254740993"),
        json!("9007199254740992"),
        Value::Null,
        json!(10),
        json!(9.5),
        json!("9".repeat(400)),
    ];
    let jobs = states.into_iter().zip(1..).map(|(states, n)| {
        job(&format!("bounds cube:{n}"), json!({"n": n}), json!({"states": states}))
    });
    section("Big integers", jobs)
}

pub fn contest() -> Section {
    let jobs = [("tables", 3u64), ("manhattan", 5)].map(|(heuristic, base)| {
        let rows: Vec<_> = (1..=9)
            .map(|i| json!({"instance": i, "length": (base == 3 || i < 9).then_some(i), "nodes": base.pow(i), "seconds": base.pow(i) as f64 / 1e5}))
            .collect();
        job("solve tiles:4x4", json!({"heuristic": heuristic}), json!({"rows": rows}))
    });
    section("Heuristics", jobs)
}

pub fn hostile() -> Section {
    let jobs = (1..5).map(|n| {
        let sweep = json!({HOSTILE: n / 2 + 1, "solver": format!("{HOSTILE}{}", n % 2)});
        let result = json!({"layers": [1, 2], "seconds": n, "instances": 1, "total_length": 2, "total_optimum": 1});
        Job {
            command: vec![HOSTILE.into(), HOSTILE.into(), format!("--solver={HOSTILE}")],
            provenance: map(json!({HOSTILE: HOSTILE})),
            trails: with_trail(HOSTILE, &[HOSTILE, HOSTILE]).trails,
            ..job("", sweep, result)
        }
    });
    section(HOSTILE, jobs)
}

pub fn everything() -> Study {
    let mut pictures = with_trail("hanoi:3", &["ACC", "BCC", "BCB", "BAB", "BAA", "CAA"]);
    pictures
        .trails
        .extend(PICTURES.iter().flat_map(|(spec, a, b)| with_trail(spec, &[a, b]).trails));
    let many = (1..=250).map(|n| job("game nim:1", json!({"n": n}), json!({"length": n * n})));
    let sections = vec![
        big_integers(),
        section("Many rows", many.chain([job("game nim:1", json!({"n": 251}), json!({}))])),
        section("Pictures", [pictures]),
        contest(),
        hostile(),
        Section::default(),
    ];
    Study { name: HOSTILE.into(), description: Some(HOSTILE.into()), sections }
}
