//! Nim: take any number of counters from one heap. Bouton (1901) solved it, and the search and
//! his rule check each other.

use crate::{Ending, Impartial};

/// The game. A position is the sizes of the heaps.
#[derive(Clone, Copy, Debug)]
pub struct Nim;

impl Impartial for Nim {
    type Position = Vec<u64>;

    fn moves(&self, heaps: &Vec<u64>, mut visit: impl FnMut(Vec<u64>)) {
        // The largest take comes last. The solver starts there, which keeps its stack short.
        for (heap, &size) in heaps.iter().enumerate() {
            (0..size).rev().for_each(|left| visit(with_heap(heaps, heap, left)));
        }
    }

    fn canonical(&self, mut heaps: Vec<u64>) -> Vec<u64> {
        heaps.sort_unstable();
        heaps
    }

    fn heap_bytes(&self, heaps: &Vec<u64>) -> usize {
        size_of_val(&heaps[..]) + 24
    }
}

fn with_heap(heaps: &[u64], heap: usize, size: u64) -> Vec<u64> {
    let mut heaps = heaps.to_vec();
    heaps[heap] = size;
    heaps
}

/// The XOR of the heaps, which is the Grundy value under normal play.
pub fn nim_sum(heaps: &[u64]) -> u64 {
    heaps.iter().fold(0, |sum, heap| sum ^ heap)
}

/// Bouton's rule: the player to move loses when the nim-sum is zero. Under misère play that is
/// reversed once no heap is larger than one.
pub fn is_lost(heaps: &[u64], ending: Ending) -> bool {
    let reversed = ending == Ending::Misere && heaps.iter().all(|&heap| heap <= 1);
    (nim_sum(heaps) == 0) != reversed
}

/// Every position that a winning move leaves, by Bouton's rule, in the order of the heaps.
pub fn winning_moves(heaps: &[u64], ending: Ending) -> Vec<Vec<u64>> {
    let sum = nim_sum(heaps);
    // A lost position has nim-sum 0 or 1, so each heap has two sizes worth trying.
    let tries = heaps.iter().enumerate().flat_map(|(heap, &size)| {
        let smaller = [size ^ sum, size ^ sum ^ 1].into_iter().filter(move |&left| left < size);
        smaller.map(move |left| with_heap(heaps, heap, left))
    });
    tries.filter(|next| is_lost(next, ending)).collect()
}

#[cfg(test)]
mod tests {
    use antipode_search::{Budget, Stop};

    use super::*;
    use crate::Solver;

    #[test]
    fn search_and_rule_agree_on_every_small_position_under_both_endings() {
        let budget = Budget::unlimited();
        for ending in [Ending::Normal, Ending::Misere] {
            let mut solver = Solver::new(Nim, ending);
            for heaps in (0..9 * 9 * 9 * 3).map(|n| vec![n % 9, n / 9 % 9, n / 81 % 9, n / 729]) {
                let value = solver.value(&heaps, &budget).unwrap();
                assert_eq!(value == 0, is_lost(&heaps, ending), "{heaps:?}");
                assert!(ending == Ending::Misere || value == nim_sum(&heaps));
                assert_eq!(
                    solver.winning_moves(&heaps, &budget).unwrap(),
                    winning_moves(&heaps, ending)
                );
            }
        }
    }

    #[test]
    fn the_last_counter_loses_in_misere_play() {
        assert!(is_lost(&[1, 1, 1], Ending::Misere) && !is_lost(&[0], Ending::Misere));
        assert_eq!(winning_moves(&[1, 1, 5], Ending::Misere), [[1, 1, 1]]);
        assert_eq!(winning_moves(&[1, 1, 5], Ending::Normal), [[1, 1, 0]]);
    }

    #[test]
    fn the_search_keeps_to_its_memory() {
        let budget = Budget::unlimited().with_memory(10_000);
        let result = Solver::new(Nim, Ending::Normal).value(&vec![30, 30, 30], &budget);
        assert!(matches!(result, Err(Stop::Memory { .. })));
    }
}
