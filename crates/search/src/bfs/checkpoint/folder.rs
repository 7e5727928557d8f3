//! A folder that holds a search as it stood at the end of a layer.
//!
//! Each worker writes a part under a name of its depth. The manifest is then replaced in one step,
//! and only after that are the earlier parts removed. So the folder is whole at every moment.

mod manifest;
mod part;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

pub(super) use part::Part;

use super::course::{Halt, Stepper};
use super::peers::{Peers, gather};
use super::{Engine, Failure};
use crate::Budget;
use crate::lock::{self, Access};
use manifest::{Manifest, Seal};

const MANIFEST: &str = "checkpoint.txt";
const PART_END: &str = ".blocks";
const DRAFT: &str = ".antipode-draft-";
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

pub(super) fn cannot(verb: &str, path: &Path, error: &io::Error) -> Failure {
    Failure::Machine(format!("cannot {verb} {}: {error}", path.display()))
}

fn unusable(path: &Path, fault: &str) -> Failure {
    Failure::Checkpoint(format!(
        "{} {fault}; restore the folder, or remove it to start afresh",
        path.display()
    ))
}

fn draft(path: &Path) -> Result<NamedTempFile, Failure> {
    // Opened as any file is, since a temporary one would keep its private permissions.
    let folder = path.parent().expect("it is in the folder");
    let made =
        tempfile::Builder::new().prefix(DRAFT).make_in(folder, |path| File::create_new(path));
    made.map_err(|error| cannot("write", path, &error))
}

fn publish(file: NamedTempFile, path: &Path) -> Result<(), Failure> {
    let published = file
        .as_file()
        .sync_all()
        .and_then(|()| file.persist(path).map_err(|failure| failure.error));
    published.map_err(|error| cannot("write", path, &error))?;
    // Not every system can sync a folder.
    let _ = File::open(path.parent().expect("it is in the folder"))
        .and_then(|folder| folder.sync_all());
    Ok(())
}

fn lock(folder: &Path, budget: &Budget) -> Result<Option<File>, Failure> {
    lock::acquire(folder, Access::Exclusive, &budget.clone().with_time_limit(LOCK_PATIENCE))
        .map_err(|_| {
            Failure::Checkpoint(format!(
                "another search is using {}; wait for it to end, or choose another folder",
                folder.display()
            ))
        })
}

/// A checkpoint folder while a search uses it.
pub(super) struct Journal {
    settings: Checkpoint,
    pub(super) engine: Engine,
    latest: Option<Manifest>,
    saved_at: Instant,
    last_save: Duration,
    pub(super) time_saving: Duration,
    is_leader: bool,
    _lock: Option<File>,
}

impl Journal {
    pub(super) fn open(
        settings: &Checkpoint,
        is_leader: bool,
        budget: &Budget,
    ) -> Result<Self, Failure> {
        let search = settings.search.replace(char::is_control, " ");
        let (folder, path) = (&settings.folder, settings.folder.join(MANIFEST));
        fs::create_dir_all(folder).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory => {
                Failure::Checkpoint(format!("{} is not a folder", folder.display()))
            }
            _ => cannot("make", folder, &error),
        })?;
        let _lock = if is_leader { lock(folder, budget)? } else { None };
        let latest = match fs::read(&path) {
            Ok(bytes) => Some(Manifest::parse(&bytes).map_err(|fault| unusable(&path, &fault))?),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(cannot("read", &path, &error)),
        };
        if let Some(other) = latest.as_ref().filter(|latest| latest.search != search) {
            let (folder, other) = (folder.display(), &other.search);
            return Err(Failure::Checkpoint(format!(
                "{folder} holds another search, `{other}`, and this is `{search}`; choose another folder"
            )));
        }
        let is_stored = |engine: &Engine| {
            latest.as_ref().is_none_or(|latest| latest.engine == engine.to_string())
        };
        let engine = Engine::FASTEST_FIRST
            .into_iter()
            .find(is_stored)
            .ok_or_else(|| unusable(&path, "is of an unknown engine"))?;
        let settings = Checkpoint { search, ..settings.clone() };
        Ok(Journal {
            settings,
            engine,
            latest,
            saved_at: Instant::now(),
            last_save: Duration::ZERO,
            time_saving: Duration::ZERO,
            is_leader,
            _lock,
        })
    }

    /// Fails unless all the workers have found the same in the folder.
    pub(super) fn agree(&self, peers: Option<&dyn Peers>) -> Result<(), Failure> {
        let seen = [self.latest.as_ref().map_or(0, |latest| xxh3_64(latest.text().as_bytes()))];
        match gather(peers, &seen)?.iter().all(|other| *other == seen) {
            true => Ok(()),
            false => Err(Failure::Checkpoint(
                "the workers see different checkpoints; they must share the folder".into(),
            )),
        }
    }

    /// Whether there are parts but no manifest, as after a kill during the first save.
    pub(super) fn is_incomplete(&self) -> bool {
        let mut files = self.settings.folder.read_dir().into_iter().flatten().flatten();
        self.latest.is_none()
            && files.any(|file| file.file_name().to_string_lossy().ends_with(PART_END))
    }

    /// The layers that are stored.
    pub(super) fn counts(&self) -> Option<&[u64]> {
        Some(&self.latest.as_ref()?.counts)
    }

    /// The antipodes, if the stored search is finished.
    pub(super) fn antipodes(&self) -> Option<&[Vec<u8>]> {
        Some(&self.latest.as_ref().filter(|latest| latest.parts.is_empty())?.antipodes)
    }

    fn manifest(&self, layout: u64, counts: &[u64]) -> Manifest {
        let (search, engine) = (self.settings.search.clone(), self.engine.to_string());
        Manifest { search, engine, layout, counts: counts.to_vec(), ..Manifest::default() }
    }

    /// The path of a worker's part, and the seed of its checksums.
    fn part(&self, manifest: &Manifest, rank: usize, workers: usize) -> (PathBuf, u64) {
        let name = format!("depth-{}-part-{}-of-{workers}{PART_END}", manifest.depth(), rank + 1);
        let seed = xxh3_64(format!("{} {:x} {name}", manifest.search, manifest.layout).as_bytes());
        (self.settings.folder.join(name), seed)
    }

    /// Loads what is stored into the engine, and returns its layers. An engine that has overtaken
    /// the stored one starts afresh, and replaces the checkpoint once it is deeper.
    pub(super) fn resume(
        &mut self,
        engine: &mut impl Stepper,
        peers: Option<&dyn Peers>,
        budget: &Budget,
    ) -> Result<Vec<u64>, Failure> {
        let path = self.settings.folder.join(MANIFEST);
        // A folder that cannot be written is better found now than at the first save.
        draft(&path)?;
        let is_own = |latest: &&Manifest| latest.engine == self.engine.to_string();
        let Some(latest) = self.latest.as_ref().filter(is_own) else { return Ok(vec![1]) };
        if latest.layout != engine.layout() {
            return Err(unusable(&path, "numbers the states in another way than this search does"));
        }
        engine.clear();
        for (rank, &seal) in latest.parts.iter().enumerate() {
            let (path, seed) = self.part(latest, rank, latest.parts.len());
            let loaded = part::read(&path, (seed, seal), |tag, words| {
                // Every worker must go on to the layer at which they stop together.
                if peers.is_none() {
                    budget.check()?
                }
                engine.load(tag, words, budget)
            });
            loaded.map_err(|halt| match halt {
                Halt::Stopped(stop) => Failure::Refused(stop.into()),
                Halt::Failed(failure) => failure,
            })?;
        }
        self.saved_at = Instant::now();
        Ok(latest.counts.clone())
    }

    pub(super) fn is_due(&self, peers: Option<&dyn Peers>) -> Result<bool, Failure> {
        let is_due = self.saved_at.elapsed() >= interval(self.settings.every, self.last_save);
        Ok(gather(peers, &[is_due.into()])?[0] == [1])
    }

    pub(super) fn save(
        &mut self,
        engine: &impl Stepper,
        counts: &[u64],
        peers: Option<&dyn Peers>,
    ) -> Result<(), Failure> {
        if counts.len() <= self.latest.as_ref().map_or(1, |latest| latest.counts.len()) {
            return Ok(());
        }
        let (started, mut manifest) = (Instant::now(), self.manifest(engine.layout(), counts));
        let (rank, workers) = peers.map_or((0, 1), |peers| (peers.rank(), peers.count()));
        let (path, seed) = self.part(&manifest, rank, workers);
        let mut part = Part::create(path, seed)?;
        engine.save(&mut part)?;
        let Seal { bytes, checksum } = part.finish()?;
        let seals = gather(peers, &[bytes, checksum])?;
        manifest.parts =
            seals.iter().map(|seal| Seal { bytes: seal[0], checksum: seal[1] }).collect();
        self.replace(manifest)?;
        // No worker starts another part while the leader clears the folder.
        gather(peers, &[])?;
        (self.saved_at, self.last_save) = (Instant::now(), started.elapsed());
        self.time_saving += self.last_save;
        Ok(())
    }

    /// Leaves the result of a finished search, and nothing else.
    pub(super) fn conclude(
        &mut self,
        counts: &[u64],
        antipodes: Vec<Vec<u8>>,
    ) -> Result<(), Failure> {
        self.replace(Manifest { antipodes, ..self.manifest(0, counts) })
    }

    fn replace(&mut self, manifest: Manifest) -> Result<(), Failure> {
        if self.is_leader {
            let workers = manifest.parts.len();
            let parts: Vec<_> =
                (0..workers).map(|rank| self.part(&manifest, rank, workers).0).collect();
            if let Some(unseen) = parts.iter().find(|part| !part.exists()) {
                return Err(Failure::Checkpoint(format!(
                    "{} cannot be seen from here; the workers must share the folder",
                    unseen.display()
                )));
            }
            let path = self.settings.folder.join(MANIFEST);
            let mut file = draft(&path)?;
            file.write_all(manifest.text().as_bytes())
                .map_err(|error| cannot("write", &path, &error))?;
            publish(file, &path)?;
            let is_ours = |name: &str| {
                name.starts_with(DRAFT) || (name.starts_with("depth-") && name.ends_with(PART_END))
            };
            for file in self.settings.folder.read_dir().into_iter().flatten().flatten() {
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
