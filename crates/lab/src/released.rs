//! The entry points of release 0.1, which know only the built-in families.

use std::path::Path;

use antipode_search::Budget;

use crate::error::Error;
use crate::experiment::{Experiment, Export};
use crate::family::Registry;
use crate::task::{Output, Task};

impl Task {
    /// [`Task::run_in`] with the built-in families.
    pub fn run(&self, budget: &Budget, on_prepared: impl FnOnce()) -> Result<Output, Error> {
        self.run_in(&Registry::built_in(), budget, on_prepared)
    }
}

impl Experiment {
    /// [`Experiment::load_in`] with the built-in families.
    pub fn load(path: &Path, budget: &Budget) -> Result<Self, Error> {
        Experiment::load_in(&Registry::built_in(), path, budget)
    }

    /// [`Experiment::parse_in`] with the built-in families.
    pub fn parse(
        text: &str,
        default_name: &str,
        folder: &Path,
        budget: &Budget,
    ) -> Result<Self, Error> {
        Experiment::parse_in(&Registry::built_in(), text, default_name, folder, budget)
    }

    /// [`Experiment::schema_in`] with the built-in families.
    pub fn schema() -> String {
        Experiment::schema_in(&Registry::built_in())
    }
}

impl Export {
    /// [`Export::render_in`] with the built-in families.
    pub fn render(&self, as_json: bool, budget: &Budget) -> Result<String, Error> {
        self.render_in(&Registry::built_in(), as_json, budget)
    }
}
