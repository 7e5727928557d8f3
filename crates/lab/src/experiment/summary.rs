//! `export --summary`: rivals side by side, over the instances that all of them finished.

use std::collections::HashMap;

use antipode_report::{Job, Section, Study};
use antipode_search::Budget;
use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value};

use super::entry::BYTES_PER_JOB;
use super::results::{Results, Row};
use crate::error::Error;
use crate::table::{Table, plain_text};

/// The options that say which problem a job is given, and not how to go about it.
const PROBLEM_OPTIONS: &str = "--from --to --scramble --scramble-file --random --instances --instance \
    --any-rotation --moves --metric --pattern --sample --seed --max-depth";
/// Numbers that measure nothing.
const LABELS: [&str; 7] =
    ["instance", "line", "expected", "repeats", "seconds_min", "seconds_max", "stopped_after"];
/// The figures that come first.
const LEADING: [&str; 5] = ["seconds", "cost", "length", "expanded", "generated"];

/// One rival's go at one instance: a job, or a position of its list.
struct Attempt {
    /// The instance, by its problem, and by the other values of its sweep.
    names: [String; 2],
    /// `None` if it did not finish.
    figures: Option<IndexMap<String, f64>>,
}

/// The value of the key for a job, even one that was stopped before it had a result.
fn rival(row: &Row, key: &str) -> Option<Value> {
    let option = format!("--{}=", key.replace('_', "-"));
    let given = row.entry.command.iter().find_map(|word| word.strip_prefix(&option));
    let cell = row.cells.get(key).filter(|cell| !cell.is_null()).cloned();
    if row.entry.sweep.contains_key(key) { cell } else { given.map(Value::from).or(cell) }
}

fn attempts(results: &Results, row: &Row, key: &str) -> Result<Vec<Attempt>, Error> {
    let (command, sweep) = (&row.entry.command, &row.entry.sweep);
    let is_of_problem = |word: &&String| {
        PROBLEM_OPTIONS.split_whitespace().any(|name| word.split('=').next() == Some(name))
    };
    let mut problem = Vec::from_iter(command[2..].iter().filter(is_of_problem));
    problem.sort_unstable();
    let others = Vec::from_iter(sweep.iter().filter(|(name, _)| *name != key));
    let attempt = |number: usize, cells: &Map<String, Value>, is_finished: bool| {
        let is_null = |name| cells.get(name).is_none_or(Value::is_null);
        // A solver that gives up has not finished.
        let has_answer = command[0] != "solve" || !is_null("solvable");
        let figure = |(name, cell): (&String, &Value)| {
            let is_big = cell
                .as_str()
                .is_some_and(|text| text.len() > 15 && text.bytes().all(|c| c.is_ascii_digit()));
            let is_figure = !sweep.contains_key(name)
                && name != key
                && !LABELS.contains(&&name[..])
                && !["from", "to"].contains(&&name[..]);
            let value = if is_big { plain_text(cell).parse().ok() } else { cell.as_f64() };
            Some((name.clone(), value.filter(|value: &f64| is_figure && value.is_finite())?))
        };
        Attempt {
            names: [
                format!("{:?} {problem:?} {number}", &command[..2]),
                format!("{others:?} {number}"),
            ],
            figures: (is_finished && has_answer && is_null("stopped"))
                .then(|| cells.iter().filter_map(figure).collect()),
        }
    };
    Ok(match results.result(row)?.0.get("rows").and_then(Value::as_array) {
        Some(rows) => rows
            .iter()
            .filter_map(Value::as_object)
            .zip(1..)
            .map(|(cells, number)| attempt(number, cells, true))
            .collect(),
        None => vec![attempt(0, &row.cells, row.is_finished())],
    })
}

/// To six significant digits, or whole if that is more.
fn rounded(value: f64) -> Value {
    let decimals = (5.0 - value.abs().log10().floor()).clamp(0.0, 12.0) as usize;
    let text = format!("{value:.decimals$}");
    text.parse::<u32>().map_or_else(|_| text.parse::<f64>().ok().into(), Value::from)
}

/// The mean, the median and the geometric mean.
fn averages(mut values: Vec<f64>) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    let count = values.len();
    [
        values.iter().sum::<f64>() / count as f64,
        f64::midpoint(values[(count - 1) / 2], values[count / 2]),
        (values.iter().map(|value| value.ln()).sum::<f64>() / count as f64).exp(),
    ]
}

pub(super) fn table(results: &Results, key: &str, budget: &Budget) -> Result<Table, Error> {
    let (mut rivals, mut held) =
        (IndexMap::<String, (Value, Vec<Attempt>)>::new(), results.rows.len());
    for row in &results.rows {
        let Some(value) = rival(row, key) else { continue };
        let more = attempts(results, row, key)?;
        held += more.len();
        budget.check().and(budget.check_memory(held as u64 * BYTES_PER_JOB))?;
        rivals.entry(plain_text(&value)).or_insert((value, Vec::new())).1.extend(more);
    }
    if rivals.is_empty() {
        return Err(Error::unknown("column", key, results.table().columns()));
    }
    // For each instance, the rivals that were given it, and whether all of those finished.
    let census = |way: usize| {
        let mut instances = HashMap::<&str, (IndexSet<usize>, bool)>::new();
        for (number, (_, attempts)) in rivals.values().enumerate() {
            for attempt in attempts {
                let (given, is_finished) =
                    instances.entry(&attempt.names[way]).or_insert((IndexSet::new(), true));
                given.insert(number);
                *is_finished &= attempt.figures.is_some();
            }
        }
        instances.retain(|_, (given, _)| given.len() == rivals.len());
        (way, instances)
    };
    // A key such as a size is itself part of the problem.
    let (way, shared) =
        Some(census(0)).filter(|found| !found.1.is_empty()).unwrap_or_else(|| census(1));

    let all =
        rivals.values().flat_map(|rival| &rival.1).filter_map(|attempt| attempt.figures.as_ref());
    let mut names: IndexSet<&String> = all.flat_map(IndexMap::keys).collect();
    names.sort_by_key(|name| {
        LEADING.iter().position(|first| first == name).unwrap_or(LEADING.len())
    });
    let summarise = |(value, attempts): &(Value, Vec<Attempt>)| {
        let is_common = |attempt: &&Attempt| {
            shared.get(&*attempt.names[way]).is_some_and(|instance| instance.1)
        };
        let common: Vec<_> = attempts
            .iter()
            .filter(is_common)
            .filter_map(|attempt| attempt.figures.as_ref())
            .collect();
        let finished = attempts.iter().filter(|attempt| attempt.figures.is_some()).count();
        let mut row = Map::from_iter([
            (key.to_owned(), value.clone()),
            ("jobs".into(), attempts.len().into()),
            ("finished".into(), finished.into()),
            ("coverage".into(), rounded(finished as f64 / attempts.len().max(1) as f64)),
            ("common".into(), common.len().into()),
        ]);
        for name in &names {
            let values: Option<Vec<_>> =
                common.iter().map(|figures| figures.get(*name).copied()).collect();
            let found = values.filter(|values| !values.is_empty()).map(averages);
            for (index, average) in ["mean", "median", "geomean"].into_iter().enumerate() {
                row.insert(
                    format!("{name}_{average}"),
                    found.map(|found| rounded(found[index])).into(),
                );
            }
        }
        row
    };
    let rows: Vec<_> = rivals.values().map(summarise).collect();
    Ok(Table::new(rows[0].keys().cloned().collect(), rows))
}

/// A page with only a summary.
pub(super) fn study(results: &Results, summary: Table) -> Study {
    let (title, columns) = ("Summary".to_owned(), summary.columns().to_vec());
    let jobs =
        summary.into_rows().into_iter().map(|cells| Job { cells, ..Job::default() }).collect();
    let sections = vec![Section { title, columns, jobs }];
    Study { name: results.name.clone(), description: results.description.clone(), sections }
}
