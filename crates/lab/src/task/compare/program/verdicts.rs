//! Runs a program on many instances, the easiest first, and counts its verdicts.

use std::sync::Mutex;

use antipode_search::Budget;
use antipode_search::wording::counted;
use serde_json::{Map, Value};

use super::super::tally::{Case, Tally};
use super::Failure;
use super::judge::{VERDICTS, Verdict, judge};
use super::process::Program;
use crate::error::{Error, Status};
use crate::report::{Report, grouped, integer};
use crate::subject::Subject;

/// After so many of these the rest is not tried, since each takes long and says nothing new.
const MAX_TIMEOUTS: u64 = 10;
const MAX_ENDLESS: u64 = 100;

struct Counts<S: Subject> {
    waiting: std::vec::IntoIter<Case<S::Position>>,
    tally: Tally<S::Position>,
    verdicts: [u64; VERDICTS.len()],
    smallest: Option<Failure<S>>,
    error: Option<Error>,
}

impl<S: Subject> Counts<S> {
    fn next(&mut self) -> Option<Case<S::Position>> {
        let [timeouts, endless] = [Verdict::Timeout, Verdict::EndlessOutput]
            .map(|verdict| self.verdicts[verdict as usize]);
        let goes_on = self.error.is_none() && timeouts < MAX_TIMEOUTS && endless < MAX_ENDLESS;
        goes_on.then(|| self.waiting.next()).flatten()
    }

    fn add(&mut self, (mut case, judgement): Failure<S>) {
        case.length = judgement.length;
        self.verdicts[judgement.verdict as usize] += 1;
        self.tally
            .add(case.clone(), matches!(judgement.verdict, Verdict::Optimal | Verdict::Longer));
        if self.tally.smallest.as_ref().is_some_and(|smallest| smallest.index == case.index) {
            self.smallest = Some((case, judgement));
        }
    }
}

/// The report but for its counterexample, and the smallest failure.
pub(super) fn collect<S: Subject>(
    subject: &S,
    program: &Program,
    mut cases: Vec<Case<S::Position>>,
    oracle: &str,
    budget: &Budget,
) -> Result<(Report, Option<Failure<S>>), Error> {
    cases.sort_by_key(|case| (case.optimum, case.index));
    let (total, threads) = (cases.len() as u64, rayon::current_num_threads());
    let counts = Counts::<S> {
        waiting: cases.into_iter(),
        tally: Tally::new(),
        verdicts: Default::default(),
        smallest: None,
        error: None,
    };
    let (counts, share) =
        (Mutex::new(counts), budget.clone().with_memory(budget.memory() / threads as u64));
    let held = || counts.lock().expect("no holder panics");
    let next = || held().next();
    let work = || {
        while let Some(case) = next() {
            let judged = judge(subject, program, &case, &share);
            let mut counts = held();
            match judged {
                Ok(judgement) => counts.add((case, judgement)),
                Err(error) => counts.error = Some(error),
            }
            budget.report(counts.tally.instances, Some(total), "instances", None);
        }
    };
    std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)));
    let Counts { tally, verdicts, smallest, error, .. } =
        counts.into_inner().expect("no holder panics");
    if let Some(error) = error.clone().filter(|error| error.status() != Status::Stopped) {
        return Err(error);
    }

    let mut report = Report::new(if smallest.is_some() { Status::No } else { Status::Done });
    report.say(format!(
        "The program on {} of {}",
        grouped(tally.instances),
        counted(grouped(total), "instance")
    ));
    for (name, count) in VERDICTS.iter().zip(verdicts).filter(|(_, count)| *count > 0) {
        report.say(format!("  {name:<16}{}", grouped(count)));
    }
    if tally.instances < total && error.is_none() {
        report.say("The others were not tried, since it keeps hanging or writing without end.");
    }
    super::super::set_counts(&mut report, &tally);
    report.set("replayed", true);
    report.set("oracle", oracle);
    report.set("complete", tally.instances == total);
    let counted =
        VERDICTS.iter().zip(verdicts).map(|(name, count)| (name.to_string(), integer(count)));
    report.set("verdicts", Value::Object(counted.collect::<Map<_, _>>()));
    report.set_stopped(error);
    Ok((report, smallest))
}
