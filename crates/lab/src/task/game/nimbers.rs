use std::rc::Rc;

use antipode_games::GameKind;
use antipode_games::nimbers::Method;

use super::parse;
use crate::error::{Error, Status};
use antipode_search::wording::counted;

use crate::report::{LongList, Report, grouped, integer};
use crate::task::Job;

pub(in crate::task) const FIELDS: &[&str] =
    &["period", "preperiod", "max", "max_at", "computed", "values", "stopped"];

/// The values that are listed unless more are asked for, and the most that can be.
const USUAL_VALUES: u32 = 100;
const MAX_VALUES: i64 = 1 << 20;

#[derive(clap::ValueEnum, Clone, Copy, Debug)]
enum MethodChoice {
    /// The sparse-space method, until a proved period gives the rest
    Auto,
    /// The sparse-space method, for every heap
    Sparse,
    /// The recurrence as defined
    Plain,
}

#[derive(clap::Args, Clone, Debug)]
pub struct Nimbers {
    /// A subtraction or octal game and its largest heap, such as octal:1000,code=0.77
    spec: String,
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    method: MethodChoice,
    /// List the values of this many heaps, from the empty one
    #[arg(long, value_name = "N", default_value_t = USUAL_VALUES, value_parser = clap::value_parser!(u32).range(..=MAX_VALUES))]
    list: u32,
}

impl Nimbers {
    pub(in crate::task) fn prepare(self) -> Result<Job, Error> {
        let game = parse(&self.spec)?;
        if !matches!(game.kind(), GameKind::Subtraction | GameKind::Octal) {
            return Err(Error::bad_input(
                "`nimbers` takes a subtraction or an octal game, such as octal:1000,code=0.77",
            ));
        }
        Ok(Job::report(true, move |budget| {
            let found = game.nimbers(
                [Method::Auto, Method::Sparse, Method::Plain][self.method as usize],
                budget,
            )?;
            let largest = game.start().heaps.into_iter().flatten().max().unwrap_or(0);
            let found = Rc::new(found);
            let (table, heaps) = (found.clone(), (0..=largest).take(self.list as usize));
            let mut report = Report::new(Status::Done);
            report.list(LongList::new("values", move |as_json| {
                let values = heaps.map_while(move |heap| table.value(heap));
                let words =
                    values.map(move |v| if as_json { v.to_string() } else { format!(" {v}") });
                let text = |text: &str| (!as_json).then(|| text.to_owned()).into_iter();
                text("Values from heap 0:").chain(words).chain(text("\n")).map(Ok)
            }));
            report.say(format!(
                "The largest is {}, first at heap {}.",
                found.max,
                grouped(found.max_at)
            ));
            report.say(match &found.period {
                Some(period) => format!(
                    "Proved by the Guy–Smith bound: period {}, from heap {}.",
                    grouped(period.length),
                    grouped(period.start)
                ),
                None => {
                    format!(
                        "No period is proved by {}.",
                        counted(grouped(found.values.len()), "value")
                    )
                }
            });
            report.set("period", found.period.as_ref().map(|period| integer(period.length)));
            report.set("preperiod", found.period.as_ref().map(|period| integer(period.start)));
            report.set("max", found.max);
            report.set("max_at", found.max_at);
            report.set("computed", found.values.len());
            report.set_stopped(found.stopped.clone().map(Error::from));
            Ok(report)
        }))
    }
}
