//! What the plots read from a job.

use serde_json::Value;

use crate::{Job, value};

/// A stopped job's counts and time would pass for those of a small problem.
pub fn is_finished(job: &Job) -> bool {
    let status = job.cells.get("status").and_then(Value::as_str);
    !job.result.is_empty() && status.is_none_or(|status| matches!(status, "ok" | "unmet"))
}

/// The row comes first, since its `seconds` is the median of the repeats.
pub fn field<'a>(job: &'a Job, key: &str) -> Option<&'a Value> {
    let cell = job.cells.get(key).filter(|_| !job.sweep.contains_key(key));
    cell.or_else(|| job.result.get(key))
}

/// The job's values of some of the swept keys, such as `bulk, n=4`.
pub fn setting(job: &Job, is_wanted: impl Fn(&str) -> bool) -> String {
    let part = |(key, value): (&String, &Value)| match value {
        Value::String(name) if !value::is_number(value) => name.clone(),
        _ => format!("{key}={}", value::text(value)),
    };
    job.sweep.iter().filter(|(key, _)| is_wanted(key)).map(part).collect::<Vec<_>>().join(", ")
}
