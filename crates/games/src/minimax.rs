//! Memoised search of any [`Game`], with one table entry for each class of symmetric positions.
//!
//! The winner alone is far cheaper than the full value, because one winning move settles a
//! position. Both searches keep their own stack, since a game can last millions of moves.

use std::cmp::Ordering;

use antipode_search::Budget;
use hashbrown::HashMap;

use crate::error::invalid;
use crate::meter::{MoveCounter, entry_bytes, move_cost};
use crate::{Error, Game};

/// How a game ends under best play, for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// The best score that the player can be sure of. Above zero is a win.
    pub score: i32,
    /// The moves until the end. For the same score, a winner hurries and a loser or a player
    /// who draws holds out.
    pub length: u64,
}

impl Value {
    fn preference(&self, other: &Value) -> Ordering {
        let longer = self.length.cmp(&other.length);
        self.score.cmp(&other.score).then(if self.score > 0 { longer.reverse() } else { longer })
    }
}

/// What a search finds out about each position.
trait Finding: Copy {
    fn at_end(score: i32) -> Self;
    /// The finding so far, improved by a move to a position whose finding is `next`.
    fn with_move(so_far: Option<Self>, next: Self) -> Self;
    fn is_final(self) -> bool;
}

impl Finding for Value {
    fn at_end(score: i32) -> Self {
        Value { score, length: 0 }
    }

    fn with_move(so_far: Option<Self>, next: Self) -> Self {
        let value = Value { score: next.score.saturating_neg(), length: next.length + 1 };
        so_far.filter(|best| best.preference(&value).is_ge()).unwrap_or(value)
    }

    fn is_final(self) -> bool {
        false
    }
}

/// The sign of the score.
impl Finding for i8 {
    fn at_end(score: i32) -> Self {
        score.signum() as i8
    }

    fn with_move(so_far: Option<Self>, next: Self) -> Self {
        so_far.unwrap_or(-1).max(-next)
    }

    fn is_final(self) -> bool {
        self > 0
    }
}

struct Frame<G: Game, F> {
    position: G::Position,
    moves: std::vec::IntoIter<G::Move>,
    so_far: Option<F>,
    bytes: usize,
}

/// Solves positions of one game, and remembers them.
///
/// ```
/// use antipode_games::{Ending, Minimax, WithEnding, nim::Nim};
/// use antipode_search::Budget;
///
/// let game = WithEnding(Nim, Ending::Normal);
/// let value = Minimax::new(&game).value(&vec![3, 3], &Budget::unlimited())?;
/// assert_eq!((value.score, value.length), (-1, 6));
/// # Ok::<(), antipode_games::Error>(())
/// ```
pub struct Minimax<'a, G: Game> {
    game: &'a G,
    limit: u64,
    signs: HashMap<G::Position, i8>,
    values: HashMap<G::Position, Value>,
}

impl<'a, G: Game> Minimax<'a, G> {
    /// A search that knows nothing yet.
    pub fn new(game: &'a G) -> Self {
        Minimax { game, limit: u64::MAX, signs: HashMap::new(), values: HashMap::new() }
    }

    /// Makes each question fail with [`Error::TooLarge`] after about this many moves.
    #[must_use]
    pub fn with_move_limit(mut self, moves: u64) -> Self {
        self.limit = moves;
        self
    }

    /// Whether the player to move can force a win.
    pub fn wins(&mut self, position: &G::Position, budget: &Budget) -> Result<bool, Error> {
        Ok(self.sign(position, budget)? > 0)
    }

    /// 1 if the player to move can force a win, 0 if only a draw, and otherwise -1.
    pub fn sign(&mut self, position: &G::Position, budget: &Budget) -> Result<i8, Error> {
        if let Some(value) = self.values.get(&self.game.canonical(position.clone())) {
            return Ok(i8::at_end(value.score));
        }
        let budget = budget.less(self.bytes(&self.values, position));
        search(self.game, &mut self.signs, position, MoveCounter::new(self.limit, &budget))
    }

    /// The score and the length of best play. This visits every position that can be reached.
    pub fn value(&mut self, position: &G::Position, budget: &Budget) -> Result<Value, Error> {
        let budget = budget.less(self.bytes(&self.signs, position));
        search(self.game, &mut self.values, position, MoveCounter::new(self.limit, &budget))
    }

    /// Every move after which the opponent must lose.
    pub fn winning_moves(
        &mut self,
        position: &G::Position,
        budget: &Budget,
    ) -> Result<Vec<G::Move>, Error> {
        let mut winning = Vec::new();
        for choice in self.game.moves(position) {
            if self.sign(&self.game.play(position, &choice), budget)? < 0 {
                winning.push(choice);
            }
        }
        Ok(winning)
    }

    /// How many canonical positions the larger of the two searches has solved.
    pub fn positions(&self) -> u64 {
        self.signs.len().max(self.values.len()) as u64
    }

    fn bytes<F>(&self, table: &HashMap<G::Position, F>, like: &G::Position) -> u64 {
        (table.len() * entry_bytes::<(G::Position, F)>(self.game.heap_bytes(like))) as u64
    }
}

fn search<G: Game, F: Finding>(
    game: &G,
    known: &mut HashMap<G::Position, F>,
    root: &G::Position,
    mut counter: MoveCounter,
) -> Result<F, Error> {
    let mut stack: Vec<Frame<G, F>> = Vec::new();
    let (mut stack_bytes, mut heap_bytes, mut checked_depth) = (0, 0, 1);
    let mut next = game.canonical(root.clone());
    loop {
        heap_bytes = game.heap_bytes(&next).max(heap_bytes);
        let mut found = known.get(&next).copied();
        let mut cost = move_cost(heap_bytes);
        if found.is_none() {
            let moves = game.moves(&next);
            if moves.is_empty() {
                found = Some(F::at_end(game.score(&next)));
            } else {
                // Listing a move is cheaper than making it, but a long list is not free.
                // A line that goes round in a circle gets ever deeper, so it is seen at some power of two.
                if stack.len() == 2 * checked_depth {
                    checked_depth = stack.len();
                    if stack.iter().any(|frame| frame.position == next) {
                        invalid!("a position comes back in play, but every game must end");
                    }
                }
                cost += moves.len() as u64 / 16;
                let bytes = 2 * size_of::<Frame<G, F>>() + heap_bytes + size_of_val(&moves[..]);
                stack_bytes += bytes;
                stack.push(Frame { position: next, moves: moves.into_iter(), so_far: None, bytes });
            }
        }
        let table_bytes = known.len() * entry_bytes::<(G::Position, F)>(heap_bytes);
        counter.spend(cost, known.len(), table_bytes + stack_bytes)?;
        next = loop {
            let Some(frame) = stack.last_mut() else {
                return Ok(found.expect("the root is solved once the stack is empty"));
            };
            if let Some(found) = found {
                frame.so_far = Some(F::with_move(frame.so_far, found));
            }
            if !frame.so_far.is_some_and(F::is_final)
                && let Some(choice) = frame.moves.next()
            {
                break game.canonical(game.play(&frame.position, &choice));
            }
            let frame = stack.pop().expect("it was just seen");
            stack_bytes -= frame.bytes;
            found = frame.so_far;
            known.insert(frame.position, found.expect("every frame has a move"));
        };
    }
}
