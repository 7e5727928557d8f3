//! Rules that only move values about, as the permutation kernel takes them.

use antipode_groups::{
    Description, Generator, Label, MAX_SLOTS, Model, Permutation, PlanKind, classes, gathered,
    number_of,
};
use antipode_search::Budget;
use antipode_search::bfs::Refusal;

use super::rule::{Rule, Term};
use super::system::System;
use crate::Arrangement;
use crate::arrangement::Planned;

const MAX_SHUFFLES: usize = 2048;

pub(super) struct Shuffles {
    /// The different moves. Either all need the same value somewhere, the blank, or none needs any.
    generators: Vec<Generator>,
    /// The first rule that makes each of them.
    pub(super) rules: Vec<usize>,
    is_undirected: bool,
}

/// What a rule does, if it moves each term to one place and tests at most one value.
fn generator(rule: &Rule, sizes: &[u16]) -> Option<Generator> {
    let (mut permutation, mut needs) = (Permutation::identity(sizes.len()), None);
    for entry in &rule.entries {
        let mut ends = rule.entries.iter().filter(|other| other.after == entry.before);
        let end = ends.next().filter(|end| sizes[end.place] == sizes[entry.place])?;
        let is_plain = match entry.before {
            Term::Value(value) => needs.replace((entry.place as u8, value)).is_none(),
            Term::Variable(variable) => rule.ranges[usize::from(variable)] == sizes[entry.place],
        };
        let is_alone =
            rule.entries.iter().filter(|other| other.before == entry.before).count() == 1;
        if !is_plain || !is_alone || ends.next().is_some() {
            return None;
        }
        permutation[end.place] = entry.place as u16;
    }
    Some(Generator { permutation, needs })
}

pub(super) fn colours(state: &Arrangement) -> Vec<u32> {
    state.0.iter().map(|&value| value.into()).collect()
}

impl Shuffles {
    pub(super) fn of(system: &System) -> Option<Self> {
        let places = system.sizes.len();
        if places > MAX_SLOTS || system.rules.len() > MAX_SHUFFLES {
            return None;
        }
        let (mut generators, mut rules) = (Vec::<Generator>::new(), Vec::new());
        for (number, rule) in system.rules.iter().enumerate() {
            let new = generator(rule, &system.sizes)?;
            let is_known =
                |old: &Generator| old.permutation == new.permutation && old.needs == new.needs;
            if rule.writes().next().is_some() && !generators.iter().any(is_known) {
                generators.push(new);
                rules.push(number);
            }
        }
        let blank = |generator: &Generator| generator.needs.map(|(_, value)| value);
        let first = blank(generators.first()?);
        let is_undirected = system.is_undirected();
        let is_uniform = generators.iter().all(|generator| blank(generator) == first);
        is_uniform.then_some(Shuffles { generators, rules, is_undirected })
    }

    /// What each move does, unless they need a blank.
    pub(super) fn moves(&self) -> Option<Vec<Permutation>> {
        let free = |step: &Generator| step.needs.is_none().then(|| step.permutation.clone());
        self.generators.iter().map(free).collect()
    }

    /// Unless moves need a blank, the model of the states like this one.
    pub(super) fn model(&self, state: &Arrangement) -> Option<Model> {
        let places = Vec::from_iter((0..state.0.len() as u16).map(|place| vec![place]));
        Some(Model::with_stickers_joined(&places, &self.moves()?, &colours(state)))
    }

    /// The state of a model with these labels. What never moves is as in `like`.
    pub(super) fn state(model: &Model, like: &Arrangement, labels: &[u16]) -> Arrangement {
        let mut state = like.clone();
        model
            .colours(labels)
            .for_each(|(place, colour)| state.0[usize::from(place)] = colour as u8);
        state
    }

    pub(super) fn plan(&self, start: &Arrangement, kind: PlanKind, budget: &Budget) -> Planned<'_> {
        let Some(model) = self.model(start) else {
            return self.plan_with_blank(start, kind, budget);
        };
        let description = model.describe(kind.is_symmetric());
        let (plan, start) =
            (description.ok_or(Refusal::Unsupported)?.plan(kind, budget)?, start.clone());
        Ok(plan.map_antipodes(move |labels| {
            Shuffles::state(&model, &start, &Vec::from_iter(labels.into_iter().map(u16::from)))
        }))
    }

    fn plan_with_blank(&self, start: &Arrangement, kind: PlanKind, budget: &Budget) -> Planned<'_> {
        let links = self.generators.iter().flat_map(|step| step.permutation.links());
        let orbits = classes(start.0.len(), links);
        let is_blank =
            |&&value: &&u8| self.generators[0].needs.is_some_and(|needs| needs.1 == value);
        let (mut values, is_whole) = (Vec::new(), orbits.iter().all(|&orbit| orbit == orbits[0]));
        let labels: Vec<_> =
            start.0.iter().map(|&value| number_of(&mut values, value) as u8).collect();
        if !self.is_undirected || !is_whole || start.0.iter().filter(is_blank).count() != 1 {
            return Err(Refusal::Unsupported);
        }
        let generators = self.generators.iter().map(|Generator { permutation, needs }| Generator {
            permutation: permutation.clone(),
            needs: needs.map(|(place, value)| (place, number_of(&mut values, value) as u8)),
        });
        let description = Description {
            start: labels,
            generators: generators.collect(),
            labels: (0..values.len())
                .map(|kind| Label { orbit: 0, kind, facet: 0, period: 1 })
                .collect(),
            twists: vec![1],
            ..Description::default()
        };
        let plan = description.plan(kind, budget)?;
        Ok(plan.map_antipodes(move |labels| Arrangement::from_vec(gathered(&values, &labels))))
    }
}
