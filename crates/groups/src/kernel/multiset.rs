//! Arrangements of a few kinds of identical pieces, for the bitmap engine. They have no rows and columns
//! to speak of, so each is ranked by itself.
//!
//! A state is a word with a few bits for each slot. It is moved and ranked a chunk of slots at a time.

use std::sync::Arc;

use antipode_search::bfs::Plan;
use antipode_search::{Puzzle, Ranked};
use hashbrown::HashMap;

use super::description::Description;
use crate::interner::number_of;

const CHUNK_BITS: usize = 12;
/// The most entries in the tables that move states, and in those that rank them.
const MAX_ENTRIES: usize = 1 << 20;
const MAX_LOG10_RANKS: f64 = 18.0;

/// Some slots of one orbit.
#[derive(Default)]
struct Chunk {
    shift: usize,
    mask: u64,
    slots: Vec<usize>,
    /// The label of each digit.
    labels: Vec<u8>,
    /// For each value: its mixture of labels, and its place among the values of that mixture.
    places: Vec<[u16; 2]>,
    mixtures: Vec<Vec<u16>>,
    /// For each value and each move, where that takes these slots' digits.
    images: Vec<u64>,
}

/// The states that go on with one mixture, given the labels that are left.
#[derive(Clone, Copy, Default)]
struct Branch {
    first_rank: u64,
    /// The ways to fill the later chunks.
    completions: u64,
    /// The first branch for the labels that are then left.
    next: u32,
}

pub(super) struct Multiset {
    chunks: Vec<Chunk>,
    branches: Vec<Branch>,
    root: Branch,
    moves: usize,
    is_directed: bool,
}

/// The first branch and the number of states, by the chunk and the count of each label that is left.
type Known = HashMap<(usize, Vec<u8>), Branch>;

impl Multiset {
    /// `None` unless no piece has twists, every move is always legal, and a state fits in a word.
    pub(super) fn new(description: &Description, log10_states: f64) -> Option<Self> {
        let Description { start, labels, twists, generators, is_directed, .. } = description;
        let moves = &generators[..generators.len() >> u8::from(*is_directed)];
        let is_plain =
            twists.iter().all(|&ways| ways == 1) && description.deciding_labels().next().is_none();
        let (mut chunks, mut shifts, mut shift) = (Vec::new(), vec![0; start.len()], 0);
        for orbit in (0..twists.len()).filter(|_| is_plain) {
            let own = Vec::from_iter(
                (0..labels.len()).filter(|&l| labels[l].orbit == orbit).map(|l| l as u8),
            );
            let slots = Vec::from_iter((0..start.len()).filter(|&slot| own.contains(&start[slot])));
            let bits = own.len().next_power_of_two().ilog2().max(1) as usize;
            for slots in slots.chunks(CHUNK_BITS / bits) {
                slots
                    .iter()
                    .enumerate()
                    .for_each(|(index, &slot)| shifts[slot] = shift + index * bits);
                let mask = (1 << (slots.len() * bits)) - 1;
                chunks.push(Chunk {
                    shift,
                    mask,
                    slots: slots.to_vec(),
                    labels: own.clone(),
                    ..Chunk::default()
                });
                shift += slots.len() * bits;
            }
        }
        let entries = chunks.iter().map(|chunk| chunk.mask as usize * moves.len()).sum::<usize>();
        if !is_plain || shift > 64 || entries > MAX_ENTRIES || log10_states > MAX_LOG10_RANKS {
            return None;
        }
        let targets = Vec::from_iter(moves.iter().map(|step| step.permutation.inverse()));
        let mut contents = Vec::new();
        for chunk in &mut chunks {
            let mut mixtures = Vec::new();
            for value in 0..=chunk.mask {
                let (digits, mut counts) =
                    (Vec::from_iter(chunk.digits(value)), vec![0; labels.len()]);
                for step in &targets {
                    let moved = digits
                        .iter()
                        .map(|&(slot, digit)| (digit as u64) << shifts[usize::from(step[slot])]);
                    chunk.images.push(moved.sum());
                }
                if digits.iter().any(|&(_, digit)| digit >= chunk.labels.len()) {
                    chunk.places.push([0; 2]);
                    continue;
                }
                digits.iter().for_each(|&(_, digit)| counts[usize::from(chunk.labels[digit])] += 1);
                let mixture = number_of(&mut mixtures, counts);
                chunk.mixtures.resize(mixtures.len(), Vec::new());
                chunk.places.push([mixture as u16, chunk.mixtures[mixture].len() as u16]);
                chunk.mixtures[mixture].push(value as u16);
            }
            contents.push(mixtures);
        }
        let mut counts = vec![0; labels.len()];
        start.iter().for_each(|&label| counts[usize::from(label)] += 1);
        let (branches, root) = Default::default();
        let mut this =
            Multiset { chunks, branches, root, moves: moves.len(), is_directed: *is_directed };
        this.root = this.branch(&contents, (0, counts), &mut Known::new())?;
        Some(this)
    }

    /// Lists the branches from one chunk on, given what each mixture of each chunk holds.
    fn branch(
        &mut self,
        contents: &[Vec<Vec<u8>>],
        at: (usize, Vec<u8>),
        known: &mut Known,
    ) -> Option<Branch> {
        let Some(mixtures) = contents.get(at.0) else {
            return Some(Branch { completions: 1, ..Branch::default() });
        };
        if let Some(&branch) = known.get(&at) {
            return Some(branch);
        }
        let (next, mut ranks) =
            (Some(self.branches.len()).filter(|&count| count < MAX_ENTRIES)?, 0);
        self.branches.resize(next + mixtures.len(), Branch::default());
        for (mixture, used) in mixtures.iter().enumerate() {
            let left: Option<Vec<u8>> =
                at.1.iter().zip(used).map(|(left, used)| left.checked_sub(*used)).collect();
            let later = left.map_or(Some(Branch::default()), |left| {
                self.branch(contents, (at.0 + 1, left), known)
            })?;
            self.branches[next + mixture] = Branch { first_rank: ranks, ..later };
            ranks += later.completions * self.chunks[at.0].mixtures[mixture].len() as u64;
        }
        Some(*known.entry(at).or_insert(Branch {
            first_rank: 0,
            completions: ranks,
            next: next as u32,
        }))
    }

    pub(super) fn plan<'a>(self, start: &[u8]) -> Plan<'a, Vec<u8>> {
        let digits = |chunk: &Chunk| {
            let is_shown = |&value: &u64| {
                chunk
                    .digits(value)
                    .all(|(slot, digit)| chunk.labels.get(digit) == Some(&start[slot]))
            };
            (0..=chunk.mask).find(is_shown).expect("the start has those labels") << chunk.shift
        };
        let (word, slots) = (self.chunks.iter().map(digits).sum(), start.len());
        let chunks = self.chunks.iter().map(|chunk| 8 * (chunk.images.len() + chunk.places.len()));
        let (bytes, words) =
            (chunks.sum::<usize>() + size_of_val(&self.branches[..]), Words(Arc::new(self)));
        Plan::bitmap(words.clone(), word, bytes as u64).map_antipodes(move |word| {
            let mut labels = vec![0; slots];
            for chunk in &words.0.chunks {
                chunk
                    .digits(chunk.value(word) as u64)
                    .for_each(|(slot, digit)| labels[slot] = chunk.labels[digit]);
            }
            labels
        })
    }
}

impl Chunk {
    fn digits(&self, value: u64) -> impl Iterator<Item = (usize, usize)> {
        let bits = self.mask.count_ones() as usize / self.slots.len();
        let digit =
            move |(index, &slot)| (slot, (value >> (index * bits)) as usize & ((1 << bits) - 1));
        self.slots.iter().enumerate().map(digit)
    }

    #[inline(always)]
    fn value(&self, word: u64) -> usize {
        (word >> self.shift & self.mask) as usize
    }
}

#[derive(Clone)]
struct Words(Arc<Multiset>);

impl Puzzle for Words {
    type State = u64;
    type Move = ();

    #[inline]
    fn successors(&self, &word: &u64, mut visit: impl FnMut((), u64)) {
        let Multiset { chunks, moves, .. } = &*self.0;
        for step in 0..*moves {
            visit(
                (),
                chunks
                    .iter()
                    .fold(0, |all, chunk| all | chunk.images[chunk.value(word) * moves + step]),
            );
        }
    }

    fn is_undirected(&self) -> bool {
        !self.0.is_directed
    }
}

impl Ranked for Words {
    fn rank_count(&self) -> u64 {
        self.0.root.completions
    }

    #[inline]
    fn rank(&self, &word: &u64) -> u64 {
        let (mut rank, mut next) = (0, 0);
        for chunk in &self.0.chunks {
            let [mixture, place] = chunk.places[chunk.value(word)];
            let branch = &self.0.branches[next + usize::from(mixture)];
            (rank, next) = (
                rank + branch.first_rank + u64::from(place) * branch.completions,
                branch.next as usize,
            );
        }
        rank
    }

    #[inline]
    fn unrank(&self, mut rank: u64) -> u64 {
        let (mut word, mut next) = (0, 0);
        for chunk in &self.0.chunks {
            let branches = &self.0.branches[next..][..chunk.mixtures.len()];
            let mixture = branches.partition_point(|branch| branch.first_rank <= rank) - 1;
            let (branch, within) = (&branches[mixture], rank - branches[mixture].first_rank);
            word |= u64::from(chunk.mixtures[mixture][(within / branch.completions) as usize])
                << chunk.shift;
            (rank, next) = (within % branch.completions, branch.next as usize);
        }
        word
    }
}
