//! One path from a request to an outcome, for the command line, experiment files and programs.
//!
//! A [`Registry`] holds the [`Family`]s that specs can name. A [`Request`] checks all its input and
//! then gives an [`Outcome`], and a [`Task`] is any one of them. An [`Experiment`] is a list of
//! tasks; running one fills a folder with records, which [`Results`] reads back as tables.
//!
//! Programs should depend on the `antipode` crate, which exports all of this.

mod built_in;
mod error;
mod experiment;
mod family;
mod files;
mod limits;
mod lines;
mod machine;
mod outcome;
mod released;
mod report;
mod table;
mod task;
mod text;
mod watchdog;

pub use error::{Ability, Cause, Error, Place, Status};
pub use experiment::{Check, Experiment, Export, Results, Summary};
pub use family::{
    AnySearch, Bounds, Contest, Definition, Domain, Family, Form, GroupFacts, Informed, Lengths,
    Notation, Packed, Problem, Registry, Setting, Solution, Solver, Spec, Stage, Trial, Tuning,
};
pub use limits::Limits;
pub use outcome::{Count, Stream};
pub use report::{Outcome, Report};
pub use table::{Format, Table};
pub use task::{Output, Request, Task, requests};
