//! Pattern databases for any rules, in levels of growing size.
//!
//! For a level, every scheme is tried with small tables. The one with the greatest estimates on some
//! sampled states is then built with as many units as its growth suggests will fit.

use std::ops::Range;

use antipode_groups::{TableCost, fingerprint};
use antipode_search::pattern::{Cache, Table};
use antipode_search::wording::counted;
use antipode_search::{Budget, Stop};
use rayon::prelude::*;

use super::abstraction::{Abstraction, Pattern};
use super::rule::{Action, Rule};
use super::schemes::{self, Scheme};
use super::sparse::{Builder, Filled, Layout};
use super::system::{Actions, System};
use crate::Arrangement;

/// The states that each level's tables may have together, as powers of two.
const LOG2_STATES: [u32; 7] = [14, 17, 20, 22, 24, 26, 28];
/// The most states in the table of a trial.
const MAX_TRIAL_STATES: usize = 1 << 16;
const SAMPLES: u64 = 64;
const SAMPLE_STEPS: usize = 500;
/// Part of each table's name. It changes with the schemes, or with how they are chosen and stored.
const VERSION: u32 = 1;

/// What a table's first words say: its scheme or `usize::MAX`, and the units of a pattern. The words
/// and the floor of each pattern follow, and then their slots.
const HEADER: usize = 2;

pub(crate) struct RuleTables {
    system: System,
    /// What the user named. If nothing, schemes are tried.
    by_hand: Vec<Abstraction>,
    print: u64,
    loaded: Option<Loaded>,
}

struct Loaded {
    level: usize,
    table: Table,
    /// Each pattern's layout, its words and its floor.
    parts: Vec<(Layout, Range<usize>, u64)>,
    is_additive: bool,
    /// Whether a larger table could tell no more.
    is_final: bool,
    name: String,
}

/// What small tables showed of a scheme.
struct Trial {
    score: f64,
    /// The states of the first pattern, for one unit, two, and so on.
    sizes: Vec<usize>,
}

impl Trial {
    fn expected_states(&self, width: usize) -> f64 {
        let (known, last) =
            (self.sizes.len(), |back: usize| self.sizes[self.sizes.len() - back] as f64);
        match width.checked_sub(known) {
            Some(0) | None => self.sizes[width - 1] as f64,
            Some(_) if known < 2 => f64::INFINITY,
            Some(more) => last(1) * (last(1) / last(2).max(1.0)).max(1.5).powi(more as i32),
        }
    }
}

fn combined(costs: impl Iterator<Item = u64>, is_additive: bool) -> u64 {
    costs.fold(0, |all, cost| if is_additive { all.saturating_add(cost) } else { all.max(cost) })
}

impl RuleTables {
    pub(super) fn new(system: System, by_hand: Vec<Abstraction>) -> Self {
        let print = fingerprint((VERSION, &system, &by_hand));
        RuleTables { system, by_hand, print, loaded: None }
    }

    /// For rules whose states hold each of their values once.
    pub(crate) fn of_permutation(rules: Vec<Rule>, goal: &Arrangement) -> Self {
        let (sizes, domains) = (vec![goal.0.len() as u16; goal.0.len()], vec![0; goal.0.len()]);
        let rules = rules.into_iter().map(|rule| rule.tidied(&sizes)).collect();
        let goals = vec![Rule::towards(&goal.0, &sizes)];
        RuleTables::new(System { sizes, domains, rules, goals }, Vec::new())
    }

    /// Whether a table can be made of an abstraction.
    pub(super) fn takes(system: &System, abstraction: &Abstraction) -> bool {
        Builder::new(system, &Pattern::whole(abstraction.clone(), system.rules.len())).is_some()
    }

    fn name(&self, level: usize) -> String {
        format!("rules-{:016x}-{}", self.print, LOG2_STATES[level])
    }

    pub(crate) fn costs(&self, cache: &Cache) -> Vec<TableCost> {
        let last =
            self.loaded.as_ref().filter(|loaded| loaded.is_final).map(|loaded| loaded.level + 1);
        let cost = |level: usize| {
            let states = 1_u64 << LOG2_STATES[level];
            TableCost {
                table_bytes: 11 * states + 4096,
                building_bytes: 8 * states + (1 << 20),
                building_seconds: 4e-7 * states as f64 + 0.01,
                is_cached: cache.has(&self.name(level)),
            }
        };
        (0..last.unwrap_or(LOG2_STATES.len())).map(cost).collect()
    }

    /// What the tables are, in a few words, and their bytes.
    pub(crate) fn description(&self) -> Option<(String, u64)> {
        let loaded = self.loaded.as_ref().filter(|loaded| !loaded.parts.is_empty())?;
        Some((loaded.name.clone(), loaded.table.memory()))
    }

    #[inline]
    pub(crate) fn cost(&self, state: &[u8]) -> u64 {
        let Some(Loaded { table, parts, is_additive, .. }) = &self.loaded else { return 0 };
        let cost = |(layout, words, floor): &(Layout, Range<usize>, u64)| {
            layout.cost(state, &table.words()[words.clone()], *floor)
        };
        combined(parts.iter().map(cost), *is_additive)
    }

    fn patterns(&self, scheme: Option<&Scheme>, width: usize) -> Vec<Pattern> {
        let whole = |one: &Abstraction| Pattern::whole(one.clone(), self.system.rules.len());
        match scheme {
            Some(scheme) => scheme.patterns(&self.system, width, usize::MAX),
            None => self.by_hand.iter().map(whole).collect(),
        }
    }

    pub(crate) fn load(
        &mut self,
        level: usize,
        cache: &Cache,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.loaded = None;
        let schemes = if self.by_hand.is_empty() { schemes::all(&self.system) } else { Vec::new() };
        let build = || self.build(&schemes, 1 << LOG2_STATES[level], budget);
        let table = cache.table(&self.name(level), self.print, budget, build)?;
        let words = table.words();
        let (scheme, width) = (schemes.get(words[0] as usize), words[1] as usize);
        let patterns = self.patterns(scheme, width);
        let (mut parts, mut end) = (Vec::new(), HEADER + 2 * patterns.len());
        for (pattern, header) in patterns.iter().zip(words[HEADER..].chunks(2)) {
            let range = end..end + header[0] as usize;
            end = range.end;
            parts.extend(
                Layout::new(&self.system, pattern).map(|layout| (layout, range, header[1])),
            );
        }
        let is_whole = parts.iter().all(|part| part.2 == u64::MAX);
        let is_additive = scheme.is_some_and(|scheme| scheme.is_additive && patterns.len() > 1);
        let mut name = match scheme {
            Some(scheme) => {
                let widths =
                    Vec::from_iter(scheme.runs(width).iter().map(|run| run.len().to_string()));
                let units = if scheme.is_by_places { "groups of places" } else { "values" };
                match is_additive {
                    false if width == scheme.units() => "a table of whole states".to_owned(),
                    true => format!("additive tables of {} {units}", widths.join("+")),
                    false => format!(
                        "{}, of {width} of the {} {units}",
                        counted(widths.len(), "table"),
                        scheme.units()
                    ),
                }
            }
            None => format!("{} as named", counted(patterns.len(), "table")),
        };
        name += if is_whole { "" } else { ", near the goal only" };
        let is_final =
            parts.is_empty() || (is_whole && scheme.is_none_or(|scheme| width == scheme.units()));
        self.loaded = Some(Loaded { level, table, parts, is_additive, is_final, name });
        Ok(())
    }

    /// States that reach a goal, from random walks away from the goals.
    fn samples(&self) -> Vec<Arrangement> {
        let backward = Actions::new(&self.system.reversed().rules, &self.system.sizes);
        let goals: Vec<_> = self.system.goals.iter().map(Rule::action).collect();
        let sample = |(seed, goal): (u64, &Action)| {
            let goal =
                goal.result(&vec![0; self.system.sizes.len()], fingerprint(seed) % goal.choices);
            backward.walk(goal, SAMPLE_STEPS + seed as usize, seed)
        };
        (0..SAMPLES).zip(goals.iter().cycle()).map(sample).collect()
    }

    /// Widens a scheme's patterns until the first has more than `room` states.
    fn trial(
        &self,
        scheme: &Scheme,
        room: usize,
        samples: &[Arrangement],
        budget: &Budget,
    ) -> Result<Option<Trial>, Stop> {
        let filled = |pattern: &Pattern| -> Result<Option<(Builder, Vec<u64>, Filled)>, Stop> {
            let Some(builder) = Builder::new(&self.system, pattern) else { return Ok(None) };
            let mut words = vec![0; builder.words(room)];
            builder.fill(&mut words, budget).map(|filled| Some((builder, words, filled)))
        };
        let mut sizes = Vec::new();
        for width in 1..=scheme.units() {
            match filled(&scheme.patterns(&self.system, width, 1)[0])? {
                Some((_, _, Filled { states, floor: u64::MAX })) => sizes.push(states),
                Some(_) if width == 1 => sizes.push(usize::MAX / 4),
                _ => break,
            }
        }
        let mut costs = vec![Vec::new(); samples.len()];
        for pattern in self.patterns(Some(scheme), sizes.len().max(1)) {
            let Some((builder, words, Filled { floor, .. })) = filled(&pattern)? else {
                return Ok(None);
            };
            for (costs, sample) in costs.iter_mut().zip(samples) {
                costs.push(builder.layout.cost(&sample.0, &words, floor));
            }
        }
        let score =
            costs.into_iter().map(|costs| combined(costs.into_iter(), scheme.is_additive) as f64);
        Ok(Some(Trial { score: score.sum(), sizes }))
    }

    fn build(&self, schemes: &[Scheme], states: usize, budget: &Budget) -> Result<Table, Stop> {
        let (samples, room) = (self.samples(), (states / 16).min(MAX_TRIAL_STATES));
        let trials = schemes.par_iter().map(|scheme| self.trial(scheme, room, &samples, budget));
        let trials: Vec<_> = trials.collect::<Result<_, _>>()?;
        let tried =
            trials.iter().enumerate().filter_map(|(number, trial)| Some((number, trial.as_ref()?)));
        let builders = |patterns: Vec<Pattern>| {
            patterns
                .iter()
                .map(|pattern| Builder::new(&self.system, pattern))
                .collect::<Option<Vec<_>>>()
        };
        let Some((number, trial)) = tried.rev().max_by(|a, b| a.1.score.total_cmp(&b.1.score))
        else {
            return fill_whole(
                &builders(self.patterns(None, 0)).unwrap_or_default(),
                states,
                budget,
            );
        };
        let scheme = &schemes[number];
        for width in (1..=scheme.units()).rev() {
            let expected: Vec<_> =
                scheme.runs(width).iter().map(|run| trial.expected_states(run.len())).collect();
            let total: f64 = expected.iter().sum();
            let fits = |words: usize| width == 1 || total * words as f64 <= states as f64;
            let Some(all) = fits(1).then(|| builders(self.patterns(Some(scheme), width))).flatten()
            else {
                continue;
            };
            let words = all.iter().map(|builder| builder.layout.width).max().unwrap_or(1);
            if fits(words) {
                // The patterns may differ, and grow faster than they seemed to.
                let slack = ((states / words) as f64 / total.max(1.0)).min(4.0);
                let rooms: Vec<_> = expected
                    .iter()
                    .map(|size| ((size * slack) as usize).max(room / all.len()))
                    .collect();
                return fill([number as u64, width as u64], &all, &rooms, budget);
            }
        }
        unreachable!("the trial has built the narrowest patterns")
    }
}

/// Tables of unknown size get more and more room, until they are whole or have `states` together.
fn fill_whole(builders: &[Builder], states: usize, budget: &Budget) -> Result<Table, Stop> {
    let most = |builder: &Builder| states / builders.len() / builder.layout.width;
    let mut rooms: Vec<_> = builders.iter().map(|builder| most(builder).min(1 << 12)).collect();
    loop {
        let (table, before) = (fill([u64::MAX, 0], builders, &rooms, budget)?, rooms.clone());
        let floors = table.words()[HEADER..].chunks(2).map(|header| header[1]);
        for ((room, builder), floor) in rooms.iter_mut().zip(builders).zip(floors) {
            *room = if floor == u64::MAX { *room } else { most(builder).min(4 * *room) };
        }
        if rooms == before {
            return Ok(table);
        }
    }
}

/// One table with the header and the slots of all the patterns.
fn fill(
    header: [u64; HEADER],
    builders: &[Builder],
    rooms: &[usize],
    budget: &Budget,
) -> Result<Table, Stop> {
    let sizes: Vec<_> =
        builders.iter().zip(rooms).map(|(builder, &room)| builder.words(room)).collect();
    let (total, mut outcome) = (HEADER + 2 * sizes.len() + sizes.iter().sum::<usize>(), Ok(()));
    budget.check_memory(8 * total as u64)?;
    let left = budget.less(8 * total as u64);
    let each = left.less(
        left.memory()
            - left.memory() / rayon::current_num_threads().clamp(1, sizes.len().max(1)) as u64,
    );
    let table = Table::filled(total, |words| {
        let (head, mut rest) = words.split_at_mut(HEADER + 2 * sizes.len());
        head[..HEADER].copy_from_slice(&header);
        let slots: Vec<_> = sizes.iter().filter_map(|&size| rest.split_off_mut(..size)).collect();
        let parts = slots.into_par_iter().zip(builders).zip(head[HEADER..].par_chunks_mut(2));
        outcome = parts.try_for_each(|((slots, builder), head)| {
            head.copy_from_slice(&[slots.len() as u64, builder.fill(slots, &each)?.floor]);
            Ok(())
        });
    })?;
    outcome.map(|()| table)
}
