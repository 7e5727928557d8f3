//! Users' programs, well and badly behaved.

use std::process::Command;
use std::time::Duration;

use antipode_games::{AnyGame, Audit, Error, Fault, Player};

use crate::{nim, unlimited};

const PATIENT: Duration = Duration::from_secs(60);

fn matches(count: u64, command: &str) -> Audit {
    let game = AnyGame::subtraction(&[count], &[1, 2, 3]).unwrap();
    game.audit_command(command, PATIENT, &unlimited()).unwrap()
}

#[test]
fn a_correct_program_holds_for_whichever_side_wins() {
    let looping = "sh -c 'while read heap rest; do echo $((heap - heap % 4)); done'";
    let one_answer = "sh -c 'read heap rest; echo $((heap - heap % 4))'";
    for (count, command, side) in [(40, looping, Player::Second), (13, one_answer, Player::First)] {
        let found = matches(count, command);
        assert_eq!((found.holds, found.side), (Some(true), side));
    }
    assert_eq!(matches(3, "echo 0").holds, Some(true));
}

#[test]
fn a_question_has_the_position_the_last_move_and_the_legal_moves() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("questions");
    let command =
        format!("sh -c 'read line; echo \"$line\" >> \"$0\"; echo 0' '{}'", log.display());
    assert_eq!(matches(4, &command).holds, Some(true));
    let questions = std::fs::read_to_string(log).unwrap();
    assert!(questions.starts_with("3 4->3 2 1 0\n2 4->2 1 0\n1 4->1 0\n"), "{questions}");
}

#[test]
fn a_program_may_permit_several_moves() {
    let found = matches(9, "sh -c 'while read heap last moves; do echo $moves; done'");
    assert_eq!((found.holds, found.some_choice_wins), (Some(false), Some(true)));
    assert_eq!(found.losing_move.unwrap().to_string(), "A 9->7, B 7->4");
}

#[test]
fn a_program_that_misbehaves_fails_with_the_reason() {
    for (command, fault, reason) in [
        ("echo none", Fault::NoMove, "no move at 9"),
        ("echo 2", Fault::IllegalMove, "`2`, which is not a legal move"),
        ("yes 8", Fault::IllegalMove, "`8`"),
        ("echo", Fault::IllegalMove, "empty line"),
        ("true", Fault::Crash, "without an answer"),
        ("sh -c 'exit 3'", Fault::Crash, "without an answer"),
        ("cat /dev/zero", Fault::EndlessOutput, "without ending the line"),
    ] {
        let line = matches(9, command).counterexample.unwrap();
        assert!(line.fault == fault && line.explanation.contains(reason), "{line:?}");
    }
}

#[test]
fn a_program_that_hangs_is_stopped_with_all_that_it_started() {
    let found = nim(&[3, 4]).audit_command("sleep 600", Duration::from_millis(50), &unlimited());
    assert_eq!(found.unwrap().counterexample.unwrap().fault, Fault::Timeout);

    // The program answers with the id of a process that it leaves behind.
    let line = matches(3, "sh -c 'sleep 600 & echo $!; wait'").counterexample.unwrap();
    let id = line.explanation.split('`').nth(1).unwrap();
    let has_ended = || {
        std::thread::sleep(Duration::from_millis(10));
        let stat = std::fs::read_to_string(format!("/proc/{id}/stat"));
        let probe = Command::new("sh").args(["-c", "kill -0 $0", id]).output().unwrap();
        !probe.status.success() || stat.is_ok_and(|stat| stat.contains(") Z "))
    };
    assert!((0..1000).any(|_| has_ended()));
}

#[test]
fn a_command_that_cannot_start_is_bad_input() {
    for (command, cause) in
        [(" ", "empty"), ("echo 'a", "quote"), ("./no-such-program", "cannot run")]
    {
        let found = nim(&[3]).audit_command(command, PATIENT, &unlimited());
        assert!(matches!(&found, Err(Error::Invalid(text)) if text.contains(cause)), "{found:?}");
    }
}
