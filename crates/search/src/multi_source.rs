//! Breadth-first search from many sources at once, one bit per source (Then et al., *The More
//! the Merrier*, 2014).
//!
//! A node is expanded once for each distinct distance that it has from the sources, so sources
//! that lie close together share most of their work.

use crate::wide::with_wide_registers;
use crate::{Budget, Graph, Stop};

/// A set of sources: lane `i` stands for `sources[i]`.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Mask([u64; 4]);

impl Mask {
    pub(crate) fn has(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, other: &Mask) {
        let [[a, b, c, d], [e, f, g, h]] = [self.0, other.0];
        self.0 = [a | e, b | f, c | g, d | h];
    }

    #[inline(always)]
    fn without(&self, other: &Mask) -> Mask {
        let [[a, b, c, d], [e, f, g, h]] = [self.0, other.0];
        Mask([a & !e, b & !f, c & !g, d & !h])
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.0 == [0; 4]
    }
}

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
    /// The first `frontier` of these pair a node with the sources that have just reached it.
    nodes: Vec<u32>,
    masks: Vec<Mask>,
    frontier: usize,
    /// The nodes that something is arriving at, as a list and as flags.
    touched: Vec<u32>,
    is_touched: Vec<bool>,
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
        (graph.states().len() * (size_of::<Cell>() + size_of::<Mask>() + 9)) as u64
    }

    /// Buffers for searching `graph`.
    pub fn new(graph: &'a Graph<State>) -> Self {
        let nodes = graph.states().len();
        // The lists are written one place past their ends.
        let room = nodes.max(Self::WIDTH) + 1;
        Sweep {
            graph,
            cells: vec![Cell::default(); nodes],
            nodes: vec![0; room],
            masks: vec![Mask::default(); room],
            frontier: 0,
            touched: vec![0; room],
            is_touched: vec![false; nodes],
            planes: Vec::new(),
        }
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
        let mut planes = std::mem::take(&mut self.planes);
        planes.iter_mut().for_each(|plane| plane.fill(Mask::default()));
        let node_count = self.cells.len();
        self.run(sources, budget, |distance, nodes, masks| {
            if distance >> planes.len() != 0 {
                planes.push(vec![Mask::default(); node_count]);
            }
            for (_, plane) in planes.iter_mut().enumerate().filter(|(b, _)| distance >> b & 1 == 1)
            {
                with_wide_registers(|| add_masks(plane, nodes, masks));
            }
        })?;
        let mut distances = [0; 256];
        let mut everyone = Mask::default();
        (0..sources.len()).for_each(|lane| everyone.0[lane / 64] |= 1 << (lane % 64));
        with_wide_registers(
            #[inline(always)]
            || {
                for (node, cell) in self.cells.iter().enumerate() {
                    gather_distances(&planes, node, &mut distances);
                    if !everyone.without(&cell.seen).is_empty() {
                        let unreached = (0..sources.len()).filter(|&lane| !cell.seen.has(lane));
                        unreached.for_each(|lane| distances[lane] = u32::MAX);
                    }
                    visit(node as u32, &distances[..sources.len()])?;
                }
                Ok::<(), E>(())
            },
        )?;
        self.planes = planes;
        Ok(())
    }

    /// Calls `visit(distance, nodes, masks)` for each distance in turn, pairing nodes with the
    /// sources that are so far from them.
    pub(crate) fn run(
        &mut self,
        sources: &[u32],
        budget: &Budget,
        mut visit: impl FnMut(u32, &[u32], &[Mask]),
    ) -> Result<(), Stop> {
        assert!(sources.len() <= Self::WIDTH, "too many sources for one sweep");
        self.cells.fill(Cell::default());
        for (lane, &source) in sources.iter().enumerate() {
            let mut mask = Mask::default();
            mask.0[lane / 64] = 1 << (lane % 64);
            self.cells[source as usize].seen.add(&mask);
            (self.nodes[lane], self.masks[lane]) = (source, mask);
        }
        self.frontier = sources.len();
        let mut distance = 0;
        while self.frontier > 0 {
            budget.check()?;
            visit(distance, &self.nodes[..self.frontier], &self.masks[..self.frontier]);
            with_wide_registers(
                #[inline(always)]
                || self.step(),
            );
            distance += 1;
        }
        Ok(())
    }

    /// Both loops grow their lists without a branch: whether a node joins is close to a coin toss.
    #[inline(always)]
    fn step(&mut self) {
        let (cells, is_touched) = (&mut self.cells[..], &mut self.is_touched[..]);
        let (nodes, masks, touched) =
            (&mut self.nodes[..], &mut self.masks[..], &mut self.touched[..]);
        let mut touched_count = 0;
        for (&node, &mask) in nodes[..self.frontier].iter().zip(&*masks) {
            for &next in self.graph.successors(node) {
                cells[next as usize].arriving.add(&mask);
                touched[touched_count] = next;
                touched_count +=
                    usize::from(!std::mem::replace(&mut is_touched[next as usize], true));
            }
        }
        let mut frontier = 0;
        for &node in &touched[..touched_count] {
            is_touched[node as usize] = false;
            let cell = &mut cells[node as usize];
            let fresh = std::mem::take(&mut cell.arriving).without(&cell.seen);
            cell.seen.add(&fresh);
            (nodes[frontier], masks[frontier]) = (node, fresh);
            frontier += usize::from(!fresh.is_empty());
        }
        self.frontier = frontier;
    }
}

#[inline(always)]
fn add_masks(plane: &mut [Mask], nodes: &[u32], masks: &[Mask]) {
    for (&node, mask) in nodes.iter().zip(masks) {
        plane[node as usize].add(mask);
    }
}

/// Each bit of a byte as a number of its own.
static SPREAD: [[u32; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        table[index / 8][index % 8] = (index / 8) as u32 >> (index % 8) & 1;
        index += 1;
    }
    table
};

/// Turns the bit planes of one node into a number for each lane.
#[inline(always)]
fn gather_distances(planes: &[Vec<Mask>], node: usize, distances: &mut [u32; 256]) {
    for (word, distances) in distances.as_chunks_mut::<64>().0.iter_mut().enumerate() {
        let mut numbers = [[0; 8]; 8];
        for plane in planes.iter().rev() {
            for (numbers, byte) in numbers.iter_mut().zip(plane[node].0[word].to_le_bytes()) {
                for (number, digit) in numbers.iter_mut().zip(&SPREAD[usize::from(byte)]) {
                    *number = 2 * *number + digit;
                }
            }
        }
        distances.copy_from_slice(numbers.as_flattened());
    }
}
