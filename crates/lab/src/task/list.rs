use serde_json::{Value, json};

use crate::error::Status;
use crate::family::{FAMILIES, Family};
use crate::report::Report;

fn describe(family: &Family) -> Value {
    let option = |(name, values): &(&str, &str)| {
        let values: Vec<&str> = values.split('|').collect();
        json!({ "name": name, "values": values, "default": values[0] })
    };
    json!({
        "name": family.name,
        "summary": family.summary,
        "example": family.example,
        "options": family.options.iter().map(option).collect::<Value>(),
        "solvers": (family.solvers)(),
        "strategies": [],
    })
}

pub(super) fn report() -> Report {
    let mut report = Report::new(Status::Done);
    for family in &FAMILIES {
        report.say(format!("{:<16}{}", family.example, family.summary));
        for (name, values) in family.options {
            report.say(format!("{:<16},{name}={values}", ""));
        }
        let solvers = (family.solvers)();
        if !solvers.is_empty() {
            report.say(format!("{:<16}solvers: {}", "", solvers.join(", ")));
        }
        report.say("");
    }
    report.say("The first value of each option is its default.");
    report.set("families", FAMILIES.iter().map(describe).collect::<Value>());
    report
}
