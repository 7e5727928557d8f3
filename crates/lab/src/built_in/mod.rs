//! Antipode's own families. They use only what the crate exports, as anyone else's do.

pub(crate) mod cuboid;
mod file;
mod games;
pub(crate) mod hanoi;
mod pancakes;
mod phases;
mod psvn;
mod tables;
mod tiles;

use crate::Registry;

impl Registry {
    /// Hanoi, cuboids, tiles, pancakes, Cayley graphs, puzzle files, PSVN files and the eight games.
    pub fn built_in() -> Self {
        let puzzles = [
            hanoi::family(),
            cuboid::cuboids(),
            cuboid::cubes(),
            tiles::family(),
            pancakes::family(),
            file::cayley_graphs(),
        ];
        puzzles
            .into_iter()
            .chain(games::families())
            .chain([file::family(), psvn::family()])
            .fold(Registry::default(), Registry::with)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use antipode_search::Budget;

    use super::*;

    #[test]
    fn every_example_and_every_listed_value_is_accepted() {
        let (registry, budget) = (Registry::built_in(), Budget::unlimited());
        for family in registry.families() {
            let builds = |spec: &str| {
                registry.problem(spec, &budget).is_ok() != registry.game(spec, &budget).is_ok()
            };
            assert!(builds(family.example));
            for (key, value) in
                family.options.iter().flat_map(|(k, v)| v.split('|').map(move |v| (k, v)))
            {
                let (name, items) = family.example.split_once(':').unwrap();
                let others = items.split(',').filter(|item| !item.starts_with(key));
                let spec =
                    others.fold(format!("{name}:{key}={value}"), |spec, item| spec + "," + item);
                assert!(builds(&spec), "{spec}");
            }
        }
    }

    #[test]
    fn no_family_reaches_into_a_private_module() {
        let mut paths = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src/built_in")];
        while let Some(path) = paths.pop() {
            if path.is_dir() {
                paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
                continue;
            }
            let text = std::fs::read_to_string(&path).unwrap();
            for rest in text.split("#[cfg(test)]").next().unwrap().split("crate::").skip(1) {
                let is_private =
                    rest.starts_with(char::is_lowercase) && !rest.starts_with("built_in");
                assert!(!is_private, "{}: {}", path.display(), rest.lines().next().unwrap());
            }
        }
    }
}
