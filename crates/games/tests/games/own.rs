//! Games from outside the crate, through `Playable`.

use antipode_games::nimbers::Method;
use antipode_games::{AnyGame, Error, Fault, Game, GameKind, Plan, Playable, Player};
use antipode_search::Stop;

use crate::{out_of_time, unlimited};

/// Noughts and crosses, with only the required methods. A position is the mover's squares and the
/// opponent's.
struct Noughts;

fn has_line(squares: u16) -> bool {
    [0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o124, 0o421].iter().any(|line| line & !squares == 0)
}

impl Game for Noughts {
    type Position = (u16, u16);
    type Move = u16;

    fn moves(&self, &(mine, theirs): &(u16, u16)) -> Vec<u16> {
        (0..9).filter(|square| !has_line(theirs) && (mine | theirs) >> square & 1 == 0).collect()
    }

    fn play(&self, &(mine, theirs): &(u16, u16), square: &u16) -> (u16, u16) {
        (theirs, mine | 1 << square)
    }

    fn score(&self, &(_, theirs): &(u16, u16)) -> i32 {
        -i32::from(has_line(theirs))
    }
}

impl Playable for Noughts {
    fn start(&self) -> (u16, u16) {
        (0, 0)
    }

    fn write_position(&self, (mine, theirs): &(u16, u16)) -> String {
        format!("{mine:o} {theirs:o}")
    }

    fn write_move(&self, square: &u16) -> String {
        format!("S{square}")
    }
}

/// Take one or two counters, with a variable, two strategies and smaller sizes.
struct Counters(u64);

impl Game for Counters {
    type Position = u64;
    type Move = u64;

    fn moves(&self, &left: &u64) -> Vec<u64> {
        (1..=left.min(2)).collect()
    }

    fn play(&self, left: &u64, taken: &u64) -> u64 {
        left - taken
    }
}

impl Playable for Counters {
    fn start(&self) -> u64 {
        self.0
    }

    fn write_position(&self, left: &u64) -> String {
        format!("n={left}")
    }

    fn write_move(&self, taken: &u64) -> String {
        taken.to_string()
    }

    fn spec(&self) -> String {
        format!("counters:{}", self.0)
    }

    fn variables(&self, &left: &u64) -> Option<Vec<u64>> {
        Some(vec![left])
    }

    fn strategies(&self) -> &'static [&'static str] {
        &["thirds", "one"]
    }

    fn strategy(&self, name: &str) -> Result<Plan<'_, Self>, Error> {
        let is_sound = name == "thirds";
        Ok(Plan::new(None, move |left, _| vec![if is_sound { left % 3 } else { 1 }]))
    }

    fn smaller_games(&self) -> impl Iterator<Item = Self> {
        (0..=self.0).map(Counters)
    }
}

#[test]
fn a_draw_is_neither_a_win_nor_unknown() {
    let game = AnyGame::new(Noughts);
    assert_eq!((game.kind(), game.spec()), (GameKind::Other, "noughts".to_owned()));
    assert_eq!(game.start().text, "0_0");
    let found = game.solve(&unlimited());
    assert_eq!((found.winner, found.is_draw, found.stopped), (None, true, None));
    assert_eq!((found.length, found.winning_move_count), (Some(9), Some(0)));
    let found = game.solve(&out_of_time());
    assert_eq!((found.is_draw, found.stopped), (false, Some(Stop::Time.into())));
}

#[test]
fn a_person_who_follows_the_hints_draws_a_drawn_game() {
    let mut typed = String::new();
    loop {
        let (input, mut output) = (format!("{typed}hint\n"), Vec::new());
        let game = AnyGame::new(Noughts);
        let winner = game.play(Player::Second, &mut input.as_bytes(), &mut output, &unlimited());
        assert_eq!(winner, Ok(None));
        let output = String::from_utf8(output).unwrap();
        let Some((_, hint)) = output.split_once("Hint: ") else {
            return assert!(output.ends_with("It is a draw.\n"), "{output}");
        };
        typed += &(hint.split_once(" draws.").unwrap().0.to_lowercase() + "\n");
    }
}

#[test]
#[cfg(unix)]
fn a_program_is_audited_with_only_the_required_methods() {
    let patient = std::time::Duration::from_secs(60);
    let first_move = "sh -c 'while read at last first rest; do echo $first; done'";
    let found = AnyGame::new(Noughts).audit_command(first_move, patient, &unlimited()).unwrap();
    assert_eq!((found.holds, found.winner, found.is_draw), (Some(false), None, true));
    let thirds = "sh -c 'while read at rest; do echo $((${at#n=} % 3)); done'";
    let found = AnyGame::new(Counters(12)).audit_command(thirds, patient, &unlimited()).unwrap();
    assert_eq!((found.holds, found.side), (Some(true), Player::Second));
}

#[test]
fn a_missing_ability_is_named() {
    let game = AnyGame::new(Noughts);
    assert!(!game.has_nimbers() && AnyGame::octal(&[5], "0.77").unwrap().has_nimbers());
    for (error, method) in [
        (game.audit_strategy("centre", &unlimited()).err(), "Playable::strategies"),
        (game.audit_rule("true", &unlimited()).err(), "Playable::variables"),
        (game.nimbers(Method::Auto, &unlimited()).err(), "Playable::heap_rules"),
    ] {
        assert!(matches!(&error, Some(Error::Invalid(text)) if text.contains(method)), "{error:?}");
    }
}

#[test]
fn a_strategy_without_a_side_plays_for_the_winner() {
    for (count, side) in [(30, Player::Second), (31, Player::First)] {
        let found = AnyGame::new(Counters(count)).audit_strategy("thirds", &unlimited()).unwrap();
        assert_eq!((found.holds, found.side), (Some(true), side));
    }
    let found = AnyGame::new(Counters(31)).audit_strategy("one", &unlimited()).unwrap();
    assert_eq!(found.counterexample.unwrap().fault, Fault::Loses);
    assert_eq!(found.smallest_failing.as_deref(), Some("counters:2"));
}

#[test]
fn a_rule_needs_only_the_variables() {
    let game = AnyGame::new(Counters(30));
    let found = game.audit_rule("n % 3 == 0", &unlimited()).unwrap();
    assert_eq!((found.holds, found.positions), (true, 31));
    let found = game.audit_rule("n % 4 == 0", &unlimited()).unwrap();
    assert_eq!(found.false_positive.unwrap().text, "n=4");
    assert_eq!(found.false_negative.unwrap().text, "n=3");
    let small = unlimited().with_memory(1 << 20);
    let found = AnyGame::new(Counters(u64::MAX)).audit_rule("true", &small);
    assert!(matches!(found, Err(Error::Stopped(Stop::Memory { .. }))));
}
