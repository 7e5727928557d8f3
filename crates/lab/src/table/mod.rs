//! Rows of JSON scalars, written for terminals, spreadsheets, documents and programs.

mod reshape;
mod rows;

pub(crate) use reshape::plain_text;
pub(crate) use rows::markdown_text;
pub use rows::{Format, Table};
