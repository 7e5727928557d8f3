//! One path from a request to a result, for the command line and for experiment files alike.
//!
//! Arguments become a [`Task`]. Preparing it checks all its input and gives a [`Job`], and running
//! that gives an [`Output`]. An [`Experiment`] is a list of such argument lists; running one fills
//! a folder with records, which [`Results`] reads back as tables.

mod error;
mod experiment;
mod family;
mod files;
mod limits;
mod machine;
mod report;
mod spec;
mod subject;
mod table;
mod task;

pub use error::{Error, Status};
pub use experiment::{Experiment, Results, Summary};
pub use limits::Limits;
pub use report::Report;
pub use table::{Format, Table};
pub use task::{Job, Output, Task};
