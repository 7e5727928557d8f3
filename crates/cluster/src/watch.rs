//! Sockets that report a lost worker, where timely would panic.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use timely::communication::allocator::zero_copy::stream::Stream;

use crate::Event;

/// Workers send a sign of life every second, whatever they are computing.
const SILENCE: Duration = Duration::from_secs(20);

pub(crate) struct Watch {
    pub(crate) cause: OnceLock<String>,
    pub(crate) is_lost: Arc<AtomicBool>,
    /// Whether the end of a connection is to be expected.
    pub(crate) is_closing: AtomicBool,
    events: Sender<Event>,
}

impl Watch {
    pub(crate) fn new(events: Sender<Event>) -> Self {
        Watch { cause: OnceLock::new(), is_lost: Arc::default(), is_closing: false.into(), events }
    }
}

pub(crate) struct Watched {
    socket: TcpStream,
    worker: String,
    watch: Arc<Watch>,
}

impl Watched {
    pub(crate) fn new(socket: TcpStream, worker: String, watch: &Arc<Watch>) -> io::Result<Self> {
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(SILENCE))?;
        Ok(Watched { socket, worker, watch: watch.clone() })
    }

    /// Tells the search, and keeps this thread from going back to timely.
    fn lose(&self, how: impl std::fmt::Display) -> ! {
        self.watch.cause.get_or_init(|| format!("{} was lost: {how}", self.worker));
        self.watch.is_lost.store(true, Relaxed);
        let _ = self.watch.events.send(Event::Lost);
        loop {
            std::thread::park();
        }
    }

    fn retrying<T>(&self, mut call: impl FnMut(&TcpStream) -> io::Result<T>) -> T {
        loop {
            match call(&self.socket) {
                Ok(value) => return value,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error)
                    if [ErrorKind::WouldBlock, ErrorKind::TimedOut].contains(&error.kind()) =>
                {
                    self.lose(format_args!("it has been silent for {} seconds", SILENCE.as_secs()))
                }
                Err(error) => self.lose(error),
            }
        }
    }
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.retrying(|mut socket| socket.read(buffer)) {
            0 if !self.watch.is_closing.load(Relaxed) => self.lose("its connection closed"),
            bytes => Ok(bytes),
        }
    }
}

impl Write for Watched {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        Ok(self.retrying(|mut socket| socket.write(buffer)))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Watched {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(Watched {
            socket: self.socket.try_clone()?,
            worker: self.worker.clone(),
            watch: self.watch.clone(),
        })
    }

    fn set_nonblocking(&self, nonblocking: bool) -> io::Result<()> {
        self.socket.set_nonblocking(nonblocking)
    }

    fn shutdown(&self, how: Shutdown) -> io::Result<()> {
        self.retrying(|socket| socket.shutdown(how));
        Ok(())
    }
}
