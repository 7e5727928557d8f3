//! `--losing-if` rules, and their language.

use antipode_games::{AnyGame, Ending, Error, Track};

use crate::{nim, unlimited};

#[test]
fn true_rules_hold_on_every_position() {
    for (game, rule, positions) in [
        (AnyGame::nim(&[7, 8, 9], Ending::Normal), "(a ^ b ^ c) == 0", 720),
        (AnyGame::nim(&[4, 4], Ending::Misere), "(a == b && a > 1) || a + b == 1", 25),
        (AnyGame::subtraction(&[1996], &[1, 2, 3]), "n % 4 == 0", 1997),
        (AnyGame::even_total(99), "a % 8 == 1", 50),
        (AnyGame::spiral(&[5, 6, 7], Track::Welter), "(a+1 ^ b+1 ^ c+1) == 0", 216),
        (AnyGame::spiral(&[2, 4, 6], Track::SilverDollar), "a == c - b - 1", 28),
    ] {
        let found = game.unwrap().audit_rule(rule, &unlimited()).unwrap();
        assert_eq!((found.holds, found.positions), (true, positions), "{rule}");
    }
}

#[test]
fn the_lessons_rule_for_nim_has_its_smallest_errors_of_both_kinds() {
    let sum =
        |[x, y, z]: [&str; 3]| format!("{x} + {y} == {z} && ({z} % 2 == 1 || {x} * {y} == 0)");
    let rule = [["a", "b", "c"], ["a", "c", "b"], ["b", "c", "a"]].map(sum).join(" || ");
    let found = nim(&[7, 8, 9]).audit_rule(&rule, &unlimited()).unwrap();
    assert!(!found.holds);
    assert_eq!(found.false_positive.unwrap().heaps.unwrap(), [2, 3, 5]);
    assert_eq!(found.false_negative.unwrap().heaps.unwrap(), [2, 4, 6]);
}

/// The one position of this game is lost, so a rule holds exactly when it is true.
fn evaluate(rule: &str) -> Result<bool, String> {
    match nim(&[0]).audit_rule(rule, &unlimited()) {
        Ok(found) => Ok(found.holds),
        Err(Error::Invalid(message)) => Err(message),
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn operators_bind_as_in_rust() {
    for rule in [
        "2 + 3 * 4 == 14",
        "10 - 3 - 2 == 5 && 64 / 4 / 2 == 8 && 7 * 3 % 4 == 1 && 10 - 3 + 2 == 9",
        "6 ^ 3 == 5",
        "1 | 6 ^ 3 & 2 == 5",
        "1 << 2 + 1 == 8 && 9 >> 1 == 4",
        "-7 % 4 == 1 && -7 / 4 == -2 && 3 - -2 == 5 && --2 == 2",
        "-(1 + 2) * 2 == -6 && -(2 * (3 - 4)) + 1 == 3 && -(-(1 + 2) - 3) == 6",
        "true || false && false",
        "!(1 > 2) && !false && 1 <= 1 && 1 >= 1 && 1 != 2 && 1 < 2",
        "(1 < 2) == (3 < 4)",
        "a == 0 || 1 / a == 0",
        "\tn==a\n",
    ] {
        assert_eq!(evaluate(rule), Ok(true), "{rule}");
        assert_eq!(evaluate(&format!("!({rule})")), Ok(false), "{rule}");
    }
}

#[test]
fn a_bad_rule_gets_its_cause_and_place() {
    for (rule, message) in [
        ("", "column 1: a number"),
        ("a ==", "column 5: a number"),
        ("a = 0", "column 3: an operator"),
        ("a 0", "column 3: an operator"),
        ("(a == 0", "column 8: a `)` is missing"),
        ("a == 0)", "column 7: this `)` closes nothing"),
        ("a == b", "column 6: `b` is unknown"),
        ("a == 1.5", "column 7"),
        ("a == é", "column 6"),
        ("a == 99999999999999999999", "does not fit"),
        ("a + 1", "add `== 0`"),
        ("0 < a < 2", "a number is needed"),
        ("1 / a == 0", "at position 0: division by zero"),
        ("9223372036854775807 + 1 > 0", "does not fit"),
        ("1 << 63 > 0", "does not fit"),
        ("1 << 64 > 0", "0 to 63"),
        (&format!("{}a{} == 0", "(".repeat(500), ")".repeat(500)), "nested"),
        (&"(".repeat(100_000), "longer than"),
    ] {
        let found = evaluate(rule).unwrap_err();
        assert!(found.contains(message), "{found}");
    }
}

#[test]
fn the_longest_rules_are_evaluated() {
    assert_eq!(evaluate(&format!("{}1 == 1", "-".repeat(1990))), Ok(true));
    assert_eq!(evaluate(&format!("{}a == 990", "1+".repeat(990))), Ok(true));
    assert_eq!(evaluate(&format!("{}1{} == 1", "-(".repeat(32), ")".repeat(32))), Ok(true));
}

#[test]
fn a_rule_needs_heaps_that_are_in_reach() {
    let on_a_board = AnyGame::bishops(2, 2).unwrap().audit_rule("true", &unlimited());
    assert!(matches!(on_a_board, Err(Error::Invalid(_))));
    assert!(matches!(nim(&[u64::MAX]).audit_rule("true", &unlimited()), Err(Error::TooLarge(_))));
}
