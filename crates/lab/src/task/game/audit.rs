use std::time::Duration;

use antipode_games::{Audit, Counterexample, Player, RuleAudit, Turn};
use antipode_search::Budget;
use antipode_search::wording::counted;

use super::position::GamePosition;
use crate::error::{At, named, printable};
use crate::family::Registry;
use crate::files::narrow;
use crate::limits::parse_duration;
use crate::outcome::{answer, grouped};
use crate::report::{Outcome, Report};
use crate::task::heuristic_audit::{self, Misjudged};
use crate::task::puzzle_options::PuzzleOptions;
use crate::task::request::{Prepared, Request, job};

/// `audit`: a claim about a game against every reply, or a puzzle's heuristic against every state.
/// Exactly one claim must be set.
#[derive(clap::Args, Clone, Debug)]
#[command(group = clap::ArgGroup::new("claim").required(true))]
#[non_exhaustive]
pub struct AuditRequest {
    /// One of the game's strategies that `antipode list` shows
    #[arg(long, group = "claim", value_name = "NAME")]
    pub strategy: Option<String>,
    /// A rule for when the player to move loses, such as '(a ^ b ^ c) == 0'
    #[arg(long, group = "claim", value_name = "EXPR", allow_hyphen_values = true)]
    pub losing_if: Option<String>,
    /// A program that plays the side that can win, a line for each question
    #[arg(long, group = "claim", value_name = "CMD")]
    pub command: Option<String>,
    /// For a puzzle: one of its heuristics, to test whether it is admissible and consistent
    #[arg(long, group = "claim", value_name = "NAME")]
    pub heuristic: Option<String>,
    /// How long the program may take over one answer
    #[arg(long, value_name = "TIME", default_value = "5s", value_parser = parse_duration)]
    pub timeout: Duration,
    /// The game or the puzzle.
    #[command(flatten)]
    pub puzzle: PuzzleOptions,
}

answer! {
    /// What `audit` found.
    struct AuditAnswer {
        /// Who wins with best play: `first` or `second`.
        winner: Option<&'static str>,
        /// Whether best play is known to end in a draw.
        draw: bool,
        /// Whose strategy it is.
        side: Option<&'static str>,
        /// Whether the claim holds, if that is known.
        holds: Option<bool>,
        /// How that is known, in a word.
        method: &'static str,
        /// The same in a sentence.
        proof: Option<String>,
        /// Where the claim fails.
        counterexample: Option<Refutation>,
        /// The shortest line in which the strategy throws a win away.
        losing_move: Option<LineOfPlay>,
        /// Those two lines in words.
        losing_line: Option<String>,
        /// Whether some choice among the moves that it permits still wins.
        some_choice_wins: Option<bool>,
        /// The smallest like game in which it fails.
        smallest_failing: Option<String>,
        /// For a program, the line in which it fails there.
        shrunk: Option<LineOfPlay>,
        /// The positions on which a rule was tested.
        positions: Option<u64>,
        /// The smallest that it calls lost, but is won.
        false_positive: Option<String>,
        /// The smallest that is lost, but it misses.
        false_negative: Option<String>,
        /// How many won positions it calls lost.
        false_positives: Option<u64>,
        /// How many lost ones it misses.
        false_negatives: Option<u64>,
        /// What must be said of every result about this game.
        caveat: Option<&'static str>,
        /// For a heuristic, what it is.
        heuristic: Option<String>,
        /// Whether it never overestimates, if that is known.
        admissible: Option<bool>,
        /// Whether no move lowers it by more than the move costs, if that is known.
        consistent: Option<bool>,
    }

    /// A line of play in which a strategy fails.
    struct LineOfPlay {
        /// Where it starts.
        start: GamePosition,
        /// The moves of both players.
        moves: Vec<Ply>,
        /// What goes wrong, in a word.
        fault: &'static str,
        /// The same in a sentence.
        explanation: String,
        /// Whether no shorter line is of this kind.
        shortest: bool,
    }

    /// One player's move.
    struct Ply {
        /// `first` or `second`.
        player: &'static str,
        /// The move.
        #[serde(rename = "move")]
        action: String,
        /// The position that it leaves.
        leaves: GamePosition,
    }
}

/// Where a claim fails.
#[derive(Debug, serde::Serialize)]
#[serde(untagged)]
pub enum Refutation {
    /// For a strategy or a program.
    Line(LineOfPlay),
    /// For a rule.
    Positions {
        /// The smallest that it calls lost, but is won.
        false_positive: Option<GamePosition>,
        /// The smallest that is lost, but it misses.
        false_negative: Option<GamePosition>,
    },
    /// For a heuristic.
    Estimate(Misjudged),
}

impl Request for AuditRequest {
    type Outcome = Outcome<AuditAnswer>;

    fn prepare(self, registry: &Registry, budget: &Budget) -> Prepared<Self> {
        if let Some(name) = &self.heuristic {
            return heuristic_audit::prepare(self.puzzle.load(registry, budget)?, name, budget);
        }
        let (family, spec) = self.puzzle.read(registry, None, budget)?;
        let game = family.build_game(&spec)?;
        let strategy = self.strategy.map(|name| named("strategy", &name, game.strategies()));
        let strategy = strategy.transpose().at("--strategy")?;
        job(false, move |budget| {
            let mut outcome = match (strategy, &self.losing_if) {
                (Some(name), _) => on_strategy(game.audit_strategy(name, budget).at("--strategy")?),
                (_, Some(rule)) => {
                    on_rule(game.audit_rule(&narrow(rule), budget).at("--losing-if")?)
                }
                _ => {
                    let audit =
                        game.audit_command(&self.command.unwrap_or_default(), self.timeout, budget);
                    on_strategy(audit.at("--command")?)
                }
            };
            outcome.caveat = game.caveat();
            outcome.report.say_all(game.caveat());
            Ok(outcome)
        })
    }
}

/// Shows a line of play move by move.
fn line(report: &mut Report, title: &str, line: Counterexample) -> LineOfPlay {
    let Counterexample { start, turns, fault, explanation, shortest, .. } = line;
    report
        .say(format!("\n{title}{}, from {start}:", if shortest { " (the shortest)" } else { "" }));
    report.say_all(turns.iter().map(|turn| format!("  {turn}")));
    report.say(format!("  {}", printable(&explanation)));
    let ply = |turn: Turn| Ply {
        player: turn.player.name(),
        action: turn.action,
        leaves: turn.leaves.into(),
    };
    LineOfPlay {
        start: start.into(),
        moves: turns.into_iter().map(ply).collect(),
        fault: fault.name(),
        explanation,
        shortest,
    }
}

fn on_strategy(audit: Audit) -> Outcome<AuditAnswer> {
    let Audit { holds, method, side, winner, is_draw, some_choice_wins, .. } = audit;
    let mut report = Report::new(holds != Some(false));
    let verdict = holds
        .map_or("is neither proved nor refuted", |holds| if holds { "holds" } else { "fails" });
    report.say(format!("The strategy, for {}, {verdict} (method: {method}).", side.letter()));
    report.say(printable(&audit.proof));
    report.say(match winner {
        Some(winner) => {
            format!("With best play {}, the {} player, wins.", winner.letter(), winner.name())
        }
        None if is_draw => "Best play ends in a draw, so no strategy wins.".to_owned(),
        None => "Who wins with best play is unknown.".to_owned(),
    });
    report.say_all(some_choice_wins.filter(|_| holds == Some(false)).map(|wins| {
        format!(
            "{} choice among the moves that it permits wins against every reply.",
            if wins { "Some" } else { "No" }
        )
    }));
    report.say_all(
        audit
            .smallest_failing
            .iter()
            .map(|spec| format!("The smallest like game in which it fails: {spec}")),
    );
    let in_words =
        |found: &Counterexample| format!("{found} ({})", found.fault.name()).trim().to_owned();
    let found = AuditAnswer {
        winner: winner.map(Player::name),
        draw: is_draw,
        side: Some(side.name()),
        holds,
        method,
        proof: Some(audit.proof),
        losing_line: audit
            .counterexample
            .iter()
            .chain(&audit.losing_move)
            .map(in_words)
            .reduce(|a, b| a + "; " + &b),
        counterexample: audit
            .counterexample
            .map(|found| Refutation::Line(line(&mut report, "Counterexample", found))),
        losing_move: audit
            .losing_move
            .map(|found| line(&mut report, "A move that throws the win away", found)),
        shrunk: audit.shrunk.map(|found| line(&mut report, "In the smallest game", found)),
        some_choice_wins,
        smallest_failing: audit.smallest_failing,
        ..AuditAnswer::default()
    };
    report.stopped(audit.stopped).with(found)
}

fn on_rule(audit: RuleAudit) -> Outcome<AuditAnswer> {
    let RuleAudit { holds, false_positive: positive, false_negative: negative, .. } = audit;
    let (mut report, positions) =
        (Report::new(holds), counted(grouped(audit.positions), "position"));
    report.say(match holds {
        true => format!("The rule holds on all {positions}."),
        false => format!(
            "The rule fails on {} of {positions}.",
            grouped(audit.false_positives + audit.false_negatives)
        ),
    });
    report.say_all(
        positive.iter().map(|found| format!("  smallest that it calls lost, but is won: {found}")),
    );
    report.say_all(
        negative.iter().map(|found| format!("  smallest that is lost, but it misses: {found}")),
    );
    report.with(AuditAnswer {
        holds: Some(holds),
        method: "exhaustive",
        positions: Some(audit.positions),
        false_positive: positive.as_ref().map(ToString::to_string),
        false_negative: negative.as_ref().map(ToString::to_string),
        false_positives: Some(audit.false_positives),
        false_negatives: Some(audit.false_negatives),
        counterexample: (!holds).then(|| Refutation::Positions {
            false_positive: positive.map(Into::into),
            false_negative: negative.map(Into::into),
        }),
        ..AuditAnswer::default()
    })
}
