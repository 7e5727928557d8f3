//! A group of tiles alone on the board, where only their own moves count (Korf and Felner, 2002).
//!
//! The blank roams freely among the other cells, so a state is a *zone* (the cells that the group
//! fills, and the region of the rest that holds the blank) and an order of the group's tiles.
//! Keeping the region makes every move change the distance by exactly one, so a table needs one
//! bit a state (Clausecker and Reinefeld, 2019). A zone is a block, and an order a bit in it.

use antipode_groups::blocks::{BlockKernel, BlockShape, Mode, Update};
use antipode_groups::seeded;
use antipode_groups::simd::{Vector, count_bits, set_bits};
use antipode_search::pattern::Encoding;
use rand::seq::SliceRandom;

use super::puzzle::Tiles;

pub(super) const MAX_TILES: usize = 8;
/// Sets of cells are the bits of a word.
pub(super) const MAX_CELLS: usize = 64;

pub(super) const FACTORIALS: [usize; MAX_TILES + 1] = [1, 1, 2, 6, 24, 120, 720, 5040, 40320];

/// So many cells at each end of the board are ranked by one look-up.
const END_CELLS: usize = 13;

/// The zones of any group of one size.
pub(super) struct Zones {
    shape: Tiles,
    tiles: usize,
    /// The bits of a zone in a table.
    order_bits: usize,
    /// `binomials[cell][i]` is `cell` choose `i + 1`.
    binomials: [[u32; MAX_TILES]; MAX_CELLS],
    /// What each set of the first cells, and of the last, adds to a rank.
    end_ranks: [Vec<u32>; 2],
    /// The number of those first cells, and the first of the last.
    ends: [usize; 2],
    /// The cells that are not in the first column, and those not in the last.
    inner_cells: [u64; 2],
    /// For each set of cells: 28 bits for its first zone, 4 for the number of its largest region, and
    /// 32 for the cells of its other regions, modulo 32.
    sets: Vec<u64>,
    /// For each set and each other cell, its region's number among those of the set.
    regions: Vec<u8>,
    /// The filled cells and the blank's region.
    zones: Vec<(u64, u64)>,
}

pub(super) fn binomial(n: usize, k: usize) -> u64 {
    (0..k).fold(1, |product, i| product * n.saturating_sub(i) as u64 / (i as u64 + 1))
}

/// The words of a block's bits for so many tiles.
pub(super) fn order_words(tiles: usize) -> usize {
    FACTORIALS[tiles].div_ceil(64)
}

/// The set of `cells`, and the number of their order.
#[inline(always)]
pub(super) fn set_and_order(cells: impl Iterator<Item = u8>) -> (u64, usize) {
    let (mut set, mut order) = (0_u64, 0);
    for (cell, factorial) in cells.zip(FACTORIALS) {
        order += (set & ((1 << cell) - 1)).count_ones() as usize * factorial;
        set |= 1 << cell;
    }
    (set, order)
}

impl Zones {
    fn unlisted(shape: Tiles, tiles: usize) -> Self {
        let without = |column| {
            (0..shape.cells()).filter(|cell| cell % shape.width != column).map(|c| 1 << c).sum()
        };
        let low = END_CELLS.min(shape.cells() / 2);
        Zones {
            shape,
            tiles,
            order_bits: 64 * order_words(tiles),
            binomials: std::array::from_fn(|n| std::array::from_fn(|i| binomial(n, i + 1) as u32)),
            inner_cells: [without(0), without(shape.width - 1)],
            end_ranks: Default::default(),
            ends: [low, low.max(shape.cells().saturating_sub(END_CELLS))],
            sets: Vec::new(),
            regions: Vec::new(),
            zones: Vec::new(),
        }
    }

    pub(super) fn new(shape: Tiles, tiles: usize) -> Self {
        let (board, mut zones) = (Zones::unlisted(shape, tiles), Zones::unlisted(shape, tiles));
        let (cells, sets) = (shape.cells(), binomial(shape.cells(), tiles) as usize);
        let [low, high] = zones.ends;
        let after_others = |set: u64| tiles.saturating_sub(set.count_ones() as usize);
        zones.end_ranks = [
            (0..1 << low).map(|set| board.part_of_rank(set, 0)).collect(),
            (0..1 << (cells - high))
                .map(|set| board.part_of_rank(set << high, after_others(set)))
                .collect(),
        ];
        zones.regions = vec![0; sets * cells];
        let mut set = (1_u64 << tiles) - 1;
        for rank in 0..sets {
            let numbered = board.regions_beside(set).zip(0..);
            let (largest, number) =
                numbered.max_by_key(|own| own.0.count_ones()).expect("the blank has a cell");
            let others = !(set | largest) & u64::MAX >> (64 - cells);
            zones.sets.push(
                (zones.zones.len() as u64) << 36
                    | number << 32
                    | (others >> 32 | others & 0xffff_ffff),
            );
            for (region, number) in board.regions_beside(set).zip(0..) {
                set_bits(region).for_each(|cell| zones.regions[rank * cells + cell] = number);
                zones.zones.push((set, region));
            }
            // The next larger word with as many bits.
            let carried = set.wrapping_add(set & set.wrapping_neg());
            set = carried | (carried ^ set) >> 2 >> set.trailing_zeros();
        }
        zones
    }

    /// A little more than the number of zones, from the regions of a few sets.
    pub(super) fn estimate(shape: Tiles, tiles: usize) -> u64 {
        const SAMPLE: u64 = 400;
        let (zones, mut rng) = (Zones::unlisted(shape, tiles), seeded(0));
        let mut cells: Vec<usize> = (0..shape.cells()).collect();
        let regions = |_| {
            let set = cells.partial_shuffle(&mut rng, tiles).0.iter().map(|cell| 1 << cell).sum();
            zones.regions_beside(set).count() as u64
        };
        let sampled: u64 = (0..SAMPLE).map(regions).sum();
        sampled * binomial(shape.cells(), tiles) / SAMPLE * 11 / 10 + 1
    }

    /// The connected parts of the cells that are not in `set`.
    fn regions_beside(&self, set: u64) -> impl Iterator<Item = u64> {
        let mut free = u64::MAX >> (64 - self.shape.cells()) & !set;
        std::iter::from_fn(move || {
            let mut region = free & free.wrapping_neg();
            while self.around(region) & free & !region != 0 {
                region |= self.around(region) & free;
            }
            free ^= region;
            (region != 0).then_some(region)
        })
    }

    pub(super) fn memory(&self) -> u64 {
        (self.regions.len()
            + 4 * (self.end_ranks[0].len() + self.end_ranks[1].len())
            + 8 * self.sets.len()
            + 16 * self.zones.len()) as u64
    }

    /// The neighbours of some cells, and perhaps cells below the board.
    #[inline(always)]
    fn around(&self, cells: u64) -> u64 {
        let sideways = (cells & self.inner_cells[0]) >> 1 | (cells & self.inner_cells[1]) << 1;
        sideways | cells >> self.shape.width | cells << self.shape.width
    }

    /// What some cells of a set add to its rank, if it has so many `before` them.
    #[inline(always)]
    fn part_of_rank(&self, cells: u64, before: usize) -> u32 {
        set_bits(cells).zip(before..self.tiles).map(|(cell, i)| self.binomials[cell][i]).sum()
    }

    #[inline(always)]
    fn rank(&self, set: u64) -> usize {
        let [low, high] = self.ends;
        let (first, last) = (set & ((1 << low) - 1), set >> high);
        let mut rank = self.end_ranks[0][first as usize] + self.end_ranks[1][last as usize];
        if low < high {
            rank += self.part_of_rank(set ^ first ^ last << high, first.count_ones() as usize);
        }
        rank as usize
    }

    #[inline(always)]
    fn zone_at(&self, rank: usize, blank: usize) -> usize {
        let (first, others) = (self.sets[rank] >> 32, self.sets[rank] as u32);
        // The blank is rarely shut in, and the list of regions is too large for the cache.
        match others >> (blank % 32) & 1 {
            0 => (first >> 4) as usize + (first & 15) as usize,
            _ => {
                (first >> 4) as usize + usize::from(self.regions[rank * self.shape.cells() + blank])
            }
        }
    }

    #[inline(always)]
    fn zone(&self, set: u64, blank: usize) -> usize {
        self.zone_at(self.rank(set), blank)
    }

    /// The first half of [`Zones::index`], which ranks the set and asks for what the second will read.
    #[inline(always)]
    pub(super) fn locate<V: Vector>(&self, set: u64) -> usize {
        let rank = self.rank(set);
        V::prefetch(&self.sets[rank]);
        rank
    }

    #[inline(always)]
    pub(super) fn index_at(&self, rank: usize, order: usize, blank: u8) -> usize {
        self.zone_at(rank, blank.into()) * self.order_bits + order
    }

    /// The index in a table of the state with the group's tiles on `cells`.
    pub(super) fn index(&self, cells: impl Iterator<Item = u8>, blank: u8) -> usize {
        let (set, order) = set_and_order(cells);
        self.index_at(self.rank(set), order, blank)
    }

    /// Each move out of a zone: the cell that a tile leaves, and the one that it enters.
    #[inline(always)]
    fn moves(&self, zone: usize) -> impl Iterator<Item = (usize, usize)> {
        let (set, region) = self.zones[zone];
        let entered =
            move |from: usize| set_bits(self.around(1 << from) & region).map(move |to| (from, to));
        set_bits(set & self.around(region)).flat_map(entered)
    }

    /// The states one move from the one with the tiles on `cells`, each with its index.
    pub(super) fn neighbours(&self, cells: &[u8], blank: u8) -> Vec<((Vec<u8>, u8), usize)> {
        let moved = |(from, to): (usize, usize)| {
            let cells =
                cells.iter().map(|&cell| if usize::from(cell) == from { to as u8 } else { cell });
            ((cells.clone().collect(), from as u8), self.index(cells, from as u8))
        };
        let zone = self.zone(set_and_order(cells.iter().copied()).0, blank.into());
        self.moves(zone).map(moved).collect()
    }
}

/// One group, to be searched from its goal. A block holds its states and then, since they are
/// carried one by one, those that it gained last.
pub(super) struct TileKernel<'a> {
    zones: &'a Zones,
    goal: usize,
    /// At `tiles · a + b`, the order after the `a`th tile in reading order becomes the `b`th.
    reorderings: Vec<Vec<u16>>,
}

impl<'a> TileKernel<'a> {
    pub(super) fn new(zones: &'a Zones, homes: &[u8], blank: u8) -> Self {
        let tiles = zones.tiles;
        let mut reorderings = vec![Vec::new(); tiles * tiles];
        for order in 0..FACTORIALS[tiles] {
            let mut ranks: Vec<u8> = Vec::new();
            for (tile, factorial) in FACTORIALS[..tiles].iter().enumerate() {
                let rank = (order / factorial % (tile + 1)) as u8;
                ranks.iter_mut().for_each(|other| *other += u8::from(*other >= rank));
                ranks.push(rank);
            }
            for (pair, table) in reorderings.iter_mut().enumerate() {
                let (a, b) = ((pair / tiles) as u8, (pair % tiles) as u8);
                // Odd numbers leave room between the others.
                let moved =
                    |&rank: &u8| if rank == a { 2 * b + 2 * u8::from(b > a) } else { 2 * rank + 1 };
                if a != b && usize::from(a.abs_diff(b)) < zones.shape.width {
                    table.push(set_and_order(ranks.iter().map(moved)).1 as u16);
                }
            }
        }
        TileKernel { zones, goal: zones.index(homes.iter().copied(), blank), reorderings }
    }
}

impl BlockKernel for TileKernel<'_> {
    type State = ();
    type Scratch = ();
    const ENCODING: Encoding = Encoding::Alternating;

    fn shape(&self) -> BlockShape {
        let (words, states) = (self.state_words(), FACTORIALS[self.zones.tiles] as u32);
        let (zone, bit) = (self.goal / (64 * words), self.goal % (64 * words));
        BlockShape::new(self.zones.zones.len(), 2 * words, states, (zone, &[bit, 64 * words + bit]))
    }

    fn scratch(&self) {}

    #[inline(always)]
    fn grow<V: Vector>(&self, update: Update<'_>, _: Mode, (): &mut ()) -> u32 {
        let Update { block: zone, before, sources, after } = update;
        let (zones, words) = (self.zones, self.state_words());
        let (ball, gained) = after.split_at_mut(words);
        gained.fill(0);
        let set = zones.zones[zone].0;
        for (from, to) in zones.moves(zone) {
            let other = set ^ (1 << from | 1 << to);
            let Some(source) = sources.grown(zones.zone(other, from)) else { continue };
            let rank = |set: u64, cell: usize| (set & ((1 << cell) - 1)).count_ones() as usize;
            let table = &self.reorderings[zones.tiles * rank(other, to) + rank(set, from)];
            let arriving = &source.words[words..];
            if table.is_empty() {
                gained.iter_mut().zip(arriving).for_each(|(word, new)| *word |= new);
                continue;
            }
            for (&word, images) in arriving.iter().zip(table.chunks(64)) {
                for bit in set_bits(word) {
                    gained[usize::from(images[bit] / 64)] |= 1 << (images[bit] % 64);
                }
            }
        }
        for ((ball, gained), old) in ball.iter_mut().zip(gained.iter_mut()).zip(before.words) {
            (*ball, *gained) = (old | *gained, *gained & !old);
        }
        before.states + count_bits(gained)
    }

    fn sources(&self, zone: usize, visit: impl FnMut(usize)) {
        let (zones, set) = (self.zones, self.zones.zones[zone].0);
        let source = |(from, to): (usize, usize)| zones.zone(set ^ (1 << from | 1 << to), from);
        zones.moves(zone).map(source).for_each(visit);
    }

    fn state_words(&self) -> usize {
        order_words(self.zones.tiles)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_of_zones_is_close_and_not_too_low() {
        for (width, height, tiles) in
            [(4, 4, 8), (4, 4, 5), (5, 5, 6), (8, 2, 7), (6, 3, 8), (8, 8, 4)]
        {
            let shape = Tiles::new(width, height).unwrap();
            let ratio =
                Zones::estimate(shape, tiles) as f64 / Zones::new(shape, tiles).zones.len() as f64;
            assert!((1.0..1.2).contains(&ratio), "{width}x{height}, {tiles} tiles: {ratio}");
        }
    }
}
