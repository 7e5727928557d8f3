//! One type for every game, so that a caller needs no code for any one of them.

mod expression;
mod guarded;
mod memory;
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

use crate::built_in::board::Board;
use crate::built_in::cards::Cards;
use crate::built_in::even_total::EvenTotal;
use crate::built_in::heaps::Heaps;
use crate::built_in::octal::Octal;
use crate::error::{Error, invalid, quoted};
use crate::nimbers::{HeapRules, Method, Nimbers};
use crate::playable::Notation;
use crate::results::joined;
use crate::{Audit, Ending, GameKind, Outcomes, Playable, Player};
use crate::{RuleAudit, Shown, Solution, Track};
use expression::Expression;
use play::AnyInPlay;
use verdict::Source;

/// A game at one size, with every task as one method. Building one does no search.
#[derive(Clone)]
pub struct AnyGame {
    kind: GameKind,
    spec: String,
    start: Shown,
    caveat: Option<&'static str>,
    strategies: &'static [&'static str],
    variables: usize,
    heap_rules: Option<(HeapRules, u64)>,
    game: Arc<dyn Tasks>,
}

impl AnyGame {
    /// Any game of your own.
    pub fn new(game: impl Playable + Send + Sync + 'static) -> Self {
        AnyGame {
            kind: GameKind::Other,
            spec: game.spec(),
            start: game.show(&game.start()),
            caveat: game.caveat(),
            strategies: game.strategies(),
            variables: game.variables(&game.start()).map_or(0, |values| values.len()),
            heap_rules: game.heap_rules().map(|(rules, heap)| (rules.clone(), heap)),
            game: Arc::new(game),
        }
    }

    fn of_kind(self, kind: GameKind) -> Result<Self, Error> {
        Ok(AnyGame { kind, ..self })
    }

    /// Nim with these heaps.
    pub fn nim(heaps: &[u64], ending: Ending) -> Result<Self, Error> {
        AnyGame::new(Heaps::new(heaps, None, ending)?).of_kind(GameKind::Nim)
    }

    /// Heaps from which a move takes one of the amounts `takes`.
    pub fn subtraction(heaps: &[u64], takes: &[u64]) -> Result<Self, Error> {
        AnyGame::new(Octal::new(heaps, HeapRules::subtraction(takes)?)?)
            .of_kind(GameKind::Subtraction)
    }

    /// Heaps of the octal game with a code such as `0.77`.
    pub fn octal(heaps: &[u64], code: &str) -> Result<Self, Error> {
        AnyGame::new(Octal::new(heaps, HeapRules::octal(code)?)?).of_kind(GameKind::Octal)
    }

    /// Coins on the lattice points with x² + y² ≤ `r2`, no two at a squared distance below `d2`.
    /// Without `centre`, the point (0, 0) is removed.
    pub fn round_table(r2: u64, d2: u64, centre: bool) -> Result<Self, Error> {
        AnyGame::new(Board::round_table(r2, d2, centre)?).of_kind(GameKind::RoundTable)
    }

    /// The cards 1 to `cards`.
    pub fn coprime_cards(cards: u64) -> Result<Self, Error> {
        AnyGame::new(Cards::new(cards)?).of_kind(GameKind::CoprimeCards)
    }

    /// An odd number of cells to mark.
    pub fn even_total(cells: u64) -> Result<Self, Error> {
        AnyGame::new(EvenTotal::new(cells)?).of_kind(GameKind::EvenTotal)
    }

    /// An empty board.
    pub fn bishops(width: u64, height: u64) -> Result<Self, Error> {
        AnyGame::new(Board::bishops(width, height)?).of_kind(GameKind::Bishops)
    }

    /// Tokens at these distances from the end of the track.
    pub fn spiral(tokens: &[u64], track: Track) -> Result<Self, Error> {
        AnyGame::new(Heaps::new(tokens, Some(track), Ending::Normal)?).of_kind(GameKind::Spiral)
    }

    /// The game's family.
    pub fn kind(&self) -> GameKind {
        self.kind
    }

    /// The spec that names this game.
    pub fn spec(&self) -> String {
        self.spec.clone()
    }

    /// The position at the start.
    pub fn start(&self) -> Shown {
        self.start.clone()
    }

    /// A sentence to print with every result about this game, if it needs one.
    pub fn caveat(&self) -> Option<&'static str> {
        self.caveat
    }

    /// The names of the game's strategies.
    pub fn strategies(&self) -> &'static [&'static str] {
        self.strategies
    }

    /// Whether [`nimbers`](AnyGame::nimbers) takes this game.
    pub fn has_nimbers(&self) -> bool {
        self.heap_rules.is_some()
    }

    /// The winner and the winning moves, by search where that is in reach and otherwise by a rule
    /// or a certificate. It always returns what is known.
    pub fn solve(&self, budget: &Budget) -> Solution {
        self.game.solve(budget)
    }

    /// Audits a named strategy. A limit or a stop gives an [`Audit`] without a verdict, and only
    /// bad input gives an error.
    pub fn audit_strategy(&self, name: &str, budget: &Budget) -> Result<Audit, Error> {
        match joined(self.strategies, ", ").as_str() {
            _ if self.strategies.contains(&name) => self.audit(Source::Named(name), budget),
            "" => invalid!(
                "this game has no named strategy (`Playable::strategies`); audit a rule or a program"
            ),
            names => invalid!("unknown strategy {}; this game has {names}", quoted(name)),
        }
    }

    /// Tests a rule such as `(a ^ b ^ c) == 0`, which claims to say when the player to move loses,
    /// on every position up to the start.
    pub fn audit_rule(&self, losing_if: &str, budget: &Budget) -> Result<RuleAudit, Error> {
        if self.variables == 0 {
            invalid!(
                "a rule needs a game of heaps, tokens or cells to count, and `{self:?}` has none \
                 (`Playable::variables`)"
            );
        }
        let rule = Expression::parse(losing_if, self.variables)?;
        rule::audit(&rule, self.game.outcomes(budget)?, budget)
    }

    /// Audits a program, which plays the side that can win and has `timeout` for each answer. In
    /// a drawn game it plays first, and cannot hold.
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
        self.audit(Source::Command(command, timeout), budget)
    }

    fn audit(&self, source: Source, budget: &Budget) -> Result<Audit, Error> {
        let mut audit = Audit { method: "unknown", ..Audit::default() };
        match self.game.audit(source, &mut audit, budget) {
            Err(error @ (Error::TooLarge(_) | Error::Stopped(_))) => {
                if audit.holds.is_none() {
                    audit.proof = format!("Neither search nor a certificate settles it: {error}.");
                }
                Ok(Audit { stopped: Some(error), ..audit })
            }
            result => result.map(|()| audit),
        }
    }

    /// The Grundy values of a subtraction or octal game, up to its largest heap.
    pub fn nimbers(&self, method: Method, budget: &Budget) -> Result<Nimbers, Error> {
        match &self.heap_rules {
            Some((rules, heap)) => Ok(Nimbers::compute(rules, *heap, method, budget)),
            None => invalid!(
                "only subtraction and octal games, such as `octal:100,code=0.77`, have nimbers \
                 (`Playable::heap_rules`)"
            ),
        }
    }

    /// Lets a person play `human` against the engine. Returns the winner, or `None` after a draw
    /// and if the person quits or the input ends first.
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
        play::play(&mut *self.game.start_play()?, human, input, output, budget)
    }
}

impl fmt::Debug for AnyGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spec)
    }
}

/// The parts of the tasks that are compiled for each game.
trait Tasks: Send + Sync {
    fn solve(&self, budget: &Budget) -> Solution;
    fn audit(&self, source: Source, audit: &mut Audit, budget: &Budget) -> Result<(), Error>;
    fn outcomes(&self, budget: &Budget) -> Result<Outcomes<'_>, Error>;
    fn start_play(&self) -> Result<Box<dyn AnyInPlay + '_>, Error>;
}

impl<G: Playable + Send + Sync> Tasks for G {
    fn solve(&self, budget: &Budget) -> Solution {
        solve::solve(self, budget)
    }

    fn audit(&self, source: Source, audit: &mut Audit, budget: &Budget) -> Result<(), Error> {
        verdict::audit(self, source, audit, budget)
    }

    fn outcomes(&self, budget: &Budget) -> Result<Outcomes<'_>, Error> {
        Playable::outcomes(self, budget)
    }

    fn start_play(&self) -> Result<Box<dyn AnyInPlay + '_>, Error> {
        play::start(self)
    }
}
