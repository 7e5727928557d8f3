//! Several processes or machines as the [`Peers`] of one search.
//!
//! [Timely dataflow](timely) carries the batches and tells when a round is over. This crate only
//! introduces the workers to one another, and notices when one is lost. Nothing is encrypted or
//! authenticated, so the network must be trusted.
//!
//! ```
//! use std::net::TcpListener;
//!
//! use antipode_cluster::Cluster;
//! use antipode_search::{Budget, bfs::Peers};
//!
//! let listeners = [0, 1].map(|_| TcpListener::bind("127.0.0.1:0").unwrap());
//! let addresses = listeners.each_ref().map(|listener| listener.local_addr().unwrap().to_string());
//! std::thread::scope(|scope| {
//!     for (rank, listener) in listeners.into_iter().enumerate() {
//!         let addresses = &addresses;
//!         scope.spawn(move || {
//!             let cluster = Cluster::join(listener, addresses, rank, "a greeting", &Budget::unlimited()).unwrap();
//!             cluster.post(vec![(1 - rank, vec![rank as u64])]);
//!             assert_eq!(cluster.collect().unwrap(), [[1 - rank as u64]]);
//!             cluster.leave();
//!         });
//!     }
//! });
//! ```

mod dataflow;
mod handshake;
mod monitor;

use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::Thread;
use std::time::Duration;

use antipode_search::Budget;
use antipode_search::bfs::Peers;

use dataflow::Batches;
pub use handshake::Error;
use monitor::{LossMonitor, MonitoredSocket, Round};

/// How long a worker that is done waits for the others to hear of it.
const LEAVING_TIME: Duration = Duration::from_secs(5);

/// One worker's connections. After a loss, their threads stay idle until the process ends.
pub struct Cluster {
    rank: usize,
    count: usize,
    /// Each round, and `None` at the end.
    outbox: Sender<Option<Batches>>,
    events: Receiver<Round>,
    dataflow: Thread,
    monitor: Arc<LossMonitor>,
}

impl Cluster {
    /// Waits up to two minutes for the other workers. `addresses` has `host:port` for each of them and
    /// for this one, which listens on `listener`. All must give the same `search`.
    pub fn join(
        listener: TcpListener,
        addresses: &[String],
        rank: usize,
        search: &str,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let sockets = handshake::connect(&listener, addresses, rank, search, budget)?;
        let ((outbox, rounds), (tell, events)) = (channel(), channel());
        let monitor = Arc::new(LossMonitor::new(tell.clone()));
        let monitored = |(worker, socket): (usize, Option<_>)| {
            let name = handshake::name(addresses, worker);
            socket.map(|socket| MonitoredSocket::new(socket, name, monitor.clone())).transpose()
        };
        let sockets = sockets.into_iter().enumerate().map(monitored).collect::<Result<_, _>>();
        let dataflow = sockets.and_then(|sockets| dataflow::start(sockets, rank, rounds, tell));
        let dataflow = dataflow
            .map_err(|error| Error::Network(format!("cannot use the connections: {error}")))?;
        Ok(Cluster { rank, count: addresses.len(), outbox, events, dataflow, monitor })
    }

    /// A flag that is raised when a worker is lost, to end work that no longer has a use.
    pub fn loss_flag(&self) -> Arc<AtomicBool> {
        self.monitor.is_lost.clone()
    }

    /// Which worker was lost and how, if one was.
    pub fn loss(&self) -> Option<String> {
        self.monitor.cause.get().cloned()
    }

    /// Leaves together with the others. A worker that goes without this counts as lost.
    pub fn leave(self) {
        // No other worker closes before it has this last round.
        self.monitor.is_closing.store(true, Relaxed);
        self.post(Vec::new());
        if self.loss().is_none() && matches!(self.events.recv_timeout(LEAVING_TIME), Ok(Some(_))) {
            self.send(None);
            let _ = self.events.recv_timeout(LEAVING_TIME);
        }
    }

    fn send(&self, round: Option<Batches>) {
        // If the dataflow is gone, the next `collect` says so.
        let _ = self.outbox.send(round);
        self.dataflow.unpark();
    }
}

impl Peers for Cluster {
    fn rank(&self) -> usize {
        self.rank
    }

    fn count(&self) -> usize {
        self.count
    }

    fn post(&self, batches: Batches) {
        self.send(Some(batches));
    }

    fn collect(&self) -> Result<Vec<Vec<u64>>, String> {
        let round = if self.loss().is_none() { self.events.recv().ok().flatten() } else { None };
        round.ok_or_else(|| self.loss().unwrap_or("the link to the other workers failed".into()))
    }
}
