//! Words of single slices, which is what the solvers write, and their translation to and from turns.
//!
//! Parallel turns commute, so a run of them is one amount for each layer. Adding the same amount to
//! every layer only rotates the puzzle. Both translations use that freedom, and keep track of the
//! rotation between the puzzle as it is held and as the slices describe it.

use antipode_puzzles::cuboid::geometry::{Point, Rotation, Shape, turned};
use antipode_puzzles::cuboid::{Cuboid, Turn};
use antipode_puzzles::groups::Permutation;
use antipode_search::Stop;

/// What a solution holds for each slice at its peak: the word with room to grow, and two turns.
pub(crate) const BYTES_PER_SLICE: u64 = 40;

/// A turn of one layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slice {
    layer: u32,
    axis: u8,
    pub quarters: u8,
}

pub(crate) type Word = Vec<Slice>;

impl Slice {
    pub fn new(axis: usize, layer: usize, quarters: u8) -> Self {
        Slice { layer: layer as u32, axis: axis as u8, quarters: quarters % 4 }
    }

    pub fn axis(self) -> usize {
        usize::from(self.axis)
    }

    pub fn layer(self) -> usize {
        self.layer as usize
    }

    pub fn inverse(self) -> Self {
        Slice::new(self.axis(), self.layer(), 4 - self.quarters)
    }

    /// Where the turn takes a sticker.
    pub fn carry(self, shape: Shape, sticker: Point) -> Point {
        let is_inside = shape.layer(self.axis(), shape.cubie(sticker)[self.axis()]) == self.layer();
        if is_inside { turned(sticker, self.axis(), self.quarters) } else { sticker }
    }

    /// What the turn does to some stickers that it keeps together.
    pub fn permutation(self, shape: Shape, stickers: &[Point]) -> Permutation {
        Permutation::of_places(stickers, |sticker| self.carry(shape, sticker))
    }

    fn seen_through(self, shape: Shape, rotation: Rotation) -> Self {
        match rotation.image(self.axis()) {
            (axis, 1) => Slice::new(axis, self.layer(), self.quarters),
            (axis, _) => {
                Slice::new(axis, shape.sizes()[axis] - 1 - self.layer(), 4 - self.quarters)
            }
        }
    }
}

/// The word that undoes another.
pub(crate) fn undoing(word: &[Slice]) -> impl Iterator<Item = Slice> {
    word.iter().rev().map(|slice| slice.inverse())
}

/// Leaves each layer at most once in each run, in order, and joins runs where one between cancels.
fn merge_runs(word: &mut Word) {
    let (mut kept, mut read, mut run) = (0, 0, Vec::new());
    while let Some(&Slice { axis, .. }) = word.get(read) {
        let start = kept - word[..kept].iter().rev().take_while(|s| s.axis == axis).count();
        let end = read + word[read..].iter().take_while(|s| s.axis == axis).count();
        run.clear();
        run.extend(word[start..kept].iter().chain(&word[read..end]).copied());
        run.sort_unstable_by_key(|slice: &Slice| slice.layer);
        (kept, read) = (start, end);
        for same in run.chunk_by(|a, b| a.layer == b.layer) {
            let quarters = same.iter().fold(0, |sum, slice| (sum + slice.quarters) % 4);
            if quarters != 0 {
                word[kept] = Slice { quarters, ..same[0] };
                kept += 1;
            }
        }
    }
    word.truncate(kept);
}

/// A run of parallel turns, as the layers at which the amount changes and by how much.
#[derive(Default)]
struct ParallelTurns {
    steps: Vec<(usize, u8)>,
    /// Neighbouring layers that turn alike, as first, end and amount. They cover the axis.
    bands: Vec<(usize, usize, u8)>,
}

impl ParallelTurns {
    fn load(&mut self, size: usize, turns: impl Iterator<Item = Turn>) {
        self.steps.clear();
        for turn in turns {
            self.steps.push((turn.layers().start, turn.quarters()));
            self.steps.push((turn.layers().end, 4 - turn.quarters()));
        }
        self.steps.sort_unstable();
        self.steps.push((size, 0));
        self.bands.clear();
        let (mut first, mut amount) = (0, 0);
        for &(layer, change) in &self.steps {
            match self.bands.last_mut() {
                _ if layer == first => {}
                Some(last) if last.2 == amount => last.1 = layer,
                _ => self.bands.push((first, layer, amount)),
            }
            (first, amount) = (layer, (amount + change) % 4);
        }
    }

    /// The amount to leave to a rotation so that the slices cost least; none if that is as good.
    fn cheapest_rotation(&self, half_turn_cost: usize) -> u8 {
        let costs = [0, 1, half_turn_cost, 1];
        let cost = |rotation: u8| -> usize {
            let each = |amount: u8| costs[usize::from((amount + 4 - rotation) % 4)];
            self.bands.iter().map(|&(first, end, amount)| (end - first) * each(amount)).sum()
        };
        let amounts = self.bands.iter().map(|band| band.2);
        let present = amounts.fold(1_u8, |present, amount| present | 1 << amount);
        (0..4).filter(|amount| present >> amount & 1 == 1).min_by_key(|&r| cost(r)).unwrap_or(0)
    }
}

/// Moves of the cuboid's metric, each of cost 1, that do what `word` does up to a rotation.
pub(crate) fn to_turns(cuboid: Cuboid, mut word: Word) -> Vec<Turn> {
    let (shape, metric) = (cuboid.shape(), cuboid.metric());
    merge_runs(&mut word);
    let (mut turns, mut run) = (Vec::with_capacity(word.len()), ParallelTurns::default());
    let mut to_held = Rotation::IDENTITY;
    for parallel in word.chunk_by(|a, b| a.axis == b.axis) {
        let axis = to_held.image(parallel[0].axis()).0;
        let size = shape.sizes()[axis];
        let held = parallel.iter().map(|slice| slice.seen_through(shape, to_held));
        run.load(size, held.map(|s| Turn::new(axis, s.layer()..s.layer() + 1, s.quarters)));
        let splits_half_turns = metric.counts_quarters() && shape.is_square(axis);
        let mut push = |layers, quarters: u8| match quarters % 4 {
            0 => {}
            2 if splits_half_turns => turns.extend([Turn::new(axis, layers, 1); 2]),
            _ => turns.push(Turn::new(axis, layers, quarters)),
        };
        let rotation = if metric.turns_blocks() {
            let mut middle = run.bands[0].2;
            for pair in run.bands.windows(2) {
                let (cut, change) = (pair[1].0, 4 + pair[1].2 - pair[0].2);
                if 2 * cut >= size {
                    push(cut..size, change);
                } else {
                    push(0..cut, 8 - change);
                    middle = pair[1].2;
                }
            }
            middle
        } else {
            let rotation = run.cheapest_rotation(1 + usize::from(splits_half_turns));
            for &(first, end, amount) in run.bands.iter().filter(|band| band.2 != rotation) {
                (first..end).for_each(|layer| push(layer..layer + 1, 4 + amount - rotation));
            }
            rotation
        };
        to_held = to_held.then(Rotation::about(axis, (4 - rotation) % 4));
    }
    turns
}

/// Visits few slices that do what `turns` do, up to the rotation that is returned: the turns leave
/// at each place the colour that the slices leave at its image.
pub(crate) fn from_turns(
    shape: Shape,
    turns: &[Turn],
    mut visit: impl FnMut(Slice) -> Result<(), Stop>,
) -> Result<Rotation, Stop> {
    let (mut from_held, mut run) = (Rotation::IDENTITY, ParallelTurns::default());
    // A run is cut into lengths that bound the memory of its steps.
    for parallel in turns.chunk_by(|a, b| a.axis() == b.axis()).flat_map(|run| run.chunks(1 << 16))
    {
        let axis = parallel[0].axis();
        run.load(shape.sizes()[axis], parallel.iter().copied());
        let rotation = run.cheapest_rotation(1);
        for &(first, end, amount) in run.bands.iter().filter(|band| band.2 != rotation) {
            for layer in first..end {
                let slice = Slice::new(axis, layer, 4 + amount - rotation);
                visit(slice.seen_through(shape, from_held))?;
            }
        }
        from_held = Rotation::about(axis, (4 - rotation) % 4).then(from_held);
    }
    Ok(from_held)
}
