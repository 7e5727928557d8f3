//! Grundy values of the round table. Free points that conflict with no others form separate parts.

use antipode_search::Budget;
use smallvec::SmallVec;

use super::bit_map::{BitMap, members};
use super::{Board, Layout};
use crate::error::{Error, too_large, within};
use crate::family::{Family, Judge, QUICK_MOVES, grouped};
use crate::{Game, Solution, Splitting, Sums};

/// The estimate past which no search is tried.
const MAX_PARTS: f64 = 1e7;
/// Where a search gives up all the same.
const MAX_MOVES: u64 = 50_000_000;

/// A part is a connected set of free points.
struct Coins {
    conflicts: Vec<u128>,
    spread: BitMap<u128>,
    symmetries: Vec<BitMap<u128>>,
}

impl Coins {
    fn new(board: &Board) -> Option<Self> {
        let cells = 0..board.points.len();
        if cells.len() > u128::BITS as usize {
            return None;
        }
        let ruled_out = |cell| {
            cells.clone().filter(|&other| board.conflict(cell, other)).map(|other| 1 << other).sum()
        };
        let conflicts: Vec<u128> = cells.clone().map(ruled_out).collect();
        let as_map = |images: Vec<usize>| {
            BitMap::new(&images.iter().map(|image| 1 << image).collect::<Vec<_>>())
        };
        let symmetries = board.symmetries().map(as_map).collect();
        Some(Coins { spread: BitMap::new(&conflicts), conflicts, symmetries })
    }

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

fn value(sums: &mut Sums<Coins>, layout: &Layout, budget: &Budget) -> Result<u64, Error> {
    let parts = sums.game().parts(layout.open_to(layout.mover).map(|cell| 1 << cell).sum());
    sums.value(&parts, budget)
}

pub(super) fn search(board: &Board, budget: &Budget) -> Result<Solution, Error> {
    let Some(coins) = Coins::new(board) else {
        too_large!(
            "{} points is past the limit of {} for a search",
            board.points.len(),
            u128::BITS
        );
    };
    within(coins.estimate(), MAX_PARTS, "positions")?;
    let mut sums = Sums::new(coins).with_move_limit(MAX_MOVES);
    let start = board.start();
    let grundy = value(&mut sums, &start, budget)?;
    let mut winning = Vec::new();
    for cell in board.moves(&start) {
        if value(&mut sums, &board.play(&start, &cell), budget)? == 0 {
            winning.push(cell);
        }
    }
    let solution = Solution {
        grundy: Some(grundy),
        positions: sums.parts(),
        proof: format!("By the Grundy values of {} independent parts.", grouped(sums.parts())),
        ..board.solution(grundy != 0, &winning)
    };
    drop(sums);
    Ok(board.with_length(solution, budget))
}

pub(super) fn judge(board: &Board) -> Option<Judge<'_, Board>> {
    let mut sums = Sums::new(Coins::new(board)?).with_move_limit(10 * QUICK_MOVES);
    Some(Box::new(move |layout, budget| Ok(value(&mut sums, layout, budget)? != 0)))
}
