//! A runtime that stays running and takes one case after another, each measured by itself.
//!
//! Its standard input is one file, which is filled anew for each case. Its standard error is a socket
//! that carries a byte for each order and each answer.

use std::fs::{File, FileTimes};
use std::io::{self, PipeReader, Read, Seek, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::time::{Duration, SystemTime};

use rustix::event::{PollFd, PollFlags};
use rustix::fs::MemfdFlags;

use super::cell::{Cell, broken, wait_for};
use super::wire::{Order, Report};
use crate::model::{Result, Size};
use crate::sandbox::{Caps, Exit, Facts, Lap, Output, Request, RunOutput, Turn};

const READY: u8 = b'R';
const FINISHED: u8 = b'0';
const FAILED: u8 = b'1';
/// What the runtime gets for starting and for ending, on top of a case's caps.
const LEEWAY: Duration = Duration::from_secs(2);
const LONG: Duration = Duration::from_secs(60);

/// The judge's ends of the runtime's streams. The run ends with its cell.
pub struct ResidentRun {
    input: File,
    /// It shares its offset with the run's own descriptor, which cannot write.
    their_input: File,
    output: PipeReader,
    control: UnixStream,
    /// Those of each case.
    caps: Caps,
    used: Lap,
    buffer: Box<[u8]>,
}

impl ResidentRun {
    /// The request's caps hold for each case. `None` if the runtime does not say that it is ready.
    pub fn start(cell: &mut Cell, request: &Request) -> Result<Option<Self>> {
        let input =
            File::from(rustix::fs::memfd_create("input", MemfdFlags::CLOEXEC).map_err(broken)?);
        let their_input =
            File::open(format!("/proc/self/fd/{}", input.as_raw_fd())).map_err(broken)?;
        let (output, their_output) = io::pipe().map_err(broken)?;
        let (control, their_control) = UnixStream::pair().map_err(broken)?;
        let mut starting = request.clone();
        starting.caps.cpu += LEEWAY;
        starting.caps.wall += LEEWAY;
        let stdin = their_input.try_clone().map_err(broken)?;
        cell.start(
            &starting,
            [stdin.into(), their_output.into(), their_control.into()],
        )?;
        let mut run = Self {
            input,
            their_input,
            output,
            control,
            caps: request.caps,
            used: Lap {
                cpu: Duration::ZERO,
                wall: Duration::ZERO,
            },
            buffer: vec![0; 1 << 16].into(),
        };
        let is_ready = matches!(run.answer(cell, Size(0))?, Some((READY, _)));
        Ok((is_ready && run.measure(cell)?.is_some()).then_some(run))
    }

    pub fn turn(&mut self, cell: &mut Cell, input: &[u8], most_output: Size) -> Result<Turn> {
        self.fill(input).map_err(broken)?;
        if self.control.write_all(b"\n").is_err() {
            return Ok(Turn::Over);
        }
        let Some((answer, printed)) = self.answer(cell, most_output)? else {
            return Ok(Turn::Over);
        };
        let accessed = self.input.metadata().and_then(|file| file.accessed());
        Ok(match (answer, self.measure(cell)?) {
            (FINISHED, Some(facts)) => Turn::Finished {
                output: Box::new(RunOutput {
                    facts,
                    stdout: Output::Memory(printed),
                    stderr: String::new(),
                    stderr_head: Vec::new(),
                    stderr_size: Size(0),
                    judge_was_suspended: false,
                }),
                has_read_input: accessed.ok() != Some(SystemTime::UNIX_EPOCH),
            },
            (FAILED, Some(_)) => Turn::Failed,
            _ => Turn::Over,
        })
    }

    /// Lets the runtime exit, so that the cell can serve another run.
    pub fn end(self, cell: &mut Cell) -> Result<()> {
        drop(self);
        cell.report().map(drop)
    }

    fn fill(&mut self, input: &[u8]) -> io::Result<()> {
        self.input.set_len(0)?;
        self.input.write_all_at(input, 0)?;
        self.input
            .set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH))?;
        self.their_input.rewind()
    }

    /// The next byte from the runtime, and all that was printed before it. `None` if the run has
    /// ended, or prints too much.
    fn answer(&mut self, cell: &Cell, most_output: Size) -> Result<Option<(u8, Vec<u8>)>> {
        let (mut printed, mut answer) = (Vec::new(), None);
        loop {
            let mut watched = [
                PollFd::new(&self.output, PollFlags::IN),
                PollFd::new(&self.control, PollFlags::IN),
                PollFd::from_borrowed_fd(cell.reports(), PollFlags::IN),
            ];
            wait_for(
                &mut watched,
                if answer.is_some() {
                    Duration::ZERO
                } else {
                    LONG
                },
            )?;
            match watched.map(|it| !it.revents().is_empty()) {
                [.., true] => return Ok(None),
                [true, ..] => {
                    let length = self.output.read(&mut self.buffer).map_err(broken)?;
                    printed.extend_from_slice(&self.buffer[..length]);
                    if length == 0 || printed.len() as u64 > most_output.0 {
                        return Ok(None);
                    }
                }
                // The pipe was looked at first, so it is looked at once more after the answer.
                [_, true, _] => match (answer, self.control.read(&mut self.buffer)) {
                    (None, Ok(1)) => answer = Some(self.buffer[0]),
                    _ => return Ok(None),
                },
                _ => return Ok(answer.map(|answer| (answer, printed))),
            }
        }
    }

    /// What was used since the last call, if that is within the caps and has left no trace.
    fn measure(&mut self, cell: &mut Cell) -> Result<Option<Facts>> {
        let (is_start, caps) = (self.used.wall.is_zero(), self.caps);
        cell.order(&Order::Turn {
            cpu: caps.cpu,
            wall: caps.wall,
        })?;
        let Report::Turn {
            cpu,
            wall,
            memory,
            is_pristine,
        } = cell.report()?
        else {
            return Ok(None);
        };
        let before = std::mem::replace(&mut self.used, Lap { cpu, wall });
        let facts = Facts {
            exit: Exit::Code(0),
            stop: None,
            cpu: cpu.saturating_sub(before.cpu),
            wall: wall.saturating_sub(before.wall),
            waited: Duration::ZERO,
            awaited_input: false,
            memory,
            stack: 0,
            overflowed_stack: false,
            used_scratch: false,
            written: 0,
        };
        let is_in_time = is_start || (facts.cpu <= caps.cpu && facts.wall <= caps.wall);
        Ok((is_pristine && is_in_time && memory <= caps.memory).then_some(facts))
    }
}
