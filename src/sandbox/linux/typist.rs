//! Types a run's input as a person would: each line only when the run waits for it.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::fd::AsFd;

use rustix::event::{PollFd, PollFlags};

use super::cell::{Cell, broken, wait_for};
use super::keyboard::{Connection, Keyboard, non_blocking, pipe};
use super::wire::{Order, Report};
use crate::model::{Result, Size};
use crate::sandbox::capture::{MOST_STDERR, SuspensionDetector, Tail};
use crate::sandbox::{Ask, Facts, Output, Request, RunOutput, Stop, Typing};

/// A run may ask again and again after the end of its input. So many of those asks are noted.
const MOST_ASKS_AT_END: usize = 8;

struct Typist<'a> {
    cell: &'a mut Cell,
    typing: Typing<'a>,
    keyboard: Keyboard,
    /// Each is `None` once it has ended.
    screen: Option<File>,
    errors: Option<File>,
    printed: Vec<u8>,
    stderr: Tail,
    most_output: Size,
    asks: Vec<Ask>,
    suspension: SuspensionDetector,
}

impl Cell {
    /// Runs to the end like `run`, and tells when the program asked for each part of its input.
    pub fn run_typing(
        &mut self,
        request: &Request,
        typing: Typing,
        most_output: Size,
    ) -> Result<(RunOutput, Vec<Ask>)> {
        let connection = Connection::open(&typing).map_err(broken)?;
        let (errors, their_stderr) = pipe().map_err(broken)?;
        let errors = non_blocking(errors).map_err(broken)?;
        self.start(
            request,
            [
                connection.their_stdin,
                connection.their_stdout,
                their_stderr,
            ],
        )?;
        let mut typist = Typist {
            cell: self,
            typing,
            keyboard: connection.keyboard,
            screen: Some(connection.screen),
            errors: Some(errors),
            printed: Vec::new(),
            stderr: Tail::default(),
            most_output,
            asks: Vec::new(),
            suspension: SuspensionDetector::start(),
        };
        let facts = typist.follow()?;
        let stderr = typist.stderr.text();
        typist.cell.check_machine(&request.caps, &facts, &stderr)?;
        let output = RunOutput {
            facts,
            stdout: Output::Memory(typist.printed),
            stderr,
            stderr_head: typist.stderr.head(),
            stderr_size: typist.stderr.size(),
            judge_was_suspended: typist.suspension.was_suspended(),
        };
        Ok((output, typist.asks))
    }
}

impl Typist<'_> {
    fn follow(&mut self) -> Result<Facts> {
        self.cell.order(&Order::TellWhenWaiting)?;
        loop {
            let report = self.wait()?.then(|| self.cell.report()).transpose()?;
            // All that the run printed before the report is there to be read by now.
            self.read_output()?;
            match report {
                Some(Report::Ended(facts)) => {
                    let stop = self.is_flooded().then_some(Stop::Output).or(facts.stop);
                    return Ok(Facts { stop, ..facts });
                }
                Some(_) => self.answer_ask()?,
                None => self.keyboard.send().map_err(broken)?,
            }
        }
    }

    /// Returns whether the cell has something to report.
    fn wait(&mut self) -> Result<bool> {
        let streams = [&self.screen, &self.errors].into_iter().flatten();
        let readable = [self.cell.reports()]
            .into_iter()
            .chain(streams.map(AsFd::as_fd));
        let mut watched: Vec<PollFd> = readable
            .map(|descriptor| PollFd::from_borrowed_fd(descriptor, PollFlags::IN))
            .collect();
        let keys = self.keyboard.awaited();
        watched.extend(keys.map(|keys| PollFd::from_borrowed_fd(keys, PollFlags::OUT)));
        wait_for(&mut watched, SuspensionDetector::INTERVAL)?;
        let has_report = !watched[0].revents().is_empty();
        self.suspension.look();
        Ok(has_report)
    }

    fn is_flooded(&self) -> bool {
        self.printed.len() as u64 > self.most_output.0 || self.stderr.size() > MOST_STDERR
    }

    fn read_output(&mut self) -> Result<()> {
        let mut buffer = [0; 16 << 10];
        while self.screen.is_some() || self.errors.is_some() {
            let printed = read_some(&mut self.screen, &mut buffer).map_err(broken)?;
            self.printed.extend_from_slice(&buffer[..printed]);
            let errors = read_some(&mut self.errors, &mut buffer).map_err(broken)?;
            self.stderr.push(&buffer[..errors]);
            if self.is_flooded() {
                self.cell.order(&Order::Stop(Stop::Output))?;
                (self.screen, self.errors) = (None, None);
            } else if printed + errors == 0 {
                break;
            }
            self.suspension.look();
        }
        Ok(())
    }

    fn answer_ask(&mut self) -> Result<()> {
        // A run that has input to read is waiting for something else.
        if !self.keyboard.has_unread().map_err(broken)? {
            let typed = self.typing.next_part(&self.asks);
            self.keyboard.enter(&self.typing.input[typed.clone()]);
            let asks_at_end = self
                .asks
                .iter()
                .rev()
                .take_while(|ask| ask.typed.is_empty());
            if asks_at_end.count() < MOST_ASKS_AT_END {
                let printed = self.printed.len();
                self.asks.push(Ask { printed, typed });
            }
        }
        self.keyboard.send().map_err(broken)?;
        if self.keyboard.is_closed() {
            return Ok(());
        }
        self.cell.order(&Order::TellWhenWaiting)
    }
}

/// Reads what is there now. At the end of the stream, closes it.
fn read_some(stream: &mut Option<File>, buffer: &mut [u8]) -> io::Result<usize> {
    match stream.as_mut().map(|stream| stream.read(buffer)) {
        None | Some(Ok(0)) => *stream = None,
        Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => {}
        Some(result) => return result,
    }
    Ok(0)
}
