//! A whole set of rules, without its names.

use antipode_groups::seeded;
use hashbrown::HashSet;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::matcher::Matcher;
use super::rule::{Action, Rule};
use crate::Arrangement;

/// The most successors that the rules may give one state, in all.
pub(super) const MAX_FAN_OUT: u64 = 1 << 20;

#[derive(Clone, Hash)]
pub(super) struct System {
    /// The number of values of each place.
    pub(super) sizes: Vec<u16>,
    /// A number for each place, the same where the values mean the same.
    pub(super) domains: Vec<usize>,
    pub(super) rules: Vec<Rule>,
    /// Each leads from any state to all those that one `GOAL` takes.
    pub(super) goals: Vec<Rule>,
}

impl System {
    /// The same places and goals, with every rule turned round.
    pub(super) fn reversed(&self) -> Self {
        let rules = self.rules.iter().map(|rule| rule.reversed(&self.sizes)).collect();
        System { rules, ..self.clone() }
    }

    pub(super) fn with_goals(&self, goals: &[Arrangement]) -> Self {
        let goals = goals.iter().map(|goal| Rule::towards(&goal.0, &self.sizes)).collect();
        System { goals, ..self.clone() }
    }

    /// Whether each rule is undone by another, whatever they cost.
    pub(super) fn is_undirected(&self) -> bool {
        let shape = |rule: Rule| (rule.entries, rule.ranges);
        let known: HashSet<_> = self.rules.iter().cloned().map(shape).collect();
        self.rules.iter().all(|rule| known.contains(&shape(rule.reversed(&self.sizes))))
    }

    /// The goal states, some perhaps more than once, and their number.
    pub(super) fn goal_states(&self) -> (impl Iterator<Item = Arrangement> + use<>, u64) {
        let actions: Vec<_> = self.goals.iter().map(Rule::action).collect();
        let (count, anywhere) = (fan_out(&actions), vec![0; self.sizes.len()]);
        let states = actions.into_iter().flat_map(move |action| {
            let anywhere = anywhere.clone();
            (0..action.choices).map(move |choice| action.result(&anywhere, choice))
        });
        (states, count)
    }
}

/// The most results that some actions have together.
pub(super) fn fan_out(actions: &[Action]) -> u64 {
    actions.iter().map(|action| action.choices).fold(0, u64::saturating_add)
}

/// Rules, ready to be applied to whole states.
pub(super) struct Actions {
    pub(super) list: Vec<Action>,
    matcher: Matcher,
}

impl Actions {
    pub(super) fn new(rules: &[Rule], sizes: &[u16]) -> Self {
        let list: Vec<_> = rules.iter().map(Rule::action).collect();
        let sizes: Vec<_> = sizes.iter().map(|&size| usize::from(size)).collect();
        let matcher = Matcher::new(&sizes, list.len(), |rule, refuse| {
            for &(place, [low, high]) in &list[rule].tests {
                (0..low.into()).chain(high.into()..sizes[place]).for_each(|v| refuse(place, v));
            }
        });
        Actions { list, matcher }
    }

    pub(super) fn memory(&self) -> u64 {
        let entries: usize = self.list.iter().map(|action| action.tests.len()).sum();
        self.matcher.memory() + (size_of_val(&self.list[..]) + 48 * entries) as u64
    }

    /// Visits the number of each rule that applies.
    #[inline]
    pub(super) fn each(&self, state: &[u8], mut visit: impl FnMut(usize)) {
        let passed = |rule: usize| {
            if self.list[rule].has_its_equals(state) {
                visit(rule);
            }
        };
        self.matcher.each(|place| state[place].into(), passed);
    }

    /// Visits each rule that applies, with each choice and its result.
    #[inline]
    pub(super) fn results(&self, state: &[u8], mut visit: impl FnMut(usize, u64, Arrangement)) {
        self.each(state, |rule| {
            let action = &self.list[rule];
            (0..action.choices)
                .for_each(|choice| visit(rule, choice, action.result(state, choice)));
        });
    }

    fn random_step(&self, state: &Arrangement, rng: &mut impl Rng) -> Option<Arrangement> {
        let mut actions = Vec::new();
        self.each(&state.0, |rule| actions.push(&self.list[rule]));
        let action = actions.choose(rng)?;
        Some(action.result(&state.0, rng.random_range(0..action.choices)))
    }

    /// Where a walk of random moves ends. It avoids the states that have no moves, as most of those
    /// are that a rule leads back to if it overwrites a value untested.
    pub(super) fn walk(&self, mut state: Arrangement, steps: usize, seed: u64) -> Arrangement {
        let mut rng = seeded(seed);
        let mut next = self.random_step(&state, &mut rng);
        for _ in 0..steps {
            let Some(candidate) = next else { break };
            next = self.random_step(&candidate, &mut rng);
            match next {
                Some(_) => state = candidate,
                None => next = self.random_step(&state, &mut rng),
            }
        }
        next.unwrap_or(state)
    }
}
