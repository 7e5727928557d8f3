//! The dataflow: one exchange, whose timestamps are the rounds.
//!
//! It has a thread of its own, so that it sends and answers while the search computes.

use std::collections::HashMap;
use std::io;
use std::sync::mpsc::{Receiver, Sender, TryRecvError};
use std::thread::Thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::{Allocator, Hooks};
use timely::dataflow::InputHandleVec;
use timely::dataflow::channels::pact::Exchange;
use timely::dataflow::operators::generic::operator::Operator;
use timely::worker::{Config, ProgressMode, Worker};

use crate::monitor::{MonitoredSocket, Round};

const HEARTBEAT: Duration = Duration::from_secs(1);

/// What is sent in a round, each with the worker that it is for.
pub(crate) type Batches = Vec<(usize, Vec<u64>)>;

/// Words that are copied as bytes, not one by one.
#[derive(Clone)]
struct Words(Vec<u64>);

impl Serialize for Words {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(&self.0))
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Bytes;
        impl serde::de::Visitor<'_> for Bytes {
            type Value = Words;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("bytes")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Words, E> {
                let words = bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes);
                Ok(Words(words.collect()))
            }
        }
        deserializer.deserialize_bytes(Bytes)
    }
}

/// The worker that it is for, its round, and a batch; without one it is a sign of life.
type Message = (u64, u64, Option<Words>);

pub(crate) fn start(
    sockets: Vec<Option<MonitoredSocket>>,
    rank: usize,
    outbox: Receiver<Option<Batches>>,
    events: Sender<Round>,
) -> io::Result<Thread> {
    let hooks = Hooks::default();
    let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), hooks.spill.clone());
    let (mut builders, guard) = initialize_networking_from_sockets(local, sockets, rank, 1, hooks)?;
    let builder = builders.remove(0);
    let thread = std::thread::Builder::new().name("dataflow".into()).spawn(move || {
        let _closed = Closed(events.clone());
        let config = Config::default().progress_mode(ProgressMode::Eager).idle_spin(Duration::ZERO);
        let worker = Worker::new(config, Allocator::Tcp(builder.build()), Some(Instant::now()));
        serve(worker, &outbox, events);
        drop(guard);
    })?;
    Ok(thread.thread().clone())
}

/// Tells the search that the dataflow has ended, in whatever way.
struct Closed(Sender<Round>);

impl Drop for Closed {
    fn drop(&mut self) {
        let _ = self.0.send(None);
    }
}

fn serve(mut worker: Worker, outbox: &Receiver<Option<Batches>>, events: Sender<Round>) {
    let mut input = InputHandleVec::<u64, Message>::new();
    worker.dataflow(|scope| {
        let (mut arrived, mut next) = (HashMap::<u64, Vec<Vec<u64>>>::new(), 0);
        let route = Exchange::new(|message: &Message| message.0);
        input.to_stream(scope).sink(route, "rounds", move |(input, frontier)| {
            input.for_each(|_, messages| {
                for (_, round, words) in messages.drain(..) {
                    if let Some(Words(words)) = words {
                        arrived.entry(round).or_default().push(words);
                    }
                }
            });
            while frontier.frontier().first().is_some_and(|&open| next < open) {
                let _ = events.send(Some(arrived.remove(&next).unwrap_or_default()));
                next += 1;
            }
        });
    });
    let mut beaten = Instant::now();
    loop {
        let round = *input.time();
        match outbox.try_recv() {
            Ok(Some(batches)) => {
                for (to, words) in batches {
                    input.send((to as u64, round, Some(Words(words))));
                }
                input.advance_to(round + 1);
                worker.step();
            }
            Ok(None) => break,
            Err(TryRecvError::Empty) if beaten.elapsed() >= HEARTBEAT => {
                (0..worker.peers()).for_each(|to| input.send((to as u64, round, None)));
                input.flush();
                beaten = Instant::now();
            }
            Err(TryRecvError::Empty) => _ = worker.step_or_park(Some(HEARTBEAT)),
            // The search has gone without a word. Falling silent tells the others.
            Err(TryRecvError::Disconnected) => loop {
                std::thread::park();
            },
        }
    }
    input.close();
    while worker.step_or_park(Some(HEARTBEAT)) {}
}
