//! The states of one cluster, and tables of what happens to them.
//!
//! ```text
//!            column side 0   column side 1
//! row side 0      cell 0         cell 1
//! row side 1      cell 2         cell 3
//! ```
//!
//! A state of a border cluster gives the home cell of the cubie in each cell. Every flip turns
//! over the two cubies that it swaps, so a cubie is face down exactly when its cell and its home
//! are on different diagonals. Inner cubies show no more than that, so a state of an inner cluster
//! gives only the diagonal of each home.

use std::array::from_fn;
use std::sync::LazyLock;

use antipode_groups::{is_odd, number_of};

use super::lines::ROWS;

type Cells = [u8; 4];

pub(super) struct ClusterTables {
    /// The solved state first.
    pub(super) states: Vec<Cells>,
    /// `flip[direction][side][state]`
    pub(super) flip: [[[u8; 24]; 2]; 2],
    pub(super) transpose: [u8; 24],
    /// `mirror[swap][turn][state]`, where both are XORed into cell numbers. `swap` exchanges the
    /// lines of pairs, and so renames homes as well; `turn` turns the puzzle over, and does not.
    pub(super) mirror: [[[u8; 24]; 4]; 4],
}

pub(super) static BORDER: LazyLock<ClusterTables> =
    LazyLock::new(|| ClusterTables::new(|home| home));
pub(super) static INNER: LazyLock<ClusterTables> = LazyLock::new(|| ClusterTables::new(diagonal));

pub(super) fn diagonal(cell: u8) -> u8 {
    (cell ^ cell >> 1) & 1
}

impl ClusterTables {
    /// `shown` is what can be seen of a cubie's home. It must commute with XOR.
    fn new(shown: fn(u8) -> u8) -> Self {
        let all =
            (0..=255_u8).map(|digits| -> Cells { from_fn(|cell| digits >> (6 - 2 * cell) & 3) });
        let mut states: Vec<Cells> = Vec::new();
        for homes in all.filter(|homes| (0..4).all(|home| homes.contains(&home))) {
            number_of(&mut states, homes.map(shown));
        }
        let table = |source: &dyn Fn(usize) -> usize, rename: &dyn Fn(u8) -> u8| -> [u8; 24] {
            let image = |state: &Cells| from_fn(|cell| rename(state[source(cell)]));
            let index = |state: &Cells| states.iter().position(|other| *other == image(state));
            from_fn(|i| {
                states.get(i).map_or(0, |state| index(state).expect("states are closed") as u8)
            })
        };
        let flip = |direction: usize, side: usize| {
            let (along, across) = if direction == ROWS { (1, 2) } else { (2, 1) };
            let source = |cell| if cell & across == side * across { cell ^ along } else { cell };
            table(&source, &|home| home)
        };
        let transposed = |cell: u8| [0, 2, 1, 3][usize::from(cell)];
        ClusterTables {
            flip: from_fn(|direction| from_fn(|side| flip(direction, side))),
            // An inner cubie's diagonal is shown as cell 0 or 1, which `shown` gives back.
            transpose: table(&|cell| transposed(cell as u8).into(), &|home| {
                shown(transposed(home))
            }),
            mirror: from_fn(|swap| {
                from_fn(|turn| table(&|cell| cell ^ swap ^ turn, &|home| home ^ shown(swap as u8)))
            }),
            states,
        }
    }

    /// Whether a border state is an odd permutation.
    pub(super) fn is_odd(&self, state: u8) -> bool {
        is_odd(&self.states[usize::from(state)])
    }
}
