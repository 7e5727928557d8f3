//! Handing tasks to a chosen number of threads, each with buffers that it keeps.

use std::sync::Mutex;

/// Does `work` on each task, on a thread for each of `buffers`, until one fails.
pub(super) fn spread<Task, Buffers: Send, Error: Send>(
    buffers: &mut [Buffers],
    tasks: impl Iterator<Item = Task> + Send,
    work: impl Fn(&mut Buffers, Task) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let queue = Mutex::new(Ok(tasks));
    let held = || queue.lock().expect("no holder panics");
    let next = || held().as_mut().ok()?.next();
    let serve = |buffers: &mut Buffers| {
        if let Err(error) = std::iter::from_fn(next).try_for_each(|task| work(buffers, task)) {
            *held() = Err(error);
        }
    };
    match buffers {
        [] => {}
        [only] => serve(only),
        [first, others @ ..] => rayon::in_place_scope(|scope| {
            let serve = &serve;
            others.iter_mut().for_each(|buffers| scope.spawn(move |_| serve(buffers)));
            serve(first);
        }),
    }
    queue.into_inner().expect("no holder panics").map(drop)
}
