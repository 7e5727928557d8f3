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
    /// The sets of places that every move keeps together, as it does the stickers of one piece.
    pieces: Vec<Vec<u16>>,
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

/// The places that are moved by the same moves, if those are kept together, and else each alone.
fn pieces(places: usize, moves: &[Permutation]) -> Vec<Vec<u16>> {
    let (mut signatures, mut pieces) = (Vec::new(), Vec::<Vec<u16>>::new());
    let mut piece_of = Vec::new();
    for place in 0..places as u16 {
        let signature = Vec::from_iter(moves.iter().map(|step| step[usize::from(place)] != place));
        piece_of.push(number_of(&mut signatures, signature));
        pieces.resize(signatures.len(), Vec::new());
        pieces[piece_of[usize::from(place)]].push(place);
    }
    let keeps = |step: &Permutation, piece: &Vec<u16>| {
        let image = gathered(&piece_of, &gathered(step, piece));
        image.iter().all(|&other| other == image[0]) && pieces[image[0]].len() == piece.len()
    };
    // A piece of more than three places could turn in ways that are no powers of one turn.
    let is_sound =
        |piece: &Vec<u16>| piece.len() <= 3 && moves.iter().all(|step| keeps(step, piece));
    if pieces.iter().all(is_sound) && !has_mirror(&pieces, moves) { pieces } else { singly(places) }
}

/// Whether moves can bring a piece of three places back with two of them swapped.
fn has_mirror(pieces: &[Vec<u16>], moves: &[Permutation]) -> bool {
    let triples: Vec<_> = pieces.iter().filter(|piece| piece.len() == 3).collect();
    let hand = |piece: &[u16]| {
        let number = triples.iter().position(|triple| triple.contains(&piece[0]));
        2 * number.expect("moves keep pieces whole") + usize::from(antipode_groups::is_odd(piece))
    };
    let images = triples
        .iter()
        .flat_map(|piece| moves.iter().map(|step| [hand(piece), hand(&gathered(step, piece))]));
    let class_of = classes(2 * triples.len(), images.flat_map(|[a, b]| [(a, b), (a ^ 1, b ^ 1)]));
    class_of.chunks(2).any(|hands| hands[0] == hands[1])
}

fn singly(places: usize) -> Vec<Vec<u16>> {
    (0..places as u16).map(|place| vec![place]).collect()
}

/// For each place its value, and above that the values of its whole piece.
pub(super) fn colours(pieces: &[Vec<u16>], state: &Arrangement) -> Vec<u32> {
    let mut colours = vec![0; state.0.len()];
    for piece in pieces {
        let mut values = gathered(&state.0, piece);
        values.sort_unstable();
        let kind = values.into_iter().fold(0, |kind, value| kind << 8 | u32::from(value));
        for place in piece.iter().map(|&place| usize::from(place)) {
            colours[place] = kind << 8 | u32::from(state.0[place]);
        }
    }
    colours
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
        let moves: Vec<_> = generators.iter().map(|step| step.permutation.clone()).collect();
        let (pieces, is_undirected) = (pieces(places, &moves), system.is_undirected());
        let is_uniform = generators.iter().all(|generator| blank(generator) == first);
        is_uniform.then_some(Shuffles { generators, rules, is_undirected, pieces })
    }

    /// What each move does, unless they need a blank.
    pub(super) fn moves(&self) -> Option<Vec<Permutation>> {
        let free = |step: &Generator| step.needs.is_none().then(|| step.permutation.clone());
        self.generators.iter().map(free).collect()
    }

    /// Unless moves need a blank: the model of the states like this one, and its pieces.
    pub(super) fn model(&self, state: &Arrangement) -> Option<(Model, Vec<Vec<u16>>)> {
        let moves = self.moves()?;
        // A model needs to tell each facet of a piece from the others, and from those of its mirror image.
        let colour_of = colours(&self.pieces, state);
        let facets = self.pieces.iter().flat_map(|piece| {
            piece.iter().map(|&place| (piece.len(), colour_of[usize::from(place)]))
        });
        let mut all = Vec::from_iter(facets);
        all.sort_unstable();
        let is_told_apart = all.windows(2).all(|pair| pair[0] != pair[1]);
        let pieces = if is_told_apart { self.pieces.clone() } else { singly(state.0.len()) };
        Some((Model::new(&pieces, &moves, &colours(&pieces, state)), pieces))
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
        let Some((model, _)) = self.model(start) else {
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
