//! Every family that `list` shows, at its smallest sizes, against a plain search of its graph.
//!
//! Nothing here names a family: sizes are made from its example, and the rest comes from the list.

use std::collections::{HashMap, VecDeque};

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::program::Desk;

/// Each number of a family's example takes these values, in every order.
const SIZES: std::ops::RangeInclusive<u32> = 0..=4;
const MOST_STATES: usize = 1500;
/// The positions that each solver is asked about, from the farthest to the goal itself.
const POSITIONS: usize = 12;
const ENGINES: [&str; 7] = [
    "auto",
    "hash",
    "bitmap",
    "block",
    "block --no-symmetry",
    "frontier",
    "frontier --no-symmetry",
];

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap())
}

fn joined(firsts: Vec<String>, seconds: &[String]) -> Vec<String> {
    firsts.iter().flat_map(|a| seconds.iter().map(move |b| format!("{a}{b}"))).collect()
}

/// Every small size with every choice of options. Some are not legal.
fn specs(family: &Value) -> Vec<String> {
    let (name, example) = family["example"].as_str().unwrap().split_once(':').unwrap();
    let (options, values): (Vec<_>, Vec<_>) =
        example.split(',').partition(|item| item.contains('='));
    if values.first().is_some_and(|value| value.chars().all(char::is_alphabetic)) {
        // Its value is a word, so its options are its sizes.
        let sized = |specs, option: &&str| {
            let key = option.split('=').next().unwrap();
            joined(specs, &Vec::from_iter(SIZES.map(|size| format!(",{key}={size}"))))
        };
        return options.iter().fold(vec![format!("{name}:{}", values.join(","))], sized);
    }
    let mut specs = vec![format!("{name}:")];
    for piece in values.join(",").split_inclusive(|c: char| !c.is_ascii_digit()) {
        let separator = piece.trim_start_matches(|c: char| c.is_ascii_digit());
        specs = joined(specs, &SIZES.map(|size| format!("{size}{separator}")).collect::<Vec<_>>());
    }
    for option in family["options"].as_array().unwrap() {
        let key = option["name"].as_str().unwrap();
        let given = options.iter().find_map(|item| item.strip_prefix(&format!("{key}=")));
        if given.is_none() && option["default"].is_null() {
            // Such an option takes the place of those that have defaults.
            specs.extend(SIZES.map(|size| {
                format!("{name}:{size},{key}={}", option["values"][0].as_str().unwrap())
            }));
            continue;
        }
        let choices: Vec<&str> = match given.filter(|_| option["default"].is_null()) {
            Some(value) => vec![value],
            None => texts(&option["values"]).collect(),
        };
        specs = joined(specs, &choices.iter().map(|v| format!(",{key}={v}")).collect::<Vec<_>>());
    }
    specs.into_iter().map(|spec| spec.replace(":,", ":")).collect()
}

struct Graph {
    states: Vec<String>,
    edges: Vec<(usize, usize)>,
}

impl Graph {
    fn from_dot(dot: &str) -> Self {
        let (mut states, mut edges) = (Vec::new(), Vec::new());
        for line in dot.lines().filter(|line| line.contains("label")) {
            let words: Vec<&str> = line.split_whitespace().collect();
            if words[1] == "[" {
                states.push(line.split('"').nth(1).unwrap().to_owned());
                continue;
            }
            let (from, to) = (words[0].parse().unwrap(), words[2].parse().unwrap());
            edges.push((from, to));
            edges.extend((words[1] == "--").then_some((to, from)));
        }
        Graph { states, edges }
    }

    /// The distance of each state from this one, or to it, nearest first.
    fn distances(&self, state: &str, is_towards: bool) -> Vec<(usize, u64)> {
        let mut next: HashMap<usize, Vec<usize>> = HashMap::new();
        for &(a, b) in &self.edges {
            let (from, to) = if is_towards { (b, a) } else { (a, b) };
            next.entry(from).or_default().push(to);
        }
        let root = self.states.iter().position(|known| known == state).unwrap();
        let (mut found, mut queue) = (Vec::new(), VecDeque::from([(root, 0)]));
        let mut is_seen: Vec<bool> = (0..self.states.len()).map(|node| node == root).collect();
        while let Some((node, distance)) = queue.pop_front() {
            found.push((node, distance));
            for &other in next.get(&node).into_iter().flatten() {
                if !std::mem::replace(&mut is_seen[other], true) {
                    queue.push_back((other, distance + 1));
                }
            }
        }
        found
    }
}

/// Returns the engines and the solvers that took the puzzle.
fn check_puzzle(spec: &str, solvers: &[&str]) -> Vec<String> {
    let desk = Desk::new();
    let run = |line: &str| desk.run(&format!("{line} --threads 1 --json"));
    let drawn = run(&format!("graph {spec} --memory 16M"));
    assert!([0, 2, 3].contains(&drawn.code), "{spec}: {drawn:?}");
    let graph = Graph::from_dot(&drawn.out);
    if drawn.code != 0 || graph.states.len() > MOST_STATES {
        return Vec::new();
    }
    let mut used = Vec::new();

    let start = run(&format!("position {spec} --format state")).out.trim().to_owned();
    let around = graph.distances(&start, false);
    let layers: Vec<usize> = around.chunk_by(|a, b| a.1 == b.1).map(<[_]>::len).collect();
    for engine in ENGINES {
        let ran = run(&format!("bfs {spec} --engine {engine}"));
        if ran.code != 2 || engine == "auto" {
            assert_eq!(ran.json(0)["layers"], json!(layers), "{spec} by {engine}");
            used.push(engine.to_owned());
        }
    }

    desk.write("start", &start);
    let goal = run(&format!("solve {spec} --from start --solver bfs")).json(0)["to"].clone();
    let towards = graph.distances(goal.as_str().unwrap(), true);
    let spread = towards.iter().rev().step_by(towards.len().div_ceil(POSITIONS));
    let only_start = towards.iter().filter(|(node, _)| graph.states[*node] == start).collect();
    let lists: [Vec<_>; 2] = [spread.chain(towards.iter().take(2)).collect(), only_start];
    // The drawn graph has no costs. Where they matter, Dijkstra's search is the plain one.
    let by_moves = json!(Vec::from_iter(layers.iter().enumerate()));
    let has_costs = run(&format!("bfs {spec} --by-cost")).json(0)["costs"] != by_moves;
    let least_cost = |&&(node, moves): &&(usize, u64)| {
        desk.write("start", &graph.states[node]);
        let solved =
            has_costs.then(|| run(&format!("solve {spec} --from start --solver dijkstra")));
        (node, solved.map_or(moves, |ran| ran.json(0)["cost"].as_u64().unwrap()))
    };
    let lists = lists.map(|list| Vec::from_iter(list.iter().map(least_cost)));
    let named = solvers.iter().map(|name| format!("--solver {name}"));
    for solver in named.chain(["--heuristic tables", "--heuristic auto"].map(str::to_owned)) {
        // A solver may take only some positions.
        for list in &lists {
            let lines = list.iter().map(|(node, _)| format!("{}\n", graph.states[*node]));
            desk.write("list", lines.collect::<String>());
            let ran = run(&format!("solve {spec} --instances list {solver} --time-limit 1s"));
            if ran.code == 2 {
                continue;
            }
            assert!([0, 3].contains(&ran.code), "{spec} {solver}: {ran:?}");
            let found = ran.json(ran.code);
            for (row, (_, optimum)) in found["rows"].as_array().unwrap().iter().zip(list) {
                let (bound, length) = (row["lower_bound"].as_u64(), row["cost"].as_u64());
                let is_true = bound.is_none_or(|bound| bound <= *optimum)
                    && length.is_none_or(|length| length >= *optimum)
                    && (row["optimal"] == false || length == Some(*optimum))
                    && row["solvable"] != false;
                assert!(is_true, "{spec} {solver}: the optimum is {optimum}, but {row}");
            }
            used.extend((ran.code == 0).then(|| solver.clone()));
            break;
        }
    }
    used
}

/// The winner is the first player just if a move leaves a lost position, and a plain recurrence
/// gives the same values as the fast one.
fn check_game(spec: &str) -> Vec<String> {
    let desk = Desk::new();
    let ran = desk.run(&format!("game {spec} --json"));
    if ran.code == 2 {
        return Vec::new();
    }
    let found = ran.json(0);
    let has_winning_move = found["winning_moves"] != json!([]);
    assert!(!has_winning_move || found["winner"] == "first", "{spec}: {found}");
    assert!(found["grundy"].is_null() || (found["grundy"] != 0) == has_winning_move, "{spec}");
    let values = |method: &str| desk.run(&format!("nimbers {spec} --method {method} --json"));
    let plain = values("plain");
    if plain.code != 2 {
        assert_eq!(plain.json(0)["values"], values("sparse").json(0)["values"], "{spec}");
    }
    vec!["game".to_owned()]
}

#[test]
fn every_family_agrees_with_a_plain_search() {
    for family in Desk::new().json("list", 0)["families"].as_array().unwrap() {
        let solvers: Vec<&str> = texts(&family["solvers"]).collect();
        let check = |spec: &String| match solvers.is_empty() {
            true => check_game(spec),
            false => check_puzzle(spec, &solvers),
        };
        let used: Vec<String> = specs(family).par_iter().flat_map_iter(check).collect();
        let searches =
            ["hash", "block", "frontier", "--solver bfs", "--solver ida", "--solver astar"];
        for way in if solvers.is_empty() { &["game"][..] } else { &searches[..] } {
            assert!(used.iter().any(|name| name == way), "{way} took no {}", family["name"]);
        }
    }
}

#[test]
fn small_groups_agree_with_a_plain_search() {
    let listed = Desk::new().json("list", 0);
    let solvers: Vec<&str> = texts(&listed["files"][0]["solvers"]).collect();
    for generators in ["(1_2)", "(1_2_3)", "(1_2),(3_4)", "(1_2_3_4_5),(1_2)", "(2_3_4),(1_2)(5_6)"]
    {
        let used = check_puzzle(&format!("cycles:{generators}"), &solvers);
        assert!(used.len() >= ENGINES.len() + solvers.len(), "{generators}: {used:?}");
    }
}

#[test]
fn a_slice_that_turns_in_place_is_seen_by_the_tables() {
    let found = Desk::new().json("solve cuboid:1x3x1 --scramble U --solver ida", 0);
    assert_eq!(
        json!([found["length"], found["optimal"], found["checked"]]),
        json!([1, true, "all moves"])
    );
    let found = Desk::new().json("solve cuboid:1x14x1,metric=htm --scramble U_5Uw2_D", 0);
    assert_eq!(json!([found["length"], found["optimal"]]), json!([3, true]));
}
