//! The words that people put in file names, and which of them say nothing about who or what.

use std::ops::Range;

use crate::model::text;

/// Words for a kind of file or of work, not for a person or a problem.
const FILLER: &[&str] = &[
    "main",
    "solution",
    "solutions",
    "sol",
    "answer",
    "code",
    "source",
    "src",
    "program",
    "project",
    "app",
    "index",
    "hw",
    "homework",
    "assignment",
    "lab",
    "week",
    "submission",
    "submissions",
    "submit",
    "download",
    "class",
    "students",
    "report",
    "readme",
    "boj",
    "baekjoon",
    "problem",
    "prob",
    "task",
    "소스",
    "코드",
    "소스코드",
    "풀이",
    "정답",
    "과제",
    "숙제",
    "실습",
    "주차",
    "제출",
    "제출물",
    "보고서",
    "레포트",
    "리포트",
    "자료구조",
    "알고리즘",
    "프로그래밍",
    "백준",
    "문제",
    "번",
    "학번",
    "이름",
];

/// Words for a version, each with its place in time. A name with none has place 0.
const VERSIONS: &[(&str, i32)] = &[
    ("old", -1),
    ("backup", -1),
    ("bak", -1),
    ("orig", -1),
    ("draft", -1),
    ("wrong", -1),
    ("이전", -1),
    ("백업", -1),
    ("copy", 0),
    ("복사본", 0),
    ("사본", 0),
    ("new", 100),
    ("fix", 100),
    ("fixed", 100),
    ("revised", 100),
    ("resubmit", 100),
    ("수정", 100),
    ("수정본", 100),
    ("재제출", 100),
    ("final", 200),
    ("최종", 200),
    ("최종본", 200),
    ("진짜최종", 300),
];

/// Words that a number of a version follows.
const NUMBERED: &[&str] = &["v", "ver", "version", "try", "attempt", "rev"];

/// Words for a program that serves another.
const AUXILIARY: &[&str] = &[
    "test",
    "tests",
    "tester",
    "gen",
    "generator",
    "brute",
    "stress",
    "check",
    "테스트",
];

/// A run of letters of one script and case, or of digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// Folded; a number has no leading zeros.
    pub text: String,
    /// Its bytes in the name.
    pub span: Range<usize>,
}

impl Word {
    pub fn is_number(&self) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_digit())
    }

    pub fn is_filler(&self) -> bool {
        FILLER.contains(&self.text.as_str()) || self.version().is_some()
    }

    fn version(&self) -> Option<i32> {
        VERSIONS
            .iter()
            .find(|(word, _)| *word == self.text)
            .map(|&(_, place)| place)
    }
}

pub fn is_hangul(c: char) -> bool {
    ('가'..='힣').contains(&c)
}

/// Splits `BOJ02346풍선_myDeque` into `boj`, `2346`, `풍선`, `my` and `deque`.
pub fn words(name: &str) -> Vec<Word> {
    let kind = |c: char| (c.is_alphanumeric(), c.is_numeric(), is_hangul(c));
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut previous = ' ';
    let mut chars = name.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        let before_lower = chars.peek().is_some_and(|(_, next)| next.is_lowercase());
        let is_hump = c.is_uppercase() && (previous.is_lowercase() || before_lower);
        match spans.last_mut() {
            _ if !c.is_alphanumeric() => {}
            Some(span) if kind(c) == kind(previous) && !is_hump => span.end = at + c.len_utf8(),
            _ => spans.push(at..at + c.len_utf8()),
        }
        previous = c;
    }
    let word = |span: Range<usize>| {
        let folded = text::fold(&name[span.clone()]);
        let digits = folded.trim_start_matches('0');
        Word {
            text: if digits.is_empty() { "0" } else { digits }.to_owned(),
            span,
        }
    };
    spans.into_iter().map(word).collect()
}

/// A file's name as its stem and its extension, which is empty if what follows the last dot cannot
/// be one.
pub fn split_extension(name: &str) -> (&str, &str) {
    if let Some(stem) = crate::files::archive::stem(name) {
        return (stem, &name[stem.len() + 1..]);
    }
    let is_extension = |end: &str| {
        end.len() <= 16
            && end.chars().all(|c| c.is_ascii_alphanumeric() || c == '+')
            && end.contains(char::is_alphabetic)
    };
    name.rsplit_once('.')
        .filter(|(stem, end)| !stem.is_empty() && is_extension(end))
        .unwrap_or((name, ""))
}

/// Takes off the ` (2)` that a browser adds to a second download.
pub fn without_copy_number(stem: &str) -> (&str, Option<i32>) {
    let parts = stem
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once('('));
    match parts.filter(|(base, number)| !base.is_empty() && number.len() <= 2) {
        Some((base, number)) => number
            .parse()
            .map_or((stem, None), |number| (base.trim_end(), Some(number))),
        None => (stem, None),
    }
}

/// A stem without the marks of a version at its end, and the place in time that they give it.
pub fn versioned(stem: &str) -> (&str, i32) {
    let (stem, copy) = without_copy_number(stem);
    let all = words(stem);
    let (mut kept, mut place) = (&all[..], copy.unwrap_or(0));
    loop {
        let number = |word: &Word| word.text.parse::<u8>().ok().map(i32::from);
        let (rest, gain) = match kept {
            [rest @ .., mark, last] if !rest.is_empty() && number(last).is_some() => {
                let base = mark
                    .version()
                    .or(NUMBERED.contains(&mark.text.as_str()).then_some(0));
                (
                    rest,
                    base.zip(number(last))
                        .map(|(base, number)| if base < 0 { base } else { base + number }),
                )
            }
            [rest @ .., last] if !rest.is_empty() => (rest, last.version()),
            _ => (kept, None),
        };
        match (gain, kept.last()) {
            (Some(gain), _) => (kept, place) = (rest, place + gain),
            (None, Some(last)) if kept.len() < all.len() => return (&stem[..last.span.end], place),
            (None, _) => return (stem, place),
        }
    }
}

pub fn is_auxiliary(stem: &str) -> bool {
    words(stem)
        .iter()
        .any(|word| AUXILIARY.contains(&word.text.as_str()))
}

/// Whether a name has nothing but filler and small numbers, like `main`, `hw1` or `소스`.
pub fn is_generic(name: &str) -> bool {
    let all = words(name);
    let says_nothing = |word: &Word| word.is_filler() || (word.is_number() && word.text.len() <= 2);
    all.is_empty() || (all.iter().all(says_nothing) && all.iter().any(Word::is_filler))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_at_changes_of_script_and_case() {
        let texts = |name| {
            words(name)
                .into_iter()
                .map(|word| word.text)
                .collect::<Vec<_>>()
        };
        assert_eq!(
            texts("BOJ02346풍선\u{2005}터뜨리기_myDeque"),
            ["boj", "2346", "풍선", "터뜨리기", "my", "deque"]
        );
        assert_eq!(texts("[DS]BOJBalloons-00"), ["ds", "boj", "balloons", "0"]);
    }

    #[test]
    fn a_dot_in_a_title_starts_no_extension() {
        assert_eq!(
            split_extension("2346. 풍선 터뜨리기"),
            ("2346. 풍선 터뜨리기", "")
        );
        assert_eq!(split_extension("a.b.C++"), ("a.b", "C++"));
        assert_eq!(split_extension("hw.tar.gz"), ("hw", "tar.gz"));
    }

    #[test]
    fn orders_versions() {
        let names = [
            "ring_old",
            "ring",
            "ring (1)",
            "ring_v2",
            "ring_수정",
            "ringFinal",
            "ring_final2",
            "ring_최종_최종",
        ];
        let places = names.map(versioned);
        assert!(places.iter().all(|(base, _)| *base == "ring"), "{places:?}");
        assert!(places.is_sorted_by(|a, b| a.1 < b.1), "{places:?}");
        assert_eq!(
            ["final", "hw_2", "v2"].map(versioned),
            [("final", 0), ("hw_2", 0), ("v2", 0)]
        );
    }
}
