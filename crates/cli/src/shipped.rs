//! The experiments that are built into the binary, so that they run by name anywhere.

use std::path::Path;

use antipode_lab::{Error, Experiment, Registry};
use antipode_search::Budget;

macro_rules! shipped {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../experiments/", $name, ".toml")))),*]
    };
}

const SHIPPED: &[(&str, &str)] = &shipped!(
    "main",
    "seven",
    "beyond",
    "hanoi",
    "pancakes",
    "cuboids",
    "korf",
    "cube-algorithms",
    "games",
    "solvers",
    "frontier",
    "stewart",
    "cayley"
);

fn names() -> String {
    SHIPPED.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
}

pub(crate) fn help() -> String {
    let examples = "  antipode run main\n  antipode run sweep.toml --out results/try --threads 4";
    format!("Shipped experiments: {}\n\nExamples:\n{examples}", names())
}

/// The experiment in a file or, if there is no such file, the shipped one of that name.
pub(crate) fn load(
    registry: &Registry,
    config: &Path,
    budget: &Budget,
) -> Result<Experiment, Error> {
    if config.exists() && !config.is_dir() {
        return Experiment::load_in(registry, config, budget);
    }
    let wanted = config.strip_prefix("experiments").unwrap_or(config).to_string_lossy();
    match SHIPPED.iter().find(|(name, _)| *name == wanted.strip_suffix(".toml").unwrap_or(&wanted))
    {
        Some((name, text)) => Experiment::parse_in(registry, text, name, Path::new(""), budget),
        None => Experiment::load_in(registry, config, budget).map_err(|error| {
            match config.exists() || config == "-" {
                true => error,
                false => Error::new(
                    error.status(),
                    format!("{error}; the shipped experiments are {}", names()),
                ),
            }
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_experiment_file_is_shipped_under_its_own_name() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("experiments");
        let files: Vec<_> = folder.read_dir().unwrap().map(|file| file.unwrap().path()).collect();
        assert_eq!(files.len(), SHIPPED.len());
        for name in files.iter().map(|path| path.file_stem().unwrap()) {
            match load(&Registry::built_in(), Path::new(name), &Budget::unlimited()) {
                Ok(experiment) => assert_eq!(experiment.name(), name),
                Err(error) => assert!(error.to_string().contains("ANTIPODE_SAMPLES is not set")),
            }
        }
    }
}
