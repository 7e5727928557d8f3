//! A permutation puzzle as blocks of rows × columns, with a table for every move.
//! Each block is cut into the rectangles that moves reach.

use antipode_search::bfs::Refusal;
use antipode_search::{Budget, Stop};
use rayon::prelude::*;

use super::description::Description;
use super::factor::{Factor, FactorTables, tabulate};
use super::foresight::foresee;
use super::outer::Outer;
use super::rectangles::rectangles;
use super::size::{OrbitPieces, log10_states_range, orbits};
use super::split::Split;
use super::symmetry::symmetry_group;
use crate::bit_matrix::invert;
use crate::permutation::{gathered, sort_by_key};

/// A move out of a block: the state at (row, column) goes to the images of both in `target`.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) target: u32,
    pub(super) row_table: u32,
    pub(super) column_table: u32,
}

/// The rows or the columns.
pub(super) struct Side {
    /// How many there are in a block.
    pub(super) len: usize,
    pub(super) start: usize,
    tables: Vec<u16>,
    factor: Factor,
    /// The value of each, rectangle after rectangle.
    values: Vec<Vec<u8>>,
}

impl Side {
    #[inline]
    pub(super) fn table(&self, table: u32) -> &[u16] {
        &self.tables[table as usize * self.len..][..self.len]
    }

    pub(super) fn table_count(&self) -> usize {
        self.tables.len() / self.len
    }

    /// The inverse of each table, one after another.
    pub(super) fn inverse_tables(&self) -> Vec<u16> {
        let mut inverses = vec![0; self.tables.len()];
        for (inverse, table) in inverses.chunks_mut(self.len).zip(self.tables.chunks(self.len)) {
            invert(table, inverse);
        }
        inverses
    }

    /// Renumbers the values by rectangle. Also returns the rectangle that each table leads to.
    fn new(factor: Factor, found: FactorTables, rectangle_of: &[usize]) -> (Self, Vec<u32>) {
        let FactorTables { values, start, images: mut tables } = found;
        let len = rectangle_of.iter().filter(|&&rectangle| rectangle == 0).count();
        let mut order: Vec<usize> = (0..values.len()).collect();
        sort_by_key(&mut order, |&value| [rectangle_of[value], 0]);
        let mut place = vec![0; order.len()];
        order.iter().enumerate().for_each(|(index, &value)| place[value] = (index % len) as u16);

        let mut leads_to = vec![0; tables.len() / len];
        let pairs =
            tables.par_chunks_mut(order.len()).zip(leads_to.par_chunks_mut(order.len() / len));
        pairs.for_each(|(table, leads_to)| {
            let images: Vec<usize> = order.iter().map(|&value| table[value].into()).collect();
            table.iter_mut().zip(&images).for_each(|(entry, &image)| *entry = place[image]);
            let rectangles = images.iter().step_by(len).map(|&image| rectangle_of[image] as u32);
            leads_to.iter_mut().zip(rectangles).for_each(|(to, rectangle)| *to = rectangle);
        });
        let values = order.iter().map(|&value| values.get(value).to_vec()).collect();
        (Side { len, start: place[start].into(), tables, factor, values }, leads_to)
    }
}

pub(super) struct Coordinates {
    pub(super) rows: Side,
    pub(super) columns: Side,
    pub(super) start_block: usize,
    pub(super) is_directed: bool,
    rectangles: usize,
    symmetries: usize,
    outer: Outer,
    /// The transitions of each outer value, once for each rectangle.
    edges: Vec<Edge>,
    /// For each slot, the labels that it can hold when the outer value is the start's.
    candidates: Vec<Vec<u8>>,
}

impl Coordinates {
    pub(super) fn new(description: &Description, budget: &Budget) -> Result<Self, Refusal> {
        // Choosing a split is slow where there are many pieces, and none would do for a space that
        // is too large even with every symmetry.
        let symmetries = symmetry_group(description);
        check_room(description, symmetries.len() as f64, budget)?;
        let split = Split::choose(description, &symmetries, None, budget)?;
        Self::with_split(description, split, budget)
    }

    pub(super) fn with_split(
        description: &Description,
        split: Split,
        budget: &Budget,
    ) -> Result<Self, Refusal> {
        let estimate = check_room(description, split.reduction, budget)?;
        let mut factors = [0, 1].map(|side| Factor::new(description, &split, side));
        // An enumeration that gives up knows only a part of the size, unless it has looked ahead.
        let mut too_large = None;
        let look_ahead = |outer: &Outer, factors: &[Factor; 2]| {
            let log10_states = estimate + (4.0 * split.reduction).log10();
            let size = foresee(description, &split, log10_states, (outer, factors), budget)?;
            let Some(size) = size else { return Ok(0) };
            too_large = Some(size.block_bytes).filter(|&bytes| bytes > budget.room_for_blocks());
            too_large.map_or(Ok(size.states), |needed| Err(Stop::Memory { needed }))
        };
        let outer = Outer::enumerate(description, &split, &mut factors, look_ahead, budget);
        let mut outer = outer.map_err(|stop| match (stop.into(), too_large) {
            (Refusal::Memory { log10_bytes }, None) => {
                Refusal::Memory { log10_bytes: estimate.max(log10_bytes) }
            }
            (refusal, _) => refusal,
        })?;

        let budget = budget.less(2 * outer.memory());
        let tables = tabulate(&factors, &budget)?;
        let rectangle_of = rectangles(&outer, &tables, &budget)?;
        let [row_tables, column_tables] = tables;
        outer.stabilisers = Vec::new();
        let (of_rows, of_columns) = rectangle_of.split_at(row_tables.values.len());
        let start_block = of_rows[row_tables.start];
        let rectangles = of_rows.iter().max().map_or(1, |last| last + 1);
        let [row_factor, column_factor] = factors;
        let (mut rows, leads_to) = Side::new(row_factor, row_tables, of_rows);
        let (mut columns, _) = Side::new(column_factor, column_tables, of_columns);

        let padded =
            |rows: &Side, columns: &Side| rows.len.div_ceil(64) * columns.len.div_ceil(256);
        let turned = padded(&columns, &rows) < padded(&rows, &columns);
        if turned {
            std::mem::swap(&mut rows, &mut columns);
        }
        let edge_count = outer.transitions.len() * rectangles;
        budget.check_memory((edge_count * size_of::<Edge>()) as u64)?;
        let mut edges = Vec::with_capacity(edge_count);
        for range in outer.offsets.windows(2) {
            for rectangle in 0..rectangles as u32 {
                for transition in &outer.transitions[range[0] as usize..range[1] as usize] {
                    let tables = transition.actions.map(|a| a * rectangles as u32 + rectangle);
                    let target =
                        transition.target * rectangles as u32 + leads_to[tables[0] as usize];
                    let [row_table, column_table] =
                        [turned, !turned].map(|i| tables[usize::from(i)]);
                    edges.push(Edge { target, row_table, column_table });
                }
            }
        }
        outer.transitions = Vec::new();
        let candidates = candidate_labels(description, &split);
        Ok(Coordinates {
            rows,
            columns,
            start_block,
            is_directed: description.is_directed,
            rectangles,
            symmetries: split.symmetries.len(),
            outer,
            edges,
            candidates,
        })
    }

    pub(super) fn block_count(&self) -> usize {
        self.outer.weights.len() * self.rectangles
    }

    pub(super) fn weight(&self, block: usize) -> u64 {
        self.outer.weights[block / self.rectangles].into()
    }

    #[inline]
    fn edges(&self, block: usize) -> &[Edge] {
        let (value, rectangle) = (block / self.rectangles, block % self.rectangles);
        let [first, end] = [value, value + 1].map(|value| self.outer.offsets[value] as usize);
        &self.edges[first * self.rectangles + rectangle * (end - first)..][..end - first]
    }

    /// The edges that moves follow out of a block.
    #[inline]
    pub(super) fn edges_out(&self, block: usize) -> &[Edge] {
        let edges = self.edges(block);
        &edges[..edges.len() >> u8::from(self.is_directed)]
    }

    /// The edges back to where moves into a block come from.
    #[inline]
    pub(super) fn edges_in(&self, block: usize) -> &[Edge] {
        let edges = self.edges(block);
        if self.is_directed { &edges[edges.len() / 2..] } else { edges }
    }

    /// The blocks that have an edge back along `edge`. A symmetry that fixes the target's outer
    /// value may permute its rectangles, and then any of them can.
    pub(super) fn readers(&self, edge: &Edge) -> std::ops::Range<usize> {
        let target = edge.target as usize;
        if self.weight(target) == self.symmetries as u64 {
            return target..target + 1;
        }
        let first = target - target % self.rectangles;
        first..first + self.rectangles
    }

    pub(super) fn memory(&self) -> u64 {
        let side = |side: &Side| 2 * side.tables.len() as u64 + side.factor.memory();
        let edges = size_of_val(&self.edges[..]) as u64;
        self.outer.memory() + edges + side(&self.rows) + side(&self.columns)
    }

    /// The label in each slot of a state.
    pub(super) fn labels(&self, block: usize, row: usize, column: usize) -> Vec<u8> {
        let narrow = |candidates: &mut Vec<Vec<u8>>, is_routed: bool| {
            for (side, index) in [(&self.rows, row), (&self.columns, column)] {
                let value = &side.values[block % self.rectangles * side.len + index];
                let factor = &side.factor;
                for place in (0..value.len()).filter(|&i| factor.is_routed[i] == is_routed) {
                    let shows = |label: &u8| factor.projection[usize::from(*label)] == value[place];
                    candidates[usize::from(factor.slots[place])].retain(shows);
                }
            }
        };
        let mut at_start = self.candidates.clone();
        narrow(&mut at_start, true);
        let route =
            &self.outer.routes[block / self.rectangles * at_start.len()..][..at_start.len()];
        let mut candidates =
            route.iter().map(|&slot| at_start[usize::from(slot)].clone()).collect();
        narrow(&mut candidates, false);
        candidates.iter().map(|labels| labels[0]).collect()
    }
}

/// Refuses a space whose blocks would not fit even if symmetry left `reduction` times fewer.
/// Otherwise returns the logarithm of their bytes, at most.
fn check_room(description: &Description, reduction: f64, budget: &Budget) -> Result<f64, Refusal> {
    let log10_bytes = |log10_states: f64| log10_states - (4.0 * reduction).log10();
    let log10_limit = (budget.room_for_blocks() as f64).log10();
    let by_pieces = log10_bytes(orbits(description).iter().map(OrbitPieces::log10_states).sum());
    if by_pieces <= log10_limit {
        return Ok(by_pieces);
    }
    let (least, most) = log10_states_range(description, budget)?;
    match log10_bytes(least) > log10_limit {
        true => Err(Refusal::Memory { log10_bytes: log10_bytes(most) }),
        false => Ok(log10_bytes(most)),
    }
}

fn candidate_labels(description: &Description, split: &Split) -> Vec<Vec<u8>> {
    let start = &description.start;
    let orbit_of = description.slot_orbits();
    let outer = gathered(&split.outer, start);
    let candidates = |slot: usize| {
        let is_alike =
            |&other: &usize| (orbit_of[other], outer[other]) == (orbit_of[slot], outer[slot]);
        (0..start.len()).filter(is_alike).map(|other| start[other]).collect()
    };
    (0..start.len()).map(candidates).collect()
}
