//! A file's state space, as the searches take it.

use std::sync::Arc;

use antipode_groups::PlanKind;
use antipode_search::bfs::{Plan, Refusal, Tiered};
use antipode_search::{Budget, Puzzle, Reversible};

use super::abstraction::Abstraction;
use super::notation::Labels;
use super::numbering::Numbering;
use super::orders::Orders;
use super::reader::{self, Names};
use super::shuffles::Shuffles;
use super::system::{Actions, MAX_FAN_OUT, System, fan_out};
use crate::arrangement::{Planned, bits_below, keyed};
use crate::{Arrangement, Error, too_large};

/// The states, rules and goals of a PSVN file. It is cheap to clone.
#[derive(Clone)]
pub struct Psvn(pub(super) Arc<Space>, pub(super) Arc<[Abstraction]>);

pub(super) struct Space {
    pub(super) system: System,
    pub(super) names: Arc<Names>,
    pub(super) labels: Labels,
    pub(super) forward: Actions,
    pub(super) backward: Actions,
    /// Each applies to the states that one goal takes.
    pub(super) goal_tests: Actions,
    pub(super) shuffles: Option<Shuffles>,
    is_undirected: bool,
    has_costs: bool,
}

/// A rule, with values for the variables that only its right side has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub(super) rule: u32,
    pub(super) choice: u32,
    /// Whether it stands for whichever rule with this one's label applies.
    pub(super) is_by_label: bool,
}

impl Move {
    pub(super) fn new(rule: usize, choice: u64) -> Self {
        Move { rule: rule as u32, choice: choice as u32, is_by_label: false }
    }
}

impl Psvn {
    /// Reads a file. An error names its line.
    pub fn parse(text: &str) -> Result<Self, Error> {
        reader::read(text).map(|(system, names)| Psvn::new(system, Arc::new(names)))
    }

    /// Whether a text begins as a PSVN file does and has a rule.
    pub fn recognises(text: &str) -> bool {
        let mut words = reader::words(text).map(|(_, word)| word);
        let opens = |word: &str| word.eq_ignore_ascii_case("domain") || word.parse::<u64>().is_ok();
        words.next().is_some_and(opens) && words.any(|word| word == "=>")
    }

    fn new(system: System, names: Arc<Names>) -> Self {
        let System { sizes, rules, goals, .. } = &system;
        let goals: Vec<_> = goals.iter().map(|goal| goal.reversed(sizes)).collect();
        Psvn(
            Arc::new(Space {
                labels: Labels::new(&names.labels),
                forward: Actions::new(rules, sizes),
                backward: Actions::new(&system.reversed().rules, sizes),
                goal_tests: Actions::new(&goals, sizes),
                shuffles: Shuffles::of(&system),
                is_undirected: system.is_undirected(),
                has_costs: rules.iter().any(|rule| rule.cost != 1),
                system,
                names,
            }),
            Arc::default(),
        )
    }

    /// Fails if a state has too many predecessors for a search to go backward.
    pub fn check_reversible(&self) -> Result<(), Error> {
        let count = fan_out(&self.0.backward.list);
        if count > MAX_FAN_OUT {
            too_large!(
                "the rules overwrite so many untested values that a state has up to {count} predecessors, past the limit of {MAX_FAN_OUT}; search forward, from a state given with --from"
            );
        }
        Ok(())
    }

    /// The same states and goals, with every rule turned round.
    pub fn reversed(&self) -> Result<Self, Error> {
        self.check_reversible()?;
        Ok(Psvn(Psvn::new(self.0.system.reversed(), self.0.names.clone()).0, self.1.clone()))
    }

    /// The bytes that it holds.
    pub fn memory(&self) -> u64 {
        [&self.0.forward, &self.0.backward, &self.0.goal_tests].map(Actions::memory).iter().sum()
    }

    /// Whether some `GOAL` takes a state.
    pub fn is_goal(&self, state: &Arrangement) -> bool {
        let mut is_met = false;
        self.0.goal_tests.each(&state.0, |_| is_met = true);
        is_met
    }

    /// The states that the goals take, some perhaps more than once, and how many that makes.
    pub fn goals(&self) -> (impl Iterator<Item = Arrangement> + use<>, u64) {
        self.0.system.goal_states()
    }

    /// The first goal state, or without goals the first value in every place.
    pub fn first_state(&self) -> Arrangement {
        let zeros = || Arrangement::from_vec(vec![0; self.0.system.sizes.len()]);
        self.goals().0.next().unwrap_or_else(zeros)
    }

    fn plan(&self, start: &Arrangement, kind: PlanKind, budget: &Budget) -> Planned<'_> {
        self.0.shuffles.as_ref().ok_or(Refusal::Unsupported)?.plan(start, kind, budget)
    }
}

impl Puzzle for Psvn {
    type State = Arrangement;
    type Move = Move;

    fn successors(&self, state: &Arrangement, mut visit: impl FnMut(Move, Arrangement)) {
        self.0.forward.results(&state.0, |rule, choice, next| visit(Move::new(rule, choice), next));
    }

    fn costs(&self) -> Option<impl Fn(&Arrangement, Move) -> u64> {
        let cost = |_: &Arrangement, step: Move| self.0.forward.list[step.rule as usize].cost;
        self.0.has_costs.then_some(cost)
    }

    fn packing(&self) -> Option<(impl Fn(&Arrangement) -> u64, impl Fn(u64) -> Arrangement)> {
        let sizes = &self.0.system.sizes;
        let bits = sizes.iter().max().map_or(1, |&size| size.next_power_of_two().ilog2().max(1));
        let pack = move |state: &Arrangement| {
            state.0.iter().rev().fold(0, |word, &value| word << bits | u64::from(value))
        };
        let unpack = move |word: u64| {
            let value = |place| (word >> (bits * place) & ((1 << bits) - 1)) as u8;
            Arrangement((0..sizes.len() as u32).map(value).collect())
        };
        (bits as usize * sizes.len() <= 64).then_some((pack, unpack))
    }

    fn is_undirected(&self) -> bool {
        self.0.is_undirected
    }

    fn heap_bytes_per_state(&self) -> usize {
        Arrangement::heap_bytes(self.0.system.sizes.len())
    }
}

/// Ask [`Psvn::check_reversible`] first.
impl Reversible for Psvn {
    fn predecessors(&self, state: &Arrangement, mut visit: impl FnMut(Move, Arrangement)) {
        self.0.backward.results(&state.0, |rule, _, earlier| {
            visit(Move::new(rule, self.0.forward.list[rule].choice_in(&state.0)), earlier);
        });
    }
}

impl Tiered for Psvn {
    fn log10_states(&self) -> f64 {
        self.0.system.sizes.iter().map(|&size| f64::from(size).log10()).sum()
    }

    fn may_be_much_smaller(&self) -> bool {
        true
    }

    fn state_to_bytes(&self, state: &Arrangement) -> Option<Vec<u8>> {
        Some(state.0.to_vec())
    }

    fn state_from_bytes(&self, bytes: &[u8]) -> Option<Arrangement> {
        let sizes = &self.0.system.sizes;
        let fits = bytes.iter().zip(sizes).all(|(&value, &size)| u16::from(value) < size);
        (fits && bytes.len() == sizes.len()).then(|| Arrangement::from_slice(bytes))
    }

    fn bits_of_byte(&self, place: usize) -> u32 {
        bits_below(self.0.system.sizes[place].into())
    }

    fn frontier_plan(
        &self,
        starts: &[Arrangement],
        use_symmetry: bool,
        budget: &Budget,
    ) -> Planned<'_> {
        keyed(self, starts, use_symmetry, |start, kind| self.plan(start, kind, budget))
    }

    fn bitmap_plan(&self, start: &Arrangement, budget: &Budget) -> Planned<'_> {
        match self.plan(start, PlanKind::Bitmap, budget) {
            Err(Refusal::Unsupported) => self.bitmap_plan_from(std::slice::from_ref(start), budget),
            planned => planned,
        }
    }

    fn bitmap_plan_from(&self, starts: &[Arrangement], budget: &Budget) -> Planned<'_> {
        if let Some(orders) = Orders::new(self, starts) {
            return Ok(Plan::bitmap_from(orders, starts, 0));
        }
        let numbering = Numbering::new(self, starts, budget).ok_or(Refusal::Unsupported)?;
        let bytes = numbering.memory();
        Ok(Plan::bitmap_from(numbering, starts, bytes))
    }

    fn is_best_as_bitmap(&self, start: &Arrangement, budget: &Budget) -> bool {
        let model = self.0.shuffles.as_ref().and_then(|shuffles| shuffles.model(start));
        model
            .and_then(|model| model.describe(false))
            .is_some_and(|own| own.is_best_as_bitmap(budget))
    }

    fn block_plan(&self, start: &Arrangement, use_symmetry: bool, budget: &Budget) -> Planned<'_> {
        let kind = if use_symmetry { PlanKind::SymmetricBlocks } else { PlanKind::Blocks };
        self.plan(start, kind, budget)
    }
}
