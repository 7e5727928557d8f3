//! The sizes of the cube's table. Every one sees all twists and flips, and where the middle edges are.

use antipode_groups::is_odd;

/// How the four middle edges are told apart. The numbers are in the names of cached tables.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) enum Edges {
    Alike = 1,
    /// As two pairs of opposite ones.
    Pairs = 2,
    Distinct = 4,
    /// By the parity of their order.
    Parity = 5,
    /// As two pairs, but not which pair is which.
    Pairing = 6,
    /// Up to a half turn of their slice.
    HalfTurn = 7,
}

impl Edges {
    /// The ways to rename them that make no difference: a group, which the symmetries of the axis keep.
    pub(super) fn renamings(self) -> Vec<[usize; 4]> {
        let all = (0..256).map(|digits: usize| [0, 2, 4, 6].map(|shift| digits >> shift & 3));
        let is_unseen = |names: &[usize; 4]| match self {
            Edges::Alike => true,
            Edges::Parity => !is_odd(names),
            Edges::Pairing => names[0] % 2 == names[2] % 2,
            Edges::Pairs => matches!(names, [0 | 2, _, 0 | 2, _]),
            Edges::HalfTurn => matches!(names, [0, 1, 2, 3] | [2, 3, 0, 1]),
            Edges::Distinct => *names == [0, 1, 2, 3],
        };
        all.filter(|names| (0..4).all(|edge| names.contains(&edge))).filter(is_unseen).collect()
    }
}

/// What a placement tells of the corners.
#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub(super) enum Corners {
    Nothing,
    /// Which four belong together, but not whether in U or in D.
    Split,
    Layers,
}

/// How much a table sees.
#[derive(Clone, Copy, Debug)]
pub(super) struct Detail {
    pub(super) edges: Edges,
    pub(super) corners: Corners,
    /// The classes of its placements, by which it is priced before they are listed.
    pub(super) classes: u64,
    /// Whether a search climbs through it. The others fill a budget.
    pub(super) is_step: bool,
}

const fn detail(edges: Edges, corners: Corners, classes: u64, is_step: bool) -> Detail {
    Detail { edges, corners, classes, is_step }
}

/// A class takes 1.1 MiB.
pub(super) const DETAILS: [Detail; 11] = [
    detail(Edges::Alike, Corners::Nothing, 45, true),
    detail(Edges::Parity, Corners::Nothing, 76, false),
    detail(Edges::Pairing, Corners::Nothing, 122, false),
    detail(Edges::Pairs, Corners::Nothing, 213, true),
    detail(Edges::HalfTurn, Corners::Nothing, 410, false),
    detail(Edges::Distinct, Corners::Nothing, 788, true),
    detail(Edges::Alike, Corners::Split, 1224, false),
    detail(Edges::Alike, Corners::Layers, 2329, true),
    detail(Edges::Pairing, Corners::Split, 3546, false),
    detail(Edges::Parity, Corners::Layers, 4499, false),
    detail(Edges::Pairs, Corners::Split, 6771, true),
];
