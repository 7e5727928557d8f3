//! One puzzle in several forms: stickers and pieces, few colours, rigid groups and Cayley graphs.

use serde_json::{Value, json};

use crate::program::{Desk, json};

const STICKERS: &str = "U = (1 2 4 3)(5 17 13 9)(6 18 14 10)\n\
    R = (13 14 16 15)(10 2 19 22)(12 4 17 24)\nF = (9 10 12 11)(3 13 22 8)(4 15 21 6)\n";

fn assert_as_hashed(desk: &Desk, search: &str, engine: &str) -> Value {
    let found = desk.json(&format!("bfs {search}"), 0);
    assert_eq!(
        found["layers"],
        desk.json(&format!("bfs {search} --engine hash"), 0)["layers"],
        "{search}"
    );
    assert_eq!(found["engine"], engine, "{search}");
    found
}

#[test]
fn stickers_are_searched_as_the_pieces_that_they_make() {
    let desk = Desk::new();
    desk.write("cube.txt", STICKERS);
    let flip = |k: usize| {
        String::from_iter((1..=k).map(|point| format!("({point} {})", 2 * k + 1 - point))) + "\n"
    };
    desk.write("burnt.txt", String::from_iter((1..=7).map(flip)));
    desk.write(
        "faces",
        Vec::from_iter((0..24).map(|sticker| (sticker / 4 + 1).to_string())).join(" "),
    );
    for (form, own) in [
        ("cube.txt --metric half", "cube:2"),
        ("cube.txt --pattern faces", "cube:2,metric=qtm"),
        ("burnt.txt", "pancake:7,burnt=true"),
    ] {
        // As single points they would need many times this memory.
        let found = desk.json(&format!("bfs {form} --engine block --memory 24M"), 0);
        assert_eq!(found["layers"], desk.json(&format!("bfs {own}"), 0)["layers"]);
        assert!(found["scratch_bytes"].is_null());
        desk.write("far", found["antipodes"][0].as_str().unwrap());
        assert_eq!(
            desk.json(&format!("solve {form} --from far --solver ida"), 0)["length"],
            found["eccentricity"]
        );
    }
    assert_eq!(desk.json("group cube.txt --pattern faces", 0)["states"], 3_674_160);
}

#[test]
fn pieces_that_turn_in_any_way_keep_their_counts() {
    let desk = Desk::new();
    // Three pieces with Klein's four-group, a hidden second sticker, and six stickers that do not commute.
    for generators in [
        "(1_2)(3_4),(1_3)(2_4),(1_5_9)(2_6_10)(3_7_11)(4_8_12)",
        "(1..5)(6..10),(1_2)(6_7)",
        "(1_2_3)(4_6_5),(1_4)(2_5)(3_6),(1_7)(2_8)(3_9)(4_10)(5_11)(6_12)",
    ] {
        for pattern in ["", " --pattern half"] {
            let points = if generators.contains("12") { 12 } else { 10 };
            desk.write(
                "half",
                Vec::from_iter((0..points).map(|point| (point * point % 5 % 3 + 1).to_string()))
                    .join(" "),
            );
            let search = format!("cycles:{generators}{pattern}");
            let plain = desk.json(&format!("bfs {search} --engine hash"), 0);
            for engine in ["block", "bitmap", "frontier"] {
                assert_eq!(
                    desk.json(&format!("bfs {search} --engine {engine}"), 0)["layers"],
                    plain["layers"],
                    "{search}"
                );
            }
        }
    }
}

#[test]
fn few_colours_are_ranked_as_a_multiset() {
    let desk = Desk::new();
    for (puzzle, counts) in [
        ("cayley:lrx,n=20", &[10, 10][..]),
        ("cayley:lrx,n=13 --metric forward", &[5, 4, 4]),
        ("cayley:topspin,n=40", &[3, 37]),
        ("cycles:(1..24)(25..28),(1_2),(25_26)", &[4, 22, 2]),
    ] {
        let colours =
            counts.iter().zip(1..).flat_map(|(&count, colour)| vec![format!("{colour}"); count]);
        desk.write("colours", Vec::from_iter(colours).join(" "));
        let found = assert_as_hashed(&desk, &format!("{puzzle} --pattern colours"), "bitmap");
        desk.write("far", found["antipodes"][0].as_str().unwrap());
        desk.write("start", desk.run(&format!("position {puzzle} --pattern colours")).out);
        let solved = desk.json(
            &format!("solve {puzzle} --pattern colours --from start --to far --solver bfs"),
            0,
        );
        assert_eq!(solved["length"], found["eccentricity"]);
    }
}

#[test]
fn the_mathieu_groups_are_indexed_by_their_stabilisers() {
    let desk = Desk::new();
    desk.write("m12", "(1..11),(3 7 11 8)(4 10 5 6),(1 12)(2 11)(3 6)(4 8)(5 9)(7 10)");
    desk.write("m23", "(1..23),(3 17 10 7 9)(4 13 14 19 5)(8 18 11 12 23)(15 20 22 21 16)");
    assert_eq!(assert_as_hashed(&desk, "m12", "block")["states"], 95_040);
    assert_eq!(desk.json("bfs m23 --engine block --memory 40M", 0)["states"], 10_200_960);
}

#[test]
fn cayley_graphs_have_their_known_diameters() {
    // n(n−1)/2 twice, n − 1 twice, and ⌊3(n−1)/2⌋.
    for (kind, diameter) in
        [("lrx", 21), ("coxeter", 21), ("transpositions", 6), ("reversals", 6), ("star", 9)]
    {
        let found = json(&format!("bfs cayley:{kind},n=7"), 0);
        assert_eq!(
            json!([found["states"], found["eccentricity"]]),
            json!([5040, diameter]),
            "{kind}"
        );
    }
    let as_cycles = "cycles:(1_3),(2_4),(3_5),(4_6),(5_1),(6_2)";
    assert_eq!(
        json("bfs cayley:topspin,n=6,k=3", 0)["layers"],
        json(&format!("bfs {as_cycles}"), 0)["layers"]
    );
    assert_eq!(json("solve cayley:lrx,n=4 --scramble R", 0)["from"], "4 1 2 3");
    let desk = Desk::new();
    for (spec, code, cause) in [
        ("lrz,n=4", 2, "lrx"),
        ("lrx", 2, "`n` is missing"),
        ("lrx,n=5,k=3", 2, "only `topspin`"),
        ("topspin,n=3", 2, "k is from"),
        ("reversals,n=100", 3, "4950 generators"),
    ] {
        desk.run(&format!("bfs cayley:{spec}")).assert_fails(code, &[cause]);
    }
}

#[test]
fn a_cycle_takes_ranges() {
    let start = |cycles: &str| {
        json(&format!("solve cycles:{cycles},(1_2) --scramble a"), 0)["from"].clone()
    };
    for (ranged, plain) in [("(1..5)", "(1_2_3_4_5)"), ("(5_.._3,1…2)", "(5_4_3_1_2)")] {
        assert_eq!(start(ranged), start(plain));
    }
    let desk = Desk::new();
    desk.run("bfs cycles:(1..)").assert_fails(2, &["both its ends"]);
    desk.run("bfs cycles:(1..4_3)").assert_fails(2, &["point 3 comes twice"]);
}

#[test]
fn every_antipode_goes_to_a_file_whatever_the_symmetry() {
    let desk = Desk::new();
    for spec in [
        "hanoi:6,pegs=5",
        "cuboid:4x4x1",
        "cuboid:3x1x3",
        "cube:2 --moves U,R",
        "pancake:7",
        "cayley:star,n=8",
    ] {
        let listed = |engine: &str| {
            let found = desk.json(&format!("bfs {spec} --engine {engine} --antipodes-file far"), 0);
            assert_eq!(
                json!(desk.read("far").lines().count()),
                found["antipode_count"],
                "{spec} {engine}"
            );
            assert!(found["antipodes"].as_array().unwrap().len() <= 4);
            desk.read("far")
        };
        let plain = listed("hash");
        assert!(
            ["block", "bitmap", "frontier"].iter().all(|engine| listed(engine) == plain),
            "{spec}"
        );
    }
    // Only these sizes have inner pairs beside a cross, and pairs to exchange.
    for spec in ["cuboid:5x5x1", "cuboid:6x6x1"] {
        let found = desk.json(&format!("bfs {spec} --engine block --antipodes-file far"), 0);
        assert_eq!(json!(desk.read("far").lines().count()), found["antipode_count"]);
    }
    desk.run("bfs hanoi:3 --antipodes-file none/far").assert_fails(2, &["no folder"]);
}
