//! Games of placing pieces on cells that no earlier piece rules out: bishops and the round table.

mod bishops;
mod bit_board;
mod coins;
mod rules;

use antipode_search::Budget;
pub(crate) use rules::Board;
use rules::{BoardKind, BoardState, COIN, Point, closed_to, piece_of};

use crate::certificate::check_involution;
use crate::playable::{searching_judge, sign_of};
use crate::results::joined;
use crate::{Error, Game, GameKind, Judge, Plan, Playable, Player, Solution};

/// The length of play needs the whole game, whose search gives up on larger chessboards.
const MAX_SQUARES_FOR_LENGTH: usize = 24;

/// A map of the board onto itself, and its name.
type Reflection = (fn(Point) -> Point, &'static str);

const THROUGH_CENTRE: Reflection = (|(x, y)| (-x, -y), "through the centre");
const LEFT_TO_RIGHT: Reflection = (|(x, y)| (-x, y), "in the vertical centre line");
const TOP_TO_BOTTOM: Reflection = (|(x, y)| (x, -y), "in the horizontal centre line");

impl Board {
    fn is_table(&self) -> bool {
        matches!(self.kind, BoardKind::RoundTable { .. })
    }

    /// Answer each piece with its image. The first player can do so after taking the centre.
    fn reflecting(&self, side: Player, (reflection, name): Reflection) -> Plan<'_, Self> {
        let images = self.images(reflection).expect("both boards have all three symmetries");
        let opening = self.cell_at.get(&(0, 0)).copied();
        let before_opponent = match side {
            Player::First => opening.map(|centre| self.play(&self.start(), &centre)),
            Player::Second => Some(self.start()),
        };
        let certificate = before_opponent.and_then(|state| {
            // The strategy's own side may use every cell that the opponent may, and perhaps more.
            let cells: Vec<usize> = state.open_to(side.other()).collect();
            check_involution(&cells, |cell| images[cell], |a, b| self.conflict(a, b)).ok()?;
            Some(format!(
                "By a checked involution: {}reflection {name} pairs off the {} cells open to {}, \
                 preserves conflicts, and puts no cell in conflict with its image. So {} always \
                 has an answer.",
                if side == Player::First { "once A has taken the centre, " } else { "" },
                cells.len(),
                side.other().letter(),
                side.letter(),
            ))
        });
        let plan = Plan::new(Some(side), move |_, last: Option<&usize>| {
            last.map_or(opening, |&cell| Some(images[cell])).into_iter().collect()
        });
        plan.with_proof(certificate)
    }
}

fn file_name(file: usize) -> String {
    let prefix = if file < 26 { String::new() } else { file_name(file / 26 - 1) };
    format!("{prefix}{}", char::from(b'a' + (file % 26) as u8))
}

impl Playable for Board {
    fn spec(&self) -> String {
        match self.kind {
            BoardKind::Bishops { width, height } => format!("bishops:{width}x{height}"),
            BoardKind::RoundTable { r2, d2, centre } => {
                format!("round-table:r2={r2},d2={d2}{}", if centre { "" } else { ",centre=false" })
            }
        }
    }

    fn start(&self) -> BoardState {
        self.empty()
    }

    fn caveat(&self) -> Option<&'static str> {
        self.is_table().then_some(
            "This is a lattice model of the continuous game: coins lie on whole-number points.",
        )
    }

    fn write_position(&self, state: &BoardState) -> String {
        let list = |player| {
            let cells =
                (0..state.cells.len()).filter(|&cell| state.cells[cell] & piece_of(player) != 0);
            let names = joined(cells.map(|cell| self.write_move(&cell)), ",");
            if names.is_empty() { "-".to_owned() } else { names }
        };
        let first = list(Player::First);
        if self.is_table() { first } else { format!("{first}/{}", list(Player::Second)) }
    }

    /// `c3` on a chessboard, with files after `z` named `aa`, `ab`; `x:y` on the table.
    fn write_move(&self, &cell: &usize) -> String {
        match self.kind {
            BoardKind::Bishops { width, .. } => {
                format!("{}{}", file_name(cell % width as usize), cell / width as usize + 1)
            }
            BoardKind::RoundTable { .. } => {
                format!("{}:{}", self.points[cell].0, self.points[cell].1)
            }
        }
    }

    /// A grid in which `.` is open to the player to move and `x` is not.
    fn write_board(&self, state: &BoardState) -> String {
        let (columns, rows): (Vec<_>, Vec<_>) = match self.kind {
            BoardKind::Bishops { width, height } => (
                (0..width).map(|file| (2 * file + 1 - width, file_name(file as usize))).collect(),
                (1..=height).map(|rank| (2 * rank - 1 - height, rank.to_string())).collect(),
            ),
            BoardKind::RoundTable { r2, .. } => (-(r2.isqrt() as i64)..=r2.isqrt() as i64)
                .map(|at| ((at, at.to_string()), (at, at.to_string())))
                .unzip(),
        };
        let symbol = |point: Point| match self.cell_at.get(&point).map(|&cell| state.cells[cell]) {
            None => ' ',
            Some(flags) if flags & COIN == COIN => 'O',
            Some(flags) if flags & COIN != 0 => {
                Player::first_if(flags & piece_of(Player::First) != 0).letter()
            }
            Some(flags) if flags & closed_to(state.mover) != 0 => 'x',
            Some(_) => '.',
        };
        let lines = rows.iter().rev().map(|(y, label)| {
            let cells = joined(columns.iter().map(|(x, _)| format!("{:>3}", symbol((*x, *y)))), "");
            format!("{label:>3}{}", cells.trim_end())
        });
        let labels = joined(columns.iter().map(|(_, label)| format!("{label:>3}")), "");
        format!("{}\n   {labels}", joined(lines, "\n"))
    }

    fn solve(&self, budget: &Budget) -> Result<Solution, Error> {
        let search = if self.is_table() { coins::search } else { bishops::search };
        let (winning, Solution { grundy, positions, proof, .. }) = search(self, budget)?;
        let solution = Solution::new(self, sign_of(!winning.is_empty()), &winning);
        let solution = Solution { grundy, positions, proof, ..solution };
        let has_length = self.is_table() || self.points.len() <= MAX_SQUARES_FOR_LENGTH;
        Ok(if has_length { solution.with_length(self, budget) } else { solution })
    }

    fn judge(&self) -> Judge<'_, Self> {
        let fast = if self.is_table() { coins::judge(self) } else { bishops::judge(self) };
        fast.unwrap_or_else(|| searching_judge(self))
    }

    fn strategies(&self) -> &'static [&'static str] {
        if self.is_table() { GameKind::RoundTable } else { GameKind::Bishops }.strategies()
    }

    fn strategy(&self, name: &str) -> Result<Plan<'_, Self>, Error> {
        let reflection = if self.is_table() { THROUGH_CENTRE } else { LEFT_TO_RIGHT };
        Ok(self.reflecting(Player::first_if(name == "centre-mirror"), reflection))
    }

    fn proved_strategy(&self) -> Option<Plan<'_, Self>> {
        let second = [LEFT_TO_RIGHT, TOP_TO_BOTTOM, THROUGH_CENTRE].into_iter();
        let mut plans = second.map(|reflection| self.reflecting(Player::Second, reflection));
        let proved = plans.find(|plan| plan.proof.is_some());
        proved.or_else(|| Some(self.reflecting(Player::First, THROUGH_CENTRE)))
    }

    /// Chessboards keep the parity of each side, and tables keep their coins.
    fn smaller_games(&self) -> impl Iterator<Item = Self> {
        let kinds: Vec<BoardKind> = match self.kind {
            BoardKind::Bishops { width, height } => {
                let up_to = |length: i64| (2 - length % 2..=length).step_by(2);
                let mut sides: Vec<_> =
                    up_to(width).flat_map(|w| up_to(height).map(move |h| (w, h))).collect();
                sides.sort_by_key(|(width, height)| width * height);
                let board = |(width, height)| BoardKind::Bishops { width, height };
                sides.into_iter().map(board).collect()
            }
            BoardKind::RoundTable { r2, d2, centre } => {
                (0..=r2).map(|r2| BoardKind::RoundTable { r2, d2, centre }).collect()
            }
        };
        kinds.into_iter().map(Board::new)
    }

    fn most_moves(&self) -> f64 {
        self.points.len() as f64
    }
}
