//! Types a run's input as a person would, where the system does not show that a run is reading.
//!
//! Once the run is quiet, it is offered only the first byte of the next line. When that byte is
//! gone, the run has asked, and all that it printed before is in the pipe. It cannot have printed
//! an answer yet, as it waits for the rest of the line. A run that only slept is not mistaken for
//! one that asks, because it leaves the byte where it is.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::cell::Cell;
use super::os::Inlet;
use super::run::{Pace, Run, broken};
use crate::model::{Result, Size};
use crate::sandbox::capture::SuspensionDetector;
use crate::sandbox::{Ask, Output, Request, RunOutput, Typing};

/// Without this pause, a reader that takes all that is there would take the next offer too.
const QUIET: Duration = Duration::from_millis(30);
/// The pause where nothing but the quiet shows that the run waits.
const LONG_QUIET: Duration = Duration::from_millis(300);
/// Only so many asks get the long pause, so that a long input does not take minutes.
const MOST_LONG_PAUSES: usize = 20;
/// A run that takes an offer within this time was waiting for it already.
const AT_ONCE: Duration = Duration::from_millis(30);

struct Typist<'a> {
    run: Run,
    typing: Typing<'a>,
    /// `None` after the end of the input.
    keyboard: Option<Inlet>,
    /// The part of the input that is due, and that the pipe has had no room for yet.
    unsent: Range<usize>,
    offer: Option<Offer>,
    printed: Vec<u8>,
    most_output: Size,
    asks: Vec<Ask>,
}

/// A part of the input whose first byte lies in the pipe.
struct Offer {
    part: Range<usize>,
    made: Instant,
    /// How much the run had printed when the byte was last seen there, and how long that was after
    /// the offer.
    printed_before: usize,
    untaken_for: Duration,
}

impl Cell {
    /// Runs to the end like `run`, and tells when the program asked for each part of its input.
    pub fn run_typing(
        &mut self,
        request: &Request,
        typing: Typing,
        most_output: Size,
    ) -> Result<(RunOutput, Vec<Ask>)> {
        let (keyboard, their_stdin) = Inlet::open().map_err(broken)?;
        let mut typist = Typist {
            run: self.start(request, their_stdin)?,
            typing,
            keyboard: Some(keyboard),
            unsent: 0..0,
            offer: None,
            printed: Vec::new(),
            most_output,
            asks: Vec::new(),
        };
        let (mut suspension, mut pace) = (SuspensionDetector::start(), Pace::new());
        loop {
            pace.rest(typist.step()?);
            suspension.look();
            if let Some(facts) = typist.run.finished() {
                let stdout = Output::Memory(typist.printed);
                let output = typist.run.output(facts, stdout, suspension.was_suspended());
                return Ok((output, typist.asks));
            }
        }
    }
}

impl Typist<'_> {
    /// Returns whether anything has moved.
    fn step(&mut self) -> Result<bool> {
        self.run.watch()?;
        let has_printed = self.read_output()?;
        let Some(keyboard) = &mut self.keyboard else {
            return Ok(has_printed);
        };
        let sent = keyboard.write(&self.typing.input[self.unsent.clone()]);
        self.unsent.start += sent;
        let has_unread = keyboard.has_unread() || !self.unsent.is_empty();
        match self.offer.take() {
            Some(offer) if has_unread => {
                self.offer = Some(Offer {
                    printed_before: self.printed.len(),
                    untaken_for: offer.made.elapsed(),
                    ..offer
                });
            }
            Some(offer) => self.answer(offer)?,
            None if has_unread => self.run.note_activity(),
            None => self.offer_when_quiet(),
        }
        Ok(has_printed || sent > 0)
    }

    /// Reads all that is there now. Returns whether there was any.
    fn read_output(&mut self) -> Result<bool> {
        let before = self.printed.len();
        loop {
            let bytes = self.run.read_stdout()?;
            self.printed.extend_from_slice(bytes);
            if bytes.is_empty() {
                return Ok(self.run.read_stderr()? || self.printed.len() > before);
            } else if self.printed.len() as u64 > self.most_output.0 {
                self.run.stop_flood();
            }
        }
    }

    /// Whether the run could go on when it has only the first byte of this part.
    fn may_go_on(&self, part: &Range<usize>) -> bool {
        self.typing.reads_characters || part.len() <= 1
    }

    fn offer_when_quiet(&mut self) {
        let part = self.typing.next_part(&self.asks);
        let is_careful = self.may_go_on(&part) && self.asks.len() < MOST_LONG_PAUSES;
        let pause = match is_careful || part.is_empty() {
            true => LONG_QUIET,
            false => QUIET,
        };
        if self.run.quiet_for() < pause || self.run.ended().is_some() {
            return;
        }
        self.run.excuse(2 * pause);
        let printed = self.printed.len();
        if part.is_empty() {
            self.keyboard = None;
            self.asks.push(Ask {
                printed,
                typed: part,
            });
        } else {
            self.unsent = part.start..part.start + 1;
            self.offer = Some(Offer {
                part,
                made: Instant::now(),
                printed_before: printed,
                untaken_for: Duration::ZERO,
            });
        }
    }

    fn answer(&mut self, offer: Offer) -> Result<()> {
        self.read_output()?;
        let printed = match self.may_go_on(&offer.part) && offer.untaken_for < AT_ONCE {
            true => offer.printed_before,
            false => self.printed.len(),
        };
        self.unsent = offer.part.start + 1..offer.part.end;
        self.asks.push(Ask {
            printed,
            typed: offer.part,
        });
        self.run.note_activity();
        Ok(())
    }
}
