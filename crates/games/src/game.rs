//! What the search and the auditor need to know about a game.

use std::fmt;
use std::hash::Hash;

use crate::{Ending, Impartial};

/// One of the two players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Player {
    /// The player who moves first, A.
    #[default]
    First,
    /// The other player, B.
    Second,
}

impl Player {
    /// The opponent.
    #[must_use]
    pub fn other(self) -> Self {
        Player::first_if(self == Player::Second)
    }

    /// `"first"` or `"second"`.
    pub fn name(self) -> &'static str {
        if self == Player::First { "first" } else { "second" }
    }

    /// `'A'` or `'B'`.
    pub fn letter(self) -> char {
        if self == Player::First { 'A' } else { 'B' }
    }

    /// Whose turn it is once `moves` moves have been made.
    pub fn after(moves: usize) -> Self {
        Player::first_if(moves.is_multiple_of(2))
    }

    /// Who has won if this player has this score. `None` is a draw.
    pub(crate) fn winner_by(self, score: i32) -> Option<Self> {
        (score != 0).then(|| if score > 0 { self } else { self.other() })
    }

    pub(crate) fn first_if(condition: bool) -> Self {
        if condition { Player::First } else { Player::Second }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A game in which two players move in turn, nothing is hidden, and no position can recur.
///
/// Every method speaks of the player who is to move. In a partisan game the position therefore
/// says whose turn it is, or is stored from that player's point of view.
pub trait Game {
    /// Everything that the rest of the game depends on.
    type Position: Clone + Eq + Hash;
    /// A choice open to the player to move.
    type Move: Clone + Eq + Hash;

    /// Every legal move. The search is fastest when the strongest come first.
    fn moves(&self, position: &Self::Position) -> Vec<Self::Move>;

    /// The position that a legal move leaves.
    fn play(&self, position: &Self::Position, choice: &Self::Move) -> Self::Position;

    /// The result for a player who has no move: above zero is a win, zero a draw, and the opponent
    /// scores the negative. The default, -1, is normal play; 1 is misère play.
    fn score(&self, _end: &Self::Position) -> i32 {
        -1
    }

    /// One fixed position of those that are the same game as this one.
    fn canonical(&self, position: Self::Position) -> Self::Position {
        position
    }

    /// Whether [`moves`](Game::moves) lists this move. Worth overriding where moves are many.
    fn is_legal(&self, position: &Self::Position, choice: &Self::Move) -> bool {
        self.moves(position).contains(choice)
    }

    /// Whether [`moves`](Game::moves) is empty. Worth overriding where moves are many.
    fn is_over(&self, position: &Self::Position) -> bool {
        self.moves(position).is_empty()
    }

    /// The bytes that a position owns on the heap, so that memory budgets can count them.
    fn heap_bytes(&self, _position: &Self::Position) -> usize {
        0
    }
}

/// An [`Impartial`] game and its ending, as a [`Game`]. A move is the position that it leaves.
#[derive(Clone, Copy, Debug)]
pub struct WithEnding<G>(pub G, pub Ending);

impl<G: Impartial> Game for WithEnding<G> {
    type Position = G::Position;
    type Move = G::Position;

    fn moves(&self, position: &G::Position) -> Vec<G::Position> {
        let mut moves = Vec::new();
        self.0.moves(position, |next| moves.push(next));
        moves
    }

    fn play(&self, _: &G::Position, next: &G::Position) -> G::Position {
        next.clone()
    }

    fn score(&self, _: &G::Position) -> i32 {
        if self.1 == Ending::Misere { 1 } else { -1 }
    }

    fn canonical(&self, position: G::Position) -> G::Position {
        self.0.canonical(position)
    }

    fn heap_bytes(&self, position: &G::Position) -> usize {
        self.0.heap_bytes(position)
    }
}
