//! Threads that each keep a runner, and hand back results in the order of the tasks.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};

use crate::engine::{Engine, Runner};

/// How far the quick tasks may get ahead of a slow one.
const MOST_WAITING: usize = 256;

/// Worker threads that turn tasks `T` into results `R`.
pub struct Pool<T, R> {
    tasks: Sender<(usize, T)>,
    results: Receiver<(usize, std::thread::Result<R>)>,
    threads: usize,
    sent: usize,
    busy: usize,
}

pub fn with_pool<T: Send, R: Send, U>(
    engine: &Engine,
    work: impl Fn(&mut Runner, T) -> R + Sync,
    drive: impl FnOnce(Pool<T, R>) -> U,
) -> U {
    let (tasks, inbox) = mpsc::channel();
    let (outbox, results) = mpsc::channel();
    let (inbox, work) = (&Mutex::new(inbox), &work);
    std::thread::scope(|scope| {
        for outbox in vec![outbox; engine.jobs()] {
            scope.spawn(move || {
                let mut runner = engine.runner();
                while let Some((number, task)) =
                    inbox.lock().ok().and_then(|inbox| inbox.recv().ok())
                {
                    // A panic goes to the thread that waits for this result, which would otherwise
                    // wait for ever.
                    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                        work(&mut runner, task)
                    }));
                    let _ = outbox.send((number, result));
                }
            });
        }
        drive(Pool {
            tasks,
            results,
            threads: engine.jobs(),
            sent: 0,
            busy: 0,
        })
    })
}

/// `work` on every task, with the results in their order.
pub fn in_parallel<T: Send, R: Send>(
    engine: &Engine,
    tasks: impl IntoIterator<Item = T>,
    work: impl Fn(&mut Runner, T) -> R + Sync,
) -> Vec<R> {
    let mut results = Vec::new();
    with_pool(engine, work, |mut pool| {
        pool.each(tasks, |result| {
            results.push(result);
            ControlFlow::<()>::Continue(())
        })
    });
    results
}

impl<T, R> Pool<T, R> {
    /// Gives `consume` each task's result in order, until it breaks off. Tasks that are under way
    /// then are forgotten.
    pub fn each<B>(
        &mut self,
        tasks: impl IntoIterator<Item = T>,
        mut consume: impl FnMut(R) -> ControlFlow<B>,
    ) -> Option<B> {
        let mut tasks = tasks.into_iter().peekable();
        let mut waiting = BTreeMap::new();
        let mut next = self.sent;
        loop {
            while self.busy < self.threads
                && waiting.len() < MOST_WAITING
                && let Some(task) = tasks.next()
            {
                self.tasks.send((self.sent, task)).ok()?;
                self.sent += 1;
                self.busy += 1;
            }
            if next == self.sent && tasks.peek().is_none() {
                return None;
            }
            let (number, result) = self.results.recv().ok()?;
            self.busy -= 1;
            let result = result.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            // A lower number belongs to a task that an earlier call has forgotten.
            if number >= next {
                waiting.insert(number, result);
            }
            while let Some(result) = waiting.remove(&next) {
                next += 1;
                if let ControlFlow::Break(outcome) = consume(result) {
                    return Some(outcome);
                }
            }
        }
    }
}
