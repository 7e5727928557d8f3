//! Finds the rules whose tests a state passes, 64 rules at a time.

/// For each digit of a state and each of its values, the set of rules that accept that.
pub(super) struct Matcher {
    rules: usize,
    /// The digits that some rule tests, each with the first of its rows.
    digits: Vec<(usize, usize)>,
    rows: usize,
    /// All the rows' words for the first 64 rules, then those for the next, and so on.
    words: Vec<u64>,
}

impl Matcher {
    /// `refusals` lists, for a rule, each digit and value that it does not accept.
    pub(super) fn new(
        sizes: &[usize],
        rules: usize,
        refusals: impl Fn(usize, &mut dyn FnMut(usize, usize)),
    ) -> Self {
        let (mut firsts, mut digits, mut rows) = (vec![None; sizes.len()], Vec::new(), 0);
        for rule in 0..rules {
            refusals(rule, &mut |digit, _| {
                firsts[digit].get_or_insert_with(|| {
                    digits.push((digit, rows));
                    rows += sizes[digit];
                    rows - sizes[digit]
                });
            });
        }
        let mut words = vec![u64::MAX; rows * rules.div_ceil(64)];
        for rule in 0..rules {
            refusals(rule, &mut |digit, value| {
                let row = firsts[digit].expect("it was listed before") + value;
                words[rule / 64 * rows + row] &= !(1 << (rule % 64));
            });
        }
        Matcher { rules, digits, rows, words }
    }

    pub(super) fn memory(&self) -> u64 {
        size_of_val(&self.words[..]) as u64
    }

    /// Visits in order the rules that accept the state with these digits.
    #[inline]
    pub(super) fn each(&self, value: impl Fn(usize) -> usize, mut visit: impl FnMut(usize)) {
        for word in 0..self.rules.div_ceil(64) {
            let rows = &self.words[word * self.rows..][..self.rows];
            let all = u64::MAX >> (64 * (word + 1)).saturating_sub(self.rules);
            let mut set =
                self.digits.iter().fold(all, |set, &(digit, row)| set & rows[row + value(digit)]);
            while set != 0 {
                visit(64 * word + set.trailing_zeros() as usize);
                set &= set - 1;
            }
        }
    }
}
