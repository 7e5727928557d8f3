//! Breadth-first search from many sources at once, one bit per source (Then et al., *The More
//! the Merrier*, 2014).
//!
//! A node is expanded once for each distinct distance that it has from the sources, so sources
//! that lie close together share most of their work.

use crate::{Budget, Graph, Stop};

pub(crate) type Mask = [u64; 4];

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Cell {
    seen: Mask,
    arriving: Mask,
}

/// One thread's buffers for searching a [`Graph`] from up to [`Sweep::WIDTH`] sources at once.
pub struct Sweep<'a, State> {
    graph: &'a Graph<State>,
    cells: Vec<Cell>,
    frontier: Vec<(u32, Mask)>,
    touched: Vec<u32>,
    /// Bit `b` of the distance from each source to each node, as `planes[b][node]`.
    planes: Vec<Vec<Mask>>,
}

impl<'a, State> Sweep<'a, State> {
    /// The most sources in one run.
    pub const WIDTH: usize = 256;

    /// The most bytes that [`Sweep::distances`] holds for `graph`.
    pub fn memory(graph: &Graph<State>) -> u64 {
        let nodes = graph.states().len();
        Self::search_memory(graph)
            + (nodes * size_of::<Mask>()) as u64 * u64::from(nodes.ilog2() + 1)
    }

    pub(crate) fn search_memory(graph: &Graph<State>) -> u64 {
        (graph.states().len() * (size_of::<Cell>() + size_of::<(u32, Mask)>() + 4)) as u64
    }

    /// Buffers for searching `graph`.
    pub fn new(graph: &'a Graph<State>) -> Self {
        let nodes = graph.states().len();
        let (cells, frontier) = (vec![Cell::default(); nodes], Vec::with_capacity(nodes));
        Sweep { graph, cells, frontier, touched: vec![0; nodes + 1], planes: Vec::new() }
    }

    /// Calls `visit(node, distances)` for each node in order, with its distance from each of
    /// `sources`, or `u32::MAX` where there is no path.
    ///
    /// # Panics
    /// If there are more than [`Sweep::WIDTH`] sources.
    pub fn distances<E: From<Stop>>(
        &mut self,
        sources: &[u32],
        budget: &Budget,
        mut visit: impl FnMut(u32, &[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        // Distances are recorded a bit plane at a time: a loop over the set bits of each mask
        // would spend most of its time on mispredicted branches.
        let nodes = self.cells.len();
        let mut planes = std::mem::take(&mut self.planes);
        planes.iter_mut().for_each(|plane| plane.fill(Mask::default()));
        self.run(sources, budget, |distance, frontier| {
            if distance >> planes.len() != 0 {
                planes.push(vec![Mask::default(); nodes]);
            }
            for (_, plane) in planes.iter_mut().enumerate().filter(|(b, _)| distance >> b & 1 == 1)
            {
                for (node, mask) in frontier {
                    let bits = &mut plane[*node as usize];
                    *bits = std::array::from_fn(|i| bits[i] | mask[i]);
                }
            }
        })?;
        for (node, cell) in self.cells.iter().enumerate() {
            let mut distances = gather_distances(&planes, node);
            if cell.seen.iter().map(|word| word.count_ones() as usize).sum::<usize>()
                < sources.len()
            {
                let unreached = (0..sources.len()).filter(|&lane| !has_lane(&cell.seen, lane));
                unreached.for_each(|lane| distances[lane] = u32::MAX);
            }
            visit(node as u32, &distances[..sources.len()])?;
        }
        self.planes = planes;
        Ok(())
    }

    /// Calls `visit(distance, frontier)` for each distance in turn. The frontier pairs nodes with
    /// the sources that are so far from them, as a mask whose lane `i` stands for `sources[i]`.
    pub(crate) fn run(
        &mut self,
        sources: &[u32],
        budget: &Budget,
        mut visit: impl FnMut(u32, &[(u32, Mask)]),
    ) -> Result<(), Stop> {
        assert!(sources.len() <= Self::WIDTH, "too many sources for one sweep");
        self.cells.fill(Cell::default());
        self.frontier.clear();
        for (lane, &source) in sources.iter().enumerate() {
            let mut mask = Mask::default();
            mask[lane / 64] = 1 << (lane % 64);
            self.cells[source as usize].seen[lane / 64] |= mask[lane / 64];
            self.frontier.push((source, mask));
        }
        let mut distance = 0;
        while !self.frontier.is_empty() {
            budget.check()?;
            visit(distance, &self.frontier);
            self.step();
            distance += 1;
        }
        Ok(())
    }

    fn step(&mut self) {
        let mut touched = 0;
        for &(node, mask) in &self.frontier {
            for &next in self.graph.successors(node) {
                let cell = &mut self.cells[next as usize];
                let fresh: Mask = std::array::from_fn(|i| mask[i] & !cell.seen[i]);
                // Without a branch: whether a node is new here is close to a coin toss.
                self.touched[touched] = next;
                touched += usize::from(is_empty(&cell.arriving) & !is_empty(&fresh));
                cell.seen = std::array::from_fn(|i| cell.seen[i] | fresh[i]);
                cell.arriving = std::array::from_fn(|i| cell.arriving[i] | fresh[i]);
            }
        }
        self.frontier.clear();
        let arrivals = self.touched[..touched].iter();
        let take = |&node: &u32| (node, std::mem::take(&mut self.cells[node as usize].arriving));
        self.frontier.extend(arrivals.map(take));
    }
}

#[inline]
fn is_empty(mask: &Mask) -> bool {
    mask[0] | mask[1] | mask[2] | mask[3] == 0
}

pub(crate) fn has_lane(mask: &Mask, lane: usize) -> bool {
    mask[lane / 64] >> (lane % 64) & 1 == 1
}

/// Each bit of a byte as a byte of its own.
const SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut bit = 0;
    while bit < 256 * 8 {
        table[bit / 8] |= ((bit / 8) as u64 >> (bit % 8) & 1) << (bit % 8 * 8);
        bit += 1;
    }
    table
};

/// Turns the bit planes of one node into a number for each lane.
fn gather_distances(planes: &[Vec<Mask>], node: usize) -> [u32; 256] {
    let mut distances = [0; 256];
    for eight_planes in planes.chunks(8).rev() {
        let mut bytes = [[0; 8]; 32];
        for plane in eight_planes.iter().rev() {
            let mask = plane[node].map(u64::to_le_bytes);
            for (bytes, &bits) in bytes.iter_mut().zip(mask.as_flattened()) {
                *bytes = (2 * u64::from_le_bytes(*bytes) + SPREAD[usize::from(bits)]).to_le_bytes();
            }
        }
        for (distance, &byte) in distances.iter_mut().zip(bytes.as_flattened()) {
            *distance = *distance << 8 | u32::from(byte);
        }
    }
    distances
}
