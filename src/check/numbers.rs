//! Compares only the numbers of two texts, so that any sentence may stand around them.

use std::io;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::difference;
use super::number::Tolerance;
use super::pair::{Mismatch, Pair};
use crate::model::Ruling;

/// A terminal's control sequence, such as a colour, whose digits no one sees.
static CONTROL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b\[[0-?]*[ -/]*[@-~]").expect("it is valid"));

/// A full stop with no digit after it ends a sentence.
static MAGNITUDE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?").expect("it is valid")
});

/// What may stand between a minus sign and its digits, as in `-$5`. Korean Windows shows `\` as `₩`.
const CURRENCIES: [&str; 10] = ["$", "₩", "￦", "\\", "€", "£", "¥", "￥", "₹", "＄"];

/// A text as a terminal shows it.
struct Visible {
    text: Vec<u8>,
    /// Where in `text` something was left out, and how much had been left out by then.
    gaps: Vec<(usize, usize)>,
}

impl Visible {
    fn of(whole: &[u8]) -> Self {
        let (mut text, mut gaps, mut copied) = (Vec::new(), Vec::new(), 0);
        for sequence in CONTROL.find_iter(whole) {
            text.extend_from_slice(&whole[copied..sequence.start()]);
            // Only a colour leaves the cursor where it was.
            text.extend((!sequence.as_bytes().ends_with(b"m")).then_some(b' '));
            copied = sequence.end();
            gaps.push((text.len(), copied - text.len()));
        }
        text.extend_from_slice(&whole[copied..]);
        Self { text, gaps }
    }

    fn offset_in_whole(&self, offset: usize) -> usize {
        let passed = self.gaps.partition_point(|(at, _)| *at <= offset);
        offset + self.gaps[..passed].last().map_or(0, |(_, length)| *length)
    }
}

/// A number as it is written, with a plain minus sign, and the offset of its digits.
struct Number {
    text: String,
    offset: u64,
}

fn numbers(visible: &Visible) -> impl Iterator<Item = Number> {
    let text = &visible.text;
    MAGNITUDE.find_iter(text).map(|found| {
        let (before, mut digits) = (&text[..found.start()], found.as_bytes());
        // The dots in `No.5` and `so...5` are no decimal points.
        let is_part_of_word =
            |last: &u8| last.is_ascii_alphanumeric() || *last == b'.' || !last.is_ascii();
        if digits[0] == b'.' && before.last().is_some_and(is_part_of_word) {
            digits = &digits[1..];
        }
        let before = CURRENCIES
            .iter()
            .find_map(|sign| before.strip_suffix(sign.as_bytes()))
            .unwrap_or(before);
        // The dash in `3-5` joins two numbers, and those in `--5--` are a decoration.
        let before_sign = before
            .strip_suffix(b"-")
            .or(before.strip_suffix("−".as_bytes()));
        let is_negative =
            before_sign.is_some_and(|rest| !matches!(rest.last(), Some(b'0'..=b'9' | b'-')));
        Number {
            text: ["", "-"][usize::from(is_negative)].to_owned() + &String::from_utf8_lossy(digits),
            offset: visible.offset_in_whole(found.start()) as u64,
        }
    })
}

/// The form that `015.50` and `15.5` share, however many digits they have.
fn plain_form(number: &str) -> (bool, &str, &str) {
    let digits = number.trim_start_matches('-');
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let (whole, fraction) = (
        whole.trim_start_matches('0'),
        fraction.trim_end_matches('0'),
    );
    let is_zero = whole.is_empty() && fraction.is_empty();
    (number.starts_with('-') && !is_zero, whole, fraction)
}

fn are_equal(tolerance: Tolerance, expected: &str, actual: &str) -> bool {
    let has_exponent = expected.contains(['e', 'E']) || actual.contains(['e', 'E']);
    let may_be_near = has_exponent || tolerance != Tolerance::default();
    expected == actual
        || (!has_exponent && plain_form(expected) == plain_form(actual))
        || (may_be_near && tolerance.admits(expected.as_bytes(), actual.as_bytes()))
}

/// `None` if the answer has no number.
pub(super) fn compare(tolerance: Tolerance, pair: &mut Pair) -> io::Result<Option<Ruling>> {
    let (answer, output) = (pair.answer.read_all()?, pair.output.read_all()?);
    let visible = [Visible::of(&answer), Visible::of(&output)];
    let [mut wanted, mut printed] = visible.each_ref().map(numbers);
    let mut place = 0;
    let (expected, actual) = loop {
        place += 1;
        match (wanted.next(), printed.next()) {
            (None, _) if place == 1 => return Ok(None),
            (None, None) => return Ok(Some(Ruling::Accepted)),
            (Some(a), Some(b)) if are_equal(tolerance, &a.text, &b.text) => {}
            unequal => break unequal,
        }
    };
    let offset = |number: &Option<Number>, text: &[u8]| {
        number
            .as_ref()
            .map_or(text.len() as u64, |number| number.offset)
    };
    let mismatch = Mismatch {
        answer: offset(&expected, &answer),
        output: offset(&actual, &output),
    };
    let shown = |number: Option<Number>| match number {
        Some(number) => format!("`{:.40}`", number.text),
        None => "no more numbers".into(),
    };
    Ok(Some(Ruling::Wrong {
        message: format!(
            "number {place}: expected {}, got {}",
            shown(expected),
            shown(actual)
        ),
        difference: Some(difference::of_tokens(pair, mismatch)?.1.into()),
    }))
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use proptest::prelude::*;

    use super::*;
    use crate::check::{self, Comparison};

    fn accepts(answer: &str, output: &str) -> bool {
        let numbers = Comparison::Numbers(Tolerance::default());
        check::compare(&numbers, Cursor::new(answer), Cursor::new(output)).unwrap()
            == Ruling::Accepted
    }

    #[test]
    fn only_the_values_and_their_order_count() {
        for (answer, output) in [
            ("합: 15", "The sum is 15."),
            ("15", "합은15입니다"),
            ("15 -3", "a=15.00, b=−3!"),
            ("3 5", "from 3-5"),
            ("0.5 0", ".5 and -0.0"),
            ("5 1000", "No.5 is 1e3"),
            ("-5 -6 -7 3 5", "-$5, -₩6, $-7 and $3-$5"),
            ("15 -3", "\x1b[1;32m15\x1b[0m -\x1b[31m3\x1b[0m"),
            ("1 2", "\x1b[2J1\x1b[4;1H2"),
            ("impossible", "impossible\n"),
        ] {
            assert!(accepts(answer, output), "{answer} {output}");
        }
        for (answer, output) in [
            ("15", "The sum is -15."),
            ("15", "sum-15"),
            ("5", "-$5"),
            ("32 0", "\x1b[32mnone\x1b[0m"),
            ("15", "15.1"),
            ("15", "1 5"),
            ("15", "15 15"),
            ("1 2", "2 1"),
            ("15", "nan"),
            ("1.0e10", "1.0e1"),
            (&"9".repeat(60), &("9".repeat(59) + "8")),
            ("impossible", ""),
        ] {
            assert!(!accepts(answer, output), "{answer} {output}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_sentence_hides_no_change(
            parts in prop::collection::vec(("[a-z합:,.]{0,6}[ :=(]", -999..999_i32), 1..6),
            changed in 0..6_usize,
        ) {
            let answer: String = parts.iter().map(|(_, number)| format!("{number}\n")).collect();
            let sentence = |error: i32| -> String {
                let value = |index: usize| parts[index % parts.len()].1 + error * i32::from(index == changed % parts.len());
                parts.iter().enumerate().map(|(index, (words, _))| format!("{words}{}", value(index))).collect()
            };
            prop_assert!(accepts(&answer, &sentence(0)));
            prop_assert!(!accepts(&answer, &sentence(1)));
        }
    }
}
