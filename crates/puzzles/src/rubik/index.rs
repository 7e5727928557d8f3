//! A position's index in the table: a class of placements, a twist of the corners, a flip of the
//! edges. A placement says where the four middle edges are, and perhaps where the U corners are.

use antipode_groups::Permutation;
use antipode_groups::bit_matrix::Grid;
use antipode_groups::simd::Vector;
use hashbrown::HashMap;

use super::stickers;
use super::stickers::{STICKERS, orientation, oriented};

pub(super) const GRID: Grid = Grid::new(2187, 2048);

/// What a placement tells of the corners.
#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub(super) enum Corners {
    Nothing,
    /// Which four belong together, but not whether in U or in D.
    Split,
    Layers,
}

/// How much a table sees.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Detail {
    /// The middle edges are told apart by their numbers modulo this: 1, 2 or 4.
    pub(super) edge_colours: usize,
    pub(super) corners: Corners,
}

impl Detail {
    /// A little more than the number of classes.
    pub(super) fn classes_at_most(self) -> u64 {
        let edges = [495, 2970, 11880][self.edge_colours / 2];
        let placements: u64 = edges * [1, 35, 70][self.corners as usize];
        placements / 16 + placements / 200 + placements.isqrt() * 3 / 4
    }
}

/// About 48 MiB, 230 MiB, 840 MiB, 2.3 GiB and 6.9 GiB.
pub(super) const DETAILS: [Detail; 5] = [
    Detail { edge_colours: 1, corners: Corners::Nothing },
    Detail { edge_colours: 2, corners: Corners::Nothing },
    Detail { edge_colours: 4, corners: Corners::Nothing },
    Detail { edge_colours: 1, corners: Corners::Layers },
    Detail { edge_colours: 2, corners: Corners::Split },
];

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
    /// A number in base two read in base three.
    ternary: [u16; 128],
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
            ternary: std::array::from_fn(|bits| {
                (0..7).map(|i| (bits as u16 >> i & 1) * 3_u16.pow(i)).sum()
            }),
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
        for key in 0..1_usize << 16 {
            let places = NIBBLES.map(|nibble| key >> (4 * nibble) & 15);
            let mut colours = [0; 16];
            (0..4).for_each(|edge| colours[places[edge]] = 1 + (edge % detail.edge_colours) as u8);
            if colours[..12].iter().filter(|&&colour| colour != 0).count() < 4 {
                continue;
            }
            self.edge_ranks[key] = *known.entry(colours).or_insert_with(|| {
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

    /// The index of a position, given its inverse too.
    #[inline(always)]
    pub(super) fn of<V: Vector>(&self, position: V, inverse: V) -> usize {
        let places = inverse.words()[1] as u32 & 0x0f0f_0f0f;
        let corners = (position.shift_up(5).top_bits() >> 16) as u8;
        let placement = self.placement_of((places | places >> 12) as u16, corners);
        let (class, symmetry, added) = self.reductions[placement].parts();
        let (ones, twos) =
            (position.shift_up(3).top_bits() as usize, position.shift_up(2).top_bits() as usize);
        let twist = self.ternary[ones >> 16 & 127] + 2 * self.ternary[twos >> 16 & 127];
        let twist = self.twists[symmetry][usize::from(twist) % 4096];
        let flip = self.flips[symmetry][ones % 2048] ^ added;
        class * GRID.words() * 64 + GRID.bit(twist.into(), flip.into())
    }
}
