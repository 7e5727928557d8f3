//! Making millions of turns on a large cuboid.
//!
//! Parallel turns are added up first, so a block costs only the slices in which it differs from the
//! next block. The slices then go to one of two simulators, neither of which knows any solver.

mod flat_simulator;
mod ring_simulator;

use antipode_puzzles::cuboid::geometry::{Rotation, Shape};
use antipode_puzzles::cuboid::{Cuboid, Turn};
use antipode_puzzles::{Arrangement, Error, invalid};
use antipode_search::{Budget, Stop};

use crate::flat_shape::Flat;
use crate::slices;
use crate::slices::Slice;
use flat_simulator::FlatSimulator;
use ring_simulator::RingSimulator;

/// What a replay holds for each sticker, the result included.
pub(crate) const BYTES_PER_STICKER: u64 = 3;

/// The position after `turns`: what [`Cuboid::turn`] gives for each in order, but much sooner.
pub fn replay(
    cuboid: Cuboid,
    position: &Arrangement,
    turns: &[Turn],
    budget: &Budget,
) -> Result<Arrangement, Error> {
    let colours = replay_colours(cuboid.shape(), cuboid.colours(position), turns, budget)?;
    Ok(cuboid.position_unchecked(colours))
}

/// Whether each face has one colour.
pub fn is_solved(cuboid: Cuboid, position: &Arrangement) -> bool {
    crate::colours::faces(cuboid.shape(), cuboid.colours(position))
        .all(|face| face.iter().all(|&colour| colour == face[0]))
}

/// [`replay`] for any labels below 16.
pub(crate) fn replay_colours(
    shape: Shape,
    colours: &[u8],
    turns: &[Turn],
    budget: &Budget,
) -> Result<Vec<u8>, Error> {
    let is_legal = |turn: &Turn| {
        let size = shape.sizes().get(turn.axis()).copied();
        size.is_some_and(|size| (turn.layers().start..=size).contains(&turn.layers().end))
            && (turn.quarters().is_multiple_of(2) || shape.is_square(turn.axis()))
    };
    if let Some(index) = turns.iter().position(|turn| !is_legal(turn)) {
        invalid!("move {} is not a turn of this cuboid", index + 1);
    }
    let (colours, rotation) =
        simulate(shape, colours, budget, |turn| slices::from_turns(shape, turns, turn))?;
    let is_upright = rotation == Rotation::IDENTITY;
    Ok(if is_upright { colours } else { shape.read_through(&colours, rotation) })
}

/// The colours after a word that turns no axis of one layer.
pub(crate) fn after(
    shape: Shape,
    colours: &[u8],
    word: &[Slice],
    budget: &Budget,
) -> Result<Vec<u8>, Stop> {
    Ok(simulate(shape, colours, budget, |turn| word.iter().copied().try_for_each(turn))?.0)
}

fn simulate<T>(
    shape: Shape,
    colours: &[u8],
    budget: &Budget,
    drive: impl FnOnce(&mut dyn FnMut(Slice) -> Result<(), Stop>) -> Result<T, Stop>,
) -> Result<(Vec<u8>, T), Stop> {
    budget.check_memory(BYTES_PER_STICKER * colours.len() as u64)?;
    let mut made = 0_u64;
    let mut tick = || {
        made += 1;
        if !made.is_multiple_of(256) {
            return Ok(());
        }
        budget.report(made, None, "slices replayed", None);
        budget.check()
    };
    if let Some(flat) = Flat::of(shape) {
        let mut simulator = FlatSimulator::new(flat, colours);
        let result = drive(&mut |slice| tick().map(|()| simulator.flip(slice)))?;
        Ok((simulator.into_colours(), result))
    } else {
        let mut simulator = RingSimulator::new(shape, colours);
        let result = drive(&mut |slice| tick().map(|()| simulator.turn(slice)))?;
        Ok((simulator.into_colours(), result))
    }
}
