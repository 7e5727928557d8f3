//! Optimal solutions of c1×c2×n, in time linear in n.
//!
//! A short move turns one of the n slices, and a long move flips a slab that runs the whole length.
//! A cluster is a slice with its mirror image. Short moves touch one cluster, and a long move does
//! the same to all. So once the long moves are fixed the clusters are independent, and a position
//! matters only through how many clusters it has in each state. The search is over long words.

mod group;
mod search;
mod states;

use antipode_puzzles::cuboid::Cuboid;
use antipode_puzzles::cuboid::geometry::Shape;
use antipode_search::{Budget, Stop};
use num_bigint::BigUint;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::colours::renamed_to_suit_corner;
use crate::slices::{BYTES_PER_SLICE, Slice};
use crate::{Invariant, Violation};
use group::Group;
use search::{Goal, Search};
use states::{IMPOSSIBLE, State, States};

/// The widest cross-sections whose tables are built: 1×8 and 2×4.
const WIDEST: [usize; 2] = [8, 4];

/// A shape with a long axis, across which no slab can make a quarter turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bar {
    shape: Shape,
    axis: usize,
}

impl Bar {
    pub const SHAPES: &str = "c1×c2×n with a cross-section from 1×1 to 1×8 or from 2×2 to 2×4, \
                              except 2×2×2, 2×3×3 and 2×4×4";

    pub fn of(shape: Shape) -> Option<Self> {
        let axis = (0..3).max_by_key(|&axis| shape.sizes()[axis])?;
        let bar = Bar { shape, axis };
        let [narrow, wide] = bar.cross_section();
        let is_small = WIDEST.get(narrow - 1).is_some_and(|&widest| wide <= widest);
        (is_small && bar.slabs().iter().all(|slab| !shape.is_square(slab.axis()))).then_some(bar)
    }

    fn length(self) -> usize {
        self.shape.sizes()[self.axis]
    }

    fn cross_section(self) -> [usize; 2] {
        let [a, b] = [1, 2].map(|step| self.shape.sizes()[(self.axis + step) % 3]);
        [a.min(b), a.max(b)]
    }

    /// The long moves. One slab of two is left out, since it is the other and a rotation.
    fn slabs(self) -> Vec<Slice> {
        let across = |axis: usize| {
            let size = self.shape.sizes()[axis];
            (usize::from(size <= 2)..size).map(move |layer| Slice::new(axis, layer, 2))
        };
        (0..3).filter(|&axis| axis != self.axis).flat_map(across).collect()
    }

    fn clusters(self) -> usize {
        self.length().div_ceil(2)
    }

    /// The smallest turn of one slice of a cluster, made `times` times.
    fn short_move(self, cluster: usize, side: usize, times: u8) -> Slice {
        let layer = if side == 0 { cluster } else { self.length() - 1 - cluster };
        Slice::new(
            self.axis,
            layer,
            if self.shape.is_square(self.axis) { times } else { 2 * times },
        )
    }

    /// The paper's bound on the long moves of an optimal solution.
    pub fn long_move_bound(self) -> BigUint {
        let [a, b] = self.cross_section();
        (1..=a * b).map(BigUint::from).product::<BigUint>() << (1 + 3 * a * b + 8 * (a + b))
    }
}

/// The tables of one shape, which serve every position.
pub(crate) struct LongShort {
    pub bar: Bar,
    states: States,
    group: Group,
}

/// A solution in single slices, and what is proved of it when those are the moves.
pub(crate) struct Found {
    pub word: Vec<Slice>,
    pub long_moves: u64,
    pub lower_bound: u64,
    pub stopped: Option<Stop>,
}

impl LongShort {
    pub fn new(bar: Bar, cuboid: Cuboid, budget: &Budget) -> Result<Self, Stop> {
        let states = States::new(bar, cuboid.metric().counts_quarters(), budget)?;
        let group = Group::new(bar, &states, &budget.less(states.bytes()))?;
        Ok(LongShort { bar, states, group })
    }

    pub fn bytes(&self) -> u64 {
        self.states.bytes() + self.group.bytes()
    }

    /// The state of each cluster, and the ways up in which the puzzle can end.
    fn read(&self, colours: &[u8]) -> Result<(Vec<State>, Vec<Goal>), Violation> {
        let colours = renamed_to_suit_corner(self.bar.shape, colours);
        let read = |cluster: usize| {
            self.states.read(cluster, &colours).ok_or_else(|| {
                let depth = cluster + 1;
                let detail =
                    format!("no turns arrange the cubies of layer {depth} from the ends so");
                Violation::new(Invariant::SliceArrangement, detail)
            })
        };
        let clusters: Vec<State> = (0..self.bar.clusters()).map(read).collect::<Result<_, _>>()?;
        let goals = Goal::all(&self.states, &self.group, &clusters);
        if goals.is_empty() {
            let detail = "the slices disagree on what the long moves have done to them all";
            return Err(Violation::new(Invariant::LongMoves, detail));
        }
        Ok((clusters, goals))
    }

    pub fn violation(&self, colours: &[u8]) -> Option<Violation> {
        self.read(colours).err()
    }

    /// Solves a position that has passed [`LongShort::violation`].
    pub fn solve(&self, colours: &[u8], budget: &Budget) -> Result<Found, Stop> {
        let held = self.bytes() + self.bar.length() as u64 * (3 * BYTES_PER_SLICE + 64);
        budget.check_memory(held + 256 * self.states.len() as u64)?;
        let (clusters, goals) = self.read(colours).expect("the position has been checked");
        let budget = budget.less(held);
        let mut search = Search::new(&self.states, &self.group, &goals, &budget)?;
        let stopped = search.run().err();
        let (letters, goal) = (&search.best.letters, &goals[search.best.goal]);
        let clusters = clusters.iter().map(|&state| self.states.renamed(state, goal.renaming));
        let word = self.insert_short_moves(letters, clusters.collect());
        let (long_moves, lower_bound) = (letters.len() as u64, search.lower_bound);
        Ok(Found { word, long_moves, lower_bound, stopped })
    }

    /// The long moves, with the fewest short moves between them that solve each cluster.
    fn insert_short_moves(&self, letters: &[u8], mut clusters: Vec<State>) -> Vec<Slice> {
        let (states, slabs) = (&self.states, self.bar.slabs());
        let mut suffixes = vec![states.costs_of_empty_word()];
        for &letter in letters.iter().rev() {
            suffixes.push(states.prepend(letter, &suffixes[suffixes.len() - 1]));
        }
        let mut word = Vec::new();
        for letter in letters.iter().map(|&letter| Some(usize::from(letter))).chain([None]) {
            let now = suffixes.pop().expect("a suffix for each letter, and the empty one");
            let rest = |state: State| match letter {
                Some(letter) => {
                    suffixes[suffixes.len() - 1][states.long[letter][state as usize] as usize]
                }
                None if states.solved.contains(&state) => 0,
                None => IMPOSSIBLE,
            };
            for (cluster, state) in clusters.iter_mut().enumerate() {
                let keeps_to_plan =
                    |&(_, cost, next): &(_, u8, State)| cost + rest(next) == now[*state as usize];
                let (times, _, next) =
                    states.short_moves(*state).find(keeps_to_plan).expect("a cost is attained");
                let sides = (0..2).filter(|&side| times[side] != 0);
                word.extend(sides.map(|side| self.bar.short_move(cluster, side, times[side])));
                *state = letter.map_or(next, |letter| states.long[letter][next as usize]);
            }
            word.extend(letter.map(|letter| slabs[letter]));
        }
        word
    }

    /// A uniformly random position. Each product of long moves admits equally many positions, one
    /// for each choice of a state that it can solve in every cluster.
    pub fn random(&self, random: &mut impl Rng) -> Vec<u8> {
        let floors = &self.group.floors[random.random_range(0..self.group.floors.len())];
        let solvable =
            |kind| self.states.of_kind(kind).filter(|&s| floors[s as usize] < IMPOSSIBLE);
        let choices: Vec<Vec<State>> =
            (0..self.states.solved.len()).map(|kind| solvable(kind).collect()).collect();
        let mut colours = vec![0; self.bar.shape.sticker_count()];
        for cluster in 0..self.bar.clusters() {
            let state = choices[self.states.kind_of(cluster)].choose(random);
            self.states.paint(cluster, *state.expect("some state is solvable"), &mut colours);
        }
        colours
    }
}
