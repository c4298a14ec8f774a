//! Moves bytes between two runs, each of which reads what the other prints.
//!
//! The relay only moves and reports. Its caller decides when a side is stopped or its input closed.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::sync::Mutex;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
use rustix::time::{ClockId, clock_gettime};

use super::cell::{Cell, broken, wait_for};
use super::wire::{Order, Report};
use crate::model::Result;
use crate::sandbox::capture::{SuspensionDetector, Tail};
use crate::sandbox::{Caps, Facts, Output, Request, RunOutput, Stop};

/// How far one side may run ahead of the other's reading.
const MOST_PENDING: usize = 1 << 20;

/// Two runs that talk through the judge.
pub struct Relay<'a> {
    pub sides: [Side<'a>; 2],
    buffer: Vec<u8>,
    suspension: SuspensionDetector,
    cpu_at_start: Duration,
    shared_core: Option<SharedCore>,
}

/// One of a relay's two runs.
pub struct Side<'a> {
    cell: &'a mut Cell,
    caps: Caps,
    stdin: Option<PipeWriter>,
    stdout: Option<PipeReader>,
    stderr: Option<PipeReader>,
    /// What the other side has printed and this one has yet to be given.
    pending: Vec<u8>,
    /// What lay unread in its input when that was closed.
    unread_at_close: u64,
    stderr_tail: Tail,
    ended: Option<Facts>,
    /// Whether it is blocked on its input. `Some(false)` while its helper has yet to say so.
    waiting: Option<bool>,
    stopped: bool,
}

/// What a side can have ready for the relay.
#[derive(Clone, Copy)]
enum Channel {
    Stdout,
    Stderr,
    Report,
    Stdin,
}

impl<'a> Relay<'a> {
    pub fn start(
        first: (&'a mut Cell, &Request),
        second: (&'a mut Cell, &Request),
    ) -> Result<Self> {
        Ok(Self {
            suspension: SuspensionDetector::start(),
            sides: [
                Side::start(first.0, first.1)?,
                Side::start(second.0, second.1)?,
            ],
            buffer: vec![0; 1 << 16],
            cpu_at_start: thread_cpu_time(),
            shared_core: None,
        })
    }

    /// Waits a short while for something to move, and moves it. `on_message` sees each side's
    /// output, by its index.
    pub fn step(&mut self, on_message: &mut dyn FnMut(usize, &[u8])) -> Result<()> {
        let ready = self.wait()?;
        self.suspension.look();
        if ready.is_empty() {
            // A descriptor that was sent through a socket can keep a pipe open after its run's end.
            for side in self.sides.iter_mut().filter(|side| side.ended.is_some()) {
                (side.stdout, side.stderr) = (None, None);
            }
        }
        for (index, channel) in ready {
            let side = &mut self.sides[index];
            match channel {
                Channel::Stdout => {
                    let bytes = read_some(&mut side.stdout, &mut self.buffer)?;
                    on_message(index, bytes);
                    self.sides[1 - index].pending.extend_from_slice(bytes);
                }
                Channel::Stderr => side
                    .stderr_tail
                    .push(read_some(&mut side.stderr, &mut self.buffer)?),
                Channel::Report => match side.cell.report()? {
                    Report::Ended(facts) => side.ended = Some(facts),
                    _ => side.waiting = side.waiting.and(Some(true)),
                },
                Channel::Stdin => {}
            }
        }
        self.sides.iter_mut().for_each(Side::feed);
        Ok(())
    }

    fn wait(&self) -> Result<Vec<(usize, Channel)>> {
        let (mut names, mut watched) = (Vec::with_capacity(8), Vec::with_capacity(8));
        for (index, side) in self.sides.iter().enumerate() {
            let has_room =
                self.sides[1 - index].pending.len() < MOST_PENDING || side.ended.is_some();
            let channels = [
                (
                    Channel::Stdout,
                    side.stdout.as_ref().filter(|_| has_room).map(AsFd::as_fd),
                ),
                (Channel::Stderr, side.stderr.as_ref().map(AsFd::as_fd)),
                (
                    Channel::Report,
                    side.ended.is_none().then(|| side.cell.reports()),
                ),
                (
                    Channel::Stdin,
                    side.stdin
                        .as_ref()
                        .filter(|_| side.has_pending_input())
                        .map(AsFd::as_fd),
                ),
            ];
            for (channel, descriptor) in channels {
                let Some(descriptor) = descriptor else {
                    continue;
                };
                let flags = if matches!(channel, Channel::Stdin) {
                    PollFlags::OUT
                } else {
                    PollFlags::IN
                };
                names.push((index, channel));
                watched.push(PollFd::from_borrowed_fd(descriptor, flags));
            }
        }
        wait_for(&mut watched, SuspensionDetector::INTERVAL)?;
        let mut events = watched.iter().map(PollFd::revents);
        names.retain(|_| events.next().is_some_and(|events| !events.is_empty()));
        Ok(names)
    }

    /// Puts both runs and this thread on one core. Runs that take turns go several times faster
    /// there, because no core has to be woken for each message.
    pub fn share_core(&mut self) -> Result<()> {
        self.shared_core = self.shared_core.take().or_else(SharedCore::claim);
        let Some(SharedCore { core, .. }) = self.shared_core else {
            return Ok(());
        };
        self.sides
            .iter()
            .try_for_each(|side| side.cell.order(&Order::Pin(core)))
    }

    /// The CPU time that relaying has taken.
    pub fn own_cpu_time(&self) -> Duration {
        thread_cpu_time().saturating_sub(self.cpu_at_start)
    }

    pub fn judge_was_suspended(&self) -> bool {
        self.suspension.was_suspended()
    }
}

impl<'a> Side<'a> {
    fn start(cell: &'a mut Cell, request: &Request) -> Result<Self> {
        let (their_stdin, stdin) = io::pipe().map_err(broken)?;
        let (stdout, their_stdout) = io::pipe().map_err(broken)?;
        let (stderr, their_stderr) = io::pipe().map_err(broken)?;
        rustix::io::ioctl_fionbio(&stdin, true).map_err(broken)?;
        cell.start(
            request,
            [their_stdin.into(), their_stdout.into(), their_stderr.into()],
        )?;
        Ok(Self {
            cell,
            caps: request.caps,
            stdin: Some(stdin),
            stdout: Some(stdout),
            stderr: Some(stderr),
            pending: Vec::new(),
            unread_at_close: 0,
            stderr_tail: Tail::default(),
            ended: None,
            waiting: None,
            stopped: false,
        })
    }

    /// Its facts, as soon as it has ended.
    pub fn ended(&self) -> Option<Facts> {
        self.ended
    }

    /// Its facts, once all that it printed has been read too.
    pub fn finished(&self) -> Option<Facts> {
        self.ended
            .filter(|_| self.stdout.is_none() && self.stderr.is_none())
    }

    pub fn cell(&mut self) -> &mut Cell {
        self.cell
    }

    /// The finished run, without its standard output, which went to the other side.
    pub fn output(&self, facts: Facts) -> Result<RunOutput> {
        let stderr = self.stderr_tail.text();
        self.cell.check_machine(&self.caps, &facts, &stderr)?;
        let (stdout, stderr_size) = (Output::Memory(Vec::new()), self.stderr_tail.size());
        Ok(RunOutput {
            facts,
            stdout,
            stderr,
            stderr_head: self.stderr_tail.head(),
            stderr_size,
            judge_was_suspended: false,
        })
    }

    pub fn has_closed_output(&self) -> bool {
        self.stdout.is_none()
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
        self.unread_at_close + self.stdin.as_ref().map_or(0, unread_in) > 0
    }

    pub fn close_input(&mut self) {
        self.unread_at_close += self.stdin.take().as_ref().map_or(0, unread_in);
    }

    /// Whether it has taken all that it was given, and is blocked until it gets more.
    pub fn is_waiting(&mut self) -> Result<bool> {
        if self.waiting.is_none() && self.pending.is_empty() {
            self.waiting = Some(false);
            self.cell.order(&Order::TellWhenWaiting)?;
        }
        Ok(self.waiting == Some(true))
    }

    pub fn stop(&mut self, why: Stop) -> Result<()> {
        let is_running = self.ended.is_none() && !std::mem::replace(&mut self.stopped, true);
        if is_running {
            self.cell.order(&Order::Stop(why))
        } else {
            Ok(())
        }
    }

    /// Whether `stop` was called while it ran.
    pub fn was_stopped(&self) -> bool {
        self.stopped
    }

    fn feed(&mut self) {
        if self.pending.is_empty() {
            return;
        }
        self.waiting = None;
        match self.stdin.as_mut().map(|stdin| stdin.write(&self.pending)) {
            Some(Ok(length)) => _ = self.pending.drain(..length),
            Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => {}
            _ => self.pending.clear(),
        }
    }
}

/// Reads what is there. At the end of the stream, closes it.
fn read_some<'b>(pipe: &mut Option<PipeReader>, buffer: &'b mut [u8]) -> Result<&'b [u8]> {
    let length = pipe
        .as_mut()
        .map_or(Ok(0), |pipe| pipe.read(buffer))
        .map_err(broken)?;
    pipe.take_if(|_| length == 0);
    Ok(&buffer[..length])
}

fn unread_in(pipe: &PipeWriter) -> u64 {
    rustix::io::ioctl_fionread(pipe).unwrap_or(0)
}

fn thread_cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime)
        .try_into()
        .unwrap_or_default()
}

/// The cores on which a relay of this judge is pinned.
static CLAIMED_CORES: Mutex<Vec<usize>> = Mutex::new(Vec::new());

/// This thread's stay on a core that no other relay has. It ends when the value is dropped.
struct SharedCore {
    core: usize,
    allowed_before: CpuSet,
}

impl SharedCore {
    fn claim() -> Option<Self> {
        let allowed_before = sched_getaffinity(None).ok()?;
        let mut claimed = CLAIMED_CORES.lock().ok()?;
        let mut candidates = [sched_getcpu()].into_iter().chain(0..CpuSet::MAX_CPU);
        let core =
            candidates.find(|core| allowed_before.is_set(*core) && !claimed.contains(core))?;
        let mut only = CpuSet::new();
        only.set(core);
        sched_setaffinity(None, &only).ok()?;
        claimed.push(core);
        Some(Self {
            core,
            allowed_before,
        })
    }
}

impl Drop for SharedCore {
    fn drop(&mut self) {
        let _ = sched_setaffinity(None, &self.allowed_before);
        if let Ok(mut claimed) = CLAIMED_CORES.lock() {
            claimed.retain(|core| *core != self.core);
        }
    }
}
