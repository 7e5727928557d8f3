//! `compare --command`: a user's program against the optimum.

mod judge;
mod process;
mod shrink;
mod verdicts;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use antipode_search::Budget;

use super::answer::{CompareAnswer, Counterexample, MAX_LISTED_MOVES};
use super::instances::{Examiner, draw};
use super::options::CompareRequest;
use super::tally::Case;
use crate::error::{Ability, At, Error, printable};
use crate::family::{Problem, Registry, Tuning};
use crate::files::write_atomically;
use crate::report::Outcome;
use crate::task::solver::NamedSolver;
use judge::{Failure, VERDICTS};
use process::Program;
use shrink::Shrunk;

/// Each takes a process, and all are listed beforehand.
const MAX_INSTANCES: u64 = 5_000_000;
const BYTES_PER_INSTANCE: u64 = 300;
const DEFAULT_MAX_MOVES: u64 = 10_000;
const DEFAULT_FILE: &str = "antipode-counterexample.in";
const SHRINKING_TIME: Duration = Duration::from_secs(60);

fn check_room(
    problem: &Problem,
    instances: f64,
    is_sample: bool,
    budget: &Budget,
) -> Result<(), Error> {
    if instances > MAX_INSTANCES as f64 {
        let advice =
            if is_sample { "take a smaller sample" } else { "use --sample, or a smaller size" };
        return Err(Error::limit(format!(
            "refused: up to {instances:.1e} runs of the program are past the limit of {MAX_INSTANCES}; {advice}"
        )));
    }
    let each = BYTES_PER_INSTANCE + 2 * problem.rules.write(problem.origin()).len() as u64;
    Ok(budget.check_memory(instances as u64 * each)?)
}

/// The program, once the options and the size have been checked.
pub(super) fn checked(
    request: &CompareRequest,
    problem: &Problem,
    command: &str,
    budget: &Budget,
) -> Result<Program, Error> {
    if request.max_moves.is_some() && problem.offers.contest.is_none() {
        return Err(Ability::Contest).at("--max-moves");
    }
    let program = Program::new(command, request.timeout).at("--command")?;
    let every = || {
        let log10 = problem
            .space(budget)
            .map_or(Some(99.0), |space| space.size().log10_states)
            .unwrap_or(0.0);
        10_f64.powf(if problem.offers.compares_all_pairs { 2.0 * log10 } else { log10 })
    };
    check_room(
        problem,
        request.sample.map_or_else(every, |count| count as f64),
        request.sample.is_some(),
        budget,
    )?;
    Ok(program)
}

/// The solver that gives optima one at a time.
fn oracle(problem: &Arc<Problem>, budget: &Budget) -> Result<NamedSolver, Error> {
    NamedSolver::new(problem, problem.best_solver(&problem.own_goals()), Tuning::default(), budget)
}

/// The instances, and the name of what found their optima.
fn cases(
    request: &CompareRequest,
    oracle: &NamedSolver,
    budget: &Budget,
) -> Result<(Vec<Case>, &'static str), Error> {
    let (problem, mut cases) = (&oracle.problem, Vec::new());
    let Some(count) = request.sample else {
        let cases = Examiner::every_case(problem, budget)?;
        check_room(problem, cases.len() as f64, false, budget)?;
        return Ok((cases, if problem.has_costs { "dijkstra" } else { "bfs" }));
    };
    for index in 0..count {
        budget.check()?;
        if let Some(contest) = &problem.offers.contest {
            let trial =
                contest.draw(request.max_moves.unwrap_or(DEFAULT_MAX_MOVES), request.seed, index);
            cases.push(shrink::case_of(problem, &trial, index)?);
        } else {
            let (from, to) = draw(problem, request.seed, index, budget)?;
            let best = oracle.checked_words(&from, &to, budget)?;
            cases.extend(best.map(|(_, optimum)| Case { from, to, length: None, optimum, index }));
        }
    }
    Ok((cases, if problem.own_solver(oracle.name).is_some() { oracle.name } else { "search" }))
}

/// A failure with all that is shown and saved of it.
#[derive(Clone)]
struct Exhibit {
    shown: Counterexample,
    text: String,
    answer: String,
}

fn exhibit(
    problem: &Arc<Problem>,
    (case, judgement): &Failure,
    budget: &Budget,
) -> Result<Exhibit, Error> {
    // The failure is worth showing even if the time is up.
    let budget =
        Budget::unlimited().with_memory(budget.memory()).with_table_memory(budget.table_memory());
    let words = oracle(problem, &budget)?
        .checked_words(&case.from, &case.to, &budget)?
        .unwrap_or_default()
        .0;
    let listed =
        |moves: &[String]| (moves.len() as u64 <= MAX_LISTED_MOVES).then(|| moves.to_vec());
    let (instance, verdict) =
        (Counterexample::of(problem, case), VERDICTS[judgement.verdict as usize]);
    let moves = if words.len() <= 200 { format!(": {}", words.join(" ")) } else { String::new() };
    let text = format!(
        "{}\n  {verdict}: {}\n  optimum {}{moves}",
        instance.ends(),
        printable(&judgement.detail),
        case.optimum
    );
    let contest = problem.offers.contest.as_ref();
    let lines =
        words.iter().map(|word| contest.map_or(word.clone(), |contest| contest.write_move(word)));
    let answer =
        lines.chain(contest.map(|_| words.len().to_string())).map(|line| line + "\n").collect();
    let shown = Counterexample {
        length: judgement.length,
        moves: listed(&judgement.moves),
        optimal_moves: listed(&words),
        judge_input: Some(instance.input()),
        verdict: Some(verdict),
        detail: Some(judgement.detail.clone()),
        output: Some(judgement.output.clone()),
        ..instance
    };
    Ok(Exhibit { shown, text, answer })
}

/// Writes the input and a right answer, and says so.
fn save(Exhibit { shown, answer, .. }: &Exhibit, path: &Path) -> Result<String, Error> {
    let is_taken = path.extension().is_some_and(|end| end == "ans");
    let beside =
        if is_taken { path.with_added_extension("ans") } else { path.with_extension("ans") };
    write_atomically(path, &shown.input())?;
    write_atomically(&beside, answer)?;
    Ok(format!("Saved as {}, with a right answer in {}", path.display(), beside.display()))
}

pub(super) fn compare(
    request: &CompareRequest,
    registry: &Registry,
    problem: &Arc<Problem>,
    program: &Program,
    budget: &Budget,
) -> Result<Outcome<CompareAnswer>, Error> {
    let solver = oracle(problem, budget)?;
    let (cases, oracle) = cases(request, &solver, budget)?;
    let (Outcome { mut found, mut report }, failure) =
        verdicts::collect(problem, program, cases, oracle, budget)?;
    let Some(failure) = failure else { return Ok(report.with(found)) };
    let first = request.sample.is_none().then(|| exhibit(problem, &failure, budget)).transpose()?;
    let patience = budget.clone().with_time_limit(SHRINKING_TIME);
    let (title, shrunk) = match (&problem.offers.contest, &first) {
        (Some(contest), _) => {
            let mut best =
                Shrunk { spec: request.puzzle.spec.clone(), problem: problem.clone(), failure };
            let is_smallest =
                shrink::by_contest(&mut best, &**contest, registry, program, &patience);
            let mut shrunk = exhibit(&best.problem, &best.failure, budget)?;
            (shrunk.shown.spec, shrunk.shown.smallest) = (Some(best.spec), Some(is_smallest));
            (
                if is_smallest {
                    "Shrunk to the smallest that fails in this way"
                } else {
                    "Shrunk"
                },
                shrunk,
            )
        }
        (None, Some(first)) => ("Smallest counterexample", first.clone()),
        (None, None) => {
            let nearer = shrink::along_a_solution(&solver, program, &failure, &patience);
            ("Shrunk", exhibit(problem, &nearer.unwrap_or(failure), budget)?)
        }
    };
    let larger = first.iter().filter(|first| first.text != shrunk.text);
    report.say_all(
        larger.map(|first| format!("\nSmallest counterexample of this size: {}", first.text)),
    );
    report.say(format!("\n{title}: {}", shrunk.text));
    let path = request.counterexample_file.as_deref().unwrap_or(Path::new(DEFAULT_FILE));
    match (!request.no_save).then(|| save(&shrunk, path)) {
        Some(Ok(line)) => {
            report.say(line);
            found.saved = Some(path.display().to_string());
        }
        // The finding outweighs a folder that cannot be written, unless the user named the file.
        Some(Err(error)) if request.counterexample_file.is_none() => {
            report.say(format!("Not saved: {error}"))
        }
        Some(Err(error)) => return Err(error),
        None => {}
    }
    found.counterexample = Some(first.map_or_else(|| shrunk.shown.clone(), |first| first.shown));
    found.shrunk = Some(shrunk.shown);
    Ok(report.with(found))
}
