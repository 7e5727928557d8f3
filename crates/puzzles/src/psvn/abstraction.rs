//! Smaller spaces in which some values count as one. Every path has an image there that costs no more.

use antipode_groups::number_of;

use super::rule::{Entry, Rule, Term};

/// For each place, what each of its values becomes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Abstraction {
    pub(super) maps: Vec<Vec<u8>>,
    pub(super) sizes: Vec<u16>,
}

impl Abstraction {
    /// Values of a place count as one if they have the same `class`. They are numbered as they come,
    /// so that those below any range stay below a range.
    pub(super) fn new<Class: PartialEq>(sizes: &[u16], class: impl Fn(usize, u8) -> Class) -> Self {
        let map = |(place, &size): (usize, &u16)| {
            let mut known = Vec::new();
            let map = (0..size).map(|value| number_of(&mut known, class(place, value as u8)) as u8);
            (map.collect::<Vec<_>>(), known.len() as u16)
        };
        let (maps, sizes) = sizes.iter().enumerate().map(map).unzip();
        Abstraction { maps, sizes }
    }

    /// A variable is split where its places merge its values differently.
    pub(super) fn image(&self, rule: &Rule) -> Rule {
        let (mut parts, mut ranges) =
            (vec![Vec::<(&[u8], u16)>::new(); rule.ranges.len()], Vec::new());
        let mut image = |place: usize, term| match term {
            Term::Value(value) => Term::Value(self.maps[place][usize::from(value)]),
            Term::Variable(variable) => {
                let map = &self.maps[place][..rule.ranges[usize::from(variable)].into()];
                let parts = &mut parts[usize::from(variable)];
                let known = parts.iter().find(|part| part.0 == map).map(|part| part.1);
                Term::Variable(known.unwrap_or_else(|| {
                    parts.push((map, ranges.len() as u16));
                    ranges.push(map.iter().max().map_or(1, |&most| u16::from(most) + 1));
                    ranges.len() as u16 - 1
                }))
            }
        };
        let seen = rule.entries.iter().filter(|entry| self.sizes[entry.place] > 1);
        let entry =
            |&Entry { place, before, after }| (place, image(place, before), image(place, after));
        let entries: Vec<_> = seen.map(entry).collect();
        Rule::new(entries, ranges, rule.cost).tidied(&self.sizes)
    }
}

/// An abstraction, and its share of each rule's cost.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Pattern {
    pub(super) abstraction: Abstraction,
    pub(super) shares: Vec<Share>,
    /// For each place, the values that it pays for.
    pub(super) owned: Vec<Vec<bool>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Share {
    Nothing,
    All,
    /// All if this place holds an owned value beforehand, and otherwise nothing.
    ByValueAt(usize),
}

impl Pattern {
    /// One that pays for every rule.
    pub(super) fn whole(abstraction: Abstraction, rules: usize) -> Self {
        Pattern { abstraction, shares: vec![Share::All; rules], owned: Vec::new() }
    }
}
