//! Domineering, a partisan game in one file: the first player lays dominoes upright and the second
//! lays them flat. Solves some boards, and audits the idea of always keeping the most moves.

use antipode_games::audit::{Claim, Verdict};
use antipode_games::{Error, Game, Minimax, Player};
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

fn main() -> Result<(), Error> {
    let budget = Budget::unlimited();
    for side in 2..=5 {
        let (game, start) = (&Domineering(side), (0, Player::First));
        let value = Minimax::new(game).value(&start, &budget)?;
        let winner = if value.score > 0 { Player::First } else { Player::Second };
        println!("{side}x{side}: the {winner} player wins, on move {}", value.length);

        let keep_most = |&(covered, mover): &(u64, Player), _: Option<&u64>| {
            let kept = |domino: &u64| game.moves(&(covered | domino, mover)).len();
            let moves = game.moves(&(covered, mover));
            let most = moves.iter().map(kept).max();
            moves.into_iter().filter(|domino| Some(kept(domino)) == most).collect()
        };
        match (Claim { game, start, side: winner, strategy: &keep_most })
            .exhaust(u64::MAX, &budget)?
        {
            Verdict::Holds { .. } => println!("  keeping the most moves always wins"),
            Verdict::Fails(line) => {
                println!("  keeping the most moves can lose on move {}", line.moves.len())
            }
        }
    }
    Ok(())
}
