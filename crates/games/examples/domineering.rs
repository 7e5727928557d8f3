//! Domineering, a partisan game in one file: the first player lays dominoes upright and the second
//! lays them flat. Solves some boards, and audits the idea of always keeping the most moves.

use antipode_games::{AnyGame, Error, Game, Plan, Playable, Player};
use antipode_search::Budget;

/// A square board of this side.
struct Domineering(u32);

impl Game for Domineering {
    /// A bit for each covered square, and whose turn it is.
    type Position = (u64, Player);
    /// The two squares that a domino covers.
    type Move = u64;

    fn moves(&self, &(covered, mover): &(u64, Player)) -> Vec<u64> {
        let side = self.0;
        let dominoes = (0..side * side).filter_map(|square| match mover {
            Player::First => (square / side + 1 < side).then(|| (1 | 1 << side) << square),
            Player::Second => (square % side + 1 < side).then(|| 0b11 << square),
        });
        dominoes.filter(|domino| domino & covered == 0).collect()
    }

    fn play(&self, &(covered, mover): &(u64, Player), domino: &u64) -> (u64, Player) {
        (covered | domino, mover.other())
    }
}

impl Playable for Domineering {
    fn start(&self) -> (u64, Player) {
        (0, Player::First)
    }

    /// The rows, such as `#./#.`.
    fn write_position(&self, (covered, _): &(u64, Player)) -> String {
        let symbol = |square: u32| if covered >> square & 1 == 1 { '#' } else { '.' };
        let row = |row| (0..self.0).map(|column| symbol(row * self.0 + column)).collect();
        (0..self.0).map(row).collect::<Vec<String>>().join("/")
    }

    /// The two squares, numbered row by row from 0.
    fn write_move(&self, domino: &u64) -> String {
        format!("{}+{}", domino.trailing_zeros(), domino.ilog2())
    }

    fn strategies(&self) -> &'static [&'static str] {
        &["keep-most"]
    }

    fn strategy(&self, _name: &str) -> Result<Plan<'_, Self>, Error> {
        Ok(Plan::new(None, |&(covered, mover), _last| {
            let kept = |domino: &u64| self.moves(&(covered | domino, mover)).len();
            let moves = self.moves(&(covered, mover));
            let most = moves.iter().map(kept).max();
            moves.into_iter().filter(|domino| Some(kept(domino)) == most).collect()
        }))
    }
}

fn main() -> Result<(), Error> {
    let budget = Budget::unlimited();
    for side in 2..=5 {
        let game = AnyGame::new(Domineering(side));
        let solution = game.solve(&budget);
        let winner = solution.winner.map_or("unknown", Player::name);
        println!("{side}x{side}: the {winner} player wins. {}", solution.proof);
        let audit = game.audit_strategy("keep-most", &budget)?;
        match audit.counterexample {
            Some(line) => println!("  Keeping the most moves can lose: {line}"),
            None => println!("  Keeping the most moves: {}", audit.proof),
        }
    }
    Ok(())
}
