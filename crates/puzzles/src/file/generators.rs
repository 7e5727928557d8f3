//! The moves of a search: chosen named moves, and those of their powers that the metric counts as one.

use std::collections::HashMap;

use antipode_groups::Permutation;

use super::bandages::Touched;
use super::definition::{Definition, Move, Role};
use super::kinds::Change;
use crate::{Error, invalid, too_large};

const MAX_MOVES: usize = 2048;
const MAX_ENTRIES: usize = 1 << 25;

/// What counts as one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// Any power of a generator.
    Half,
    /// A generator or its inverse.
    Quarter,
    /// A generator only, so that the graph may be directed.
    Forward,
}

#[derive(Default)]
pub(super) struct Generators {
    /// Each with a different effect, which is never none.
    pub(super) moves: Vec<Move>,
    /// For each, the powers of other generators that have its effect.
    pub(super) twins: Vec<Vec<Move>>,
    pub(super) permutations: Vec<Permutation>,
    /// What each changes, and what its inverse does.
    pub(super) changes: Vec<[Vec<Change>; 2]>,
    pub(super) touched: Vec<Touched>,
    pub(super) is_undirected: bool,
    /// The place of each effect.
    known: HashMap<Permutation, usize>,
    pub(super) chosen: Vec<Move>,
    /// The metric that the user asked for.
    pub(super) asked: Option<Metric>,
    is_forward: bool,
}

impl Generators {
    pub(super) fn new(
        definition: &Definition,
        list: Option<Vec<Move>>,
        asked: Option<Metric>,
    ) -> Result<Self, Error> {
        let usual = if definition.is_cycle_notation { Metric::Quarter } else { Metric::Half };
        let metric = asked.unwrap_or(usual);
        let bases = (0..definition.named.len())
            .filter(|&base| definition.named[base].role == Role::Generator);
        let chosen =
            list.clone().unwrap_or_else(|| bases.map(|base| Move { base, power: 1 }).collect());
        match list {
            _ if !chosen.is_empty() => {}
            Some(_) => invalid!("the list of moves is empty"),
            None => invalid!(
                "the file has no move but rotations, which are those named x, y, z, or in capitals and then v; list the generators"
            ),
        }
        let mut generators = Generators::default();
        for &generator in &chosen {
            let order = definition.permutation(generator).order().unwrap_or(i64::MAX);
            let powers: Vec<i64> = match metric {
                Metric::Half => (1..order.min(MAX_MOVES as i64 + 2))
                    .map(|j| if j <= order - j { j } else { j - order })
                    .collect(),
                Metric::Quarter => vec![1, -1],
                Metric::Forward => vec![1],
            };
            for power in powers {
                let power = generator.power.saturating_mul(power);
                generators.add(definition, Move { power, ..generator })?;
            }
        }
        let is_undirected =
            generators.known.keys().all(|p| generators.known.contains_key(&p.inverse()));
        Ok(Generators {
            is_undirected,
            chosen,
            asked,
            is_forward: metric == Metric::Forward,
            ..generators
        })
    }

    fn add(&mut self, definition: &Definition, step: Move) -> Result<(), Error> {
        let effect = definition.permutation(step);
        if effect == definition.identity() {
            return Ok(());
        } else if let Some(&place) = self.known.get(&effect) {
            let is_new = self.twins[place]
                .iter()
                .chain([&self.moves[place]])
                .all(|other| other.base != step.base);
            if is_new && definition.touched(step) == self.touched[place] {
                self.twins[place].push(step);
            }
            return Ok(());
        } else if self.moves.len() == MAX_MOVES || self.moves.len() * effect.len() > MAX_ENTRIES {
            too_large!(
                "the generators and their powers are past the limit of {MAX_MOVES} moves, or of {MAX_ENTRIES} moves times points; list fewer, or use the quarter metric"
            );
        }
        self.changes.push([&effect, &effect.inverse()].map(|way| definition.changes(way)));
        self.touched.push(definition.touched(step));
        self.known.insert(effect.clone(), self.moves.len());
        self.twins.push(Vec::new());
        self.permutations.push(effect);
        self.moves.push(step);
        Ok(())
    }

    /// The fewest moves that make a power of a generator, by their places.
    pub(super) fn spelled(&self, definition: &Definition, step: Move) -> Option<Vec<u16>> {
        let (effect, cost) = (definition.permutation(step), self.cost(definition, step)?);
        let makes = |&place: &usize| self.permutations[place].power(cost as i64) == effect;
        let place =
            self.known.get(&effect).copied().or_else(|| (0..self.moves.len()).find(makes))?;
        (cost <= MAX_MOVES as u64 * MAX_MOVES as u64).then(|| vec![place as u16; cost as usize])
    }

    pub(super) fn cost(&self, definition: &Definition, step: Move) -> Option<u64> {
        let effect = definition.permutation(step);
        if self.known.contains_key(&effect) {
            return Some(1);
        } else if effect == definition.identity() {
            return Some(0);
        }
        let cost = |generator: &Move| {
            let times = step.power.checked_div(generator.power);
            let times = times.filter(|times| times * generator.power == step.power)?;
            match definition.permutation(*generator).order() {
                Some(order) if self.is_forward => Some(times.rem_euclid(order)),
                Some(order) => Some(times.rem_euclid(order).min((-times).rem_euclid(order))),
                None => (times > 0 || !self.is_forward).then_some(times.abs()),
            }
        };
        let alike = self.chosen.iter().filter(|generator| generator.base == step.base);
        alike.filter_map(cost).min().map(|cost| cost as u64)
    }
}
