//! `list`: the families of a registry.

use antipode_search::Budget;
use serde_json::{Value, json};

use super::request::{Job, Output, job};
use crate::error::Error;
use crate::family::{Family, Registry};
use crate::report::Report;

/// The solvers and the strategies of a family, which are those of its example.
fn offers(
    registry: &Registry,
    family: &Family,
    budget: &Budget,
) -> Result<[Vec<&'static str>; 2], Error> {
    Ok(match family.is_game() {
        true => [Vec::new(), registry.game(family.example, budget)?.strategies().to_vec()],
        false => [registry.problem(family.example, budget)?.solver_names(), Vec::new()],
    })
}

pub(super) fn prepare(registry: Registry) -> Result<Job<Output>, Error> {
    job(true, move |budget| {
        let (mut report, mut families, mut files) = (Report::new(true), Vec::new(), Vec::new());
        for family in registry.families() {
            let [solvers, strategies] = offers(&registry, family, budget)?;
            let own = (family.example, family.summary);
            for (example, summary) in family.files.iter().chain([&own]) {
                report.say(format!("{example:<28} {summary}"));
                let kind = json!({ "example": example, "summary": summary, "solvers": solvers });
                files.extend(family.reads_files().then_some(kind));
            }
            let options = family.options.iter().map(|(name, values)| format!(",{name}={values}"));
            let lists = [("solvers", &solvers), ("strategies", &strategies)].into_iter();
            let lists = lists.filter(|(_, names)| !names.is_empty());
            let lists = lists.map(|(what, names)| format!("{what}: {}", names.join(", ")));
            report.say_all(options.chain(lists).map(|line| format!("{:<29}{line}", "")));
            report.say("");
            let option = |(name, values): &(&str, &str)| {
                let values: Vec<&str> = values.split('|').collect();
                json!({ "name": name, "values": values, "default": (values.len() > 1).then(|| values[0]) })
            };
            families.extend((!family.reads_files()).then(|| {
                json!({
                    "name": family.name, "summary": family.summary, "example": family.example,
                    "options": family.options.iter().map(option).collect::<Value>(),
                    "solvers": solvers, "strategies": strategies,
                })
            }));
        }
        report.say("Where an option lists several values, the first is its default.");
        Ok(report.with(json!({ "files": files, "families": families })).into())
    })
}
