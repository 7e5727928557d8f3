//! Hanoi's state graph. A state is a base-p number whose lowest digit is the smallest disc's peg.

use antipode_groups::blocks::DivisibleKernel;
use antipode_search::bfs::{Plan, Refusal, Tiered};
use antipode_search::{Budget, Puzzle, Ranked, Reversible};

use super::block_space::HanoiKernel;
use super::keys::HanoiKeys;
use super::puzzle::{Hanoi, MAX_PEGS, Move, Position, Rules};
use crate::{Error, too_large};

/// The top disc of an empty peg: larger than any disc.
pub(super) const EMPTY: u8 = u8::MAX;

/// A [`Hanoi`] puzzle as the search algorithms take it.
#[derive(Clone, Debug)]
pub struct Encoded {
    hanoi: Hanoi,
    /// The place value of each disc, and then the number of states.
    powers: Vec<u64>,
    pairs: Vec<(u8, u8)>,
    steps: [[Option<u8>; MAX_PEGS]; MAX_PEGS],
    is_undirected: bool,
}

/// The smallest disc on each peg, counting from 0, as far as it decides the moves.
#[inline]
fn top_discs<const PEGS: u64>(mut state: u64, discs: usize) -> [u8; MAX_PEGS] {
    let mut tops = [EMPTY; MAX_PEGS];
    let mut unseen = (1_u32 << PEGS) - 1;
    // The largest of the tops cannot move, so the last peg to be seen may as well be empty.
    for disc in 0..discs as u8 {
        let peg = (state % PEGS) as usize;
        state /= PEGS;
        tops[peg] = tops[peg].min(disc);
        unseen &= !(1 << peg);
        if unseen & unseen.wrapping_sub(1) == 0 {
            break;
        }
    }
    tops
}

impl Encoded {
    /// Fails if the states do not fit in 64 bits: past 40 discs on three pegs, or 31 on four.
    pub fn new(hanoi: Hanoi) -> Result<Self, Error> {
        let pegs = u64::from(hanoi.pegs);
        let powers: Vec<u64> = std::iter::successors(Some(1_u64), |power| power.checked_mul(pegs))
            .take(hanoi.discs + 1)
            .collect();
        if powers.len() <= hanoi.discs {
            let (discs, most) = (hanoi.discs, powers.len() - 1);
            too_large!(
                "{discs} discs on {pegs} pegs have {pegs}^{discs} states; a search takes at most \
                 {most} discs on that many pegs"
            );
        }
        let (pairs, steps) = (hanoi.peg_pairs(), hanoi.steps());
        Ok(Encoded { hanoi, powers, pairs, steps, is_undirected: hanoi == hanoi.reversed() })
    }

    pub(super) fn hanoi(&self) -> Hanoi {
        self.hanoi
    }

    /// The state of a position.
    pub fn encode(&self, position: &Position) -> u64 {
        position.pegs.iter().zip(&self.powers).map(|(&peg, power)| u64::from(peg) * power).sum()
    }

    /// The position of a state.
    pub fn decode(&self, state: u64) -> Position {
        let digit = |power: &u64| (state / power % u64::from(self.hanoi.pegs)) as u8;
        Position { pegs: self.powers[..self.hanoi.discs].iter().map(digit).collect() }
    }

    /// Whether `state` is the least of those that differ from it by a relabelling of the pegs
    /// that keeps the rules.
    pub fn is_representative(&self, state: u64) -> bool {
        let pegs = self.decode(state).pegs;
        let mut largest_first = pegs.iter().rev().copied();
        let in_order_of_first_use = |first_unused: u8| {
            let step = |unused: u8, &peg: &u8| (peg <= unused).then(|| unused.max(peg + 1));
            pegs.iter().rev().try_fold(first_unused, step).is_some()
        };
        match self.hanoi.rules {
            Rules::Classic => in_order_of_first_use(0),
            Rules::Star => in_order_of_first_use(1),
            Rules::Cyclic => largest_first.next() == Some(0),
            Rules::Adjacent => state <= self.rank_count() - 1 - state,
            Rules::Arcs => true,
        }
    }

    /// How many states those relabellings make of `state`, itself included.
    pub fn class_size(&self, state: u64) -> u64 {
        let (pegs, used) = (self.hanoi.pegs, self.decode(state).pegs);
        let choices = |first: u8| {
            let count = (first..pegs).filter(|peg| used.contains(peg)).count();
            (1..=u64::from(pegs - first)).rev().take(count).product()
        };
        match self.hanoi.rules {
            Rules::Classic => choices(0),
            Rules::Star => choices(1),
            Rules::Cyclic => pegs.into(),
            Rules::Adjacent => 1 + u64::from(state != self.rank_count() - 1 - state),
            Rules::Arcs => 1,
        }
    }

    /// A consistent estimate of the distance from `state` to `goal`: the moves that each disc
    /// needs alone, and two for a disc at home that must make way for a larger one. It is
    /// `u64::MAX` if some disc has no way.
    pub fn estimate(&self, state: u64, goal: u64) -> u64 {
        let (from, to) = (self.decode(state).pegs, self.decode(goal).pegs);
        let (mut moves, mut pegs_to_clear) = (0, 0_u8);
        for (&from, &to) in from.iter().zip(&to).rev() {
            moves += u64::from(match self.steps[usize::from(from)][usize::from(to)] {
                Some(0) => 2 * (pegs_to_clear >> from & 1),
                Some(steps) => steps,
                None => return u64::MAX,
            });
            if from != to {
                pegs_to_clear |= 1 << from | 1 << to;
            }
        }
        moves
    }

    /// Visits, for each pair of pegs, the move of the smaller top disc to the other peg, whether
    /// or not the rules allow that direction.
    #[inline]
    fn neighbours(&self, state: u64, mut visit: impl FnMut(Move, u64)) {
        let discs = self.hanoi.discs;
        // Division by a constant is several times as fast as by a variable.
        let tops = match self.hanoi.pegs {
            3 => top_discs::<3>(state, discs),
            4 => top_discs::<4>(state, discs),
            5 => top_discs::<5>(state, discs),
            6 => top_discs::<6>(state, discs),
            7 => top_discs::<7>(state, discs),
            _ => top_discs::<8>(state, discs),
        };
        for &(a, b) in &self.pairs {
            let (top_a, top_b) = (tops[usize::from(a) % MAX_PEGS], tops[usize::from(b) % MAX_PEGS]);
            let (from, to) = std::hint::select_unpredictable(top_a < top_b, (a, b), (b, a));
            let disc = top_a.min(top_b);
            if disc != EMPTY {
                let power = self.powers[usize::from(disc)];
                let next = state - u64::from(from) * power + u64::from(to) * power;
                visit(Move { disc: u32::from(disc) + 1, from, to }, next);
            }
        }
    }
}

impl Puzzle for Encoded {
    type State = u64;
    type Move = Move;

    #[inline]
    fn successors(&self, &state: &u64, mut visit: impl FnMut(Move, u64)) {
        self.neighbours(state, |step, next| {
            if self.is_undirected() || self.hanoi.allows(step.from, step.to) {
                visit(step, next);
            }
        });
    }

    fn is_undirected(&self) -> bool {
        self.is_undirected
    }
}

impl Reversible for Encoded {
    fn predecessors(&self, &state: &u64, mut visit: impl FnMut(Move, u64)) {
        self.neighbours(state, |Move { disc, from: to, to: from }, earlier| {
            if self.hanoi.allows(from, to) {
                visit(Move { disc, from, to }, earlier);
            }
        });
    }
}

impl Ranked for Encoded {
    fn rank_count(&self) -> u64 {
        self.powers[self.hanoi.discs]
    }

    fn rank(&self, &state: &u64) -> u64 {
        state
    }

    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

impl Tiered for Encoded {
    fn log10_states(&self) -> f64 {
        (self.rank_count() as f64).log10()
    }

    fn state_to_bytes(&self, state: &u64) -> Option<Vec<u8>> {
        Some(state.to_le_bytes().to_vec())
    }

    fn state_from_bytes(&self, bytes: &[u8]) -> Option<u64> {
        bytes.try_into().ok().map(u64::from_le_bytes)
    }

    fn bitmap_plan(&self, &start: &u64, _: &Budget) -> Result<Plan<'_, u64>, Refusal> {
        Ok(Plan::bitmap(self.clone(), start, 0))
    }

    fn frontier_plan(
        &self,
        starts: &[u64],
        use_symmetry: bool,
        _: &Budget,
    ) -> Result<Plan<'_, u64>, Refusal> {
        let &[start] = starts else { return Plan::packed(self, starts) };
        let keys = HanoiKeys::new(self.hanoi, &self.decode(start), use_symmetry);
        Ok(Plan::frontier(keys, |key| key[0], 0))
    }

    fn block_plan(
        &self,
        &start: &u64,
        use_symmetry: bool,
        budget: &Budget,
    ) -> Result<Plan<'_, u64>, Refusal> {
        let start = self.decode(start);
        let plan = HanoiKernel::new(self.hanoi, &start, use_symmetry, budget)?.into_plan();
        let is_free = |peg: &u8| self.hanoi.is_interchangeable(*peg) && !start.pegs.contains(peg);
        let free = Vec::from_iter((0..self.hanoi.pegs).filter(is_free));
        Ok(plan.with_symmetries(move |&state| {
            let swapped = |&[a, b]: &[u8; 2]| {
                let other = |&peg: &u8| if peg == a || peg == b { a + b - peg } else { peg };
                self.encode(&Position { pegs: self.decode(state).pegs.iter().map(other).collect() })
            };
            free.array_windows().map(swapped).collect()
        }))
    }
}
