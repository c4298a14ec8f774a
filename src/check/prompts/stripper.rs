//! Leaves the prompts out of one dialogue.

use super::dialogue::Dialogue;
use super::habits::Habits;
use super::line::{
    AnswerWords, LONGEST_PROMPT, is_blank, is_finished, is_label, last_line_start, lines_upward,
    shape, tokens, without_shape,
};

const MOST_PROMPTS: usize = 64;

/// How much of what precedes an ask is taken for a prompt. Each takes what the one before it does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// What the program also printed before its first ask.
    Repeated,
    /// A line that it has not finished.
    Unfinished,
    /// Whole lines, where its habits show them to be prompts.
    WholeLines,
}

/// Which lines can be prompts at all.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub words: &'a AnswerWords,
    /// Whether `Name:` can be one although the answers have it too.
    pub takes_labels: bool,
}

impl Wording<'_> {
    pub fn can_be_prompt(&self, line: &[u8]) -> bool {
        line.len() <= LONGEST_PROMPT
            && ((self.takes_labels && is_label(line)) || self.words.lack_part_of(line))
    }
}

/// One way to read a dialogue.
pub struct Stripper<'a> {
    dialogue: &'a Dialogue,
    wording: Wording<'a>,
    habits: Option<&'a Habits<'a>>,
    reach: Reach,
    /// The shapes of the lines that have been taken for prompts so far.
    prompts: Vec<Vec<u8>>,
}

impl<'a> Stripper<'a> {
    pub fn new(
        dialogue: &'a Dialogue,
        wording: Wording<'a>,
        habits: Option<&'a Habits<'a>>,
        reach: Reach,
    ) -> Self {
        Self {
            dialogue,
            wording,
            habits,
            reach,
            prompts: Vec::new(),
        }
    }

    /// What is kept of the text before each ask.
    pub fn kept_before_asks(&mut self, answer: &[u8]) -> Vec<&'a [u8]> {
        let asks = 0..self.dialogue.asks.len();
        let kept = |ask| match ask {
            0 => self.opening(answer),
            _ => self.without_prompt(ask),
        };
        asks.map(kept).collect()
    }

    pub fn strip(mut self, answer: &[u8]) -> Vec<u8> {
        let Dialogue {
            input,
            printed,
            asks,
            ..
        } = self.dialogue;
        let mut parts = self.kept_before_asks(answer);
        parts.push(&printed[asks.last().map_or(0, |(end, _)| *end)..]);
        let mut kept = parts[0].to_vec();
        for (reply, (_, typed)) in parts[1..].iter().zip(asks) {
            match last_line_start(&input[typed.clone()]) {
                0 => kept.extend_from_slice(reply),
                _ => self.keep_reply_to_many(reply, &mut kept),
            }
        }
        kept
    }

    /// What comes before the first ask cannot answer the input. Only the lines of it with which the
    /// answer begins are kept.
    fn opening(&mut self, answer: &[u8]) -> &'a [u8] {
        let text = self.dialogue.before(0);
        let mut wanted = tokens(answer);
        let begins_answer = |line: &&[u8]| {
            let is_taken = self.wording.takes_labels && is_label(line) && text.ends_with(line);
            !answer.is_empty() && !is_taken && tokens(line).all(|it| wanted.next() == Some(it))
        };
        let lines = text.split_inclusive(|&byte| byte == b'\n');
        let length: usize = lines.take_while(begins_answer).map(<[u8]>::len).sum();
        let (banner, prompt) = text.split_at(length);
        lines_upward(prompt).for_each(|line| self.learn(line));
        // A program that asked for its first line in silence is not one that prints whole lines as
        // prompts.
        if is_blank(prompt) {
            self.reach = self.reach.min(Reach::Unfinished);
        }
        banner
    }

    fn learn(&mut self, line: &[u8]) {
        if self.prompts.len() < MOST_PROMPTS && self.wording.can_be_prompt(line) {
            self.prompts.push(shape(line));
        }
    }

    fn is_known(&self, line: &[u8]) -> bool {
        line.len() <= LONGEST_PROMPT && self.prompts.contains(&shape(line))
    }

    fn is_in_reach(&self, line: &[u8]) -> bool {
        let needed = match is_finished(line) {
            true => Reach::WholeLines,
            false => Reach::Unfinished,
        };
        self.reach >= needed && self.wording.can_be_prompt(line)
    }

    fn has_fixed_place(&self, line: &[u8], ask: usize) -> bool {
        self.habits.is_some_and(|habits| {
            habits.has_fixed_place(line, ask)
                && (!self.dialogue.finds_no_input(ask) || habits.never_varies(line))
        })
    }

    /// Whether the last line before an ask is a prompt, if it was not seen before.
    fn is_new_prompt(&self, line: &[u8], ask: usize) -> bool {
        let is_habit = |habits: &Habits| habits.always_prompts && habits.is_plausible(line);
        self.is_in_reach(line)
            && ((!is_finished(line) && is_label(line))
                || self.habits.is_some_and(is_habit)
                || self.has_fixed_place(line, ask))
    }

    /// Whether a line that was not seen before belongs to the prompt that starts with `below`.
    fn extends_prompt(&self, line: &[u8], below: &[u8], ask: usize) -> bool {
        let Some(habits) = self.habits.filter(|_| self.is_in_reach(line)) else {
            return false;
        };
        (habits.always_prompts_in_two_lines && !is_finished(below) && habits.is_plausible(line))
            || habits.always_precedes(line, below)
            || (habits.has_fixed_place(line, ask) && habits.never_varies(line))
    }

    /// What was printed since the ask before, less the prompt for this one.
    fn without_prompt(&mut self, ask: usize) -> &'a [u8] {
        let text = self.dialogue.before(ask);
        let mut end = last_line_start(text);
        let mut below = &text[end..];
        if !self.is_known(below) {
            // An answer that ends in no line break shares its line with the prompt.
            let mut places = end.max(text.len().saturating_sub(LONGEST_PROMPT))..text.len();
            let shared = places.find(|&at| self.is_known(&text[at..]));
            let is_own_prompt = self.is_in_reach(below)
                && self.has_fixed_place(below, ask)
                && self.habits.is_some_and(|it| it.never_varies(below));
            match shared {
                Some(at) if !is_own_prompt => {
                    return &text[..text.len() - text[at..].trim_ascii_start().len()];
                }
                _ if self.is_new_prompt(below, ask) => self.learn(below),
                _ => return text,
            }
        }
        // A menu has several lines.
        for line in lines_upward(&text[..end]) {
            if !self.is_known(line) && !self.extends_prompt(line, below, ask) {
                break;
            }
            (end, below) = (end - line.len(), line);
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
