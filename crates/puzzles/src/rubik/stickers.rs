//! The cube as permutations of its 48 moving stickers, derived from its geometry. This plain form
//! builds the tables that the fast one reads.
//!
//! Edge `e` has stickers `2e` and `2e + 1`, and corner `c` the three from `24 + 3c`. The first is
//! on U or D, or else on F or B. Corners 0 to 3 are in U, and edges 8 to 11 between U and D.

use std::sync::LazyLock;

use antipode_groups::Permutation;

pub(super) const STICKERS: usize = 48;
/// The axis through U and D.
const UP: usize = 1;

/// The centre of a cubie, and the axis along which the sticker faces.
type Sticker = ([i8; 3], usize);

static PLACES: LazyLock<Vec<Sticker>> = LazyLock::new(|| {
    let around = [[1, 0], [0, 1], [-1, 0], [0, -1]];
    let diagonal = [[1, 1], [-1, 1], [-1, -1], [1, -1]];
    let layers =
        |ring: [[i8; 2]; 4]| [1, -1].into_iter().flat_map(move |y| ring.map(|[x, z]| [x, y, z]));
    let outer = layers(around).flat_map(|c| [(c, UP), (c, if c[0] == 0 { 2 } else { 0 })]);
    let middle = diagonal.into_iter().flat_map(|[x, z]| [2, 0].map(|axis| ([x, 0, z], axis)));
    let clockwise = |c: [i8; 3]| if c[0] * c[1] * c[2] > 0 { [UP, 0, 2] } else { [UP, 2, 0] };
    let corners = layers(diagonal).flat_map(|c| clockwise(c).map(|axis| (c, axis)));
    outer.chain(middle).chain(corners).collect()
});

/// Where each sticker is, in the doubled coordinates of a cuboid.
pub(crate) fn sticker_places() -> impl Iterator<Item = [i32; 3]> {
    let place = |&(centre, facing): &Sticker| {
        [0, 1, 2].map(|axis| i32::from(centre[axis]) * if axis == facing { 3 } else { 2 })
    };
    PLACES.iter().map(place)
}

/// The map of space that sends axis `i` along `axes[i]`, times `signs[i]`.
fn mapped((centre, facing): Sticker, axes: [usize; 3], signs: [i8; 3]) -> Sticker {
    let mut image = [0; 3];
    (0..3).for_each(|axis| image[axes[axis]] = signs[axis] * centre[axis]);
    (image, axes[facing])
}

/// Turns of the two faces across one axis, in quarters clockwise as seen from its positive end.
#[derive(Clone, Copy)]
pub(crate) struct AxialTurn {
    pub(crate) axis: usize,
    /// Of the face at the negative end, and of the other.
    pub(crate) quarters: [u8; 2],
}

impl AxialTurn {
    /// The moves of a metric. With the centres held still, a slice turn is one of both faces.
    pub(crate) fn metric(has_slices: bool, has_half_turns: bool) -> Vec<Self> {
        let faces = [[0, 1], [1, 0], [1, 1]].into_iter().take(2 + usize::from(has_slices));
        let amounts = (1..4).filter(move |amount| has_half_turns || *amount != 2);
        let quarters =
            faces.flat_map(move |face| amounts.clone().map(move |a| face.map(|f| f * a)));
        (0..3)
            .flat_map(|axis| quarters.clone().map(move |quarters| AxialTurn { axis, quarters }))
            .collect()
    }

    pub(super) fn permutation(self) -> Permutation {
        let (u, v) = ((self.axis + 1) % 3, (self.axis + 2) % 3);
        let (mut axes, mut signs) = ([0, 1, 2], [1; 3]);
        (axes[u], axes[v], signs[u]) = (v, u, -1);
        Permutation::of_places(&PLACES, |sticker| {
            let quarters =
                [self.quarters[0], 0, self.quarters[1]][(sticker.0[self.axis] + 1) as usize];
            (0..quarters).fold(sticker, |sticker, _| mapped(sticker, axes, signs))
        })
    }
}

/// The sixteen symmetries that keep the axis through U and D, the identity first.
pub(super) fn axial_symmetries() -> Vec<Permutation> {
    let symmetry = |bits: u8| {
        let signs = [0, 1, 2].map(|axis| 1 - 2 * (bits >> axis & 1) as i8);
        let axes = if bits < 8 { [0, 1, 2] } else { [2, 1, 0] };
        Permutation::of_places(&PLACES, |sticker| mapped(sticker, axes, signs))
    };
    (0..16).map(symmetry).collect()
}

/// The rotation about a diagonal that brings `axis` upright.
pub(super) fn raising(axis: usize) -> Permutation {
    let axes = [0, 1, 2].map(|i| (i + 3 + UP - axis) % 3);
    Permutation::of_places(&PLACES, |sticker| mapped(sticker, axes, [1; 3]))
}

/// The position with every cubie at home, and with these numbers for its twists and its flips.
pub(super) fn oriented(mut twists: usize, flips: usize) -> Permutation {
    let (mut position, mut sum) = (Permutation::identity(STICKERS), 0);
    for (corner, stickers) in position[24..].chunks_mut(3).enumerate() {
        let twist = if corner < 7 { twists % 3 } else { 2 * sum % 3 };
        stickers.rotate_left(twist);
        (twists, sum) = (twists / 3, sum + twist);
    }
    let flips = flips | (flips.count_ones() as usize % 2) << 11;
    for (edge, pair) in position[..24].chunks_mut(2).enumerate() {
        pair.rotate_left(flips >> edge & 1);
    }
    position
}

/// The twists of seven corners as a number in base three, and the flips of eleven edges in base two.
pub(super) fn orientation(position: &[u16]) -> (usize, usize) {
    let number = |stickers: &[u16], base: usize| {
        let digits = stickers.iter().step_by(base).map(|&sticker| usize::from(sticker) % base);
        digits.rev().fold(0, |number, digit| number * base + digit)
    };
    (number(&position[24..45], 3), number(&position[..22], 2))
}

/// The same arrangement of cubies with none twisted or flipped.
pub(super) fn unoriented(position: &[u16]) -> Permutation {
    let straightened = |(place, &sticker): (usize, &u16)| {
        let base = if place < 24 { 2 } else { 3 };
        sticker - sticker % base + place as u16 % base
    };
    position.iter().enumerate().map(straightened).collect()
}
