//! The games, their audits and their Grundy values, through the binary.

use serde_json::json;

use crate::program::{Desk, json};

#[test]
fn every_game_names_its_winner_or_says_that_it_cannot() {
    let cases = [
        ("subtraction:1996,take=1+2+3", json!(["second", 0, []])),
        ("octal:5,code=0.77", json!(["first", 4, [[2, 2]]])),
        ("spiral:11,31,60,rules=welter", json!(["first", 47, [[11, 31, 43]]])),
        ("round-table:r2=8,d2=4", json!(["first", 4, ["0:0"]])),
        ("even-total:25", json!(["second", null, []])),
        ("bishops:8x8", json!(["second", null, []])),
    ];
    for (spec, expected) in cases {
        let found = json(&format!("game {spec}"), 0);
        assert_eq!(
            json!([found["winner"], found["grundy"], found["winning_moves"]]),
            expected,
            "{spec}"
        );
    }
    assert_eq!(json("game coprime-cards:99", 0)["method"], "certificate");
    assert!(json("game coprime-cards:100", 3)["winner"].is_null());
    assert!(Desk::new().run("game round-table:r2=1,d2=2").out.contains("lattice model"));
}

#[test]
fn a_wrong_strategy_or_rule_gets_its_smallest_counterexample() {
    let parity = json("audit coprime-cards:7 --strategy Parity", 1);
    assert_eq!(
        json!([parity["holds"], parity["winner"], parity["counterexample"]["shortest"]]),
        json!([false, "first", true])
    );
    assert_eq!(parity["counterexample"]["moves"].as_array().unwrap().len(), 5);
    assert_eq!(json("audit nim:7,8,9 --losing-if (a^b^c)==0", 0)["positions"], 720);
    let rule = json("audit nim:7,8,9 --losing-if a==b", 1);
    assert_eq!(
        rule["counterexample"],
        json!({ "false_positive": [0, 0, 1], "false_negative": [0, 1, 1] })
    );
}

#[cfg(unix)]
#[test]
fn a_program_is_audited_and_one_that_hangs_is_stopped() {
    let desk = Desk::new();
    desk.write("play.sh", "while read -r heap last moves; do echo $((heap - heap % 4)); done\n");
    let audit = |command: &str, code| {
        desk.json(&format!("audit subtraction:40,take=1+2+3 --command {command}"), code)
    };
    assert_eq!(audit("sh_play.sh", 0)["holds"], true);
    assert_eq!(audit("echo_99", 1)["counterexample"]["fault"], "illegal-move");
    assert_eq!(audit("sleep_60 --timeout 0.1s", 1)["counterexample"]["fault"], "timeout");
}

#[test]
fn a_period_is_reported_only_once_it_is_proved() {
    let period = |heap| {
        let found = json(&format!("nimbers octal:{heap},code=0.77"), 0);
        json!([found["period"], found["preperiod"], found["max"]])
    };
    assert_eq!([period(150), period(1000)], [json!([null, null, 8]), json!([12, 71, 8])]);
}

#[test]
fn a_person_plays_with_hints() {
    let ran = Desk::new().run_with_input("play nim:1,2", "hint\nnonsense\n2->1\nhint\nquit\n");
    assert!(ran.code == 0 && ran.out.contains("2->1"), "{ran:?}");
}

#[test]
fn mistakes_get_exit_2_and_their_cause() {
    let cases: [(&str, &[&str]); 7] = [
        ("game subtraction:10,take=", &["empty"]),
        ("game subtraction:10", &["`take` is missing"]),
        ("game even-total:24", &["odd"]),
        ("audit nim:1,2 --losing-if (a^b", &["--losing-if", "column"]),
        ("audit nim:1,2 --strategy xro", &["xor"]),
        ("audit nim:1,2", &["--strategy"]),
        ("nimbers bishops:2x2", &["octal"]),
    ];
    cases.into_iter().for_each(|(line, mentions)| Desk::new().run(line).assert_fails(2, mentions));
}
