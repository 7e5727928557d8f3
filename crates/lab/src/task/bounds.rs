use super::Job;
use crate::error::{At, Error, Status, printable};
use crate::family::cuboid_sizes;
use crate::report::{Report, grouped, integer};

pub(super) const FIELDS: &[&str] = &["states", "log10_states", "lower_bound", "method", "stopped"];

/// A longer number is shown by its logarithm in the text.
const SHOWN_DIGITS: f64 = 60.0;

#[derive(clap::Args, Clone, Debug)]
pub struct Bounds {
    /// An n×n×1 or an n×n×n of any size, such as cuboid:1000x1000x1 or cube:7
    spec: String,
}

impl Bounds {
    pub(super) fn prepare(self) -> Result<Job, Error> {
        let place = format!("spec `{}`", printable(&self.spec));
        let (sizes, metric) = cuboid_sizes(&self.spec).at(&place)?;
        let bounds = antipode_cuboids::bounds(sizes, metric).at(place)?;
        Ok(Job::report(true, move |_| {
            let method = if bounds.is_exact { "integers" } else { "logarithms" };
            let mut report = Report::new(Status::Done);
            report.say(
                match bounds.states.as_ref().filter(|_| bounds.log10_states < SHOWN_DIGITS) {
                    Some(states) => format!("Positions: {}", grouped(states)),
                    None => format!("Positions: 10^{:.2}", bounds.log10_states),
                },
            );
            report.say(format!(
                "Some need at least {} moves, by counting in {method}.",
                grouped(bounds.lower_bound)
            ));
            report.set("states", bounds.states.map(integer));
            report.set("log10_states", bounds.log10_states);
            report.set("lower_bound", integer(bounds.lower_bound));
            report.set("method", method);
            report.set_stopped(None);
            Ok(report)
        }))
    }
}
