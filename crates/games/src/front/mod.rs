//! One type for every built-in game, so that a caller needs no code for any one of them.

mod expression;
mod guarded;
mod play;
mod process;
mod program;
mod rule;
mod solve;
mod verdict;

pub use guarded::Guarded;

use std::fmt;
use std::io::{BufRead, Write};
use std::sync::Arc;
use std::time::Duration;

use antipode_search::Budget;

use crate::error::{Error, invalid, quoted};
use crate::family::Family;
use crate::family::board::Board;
use crate::family::cards::Cards;
use crate::family::even_total::EvenTotal;
use crate::family::heaps::{Heaps, Track};
use crate::family::octal::Octal;
use crate::nimbers::{HeapRules, Method, Nimbers};
use crate::report::joined;
use crate::{Audit, Ending, Player, RuleAudit, Shown, Solution};

/// The families of built-in games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GameKind {
    /// Take any number from one heap.
    Nim,
    /// Take one of a set of amounts.
    Subtraction,
    /// Take from a heap and perhaps split it, as an octal code allows.
    Octal,
    /// Place coins on a round table without overlap.
    RoundTable,
    /// Remove cards until two remain, which the first player wants coprime.
    CoprimeCards,
    /// Mark cells, and end with an even total.
    EvenTotal,
    /// Place bishops where the opponent's do not attack.
    Bishops,
    /// Move tokens along a track to its end.
    Spiral,
}

impl GameKind {
    /// The names that [`AnyGame::audit_strategy`] takes. The lesson's own comes first.
    pub const fn strategies(self) -> &'static [&'static str] {
        match self {
            GameKind::Nim | GameKind::Spiral => &["odd-even-sum", "xor"],
            GameKind::Subtraction => &["complement"],
            GameKind::Octal => &[],
            GameKind::RoundTable => &["centre-mirror", "mirror"],
            GameKind::CoprimeCards => &["parity", "pairing"],
            GameKind::EvenTotal => &["table"],
            GameKind::Bishops => &["mirror"],
        }
    }
}

/// A built-in game at one size. Building one checks its sizes and does no search.
#[derive(Clone)]
pub struct AnyGame {
    kind: GameKind,
    game: Arc<dyn Erased>,
}

impl AnyGame {
    fn new(kind: GameKind, game: Result<impl Family, Error>) -> Result<Self, Error> {
        Ok(AnyGame { kind, game: Arc::new(game?) })
    }

    /// Nim with these heaps.
    pub fn nim(heaps: &[u64], ending: Ending) -> Result<Self, Error> {
        AnyGame::new(GameKind::Nim, Heaps::new(heaps, None, ending))
    }

    /// Heaps from which a move takes one of the amounts `takes`.
    pub fn subtraction(heaps: &[u64], takes: &[u64]) -> Result<Self, Error> {
        AnyGame::new(GameKind::Subtraction, Octal::new(heaps, HeapRules::subtraction(takes)?))
    }

    /// Heaps of the octal game with a code such as `0.77`.
    pub fn octal(heaps: &[u64], code: &str) -> Result<Self, Error> {
        AnyGame::new(GameKind::Octal, Octal::new(heaps, HeapRules::octal(code)?))
    }

    /// Coins on the lattice points with x² + y² ≤ `r2`, no two at a squared distance below `d2`.
    /// Without `centre`, the point (0, 0) is removed.
    pub fn round_table(r2: u64, d2: u64, centre: bool) -> Result<Self, Error> {
        AnyGame::new(GameKind::RoundTable, Board::round_table(r2, d2, centre))
    }

    /// The cards 1 to `cards`.
    pub fn coprime_cards(cards: u64) -> Result<Self, Error> {
        AnyGame::new(GameKind::CoprimeCards, Cards::new(cards))
    }

    /// An odd number of cells to mark.
    pub fn even_total(cells: u64) -> Result<Self, Error> {
        AnyGame::new(GameKind::EvenTotal, EvenTotal::new(cells))
    }

    /// An empty board.
    pub fn bishops(width: u64, height: u64) -> Result<Self, Error> {
        AnyGame::new(GameKind::Bishops, Board::bishops(width, height))
    }

    /// Tokens at these distances from the end of the track.
    pub fn spiral(tokens: &[u64], track: Track) -> Result<Self, Error> {
        AnyGame::new(GameKind::Spiral, Heaps::new(tokens, Some(track), Ending::Normal))
    }

    /// The game's family.
    pub fn kind(&self) -> GameKind {
        self.kind
    }

    /// The spec that names this game.
    pub fn spec(&self) -> String {
        self.game.spec()
    }

    /// The position at the start.
    pub fn start(&self) -> Shown {
        self.game.start()
    }

    /// A sentence to print with every result about this game, if it needs one.
    pub fn caveat(&self) -> Option<&'static str> {
        (self.kind == GameKind::RoundTable).then_some(
            "This is a lattice model of the continuous game: coins lie on whole-number points.",
        )
    }

    /// The names of the game's strategies.
    pub fn strategies(&self) -> &'static [&'static str] {
        self.kind.strategies()
    }

    /// The winner and the winning moves, by search where that is in reach and otherwise by a rule
    /// or a certificate. It always returns what is known.
    pub fn solve(&self, budget: &Budget) -> Solution {
        self.game.solve(budget)
    }

    /// Audits a named strategy. A limit or a stop gives an [`Audit`] without a verdict, and only
    /// bad input gives an error.
    pub fn audit_strategy(&self, name: &str, budget: &Budget) -> Result<Audit, Error> {
        match self.strategies() {
            names if names.contains(&name) => self.game.audit_strategy(name, budget),
            [] => invalid!("this game has no named strategy; audit a rule or a program"),
            names => {
                invalid!("unknown strategy {}; this game has {}", quoted(name), joined(names, ", "))
            }
        }
    }

    /// Tests a rule such as `(a ^ b ^ c) == 0`, which claims to say when the player to move loses,
    /// on every position up to the start.
    pub fn audit_rule(&self, losing_if: &str, budget: &Budget) -> Result<RuleAudit, Error> {
        self.game.audit_rule(losing_if, budget)
    }

    /// Audits a program, which plays the side that can win and has `timeout` for each answer.
    ///
    /// The command is split by shell quoting rules and run without a shell. Each question is a
    /// line `POSITION LAST MOVE MOVE ...`, with the opponent's last move or `-`, and the legal
    /// moves. The answer is a line of the moves that the program permits, or `none`. A program that
    /// misbehaves fails the audit; one that cannot be started is [`Error::Invalid`].
    pub fn audit_command(
        &self,
        command: &str,
        timeout: Duration,
        budget: &Budget,
    ) -> Result<Audit, Error> {
        self.game.audit_command(command, timeout, budget)
    }

    /// The Grundy values of a subtraction or octal game, up to its largest heap.
    pub fn nimbers(&self, method: Method, budget: &Budget) -> Result<Nimbers, Error> {
        match self.game.heap_rules() {
            Some((rules, heap)) => Ok(Nimbers::compute(rules, heap, method, budget)),
            None => invalid!(
                "only subtraction and octal games, such as `octal:100,code=0.77`, have nimbers"
            ),
        }
    }

    /// Lets a person play `human` against the engine. Returns the winner, or `None` if the person
    /// quits or the input ends first.
    pub fn play(
        &self,
        human: Player,
        input: &mut dyn BufRead,
        output: &mut dyn Write,
        budget: &Budget,
    ) -> Result<Option<Player>, Error> {
        if let Some(caveat) = self.caveat() {
            writeln!(output, "{caveat}")?;
        }
        self.game.play(human, input, output, budget)
    }
}

impl fmt::Debug for AnyGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spec())
    }
}

/// The generic tasks, each compiled once for each family.
trait Erased: Send + Sync {
    fn spec(&self) -> String;
    fn start(&self) -> Shown;
    fn heap_rules(&self) -> Option<(&HeapRules, u64)>;
    fn solve(&self, budget: &Budget) -> Solution;
    fn audit_strategy(&self, name: &str, budget: &Budget) -> Result<Audit, Error>;
    fn audit_rule(&self, losing_if: &str, budget: &Budget) -> Result<RuleAudit, Error>;
    fn audit_command(
        &self,
        command: &str,
        timeout: Duration,
        budget: &Budget,
    ) -> Result<Audit, Error>;
    fn play(
        &self,
        human: Player,
        input: &mut dyn BufRead,
        output: &mut dyn Write,
        budget: &Budget,
    ) -> Result<Option<Player>, Error>;
}

impl<F: Family> Erased for F {
    fn spec(&self) -> String {
        Family::spec(self)
    }

    fn start(&self) -> Shown {
        self.show(&Family::start(self))
    }

    fn heap_rules(&self) -> Option<(&HeapRules, u64)> {
        Family::heap_rules(self)
    }

    fn solve(&self, budget: &Budget) -> Solution {
        solve::solve(self, budget)
    }

    fn audit_strategy(&self, name: &str, budget: &Budget) -> Result<Audit, Error> {
        verdict::audit_strategy(self, name, budget)
    }

    fn audit_rule(&self, losing_if: &str, budget: &Budget) -> Result<RuleAudit, Error> {
        rule::audit(self, losing_if, budget)
    }

    fn audit_command(
        &self,
        command: &str,
        timeout: Duration,
        budget: &Budget,
    ) -> Result<Audit, Error> {
        verdict::audit_command(self, command, timeout, budget)
    }

    fn play(
        &self,
        human: Player,
        input: &mut dyn BufRead,
        output: &mut dyn Write,
        budget: &Budget,
    ) -> Result<Option<Player>, Error> {
        play::play(self, human, input, output, budget)
    }
}
