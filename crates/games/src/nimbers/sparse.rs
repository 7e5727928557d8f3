//! The sparse-space method of Berlekamp, Conway and Guy.
//!
//! Call a value *common* if it has an odd number of the bits of some mask, and otherwise *rare*.
//! Two common values XOR to a rare one, so every common option of a heap has a rare part, and the
//! few rare heaps give them all. The least common value that is missing is then the answer, unless
//! a smaller rare one is missing too. Those are nearly always found among the first few splits.
//!
//! Any mask gives the right values; a good one gives them quickly. Where all splitting moves take
//! amounts of one parity, the parity of the heap may serve as one more bit.

use std::ops::BitXor;

use antipode_search::Budget;

use super::plain::narrowed;
use super::rules::HeapRules;
use crate::error::{Error, within};

/// The splits compared at once. The loop over them has no branch, so it compiles to vector code.
const LANES: usize = 64;
/// The most pairs of a heap and a rare heap, which is hours of work.
const MAX_PAIRS: f64 = 1e13;
/// Before this many values, a period may still make the rest of the work needless.
const ESTIMATE_FROM: usize = 1 << 16;

/// Which values are common at which heaps.
struct Classes {
    /// A power of two above every value so far.
    width: usize,
    /// Bits of the value, and at `width` the bit for the parity of the heap.
    mask: usize,
    /// The parity of the amounts that splitting moves take.
    shift: usize,
    rare_count: usize,
}

impl Classes {
    /// The mask that leaves the fewest heaps rare. A Walsh–Hadamard transform scores all at once.
    fn best(rules: &HeapRules, values: &[u16]) -> Self {
        let width =
            (usize::from(values.iter().copied().max().unwrap_or(0)) + 1).next_power_of_two();
        let shift = rules.leaving_two.first().map_or(0, |take| take % 2) as usize;
        let mut classes = Classes { width, mask: 0, shift, rare_count: 0 };
        let mut excess = vec![0i64; 2 * width];
        for (heap, &value) in values.iter().enumerate() {
            excess[classes.key(heap, value.into())] += 1;
        }
        for step in (0..=width.ilog2()).map(|bit| 1 << bit) {
            for low in (0..2 * width).filter(|index| index & step == 0) {
                let (even, odd) = (excess[low], excess[low | step]);
                (excess[low], excess[low | step]) = (even + odd, even - odd);
            }
        }
        let one_parity = rules.leaving_two.iter().all(|take| take % 2 == shift as u64);
        let masks = 0..if one_parity { 2 * width } else { width };
        classes.mask = masks.min_by_key(|&mask| excess[mask]).unwrap_or(0);
        classes.rare_count = (values.len() as i64 + excess[classes.mask]) as usize / 2;
        classes
    }

    fn key(&self, heap: usize, value: usize) -> usize {
        value | ((heap + self.shift) % 2 * self.width)
    }

    /// The values below `width` that are common, or else rare, at even heaps and at odd ones.
    fn values(&self, common: bool) -> [Vec<usize>; 2] {
        [0, 1].map(|heap| (0..self.width).filter(|&v| self.is_common(heap, v) == common).collect())
    }

    fn is_common(&self, heap: usize, value: usize) -> bool {
        (self.key(heap, value) & self.mask).count_ones() % 2 == 1
    }
}

/// Appends values until there are `end` of them, on the way to `goal`.
pub(super) fn extend(
    rules: &HeapRules,
    values: &mut Vec<u16>,
    [end, goal]: [usize; 2],
    budget: &Budget,
) -> Result<(), Error> {
    while values.len() < end {
        let classes = Classes::best(rules, values);
        if values.len() >= ESTIMATE_FROM {
            let pairs = (classes.rare_count * rules.leaving_two.len()) as f64;
            within(pairs * (goal - values.len()) as f64, MAX_PAIRS, "splits with a rare part")?;
        }
        if classes.width <= 1 << u8::BITS {
            Stage::<u8>::new(values, end, &classes).run(rules, values, &classes, budget)?;
        } else {
            Stage::<u16>::new(values, end, &classes).run(rules, values, &classes, budget)?;
        }
    }
    Ok(())
}

/// A value in the narrowest type that holds it, so that a vector register holds the most.
trait Lane: Copy + Default + Eq + BitXor<Output = Self> + Into<usize> + TryFrom<usize> {
    fn of(value: usize) -> Self {
        Self::try_from(value).ok().expect("the width of the stage fits its lanes")
    }
}
impl Lane for u8 {}
impl Lane for u16 {}

/// The work of one mask.
struct Stage<T> {
    forward: Vec<T>,
    /// `forward` reversed, so that both parts of a split are read in the same direction.
    backward: Vec<T>,
    rare: Vec<(u32, T)>,
}

impl<T: Lane> Stage<T> {
    fn new(values: &[u16], end: usize, classes: &Classes) -> Self {
        let mut forward = Vec::with_capacity(end);
        forward.extend(values.iter().map(|&value| T::of(value.into())));
        forward.resize(end, T::default());
        let backward = forward.iter().rev().copied().collect();
        let rare = (1..values.len()).filter(|&heap| !classes.is_common(heap, values[heap].into()));
        let rare = rare.map(|heap| (heap as u32, forward[heap])).collect();
        Stage { forward, backward, rare }
    }

    /// Goes on to the end of the stage, or to a value too wide for its mask.
    fn run(
        mut self,
        rules: &HeapRules,
        values: &mut Vec<u16>,
        classes: &Classes,
        budget: &Budget,
    ) -> Result<(), Error> {
        let (common_values, rare_values) = (classes.values(true), classes.values(false));
        let mut seen = Box::new([false; 1 << 16]);
        let mut rests = Vec::new();
        let end = self.forward.len();
        for heap in values.len()..end {
            if heap % 256 == 0 {
                budget.check()?;
                budget.check_memory((self.rare.len() * 3 * size_of::<(u32, T)>()) as u64)?;
            }
            seen[..classes.width].fill(false);
            for left in rules.unsplit_options(heap as u64) {
                seen[self.forward[left as usize].into()] = true;
            }
            rests.clear();
            rests.extend(rules.leaving_two.iter().map(|&take| heap.saturating_sub(take as usize)));
            for &rest in &rests {
                let below = &self.forward[..rest];
                for &(part, value) in &self.rare {
                    let Some(&other) = below.get(rest.wrapping_sub(part as usize)) else { break };
                    if part as usize != rest {
                        seen[(value ^ other).into()] = true;
                    }
                }
            }
            let common = common_values[heap % 2].iter().copied().find(|&value| !seen[value]);
            let common = common.unwrap_or(classes.width);
            let mut smaller = rare_values[heap % 2].iter().copied().take_while(|&v| v < common);
            let rare = smaller.find(|&v| !seen[v] && !self.splits_into(&rests, T::of(v)));
            let value = rare.unwrap_or(common);
            values.push(narrowed(value)?);
            if value == classes.width {
                break;
            }
            self.forward[heap] = T::of(value);
            self.backward[end - 1 - heap] = T::of(value);
            self.rare.extend(rare.map(|value| (heap as u32, T::of(value))));
        }
        Ok(())
    }

    /// Whether some split of one of `rests`, the largest of which is first, has this value.
    #[inline]
    fn splits_into(&self, rests: &[usize], value: T) -> bool {
        let end = self.forward.len();
        let mut part = 1;
        while rests.first().is_some_and(|largest| part <= largest / 2) {
            for &rest in rests.iter().take_while(|&&rest| part <= rest / 2) {
                let (small, large) =
                    (&self.forward[part..rest], &self.backward[end - 1 - rest + part..]);
                let found = match (small.first_chunk::<LANES>(), large.first_chunk::<LANES>()) {
                    (Some(small), Some(large)) => {
                        small.iter().zip(large).fold(false, |any, (&a, &b)| any | (a ^ b == value))
                    }
                    _ => small.iter().zip(large).any(|(&a, &b)| a ^ b == value),
                };
                if found {
                    return true;
                }
            }
            part += LANES;
        }
        false
    }
}
