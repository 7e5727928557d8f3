//! Breadth-first search in two bits per state (Korf, *Minimizing Disk I/O in Two-Bit
//! Breadth-First Search*, 2008).
//!
//! ```text
//! 00 unseen    01 frontier at an even depth    10 frontier at an odd depth    11 expanded
//! ```
//!
//! Every change of a cell only sets bits, so one atomic OR does it. While the frontier is small
//! it is expanded forward, visiting only the chunks that hold part of it. Once it outnumbers the
//! unseen states, each of those looks for a neighbour in the frontier instead.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::driver::Driver;
use super::failure::Interruption;
use super::layer_search::{LayerSearch, Recorder};
use super::layers::wanted_antipodes;
use super::{Engine, Failure, Layers};
use crate::live_set::LiveSet;
use crate::pages::Pages;
use crate::{Budget, Ranked, Stop};

const CELLS_PER_WORD: u64 = 32;
const WORDS_PER_CHUNK: usize = 16;
const CELLS_PER_CHUNK: u64 = CELLS_PER_WORD * WORDS_PER_CHUNK as u64;
const CHUNKS_PER_TASK: usize = 64;
const LOW_BITS: u64 = 0x5555_5555_5555_5555;
const UNSEEN: u64 = 0b00;
const RECORD_WORDS: usize = 1 << 14;
const COUNTERS: u64 = u64::MAX;

/// The bytes that [`bitmap()`] needs for a puzzle with `rank_count` ranks.
pub fn bitmap_memory(rank_count: u64) -> u64 {
    // Per chunk: its cells, a place in the list of live chunks, and a bit in their set.
    rank_count.div_ceil(CELLS_PER_CHUNK) * (8 * WORDS_PER_CHUNK as u64 + 5)
}

/// Counts the layers around `start`, to `max_depth` if one is given.
pub fn bitmap<P: Ranked>(
    puzzle: &P,
    start: &P::State,
    max_depth: Option<u64>,
    budget: &Budget,
) -> Layers<P::State> {
    Driver::in_memory(max_depth, |driver| run(puzzle, &[puzzle.rank(start)], driver, budget))
}

pub(super) fn run<P: Ranked>(
    puzzle: &P,
    starts: &[u64],
    driver: &mut Driver,
    budget: &Budget,
) -> Result<Layers<P::State>, Failure> {
    let mut pages = None;
    let search = BitmapSearch::start(puzzle, puzzle.rank_count(), starts, &mut pages, budget);
    Ok(driver.run(Engine::Bitmap, search, budget)?.map_antipodes(|rank| puzzle.unrank(rank)))
}

/// The loops that are compiled for each puzzle. Each expansion returns the number of states found.
trait RankedMoves: Sync {
    fn expand_forward(&self, search: &BitmapSearch, chunks: &[u32]) -> u64;
    fn expand_backward(&self, search: &BitmapSearch, chunk: usize) -> u64;
    fn list_successors(&self, rank: u64, list: &mut Vec<u64>);
    fn can_go_backward(&self) -> bool;
}

impl<P: Ranked> RankedMoves for P {
    fn expand_forward(&self, search: &BitmapSearch, chunks: &[u32]) -> u64 {
        let mut found = 0;
        // Gathered first, so that the cache misses of the look-ups overlap.
        let mut successors = Vec::new();
        for &chunk in chunks {
            for word in words_of(chunk as usize) {
                for rank in ranks(word, search.retire(word)) {
                    self.list_successors(rank, &mut successors);
                }
            }
            let mut unseen = 0;
            for index in 0..successors.len() {
                successors[unseen] = successors[index];
                unseen += usize::from(search.code(successors[index]) == UNSEEN);
            }
            let claim = |&&next: &&u64| search.claim(next, search.frontier_code ^ 0b11);
            found += successors[..unseen].iter().filter(claim).count() as u64;
            successors.clear();
        }
        found
    }

    fn expand_backward(&self, search: &BitmapSearch, chunk: usize) -> u64 {
        let mut found = 0;
        for word in words_of(chunk) {
            search.retire(word);
            let unseen = cells_with(search.cells[word].load(Relaxed), UNSEEN);
            for rank in ranks(word, unseen).take_while(|&rank| rank < self.rank_count()) {
                // An expanded neighbour of an unseen state was in the frontier a moment ago.
                let mut neighbours = 0;
                self.successor_ranks(rank, |next| neighbours |= search.code(next));
                if neighbours & search.frontier_code != 0 {
                    found += u64::from(search.claim(rank, search.frontier_code ^ 0b11));
                }
            }
        }
        found
    }

    #[inline(always)]
    fn list_successors(&self, rank: u64, list: &mut Vec<u64>) {
        self.successor_ranks(rank, |next| list.push(next));
    }

    fn can_go_backward(&self) -> bool {
        self.is_undirected()
    }
}

struct BitmapSearch<'a> {
    puzzle: &'a dyn RankedMoves,
    rank_count: u64,
    cells: &'a [AtomicU64],
    woken: LiveSet,
    /// The chunks that hold the frontier.
    live: Vec<u32>,
    frontier_code: u64,
    frontier_size: u64,
    unseen: u64,
    sample: Vec<u64>,
    most_antipodes: Option<u64>,
    starts: &'a [u64],
    /// Whether a layer was begun and stopped. Part of the frontier is then expanded already.
    is_midway: bool,
    /// The states of the next layer that a checkpoint of such a moment held.
    found_earlier: u64,
}

/// The low bit of each cell of `word` that holds `code`.
#[inline]
fn cells_with(word: u64, code: u64) -> u64 {
    let difference = word ^ (code * LOW_BITS);
    !(difference | difference >> 1) & LOW_BITS
}

/// The ranks of the cells that `cells` marks in word number `word`.
#[inline]
fn ranks(word: usize, mut cells: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let cell = (cells != 0).then(|| u64::from(cells.trailing_zeros()) / 2)?;
        cells &= cells - 1;
        Some(word as u64 * CELLS_PER_WORD + cell)
    })
}

#[inline]
fn words_of(chunk: usize) -> std::ops::Range<usize> {
    chunk * WORDS_PER_CHUNK..(chunk + 1) * WORDS_PER_CHUNK
}

impl<'a> BitmapSearch<'a> {
    /// A search whose cells are put in `pages`.
    fn start(
        puzzle: &'a dyn RankedMoves,
        rank_count: u64,
        starts: &'a [u64],
        pages: &'a mut Option<Pages>,
        budget: &Budget,
    ) -> Result<Box<dyn LayerSearch + 'a>, Interruption> {
        let (needed, chunks) = (bitmap_memory(rank_count), rank_count.div_ceil(CELLS_PER_CHUNK));
        budget.check_memory(needed)?;
        u32::try_from(chunks).map_err(|_| Stop::Memory { needed })?;
        let search = BitmapSearch {
            puzzle,
            rank_count,
            cells: pages.insert(Pages::zeroed(chunks * WORDS_PER_CHUNK as u64)?).atomics(),
            woken: LiveSet::new(chunks as usize),
            live: Vec::with_capacity(chunks as usize),
            frontier_code: 0b01,
            frontier_size: starts.len() as u64,
            unseen: rank_count - starts.len() as u64,
            sample: Vec::new(),
            most_antipodes: None,
            starts,
            is_midway: false,
            found_earlier: 0,
        };
        starts.iter().for_each(|&start| _ = search.claim(start, search.frontier_code));
        Ok(Box::new(search))
    }

    #[inline]
    fn cell(&self, rank: u64) -> (&AtomicU64, u64) {
        (&self.cells[(rank / CELLS_PER_WORD) as usize], rank % CELLS_PER_WORD * 2)
    }

    #[inline]
    fn code(&self, rank: u64) -> u64 {
        let (word, shift) = self.cell(rank);
        word.load(Relaxed) >> shift & 0b11
    }

    fn count(&self, word: usize, code: u64) -> u64 {
        cells_with(self.cells[word].load(Relaxed), code).count_ones().into()
    }

    /// Gives an unseen state `code`. Of all threads that try, one is told that it did.
    #[inline]
    fn claim(&self, rank: u64, code: u64) -> bool {
        let (word, shift) = self.cell(rank);
        let claimed = self.code(rank) == UNSEEN
            && word.fetch_or(code << shift, Relaxed) >> shift & 0b11 == UNSEEN;
        if claimed {
            self.woken.insert((rank / CELLS_PER_CHUNK) as usize);
        }
        claimed
    }

    /// Marks the frontier states of a word as expanded, and returns them.
    #[inline]
    fn retire(&self, word: usize) -> u64 {
        let frontier = cells_with(self.cells[word].load(Relaxed), self.frontier_code);
        if frontier != 0 {
            self.cells[word].fetch_or(frontier * 0b11, Relaxed);
        }
        frontier
    }
}

impl LayerSearch for BitmapSearch<'_> {
    fn start_count(&self) -> u64 {
        self.starts.len() as u64
    }

    fn advance(&mut self, budget: &Budget, spare: u64) -> Result<u64, Interruption> {
        budget.check_memory(bitmap_memory(self.rank_count) + spare)?;
        self.woken.drain_into(&mut self.live);
        let words = self.live.iter().flat_map(|&chunk| words_of(chunk as usize));
        let frontier = words.flat_map(|word| {
            ranks(word, cells_with(self.cells[word].load(Relaxed), self.frontier_code))
        });
        if !std::mem::replace(&mut self.is_midway, true) {
            self.sample =
                frontier.take(wanted_antipodes(self.most_antipodes, self.frontier_size)).collect();
        }
        if self.found_earlier > 0 {
            let holds_some = |&chunk: &usize| {
                words_of(chunk).any(|word| self.count(word, self.frontier_code ^ 0b11) > 0)
            };
            (0..self.cells.len() / WORDS_PER_CHUNK)
                .filter(holds_some)
                .for_each(|chunk| self.woken.insert(chunk));
        }

        let add = |a: u64, b: u64| Ok::<_, Stop>(a + b);
        let found = if self.puzzle.can_go_backward() && self.unseen < self.frontier_size {
            let chunks = (0..self.cells.len() / WORDS_PER_CHUNK).into_par_iter();
            let count = |chunk| budget.check().map(|()| self.puzzle.expand_backward(self, chunk));
            chunks.map(count).try_reduce(|| 0, add)?
        } else {
            let tasks = self.live.par_chunks(CHUNKS_PER_TASK);
            let count = |chunks| budget.check().map(|()| self.puzzle.expand_forward(self, chunks));
            tasks.map(count).try_reduce(|| 0, add)?
        };
        let found = found + std::mem::take(&mut self.found_earlier);
        self.is_midway = false;
        self.frontier_code ^= 0b11;
        self.frontier_size = found;
        self.unseen -= found;
        Ok(found)
    }

    fn keep_layers_up_to(&mut self, states: u64) {
        self.most_antipodes = Some(states);
    }

    fn farthest(&self, _: usize) -> Vec<u64> {
        self.sample.clone()
    }

    /// A hash of the moves among a few ranks.
    fn layout(&self) -> u64 {
        let mut hasher = xxhash_rust::xxh3::Xxh3::with_seed(self.rank_count);
        let mut rank = self.starts[0];
        for step in 0..256 {
            let mut successors = vec![rank];
            self.puzzle.list_successors(rank, &mut successors);
            successors.iter().for_each(|next| hasher.update(&next.to_le_bytes()));
            rank = successors[(hasher.digest() as usize ^ step) % successors.len()];
        }
        hasher.digest()
    }

    /// The first record has the counters and the sample. Each other has the cells from the word that
    /// is its tag.
    fn save(&self, record: &mut Recorder) -> Result<(), Failure> {
        let counters = [self.frontier_code, self.frontier_size, self.unseen, self.is_midway.into()];
        record(COUNTERS, &[&counters, &self.sample[..]].concat())?;
        for (cells, first) in self.cells.chunks(RECORD_WORDS).zip((0..).step_by(RECORD_WORDS)) {
            let words: Vec<u64> = cells.iter().map(|word| word.load(Relaxed)).collect();
            if words.iter().any(|&word| word != 0) {
                record(first, &words)?;
            }
        }
        Ok(())
    }

    fn clear(&mut self) {
        self.starts.iter().for_each(|&start| self.cell(start).0.store(0, Relaxed));
    }

    fn load(&mut self, tag: u64, words: &[u64], _: &Budget) -> Result<(), Interruption> {
        if let (COUNTERS, [code, size, unseen, is_midway, sample @ ..]) = (tag, words) {
            (self.frontier_code, self.frontier_size, self.unseen) = (*code, *size, *unseen);
            (self.is_midway, self.sample) = (*is_midway == 1, sample.to_vec());
            return Ok(());
        }
        for (word, &cells) in (tag as usize..).zip(words) {
            self.cells[word].store(cells, Relaxed);
            self.found_earlier += self.count(word, self.frontier_code ^ 0b11);
            if self.count(word, self.frontier_code) > 0 {
                self.woken.insert(word / WORDS_PER_CHUNK);
            }
        }
        Ok(())
    }
}
