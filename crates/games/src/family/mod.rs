//! The built-in games, and what the front asks of each beyond its rules.

pub(crate) mod board;
pub(crate) mod cards;
pub(crate) mod even_total;
mod heap_space;
pub(crate) mod heaps;
pub(crate) mod octal;

use antipode_search::Budget;

use crate::error::{Error, if_in_reach, invalid};
use crate::nimbers::HeapRules;
use crate::{Game, Minimax, Player, Shown, Solution, Turn};

/// The most winning moves that a solution lists.
const MAX_LISTED: usize = 10_000;
/// The most that the positions which they leave may hold. Every list for Nim fits.
const MAX_LISTED_BYTES: usize = 1 << 24;
/// The most moves from one position that are ever listed.
pub(crate) const MAX_BRANCHING: f64 = (1 << 20) as f64;
/// The moves that a search may spend on an extra, such as the length of play or a hint.
pub(crate) const QUICK_MOVES: u64 = 1_000_000;

/// Says whether the player to move wins.
pub(crate) type Judge<'a, G> =
    Box<dyn FnMut(&<G as Game>::Position, &Budget) -> Result<bool, Error> + 'a>;
type Permitted<'a, G> =
    Box<dyn Fn(&<G as Game>::Position, Option<&<G as Game>::Move>) -> Vec<<G as Game>::Move> + 'a>;
/// Says whether the position with these values is lost, or `None` if there is no such position.
pub(crate) type Truth<'a> = Box<dyn Fn(&[u64]) -> Option<bool> + Sync + 'a>;

/// A named strategy, made ready for one game.
pub(crate) struct Plan<'a, G: Game> {
    pub(crate) side: Player,
    pub(crate) permitted: Permitted<'a, G>,
    /// What was checked, if a certificate proves this strategy here.
    pub(crate) certificate: Option<String>,
}

impl<'a, G: Game> Plan<'a, G> {
    fn new(
        side: Player,
        permitted: impl Fn(&G::Position, Option<&G::Move>) -> Vec<G::Move> + 'a,
    ) -> Self {
        Plan { side, permitted: Box::new(permitted), certificate: None }
    }
}

/// One built-in game at one size.
pub(crate) trait Family: Game + Sized + Send + Sync + 'static {
    fn spec(&self) -> String;

    fn start(&self) -> Self::Position;

    fn show(&self, position: &Self::Position) -> Shown;

    /// The move as people read it.
    fn action(&self, choice: &Self::Move) -> String;

    /// The move as programs write it: one word, which no different move from here has.
    fn word(&self, _position: &Self::Position, choice: &Self::Move) -> String {
        self.action(choice)
    }

    /// The position as a player sees it, on any number of lines.
    fn picture(&self, position: &Self::Position) -> String {
        self.show(position).text
    }

    /// The solution by this family's own method, without any certificate.
    fn search(&self, budget: &Budget) -> Result<Solution, Error>;

    fn judge(&self) -> Judge<'_, Self> {
        searching_judge(self)
    }

    /// The strategy of this name, which is one of the family's.
    fn plan(&self, name: &str) -> Result<Plan<'_, Self>, Error>;

    /// A strategy that a certificate proves for this game, if one does.
    fn certified_plan(&self) -> Option<Plan<'_, Self>> {
        None
    }

    /// Like games from the smallest up to this one, or the first of them with none left out.
    fn sizes(&self) -> Box<dyn Iterator<Item = Self> + '_>;

    /// An upper bound on the moves from any position.
    fn branching(&self) -> f64;

    /// Roughly how many moves an exhaustive audit of a sound strategy makes, or 0 if unknown.
    fn audit_estimate(&self) -> f64 {
        0.0
    }

    /// The values at the start of the variables that a rule may use.
    fn variables(&self) -> Option<Vec<u64>> {
        None
    }

    /// The truth about every position up to the start. It comes from search and from no rule.
    fn truth(&self, _budget: &Budget) -> Result<Truth<'_>, Error> {
        unreachable!("only a game with variables is asked")
    }

    /// The rules and the largest heap of a subtraction or octal game.
    fn heap_rules(&self) -> Option<(&HeapRules, u64)> {
        None
    }

    fn turn(&self, player: Player, position: &Self::Position, choice: &Self::Move) -> Turn {
        let leaves = self.show(&self.play(position, choice));
        Turn { player, action: self.action(choice), leaves }
    }

    /// A solution with these as all the winning first moves, in a game that `first_wins` or not.
    fn solution(&self, first_wins: bool, winning: &[Self::Move]) -> Solution {
        let start = self.start();
        let fitting = MAX_LISTED_BYTES / (1 + self.heap_bytes(&start));
        let listed = winning.iter().take(MAX_LISTED.min(fitting));
        Solution {
            winner: Some(Player::first_if(first_wins)),
            winning_moves: listed.map(|choice| self.turn(Player::First, &start, choice)).collect(),
            winning_move_count: Some(winning.len() as u64),
            method: "search",
            ..Solution::default()
        }
    }

    /// Adds the length of best play, if a short search finds it.
    fn with_length(&self, mut solution: Solution, budget: &Budget) -> Solution {
        if self.branching() <= MAX_BRANCHING {
            let value =
                Minimax::new(self).with_move_limit(QUICK_MOVES).value(&self.start(), budget);
            match if_in_reach(value) {
                Ok(value) => solution.length = value.map(|value| value.length),
                Err(error) => solution.stopped = Some(error),
            }
        }
        solution
    }
}

fn searching_judge<G: Game>(game: &G) -> Judge<'_, G> {
    let fresh = || Minimax::new(game).with_move_limit(QUICK_MOVES);
    let mut search = fresh();
    // A search that gave up has filled its table with positions that play will hardly meet.
    Box::new(move |position, budget| {
        search.wins(position, budget).inspect_err(|_| search = fresh())
    })
}

/// Heaps no larger than `limits` in the order of their sum, then of the list. Where they are very
/// many, only those up to some sum.
fn smallest_heaps(limits: &[u64]) -> Vec<Vec<u64>> {
    const MAX_LISTS: f64 = 1e5;
    let lists = |cap: u64| limits.iter().map(|&limit| limit.min(cap) as f64 + 1.0).product::<f64>();
    let total = limits.iter().fold(0u64, |sum, &limit| sum.saturating_add(limit));
    let cap = (0..=total).take_while(|&cap| lists(cap) <= MAX_LISTS).last().unwrap_or(0);
    let mut all = vec![vec![]];
    for &limit in limits {
        let longer = |heaps: Vec<u64>| {
            let room = cap - heaps.iter().sum::<u64>();
            (0..=limit.min(room)).map(move |heap| [&heaps[..], &[heap]].concat())
        };
        all = all.into_iter().flat_map(longer).collect();
    }
    all.sort_by_cached_key(|heaps| heaps.iter().sum::<u64>());
    all
}

/// Each heap can have a winning move, and each of those lists every heap.
fn check_heap_count(heaps: &[u64], example: &str) -> Result<(), Error> {
    const MAX_HEAPS: usize = 1000;
    match heaps.len() {
        0 => invalid!("write the heaps as in `{example}`"),
        1..=MAX_HEAPS => Ok(()),
        count => Err(Error::TooLarge(format!("{count} heaps is past the limit of {MAX_HEAPS}"))),
    }
}

/// A count with commas between its thousands.
pub(crate) fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}
