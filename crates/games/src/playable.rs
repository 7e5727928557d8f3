//! What a game offers beyond its rules, so that [`AnyGame`](crate::AnyGame) can run tasks on it.

use antipode_search::Budget;

use crate::error::{Error, if_in_reach, invalid, quoted};
use crate::nimbers::HeapRules;
use crate::results::positions_in_words;
use crate::{Game, Minimax, Outcomes, Player, Shown, Solution, Turn};

/// The most winning moves that a solution lists.
const MAX_LISTED: usize = 10_000;
/// The most that the positions which they leave may hold. Every list for Nim fits.
const MAX_LISTED_BYTES: usize = 1 << 24;
/// The most moves from one position that are ever listed.
pub(crate) const MAX_BRANCHING: f64 = (1 << 20) as f64;
/// The moves that a search may spend on an extra, such as the length of play or a hint.
pub(crate) const QUICK_MOVES: u64 = 1_000_000;

/// Says whether the player to move wins (1), draws (0) or loses (-1), and may remember its work.
/// It fails with [`Error::TooLarge`] rather than think for long.
pub type Judge<'a, G> = Box<dyn FnMut(&<G as Game>::Position, &Budget) -> Result<i8, Error> + 'a>;
type Permitted<'a, G> =
    dyn Fn(&<G as Game>::Position, Option<&<G as Game>::Move>) -> Vec<<G as Game>::Move> + 'a;

/// A strategy, and the side that it is for.
pub struct Plan<'a, G: Game> {
    pub(crate) side: Option<Player>,
    pub(crate) permitted: Box<Permitted<'a, G>>,
    pub(crate) proof: Option<String>,
}

impl<'a, G: Game> Plan<'a, G> {
    /// `permitted` gives the moves allowed at a position, after the opponent's last move. A `side`
    /// of `None` stands for whichever player can win.
    pub fn new(
        side: Option<Player>,
        permitted: impl Fn(&G::Position, Option<&G::Move>) -> Vec<G::Move> + 'a,
    ) -> Self {
        Plan { side, permitted: Box::new(permitted), proof: None }
    }

    /// Adds the sentence that says why the side wins, if a [certificate](crate::certificate) has
    /// been checked. An audit trusts it wherever a short search cannot decide.
    #[must_use]
    pub fn with_proof(self, proof: Option<String>) -> Self {
        Plan { proof, ..self }
    }
}

/// A [`Game`] at one size, with a start and a notation.
///
/// The first three methods are enough to solve it, audit a program and play, all by [`Minimax`].
/// Each further method adds a task, or makes one faster. The [crate's page](crate) has an example.
pub trait Playable: Game + Sized {
    /// The position at which the first player moves.
    fn start(&self) -> Self::Position;

    /// A word that no other position with the same player to move has. Spaces become `_`.
    fn write_position(&self, position: &Self::Position) -> String;

    /// A word that tells the move from the others at its position. Spaces become `_`.
    fn write_move(&self, choice: &Self::Move) -> String;

    /// The position as a person who plays sees it, on any number of lines.
    fn write_board(&self, position: &Self::Position) -> String {
        self.write_position(position)
    }

    /// The game and its size, such as `nim:7,8,9`. By default, the name of the type.
    fn spec(&self) -> String {
        let path = std::any::type_name::<Self>().split('<').next().unwrap_or_default();
        path.rsplit(':').next().unwrap_or_default().to_lowercase()
    }

    /// A sentence to print with every result.
    fn caveat(&self) -> Option<&'static str> {
        None
    }

    /// The sizes of the heaps, if a position is a list of them. Results then hold such lists, and a
    /// program names a move by the position that it leaves.
    fn heaps(&self, _position: &Self::Position) -> Option<Vec<u64>> {
        None
    }

    /// The values of `a`, `b`, `c`, … in a rule that claims to say which positions are lost. Every
    /// position must have equally many. By default they are the heaps.
    fn variables(&self, position: &Self::Position) -> Option<Vec<u64>> {
        self.heaps(position)
    }

    /// The rules and the largest heap, if this is a subtraction or octal game, which has nimbers.
    fn heap_rules(&self) -> Option<(&HeapRules, u64)> {
        None
    }

    /// The names that [`strategy`](Playable::strategy) takes.
    fn strategies(&self) -> &'static [&'static str] {
        &[]
    }

    /// The strategy of this name, which is one of [`strategies`](Playable::strategies).
    fn strategy(&self, name: &str) -> Result<Plan<'_, Self>, Error> {
        invalid!("the strategy {} needs the method `Playable::strategy`", quoted(name))
    }

    /// A strategy with a side and a [proof](Plan::with_proof). It names the winner and plays where
    /// search cannot. One that lacks either is ignored.
    fn proved_strategy(&self) -> Option<Plan<'_, Self>> {
        None
    }

    /// Like games from the smallest up to this one, or the first of them with none left out. An
    /// audit reports the first in which a named strategy fails.
    fn smaller_games(&self) -> impl Iterator<Item = Self> {
        std::iter::empty()
    }

    /// The winner and the winning moves, by search. [`Solution::new`] makes the answer.
    fn solve(&self, budget: &Budget) -> Result<Solution, Error> {
        let start = self.start();
        // The length of play needs every position, and the winner far fewer.
        let mut search = Minimax::new(self).with_move_limit(10 * QUICK_MOVES);
        let length = if_in_reach(search.value(&start, budget))?.map(|value| value.length);
        search = length.map_or(Minimax::new(self), |_| search);
        let (sign, winning) = (search.sign(&start, budget)?, search.winning_moves(&start, budget)?);
        let (all, positions) = (length.map_or("", |_| "all "), search.positions());
        let proof = format!("By search of {all}{}.", positions_in_words(positions));
        Ok(Solution { length, positions, proof, ..Solution::new(self, sign, &winning) })
    }

    /// Judges positions in the middle of play, for hints, the engine's moves and audits.
    fn judge(&self) -> Judge<'_, Self> {
        searching_judge(self)
    }

    /// The positions on which a rule is tested. By default, all that play can reach.
    fn outcomes(&self, budget: &Budget) -> Result<Outcomes<'_>, Error> {
        Outcomes::reachable(self, self.start(), |at| self.variables(at), |at| self.show(at), budget)
    }

    /// An upper bound on the moves from any position, or 0 if unknown. A game with over 2^20 is
    /// not audited or played.
    fn most_moves(&self) -> f64 {
        0.0
    }

    /// Roughly how many moves an exhaustive audit of a sound strategy makes, or 0 if unknown. A
    /// hopeless audit is then refused early.
    fn audit_moves(&self) -> f64 {
        0.0
    }
}

/// Positions and moves in the forms that results hold.
pub(crate) trait Notation: Playable {
    fn show(&self, position: &Self::Position) -> Shown {
        Shown { text: one_word(&self.write_position(position)), heaps: self.heaps(position) }
    }

    /// The move as people read it.
    fn action(&self, choice: &Self::Move) -> String {
        one_word(&self.write_move(choice))
    }

    /// The move as programs write it. `7->1` would not say which of two equal heaps shrinks.
    fn word(&self, position: &Self::Position, choice: &Self::Move) -> String {
        match self.heaps(position) {
            Some(_) => one_word(&self.write_position(&self.play(position, choice))),
            None => self.action(choice),
        }
    }

    fn turn(&self, player: Player, position: &Self::Position, choice: &Self::Move) -> Turn {
        let leaves = self.show(&self.play(position, choice));
        Turn { player, action: self.action(choice), leaves }
    }
}

impl<G: Playable> Notation for G {}

fn one_word(text: &str) -> String {
    text.replace(char::is_whitespace, "_")
}

impl Solution {
    /// The result of a search in which the first player wins (`sign` 1), draws (0) or loses (-1),
    /// and has these as all the winning moves. The caller adds the proof and what else is known.
    pub fn new<G: Playable>(game: &G, sign: i8, winning: &[G::Move]) -> Solution {
        let start = game.start();
        let fitting = MAX_LISTED_BYTES / (1 + game.heap_bytes(&start));
        let listed = winning.iter().take(MAX_LISTED.min(fitting));
        Solution {
            winner: Player::First.winner_by(sign.into()),
            is_draw: sign == 0,
            winning_moves: listed.map(|choice| game.turn(Player::First, &start, choice)).collect(),
            winning_move_count: Some(winning.len() as u64),
            method: "search",
            ..Solution::default()
        }
    }

    /// Adds the length of best play, if a short search finds it.
    pub(crate) fn with_length(mut self, game: &impl Playable, budget: &Budget) -> Solution {
        if game.most_moves() <= MAX_BRANCHING {
            let mut search = Minimax::new(game).with_move_limit(QUICK_MOVES);
            match if_in_reach(search.value(&game.start(), budget)) {
                Ok(value) => self.length = value.map(|value| value.length),
                Err(error) => self.stopped = Some(error),
            }
        }
        self
    }
}

pub(crate) fn searching_judge<G: Game>(game: &G) -> Judge<'_, G> {
    let fresh = || Minimax::new(game).with_move_limit(QUICK_MOVES);
    let mut search = fresh();
    // A search that gave up has filled its table with positions that play will hardly meet.
    Box::new(move |at, budget| search.sign(at, budget).inspect_err(|_| search = fresh()))
}

/// The sign of a game without draws.
pub(crate) fn sign_of(wins: bool) -> i8 {
    if wins { 1 } else { -1 }
}
