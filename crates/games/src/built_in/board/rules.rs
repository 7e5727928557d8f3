//! The cells of both boards, and which of them a piece rules out.

use hashbrown::HashMap;

use crate::error::{Error, invalid, too_large, within};
use crate::{Game, Player};

/// Checking a certificate compares every cell with every other.
const MAX_CELLS: usize = 4096;

/// A cell's coordinates from the centre of the board. On a chessboard they count half squares, so
/// that the centre is at (0, 0) whatever the size.
pub(super) type Point = (i64, i64);

#[derive(Clone, Copy)]
pub(super) enum BoardKind {
    Bishops { width: i64, height: i64 },
    RoundTable { r2: u64, d2: u64, centre: bool },
}

pub(crate) struct Board {
    pub(super) kind: BoardKind,
    pub(super) points: Vec<Point>,
    pub(super) cell_at: HashMap<Point, usize>,
}

/// Flags for each cell, and whose turn it is.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct BoardState {
    pub(super) cells: Vec<u8>,
    pub(super) mover: Player,
}

/// The flag of a cell on which this player may not play.
pub(super) fn closed_to(player: Player) -> u8 {
    if player == Player::First { 1 } else { 2 }
}

/// The flag of a cell that holds this player's piece. A coin has both.
pub(super) fn piece_of(player: Player) -> u8 {
    closed_to(player) << 2
}

const CLOSED: u8 = 0b0011;
pub(super) const COIN: u8 = 0b1100;

impl BoardState {
    pub(super) fn open_to(&self, player: Player) -> impl Iterator<Item = usize> {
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
        Ok(Board::new(BoardKind::Bishops { width: width as i64, height: height as i64 }))
    }

    pub(crate) fn round_table(r2: u64, d2: u64, centre: bool) -> Result<Self, Error> {
        if d2 == 0 {
            invalid!("d2 must be at least 1, or coins could be stacked for ever");
        }
        within(std::f64::consts::PI * r2 as f64, MAX_CELLS as f64, "points")?;
        Ok(Board::new(BoardKind::RoundTable { r2, d2, centre }))
    }

    pub(super) fn new(kind: BoardKind) -> Self {
        let points: Vec<Point> = match kind {
            BoardKind::Bishops { width, height } => {
                let axis = |length: i64| (1 - length..length).step_by(2);
                axis(height).flat_map(|y| axis(width).map(move |x| (x, y))).collect()
            }
            BoardKind::RoundTable { r2, centre, .. } => {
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

    pub(super) fn empty(&self) -> BoardState {
        BoardState { cells: vec![0; self.points.len()], mover: Player::First }
    }

    /// Whether a piece on one cell rules out the other. Every cell conflicts with itself.
    ///
    /// A bishop's attack is never blocked in a way that matters: whatever stands on its diagonal
    /// is of its own colour, and carries the attack on.
    pub(super) fn conflict(&self, one: usize, other: usize) -> bool {
        let (one, other) = (self.points[one], self.points[other]);
        let (across, along) = (one.0.abs_diff(other.0), one.1.abs_diff(other.1));
        match self.kind {
            BoardKind::Bishops { .. } => across == along,
            BoardKind::RoundTable { d2, .. } => across * across + along * along < d2,
        }
    }

    /// Each cell's image under a reflection or turn, if that maps the board onto itself.
    pub(super) fn images(&self, map: impl Fn(Point) -> Point) -> Option<Vec<usize>> {
        self.points.iter().map(|&point| self.cell_at.get(&map(point)).copied()).collect()
    }

    /// Every symmetry of the board but the identity.
    pub(super) fn symmetries(&self) -> impl Iterator<Item = Vec<usize>> {
        (1..8).filter_map(|bits| {
            let flipped = |value: i64, bit: i32| if bits & bit == 0 { value } else { -value };
            self.images(|(x, y)| {
                let (x, y) = if bits & 4 == 0 { (x, y) } else { (y, x) };
                (flipped(x, 1), flipped(y, 2))
            })
        })
    }
}

impl Game for Board {
    type Position = BoardState;
    type Move = usize;

    fn moves(&self, state: &BoardState) -> Vec<usize> {
        state.open_to(state.mover).collect()
    }

    fn play(&self, state: &BoardState, &cell: &usize) -> BoardState {
        let (piece, closes) = match self.kind {
            BoardKind::Bishops { .. } => (piece_of(state.mover), closed_to(state.mover.other())),
            BoardKind::RoundTable { .. } => (COIN, CLOSED),
        };
        let flags = state.cells.iter().enumerate();
        let mut cells: Vec<u8> = flags
            .map(|(other, &flags)| flags | (closes * u8::from(self.conflict(cell, other))))
            .collect();
        cells[cell] |= piece | CLOSED;
        BoardState { cells, mover: state.mover.other() }
    }

    /// Where the pieces stand matters no more once it is known what they rule out.
    fn canonical(&self, mut state: BoardState) -> BoardState {
        state.cells.iter_mut().for_each(|flags| *flags &= CLOSED);
        state
    }

    fn is_legal(&self, state: &BoardState, &cell: &usize) -> bool {
        state.cells[cell] & closed_to(state.mover) == 0
    }

    fn is_over(&self, state: &BoardState) -> bool {
        state.open_to(state.mover).next().is_none()
    }

    fn heap_bytes(&self, state: &BoardState) -> usize {
        state.cells.len() + 24
    }
}
