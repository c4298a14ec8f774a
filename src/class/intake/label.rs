//! Reading a student out of a name that a person typed, such as `20260001_홍길동_balloons`.

use std::ops::Range;

use super::catalog::Catalog;
use crate::files::words::{self, Word, is_hangul};

const SEPARATORS: [char; 9] = ['_', '-', ' ', '.', ',', '[', ']', '(', ')'];

/// What a typed name says about its student and about the work.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// All that stands for the student; empty if nothing does.
    pub text: String,
    /// The student number.
    pub number: Option<String>,
    /// A best guess, for display and for telling that two labels differ.
    pub name: String,
    /// What is left for the work itself.
    pub rest: String,
}

impl Label {
    /// Whether it has a number that cannot be a day, or has a person's name beside it.
    pub fn has_sure_number(&self) -> bool {
        self.number
            .as_deref()
            .is_some_and(|number| !is_date(number) || is_korean_name(&self.name))
    }
}

/// Reads the name of a student's folder or archive. It stays whole unless it plainly names a
/// problem too.
pub fn of_bundle(stem: &str, catalog: &Catalog) -> Label {
    let number = student_number(stem, catalog);
    let mut problems = catalog.mentions(stem);
    problems.retain(|mention| mention.is_wordy || (number.is_some() && mention.span.len() > 2));
    let spans: Vec<_> = problems.into_iter().map(|mention| mention.span).collect();
    let name = name_beside(stem, number.as_ref(), &spans)
        .map_or("", |span| &stem[span])
        .to_owned();
    let text = match (&number, spans.is_empty()) {
        // With no number, `홍길동 (1)` may well be a second student of that name.
        (None, true) => stem.to_owned(),
        (Some(_), true) => words::versioned(stem).0.to_owned(),
        (Some(number), false) => stem[number.clone()].to_owned(),
        (None, false) => Some(without(stem, &spans))
            .filter(|text| !text.is_empty())
            .unwrap_or_else(|| stem.to_owned()),
    };
    let rest = if spans.is_empty() {
        String::new()
    } else {
        stem.to_owned()
    };
    Label {
        name: if number.is_some() {
            name
        } else {
            hangul_only(name)
        },
        text,
        number: number.map(|at| stem[at].into()),
        rest,
    }
}

/// Reads the name of a file that lies at the top of a download, without its extension.
pub fn of_file(stem: &str, catalog: &Catalog) -> Label {
    let spans: Vec<_> = catalog
        .mentions(stem)
        .into_iter()
        .map(|mention| mention.span)
        .collect();
    let Some(number) = student_number(stem, catalog) else {
        let base = words::versioned(stem).0;
        let text = Some(without(base, &spans))
            .filter(|text| !words::is_generic(text))
            .unwrap_or_default();
        let name = name_beside(&text, None, &[])
            .map_or("", |span| &text[span])
            .to_owned();
        return Label {
            name: hangul_only(name),
            text,
            number: None,
            rest: stem.to_owned(),
        };
    };
    // Where no problem is named, the last part is the file's own name, as in
    // `20260001_kim_deque.h`.
    let own_name = stem
        .rfind('_')
        .filter(|&at| spans.is_empty() && at >= number.end && stem[at..].is_ascii());
    let name = name_beside(
        &stem[..own_name.unwrap_or(stem.len())],
        Some(&number),
        &spans,
    );
    let is_identity =
        |at: usize| number.contains(&at) || name.as_ref().is_some_and(|name| name.contains(&at));
    let rest: String = stem
        .char_indices()
        .filter(|(at, _)| !is_identity(*at))
        .map(|(_, c)| c)
        .collect();
    let rest = rest
        .trim_start_matches(SEPARATORS)
        .trim_end_matches(['_', '-', ' ']);
    Label {
        text: stem[number.clone()].to_owned(),
        number: Some(stem[number].to_owned()),
        name: name.map_or("", |span| &stem[span]).to_owned(),
        rest: if rest.is_empty() { stem } else { rest }.to_owned(),
    }
}

/// Whether a number could as well be a day, like `20261203`.
pub fn is_date(number: &str) -> bool {
    number.starts_with("20") && number.len() == 8 && number.parse::<jiff::civil::Date>().is_ok()
}

/// Whether two numbers look like those of one university's students: equally long, and beginning
/// with a year or alike.
pub fn are_classmates(a: &str, b: &str) -> bool {
    let has_year = |number: &str| {
        number.starts_with("201") || number.starts_with("202") || number.starts_with("203")
    };
    a.len() == b.len() && a.len() >= 7 && ((has_year(a) && has_year(b)) || a.get(..3) == b.get(..3))
}

/// Every different number in a name that could be a student's.
pub fn student_numbers(name: &str) -> Vec<&str> {
    let mut numbers = Vec::new();
    for span in number_spans(name, &Catalog::default()) {
        if !numbers.contains(&&name[span.clone()]) {
            numbers.push(&name[span]);
        }
    }
    numbers
}

fn student_number(name: &str, catalog: &Catalog) -> Option<Range<usize>> {
    number_spans(name, catalog)
        .into_iter()
        .min_by_key(|at| is_date(&name[at.clone()]))
}

/// Six to twelve digits, with the one letter that some universities put first, or a year and more:
/// `2026-12345`.
fn number_spans(name: &str, catalog: &Catalog) -> Vec<Range<usize>> {
    let all = words::words(name);
    let is_digits = |word: &Word| {
        name[word.span.clone()]
            .bytes()
            .all(|byte| byte.is_ascii_digit())
    };
    let candidates = all
        .iter()
        .enumerate()
        .filter(|(_, word)| is_digits(word))
        .filter_map(|(index, word)| {
            let before = index.checked_sub(1).map(|index| &all[index]);
            let joined =
                |gap: &str| before.filter(|before| name[before.span.end..word.span.start] == *gap);
            let year = joined("-")
                .filter(|it| it.span.len() == 4 && is_digits(it) && it.text.starts_with("20"));
            let letter = joined("").filter(|it| it.span.len() == 1);
            match year.filter(|_| {
                (4..=6).contains(&word.span.len()) && catalog.mentions(&word.text).is_empty()
            }) {
                Some(year) => Some(year.span.start..word.span.end),
                None => (6..=12)
                    .contains(&word.span.len())
                    .then(|| letter.unwrap_or(word).span.start..word.span.end),
            }
        });
    candidates
        .filter(|at| catalog.mentions(&name[at.clone()]).is_empty())
        .collect()
}

/// The word that looks like a Korean name and lies nearest the number, else the first run of other
/// words.
fn name_beside(
    stem: &str,
    number: Option<&Range<usize>>,
    problems: &[Range<usize>],
) -> Option<Range<usize>> {
    let is_taken = |word: &Word| {
        number
            .into_iter()
            .chain(problems)
            .any(|span| span.contains(&word.span.start))
    };
    let is_free =
        |word: &Word| !is_taken(word) && !word.is_number() && !word.is_filler() && word.text != "v";
    let all = words::words(stem);
    let distance = |word: &&Word| {
        number.map_or(0, |at| {
            word.span
                .start
                .abs_diff(at.end)
                .min(at.start.abs_diff(word.span.end))
        })
    };
    match all
        .iter()
        .filter(|word| is_free(word) && is_korean_name(&word.text))
        .min_by_key(distance)
    {
        Some(word) => Some(word.span.clone()),
        None => {
            let run = all
                .split(|word| !is_free(word))
                .find(|run| !run.is_empty())?;
            Some(run[0].span.start..run.last()?.span.end)
        }
    }
}

/// Two to four syllables that start with one of the family names that nearly all Koreans have.
pub fn is_korean_name(word: &str) -> bool {
    const FAMILY_NAMES: &str = "김이박최정강조윤장임한오서신권황안송전홍유고문양손배백허남심노하곽성차주우구민류나진지엄채원천방공현\
                                함변염여추도소석선설마길연위표명기반라왕금옥육인맹제모탁국어은편용예경봉사부가복태목형피두감음빈동온호범";
    (2..=4).contains(&word.chars().count())
        && word.chars().all(is_hangul)
        && word.starts_with(|c| FAMILY_NAMES.contains(c))
        && !["학과", "학부", "분반", "과제", "문제"]
            .iter()
            .any(|ending| word.ends_with(ending))
}

/// Whether a word of a typed name is very likely a person's: nearly all Korean names have three
/// syllables.
pub fn is_full_korean_name(word: &str) -> bool {
    word.chars().count() == 3 && is_korean_name(word) && !word.ends_with('팀')
}

fn hangul_only(name: String) -> String {
    if is_korean_name(&name) {
        name
    } else {
        String::new()
    }
}

/// `name` without the parts that name a problem, and without those like `hw1` and `풀이`.
fn without(name: &str, problems: &[Range<usize>]) -> String {
    let is_problem = |at: usize| problems.iter().any(|span| span.contains(&at));
    let mut kept = String::new();
    let mut start = 0;
    for part in name.split_inclusive(SEPARATORS) {
        let is_label = words::is_generic(part)
            && !part
                .trim_end_matches(SEPARATORS)
                .chars()
                .all(|c| c.is_ascii_alphabetic());
        if (start..start + part.len()).any(is_problem) {
            let others = words::words(part)
                .into_iter()
                .filter(|word| !is_problem(start + word.span.start));
            kept.extend(
                others
                    .filter(|word| !word.is_filler() && word.span.len() > 1)
                    .map(|word| &part[word.span]),
            );
        } else if !is_label {
            kept.push_str(part);
        }
        start += part.len();
    }
    kept.trim_matches(SEPARATORS).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(reader: fn(&str, &Catalog) -> Label, stem: &str) -> [String; 3] {
        let mut catalog = Catalog::default();
        catalog.add("balloons", ["2346", "풍선 터뜨리기", "1"], true);
        let label = reader(stem, &catalog);
        [label.text, label.name, label.rest]
    }

    #[test]
    fn a_file_gives_its_student_and_its_own_name() {
        let table = [
            ("20260001_홍길동_2346", ["20260001", "홍길동", "2346"]),
            (
                "풍선 터뜨리기_컴퓨터공학과_홍길동(2026-12345)",
                ["2026-12345", "홍길동", "풍선 터뜨리기_컴퓨터공학과_()"],
            ),
            (
                "20261203_C123456_kim_deque",
                ["C123456", "kim", "20261203___deque"],
            ),
            ("20260001_deque", ["20260001", "", "deque"]),
            (
                "hw1_kim_sol_boj2346_v2",
                ["kim_sol", "", "hw1_kim_sol_boj2346_v2"],
            ),
            ("홍길동2346번", ["홍길동", "홍길동", "홍길동2346번"]),
            ("main", ["", "", "main"]),
            ("balloons (1)", ["", "", "balloons (1)"]),
        ];
        for (stem, expected) in table {
            assert_eq!(read(of_file, stem), expected, "{stem}");
        }
    }

    #[test]
    fn a_folder_keeps_its_name_unless_it_plainly_names_a_problem() {
        let table = [
            ("20260001_홍길동", ["20260001_홍길동", "홍길동", ""]),
            ("20260001_홍길동 (1)", ["20260001_홍길동", "홍길동", ""]),
            ("홍길동 (1)", ["홍길동 (1)", "홍길동", ""]),
            ("student_1", ["student_1", "", ""]),
            ("s2346", ["s2346", "", ""]),
            ("kim-balloons", ["kim", "", "kim-balloons"]),
            ("20260001_2346", ["20260001", "", "20260001_2346"]),
        ];
        for (stem, expected) in table {
            assert_eq!(read(of_bundle, stem), expected, "{stem}");
        }
    }
}
