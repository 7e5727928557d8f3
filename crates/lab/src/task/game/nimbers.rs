use antipode_games::nimbers::Method;
use antipode_search::Budget;
use antipode_search::wording::counted;

use crate::error::Error;
use crate::family::Registry;
use crate::outcome::{Stream, answer, grouped};
use crate::report::{Outcome, Report};
use crate::task::request::{Prepared, Request, job};

/// The values that are listed unless more are asked for, and the most that can be.
const USUAL_VALUES: u32 = 100;
const MAX_VALUES: i64 = 1 << 20;

/// How `nimbers` computes.
#[derive(clap::ValueEnum, Clone, Copy, Debug)]
#[non_exhaustive]
pub enum NimbersMethod {
    /// The sparse-space method, until a proved period gives the rest
    Auto,
    /// The sparse-space method, for every heap
    Sparse,
    /// The recurrence as defined
    Plain,
}

/// `nimbers`: the Grundy values of a heap game, and their period.
#[derive(clap::Args, Clone, Debug)]
#[non_exhaustive]
pub struct NimbersRequest {
    /// A subtraction or octal game and its largest heap, such as octal:1000,code=0.77
    pub spec: String,
    /// All give the same values
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    pub method: NimbersMethod,
    /// List the values of this many heaps, from the empty one
    #[arg(long, value_name = "N", default_value_t = USUAL_VALUES, value_parser = clap::value_parser!(u32).range(..=MAX_VALUES))]
    pub list: u32,
}

answer! {
    /// What `nimbers` found.
    struct NimbersAnswer {
        /// The first values, from the empty heap.
        values: Option<Stream<u64>>,
        /// The period, if one is proved.
        period: Option<u64>,
        /// The heap from which it holds.
        preperiod: Option<u64>,
        /// The largest value.
        max: u64,
        /// The first heap that has it.
        max_at: u64,
        /// How many values were computed.
        computed: usize,
    }
}

impl Request for NimbersRequest {
    type Outcome = Outcome<NimbersAnswer>;

    fn prepare(self, registry: &Registry, budget: &Budget) -> Prepared<Self> {
        let game = registry.game(&self.spec, budget)?;
        if !game.has_nimbers() {
            return Err(Error::bad_input(
                "`nimbers` takes a subtraction or an octal game, such as octal:1000,code=0.77, or one with `Playable::heap_rules`",
            ));
        }
        job(true, move |budget| {
            let table = game.nimbers(
                [Method::Auto, Method::Sparse, Method::Plain][self.method as usize],
                budget,
            )?;
            let mut report = Report::new(true).stopped(table.stopped.clone());
            let (period, preperiod) =
                table.period.as_ref().map(|period| (period.length, period.start)).unzip();
            let (max, max_at, computed) = (table.max, table.max_at, table.values.len());
            let largest = game.start().heaps.into_iter().flatten().max().unwrap_or(0);
            let values =
                (0..=largest).take(self.list as usize).map_while(move |heap| table.value(heap));
            let values = report.stream(None, values.map(Ok));
            let words = values.clone().until_error().map(|value| format!(" {value}"));
            report.say_lazily(
                ["Values from heap 0:".into()].into_iter().chain(words).chain(["\n".into()]),
            );
            report.say(format!("The largest is {max}, first at heap {}.", grouped(max_at)));
            report.say(match period.zip(preperiod) {
                Some((length, start)) => {
                    format!(
                        "Proved by the Guy–Smith bound: period {}, from heap {}.",
                        grouped(length),
                        grouped(start)
                    )
                }
                None => format!("No period is proved by {}.", counted(grouped(computed), "value")),
            });
            Ok(report.with(NimbersAnswer {
                values: Some(values),
                period,
                preperiod,
                max,
                max_at,
                computed,
            }))
        })
    }
}
