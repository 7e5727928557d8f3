//! From clusters and a cross back to coloured stickers.

use super::border::Border;
use super::cluster::{BORDER, INNER, diagonal};
use super::cross::Cross;
use super::lines::{COLUMNS, MAX_PAIRS, ROWS};
use crate::Arrangement;
use crate::cuboid::geometry::{Point, face_towards, outward};
use crate::cuboid::puzzle::Cuboid;

/// A whole position.
pub(super) struct FlatPosition {
    /// `clusters[row pair][column pair]`
    clusters: [[u8; MAX_PAIRS]; MAX_PAIRS],
    cross: Cross,
}

impl FlatPosition {
    /// `inner` gives the pairs and the state of each inner cluster.
    pub(super) fn new(
        border: Border,
        inner: impl Iterator<Item = ([usize; 2], usize)>,
        cross: Cross,
    ) -> Self {
        let mut clusters = [[0; MAX_PAIRS]; MAX_PAIRS];
        clusters[0] = std::array::from_fn(|pair| border.along(COLUMNS, pair));
        (0..MAX_PAIRS).for_each(|pair| clusters[pair][0] = border.along(ROWS, pair));
        inner.for_each(|([row, column], state)| clusters[row][column] = state as u8);
        FlatPosition { clusters, cross }
    }
}

/// The pair that a line belongs to and its side of it, or `None` for the middle line.
fn pair_and_side(line: usize, size: usize) -> Option<(usize, usize)> {
    let mirror = size - 1 - line;
    (line != mirror).then_some((line.min(mirror), usize::from(line > mirror)))
}

/// For the cubie on a row and a column: the sides of its home, and whether it is face down.
fn cubie(position: &FlatPosition, lines: [Option<(usize, usize)>; 2]) -> ([usize; 2], bool) {
    let cross = &position.cross;
    let on_cross = |direction: usize, (pair, side): (usize, usize)| {
        ([side ^ usize::from(cross.reversed[direction]); 2], cross.face_down[direction][pair][side])
    };
    match lines {
        [Some((i, row_side)), Some((j, column_side))] => {
            let cluster = if i.min(j) == 0 { &BORDER } else { &INNER };
            let cell = 2 * row_side + column_side;
            let home = cluster.states[usize::from(position.clusters[i][j])][cell];
            ([usize::from(home / 2), usize::from(home % 2)], diagonal(home) != diagonal(cell as u8))
        }
        [Some(row), None] => on_cross(ROWS, row),
        [None, Some(column)] => on_cross(COLUMNS, column),
        [None, None] => ([0; 2], cross.reversed[ROWS] != cross.reversed[COLUMNS]),
    }
}

pub(super) fn paint(cuboid: Cuboid, size: usize, position: &FlatPosition) -> Arrangement {
    let shape = cuboid.shape;
    let axes: Vec<usize> = (0..3).filter(|&axis| shape.sizes[axis] > 1).collect();
    let colour = |sticker| {
        let centre = shape.cubie(sticker);
        let line = |axis: usize| pair_and_side(shape.layer(axis, centre[axis]), size);
        let (home, face_down) = cubie(position, [line(axes[ROWS]), line(axes[COLUMNS])]);
        let (normal, sign) = outward(shape.face(sticker));
        let sign = match axes.iter().position(|&axis| axis == normal) {
            Some(direction) => 2 * home[direction] as i32 - 1,
            None if face_down => -sign,
            None => sign,
        };
        face_towards((normal, sign)) as u8
    };
    cuboid.held_upright(&Arrangement(shape.stickers().map(colour).collect()))
}

/// What some symmetries that generate the rest make of a position: transposing, swapping the lines of
/// one pair, and exchanging two inner pairs.
pub(super) fn images(cuboid: Cuboid, size: usize, position: &Arrangement) -> Vec<Arrangement> {
    let shape = cuboid.shape;
    let axes: Vec<usize> = (0..3).filter(|&axis| shape.sizes[axis] > 1).collect();
    let image = |map: &dyn Fn(Point) -> Point| {
        let (mut image, mut names) = (position.clone(), [0; 6]);
        shape.stickers().for_each(|at| names[shape.face(at)] = shape.face(map(at)) as u8);
        for (at, &colour) in shape.stickers().zip(&position.0) {
            image.0[shape.index(map(at))] = names[usize::from(colour)];
        }
        cuboid.held_upright(&image)
    };
    let on_rows = |map: &dyn Fn(i32) -> i32| {
        image(&|mut at| {
            at[axes[ROWS]] = map(at[axes[ROWS]]);
            at
        })
    };
    let transposed = image(&|mut at| {
        at.swap(axes[ROWS], axes[COLUMNS]);
        at
    });
    // A side's stickers lie one further out than the outer line.
    let (outer, inner) = (size as i32 - 1, size as i32 - 3);
    let swapped = |line: i32| on_rows(&|at| if at.abs().min(outer) == line { -at } else { at });
    let exchanged = |line: i32| {
        on_rows(&|at| {
            if [line, inner].contains(&at.abs()) { at.signum() * (line + inner) - at } else { at }
        })
    };
    let lines = |outermost: i32| (1..=outermost).rev().step_by(2);
    [transposed]
        .into_iter()
        .chain(lines(outer).map(swapped))
        .chain(lines(inner - 2).map(exchanged))
        .collect()
}
