//! Opening a checkpoint, resuming from it, and replacing it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_64;

use super::files::{DRAFT, draft, publish, unusable};
use super::manifest::{Manifest, PartSummary};
use super::part;
use crate::Budget;
use crate::bfs::failure::{Interruption, cannot};
use crate::bfs::layer_search::LayerSearch;
use crate::bfs::peers::gather;
use crate::bfs::{End, Engine, Failure, Layers, Peers};
use crate::lock::{self, Access};

const MANIFEST: &str = "checkpoint.txt";
const PART_END: &str = ".blocks";
/// How long a process that was just killed may take to let go of the folder.
const LOCK_PATIENCE: Duration = Duration::from_secs(3);
/// A search runs for at least so many times as long as its last save took before it saves again.
const WORK_PER_SAVE: u32 = 12;

/// Where and how often a search is saved.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    /// It is made if it is missing. Workers that share a search must all see it.
    pub folder: PathBuf,
    /// The least time between two saves. Slow saves lengthen it, but zero saves every layer.
    /// A search that stops is saved whatever the time.
    pub every: Duration,
    /// Names the puzzle and the start in full. A folder with another name in it is refused.
    pub search: String,
}

/// A checkpoint folder while a search uses it.
pub(crate) struct CheckpointFolder<'a> {
    settings: Checkpoint,
    peers: Option<&'a dyn Peers>,
    /// The engine that is running, or until then the one that wrote the checkpoint.
    pub(crate) engine: Engine,
    /// Whether a search was refused for numbering its states in another way.
    pub(crate) has_other_layout: bool,
    latest: Option<Manifest>,
    saved_at: Instant,
    last_save: Duration,
    pub(crate) time_saving: Duration,
    _lock: Option<File>,
}

/// Whether this is the worker that locks the folder and writes the manifest.
fn is_leader(peers: Option<&dyn Peers>) -> bool {
    peers.is_none_or(|peers| peers.rank() == 0)
}

fn refuse<T>(cause: impl Into<String>) -> Result<T, Failure> {
    Err(Failure::Checkpoint(cause.into()))
}

impl<'a> CheckpointFolder<'a> {
    /// Fails unless all the workers find the same in the folder.
    pub(crate) fn open(
        settings: &Checkpoint,
        peers: Option<&'a dyn Peers>,
        budget: &Budget,
    ) -> Result<Self, Failure> {
        let search = settings.search.replace(char::is_control, " ");
        let (folder, path) = (&settings.folder, settings.folder.join(MANIFEST));
        let name = folder.display();
        fs::create_dir_all(folder).or_else(|error| match error.kind() {
            io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory => {
                refuse(format!("{name} is not a folder"))
            }
            _ => Err(cannot("make", folder, &error)),
        })?;
        let patience = budget.clone().with_time_limit(LOCK_PATIENCE);
        let lock = is_leader(peers).then(|| lock::acquire(folder, Access::Exclusive, &patience));
        let Ok(_lock) = lock.unwrap_or(Ok(None)) else {
            let advice = "wait for it to end, or choose another folder";
            return refuse(format!("another search is using {name}; {advice}"));
        };
        let latest = match fs::read(&path) {
            Ok(bytes) => Some(Manifest::parse(&bytes).map_err(|fault| unusable(&path, &fault))?),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(cannot("read", &path, &error)),
        };
        if let Some(Manifest { search: other, .. }) = latest.as_ref().filter(|m| m.search != search)
        {
            return refuse(format!(
                "{name} holds another search, `{other}`, and this is `{search}`; choose another folder"
            ));
        }
        let is_stored = |engine: &Engine| latest.iter().all(|m| m.engine == engine.to_string());
        let engine = [Engine::Block, Engine::Bitmap, Engine::Hash, Engine::Frontier]
            .into_iter()
            .find(is_stored);
        let engine = engine.ok_or_else(|| unusable(&path, "is of an unknown engine"))?;
        let seen = [latest.as_ref().map_or(0, |latest| xxh3_64(latest.text().as_bytes()))];
        if gather(peers, &seen)?.iter().any(|other| *other != seen) {
            return refuse("the workers see different checkpoints; they must share the folder");
        }
        let (settings, saved_at) = (Checkpoint { search, ..settings.clone() }, Instant::now());
        let (last_save, time_saving) = (Duration::ZERO, Duration::ZERO);
        Ok(Self {
            settings,
            peers,
            engine,
            has_other_layout: false,
            latest,
            saved_at,
            last_save,
            time_saving,
            _lock,
        })
    }

    fn files(&self) -> impl Iterator<Item = fs::DirEntry> {
        self.settings.folder.read_dir().into_iter().flatten().flatten()
    }

    /// Whether there are parts but no manifest, as after a kill during the first save.
    pub(crate) fn is_incomplete(&self) -> bool {
        self.latest.is_none()
            && self.files().any(|file| file.file_name().to_string_lossy().ends_with(PART_END))
    }

    /// The layers that are stored.
    pub(crate) fn counts(&self) -> Option<&[u64]> {
        Some(&self.latest.as_ref()?.counts)
    }

    /// The result, if the stored search is finished or deep enough.
    pub(crate) fn answer(
        &self,
        max_depth: Option<u64>,
        read_state: &dyn Fn(&[u8]) -> Option<u64>,
    ) -> Option<Layers<u64>> {
        let Manifest { counts, parts, antipodes, .. } = self.latest.as_ref()?;
        if let Some(depth) = max_depth.filter(|&depth| depth < counts.len() as u64) {
            return Some(Layers::new(counts[..=depth as usize].into(), Vec::new(), End::MaxDepth));
        }
        let antipodes = antipodes.iter().filter_map(|bytes| read_state(bytes));
        parts.is_empty().then(|| Layers::new(counts.clone(), antipodes.collect(), End::Exhausted))
    }

    fn manifest(&self, layout: u64, counts: &[u64]) -> Manifest {
        let (search, engine) = (self.settings.search.clone(), self.engine.to_string());
        Manifest { search, engine, layout, counts: counts.to_vec(), ..Manifest::default() }
    }

    /// The path of a worker's part, and the seed of its checksums.
    fn part(&self, manifest: &Manifest, rank: usize, workers: usize) -> (PathBuf, u64) {
        let depth = manifest.counts.len() - 1;
        let name = format!("depth-{depth}-part-{}-of-{workers}{PART_END}", rank + 1);
        let seed = xxh3_64(format!("{} {:x} {name}", manifest.search, manifest.layout).as_bytes());
        (self.settings.folder.join(name), seed)
    }

    /// Loads what is stored into the search, and returns its layers. An engine that has overtaken
    /// the stored one starts afresh, and replaces the checkpoint once it is deeper.
    pub(crate) fn resume(
        &mut self,
        engine: Engine,
        search: &mut dyn LayerSearch,
        budget: &Budget,
    ) -> Result<Option<Vec<u64>>, Failure> {
        self.engine = engine;
        let path = self.settings.folder.join(MANIFEST);
        // A folder that cannot be written is better found now than at the first save.
        draft(&path)?;
        let is_own = |latest: &&Manifest| latest.engine == engine.to_string();
        let Some(latest) = self.latest.as_ref().filter(is_own) else { return Ok(None) };
        if latest.layout != search.layout() {
            self.has_other_layout = true;
            return Err(unusable(&path, "numbers the states in another way than this search does"));
        }
        search.clear();
        for (rank, &summary) in latest.parts.iter().enumerate() {
            let (path, seed) = self.part(latest, rank, latest.parts.len());
            let loaded = part::read(&path, seed, summary, |tag, words| {
                // Every worker must go on to the layer at which they stop together.
                if self.peers.is_none() {
                    budget.check()?
                }
                search.load(tag, words, budget)
            });
            loaded.map_err(|cause| match cause {
                Interruption::Stopped(stop) => Failure::Refused(stop.into()),
                Interruption::Failed(failure) => failure,
            })?;
        }
        self.saved_at = Instant::now();
        Ok(Some(latest.counts.clone()))
    }

    pub(crate) fn is_due(&self) -> Result<bool, Failure> {
        let is_due = self.saved_at.elapsed() >= interval(self.settings.every, self.last_save);
        Ok(gather(self.peers, &[is_due.into()])?[0] == [1])
    }

    pub(crate) fn save(&mut self, search: &dyn LayerSearch, counts: &[u64]) -> Result<(), Failure> {
        if counts.len() <= self.counts().map_or(1, <[u64]>::len) {
            return Ok(());
        }
        let (started, mut manifest) = (Instant::now(), self.manifest(search.layout(), counts));
        let (rank, workers) = self.peers.map_or((0, 1), |peers| (peers.rank(), peers.count()));
        let (path, seed) = self.part(&manifest, rank, workers);
        let PartSummary { bytes, checksum } = part::write(&path, seed, search)?;
        for part in gather(self.peers, &[bytes, checksum])? {
            manifest.parts.push(PartSummary { bytes: part[0], checksum: part[1] });
        }
        self.replace(manifest)?;
        // No worker starts another part while the leader clears the folder.
        gather(self.peers, &[])?;
        (self.saved_at, self.last_save) = (Instant::now(), started.elapsed());
        self.time_saving += self.last_save;
        Ok(())
    }

    /// Leaves the result of a finished search, and nothing else.
    pub(crate) fn conclude(
        &mut self,
        counts: &[u64],
        antipodes: Vec<Vec<u8>>,
    ) -> Result<(), Failure> {
        self.replace(Manifest { antipodes, ..self.manifest(0, counts) })
    }

    fn replace(&mut self, manifest: Manifest) -> Result<(), Failure> {
        if is_leader(self.peers) {
            let workers = manifest.parts.len();
            let parts =
                Vec::from_iter((0..workers).map(|rank| self.part(&manifest, rank, workers).0));
            if let Some(unseen) = parts.iter().find(|part| !part.exists()) {
                let advice = "the workers must share the folder";
                return refuse(format!("{} cannot be seen from here; {advice}", unseen.display()));
            }
            let path = self.settings.folder.join(MANIFEST);
            let mut file = draft(&path)?;
            let written = file.write_all(manifest.text().as_bytes());
            written.and_then(|()| publish(file, &path)).map_err(|e| cannot("write", &path, &e))?;
            let is_ours = |name: &str| {
                name.starts_with(DRAFT) || (name.starts_with("depth-") && name.ends_with(PART_END))
            };
            for file in self.files() {
                if file.file_name().to_str().is_some_and(is_ours) && !parts.contains(&file.path()) {
                    // One that stays does no harm.
                    let _ = fs::remove_file(file.path());
                }
            }
        }
        self.latest = Some(manifest);
        Ok(())
    }
}

fn interval(asked: Duration, last_save: Duration) -> Duration {
    if asked.is_zero() { asked } else { asked.max(last_save * WORK_PER_SAVE) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_saves_lengthen_the_interval_unless_every_layer_is_wanted() {
        let seconds = |asked, save| interval(Duration::from_secs(asked), Duration::from_secs(save));
        assert_eq!([seconds(600, 3), seconds(0, 3)].map(|time| time.as_secs()), [600, 0]);
        assert!(seconds(600, 500) > Duration::from_secs(10 * 500));
    }
}
