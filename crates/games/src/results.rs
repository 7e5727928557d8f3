//! The plain results that [`AnyGame`](crate::AnyGame) returns.

use std::fmt;

use antipode_search::wording::counted;

use crate::{Error, Player};

/// A position as people and programs see it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shown {
    /// The position on one line, without spaces.
    pub text: String,
    /// The sizes of the heaps, or the cells of the tokens, in the games that have them.
    pub heaps: Option<Vec<u64>>,
}

impl Shown {
    pub(crate) fn heaps(heaps: &[u64]) -> Self {
        Shown { text: joined(heaps, ","), heaps: Some(heaps.to_vec()) }
    }
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub(crate) fn joined(items: impl IntoIterator<Item: ToString>, separator: &str) -> String {
    let mut text = String::new();
    for item in items {
        text = text + &item.to_string() + separator;
    }
    text.strip_suffix(separator).unwrap_or_default().to_owned()
}

/// A count with commas between its thousands.
pub(crate) fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

pub(crate) fn positions_in_words(count: u64) -> String {
    counted(grouped(count), "position")
}

/// One move of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// Who moves.
    pub player: Player,
    /// The move, such as `7->1` or `c3`.
    pub action: String,
    /// The position that it leaves.
    pub leaves: Shown,
}

/// `A 7->1 leaves 1,8,9`.
impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} leaves {}", self.player.letter(), self.action, self.leaves)
    }
}

/// What is known about a game from its start.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// Who wins with best play. `None` is a draw if `is_draw`; otherwise `stopped` says why the
    /// winner is unknown.
    pub winner: Option<Player>,
    /// Whether best play ends in a draw.
    pub is_draw: bool,
    /// The Grundy value, for an impartial game under normal play.
    pub grundy: Option<u64>,
    /// The winning first moves that are known, up to 10,000 of them.
    pub winning_moves: Vec<Turn>,
    /// How many first moves win, if every one was judged.
    pub winning_move_count: Option<u64>,
    /// The moves of best play, in which the winner hurries and the loser holds out.
    pub length: Option<u64>,
    /// `search`, `nimbers`, `certificate` or `unknown`; for heaps and tokens the name of a rule,
    /// such as `bouton`, or `search+` and that name.
    pub method: &'static str,
    /// A sentence that says how the winner is known.
    pub proof: String,
    /// The positions that were solved, up to symmetry.
    pub positions: u64,
    /// Whether the rule and the search agreed on all of them, where both were used.
    pub rule_agrees: Option<bool>,
    /// What cut the work short.
    pub stopped: Option<Error>,
}

/// How a strategy fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// The game ends, and the strategy has not won it.
    Loses,
    /// The strategy permits a move that turns a won position into a lost or drawn one.
    LosingMove,
    /// The game goes on, and the strategy permits no legal move.
    NoMove,
    /// A program answered with something that is not a legal move.
    IllegalMove,
    /// A program gave no answer in time.
    Timeout,
    /// A program ended without answering.
    Crash,
    /// A program wrote a line without end.
    EndlessOutput,
}

impl Fault {
    /// The name in reports, such as `no-move`.
    pub fn name(self) -> &'static str {
        match self {
            Fault::Loses => "loses",
            Fault::LosingMove => "losing-move",
            Fault::NoMove => "no-move",
            Fault::IllegalMove => "illegal-move",
            Fault::Timeout => "timeout",
            Fault::Crash => "crash",
            Fault::EndlessOutput => "endless-output",
        }
    }
}

/// A line of play in which a strategy fails. It has been replayed from the start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counterexample {
    /// Where it starts.
    pub start: Shown,
    /// The moves of both players.
    pub turns: Vec<Turn>,
    /// What goes wrong.
    pub fault: Fault,
    /// A sentence that says so.
    pub explanation: String,
    /// Whether no shorter line is of this kind.
    pub shortest: bool,
}

/// The moves on one line: `A 1, B 5, A 2`.
impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let turns =
            self.turns.iter().map(|turn| format!("{} {}", turn.player.letter(), turn.action));
        f.write_str(&joined(turns, ", "))
    }
}

/// The verdict on a strategy.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Audit {
    /// Whether every permitted move wins against every reply. `None` is unknown, and `stopped`
    /// then says why.
    pub holds: Option<bool>,
    /// `exhaustive`, `certificate`, `replay` or `unknown`.
    pub method: &'static str,
    /// A sentence that says how the verdict is known.
    pub proof: String,
    /// The player whose strategy it is.
    pub side: Player,
    /// Who wins with best play: a refuted strategy is not a refuted conclusion.
    pub winner: Option<Player>,
    /// Whether best play is known to end in a draw, so that no strategy can hold.
    pub is_draw: bool,
    /// The positions at which every reply was tried, in an exhaustive proof.
    pub positions: u64,
    /// A line that ends with the strategy beaten or without a move.
    pub counterexample: Option<Counterexample>,
    /// The shortest line in which the strategy throws away a win, with the reply that punishes it.
    pub losing_move: Option<Counterexample>,
    /// Whether a player who picks well among the permitted moves can still force a win.
    pub some_choice_wins: Option<bool>,
    /// For a named strategy that fails, the spec of the smallest like game in which it does.
    pub smallest_failing: Option<String>,
    /// For a program, the line in which it fails there.
    pub shrunk: Option<Counterexample>,
    /// What cut the work short.
    pub stopped: Option<Error>,
}

/// The verdict on a rule that claims to say which positions are lost.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleAudit {
    /// Whether the rule was right about every position.
    pub holds: bool,
    /// The positions on which it was tested.
    pub positions: u64,
    /// The smallest position that the rule calls lost and that is won.
    pub false_positive: Option<Shown>,
    /// The smallest position that is lost and that the rule misses.
    pub false_negative: Option<Shown>,
    /// How many won positions it calls lost.
    pub false_positives: u64,
    /// How many lost positions it misses.
    pub false_negatives: u64,
}
