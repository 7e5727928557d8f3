//! Every search on the same instances, with costs and without.

use serde_json::{Value, json};

use crate::program::{Desk, json};

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

#[test]
fn every_solver_names_the_same_heuristic_and_brackets_the_optimum() {
    let desk = Desk::new();
    let instances = [
        ("tiles:3x3 --random 1", "manhattan"),
        ("tiles:3x3 --random 2", "tables"),
        ("tiles:3x3,cost=heavy --random 3", "linear-conflict"),
        ("tiles:3x2,cost=heavy --random 3", "tables"),
        ("pancake:8 --random 4", "gap-2"),
        ("pancake:7,cost=heavy --random 5", "gap"),
        ("pancake:5 --random 5", "zero"),
        ("hanoi:4,arcs=AB+BA+BC+CD+DB", "tables"),
    ];
    for (instance, heuristic) in instances {
        let solve = |solver: &str| {
            desk.json(&format!("solve {instance} --heuristic {heuristic} --solver {solver}"), 0)
        };
        let (blind, name) = (solve("dijkstra"), solve("ida")["heuristic"].clone());
        let optimum = number(&blind["cost"]);
        assert!(blind["heuristic"].is_null() && name.is_string());
        for solver in [
            "astar",
            "ida",
            "bae",
            "bfhs",
            "weighted-astar --weight 2",
            "greedy-best-first",
            "beam",
        ] {
            if solver == "bfhs" && instance.contains("heavy") {
                continue;
            }
            let found = solve(solver);
            let [cost, bound] = ["cost", "lower_bound"].map(|field| number(&found[field]));
            assert!(bound <= optimum && optimum <= cost, "{instance} {solver}: {found}");
            assert_eq!((&found["optimal"], &found["heuristic"]), (&json!(bound == cost), &name));
            assert!(bound == cost || !["astar", "ida", "bae", "bfhs"].contains(&solver));
            assert!(cost <= 2 * optimum || !solver.starts_with("weighted"));
            assert!(
                number(&found["expanded"]) >= number(&found["length"])
                    && number(&found["generated"]) > 0
            );
        }
    }
}

#[test]
fn counts_do_not_depend_on_the_cache() {
    let desk = Desk::new();
    let counts = || {
        let found = desk.json("solve tiles:4x4 --random 1 --solver ida", 0);
        ["expanded", "generated", "heuristic"].map(|field| found[field].clone())
    };
    assert_eq!(counts(), counts());
}

#[test]
fn a_hard_board_gets_a_solution_and_a_bound() {
    let found: Value = serde_json::from_str(
        &Desk::new().run("solve tiles:5x5 --random 1 --time-limit 3s --json").out,
    )
    .unwrap();
    assert_eq!((&found["optimal"], &found["checked"]), (&json!(false), &json!("all moves")));
    assert!((60..number(&found["cost"])).contains(&number(&found["lower_bound"])));
}

#[test]
fn heavy_moves_cost_their_tile_or_their_pancakes() {
    assert_eq!(json("solve tiles:2x2,cost=heavy --from 1,3,2,0", 0)["cost"], 4);
    assert_eq!(
        json("bfs pancake:3,cost=heavy --by-cost", 0)["costs"],
        json!([[0, 1], [2, 1], [3, 1], [5, 2], [7, 1]])
    );
}

#[test]
fn compare_gives_the_ratios_of_a_plain_count() {
    let found = json("compare hanoi:3 --solver greedy", 1);
    assert_eq!(found["max_ratio"], 1.4);
    let beam = json("compare pancake:6 --solver weighted-astar --weight 3", 1);
    assert!(
        (1.0..beam["max_ratio"].as_f64().unwrap()).contains(&beam["mean_ratio"].as_f64().unwrap())
    );
    assert_eq!(json("compare pancake:6 --solver weighted-astar --weight 1", 0)["mean_ratio"], 1.0);
}

#[test]
fn radius_and_total_distance_are_those_of_a_search_from_every_state() {
    let desk = Desk::new();
    for spec in [
        "hanoi:2,pegs=4",
        "hanoi:3,rules=cyclic",
        "hanoi:3,rules=adjacent",
        "hanoi:2,pegs=4,rules=star",
        "pancake:4",
        "tiles:2x2",
        "cuboid:2x2x1",
    ] {
        let graph = desk.run(&format!("graph {spec} --format dot")).out;
        let labels = graph
            .lines()
            .filter(|line| !line.contains("->") && !line.contains("--"))
            .filter_map(|line| line.split('"').nth(1));
        let (mut radius, mut total, mut states) = (usize::MAX, 0, 0);
        for state in labels {
            let layers =
                desk.json(&format!("bfs {spec} --from {}", state.replace(' ', "_")), 0)["layers"]
                    .as_array()
                    .unwrap()
                    .clone();
            total +=
                layers.iter().zip(0..).map(|(count, depth)| number(count) * depth).sum::<u64>();
            (radius, states) = (radius.min(layers.len() - 1), states + 1);
        }
        let found = desk.json(&format!("diameter {spec}"), 0);
        assert_eq!(
            [&found["radius"], &found["total_distance"], &found["states"]],
            [&json!(radius), &json!(total), &json!(states)],
            "{spec}"
        );
    }
}

#[test]
fn an_audit_of_too_many_states_proves_nothing() {
    let small = json("audit pancake:7 --heuristic gap-1", 0);
    assert_eq!((&small["admissible"], &small["positions"]), (&json!(true), &json!(5040)));
    let large = json("audit tiles:4x4 --heuristic manhattan", 3);
    assert!(large["admissible"].is_null() && large["consistent"].is_null());
}

#[test]
fn options_out_of_range_are_named() {
    let desk = Desk::new();
    for (options, mention) in [
        ("--weight 0.5", "--weight"),
        ("--weight nan", "--weight"),
        ("--width 0", "--width"),
        ("--heuristic gap-9", "5 pancakes"),
        ("--solver bfs --heuristic gap", "`bfs`"),
    ] {
        desk.run(&format!("solve pancake:5 --random 1 {options}")).assert_fails(2, &[mention]);
    }
    desk.run("bfs hanoi:3,arcs=AB+BB").assert_fails(2, &["`bb`", "arc"]);
}
