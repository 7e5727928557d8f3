//! The named strategies: which hold, by what proof, and how the others fail.

use antipode_games::{AnyGame, Audit, Ending, Error, Fault, Player, Track};
use antipode_search::Stop;

use crate::{nim, out_of_time, plain, unlimited};

fn audit(game: Result<AnyGame, Error>, name: &str) -> Audit {
    game.unwrap().audit_strategy(name, &unlimited()).unwrap()
}

#[test]
fn the_sound_strategies_hold_at_the_lessons_sizes() {
    for (game, name, side, method) in [
        (AnyGame::round_table(8, 4, true), "centre-mirror", Player::First, "exhaustive"),
        (AnyGame::round_table(200, 4, true), "centre-mirror", Player::First, "certificate"),
        (AnyGame::subtraction(&[1996], &[1, 2, 3]), "complement", Player::Second, "exhaustive"),
        (AnyGame::coprime_cards(99), "pairing", Player::First, "certificate"),
        (AnyGame::even_total(25), "table", Player::Second, "exhaustive"),
        (AnyGame::bishops(8, 8), "mirror", Player::Second, "certificate"),
        (AnyGame::nim(&[7, 8, 9], Ending::Normal), "xor", Player::First, "exhaustive"),
        (AnyGame::nim(&[1, 8, 9], Ending::Normal), "xor", Player::Second, "exhaustive"),
        (AnyGame::spiral(&[11, 31, 60], Track::Nim), "xor", Player::First, "exhaustive"),
    ] {
        let found = audit(game, name);
        assert_eq!((found.holds, found.side, found.method), (Some(true), side, method), "{name}");
        assert_eq!((found.winner, found.counterexample), (Some(side), None));
    }
}

#[test]
fn parity_fails_from_seven_cards_though_its_conclusion_is_right() {
    assert_eq!(audit(AnyGame::coprime_cards(5), "parity").holds, Some(true));
    let found = audit(AnyGame::coprime_cards(7), "parity");
    assert_eq!((found.winner, found.some_choice_wins), (Some(Player::First), Some(true)));
    let line = found.counterexample.unwrap();
    assert_eq!((line.fault, line.shortest, line.turns.len()), (Fault::Loses, true, 5));
    assert_eq!(line.turns[4].leaves.text, "3,6");
}

#[test]
fn parity_on_99_cards_is_refuted_by_a_line_that_follows_it() {
    let found = audit(AnyGame::coprime_cards(99), "parity");
    assert_eq!(
        (found.holds, found.method, found.winner),
        (Some(false), "replay", Some(Player::First))
    );
    assert_eq!(found.smallest_failing.as_deref(), Some("coprime-cards:7"));
    let taken: Vec<u64> = found
        .counterexample
        .unwrap()
        .turns
        .iter()
        .map(|turn| turn.action.parse().unwrap())
        .collect();
    assert!(taken[0] % 2 == 1 && taken[1..].chunks(2).all(|pair| pair[0] % 2 != pair[1] % 2));
    let left: Vec<u64> = (1..=99).filter(|card| !taken.contains(card)).collect();
    assert!(left.len() == 2 && !plain::coprime(left[0], left[1]));
}

#[test]
fn odd_even_sum_both_runs_out_of_moves_and_gives_losing_ones() {
    let found = nim(&[7, 8, 9]).audit_strategy("odd-even-sum", &unlimited()).unwrap();
    assert_eq!(found.counterexample.unwrap().fault, Fault::NoMove);
    assert_eq!(found.losing_move.unwrap().to_string(), "A 8->2, B 9->5");
    assert_eq!(found.smallest_failing.as_deref(), Some("nim:2,3,6"));

    let found = audit(AnyGame::spiral(&[11, 31, 60], Track::Nim), "odd-even-sum");
    assert_eq!((found.holds, found.winner), (Some(false), Some(Player::First)));
    let line = found.losing_move.unwrap();
    assert_eq!((line.turns[0].action.as_str(), line.turns.len()), ("60->20", 4));
    let nim_sum = |turn: usize| {
        line.turns[turn].leaves.heaps.iter().flatten().fold(0, |sum, heap| sum ^ heap)
    };
    assert!(nim_sum(2) != 0 && nim_sum(3) == 0);
}

#[test]
fn strategies_fail_outside_the_games_that_they_were_made_for() {
    for (game, name, smallest) in [
        (AnyGame::subtraction(&[1997], &[1, 2, 3]), "complement", "subtraction:1,take=1+2+3"),
        (AnyGame::even_total(27), "table", "even-total:3"),
        (AnyGame::bishops(7, 8), "mirror", "bishops:1x2"),
        (AnyGame::nim(&[3, 4], Ending::Misere), "xor", "nim:0,2,misere=true"),
    ] {
        let found = audit(game, name);
        assert_eq!((found.holds, found.smallest_failing.as_deref()), (Some(false), Some(smallest)));
    }
}

/// With no time for search, only a certificate can name the winner.
fn certified_winner(game: &AnyGame) -> Option<Player> {
    let found = game.solve(&out_of_time());
    found.winner.filter(|_| found.method == "certificate")
}

#[test]
fn certificates_agree_with_exhaustive_search_on_small_games() {
    let exhausted = |game: &AnyGame, name| {
        let found = game.audit_strategy(name, &unlimited()).unwrap();
        assert_eq!(found.method, "exhaustive");
        found.holds.unwrap()
    };
    for count in 3..=14 {
        let game = AnyGame::coprime_cards(count).unwrap();
        assert_eq!(exhausted(&game, "pairing"), count % 2 == 1);
        assert_eq!(certified_winner(&game), (count % 2 == 1).then_some(Player::First));
    }
    for (width, height) in (2..=5).flat_map(|width| (2..=4).map(move |height| (width, height))) {
        let game = AnyGame::bishops(width, height).unwrap();
        assert_eq!(exhausted(&game, "mirror"), width % 2 == 0);
        assert_eq!(certified_winner(&game), game.solve(&unlimited()).winner);
    }
    for (r2, d2) in [2, 5, 8].into_iter().flat_map(|r2| (2..=9).map(move |d2| (r2, d2))) {
        let game = AnyGame::round_table(r2, d2, false).unwrap();
        assert_eq!(exhausted(&game, "mirror"), d2 <= 4);
        assert_eq!(certified_winner(&game), (d2 <= 4).then_some(Player::Second));
        assert!(exhausted(&AnyGame::round_table(r2, d2, true).unwrap(), "centre-mirror"));
    }
}

#[test]
fn a_claim_that_nothing_settles_is_unknown() {
    let found = nim(&[u64::MAX, 5]).audit_strategy("xor", &unlimited()).unwrap();
    assert!(matches!(
        (found.holds, found.method, found.stopped),
        (None, "unknown", Some(Error::TooLarge(_)))
    ));
    let found = nim(&[999, 700, 500]).audit_strategy("xor", &unlimited()).unwrap();
    assert!(found.holds.is_none() && found.proof.contains("about 3.9e8 moves"), "{found:?}");
    let found = nim(&[7, 8, 9]).audit_strategy("xor", &out_of_time()).unwrap();
    assert_eq!((found.holds, found.stopped), (None, Some(Stop::Time.into())));
    let found = nim(&[60, 70, 80]).audit_strategy("xor", &unlimited().with_memory(50_000)).unwrap();
    assert!(matches!(
        (found.holds, found.stopped),
        (None, Some(Error::Stopped(Stop::Memory { .. })))
    ));
}

#[test]
fn a_strategy_that_does_not_fit_is_bad_input() {
    let message =
        |game: AnyGame, name| game.audit_strategy(name, &unlimited()).unwrap_err().to_string();
    assert!(message(nim(&[1]), "mirror").contains("odd-even-sum, xor"));
    assert!(message(nim(&[1, 2, 3, 4]), "odd-even-sum").contains("three heaps"));
}
