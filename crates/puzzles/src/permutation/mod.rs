//! The bitmap and block engines for any puzzle whose moves permute labelled slots.
//!
//! A puzzle gives a [`Description`]. What there is to know about a state (which piece is where,
//! and how each is twisted) is [`split`] three ways: the *outer* part picks a block, and the other
//! two a row and a column of the block's bit matrix. [`coordinates`] enumerates the values that
//! moves really reach, one outer value for each class under the puzzle's [`symmetry`], and finds
//! how each move permutes rows and columns. [`matrix`] carries bits along those permutations.

mod coordinates;
mod factor;
mod foresight;
mod interner;
mod matrix;
mod outer;
mod ranked;
mod rectangles;
mod size;
mod split;
mod symmetry;

use antipode_search::Budget;
use antipode_search::bfs::{Plan, Refusal};
use petgraph::unionfind::UnionFind;

use coordinates::Coordinates;
pub(crate) use interner::Interner;

/// Slots and labels are bytes. A puzzle with more has far too many states to enumerate.
pub(crate) const MAX_SLOTS: usize = 256;

/// A permutation as a gather: slot `i` receives what slot `self[i]` held.
pub(crate) type Gather = Vec<u8>;

/// What a label stands for: one facet of one kind of piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Label {
    /// The set of pieces that can change places with this one.
    pub(crate) orbit: usize,
    /// Pieces that look the same are of one kind. Kinds are numbered across all orbits.
    pub(crate) kind: usize,
    /// Numbered from 0 so that turning any piece of the orbit permutes its facets in the same way.
    pub(crate) facet: usize,
    /// The twists of this kind of piece that can be told apart: a divisor of its orbit's.
    pub(crate) period: usize,
}

/// A move.
#[derive(Clone, Debug)]
pub(crate) struct Generator {
    pub(crate) gather: Gather,
    /// A slot and the label that it must hold for the move to be legal.
    pub(crate) needs: Option<(u8, u8)>,
}

/// A permutation puzzle and the state to search from.
#[derive(Default)]
pub(crate) struct Description {
    /// The label in each slot, as an index into `labels`.
    pub(crate) start: Vec<u8>,
    pub(crate) labels: Vec<Label>,
    /// For each orbit, the ways that one piece can sit in one place.
    pub(crate) twists: Vec<usize>,
    /// Each has its inverse among the others.
    pub(crate) generators: Vec<Generator>,
    /// Whether only the first half of the generators are moves, and the second their inverses.
    /// Every move must then be legal everywhere.
    pub(crate) is_directed: bool,
    /// Slots, each with a label that no move may bring there.
    pub(crate) forbidden: Vec<(u8, u8)>,
    /// Permutations of the slots that may be symmetries. Each is checked before it is used.
    pub(crate) symmetry_candidates: Vec<Gather>,
}

impl Description {
    /// The labels on which it depends whether a move is legal.
    fn deciding_labels(&self) -> impl Iterator<Item = Label> {
        let needed = self.generators.iter().filter_map(|generator| generator.needs);
        needed
            .chain(self.forbidden.iter().copied())
            .map(|(_, label)| self.labels[usize::from(label)])
    }

    /// A number for each slot, the same for those that moves connect.
    fn slot_orbits(&self) -> Vec<usize> {
        let gathers = self.generators.iter().map(|generator| &generator.gather);
        let links = gathers.flat_map(|gather| gather.iter().map(|&from| from.into()).enumerate());
        classes(self.start.len(), links)
    }

    /// A plan on the block engine, whose antipodes are labels by slot.
    pub(crate) fn block_plan<'a>(
        mut self,
        use_symmetry: bool,
        budget: &Budget,
    ) -> Result<Plan<'a, Vec<u8>>, Refusal> {
        if !use_symmetry {
            self.symmetry_candidates.clear();
        }
        let matrix = matrix::Matrix::new(Coordinates::new(&self, budget)?, budget)?;
        let table_bytes = matrix.table_bytes();
        Ok(Plan::divisible(matrix, table_bytes))
    }

    /// A search with a nearly arbitrary split, so that tests meet those that the model avoids.
    #[cfg(test)]
    pub(crate) fn layers_with_split(&self, seed: u64) -> antipode_search::bfs::Layers<Vec<u8>> {
        let (budget, symmetries) = (Budget::unlimited(), symmetry::group(self));
        let split = split::Split::best_of(|_| 3, seed, self, &symmetries, &budget).unwrap();
        let coordinates = Coordinates::with_split(self, split, &budget).expect("there is no limit");
        let matrix = matrix::Matrix::new(coordinates, &budget).expect("there is no limit");
        antipode_search::bfs::block(&matrix, None, &budget)
    }

    /// A plan on the bitmap engine, whose antipodes are labels by slot.
    pub(crate) fn bitmap_plan<'a>(mut self, budget: &Budget) -> Result<Plan<'a, Vec<u8>>, Refusal> {
        self.symmetry_candidates.clear();
        Ok(ranked::plan(Coordinates::new(&self, budget)?))
    }
}

/// Numbers the classes that the `links` between `count` items make, in order of first member.
pub(crate) fn classes(count: usize, links: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    let mut sets = UnionFind::<usize>::new(count);
    links.for_each(|(a, b)| _ = sets.union(a, b));
    let mut numbers = vec![usize::MAX; count];
    let mut next = 0..;
    let mut number = |root: usize| {
        if numbers[root] == usize::MAX {
            numbers[root] = next.next().expect("the range is endless");
        }
        numbers[root]
    };
    sets.into_labeling().into_iter().map(&mut number).collect()
}

/// `values` rearranged by `gather`. Of two gathers, this is the first followed by the second.
pub(crate) fn gathered<T: Copy, Slot: Copy + Into<usize>>(values: &[T], gather: &[Slot]) -> Vec<T> {
    gather.iter().map(|&slot| values[slot.into()]).collect()
}

pub(crate) fn inverse<Slot: Copy + Into<usize> + TryFrom<usize>>(gather: &[Slot]) -> Vec<Slot> {
    let mut inverse = gather.to_vec();
    for (to, &from) in gather.iter().enumerate() {
        inverse[from.into()] = to.try_into().ok().expect("a permutation has every slot");
    }
    inverse
}

pub(crate) fn widened(gather: &[u8]) -> Vec<u16> {
    gather.iter().map(|&slot| slot.into()).collect()
}

pub(crate) fn identity(len: usize) -> Gather {
    (0..len).map(|slot| slot as u8).collect()
}

/// The base-ten logarithm of `n` factorial.
pub(crate) fn log10_factorial(n: usize) -> f64 {
    (2..=n).map(|k| (k as f64).log10()).sum()
}
