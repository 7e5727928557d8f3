//! One rule, in a form that reads the same in both directions.

use antipode_groups::number_of;

use crate::Arrangement;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Term {
    Value(u8),
    Variable(u16),
}

/// What a rule asks of a place, and what it leaves there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Entry {
    pub(super) place: usize,
    pub(super) before: Term,
    pub(super) after: Term,
}

/// It leads from one state to another if some values of its variables make its entries true.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Rule {
    pub(super) entries: Vec<Entry>,
    /// Each variable takes the values below its range.
    pub(super) ranges: Vec<u16>,
    pub(super) cost: u64,
}

impl Rule {
    /// Takes each place with its terms before and after. No place may come twice.
    pub(crate) fn new(
        entries: impl IntoIterator<Item = (usize, Term, Term)>,
        ranges: Vec<u16>,
        cost: u64,
    ) -> Self {
        let entries =
            entries.into_iter().map(|(place, before, after)| Entry { place, before, after });
        Rule { entries: entries.collect(), ranges, cost }
    }

    /// The rule that leads from anywhere to this state.
    pub(super) fn towards(state: &[u8], sizes: &[u16]) -> Self {
        let entry = |(place, &value)| (place, Term::Variable(place as u16), Term::Value(value));
        Rule::new(state.iter().enumerate().map(entry), sizes.to_vec(), 0).tidied(sizes)
    }

    pub(super) fn reversed(&self, sizes: &[u16]) -> Self {
        let swapped = self.entries.iter().map(|entry| (entry.place, entry.after, entry.before));
        Rule::new(swapped, self.ranges.clone(), self.cost).tidied(sizes)
    }

    /// How often each variable occurs.
    pub(super) fn mentions(&self) -> Vec<usize> {
        let mut mentions = vec![0; self.ranges.len()];
        for term in self.entries.iter().flat_map(|entry| [entry.before, entry.after]) {
            if let Term::Variable(variable) = term {
                mentions[usize::from(variable)] += 1;
            }
        }
        mentions
    }

    /// The same rule without entries that say nothing, and with its variables numbered as they come.
    /// Rules that differ only in how they were written are then equal.
    pub(super) fn tidied(mut self, sizes: &[u16]) -> Self {
        let (mentions, ranges) = (self.mentions(), self.ranges);
        let plain = |term| match term {
            Term::Variable(variable) if ranges[usize::from(variable)] == 1 => Term::Value(0),
            term => term,
        };
        self.entries.retain(|&Entry { place, before, after }| match before {
            Term::Variable(variable) if before == after => {
                let variable = usize::from(variable);
                sizes[place] > 1 && (mentions[variable] > 2 || ranges[variable] < sizes[place])
            }
            _ => sizes[place] > 1,
        });
        self.entries.sort_unstable();
        let (mut numbers, mut kept) = (vec![None; ranges.len()], Vec::new());
        for term in self.entries.iter_mut().flat_map(|e| [&mut e.before, &mut e.after]) {
            *term = plain(*term);
            if let Term::Variable(variable) = term {
                let old = usize::from(*variable);
                *variable = *numbers[old].get_or_insert_with(|| {
                    kept.push(ranges[old]);
                    kept.len() as u16 - 1
                });
            }
        }
        Rule { entries: self.entries, ranges: kept, cost: self.cost }
    }

    /// The entries of the places that it may change.
    pub(super) fn writes(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.entries.iter().filter(|entry| entry.before != entry.after)
    }

    /// The steps that apply a tidied rule.
    pub(super) fn action(&self) -> Action {
        let (mut action, mut free) = (Action { cost: self.cost, ..Action::default() }, Vec::new());
        let mut sources = vec![None; self.ranges.len()];
        for &Entry { place, before, .. } in &self.entries {
            let accepted = match before {
                Term::Value(value) => [value.into(), u16::from(value) + 1],
                Term::Variable(variable) => {
                    let source = *sources[usize::from(variable)].get_or_insert(place);
                    action.equals.extend((source != place).then_some([source, place]));
                    [0, self.ranges[usize::from(variable)]]
                }
            };
            action.tests.push((place, accepted));
        }
        for &Entry { place, after, .. } in self.writes() {
            match after {
                Term::Value(value) => action.sets.push((place, value)),
                Term::Variable(variable) => match sources[usize::from(variable)] {
                    Some(source) => action.copies.push([source, place]),
                    None => {
                        let number = number_of(&mut free, variable);
                        if number == action.free.len() {
                            action.free.push((self.ranges[usize::from(variable)], Vec::new()));
                        }
                        action.free[number].1.push(place);
                    }
                },
            }
        }
        let ranges = action.free.iter().map(|free| u64::from(free.0));
        action.choices = ranges.fold(1, u64::saturating_mul);
        action
    }
}

/// A rule, ready to be applied from left to right.
#[derive(Clone, Default)]
pub(super) struct Action {
    /// Places, each with the least value that it accepts and one more than the greatest.
    pub(super) tests: Vec<(usize, [u16; 2])>,
    pub(super) equals: Vec<[usize; 2]>,
    pub(super) sets: Vec<(usize, u8)>,
    /// From and to.
    pub(super) copies: Vec<[usize; 2]>,
    /// The range and the places of each variable that only the right side has.
    pub(super) free: Vec<(u16, Vec<usize>)>,
    /// The ways to give those their values.
    pub(super) choices: u64,
    pub(super) cost: u64,
}

impl Action {
    #[inline]
    pub(super) fn has_its_equals(&self, state: &[u8]) -> bool {
        self.equals.iter().all(|&[a, b]| state[a] == state[b])
    }

    pub(super) fn applies(&self, state: &[u8]) -> bool {
        let passes = |&(place, [low, high]): &(usize, [u16; 2])| {
            (low..high).contains(&u16::from(state[place]))
        };
        self.tests.iter().all(passes) && self.has_its_equals(state)
    }

    /// The values that a choice gives the free variables.
    pub(super) fn chosen(&self, mut choice: u64) -> impl Iterator<Item = u8> {
        self.free.iter().map(move |&(range, _)| {
            let value = choice % u64::from(range);
            choice /= u64::from(range);
            value as u8
        })
    }

    /// The choice that gives them these values.
    pub(super) fn choice(&self, value: impl Fn(usize) -> u8) -> u64 {
        let digit = |sum, (number, free): (usize, &(u16, _))| {
            sum * u64::from(free.0) + u64::from(value(number))
        };
        self.free.iter().enumerate().rev().fold(0, digit)
    }

    /// The only choice whose result may be this state.
    pub(super) fn choice_in(&self, state: &[u8]) -> u64 {
        self.choice(|variable| state[self.free[variable].1[0]])
    }

    #[inline]
    pub(super) fn result(&self, state: &[u8], choice: u64) -> Arrangement {
        let mut next = Arrangement::from_slice(state);
        let values = &mut next.0[..];
        self.sets.iter().for_each(|&(place, value)| values[place] = value);
        self.copies.iter().for_each(|&[from, to]| values[to] = state[from]);
        for ((_, places), value) in self.free.iter().zip(self.chosen(choice)) {
            places.iter().for_each(|&place| values[place] = value);
        }
        next
    }
}
