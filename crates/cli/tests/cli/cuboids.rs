//! The cuboid solvers, bounds, facelet files and the reduction, through the binary.

use serde_json::json;

use crate::program::{Desk, json};

#[test]
fn every_solver_works_from_a_facelet_file_and_its_output_verifies() {
    let desk = Desk::new();
    let cases = [
        ("cuboid:33x1x33", &["cluster", "bulk", "column-tour"][..]),
        ("cuboid:6x6x1", &["masked", "long-short"]),
        ("cube:9,metric=qtm", &["cluster", "bulk"]),
        ("cuboid:300x2x2", &["long-short"]),
    ];
    for (spec, solvers) in cases {
        assert_eq!(desk.run(&format!("position {spec} --random 7 --out p.txt")).code, 0);
        for solver in solvers {
            desk.write(
                "moves.txt",
                desk.run(&format!("solve {spec} --from p.txt --solver {solver}")).out,
            );
            let length = &desk.json(&format!("verify {spec} --random 7 --moves-file moves.txt"), 0)
                ["length"];
            assert!(
                desk.read("moves.txt").starts_with(&format!("# Length: {length}")),
                "{spec} {solver}"
            );
        }
    }
    desk.run("solve cube:3 --from p.txt").assert_fails(2, &["p.txt", "cuboid:300x2x2"]);
    desk.run("solve p.txt --random 1").assert_fails(2, &["cuboid:300x2x2 --from"]);
    desk.run("solve cube:4 --random 1 --solver column-tour")
        .assert_fails(2, &["does not take 4x4x4"]);
}

#[test]
fn two_phase_finds_at_most_twenty_face_turns_in_any_metric_and_towards_any_goal() {
    let desk = Desk::new();
    let found = desk.json("solve cube:3 --random 1", 0);
    assert_eq!(json!([found["solver"], found["optimal"]]), json!(["two-phase", false]));
    assert!(
        found["lower_bound"].as_u64() > Some(9) && found["length"].as_u64() <= Some(20),
        "{found}"
    );
    desk.run("position cube:3 --scramble x_M_R_F2_D --out goal.txt");
    for (metric, most) in [("htm", 20), ("slice", 20), ("qtm", 40), ("slice-quarter", 40)] {
        let instance = format!(
            "cube:3,metric={metric} --scramble y_R_U_F'_L2_D_B_R'_U2_F_D'_L_B2_U_R2_F_S_D2_L'_B_U'_R --to goal.txt"
        );
        desk.write("moves.txt", desk.run(&format!("solve {instance} --solver two-phase")).out);
        let length = desk.json(&format!("verify {instance} --moves-file moves.txt"), 0)["length"]
            .as_u64()
            .unwrap();
        assert!(
            length <= most && desk.read("moves.txt").starts_with(&format!("# Length: {length}")),
            "{metric}"
        );
    }
    assert_eq!(
        desk.json("solve cube:3 --scramble R_U2_F --solver two-phase", 0)["moves"],
        json!(["F'", "U2", "R'"])
    );
}

#[test]
fn without_a_solver_the_answer_is_optimal_where_that_is_in_reach() {
    let optimum = |line: &str| {
        let found = json(&format!("solve {line}"), 0);
        (found["optimal"] == true).then(|| found["length"].as_u64().unwrap())
    };
    assert_eq!(optimum("cube:3 --scramble R_U_F'_D2_L_B_U'_R2"), Some(8));
    assert_eq!(optimum("cube:5 --scramble 2R_U_3F'"), Some(5));
    assert_eq!(optimum("cuboid:40x40x1 --scramble 3R2_7U2_20R2_U2"), Some(4));
    assert!(
        optimum("cuboid:7x7x1 --random 1").is_some()
            && optimum("cuboid:1x4x500 --random 1").is_some()
    );
    assert_eq!(optimum("cuboid:100x100x1 --random 1"), None);
}

#[test]
fn at_a_limit_long_short_gives_its_best_solution_whole_with_its_bound() {
    let found = json("solve cuboid:2x3x5000 --random 1 --solver long-short --time-limit 3s", 3);
    let [length, lower_bound] = ["length", "lower_bound"].map(|name| found[name].as_u64().unwrap());
    assert!(lower_bound < length && found["optimal"] == false);
    assert_eq!(found["moves"].as_array().unwrap().len() as u64, length);
    assert_eq!(found["long_move_bound"], (720_u128 << 59).to_string());
}

#[test]
fn an_impossible_colouring_is_exit_1_with_its_invariant_and_a_malformed_file_exit_2() {
    let desk = Desk::new();
    let solved = desk.run("position cube:3").out;
    let cases = [
        (vec![("UUU\n\nface R", "UFU\n\nface R"), ("face F\nFFF", "face F\nFUF")], "edge flip"),
        (vec![("UUU\n\nface R", "URU\n\nface R")], "set of cubies"),
    ];
    for (edits, invariant) in cases {
        desk.write(
            "p.txt",
            edits
                .iter()
                .fold(solved.clone(), |text, (right, wrong)| text.replacen(right, wrong, 1)),
        );
        let found = desk.json("solve cube:3 --from p.txt", 1);
        assert!(
            found["solvable"] == false && found["reason"].as_str().unwrap().contains(invariant),
            "{found}"
        );
        desk.run("position cube:3 --from p.txt --format text").assert_fails(1, &[invariant]);
    }
    desk.write("p.txt", solved.replacen("RRR", "RXR", 1));
    desk.run("solve cube:3 --from p.txt").assert_fails(2, &["p.txt: line 10"]);
    assert_eq!(desk.run("position cube:2 --format svg").out.matches("<rect").count(), 24);
}

#[test]
fn a_formula_goes_to_a_position_and_its_solution_back_to_an_assignment() {
    let desk = Desk::new();
    desk.write("f.cnf", "c two clauses\r\np cnf 3 2\r\n1 2 3 0\r\n1 -3 0\r\n");
    let made = desk.json("reduce f.cnf --out f.txt", 0);
    let instance = format!("{} --from f.txt", made["cuboid"].as_str().unwrap());
    desk.write("moves.txt", desk.run(&format!("solve {instance}")).out);
    assert_eq!(
        desk.json(&format!("verify {instance} --moves-file moves.txt"), 0)["length"],
        made["move_budget"]
    );
    let assignment = desk.json("reduce f.cnf --moves-file moves.txt", 0)["assignment"].clone();
    assert!([json!([1, -2, 3]), json!([-1, 2, -3])].contains(&assignment), "{assignment}");
    desk.write("moves.txt", "R2");
    desk.json("reduce f.cnf --moves-file moves.txt", 1);
    desk.json(&format!("verify {instance} --moves-file moves.txt"), 1);

    desk.write("fano.cnf", "p cnf 7 7\n1 2 3 0 1 4 5 0 1 6 7 0 2 4 6 0 2 5 7 0 3 4 7 0 3 5 6 0\n");
    let fano = desk.json("reduce fano.cnf --solve", 1);
    assert_eq!(
        json!([fano["n"], fano["move_budget"], fano["satisfiable"]]),
        json!([86, 71, false])
    );
    desk.write("fano.txt", desk.run("reduce fano.cnf").out);
    assert_eq!(desk.json("solve cuboid:86x86x1 --from fano.txt", 1)["lower_bound"], 72);
}

#[test]
fn bounds_come_at_any_size() {
    let small = json("bounds cuboid:3x3x3", 0);
    assert_eq!(json!([small["states"], small["lower_bound"]]), json!(["43252003274489856000", 16]));
    let huge = json("bounds cube:1000000000", 0);
    assert!(
        huge["states"].is_null()
            && huge["log10_states"].as_f64() > Some(3e18)
            && huge["lower_bound"].is_string()
    );
    Desk::new().run("bounds cuboid:2x3x4").assert_fails(2, &["n×n×1"]);
}

#[test]
fn a_big_cube_that_is_nearly_solved_gets_its_optimum() {
    let found = json("solve cube:16 --scramble R_5U_2F", 0);
    assert_eq!((&found["length"], &found["optimal"]), (&5.into(), &true.into()));
}
