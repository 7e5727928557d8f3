//! What puzzlers ask of a permutation puzzle: lists of solutions, chosen moves, phases and scrambles.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::program::{Desk, json};

fn words(moves: &Value) -> Vec<String> {
    moves.as_array().unwrap().iter().map(|word| word.as_str().unwrap().to_owned()).collect()
}

fn solutions(found: &Value) -> Vec<Vec<String>> {
    found["solutions"].as_array().unwrap().iter().map(words).collect()
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

/// Cycles on seven points. `a` and `b` commute, and `d` is their product.
const CYCLES: [(&str, &[&[usize]]); 4] = [
    ("a", &[&[0, 1, 2, 3]]),
    ("b", &[&[4, 5]]),
    ("c", &[&[3, 4, 6]]),
    ("d", &[&[0, 1, 2, 3], &[4, 5]]),
];

fn turned(mut state: Vec<usize>, generator: usize, power: usize) -> Vec<usize> {
    for cycle in std::iter::repeat_n(CYCLES[generator].1, power).flatten() {
        cycle[1..].iter().for_each(|&point| state.swap(cycle[0], point));
    }
    state
}

/// The lengths of the solutions, by trying every power of each generator after each other.
fn plain_lengths(state: Vec<usize>, path: &mut Vec<usize>, most: usize, found: &mut Vec<usize>) {
    if state.is_sorted() {
        return found.push(path.len());
    }
    for (generator, order) in
        [4, 2, 3].into_iter().enumerate().take(3 * usize::from(path.len() < most))
    {
        if path.last().is_some_and(|&last| last == generator || (last, generator) == (1, 0)) {
            continue;
        }
        path.push(generator);
        (1..order).for_each(|power| {
            plain_lengths(turned(state.clone(), generator, power), path, most, found)
        });
        path.pop();
    }
}

#[test]
fn a_list_has_every_solution_of_a_plain_search_once_and_the_shortest_first() {
    let desk = Desk::new();
    let cycle = |points: &&[usize]| {
        format!("({})", Vec::from_iter(points.iter().map(|p| (p + 1).to_string())).join(" "))
    };
    desk.write(
        "p.txt",
        CYCLES
            .map(|(name, cycles)| {
                format!("{name} = {}\n", String::from_iter(cycles.iter().map(cycle)))
            })
            .concat(),
    );
    let (start, mut expected) =
        (turned(turned(turned((0..7).collect(), 2, 1), 0, 1), 2, 1), Vec::new());
    plain_lengths(start, &mut Vec::new(), 11, &mut expected);
    expected.sort_unstable();
    assert!(expected.len() > 20);
    // Without tables, the search is the one for puzzles that are no permutations.
    for heuristic in ["auto", "tables", "zero"] {
        let line = format!(
            "solve p.txt --moves a,b,c --metric half --scramble c_a_c --heuristic {heuristic}"
        );
        let found = desk.json(&format!("{line} --max-length 11"), 0);
        let listed = solutions(&found);
        assert_eq!(Vec::from_iter(listed.iter().map(Vec::len)), expected, "{heuristic}");
        assert_eq!(
            [BTreeSet::from_iter(&listed).len(), number(&found["solution_count"]) as usize],
            [listed.len(); 2]
        );
        assert_eq!(solutions(&desk.json(&format!("{line} --solutions 7"), 0)), listed[..7]);
        assert_eq!(desk.json(&format!("{line} --max-length 2"), 1)["solutions"], json!([]));
    }
    // Two moves that make a third are a solution of their own.
    let listed = solutions(&desk.json("solve p.txt --scramble d' --max-length 2", 0));
    assert_eq!(listed, [vec!["d"], vec!["a", "b"]]);
}

#[test]
fn the_searches_with_tables_list_what_the_plain_one_does() {
    let desk = Desk::new();
    for problem in [
        "cube:3 --scramble U2_D2_R2_L2 --max-length 6",
        "cube:3,metric=qtm --scramble U2_D_R2 --max-length 7",
        "cube:2 --scramble R_U_R'_U' --max-length 9",
        "cube:3 --moves M,U --scramble M2_U2_M2_U2 --max-length 9",
        "cayley:lrx,n=6 --random 2 --max-length 16",
        "cayley:coxeter,n=5 --random 2 --max-length 9",
    ] {
        let lengths = |heuristic: &str| {
            let found = desk
                .json(&format!("solve {problem} --heuristic {heuristic} --table-memory 60M"), 0);
            Vec::from_iter(solutions(&found).iter().map(Vec::len))
        };
        let plain = lengths("zero");
        assert_eq!([lengths("auto"), lengths("tables")], [plain.clone(), plain], "{problem}");
    }
}

#[test]
fn any_puzzle_has_a_list() {
    let desk = Desk::new();
    // The blank goes round one way or the other.
    let listed = solutions(&desk.json("solve tiles:2x2 --from 1,0,2,3 --max-length 30", 0));
    assert_eq!(Vec::from_iter(listed.iter().map(Vec::len)), [1, 11]);
    assert_eq!(solutions(&desk.json("solve hanoi:2 --max-length 3", 0)), [["1AB", "2AC", "1BC"]]);
    assert_eq!(
        desk.json("solve pancake:4 --from 1,2,3,4 --max-length 9", 0)["solutions"],
        json!([[]])
    );
    assert_eq!(desk.json("solve tiles:2x2 --from 0,2,1,3 --max-length 9", 1)["solvable"], false);
    desk.run("solve hanoi:2 --max-length 3 --solver bfs").assert_fails(2, &["--max-length needs"]);
}

#[test]
fn a_list_comes_as_it_is_found_and_says_where_it_was_cut() {
    let desk = Desk::new();
    let line = "solve cube:3 --moves R,U --scramble R_U_R'_U_R_U2_R' --max-length 60";
    let mut endless = desk.command(line).spawn().unwrap();
    let first = BufReader::new(endless.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    endless.kill().unwrap();
    endless.wait().unwrap();
    assert_eq!(first, "R U2 R' U' R U' R'  # 7");
    let cut = desk.json(&format!("{line} --time-limit 2"), 3);
    assert!(cut["solution_count"].is_null());
    // The limit is met either in the search or in the printing.
    let listed = format!("only {} solutions are listed", solutions(&cut).len());
    let said = cut["stopped"].as_str().unwrap();
    assert!(said.contains("whole only below") || said.contains(&listed), "{said}");
}

#[test]
fn generators_of_equal_effect_each_make_a_solution() {
    let desk = Desk::new();
    desk.write("p.txt", "a = (1 2)\nb = (2 3 4 5 6)\nc = (1 2)");
    for options in ["--all", "--all --heuristic zero", "--max-length 3"] {
        let listed = solutions(&desk.json(&format!("solve p.txt --scramble a_b_a {options}"), 0));
        let listed = BTreeSet::from_iter(listed.iter().map(|moves| moves.concat()));
        assert_eq!(Vec::from_iter(listed), ["ab'a", "ab'c", "cb'a", "cb'c"], "{options}");
    }
    assert_eq!(desk.json("solve p.txt --scramble a_b_a --count", 0)["solution_count"], 4);
}

#[test]
fn a_cuboid_takes_chosen_moves() {
    let desk = Desk::new();
    let two_faces = desk.json("bfs cube:3 --moves U,R", 0);
    assert_eq!(json!([two_faces["states"], two_faces["eccentricity"]]), json!([73_483_200, 20]));
    assert_eq!(
        desk.json("bfs cube:2 --moves U,R,F", 0)["layers"],
        desk.json("bfs cube:2", 0)["layers"]
    );
    assert_eq!(desk.json("group cube:3 --moves U2,D2,R2,L2,F2,B2", 0)["states"], 663_552);
    // It may end turned over, and be held any way up.
    assert_eq!(desk.json("solve cube:3 --moves M --scramble R_L'", 0)["length"], 1);
    assert_eq!(
        desk.json("solve cube:3 --moves U,R --scramble x_R_U2", 0)["moves"],
        json!(["U2", "R'"])
    );
    assert_eq!(desk.json("solve cube:3 --moves U,R --scramble F", 1)["solvable"], false);
    assert_eq!(desk.json("solve cube:7 --moves 3R,U --scramble 3R_U2_3R'", 0)["length"], 3);
    desk.run("solve cube:3 --moves U,Q --random 1").assert_fails(2, &["--moves", "`Q`"]);
    desk.run("bfs pancake:3 --moves 2").assert_fails(2, &["--moves is for"]);
}

#[test]
fn phases_solves_what_has_identical_pieces_parities_or_no_inverses() {
    let desk = Desk::new();
    let colours = ["1", "2"].map(|colour| [colour; 15].join("_")).join("_");
    for (problem, most) in [
        ("cube:4".to_owned(), 160),
        ("cuboid:3x4x5".to_owned(), 160),
        ("cube:3 --moves U,R,F".to_owned(), 50),
        ("cayley:lrx,n=20 --metric forward".to_owned(), 2000),
        (format!("cycles:(1..29),(28_29_30) --pattern {colours}"), 2000),
        ("cube:3 --chain U,D,R,L,F2,B2;U,D,R2,L2,F2,B2;U2,D2,R2,L2,F2,B2".to_owned(), 52),
    ] {
        let found = desk.json(
            &format!("solve {problem} --random 1 --solver phases --table-memory 1M --memory 40M"),
            0,
        );
        assert!(
            found["checked"] == "all moves" && number(&found["length"]) <= most,
            "{problem}: {found}"
        );
    }
    assert!(
        number(
            &desk.json("solve cube:3 --moves U,D,R,L,F,B --random 1 --solver phases", 0)["length"]
        ) <= 21
    );
    desk.run("solve cube:3 --random 1 --chain U,R;U,F").assert_fails(2, &["--chain", "subgroup 2"]);
    desk.run("solve cube:2 --random 1 --moves U,R --chain F")
        .assert_fails(2, &["not among the generators"]);
}

#[test]
fn phases_is_the_default_where_the_optimum_is_out_of_reach() {
    let found = json("solve cayley:topspin,n=40 --random 1 --time-limit 6s", 0);
    assert_eq!(json!([found["solver"], found["optimal"]]), json!(["phases", false]));
}

#[test]
fn a_scramble_leads_to_the_random_position_of_its_seed() {
    let desk = Desk::new();
    for puzzle in [
        "cube:3",
        "cuboid:2x2x3",
        "cayley:star,n=13 --memory 30M",
        "cayley:lrx,n=7 --metric forward",
        "tiles:3x3",
    ] {
        let made = desk.json(&format!("scramble {puzzle} --random 4 --count 2"), 0);
        assert_eq!(
            made,
            desk.json(&format!("scramble {puzzle} --random 4 --count 2 --threads 1"), 0)
        );
        desk.write("moves", words(&made["scrambles"][1]).join(" "));
        desk.write("goal", desk.run(&format!("position {puzzle} --random 5 --format state")).out);
        desk.write("start", desk.run(&format!("position {puzzle} --format state")).out);
        desk.json(&format!("verify {puzzle} --from start --to goal --moves-file moves"), 0);
    }
}

#[test]
fn no_answer_is_longer_than_the_scramble_undone() {
    let (desk, mut rng) = (Desk::new(), rand_chacha::ChaCha8Rng::seed_from_u64(18));
    let turns = ["R", "U", "F", "L", "D", "B", "2R", "Uw", "3Fw", "2-3Lw", "2D", "x", "y", "z"];
    for (size, metric) in [4, 5]
        .into_iter()
        .flat_map(|size| ["htm", "qtm", "slice", "slice-quarter"].map(|m| (size, m)))
    {
        let mut turn = |_| {
            format!("{}{}", turns.choose(&mut rng).unwrap(), ["", "2", "'"][rng.random_range(0..3)])
        };
        desk.write("scramble", Vec::from_iter((0..20).map(&mut turn)).join(" "));
        let cube = format!("cube:{size},metric={metric}");
        let cost =
            desk.json(&format!("verify {cube} --scramble x --moves-file scramble"), 1)["length"]
                .clone();
        let found = desk.json(&format!("solve {cube} --scramble-file scramble --solver bulk"), 0);
        assert!(
            found["solver"] == "scramble" && number(&found["length"]) <= number(&cost),
            "{cube}: {found}"
        );
        assert_eq!(found["moves"].as_array().unwrap().len() as u64, number(&found["length"]));
    }
    let file = desk.run("solve cayley:lrx,n=60 --scramble (X_L2_X_L5)9 --time-limit 1s --json");
    let file = file.json(file.code);
    assert!(number(&file["length"]) <= 81, "{file}");
}

#[test]
fn the_distance_between_sets_is_the_least_between_their_members() {
    let desk = Desk::new();
    for spec in ["tiles:3x3", "hanoi:7,pegs=4", "cayley:lrx,n=8", "pancake:7,cost=heavy"] {
        for seed in 0..5 {
            desk.write(
                &format!("s{seed}"),
                desk.run(&format!("position {spec} --random {seed} --format state")).out,
            );
        }
        let cost = |ends: &str| number(&desk.json(&format!("solve {spec} {ends}"), 0)["cost"]);
        let pairs =
            (0..3).flat_map(|from| (3..5).map(move |to| format!("--from s{from} --to s{to}")));
        let least = pairs.map(|ends| cost(&ends)).min().unwrap();
        let found =
            desk.json(&format!("solve {spec} --from s0 --from s1 --from s2 --to s3 --to s4"), 0);
        assert_eq!(json!([found["cost"], found["optimal"]]), json!([least, true]), "{spec}");
    }
    // Neither a start that is too far nor one that is shut in holds up a near one.
    desk.write("far", desk.run("position tiles:6x6 --random 1").out);
    desk.write("near", desk.run("position tiles:6x6 --scramble R_D_R").out);
    assert_eq!(desk.json("solve tiles:6x6 --from far --from near --solver ida", 0)["length"], 3);
    assert_eq!(desk.json("solve tiles:2x2 --from 0,2,1,3 --from 1,0,2,3", 0)["from"], "1 0 2 3");
    desk.run("group cube:2 --from far --from near").assert_fails(2, &["several starts"]);
}

#[test]
fn a_position_has_the_order_that_is_well_known() {
    let desk = Desk::new();
    for (start, order) in [("R_U", 105), ("R_U'", 63), ("R_U2_D'_B_D'", 1260)] {
        desk.write("state", desk.run(&format!("position cube:3 --scramble {start}")).out);
        for start in [format!("--scramble {start}"), "--from state".to_owned()] {
            assert_eq!(desk.json(&format!("group cube:3 {start}"), 0)["position_order"], order);
        }
    }
    let coloured = "group cycles:(1..6),(1_2) --pattern 1_2_1_2_1_2";
    assert_eq!(desk.json(&format!("{coloured} --scramble a"), 0)["position_order"], 2);
    assert!(desk.json(&format!("{coloured} --random 1"), 0)["position_order"].is_null());
}
