//! The forms in which ids and people's names are compared.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::model::text::fold;

const MOST_WORDS: usize = 6;

pub fn is_hangul(c: char) -> bool {
    ('가'..='힣').contains(&c)
}

/// Ignores case, punctuation, and the leading zeros that a spreadsheet drops.
pub fn id_key(id: &str) -> String {
    let folded = fold(id);
    match folded.trim_start_matches('0') {
        digits if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            digits.to_owned()
        }
        _ => folded,
    }
}

/// What may be an id in free text: its words, and its numbers. Short ones count problems and
/// attempts, not students.
pub fn ids_in(label: &str) -> Vec<String> {
    let label: String = label.nfkc().collect();
    let words = label.split(|c: char| !c.is_ascii_alphanumeric() && !"-.@".contains(c));
    let pieces = label
        .split(|c: char| !c.is_ascii_alphanumeric())
        .chain(label.split(|c: char| !c.is_ascii_digit()));
    let long = words
        .chain(pieces)
        .filter(|word| word.bytes().filter(u8::is_ascii_digit).count() >= 4);
    long.chain([label.as_str()]).map(str::to_owned).collect()
}

/// A whole name with each of its words first: platforms disagree on where the family name goes.
pub fn whole_keys(name: &str) -> Vec<String> {
    let mut words: Vec<String> = name
        .split(|c: char| !c.is_alphanumeric())
        .map(fold)
        .collect();
    words.retain(|word| !word.is_empty() && !word.contains(|c: char| c.is_ascii_digit()));
    let turns = 0..words.len().min(MOST_WORDS);
    turns
        .map(|turn| words[turn..].concat() + &words[..turn].concat())
        .collect()
}

/// A name's words without accents, and without the student number that some sites put into names.
fn plain_words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name
        .nfkd()
        .filter(|&c| !is_combining_mark(c))
        .nfc()
        .collect();
    let kind = |c: char| (c.is_alphanumeric(), c.is_numeric(), is_hangul(c));
    let words = letters
        .chunk_by(|&a, &b| kind(a) == kind(b))
        .map(|word| fold(&String::from_iter(word)));
    let is_long_number =
        |word: &String| word.len() >= 4 && word.bytes().all(|byte| byte.is_ascii_digit());
    words
        .filter(|word| !word.is_empty() && !is_long_number(word))
        .collect()
}

/// Whether one name holds all of the other, in any order of its words. An absent name fits any.
pub fn agree(a: &str, b: &str) -> bool {
    /// In bytes. A shorter run of letters is found inside a name by chance.
    const SHORTEST_RUN: usize = 5;
    let (a, b) = (plain_words(a), plain_words(b));
    let is_within = |part: &[String], whole: &[String]| {
        let joined = part.concat();
        let mut turns = (0..whole.len().min(MOST_WORDS))
            .map(|turn| whole[turn..].concat() + &whole[..turn].concat());
        !joined.contains(char::is_alphabetic)
            || part.iter().all(|word| whole.contains(word))
            || turns.any(|turn| {
                turn == joined || (joined.len() >= SHORTEST_RUN && turn.contains(&joined))
            })
    };
    is_within(&a, &b) || is_within(&b, &a)
}

/// Whether two names cannot be one person's: they are in one script and share no word.
pub fn conflict(a: &str, b: &str) -> bool {
    let script = |words: &[String]| {
        let joined = words.concat();
        (
            joined.contains(is_hangul),
            joined.contains(|c: char| c.is_ascii_alphabetic()),
        )
    };
    let (first, second) = (plain_words(a), plain_words(b));
    let shares_a_word = first
        .iter()
        .any(|word| word.chars().count() > 1 && second.contains(word));
    script(&first) == script(&second) && !shares_a_word && !agree(a, b)
}

/// The names within a longer text: each run of Hangul, and each phrase of several words. `김민수B`
/// holds `김민수`.
pub fn part_keys(text: &str) -> Vec<String> {
    let hangul = text
        .split(|c| !is_hangul(c))
        .filter(|run| run.chars().count() >= 2)
        .map(str::to_owned);
    let phrases = text.split(|c: char| c.is_ascii_digit() || "_()[]/".contains(c));
    let phrases = phrases.filter(|phrase| phrase.split_whitespace().count() >= 2);
    hangul.chain(phrases.flat_map(whole_keys)).collect()
}
