//! Moves bytes between two runs, each of which reads what the other prints.
//!
//! The relay only moves and reports. Its caller decides when a side is stopped or its input closed.

use std::time::{Duration, Instant};

use super::cell::Cell;
use super::os::Inlet;
use super::run::{Pace, Run, broken};
use crate::model::Result;
use crate::sandbox::capture::SuspensionDetector;
use crate::sandbox::{Facts, Output, Request, RunOutput, Stop};

/// How far one side may run ahead of the other's reading.
const MOST_PENDING: usize = 1 << 20;
/// A side that has read all of its input and then rests for so long is taken to wait for more.
const WAITING: Duration = Duration::from_millis(250);

/// Two runs that talk through the judge.
pub struct Relay<'a> {
    pub sides: [Side<'a>; 2],
    suspension: SuspensionDetector,
    started: Instant,
    pace: Pace,
}

/// One of a relay's two runs.
pub struct Side<'a> {
    run: Run,
    cell: &'a mut Cell,
    stdin: Option<Inlet>,
    /// What the other side has printed and this one has yet to be given.
    pending: Vec<u8>,
    had_unread_at_close: bool,
    stopped: bool,
}

impl<'a> Relay<'a> {
    pub fn start(
        first: (&'a mut Cell, &Request),
        second: (&'a mut Cell, &Request),
    ) -> Result<Self> {
        Ok(Self {
            sides: [
                Side::start(first.0, first.1)?,
                Side::start(second.0, second.1)?,
            ],
            suspension: SuspensionDetector::start(),
            started: Instant::now(),
            pace: Pace::new(),
        })
    }

    /// Moves what there is to move, or else waits a moment. `on_message` sees each side's output,
    /// by its index.
    pub fn step(&mut self, on_message: &mut dyn FnMut(usize, &[u8])) -> Result<()> {
        let mut has_progressed = false;
        for index in 0..2 {
            let [first, second] = &mut self.sides;
            let (side, other) = match index {
                0 => (first, second),
                _ => (second, first),
            };
            if other.pending.len() < MOST_PENDING || side.run.ended().is_some() {
                let bytes = side.run.read_stdout()?;
                on_message(index, bytes);
                other.pending.extend_from_slice(bytes);
                has_progressed |= !bytes.is_empty();
            }
            has_progressed |= side.run.read_stderr()? | other.feed();
            side.run.watch()?;
        }
        self.pace.rest(has_progressed);
        self.suspension.look();
        Ok(())
    }

    /// Runs are not tied to cores here.
    pub fn share_core(&mut self) -> Result<()> {
        Ok(())
    }

    /// About the CPU time that relaying has taken.
    pub fn own_cpu_time(&self) -> Duration {
        self.started.elapsed().saturating_sub(self.pace.slept)
    }

    pub fn judge_was_suspended(&self) -> bool {
        self.suspension.was_suspended()
    }
}

impl<'a> Side<'a> {
    fn start(cell: &'a mut Cell, request: &Request) -> Result<Self> {
        let (stdin, their_stdin) = Inlet::open().map_err(broken)?;
        Ok(Self {
            run: cell.start(request, their_stdin)?,
            cell,
            stdin: Some(stdin),
            pending: Vec::new(),
            had_unread_at_close: false,
            stopped: false,
        })
    }

    /// Its facts, as soon as it has ended.
    pub fn ended(&self) -> Option<Facts> {
        self.run.ended().map(|facts| self.with_wait(facts))
    }

    /// Its facts, once all that it printed has been read too.
    pub fn finished(&self) -> Option<Facts> {
        self.run.finished().map(|facts| self.with_wait(facts))
    }

    fn with_wait(&self, facts: Facts) -> Facts {
        Facts {
            awaited_input: facts.stop == Some(Stop::Wall) && self.seems_to_wait(),
            ..facts
        }
    }

    pub fn cell(&mut self) -> &mut Cell {
        self.cell
    }

    /// The finished run, without its standard output, which went to the other side.
    pub fn output(&self, facts: Facts) -> Result<RunOutput> {
        Ok(self.run.output(facts, Output::Memory(Vec::new()), false))
    }

    pub fn has_closed_output(&self) -> bool {
        self.run.has_closed_output()
    }

    pub fn has_open_input(&self) -> bool {
        self.stdin.is_some()
    }

    /// Whether the relay holds bytes that it has yet to give to this side.
    pub fn has_pending_input(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Whether bytes that it was given still lie in its input.
    pub fn has_unread_input(&self) -> bool {
        self.had_unread_at_close || self.stdin.as_ref().is_some_and(Inlet::has_unread)
    }

    pub fn close_input(&mut self) {
        self.had_unread_at_close = self.has_unread_input();
        self.stdin = None;
    }

    /// Whether it has taken all that it was given, and does nothing.
    pub fn is_waiting(&mut self) -> Result<bool> {
        Ok(self.seems_to_wait())
    }

    fn seems_to_wait(&self) -> bool {
        self.run.quiet_for() > WAITING && !self.has_pending_input() && !self.has_unread_input()
    }

    pub fn stop(&mut self, why: Stop) -> Result<()> {
        if self.run.ended().is_none() {
            self.stopped = true;
            self.run.stop(why);
        }
        Ok(())
    }

    /// Whether `stop` was called while it ran.
    pub fn was_stopped(&self) -> bool {
        self.stopped
    }

    /// Returns whether it has given it anything.
    fn feed(&mut self) -> bool {
        let is_alive = self.run.ended().is_none();
        let length = match self.stdin.as_mut() {
            _ if self.pending.is_empty() => return false,
            Some(stdin) if is_alive => stdin.write(&self.pending),
            _ => self.pending.len(),
        };
        self.pending.drain(..length);
        if length > 0 {
            self.run.note_activity();
        }
        length > 0
    }
}
