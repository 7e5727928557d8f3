//! Games of placing pieces on cells that no earlier piece rules out: bishops and the round table.

mod bishops;
mod bit_map;
mod coins;

use antipode_search::Budget;
use hashbrown::HashMap;

use super::{Family, Judge, Plan, searching_judge};
use crate::certificate::check_involution;
use crate::error::{Error, invalid, too_large, within};
use crate::report::joined;
use crate::{Game, Player, Shown, Solution};

/// Checking a certificate compares every cell with every other.
const MAX_CELLS: usize = 4096;

/// A cell's coordinates from the centre of the board. On a chessboard they count half squares, so
/// that the centre is at (0, 0) whatever the size.
type Point = (i64, i64);
type Reflection = fn(Point) -> Point;

const THROUGH_CENTRE: Reflection = |(x, y)| (-x, -y);
const LEFT_TO_RIGHT: Reflection = |(x, y)| (-x, y);
const TOP_TO_BOTTOM: Reflection = |(x, y)| (x, -y);

#[derive(Clone, Copy)]
enum Kind {
    Bishops { width: i64, height: i64 },
    RoundTable { r2: u64, d2: u64, centre: bool },
}

pub(crate) struct Board {
    kind: Kind,
    points: Vec<Point>,
    cell_at: HashMap<Point, usize>,
}

/// Flags for each cell, and whose turn it is.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    cells: Vec<u8>,
    mover: Player,
}

/// The flag of a cell on which this player may not play.
fn closed_to(player: Player) -> u8 {
    if player == Player::First { 1 } else { 2 }
}

/// The flag of a cell that holds this player's piece. A coin has both.
fn piece_of(player: Player) -> u8 {
    closed_to(player) << 2
}

const CLOSED: u8 = 0b0011;
const COIN: u8 = 0b1100;

impl Layout {
    fn open_to(&self, player: Player) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(move |&cell| self.cells[cell] & closed_to(player) == 0)
    }
}

impl Board {
    pub(crate) fn bishops(width: u64, height: u64) -> Result<Self, Error> {
        if width == 0 || height == 0 {
            invalid!("the board needs at least one square each way");
        } else if width.saturating_mul(height) > MAX_CELLS as u64 {
            too_large!("a board of {width}x{height} is past the limit of {MAX_CELLS} squares");
        }
        Ok(Board::new(Kind::Bishops { width: width as i64, height: height as i64 }))
    }

    pub(crate) fn round_table(r2: u64, d2: u64, centre: bool) -> Result<Self, Error> {
        if d2 == 0 {
            invalid!("d2 must be at least 1, or coins could be stacked for ever");
        }
        within(std::f64::consts::PI * r2 as f64, MAX_CELLS as f64, "points")?;
        Ok(Board::new(Kind::RoundTable { r2, d2, centre }))
    }

    fn new(kind: Kind) -> Self {
        let points: Vec<Point> = match kind {
            Kind::Bishops { width, height } => {
                let axis = |length: i64| (1 - length..length).step_by(2);
                axis(height).flat_map(|y| axis(width).map(move |x| (x, y))).collect()
            }
            Kind::RoundTable { r2, centre, .. } => {
                let axis = || -(r2.isqrt() as i64)..=r2.isqrt() as i64;
                let square = axis().flat_map(|y| axis().map(move |x| (x, y)));
                square
                    .filter(|&(x, y)| x * x + y * y <= r2 as i64 && (centre || (x, y) != (0, 0)))
                    .collect()
            }
        };
        let cell_at = points.iter().enumerate().map(|(cell, &point)| (point, cell)).collect();
        Board { kind, points, cell_at }
    }

    /// Whether a piece on one cell rules out the other. Every cell conflicts with itself.
    ///
    /// A bishop's attack is never blocked in a way that matters: whatever stands on its diagonal
    /// is of its own colour, and carries the attack on.
    fn conflict(&self, one: usize, other: usize) -> bool {
        let (one, other) = (self.points[one], self.points[other]);
        let (across, along) = (one.0.abs_diff(other.0), one.1.abs_diff(other.1));
        match self.kind {
            Kind::Bishops { .. } => across == along,
            Kind::RoundTable { d2, .. } => across * across + along * along < d2,
        }
    }

    /// Each cell's image under a reflection or turn, if that maps the board onto itself.
    fn images(&self, map: impl Fn(Point) -> Point) -> Option<Vec<usize>> {
        self.points.iter().map(|&point| self.cell_at.get(&map(point)).copied()).collect()
    }

    /// Every symmetry of the board but the identity.
    fn symmetries(&self) -> impl Iterator<Item = Vec<usize>> {
        (1..8).filter_map(|bits| {
            let flipped = |value: i64, bit: i32| if bits & bit == 0 { value } else { -value };
            self.images(|(x, y)| {
                let (x, y) = if bits & 4 == 0 { (x, y) } else { (y, x) };
                (flipped(x, 1), flipped(y, 2))
            })
        })
    }

    /// Answer each piece with its image. The first player can do so after taking the centre.
    fn reflecting(&self, side: Player, reflection: Reflection, name: &str) -> Plan<'_, Self> {
        let images = self.images(reflection).expect("both boards have all three symmetries");
        let opening = self.cell_at.get(&(0, 0)).copied();
        let before_opponent = match side {
            Player::First => opening.map(|centre| self.play(&self.start(), &centre)),
            Player::Second => Some(self.start()),
        };
        let certificate = before_opponent.and_then(|layout| {
            // The strategy's own side may use every cell that the opponent may, and perhaps more.
            let cells: Vec<usize> = layout.open_to(side.other()).collect();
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
        let plan = Plan::new(side, move |_, last: Option<&usize>| {
            last.map_or(opening, |&cell| Some(images[cell])).into_iter().collect()
        });
        Plan { certificate, ..plan }
    }

    /// `c3` on a chessboard, with files after `z` named `aa`, `ab`; `x:y` on the table.
    fn cell_name(&self, cell: usize) -> String {
        match self.kind {
            Kind::Bishops { width, .. } => {
                format!("{}{}", file_name(cell % width as usize), cell / width as usize + 1)
            }
            Kind::RoundTable { .. } => format!("{}:{}", self.points[cell].0, self.points[cell].1),
        }
    }
}

fn file_name(file: usize) -> String {
    let prefix = if file < 26 { String::new() } else { file_name(file / 26 - 1) };
    format!("{prefix}{}", char::from(b'a' + (file % 26) as u8))
}

impl Game for Board {
    type Position = Layout;
    type Move = usize;

    fn moves(&self, layout: &Layout) -> Vec<usize> {
        layout.open_to(layout.mover).collect()
    }

    fn play(&self, layout: &Layout, &cell: &usize) -> Layout {
        let (piece, closes) = match self.kind {
            Kind::Bishops { .. } => (piece_of(layout.mover), closed_to(layout.mover.other())),
            Kind::RoundTable { .. } => (COIN, CLOSED),
        };
        let flags = layout.cells.iter().enumerate();
        let mut cells: Vec<u8> = flags
            .map(|(other, &flags)| flags | (closes * u8::from(self.conflict(cell, other))))
            .collect();
        cells[cell] |= piece | CLOSED;
        Layout { cells, mover: layout.mover.other() }
    }

    /// Where the pieces stand matters no more once it is known what they rule out.
    fn canonical(&self, mut layout: Layout) -> Layout {
        layout.cells.iter_mut().for_each(|flags| *flags &= CLOSED);
        layout
    }

    fn is_legal(&self, layout: &Layout, &cell: &usize) -> bool {
        layout.cells[cell] & closed_to(layout.mover) == 0
    }

    fn is_over(&self, layout: &Layout) -> bool {
        layout.open_to(layout.mover).next().is_none()
    }

    fn heap_bytes(&self, layout: &Layout) -> usize {
        layout.cells.len() + 24
    }
}

impl Family for Board {
    fn spec(&self) -> String {
        match self.kind {
            Kind::Bishops { width, height } => format!("bishops:{width}x{height}"),
            Kind::RoundTable { r2, d2, centre } => {
                format!("round-table:r2={r2},d2={d2}{}", if centre { "" } else { ",centre=false" })
            }
        }
    }

    fn start(&self) -> Layout {
        Layout { cells: vec![0; self.points.len()], mover: Player::First }
    }

    fn show(&self, layout: &Layout) -> Shown {
        let list = |player| {
            let cells =
                (0..layout.cells.len()).filter(|&cell| layout.cells[cell] & piece_of(player) != 0);
            let names = joined(cells.map(|cell| self.cell_name(cell)), ",");
            if names.is_empty() { "-".to_owned() } else { names }
        };
        Shown::text(match self.kind {
            Kind::Bishops { .. } => format!("{}/{}", list(Player::First), list(Player::Second)),
            Kind::RoundTable { .. } => list(Player::First),
        })
    }

    fn action(&self, &cell: &usize) -> String {
        self.cell_name(cell)
    }

    /// A grid in which `.` is open to the player to move and `x` is not.
    fn picture(&self, layout: &Layout) -> String {
        let (columns, rows): (Vec<_>, Vec<_>) = match self.kind {
            Kind::Bishops { width, height } => (
                (0..width).map(|file| (2 * file + 1 - width, file_name(file as usize))).collect(),
                (1..=height).map(|rank| (2 * rank - 1 - height, rank.to_string())).collect(),
            ),
            Kind::RoundTable { r2, .. } => (-(r2.isqrt() as i64)..=r2.isqrt() as i64)
                .map(|at| ((at, at.to_string()), (at, at.to_string())))
                .unzip(),
        };
        let symbol = |point: Point| match self.cell_at.get(&point).map(|&cell| layout.cells[cell]) {
            None => ' ',
            Some(flags) if flags & COIN == COIN => 'O',
            Some(flags) if flags & COIN != 0 => {
                Player::first_if(flags & piece_of(Player::First) != 0).letter()
            }
            Some(flags) if flags & closed_to(layout.mover) != 0 => 'x',
            Some(_) => '.',
        };
        let lines = rows.iter().rev().map(|(y, label)| {
            let cells = joined(columns.iter().map(|(x, _)| format!("{:>3}", symbol((*x, *y)))), "");
            format!("{label:>3}{}", cells.trim_end())
        });
        let labels = joined(columns.iter().map(|(_, label)| format!("{label:>3}")), "");
        format!("{}\n   {labels}", joined(lines, "\n"))
    }

    fn search(&self, budget: &Budget) -> Result<Solution, Error> {
        match self.kind {
            Kind::Bishops { .. } => bishops::search(self, budget),
            Kind::RoundTable { .. } => coins::search(self, budget),
        }
    }

    fn judge(&self) -> Judge<'_, Self> {
        let fast = match self.kind {
            Kind::Bishops { .. } => bishops::judge(self),
            Kind::RoundTable { .. } => coins::judge(self),
        };
        fast.unwrap_or_else(|| searching_judge(self))
    }

    fn plan(&self, name: &str) -> Result<Plan<'_, Self>, Error> {
        Ok(match self.kind {
            Kind::Bishops { .. } => {
                self.reflecting(Player::Second, LEFT_TO_RIGHT, "in the vertical centre line")
            }
            Kind::RoundTable { .. } => self.reflecting(
                Player::first_if(name == "centre-mirror"),
                THROUGH_CENTRE,
                "through the centre",
            ),
        })
    }

    fn certified_plan(&self) -> Option<Plan<'_, Self>> {
        let tries = [
            (Player::Second, LEFT_TO_RIGHT, "in the vertical centre line"),
            (Player::Second, TOP_TO_BOTTOM, "in the horizontal centre line"),
            (Player::Second, THROUGH_CENTRE, "through the centre"),
            (Player::First, THROUGH_CENTRE, "through the centre"),
        ];
        let mut plans = tries.into_iter().map(|(side, map, name)| self.reflecting(side, map, name));
        plans.find(|plan| plan.certificate.is_some())
    }

    /// Chessboards keep the parity of each side, and tables keep their coins.
    fn sizes(&self) -> Box<dyn Iterator<Item = Self> + '_> {
        match self.kind {
            Kind::Bishops { width, height } => {
                let up_to = |length: i64| (2 - length % 2..=length).step_by(2);
                let mut sides: Vec<_> =
                    up_to(width).flat_map(|w| up_to(height).map(move |h| (w, h))).collect();
                sides.sort_by_key(|(width, height)| width * height);
                Box::new(
                    sides
                        .into_iter()
                        .map(|(width, height)| Board::new(Kind::Bishops { width, height })),
                )
            }
            Kind::RoundTable { r2, d2, centre } => {
                Box::new((0..=r2).map(move |r2| Board::new(Kind::RoundTable { r2, d2, centre })))
            }
        }
    }

    fn branching(&self) -> f64 {
        self.points.len() as f64
    }
}
