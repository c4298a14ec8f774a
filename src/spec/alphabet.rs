//! The characters that a string may hold.

use std::fmt;

/// A set of characters, kept in the order in which it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alphabet {
    ranges: Vec<(char, char)>,
}

impl Alphabet {
    /// Reads `a-z_` or `.#`. A dash makes a range between two letters or digits, or else from a
    /// blank or `!` to `~`.
    pub fn parse(written: &str) -> Result<Self, String> {
        let (mut ranges, mut rest) = (Vec::new(), &written.chars().collect::<Vec<_>>()[..]);
        loop {
            let (range, length) = match *rest {
                [] if ranges.is_empty() => return Err("this alphabet is empty".into()),
                [] => return Ok(Self { ranges }),
                ['\\', 'd', ..] => (('0', '9'), 2),
                ['\\', 's', ..] => ((' ', ' '), 2),
                ['\\', escaped, ..] => ((escaped, escaped), 2),
                [first, '-', last, ..]
                    if (first.is_alphanumeric() && last.is_alphanumeric()) || last == '~' =>
                {
                    if first > last {
                        return Err(format!("the range `{first}-{last}` runs backwards"));
                    }
                    ((first, last), 3)
                }
                [single, ..] => ((single, single), 1),
            };
            ranges.push(range);
            rest = &rest[length..];
        }
    }

    /// `None` if the ranges hold nothing.
    pub fn of_ranges(mut ranges: Vec<(char, char)>) -> Option<Self> {
        ranges.retain(|(first, last)| first <= last);
        (!ranges.is_empty()).then_some(Self { ranges })
    }

    /// Every character that a word can hold, or with blanks a line.
    pub fn any(has_blanks: bool) -> Self {
        let first = if has_blanks { ' ' } else { '!' };
        Self {
            ranges: vec![('a', char::MAX), (first, '`')],
        }
    }

    pub fn includes(&self, other: &Self) -> bool {
        let mut letters = other.ranges.iter().flat_map(|&(first, last)| first..=last);
        letters.all(|letter| self.contains(letter))
    }

    /// Every printable ASCII character but the blank.
    pub fn visible() -> Self {
        Self {
            ranges: vec![('a', '~'), ('!', '`')],
        }
    }

    pub fn contains(&self, letter: char) -> bool {
        self.ranges
            .iter()
            .any(|&(first, last)| first <= letter && letter <= last)
    }

    pub fn size(&self) -> usize {
        self.ranges
            .iter()
            .map(|&(first, last)| last as usize - first as usize + 1)
            .sum()
    }

    /// The letter at `position`, in the order written, going round.
    pub fn letter(&self, position: usize) -> char {
        let mut position = (position % self.size()) as u32;
        for &(first, last) in &self.ranges {
            match position.checked_sub(last as u32 - first as u32 + 1) {
                Some(further) => position = further,
                None => return char::from_u32(first as u32 + position).unwrap_or(first),
            }
        }
        self.ranges[0].0
    }
}

impl fmt::Display for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = |&(first, last): &(char, char)| {
            if first == last {
                first.into()
            } else {
                format!("{first}-{last}")
            }
        };
        write!(
            f,
            "[{}]",
            self.ranges.iter().map(written).collect::<String>()
        )
    }
}
