//! The register of puzzle and game families. A family is added here and nowhere else.

use antipode_games::Ending;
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
    build: fn(&Spec) -> Result<Instance, Error>,
}

/// What a spec names.
pub(crate) enum Instance {
    Hanoi(Hanoi),
    Cuboid(Cuboid),
    Tiles(Tiles),
    Pancakes(Pancakes),
    File(FilePuzzle),
    Nim(Vec<u64>, Ending),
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

pub(crate) const FAMILIES: [Family; 6] = [
    Family {
        name: "hanoi",
        example: "hanoi:8,pegs=4",
        summary: "Tower of Hanoi between any two positions",
        options: &[("pegs", "3|4|5|6|7|8"), ("rules", "classic|adjacent|cyclic|star")],
        solvers: Hanoi::solver_names,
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
        build: |spec| {
            let metric = spec.choice("metric", &METRICS)?;
            Ok(Instance::Cuboid(Cuboid::new(spec.sizes("cuboid:6x6x1")?, metric)?))
        },
    },
    Family {
        name: "cube",
        example: "cube:2",
        summary: "Rubik's cube of any size",
        options: &[("metric", "htm|qtm|slice|slice-quarter")],
        solvers: Cuboid::solver_names,
        build: |spec| {
            let [size] = spec.sizes("cube:3")?;
            let metric = spec
                .option("metric")
                .map_or(Ok(Metric::Htm), |_| spec.choice("metric", &METRICS))?;
            Ok(Instance::Cuboid(Cuboid::new([size; 3], metric)?))
        },
    },
    Family {
        name: "tiles",
        example: "tiles:4x3",
        summary: "Sliding tiles, width x height",
        options: &[],
        solvers: Tiles::solver_names,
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
        build: |spec| {
            let [count] = spec.sizes("pancake:10")?;
            Ok(Instance::Pancakes(Pancakes::new(count, spec.flag("burnt")?)?))
        },
    },
    Family {
        name: "nim",
        example: "nim:7,8,9",
        summary: "Two players take from one heap at a time",
        options: &[("misere", "false|true")],
        solvers: Vec::new,
        build: |spec| {
            if spec.values.is_empty() {
                return Err(Error::bad_input("write the heaps as in `nim:7,8,9`"));
            }
            let heaps = spec.values.iter().map(|heap| whole_number(heap, "a heap"));
            let ending = if spec.flag("misere")? { Ending::Misere } else { Ending::Normal };
            Ok(Instance::Nim(heaps.collect::<Result<_, _>>()?, ending))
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
    FAMILIES.iter().any(|family| family.name == name)
}

impl Instance {
    pub(crate) fn parse(text: &str) -> Result<Self, Error> {
        let build = || {
            let spec = Spec::parse(text)?;
            let family = FAMILIES.iter().find(|family| family.name == spec.family);
            let family =
                family.ok_or_else(|| unknown("family", &spec.family, &FAMILIES.map(|f| f.name)))?;
            let keys: Vec<&str> = family.options.iter().map(|(key, _)| *key).collect();
            match spec.options.iter().find(|(key, _)| !keys.contains(&key.as_str())) {
                Some((key, _)) => Err(unknown("option", key, &keys)),
                None => (family.build)(&spec),
            }
        };
        build().at(format_args!("spec `{}`", printable(text)))
    }

    pub(crate) fn prepare(self, task: impl PuzzleTask, budget: &Budget) -> Result<Job, Error> {
        match self {
            Instance::Hanoi(hanoi) => task.prepare(hanoi, budget),
            Instance::Cuboid(cuboid) => task.prepare(cuboid, budget),
            Instance::Tiles(tiles) => task.prepare(tiles, budget),
            Instance::Pancakes(pancakes) => task.prepare(pancakes, budget),
            Instance::File(puzzle) => task.prepare(puzzle, budget),
            Instance::Nim(..) => {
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
        for family in FAMILIES {
            assert!(Instance::parse(family.example).is_ok());
            let plain = family.example.replace(",pegs=4", "");
            for (key, value) in
                family.options.iter().flat_map(|(k, v)| v.split('|').map(move |v| (k, v)))
            {
                assert!(
                    Instance::parse(&format!("{plain},{key}={value}")).is_ok(),
                    "{key}={value}"
                );
            }
        }
    }
}
