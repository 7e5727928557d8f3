//! Move pruning from the rules alone (Burch and Holte, 2012).
//!
//! Sequences are ordered by length and then by their rules. A pair of rules is left out if an earlier
//! sequence applies to the same states, has the same effect and costs no more.

use hashbrown::{HashMap, HashSet};

use super::rule::{Entry, Rule, Term};
use super::space::Space;
use super::system::System;
use crate::Arrangement;

const MAX_RULES: usize = 256;
/// The states by which a graph is judged to be like a tree.
const SAMPLED_STATES: usize = 2000;

/// One rule and then another as a single rule, unless the second can never follow the first.
fn composed(first: &Rule, second: &Rule, sizes: &[u16]) -> Option<Rule> {
    let mut ranges = [&first.ranges[..], &second.ranges].concat();
    let mut bound: Vec<Option<Term>> = vec![None; ranges.len()];
    let resolved = |mut term, bound: &[Option<Term>]| loop {
        match term {
            Term::Variable(v) if bound[usize::from(v)].is_some() => {
                term = bound[usize::from(v)].unwrap_or(term)
            }
            _ => return term,
        }
    };
    let renamed = |term| match term {
        Term::Variable(variable) => Term::Variable(variable + first.ranges.len() as u16),
        value => value,
    };
    let mut entries = first.entries.clone();
    for &Entry { place, before, after } in &second.entries {
        let (before, after) = (renamed(before), renamed(after));
        let Some(entry) = entries.iter_mut().find(|entry| entry.place == place) else {
            entries.push(Entry { place, before, after });
            continue;
        };
        let between = std::mem::replace(&mut entry.after, after);
        match [between, before].map(|term| resolved(term, &bound)) {
            [a, b] if a == b => {}
            [Term::Variable(a), Term::Variable(b)] => {
                let [old, new] = [a, b].map(usize::from);
                (ranges[new], bound[old]) = (ranges[new].min(ranges[old]), Some(Term::Variable(b)));
            }
            [Term::Variable(v), Term::Value(value)] | [Term::Value(value), Term::Variable(v)]
                if u16::from(value) < ranges[usize::from(v)] =>
            {
                bound[usize::from(v)] = Some(Term::Value(value));
            }
            _ => return None,
        }
    }
    let entries =
        entries.iter().map(|e| (e.place, resolved(e.before, &bound), resolved(e.after, &bound)));
    Some(Rule::new(entries, ranges, first.cost + second.cost).tidied(sizes))
}

/// Whether each rule may follow each, at `rules * first + second`.
pub(super) fn pairs(System { rules, sizes, .. }: &System) -> Vec<bool> {
    let mut cheapest: HashMap<_, u64> = HashMap::new();
    let mut is_needed = |rule: Rule| {
        let is_idle = rule.writes().next().is_none();
        let least = cheapest.entry((rule.entries, rule.ranges)).or_insert(u64::MAX);
        let is_cheaper = rule.cost < *least;
        *least = rule.cost.min(*least);
        is_cheaper && !is_idle
    };
    rules.iter().for_each(|rule| _ = is_needed(rule.clone()));
    let pairs = rules.iter().flat_map(|first| rules.iter().map(move |second| (first, second)));
    pairs
        .map(|(first, second)| composed(first, second, sizes).is_some_and(&mut is_needed))
        .collect()
}

/// The pairs, if they leave so few ways to each state near `start` that no table of states is needed.
pub(super) fn if_enough(space: &Space, start: Arrangement) -> Option<Vec<bool>> {
    let count = space.system.rules.len();
    let has_choices = space.forward.list.iter().any(|action| action.choices > 1);
    let may_follow = (count <= MAX_RULES && !has_choices).then(|| pairs(&space.system))?;
    let (mut paths, mut states) = (vec![(start, None)], HashSet::new());
    for next in 0..SAMPLED_STATES {
        let (state, last) = paths.get(next)?.clone();
        space.forward.results(&state.0, |rule, _, child| {
            if paths.len() < 8 * SAMPLED_STATES
                && last.is_none_or(|last| may_follow[count * last + rule])
            {
                states.insert(child.clone());
                paths.push((child, Some(rule)));
            }
        });
    }
    (2 * paths.len() <= 3 * states.len()).then_some(may_follow)
}
