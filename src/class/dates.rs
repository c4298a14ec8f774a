//! Dates as platforms write them for people, in the teacher's language: `Dienstag, 2. Dezember
//! 2025, 10:37`.

use jiff::civil::DateTime;

use crate::workspace::assignment::Moment;

/// In English, German, French, Spanish, Portuguese, Italian and Dutch.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero janeiro gennaio januari",
    "february februar février febrero fevereiro febbraio februari",
    "march märz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro dicembre",
];
const MORNING: [&str; 4] = ["am", "오전", "午前", "上午"];
const AFTERNOON: [&str; 4] = ["pm", "오후", "午後", "下午"];

/// `None` unless the text has a date and a time of day that can be read in one way only.
pub fn read(text: &str) -> Option<Moment> {
    let text = text
        .to_lowercase()
        .replace("a.m.", "am")
        .replace("p.m.", "pm");
    let kind = |c: char| (c.is_ascii_digit() || c == ':', c.is_alphabetic());
    let letters: Vec<char> = text.chars().collect();
    let runs = letters
        .chunk_by(|&a, &b| kind(a) == kind(b))
        .filter(|run| run[0].is_alphanumeric());
    let tokens: Vec<String> = runs.map(String::from_iter).collect();
    let is_number = |index: &usize| tokens[*index].starts_with(|c: char| c.is_ascii_digit());
    let mut numbers: Vec<usize> = (0..tokens.len()).filter(is_number).collect();

    let clock = &tokens[numbers.pop()?];
    let (hour, minute, second) = time_of_day(clock, &tokens)?;
    let (year, month, day) = date(&tokens, &numbers, text.contains('.'))?;
    let civil = DateTime::new(
        year,
        month.try_into().ok()?,
        day.try_into().ok()?,
        hour,
        minute,
        second,
        0,
    )
    .ok()?;
    Some(Moment {
        civil,
        offset: None,
    })
}

/// Whether both can be read, and `one` is the earlier.
pub fn is_before(one: &str, other: &str) -> bool {
    read(one)
        .zip(read(other))
        .is_some_and(|(one, other)| one.civil < other.civil)
}

/// Whether a text has a year and at least two other numbers, for the day and the time.
pub fn is_like_a_date(text: &str) -> bool {
    let numbers: Vec<&str> = text
        .split(|c: char| !c.is_ascii_digit())
        .filter(|number| !number.is_empty())
        .collect();
    numbers.len() >= 3
        && numbers
            .iter()
            .any(|number| number.len() == 4 && number.starts_with("20"))
}

/// Reads `23:05`, `11:05:30` and, as a file's name cannot hold a colon, `1105`.
fn time_of_day(clock: &str, tokens: &[String]) -> Option<(i8, i8, i8)> {
    let parts: Vec<&str> = match clock.contains(':') {
        true => clock.split(':').collect(),
        false => <[&str; 2]>::from(clock.split_at(clock.len().checked_sub(2)?)).to_vec(),
    };
    let parts: Vec<i8> = parts
        .iter()
        .map(|part| part.parse().ok())
        .collect::<Option<_>>()?;
    let has = |words: &[&str]| tokens.iter().any(|token| words.contains(&token.as_str()));
    let hour = match parts[0] {
        hour @ 1..=11 if has(&AFTERNOON) => hour + 12,
        12 if has(&MORNING) => 0,
        hour => hour,
    };
    Some((hour, *parts.get(1)?, parts.get(2).copied().unwrap_or(0)))
}

/// Year, month and day. `numbers` are the indices of the date's numbers among `tokens`.
fn date(tokens: &[String], numbers: &[usize], has_dots: bool) -> Option<(i16, i16, i16)> {
    let values: Vec<i16> = numbers
        .iter()
        .map(|&index| tokens[index].parse().ok())
        .collect::<Option<_>>()?;
    let is_marked_month = |place: usize| matches!(tokens[numbers[place] + 1].as_str(), "월" | "月");
    match values[..] {
        [day, year @ 1000..=9999] | [year @ 1000..=9999, day] => {
            Some((year, named_month(tokens)?, day))
        }
        [year @ 1000..=9999, month, day] => Some((year, month, day)),
        [day, month, year @ 1000..=9999]
            if is_marked_month(1) || has_dots || day > 12 || day == month =>
        {
            Some((year, month, day))
        }
        [month, day @ 13..=31, year @ 1000..=9999] => Some((year, month, day)),
        _ => None,
    }
}

/// The one month that a word names, in full or by its first three letters or more.
fn named_month(tokens: &[String]) -> Option<i16> {
    let is_named = |names: &str| {
        let mut words = tokens.iter().filter(|word| word.chars().count() >= 3);
        words.any(|word| names.split(' ').any(|name| name.starts_with(word.as_str())))
    };
    let mut months = (1..)
        .zip(MONTHS)
        .filter(|(_, names)| is_named(names))
        .map(|(month, _)| month);
    months.next().filter(|_| months.next().is_none())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_one_moment_in_many_languages() {
        for text in [
            "Tuesday, 17 March 2026, 1:05 PM",
            "Tuesday, March 17, 2026, 1:05\u{202f}pm",
            "Mar 17, 2026 105 PM",
            "17 March 2026 1305",
            "Dienstag, 17. März 2026, 13:05",
            "mardi 17 mars 2026, 13:05",
            "martes, 17 de marzo de 2026, 13:05",
            "2026년 3월 17일 (화) 오후 1:05",
            "화요일, 17 3월 2026, 1:05 오후",
            "2026年 03月 17日(火曜日) 13:05",
            "17.03.2026 13:05",
            "3/17/2026 13:05",
            "2026-03-17 13:05:00",
        ] {
            assert_eq!(
                read(text).map(|it| it.civil.to_string()).as_deref(),
                Some("2026-03-17T13:05:00"),
                "{text}"
            );
        }
        assert_eq!(read("Mar 17, 2026 1205 AM").unwrap().civil.hour(), 0);
        assert_eq!(read("Mar 17, 2026 1205 PM").unwrap().civil.hour(), 12);
    }

    #[test]
    fn refuses_what_could_be_read_two_ways() {
        for text in [
            "03/04/2026 13:05",
            "17 March 2026",
            "17 maaliskuuta 2026, 13:05",
            "-",
            "Amy Ash",
        ] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_is_read_without_a_panic(text in "(2026|1|17|105|:|\\.| |,|mar|월|PM|٣|\\PC){0,12}") {
            read(&text);
        }
    }
}
