//! Tests of the page, the plots and the drawings, through the public functions.

mod browser;
mod graphs;
mod pages;
mod pictures;
mod plots;
mod samples;

/// The texts of an SVG, which must be well-formed, inert and free of broken coordinates.
fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    assert_eq!(document.root_element().tag_name().namespace(), Some("http://www.w3.org/2000/svg"));
    for node in document.descendants().filter(|node| node.is_element()) {
        let name = node.tag_name().name();
        assert!(["svg", "g", "rect", "circle", "path", "text", "title"].contains(&name), "{name}");
        for attribute in node.attributes().filter(|attribute| attribute.name() != "aria-label") {
            assert!(!attribute.name().starts_with("on"));
            assert!(
                !attribute.value().contains("NaN") && !attribute.value().contains("inf"),
                "{attribute:?}"
            );
        }
    }
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| node.text())
        .map(String::from)
        .collect()
}

/// Each piece of the text that lies between `open` and the next `close`.
fn between<'a>(text: &'a str, open: &str, close: &str) -> Vec<&'a str> {
    text.split(open).skip(1).map(|rest| rest.split_once(close).unwrap().0).collect()
}
