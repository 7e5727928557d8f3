//! Pictures and layouts for puzzles that the report has never heard of.

use antipode_report::{Drawing, Picture, graph, graph_with, page_with, sierpinski_place};

use crate::graphs::hanoi;
use crate::samples::{HOSTILE, study, with_trail};
use crate::texts;

#[test]
fn a_page_shows_the_pictures_that_its_caller_draws() {
    let study = study([with_trail("jugs:3,5", &["2", "x"])]);
    let html = page_with(&study, &|_, frame| Picture::bars(&[frame.state.parse().ok()?], &[3]));
    assert_eq!(html.matches("<svg").count(), 1);
    assert!(html.contains("<pre>x</pre>"));
}

#[test]
fn labels_and_titles_stay_text() {
    let labels = ["<b>", "", "7"].map(String::from);
    assert_eq!(texts(&Picture::grid(2, &labels).unwrap().svg(HOSTILE)), ["<b>", "7"]);
}

#[test]
fn data_that_is_malformed_or_too_large_has_no_picture() {
    let huge = usize::MAX;
    for picture in [
        Picture::pegs(3, &[3]),
        Picture::pegs(huge, &[0]),
        Picture::grid(0, &[String::new()]),
        Picture::stack(&[i64::MIN], true),
        Picture::bars(&[1, 2], &[3]),
        Picture::heaps(&[1; 25], &[]),
        Picture::cells(0, &[true]),
        Picture::board([2, huge], [&[], &[]]),
        Picture::board([2, 2], [&[(2, 0)], &[]]),
        Picture::coins(f64::NAN, 1.0, &[], &[]),
        Picture::net([huge; 3], &[]),
        Picture::net([1; 3], &[Some(6); 6]),
    ] {
        assert!(picture.is_none(), "{picture:?}");
    }
}

#[test]
fn a_net_too_large_for_a_page_is_left_out_of_it() {
    let net = Picture::net([60; 3], &vec![None; 6 * 60 * 60]);
    assert!(net.is_some());
    assert!(!page_with(&study([with_trail("", &["a"])]), &|_, _| net.clone()).contains("<svg"));
}

#[test]
fn given_places_are_used_unless_they_make_no_sense() {
    let drawing = hanoi(3);
    let pegs = |state: &String| Vec::from_iter(state.bytes().map(|peg| usize::from(peg - b'A')));
    let places = drawing.states.iter().map(|state| sierpinski_place(&pegs(state))).collect();
    assert_eq!(graph_with(&drawing, Some(places)), graph(&drawing));
    let other = Drawing { spec: "other".into(), ..drawing };
    for places in [vec![(0.0, 0.0)], vec![(f64::NAN, 0.0); 27]] {
        assert_eq!(graph_with(&other, Some(places)), graph(&other));
    }
}
