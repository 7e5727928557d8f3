//! A cuboid's state graph. The down-left-back corner never moves: in place of a slice that holds
//! it, all the other slices turn the other way.

use antipode_groups::{MAX_SLOTS, Permutation, PlanKind, StabiliserChain, gathered, seeded};
use antipode_search::bfs::{Refusal, Tiered};
use antipode_search::{Budget, Puzzle, Reversible};

use super::pieces::Pieces;
use super::puzzle::{Cuboid, Turn};
use crate::arrangement::{Planned, bits_below, permutation_engines};
use crate::cuboid::flat;
use crate::{Arrangement, Error, too_large};

/// The most entries in all the move tables together.
const MAX_TABLE_ENTRIES: usize = 1 << 22;

/// A [`Cuboid`] as the search algorithms take it.
///
/// Its states are positions [held upright](Cuboid::held_upright), and [`Cuboid::as_held`] makes a
/// path into a solution.
pub struct StateGraph {
    pub(super) cuboid: Cuboid,
    /// Each turn, with the stickers that it carries as (from, to). A large cuboid has too many
    /// stickers for a [`Permutation`], and a turn moves few of them.
    pub(super) moves: Vec<(Turn, Vec<(u32, u32)>)>,
    pub(super) pieces: Pieces,
}

impl Cuboid {
    /// The same move made without disturbing the down-left-back corner.
    pub(super) fn sparing_corner(&self, turn: Turn) -> Turn {
        let axis = usize::from(turn.axis);
        let others = Turn::new(axis, turn.layers().end..self.shape.sizes[axis], turn.quarters);
        if turn.first == 0 { others.inverse() } else { turn }
    }
}

impl StateGraph {
    /// Builds the move tables, unless they would pass 2^22 entries or the budget.
    pub fn new(cuboid: Cuboid, budget: &Budget) -> Result<Self, Error> {
        let (mut moves, mut entries) = (Vec::new(), 0);
        for turn in cuboid.turns() {
            // A table is not listed further than it takes to pass the limit.
            let room = (MAX_TABLE_ENTRIES + 1).min((budget.memory() / 8 + 1) as usize);
            let carried = cuboid.carried(cuboid.sparing_corner(turn));
            let table: Vec<_> =
                carried.map(|(from, to)| (from as u32, to as u32)).take(room).collect();
            entries += table.len();
            if entries > MAX_TABLE_ENTRIES {
                too_large!(
                    "this cuboid is too large to search: its move tables pass the limit of \
                     {MAX_TABLE_ENTRIES} entries; try a smaller one"
                );
            }
            budget.check_memory(Self::bytes(cuboid, entries))?;
            moves.push((turn, table));
        }
        Ok(StateGraph { cuboid, moves, pieces: Pieces::new(cuboid) })
    }

    fn bytes(cuboid: Cuboid, table_entries: usize) -> u64 {
        (8 * table_entries + Pieces::BYTES_PER_STICKER * cuboid.shape.sticker_count()) as u64
    }

    /// The bytes that the tables hold.
    pub fn memory(&self) -> u64 {
        Self::bytes(self.cuboid, self.moves.iter().map(|(_, table)| table.len()).sum())
    }

    /// The moves as permutations, if there are few enough stickers for the permutation kernel.
    fn permutations(&self) -> Option<Vec<Permutation>> {
        let stickers = self.cuboid.shape.sticker_count();
        let permutation = |(_, table): &(Turn, Vec<(u32, u32)>)| {
            Permutation::from_moves(stickers, table.iter().map(|&(a, b)| (a as usize, b as usize)))
        };
        (stickers <= MAX_SLOTS).then(|| self.moves.iter().map(permutation).collect())
    }

    /// A uniformly random state, for a cuboid of at most 256 stickers.
    pub fn random_state(&self, seed: u64, budget: &Budget) -> Result<Arrangement, Error> {
        let Some(moves) = self.permutations() else {
            too_large!(
                "random positions are limited to cuboids of {MAX_SLOTS} stickers; give a scramble"
            );
        };
        let solved = self.cuboid.solved();
        let group = StabiliserChain::new(solved.0.len(), &moves, budget)?;
        Ok(Arrangement::from_vec(group.shuffle(&solved.0, &mut seeded(seed))))
    }

    /// An admissible estimate of the distance to `goal`: the stickers of the wrong colour, divided
    /// by the most that one move carries.
    pub fn estimate(&self, state: &Arrangement, goal: &Arrangement) -> u64 {
        let wrong = state.0.iter().zip(&goal.0).filter(|(a, b)| a != b).count();
        let most = self.moves.iter().map(|(_, table)| table.len()).max().unwrap_or(1);
        wrong.div_ceil(most) as u64
    }

    /// The colours of the pieces that have identical twins. Two states with the same such colours
    /// differ by a renaming of the other pieces, so they have the same eccentricity. Where this is
    /// empty every state looks alike, and God's number is the diameter.
    pub fn symmetry_class(&self, state: &Arrangement) -> Vec<u8> {
        self.pieces.stickers_among_twins().map(|sticker| state.0[sticker]).collect()
    }

    fn plan(&self, start: &Arrangement, kind: PlanKind, budget: &Budget) -> Planned<'_> {
        if kind == PlanKind::SymmetricBlocks && *start == self.cuboid.solved() {
            match flat::block_plan(self.cuboid, budget) {
                Err(Refusal::Unsupported) => {}
                settled => return settled,
            }
        }
        if self.cuboid.is_rubiks_cube() && matches!(kind, PlanKind::Keys | PlanKind::SymmetricKeys)
        {
            return self.plan_by_centres(start, kind, budget);
        }
        let too_large = Refusal::Memory { log10_bytes: self.log10_states() - 4_f64.log10() };
        let (description, colours) =
            self.pieces.describe(start, self.permutations().ok_or(too_large)?);
        let coloured = move |labels: Vec<u8>| Arrangement::from_vec(gathered(&colours, &labels));
        Ok(description.plan(kind, budget)?.map_antipodes(coloured))
    }
}

impl Puzzle for StateGraph {
    type State = Arrangement;
    type Move = Turn;

    fn successors(&self, state: &Arrangement, mut visit: impl FnMut(Turn, Arrangement)) {
        let before = &state.0[..];
        for (turn, table) in &self.moves {
            let mut next = Arrangement::from_slice(before);
            let after = &mut next.0[..];
            table.iter().for_each(|&(from, to)| after[to as usize] = before[from as usize]);
            visit(*turn, next);
        }
    }

    fn is_undirected(&self) -> bool {
        true
    }

    fn heap_bytes_per_state(&self) -> usize {
        Arrangement::heap_bytes(self.cuboid.shape.sticker_count())
    }
}

impl Reversible for StateGraph {
    fn predecessors(&self, state: &Arrangement, mut visit: impl FnMut(Turn, Arrangement)) {
        self.successors(state, |turn, earlier| visit(turn.inverse(), earlier));
    }
}

impl Tiered for StateGraph {
    fn log10_states(&self) -> f64 {
        flat::side(self.cuboid).map_or_else(|| self.pieces.log10_states(), flat::log10_states)
    }

    fn bits_of_byte(&self, _: usize) -> u32 {
        bits_below(6)
    }

    permutation_engines!();
}

#[cfg(test)]
mod tests {
    use antipode_search::{bfs, path};

    use super::*;
    use crate::cuboid::Metric::{Htm, Qtm, Slice};

    #[test]
    fn any_split_gives_the_layers_of_the_hash_engine() {
        let budget = Budget::unlimited();
        let shapes = [
            ([2, 2, 3], Slice),
            ([3, 2, 2], Qtm),
            ([4, 4, 1], Slice),
            ([4, 4, 1], Htm),
            ([3, 1, 3], Slice),
            ([1, 2, 7], Slice),
            ([1, 3, 6], Slice),
            ([4, 5, 1], Slice),
            ([1, 1, 8], Slice),
            ([2, 3, 4], Slice),
        ];
        for (sizes, metric) in shapes {
            let cuboid = Cuboid::new(sizes, metric).unwrap();
            let (graph, solved) = (StateGraph::new(cuboid, &budget).unwrap(), cuboid.solved());
            let expected = bfs::hash(&graph, &solved, None, &budget).counts;
            let (description, colours) =
                graph.pieces.describe(&solved, graph.permutations().unwrap());
            for seed in 0..12 {
                let found = description.layers_with_split(seed);
                assert_eq!(found.counts, expected, "{sizes:?} {metric:?}, seed {seed}");
                let antipode = found.antipodes[0].iter().map(|&label| colours[usize::from(label)]);
                let search =
                    path::bidirectional(&graph, &Arrangement(antipode.collect()), &solved, &budget);
                assert!(
                    matches!(search.outcome, path::Outcome::Solved(path) if path.len() + 1 == expected.len())
                );
            }
        }
    }
}
