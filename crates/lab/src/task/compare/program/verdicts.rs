//! Runs a program on many instances, the easiest first, and counts its verdicts.

use std::sync::Mutex;

use antipode_search::Budget;
use antipode_search::wording::counted;

use super::judge::{Failure, VERDICTS, Verdict, judge};
use super::process::Program;
use crate::error::{Error, Status};
use crate::family::Problem;
use crate::outcome::grouped;
use crate::report::{Outcome, Report};
use crate::task::compare::answer::CompareAnswer;
use crate::task::compare::tally::{Case, Tally};

/// After so many of these the rest is not tried, since each takes long and says nothing new.
const MAX_TIMEOUTS: u64 = 10;
const MAX_ENDLESS: u64 = 100;

struct Counts {
    waiting: std::vec::IntoIter<Case>,
    tally: Tally,
    verdicts: [u64; VERDICTS.len()],
    smallest: Option<Failure>,
    error: Option<Error>,
}

impl Counts {
    fn next(&mut self) -> Option<Case> {
        let [timeouts, endless] = [Verdict::Timeout, Verdict::EndlessOutput]
            .map(|verdict| self.verdicts[verdict as usize]);
        let goes_on = self.error.is_none() && timeouts < MAX_TIMEOUTS && endless < MAX_ENDLESS;
        goes_on.then(|| self.waiting.next()).flatten()
    }

    fn add(&mut self, (mut case, judgement): Failure) {
        case.length = judgement.length;
        self.verdicts[judgement.verdict as usize] += 1;
        self.tally
            .add(case.clone(), matches!(judgement.verdict, Verdict::Optimal | Verdict::Longer));
        if self.tally.smallest.as_ref().is_some_and(|smallest| smallest.index == case.index) {
            self.smallest = Some((case, judgement));
        }
    }
}

/// The outcome but for its counterexample, and the smallest failure.
pub(super) fn collect(
    problem: &Problem,
    program: &Program,
    mut cases: Vec<Case>,
    oracle: &'static str,
    budget: &Budget,
) -> Result<(Outcome<CompareAnswer>, Option<Failure>), Error> {
    cases.sort_by_key(|case| (case.optimum, case.index));
    let (total, threads) = (cases.len() as u64, rayon::current_num_threads());
    let counts = Counts {
        waiting: cases.into_iter(),
        tally: Tally::default(),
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
            let judged = judge(problem, program, &case, &share);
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

    let mut report = Report::new(smallest.is_none());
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
    let mut found = CompareAnswer::counting(&tally, oracle);
    (found.replayed, found.complete) = (true, Some(tally.instances == total));
    found.verdicts = Some(VERDICTS.into_iter().zip(verdicts).collect());
    Ok((report.stopped(error).with(found), smallest))
}
