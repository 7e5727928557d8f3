//! Every built-in game against its plain twin, and against values computed by another program.

use antipode_games::{AnyGame, Ending, Error, Player, Solution, Track};
use antipode_search::Stop;

use crate::plain::{self, Truth};
use crate::{nim, out_of_time, unlimited};

fn solved(game: Result<AnyGame, Error>) -> Solution {
    game.unwrap().solve(&unlimited())
}

#[track_caller]
fn agrees(game: Result<AnyGame, Error>, truth: Truth, has_grundy: bool) {
    let found = solved(game.clone());
    assert_eq!(found.winner.map(|winner| winner == Player::First), Some(truth.wins), "{game:?}");
    assert_eq!(found.winning_move_count, Some(truth.winning_moves), "{game:?}");
    assert_eq!(found.length, Some(truth.length), "{game:?}");
    assert_eq!(found.grundy, has_grundy.then_some(truth.grundy), "{game:?}");
    assert_ne!(found.rule_agrees, Some(false), "{game:?}");
}

fn left(solution: &Solution) -> Vec<Vec<u64>> {
    solution.winning_moves.iter().map(|turn| turn.leaves.heaps.clone().unwrap()).collect()
}

#[test]
fn heaps_and_tokens_match_the_plain_solver() {
    for heaps in
        [&[0][..], &[9], &[1, 1, 1], &[4, 0, 4], &[7, 2, 5], &[3, 6, 1, 5], &[2, 2, 1, 3, 3]]
    {
        agrees(AnyGame::nim(heaps, Ending::Normal), plain::tokens(heaps, Track::Nim, false), true);
        agrees(AnyGame::nim(heaps, Ending::Misere), plain::tokens(heaps, Track::Nim, true), false);
    }
    for cells in [&[0][..], &[6], &[1, 0, 2], &[9, 4], &[3, 11, 7], &[8, 0, 5, 6], &[1, 3, 4, 7, 9]]
    {
        for track in [Track::Nim, Track::Welter, Track::SilverDollar] {
            agrees(AnyGame::spiral(cells, track), plain::tokens(cells, track, false), true);
        }
    }
}

#[test]
fn subtraction_and_octal_games_match_the_plain_solver() {
    for heaps in [&[0][..], &[1], &[2], &[13], &[16], &[5, 9]] {
        agrees(
            AnyGame::subtraction(heaps, &[5, 2]),
            plain::octal(heaps, &[0, 0, 3, 0, 0, 3]),
            true,
        );
        agrees(AnyGame::octal(heaps, "0.77"), plain::octal(heaps, &[0, 7, 7]), true);
        agrees(AnyGame::octal(heaps, ".354"), plain::octal(heaps, &[0, 3, 5, 4]), true);
        agrees(AnyGame::octal(heaps, "4.12"), plain::octal(heaps, &[4, 1, 2]), true);
    }
}

#[test]
fn cards_and_cells_match_the_plain_solver() {
    (2..=13).for_each(|count| agrees(AnyGame::coprime_cards(count), plain::cards(count), false));
    for cells in (1..60).step_by(2) {
        agrees(AnyGame::even_total(cells), plain::even_total(cells), false);
        assert_eq!(
            solved(AnyGame::even_total(cells)).winner == Some(Player::Second),
            cells % 8 == 1
        );
    }
}

#[test]
fn boards_match_the_plain_solver() {
    for (width, height) in [(1, 1), (1, 5), (2, 2), (3, 2), (3, 3), (2, 5), (4, 3), (4, 4), (5, 3)]
    {
        agrees(AnyGame::bishops(width, height), plain::bishops(width as i64, height as i64), false);
    }
    for (r2, d2) in [(0, 1), (2, 1), (4, 2), (5, 3), (8, 4), (10, 5), (13, 9), (25, 26)] {
        for centre in [true, false] {
            let truth = plain::round_table(r2 as i64, d2 as i64, centre);
            agrees(AnyGame::round_table(r2, d2, centre), truth, true);
        }
    }
}

#[test]
fn round_tables_have_their_reference_values() {
    for (r2, d2, grundy, moves) in [
        (1, 2, 2, 1),
        (8, 2, 3, 5),
        (1, 4, 2, 1),
        (8, 4, 4, 1),
        (16, 4, 2, 25),
        (4, 5, 1, 1),
        (10, 5, 3, 9),
        (1, 9, 1, 5),
        (8, 9, 1, 1),
        (16, 9, 1, 1),
    ] {
        let found = solved(AnyGame::round_table(r2, d2, true));
        assert_eq!((found.grundy, found.winning_move_count), (Some(grundy), Some(moves)));
    }
    assert!(AnyGame::round_table(8, 4, true).unwrap().caveat().unwrap().contains("lattice model"));
}

#[test]
fn the_lessons_positions_have_their_known_winning_moves() {
    assert_eq!(left(&nim(&[7, 8, 9]).solve(&unlimited())), [[1, 8, 9]]);
    for (track, grundy, to) in
        [(Track::Nim, 40, 20), (Track::Welter, 47, 43), (Track::SilverDollar, 23, 43)]
    {
        let found = solved(AnyGame::spiral(&[11, 31, 60], track));
        assert_eq!((found.grundy, found.rule_agrees), (Some(grundy), Some(true)));
        assert_eq!(left(&found), [[11, 31, to]]);
    }
    assert_eq!(solved(AnyGame::subtraction(&[1996], &[1, 2, 3])).winner, Some(Player::Second));
    for count in 3..=12 {
        let first_wins = solved(AnyGame::coprime_cards(count)).winner == Some(Player::First);
        assert_eq!(first_wins, count != 10 && count != 12);
    }
}

#[test]
fn search_finds_that_the_first_bishop_wins_exactly_when_both_sides_are_odd() {
    for (width, height) in [(5, 5), (6, 6), (5, 6), (7, 7), (7, 8)] {
        let found = solved(AnyGame::bishops(width, height));
        assert_eq!(found.method, "search");
        assert_eq!(found.winner == Some(Player::First), width * height % 2 == 1);
    }
}

#[test]
fn certificates_name_the_winner_where_search_cannot() {
    for (game, winner, count) in [
        (AnyGame::bishops(8, 8), Player::Second, Some(0)),
        (AnyGame::bishops(9, 8), Player::Second, Some(0)),
        (AnyGame::bishops(9, 9), Player::First, None),
        (AnyGame::coprime_cards(99), Player::First, None),
        (AnyGame::round_table(100, 4, true), Player::First, None),
        (AnyGame::round_table(100, 4, false), Player::Second, Some(0)),
    ] {
        let found = solved(game);
        assert_eq!((found.method, found.winner), ("certificate", Some(winner)));
        assert_eq!((found.winning_move_count, found.stopped), (count, None));
    }
    for game in [AnyGame::coprime_cards(100), AnyGame::round_table(100, 5, false)] {
        let found = solved(game);
        assert_eq!((found.method, found.winner), ("unknown", None));
        assert!(matches!(found.stopped, Some(Error::TooLarge(_))));
    }
}

#[test]
fn rules_and_periods_answer_at_any_size() {
    let found = nim(&[u64::MAX, 1]).solve(&unlimited());
    assert_eq!((found.method, left(&found), found.stopped), ("bouton", vec![vec![1, 1]], None));
    let found = solved(AnyGame::spiral(&[u64::MAX, 0], Track::SilverDollar));
    assert_eq!((found.grundy, found.winning_move_count), (Some(u64::MAX - 1), None));
    let found = solved(AnyGame::subtraction(&[u64::MAX], &[1, 2, 3]));
    assert_eq!(left(&found), [[u64::MAX - 3]]);
}

#[test]
fn a_stopped_search_keeps_what_is_known() {
    let found = nim(&[7, 8, 9]).solve(&out_of_time());
    assert_eq!((found.winner, found.stopped), (Some(Player::First), Some(Stop::Time.into())));
    let found = AnyGame::coprime_cards(20).unwrap().solve(&unlimited().with_memory(1 << 20));
    assert!(matches!(
        (found.winner, found.stopped),
        (None, Some(Error::Stopped(Stop::Memory { .. })))
    ));
}

#[test]
fn no_answer_depends_on_the_threads() {
    let with = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let game = nim(&[40, 50, 30]);
        pool.install(|| (game.solve(&unlimited()), game.audit_rule("a + b == c", &unlimited())))
    };
    assert_eq!(with(1), with(3));
}

#[test]
fn bad_games_are_refused_with_their_cause() {
    for (game, cause) in [
        (AnyGame::subtraction(&[5], &[]), "empty"),
        (AnyGame::subtraction(&[5], &[0, 1]), "at least 1"),
        (AnyGame::octal(&[5], "0.78"), "`8`"),
        (AnyGame::octal(&[5], "77"), "starts with"),
        (AnyGame::even_total(24), "odd"),
        (AnyGame::nim(&[], Ending::Normal), "nim:7,8,9"),
        (AnyGame::spiral(&[3, 3], Track::Welter), "cell 3"),
        (AnyGame::round_table(4, 0, true), "d2"),
        (AnyGame::bishops(0, 3), "one square"),
        (AnyGame::coprime_cards(1), "2 cards"),
    ] {
        assert!(matches!(&game, Err(Error::Invalid(text)) if text.contains(cause)), "{game:?}");
    }
    let huge = u64::MAX;
    for game in [
        AnyGame::bishops(huge, huge),
        AnyGame::round_table(huge, 1, true),
        AnyGame::coprime_cards(huge),
        AnyGame::even_total(huge),
        AnyGame::nim(&[1; 1001], Ending::Normal),
    ] {
        assert!(matches!(game, Err(Error::TooLarge(_))), "{game:?}");
    }
}
