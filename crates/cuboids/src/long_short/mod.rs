//! Optimal solutions of c1×c2×n, in time linear in n.
//!
//! A short move turns one of the n slices, and a long move flips a slab that runs the whole length.
//! A cluster is a slice with its mirror image. Short moves touch one cluster, and a long move does
//! the same to all. So once the long moves are fixed the clusters are independent, and a position
//! matters only through how many clusters it has in each state. The search is over long words.

mod bar;
mod group;
mod search;
mod states;

use antipode_puzzles::cuboid::Cuboid;
use antipode_search::{Budget, Stop};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::colours::renamed_to_suit_corner;
use crate::invariant::{Invariant, Violation};
use crate::slices::{BYTES_PER_SLICE, Word};
use group::LongMoveGroup;
use search::{FinalOrientation, WordSearch};
use states::{ClusterState, ClusterStates, IMPOSSIBLE};

pub(crate) use bar::Bar;

/// The tables of one shape, which serve every position.
pub(crate) struct LongShort {
    pub bar: Bar,
    states: ClusterStates,
    group: LongMoveGroup,
}

/// A solution in single slices, and what is proved of it when those are the moves.
pub(crate) struct LongShortSolution {
    pub word: Word,
    pub long_moves: u64,
    pub lower_bound: u64,
    pub stopped: Option<Stop>,
}

impl LongShort {
    pub fn new(bar: Bar, cuboid: Cuboid, budget: &Budget) -> Result<Self, Stop> {
        let states = ClusterStates::new(bar, cuboid.metric().counts_quarters(), budget)?;
        let group = LongMoveGroup::new(bar, &states, &budget.less(states.bytes()))?;
        Ok(LongShort { bar, states, group })
    }

    pub fn bytes(&self) -> u64 {
        self.states.bytes() + self.group.bytes()
    }

    /// The state of each cluster, and the ways up in which the puzzle can end.
    fn read(
        &self,
        colours: &[u8],
    ) -> Result<(Vec<ClusterState>, Vec<FinalOrientation>), Violation> {
        let colours = renamed_to_suit_corner(self.bar.shape, colours);
        let read = |cluster: usize| {
            self.states.read(cluster, &colours).ok_or_else(|| {
                let depth = cluster + 1;
                let detail =
                    format!("no turns arrange the cubies of layer {depth} from the ends so");
                Violation::new(Invariant::SliceArrangement, detail)
            })
        };
        let clusters: Vec<ClusterState> =
            (0..self.bar.clusters()).map(read).collect::<Result<_, _>>()?;
        let goals = FinalOrientation::all(&self.states, &self.group, &clusters);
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
    pub fn solve(&self, colours: &[u8], budget: &Budget) -> Result<LongShortSolution, Stop> {
        let held = self.bytes() + self.bar.length() as u64 * (3 * BYTES_PER_SLICE + 64);
        budget.check_memory(held + 256 * self.states.len() as u64)?;
        let (clusters, goals) = self.read(colours).expect("the position has been checked");
        let budget = budget.less(held);
        let mut search = WordSearch::new(&self.states, &self.group, &goals, &budget)?;
        let stopped = search.run().err();
        let (letters, goal) = (&search.best.letters, &goals[search.best.goal]);
        let clusters = clusters.iter().map(|&state| self.states.renamed(state, goal.renaming));
        let word = self.insert_short_moves(letters, clusters.collect());
        let (long_moves, lower_bound) = (letters.len() as u64, search.lower_bound);
        Ok(LongShortSolution { word, long_moves, lower_bound, stopped })
    }

    /// The long moves, with the fewest short moves between them that solve each cluster.
    fn insert_short_moves(&self, letters: &[u8], mut clusters: Vec<ClusterState>) -> Word {
        let (states, slabs) = (&self.states, self.bar.slabs());
        let mut suffixes = vec![states.costs_of_empty_word()];
        for &letter in letters.iter().rev() {
            suffixes.push(states.prepend(letter, &suffixes[suffixes.len() - 1]));
        }
        let mut word = Vec::new();
        for letter in letters.iter().map(|&letter| Some(usize::from(letter))).chain([None]) {
            let now = suffixes.pop().expect("a suffix for each letter, and the empty one");
            let rest = |state: ClusterState| match letter {
                Some(letter) => {
                    suffixes[suffixes.len() - 1][states.long[letter][state as usize] as usize]
                }
                None if states.solved.contains(&state) => 0,
                None => IMPOSSIBLE,
            };
            for (cluster, state) in clusters.iter_mut().enumerate() {
                let keeps_to_plan = |&(_, cost, next): &(_, u8, ClusterState)| {
                    cost + rest(next) == now[*state as usize]
                };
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
        let choices: Vec<Vec<ClusterState>> =
            (0..self.states.solved.len()).map(|kind| solvable(kind).collect()).collect();
        let mut colours = vec![0; self.bar.shape.sticker_count()];
        for cluster in 0..self.bar.clusters() {
            let state = choices[self.states.kind_of(cluster)].choose(random);
            self.states.paint(cluster, *state.expect("some state is solvable"), &mut colours);
        }
        colours
    }
}
