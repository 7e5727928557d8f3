//! Mark one to three of an odd number of cells. Whoever has marked an even total at the end wins.

use antipode_search::Budget;

use crate::error::{Error, invalid, within};
use crate::{Game, GameKind, Judge, Minimax, Outcomes, Plan, Playable, Player};

const MAX_CELLS: u64 = 1_000_001;
const MAX_MARK: u64 = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Marking {
    left: u64,
    /// Whether the total of the player to move is odd. The other's follows, as the cells are odd.
    odd: bool,
}

impl Marking {
    fn opponent_is_odd(self) -> bool {
        self.left.is_multiple_of(2) != self.odd
    }
}

pub(crate) struct EvenTotal {
    cells: u64,
}

impl EvenTotal {
    pub(crate) fn new(cells: u64) -> Result<Self, Error> {
        if cells.is_multiple_of(2) {
            invalid!(
                "the number of cells must be odd, so that exactly one total is even; {cells} is not"
            );
        }
        within(cells as f64, MAX_CELLS as f64, "cells")?;
        Ok(EvenTotal { cells })
    }
}

impl Game for EvenTotal {
    type Position = Marking;
    type Move = u64;

    fn moves(&self, marking: &Marking) -> Vec<u64> {
        (1..=marking.left.min(MAX_MARK)).collect()
    }

    fn play(&self, marking: &Marking, marked: &u64) -> Marking {
        Marking { left: marking.left - marked, odd: marking.opponent_is_odd() }
    }

    fn score(&self, marking: &Marking) -> i32 {
        if marking.odd { -1 } else { 1 }
    }
}

impl Playable for EvenTotal {
    fn spec(&self) -> String {
        format!("even-total:{}", self.cells)
    }

    fn start(&self) -> Marking {
        Marking { left: self.cells, odd: false }
    }

    fn write_position(&self, marking: &Marking) -> String {
        format!("{},{}", marking.left, if marking.odd { "odd" } else { "even" })
    }

    fn write_move(&self, marked: &u64) -> String {
        marked.to_string()
    }

    fn write_board(&self, marking: &Marking) -> String {
        let total = if marking.odd { "odd" } else { "even" };
        format!("Cells left: {}. The player to move has an {total} total.", marking.left)
    }

    fn judge(&self) -> Judge<'_, Self> {
        let mut search = Minimax::new(self);
        Box::new(move |marking, budget| search.sign(marking, budget))
    }

    fn strategies(&self) -> &'static [&'static str] {
        GameKind::EvenTotal.strategies()
    }

    /// `table`: the lesson's two lists of cells to leave, which repeat every eight.
    fn strategy(&self, _name: &str) -> Result<Plan<'_, Self>, Error> {
        Ok(Plan::new(Some(Player::Second), |marking: &Marking, _| {
            let targets = if marking.opponent_is_odd() { [0, 5] } else { [1, 4] };
            let mut moves = self.moves(marking);
            moves.retain(|marked| targets.contains(&((marking.left - marked) % 8)));
            moves
        }))
    }

    fn smaller_games(&self) -> impl Iterator<Item = Self> {
        (self.cells % 8..=self.cells).step_by(8).map(|cells| EvenTotal { cells })
    }

    fn most_moves(&self) -> f64 {
        MAX_MARK as f64
    }

    fn variables(&self, marking: &Marking) -> Option<Vec<u64>> {
        Some(vec![marking.left])
    }

    /// A rule speaks of starts: odd numbers of cells, with nothing marked.
    fn outcomes(&self, budget: &Budget) -> Result<Outcomes<'_>, Error> {
        Outcomes::up_to(vec![self.cells], || {
            let mut search = Minimax::new(self);
            let starts = (1..=self.cells).step_by(2).map(|left| Marking { left, odd: false });
            let wins = starts.map(|at| search.wins(&at, budget)).collect::<Result<Vec<_>, _>>()?;
            Ok(move |cells: &[u64]| (cells[0] % 2 == 1).then(|| !wins[cells[0] as usize / 2]))
        })
    }
}
