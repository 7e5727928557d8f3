use antipode_report::{Drawing, graph};

use crate::samples::HOSTILE;
use crate::texts;

/// Classic Hanoi, with the rule applied to every pair of states.
pub fn hanoi(discs: u32) -> Drawing {
    let name = |index: usize| {
        (0..discs).rev().map(|digit| ['A', 'B', 'C'][index / 3usize.pow(digit) % 3]).collect()
    };
    let states: Vec<String> = (0..3usize.pow(discs)).map(name).collect();
    let is_move = |a: &[u8], b: &[u8]| {
        let disc = (0..a.len()).find(|&disc| a[disc] != b[disc]).unwrap();
        (disc + 1..a.len())
            .all(|above| a[above] == b[above] && a[above] != a[disc] && a[above] != b[disc])
    };
    let pairs = (0..states.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let edges =
        pairs.filter(|&(a, b)| is_move(states[a].as_bytes(), states[b].as_bytes())).collect();
    Drawing { spec: format!("hanoi:{discs}"), states, edges, ..Drawing::default() }
}

/// The shortest and longest edge, and the least gap between two states.
fn measure(drawing: &Drawing) -> (f64, f64, f64) {
    let svg = graph(drawing);
    let document = roxmltree::Document::parse(&svg).unwrap();
    let circles = document.descendants().filter(|node| node.has_tag_name("circle"));
    let places: Vec<[f64; 2]> = circles
        .map(|node| ["cx", "cy"].map(|key| node.attribute(key).unwrap().parse().unwrap()))
        .collect();
    assert_eq!(places.len(), drawing.states.len());
    let gap =
        |(a, b): (usize, usize)| (places[a][0] - places[b][0]).hypot(places[a][1] - places[b][1]);
    let lengths = drawing.edges.iter().copied().map(gap);
    let gaps = (0..places.len()).flat_map(|a| (0..a).map(move |b| (a, b))).map(gap);
    (
        lengths.clone().fold(f64::MAX, f64::min),
        lengths.fold(0.0, f64::max),
        gaps.fold(f64::MAX, f64::min),
    )
}

#[test]
fn every_hanoi_move_is_a_side_of_the_triangle() {
    for discs in 1..=6 {
        let (shortest, longest, gap) = measure(&hanoi(discs));
        assert!(longest - shortest < 0.3 && longest - gap < 0.3, "{discs}");
    }
}

#[test]
fn a_grid_unfolds_the_same_way_each_time() {
    let edges = (0..100)
        .flat_map(|node| [(node, node + 10), (node, node + 1)])
        .filter(|&(a, b)| b < 100 && (b - a == 10 || b % 10 != 0));
    let drawing =
        Drawing { states: vec![String::new(); 100], edges: edges.collect(), ..Drawing::default() };
    let (shortest, longest, gap) = measure(&drawing);
    assert!(longest < 1.5 * shortest && gap > 0.9 * shortest);
    assert_eq!(graph(&drawing), graph(&drawing));
}

#[test]
fn the_legend_counts_moves_and_shared_edges_get_lanes() {
    let paths = vec![("long".into(), vec![0, 1, 2]), ("short".into(), vec![0, 1])];
    let svg = graph(&Drawing { paths, ..hanoi(2) });
    assert!(texts(&svg).ends_with(&["long: 2 moves".into(), "short: 1 move".into()]));
    let document = roxmltree::Document::parse(&svg).unwrap();
    let first_line = |colour| {
        document
            .descendants()
            .find(|node| node.attribute("stroke") == Some(colour))
            .unwrap()
            .attribute("d")
            .unwrap()
    };
    assert_ne!(first_line("#d55e00"), first_line("#0072b2"));
}

#[test]
fn odd_drawings_are_still_well_formed() {
    for count in [0, 1, 2, 40, 2001] {
        let drawing = Drawing {
            spec: HOSTILE.into(),
            states: vec![HOSTILE.into(); count],
            edges: vec![(0, 0), (0, 1), (7, 9999)],
            is_directed: true,
            paths: vec![
                (HOSTILE.into(), vec![0, 0]),
                ("lost".into(), vec![9999]),
                ("empty".into(), vec![]),
            ],
        };
        assert!(texts(&graph(&drawing)).iter().any(|text| text.starts_with("</script>")));
    }
}
