//! A table, and the formats that it is written in.
//!
//! Text from users stays text in each: never a formula, markup, a macro or an escape sequence.

use comfy_table::{CellAlignment, presets};
use serde_json::{Map, Value};

use crate::error::printable;

/// A way to write a [`Table`].
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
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
}

/// Named columns and rows. A row may lack some columns.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub(super) columns: Vec<String>,
    pub(super) rows: Vec<Map<String, Value>>,
}

impl Table {
    pub(crate) fn new(columns: Vec<String>, rows: Vec<Map<String, Value>>) -> Self {
        Table { columns, rows }
    }

    pub(crate) fn into_rows(self) -> Vec<Map<String, Value>> {
        self.rows
    }

    pub(crate) fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The header and then each row, with strings passed through `escape`.
    fn lines(&self, escape: fn(&str) -> String) -> impl Iterator<Item = Vec<String>> {
        let cell = move |value: Option<&Value>| match value {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => escape(text),
            Some(other) => other.to_string(),
        };
        let header = self.columns.iter().map(|column| escape(column)).collect();
        let row = move |row: &Map<_, _>| self.columns.iter().map(|c| cell(row.get(c))).collect();
        std::iter::once(header).chain(self.rows.iter().map(row))
    }

    /// For each column, whether it holds numbers, big ones included.
    fn numeric(&self) -> impl Iterator<Item = bool> {
        let is_number = |value: &Value| match value {
            Value::String(text) => text.bytes().all(|c| c.is_ascii_digit()),
            other => !other.is_boolean(),
        };
        self.columns
            .iter()
            .map(move |column| self.rows.iter().filter_map(|row| row.get(column)).all(is_number))
    }

    /// The whole table, ending in a line feed.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Csv => self.csv(),
            Format::Markdown => self.markdown(),
            Format::Latex => self.latex(),
            Format::Json => {
                serde_json::to_string_pretty(&self.rows).expect("rows are plain data") + "\n"
            }
            Format::Text => self.text(),
        }
    }

    fn csv(&self) -> String {
        // A spreadsheet would run these as formulas.
        let escape = |text: &str| match text.trim_start().starts_with(['=', '+', '-', '@']) {
            true => format!("'{text}"),
            false => text.to_owned(),
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        self.lines(escape)
            .for_each(|line| writer.write_record(line).expect("lines are of one length"));
        String::from_utf8_lossy(&writer.into_inner().expect("a vector takes any write"))
            .into_owned()
    }

    fn markdown(&self) -> String {
        let mut lines: Vec<_> = self.lines(markdown_text).collect();
        lines.insert(
            1,
            self.numeric().map(|right| if right { "--:" } else { "---" }.to_owned()).collect(),
        );
        lines.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
    }

    fn latex(&self) -> String {
        let mut lines = self.lines(latex_text).map(|cells| format!("{} \\\\\n", cells.join(" & ")));
        let alignment: String = self.numeric().map(|right| if right { 'r' } else { 'l' }).collect();
        let header = lines.next().unwrap_or_default();
        let body: String = lines.collect();
        format!(
            "\\begin{{tabular}}{{{alignment}}}\n\\toprule\n{header}\\midrule\n{body}\\bottomrule\n\\end{{tabular}}\n"
        )
    }

    fn text(&self) -> String {
        let mut lines = self.lines(printable);
        let mut table = comfy_table::Table::new();
        table
            .load_style(presets::NOTHING)
            .set_header(lines.next().unwrap_or_default())
            .add_rows(lines);
        for (column, right) in table.column_iter_mut().zip(self.numeric()) {
            column.set_cell_alignment(if right {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            });
        }
        table.trim_fmt() + "\n"
    }
}

pub(crate) fn markdown_text(text: &str) -> String {
    let characters: Vec<char> = printable(text).chars().collect();
    let is_word = |index: Option<usize>| {
        index.and_then(|i| characters.get(i)).is_some_and(|c| c.is_alphanumeric())
    };
    let escape = |(index, &c): (usize, &char)| match c {
        // Inside a word an underscore starts no emphasis, and column names stay readable.
        '_' if is_word(index.checked_sub(1)) && is_word(Some(index + 1)) => c.to_string(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' | '!' => format!("\\{c}"),
        _ => c.to_string(),
    };
    characters.iter().enumerate().map(escape).collect()
}

fn latex_text(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        // These would join their neighbours in a quotation mark or an inverted sign.
        '`' => "\\textasciigrave{}".to_owned(),
        '"' => "\\texttt{\\char34}".to_owned(),
        // After the line break of the row above, these would be read as its argument.
        '[' | '*' | '(' => format!("{{{c}}}"),
        _ if c.is_ascii()
            || "×–—’‘“”…²³°±·ßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝ"
                .contains(c) =>
        {
            c.to_string()
        }
        // pdfLaTeX stops at a character that it has no font for.
        _ => {
            format!("{{\\ifdefined\\Umathchar\\symbol{{{0}}}\\else[U+{0:04X}]\\fi}}", u32::from(c))
        }
    };
    // Hyphens would join in a dash. The second pass parts those that the first overlapped.
    let escaped: String = printable(text).chars().map(escape).collect();
    escaped.replace("--", "-{}-").replace("--", "-{}-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hyphens_are_parted_in_latex_and_left_alone_in_markdown() {
        assert_eq!(latex_text("--a---b-c"), "-{}-a-{}-{}-b-c");
        assert_eq!(markdown_text("--a---b-c"), "--a---b-c");
    }
}
