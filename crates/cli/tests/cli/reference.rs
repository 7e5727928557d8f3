//! Figures that other programs and the literature give.

use serde_json::json;

use crate::program::{Desk, json};

fn check_layers(max_states: u64, portable: &str) {
    let lines = include_str!("layers.txt")
        .lines()
        .filter(|line| line.contains(" | ") && !line.starts_with('#'));
    let mut checked = 0;
    for line in lines {
        let [spec, _, counts] = line.split(" | ").collect::<Vec<_>>()[..] else { panic!("{line}") };
        let layers: Vec<u64> = counts.split(' ').filter_map(|count| count.parse().ok()).collect();
        if layers.iter().sum::<u64>() > max_states {
            continue;
        }
        let is_whole = !counts.ends_with("...");
        let depth =
            if is_whole { String::new() } else { format!(" --max-depth {}", layers.len() - 1) };
        let desk = Desk::new();
        let mut command =
            desk.command(&format!("bfs {spec} --json --engine block --memory 4G{depth}"));
        let found =
            crate::program::Ran::from(command.env("ANTIPODE_PORTABLE", portable).output().unwrap())
                .json(0);
        assert_eq!(found["layers"], json!(layers), "{spec}");
        assert_eq!(found["complete"], is_whole);
        assert_eq!(found["eccentricity"], json!(is_whole.then(|| layers.len() - 1)));
        checked += 1;
    }
    assert!(checked >= 20);
}

#[test]
fn published_layers_match() {
    check_layers(u64::MAX, "");
}

#[test]
fn published_layers_match_without_avx2() {
    check_layers(3_000_000_000, "1");
}

#[test]
fn the_greedy_table_matches_with_replays_and_with_lengths_alone() {
    let table = [
        (0, 0, 6, 6),
        (0, 0, 144, 144),
        (18, 2, 2838, 2862),
        (294, 6, 53_160, 53_784),
        (3372, 14, 975_678, 988_038),
        (33_972, 30, 17_734_176, 17_962_560),
    ];
    for ((longer, excess, optima, lengths), discs) in table.into_iter().zip(1..) {
        let found = json(&format!("compare hanoi:{discs} --solver greedy"), i32::from(longer > 0));
        let fields = [
            "instances",
            "suboptimal",
            "max_excess",
            "total_optimum",
            "total_length",
            "invalid",
            "replayed",
        ];
        assert_eq!(
            json!(fields.map(|field| &found[field])),
            json!([9_u64.pow(discs), longer, excess, optima, lengths, 0, true])
        );
    }
    let [mut quick, replayed] =
        ["", " --replay"].map(|flag| json(&format!("compare hanoi:7 --solver greedy{flag}"), 1));
    assert_eq!(quick["replayed"], false);
    quick["replayed"] = true.into();
    assert_eq!(quick, replayed);
    assert_eq!(json("compare hanoi:8 --solver exact", 0)["suboptimal"], 0);
}

#[track_caller]
fn check_sequence(command: impl Fn(usize) -> String, field: &str, expected: &[u64]) {
    let found: Vec<_> =
        (1..=expected.len()).map(|discs| json(&command(discs), 0)[field].clone()).collect();
    assert_eq!(json!(found), json!(expected), "{}", command(0));
}

#[test]
fn hanoi_sequences_match() {
    let solve =
        |options: &'static str| move |discs| format!("solve hanoi:{discs},{options} --length-only");
    let to_b =
        |options: &'static str| move |discs| solve(options)(discs) + " --to " + &"B".repeat(discs);
    // OEIS A382111.
    let eccentricities = [1, 3, 5, 9, 13, 17, 25, 33, 41, 49, 65, 81, 97, 113, 130];
    check_sequence(|discs| format!("bfs hanoi:{discs},pegs=4"), "eccentricity", &eccentricities);
    check_sequence(
        |discs| format!("diameter hanoi:{discs},pegs=4"),
        "diameter",
        &eccentricities[..8],
    );
    check_sequence(|discs| format!("diameter hanoi:{discs}"), "diameter", &[1, 3, 7, 15, 31, 63]);
    // OEIS A007664, A007665, A024023, A160002, A005665, A005666 and A291877.
    check_sequence(solve("pegs=4 --solver bidirectional"), "length", &eccentricities[..11]);
    check_sequence(solve("pegs=5"), "length", &[1, 3, 5, 7, 11, 15, 19, 23, 27, 31]);
    check_sequence(solve("rules=adjacent"), "length", &[2, 8, 26, 80, 242, 728]);
    check_sequence(
        solve("pegs=4,rules=adjacent"),
        "length",
        &[3, 10, 19, 34, 57, 88, 123, 176, 253, 342],
    );
    check_sequence(to_b("rules=cyclic"), "length", &[1, 5, 15, 43, 119, 327]);
    check_sequence(solve("rules=cyclic"), "length", &[2, 7, 21, 59, 163, 447]);
    check_sequence(solve("pegs=4,rules=star"), "length", &[1, 4, 7, 14, 23, 32, 47, 68]);
}

#[test]
fn layers_past_two_to_the_32_are_the_same_on_any_number_of_threads() {
    let [one, many] =
        [1, 13].map(|threads| json(&format!("bfs hanoi:12,pegs=8 --threads {threads}"), 0));
    assert_eq!(one["layers"], many["layers"]);
    assert_eq!(one["states"], 8_u64.pow(12));
    assert!(one["layers"].as_array().unwrap().iter().any(|count| count.as_u64() > Some(1 << 32)));
}

#[test]
fn a_diameter_has_a_witness_that_far_apart() {
    let desk = Desk::new();
    for (spec, expected) in
        [("hanoi:4,rules=cyclic", 59), ("tiles:3x3", 31), ("pancake:7", 8), ("cuboid:4x4x1", 10)]
    {
        let found = desk.json(&format!("diameter {spec}"), 0);
        let [from, to] =
            ["from", "to"].map(|end| found["witness"][end].as_str().unwrap().replace(' ', ","));
        assert_eq!(
            desk.json(&format!("solve {spec} --from {from} --to {to} --solver bfs"), 0)["length"],
            found["diameter"]
        );
        assert!(found["diameter"].as_u64() >= Some(expected), "{spec}");
    }
}

#[test]
fn nim_has_its_winner_and_every_winning_move() {
    let found = json("game nim:7,8,9", 0);
    assert_eq!(
        json!([found["winner"], found["grundy"], found["winning_moves"]]),
        json!(["first", 6, [[1, 8, 9]]])
    );
    assert_eq!(found["rule_agrees"], true);
    let found = json("game nim:1,1,1,misere=true", 0);
    assert_eq!(
        json!([found["winner"], found["grundy"], found["winning_moves"]]),
        json!(["second", null, []])
    );
    let found = json("game nim:18446744073709551615,1", 0);
    assert_eq!(
        json!([found["grundy"], found["method"]]),
        json!(["18446744073709551614", "bouton"])
    );
}
