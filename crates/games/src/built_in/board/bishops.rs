//! A smaller game with the same winner as bishops, which brings 56 squares within reach of search.
//!
//! A square that the opponent can neither take nor attack is a spare move, and only the difference
//! between the players' spare moves matters. The other squares are contested. Playing one of them
//! costs the mover one move, as a spare would, and can only harm the opponent. So spare moves wait
//! until nothing is contested, when the player with more of them wins.

use antipode_search::Budget;
use smallvec::SmallVec;

use super::bit_board::{BitBoard, Bits, members};
use super::rules::{Board, BoardState};
use crate::error::{Error, too_large};
use crate::playable::QUICK_MOVES;
use crate::results::positions_in_words;
use crate::{Game, Judge, Minimax, Solution};

const MAX_SQUARES: usize = 56;
/// Where the search of one first move gives up.
const MAX_MOVES: u64 = 2_000_000;

/// A position from the side of the player to move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Contested {
    mine: u64,
    theirs: u64,
    /// My spare moves less theirs.
    spare: i32,
}

type Bishops = BitBoard<u64>;

impl Bishops {
    fn contested(&self, mine: u64, theirs: u64, spare: i32) -> Contested {
        let (my_spare, their_spare) =
            (mine & !self.spread.of(theirs), theirs & !self.spread.of(mine));
        let spare = spare + my_spare.count_ones() as i32 - their_spare.count_ones() as i32;
        Contested { mine: mine ^ my_spare, theirs: theirs ^ their_spare, spare }
    }

    fn contested_of(&self, state: &BoardState) -> Contested {
        let open_to = |player| u64::of(state.open_to(player));
        self.contested(open_to(state.mover), open_to(state.mover.other()), 0)
    }

    /// How good the position looks for the player to move. It only orders the moves.
    fn promise(&self, contested: &Contested) -> i32 {
        let lead = contested.mine.count_ones() as i32 - contested.theirs.count_ones() as i32;
        // To be left a mirrored position is nearly always to lose.
        let mirrored = lead == 0
            && contested.spare == 0
            && self.symmetries.iter().any(|symmetry| {
                symmetry.of(contested.mine) == contested.theirs
                    && members(contested.mine)
                        .all(|square| self.conflicts[square] & symmetry.of(1 << square) == 0)
            });
        if mirrored { i32::MIN } else { lead + 2 * contested.spare }
    }
}

impl Game for Bishops {
    type Position = Contested;
    /// The position that the move leaves.
    type Move = Contested;

    fn moves(&self, &Contested { mine, theirs, spare }: &Contested) -> Vec<Contested> {
        // The game is as good as over once spare moves outnumber all that the other side has.
        if spare >= theirs.count_ones() as i32 || -spare >= mine.count_ones() as i32 {
            return vec![];
        }
        let harms: SmallVec<[(usize, u64); 64]> =
            members(mine).map(|square| (square, self.conflicts[square] & theirs)).collect();
        let mut moves: SmallVec<[(i32, Contested); 64]> = SmallVec::new();
        for &(square, harm) in &harms {
            // A move that does all this harm and more is no worse: it makes this square a spare.
            let outdone = harms
                .iter()
                .any(|&(other, more)| harm & !more == 0 && (harm != more || other < square));
            let next = self.contested(theirs & !harm, mine ^ (1 << square), -spare);
            let promise = self.promise(&next);
            if !outdone || promise == i32::MIN {
                moves.push((promise, next));
            }
        }
        moves.sort_by_key(|&(promise, _)| promise);
        moves.iter().map(|&(_, next)| next).collect()
    }

    fn play(&self, _: &Contested, next: &Contested) -> Contested {
        *next
    }

    fn score(&self, end: &Contested) -> i32 {
        if end.spare > 0 { 1 } else { -1 }
    }

    fn canonical(&self, contested: Contested) -> Contested {
        let images =
            self.symmetries.iter().map(|map| (map.of(contested.mine), map.of(contested.theirs)));
        let (mine, theirs) = images.fold((contested.mine, contested.theirs), Ord::min);
        Contested { mine, theirs, ..contested }
    }
}

/// The winning first moves, and how they were found.
pub(super) fn search(board: &Board, budget: &Budget) -> Result<(Vec<usize>, Solution), Error> {
    let squares = board.points.len();
    let Some(game) = Bishops::new(board).filter(|_| squares <= MAX_SQUARES) else {
        too_large!("{squares} squares is past the limit of {MAX_SQUARES} for a search");
    };
    let mut search = Minimax::new(&game).with_move_limit(MAX_MOVES);
    let start = board.empty();
    let mut winning = Vec::new();
    for square in board.moves(&start) {
        if !search.wins(&game.contested_of(&board.play(&start, &square)), budget)? {
            winning.push(square);
        }
    }
    let positions = search.positions();
    let proof = format!("By search of {}.", positions_in_words(positions));
    Ok((winning, Solution { positions, proof, ..Solution::default() }))
}

pub(super) fn judge(board: &Board) -> Option<Judge<'_, Board>> {
    let game = Bishops::new(board)?;
    Some(Box::new(move |state, budget| {
        Minimax::new(&game).with_move_limit(QUICK_MOVES).sign(&game.contested_of(state), budget)
    }))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::IndexedRandom;
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::Playable;

    #[test]
    fn the_smaller_game_has_the_winner_of_the_whole_one_in_mid_play() {
        let (mut random, budget) = (ChaCha8Rng::seed_from_u64(1), Budget::unlimited());
        let mut outcomes = [0, 0];
        for (width, height) in [(5, 5), (6, 5), (7, 4), (3, 9)].repeat(15) {
            let board = Board::bishops(width, height).unwrap();
            let (mut fast, mut plain) = (judge(&board).unwrap(), Minimax::new(&board));
            let mut state = board.start();
            while let Some(square) = board.moves(&state).choose(&mut random) {
                state = board.play(&state, square);
                if state.open_to(state.mover).count() <= 11 {
                    let wins = plain.wins(&state, &budget).unwrap();
                    let found = fast(&state, &budget).map(|sign| sign > 0);
                    assert_eq!(found, Ok(wins), "{}", board.write_position(&state));
                    outcomes[usize::from(wins)] += 1;
                }
            }
        }
        assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
    }
}
