//! [`Coordinates`] for the bitmap engine: a state's rank is its block, row and column.

use std::sync::Arc;

use antipode_search::bfs::Plan;
use antipode_search::{Puzzle, Ranked};

use super::coordinates::Coordinates;

#[derive(Clone)]
struct Ranks(Arc<Coordinates>);

impl Ranks {
    #[inline]
    fn join(&self, block: usize, row: usize, column: usize) -> u64 {
        (block as u64 * self.0.rows.len as u64 + row as u64) * self.0.columns.len as u64
            + column as u64
    }

    #[inline]
    fn split(&self, rank: u64) -> (usize, usize, usize) {
        let (rows, columns) = (self.0.rows.len as u64, self.0.columns.len as u64);
        let (block, row) = (rank / columns / rows, rank / columns % rows);
        (block as usize, row as usize, (rank % columns) as usize)
    }
}

impl Puzzle for Ranks {
    type State = u64;
    type Move = ();

    #[inline]
    fn successors(&self, &rank: &u64, mut visit: impl FnMut((), u64)) {
        let (block, row, column) = self.split(rank);
        for edge in self.0.edges_out(block) {
            let row = self.0.rows.table(edge.row_table)[row];
            let column = self.0.columns.table(edge.column_table)[column];
            visit((), self.join(edge.target as usize, row.into(), column.into()));
        }
    }

    fn is_undirected(&self) -> bool {
        !self.0.is_directed
    }
}

impl Ranked for Ranks {
    fn rank_count(&self) -> u64 {
        self.join(self.0.block_count(), 0, 0)
    }

    fn rank(&self, &rank: &u64) -> u64 {
        rank
    }

    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

pub(super) fn plan<'a>(coordinates: Coordinates) -> Plan<'a, Vec<u8>> {
    let ranks = Ranks(Arc::new(coordinates));
    let start = ranks.join(ranks.0.start_block, ranks.0.rows.start, ranks.0.columns.start);
    Plan::bitmap(ranks.clone(), start, ranks.0.memory()).map_antipodes(move |rank| {
        let (block, row, column) = ranks.split(rank);
        ranks.0.labels(block, row, column)
    })
}
