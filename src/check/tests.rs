//! Tables of rulings, and the streaming comparisons held equal to plain ones.

use std::io::Cursor;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::cursor::is_space;
use super::*;
use crate::model::{Ending, Ruling, Verdict};

fn ruling(comparison: Comparison, answer: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> Ruling {
    compare(
        &comparison,
        Cursor::new(answer.as_ref()),
        Cursor::new(output.as_ref()),
    )
    .unwrap()
}

fn code(ruling: &Ruling) -> &'static str {
    Verdict::of_case(Ending::default(), Some(ruling)).code()
}

fn message(ruling: Ruling) -> String {
    match ruling {
        Ruling::Accepted => String::new(),
        Ruling::Scored { message, .. }
        | Ruling::Partial { message, .. }
        | Ruling::Wrong { message, .. }
        | Ruling::Layout { message, .. }
        | Ruling::Failed { message } => message,
    }
}

fn kattis(flags: &str) -> Comparison {
    Comparison::kattis(
        &flags
            .split_whitespace()
            .map(String::from)
            .collect::<Vec<_>>(),
    )
    .unwrap()
}

#[test]
fn numbers_pass_only_when_shown_to_be_within_tolerance() {
    let table = [
        ("float_tolerance 1e-6", "0.1", "0.100001", "AC"),
        ("float_tolerance 1e-6", "0.1", "0.1000011", "WA"),
        ("float_tolerance 1e-6", "0", "-0.0", "AC"),
        ("float_tolerance 1e-6", "0.0314", "+3.14E-2", "AC"),
        ("float_tolerance 1e-6", "1", "nan", "WA"),
        ("float_tolerance 1e-6", "1e308", "inf", "WA"),
        ("float_tolerance 1e-6", "1e308", "-1e308", "WA"),
        ("float_tolerance 1e-6", "1e999", "2e999", "WA"),
        ("float_tolerance 1e-6", "16", "0x10", "WA"),
        ("float_tolerance 1e-6", "1.5", "1,5", "WA"),
        ("float_tolerance 1e-6", "nan", "NaN", "AC"),
        ("float_tolerance 0", "1", "1.000", "AC"),
        ("float_tolerance 0", "0", ".0", "AC"),
        (
            "float_absolute_tolerance 0.5",
            "9007199254740992",
            "9007199254740993",
            "WA",
        ),
        ("float_absolute_tolerance 0.01", "1000", "1001", "WA"),
        ("float_relative_tolerance 0.01", "1000", "1010", "AC"),
        ("float_relative_tolerance 0.01", "0", "1e-9", "WA"),
        ("", "1", "1.0", "WA"),
        ("", "Yes", "yES", "AC"),
        ("case_sensitive", "Yes", "yES", "WA"),
        (
            "space_change_sensitive float_tolerance 0.1",
            "1 2\n",
            "1.05 2.0\n",
            "AC",
        ),
        (
            "space_change_sensitive float_tolerance 0.1",
            "1 2\n",
            "1.05  2\n",
            "WA",
        ),
    ];
    for (flags, answer, output, expected) in table {
        assert_eq!(
            code(&ruling(kattis(flags), answer, output)),
            expected,
            "{flags}: {answer} {output}"
        );
    }
}

#[test]
fn messages_name_line_and_token() {
    let of = |answer: &str, output: &str| message(ruling(Comparison::default(), answer, output));
    assert_eq!(
        of("1\n2 3 45\n", "1\n2 3 4\n"),
        "line 2, token 3: expected `45`, got `4`"
    );
    assert_eq!(
        of("1\n2\n", "1\n"),
        "the output ends early; expected `2` (line 2 of the answer)"
    );
    assert_eq!(of("1\n", " \n"), "the output is empty; expected `1`");
    assert_eq!(
        of("1\n", "1\n\n끝"),
        "line 3, token 1: expected nothing more, got `끝`"
    );
    let many = "7 ".repeat(5000);
    assert_eq!(
        of(&format!("{many}1"), &format!("{many}2")),
        "line 1, token 5001: expected `1`, got `2`"
    );
    let (long, shown) = ("x".repeat(5000), "x".repeat(20));
    assert_eq!(
        of(&format!("{long}1"), &format!("{long}2")),
        format!("line 1, token 1: expected `…{shown}1`, got `…{shown}2`")
    );
    assert_eq!(
        message(ruling(Comparison::Lines, "1 2\n", "1\n2\n")),
        "line 1: the tokens are right but not their spacing: expected a space, got a line break"
    );
}

#[test]
fn a_window_holds_the_lines_around_the_difference() {
    let lines = |middle: &str| format!("1\n2\n3\n4\n{middle}\n6\n7\n8\n");
    let Ruling::Wrong {
        difference: Some(difference),
        ..
    } = ruling(Comparison::default(), lines("가 나"), lines("가 다"))
    else {
        panic!("accepted")
    };
    let window = difference.actual;
    assert_eq!(
        (&*window.text, &window.text[window.mark], window.first_line),
        ("3\n4\n가 다\n6\n7\n", "다", 3)
    );
    assert!(window.cut_before && window.cut_after);
}

#[test]
fn testlib_statuses() {
    let python = "Traceback (most recent call last):\n  File \"c.py\", line 1\nValueError: bad\n";
    let java =
        "Exception in thread \"main\" java.lang.NullPointerException\n\tat C.main(C.java:1)\n";
    let table = [
        (0, "ok", "AC", 1.0),
        (1, "wrong answer 3 != 4", "WA", 0.0),
        (1, "", "WA", 0.0),
        (
            1,
            "wrong answer found\nTraceback (most recent call last):",
            "WA",
            0.0,
        ),
        (1, python, "JE", 0.0),
        (1, java, "JE", 0.0),
        (2, "wrong output format", "PE", 0.0),
        (
            2,
            "panic: index out of range\n\ngoroutine 1 [running]:",
            "JE",
            0.0,
        ),
        (3, "FAIL jury is wrong", "JE", 0.0),
        (7, "points 0.25 close", "WA", 0.25),
        (7, "points 1", "AC", 1.0),
        (7, "points 0", "WA", 0.0),
        (7, "points 25", "JE", 0.0),
        (7, "points nan", "JE", 0.0),
        (40, "partially correct (40) one of five", "WA", 0.2),
        (200, "partially correct (200) all", "AC", 1.0),
        (250, "partially correct (200) all", "AC", 1.0),
        (201, "partially correct (201) too many", "JE", 0.0),
        (7, "points points_info=0.5 half", "WA", 0.5),
        (7, "points points_info=a=1,b=2", "JE", 0.0),
        (0, "partially correct (0) none", "WA", 0.0),
        (42, "", "JE", 0.0),
    ];
    for (status, stderr, verdict, credit) in table {
        let outcome = CheckerExit {
            status,
            stderr: stderr.as_bytes(),
            ..CheckerExit::default()
        };
        let ruling = Protocol::Testlib.ruling(&outcome, Points::default());
        assert_eq!(
            (code(&ruling), ruling.credit()),
            (verdict, credit),
            "{status} {stderr}"
        );
    }
}

#[test]
fn kattis_statuses_and_scores() {
    let (bounded, unbounded) = (
        Points::AcceptedOutOf(20.0),
        Points::Unbounded { default: None },
    );
    let table = [
        (42, "", bounded, "AC", 1.0),
        (43, "", bounded, "WA", 0.0),
        (0, "", bounded, "JE", 0.0),
        (42, "score.txt=5", bounded, "AC", 0.25),
        (42, "score.txt=21", bounded, "JE", 0.0),
        (42, "score.txt=five", bounded, "JE", 0.0),
        (42, "score_multiplier.txt=0.5", bounded, "AC", 0.5),
        (42, "score_multiplier.txt=2", bounded, "JE", 0.0),
        (42, "score.txt=1 score_multiplier.txt=1", bounded, "JE", 0.0),
        (43, "score.txt=5", bounded, "JE", 0.0),
        (42, "score.txt=500", unbounded, "AC", 500.0),
        (42, "", unbounded, "JE", 0.0),
        (42, "score_multiplier.txt=1", unbounded, "JE", 0.0),
        (42, "", Points::Unbounded { default: Some(3.0) }, "AC", 3.0),
        (42, "score.txt=5", Points::Forbidden, "JE", 0.0),
        (42, "score.txt=5", Points::Ignored, "AC", 1.0),
        (42, "score.txt=0.5", Points::default(), "WA", 0.5),
        (42, "nextpass.in=1", Points::Ignored, "JE", 0.0),
    ];
    for (status, files, points, verdict, credit) in table {
        let feedback: Vec<_> = files
            .split(' ')
            .filter_map(|file| file.split_once('='))
            .map(|(name, text)| (name, text.into()))
            .collect();
        let ruling = Protocol::Kattis.ruling(
            &CheckerExit {
                status,
                feedback: &feedback,
                ..CheckerExit::default()
            },
            points,
        );
        assert_eq!(
            (code(&ruling), ruling.credit()),
            (verdict, credit),
            "{status} {files} {points:?}"
        );
    }
}

/// The verdict by the definitions, with everything in memory.
fn plain_verdict(comparison: Comparison, answer: &[u8], output: &[u8]) -> &'static str {
    fn runs(text: &[u8], of_spaces: bool) -> Vec<&[u8]> {
        text.split(|&byte| is_space(byte) != of_spaces)
            .filter(|run| !run.is_empty())
            .collect()
    }
    fn lines(text: &[u8]) -> Vec<&[u8]> {
        let trim = |text: &[u8]| {
            text.iter()
                .rposition(|&byte| !is_space(byte))
                .map_or(0, |last| last + 1)
        };
        text[..trim(text)]
            .split(|&byte| byte == b'\n')
            .map(|line| &line[..trim(line)])
            .collect()
    }
    let rules = match comparison {
        Comparison::Tokens(rules) | Comparison::SpacedTokens(rules) => rules,
        _ => TokenRules::default(),
    };
    let same = |(a, b): (&&[u8], &&[u8])| {
        let are_numbers = rules.tolerance != Tolerance::default() && a.len().max(b.len()) <= 1024;
        a == b
            || rules.ignore_case && a.eq_ignore_ascii_case(b)
            || are_numbers && rules.tolerance.admits(a, b)
    };
    let (expected, actual) = (runs(answer, false), runs(output, false));
    let starts_alike =
        answer.first().map(|&byte| is_space(byte)) == output.first().map(|&byte| is_space(byte));
    match comparison {
        _ if expected.len() != actual.len() || !expected.iter().zip(&actual).all(same) => "WA",
        Comparison::SpacedTokens(_)
            if !starts_alike || runs(answer, true) != runs(output, true) =>
        {
            "WA"
        }
        Comparison::Lines if lines(answer) != lines(output) => "PE",
        Comparison::Exact if answer != output => "PE",
        _ => "AC",
    }
}

/// Pieces of an answer, each beside what an output has in its place: mostly the same, or as good.
fn texts() -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    let piece = || {
        const PIECES: [&[u8]; 12] = [
            b" ", b"\n", b"\r\n", b"\x0b", b"", b"1", b"1.04", b"0", b"a", b"A", b"\xff", b"ab 12 ",
        ];
        (
            prop::sample::select(&PIECES[..]),
            prop_oneof![8 => Just(1usize), 1 => 1..1800usize],
        )
            .prop_map(|(piece, times)| piece.repeat(times))
    };
    let alike = prop::sample::select(
        &[
            (" ", "\n"),
            (" ", "  "),
            ("\n", " \n"),
            (" 1 ", " 1.04 "),
            ("a", "A"),
        ][..],
    );
    let pair = prop_oneof![
        12 => piece().prop_map(|piece| (piece.clone(), piece)),
        2 => alike.prop_map(|(a, b)| (a.into(), b.into())),
        1 => (piece(), piece()),
    ];
    prop::collection::vec(pair, 0..16).prop_map(|pairs| {
        let (answer, output): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        (answer.concat(), output.concat())
    })
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn streaming_agrees_with_the_definitions((answer, output) in texts()) {
        let loose = ["", "float_tolerance 0.05", "space_change_sensitive float_tolerance 0.05"].map(kattis);
        for comparison in [Comparison::default(), Comparison::Lines, Comparison::Exact].into_iter().chain(loose) {
            for (a, b) in [(&answer, &output), (&output, &answer)] {
                prop_assert_eq!(code(&ruling(comparison, a, b)), plain_verdict(comparison, a, b), "{:?}", comparison);
            }
        }
    }

    #[test]
    fn a_tolerance_is_exact_at_its_edge(thousandths in -9_999_999i64..9_999_999, step in -3i64..=3) {
        let written = |number: i64| format!("{number}e-3");
        let ruling = ruling(kattis("float_absolute_tolerance 0.002"), written(thousandths), written(thousandths + step));
        prop_assert_eq!(ruling == Ruling::Accepted, step.abs() <= 2);
    }
}
