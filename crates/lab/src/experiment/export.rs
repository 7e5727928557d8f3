//! The `export` command: stored results as a table, a sequence or a page.

use std::path::PathBuf;

use antipode_search::Budget;
use serde_json::{Map, Value};

use super::entry::BYTES_PER_JOB;
use super::results::Results;
use super::{study, summary};
use crate::error::{At, Error};
use crate::family::Registry;
use crate::table::{Format, Table};

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
enum Form {
    /// Comma-separated values, with a header line
    Csv,
    /// A GitHub-flavoured table
    Markdown,
    /// A tabular environment for the booktabs package
    Latex,
    /// An array with one object for each row
    Json,
    /// Aligned columns for a terminal
    Text,
    /// One page with tables, plots and counterexamples, which works offline
    Html,
    /// The lines `n a(n)` that the OEIS takes
    #[value(alias = "b-file")]
    Bfile,
}

/// A list in a job's result.
#[derive(clap::ValueEnum, Clone, Copy, Debug)]
enum List {
    /// The layers of `bfs`, as `depth` and `count`
    Layers,
    /// The Grundy values of `nimbers`, as `heap` and `value`
    Values,
    /// The positions of `solve --instances`
    Rows,
    /// The passes of IDA*
    Iterations,
}

/// What to print of a folder of results.
#[derive(clap::Args, Clone, Debug)]
pub struct Export {
    /// A folder that `run` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The format [default: text]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Form>,
    /// Keep the jobs that have this KEY=VALUE, or this text in their command or title; repeat it to narrow
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
    /// Keep these columns, in this order
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    columns: Vec<String>,
    /// Give each value of this column a column of its own; --columns then names the rows
    #[arg(long, value_name = "COLUMN", requires_all = ["values", "columns"])]
    pivot: Option<String>,
    /// What fills the pivot's columns
    #[arg(long, value_name = "COLUMN", requires = "pivot")]
    values: Option<String>,
    /// Print a row for each item of this list, rather than for each job
    #[arg(long, value_enum, ignore_case = true, value_name = "LIST")]
    long: Option<List>,
    /// Print a row for each value of this key, such as solver: how many of its jobs finished, and the
    /// mean, median and geometric mean of each figure over the instances that every row finished
    #[arg(long, value_name = "KEY", conflicts_with_all = ["long", "pivot"])]
    summary: Option<String>,
}

impl List {
    /// Its field, and for a list of numbers the names of the place and of the number.
    fn names(self) -> (&'static str, [&'static str; 2]) {
        match self {
            List::Layers => ("layers", ["depth", "count"]),
            List::Values => ("values", ["heap", "value"]),
            List::Rows => ("rows", [""; 2]),
            List::Iterations => ("iterations", [""; 2]),
        }
    }

    fn table(self, results: &Results, budget: &Budget) -> Result<Table, Error> {
        const BYTES_PER_ROW: u64 = 2000;
        let (field, [place, number]) = self.names();
        let (mut columns, mut rows) = (indexmap::IndexSet::new(), Vec::new());
        for row in &results.rows {
            let Value::Array(items) = results.result(row)?.0.remove(field).unwrap_or_default()
            else {
                continue;
            };
            let held = results.rows.len() as u64 * BYTES_PER_JOB;
            budget.check()?;
            budget.check_memory(held + (rows.len() + items.len()) as u64 * BYTES_PER_ROW)?;
            for (index, item) in items.into_iter().enumerate() {
                let mut cells = row.entry.sweep.clone();
                cells.insert("spec".into(), row.entry.command[1].clone().into());
                cells.extend(match item {
                    Value::Object(fields) => fields
                        .into_iter()
                        .filter(|(name, value)| !value.is_array() && name != "moves")
                        .collect(),
                    item => Map::from_iter([
                        (place.to_owned(), index.into()),
                        (number.to_owned(), item),
                    ]),
                });
                columns.extend(cells.keys().cloned());
                rows.push(cells);
            }
        }
        match rows.is_empty() {
            true => Err(Error::bad_input(format!("no job has `{field}`"))),
            false => Ok(Table::new(columns.into_iter().collect(), rows)),
        }
    }
}

impl Export {
    /// The text to print. `as_json` makes JSON the default format.
    pub fn render_in(
        &self,
        registry: &Registry,
        as_json: bool,
        budget: &Budget,
    ) -> Result<String, Error> {
        let form = self.format.unwrap_or(if as_json { Form::Json } else { Form::Text });
        let mut results = Results::open(&self.folder, budget)?;
        results.rows.retain(|row| row.entry.matches(&self.filter));
        if results.rows.is_empty() && !self.filter.is_empty() {
            return Err(Error::bad_input("--filter: no job matches"));
        } else if form == Form::Html && self.summary.is_none() {
            return match self.columns.is_empty() && self.long.is_none() {
                true => Ok(study::page(registry, &results.study(registry, budget)?, budget)),
                false => Err(Error::bad_input(
                    "the page takes --filter, but not --columns, --pivot or --long",
                )),
            };
        }
        let table = match (&self.summary, self.long) {
            (Some(key), _) => summary::table(&results, key.trim(), budget).at("--summary")?,
            (_, Some(list)) => list.table(&results, budget).at("--long")?,
            _ => results.table(),
        };
        let table =
            if form == Form::Bfile && self.long.is_none() { table.finished() } else { table };
        let table = match (self.pivot.as_ref().zip(self.values.as_ref()), self.long) {
            (Some((across, values)), _) => {
                table.pivot(&self.columns, across, values).at("--pivot")?
            }
            _ if !self.columns.is_empty() && form == Form::Bfile => {
                table.select(&self.columns).at("--columns")?
            }
            _ if !self.columns.is_empty() => table.select_marked(&self.columns).at("--columns")?,
            (_, Some(list @ (List::Layers | List::Values))) if form == Form::Bfile => {
                table.select(&list.names().1.map(str::to_owned))?
            }
            _ => table,
        };
        Ok(table.render(match form {
            Form::Bfile => return table.b_file(),
            Form::Csv => Format::Csv,
            Form::Markdown => Format::Markdown,
            Form::Latex => Format::Latex,
            Form::Json => Format::Json,
            Form::Text => Format::Text,
            Form::Html => {
                return Ok(study::page(registry, &summary::study(&results, table), budget));
            }
        }))
    }
}
