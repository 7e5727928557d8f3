use std::collections::BTreeSet;

use antipode_puzzles::pancake::Pancakes;
use antipode_puzzles::tiles::Tiles;

use crate::plain;

#[test]
fn engines_agree_on_pancakes() {
    for (count, burnt) in
        [(1, false), (2, false), (5, false), (9, false), (1, true), (3, true), (6, true)]
    {
        let stack = Pancakes::new(count, burnt).unwrap();
        for start in [stack.solved(), stack.random_state(1)] {
            plain::check_engines(&stack, &start, &format!("{stack:?}"));
            assert_eq!(stack.parse_state(&stack.format_state(&start)), Ok(start));
        }
    }
}

#[test]
fn engines_agree_on_tiles() {
    for (width, height) in [(2, 2), (3, 2), (2, 4), (3, 3)] {
        let board = Tiles::new(width, height).unwrap();
        for start in [board.solved(), board.random_state(1)] {
            plain::check_engines(&board, &start, &format!("{board:?}"));
            assert_eq!(board.parse_state(&board.format_state(&start)), Ok(start));
        }
    }
}

#[test]
fn moves_reverse_and_estimates_are_admissible() {
    for stack in [Pancakes::new(5, false).unwrap(), Pancakes::new(4, true).unwrap()] {
        let goal = stack.random_state(2);
        plain::check_laws(&stack, &goal, |state| stack.gaps(state, &goal));
    }
    let board = Tiles::new(3, 2).unwrap();
    let goal = board.random_state(2);
    plain::check_laws(&board, &goal, |state| board.manhattan(state, &goal));
}

#[test]
fn parity_tells_exactly_the_reachable_boards() {
    for board in [Tiles::new(3, 2).unwrap(), Tiles::new(2, 3).unwrap()] {
        let reachable = plain::distances(&board, &board.solved());
        let digits =
            |n: usize| (0..6).map(|i| (n / 6_usize.pow(i) % 6).to_string()).collect::<Vec<_>>();
        let states: Vec<_> =
            (0..46_656).filter_map(|n| board.parse_state(&digits(n).join(",")).ok()).collect();
        assert_eq!(states.len(), 720);
        for state in states {
            assert_eq!(
                board.are_connected(&state, &board.solved()),
                reachable.contains_key(&state)
            );
        }
        let eccentricity = |state| plain::distances(&board, state).into_values().max();
        let representatives = board.representatives();
        assert!(representatives.iter().all(|state| reachable.contains_key(state)));
        let all: BTreeSet<_> = reachable.keys().map(eccentricity).collect();
        assert_eq!(all, representatives.iter().map(eccentricity).collect());
    }
}
