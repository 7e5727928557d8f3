//! `compare --command`: a user's program against the optimum.

mod contest;
mod judge;
mod process;
mod verdicts;

use std::path::{Path, PathBuf};
use std::time::Duration;

use antipode_puzzles::hanoi::{Hanoi, contest::Format};
use antipode_puzzles::optimal::Settings;
use antipode_search::Budget;
use antipode_search::pattern::Cache;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::instances::Examiner;
use super::tally::Case;
use super::{Compare, MAX_LISTED_MOVES};
use crate::error::{At, Error, printable};
use crate::files::{check_destination, write_atomically};
use crate::report::{Report, integer};
use crate::subject::{Scope, Subject};
use crate::task::Job;
use crate::task::solve::solver::{Answer, Solver};
use contest::Shrunk;
use judge::{Judgement, VERDICTS, judge};
use process::Program;

/// Each takes a process, and all are listed beforehand.
const MAX_INSTANCES: u64 = 5_000_000;
const BYTES_PER_INSTANCE: u64 = 200;
const DEFAULT_MAX_MOVES: u64 = 10_000;
const DEFAULT_FILE: &str = "antipode-counterexample.in";
const SHRINKING_TIME: Duration = Duration::from_secs(60);

fn stream(seed: u64, index: u64) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(index);
    rng
}

/// The solver that gives optima one at a time.
fn oracle<S: Subject>(
    subject: &S,
    case: (&S::Position, &S::Position),
    budget: &Budget,
) -> Result<Solver<S>, Error> {
    let mut settings = Settings::default();
    settings.cache = Cache::for_user();
    match subject.best_solver(case.0, case.1) {
        "frame-stewart" => Solver::new(subject, "bidirectional", None, budget),
        name => Solver::new(subject, name, Some(settings), budget),
    }
}

fn optimal_moves<S: Subject>(
    solver: &Solver<S>,
    from: &S::Position,
    to: &S::Position,
    budget: &Budget,
) -> Result<Vec<S::Move>, Error> {
    match solver.solve(from, to, budget)? {
        Answer::Solved(solution) => {
            budget.check_memory(
                u64::try_from(&solution.length).unwrap_or(u64::MAX).saturating_mul(100),
            )?;
            solver.referee(from, to).check(&solution, u64::MAX, budget)?;
            Ok(solution.moves.into_iter().collect())
        }
        Answer::Stopped { cause, .. } => Err(cause),
        Answer::Unsolvable(_) => unreachable!("instances are drawn from the reachable states"),
    }
}

/// A failure with all that is shown and saved of it.
struct Exhibit {
    json: Value,
    text: String,
    input: String,
    answer: String,
}

fn exhibit<S: Subject>(
    subject: &S,
    case: &Case<S::Position>,
    judgement: &Judgement,
    answer: impl Fn(&[S::Move]) -> String,
    budget: &Budget,
) -> Result<Exhibit, Error> {
    // The failure is worth showing even if the time is up.
    let budget =
        Budget::unlimited().with_memory(budget.memory()).with_table_memory(budget.table_memory());
    let optimal = optimal_moves(
        &oracle(subject, (&case.from, &case.to), &budget)?,
        &case.from,
        &case.to,
        &budget,
    )?;
    let words: Vec<String> = optimal.iter().map(|&step| subject.write_move(step)).collect();
    let listed =
        |moves: &[String]| (moves.len() as u64 <= MAX_LISTED_MOVES).then(|| moves.to_vec());
    let [from, to] = [&case.from, &case.to].map(|position| subject.write_position(position));
    let (verdict, input) =
        (VERDICTS[judgement.verdict as usize], judge::input(subject, &case.from, &case.to));
    let shown = if words.len() <= 200 { format!(": {}", words.join(" ")) } else { String::new() };
    let text = format!(
        "{from} to {to}\n  {verdict}: {}\n  optimum {}{shown}",
        printable(&judgement.detail),
        case.optimum
    );
    let json = json!({
        "from": from, "to": to, "length": judgement.length.map(integer), "optimum": integer(case.optimum),
        "verdict": verdict, "detail": judgement.detail, "moves": listed(&judgement.moves), "optimal_moves": listed(&words),
        "judge_input": input, "output": judgement.output,
    });
    Ok(Exhibit { json, text, input, answer: answer(&optimal) })
}

fn answer_file(input: &Path) -> PathBuf {
    match input.extension().is_some_and(|end| end == "ans") {
        true => input.with_added_extension("ans"),
        false => input.with_extension("ans"),
    }
}

impl Compare {
    /// The program, once the options and the size have been checked.
    fn program<S: Subject>(
        &self,
        subject: &S,
        command: &str,
        budget: &Budget,
    ) -> Result<Program, Error> {
        self.counterexample_file
            .as_deref()
            .map_or(Ok(()), check_destination)
            .at("--counterexample-file")?;
        if self.max_moves.is_some()
            && subject.judge_input(&subject.goal(), &subject.goal()).is_none()
        {
            return Err(Error::bad_input("--max-moves is for classic Hanoi on three pegs"));
        }
        let program = Program::new(command, self.timeout).at("--command")?;
        let instances = match self.sample {
            Some(count) => count as f64,
            None => {
                use antipode_search::bfs::Tiered;
                let log10 = subject.graph(budget).map_or(99.0, |(graph, _)| graph.log10_states());
                10_f64.powf(if matches!(subject.scope(""), Scope::AllPairs) {
                    2.0 * log10
                } else {
                    log10
                })
            }
        };
        if instances > MAX_INSTANCES as f64 {
            let advice = if self.sample.is_some() {
                "take a smaller sample"
            } else {
                "use --sample, or a smaller size"
            };
            return Err(Error::limit(format!(
                "refused: up to {instances:.1e} runs of the program are past the limit of {MAX_INSTANCES}; {advice}"
            )));
        }
        budget.check_memory(
            instances as u64
                * (BYTES_PER_INSTANCE + 2 * subject.write_position(&subject.goal()).len() as u64),
        )?;
        Ok(program)
    }

    pub(in crate::task) fn prepare_contest(
        self,
        hanoi: Hanoi,
        command: &str,
        budget: &Budget,
    ) -> Result<Job, Error> {
        let program = self.program(&hanoi, command, budget)?;
        Ok(Job::report(false, move |budget| {
            let most_moves = self.max_moves.unwrap_or(DEFAULT_MAX_MOVES);
            let draw = |index| {
                budget.check().map(|()| {
                    contest::draw(hanoi.discs(), most_moves, index, &mut stream(self.seed, index))
                })
            };
            let (cases, oracle) = match self.sample {
                Some(count) => ((0..count).map(draw).collect::<Result<_, _>>()?, "exact"),
                None => (Examiner::every_case(hanoi, budget)?, "bfs"),
            };
            let (mut report, failure) = verdicts::collect(&hanoi, &program, cases, oracle, budget)?;
            let Some((case, judgement)) = failure else { return self.conclude(report, None) };
            let answer = |moves: &[_]| {
                let mut lines = Vec::new();
                moves.iter().for_each(|&step| {
                    Format::NewHanoi.write_move(step, &mut lines).expect("a vector takes any write")
                });
                format!("{}{}\n", String::from_utf8_lossy(&lines), moves.len())
            };
            let found = self
                .sample
                .is_none()
                .then(|| exhibit(&hanoi, &case, &judgement, answer, budget))
                .transpose()?;
            let whole = Shrunk { hanoi, case, judgement, is_smallest: false };
            let Shrunk { hanoi, case, judgement, is_smallest } =
                contest::shrink(whole, &program, &budget.clone().with_time_limit(SHRINKING_TIME));
            let mut shrunk = exhibit(&hanoi, &case, &judgement, answer, budget)?;
            (shrunk.json["spec"], shrunk.json["smallest"]) =
                (format!("hanoi:{}", hanoi.discs()).into(), is_smallest.into());
            if let Some(found) = found.as_ref().filter(|found| found.text != shrunk.text) {
                report.say(format!("\nSmallest counterexample of this size: {}", found.text));
            }
            report.say(format!(
                "\nShrunk{}: {}",
                if is_smallest { " to the smallest that fails in this way" } else { "" },
                shrunk.text
            ));
            self.conclude(
                report,
                Some((found.map_or_else(|| shrunk.json.clone(), |found| found.json), shrunk)),
            )
        }))
    }

    pub(super) fn prepare_program<S: Subject>(
        self,
        subject: S,
        command: &str,
        budget: &Budget,
    ) -> Result<Job, Error> {
        let program = self.program(&subject, command, budget)?;
        Ok(Job::report(false, move |budget| {
            let solver = oracle(&subject, (&subject.origin(), &subject.goal()), budget)?;
            let draw = |index| {
                let (mut rng, any_goal) =
                    (stream(self.seed, index), matches!(subject.scope(""), Scope::AllPairs));
                let from = subject.random(rng.random(), budget)?;
                let to =
                    if any_goal { subject.random(rng.random(), budget)? } else { subject.goal() };
                Ok(Case {
                    optimum: optimal_moves(&solver, &from, &to, budget)?.len() as u64,
                    from,
                    to,
                    length: None,
                    index,
                })
            };
            let (cases, oracle) = match self.sample {
                Some(count) => ((0..count).map(draw).collect::<Result<_, Error>>()?, "search"),
                None => (Examiner::every_case(subject.clone(), budget)?, "bfs"),
            };
            let (mut report, failure) =
                verdicts::collect(&subject, &program, cases, oracle, budget)?;
            let Some(mut failure) = failure else { return self.conclude(report, None) };
            if self.sample.is_some() {
                let nearer = shrink_along(
                    &subject,
                    &program,
                    &solver,
                    &failure,
                    &budget.clone().with_time_limit(SHRINKING_TIME),
                );
                failure = nearer.unwrap_or(failure);
            }
            let answer =
                |moves: &[_]| moves.iter().map(|&step| subject.write_move(step) + "\n").collect();
            let found = exhibit(&subject, &failure.0, &failure.1, answer, budget)?;
            report.say(format!(
                "\n{}: {}",
                if self.sample.is_some() { "Shrunk" } else { "Smallest counterexample" },
                found.text
            ));
            self.conclude(report, Some((found.json.clone(), found)))
        }))
    }

    /// Adds the counterexample, and saves the shrunk one.
    fn conclude(
        &self,
        mut report: Report,
        failure: Option<(Value, Exhibit)>,
    ) -> Result<Report, Error> {
        let (counterexample, shrunk) = failure.unzip();
        let path = self.counterexample_file.as_deref().unwrap_or(Path::new(DEFAULT_FILE));
        let saved =
            shrunk.as_ref().filter(|_| !self.no_save).map(|Exhibit { input, answer, .. }| {
                write_atomically(path, input)?;
                write_atomically(&answer_file(path), answer)?;
                report.say(format!(
                    "Saved as {}, with a right answer in {}",
                    path.display(),
                    answer_file(path).display()
                ));
                Ok::<_, Error>(path.display().to_string())
            });
        // The finding outweighs a folder that cannot be written, unless the user named the file.
        let saved = match saved.transpose() {
            Err(error) if self.counterexample_file.is_none() => {
                report.say(format!("Not saved: {error}"));
                None
            }
            saved => saved?,
        };
        report.set("counterexample", counterexample);
        report.set("shrunk", shrunk.map(|shrunk| shrunk.json));
        report.set("saved", saved);
        Ok(report)
    }
}

type Failure<S> = (Case<<S as Subject>::Position>, Judgement);

/// The position nearest to the goal, on a shortest way there, at which the program fails in the same way.
fn shrink_along<S: Subject>(
    subject: &S,
    program: &Program,
    solver: &Solver<S>,
    (case, judgement): &Failure<S>,
    budget: &Budget,
) -> Option<Failure<S>> {
    let mut cases = vec![case.clone()];
    for step in optimal_moves(solver, &case.from, &case.to, budget).ok()? {
        let mut nearer = cases[cases.len() - 1].clone();
        nearer.optimum -= subject.referee(&mut nearer.from, step).ok()?;
        cases.push(nearer);
    }
    let judged = cases
        .into_iter()
        .skip(1)
        .rev()
        .map_while(|case| Some((judge(subject, program, &case, budget).ok()?, case)));
    judged
        .map(|(judgement, case)| (case, judgement))
        .find(|(_, other)| other.verdict == judgement.verdict)
}
