//! Sprague–Grundy values of positions that fall into independent parts.
//!
//! The value of a sum is the XOR of the values of its parts, so only single parts are stored.
//! That holds for impartial games under normal play, and for no others.

use std::hash::Hash;

use antipode_search::Budget;
use hashbrown::HashMap;

use crate::Error;
use crate::meter::{MoveCounter, entry_bytes};

/// An impartial game under normal play in which a move may break a part into several.
pub trait Splitting {
    /// A piece of a position that no move elsewhere affects.
    type Part: Clone + Eq + Hash;

    /// Calls `visit` for each move in `part`, with the parts that the move leaves of it.
    fn moves(&self, part: &Self::Part, visit: impl FnMut(&[Self::Part]));

    /// One fixed part of those that are the same game as this one.
    fn canonical(&self, part: Self::Part) -> Self::Part {
        part
    }

    /// The bytes that a part owns on the heap, so that memory budgets can count them.
    fn heap_bytes(&self, _part: &Self::Part) -> usize {
        0
    }
}

/// Finds the Grundy values of parts, and remembers them.
///
/// ```
/// use antipode_games::{Splitting, Sums};
/// use antipode_search::Budget;
///
/// /// Knock down one pin, or two neighbours, in a row of pins.
/// struct Kayles;
/// impl Splitting for Kayles {
///     type Part = u32;
///     fn moves(&self, &pins: &u32, mut visit: impl FnMut(&[u32])) {
///         for left in [1, 2].into_iter().filter_map(|take| pins.checked_sub(take)) {
///             (0..=left / 2).for_each(|side| visit(&[side, left - side]));
///         }
///     }
/// }
/// assert_eq!(Sums::new(Kayles).value(&[27], &Budget::unlimited())?, 8);
/// # Ok::<(), antipode_games::Error>(())
/// ```
pub struct Sums<G: Splitting> {
    game: G,
    limit: u64,
    values: HashMap<G::Part, u32>,
}

impl<G: Splitting> Sums<G> {
    /// A solver that knows nothing yet.
    pub fn new(game: G) -> Self {
        Sums { game, limit: u64::MAX, values: HashMap::new() }
    }

    /// Makes each question fail with [`Error::TooLarge`] after about this many moves.
    #[must_use]
    pub fn with_move_limit(mut self, moves: u64) -> Self {
        self.limit = moves;
        self
    }

    /// The Grundy value of the position made of `parts`: zero when the player to move loses.
    pub fn value(&mut self, parts: &[G::Part], budget: &Budget) -> Result<u64, Error> {
        let roots: Vec<_> = parts.iter().map(|part| self.game.canonical(part.clone())).collect();
        let mut counter = MoveCounter::new(self.limit, budget);
        let mut pending = roots.clone();
        let mut options = Vec::new();
        while let Some(part) = pending.last().cloned() {
            let waiting = pending.len();
            if self.values.contains_key(&part) {
                pending.pop();
                continue;
            }
            options.clear();
            self.game.moves(&part, |left| {
                let mut sum = 0;
                for piece in left.iter().map(|piece| self.game.canonical(piece.clone())) {
                    match self.values.get(&piece) {
                        Some(value) => sum ^= value,
                        None => pending.push(piece),
                    }
                }
                options.push(sum);
            });
            let entry = entry_bytes::<(G::Part, u32)>(self.game.heap_bytes(&part));
            let bytes = (self.values.len() + pending.len()) * entry;
            counter.spend(1 + options.len() as u64, self.values.len(), bytes)?;
            if pending.len() == waiting {
                options.sort_unstable();
                let least = options.iter().fold(0, |least, &sum| least + u32::from(sum == least));
                self.values.insert(part, least);
            }
        }
        Ok(roots.iter().fold(0, |sum, root| sum ^ u64::from(self.values[root])))
    }

    /// The game being solved.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// How many canonical parts have been solved.
    pub fn parts(&self) -> u64 {
        self.values.len() as u64
    }
}
