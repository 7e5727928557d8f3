//! The tables committed under `results/`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::program::{Desk, Ran};

fn committed(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("results").join(name)
}

fn rows(folder: PathBuf) -> Vec<Value> {
    let output = Desk::new().command("export --format json").arg(folder).output().unwrap();
    serde_json::from_value(Ran::from(output).json(0)).unwrap()
}

#[test]
fn the_main_experiment_runs_by_name_and_gives_the_committed_tables() {
    let desk = Desk::new();
    desk.json("run main", 0);
    let mut tables = [committed("main"), desk.path("results/main")].map(rows);
    let is_measured =
        |name: &str| ["seconds", "memory", "traffic"].iter().any(|end| name.ends_with(end));
    for row in tables.iter_mut().flatten() {
        row.as_object_mut().unwrap().retain(|name, _| !is_measured(name));
    }
    assert_eq!(tables[0], tables[1]);
}

#[test]
fn every_committed_job_finished_and_a_shape_has_one_number_of_states() {
    let mut states = HashMap::new();
    for row in committed("").read_dir().unwrap().flat_map(|folder| rows(folder.unwrap().path())) {
        assert_eq!(row["status"], "ok", "{row}");
        if row["complete"] == true {
            let shape = row["spec"].as_str().unwrap().split(",metric").next().unwrap().to_owned();
            assert_eq!(
                *states.entry(shape).or_insert(row["states"].clone()),
                row["states"],
                "{row}"
            );
        }
    }
    assert!(states.len() > 50);
}

/// The layers of each record of a spec, shortest first.
fn layers(experiment: &str, spec: &str) -> Vec<Vec<u64>> {
    let read = |file: std::io::Result<std::fs::DirEntry>| -> Value {
        serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap()
    };
    let records = committed(experiment).join("records").read_dir().unwrap().map(read);
    let mut all: Vec<Vec<u64>> = records
        .filter(|record| record["command"][1] == spec)
        .map(|record| serde_json::from_value(record["result"]["layers"].clone()).unwrap())
        .collect();
    all.sort_by_key(Vec::len);
    all
}

#[test]
fn the_two_engines_agree_on_7x7x1_and_8x8x1_as_deep_as_the_hash_engine_went() {
    let (seven, eight) = (layers("seven", "cuboid:7x7x1"), layers("beyond", "cuboid:8x8x1"));
    assert!(seven[0].len() == 9 && seven[1].starts_with(&seven[0]));
    assert_eq!(seven[1].iter().sum::<u64>(), 24_u64.pow(5) * 6_u64.pow(4) * 512 / 4);
    assert!(eight[0].len() == 8 && eight[1].starts_with(&eight[0]));
}

#[test]
fn four_peg_hanoi_has_the_figures_of_korf_and_felner() {
    let [_, twenty, _] = [(19, 257), (20, 294), (21, 341)].map(|(discs, eccentricity)| {
        let layers = layers("beyond", &format!("hanoi:{discs},pegs=4")).remove(0);
        assert_eq!((layers.len() - 1, layers.iter().sum()), (eccentricity, 4_u64.pow(discs)));
        layers
    });
    assert_eq!(twenty[290..].iter().sum::<u64>(), 11_243_652);
    assert_eq!(twenty.iter().max(), Some(&23_513_260_170));
}

#[test]
fn the_committed_tables_are_those_of_their_records() {
    for folder in committed("").read_dir().unwrap().map(|folder| folder.unwrap().path()) {
        let results =
            antipode_lab::Results::open(&folder, &antipode_search::Budget::unlimited()).unwrap();
        let read = |name| std::fs::read_to_string(folder.join(name)).unwrap();
        assert!(read("tables.md") == results.markdown(), "{folder:?}");
        assert!(
            read("jobs.csv") == results.table().render(antipode_lab::Format::Csv),
            "{folder:?}"
        );
    }
}

#[test]
fn the_35_puzzle_has_the_same_layers_with_and_without_symmetry_beyond_the_published_ones() {
    let [plain, mirrored] = layers("frontier", "tiles:6x6").try_into().unwrap();
    assert!(plain.len() > 22 && mirrored.len() == 26 && mirrored.starts_with(&plain));
}
