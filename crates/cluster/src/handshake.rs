//! Connecting every two workers, once each has shown that it runs the same search.
//!
//! A worker calls those before it in the list, and is called by those after. Each side sends one
//! line: a fixed word, its version, its number, the number of workers, and the search.

use std::fmt;
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use antipode_search::{Budget, Stop};

use crate::monitor::is_timeout;

const FIRST_WORD: &str = "antipode-worker";
const PATIENCE: Duration = Duration::from_secs(120);
/// For one attempt to connect, or for a caller's greeting.
const ATTEMPT: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(5);
const MAX_GREETING: usize = 1 << 16;

/// Why the workers did not get together.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// One runs another version, or another search.
    Mismatch(String),
    /// One could not be reached.
    Network(String),
    /// The budget ended first.
    Stopped(Stop),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Mismatch(cause) | Error::Network(cause) => f.write_str(cause),
            Error::Stopped(stop) => stop.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

struct Greeting {
    /// With the byte order, since blocks are sent as they lie in memory.
    version: String,
    rank: usize,
    count: usize,
    search: String,
}

pub(crate) fn name(addresses: &[String], worker: usize) -> String {
    format!("worker {worker} at {}", addresses[worker])
}

impl Greeting {
    fn send(&self, mut socket: &TcpStream) -> io::Result<()> {
        let Greeting { version, rank, count, search } = self;
        socket.write_all(format!("{FIRST_WORD} {version} {rank} {count} {search}\n").as_bytes())
    }

    /// A byte at a time, since what follows is timely's. `None` if it is no worker that speaks.
    fn hear(mut socket: &TcpStream, goes_on: impl Fn() -> bool) -> Option<Self> {
        socket.set_nonblocking(false).ok()?;
        socket.set_read_timeout(Some(20 * PAUSE)).ok()?;
        let (mut line, mut byte) = (Vec::new(), [0]);
        while byte != *b"\n" {
            match socket.read_exact(&mut byte) {
                _ if line.len() > MAX_GREETING || !goes_on() => return None,
                Ok(()) => line.push(byte[0]),
                Err(error) if is_timeout(&error) => {}
                Err(_) => return None,
            }
        }
        let line = String::from_utf8_lossy(&line[..line.len() - 1]).replace(char::is_control, " ");
        let words: Vec<_> = line.splitn(5, ' ').collect();
        let [FIRST_WORD, version, rank, count, search] = words[..] else { return None };
        let (rank, count) = (rank.parse().ok()?, count.parse().ok()?);
        Some(Greeting { version: version.into(), rank, count, search: search.into() })
    }

    fn accept(&self, other: &Greeting, who: &str, has_its_number: bool) -> Result<(), Error> {
        let cause = if other.version != self.version {
            format!("runs Antipode {}, and this is {}", other.version, self.version)
        } else if other.search != self.search {
            format!("runs another search, `{}`, and this is `{}`", other.search, self.search)
        } else if other.count != self.count || !has_its_number {
            let advice = "give every worker the same list of hosts";
            format!("takes itself for worker {} of {}; {advice}", other.rank, other.count)
        } else {
            return Ok(());
        };
        Err(Error::Mismatch(format!("refused {who}: it {cause}")))
    }
}

fn call(address: &str) -> io::Result<TcpStream> {
    let mut outcome = Err(io::Error::other("the name has no address"));
    for address in address.to_socket_addrs()? {
        outcome = outcome.or_else(|_| TcpStream::connect_timeout(&address, ATTEMPT));
    }
    outcome
}

/// A socket to each other worker.
pub(crate) fn connect(
    listener: &TcpListener,
    addresses: &[String],
    rank: usize,
    search: &str,
    budget: &Budget,
) -> Result<Vec<Option<TcpStream>>, Error> {
    let byte_order = if cfg!(target_endian = "big") { "-big-endian" } else { "" };
    let version = format!("{}{byte_order}", env!("CARGO_PKG_VERSION"));
    let (count, started) = (addresses.len(), Instant::now());
    let own = Greeting { version, rank, count, search: search.replace(char::is_control, " ") };
    let mut sockets: Vec<_> = addresses.iter().map(|_| None).collect();
    let goes_on = || started.elapsed() < PATIENCE && budget.check().is_ok();
    let pause = |worker: usize, trouble: String| {
        budget.check().map_err(Error::Stopped)?;
        budget.report(worker as u64, Some(count as u64), "workers", None);
        std::thread::sleep(PAUSE);
        let (name, seconds) = (name(addresses, worker), PATIENCE.as_secs());
        (started.elapsed() < PATIENCE).then_some(()).ok_or_else(|| {
            Error::Network(format!("{name} did not come within {seconds} seconds{trouble}"))
        })
    };
    for worker in 0..rank {
        while sockets[worker].is_none() {
            let greeted =
                call(&addresses[worker]).and_then(|socket| own.send(&socket).map(|()| socket));
            match greeted.map(|socket| (Greeting::hear(&socket, goes_on), socket)) {
                Ok((Some(other), socket)) => {
                    own.accept(&other, &name(addresses, worker), other.rank == worker)?;
                    sockets[worker] = Some(socket);
                }
                Ok((None, _)) => pause(worker, ": what listens there is no worker".into())?,
                Err(error) => pause(worker, format!(": {error}"))?,
            }
        }
    }
    let listening = listener.set_nonblocking(true);
    listening.map_err(|error| Error::Network(format!("cannot listen: {error}")))?;
    while let Some(missing) = (rank + 1..count).find(|&worker| sockets[worker].is_none()) {
        let called = Instant::now();
        if let Ok((socket, from)) = listener.accept()
            && let Some(other) = Greeting::hear(&socket, || called.elapsed() < ATTEMPT)
            && own.send(&socket).is_ok()
        {
            let is_awaited =
                (rank + 1..count).contains(&other.rank) && sockets[other.rank].is_none();
            own.accept(&other, &format!("the worker at {}", from.ip()), is_awaited)?;
            sockets[other.rank] = Some(socket);
        } else {
            pause(missing, String::new())?;
        }
    }
    Ok(sockets)
}
