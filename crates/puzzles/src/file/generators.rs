//! The moves of a search: chosen named moves, and those of their powers that the metric counts as one.

use std::collections::HashMap;

use super::Move;
use super::definition::{Definition, Role};
use super::transformation::Transformation;
use crate::Error;
use crate::arrangement::list_items;
use crate::error::invalid;

const MAX_MOVES: usize = 2048;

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

pub(super) struct Generators {
    /// Each with a different effect, which is never none.
    pub(super) moves: Vec<(Move, Transformation)>,
    pub(super) inverses: Vec<Transformation>,
    pub(super) is_undirected: bool,
    /// The most slots that one move changes.
    pub(super) most_changed: usize,
    numbers: HashMap<Transformation, usize>,
    chosen: Vec<Move>,
    metric: Metric,
}

impl Generators {
    pub(super) fn new(
        definition: &Definition,
        list: Option<&str>,
        metric: Option<Metric>,
    ) -> Result<Self, Error> {
        let metric = metric.unwrap_or(if definition.is_cycle_notation {
            Metric::Quarter
        } else {
            Metric::Half
        });
        let bases = (0..definition.named.len())
            .filter(|&base| definition.named[base].role == Role::Generator);
        let chosen: Vec<Move> = match list {
            Some(list) => list_items(list)
                .map(|word| definition.parse_move(word))
                .collect::<Result<_, _>>()?,
            None => bases.map(|base| Move { base, power: 1 }).collect(),
        };
        match list {
            _ if !chosen.is_empty() => {}
            Some(_) => invalid!("the list of moves is empty"),
            None => invalid!(
                "the file has no move but rotations, which are those named x, y, z, or in capitals and then v; list the generators"
            ),
        }
        let mut generators = Generators {
            moves: vec![],
            inverses: vec![],
            is_undirected: false,
            most_changed: 0,
            numbers: HashMap::new(),
            chosen: chosen.clone(),
            metric,
        };
        for generator in chosen {
            let order =
                definition.transformation(generator).order(&definition.moduli).unwrap_or(i64::MAX);
            let powers: Vec<i64> = match metric {
                Metric::Half => (1..order.min(MAX_MOVES as i64 + 2))
                    .map(|j| if j <= order - j { j } else { j - order })
                    .collect(),
                Metric::Quarter => vec![1, -1],
                Metric::Forward => vec![1],
            };
            for power in powers {
                generators.add(
                    definition,
                    Move { power: generator.power.saturating_mul(power), ..generator },
                )?;
            }
        }
        generators.is_undirected =
            generators.inverses.iter().all(|inverse| generators.numbers.contains_key(inverse));
        Ok(generators)
    }

    fn add(&mut self, definition: &Definition, step: Move) -> Result<(), Error> {
        let effect = definition.transformation(step);
        if self.numbers.contains_key(&effect)
            || effect == Transformation::identity(definition.moduli.len())
        {
            return Ok(());
        } else if self.moves.len() == MAX_MOVES {
            return Err(Error::TooLarge(format!(
                "the generators and their powers are past the limit of {MAX_MOVES} moves; list fewer, or use the quarter metric"
            )));
        }
        let is_changed =
            |&slot: &usize| usize::from(effect.sources[slot]) != slot || effect.twists[slot] != 0;
        self.most_changed =
            self.most_changed.max((0..effect.sources.len()).filter(is_changed).count());
        self.numbers.insert(effect.clone(), self.moves.len());
        self.inverses.push(effect.inverse(&definition.moduli));
        self.moves.push((step, effect));
        Ok(())
    }

    pub(super) fn cost(&self, definition: &Definition, step: Move) -> Option<u64> {
        let effect = definition.transformation(step);
        if self.numbers.contains_key(&effect) {
            return Some(1);
        } else if effect == Transformation::identity(definition.moduli.len()) {
            return Some(0);
        }
        let cost = |generator: &Move| {
            let times = step
                .power
                .checked_div(generator.power)
                .filter(|times| times * generator.power == step.power)?;
            match (definition.transformation(*generator).order(&definition.moduli), self.metric) {
                (Some(order), Metric::Forward) => Some(times.rem_euclid(order)),
                (Some(order), _) => Some(times.rem_euclid(order).min((-times).rem_euclid(order))),
                (None, metric) => (times > 0 || metric != Metric::Forward).then_some(times.abs()),
            }
        };
        self.chosen
            .iter()
            .filter(|generator| generator.base == step.base)
            .filter_map(cost)
            .min()
            .map(|cost| cost as u64)
    }
}
