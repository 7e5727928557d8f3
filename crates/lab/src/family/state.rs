//! Positions and moves with their types erased. Only the puzzle that made one looks inside it.

use std::any::Any;
use std::sync::Arc;

const FOREIGN: &str = "a puzzle is given only its own positions and moves";

/// Clones share their memory until one is changed.
#[derive(Clone)]
pub(crate) struct Position(Arc<dyn Any + Send + Sync>);

impl Position {
    pub(super) fn new(position: impl Any + Send + Sync) -> Self {
        Position(Arc::new(position))
    }

    pub(super) fn get<T: Any>(&self) -> &T {
        self.0.downcast_ref().expect(FOREIGN)
    }

    pub(super) fn get_mut<T: Any + Clone + Send + Sync>(&mut self) -> &mut T {
        if Arc::strong_count(&self.0) > 1 {
            *self = Position::new(self.get::<T>().clone());
        }
        Arc::get_mut(&mut self.0).and_then(|own| own.downcast_mut()).expect(FOREIGN)
    }
}

/// Where a solution may end.
#[derive(Clone)]
pub(crate) struct Goals {
    /// Any of these will do. There are none if the puzzle's goal test decides.
    pub(crate) positions: Arc<[Position]>,
    /// Whether this is the puzzle's own goal, which its heuristics speak of.
    pub(crate) is_own: bool,
}

impl Goals {
    pub(crate) fn given(positions: impl Into<Arc<[Position]>>) -> Self {
        Goals { positions: positions.into(), is_own: false }
    }
}

pub(super) enum Sequence<Move> {
    Listed(Vec<Move>),
    /// They may be too many to hold, and are made anew for each use.
    Generated(Box<dyn Fn() -> Box<dyn Iterator<Item = Move>>>),
}

/// The moves of a solution.
pub(crate) struct Moves {
    sequence: Box<dyn Any>,
    /// How many they are, if they are held.
    pub(crate) held: Option<usize>,
}

impl Moves {
    pub(super) fn listed<Move: 'static>(moves: Vec<Move>) -> Self {
        Moves { held: Some(moves.len()), sequence: Box::new(Sequence::Listed(moves)) }
    }

    pub(crate) fn generated(moves: impl Iterator + Clone + 'static) -> Self {
        let sequence = Sequence::Generated(Box::new(move || Box::new(moves.clone())));
        Moves { held: None, sequence: Box::new(sequence) }
    }

    pub(super) fn get<Move: 'static>(&self) -> &Sequence<Move> {
        self.sequence.downcast_ref().expect(FOREIGN)
    }

    pub(super) fn take<Move: 'static>(self) -> Box<dyn Iterator<Item = Move>> {
        match *self.sequence.downcast::<Sequence<Move>>().expect(FOREIGN) {
            Sequence::Listed(moves) => Box::new(moves.into_iter()),
            Sequence::Generated(generate) => generate(),
        }
    }
}
