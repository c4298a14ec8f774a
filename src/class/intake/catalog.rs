//! Finding problems' ids, aliases and titles in the names of files and folders.
//!
//! A name is found only as whole words, so `2346` is not in `20262346` and `sum` is not in
//! `summary`.

use std::ops::Range;

use crate::files::words::{Word, is_hangul, words};

/// Words that mark the letter or small number beside them as a problem's.
const MARKS: &[&str] = &[
    "p", "q", "no", "ex", "prob", "problem", "question", "exercise", "task", "문제", "번",
];

/// Every problem that a file could be meant for, graded or not.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    ids: Vec<String>,
    graded: Vec<String>,
    keys: Vec<Key>,
}

#[derive(Clone, Debug)]
struct Key {
    problem: usize,
    text: String,
    /// One letter or a small number, which names hold for many other reasons.
    is_short: bool,
}

/// A problem's name within another name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention<'a> {
    pub problem: &'a str,
    pub span: Range<usize>,
    /// Whether it is made of words, which nobody's student number or initial is mistaken for.
    pub is_wordy: bool,
}

impl Catalog {
    /// Adds a problem. Graded ones come first, for a name that they share with others is theirs.
    pub fn add<'a>(
        &mut self,
        id: &'a str,
        other_names: impl IntoIterator<Item = &'a str>,
        is_graded: bool,
    ) {
        let problem = self.ids.len();
        self.ids.push(id.to_owned());
        self.graded.extend(is_graded.then(|| id.to_owned()));
        for name in [id].into_iter().chain(other_names) {
            let text = joined(&words(name));
            let is_short =
                text.chars().count() == 1 || (text.len() == 2 && text.parse::<u8>().is_ok());
            if !text.is_empty() && (is_graded || !self.keys.iter().any(|key| key.text == text)) {
                self.keys.push(Key {
                    problem,
                    text,
                    is_short,
                });
            }
        }
    }

    pub fn is_graded(&self, id: &str) -> bool {
        self.graded.iter().any(|graded| graded == id)
    }

    /// The problem that the teacher means by `typed`: an id, else a whole alias or title.
    pub fn problem_called(&self, typed: &str) -> Option<&str> {
        let text = joined(&words(typed));
        let by_name = || {
            self.keys
                .iter()
                .find(|key| key.text == text)
                .map(|key| &self.ids[key.problem])
        };
        self.ids
            .iter()
            .find(|id| *id == typed)
            .or_else(by_name)
            .map(String::as_str)
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.ids.iter().map(String::as_str)
    }

    pub fn mentions(&self, name: &str) -> Vec<Mention<'_>> {
        let words = words(name);
        let mut found: Vec<(&Key, Range<usize>)> = Vec::new();
        for key in &self.keys {
            let spans = (0..words.len()).filter_map(|first| key.find(name, &words, first));
            found.extend(spans.map(|span| (key, span)));
        }
        let has_long = found.iter().any(|(key, _)| !key.is_short);
        let is_within = |inner: &Range<usize>, outer: &Range<usize>| {
            inner != outer && outer.start <= inner.start && inner.end <= outer.end
        };
        let counts = |(key, span): &&(&Key, Range<usize>)| {
            let is_outweighed = key.is_short && has_long;
            !is_outweighed && !found.iter().any(|(_, other)| is_within(span, other))
        };
        let mention = |(key, span): &(&Key, Range<usize>)| Mention {
            problem: &self.ids[key.problem],
            span: span.clone(),
            is_wordy: !key.is_short && key.text.len() > 2 && key.text.contains(char::is_alphabetic),
        };
        found.iter().filter(counts).map(mention).collect()
    }

    /// The distinct problems that `name` mentions.
    pub fn problems_in(&self, name: &str) -> Vec<&str> {
        let mut problems: Vec<&str> = self
            .mentions(name)
            .into_iter()
            .map(|mention| mention.problem)
            .collect();
        problems.sort_unstable();
        problems.dedup();
        problems
    }

    /// Whether `name` is a problem's and says nothing else, like `2346. 풍선 터뜨리기` or
    /// `hw1_balloons`.
    pub fn is_only_a_problem(&self, name: &str) -> bool {
        let mentions = self.mentions(name);
        let is_spent = |word: &Word| {
            mentions
                .iter()
                .any(|mention| mention.span.contains(&word.span.start))
                || word.is_filler()
                || MARKS.contains(&word.text.as_str())
                || (word.is_number() && word.text.len() <= 2)
        };
        !mentions.is_empty() && words(name).iter().all(is_spent)
    }
}

impl Key {
    /// Where this key lies in `name`, if it starts in the word `first`.
    fn find(&self, name: &str, words: &[Word], first: usize) -> Option<Range<usize>> {
        let start = words[first].span.start;
        if self.is_short {
            return (words[first].text == self.text && stands_alone(name, words, first))
                .then(|| words[first].span.clone());
        }
        // Korean is often written without spaces, and with a suffix: 홍길동풍선터뜨리기문제.
        if self.text.chars().count() > 3
            && self.text.chars().all(is_hangul)
            && let Some(at) = name[words[first].span.clone()].find(&self.text)
        {
            return Some(start + at..start + at + self.text.len());
        }
        let mut rest = self.text.as_str();
        for (index, word) in words.iter().enumerate().skip(first) {
            if index > first && word.is_number() && words[index - 1].is_number() {
                rest = rest.strip_prefix(' ')?;
            }
            let suffix = word.text.strip_prefix(rest).filter(|_| !rest.is_empty());
            if suffix.is_some_and(|suffix| ["", "문제", "풀이", "과제"].contains(&suffix)) {
                return Some(start..word.span.end);
            }
            rest = rest.strip_prefix(word.text.as_str())?;
        }
        None
    }
}

/// Words without the gaps between them, except that two numbers do not become one.
fn joined(words: &[Word]) -> String {
    let mut text = String::new();
    for word in words {
        if word.is_number() && text.ends_with(|c: char| c.is_ascii_digit()) {
            text.push(' ');
        }
        text.push_str(&word.text);
    }
    text
}

/// True for the `2` of `kim_2`, `p2` and `2번`; false for that of `hw2`, `hw_2`, `v2` and `main
/// (2)`.
fn stands_alone(name: &str, words: &[Word], index: usize) -> bool {
    let span = &words[index].span;
    let (before, after) = (
        index.checked_sub(1).map(|index| &words[index]),
        words.get(index + 1),
    );
    if [before, after]
        .into_iter()
        .flatten()
        .any(|word| MARKS.contains(&word.text.as_str()))
    {
        return true;
    }
    let is_counted = words[index].is_number() && before.is_some_and(Word::is_filler);
    before.is_none_or(|word| word.span.end < span.start)
        && after.is_none_or(|word| word.span.start > span.end)
        && !name[..span.start].ends_with('(')
        && !is_counted
}

#[cfg(test)]
mod tests {
    use super::*;

    fn catalog() -> Catalog {
        let mut catalog = Catalog::default();
        catalog.add(
            "balloons",
            ["Popping Balloons", "2346", "풍선 터뜨리기"],
            true,
        );
        catalog.add("fireballs", ["20056", "마법사 상어와 파이어볼"], true);
        catalog.add("sum", ["2", "합"], true);
        catalog.add("two-sum", ["b"], true);
        catalog
    }

    #[test]
    fn finds_a_problem_in_the_names_that_students_use() {
        let names = [
            "balloons",
            "BALLOONS",
            "02346",
            "01_2346",
            "BOJ2346",
            "[백준] 2346번",
            "풍선\u{2005}터뜨리기",
            "풍선터뜨리기",
            "홍길동풍선터뜨리기문제",
            "풍선 터뜨리기문제",
            "PoppingBalloons",
            "Main_2346_홍길동",
            "2_balloons",
            "balloons2",
            "２３４６",
        ];
        for name in names {
            assert_eq!(catalog().problems_in(name), ["balloons"], "{name}");
        }
    }

    #[test]
    fn finds_none_in_a_part_of_a_word_or_number() {
        for name in [
            "20262346", "23460", "23_46", "summary", "hw2", "hw_2", "main (2)", "ring_v2", "종합",
            "b2", "2주차",
        ] {
            assert_eq!(catalog().problems_in(name), [""; 0], "{name}");
        }
    }

    #[test]
    fn the_longer_of_two_nested_names_counts() {
        assert_eq!(catalog().problems_in("kim_TwoSum"), ["two-sum"]);
        assert_eq!(
            catalog().problems_in("sum_and_fireballs"),
            ["fireballs", "sum"]
        );
    }

    #[test]
    fn a_short_name_counts_where_it_stands_alone() {
        for name in ["2", "p2", "2번", "hw1_2", "20260001_홍길동_02", "합"] {
            assert_eq!(catalog().problems_in(name), ["sum"], "{name}");
        }
    }
}
