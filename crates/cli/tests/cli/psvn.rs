//! Every command on a PSVN file.

use serde_json::json;

use crate::program::Desk;

/// Two lamps and a dial. Nothing switches the second lamp off, and two rules are called `flip`.
const LAMPS: &str = "DOMAIN lamp 2 off on
3  lamp lamp 3N
off - - => on - -   LABEL flip COST 2
on  - - => off - -  LABEL flip COST 0
on  - 3 => - on -   LABEL flip COST 5
X   X - => - - D    LABEL dial
GOAL off on -
";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("lamps.psvn", LAMPS);
    desk
}

#[test]
fn bfs_counts_to_the_goals_unless_it_is_given_starts() {
    let desk = desk();
    assert_eq!(desk.json("bfs lamps.psvn", 0)["layers"], json!([3, 3, 1, 1, 2, 2]));
    assert_eq!(
        desk.json("bfs lamps.psvn --by-cost", 0)["costs"],
        json!([[0, 6], [5, 1], [7, 1], [8, 4]])
    );
    assert_eq!(desk.json("bfs lamps.psvn --from off_on_1", 0)["layers"], json!([1, 1, 2, 2]));
    let both = desk.json("bfs lamps.psvn --from off_on_1 --from off_on_2 --from OFF,ON,1", 0);
    assert_eq!(both["layers"], json!([2, 2, 1, 1]));
    assert_eq!(desk.json("diameter lamps.psvn", 0)["states"], 12);
}

#[test]
fn a_solution_says_which_rule_it_means_and_verifies() {
    let desk = desk();
    for solver in ["dijkstra", "astar", "ida", "bae"] {
        let found = desk.json(&format!("solve lamps.psvn --from off_off_1 --solver {solver}"), 0);
        assert_eq!(found["moves"], json!(["dial=3", "flip", "flip@3", "flip@2"]), "{solver}");
        assert_eq!((&found["cost"], &found["optimal"]), (&json!(8), &json!(true)));
    }
    desk.write("good.txt", "dial=3 flip flip@3 flip@2");
    desk.write("vague.txt", "dial=3 flip flip flip");
    assert_eq!(desk.json("verify lamps.psvn --from off_off_1 --moves-file good.txt", 0)["cost"], 8);
    let vague = desk.json("verify lamps.psvn --from off_off_1 --moves-file vague.txt", 1);
    assert!(vague["error"].as_str().unwrap().contains("flip@2"), "{vague}");
    assert_eq!(desk.json("solve lamps.psvn --from off_on_1 --to off_off_1", 1)["solvable"], false);
}

#[test]
fn solvers_and_heuristics_are_judged_on_every_state() {
    let desk = desk();
    let compared = desk.json("compare lamps.psvn --solver astar", 0);
    assert_eq!((&compared["instances"], &compared["total_optimum"]), (&json!(12), &json!(44)));
    let audited = desk.json("audit lamps.psvn --heuristic tables --abstraction project_3", 0);
    assert_eq!(
        (&audited["consistent"], &audited["heuristic"]),
        (&json!(true), &json!("1 table as named"))
    );
    desk.write("dial.abst", "abstraction {\n  3N { 1 1 3 }\n  projection { P K K }\n}\n");
    assert_eq!(
        desk.json("solve lamps.psvn --random 4 --abstraction dial.abst", 0)["optimal"],
        true
    );
}

#[test]
fn what_does_not_suit_the_file_is_refused_by_name() {
    let desk = desk();
    desk.write("bad.psvn", LAMPS.replace("- 3 =>", "- 4 =>"));
    desk.write("aimless.psvn", LAMPS.replace("GOAL off on -", ""));
    desk.run("bfs bad.psvn").assert_fails(2, &["bad.psvn", "line 5", "`4`"]);
    desk.run("solve aimless.psvn --from on_on_1").assert_fails(2, &["GOAL"]);
    desk.run("solve lamps.psvn --from on_on").assert_fails(2, &["--from", "2 values"]);
    desk.run("bfs lamps.psvn --moves flip").assert_fails(2, &["--moves"]);
    desk.run("bfs lamps.psvn --abstraction project_4")
        .assert_fails(2, &["--abstraction", "1 to 3"]);
    desk.write(
        "saved.txt",
        format!(
            "\u{feff}{}",
            LAMPS.to_uppercase().replace('\n', "\r\n\r\n").replace(' ', "\u{3000}\t")
        ),
    );
    assert_eq!(desk.json("bfs saved.txt", 0)["states"], 12);
}
