//! The record of a run whose input was typed.

use std::ops::Range;
use std::sync::Arc;

use super::line::is_blank;

/// What a program printed while its input was typed.
#[derive(Clone, Debug, Default)]
pub struct Dialogue {
    pub input: Vec<u8>,
    pub printed: Vec<u8>,
    /// How much it had printed at each ask, and the part of the input that it then got.
    pub asks: Vec<(usize, Range<usize>)>,
    /// The same program on the problem's cases. `None` until it has been run on them.
    pub others: Option<Vec<Arc<Dialogue>>>,
}

impl Dialogue {
    /// What was printed between an ask and the one before it.
    pub(super) fn before(&self, ask: usize) -> &[u8] {
        let start = ask.checked_sub(1).map_or(0, |last| self.asks[last].0);
        &self.printed[start..self.asks[ask].0]
    }

    pub(super) fn typed_before(&self, ask: usize) -> &[u8] {
        &self.input[..self.asks[ask].1.start]
    }

    pub(super) fn finds_no_input(&self, ask: usize) -> bool {
        self.asks[ask].1.is_empty()
    }

    /// Whether the program printed something before it first asked.
    pub fn has_opening(&self) -> bool {
        !self.asks.is_empty() && !is_blank(self.before(0))
    }

    /// The screen of the terminal.
    pub fn transcript(&self) -> Vec<u8> {
        let (mut screen, mut shown) = (Vec::new(), 0);
        for (printed, typed) in &self.asks {
            screen.extend_from_slice(&self.printed[shown..*printed]);
            screen.extend_from_slice(&self.input[typed.clone()]);
            shown = *printed;
        }
        screen.extend_from_slice(&self.printed[shown..]);
        screen
    }
}
