//! Telling inputs from answers by their paths, and which belong together.
//!
//! One rule covers the usual namings: the last word such as `in` or `output` gives a file's role,
//! and what is left of the path without such words names its case.

/// Whether a file is the input or the answer of its case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Input,
    Answer,
}

const INPUT_WORDS: [&str; 5] = ["in", "inp", "input", "inputs", "입력"];
const ANSWER_WORDS: [&str; 10] = [
    "out", "output", "outputs", "ans", "answer", "answers", "expected", "출력", "정답", "답",
];
/// These mean an answer only as an extension: a file may well be called `a.in`.
const ANSWER_EXTENSIONS: [&str; 5] = ["a", "ok", "sol", "res", "exp"];
const PLAIN_EXTENSIONS: [&str; 2] = ["txt", "dat"];
const SAMPLE_WORDS: [&str; 5] = ["sample", "samples", "example", "examples", "예제"];

fn role_of(word: &str) -> Option<Role> {
    let word = &*word.to_lowercase();
    INPUT_WORDS
        .contains(&word)
        .then_some(Role::Input)
        .or(ANSWER_WORDS.contains(&word).then_some(Role::Answer))
}

/// A name in runs of letters and of all else. `sampleInput` is two words, and so is `예제입력`.
fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = name;
    while let Some(first) = rest.chars().next() {
        let end = rest
            .find(|c: char| c.is_alphabetic() != first.is_alphabetic())
            .unwrap_or(rest.len());
        let (run, after) = rest.split_at(end);
        let ending = ["input", "output", "입력", "출력"]
            .iter()
            .find_map(|ending| {
                run.split_at_checked(run.len().checked_sub(ending.len())?)
                    .filter(|(_, end)| end.eq_ignore_ascii_case(ending))
            });
        words.extend(
            ending
                .map_or([run, ""], |(start, end)| [start, end])
                .into_iter()
                .filter(|word| !word.is_empty()),
        );
        rest = after;
    }
    words
}

/// A file's role and its case, or `None` if it is not named like part of one.
pub fn read(path: &str) -> Option<(Role, String)> {
    let file = path.rsplit('/').next().unwrap_or(path);
    let extension = file.rsplit_once('.').map_or("", |(_, extension)| extension);
    let (stem, lower) = (
        &path[..path.len() - extension.len()],
        &*extension.to_lowercase(),
    );
    let (path, stated) = match role_of(lower) {
        Some(role) => (stem, Some(role)),
        None if ANSWER_EXTENSIONS.contains(&lower) => (stem, Some(Role::Answer)),
        None if PLAIN_EXTENSIONS.contains(&lower) => (stem, None),
        None if lower.is_empty() || lower.starts_with(|c: char| c.is_ascii_digit()) => (path, None),
        None => return None,
    };
    let named = path
        .split('/')
        .flat_map(words)
        .filter_map(role_of)
        .next_back();
    // Polygon's inputs are bare numbers.
    let is_number = file.bytes().all(|byte| byte.is_ascii_digit());
    let role = stated.or(named).or(is_number.then_some(Role::Input))?;
    let without_roles = |part: &str| {
        let kept: String = words(part)
            .into_iter()
            .filter(|word| role_of(word).is_none())
            .collect();
        let mut kept: Vec<char> = kept
            .trim_matches(|c: char| !c.is_alphanumeric())
            .chars()
            .collect();
        kept.dedup_by(|a, b| !a.is_alphanumeric() && !b.is_alphanumeric());
        String::from_iter(kept)
    };
    let mut parts: Vec<String> = path.split('/').map(without_roles).collect();
    // Where the extension gives the role, a name such as `out-of-range` is only a name.
    let own = path
        .rsplit('/')
        .next()
        .unwrap_or_default()
        .trim_end_matches('.');
    let has_prefix = |word: &&str| {
        own.strip_prefix(word)
            .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
    };
    if stated.is_some() && ["in-", "out-"].iter().any(has_prefix) {
        parts.splice(parts.len() - 1.., [own.to_owned()]);
    }
    parts.retain(|part| !part.is_empty());
    Some((role, parts.join("/")))
}

/// Whether a case's name says that it is a sample.
pub fn is_sample(case: &str) -> bool {
    // A `counter-example` is none.
    let mut first_words = case.split('/').filter_map(|part| {
        words(part)
            .into_iter()
            .find(|it| it.starts_with(char::is_alphabetic))
    });
    first_words.any(|word| SAMPLE_WORDS.contains(&&*word.to_lowercase()))
}

/// A case's name without a first folder that only says what `sample/` or `secret/` will.
pub fn without_visibility(case: &str) -> &str {
    let is_redundant = |folder: &str| folder == "secret" || SAMPLE_WORDS.contains(&folder);
    case.split_once('/')
        .filter(|(folder, _)| is_redundant(&folder.to_lowercase()))
        .map_or(case, |(_, rest)| rest)
}

/// The folders that all cases lie in, with their last slash. One that says they are samples is kept
/// for that.
pub fn shared_folders(cases: &[String]) -> &str {
    let first = cases.first().map_or("", String::as_str);
    let prefixes = first.match_indices('/').map(|(slash, _)| &first[..=slash]);
    let shared = prefixes.take_while(|prefix| cases.iter().all(|case| case.starts_with(prefix)));
    shared
        .filter(|prefix| !prefix.ends_with("sample/") && !prefix.ends_with("samples/"))
        .last()
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_the_usual_namings() {
        let table = [
            ("1.in", "1.out", "1"),
            ("big/10.IN", "big/10.ans", "big/10"),
            ("input1.txt", "output1.txt", "1"),
            ("input/input00.txt", "output/output00.txt", "00"),
            ("input/3.txt", "output/3.txt", "3"),
            ("in/3", "out/3", "3"),
            ("t_01_in.txt", "t_01_expected_output.txt", "t_01"),
            ("1.in.txt", "1.out.txt", "1"),
            ("tree.in.4a", "tree.out.4a", "tree.4a"),
            ("tests/07", "tests/07.a", "tests/07"),
            ("test2/input.txt", "test2/answer.txt", "test2"),
            ("sampleInput2.txt", "sampleOutput2.txt", "sample2"),
            ("예제입력 1.txt", "예제출력 1.txt", "예제 1"),
            ("a.in", "a.ok", "a"),
            ("main-line.in", "main-line.out", "main-line"),
            ("out-of-range.in", "out-of-range.out", "out-of-range"),
            ("input.txt", "output.txt", ""),
        ];
        for (input, answer, case) in table {
            assert_eq!(read(input), Some((Role::Input, case.into())), "{input}");
            assert_eq!(read(answer), Some((Role::Answer, case.into())), "{answer}");
        }
    }

    #[test]
    fn a_sample_says_so_first() {
        assert_eq!(
            ["sample/1", "01_예제", "a/Example2", "counter-example"].map(is_sample),
            [true, true, true, false]
        );
    }

    #[test]
    fn other_files_are_no_cases() {
        for path in [
            "README.txt",
            "input.py",
            "output/plot.png",
            "Makefile",
            "notes.",
        ] {
            assert_eq!(read(path), None, "{path}");
        }
    }
}
