use serde_json::json;

use crate::program::{Desk, json};

#[test]
fn every_search_gives_the_same_length_and_its_output_verifies() {
    let desk = Desk::new();
    let instances = [
        "hanoi:5 --from CABBA --to ABCCB",
        "hanoi:4,pegs=4,rules=cyclic --random 3",
        "cuboid:4x4x1 --random 1",
        "cuboid:2x2x3,metric=qtm --scramble F_L2_y2_B'_U2_S2",
        "cube:3 --scramble x_r_M'_D2",
        "tiles:3x3 --random 5",
        "pancake:5,burnt=true --from -2,5,1,-3,4",
    ];
    for instance in instances {
        let lengths = ["bfs", "bidirectional", "astar", "ida"].map(|solver| {
            let line = format!("solve {instance} --solver {solver}");
            let found = desk.json(&line, 0);
            assert_eq!(
                (&found["optimal"], &found["lower_bound"]),
                (&json!(true), &found["length"])
            );
            desk.write("moves.txt", desk.run(&line).out);
            let checked = desk.json(&format!("verify {instance} --moves-file moves.txt"), 0);
            assert_eq!(
                checked,
                json!({ "valid": true, "length": found["length"], "cost": found["length"], "error": null, "stopped": null })
            );
            found["length"].as_u64().unwrap()
        });
        assert!(lengths[0] > 0 && lengths == [lengths[0]; 4], "{instance}: {lengths:?}");
    }
}

#[test]
fn optimal_is_claimed_only_where_it_is_proved() {
    let claim = |line| {
        let found = json(&format!("solve {line} --length-only"), 0);
        json!([found["length"], found["optimal"], found["lower_bound"]])
    };
    assert_eq!(claim("hanoi:3 --from ACC --to CAA --solver greedy"), json!([7, false, 5]));
    assert_eq!(claim("hanoi:20,pegs=4"), json!([289, true, 289]));
    assert_eq!(claim("hanoi:30,pegs=5"), json!([271, false, 59]));
    assert_eq!(claim("hanoi:64"), json!(["18446744073709551615", true, "18446744073709551615"]));
}

#[test]
fn verify_tells_an_illegal_move_from_a_wrong_end_and_from_nonsense() {
    let verify =
        |moves: &str| Desk::new().run_with_input("verify hanoi:2 --moves-file - --json", moves);
    assert_eq!(verify("\u{feff}1ab,\u{3000}2AC # done?\r\n\r\n1BC").json(0)["length"], 3);
    for (moves, cause) in
        [("1AB\n2AB", "line 2, move 2"), ("2AC", "under disc 1"), ("1AB", "end at AB")]
    {
        let found = verify(moves).json(1);
        assert!(
            found["valid"] == false && found["error"].as_str().unwrap().contains(cause),
            "{found}"
        );
    }
    verify("1AB\n\n3AC").assert_fails(2, &["line 3", "`3AC` is not a move"]);
}

#[test]
fn an_unsolvable_position_is_exit_1() {
    assert_eq!(
        json("solve tiles:4x4 --from 0,2,1,3,4,5,6,7,8,9,10,11,12,13,14,15", 1)["solvable"],
        false
    );
    let flipped_edge = "UUUUUUUFU/RRRRRRRRR/FUFFFFFFF/DDDDDDDDD/LLLLLLLLL/BBBBBBBBB";
    assert_eq!(json(&format!("solve cube:3 --from {flipped_edge}"), 1)["solvable"], false);
    for twisted_or_mirrored in ["UUUF/URRR/FRFF", "UUUR/URRR/FFFF"] {
        let line = format!("solve cube:2 --solver ida --from {twisted_or_mirrored}/DDDD/LLLL/BBBB");
        assert_eq!(json(&line, 1)["solvable"], false);
    }
    let centre_turned_over = "UUU/RRR/FFFFBFFFF/DDD/LLL/BBBBFBBBB";
    let edge_turned_over = "UUU/RRR/FBFFFFFFF/DDD/LLL/BFBBBBBBB";
    assert_eq!(
        json(&format!("solve cuboid:3x3x1 --from {edge_turned_over}"), 1)["solvable"],
        false
    );
    assert_eq!(json(&format!("bfs cuboid:3x3x1 --from {centre_turned_over}"), 0)["states"], 192);
}

#[test]
fn compare_covers_other_puzzles_towers_and_samples() {
    let counts = |line, code| {
        let found = json(&format!("compare {line}"), code);
        json!([found["instances"], found["suboptimal"], found["invalid"], found["oracle"]])
    };
    assert_eq!(counts("cuboid:3x3x1 --solver ida", 0), json!([192, 0, 0, "bfs"]));
    assert_eq!(counts("hanoi:3,rules=cyclic --solver astar", 0), json!([729, 0, 0, "bfs"]));
    assert_eq!(counts("hanoi:6,pegs=5 --solver frame-stewart", 0), json!([20, 0, 0, "bfs"]));
    assert_eq!(counts("hanoi:4,pegs=4 --solver recursion", 1), json!([12, 12, 0, "bfs"]));
    assert_eq!(counts("pancake:8 --solver ida --sample 20", 0), json!([20, 0, 0, "bfs"]));

    let sample =
        |options| json(&format!("compare hanoi:45 --solver greedy --sample 700 {options}"), 1);
    let found = sample("--seed 1 --threads 1");
    assert_eq!((&found["oracle"], &found["replayed"]), (&json!("exact"), &json!(false)));
    assert_eq!(found, sample("--seed 1 --threads 5"));
    assert_ne!(found, sample("--seed 2"));
}

#[test]
fn graphs_have_each_state_and_each_move_once() {
    let graph = |line: &str| Desk::new().run(&format!("graph {line}")).out;
    let dot = graph("hanoi:3 --format dot");
    assert_eq!((dot.matches("label").count(), dot.matches(" -- ").count()), (27 + 39, 39));
    assert_eq!(graph("hanoi:2,rules=cyclic --format dot").matches(" -> ").count(), 12);
    let graphml = graph("cuboid:2x2x1 --format graphml");
    assert_eq!((graphml.matches("<node ").count(), graphml.matches("<edge ").count()), (6, 6));
}

#[test]
fn mistakes_get_exit_2_their_cause_and_a_suggestion() {
    let cases: [(&str, &[&str]); 12] = [
        ("bfs hanio:3", &["did you mean `hanoi`"]),
        ("diametre hanoi:3", &["diameter"]),
        ("bfs hanoi:3,peg=4", &["did you mean `pegs`"]),
        ("bfs hanoi:3,pegs=9", &["3 to 8"]),
        ("bfs cuboid:3x3", &["cuboid:6x6x1"]),
        ("bfs nim:1,2", &["antipode game"]),
        ("solve hanoi:3 --solver gredy", &["did you mean `greedy`"]),
        ("solve hanoi:3,pegs=4 --solver greedy", &["three pegs"]),
        ("solve hanoi:3 --from AAD", &["--from", "letter 3"]),
        ("solve cuboid:3x3x1 --scramble R2_U", &["move 2", "illegal turn"]),
        ("solve tiles:2x2 --from 0,1,1,2", &["entry 3 repeats"]),
        ("solve cube:2", &["--scramble"]),
    ];
    cases.into_iter().for_each(|(line, mentions)| Desk::new().run(line).assert_fails(2, mentions));
}

#[test]
fn list_names_every_family_with_its_solvers() {
    let families = json("list", 0)["families"].clone();
    let names: Vec<_> = families.as_array().unwrap().iter().map(|family| &family["name"]).collect();
    assert_eq!(
        json!(names[..7]),
        json!(["hanoi", "cuboid", "cube", "tiles", "pancake", "cayley", "nim"])
    );
    assert_eq!((names.len(), &families[6]["strategies"]), (14, &json!(["odd-even-sum", "xor"])));
    assert!(families[0]["solvers"].as_array().unwrap().contains(&json!("frame-stewart")));
}
