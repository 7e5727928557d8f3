//! Which cubies matter.

use antipode_puzzles::cuboid::Cuboid;
use antipode_puzzles::cuboid::geometry::{Point, face_towards};
use antipode_puzzles::{Error, invalid};
use antipode_search::wording::counted;

use crate::flat_shape::Flat;

/// The label of every sticker of an ignored cubie.
pub(super) const IGNORED: u8 = 8;

/// The important cubies of a position of a×b×1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mask {
    pub(super) flat: Flat,
    important: Vec<bool>,
}

fn flat_of(cuboid: Cuboid) -> Result<Flat, Error> {
    let [a, b, c] = cuboid.shape().sizes();
    let refusal =
        || format!("a mask or a move budget is for n×n×1 and a×b×1, but not for {a}x{b}x{c}");
    Flat::of(cuboid.shape()).ok_or_else(|| Error::Invalid(refusal()))
}

/// The large face on which a mask is written: R, U or F.
fn shown_face(flat: Flat) -> usize {
    face_towards((flat.thin, 1))
}

impl Mask {
    /// Whether each cubie is important, row by row as on the large face among U, R and F.
    pub fn new(cuboid: Cuboid, important: Vec<bool>) -> Result<Self, Error> {
        let (found, cubies) = (important.len(), Mask::sizes(cuboid)?.iter().product::<usize>());
        if found != cubies {
            invalid!("the mask has {} for {cubies} cubies", counted(found, "mark"));
        }
        Ok(Mask { flat: flat_of(cuboid)?, important })
    }

    /// The mask of the cubies for whose centres `is_important` holds.
    pub(crate) fn of_cubies(flat: Flat, is_important: impl Fn(Point) -> bool) -> Self {
        let shown = flat.shape.stickers().filter(|sticker| sticker[flat.thin] == 1);
        Mask { flat, important: shown.map(|p| is_important(flat.shape.cubie(p))).collect() }
    }

    /// The rows and the columns of a mask.
    pub(crate) fn sizes(cuboid: Cuboid) -> Result<[usize; 2], Error> {
        Ok(cuboid.shape().face_sizes(shown_face(flat_of(cuboid)?)))
    }

    /// The marks, row by row.
    pub fn rows(&self) -> impl Iterator<Item = &[bool]> {
        self.important.chunks(self.flat.shape.face_sizes(shown_face(self.flat))[1])
    }

    pub(crate) fn check_shape(&self, cuboid: Cuboid) -> Result<(), Error> {
        let refusal = || Error::Invalid("the mask is for a cuboid of another shape".into());
        (self.flat.shape == cuboid.shape()).then_some(()).ok_or_else(refusal)
    }

    /// Whether a sticker is on an important cubie.
    pub(crate) fn covers(&self, sticker: Point) -> bool {
        let shape = self.flat.shape;
        let mut shown = shape.cubie(sticker);
        shown[self.flat.thin] = 1;
        let [face, row, column] = shape.cell(shown);
        self.important[row * shape.face_sizes(face)[1] + column]
    }

    /// The colours, with those of ignored cubies all the same.
    pub(super) fn labels(&self, colours: &[u8]) -> Vec<u8> {
        let stickers = self.flat.shape.stickers().zip(colours);
        stickers.map(|(p, &colour)| if self.covers(p) { colour } else { IGNORED }).collect()
    }
}
