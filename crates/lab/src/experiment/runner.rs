//! A run: the jobs that have no finished record, and then the tables, the plots and the page.

use std::collections::HashSet;
use std::path::Path;

use antipode_search::Budget;
use serde_json::{Map, Value};

use super::entry::BYTES_PER_JOB;
use super::inputs;
use super::plan::{Experiment, PlannedJob};
use super::results::{Results, Row};
use super::store::{Ending, Index, Store};
use super::study;
use super::workers::{Share, Work, run_all};
use crate::error::{At, Error, Status};
use crate::family::Registry;
use crate::limits::{GRACE, Overtime, format_bytes, format_log10};
use crate::table::{Format, Table};

/// How a run went.
#[non_exhaustive]
pub struct Summary {
    /// The rows of this run.
    pub results: Results,
    /// The number of jobs.
    pub jobs: usize,
    /// The jobs that were not run again, because they had finished.
    pub reused: usize,
    /// The jobs that did not finish, or did not meet their `expect`.
    pub failed: usize,
    /// What went wrong with them.
    pub problems: Vec<String>,
    /// The gravest ending of any job. A counterexample is a result, and counts as done.
    pub status: Status,
}

impl PlannedJob {
    fn work(&self) -> Work<'_> {
        Work { command: &self.entry.command, limits: &self.limits, is_light: self.is_light }
    }
}

impl Experiment {
    /// Runs only the jobs that have each of these: a `KEY=VALUE`, or some text in their command or
    /// title. The others keep their records and their rows.
    pub fn with_filters(mut self, filters: &[String]) -> Result<Self, Error> {
        self.filters = filters.to_vec();
        let has_jobs = self.chosen().next().is_some();
        has_jobs.then_some(self).ok_or_else(|| Error::bad_input("--filter: no job matches"))
    }

    /// Also runs the jobs that have finished before.
    #[must_use]
    pub fn forced(self) -> Self {
        Experiment { is_forced: true, ..self }
    }

    /// Runs only one of `count` shares of the jobs, counted from 1. The shares may run at once, into
    /// one folder.
    pub fn with_shard(self, number: usize, count: usize) -> Result<Self, Error> {
        match (1..=count).contains(&number) {
            true => Ok(Experiment { shard: Some((number - 1, count)), ..self }),
            false => Err(Error::bad_input(format!(
                "--shard: there is no shard {number} of {count}; they count from 1"
            ))),
        }
    }

    /// The number of jobs that a run would take up, finished or not.
    pub fn job_count(&self) -> usize {
        self.chosen().count()
    }

    fn chosen(&self) -> impl Iterator<Item = &PlannedJob> {
        let ((own, shards), mut numbers) =
            (self.shard.unwrap_or((0, 1)), std::collections::HashMap::new());
        // Jobs that share a record go to one shard.
        self.jobs.iter().filter(|job| job.entry.matches(&self.filters)).filter(move |job| {
            let next = numbers.len();
            *numbers.entry(job.entry.file_name(0)).or_insert(next) % shards == own
        })
    }

    fn whole(&self, threads: usize, budget: &Budget) -> Share {
        let memory = budget.less(self.jobs.len() as u64 * BYTES_PER_JOB).memory().max(1);
        Share { threads: threads.max(1), memory }
    }

    /// The repeats of a job that are still to run.
    fn due(&self, job: &PlannedJob, store: &Store) -> Result<Vec<u32>, Error> {
        let is_due = |repeat| {
            Ok((self.is_forced || !store.has_finished(&job.entry, repeat)?).then_some(repeat))
        };
        (0..job.entry.runs()).filter_map(|repeat| is_due(repeat).transpose()).collect()
    }

    /// What [`Experiment::run`] would do, with each job's estimate. Nothing is written.
    pub fn dry_run(&self, folder: &Path, threads: usize, budget: &Budget) -> Result<Table, Error> {
        let (store, mut rows) = (Store::at(folder, budget), Vec::new());
        for job in self.chosen() {
            budget.check()?;
            let share = job.work().share(self.whole(threads, budget));
            let estimate =
                job.task.estimate(&self.registry, &budget.clone().with_memory(share.memory));
            let earlier = store.record(&job.entry, 0).ok().flatten().map(|record| record.seconds);
            let cells: [(&str, Value); 8] = [
                ("command", shell_words::join(&job.entry.command).into()),
                ("runs", self.due(job, &store)?.len().into()),
                ("threads", share.threads.into()),
                ("memory_limit", format_bytes(share.memory as f64).into()),
                ("states", estimate.log10_states.map(format_log10).into()),
                ("memory", estimate.memory.into()),
                ("fits", estimate.fits.into()),
                ("earlier_seconds", earlier.into()),
            ];
            rows.push(
                cells
                    .map(|(name, value)| (name.to_owned(), value))
                    .into_iter()
                    .collect::<Map<_, _>>(),
            );
        }
        Ok(Table::new(rows.iter().take(1).flat_map(Map::keys).cloned().collect(), rows))
    }

    /// Runs every job that has no finished record, and writes records, tables, plots and the page
    /// into `folder`. If another run holds the folder, this one says so and waits.
    ///
    /// `program` is a binary that takes the command line with the same registry. The jobs share `threads` and the memory of `budget`,
    /// and stop when it does.
    pub fn run(
        &self,
        folder: &Path,
        program: &Path,
        threads: usize,
        budget: &Budget,
    ) -> Result<Summary, Error> {
        let (name, description) = (self.name.clone(), self.description.clone());
        let index = Index {
            name,
            description,
            jobs: self.jobs.iter().map(|job| job.entry.clone()).collect(),
        };
        let store = Store::create(folder, &index, self.shard.is_some(), budget)?;
        let mut overtime = Overtime::default();
        let (mut runs, mut reused, mut seen) = (Vec::new(), 0, HashSet::new());
        for job in self.chosen() {
            overtime.check(budget)?;
            let due = self.due(job, &store)?;
            reused += usize::from(due.is_empty());
            // Jobs that differ only in title or `expect` share their records.
            runs.extend(
                due.into_iter()
                    .filter(|&repeat| seen.insert(job.entry.file_name(repeat)))
                    .map(|repeat| (job, repeat)),
            );
        }
        let (work, mut fresh) = (
            runs.iter().map(|(job, _)| job.work()).collect::<Vec<_>>(),
            std::collections::HashMap::new(),
        );
        run_all(&work, program, self.whole(threads, budget), budget, |number, mut record| {
            let (job, repeat) = runs[number];
            if inputs::have_changed(&job.entry.inputs) {
                record.result.clear();
                (record.ending, record.problem) = (
                    Ending::Stopped,
                    Some("a file that it names has changed during the run; run it again".into()),
                );
            }
            store.save(&job.entry, repeat, &record)?;
            fresh.insert(job.entry.file_name(repeat), record.unless_finished());
            Ok(())
        })?;

        // An older record of a forced job stays in the folder, but this run's row is this run's.
        let row = |job: &PlannedJob| {
            let record = |repeat| match (
                seen.contains(&job.entry.file_name(repeat)),
                fresh.get(&job.entry.file_name(repeat)),
            ) {
                (true, None) => Ok(None),
                (_, Some(Some(unfinished))) => Ok(Some(unfinished.clone())),
                _ => store.record(&job.entry, repeat),
            };
            Ok(Row::new(
                &job.entry,
                (0..job.entry.runs()).map(record).collect::<Result<_, Error>>()?,
            ))
        };
        // After a limit, the tables are made only if that is quick. The records are safe already.
        let finishing =
            &budget.check().map_or_else(|_| budget.with_grace(GRACE), |()| budget.clone());
        let in_time = self.chosen().take_while(|_| finishing.check().is_ok());
        let rows: Vec<Row> = in_time.map(row).collect::<Result<_, Error>>()?;
        let is_unfinished = |job: &&PlannedJob| {
            let mut names = (0..job.entry.runs()).map(|repeat| job.entry.file_name(repeat));
            names.any(|name| seen.contains(&name) && !matches!(fresh.get(&name), Some(None)))
        };
        let unread = self.chosen().skip(rows.len()).filter(is_unfinished).count();
        let unwritten = match write_reports(
            &self.registry,
            &store,
            folder,
            &finishing.less(self.jobs.len() as u64 * BYTES_PER_JOB),
        ) {
            Err(error) if error.status() == Status::Stopped => Some(error),
            written => written.map(|()| None)?,
        };
        let is_late = unwritten.is_some() && finishing.check().is_err();
        let is_cut = is_late || rows.iter().any(|row| row.status == Status::Stopped);
        let stop = budget.check().err().filter(|_| is_cut).map(Error::from);
        let unwritten = match is_late {
            true => Some(Error::limit("the tables are not up to date; the same run finishes them")),
            false => unwritten,
        };
        let problems = rows
            .iter()
            .filter_map(Row::complaint)
            .chain(stop.into_iter().chain(unwritten).map(|e| e.to_string()));
        let statuses = rows.iter().map(|row| row.status).chain(is_late.then_some(Status::Stopped));
        Ok(Summary {
            jobs: self.job_count(),
            reused,
            failed: unread + rows.iter().filter(|row| row.status != Status::Done).count(),
            problems: problems.collect(),
            status: statuses.max().unwrap_or(Status::Done),
            results: Results {
                name: index.name,
                description: index.description,
                rows,
                store: Store::at(folder, budget),
            },
        })
    }
}

fn write_reports(
    registry: &Registry,
    store: &Store,
    folder: &Path,
    budget: &Budget,
) -> Result<(), Error> {
    // The last shard to take its turn sees the records of all the others.
    let _turn = store.take_turn(budget)?;
    let results = Results::open(folder, budget).at("the tables are not up to date")?;
    store.save_text("tables.md", &results.markdown())?;
    store.save_text("jobs.csv", &results.table().render(Format::Csv))?;
    let study = results.study(registry, budget).at("report.html is not up to date")?;
    store.save_text("report.html", &study::page(registry, &study, budget))?;
    store.save_plots(&antipode_report::plots(&study))
}
