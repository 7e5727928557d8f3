//! A simulator for any shape, in which a slice costs its ring of stickers. A face that turns stays
//! where it is in memory, and only the way of reading it changes.

use antipode_puzzles::cuboid::geometry::{Point, Rotation, Shape, face_towards};

use crate::slices::Slice;

pub(super) struct RingSimulator {
    shape: Shape,
    cells: Vec<u8>,
    /// For each face, where its cells start and the distance between its rows.
    layouts: [(usize, usize); 6],
    /// For each face, the rotation from where a sticker is to where it is stored.
    spins: [Rotation; 6],
}

impl RingSimulator {
    pub fn new(shape: Shape, colours: &[u8]) -> Self {
        let (mut cells, mut layouts) = (Vec::with_capacity(colours.len() / 2 * 3), [(0, 0); 6]);
        for (face, stickers) in crate::colours::faces(shape, colours).enumerate() {
            let columns = shape.face_sizes(face)[1];
            // Rows a power of two apart would crowd a column into a few cache sets.
            let padding = if columns.is_multiple_of(128) { 64 } else { 0 };
            layouts[face] = (cells.len(), columns + padding);
            for row in stickers.chunks(columns) {
                cells.extend_from_slice(row);
                cells.resize(cells.len() + padding, 0);
            }
        }
        RingSimulator { shape, cells, layouts, spins: [Rotation::IDENTITY; 6] }
    }

    fn place(&self, sticker: Point) -> usize {
        let stored = self.spins[self.shape.face(sticker)].apply(sticker);
        let [face, row, column] = self.shape.cell(stored);
        self.layouts[face].0 + row * self.layouts[face].1 + column
    }

    pub fn turn(&mut self, slice: Slice) {
        let (axis, sizes) = (slice.axis(), self.shape.sizes());
        let sides = [((axis + 1) % 3, (axis + 2) % 3), ((axis + 2) % 3, (axis + 1) % 3)];
        for (normal, along) in sides.into_iter().take(if slice.quarters == 2 { 2 } else { 1 }) {
            let mut first = [self.shape.centre(axis, slice.layer()); 3];
            (first[normal], first[along]) = (sizes[normal] as i32, self.shape.centre(along, 0));
            let mut second = first;
            second[along] += if sizes[along] > 1 { 2 } else { 0 };
            let strip = |times: u8| {
                let rotation = Rotation::about(axis, times * slice.quarters % 4);
                let start = self.place(rotation.apply(first));
                (start, self.place(rotation.apply(second)).wrapping_sub(start))
            };
            match slice.quarters {
                2 => cycle([0, 1].map(strip), sizes[along], &mut self.cells),
                _ => cycle([0, 1, 2, 3].map(strip), sizes[along], &mut self.cells),
            }
        }
        for (layer, sign) in [(0, -1), (sizes[axis] - 1, 1)] {
            if slice.layer() == layer {
                let spin = &mut self.spins[face_towards((axis, sign))];
                *spin = Rotation::about(axis, slice.inverse().quarters).then(*spin);
            }
        }
    }

    pub fn into_colours(self) -> Vec<u8> {
        let mut colours = Vec::with_capacity(self.shape.sticker_count());
        self.shape.stickers().for_each(|sticker| colours.push(self.cells[self.place(sticker)]));
        colours
    }
}

/// Moves each strip, given as a start and a step, onto the next.
fn cycle<const N: usize>(mut strips: [(usize, usize); N], length: usize, cells: &mut [u8]) {
    for _ in 0..length {
        let mut carried = cells[strips[N - 1].0];
        for (place, step) in &mut strips {
            carried = std::mem::replace(&mut cells[*place], carried);
            *place = place.wrapping_add(*step);
        }
    }
}
