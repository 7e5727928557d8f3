use std::time::Duration;

use antipode_games::{AnyGame, Counterexample, Player, RuleAudit, Shown, Turn};
use antipode_search::wording::counted;
use serde_json::{Value, json};

use super::{close, parse, shown};
use crate::error::{At, Error, Status, printable, unknown};
use crate::files::narrow;
use crate::limits::parse_duration;
use crate::report::{Report, grouped, integer};
use crate::task::Job;

pub(in crate::task) const FIELDS: &[&str] = &[
    "holds",
    "method",
    "counterexample",
    "winner",
    "side",
    "proof",
    "losing_line",
    "losing_move",
    "some_choice_wins",
    "smallest_failing",
    "positions",
    "false_positive",
    "false_negative",
    "false_positives",
    "false_negatives",
    "caveat",
    "stopped",
];

#[derive(clap::Args, Clone, Debug)]
#[command(group = clap::ArgGroup::new("claim").required(true))]
pub struct Audit {
    /// The game, such as coprime-cards:99; see `antipode list`
    spec: String,
    /// One of the game's strategies that `antipode list` shows
    #[arg(long, group = "claim", value_name = "NAME")]
    strategy: Option<String>,
    /// A rule for when the player to move loses, such as '(a ^ b ^ c) == 0'
    #[arg(long, group = "claim", value_name = "EXPR", allow_hyphen_values = true)]
    losing_if: Option<String>,
    /// A program that plays the side that can win, a line for each question
    #[arg(long, group = "claim", value_name = "CMD")]
    command: Option<String>,
    /// How long the program may take over one answer
    #[arg(long, value_name = "TIME", default_value = "5s", value_parser = parse_duration)]
    timeout: Duration,
}

impl Audit {
    pub(in crate::task) fn prepare(self) -> Result<Job, Error> {
        let game = parse(&self.spec)?;
        let known = |name: &String| {
            let found =
                game.strategies().iter().find(|known| known.eq_ignore_ascii_case(name.trim()));
            found
                .copied()
                .ok_or_else(|| unknown("strategy", name, game.strategies()))
                .at("--strategy")
        };
        let strategy = self.strategy.as_ref().map(known).transpose()?;
        Ok(Job::report(false, move |budget| match (strategy, &self.losing_if) {
            (Some(name), _) => {
                Ok(on_strategy(&game, game.audit_strategy(name, budget).at("--strategy")?))
            }
            (_, Some(rule)) => {
                Ok(on_rule(&game, game.audit_rule(&narrow(rule), budget).at("--losing-if")?))
            }
            _ => {
                let audit =
                    game.audit_command(&self.command.unwrap_or_default(), self.timeout, budget);
                Ok(on_strategy(&game, audit.at("--command")?))
            }
        }))
    }
}

/// Shows a line of play move by move, and gives it as JSON.
fn line(report: &mut Report, title: &str, line: Counterexample) -> Value {
    report.say(format!(
        "\n{title}{}, from {}:",
        if line.shortest { " (the shortest)" } else { "" },
        line.start
    ));
    line.turns.iter().for_each(|turn| report.say(format!("  {turn}")));
    report.say(format!("  {}", printable(&line.explanation)));
    let turn = |turn: Turn| json!({ "player": turn.player.name(), "move": turn.action, "leaves": shown(&turn.leaves) });
    let mut object = json!({
        "start": shown(&line.start),
        "moves": null,
        "fault": line.fault.name(),
        "explanation": line.explanation,
        "shortest": line.shortest,
    });
    // The macro would copy them, and a long line is most of the memory.
    object["moves"] = line.turns.into_iter().map(turn).collect();
    object
}

fn on_strategy(game: &AnyGame, audit: antipode_games::Audit) -> Report {
    let mut report =
        Report::new(if audit.holds == Some(false) { Status::No } else { Status::Done });
    let verdict = audit
        .holds
        .map_or("is neither proved nor refuted", |holds| if holds { "holds" } else { "fails" });
    report.say(format!(
        "The strategy, for {}, {verdict} (method: {}).",
        audit.side.letter(),
        audit.method
    ));
    report.say(printable(&audit.proof));
    report.say(match audit.winner {
        Some(winner) => {
            format!("With best play {}, the {} player, wins.", winner.letter(), winner.name())
        }
        None => "Who wins with best play is unknown.".to_owned(),
    });
    if let Some(wins) = audit.some_choice_wins.filter(|_| audit.holds == Some(false)) {
        report.say(format!(
            "{} choice among the moves that it permits wins against every reply.",
            if wins { "Some" } else { "No" }
        ));
    }
    audit
        .smallest_failing
        .iter()
        .for_each(|spec| report.say(format!("The smallest like game in which it fails: {spec}")));
    let in_words = |found: &Counterexample| format!("{found} ({})", found.fault.name());
    let lines = audit.counterexample.iter().chain(&audit.losing_move).map(in_words);
    let losing_line = lines.map(|line| line.trim().to_owned()).reduce(|a, b| a + "; " + &b);
    let counterexample =
        audit.counterexample.map(|found| line(&mut report, "Counterexample", found));
    let losing_move =
        audit.losing_move.map(|found| line(&mut report, "A move that throws the win away", found));
    report.set("winner", audit.winner.map(Player::name));
    report.set("side", audit.side.name());
    report.set("holds", audit.holds);
    report.set("method", audit.method);
    report.set("proof", audit.proof);
    report.set("counterexample", counterexample);
    report.set("losing_move", losing_move);
    report.set("losing_line", losing_line);
    report.set("some_choice_wins", audit.some_choice_wins);
    report.set("smallest_failing", audit.smallest_failing);
    close(report, game, audit.stopped)
}

fn on_rule(game: &AnyGame, audit: RuleAudit) -> Report {
    let mut report = Report::new(if audit.holds { Status::Done } else { Status::No });
    let positions = counted(grouped(audit.positions), "position");
    report.say(match audit.holds {
        true => format!("The rule holds on all {positions}."),
        false => format!(
            "The rule fails on {} of {positions}.",
            grouped(audit.false_positives + audit.false_negatives)
        ),
    });
    audit.false_positive.iter().for_each(|position| {
        report.say(format!("  smallest that it calls lost, but is won: {position}"))
    });
    audit.false_negative.iter().for_each(|position| {
        report.say(format!("  smallest that is lost, but it misses: {position}"))
    });
    let [positive, negative]: [Option<&Shown>; 2] =
        [audit.false_positive.as_ref(), audit.false_negative.as_ref()];
    let both =
        json!({ "false_positive": positive.map(shown), "false_negative": negative.map(shown) });
    report.set("holds", audit.holds);
    report.set("method", "exhaustive");
    report.set("counterexample", (!audit.holds).then_some(both));
    report.set("positions", integer(audit.positions));
    report.set("false_positive", positive.map(|position| position.text.clone()));
    report.set("false_negative", negative.map(|position| position.text.clone()));
    report.set("false_positives", integer(audit.false_positives));
    report.set("false_negatives", integer(audit.false_negatives));
    close(report, game, None)
}
