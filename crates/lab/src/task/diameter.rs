use antipode_search::Budget;
use antipode_search::bfs::End;
use antipode_search::wording::counted;
use num_bigint::BigUint;

use super::bfs::count_layers;
use super::puzzle_options::PuzzleOptions;
use super::request::{Prepared, Request, job};
use crate::error::Error;
use crate::family::{Position, Problem, Registry, Space};
use crate::outcome::{Count, answer, grouped};
use crate::report::{Outcome, Report};

const ADVICE: &str = "try a smaller size, or `bfs` for the eccentricity of one state";
/// What one thread's sweep holds for each state.
const SWEEP_BYTES: usize = 112;

/// `diameter`: the most moves between any two states.
#[derive(clap::Args, Clone, Debug)]
#[non_exhaustive]
pub struct DiameterRequest {
    /// The puzzle.
    #[command(flatten)]
    pub puzzle: PuzzleOptions,
}

answer! {
    /// What `diameter` found.
    struct DiameterAnswer {
        /// The diameter, unless the search was stopped.
        diameter: Option<u64>,
        /// The greatest distance found.
        lower_bound: u64,
        /// A pair at that distance. A search that is stopped may keep none.
        witness: Option<Witness>,
        /// The least that any state has for its greatest distance, if every state reaches every other.
        radius: Option<u64>,
        /// The sum of the distances over all ordered pairs that have one.
        total_distance: Option<Count>,
        /// The states of the puzzle.
        states: u64,
        /// Those that were searched from.
        sources: usize,
    }

    /// Two states.
    struct Witness {
        /// The first.
        from: String,
        /// The second.
        to: String,
    }
}

type Found = (DiameterAnswer, Option<Error>);

fn witness(problem: &Problem, from: &Position, to: &Position) -> Witness {
    Witness { from: problem.rules.write(from), to: problem.rules.write(to) }
}

impl DiameterRequest {
    pub(super) fn log10_memory(space: &dyn Space) -> Option<f64> {
        space.size().log10_explored(SWEEP_BYTES).filter(|_| space.representatives().is_none())
    }
}

impl Request for DiameterRequest {
    type Outcome = Outcome<DiameterAnswer>;

    fn prepare(self, registry: &Registry, budget: &Budget) -> Prepared<Self> {
        let problem = self.puzzle.load(registry, budget)?;
        job(problem.is_small(4.0), move |budget| {
            let space = problem.space(budget)?;
            let (mut found, stopped) = match space.representatives().filter(|few| !few.is_empty()) {
                Some(sources) => one_by_one(&problem, &*space, &sources, budget)?,
                None => {
                    drop(space);
                    all_at_once(&problem, budget)?
                }
            };
            let (mut report, distance) = (Report::new(true), found.lower_bound);
            found.diameter = stopped.is_none().then_some(distance);
            report.say(match stopped {
                None => format!(
                    "Diameter, over all pairs of {}: {distance}",
                    counted(grouped(found.states), "state")
                ),
                _ => format!("The search is incomplete. The diameter is at least {distance}."),
            });
            report.say_all(
                found
                    .witness
                    .iter()
                    .map(|Witness { from, to }| format!("  from  {from}\n  to    {to}")),
            );
            report.say_all(found.total_distance.iter().map(|total| match found.radius {
                Some(radius) => format!("Radius: {radius}. Total distance, over ordered pairs: {}", grouped(total)),
                None => format!("Some states cannot reach others. Total distance, over the ordered pairs that can: {}", grouped(total)),
            }));
            Ok(report.stopped(stopped).with(found))
        })
    }
}

/// A search from each of a few sources, on the fastest engine.
fn one_by_one(
    problem: &Problem,
    space: &dyn Space,
    sources: &[(Position, u64)],
    budget: &Budget,
) -> Result<Found, Error> {
    let nearest = Some(witness(problem, &sources[0].0, &sources[0].0));
    let mut found =
        DiameterAnswer { witness: nearest, sources: sources.len(), ..Default::default() };
    let (mut radius, mut total, mut shares) = (u64::MAX, BigUint::ZERO, 0);
    for (source, share) in sources {
        let layers =
            count_layers(space, std::slice::from_ref(source), budget, "try a smaller size")?.layers;
        found.states = found.states.max(layers.states());
        let depth = layers.counts.len() as u64 - 1;
        let sum: u128 =
            layers.counts.iter().zip(0..).map(|(&count, depth)| u128::from(count) * depth).sum();
        (radius, total, shares) =
            (radius.min(depth), total + BigUint::from(sum) * share, shares + share);
        if depth > found.lower_bound {
            found.lower_bound = depth;
            found.witness =
                layers.antipodes.first().map(|antipode| witness(problem, source, antipode));
        }
        if let End::Stopped(stop) = layers.end {
            return Ok((found, Some(stop.into())));
        }
    }
    (found.radius, found.total_distance) =
        (Some(radius), Some((total * found.states / shares).into()));
    Ok((found, None))
}

fn all_at_once(problem: &Problem, budget: &Budget) -> Result<Found, Error> {
    let whole = problem.explore(SWEEP_BYTES, budget, ADVICE)?;
    let sources = whole.nodes.sources();
    let farthest = whole.graph.weighted_diameter(&sources, budget);
    let [from, to] = [farthest.from, farthest.to].map(|node| whole.nodes.position(node));
    let found = DiameterAnswer {
        diameter: None,
        radius: (farthest.pairs == u128::from(whole.len()).pow(2))
            .then_some(farthest.radius.into()),
        total_distance: farthest.stopped.is_none().then(|| farthest.total.into()),
        lower_bound: farthest.distance.into(),
        witness: Some(witness(problem, &from, &to)),
        states: whole.len().into(),
        sources: sources.len(),
    };
    Ok((found, farthest.stopped.map(Error::from)))
}
