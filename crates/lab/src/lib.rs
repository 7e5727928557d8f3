//! One path from a request to a result, for the command line and for experiment files alike.
//!
//! Arguments become a [`Task`], and running one checks all its input and then gives an [`Output`].
//! An [`Experiment`] is a list of such argument lists; running one fills a folder with records,
//! which [`Results`] reads back as tables.

mod error;
mod experiment;
mod family;
mod files;
mod limits;
mod lines;
mod machine;
mod puzzle_options;
mod report;
mod spec;
mod subject;
mod table;
mod task;
mod watchdog;

pub use error::{Error, Status};
pub use experiment::{Check, Experiment, Export, Results, Summary};
pub use limits::Limits;
pub use report::Report;
pub use table::{Format, Table};
pub use task::{Output, Task};
