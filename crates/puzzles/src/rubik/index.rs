//! A position's index in the table: a class of placements, a twist of the corners, a flip of the
//! edges. A placement says where the four middle edges are, and perhaps where the U corners are.

use antipode_groups::Permutation;
use antipode_groups::bit_matrix::Grid;
use antipode_groups::simd::{Vector, set_bits};
use hashbrown::HashMap;

use super::detail::{Corners, Detail};
use super::stickers;
use super::stickers::{STICKERS, orientation, oriented};

pub(super) const GRID: Grid = Grid::new(2187, 2048);

/// The class of a placement, the symmetry that takes it to the class's own placement, and the flips
/// that this adds by turning the middle edges sideways.
#[derive(Clone, Copy, Default)]
pub(super) struct ClassMap(u32);

impl ClassMap {
    #[inline(always)]
    pub(super) fn parts(self) -> (usize, usize, u16) {
        ((self.0 >> 16) as usize, (self.0 >> 12 & 15) as usize, (self.0 & 0x7ff) as u16)
    }
}

pub(super) struct CubeIndex {
    /// By the places of the middle edges, a nibble each.
    edge_ranks: Box<[u16; 1 << 16]>,
    /// By the places that hold a D corner, a bit each.
    corner_ranks: [u8; 256],
    corner_count: usize,
    reductions: Vec<ClassMap>,
    /// For each symmetry.
    pub(super) twists: Box<[[u16; 4096]; 16]>,
    pub(super) flips: Box<[[u16; 2048]; 16]>,
    /// The same in parts, small enough for the fastest cache: by the corners that are twisted once,
    /// by those twisted twice, and by the flipped edges among each six.
    twist_parts: Box<[[[u16; 256]; 2]; 16]>,
    flip_parts: Box<[[[u16; 64]; 2]; 16]>,
    /// A position of each class, and the class's size.
    pub(super) classes: Vec<(Permutation, u8)>,
}

fn boxed<T: Copy, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().ok().expect("the lengths agree")
}

/// The order in which [`CubeIndex::of`] packs the places of the middle edges.
const NIBBLES: [usize; 4] = [0, 2, 1, 3];

impl CubeIndex {
    pub(super) fn new(detail: Detail) -> Self {
        let mut index = CubeIndex {
            edge_ranks: boxed(0),
            corner_ranks: [0; 256],
            corner_count: 0,
            reductions: Vec::new(),
            twists: boxed([0; 4096]),
            flips: boxed([0; 2048]),
            twist_parts: boxed([[0; 256]; 2]),
            flip_parts: boxed([[0; 64]; 2]),
            classes: Vec::new(),
        };
        let (edges, corners) = (index.rank_edges(detail), index.rank_corners(detail));
        index.corner_count = corners.len();
        let symmetries = stickers::axial_symmetries();
        for (number, symmetry) in symmetries.iter().enumerate() {
            for value in 0..GRID.height {
                let image = oriented(value, value % 2048).conjugate(symmetry);
                let (twist, flip) = orientation(&image);
                index.twists[number][value] = twist as u16;
                index.flips[number][value % 2048] = flip as u16;
            }
            let image = |cubies: u64, first: usize, stickers: usize, turns: usize| {
                let mut position = Permutation::identity(STICKERS);
                for cubie in set_bits(cubies) {
                    position[first + cubie * stickers..][..stickers].rotate_left(turns);
                }
                orientation(&position.conjugate(symmetry))
            };
            for part in 0..2 {
                index.twist_parts[number][part] =
                    std::array::from_fn(|corners| image(corners as u64, 24, 3, part + 1).0 as u16);
                index.flip_parts[number][part] =
                    std::array::from_fn(|edges| image(edges as u64, 12 * part, 2, 1).1 as u16);
            }
        }

        let mut reductions = vec![None; edges.len() * corners.len()];
        for placement in 0..reductions.len() {
            if reductions[placement].is_some() {
                continue;
            }
            let position =
                edges[placement / corners.len()].then(&corners[placement % corners.len()]);
            let mut size = 0;
            for (number, symmetry) in symmetries.iter().enumerate() {
                let other = stickers::unoriented(&position.conjugate(&symmetry.inverse()));
                reductions[index.placement(&other)].get_or_insert_with(|| {
                    size += 1;
                    let added = orientation(&other.conjugate(symmetry)).1;
                    ClassMap((index.classes.len() << 16 | number << 12 | added) as u32)
                });
            }
            index.classes.push((position, size));
        }
        index.reductions = reductions.into_iter().flatten().collect();
        index
    }

    /// Fills the ranks, and returns a position of each.
    fn rank_edges(&mut self, detail: Detail) -> Vec<Permutation> {
        let (mut known, mut positions) = (HashMap::new(), Vec::new());
        let renamings = detail.edges.renamings();
        for key in 0..1_usize << 16 {
            let places = NIBBLES.map(|nibble| key >> (4 * nibble) & 15);
            if (1..4).any(|edge| places[..edge].contains(&places[edge]))
                || places.iter().any(|&place| place >= 12)
            {
                continue;
            }
            let least = renamings.iter().map(|names| names.map(|edge| places[edge])).min();
            self.edge_ranks[key] = *known.entry(least).or_insert_with(|| {
                let others = (0..12).filter(|place| !places.contains(place));
                let stickers = others.chain(places).flat_map(|place| [2 * place, 2 * place + 1]);
                positions.push(Permutation::from_moves(STICKERS, stickers.enumerate()));
                positions.len() as u16 - 1
            });
        }
        positions
    }

    fn rank_corners(&mut self, detail: Detail) -> Vec<Permutation> {
        if detail.corners == Corners::Nothing {
            return vec![Permutation::identity(STICKERS)];
        }
        let mut positions = Vec::new();
        for mask in (0..=255_u8).filter(|mask| mask.count_ones() == 4) {
            if detail.corners == Corners::Split && !mask < mask {
                self.corner_ranks[usize::from(mask)] = self.corner_ranks[usize::from(!mask)];
                continue;
            }
            self.corner_ranks[usize::from(mask)] = positions.len() as u8;
            let holding = |bit| (0..8).filter(move |place| mask >> place & 1 == bit);
            let stickers =
                holding(0).chain(holding(1)).flat_map(|place| [24, 25, 26].map(|s| s + 3 * place));
            positions.push(Permutation::from_moves(STICKERS, (24..).zip(stickers)));
        }
        positions
    }

    #[inline(always)]
    fn placement_of(&self, edges: u16, corners: u8) -> usize {
        usize::from(self.edge_ranks[usize::from(edges)]) * self.corner_count
            + usize::from(self.corner_ranks[usize::from(corners)])
    }

    fn placement(&self, position: &Permutation) -> usize {
        let places = position.inverse();
        let edges = (0..4).map(|edge| (places[16 + 2 * edge] / 2) << (4 * NIBBLES[edge]));
        let corners = (0..8).map(|place| u8::from(position[24 + 3 * place] >= 36) << place);
        self.placement_of(edges.sum(), corners.sum())
    }

    pub(super) fn reduction(&self, position: &Permutation) -> ClassMap {
        self.reductions[self.placement(position)]
    }

    /// The index of a position, given the places of its inverse too.
    #[inline(always)]
    pub(super) fn of<V: Vector>(&self, position: V, inverse: V) -> usize {
        let places = inverse.words()[1] as u32 & 0x0f0f_0f0f;
        let corners = (position.shift_up(5).top_bits() >> 16) as u8;
        let placement = self.placement_of((places | places >> 12) as u16, corners);
        let (class, symmetry, added) = self.reductions[placement].parts();
        let (ones, twos) =
            (position.shift_up(3).top_bits() as usize, position.shift_up(2).top_bits() as usize);
        let (twists, flips) = (&self.twist_parts[symmetry], &self.flip_parts[symmetry]);
        let twist = twists[0][ones >> 16 & 255] + twists[1][twos >> 16 & 255];
        let flip = flips[0][ones % 64] ^ flips[1][ones / 64 % 64] ^ added;
        class * GRID.words() * 64 + GRID.bit(twist.into(), flip.into())
    }
}
