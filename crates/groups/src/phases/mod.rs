//! Short solutions of puzzles that are too large to solve optimally.
//!
//! The group is taken down a chain of subgroups, its [`levels`]. Each step has a table of [`macros`],
//! and a [`beam`] picks among them. Both grow by turns, for ever shorter [`words`].

mod beam;
mod levels;
mod macros;
mod words;

use antipode_search::{Budget, Stop};

use crate::large::LargeGroup;
use crate::model::Model;
use crate::permutation::Permutation;
use crate::reachability::Reachability;
use beam::Beam;
use levels::{Descent, salt};
use macros::{Macro, Segment};
use words::Alphabet;

/// The macros of all steps in the first round, and how many times more each round has.
const FIRST_MACROS: usize = 1 << 11;
const GROWTH: usize = 4;
/// Where it stops unless it is given time: after a second or so. Being a count, it is the same on any machine.
const USUAL_MACROS: usize = 1 << 15;
/// The positions that a beam goes through for each macro.
const POSITIONS_PER_MACRO: usize = 2;

/// Why there is no [`Phases`] for a model. A subgroup is given by its place in the chain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChainFault {
    /// It does not lie in the one before it.
    NotNested(usize),
    /// The step to it has more than so many cosets, even after its orbits are in place.
    TooLarge(usize, usize),
    /// A limit.
    Stopped(Stop),
}

impl From<Stop> for ChainFault {
    fn from(stop: Stop) -> Self {
        ChainFault::Stopped(stop)
    }
}

/// A solver towards a model's reference state. It keeps its tables from position to position.
pub struct Phases {
    model: Model,
    alphabet: Alphabet,
    segments: Vec<Segment>,
    /// If identical pieces are told apart, the group must say which is which.
    reach: Option<Reachability>,
    /// The macros that the tables were last filled for.
    macros: usize,
}

impl Phases {
    /// Chooses the steps. They pass through each subgroup of `chain`, which is given by its generators,
    /// each a list of the model's moves; after it, only those are used. Every move must be legal everywhere.
    pub fn new(model: Model, chain: &[Vec<Vec<u16>>], budget: &Budget) -> Result<Self, ChainFault> {
        let (points, alphabet) = (model.points(), Alphabet::new(&model.moves, budget)?);
        let all = Vec::from_iter((0..model.moves.len() as u16).map(|step| vec![step]));
        let product = |moves: &Vec<u16>| {
            let then = |all: Permutation, &step: &u16| all.then(&model.moves[usize::from(step)]);
            let effect = moves.iter().fold(Permutation::identity(points), then);
            Macro::new(effect, alphabet.word(moves), &alphabet)
        };
        let groups = Vec::from_iter([&all].into_iter().chain(chain).map(|generators| {
            Vec::from_iter(generators.iter().map(product).filter(|one| !one.word.is_empty()))
        }));
        let effects =
            |number: usize| Vec::from_iter(groups[number].iter().map(|one| one.ways[0].clone()));
        let (mut segments, mut tells_twins) = (Vec::new(), false);
        for number in (0..groups.len()).filter(|_| points > 0) {
            let descent = if number == chain.len() {
                Descent::to_goal(&model.reference, &effects(number), budget)?
            } else {
                let (outer, inner) = (effects(number), effects(number + 1));
                let group = LargeGroup::new(points, &outer, budget)?;
                if !inner.iter().all(|step| group.contains(step)) {
                    return Err(ChainFault::NotNested(number));
                }
                Descent::to_subgroup(points, [&outer, &inner], budget)?
                    .ok_or(ChainFault::TooLarge(number, levels::MAX_COSETS))?
            };
            tells_twins |= descent.tells_twins && model.labels.len() < points;
            segments.push(Segment::new(groups[number].clone(), descent.levels));
        }
        let reach = tells_twins.then(|| Reachability::new(model.clone(), budget)).transpose()?;
        Ok(Phases { model, alphabet, segments, reach, macros: 0 })
    }

    /// The cosets of each step.
    pub fn steps(&self) -> Vec<usize> {
        self.segments
            .iter()
            .flat_map(|segment| &segment.steps)
            .map(|step| step.cells.len())
            .collect()
    }

    /// The bytes of its tables.
    pub fn table_bytes(&self) -> u64 {
        self.segments.iter().map(|segment| segment.bytes).sum()
    }

    /// Fills the tables for so many macros, unless they would gain nothing or take too much memory.
    /// Returns whether they have changed.
    fn grow(&mut self, macros: usize, budget: &Budget) -> Result<bool, Stop> {
        let (steps, bytes) = (self.steps(), self.table_bytes());
        let least = (steps.iter().sum::<usize>() * (4 * self.model.points() + 240)) as u64;
        budget.check_memory(least)?;
        let fits =
            bytes.saturating_mul(GROWTH as u64) <= budget.table_memory().min(budget.memory() / 2);
        let gains = fits && self.segments.iter().any(Segment::is_crowded);
        if self.macros > 0 && (macros <= self.macros || !gains) {
            return Ok(false);
        }
        for number in 0..self.segments.len() {
            let others = self.table_bytes() - self.segments[number].bytes;
            self.segments[number].grow(
                macros / steps.len().max(1),
                &self.alphabet,
                &budget.less(others),
            )?;
        }
        self.macros = macros;
        Ok(true)
    }

    /// The moves of a solution of the state with these colours, which moves must connect with the goal.
    /// `None` if the group cannot tell how. If it `takes_all_time`, it goes on until the budget ends or
    /// nothing more can be gained. A limit is an error only if it comes before any solution.
    pub fn solve(
        &mut self,
        colours: &[u32],
        takes_all_time: bool,
        budget: &Budget,
    ) -> Result<Option<Vec<u16>>, Stop> {
        let state = self.model.state(colours);
        let start = state.and_then(|state| match &self.reach {
            Some(reach) => reach.way_home(&state),
            None => self.model.matching(&state),
        });
        let Some(start) = start else { return Ok(None) };
        // A small puzzle has little to gain.
        let states: f64 = self.steps().into_iter().map(|cells| cells as f64).product();
        let enough = (16.0 * states.sqrt()) as usize;
        let (mut best, mut macros): (Option<Vec<u16>>, _) = (None, FIRST_MACROS);
        loop {
            let (moves, may_gain) = match self.round(&start, macros, budget) {
                Ok(found) => found,
                Err(stop) => return best.map(Some).ok_or(stop),
            };
            best = best.into_iter().chain([moves]).min_by_key(Vec::len);
            macros *= GROWTH;
            let most = if takes_all_time {
                enough.saturating_mul(GROWTH)
            } else {
                enough.min(USUAL_MACROS)
            };
            if !may_gain || macros > most || best.as_ref().is_some_and(|moves| moves.len() <= 1) {
                return Ok(best);
            }
        }
    }

    /// A solution, and whether a larger round could find another.
    fn round(
        &mut self,
        start: &Permutation,
        macros: usize,
        budget: &Budget,
    ) -> Result<(Vec<u16>, bool), Stop> {
        let has_grown = self.grow(macros, budget)? || macros < self.macros;
        let weight = |(&label, point)| salt(if self.reach.is_some() { point } else { label }) | 1;
        let beam = Beam {
            steps: self.segments.iter().flat_map(|segment| &segment.steps).collect(),
            alphabet: &self.alphabet,
            weights: self.model.reference.iter().zip(0..).map(weight).collect(),
        };
        let wanted = (POSITIONS_PER_MACRO * macros).div_ceil(beam.steps.len().max(1));
        let room = (budget.less(self.table_bytes()).memory() / 2 / beam.bytes_each()) as usize;
        let (word, is_whole) = beam.search(start, wanted.min(room).max(1), budget)?;
        budget.check_memory(64 * u64::from(self.alphabet.total(&word)))?;
        Ok((self.alphabet.moves(&word), has_grown || (!is_whole && wanted < room)))
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::SliceRandom;

    use super::*;
    use crate::seeded;

    /// Random generators, each on a few neighbouring points, with random colours and metrics.
    #[test]
    fn it_solves_random_puzzles_whatever_their_colours() {
        let budget = Budget::unlimited().with_memory(4 << 20);
        for seed in 0..60 {
            let rng = &mut seeded(seed);
            let (points, colours) = (rng.random_range(4..22), rng.random_range(2..30));
            let mut moves = Vec::new();
            for _ in 0..rng.random_range(1..7) {
                let (mut step, first) =
                    (Permutation::identity(points), rng.random_range(0..points));
                step[first.saturating_sub(3)..points.min(first + 4)].shuffle(rng);
                moves.extend([step.inverse(), step].into_iter().skip(seed as usize % 2));
            }
            let goal = Vec::from_iter((0..points as u32).map(|point| point % colours));
            let pieces = Vec::from_iter((0..points as u16).map(|point| vec![point]));
            let chain = Vec::from_iter(
                (seed % 3 == 0).then(|| vec![vec![0, 0], vec![moves.len() as u16 - 1]]),
            );
            let mut solver = match Phases::new(Model::new(&pieces, &moves, &goal), &chain, &budget)
            {
                Err(ChainFault::TooLarge(..)) => continue,
                solver => solver.unwrap(),
            };
            let start = (0..500).fold(goal.clone(), |state, _| {
                moves[rng.random_range(0..moves.len())].apply(&state)
            });
            let path = solver.solve(&start, false, &budget).unwrap().unwrap();
            assert_eq!(
                path.iter().fold(start, |state, &step| moves[usize::from(step)].apply(&state)),
                goal,
                "{seed}"
            );
        }
    }
}
