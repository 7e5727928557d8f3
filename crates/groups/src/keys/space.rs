//! The tables and their kernels as the frontier engine takes them.

use std::sync::Arc;

use antipode_search::Budget;
use antipode_search::bfs::{KeySpace, Plan, Refusal};
use xxhash_rust::xxh3::Xxh3;

use super::cells::Cells;
use super::kernel::{Classify, ExpandClasses, ExpandStates};
use super::tables::{LANES, Tables};
use crate::kernel::Description;
use crate::simd;

struct Keys<const N: usize> {
    tables: Arc<Tables<N>>,
    expand: fn(&Tables<N>, &[u64], &mut Vec<u64>),
    is_undirected: bool,
}

impl<const N: usize> KeySpace for Keys<N> {
    fn key_bits(&self) -> usize {
        self.tables.bits
    }

    fn starts(&self) -> Vec<u64> {
        simd::run(Classify(&self.tables, &self.tables.cells.start)).0
    }

    fn expand(&self, keys: &[u64], successors: &mut Vec<u64>) -> Result<(), Refusal> {
        (self.expand)(&self.tables, keys, successors);
        Ok(())
    }

    fn is_undirected(&self) -> bool {
        self.is_undirected
    }

    fn symmetries(&self) -> u64 {
        self.tables.cells.symmetries.len() as u64
    }

    fn weigh(&self, keys: &[u64]) -> u64 {
        let (tables, order) = (&*self.tables, self.symmetries());
        let (mut cells, last) = (tables.cells.start.clone(), tables.bits - 1);
        let states = |key: &[u64]| {
            if order == 1 || key[last / 64] >> (last % 64) == 0 {
                return order;
            }
            tables.unpack(key, &mut cells);
            simd::run(Classify(tables, &cells)).1
        };
        keys.chunks_exact(tables.words()).map(states).sum()
    }

    fn layout(&self) -> u64 {
        let (Cells { all, symmetries, .. }, mut hash) = (&self.tables.cells, Xxh3::new());
        all.iter().for_each(|(_, labels)| hash.update(labels));
        symmetries
            .iter()
            .chain([&self.tables.hashed])
            .flatten()
            .for_each(|number| hash.update(&number.to_le_bytes()));
        hash.digest()
    }
}

fn plan_with<'a, const N: usize>(
    cells: Cells,
    is_undirected: bool,
    expand: fn(&Tables<N>, &[u64], &mut Vec<u64>),
) -> Plan<'a, Vec<u8>> {
    let tables = Arc::new(Tables::new(cells));
    let (bytes, space) = (tables.memory(), Keys { tables: tables.clone(), expand, is_undirected });
    let unpack = move |key: &[u64]| {
        let mut cells = tables.cells.start.clone();
        tables.unpack(key, &mut cells);
        tables.cells.labels(&cells)
    };
    Plan::frontier(space, unpack, bytes)
}

/// A search from the start, whose antipodes are the label in each slot.
pub(crate) fn plan<'a>(
    description: &Description,
    use_symmetry: bool,
    budget: &Budget,
) -> Result<Plan<'a, Vec<u8>>, Refusal> {
    fn classes<const N: usize>(tables: &Tables<N>, keys: &[u64], successors: &mut Vec<u64>) {
        simd::run(ExpandClasses(tables, keys, successors));
    }
    let (cells, is_undirected) =
        (Cells::new(description, use_symmetry, budget)?, !description.is_directed);
    Ok(match cells.symmetries.len() {
        1 => plan_with(cells, is_undirected, |tables, keys, all| {
            simd::run(ExpandStates(tables, keys, all))
        }),
        order if order <= 2 * LANES => plan_with(cells, is_undirected, classes::<1>),
        _ => plan_with(cells, is_undirected, classes::<6>),
    })
}
