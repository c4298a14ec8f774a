//! The record of an interactive run that a failure is shown with.

use std::collections::VecDeque;

use crate::model::Clip;

const TRANSCRIPT_LINES: usize = 24;
const LONGEST_LINE: usize = 160;

/// The last lines of the exchange.
#[derive(Default)]
pub struct Transcript {
    lines: VecDeque<Vec<u8>>,
    /// The side whose line is still open.
    open: Option<usize>,
    cut: bool,
}

impl Transcript {
    /// Side 0 is the submission, and side 1 the interactor.
    pub fn push(&mut self, side: usize, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.open != Some(side) {
                self.lines.push_back([b"< ", b"> "][side].into());
                self.cut |= self.lines.len() > TRANSCRIPT_LINES && self.lines.pop_front().is_some();
            }
            let text = piece.strip_suffix(b"\n");
            self.open = text.is_none().then_some(side);
            if let Some(line) = self.lines.back_mut() {
                line.extend(text.unwrap_or(piece).iter().take(LONGEST_LINE - line.len()));
            }
        }
    }

    pub fn clip(&self) -> Clip {
        Clip {
            text: self
                .lines
                .iter()
                .map(|line| String::from_utf8_lossy(line) + "\n")
                .collect(),
            cut: self.cut,
        }
    }
}
