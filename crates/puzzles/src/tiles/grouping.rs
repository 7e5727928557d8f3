//! Ways to divide the tiles into groups. A group's table sees the conflicts among its own tiles only,
//! so groups should be compact, and each partition should join tiles that the others keep apart.

use antipode_groups::{seeded, sort_by_key};
use rand::seq::SliceRandom;

use super::board::GoalBoard;

/// Each partition is the best of so many climbs from a random one.
const CLIMBS: usize = 40;
/// What it is worth to join two neighbours.
const NEIGHBOURS: i32 = 1 << 12;

/// Groups of tiles, which are named by their cells in the goal.
pub(super) type Partition = Vec<Vec<u8>>;

/// The tiles along a snake through bands of two rows, from the bottom.
fn along_snake(board: &GoalBoard) -> Vec<u8> {
    let mut tiles: Vec<u8> =
        (0..board.shape.cells() as u8).filter(|&tile| tile != board.blank).collect();
    sort_by_key(&mut tiles, |&tile| {
        let [row, column] = board.coordinates[usize::from(tile)];
        let band = (board.shape.height as u8 - 1 - row) / 2;
        let along = if band.is_multiple_of(2) { column } else { !column };
        [band.into(), usize::from(along) << 8 | usize::from(!row)]
    });
    tiles
}

/// That snake, cut into groups of `size`.
pub(super) fn snake(board: &GoalBoard, size: usize) -> Partition {
    along_snake(board).chunks(size).map(<[u8]>::to_vec).collect()
}

/// Compact partitions, each unlike those before it.
pub(super) struct CompactPartitions {
    tiles: Vec<u8>,
    /// The sizes of the groups, as the group of each tile in some partition.
    groups: Vec<usize>,
    /// For each tile its place in `tiles`, and that of its mirror image.
    images: Vec<[usize; 2]>,
    /// What it is worth to have each pair of tiles in one group.
    worth: Vec<Vec<i32>>,
    /// The partitions so far and their mirror images, as the tiles that each tile is with.
    seen: Vec<Vec<u64>>,
}

impl CompactPartitions {
    pub(super) fn new(board: &GoalBoard, size: usize) -> Self {
        let (tiles, mirror) = (along_snake(board), board.mirror());
        let square = |a: u8, b: u8| {
            let [a, b] = [a, b].map(|tile| board.coordinates[usize::from(tile)].map(i32::from));
            (a[0] - b[0]).pow(2) + (a[1] - b[1]).pow(2)
        };
        // The last move is by a neighbour of the blank's home, which only a table of them all can see.
        let is_last = |tile: u8| i32::from(square(tile, board.blank) == 1);
        let worth = |a: u8, b: u8| match square(a, b) {
            0 => 0,
            apart => NEIGHBOURS / apart + NEIGHBOURS * is_last(a) * is_last(b),
        };
        let image = |place: usize| {
            let image = mirror.as_ref()?[usize::from(tiles[place])];
            tiles.iter().position(|&tile| tile == image)
        };
        CompactPartitions {
            groups: (0..tiles.len()).map(|place| place / size).collect(),
            images: (0..tiles.len()).map(|place| [place, image(place).unwrap_or(place)]).collect(),
            worth: tiles.iter().map(|&a| tiles.iter().map(|&b| worth(a, b)).collect()).collect(),
            seen: Vec::new(),
            tiles,
        }
    }

    /// Swaps tiles between groups while that gains anything, and gives the worth of the result.
    fn climb(&self, groups: &mut [usize]) -> i32 {
        // For each group, what it is worth to each tile.
        let mut pulls = vec![vec![0; groups.len()]; self.groups[groups.len() - 1] + 1];
        for (&group, worth) in groups.iter().zip(&self.worth) {
            pulls[group].iter_mut().zip(worth).for_each(|(pull, worth)| *pull += worth);
        }
        let mut has_gained = true;
        while std::mem::take(&mut has_gained) {
            for a in 0..groups.len() {
                for b in 0..a {
                    let (from, to) = (groups[a], groups[b]);
                    let gain = pulls[to][a] - pulls[from][a] + pulls[from][b] - pulls[to][b];
                    if gain > 2 * self.worth[a][b] {
                        for (tile, (by_a, by_b)) in
                            self.worth[a].iter().zip(&self.worth[b]).enumerate()
                        {
                            pulls[to][tile] += by_a - by_b;
                            pulls[from][tile] -= by_a - by_b;
                        }
                        groups.swap(a, b);
                        has_gained = true;
                    }
                }
            }
        }
        groups.iter().enumerate().map(|(tile, &group)| pulls[group][tile]).sum()
    }

    /// The tiles that each tile is with, in a partition or its mirror image.
    fn companions(&self, groups: &[usize], view: usize) -> Vec<u64> {
        let seen = || self.images.iter().map(|image| groups[image[view]]);
        let mut members = vec![0; groups.len()];
        seen().enumerate().for_each(|(tile, group)| members[group] |= 1 << tile);
        seen().map(|group| members[group]).collect()
    }
}

impl Iterator for CompactPartitions {
    type Item = Partition;

    fn next(&mut self) -> Option<Partition> {
        let (mut random, mut groups) = (seeded(self.seen.len() as u64), self.groups.clone());
        let mut best = (i32::MIN, None);
        for _ in 0..CLIMBS {
            groups.shuffle(&mut random);
            let worth = self.climb(&mut groups);
            if worth > best.0 && !self.seen.contains(&self.companions(&groups, 0)) {
                best = (worth, Some(groups.clone()));
            }
        }
        let groups = best.1?;
        let views = [0, 1].map(|view| self.companions(&groups, view));
        for (a, row) in self.worth.iter_mut().enumerate() {
            let joined = row
                .iter_mut()
                .enumerate()
                .filter(|(b, _)| (views[0][a] | views[1][a]) >> b & 1 == 1);
            joined.for_each(|(_, worth)| *worth -= *worth / 5);
        }
        self.seen.extend(views);
        let mut partition = vec![Vec::new(); self.groups[groups.len() - 1] + 1];
        groups.iter().zip(&self.tiles).for_each(|(&group, &tile)| partition[group].push(tile));
        Some(partition)
    }
}
