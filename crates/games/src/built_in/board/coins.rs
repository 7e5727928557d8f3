//! Grundy values of the round table. Free points that conflict with no others form separate parts.

use antipode_search::Budget;
use smallvec::SmallVec;

use super::bit_board::{BitBoard, Bits, members};
use super::rules::{Board, BoardState};
use crate::error::{Error, too_large, within};
use crate::playable::{QUICK_MOVES, sign_of};
use crate::results::grouped;
use crate::{Game, Judge, Solution, Splitting, Sums};

/// The estimate past which no search is tried.
const MAX_PARTS: f64 = 1e7;
/// Where a search gives up all the same.
const MAX_MOVES: u64 = 50_000_000;

/// A part is a connected set of free points.
type Coins = BitBoard<u128>;

impl Coins {
    fn parts(&self, mut free: u128) -> SmallVec<[u128; 8]> {
        let mut parts = SmallVec::new();
        while free != 0 {
            let (mut part, mut grown) = (0, self.conflicts[free.trailing_zeros() as usize] & free);
            while grown != part {
                (part, grown) = (grown, self.spread.of(grown) & free);
            }
            parts.push(part);
            free &= !part;
        }
        parts
    }

    /// A rough count of the parts: for each coin that fits, as many choices as it covers points.
    fn estimate(&self) -> f64 {
        let covered = self.conflicts.iter().map(|set| set.count_ones()).max().unwrap_or(1);
        f64::from(covered).powf(self.conflicts.len() as f64 / f64::from(covered))
    }
}

impl Splitting for Coins {
    type Part = u128;

    fn moves(&self, &part: &u128, mut visit: impl FnMut(&[u128])) {
        members(part).for_each(|cell| visit(&self.parts(part & !self.conflicts[cell])));
    }

    fn canonical(&self, part: u128) -> u128 {
        self.symmetries.iter().map(|symmetry| symmetry.of(part)).fold(part, u128::min)
    }
}

fn value(sums: &mut Sums<Coins>, state: &BoardState, budget: &Budget) -> Result<u64, Error> {
    let parts = sums.game().parts(u128::of(state.open_to(state.mover)));
    sums.value(&parts, budget)
}

/// The winning first moves, and how they were found.
pub(super) fn search(board: &Board, budget: &Budget) -> Result<(Vec<usize>, Solution), Error> {
    let Some(coins) = Coins::new(board) else {
        too_large!("{} points is past the limit of 128 for a search", board.points.len());
    };
    within(coins.estimate(), MAX_PARTS, "positions")?;
    let mut sums = Sums::new(coins).with_move_limit(MAX_MOVES);
    let start = board.empty();
    let grundy = value(&mut sums, &start, budget)?;
    let mut winning = Vec::new();
    for cell in board.moves(&start) {
        if value(&mut sums, &board.play(&start, &cell), budget)? == 0 {
            winning.push(cell);
        }
    }
    let positions = sums.parts();
    let proof = format!("By the Grundy values of {} independent parts.", grouped(positions));
    Ok((winning, Solution { grundy: Some(grundy), positions, proof, ..Solution::default() }))
}

pub(super) fn judge(board: &Board) -> Option<Judge<'_, Board>> {
    let mut sums = Sums::new(Coins::new(board)?).with_move_limit(10 * QUICK_MOVES);
    Some(Box::new(move |state, budget| Ok(sign_of(value(&mut sums, state, budget)? != 0))))
}
