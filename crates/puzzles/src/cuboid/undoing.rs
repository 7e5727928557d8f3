//! Undoing a scramble with moves of the metric, and without turning the whole puzzle.

use super::geometry::{Point, turned};
use super::puzzle::{Cuboid, Turn};

/// How far each slice across one axis has turned, as the change from one slice to the next.
struct Twist {
    axis: usize,
    changes: std::collections::BTreeMap<usize, u8>,
}

impl Twist {
    fn add(&mut self, turn: Turn) {
        for (cut, quarters) in [(turn.first, turn.quarters), (turn.end, turn.inverse().quarters)] {
            let change = self.changes.entry(cut as usize).or_default();
            *change = (*change + quarters) % 4;
        }
        self.changes.retain(|_, change| *change != 0);
    }
}

impl Cuboid {
    /// The fewest moves that make a twist up to a rotation, and the quarter turns of that rotation.
    fn moves_of(&self, Twist { axis, changes }: &Twist) -> (Vec<Turn>, u8) {
        let (axis, size) = (*axis, self.shape.sizes[*axis]);
        let (mut stretches, mut amount) = (Vec::new(), 0);
        let cuts = Vec::from_iter([0].into_iter().chain(changes.keys().copied()).chain([size]));
        for &[first, end] in cuts.array_windows().filter(|[first, end]| first < end) {
            amount = (amount + changes.get(&first).unwrap_or(&0)) % 4;
            stretches.push(Turn::new(axis, first..end, amount));
        }
        let (turns, rotation) = if self.metric.turns_blocks() {
            // Each cut is turned from the nearer face, so the stretch at the middle stays.
            let block = |(&cut, &change): (&usize, &u8)| match 2 * cut >= size {
                true => Turn::new(axis, cut..size, change),
                false => Turn::new(axis, 0..cut, change).inverse(),
            };
            let middle = stretches.iter().find(|one| one.layers().contains(&((size - 1) / 2)));
            (changes.range(1..size).map(block).collect(), middle.map_or(0, |one| one.quarters))
        } else {
            let less = |turn: Turn, rotation: u8| Turn {
                quarters: (turn.quarters + 4 - rotation) % 4,
                ..turn
            };
            let each = |turn: Turn| {
                if turn.quarters == 2 && self.metric.counts_quarters() {
                    2
                } else {
                    usize::from(turn.quarters != 0)
                }
            };
            let cost = |&rotation: &u8| {
                stretches
                    .iter()
                    .map(|&one| one.layers().len() * each(less(one, rotation)))
                    .sum::<usize>()
            };
            let rotation = stretches.iter().map(|one| one.quarters).min_by_key(cost).unwrap_or(0);
            let turning =
                stretches.iter().map(|&one| less(one, rotation)).filter(|one| one.quarters != 0);
            let slices = |one: Turn| {
                one.layers().map(move |layer| Turn::new(axis, layer..layer + 1, one.quarters))
            };
            (Vec::from_iter(turning.flat_map(slices)), rotation)
        };
        let is_two = |turn: &Turn| {
            turn.quarters == 2 && self.metric.counts_quarters() && self.shape.is_square(axis)
        };
        let spelled = |turn: Turn| {
            if is_two(&turn) { vec![Turn { quarters: 1, ..turn }; 2] } else { vec![turn] }
        };
        (turns.into_iter().flat_map(spelled).collect(), rotation)
    }

    /// Moves of the metric that undo these turns, up to a rotation of the whole puzzle. They are no more
    /// than the turns [cost](Cuboid::cost).
    pub fn undoing(&self, turns: &[Turn]) -> Vec<Turn> {
        // Where each axis of the scramble's puzzle lies on ours, which is never turned over.
        let mut frame: [Point; 3] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
        let mut twists = Vec::<Twist>::new();
        for turn in turns.iter().rev().map(|turn| turn.inverse()) {
            let is_rotation = turn.layers().len() == self.shape.sizes[turn.axis()];
            let turn = self.seen_through(&frame, turn);
            if is_rotation {
                frame = frame.map(|axis| turned(axis, turn.axis(), turn.inverse().quarters));
                continue;
            }
            let twist = twists.pop_if(|last| last.axis == turn.axis());
            let mut twist =
                twist.unwrap_or(Twist { axis: turn.axis(), changes: Default::default() });
            twist.add(turn);
            twists.extend((!twist.changes.is_empty()).then_some(twist));
        }
        let (mut frame, mut undone) = ([[1, 0, 0], [0, 1, 0], [0, 0, 1]], Vec::new());
        for twist in twists {
            let (moves, rotation) = self.moves_of(&twist);
            undone.extend(moves.into_iter().map(|turn| self.seen_through(&frame, turn)));
            let whole = self.seen_through(
                &frame,
                Turn::new(twist.axis, 0..self.shape.sizes[twist.axis], rotation),
            );
            frame = frame.map(|axis| turned(axis, whole.axis(), whole.inverse().quarters));
        }
        undone
    }

    fn seen_through(&self, frame: &[Point; 3], turn: Turn) -> Turn {
        let axis =
            frame[turn.axis()].iter().position(|&part| part != 0).expect("it is a direction");
        let (layers, size) = (turn.layers(), self.shape.sizes[axis]);
        match frame[turn.axis()][axis] > 0 {
            true => Turn::new(axis, layers, turn.quarters),
            false => {
                Turn::new(axis, size - layers.end..size - layers.start, turn.quarters).inverse()
            }
        }
    }
}
