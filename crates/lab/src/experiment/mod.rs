//! Experiment files: reading them, running their jobs, and keeping what comes out.

mod check;
mod document;
mod entry;
mod expand;
mod export;
mod inputs;
mod plan;
mod results;
mod runner;
mod starter;
mod store;
mod stored;
mod study;
mod summary;
mod sweep;
mod sweep_key_clashes;
mod workers;

pub use check::Check;
pub use export::Export;
pub use plan::Experiment;
pub use results::Results;
pub use runner::Summary;
