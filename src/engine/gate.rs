//! Admits runs as far as memory allows, and clears the machine for one that must be measured alone.

use std::sync::{Condvar, LazyLock, Mutex, PoisonError};

use super::once::locked;
use crate::model::Size;
use crate::sandbox::free_memory;

/// Decides when a run may start.
pub struct Gate {
    state: Mutex<State>,
    changed: Condvar,
    memory: LazyLock<u64>,
}

#[derive(Default)]
struct State {
    running: usize,
    reserved: u64,
    /// The runs that wait to be alone, or are alone. No other run starts meanwhile.
    exclusive: usize,
}

/// The right to run one program. It ends when the value is dropped.
pub struct Permit<'a> {
    gate: &'a Gate,
    memory: u64,
    alone: bool,
}

impl Gate {
    pub fn new() -> Self {
        Self {
            state: Mutex::default(),
            changed: Condvar::new(),
            memory: LazyLock::new(|| free_memory().0 / 10 * 8),
        }
    }

    /// Waits for room. A thread must hold no more than one permit at a time.
    pub fn enter(&self, Size(memory): Size, alone: bool) -> Permit<'_> {
        let mut state = locked(&self.state);
        state.exclusive += usize::from(alone);
        let must_wait = |state: &mut State| match alone {
            true => state.running > 0,
            false => {
                state.exclusive > 0 || (state.running > 0 && state.reserved + memory > *self.memory)
            }
        };
        let mut state = self
            .changed
            .wait_while(state, must_wait)
            .unwrap_or_else(PoisonError::into_inner);
        state.running += 1;
        state.reserved += memory;
        Permit {
            gate: self,
            memory,
            alone,
        }
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        let mut state = locked(&self.gate.state);
        state.running -= 1;
        state.reserved -= self.memory;
        state.exclusive -= usize::from(self.alone);
        self.gate.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    /// The most threads that were inside together when one that `counts` was.
    fn crowd(memory: u64, is_alone: fn(usize) -> bool, counts: fn(usize) -> bool) -> usize {
        let gate = Gate {
            memory: LazyLock::new(|| 100),
            ..Gate::new()
        };
        let (inside, most) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = |thread| {
            for _ in 0..50 {
                let _permit = gate.enter(Size(memory), is_alone(thread));
                inside.fetch_add(1, SeqCst);
                std::thread::yield_now();
                most.fetch_max(
                    inside.fetch_sub(1, SeqCst) * usize::from(counts(thread)),
                    SeqCst,
                );
            }
        };
        std::thread::scope(|scope| {
            (0..6).for_each(|thread| drop(scope.spawn(move || work(thread))))
        });
        most.into_inner()
    }

    #[test]
    fn memory_limits_the_crowd_but_never_to_nobody() {
        assert!((1..=2).contains(&crowd(40, |_| false, |_| true)));
        assert_eq!(crowd(400, |_| false, |_| true), 1);
    }

    #[test]
    fn one_who_asks_to_be_alone_is() {
        assert_eq!(crowd(1, |thread| thread < 2, |thread| thread < 2), 1);
    }
}
