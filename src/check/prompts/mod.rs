//! Tells a program's prompts from its answers, by what it had printed each time it asked for input.
//!
//! What stands just before an ask may also be a reply to the line before. In doubt, it is kept.

mod habits;
mod line;
mod stripper;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use habits::Habits;
pub use line::AnswerWords;
use line::{is_blank, is_finished, lines_upward, shape};
use stripper::{Reach, Stripper, Wording};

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
    fn before(&self, ask: usize) -> &[u8] {
        let start = ask.checked_sub(1).map_or(0, |last| self.asks[last].0);
        &self.printed[start..self.asks[ask].0]
    }

    fn typed_before(&self, ask: usize) -> &[u8] {
        &self.input[..self.asks[ask].1.start]
    }

    fn finds_no_input(&self, ask: usize) -> bool {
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

    /// The output without its prompts, in each way that it can be read. The most cautious is first.
    pub fn readings(&self, answer: &[u8], words: &AnswerWords) -> Vec<Vec<u8>> {
        let mut words = words.clone();
        words.add(answer);
        let mut readings = Vec::new();
        for takes_labels in [false, true] {
            let wording = Wording {
                words: &words,
                takes_labels,
            };
            let habits = self.others.as_ref().map(|others| {
                let others = others.iter().filter(|other| other.input != self.input);
                let runs = [self].into_iter().chain(others.map(Arc::as_ref));
                Habits::of(runs.collect(), |line| wording.can_be_prompt(line))
            });
            for reach in [Reach::Repeated, Reach::Unfinished, Reach::WholeLines] {
                let reading = Stripper::new(self, wording, habits.as_ref(), reach).strip(answer);
                if !readings.contains(&reading) {
                    readings.push(reading);
                }
            }
        }
        readings
    }

    /// Takes only what is a prompt whatever the program does on other cases.
    fn cautious_stripper<'a>(&'a self, words: &'a AnswerWords) -> Stripper<'a> {
        let wording = Wording {
            words,
            takes_labels: true,
        };
        Stripper::new(self, wording, None, Reach::Unfinished)
    }

    /// The lines before later asks that are neither sure prompts nor made of the answers' words.
    pub fn unexplained_lines<'a>(&'a self, words: &'a AnswerWords) -> Vec<&'a [u8]> {
        let kept = self.cautious_stripper(words).kept_before_asks(b"");
        let lines = kept.into_iter().flat_map(lines_upward);
        lines.filter(|line| words.lack_part_of(line)).collect()
    }

    /// The output of a reference solution without its prompts. The error is a line that could be a
    /// prompt as well as a part of the answer.
    pub fn answer<'a>(&'a self, words: &'a AnswerWords) -> Result<Vec<u8>, &'a [u8]> {
        if self.has_opening() {
            let opening = Vec::from_iter(lines_upward(self.before(0)).map(shape));
            let kept = self.cautious_stripper(words).kept_before_asks(b"");
            for (ask, kept) in kept.into_iter().enumerate() {
                // Where the first prompt is repeated, it is clear where a prompt begins.
                let top = lines_upward(&self.before(ask)[kept.len()..]).last();
                let is_clear = top.is_some_and(|top| {
                    opening.contains(&shape(top)) && (opening.len() == 1 || is_finished(top))
                });
                match lines_upward(kept).next() {
                    Some(line) if !is_clear && !words.resemble(line) => return Err(line),
                    _ => {}
                }
            }
        }
        Ok(self.cautious_stripper(words).strip(b""))
    }
}
