//! Pattern databases and their cache, on a ring whose distances are known.

use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use antipode_search::Budget;
use antipode_search::bfs::{Block, BlockSpace, Sources};
use antipode_search::pattern::{Abstraction, Cache, Encoding, Table};

const STATES: usize = 384;
const ENCODINGS: [Encoding; 4] =
    [Encoding::Alternating, Encoding::ModThree, Encoding::Window, Encoding::Exact];

struct Ring<const ENCODING: usize>;

impl<const ENCODING: usize> BlockSpace for Ring<ENCODING> {
    type State = ();
    type Scratch = ();

    fn block_count(&self) -> usize {
        STATES / 64
    }

    fn block_words(&self) -> usize {
        1
    }

    fn block_states(&self) -> u32 {
        64
    }

    fn weight(&self, _: usize) -> u64 {
        1
    }

    fn start_block(&self) -> usize {
        0
    }

    fn write_start(&self, words: &mut [u64]) {
        words[0] = 1;
    }

    fn scratch(&self) {}

    fn grow(
        &self,
        block: usize,
        before: Block<'_>,
        sources: &Sources<'_>,
        after: &mut [u64],
        (): &mut (),
    ) -> u32 {
        let word = |block: usize| sources.grown(block % 6).map_or(0, |source| source.words[0]);
        let own = before.words[0];
        after[0] = own | own << 1 | own >> 1 | word(block + 5) >> 63 | word(block + 1) << 63;
        after[0].count_ones()
    }

    fn dependents(&self, block: usize, _: &[u64], _: &[u64], wake: impl FnMut(usize)) {
        [block, (block + 1) % 6, (block + 5) % 6].into_iter().for_each(wake);
    }

    fn state(&self, _: usize, _: usize) -> Option<()> {
        None
    }
}

impl<const ENCODING: usize> Abstraction for Ring<ENCODING> {
    const ENCODING: Encoding = ENCODINGS[ENCODING];
}

fn truth(state: usize) -> u32 {
    state.min(STATES - state) as u32
}

fn built<const ENCODING: usize>() -> Table {
    Table::build(&Ring::<ENCODING>, &Budget::unlimited()).unwrap()
}

#[test]
fn every_encoding_gives_the_distances() {
    let tables = [built::<0>(), built::<1>(), built::<2>(), built::<3>()];
    let neighbours = |&state: &usize| {
        [(state + 1) % STATES, (state + STATES - 1) % STATES].map(|s| (s, s)).to_vec()
    };
    for state in 0..STATES {
        assert_eq!(
            tables[0].distance::<Ring<0>, _>((state, state), state % 2 == 1, neighbours),
            Some(truth(state))
        );
        assert_eq!(
            tables[1].distance::<Ring<1>, _>((state, state), false, neighbours),
            Some(truth(state))
        );
        assert_eq!(tables[2].at_least::<Ring<2>>(state, 0), truth(state).min(3));
        assert_eq!(tables[3].at_least::<Ring<3>>(state, 0), truth(state));
    }
}

fn fetch(cache: &Cache, fingerprint: u64, builds: &AtomicUsize) {
    let build = || {
        builds.fetch_add(1, Relaxed);
        Ok(built::<3>())
    };
    let table = cache.table("ring", fingerprint, &Budget::unlimited(), build).unwrap();
    assert!((0..STATES).all(|state| table.at_least::<Ring<3>>(state, 0) == truth(state)));
}

#[test]
fn a_table_is_built_once_unless_any_byte_of_it_is_wrong() {
    let (folder, builds) = (tempfile::tempdir().unwrap(), AtomicUsize::new(0));
    let cache = Cache::in_folder(folder.path().join("new"));
    std::thread::scope(|scope| (0..6).for_each(|_| _ = scope.spawn(|| fetch(&cache, 1, &builds))));
    assert_eq!(builds.swap(0, Relaxed), 1);

    let path = folder.path().join("new/ring.v1.table");
    let whole = fs::read(&path).unwrap();
    for place in 0..whole.len() {
        let mut altered = whole.clone();
        altered[place] ^= 4;
        for damaged in [&altered, &whole[..place]] {
            fs::write(&path, damaged).unwrap();
            fetch(&cache, 1, &builds);
            assert_eq!((builds.swap(0, Relaxed), &fs::read(&path).unwrap()), (1, &whole));
        }
    }
    fetch(&cache, 2, &builds);
    assert_eq!(builds.load(Relaxed), 1);
}

#[test]
fn a_cache_that_cannot_be_written_still_gives_the_table() {
    let (file, builds) = (tempfile::NamedTempFile::new().unwrap(), AtomicUsize::new(0));
    (0..2).for_each(|_| fetch(&Cache::in_folder(file.path()), 1, &builds));
    assert_eq!(builds.load(Relaxed), 2);
}
