//! Checkpoints, packed blocks and several workers, against the plain search of a torus.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use antipode_search::bfs::{
    self, Block, BlockSpace, Census, Checkpoint, Costs, Divisible, End, Engine, Facilities,
    Failure, Options, Peers, Plan, Refusal, Sources, Tiered,
};
use antipode_search::{Budget, Puzzle, Ranked};

const BLOCKS: usize = 1 << 13;
/// Only the first word of a block is used. The others make the blocks too large for `TIGHT`.
const WORDS: usize = 128;
const TIGHT: u64 = 8 << 20;

/// A move turns a word of 16 bits by one place, or goes on to one of two other blocks.
#[derive(Clone, Copy)]
struct Torus;

fn targets(block: usize) -> [usize; 2] {
    [(block + 1) % BLOCKS, block * 5 % BLOCKS]
}

fn origins(block: usize) -> [usize; 2] {
    // 3277 is the inverse of 5.
    [(block + BLOCKS - 1) % BLOCKS, block * 3277 % BLOCKS]
}

impl Puzzle for Torus {
    type State = u32;
    type Move = ();

    fn successors(&self, &state: &u32, mut visit: impl FnMut((), u32)) {
        visit((), state / 16 * 16 + (state + 1) % 16);
        targets(state as usize / 16).iter().for_each(|&to| visit((), to as u32 * 16 + state % 16));
    }
}

impl Ranked for Torus {
    fn rank_count(&self) -> u64 {
        16 * BLOCKS as u64
    }

    fn rank(&self, &state: &u32) -> u64 {
        state.into()
    }

    fn unrank(&self, rank: u64) -> u32 {
        rank as u32
    }
}

impl BlockSpace for Torus {
    type State = u32;
    type Scratch = ();

    fn block_count(&self) -> usize {
        BLOCKS
    }

    fn block_words(&self) -> usize {
        WORDS
    }

    fn block_states(&self) -> u32 {
        16
    }

    fn weight(&self, _: usize) -> u64 {
        1
    }

    fn start_block(&self) -> usize {
        700
    }

    fn write_start(&self, words: &mut [u64]) {
        words[0] = 1;
    }

    fn scratch(&self) {}

    fn grow(&self, block: usize, old: Block, from: &Sources, new: &mut [u64], _: &mut ()) -> u32 {
        new.fill(0);
        self.grow_onto(block, old, from, new, &mut ())
    }

    fn dependents(&self, block: usize, _: &[u64], _: &[u64], wake: impl FnMut(usize)) {
        targets(block).into_iter().chain([block]).for_each(wake);
    }

    fn state(&self, block: usize, bit: usize) -> Option<u32> {
        Some((16 * block + bit) as u32)
    }
}

impl Divisible for Torus {
    fn sources(&self, block: usize, visit: impl FnMut(usize)) {
        origins(block).into_iter().for_each(visit);
    }

    fn grow_onto(
        &self,
        block: usize,
        old: Block,
        from: &Sources,
        new: &mut [u64],
        _: &mut (),
    ) -> u32 {
        new[0] |= old.words[0] | u64::from((old.words[0] as u16).rotate_left(1));
        self.sources(block, |source| new[0] |= from.grown(source).map_or(0, |s| s.words[0]));
        new[0].count_ones()
    }

    fn carry_words(
        &self,
        block: usize,
        _: usize,
        words: impl Iterator<Item = (usize, u64)> + Clone,
        after: &mut [u64],
    ) -> bool {
        // Odd blocks ask for the whole source, so that both ways are taken.
        let is_even = block.is_multiple_of(2);
        words.filter(|_| is_even).for_each(|(index, word)| after[index] |= word);
        is_even
    }

    fn layout(&self) -> u64 {
        1
    }

    fn costs(&self) -> Costs {
        Costs { seconds_per_block: 1e-6, peak_share: 0.1, passes: 2.0 }
    }
}

const START: u32 = 16 * 700;

impl Tiered for Torus {
    fn log10_states(&self) -> f64 {
        (self.rank_count() as f64).log10()
    }

    fn state_to_bytes(&self, state: &u32) -> Option<Vec<u8>> {
        Some(state.to_le_bytes().into())
    }

    fn state_from_bytes(&self, bytes: &[u8]) -> Option<u32> {
        bytes.try_into().ok().map(u32::from_le_bytes)
    }

    fn bitmap_plan(&self, &start: &u32, _: &Budget) -> Result<Plan<'_, u32>, Refusal> {
        Ok(Plan::bitmap(Torus, start, 0))
    }

    fn block_plan(&self, _: &u32, _: bool, _: &Budget) -> Result<Plan<'_, u32>, Refusal> {
        Ok(Plan::divisible(Torus, 0))
    }
}

const WORKERS: usize = 3;

/// For each round, how many workers have posted, and their batches.
type Rounds = BTreeMap<usize, (usize, Vec<(usize, Vec<u64>)>)>;

/// A thread as a worker.
struct Worker<'a> {
    rank: usize,
    rounds: &'a (Mutex<Rounds>, Condvar),
    posted: AtomicUsize,
    collected: AtomicUsize,
}

impl Peers for Worker<'_> {
    fn rank(&self) -> usize {
        self.rank
    }

    fn count(&self) -> usize {
        WORKERS
    }

    fn post(&self, batches: Vec<(usize, Vec<u64>)>) {
        let mut rounds = self.rounds.0.lock().unwrap();
        let round = rounds.entry(self.posted.fetch_add(1, Relaxed)).or_default();
        round.0 += 1;
        round.1.extend(batches);
        self.rounds.1.notify_all();
    }

    fn collect(&self) -> Result<Vec<Vec<u64>>, String> {
        let (number, rounds) =
            (self.collected.fetch_add(1, Relaxed), self.rounds.0.lock().unwrap());
        let rounds = self.rounds.1.wait_while(rounds, |all| all[&number].0 < WORKERS).unwrap();
        Ok(rounds[&number].1.iter().filter(|to| to.0 == self.rank).map(|to| to.1.clone()).collect())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Alone(Engine),
    Packed,
    Shared,
}

const BLOCK_WAYS: [Way; 3] = [Way::Alone(Engine::Block), Way::Packed, Way::Shared];

fn search(way: Way, max_depth: Option<u64>, folder: &Path) -> Result<Census<u32>, Failure> {
    let run = |peers: Option<&dyn Peers>| {
        let (mut options, mut facilities) = (Options::default(), Facilities::default());
        options.engine = Some(if let Way::Alone(engine) = way { engine } else { Engine::Block });
        options.max_depth = max_depth;
        let (saved, every) = (folder.join("saved"), Duration::from_secs(600));
        facilities.checkpoint = Some(Checkpoint { folder: saved, every, search: "torus".into() });
        (facilities.scratch, facilities.peers) = (Some(folder.join("scratch")), peers);
        let memory = if way == Way::Packed { TIGHT } else { 1 << 30 };
        bfs::auto_with(
            &Torus,
            &START,
            options,
            &facilities,
            &Budget::unlimited().with_memory(memory),
        )
    };
    let rounds = &Default::default();
    let work = |rank| {
        let worker = Worker { rank, rounds, posted: 0.into(), collected: 0.into() };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        pool.install(|| run((way == Way::Shared).then_some(&worker)))
    };
    std::thread::scope(|scope| {
        for rank in (1..WORKERS).filter(|_| way == Way::Shared) {
            scope.spawn(move || work(rank).unwrap());
        }
        work(0)
    })
}

#[test]
fn a_checkpoint_is_resumed_in_every_form_of_its_engine_and_then_answers_by_itself() {
    let whole = bfs::hash(&Torus, &START, None, &Budget::unlimited());
    let blocks = BLOCK_WAYS.iter().flat_map(|&first| BLOCK_WAYS.map(|second| [first, second]));
    for [first, second] in blocks.chain([Engine::Hash, Engine::Bitmap].map(|e| [Way::Alone(e); 2]))
    {
        let folder = tempfile::tempdir().unwrap();
        let begun = search(first, Some(14), folder.path()).unwrap().layers;
        assert_eq!((begun.end, &begun.counts[..]), (End::MaxDepth, &whole.counts[..15]));
        assert_eq!(begun.disk.is_some(), first == Way::Packed);
        assert_eq!(begun.network_traffic.is_some(), first == Way::Shared);
        for depth in [14, whole.counts.len() as u64 - 1] {
            let census = search(second, None, folder.path()).unwrap();
            assert_eq!(census.resumed_from, Some(depth), "{first:?}, then {second:?}");
            assert_eq!(census.layers.counts, whole.counts, "{first:?}, then {second:?}");
            assert_eq!(census.layers.antipodes, whole.antipodes, "{first:?}, then {second:?}");
        }
    }
}

#[test]
fn a_damaged_checkpoint_or_one_of_another_engine_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    search(Way::Packed, Some(5), folder.path()).unwrap();
    let refusal = |way| search(way, None, folder.path()).unwrap_err().to_string();
    assert!(refusal(Way::Alone(Engine::Hash)).contains("written by the block engine"));
    let part = folder.path().join("saved/depth-5-part-1-of-1.blocks");
    let mut bytes = std::fs::read(&part).unwrap();
    bytes[100] ^= 1;
    std::fs::write(part, bytes).unwrap();
    assert!(refusal(Way::Packed).contains("its checksum does not match"));
}
