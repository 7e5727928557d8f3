//! Sockets that report a lost worker, where timely would panic.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use timely::communication::allocator::zero_copy::stream::Stream;

/// Workers send a sign of life every second, whatever they are computing.
const SILENCE: Duration = Duration::from_secs(20);

/// The batches that arrived in a round, or `None` once a worker is lost or the dataflow has ended.
pub(crate) type Round = Option<Vec<Vec<u64>>>;

pub(crate) struct LossMonitor {
    pub(crate) cause: OnceLock<String>,
    pub(crate) is_lost: Arc<AtomicBool>,
    /// Whether the end of a connection is to be expected.
    pub(crate) is_closing: AtomicBool,
    events: Sender<Round>,
}

impl LossMonitor {
    pub(crate) fn new(events: Sender<Round>) -> Self {
        LossMonitor {
            cause: OnceLock::new(),
            is_lost: Arc::default(),
            is_closing: false.into(),
            events,
        }
    }
}

/// Systems differ in what they call it.
pub(crate) fn is_timeout(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut)
}

pub(crate) struct MonitoredSocket {
    socket: TcpStream,
    worker: String,
    monitor: Arc<LossMonitor>,
}

impl MonitoredSocket {
    pub(crate) fn new(
        socket: TcpStream,
        worker: String,
        monitor: Arc<LossMonitor>,
    ) -> io::Result<Self> {
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(SILENCE))?;
        Ok(MonitoredSocket { socket, worker, monitor })
    }

    /// Tells the search, and keeps this thread from going back to timely.
    fn lose(&self, how: impl std::fmt::Display) -> ! {
        self.monitor.cause.get_or_init(|| format!("{} was lost: {how}", self.worker));
        self.monitor.is_lost.store(true, Relaxed);
        let _ = self.monitor.events.send(None);
        loop {
            std::thread::park();
        }
    }

    fn retrying<T>(&self, mut call: impl FnMut(&TcpStream) -> io::Result<T>) -> T {
        loop {
            match call(&self.socket) {
                Ok(value) => return value,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) if is_timeout(&error) => {
                    self.lose(format_args!("it has been silent for {} seconds", SILENCE.as_secs()))
                }
                Err(error) => self.lose(error),
            }
        }
    }
}

impl Read for MonitoredSocket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.retrying(|mut socket| socket.read(buffer)) {
            0 if !self.monitor.is_closing.load(Relaxed) => self.lose("its connection closed"),
            bytes => Ok(bytes),
        }
    }
}

impl Write for MonitoredSocket {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        Ok(self.retrying(|mut socket| socket.write(buffer)))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for MonitoredSocket {
    fn try_clone(&self) -> io::Result<Self> {
        let (worker, monitor) = (self.worker.clone(), self.monitor.clone());
        Ok(MonitoredSocket { socket: self.socket.try_clone()?, worker, monitor })
    }

    fn set_nonblocking(&self, nonblocking: bool) -> io::Result<()> {
        self.socket.set_nonblocking(nonblocking)
    }

    fn shutdown(&self, how: Shutdown) -> io::Result<()> {
        self.retrying(|socket| socket.shutdown(how));
        Ok(())
    }
}
