use serde_json::{Value, json};

use crate::error::Status;
use crate::family::{Family, families};
use crate::report::Report;
use crate::subject::SEARCHES;

const FILES: [(&str, &str); 5] = [
    ("puzzle.tws", "A twsearch puzzle file"),
    ("puzzle.def", "A ksolve+ puzzle file"),
    ("puzzle.json", "A KPuzzle definition of cubing.js"),
    ("puzzle.txt", "Generators in cycle notation"),
    ("cycles:(1 2 3)", "The same, in the spec itself"),
];

fn describe(family: &Family) -> Value {
    let option = |(name, values): &(&str, &str)| {
        let values: Vec<&str> = values.split('|').collect();
        json!({ "name": name, "values": values, "default": (values.len() > 1).then(|| values[0]) })
    };
    json!({
        "name": family.name,
        "summary": family.summary,
        "example": family.example,
        "options": family.options.iter().map(option).collect::<Value>(),
        "solvers": (family.solvers)(),
        "strategies": family.strategies,
    })
}

pub(super) fn report() -> Report {
    let mut report = Report::new(Status::Done);
    for family in families() {
        report.say(format!("{:<29}{}", family.example, family.summary));
        for (name, values) in family.options {
            report.say(format!("{:<29},{name}={values}", ""));
        }
        let solvers = (family.solvers)();
        if !solvers.is_empty() {
            report.say(format!("{:<29}solvers: {}", "", solvers.join(", ")));
        }
        if !family.strategies.is_empty() {
            report.say(format!("{:<29}strategies: {}", "", family.strategies.join(", ")));
        }
        report.say("");
    }
    for (example, summary) in FILES {
        report.say(format!("{example:<29}{summary}"));
    }
    report.say(format!("{:<29}solvers: {}\n", "", SEARCHES.join(", ")));
    report.say("Where an option lists several values, the first is its default.");
    let format =
        |(example, summary)| json!({ "example": example, "summary": summary, "solvers": SEARCHES });
    report.set("files", FILES.map(format).to_vec());
    report.set("families", families().map(describe).collect::<Value>());
    report
}
