use std::collections::{BTreeSet, HashMap};

use antipode_puzzles::Arrangement;
use antipode_puzzles::cuboid::{Cuboid, Metric, StateGraph};
use antipode_search::bfs::Engine;
use antipode_search::path::{self, Outcome};
use antipode_search::{Budget, Puzzle};

use crate::plain;

const METRICS: [Metric; 4] = [Metric::Slice, Metric::SliceQuarter, Metric::Htm, Metric::Qtm];

fn puzzle(sizes: [usize; 3], metric: Metric) -> (Cuboid, StateGraph) {
    let cuboid = Cuboid::new(sizes, metric).unwrap();
    (cuboid, StateGraph::new(cuboid, &Budget::unlimited()).unwrap())
}

fn scrambled(cuboid: Cuboid, scramble: &str) -> Arrangement {
    let mut position = cuboid.solved();
    scramble
        .split(' ')
        .for_each(|word| cuboid.turn(&mut position, cuboid.parse_turn(word).unwrap()));
    position
}

#[test]
fn engines_agree_on_small_shapes_in_every_metric() {
    let shapes = [
        [1, 1, 1],
        [2, 1, 1],
        [1, 7, 1],
        [2, 2, 1],
        [3, 3, 1],
        [3, 1, 3],
        [4, 4, 1],
        [1, 4, 4],
        [1, 2, 3],
        [1, 3, 4],
        [1, 2, 6],
        [5, 3, 1],
        [1, 2, 7],
        [6, 1, 3],
    ];
    for (sizes, metric) in
        shapes.into_iter().flat_map(|sizes| METRICS.map(|metric| (sizes, metric)))
    {
        let (cuboid, graph) = puzzle(sizes, metric);
        let elsewhere = graph.random_state(7, &Budget::unlimited()).unwrap();
        for start in [cuboid.solved(), elsewhere] {
            plain::check_engines(&graph, &start, &format!("{sizes:?} {metric:?}"));
        }
    }
}

#[test]
fn engines_agree_where_faces_turn_by_quarters() {
    for (sizes, metric) in [[2, 2, 3], [2, 3, 2], [3, 2, 2], [2, 2, 3]].into_iter().zip(METRICS) {
        let (cuboid, graph) = puzzle(sizes, metric);
        plain::check_engines(&graph, &cuboid.solved(), &format!("{metric:?}"));
    }
}

#[test]
fn the_block_engine_matches_the_first_hash_layers_of_larger_shapes() {
    let cases = [
        ([2, 2, 2], Metric::Htm, 7),
        ([2, 2, 4], Metric::Slice, 5),
        ([2, 2, 5], Metric::Slice, 4),
        ([3, 3, 2], Metric::Slice, 5),
        ([4, 6, 1], Metric::Slice, 6),
        ([5, 5, 1], Metric::Htm, 7),
        ([1, 5, 6], Metric::Slice, 5),
        ([1, 1, 11], Metric::SliceQuarter, 4),
        ([6, 6, 1], Metric::Slice, 6),
    ];
    for (sizes, metric, depth) in cases {
        let (cuboid, graph) = puzzle(sizes, metric);
        let count =
            |engine| plain::layers(&graph, &cuboid.solved(), engine, false, Some(depth)).counts;
        assert_eq!(count(Engine::Block), count(Engine::Hash), "{sizes:?}");
    }
}

#[test]
fn the_two_block_kernels_agree_on_5x5x1_and_its_antipodes_are_that_far() {
    let (cuboid, graph) = puzzle([5, 5, 1], Metric::Slice);
    let [flat, general] = [false, true]
        .map(|plain| plain::layers(&graph, &cuboid.solved(), Engine::Block, plain, None));
    assert_eq!(flat.counts, general.counts);
    for antipode in flat.antipodes {
        let search = path::bidirectional(&graph, &antipode, &cuboid.solved(), &Budget::unlimited());
        assert!(matches!(search.outcome, Outcome::Solved(moves) if moves.len() == 12));
    }
}

#[test]
fn moves_reverse_and_positions_read_back() {
    for (sizes, metric) in
        [([3, 3, 1], Metric::Slice), ([1, 1, 4], Metric::Qtm), ([1, 2, 3], Metric::Htm)]
    {
        let (cuboid, graph) = puzzle(sizes, metric);
        let goal = cuboid.solved();
        plain::check_laws(&graph, &goal, |state| graph.estimate(state, &goal));
        for state in plain::distances(&graph, &goal).keys() {
            assert_eq!(&cuboid.parse_position(&cuboid.format_position(state)).unwrap(), state);
        }
        graph.successors(&goal, |turn, _| {
            assert_eq!(cuboid.parse_turn(&cuboid.format_turn(turn)), Ok(turn));
            assert_eq!(cuboid.cost(turn), 1);
        });
    }
}

#[test]
fn turns_follow_the_usual_conventions() {
    let cube = Cuboid::new([3, 3, 3], Metric::Htm).unwrap();
    let facelets = |scramble| cube.format_position(&scrambled(cube, scramble));
    assert_eq!(facelets("R"), "UUFUUFUUF/RRRRRRRRR/FFDFFDFFD/DDBDDBDDB/LLLLLLLLL/UBBUBBUBB");
    assert_eq!(facelets("U"), "UUUUUUUUU/BBBRRRRRR/RRRFFFFFF/DDDDDDDDD/FFFLLLLLL/LLLBBBBBB");
    assert_eq!(facelets("F"), "UUUUUULLL/URRURRURR/FFFFFFFFF/RRRDDDDDD/LLDLLDLLD/BBBBBBBBB");
    let superflip = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2";
    assert_eq!(facelets(superflip), "UBULURUFU/RURFRBRDR/FUFLFRFDF/DFDLDRDBD/LULBLFLDL/BUBRBLBDB");
    let same = [
        ("x", "R M' L'"),
        ("y", "U E' D'"),
        ("z", "F S B'"),
        ("r", "R 2R"),
        ("Rw2", "2Rw2'"),
        ("3R", "L'"),
        ("2-3Uw", "d'"),
        ("R3", "R’"),
        ("3Fw", "z"),
    ];
    same.into_iter().for_each(|(a, b)| assert_eq!(facelets(a), facelets(b), "{a}"));
    for bad in ["", "Q", "4R", "0R", "RU", "2x", "3-2Rw", "R-1", "2-3R", "Rw'2", "é"] {
        assert!(cube.parse_turn(bad).is_err(), "{bad}");
    }
}

#[test]
fn a_turn_costs_its_distance() {
    for metric in METRICS {
        let (cuboid, graph) = puzzle([2, 5, 2], metric);
        for word in ["U", "2U2", "3U'", "3Uw2", "2Dw", "2-3Uw", "2-4Uw2", "R2", "x2", "y", "U4"] {
            let position = cuboid.held_upright(&scrambled(cuboid, word));
            let search =
                path::bidirectional(&graph, &position, &cuboid.solved(), &Budget::unlimited());
            let Outcome::Solved(path) = search.outcome else { panic!("{word}") };
            assert_eq!(
                cuboid.cost(cuboid.parse_turn(word).unwrap()),
                path.len() as u64,
                "{word} {metric:?}"
            );
        }
    }
}

#[test]
fn solutions_replay_on_the_puzzle_as_it_is_held() {
    let cases = [
        ([3, 3, 3], "L x D2 f' y"),
        ([4, 4, 1], "L2 z 2U2 D2 3R2"),
        ([2, 3, 4], "B2 L2 x2 E2 3F2"),
    ];
    for ((sizes, scramble), metric) in
        cases.into_iter().flat_map(|case| METRICS.map(|metric| (case, metric)))
    {
        let (cuboid, graph) = puzzle(sizes, metric);
        let mut position = scrambled(cuboid, scramble);
        let start = cuboid.held_upright(&position);
        let search = path::bidirectional(&graph, &start, &cuboid.solved(), &Budget::unlimited());
        let Outcome::Solved(path) = search.outcome else { panic!("{scramble}") };
        cuboid
            .as_held(&position, &path)
            .into_iter()
            .for_each(|turn| cuboid.turn(&mut position, turn));
        let text = cuboid.format_position(&position);
        assert!(
            text.split('/').all(|face| face.bytes().all(|c| c == face.as_bytes()[0])),
            "{text}"
        );
    }
}

#[test]
fn random_states_are_reachable_and_evenly_spread() {
    let (cuboid, graph) = puzzle([3, 3, 1], Metric::Slice);
    let mut draws: HashMap<_, _> =
        plain::distances(&graph, &cuboid.solved()).into_keys().map(|s| (s, 0)).collect();
    for seed in 0..192 * 40 {
        *draws.get_mut(&graph.random_state(seed, &Budget::unlimited()).unwrap()).unwrap() += 1;
    }
    assert!(draws.values().all(|count| (15..=70).contains(count)), "{:?}", draws.values());
}

#[test]
fn reachable_states_are_never_ruled_out() {
    let budget = Budget::unlimited();
    for sizes in [[3, 3, 3], [4, 4, 4], [5, 5, 1], [2, 2, 5], [1, 1, 6], [2, 3, 4], [1, 4, 7]] {
        let (_, graph) = puzzle(sizes, Metric::Slice);
        let [a, b] = [1, 2].map(|seed| graph.random_state(seed, &budget).unwrap());
        assert_eq!(graph.may_connect(&a, &b, &budget), Ok(true), "{sizes:?}");
    }
}

#[test]
fn states_of_one_symmetry_class_have_the_same_layers() {
    let (cuboid, graph) = puzzle([4, 4, 1], Metric::Htm);
    let mut by_class: HashMap<_, BTreeSet<_>> = HashMap::new();
    for seed in 0..40 {
        let state = graph.random_state(seed, &Budget::unlimited()).unwrap();
        let layers = plain::layers(&graph, &state, Engine::Block, true, None).counts;
        by_class.entry(graph.symmetry_class(&state)).or_default().insert(layers);
    }
    assert_eq!(by_class.len(), 6);
    assert!(by_class.values().all(|layers| layers.len() == 1));
    assert!(!graph.symmetry_class(&cuboid.solved()).is_empty());
}
