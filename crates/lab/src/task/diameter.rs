use antipode_search::Budget;
use antipode_search::bfs::{End, Options};
use antipode_search::wording::counted;
use serde_json::json;

use super::bfs::count_layers;
use super::{Job, explore, is_small};
use crate::error::{Error, Status};
use crate::family::PuzzleTask;
use crate::puzzle_options::PuzzleOptions;
use crate::report::{Report, grouped, integer};
use crate::subject::{StateOf, Subject};

pub(super) const FIELDS: &[&str] =
    &["diameter", "lower_bound", "witness", "states", "sources", "stopped"];

const ADVICE: &str = "try a smaller size, or `bfs` for the eccentricity of one state";
/// What one thread's sweep holds for each state.
pub(super) const SWEEP_BYTES: usize = 112;

#[derive(clap::Args, Clone, Debug)]
pub struct Diameter {
    #[command(flatten)]
    pub(super) puzzle: PuzzleOptions,
}

/// The farthest pair found.
struct Found<State> {
    distance: u64,
    /// A search that is stopped knows how deep it went, but keeps no state from there.
    pair: Option<[State; 2]>,
    states: u64,
    sources: usize,
    stopped: Option<Error>,
}

impl PuzzleTask for Diameter {
    fn prepare<S: Subject>(self, subject: S, _: &Budget) -> Result<Job, Error> {
        Ok(Job::report(is_small(&subject, 4.0), move |budget| {
            let (graph, bytes) = subject.graph(budget)?;
            let budget = budget.less(bytes);
            let found = match subject.representatives(&graph) {
                Some(sources) => one_by_one::<S>(&graph, sources, &budget)?,
                None => all_at_once(&subject, &graph, &budget)?,
            };
            let write = |state| subject.write_position(&subject.position(&graph, &state));
            let witness = found.pair.map(|pair| pair.map(write));
            let (distance, is_exact) = (found.distance, found.stopped.is_none());

            let mut report = Report::new(Status::Done);
            report.say(match is_exact {
                true => format!(
                    "Diameter, over all pairs of {}: {distance}",
                    counted(grouped(found.states), "state")
                ),
                false => format!("The search is incomplete. The diameter is at least {distance}."),
            });
            witness
                .iter()
                .for_each(|[from, to]| report.say(format!("  from  {from}\n  to    {to}")));
            report.set("diameter", is_exact.then_some(distance));
            report.set("lower_bound", distance);
            report.set("witness", witness.map(|[from, to]| json!({ "from": from, "to": to })));
            report.set("states", integer(found.states));
            report.set("sources", found.sources);
            report.set_stopped(found.stopped);
            Ok(report)
        }))
    }
}

/// A search from each of a few sources, on the fastest engine.
fn one_by_one<S: Subject>(
    graph: &S::Graph,
    sources: Vec<StateOf<S>>,
    budget: &Budget,
) -> Result<Found<StateOf<S>>, Error> {
    let pair = Some([sources[0].clone(), sources[0].clone()]);
    let mut found = Found { distance: 0, pair, states: 0, sources: sources.len(), stopped: None };
    for source in sources {
        let layers =
            count_layers(graph, &source, Options::default(), budget, "try a smaller size")?.layers;
        found.states = found.states.max(layers.states());
        let depth = layers.counts.len() as u64 - 1;
        if depth > found.distance {
            found.distance = depth;
            found.pair = layers.antipodes.first().map(|antipode| [source, antipode.clone()]);
        }
        if let End::Stopped(stop) = layers.end {
            found.stopped = Some(stop.into());
            break;
        }
    }
    Ok(found)
}

fn all_at_once<S: Subject>(
    subject: &S,
    graph: &S::Graph,
    budget: &Budget,
) -> Result<Found<StateOf<S>>, Error> {
    let whole =
        explore(graph, &subject.state(graph, &subject.origin()), SWEEP_BYTES, budget, ADVICE)?;
    let sources = subject.diameter_sources(graph, whole.states());
    let diameter = whole.diameter(&sources, budget);
    Ok(Found {
        distance: diameter.distance.into(),
        pair: Some([diameter.from, diameter.to].map(|node| whole.states()[node as usize].clone())),
        states: whole.states().len() as u64,
        sources: sources.len(),
        stopped: diameter.stopped.map(Error::from),
    })
}
