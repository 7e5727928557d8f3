//! Connecting every two workers, once each has shown that it runs the same search.
//!
//! A worker calls those before it in the list, and is called by those after. Each side sends one
//! line: a fixed word, its version, its number, the number of workers, and the search.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use antipode_search::Budget;

use crate::Error;

const FIRST_WORD: &str = "antipode-worker";
const PATIENCE: Duration = Duration::from_secs(120);
/// For one attempt to connect, or for a caller's greeting.
const ATTEMPT: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(5);
const MAX_GREETING: usize = 1 << 16;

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
        socket
            .set_nonblocking(false)
            .and_then(|()| socket.set_read_timeout(Some(20 * PAUSE)))
            .ok()?;
        let (mut line, mut byte) = (Vec::new(), [0]);
        while byte != *b"\n" {
            match socket.read_exact(&mut byte) {
                _ if line.len() > MAX_GREETING || !goes_on() => return None,
                Ok(()) => line.push(byte[0]),
                Err(error)
                    if [io::ErrorKind::WouldBlock, io::ErrorKind::TimedOut]
                        .contains(&error.kind()) => {}
                Err(_) => return None,
            }
        }
        let line = String::from_utf8_lossy(&line[..line.len() - 1]).replace(char::is_control, " ");
        let [FIRST_WORD, version, rank, count, search] =
            line.splitn(5, ' ').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        Some(Greeting {
            version: version.into(),
            rank: rank.parse().ok()?,
            count: count.parse().ok()?,
            search: search.into(),
        })
    }

    fn accept(&self, other: &Greeting, who: &str, has_its_number: bool) -> Result<(), Error> {
        let cause = if other.version != self.version {
            format!("runs Antipode {}, and this is {}", other.version, self.version)
        } else if other.search != self.search {
            format!("runs another search, `{}`, and this is `{}`", other.search, self.search)
        } else if other.count != self.count || !has_its_number {
            format!(
                "takes itself for worker {} of {}; give every worker the same list of hosts",
                other.rank, other.count
            )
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
pub(crate) fn meet(
    listener: &TcpListener,
    addresses: &[String],
    rank: usize,
    search: &str,
    budget: &Budget,
) -> Result<Vec<Option<TcpStream>>, Error> {
    let version = format!(
        "{}{}",
        env!("CARGO_PKG_VERSION"),
        if cfg!(target_endian = "big") { "-big-endian" } else { "" }
    );
    let own = Greeting {
        version,
        rank,
        count: addresses.len(),
        search: search.replace(char::is_control, " "),
    };
    let (started, mut sockets) =
        (Instant::now(), addresses.iter().map(|_| None).collect::<Vec<_>>());
    let goes_on = || started.elapsed() < PATIENCE && budget.check().is_ok();
    let pause = |worker: usize, trouble: String| {
        budget.check().map_err(Error::Stopped)?;
        budget.report(worker as u64, Some(addresses.len() as u64), "workers", None);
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
    listener
        .set_nonblocking(true)
        .map_err(|error| Error::Network(format!("cannot listen: {error}")))?;
    while let Some(missing) = (rank + 1..addresses.len()).find(|&worker| sockets[worker].is_none())
    {
        let called = Instant::now();
        let heard = |(socket, from)| {
            Some((Greeting::hear(&socket, || called.elapsed() < ATTEMPT)?, socket, from))
        };
        match listener
            .accept()
            .ok()
            .and_then(heard)
            .filter(|(_, socket, _)| own.send(socket).is_ok())
        {
            Some((other, socket, from)) => {
                let is_awaited =
                    other.rank > rank && sockets.get(other.rank).is_some_and(Option::is_none);
                own.accept(&other, &format!("the worker at {}", from.ip()), is_awaited)?;
                sockets[other.rank] = Some(socket);
            }
            None => pause(missing, String::new())?,
        }
    }
    Ok(sockets)
}
