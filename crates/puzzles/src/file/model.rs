//! A file's puzzle as a model of pieces: for its group, and for IDA* with pattern databases.

use std::sync::Arc;
use std::time::Duration;

use antipode_groups::{
    LargeGroup, MAX_POINTS, Model, Permutation, Reachability, StabiliserChain, gathered,
    move_order, seeded,
};
use antipode_search::Budget;
use antipode_search::deepening::MoveOrder;
use antipode_search::pattern::Cache;
use num_bigint::BigUint;

use super::definition::{Definition, Move};
use super::generators::Generators;
use super::move_list;
use super::puzzle::{FilePuzzle, Parts};
use crate::messages::quoted;
use crate::optimal::{Optimal, Settings};
use crate::phases::Phased;
use crate::translated::Translation;
use crate::{Arrangement, Error, invalid, too_large, translated};

/// A group on so few points takes no time worth asking about.
const QUICK_POINTS: usize = 160;
/// What is spent on a group of more than 256 points, for an estimate.
const QUICK_TIME: Duration = Duration::from_millis(200);
const QUICK_BYTES: u64 = 16 << 20;

/// A colour is the kind of a piece, and which of its facets is on the point.
const FACETS: u32 = 128;

type MakeModel = fn(&[Vec<u16>], &[Permutation], &[u32]) -> Model;

impl FilePuzzle {
    /// The model of the file's own pieces. Seeds draw from it, so it must stay as it is.
    pub(super) fn model(&self, reference: &Arrangement) -> Model {
        self.model_by(Model::new, reference)
    }

    /// The same with stickers joined into pieces, which is faster to search.
    pub(super) fn joined_model(&self, reference: &Arrangement) -> Model {
        let is_free = self.0.definition.illegal.is_empty();
        self.model_by(if is_free { Model::with_stickers_joined } else { Model::new }, reference)
    }

    fn model_by(&self, make: MakeModel, reference: &Arrangement) -> Model {
        let (Definition { moduli, places, illegal, .. }, mut points) = (&self.0.definition, 0..);
        let pieces: Vec<_> =
            moduli.iter().map(|&twists| points.by_ref().take(twists.into()).collect()).collect();
        let mut model = make(&pieces, &self.0.generators.permutations, &self.colours(reference));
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
            reaches.insert(
                goal.clone(),
                Arc::new(Reachability::new(self.joined_model(goal), budget)?),
            );
        }
        Ok(reaches[goal].clone())
    }

    /// An upper bound on the positions, and whether it may be far from close.
    pub(super) fn log10_states_at_most(&self) -> (f64, bool) {
        *self.0.log10_states.get_or_init(|| {
            let (model, unlimited) = (self.joined_model(&self.solved()), Budget::unlimited());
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
        let (joined, drawn) = (self.reach(&self.solved(), budget)?, &self.0.drawn_from);
        if joined.model().has_joined_stickers() && drawn.get().is_none() {
            _ = drawn.set(Reachability::new(self.model(&self.solved()), budget)?);
        }
        let reach = drawn.get().unwrap_or(&joined);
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
        translated::optimal((self.joined_model(first), self.clone()), others, settings, budget)
    }

    /// A solver by a chain of subgroups. `chain` may name some of them by their generators, as in
    /// `U,D,R2,L2,F2,B2; U2,D2,R2,L2,F2,B2`.
    pub fn phases(
        &self,
        goal: &Arrangement,
        chain: Option<&str>,
        cache: &Cache,
        budget: &Budget,
    ) -> Result<Phased<Move>, Error> {
        let chain = self.read_chain(chain.unwrap_or_default())?;
        Phased::new((self.joined_model(goal), self.clone()), &chain, cache, budget)
    }

    /// Fails unless [`FilePuzzle::phases`] takes this puzzle, and can read this chain.
    pub fn check_phases(&self, chain: Option<&str>) -> Result<(), Error> {
        self.read_chain(chain.unwrap_or_default()).map(drop)
    }

    fn read_chain(&self, text: &str) -> Result<Vec<Vec<Vec<u16>>>, Error> {
        if self.has_illegal_positions() {
            invalid!(
                "with `Illegal` lines or a `Block` the moves make no group, which `phases` needs; try --solver ida"
            );
        }
        let Parts { definition, generators, .. } = &*self.0;
        let generator = |item: String| {
            let spelled = |step| match generators.spelled(definition, step) {
                Some(moves) => Ok(moves),
                None => invalid!("{} is not among the generators", quoted(&self.format_move(step))),
            };
            Ok(self
                .parse_moves(&item)?
                .into_iter()
                .map(spelled)
                .collect::<Result<Vec<_>, Error>>()?
                .concat())
        };
        let lists = text.split([';', '|', '\n']).filter(|list| !list.trim().is_empty());
        lists.map(|list| move_list::items(list).into_iter().map(generator).collect()).collect()
    }

    /// How often some moves must be repeated for the solved position to come back.
    pub fn order_of_moves(&self, moves: &[Move]) -> BigUint {
        let definition = &self.0.definition;
        let product = moves
            .iter()
            .fold(definition.identity(), |all, &step| all.then(&definition.permutation(step)));
        product.period(&self.colours(&self.solved()))
    }

    /// The same of any moves that lead to a position, unless identical pieces or hidden twists leave that open.
    pub fn order_of_position(&self, position: &Arrangement) -> Option<BigUint> {
        self.joined_model(&self.solved()).order_of(&self.colours(position))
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

    fn twins(&self, step: Move) -> &[Move] {
        let Generators { moves, twins, .. } = &self.0.generators;
        moves.iter().position(|&known| known == step).map_or(&[], |place| &twins[place])
    }

    fn effects(&self) -> Option<&[Permutation]> {
        Some(&self.0.generators.permutations)
    }
}
