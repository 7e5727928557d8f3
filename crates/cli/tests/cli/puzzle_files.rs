//! Puzzle files, lists of positions and cached tables, through the binary.

use serde_json::{Value, json};

use crate::program::{Desk, Ran, json};

/// A face as a cycle of edges and one of corners, each with whether it twists them.
type Face = (&'static str, [usize; 4], u8, [usize; 4], u8);

const FACES: [Face; 6] = [
    ("U", [0, 1, 2, 3], 0, [0, 1, 2, 3], 0),
    ("D", [4, 7, 6, 5], 0, [4, 7, 6, 5], 0),
    ("R", [0, 11, 4, 8], 0, [0, 3, 7, 4], 1),
    ("L", [2, 9, 6, 10], 0, [2, 1, 5, 6], 1),
    ("F", [1, 8, 5, 9], 1, [1, 0, 4, 5], 1),
    ("B", [3, 10, 7, 11], 1, [3, 2, 6, 7], 1),
];

fn cube() -> String {
    let set = |name: &str, size: usize, cycle: [usize; 4], added: [u8; 4]| {
        let (mut sources, mut twists): (Vec<usize>, _) = ((0..size).collect(), vec![0; size]);
        (0..4).for_each(|i| (sources[cycle[(i + 1) % 4]], twists[cycle[i]]) = (cycle[i], added[i]));
        format!("{name}\n{sources:?}\n{twists:?}\n").replace(['[', ']', ','], "")
    };
    let face = |(name, edges, flip, corners, twist): Face| {
        let sets =
            set("E", 12, edges, [flip; 4]) + &set("C", 8, corners, [2, 1, 2, 1].map(|t| t * twist));
        format!("MoveTransformation {name}\n{sets}End\n")
    };
    "Set E 12 2\nSet C 8 3\nSolved\nEnd\n".to_owned() + &FACES.map(face).concat()
}

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("cube.tws", cube());
    desk
}

#[test]
fn a_cube_file_has_the_published_group_and_subgroup() {
    let desk = desk();
    assert_eq!(desk.json("group cube.tws", 0)["order"], "43252003274489856000");
    let found = desk.json("bfs cube.tws --moves U,R", 0);
    assert_eq!(
        json!([found["states"], found["eccentricity"], found["antipode_count"], found["engine"]]),
        json!([73_483_200, 20, 54, "block"])
    );
    let antipode = found["antipodes"][0].as_str().unwrap().replace(' ', "_");
    assert_eq!(
        desk.json(&format!("solve cube.tws --moves U,R --from {antipode}"), 0)["length"],
        20
    );
    assert_eq!(
        desk.json("bfs cube.tws --metric quarter --max-depth 4", 0)["layers"],
        json!([1, 12, 114, 1068, 10011])
    );
    assert_eq!(desk.json("diameter cube.tws --moves U2,D2,R2,L2,F2,B2", 0)["diameter"], 15);
    desk.run("bfs cube.tws").assert_fails(3, &["4.3e19 states"]);
}

#[test]
fn a_file_that_is_the_cube_gets_its_table_and_the_same_answers() {
    let desk = desk();
    desk.write("two.scr", "ScrambleAlg T\nR U R' U' R' F R2\nU' R' U' R U R' F'\nEnd\n\n# next\nScrambleAlg pair\nU D2\nEnd\n");
    for spec in ["cube.tws", "cube:3"] {
        let found = desk.json(&format!("solve {spec} --instances two.scr --all"), 0);
        let row = |n: usize| {
            json!([
                found["rows"][n]["name"],
                found["rows"][n]["length"],
                found["rows"][n]["optimal"]
            ])
        };
        assert_eq!([row(0), row(1)], [json!(["T", 11, true]), json!(["pair", 2, true])]);
        assert_eq!(found["rows"][1]["solution_count"], 2);
        assert!(found["heuristic"].as_str().unwrap().contains("cube's table"), "{found}");
    }
    let line = "solve cube.tws --instances two.scr --instance 1";
    let portable =
        desk.command(&format!("{line} --json")).env("ANTIPODE_PORTABLE", "1").output().unwrap();
    assert_eq!(Ran::from(portable).json(0)["length"], 11);
    desk.write("moves.txt", desk.run(line).out);
    desk.write("t.txt", "[R, U] R' F R2 U' R' U' [R: U] F'");
    assert_eq!(
        desk.json("verify cube.tws --scramble-file t.txt --moves-file moves.txt", 0)["length"],
        11
    );
    assert_eq!(
        desk.json("verify cube.tws --moves U --scramble-file t.txt --moves-file moves.txt", 1)["valid"],
        false
    );
}

#[test]
fn an_unsolvable_position_is_told_by_the_group() {
    let desk = desk();
    let flipped = "1+1_2_3_4_5_6_7_8_9_10_11_12/1_2_3_4_5_6_7_8";
    for start in [
        format!("--from {flipped}"),
        "--scramble F --moves U,R".into(),
        "--scramble R --moves U,D,R2,L2,F2,B2".into(),
    ] {
        assert_eq!(desk.json(&format!("solve cube.tws {start}"), 1)["solvable"], false);
        assert_eq!(desk.json(&format!("group cube.tws {start}"), 1)["member"], false);
    }
}

#[test]
fn a_goal_may_be_a_pattern_or_several_states_or_any_rotation() {
    let desk = desk();
    let length = |line: &str| {
        let solvers = ["ida", "bidirectional"].map(|solver| {
            desk.json(&format!("solve {line} --solver {solver}"), 0)["length"].clone()
        });
        assert_eq!(solvers[0], solvers[1], "{line}");
        solvers[0].clone()
    };
    let ignoring = |n| json!({ "pieces": vec![0; n], "orientationMod": vec![1; n] });
    desk.write(
        "flips.json",
        json!({ "E": { "pieces": vec![0; 12] }, "C": ignoring(8) }).to_string(),
    );
    assert_eq!(length("cube.tws --scramble R_U_L_F_U2 --to flips.json"), 2);
    assert_eq!(
        desk.json("bfs cube.tws --pattern flips.json", 0)["layers"],
        json!([1, 2, 25, 202, 620, 900, 285, 13])
    );
    desk.write("goals.txt", "R U F L D\nR U F\n");
    assert_eq!(length("cube.tws --scramble R_U_F_B2 --to goals.txt"), 1);

    desk.write("ring.tws", "Set P 4 1\nSolved\nEnd\nMove A\nP\n2 1 3 4\nEnd\nMove y\nP\n2 3 4 1\nEnd\nMoveSequence B y A y'\n");
    assert_eq!(length("ring.tws --scramble y_A --any-rotation"), 1);
    desk.json("solve ring.tws --scramble y_A", 1);
}

#[test]
fn generators_without_inverses_go_through_every_command() {
    let spec = "cycles:(1_2_3_4_5),(1_2) --metric forward";
    assert_eq!(json(&format!("diameter {spec}"), 0)["diameter"], 11);
    assert_eq!(
        json(&format!("solve {spec} --scramble a"), 0)["moves"],
        json!(["a", "a", "a", "a"])
    );
    for solver in ["ida", "astar", "bidirectional"] {
        assert_eq!(json(&format!("compare {spec} --solver {solver}"), 0)["instances"], 120);
    }
    assert_eq!(Desk::new().run(&format!("graph {spec}")).out.matches(" -> ").count(), 240);
    let quoted = json("solve cycles:a\"\\=(1_2) --from (1_2)", 0);
    assert_eq!(quoted["moves"], json!(["a\"\\"]));
}

#[test]
fn a_list_gives_a_row_each_and_checks_the_lengths_that_it_states() {
    let desk = Desk::new();
    desk.write("list.txt", "\u{feff}# boards\r\n31  8 7 6 0 4 1 2 5 3\r\n\r\n1,0,2,3,4,5,6,7,8\r\nR D\r\n0 2 1 3 4 5 6 7 8\r\n4\t1 0 2 3 4 5 6 7 8\r\n");
    let found = desk.json("solve tiles:3x3 --instances list.txt", 1);
    let column = |name| {
        found["rows"].as_array().unwrap().iter().map(|row| row[name].clone()).collect::<Value>()
    };
    assert_eq!(
        (column("length"), column("line")),
        (json!([31, 1, 2, null, 1]), json!([2, 4, 5, 6, 7]))
    );
    assert_eq!(
        json!([found["solved"], found["unsolvable"], found["mismatched"]]),
        json!([4, 1, 1])
    );
    desk.write("typo.txt", "3 1 2\n3 2 2\n");
    desk.run("solve pancake:3 --instances typo.txt")
        .assert_fails(2, &["typo.txt: line 2", "repeats"]);
    desk.write("old.scr", "MaxDepth nine\n");
    desk.run("solve cube:2 --instances old.scr")
        .assert_fails(2, &["line 1", "write `MaxDepth NUMBER`"]);
}

#[test]
fn ida_reports_its_passes_and_at_a_limit_its_bound() {
    let found = json("solve cube:3 --random 1 --solver ida --time-limit 0.5s", 3);
    let passes = found["iterations"].as_array().unwrap();
    assert!(
        found["lower_bound"].as_u64() >= passes.last().unwrap()["bound"].as_u64()
            && found["optimal"] == false
    );
    assert_eq!(
        found["nodes"],
        passes.iter().map(|pass| pass["nodes"].as_u64().unwrap()).sum::<u64>()
    );
    Desk::new()
        .run("solve cube:2 --random 1 --heuristic gap")
        .assert_fails(2, &["--heuristic", "tables"]);
    Desk::new()
        .run("solve cube:2 --random 1 --all --solver bfs")
        .assert_fails(2, &["--solver ida"]);
}

#[test]
fn two_processes_share_tables_within_the_memory_and_rebuild_a_damaged_one() {
    let desk = Desk::new();
    let line = "solve tiles:4x4 --random 3 --heuristic tables --memory 40M --usage --json";
    let children = [(); 2].map(|()| desk.command(line).spawn().unwrap());
    let [first, second] =
        children.map(|child| Ran::from(child.wait_with_output().unwrap()).json(0));
    assert!(
        first["moves"] == second["moves"] && first["peak_memory"].as_u64() < Some(40 << 20),
        "{first}"
    );
    let files = desk.path("cache").read_dir().unwrap().map(|file| file.unwrap().path());
    let tables: Vec<_> = files.filter(|path| path.extension().unwrap() == "table").collect();
    assert_eq!(tables.len(), 10);
    let whole = std::fs::read(&tables[0]).unwrap();
    std::fs::write(
        &tables[0],
        [&vec![0xff; whole.len() - 48], &whole[whole.len() - 48..]].concat(),
    )
    .unwrap();
    assert_eq!(desk.run(line).json(0)["moves"], first["moves"]);
    assert!(std::fs::read(&tables[0]).unwrap() == whole);
}

#[test]
fn experiments_find_files_beside_them_and_old_sweep_keys_keep_their_meaning() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("study")).unwrap();
    desk.write("study/seven", "(1 2 3 4 5 6 7)");
    let jobs = "[[job]]\ntask = 'bfs'\nspec = 'seven'\nsweep = { metric = ['half', 'forward'] }\n\
        [[job]]\ntask = 'bfs'\nspec = 'cuboid:3x3x1,metric={metric}'\nsweep = { metric = ['htm'] }\n\
        [[job]]\ntask = 'solve'\nspec = 'hanoi:{nodes}'\nsweep = { nodes = [3] }\nexpect = { length = 7 }\n";
    desk.write("study/e.toml", jobs);
    desk.json("run study/e.toml --out out", 0);
    let rows = desk.run("export out --format json").json(0);
    assert_eq!(
        json!([
            rows[0]["eccentricity"],
            rows[1]["eccentricity"],
            rows[2]["eccentricity"],
            rows[3]["nodes"]
        ]),
        json!([1, 6, 8, 3])
    );
    desk.run("run korf").assert_fails(2, &["ANTIPODE_SAMPLES is not set"]);
}

#[test]
fn a_pattern_with_the_files_own_labels_does_not_rename_pieces() {
    let desk = Desk::new();
    desk.write(
        "p.tws",
        "Set A 4 3\nSolved\nEnd\nMove R\nA\n2 3 4 1\nEnd\nMove S\nA\n2 1 3 4\n1 0 0 0\nEnd\n",
    );
    desk.write("p.scr", "Scramble s\nA\n1 2 3 4\nEnd\n");
    for start in ["p.scr", "1_2_3_4"] {
        let found = desk.json(&format!("solve p.tws --pattern 2+?_1_3_4 --from {start}"), 0);
        assert_eq!(found["length"], 1, "{start}");
    }
}

#[test]
fn a_listed_generator_may_be_wrapped() {
    let desk = Desk::new();
    for (open, close) in [("[", "]"), ("<", ">"), ("Group(", ")"), ("Group([", "])")] {
        desk.write("g.txt", format!("{open} ( 1, 2, 3)( 4, 5)\n  ( 6, 7), ( 1, 2) {close}\n"));
        assert_eq!(desk.json("group g.txt", 0)["order"], 12, "{open}");
    }
}

#[test]
fn a_piece_that_illegal_lines_shut_in_is_told_at_once() {
    let desk = Desk::new();
    let lines: String = [2, 3, 4, 5, 6, 8].map(|slot| format!("Illegal C {slot} 1\n")).concat();
    desk.write("shut.tws", cube() + &lines);
    let start = "1_2_3_4_5_6_7_8_9_10_11_12_/_7_3_2_4_5_6_1_8";
    let found = desk.json(&format!("solve shut.tws --from {start} --time-limit 20s"), 1);
    assert_eq!(found["solvable"], false);
}

#[test]
fn a_file_has_a_counting_bound_and_positions() {
    let desk = desk();
    // The classical argument gives 18 for the cube.
    assert_eq!(desk.json("bounds cube.tws", 0)["lower_bound"], 18);
    for spec in [
        "cycles:(1_2_3_4_5),(1_2)",
        "cycles:(1_2_3_4_5_6_7) --metric forward",
        "cube.tws --moves U,D",
    ] {
        let bound = desk.json(&format!("bounds {spec}"), 0)["lower_bound"].as_u64().unwrap();
        let radius = desk.json(&format!("bfs {spec}"), 0)["eccentricity"].as_u64().unwrap();
        assert!(0 < bound && bound <= radius, "{spec}");
    }
    desk.run("position cube.tws --scramble R_U_F --out start.txt");
    assert_eq!(desk.json("solve cube.tws --from start.txt", 0)["length"], 3);
}
