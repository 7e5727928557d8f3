//! What can be read off the colours of any cuboid.

use std::collections::HashSet;

use antipode_puzzles::cuboid::Cuboid;
use antipode_puzzles::cuboid::geometry::{Point, Shape};

/// The colours of each face in turn.
pub(crate) fn faces<T>(shape: Shape, mut colours: &[T]) -> impl Iterator<Item = &[T]> {
    (0..6).map(move |face| {
        let stickers;
        (stickers, colours) = colours.split_at(shape.face_len(face));
        stickers
    })
}

/// Renames the colours, as some rotation would, so that the given stickers are at home. That
/// chooses which way up the puzzle ends, and leaves every solution a solution.
pub(crate) fn renamed_to_suit(shape: Shape, colours: &[u8], anchors: &[Point]) -> Option<Vec<u8>> {
    let rotation = shape.rotations().into_iter().find(|rotation| {
        anchors.iter().all(|&p| rotation.face(colours[shape.index(p)].into()) == shape.face(p))
    })?;
    let names: [u8; 6] = std::array::from_fn(|face| rotation.face(face) as u8);
    Some(colours.iter().map(|&colour| names[usize::from(colour)]).collect())
}

/// Renames the colours so that the cubie in the down-left-back corner is at home.
pub(crate) fn renamed_to_suit_corner(shape: Shape, colours: &[u8]) -> Vec<u8> {
    let corner: Vec<Point> = shape.stickers_in([0..1, 0..1, 0..1]).collect();
    renamed_to_suit(shape, colours, &corner).expect("every corner is the image of that one")
}

/// A lower bound on the moves that solve a position.
///
/// Cuts between layers are alike if they lie equally far from the ends of equally long axes. Two
/// neighbouring stickers of different colours stay neighbours across such a cut until a move is
/// made at one. A block moves at one cut, and a slice at two.
pub(crate) fn cut_bound(cuboid: Cuboid, colours: &[u8]) -> u64 {
    let mut broken = HashSet::new();
    for (face, stickers) in faces(cuboid.shape(), colours).enumerate() {
        let [rows, columns] = cuboid.shape().face_sizes(face);
        let mut note = |size: usize, cut: usize| broken.insert((size, cut.min(size - cut)));
        let row = |index: usize| &stickers[index * columns..][..columns];
        for cut in (1..rows).filter(|&cut| row(cut - 1) != row(cut)) {
            note(rows, cut);
        }
        let mut differs = vec![false; columns];
        for row in stickers.chunks(columns) {
            differs[1..].iter_mut().zip(row.windows(2)).for_each(|(d, w)| *d |= w[0] != w[1]);
        }
        for cut in (1..columns).filter(|&cut| differs[cut]) {
            note(columns, cut);
        }
    }
    (broken.len() as u64).div_ceil(if cuboid.metric().turns_blocks() { 1 } else { 2 })
}
