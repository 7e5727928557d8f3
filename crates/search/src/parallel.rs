//! Work on several threads. It is compiled once, where a parallel iterator is compiled for each use.

use std::iter::{FromFn, from_fn};
use std::sync::{Mutex, MutexGuard};

/// The tasks that are left. Every thread takes from the same ones.
pub(crate) type Queue<'a, Task> = FromFn<&'a dyn Fn() -> Option<Task>>;

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no holder panics")
}

/// Calls `work` with each number below `count`, on this thread and those of the current pool.
pub(crate) fn on_threads(count: usize, work: &(dyn Fn(usize) + Sync)) {
    match count {
        0 | 1 => (0..count).for_each(work),
        _ => rayon::in_place_scope(|scope| {
            (1..count).for_each(|thread| scope.spawn(move |_| work(thread)));
            work(0);
        }),
    }
}

/// Shares tasks among a thread for each of `buffers`. A failure leaves no tasks for the others.
pub(crate) fn share<Task, Buffers: Send, Error: Send>(
    buffers: &mut [Buffers],
    tasks: impl Iterator<Item = Task> + Send,
    work: impl Fn(&mut Buffers, Queue<'_, Task>) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let (count, buffers) = (buffers.len(), Mutex::new(buffers.iter_mut()));
    let queue = Mutex::new(Ok(tasks));
    on_threads(count, &|_| {
        let own = locked(&buffers).next().expect("each thread has some");
        if let Err(error) = work(own, from_fn(&|| locked(&queue).as_mut().ok()?.next())) {
            *locked(&queue) = Err(error);
        }
    });
    queue.into_inner().expect("no holder panics").map(drop)
}
