//! The look-ups that some partitions of the tiles need, and the series of ever stronger such sets.

use antipode_groups::{gathered, number_of};

use super::board::GoalBoard;
use super::grouping::{CompactPartitions, Partition, snake};

/// Sets of terms and of sums are the bits of a word.
pub(super) const MAX_TERMS: usize = 32;
pub(super) const MAX_SUMS: usize = 16;

/// Each further partition adds look-ups to every node. Four take 24 of the terms on a 5×5 board.
const MAX_PARTITIONS: usize = 4;

/// Some partitions with their mirror images, as look-ups in as few tables as can be.
#[derive(Clone, Default)]
pub(super) struct Partitions {
    /// The tiles of each table, which are named by their cells in the goal.
    pub(super) groups: Vec<Vec<u8>>,
    /// Each look-up: a table, and 1 if it is read on the reflected board.
    pub(super) terms: Vec<(usize, usize)>,
    /// The terms of each partition, a bit each.
    pub(super) sums: Vec<u32>,
    /// The partitions, without their mirror images.
    count: usize,
    /// The sizes of the groups of each.
    sizes: Vec<usize>,
    /// Whether a search climbs through these. Others fill a budget, or are cached already.
    pub(super) is_step: bool,
}

fn set_of(tiles: &[u8]) -> u64 {
    tiles.iter().map(|tile| 1 << tile).sum()
}

impl Partitions {
    /// These and one more, if a node has room for it.
    fn with(&self, board: &GoalBoard, partition: &Partition) -> Option<Self> {
        let (mut more, mirror) = (self.clone(), board.mirror());
        let views = Vec::from_iter(
            [Vec::from_iter(0..board.shape.cells() as u8)].into_iter().chain(mirror),
        );
        for view in &views {
            let mut sum = 0;
            for tiles in partition.iter().map(|group| gathered(view, group)) {
                let mut known = (0..views.len())
                    .flat_map(|view| (0..more.groups.len()).map(move |group| (group, view)));
                let term = known.find(|&(group, view)| {
                    set_of(&gathered(&views[view], &more.groups[group])) == set_of(&tiles)
                });
                let term = term.unwrap_or_else(|| (number_of(&mut more.groups, tiles), 0));
                sum |= 1_u32.checked_shl(number_of(&mut more.terms, term) as u32)?;
            }
            number_of(&mut more.sums, sum);
        }
        (more.count, more.sizes) = (self.count + 1, partition.iter().map(Vec::len).collect());
        more.is_step = self.count == 0;
        (more.sums.len() <= MAX_SUMS).then_some(more)
    }

    /// Ever stronger levels, with groups of these sizes.
    pub(super) fn levels(board: &GoalBoard, sizes: impl Iterator<Item = usize>) -> Vec<Self> {
        let groups = |size: usize| (board.shape.cells() - 1).div_ceil(size);
        let (mut levels, mut first_compact) = (Vec::new(), 0);
        for size in sizes {
            let snake = Partitions::default().with(board, &snake(board, size));
            // Two halves are compact, and leave little to further partitions.
            if groups(size) <= 2 {
                levels.extend(snake);
                continue;
            }
            // Users have the snake's tables in their caches.
            let snake = snake.map(|level| Partitions { is_step: false, ..level });
            // Among many groups, a size must save one: 7+7+7+3 is weaker than 6+6+6+6.
            if groups(size) > 3 && groups(size) == groups(size - 1) && !levels.is_empty() {
                levels.splice(first_compact..first_compact, snake);
                continue;
            }
            levels.extend(snake);
            first_compact = levels.len();
            let mut level = Partitions::default();
            for partition in CompactPartitions::new(board, size).take(MAX_PARTITIONS) {
                let Some(more) = level.with(board, &partition) else { break };
                level = more;
                levels.push(level.clone());
            }
        }
        levels
    }

    pub(super) fn name(&self) -> String {
        let sizes: Vec<String> = self.sizes.iter().map(usize::to_string).collect();
        let ways = if self.count > 1 {
            format!(", divided in {} ways", self.count)
        } else {
            String::new()
        };
        format!("additive tables of {} tiles{ways}", sizes.join("+"))
    }
}

#[cfg(test)]
mod tests {
    use antipode_groups::simd::set_bits;

    use super::*;
    use crate::tiles::Tiles;

    /// The tiles of each term of a sum.
    fn sets(board: &GoalBoard, level: &Partitions, sum: u32) -> Vec<u64> {
        let tiles = |&(group, view): &(usize, usize)| match view {
            0 => set_of(&level.groups[group]),
            _ => set_of(&gathered(&board.mirror().unwrap(), &level.groups[group])),
        };
        set_bits(sum.into()).map(|term| tiles(&level.terms[term])).collect()
    }

    #[test]
    fn every_sum_counts_every_tile_once() {
        for (width, height) in [(3, 3), (4, 3), (4, 4), (5, 5), (2, 9), (6, 6), (8, 8), (32, 2)] {
            let shape = Tiles::new(width, height).unwrap();
            for goal in [shape.solved(), shape.random_state(1), shape.random_state(2)] {
                let board = GoalBoard::new(shape, &goal);
                let tiles = u64::MAX >> (64 - shape.cells()) & !(1 << board.blank);
                let levels = Partitions::levels(&board, 4..=6);
                assert!(levels.iter().any(|level| level.is_step), "{width}x{height}");
                for level in &levels {
                    for sets in level.sums.iter().map(|&sum| sets(&board, level, sum)) {
                        assert_eq!(sets.iter().fold(0, |all, set| all | set), tiles);
                        assert_eq!(
                            sets.iter().map(|set| set.count_ones()).sum::<u32>(),
                            tiles.count_ones()
                        );
                    }
                }
            }
        }
    }

    #[test]
    fn the_24_puzzle_gets_the_partition_of_korf_and_felner_and_then_others() {
        let shape = Tiles::new(5, 5).unwrap();
        let board = GoalBoard::new(shape, &shape.solved());
        let levels = Partitions::levels(&board, 6..=7);
        let names: Vec<_> =
            levels.iter().map(|level| (level.sizes[0], level.count, level.is_step)).collect();
        assert_eq!(
            names,
            [
                (6, 1, false),
                (7, 1, false),
                (6, 1, true),
                (6, 2, false),
                (6, 3, false),
                (6, 4, false)
            ]
        );
        let published = [
            [1, 2, 5, 6, 7, 12],
            [3, 4, 8, 9, 13, 14],
            [10, 11, 15, 16, 20, 21],
            [17, 18, 19, 22, 23, 24],
        ];
        let found = |&sum: &u32| {
            published.iter().all(|group| sets(&board, &levels[2], sum).contains(&set_of(group)))
        };
        assert!(levels[2].sums.iter().any(found));
        assert_eq!(levels[5].sums.len(), 8);
    }
}
