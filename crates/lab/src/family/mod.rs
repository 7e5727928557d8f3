//! The register of families. A puzzle is added here, or a game in [`games`], and nowhere else.

mod games;

use antipode_games::AnyGame;
use antipode_puzzles::cuboid::{Cuboid, Metric};
use antipode_puzzles::file::FilePuzzle;
use antipode_puzzles::hanoi::{Hanoi, Rules};
use antipode_puzzles::pancake::Pancakes;
use antipode_puzzles::tiles::Tiles;
use antipode_search::Budget;

use crate::error::{At, Error, printable, unknown};
use crate::spec::{Spec, whole_number};
use crate::subject::Subject;
use crate::task::Job;

pub(crate) struct Family {
    pub(crate) name: &'static str,
    pub(crate) example: &'static str,
    pub(crate) summary: &'static str,
    /// Each key, and its values with the default first.
    pub(crate) options: &'static [(&'static str, &'static str)],
    pub(crate) solvers: fn() -> Vec<&'static str>,
    pub(crate) strategies: &'static [&'static str],
    build: fn(&Spec) -> Result<Instance, Error>,
}

/// What a spec names.
pub(crate) enum Instance {
    Hanoi(Hanoi),
    Cuboid(Cuboid),
    Tiles(Tiles),
    Pancakes(Pancakes),
    File(FilePuzzle),
    Game(AnyGame),
}

const RULES: [(&str, Rules); 4] = [
    ("classic", Rules::Classic),
    ("adjacent", Rules::Adjacent),
    ("cyclic", Rules::Cyclic),
    ("star", Rules::Star),
];

const METRICS: [(&str, Metric); 4] = [
    ("slice", Metric::Slice),
    ("slice-quarter", Metric::SliceQuarter),
    ("htm", Metric::Htm),
    ("qtm", Metric::Qtm),
];

pub(crate) fn families() -> impl Iterator<Item = &'static Family> {
    PUZZLES.iter().chain(&games::GAMES)
}

/// The sizes and the metric of a cuboid, which may be too large to hold.
fn sizes_and_metric(spec: &Spec) -> Result<([usize; 3], Metric), Error> {
    let metric = spec.choice("metric", &METRICS)?;
    match &spec.family[..] {
        "cube" => Ok((
            [spec.sizes::<1>("cube:3")?[0]; 3],
            spec.option("metric").map_or(Metric::Htm, |_| metric),
        )),
        _ => Ok((spec.sizes("cuboid:6x6x1")?, metric)),
    }
}

pub(crate) fn cuboid_sizes(text: &str) -> Result<([u64; 3], Metric), Error> {
    let (family, spec) = checked(text)?;
    if !["cube", "cuboid"].contains(&family.name) {
        return Err(Error::bad_input("`bounds` takes an n×n×1, an n×n×n or a puzzle file"));
    }
    sizes_and_metric(&spec).map(|(sizes, metric)| (sizes.map(|size| size as u64), metric))
}

fn cuboid(spec: &Spec) -> Result<Instance, Error> {
    let (sizes, metric) = sizes_and_metric(spec)?;
    Ok(Instance::Cuboid(Cuboid::new(sizes, metric)?))
}

/// A spec whose family and option names are known.
fn checked(text: &str) -> Result<(&'static Family, Spec), Error> {
    let spec = Spec::parse(text)?;
    let names: Vec<&str> = families().map(|family| family.name).collect();
    let family = families()
        .find(|family| family.name == spec.family)
        .ok_or_else(|| unknown("family", &spec.family, &names))?;
    let keys: Vec<&str> = family.options.iter().map(|(key, _)| *key).collect();
    match spec.options.iter().find(|(key, _)| !keys.contains(&key.as_str())) {
        Some((key, _)) => Err(unknown("option", key, &keys)),
        None => Ok((family, spec)),
    }
}

const PUZZLES: [Family; 5] = [
    Family {
        name: "hanoi",
        example: "hanoi:8,pegs=4",
        summary: "Tower of Hanoi between any two positions",
        options: &[("pegs", "3|4|5|6|7|8"), ("rules", "classic|adjacent|cyclic|star")],
        solvers: Hanoi::solver_names,
        strategies: &[],
        build: |spec| {
            let [discs] = spec.sizes("hanoi:8")?;
            let pegs = whole_number(spec.option("pegs").unwrap_or("3"), "pegs")?;
            Ok(Instance::Hanoi(Hanoi::new(discs, pegs, spec.choice("rules", &RULES)?)?))
        },
    },
    Family {
        name: "cuboid",
        example: "cuboid:6x6x1",
        summary: "Rubik's cuboid, width x height x depth",
        options: &[("metric", "slice|slice-quarter|htm|qtm")],
        solvers: Cuboid::solver_names,
        strategies: &[],
        build: cuboid,
    },
    Family {
        name: "cube",
        example: "cube:2",
        summary: "Rubik's cube of any size",
        options: &[("metric", "htm|qtm|slice|slice-quarter")],
        solvers: Cuboid::solver_names,
        strategies: &[],
        build: cuboid,
    },
    Family {
        name: "tiles",
        example: "tiles:4x3",
        summary: "Sliding tiles, width x height",
        options: &[],
        solvers: Tiles::solver_names,
        strategies: &[],
        build: |spec| {
            let [width, height] = spec.sizes("tiles:4x4")?;
            Ok(Instance::Tiles(Tiles::new(width, height)?))
        },
    },
    Family {
        name: "pancake",
        example: "pancake:10",
        summary: "Sorting by prefix reversals",
        options: &[("burnt", "false|true")],
        solvers: Pancakes::solver_names,
        strategies: &[],
        build: |spec| {
            let [count] = spec.sizes("pancake:10")?;
            Ok(Instance::Pancakes(Pancakes::new(count, spec.flag("burnt")?)?))
        },
    },
];

/// A task that applies to every puzzle. It is given the puzzle once, so its loops are compiled
/// for that one.
pub(crate) trait PuzzleTask {
    fn prepare<S: Subject>(self, subject: S, budget: &Budget) -> Result<Job, Error>;
}

/// Whether a spec begins with the name of a family.
pub(crate) fn names_family(spec: &str) -> bool {
    let name =
        crate::files::narrow(spec).split(':').next().unwrap_or_default().trim().to_lowercase();
    families().any(|family| family.name == name)
}

impl Instance {
    pub(crate) fn parse(text: &str) -> Result<Self, Error> {
        checked(text)
            .and_then(|(family, spec)| (family.build)(&spec))
            .at(format_args!("spec `{}`", printable(text)))
    }

    pub(crate) fn prepare(self, task: impl PuzzleTask, budget: &Budget) -> Result<Job, Error> {
        match self {
            Instance::Hanoi(hanoi) => task.prepare(hanoi, budget),
            Instance::Cuboid(cuboid) => task.prepare(cuboid, budget),
            Instance::Tiles(tiles) => task.prepare(tiles, budget),
            Instance::Pancakes(pancakes) => task.prepare(pancakes, budget),
            Instance::File(puzzle) => task.prepare(puzzle, budget),
            Instance::Game(_) => {
                Err(Error::bad_input("this is a two-player game; use `antipode game`"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_and_every_listed_value_is_accepted() {
        for family in families() {
            assert!(Instance::parse(family.example).is_ok());
            for (key, value) in
                family.options.iter().flat_map(|(k, v)| v.split('|').map(move |v| (k, v)))
            {
                let (name, items) = family.example.split_once(':').unwrap();
                let others = items.split(',').filter(|item| !item.starts_with(key));
                let spec =
                    others.fold(format!("{name}:{key}={value}"), |spec, item| spec + "," + item);
                assert!(Instance::parse(&spec).is_ok(), "{spec}");
            }
        }
    }
}
