//! The number of shortest solutions, and the midpoint search that proves and counts Hanoi's.

use serde_json::{Value, json};

use crate::program::Desk;

fn count(desk: &Desk, problem: &str, options: &str) -> Value {
    desk.json(&format!("solve {problem} --count{options}"), 0)["solution_count"].clone()
}

#[test]
fn every_solver_counts_as_many_solutions_as_are_listed() {
    let desk = Desk::new();
    for problem in [
        "cube:3 --scramble U_D_R2_L2_F",
        "cube:2 --scramble R_U_R2_F'_U_R",
        "cuboid:4x4x1 --random 3",
        "tiles:3x3 --random 5",
        "pancake:8 --random 2",
        "pancake:5,burnt=true --random 2",
        "hanoi:3 --from ACC --to CAB",
        "hanoi:3,rules=cyclic",
        "hanoi:3,pegs=4,rules=star",
        "cycles:(1_2_3_4_5_6),(1_2),(3_4) --random 4",
    ] {
        let listed = desk.json(&format!("solve {problem} --all"), 0);
        let listed = json!(listed["solutions"].as_array().unwrap().len());
        assert_eq!(count(&desk, problem, ""), listed, "{problem}");
        for solver in ["bidirectional", "astar", "ida", "bae", "bfhs"] {
            let options = format!(" --solver {solver}");
            assert_eq!(count(&desk, problem, &options), listed, "{problem} {solver}");
        }
    }
}

#[test]
fn four_pegs_have_the_published_numbers_of_shortest_solutions() {
    let desk = Desk::new();
    // OEIS A143807.
    for (discs, published) in (1..).zip([1, 2, 2, 22, 40, 18, 2468, 11698, 11426, 2178, 74056628]) {
        assert_eq!(count(&desk, &format!("hanoi:{discs},pegs=4"), ""), published);
    }
}

#[test]
fn the_midpoint_search_agrees_with_a_plain_one_whatever_its_tables() {
    let desk = Desk::new();
    for problem in [
        "hanoi:1,pegs=4",
        "hanoi:5",
        "hanoi:8,pegs=4 --from CCCCCCCC --to AAAAAAAA",
        "hanoi:8,pegs=5",
        "hanoi:6,pegs=6 --from BBBBBB --to EEEEEE",
        "hanoi:6,pegs=7",
        "hanoi:5,pegs=8",
    ] {
        let solve = |solver: &str| {
            let found = desk.json(&format!("solve {problem} --count --solver {solver}"), 0);
            ["length", "optimal", "checked", "solution_count"].map(|field| found[field].clone())
        };
        let plain = solve("bidirectional");
        assert_eq!(
            [solve("midpoint"), solve("midpoint --table-memory 1K")],
            [plain.clone(), plain]
        );
    }
}

#[test]
fn five_pegs_are_proved_by_default_and_in_little_memory() {
    let desk = Desk::new();
    for options in ["", " --solver midpoint --memory 18M"] {
        let found = desk.json(&format!("solve hanoi:17,pegs=5{options}"), 0);
        assert_eq!(
            json!([found["length"], found["optimal"], found["solver"]]),
            json!([87, true, "midpoint"])
        );
    }
}

#[test]
fn the_midpoint_search_names_what_it_does_not_take() {
    let desk = Desk::new();
    for problem in ["hanoi:4,pegs=4 --from ABCD", "hanoi:4,pegs=4,rules=star"] {
        desk.run(&format!("solve {problem} --solver midpoint")).assert_fails(2, &["whole tower"]);
    }
    desk.run("solve hanoi:40,pegs=5 --solver midpoint").assert_fails(3, &["at most 28 discs"]);
    let stopped = desk.json("solve hanoi:26,pegs=5 --solver midpoint --time-limit 0.2", 3);
    assert_eq!(stopped["optimal"], false);
}
