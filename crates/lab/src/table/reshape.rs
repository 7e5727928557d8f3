//! Other views of a table: some of its columns, a pivot, and an OEIS b-file.

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::rows::Table;
use crate::error::{Error, printable};

pub(crate) fn plain_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// What became of a row's job or position, unless it finished.
fn mishap(row: &Map<String, Value>) -> Option<&str> {
    let status = row.get("status").and_then(Value::as_str);
    let is_stopped = row.get("stopped").is_some_and(Value::is_string);
    status
        .filter(|status| ["stopped", "failed"].contains(status))
        .or(is_stopped.then_some("stopped"))
}

impl Table {
    fn known(&self, name: &str) -> Result<String, Error> {
        let found = self.columns.iter().find(|column| *column == name.trim());
        found.cloned().ok_or_else(|| Error::unknown("column", name, &self.columns))
    }

    /// These columns, in this order. Rows that did not finish are told apart by their `status`, which
    /// is added if need be.
    pub(crate) fn select_marked(&self, names: &[String]) -> Result<Table, Error> {
        let mut table = self.select(names)?;
        let is_marked = table.columns.iter().any(|name| ["status", "stopped"].contains(&&name[..]));
        if !is_marked && self.rows.iter().any(|row| mishap(row).is_some()) {
            table.columns.push("status".into());
            for (row, whole) in table.rows.iter_mut().zip(&self.rows) {
                let status = whole.get("status").cloned();
                row.insert("status".into(), status.unwrap_or(mishap(whole).unwrap_or("ok").into()));
            }
        }
        Ok(table)
    }

    /// Without the rows that did not finish.
    pub(crate) fn finished(mut self) -> Table {
        self.rows.retain(|row| mishap(row).is_none());
        self
    }

    /// These columns, in this order.
    pub(crate) fn select(&self, names: &[String]) -> Result<Table, Error> {
        let columns: Vec<String> =
            names.iter().map(|name| self.known(name)).collect::<Result<_, _>>()?;
        let cells = |row: &Map<_, _>| {
            columns.iter().map(|name| (name.clone(), row.get(name).cloned().into())).collect()
        };
        Ok(Table::new(columns.clone(), self.rows.iter().map(cells).collect()))
    }

    /// A row for each combination of the `keys`, with a column of `values` for each value of `across`.
    pub(crate) fn pivot(
        &self,
        keys: &[String],
        across: &str,
        values: &str,
    ) -> Result<Table, Error> {
        let (across, values, keyed) =
            (self.known(across)?, self.known(values)?, self.select(keys)?);
        let (mut rows, mut added) =
            (IndexMap::<String, Map<String, Value>>::new(), indexmap::IndexSet::new());
        for (row, key) in self.rows.iter().zip(keyed.rows) {
            let cell = |name| row.get(name).filter(|cell| !cell.is_null());
            let marker = mishap(row).map(Value::from);
            let (Some(heading), Some(value)) = (cell(&across), marker.as_ref().or(cell(&values)))
            else {
                continue;
            };
            let heading = plain_text(heading);
            let heading = if keyed.columns.contains(&heading) {
                format!("{across}={heading}")
            } else {
                heading
            };
            let name = Value::Object(key.clone()).to_string();
            if rows
                .entry(name.clone())
                .or_insert(key)
                .insert(heading.clone(), value.clone())
                .is_some()
            {
                let cause = format!(
                    "two rows have {name} and {across} = {heading}; tell them apart with --columns or --filter"
                );
                return Err(Error::bad_input(printable(&cause)));
            }
            added.insert(heading);
        }
        Ok(Table::new(
            keyed.columns.into_iter().chain(added).collect(),
            rows.into_values().collect(),
        ))
    }

    /// Two columns as the lines `n a(n)`, for indices that rise by one. Rows that lack either are left out.
    pub(crate) fn b_file(&self) -> Result<String, Error> {
        let [index, term] = &self.columns[..] else {
            return Err(Error::bad_input(
                "a b-file needs two columns, as in `--columns n,eccentricity`, or `--long layers`",
            ));
        };
        let mut terms = Vec::new();
        for row in &self.rows {
            let [Some(n), Some(value)] = [index, term]
                .map(|name| row.get(name).filter(|cell| !cell.is_null()).map(plain_text))
            else {
                continue;
            };
            match (n.parse::<i64>(), value.parse::<num_bigint::BigInt>()) {
                (Ok(n), Ok(value)) => terms.push((n, value)),
                _ => {
                    return Err(Error::bad_input(printable(&format!(
                        "a b-file holds integers, not `{n} {value}`"
                    ))));
                }
            }
        }
        terms.sort();
        match terms.windows(2).find(|pair| pair[0].0.checked_add(1) != Some(pair[1].0)) {
            _ if terms.is_empty() => Err(Error::bad_input("no row has both columns")),
            Some([(a, _), (b, _)]) => Err(Error::bad_input(format!(
                "the indices of a b-file rise by one, but {a} is followed by {b}; choose one sequence with --filter"
            ))),
            _ => Ok(terms.iter().map(|(n, value)| format!("{n} {value}\n")).collect()),
        }
    }
}
