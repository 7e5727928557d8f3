//! The ways to cut a system into patterns, among which trials choose.
//!
//! A scheme lists *units*, which are places or values. Each pattern sees the shared units and a run of
//! the others. Where patterns are added up, each rule is paid for by the one that owns what it moves.

use super::abstraction::{Abstraction, Pattern, Share};
use super::numbering::factors;
use super::rule::{Rule, Term};
use super::system::System;

/// The most patterns that are added up, and the most of which the greatest is taken.
const MAX_ADDED: usize = 12;
const MAX_COMPARED: usize = 2;

#[derive(Clone, PartialEq)]
pub(super) struct Scheme {
    pub(super) is_by_places: bool,
    pub(super) is_additive: bool,
    /// The unit of each value of each place.
    unit_of: Vec<Vec<usize>>,
    /// The units that are not shared, in the order in which patterns take them.
    order: Vec<usize>,
}

/// The units that are mentioned at least twice as often as the middle one.
fn much_mentioned(mentions: &[usize]) -> Vec<bool> {
    let mut sorted = mentions.to_vec();
    sorted.sort_unstable();
    mentions.iter().map(|&count| count > 0 && count >= 2 * sorted[(sorted.len() - 1) / 2]).collect()
}

pub(super) fn all(system: &System) -> Vec<Scheme> {
    let (mut schemes, places) = (Vec::new(), system.sizes.len());
    let entries = || system.rules.iter().flat_map(|rule| &rule.entries);
    let mut add = |is_by_places, unit_of: &Vec<Vec<usize>>, is_shared: Vec<bool>| {
        let forward: Vec<_> = (0..is_shared.len()).filter(|&unit| !is_shared[unit]).collect();
        for order in [forward.iter().rev().copied().collect(), forward] {
            for is_additive in [true, false] {
                let scheme = Scheme {
                    is_by_places,
                    is_additive,
                    unit_of: unit_of.clone(),
                    order: Vec::clone(&order),
                };
                if !order.is_empty() && !schemes.contains(&scheme) {
                    schemes.push(scheme);
                }
            }
        }
    };

    let small = |factor: Vec<usize>| match 2 * factor.len() <= places {
        true => vec![factor],
        false => factor.into_iter().map(|place| vec![place]).collect(),
    };
    let units: Vec<_> = factors(places, &system.rules).into_iter().flat_map(small).collect();
    let mut unit_of = vec![Vec::new(); places];
    for (unit, members) in units.iter().enumerate() {
        members.iter().for_each(|&place| unit_of[place] = vec![unit; system.sizes[place].into()]);
    }
    let (mut mentions, mut is_open) = (vec![0; units.len()], vec![true; units.len()]);
    entries().for_each(|entry| mentions[unit_of[entry.place][0]] += 1);
    for entry in system.goals.iter().flat_map(|goal| &goal.entries) {
        is_open[unit_of[entry.place][0]] &= !matches!(entry.after, Term::Value(_));
    }
    // What the goals leave open can still stand in the way. It is shared, or comes last.
    add(true, &unit_of, vec![false; units.len()]);
    add(true, &unit_of, much_mentioned(&mentions));
    add(true, &unit_of, is_open);

    let mut firsts = vec![None; system.domains.iter().max().map_or(0, |last| last + 1)];
    let mut count = 0;
    for (place, &size) in system.sizes.iter().enumerate() {
        let first = *firsts[system.domains[place]].get_or_insert(count);
        count = count.max(first + usize::from(size));
        unit_of[place] = (first..first + usize::from(size)).collect();
    }
    let mut mentions = vec![0; count];
    for entry in entries() {
        if let Term::Value(value) = entry.before {
            mentions[unit_of[entry.place][usize::from(value)]] += 1;
        }
    }
    add(false, &unit_of, much_mentioned(&mentions));
    schemes
}

/// For each place, the values that the rules and goals treat like some other value there.
fn unmentioned(system: &System) -> Vec<Vec<bool>> {
    let mut values: Vec<_> = system.sizes.iter().map(|&size| vec![true; size.into()]).collect();
    for rule in system.rules.iter().chain(&system.goals) {
        let mentions = rule.mentions();
        for (place, term) in
            rule.entries.iter().flat_map(|e| [(e.place, e.before), (e.place, e.after)])
        {
            match term {
                Term::Value(value) => values[place][usize::from(value)] = false,
                Term::Variable(v) if mentions[usize::from(v)] > 1 => values[place].fill(false),
                Term::Variable(_) => {}
            }
        }
    }
    values
}

impl Scheme {
    pub(super) fn units(&self) -> usize {
        self.order.len()
    }

    /// The units of each pattern, if one takes `width`.
    pub(super) fn runs(&self, width: usize) -> Vec<&[usize]> {
        match self.is_additive {
            true => self.order.chunks(width).take(MAX_ADDED).collect(),
            false => {
                let starts = (0..self.units()).step_by(width).take(MAX_COMPARED);
                starts
                    .map(|start| &self.order[start.min(self.units() - width)..][..width])
                    .collect()
            }
        }
    }

    /// The first `count` patterns of `width` units.
    pub(super) fn patterns(&self, system: &System, width: usize, count: usize) -> Vec<Pattern> {
        let (runs, alike) = (self.runs(width), unmentioned(system));
        let units = self.unit_of.iter().flatten().max().map_or(0, |last| last + 1);
        let marked = |units_in: &[usize]| {
            let mut marks = vec![false; units];
            units_in.iter().for_each(|&unit| marks[unit] = true);
            marks
        };
        let (is_private, is_owned) = (marked(&self.order), marked(&runs.concat()));
        let pattern = |(number, run): (usize, &&[usize])| {
            let is_own = marked(run);
            let abstraction = Abstraction::new(&system.sizes, |place, value| {
                let unit = self.unit_of[place][usize::from(value)];
                let is_seen = is_own[unit] || !is_private[unit];
                (is_seen && !(self.is_by_places && alike[place][usize::from(value)]))
                    .then_some(value)
            });
            if !self.is_additive || runs.len() == 1 {
                return Pattern::whole(abstraction, system.rules.len());
            }
            let owned =
                self.unit_of.iter().map(|row| row.iter().map(|&unit| is_own[unit]).collect());
            let share = |rule| self.share(rule, &is_owned, &is_own, number == 0);
            Pattern {
                abstraction,
                shares: system.rules.iter().map(share).collect(),
                owned: owned.collect(),
            }
        };
        runs.iter().enumerate().take(count).map(pattern).collect()
    }

    /// The first owned thing that a rule moves decides who pays. If there is none, the first pattern does.
    fn share(&self, rule: &Rule, is_owned: &[bool], is_own: &[bool], is_first: bool) -> Share {
        let possible = rule.writes().map(|entry| match entry.before {
            Term::Value(value) => {
                (entry.place, &self.unit_of[entry.place][value.into()..=value.into()])
            }
            Term::Variable(_) => (entry.place, &self.unit_of[entry.place][..]),
        });
        match possible.into_iter().find(|(_, units)| units.iter().any(|&unit| is_owned[unit])) {
            None if is_first => Share::All,
            Some((_, units)) if units.iter().all(|&unit| is_own[unit]) => Share::All,
            Some((place, units)) if units.iter().any(|&unit| is_own[unit]) => {
                Share::ByValueAt(place)
            }
            _ => Share::Nothing,
        }
    }
}
