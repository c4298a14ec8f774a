//! Tells a program's prompts from its answers, by what it had printed each time it asked for input.
//!
//! What stands just before an ask may also be a reply to the line before. In doubt, it is kept.

mod dialogue;
mod habits;
mod line;
mod stripper;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use dialogue::Dialogue;
use habits::Habits;
pub use line::AnswerWords;
use line::{is_finished, is_label, lines_upward, shape};
use stripper::{Reach, Stripper, Wording};

impl Dialogue {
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

    /// The lines before later asks that may be prompts, but are not sure to be.
    pub fn unexplained_lines<'a>(&'a self, words: &'a AnswerWords) -> Vec<&'a [u8]> {
        let kept = self.cautious_stripper(words).kept_before_asks(b"");
        let lines = kept.into_iter().flat_map(lines_upward);
        lines
            .filter(|line| is_label(line) || words.lack_part_of(line))
            .collect()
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
