//! The one thread that owns the server's state. Jobs run in the order in which they come.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use tokio::sync::oneshot;

/// As much as the main thread of `check` has, twice over.
const STACK_BYTES: usize = 16 << 20;

pub(super) trait State: 'static {
    /// Called whenever no job waits. If work is left, it tells when to be called again.
    fn catch_up(&mut self) -> Option<Duration>;
}

type Job<S> = Box<dyn FnOnce(&mut S) + Send>;

pub(super) struct Worker<S> {
    jobs: Sender<Job<S>>,
}

impl<S> Clone for Worker<S> {
    fn clone(&self) -> Self {
        Self { jobs: self.jobs.clone() }
    }
}

impl<S: State> Worker<S> {
    pub(super) fn start(state: impl FnOnce(Self) -> S + Send + 'static) -> Self {
        let (jobs, queue) = mpsc::channel();
        let (worker, own) = (Self { jobs: jobs.clone() }, Self { jobs });
        // Without the thread, every request is answered with an error.
        _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || run(state(own), &queue));
        worker
    }

    pub(super) fn tell(&self, job: impl FnOnce(&mut S) + Send + 'static) {
        _ = self.jobs.send(Box::new(job));
    }

    /// The answer never comes if the job panics.
    pub(super) fn ask<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut S) -> T + Send + 'static,
    ) -> oneshot::Receiver<T> {
        let (reply, answer) = oneshot::channel();
        self.tell(move |state| _ = reply.send(job(state)));
        answer
    }
}

fn run<S: State>(mut state: S, queue: &Receiver<Job<S>>) {
    let mut patience = None;
    loop {
        let next = patience.map_or_else(|| Ok(queue.recv()?), |patience| queue.recv_timeout(patience));
        if matches!(next, Err(RecvTimeoutError::Disconnected)) {
            return;
        }
        // Every waiting edit is applied first, so no result is computed for a text that is gone.
        next.into_iter().chain(queue.try_iter()).for_each(|job| guarded(|| job(&mut state)));
        patience = guarded(|| state.catch_up());
    }
}

/// The panic itself is printed on standard error, which editors keep as the server's log.
fn guarded<T: Default>(work: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    impl State for Vec<u8> {
        fn catch_up(&mut self) -> Option<Duration> {
            None
        }
    }

    #[test]
    fn a_panic_costs_one_answer_and_keeps_the_state() {
        let worker = Worker::start(|_| vec![1]);
        assert!(worker.ask(|state| state[7]).blocking_recv().is_err());
        worker.tell(|state| state.push(2));
        assert_eq!(worker.ask(|state| state.clone()).blocking_recv(), Ok(vec![1, 2]));
    }
}
