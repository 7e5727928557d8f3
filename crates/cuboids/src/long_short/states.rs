//! Every state of a cluster of c1×c2×n, and what a long word costs each of them.
//!
//! There are up to three kinds of cluster: the two ends, an inner pair of slices, and the middle
//! slice. Their states are numbered in one range. The costs of a long word are, for each state, the
//! fewest short moves that solve it when inserted into the word: one byte a state.

use std::ops::Range;

use antipode_puzzles::cuboid::geometry::{Point, Rotation};
use antipode_puzzles::groups::{Interner, gathered};
use antipode_search::{Budget, Stop};

use super::bar::Bar;

pub(super) type ClusterState = u32;

/// The fewest short moves for each state.
pub(super) type ShortCosts = Vec<u8>;

/// The cost of a state that a word cannot solve.
pub(super) const IMPOSSIBLE: u8 = 100;

/// The colourings of one kind of cluster.
struct ClusterKind {
    /// The stickers of the outermost cluster of this kind.
    stickers: Vec<Point>,
    first: ClusterState,
    colourings: Interner,
}

impl ClusterKind {
    fn colouring(&self, state: ClusterState) -> &[u8] {
        self.colourings.get((state - self.first) as usize)
    }

    fn find(&self, colouring: &[u8]) -> Option<ClusterState> {
        Some(self.first + self.colourings.find(colouring)? as ClusterState)
    }

    fn bytes(&self) -> usize {
        self.colourings.len() * self.stickers.len()
    }
}

pub(super) struct ClusterStates {
    bar: Bar,
    kinds: Vec<ClusterKind>,
    /// The solved state of each kind.
    pub solved: Vec<ClusterState>,
    /// The state that each long move makes of each state.
    pub long: Vec<Vec<ClusterState>>,
    /// The same for the smallest turn of each of the two slices.
    pub short: [Vec<ClusterState>; 2],
    /// The cost of making that turn no times, once, and so on until the slice is back.
    pub prices: &'static [u8],
    /// The cycles of those two turns, one after another, each as long as `prices`.
    cycles: [Vec<ClusterState>; 2],
    /// The rotations that keep the long axis. Each gives a way up in which the puzzle can end.
    pub renamings: Vec<Rotation>,
}

impl ClusterStates {
    pub fn new(bar: Bar, counts_quarters: bool, budget: &Budget) -> Result<Self, Stop> {
        let mut renamings = bar.shape.rotations();
        renamings.retain(|rotation| rotation.image(bar.axis).0 == bar.axis);
        let mut states = ClusterStates {
            bar,
            kinds: Vec::new(),
            solved: Vec::new(),
            long: vec![Vec::new(); bar.slabs().len()],
            short: Default::default(),
            prices: match (bar.shape.is_square(bar.axis), counts_quarters) {
                (false, _) => &[0, 1],
                (true, false) => &[0, 1, 1, 1],
                (true, true) => &[0, 1, 2, 1],
            },
            cycles: Default::default(),
            renamings,
        };
        for cluster in 0..bar.clusters() {
            if states.kind_of(cluster) == states.kinds.len() {
                states.add_kind(cluster, budget)?;
            }
        }
        states.cycles = states.short.each_ref().map(|turn| {
            let cycle = |state| {
                std::iter::successors(Some(state), |&s| Some(turn[s as usize]))
                    .take(states.prices.len())
            };
            let leaders =
                (0..turn.len() as ClusterState).filter(|&s| cycle(s).all(|other| other >= s));
            leaders.flat_map(cycle).collect()
        });
        Ok(states)
    }

    fn add_kind(&mut self, cluster: usize, budget: &Budget) -> Result<(), Stop> {
        let (bar, shape) = (self.bar, self.bar.shape);
        let mut layers = vec![cluster, bar.length() - 1 - cluster];
        layers.dedup();
        let stickers: Vec<Point> = bar.stickers_of(layers.clone()).collect();
        // A middle slice has no second side, so that turn is made no times.
        let shorts =
            [0, 1].map(|side| bar.short_move(cluster, side, u8::from(side < layers.len())));
        let turns = shorts.into_iter().chain(bar.slabs());
        let moves: Vec<_> = turns.map(|turn| turn.permutation(shape, &stickers)).collect();
        let first = self.len() as ClusterState;
        let mut kind = ClusterKind { colourings: Interner::new(stickers.len()), stickers, first };
        for renaming in &self.renamings {
            let colour = |&sticker: &Point| renaming.face(shape.face(sticker)) as u8;
            kind.colourings.intern(&kind.stickers.iter().map(colour).collect::<Vec<_>>());
        }
        let mut visited = 0;
        while visited < kind.colourings.len() {
            if visited % 4096 == 0 {
                budget.report(self.len() as u64, None, "cluster states", None);
                budget.check()?;
                budget.check_memory(self.bytes() + 2 * kind.bytes() as u64)?;
            }
            let mut tables = self.short.iter_mut().chain(&mut self.long);
            kind.colourings.expand(visited, &moves, |image| {
                tables.next().expect("each move has a table").push(first + image as ClusterState)
            });
            visited += 1;
        }
        self.solved.push(first);
        self.kinds.push(kind);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.short[0].len()
    }

    pub fn bytes(&self) -> u64 {
        let colourings: usize = self.kinds.iter().map(ClusterKind::bytes).sum();
        (colourings + 4 * self.len() * (self.long.len() + 8)) as u64
    }

    pub fn kind_of(&self, cluster: usize) -> usize {
        let is_middle = 2 * cluster + 1 == self.bar.length();
        if is_middle { cluster.min(2) } else { cluster.min(1) }
    }

    pub fn of_kind(&self, kind: usize) -> Range<ClusterState> {
        let ClusterKind { first, ref colourings, .. } = self.kinds[kind];
        first..first + colourings.len() as ClusterState
    }

    /// The numbers of a cluster's stickers, in the order of its kind's colourings.
    fn stickers(&self, cluster: usize) -> impl Iterator<Item = usize> {
        let Bar { shape, axis } = self.bar;
        self.kinds[self.kind_of(cluster)].stickers.iter().map(move |&(mut sticker)| {
            if cluster > 0 {
                sticker[axis] = -sticker[axis].signum() * shape.centre(axis, cluster);
            }
            shape.index(sticker)
        })
    }

    /// A cluster's state, if its colours are one.
    pub fn read(&self, cluster: usize, colours: &[u8]) -> Option<ClusterState> {
        let colouring: Vec<u8> = self.stickers(cluster).map(|index| colours[index]).collect();
        self.kinds[self.kind_of(cluster)].find(&colouring)
    }

    pub fn paint(&self, cluster: usize, state: ClusterState, colours: &mut [u8]) {
        let colouring = self.kinds[self.kind_of(cluster)].colouring(state);
        self.stickers(cluster).zip(colouring).for_each(|(index, &colour)| colours[index] = colour);
    }

    pub fn renamed(&self, state: ClusterState, renaming: Rotation) -> ClusterState {
        let kind = &self.kinds[self.kinds.partition_point(|kind| kind.first <= state) - 1];
        let names: [u8; 6] = std::array::from_fn(|face| renaming.face(face) as u8);
        kind.find(&gathered(&names, kind.colouring(state))).expect("renaming commutes with turns")
    }

    /// How often to turn each of the two slices, what that costs, and the state that it leaves.
    pub fn short_moves(
        &self,
        state: ClusterState,
    ) -> impl Iterator<Item = ([u8; 2], u8, ClusterState)> {
        let turning = move |side: usize, state: ClusterState| {
            let states =
                std::iter::successors(Some(state), move |&s| Some(self.short[side][s as usize]));
            (0..).zip(self.prices).zip(states)
        };
        turning(0, state).flat_map(move |((near, price), state)| {
            turning(1, state).map(move |((far, more), state)| ([near, far], price + more, state))
        })
    }

    pub fn costs_of_empty_word(&self) -> ShortCosts {
        let mut costs = vec![IMPOSSIBLE; self.len()];
        self.solved.iter().for_each(|&state| costs[state as usize] = 0);
        self.allow_short_moves(&mut costs);
        costs
    }

    /// The costs of a long move followed by a word.
    pub fn prepend(&self, letter: u8, costs: &[u8]) -> ShortCosts {
        let after = &self.long[usize::from(letter)];
        let mut costs: ShortCosts = after.iter().map(|&state| costs[state as usize]).collect();
        self.allow_short_moves(&mut costs);
        costs
    }

    fn allow_short_moves(&self, costs: &mut [u8]) {
        for cycles in &self.cycles {
            match *self.prices {
                [_, _, half_turn, _] => relax(cycles, [0, 1, half_turn, 1], costs),
                _ => relax(cycles, [0, 1], costs),
            }
        }
    }
}

#[inline]
fn relax<const N: usize>(cycles: &[ClusterState], prices: [u8; N], costs: &mut [u8]) {
    for cycle in cycles.as_chunks::<N>().0 {
        let before = cycle.map(|state| costs[state as usize]);
        for (i, &state) in cycle.iter().enumerate() {
            let turned = |times: usize| prices[times] + before[(i + times) % N];
            costs[state as usize] = (1..N).fold(before[i], |least, times| least.min(turned(times)));
        }
    }
}
