//! One puzzle in the forms that people bring it in, and the solver for those that are too large.

use std::process::Command;

use crate::measure::by_turns;
use crate::solving::{Race, folder, once, races, row, with_cache};
use crate::{THREADS, antipode, heading, setting, twsearch_layers};

const STICKERS: &str = "U = (1 2 4 3)(5 17 13 9)(6 18 14 10)\n\
    R = (13 14 16 15)(10 2 19 22)(12 4 17 24)\nF = (9 10 12 11)(3 13 22 8)(4 15 21 6)\n";

fn against_built_in(work: &str, text: &str, spec: &str) -> Result<(), String> {
    let folder = folder();
    let file = folder.path().join("puzzle.txt");
    std::fs::write(&file, text).expect("it can be written");
    let mut as_file = antipode("bfs --metric half", THREADS);
    as_file.arg(file);
    let [ours, theirs] = by_turns([as_file, antipode(&format!("bfs {spec}"), THREADS)]);
    assert_eq!(ours.json()["layers"], theirs.json()["layers"]);
    row(work, &ours, &format!("`{spec}`"), &theirs);
    Ok(())
}

fn burnt() -> Result<(), String> {
    let flip = |k: usize| {
        String::from_iter((1..=k).map(|point| format!("({point} {})", 2 * k + 1 - point))) + "\n"
    };
    against_built_in(
        "Eight burnt pancakes as 16 points",
        &String::from_iter((1..=8).map(flip)),
        "pancake:8,burnt=true",
    )
}

fn two_colours() -> Result<(), String> {
    let list = |entry: &dyn Fn(usize) -> usize| {
        Vec::from_iter((0..24).map(|point| (entry(point) + 1).to_string())).join(" ")
    };
    let lists = [
        list(&|point| point / 12),
        list(&|point| (point + 1) % 24),
        list(&|point| if point < 2 { 1 - point } else { point }),
    ];
    let [solved, shift, swap] = lists.map(|list| format!("A\n{list}\nEnd\n"));
    let folder = folder();
    let file = folder.path().join("lrx.tws");
    std::fs::write(
        &file,
        format!("Name LRX\nSet A 24 1\nSolved\n{solved}Move L\n{shift}Move X\n{swap}"),
    )
    .expect("it can be written");
    let mut commands = ["auto", "hash"]
        .map(|engine| antipode(&format!("bfs --metric quarter --engine {engine}"), THREADS));
    commands.iter_mut().for_each(|command| _ = command.arg(&file));
    let ([ours, hash], mut twsearch) = (commands, Command::new(setting("TWSEARCH")?));
    twsearch.args(["-t", &THREADS.to_string(), "-q", "-g"]).arg(&file);
    let [ours, hash, theirs] = by_turns([ours, hash, twsearch]);
    assert!(
        [hash.json()["layers"].take(), twsearch_layers(&theirs.output).into()]
            .iter()
            .all(|layers| *layers == ours.json()["layers"])
    );
    row("LRX on 24 points in two colours", &ours, "twsearch", &theirs);
    row("The same", &ours, "`--engine hash`", &hash);
    Ok(())
}

pub fn forms(is_wanted: &dyn Fn(&str) -> bool) {
    let stickers: Race = || against_built_in("The 2×2×2 as 24 stickers", STICKERS, "cube:2");
    races(
        "Other forms",
        &[("stickers", stickers), ("burnt", burnt), ("lrx", two_colours)],
        is_wanted,
    );

    heading("Groups and phases", &["Work", "Seconds", "MiB", "Found"]);
    let phases = |file| {
        format!(
            "solve $ANTIPODE_SAMPLES/tws/{file}.tws --random 1 --solver phases --time-limit 40s"
        )
    };
    let solved = ["3x3x3", "megaminx", "4x4x4", "FTO"].map(|file| (phases(file), "length"));
    let counted = ("bfs $ANTIPODE_SAMPLES/tws/m24conway.tws".to_owned(), "states");
    for (work, field) in [counted].iter().chain(&solved).filter(|(work, _)| is_wanted(work)) {
        let shown = work.replace("$ANTIPODE_SAMPLES/tws/", "");
        if let Err(reason) = setting("ANTIPODE_SAMPLES") {
            println!("| `{shown}` | {reason} | | |");
            continue;
        }
        let runs = once(with_cache(work, folder().path()));
        let memory = crate::measure::mebibytes(runs.peak_bytes);
        println!("| `{shown}` | {} | {memory} | `{field}` {} |", runs.time(), runs.json()[field]);
    }
}
