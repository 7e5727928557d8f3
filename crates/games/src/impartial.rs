//! Sprague–Grundy values by memoised search. It knows no game.

use std::hash::Hash;

use antipode_search::{Budget, Stop};
use hashbrown::HashMap;

/// Who wins when no move is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The player who made the last move.
    Normal,
    /// The player who cannot move.
    Misere,
}

/// A game in which both players have the same moves, and no position can recur.
pub trait Impartial {
    /// A position. Whose turn it is makes no difference.
    type Position: Clone + Eq + Hash;

    /// Calls `visit` with each position that one move leaves.
    fn moves(&self, position: &Self::Position, visit: impl FnMut(Self::Position));

    /// One fixed position of those that are the same game as this one.
    fn canonical(&self, position: Self::Position) -> Self::Position {
        position
    }

    /// The bytes that a position owns on the heap, so that memory budgets can count them.
    fn heap_bytes(&self, _position: &Self::Position) -> usize {
        0
    }
}

/// Solves positions of one game, and remembers them.
///
/// ```
/// use antipode_games::{Ending, Solver, nim::Nim};
/// use antipode_search::Budget;
///
/// let mut solver = Solver::new(Nim, Ending::Normal);
/// assert_eq!(solver.value(&vec![7, 8, 9], &Budget::unlimited())?, 7 ^ 8 ^ 9);
/// assert_eq!(solver.winning_moves(&vec![7, 8, 9], &Budget::unlimited())?, [[1, 8, 9]]);
/// # Ok::<(), antipode_search::Stop>(())
/// ```
pub struct Solver<G: Impartial> {
    game: G,
    ending: Ending,
    values: HashMap<G::Position, u64>,
}

impl<G: Impartial> Solver<G> {
    /// A solver that knows nothing yet.
    pub fn new(game: G, ending: Ending) -> Self {
        Solver { game, ending, values: HashMap::new() }
    }

    /// The least number that is not the value of any move. It is zero exactly when the player to
    /// move loses. With no move left it is 0 under normal play, giving the Grundy value, and 1
    /// under misère play.
    pub fn value(&mut self, position: &G::Position, budget: &Budget) -> Result<u64, Stop> {
        let root = self.game.canonical(position.clone());
        // A hash table is at worst under half full, and is held with its old self while it grows.
        let entry_bytes = 4 * size_of::<(G::Position, u64)>() + self.game.heap_bytes(&root);
        // An explicit stack, because a game can last millions of moves.
        let mut pending = vec![root.clone()];
        let mut options = Vec::new();
        while let Some(position) = pending.pop() {
            if self.values.contains_key(&position) {
                continue;
            }
            budget.check()?;
            budget.check_memory(((self.values.len() + pending.len()) * entry_bytes) as u64)?;
            budget.report(self.values.len() as u64, None, "positions", None);
            let waiting = pending.len();
            options.clear();
            self.game.moves(&position, |next| {
                let next = self.game.canonical(next);
                match self.values.get(&next) {
                    Some(&value) => options.push(value),
                    None => pending.push(next),
                }
            });
            if pending.len() > waiting {
                pending.insert(waiting, position);
                continue;
            }
            options.sort_unstable();
            let least = u64::from(options.is_empty() && self.ending == Ending::Misere);
            let value =
                options.iter().fold(least, |least, &value| least + u64::from(value == least));
            self.values.insert(position, value);
        }
        Ok(self.values[&root])
    }

    /// Every position that one move leaves and that loses for the opponent.
    pub fn winning_moves(
        &mut self,
        position: &G::Position,
        budget: &Budget,
    ) -> Result<Vec<G::Position>, Stop> {
        self.value(position, budget)?;
        let mut winning = Vec::new();
        self.game.moves(position, |next| {
            if self.values[&self.game.canonical(next.clone())] == 0 {
                winning.push(next);
            }
        });
        Ok(winning)
    }

    /// Every canonical position solved so far, with its value, in no order.
    pub fn solved(&self) -> impl ExactSizeIterator<Item = (&G::Position, u64)> {
        self.values.iter().map(|(position, &value)| (position, value))
    }
}
