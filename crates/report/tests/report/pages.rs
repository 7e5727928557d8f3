use antipode_report::{Job, Study, page, plots};
use serde_json::json;

use crate::samples::{PICTURES, everything, job, study, with_trail};
use crate::{between, texts};

#[test]
fn hostile_names_stay_text_and_nothing_is_loaded() {
    let html = page(&everything());
    assert!(html.contains("<h1>&lt;/script&gt;&lt;img src=x"));
    assert!(!html.contains("<img") && !html.contains(['\0', '\u{1b}']));
    assert_eq!(html.matches("</script>").count(), 1);
    assert!(
        between(&html, "href=\"", "\"")
            .iter()
            .all(|link| link.starts_with('#') || *link == "data:,")
    );
    assert!(!html.contains("src=\"") && !html.contains("url("));
}

#[test]
fn big_integers_keep_every_digit() {
    let html = page(&everything());
    assert!(html.contains("\"9007199254740993\">9,007,199,254,740,993<"));
    assert!(html.contains(&format!(">9{}<", ",999".repeat(133))));
}

#[test]
fn a_command_line_splits_back_into_its_words() {
    let words = ["audit", "nim:7,8", "--command=./a 'b' $(c); d", "", "{a,b}", "x\ny"];
    let html = page(&study([Job { command: words.map(String::from).into(), ..Job::default() }]));
    let line = between(&html, "<button title=\"", "\"")[0];
    assert!(line.starts_with("antipode audit nim:7,8 '") && line.contains("'{a,b}'"));
    assert_eq!(shell_words::split(line).unwrap()[1..], words);
}

#[test]
fn empty_and_failed_jobs_get_rows_and_no_plots() {
    assert!(page(&Study::default()).contains("0 jobs"));
    let study = study([
        job("bfs x", json!({"n": 1, "engine": "a"}), json!({})),
        job("bfs x", json!({"n": 2, "engine": "b"}), json!({})),
        Job::default(),
    ]);
    let html = page(&study);
    assert!(html.contains("3 jobs, <strong>2 not ok"));
    assert_eq!(html.matches("<td>failed</td>").count(), 2);
    assert!(plots(&study).is_empty());
}

fn pictures(spec: &str, states: &[&str]) -> Vec<String> {
    let html = page(&study([with_trail(spec, states)]));
    between(&html, "<svg", "</svg>").iter().map(|inner| format!("<svg{inner}</svg>")).collect()
}

#[test]
fn every_family_has_pictures() {
    for (spec, first, second) in PICTURES {
        let pictures = pictures(spec, &[first, second]);
        assert_eq!(pictures.len(), 2, "{spec}");
        pictures.iter().for_each(|picture| drop(texts(picture)));
    }
    assert_eq!(texts(&pictures("hanoi:3", &["ACC"])[0]), ["A", "3", "B", "C", "2", "1"]);
    assert_eq!(pictures("nim:7,8,9", &["7,2,9"])[0].matches("<circle").count(), 18);
}

#[test]
fn malformed_states_fall_back_to_text() {
    let specs = PICTURES.map(|sample| sample.0).into_iter().chain([
        "",
        "cube:0",
        "tiles:99999999999x9",
        "round-table:r2=0",
    ]);
    for spec in specs {
        for state in
            ["", "é/é", "a0/z9", "0-3", "9-2", "-32768", "99:99", "99999999999999999999999"]
        {
            let html = page(&study([with_trail(spec, &[state])]));
            assert!(!html.contains("<svg"), "{spec} {state}");
            assert!(html.contains(&format!("<pre>{state}</pre>")));
        }
    }
}

#[test]
fn a_long_trail_keeps_both_ends() {
    let states: Vec<String> = (0..5000).map(|step| step.to_string()).collect();
    let html =
        page(&study([with_trail("other", &states.iter().map(String::as_str).collect::<Vec<_>>())]));
    assert!(
        html.contains("<pre>0</pre>")
            && html.contains("<pre>4999</pre>")
            && html.contains("4700 steps")
    );
}

#[test]
fn ten_thousand_jobs_make_a_small_page() {
    let jobs = (0..10_000).map(|n| Job {
        trails: with_trail("hanoi:3", &["ACC", "BCC"]).trails,
        ..job(
            "bfs x",
            json!({"n": n / 2, "engine": if n % 2 == 0 { "a" } else { "b" }}),
            json!({"layers": [1, n], "states": n, "seconds": n % 97}),
        )
    });
    let html = page(&study(jobs));
    assert_eq!(html.matches("<button title=").count(), 10_000);
    assert_eq!(html.matches("Abacus").count(), 1);
    assert!(html.len() < 2_500_000, "{}", html.len());
}
