//! Reshaped tables, sequences, the page and drawings.

use serde_json::json;

use crate::program::Desk;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write(
        "e.toml",
        "[[job]]\ntask='bfs'\nspec='hanoi:{n},pegs={pegs}'\nsweep={n='1..3',pegs=[3,4]}",
    );
    desk.json("run e.toml --out here", 0);
    desk
}

#[test]
fn columns_are_chosen_and_pivoted() {
    let desk = desk();
    let export = |options: &str| desk.run(&format!("export here --format csv {options}"));
    assert_eq!(
        export("--columns n --pivot pegs --values eccentricity").out,
        "n,3,4\n1,1,1\n2,3,3\n3,7,5\n"
    );
    assert_eq!(export("--columns states,n --filter pegs=4").out, "states,n\n4,1\n16,2\n64,3\n");
    export("--columns statess").assert_fails(2, &["did you mean `states`"]);
    export("--columns task --pivot pegs --values states").assert_fails(2, &["two rows"]);
}

#[test]
fn layers_come_in_long_form_and_sequences_as_b_files() {
    let desk = desk();
    let long = desk.json("export here --long layers --filter n=1 --columns pegs,depth,count", 0);
    assert_eq!(long[3], json!({ "pegs": 4, "depth": 1, "count": 3 }));
    let b_file = |options: &str| desk.run(&format!("export here --format bfile {options}"));
    assert_eq!(b_file("--long layers --filter n=2 --filter pegs=3").out, "0 1\n1 2\n2 2\n3 4\n");
    assert_eq!(b_file("--columns n,states --filter pegs=3").out, "1 3\n2 9\n3 27\n");
    b_file("--columns n,states").assert_fails(2, &["--filter"]);
}

#[test]
fn big_integers_stay_exact_in_every_format() {
    let desk = Desk::new();
    desk.write(
        "e.toml",
        "[[job]]\ntask='solve'\nspec='hanoi:{n}'\nlength-only=true\nsweep={n=[100]}",
    );
    desk.json("run e.toml --out here", 0);
    for format in ["csv", "markdown", "latex", "json", "text", "html", "bfile --columns n,length"] {
        let text = desk.run(&format!("export here --format {format}")).out.replace(',', "");
        assert!(text.contains(&((1_u128 << 100) - 1).to_string()), "{format}");
    }
}

#[test]
fn a_run_writes_the_page_and_the_plots() {
    let desk = Desk::new();
    let compare = "[[job]]\ntitle='<script>x</script>'\ntask='compare'\nspec='hanoi:{n}'\nsolver='greedy'\nsweep={n='2..4'}";
    desk.write(
        "e.toml",
        format!("{compare}\n[[job]]\ntask='audit'\nspec='nim:7,8,9'\nstrategy='odd-even-sum'"),
    );
    desk.json("run e.toml --out here", 0);
    let page = desk.read("here/report.html");
    assert_eq!(page, desk.run("export here --format html").out);
    assert!(page.contains("&lt;script&gt;x") && !page.contains("<script>x"));
    assert!(page.contains("The solver: 7 moves") && page.contains("Optimal: 5 moves"));
    let plots: Vec<_> =
        desk.path("here/plots").read_dir().unwrap().map(|plot| plot.unwrap().file_name()).collect();
    assert!(
        plots.iter().any(|name| name.to_str().unwrap().ends_with("growth-suboptimal.svg")),
        "{plots:?}"
    );
}

#[test]
fn the_picture_of_the_readme_is_what_graph_draws() {
    let desk = Desk::new();
    let drawn =
        desk.run("graph hanoi:3 --format svg --from ACC --to CAA --path greedy --path exact");
    let committed = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/greedy.svg");
    assert_eq!(drawn.out, std::fs::read_to_string(committed).unwrap());
    desk.run("graph hanoi:9 --format svg").assert_fails(3, &["--format dot"]);
}
