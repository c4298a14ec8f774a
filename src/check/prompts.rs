//! Tells a program's prompts from its answers, by what it had printed each time it asked for input.
//!
//! What stands just before an ask may also be the answer to the line before. So a text is a prompt
//! there only if it does not look like the problem's answers.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::Serialize;

use super::number;

/// A longer line is no prompt.
const LONGEST_PROMPT: usize = 400;
const MOST_PROMPTS: usize = 64;

/// The words that a problem's answers use, with every number in them made `0`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct AnswerWords(BTreeSet<Vec<u8>>);

/// What a program printed while its input was typed.
#[derive(Clone, Debug, Default)]
pub struct Dialogue {
    pub printed: Vec<u8>,
    /// How much it had printed at each ask, and the part of the input that it then got.
    pub asks: Vec<(usize, Range<usize>)>,
}

/// How much of what precedes an ask is taken for a prompt. Each takes what the one before it does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    /// What the program also printed before its first ask.
    Repeated,
    /// A line that it has not finished.
    Unfinished,
    /// Its last whole line.
    LastLine,
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
}

/// The form that `Enter item 9:` and `Enter item 10:` share.
fn shape(text: &[u8]) -> Vec<u8> {
    let runs = text
        .trim_ascii()
        .chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.map(|run| {
        if run[0].is_ascii_digit() {
            b'0'
        } else {
            run[0]
        }
    })
    .collect()
}

/// Where the last line that is not blank starts.
fn last_line_start(text: &[u8]) -> usize {
    memchr::memrchr(b'\n', text.trim_ascii_end()).map_or(0, |at| at + 1)
}

impl AnswerWords {
    pub fn add(&mut self, answer: &[u8]) {
        self.0.extend(tokens(answer).map(shape));
    }
}

impl Dialogue {
    /// The screen of a terminal at which `input` was typed.
    pub fn transcript(&self, input: &[u8]) -> Vec<u8> {
        let (mut screen, mut shown) = (Vec::new(), 0);
        for (printed, typed) in &self.asks {
            let line = &input[typed.clone()];
            screen.extend_from_slice(&self.printed[shown..*printed]);
            screen.extend_from_slice(line);
            screen.extend(
                line.last()
                    .is_some_and(|&last| last != b'\n')
                    .then_some(b'\n'),
            );
            shown = *printed;
        }
        screen.extend_from_slice(&self.printed[shown..]);
        screen
    }

    /// The output without its prompts, in each way that it can be read. The most cautious is first.
    pub fn readings(&self, input: &[u8], answer: &[u8], words: &AnswerWords) -> Vec<Vec<u8>> {
        let mut own_words = AnswerWords::default();
        own_words.add(answer);
        let read = |reach| {
            let stripper = Stripper {
                words: [words, &own_words],
                prompts: Vec::new(),
                reach,
            };
            stripper.strip(self, input, answer)
        };
        let mut readings =
            Vec::from([Reach::Repeated, Reach::Unfinished, Reach::LastLine].map(read));
        readings.dedup();
        readings
    }

    /// The output of a reference solution without its prompts. With no answer to go by, a whole
    /// line is a prompt only if it also came before the first ask.
    pub fn answer(&self, input: &[u8], words: &AnswerWords) -> Vec<u8> {
        let stripper = Stripper {
            words: [words, words],
            prompts: Vec::new(),
            reach: Reach::Unfinished,
        };
        stripper.strip(self, input, b"")
    }
}

struct Stripper<'a> {
    words: [&'a AnswerWords; 2],
    /// The shapes of the lines that have been taken for prompts so far.
    prompts: Vec<Vec<u8>>,
    reach: Reach,
}

impl Stripper<'_> {
    fn strip(mut self, dialogue: &Dialogue, input: &[u8], answer: &[u8]) -> Vec<u8> {
        let Dialogue { printed, asks } = dialogue;
        let Some((opening_end, _)) = asks.first() else {
            return printed.clone();
        };
        let mut kept = self.opening(&printed[..*opening_end], answer).to_vec();
        // A program that asked for its first line in silence is not one that prints whole lines as
        // prompts.
        if printed[kept.len()..*opening_end].trim_ascii().is_empty() {
            self.reach = self.reach.min(Reach::Unfinished);
        }
        for (index, (start, typed)) in asks.iter().enumerate() {
            let next = asks.get(index + 1).map(|(end, _)| *end);
            let mut reply = &printed[*start..next.unwrap_or(printed.len())];
            if next.is_some() {
                reply = self.without_prompt(reply);
            }
            match last_line_start(&input[typed.clone()]) {
                0 => kept.extend_from_slice(reply),
                _ => self.keep_reply_to_many(reply, &mut kept),
            }
        }
        kept
    }

    /// What comes before the first ask cannot answer the input. Only the lines of it with which the
    /// answer begins are kept.
    fn opening<'t>(&mut self, text: &'t [u8], answer: &[u8]) -> &'t [u8] {
        let mut wanted = tokens(answer);
        let begins_answer = |line: &&[u8]| {
            !answer.is_empty() && tokens(line).all(|token| wanted.next() == Some(token))
        };
        let lines = || text.split_inclusive(|&byte| byte == b'\n');
        let length: usize = lines().take_while(begins_answer).map(<[u8]>::len).sum();
        let (banner, prompt) = text.split_at(length);
        prompt
            .split(|&byte| byte == b'\n')
            .for_each(|line| self.learn(line));
        banner
    }

    fn learn(&mut self, line: &[u8]) {
        if self.prompts.len() < MOST_PROMPTS && self.can_be_prompt(line) {
            self.prompts.push(shape(line));
        }
    }

    fn can_be_prompt(&self, line: &[u8]) -> bool {
        let is_of_answers = |token: &[u8]| {
            let shape = shape(token);
            number::parse(&shape).is_some() || self.words.iter().any(|it| it.0.contains(&shape))
        };
        line.len() <= LONGEST_PROMPT && !tokens(line).all(is_of_answers)
    }

    /// Whether a line that was not seen before is a prompt. A lone word is more likely an answer.
    fn is_new_prompt(&self, line: &[u8]) -> bool {
        let is_finished = memchr::memchr(b'\n', line).is_some();
        let needed = if is_finished {
            Reach::LastLine
        } else {
            Reach::Unfinished
        };
        let is_lone_word = String::from_utf8_lossy(line.trim_ascii())
            .chars()
            .all(char::is_alphanumeric);
        self.reach >= needed && !is_lone_word && self.can_be_prompt(line)
    }

    fn is_known(&self, line: &[u8]) -> bool {
        line.len() <= LONGEST_PROMPT && self.prompts.contains(&shape(line))
    }

    /// What was printed between two asks, less the prompt for the second.
    fn without_prompt<'t>(&mut self, text: &'t [u8]) -> &'t [u8] {
        let start = last_line_start(text);
        // An answer that ends in no line break shares its line with the prompt.
        let mut places = start.max(text.len().saturating_sub(LONGEST_PROMPT))..text.len();
        let mut end = match places.find(|&at| self.is_known(&text[at..])) {
            Some(at) if at > start => at + text[at..].len() - text[at..].trim_ascii_start().len(),
            Some(_) => start,
            None if self.is_new_prompt(&text[start..]) => {
                self.learn(&text[start..]);
                start
            }
            None => return text,
        };
        // A menu has several lines.
        while self.is_known(&text[last_line_start(&text[..end])..end]) {
            end = last_line_start(&text[..end]);
        }
        &text[..end]
    }

    /// Where many lines were given at once, the prompts for them are known by their text alone.
    fn keep_reply_to_many(&self, text: &[u8], kept: &mut Vec<u8>) {
        let mut rest = text;
        while let Some(&first) = rest.first() {
            match self
                .prompts
                .iter()
                .find_map(|prompt| without_shape(rest, prompt))
            {
                Some(after) => rest = after.trim_ascii_start(),
                None => {
                    kept.push(first);
                    rest = &rest[1..];
                }
            }
        }
    }
}

/// The rest of `text`, if it starts with something of this shape.
fn without_shape<'t>(mut text: &'t [u8], shape: &[u8]) -> Option<&'t [u8]> {
    for &byte in shape {
        let length = match byte {
            b'0' => text
                .iter()
                .take(20)
                .take_while(|it| it.is_ascii_digit())
                .count(),
            _ => usize::from(text.first() == Some(&byte)),
        };
        text = text.get(length..).filter(|_| length > 0)?;
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Whether an output, with `|` at each ask, can be read as `answer`.
    fn reads_as(marked: &str, answer: &str) -> bool {
        let (mut dialogue, mut words) = (Dialogue::default(), AnswerWords::default());
        words.add(b"EMPTY Not found Sum: 7");
        for (index, part) in marked.split('|').enumerate() {
            dialogue
                .asks
                .extend((index > 0).then_some((dialogue.printed.len(), 0..2)));
            dialogue.printed.extend(part.bytes());
        }
        let readings = dialogue.readings(b"1\n", answer.as_bytes(), &words);
        readings
            .iter()
            .any(|reading| tokens(reading).eq(tokens(answer.as_bytes())))
    }

    #[test]
    fn prompts_go_and_answers_stay() {
        for (marked, answer) in [
            ("Enter two numbers: |3\n", "3"),
            ("첫째 수를 입력하세요\n|둘째 수를 입력하세요\n|3\n", "3"),
            ("n? |1번째 수: |2번째 수: |3", "3"),
            ("> |5 > |6> |", "5 6"),
            (
                "1. push\n2. pop\n\n> |EMPTY\n1. push\n2. pop\n\n> |",
                "EMPTY",
            ),
            ("Welcome\nName: |Hello, Kim\n", "Welcome Hello, Kim"),
            (
                "Enter the names\n|Hello, Kim\n|Hello, Lee\n|",
                "Hello, Kim Hello, Lee",
            ),
            ("|Enter the rest: |3\nPress Enter|", "3"),
        ] {
            assert!(reads_as(marked, answer), "{marked}");
        }
    }

    #[test]
    fn a_wrong_answer_stays_wrong() {
        for (marked, answer) in [
            ("Enter: |The sum is 3\n", "3"),
            ("Enter: |13|", "3"),
            ("1 2 3 4 5 |", "3"),
            ("> |-1\n> |3\n", "3"),
            ("> |Oh no\n> |3\n", "3"),
            ("Enter them\n|Not found\n|3\n", "3"),
            ("Enter them\n|Sum: 8\n|Sum: 3\n", "Sum: 3"),
            ("Enter them\n|Error\n|3\n", "3"),
            ("|Oh no\n|3\n", "3"),
            ("0\n|4\n|3\n", "3"),
        ] {
            assert!(!reads_as(marked, answer), "{marked}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_number_is_lost_or_made(
            prompt in "[a-z가]{1,5} [a-z]{1,5}[:?>]( |\n)",
            replies in prop::collection::vec(prop::collection::vec(-9..99_i32, 0..3), 1..5),
            missing in 0..9_usize,
        ) {
            let lines = |numbers: &[i32]| -> String { numbers.iter().map(|it| format!("{it}\n")).collect() };
            let marked: String = replies.iter().map(|reply| format!("{prompt}|{}", lines(reply))).collect();
            let mut numbers = replies.concat();
            prop_assert!(reads_as(&marked, &lines(&numbers)));
            if !numbers.is_empty() {
                numbers.remove(missing % numbers.len());
                prop_assert!(!reads_as(&marked, &lines(&numbers)));
            }
        }
    }
}
