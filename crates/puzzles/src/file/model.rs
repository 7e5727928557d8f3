//! A file's puzzle as a model of pieces: for its group, and for IDA* with pattern databases.

use std::sync::Arc;
use std::time::Duration;

use antipode_groups::{
    LargeGroup, MAX_POINTS, Model, Reachability, StabiliserChain, gathered, move_order, seeded,
};
use antipode_search::Budget;
use antipode_search::deepening::MoveOrder;
use num_bigint::BigUint;

use super::definition::{Definition, Move};
use super::puzzle::FilePuzzle;
use crate::optimal::{Optimal, Settings};
use crate::translated::Translation;
use crate::{Arrangement, Error, invalid, too_large, translated};

/// A group on so few points takes no time worth asking about.
const QUICK_POINTS: usize = 160;
/// What is spent on a group of more than 256 points, for an estimate.
const QUICK_TIME: Duration = Duration::from_millis(200);
const QUICK_BYTES: u64 = 16 << 20;

/// A colour is the kind of a piece, and which of its facets is on the point.
const FACETS: u32 = 128;

impl FilePuzzle {
    pub(super) fn model(&self, reference: &Arrangement) -> Model {
        let (Definition { moduli, places, illegal, .. }, mut points) = (&self.0.definition, 0..);
        let pieces: Vec<_> =
            moduli.iter().map(|&twists| points.by_ref().take(twists.into()).collect()).collect();
        let moves = &self.0.generators.permutations;
        let mut model = Model::new(&pieces, moves, &self.colours(reference));
        model.is_large = self.0.definition.kinds.is_wide;
        if !illegal.is_empty() {
            model.forbid(&|point, colour| {
                illegal.contains(&(places[usize::from(point)].0, (colour / FACETS) as u8))
            });
        }
        model
    }

    /// The position with these labels, in the model that was made for `start`.
    pub(super) fn position(
        &self,
        model: &Model,
        start: &Arrangement,
        labels: &[u16],
    ) -> Arrangement {
        let (definition, mut position) = (&self.0.definition, start.clone());
        for (point, colour) in model.colours(labels) {
            let (slot, place) = definition.places[usize::from(point)];
            let twist = (colour % FACETS) as u8 + definition.moduli[slot] - place;
            definition.kinds.put(&mut position, slot, (colour / FACETS) as usize, twist);
        }
        position
    }

    fn reach(&self, goal: &Arrangement, budget: &Budget) -> Result<Arc<Reachability>, Error> {
        let mut reaches = self.0.reaches.lock().expect("no holder panics");
        if !reaches.contains_key(goal) {
            reaches.insert(goal.clone(), Arc::new(Reachability::new(self.model(goal), budget)?));
        }
        Ok(reaches[goal].clone())
    }

    /// An upper bound on the positions, and whether it may be far from close.
    pub(super) fn log10_states_at_most(&self) -> (f64, bool) {
        *self.0.log10_states.get_or_init(|| {
            let (model, unlimited) = (self.model(&self.solved()), Budget::unlimited());
            let budget = match model.is_large {
                true => Some(unlimited.with_time_limit(QUICK_TIME).with_memory(QUICK_BYTES)),
                false => (model.points() <= QUICK_POINTS).then_some(unlimited),
            };
            let reach = budget.and_then(|budget| self.reach(&self.solved(), &budget).ok());
            reach.map_or_else(
                || (model.log10_arrangements(), model.is_large),
                |reach| (reach.log10_states(), false),
            )
        })
    }

    /// The order of the group that the generators generate, by Schreier–Sims.
    pub fn group_order(&self, budget: &Budget) -> Result<BigUint, Error> {
        let (points, moves) = (self.0.definition.places.len(), &self.0.generators.permutations);
        Ok(match self.0.definition.kinds.is_wide {
            true => LargeGroup::new(points, moves, budget)?.order(),
            false => StabiliserChain::new(points, moves, budget)?.order(),
        })
    }

    /// The number of positions that moves reach from the solved one, where the group tells it.
    /// That is always so if all pieces and twists differ, and never if some positions are illegal.
    pub fn position_count(&self, budget: &Budget) -> Result<Option<BigUint>, Error> {
        let reach = (!self.has_illegal_positions()).then(|| self.reach(&self.solved(), budget));
        Ok(reach.transpose()?.and_then(|reach| reach.states()))
    }

    /// A length that some position needs: there are too few shorter sequences, even counting those
    /// with plainly the same effect once. `None` where [`FilePuzzle::position_count`] is.
    pub fn counting_bound(&self, budget: &Budget) -> Result<Option<u64>, Error> {
        let Some(positions) = self.position_count(budget)? else { return Ok(None) };
        let model = self.model(&self.solved());
        let order = move_order(model.points(), &model.moves, true);
        let mut ending_in = vec![BigUint::ZERO; order.states() as usize];
        ending_in[MoveOrder::START as usize] = 1_u8.into();
        let (mut sequences, mut length) = (BigUint::from(1_u8), 0);
        while sequences < positions {
            budget.check()?;
            let mut longer = vec![BigUint::ZERO; ending_in.len()];
            for (count, state) in ending_in.iter().zip(0..) {
                order.following(state).iter().for_each(|step| longer[step.1 as usize] += count);
            }
            sequences += longer.iter().sum::<BigUint>();
            (ending_in, length) = (longer, length + 1);
        }
        Ok(Some(length))
    }

    /// Whether moves lead from one position to the other. `None` if the group leaves that open: as
    /// it often does if some positions are illegal, and rarely if pieces are identical.
    pub fn connects(
        &self,
        from: &Arrangement,
        to: &Arrangement,
        budget: &Budget,
    ) -> Result<Option<bool>, Error> {
        if from == to {
            return Ok(Some(true));
        } else if self.is_confined([from, to], budget)? {
            return Ok(Some(false));
        }
        let connects = self.reach(to, budget)?.connects(&self.colours(from));
        Ok(connects.filter(|&connects| !connects || !self.has_illegal_positions()))
    }

    /// A uniformly random position of those that moves reach from the solved one.
    pub fn random_position(&self, seed: u64, budget: &Budget) -> Result<Arrangement, Error> {
        if self.has_illegal_positions() {
            invalid!(
                "the group cannot draw a uniformly random position of a puzzle with `Illegal` lines or a `Block`; give a scramble"
            );
        }
        let reach = self.reach(&self.solved(), budget)?;
        Ok(self.position(reach.model(), &self.solved(), &reach.random(&mut seeded(seed))))
    }

    /// A solver by IDA* with pattern databases, towards the nearest of some goals. Moves must
    /// connect the goals with one another, and there must be at least one.
    pub fn optimal(
        &self,
        goals: &[Arrangement],
        settings: Settings,
        budget: &Budget,
    ) -> Result<Optimal<Arrangement, Move>, Error> {
        let Some((first, others)) = goals.split_first() else { invalid!("there is no goal") };
        if self.is_bandaged() || self.0.definition.places.len() > MAX_POINTS {
            too_large!("pattern databases take no `Block`, and at most {MAX_POINTS} points");
        }
        translated::optimal((self.model(first), self.clone()), others, settings, budget)
    }
}

impl Translation for FilePuzzle {
    type Move = Move;

    fn colours(&self, position: &Arrangement) -> Vec<u32> {
        let kinds = &self.0.definition.kinds;
        let colour = |&(slot, place): &(usize, u8)| {
            let facet = (kinds.twist(position, slot) + place) % kinds.piece(position, slot).1;
            kinds.number(position, slot) as u32 * FACETS + u32::from(facet)
        };
        self.0.definition.places.iter().map(colour).collect()
    }

    fn moves(&self, _: &Arrangement, path: Vec<u16>) -> Vec<Move> {
        gathered(&self.0.generators.moves, &path)
    }
}
