//! What a task will take, as far as that can be told without doing it.

use std::time::Duration;

use antipode_search::Budget;
use antipode_search::bfs::{self, Engine, Options, Refusal, Tiered};

use super::Task;
use crate::family::Instance;
use crate::limits::{format_bytes, format_resident, resident};
use crate::subject::Subject;

/// Setting up a block search can take longer than a listing should.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct Estimate {
    /// An upper bound on the states of the puzzle.
    pub(crate) log10_states: Option<f64>,
    pub(crate) memory: Option<String>,
    pub(crate) fits: Option<bool>,
}

fn of_puzzle<S: Subject>(subject: &S, task: &Task, budget: &Budget) -> Estimate {
    let Ok((graph, bytes)) = subject.graph(budget) else { return Estimate::default() };
    let log10_states = graph.log10_states();
    let per_state =
        |extra: usize| log10_states + (super::explored_bytes(&graph, extra) as f64).log10();
    let log10_bytes = match task {
        Task::Bfs(task) if task.counts_every_state_in_bits() => {
            let mut options: Options = task.options();
            (options.engine, options.max_depth) = (options.engine.or(Some(Engine::Block)), Some(0));
            match bfs::auto(&graph, &subject.state(&graph, &subject.origin()), options, budget) {
                Ok(census) => census.estimated_memory.map(|own| ((own + bytes) as f64).log10()),
                Err(Refusal::Memory { log10_bytes }) => Some(log10_bytes),
                Err(_) => None,
            }
        }
        Task::Diameter(_) if subject.representatives(&graph).is_none() => {
            Some(per_state(super::diameter::SWEEP_BYTES))
        }
        Task::Compare(task) if task.is_exhaustive() => Some(per_state(super::compare::SWEEP_BYTES)),
        _ => None,
    };
    let at_most = || format!("at most {}", format_bytes(resident(budget.memory()) as f64));
    Estimate {
        log10_states: Some(log10_states),
        memory: Some(log10_bytes.map_or_else(at_most, format_resident)),
        fits: log10_bytes.map(|log10| log10 <= (budget.memory() as f64).log10()),
    }
}

impl Task {
    pub(crate) fn estimate(&self, budget: &Budget) -> Estimate {
        let puzzle = match self {
            Task::Bfs(task) => &task.puzzle,
            Task::Diameter(task) => &task.puzzle,
            Task::Solve(task) => &task.puzzle,
            Task::Compare(task) => &task.puzzle,
            _ => return Estimate::default(),
        };
        let budget = &budget.clone().with_time_limit(PATIENCE);
        match puzzle.load(budget) {
            Ok(Instance::Hanoi(hanoi)) => of_puzzle(&hanoi, self, budget),
            Ok(Instance::Cuboid(cuboid)) => of_puzzle(&cuboid, self, budget),
            Ok(Instance::Tiles(tiles)) => of_puzzle(&tiles, self, budget),
            Ok(Instance::Pancakes(pancakes)) => of_puzzle(&pancakes, self, budget),
            Ok(Instance::File(puzzle)) => of_puzzle(&puzzle, self, budget),
            Ok(Instance::Game(_)) | Err(_) => Estimate::default(),
        }
    }
}
