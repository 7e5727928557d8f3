//! The other processes of a search: started here, or by hand on the hosts of a list.
//!
//! A local worker prints the address at which it listens, and is then sent those of all the others.

use std::io::{BufRead, IsTerminal, Read, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use antipode_cluster::Cluster;
use antipode_search::Budget;
use antipode_system::{OnDrop, Process};

use crate::error::{Cause, Error, Place, Status, printable};
use crate::limits::resident;
use crate::text::Text;

const MAX_WORKERS: u16 = 1024;
const NOT_BY_HAND: &str = "--rank is for --hosts; --processes starts its own workers";
const FIRST_PORT: usize = 7411;

/// The processes among which `bfs` shares a search. Those on this machine are copies of the running
/// program, which must therefore take the command line.
#[derive(clap::Args, Clone, Debug)]
#[non_exhaustive]
pub struct Workers {
    /// Share the search among this many processes on this machine; the limits are those of each
    #[arg(long, value_name = "N", group = "workers", help_heading = "Several machines", value_parser = clap::value_parser!(u16).range(1..=i64::from(MAX_WORKERS)))]
    pub processes: Option<u16>,
    /// Share it among the HOST:PORT lines of this file; run the same command for each line
    #[arg(long, value_name = "FILE", group = "workers", help_heading = "Several machines")]
    pub hosts: Option<PathBuf>,
    /// The line that this worker is, from 0 [default: the first at which it can listen]
    #[arg(long, value_name = "I", requires = "workers", help_heading = "Several machines")]
    pub rank: Option<usize>,
}

/// Who takes part, once the options have been checked.
pub(super) enum Team {
    Leading(usize),
    Following(usize),
    Listed(Vec<String>, Option<usize>),
}

/// The processes that this one started. They end when this is dropped.
#[derive(Default)]
pub(super) struct Followers(Vec<Process>);

impl Drop for Followers {
    fn drop(&mut self) {
        // All at once, since each may take a while to give back its memory.
        self.0.iter_mut().for_each(|child| _ = child.kill());
    }
}

impl Followers {
    /// Whether one has ended by itself, refused or stopped.
    pub(super) fn met_a_limit(&mut self) -> bool {
        let stopped = Some(Status::Stopped as i32);
        self.0.iter_mut().any(|child| child.wait().is_ok_and(|exit| exit.code() == stopped))
    }

    /// Ends them, and returns what one that failed by itself had to say.
    pub(super) fn last_words(&mut self) -> Option<String> {
        // One that has dropped its connections is about to say why.
        std::thread::sleep(std::time::Duration::from_millis(100));
        self.0.iter_mut().for_each(|child| _ = child.kill());
        let said = |child: &mut Process| {
            let mut text = String::new();
            child.take_errors()?.take(4096).read_to_string(&mut text).ok()?;
            Some(printable(text.lines().last()?.strip_prefix("antipode: ")?))
                .filter(|text| !text.contains(" was lost: "))
        };
        self.0.iter_mut().find_map(said)
    }
}

/// A host without a port gets the next one that its earlier lines have not taken.
fn read_hosts(path: &Path, budget: &Budget) -> Result<Vec<String>, Error> {
    let (Text { text, origin }, mut addresses) = (Text::read(path, budget)?, Vec::<String>::new());
    for (line, number) in text.lines().zip(1..) {
        let line = line.split('#').next().unwrap_or_default().trim().to_lowercase();
        if line.is_empty() {
            continue;
        }
        let fault = |cause: String| {
            Err(Error::bad_input(printable(&cause)).at(Place::Line(number)).at(&origin))
        };
        let (host, port) = match line.rsplit_once(':').filter(|_| !line.ends_with(']')) {
            Some((host, port)) => (
                host.trim(),
                port.trim().parse::<u16>().ok().filter(|&port| port > 0).map(usize::from),
            ),
            None => (
                &line[..],
                (FIRST_PORT..).find(|port| !addresses.contains(&format!("{line}:{port}"))),
            ),
        };
        let is_name = !host.is_empty()
            && host.chars().all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c));
        let is_bracketed = host
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']')?.parse::<std::net::Ipv6Addr>().ok())
            .is_some();
        match port.filter(|_| is_name || is_bracketed).map(|port| format!("{host}:{port}")) {
            None => {
                return fault(format!(
                    "expected one HOST or HOST:PORT, such as node1:7411 or [::1]:7411, but found `{line}`"
                ));
            }
            Some(address) if addresses.contains(&address) => {
                return fault(format!("{address} is listed twice"));
            }
            Some(_) if addresses.len() == usize::from(MAX_WORKERS) => {
                return fault(format!("there are more than {MAX_WORKERS} hosts"));
            }
            Some(address) => addresses.push(address),
        }
    }
    (!addresses.is_empty())
        .then_some(addresses)
        .ok_or_else(|| Error::bad_input("it lists no host").at(origin))
}

impl Workers {
    /// `None` for a search that is not shared.
    pub(super) fn team(&self, budget: &Budget) -> Result<Option<Team>, Error> {
        let hosts = self.hosts.as_deref().map(|path| read_hosts(path, budget)).transpose()?;
        let count = hosts.as_ref().map_or(self.processes.unwrap_or(1).into(), Vec::len);
        if let Some(rank) = self.rank.filter(|&rank| rank >= count) {
            let cause = format!("the workers are 0 to {}, not {rank}", count - 1);
            return Err(Error::bad_input(cause).at("--rank"));
        }
        Ok((count > 1).then_some(match (hosts, self.rank) {
            (Some(hosts), rank) => Team::Listed(hosts, rank),
            (None, Some(rank @ 1..)) => Team::Following(rank),
            (None, _) => Team::Leading(count),
        }))
    }
}

fn loopback() -> Result<(TcpListener, String), Error> {
    let listener = TcpListener::bind("127.0.0.1:0")
        .and_then(|listener| Ok((listener.local_addr()?, listener)));
    listener
        .map(|(address, listener)| (listener, address.to_string()))
        .map_err(|error| Error::machine("listen on loopback", error))
}

impl Team {
    pub(super) fn count(&self) -> usize {
        match self {
            Team::Leading(count) => *count,
            Team::Following(_) => 1,
            Team::Listed(hosts, _) => hosts.len(),
        }
    }

    /// Gets together with the others. `arguments` repeat the task, for processes that are started
    /// here as copies of this program.
    pub(super) fn join(
        &self,
        search: &str,
        arguments: &[std::ffi::OsString],
        budget: &Budget,
    ) -> Result<(Cluster, Followers), Error> {
        let mut followers = Followers::default();
        let (listener, addresses, rank) = match self {
            Team::Leading(count) => {
                let (listener, own) = loopback()?;
                (listener, followers.start(own, *count, arguments, budget)?, 0)
            }
            Team::Following(_) if std::io::stdin().is_terminal() => {
                return Err(Error::bad_input(NOT_BY_HAND));
            }
            Team::Following(rank) => {
                let ((listener, own), mut line) = (loopback()?, String::new());
                writeln!(std::io::stdout(), "{own}")
                    .and_then(|()| std::io::stdin().read_line(&mut line))
                    .map_err(|error| Error::machine("reach the first worker", error))?;
                let addresses: Vec<String> = line.split_whitespace().map(str::to_owned).collect();
                if addresses.get(*rank) != Some(&own) {
                    return Err(Error::bad_input(NOT_BY_HAND));
                }
                (listener, addresses, *rank)
            }
            Team::Listed(hosts, Some(rank)) => {
                let listener = TcpListener::bind(&hosts[*rank]).map_err(|error| {
                    Error::machine(&format!("listen at {}", hosts[*rank]), error)
                })?;
                (listener, hosts.clone(), *rank)
            }
            Team::Listed(hosts, None) => {
                let free = hosts.iter().enumerate().find_map(|(rank, host)| {
                    Some((TcpListener::bind(host).ok()?, hosts.clone(), rank))
                });
                free.ok_or_else(|| {
                    Error::bad_input("no line is a free address of this machine").at("--hosts")
                })?
            }
        };
        let cluster = Cluster::join(listener, &addresses, rank, search, budget).map_err(
            |error| match error {
                antipode_cluster::Error::Mismatch(cause) => Error::bad_input(cause),
                antipode_cluster::Error::Stopped(stop) => stop.into(),
                other => Cause::Machine(other.to_string()).into(),
            },
        )?;
        Ok((cluster, followers))
    }
}

impl Followers {
    /// Returns the addresses of all the workers.
    fn start(
        &mut self,
        own: String,
        count: usize,
        arguments: &[std::ffi::OsString],
        budget: &Budget,
    ) -> Result<Vec<String>, Error> {
        let program = antipode_system::this_program()
            .map_err(|error| Error::machine("find this program", error))?;
        for rank in 1..count {
            let mut command = Command::new(&program);
            let (threads, memory) = (rayon::current_num_threads(), resident(budget.memory()));
            command
                .args(antipode_system::leading_words(&program))
                .args(arguments)
                .args([format!("--processes={count}"), format!("--rank={rank}")]);
            command.args([format!("--threads={threads}"), format!("--memory={memory}")]);
            let seconds = budget.time_left().map(|left| left.as_secs_f64());
            command.args(seconds.map(|seconds| format!("--time-limit={seconds}")));
            let child = Process::start(&mut command, Stdio::piped(), OnDrop::Kill);
            self.0.push(child.map_err(|error| Error::machine("start a worker", error))?);
        }
        let heard = |child: &mut Process| {
            let mut line = String::new();
            child.take_output().read_line(&mut line).ok()?;
            line.trim().parse::<std::net::SocketAddr>().ok().map(|address| address.to_string())
        };
        let Some(addresses) =
            [Some(own)].into_iter().chain(self.0.iter_mut().map(heard)).collect::<Option<Vec<_>>>()
        else {
            budget.check()?;
            let cause = self.last_words().unwrap_or_else(|| "it ended at once".into());
            return Err(Error::machine("start a worker", cause));
        };
        for mut input in self.0.iter_mut().filter_map(Process::take_input) {
            writeln!(input, "{}", addresses.join(" "))
                .map_err(|error| Error::machine("start a worker", error))?;
        }
        Ok(addresses)
    }
}
