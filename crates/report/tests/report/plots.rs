use std::collections::HashSet;

use antipode_report::{Study, plots};
use serde_json::json;

use crate::samples::{contest, everything, job, study};
use crate::texts;

fn plot(study: &Study, name: &str) -> String {
    plots(study).into_iter().find(|plot| plot.0.ends_with(&format!("-{name}.svg"))).expect(name).1
}

fn assert_says(svg: &str, wanted: &[&str]) {
    let texts = texts(svg);
    for text in wanted {
        assert!(texts.iter().any(|each| each == text), "{text} is not in {texts:?}");
    }
}

#[test]
fn files_are_well_formed_with_safe_distinct_names() {
    let files = plots(&everything());
    assert_eq!(files[0].0, "01-big-integers-growth-states.svg");
    assert_eq!(files.iter().map(|file| &file.0).collect::<HashSet<_>>().len(), files.len());
    for (name, svg) in &files {
        assert!(
            name.strip_suffix(".svg")
                .unwrap()
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        );
        assert!(texts(svg).len() > 4, "{name}");
    }
}

#[test]
fn growth_reaches_beyond_floats() {
    assert_says(&plot(&everything(), "growth-states"), &["10⁴⁰⁰", "n", "states (log scale)"]);
}

#[test]
fn growth_has_a_series_for_each_other_value_and_no_stopped_jobs() {
    let mut jobs: Vec<_> = (0..6)
        .map(|i| {
            job(
                "bfs x",
                json!({"pegs": 3 + i / 3, "n": 1 + i % 3}),
                json!({"states": i * i * i * i}),
            )
        })
        .collect();
    jobs[5].cells["status"] = json!("stopped");
    let notes = ["Not shown: 1 job with the value 0.", "Not shown: 1 job that did not finish."];
    assert_says(
        &plot(&study(jobs), "growth-states"),
        &["States against n", "pegs=3", "pegs=4", notes[0], notes[1]],
    );
}

#[test]
fn a_seed_is_not_a_size() {
    assert!(
        plots(&study((1..5).map(|seed| job(
            "solve x",
            json!({"random": seed}),
            json!({"length": seed})
        ))))
        .is_empty()
    );
}

#[test]
fn deep_searches_are_binned() {
    let svg =
        plot(&study([job("bfs x", json!({}), json!({"layers": vec![7; 260_000]}))]), "layers-1");
    assert_says(
        &svg,
        &["Each bar is the mean of up to 1858 layers, of 260000 in all.", "7", "250,000"],
    );
    assert!(svg.len() < 12_000);
}

#[test]
fn the_optimum_plot_shows_means() {
    let result = json!({"instances": 1000, "total_length": 20_000, "total_optimum": 10_000});
    assert_says(
        &plot(&study([job("compare x --solver=greedy", json!({}), result)]), "optimum"),
        &["greedy", "10", "20"],
    );
}

#[test]
fn a_small_excess_gets_its_own_plot() {
    let compared = |length: u32| {
        study([job(
            "compare x",
            json!({}),
            json!({"instances": 10, "total_length": length, "total_optimum": 1000}),
        )])
    };
    assert_says(&plot(&compared(1030), "excess"), &["extra moves, %", "3"]);
    assert!(plots(&compared(1000)).is_empty());
}

#[test]
fn rivals_are_compared_row_by_row() {
    let study = Study { sections: vec![contest()], ..Study::default() };
    assert_says(&plot(&study, "cactus-nodes"), &["tables (9)", "manhattan (8 of 9)"]);
    assert_says(
        &plot(&study, "scatter-seconds-2"),
        &["Not shown: 1 instance that only one of the two finished."],
    );
}

#[test]
fn a_constant_or_a_time_that_is_all_noise_gets_no_plot() {
    let sized =
        |n: u32| job("bfs x", json!({"n": n}), json!({"states": 7, "seconds": f64::from(n) / 1e3}));
    assert!(plots(&study((1..5).map(sized))).is_empty());
}
