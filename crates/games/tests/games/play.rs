//! A person against the engine.

use antipode_games::{AnyGame, Player};

use crate::{nim, unlimited};

fn play(game: &AnyGame, human: Player, typed: &str) -> (Option<Player>, String) {
    let mut output = Vec::new();
    let winner = game.play(human, &mut typed.as_bytes(), &mut output, &unlimited()).unwrap();
    (winner, String::from_utf8(output).unwrap())
}

#[test]
fn the_engine_punishes_a_mistake() {
    let (winner, output) = play(&nim(&[2, 3]), Player::First, "3 -> 1\n0,1\n");
    assert_eq!(winner, Some(Player::Second));
    assert!(output.contains("The engine plays 2->1.") && output.ends_with("The engine wins.\n"));
}

#[test]
fn a_person_who_follows_the_hints_wins_a_won_game() {
    for (game, human) in [
        (AnyGame::coprime_cards(7), Player::First),
        (AnyGame::coprime_cards(10), Player::Second),
        (AnyGame::even_total(25), Player::Second),
        (AnyGame::octal(&[12], "0.77"), Player::First),
        (AnyGame::round_table(8, 9, true), Player::First),
        (AnyGame::bishops(8, 8), Player::Second),
    ] {
        let (game, mut typed) = (game.unwrap(), String::new());
        let winner = loop {
            match play(&game, human, &format!("{typed}hint\n")) {
                (Some(winner), _) => break winner,
                (None, output) => {
                    typed += output.split("Hint: ").nth(1).unwrap().split(' ').next().unwrap()
                }
            }
            typed += "\n";
        };
        assert_eq!(winner, human, "{game:?}");
    }
}

#[test]
fn a_wrong_move_is_explained_and_asked_for_again() {
    let (winner, output) = play(&nim(&[1, 1]), Player::First, "9\nmoves\nhint\nquit\n1->0\n");
    assert_eq!(winner, None);
    for expected in ["`9` is not a legal move", "A> 1->0 1->0\n", "every move loses"] {
        assert!(output.contains(expected), "{output}");
    }
}

#[test]
fn a_board_is_drawn_with_the_squares_that_are_closed() {
    let (_, output) = play(&AnyGame::bishops(3, 2).unwrap(), Player::First, "A1\n");
    assert!(output.contains("  2  B  .  .\n  1  A  x  .\n     a  b  c\n"), "{output}");
}
