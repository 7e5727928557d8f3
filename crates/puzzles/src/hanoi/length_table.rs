//! Solution lengths for whole ranges of three-peg states at once, for comparing all pairs.

use super::puzzle::{Hanoi, Rules};
use super::solvers::Solver;

/// The most discs for which all pairs could ever be compared.
const MAX_DISCS: usize = 14;

/// The lengths that [`Solver::Greedy`] or [`Solver::Exact`] gives, by table look-up.
pub struct LengthTable {
    may_detour: bool,
    /// `to_tower[k][peg][state]`: the moves that bring `k` discs to one peg.
    to_tower: Vec<[Vec<u32>; 3]>,
}

impl LengthTable {
    /// The table, if the solver is one of the two, applies, and there are at most 14 discs.
    pub fn new(hanoi: Hanoi, solver: Solver) -> Option<Self> {
        let applies = hanoi.pegs == 3 && hanoi.rules == Rules::Classic;
        if !applies || hanoi.discs > MAX_DISCS || !matches!(solver, Solver::Greedy | Solver::Exact)
        {
            return None;
        }
        let mut to_tower = vec![[vec![0], vec![0], vec![0]]];
        for smaller in 0..hanoi.discs - 1 {
            let known = &to_tower[smaller];
            to_tower.push(std::array::from_fn(|peg| {
                let with_largest_on = |at: usize| {
                    let (gather, rest) =
                        if at == peg { (peg, 0) } else { (3 - at - peg, 1 << smaller) };
                    known[gather].iter().map(move |moves| moves + rest)
                };
                (0..3).flat_map(with_largest_on).collect()
            }));
        }
        Some(LengthTable { may_detour: solver == Solver::Exact, to_tower })
    }

    /// Writes the length from state `first + i` to state `goal` into each `lengths[i]`.
    pub fn fill(&self, mut first: u64, goal: u64, mut lengths: &mut [u32]) {
        while !lengths.is_empty() {
            // The largest disc that differs, and the states that agree with `first` down to it.
            let (mut disc, mut from, mut to, mut size) = (0, first as usize, goal as usize, 1);
            while from / 3 != to / 3 {
                (disc, from, to, size) = (disc + 1, from / 3, to / 3, size * 3);
            }
            let (start_rest, goal_rest) = (first as usize - from * size, goal as usize - to * size);
            let (from, to) = (from % 3, to % 3);
            let (run, later) = lengths.split_at_mut(lengths.len().min(size - start_rest));
            let to_tower = &self.to_tower[disc];
            if from == to {
                run.fill(0);
            } else {
                let via_third = &to_tower[3 - from - to];
                let rest = 1 + via_third[goal_rest];
                for (length, gather) in run.iter_mut().zip(&via_third[start_rest..]) {
                    *length = gather + rest;
                }
                if self.may_detour {
                    let rest = (1 << disc) + 1 + to_tower[from][goal_rest];
                    for (length, gather) in run.iter_mut().zip(&to_tower[to][start_rest..]) {
                        *length = (*length).min(gather + rest);
                    }
                }
            }
            first += run.len() as u64;
            lengths = later;
        }
    }
}
