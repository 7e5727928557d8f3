//! The counts of a comparison. They come out the same in whatever order instances are added.

use crate::family::{Goals, Position};

/// An instance, and what the solver made of it. Lengths are costs, where the puzzle has those.
#[derive(Clone)]
pub(super) struct Case {
    pub(super) from: Position,
    pub(super) to: Goals,
    /// `None` if the solver gave no solution at all.
    pub(super) length: Option<u64>,
    pub(super) optimum: u64,
    /// Its place among the instances, which breaks ties.
    pub(super) index: u64,
}

impl Case {
    fn size(&self) -> (u64, Option<u64>, u64) {
        (self.optimum, self.length, self.index)
    }
}

#[derive(Clone, Default)]
pub(super) struct Tally {
    pub(super) instances: u64,
    pub(super) replayed: u64,
    pub(super) suboptimal: u64,
    pub(super) invalid: u64,
    pub(super) max_excess: u64,
    /// The most that an answer has exceeded its optimum by, in optima.
    max_share: f64,
    /// The sum of those shares, in fixed point so that their order does not matter.
    total_share: u128,
    pub(super) total_length: u128,
    pub(super) total_optimum: u128,
    /// The counterexample with the shortest optimum, and then the shortest wrong answer.
    pub(super) smallest: Option<Case>,
}

const SHARE_UNIT: f64 = (1_u64 << 32) as f64;

impl Tally {
    /// An optimum of nothing has no multiples, so it adds no share.
    #[inline]
    fn add_share(&mut self, excess: u64, optimum: u64) {
        if optimum > 0 {
            let share = excess as f64 / optimum as f64;
            self.max_share = self.max_share.max(share);
            self.total_share += u128::from((share * SHARE_UNIT) as u64);
        }
    }

    /// The same for many short lengths, in lanes that become vector code.
    #[inline]
    fn add_shares(&mut self, lengths: &[u32], optima: &[u32]) {
        const LANES: usize = 8;
        let ((lengths, last_lengths), (optima, last_optima)) =
            (lengths.as_chunks::<LANES>(), optima.as_chunks::<LANES>());
        let (mut sums, mut most) = ([0_f32; LANES], [0_f32; LANES]);
        for (lengths, optima) in lengths.iter().zip(optima) {
            for lane in 0..LANES {
                let optimum = optima[lane] as i32;
                let excess = if optimum > 0 { (lengths[lane] as i32 - optimum).max(0) } else { 0 };
                let share = excess as f32 / optimum.max(1) as f32;
                (sums[lane], most[lane]) =
                    (sums[lane] + share, if share > most[lane] { share } else { most[lane] });
            }
        }
        self.total_share += u128::from((f64::from(sums.iter().sum::<f32>()) * SHARE_UNIT) as u64);
        self.max_share = self.max_share.max(most.into_iter().fold(0.0, f32::max).into());
        for (&length, &optimum) in last_lengths.iter().zip(last_optima) {
            self.add_share(length.saturating_sub(optimum).into(), optimum.into());
        }
    }

    /// The worst and the mean ratio of a valid answer to its optimum, to six places.
    pub(super) fn ratios(&self) -> Option<(f64, f64)> {
        let valid = Some(self.instances - self.invalid).filter(|&valid| valid > 0)?;
        let ratio = |share: f64| ((1.0 + share) * 1e6).round() / 1e6;
        Some((ratio(self.max_share), ratio(self.total_share as f64 / SHARE_UNIT / valid as f64)))
    }

    /// Counts one instance. A length below the optimum cannot be that of a solution.
    pub(super) fn add(&mut self, case: Case, is_legal: bool) {
        self.instances += 1;
        self.total_optimum += u128::from(case.optimum);
        self.total_length += u128::from(case.length.unwrap_or(0));
        match case.length.filter(|_| is_legal).and_then(|length| length.checked_sub(case.optimum)) {
            Some(0) => return,
            Some(excess) => {
                self.suboptimal += 1;
                self.add_share(excess, case.optimum);
                self.max_excess = self.max_excess.max(excess);
            }
            None => self.invalid += 1,
        }
        self.offer(case);
    }

    /// Counts many lengths at once, and says whether any is a counterexample worth offering.
    #[inline]
    pub(super) fn add_lengths(&mut self, lengths: &[u32], optima: &[u32]) -> bool {
        self.instances += lengths.len() as u64;
        self.total_optimum += u128::from(optima.iter().sum::<u32>());
        self.total_length += u128::from(lengths.iter().sum::<u32>());
        if lengths == optima {
            return false;
        }
        let (mut longer, mut shorter) = (0, 0);
        // Signed, because those have vector comparisons on every processor.
        let (mut max_excess, mut least_wrong) = (0, i32::MAX);
        for (&length, &optimum) in lengths.iter().zip(optima) {
            let excess = length as i32 - optimum as i32;

            longer += u32::from(excess > 0);
            shorter += u32::from(excess < 0);
            max_excess = max_excess.max(excess);
            least_wrong = least_wrong.min(if excess == 0 { i32::MAX } else { optimum as i32 });
        }

        self.add_shares(lengths, optima);
        self.suboptimal += u64::from(longer);
        self.invalid += u64::from(shorter);
        self.max_excess = self.max_excess.max(max_excess as u64);
        self.smallest.as_ref().is_none_or(|case| least_wrong as u64 <= case.optimum)
    }

    pub(super) fn offer(&mut self, case: Case) {
        if self.smallest.as_ref().is_none_or(|smallest| case.size() < smallest.size()) {
            self.smallest = Some(case);
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.instances += other.instances;
        self.replayed += other.replayed;
        self.suboptimal += other.suboptimal;
        self.invalid += other.invalid;
        self.max_excess = self.max_excess.max(other.max_excess);
        self.max_share = self.max_share.max(other.max_share);
        self.total_share += other.total_share;
        self.total_length += other.total_length;
        self.total_optimum += other.total_optimum;
        other.smallest.into_iter().for_each(|case| self.offer(case));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn illegal_missing_and_impossibly_short_answers_are_invalid() {
        let problem = crate::Registry::built_in()
            .problem("hanoi:1", &antipode_search::Budget::unlimited())
            .unwrap();
        let (mut tally, from, to) = (Tally::default(), problem.origin(), problem.own_goals());
        let answers =
            [(Some(5), true), (Some(8), true), (Some(5), false), (None, true), (Some(4), true)];
        for (index, (length, is_legal)) in answers.into_iter().enumerate() {
            tally.add(
                Case {
                    from: from.clone(),
                    to: to.clone(),
                    length,
                    optimum: 5,
                    index: index as u64,
                },
                is_legal,
            );
        }
        assert_eq!(
            (tally.instances, tally.suboptimal, tally.invalid, tally.max_excess),
            (5, 1, 3, 3)
        );
        assert_eq!(tally.ratios(), Some((1.6, 1.3)));

        let mut tally = Tally::default();
        assert!(!tally.add_lengths(&[5, 6], &[5, 6]) && tally.add_lengths(&[5, 8, 4], &[5, 5, 5]));
        assert_eq!(
            (tally.instances, tally.suboptimal, tally.invalid, tally.max_excess),
            (5, 1, 1, 3)
        );
        assert_eq!(tally.ratios(), Some((1.6, 1.15)));

        let mut tally = Tally::default();
        tally.add_lengths(&[7, 5, 5, 0, 5, 5, 5, 5, 5, 6], &[5, 5, 5, 0, 5, 5, 5, 5, 5, 5]);
        assert_eq!(tally.ratios(), Some((1.4, 1.06)));
    }
}
