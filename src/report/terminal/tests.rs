use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_normalization::UnicodeNormalization;

use super::*;
use crate::model::Verdict::*;
use crate::model::{
    AppliedLimits, CaseResult, Clip, Difference, Evidence, Hint, Judgement, SandboxLevel, Verdict,
    Window,
};

fn plain(text: impl ToString) -> String {
    console::strip_ansi_codes(&text.to_string()).into_owned()
}

fn shown(all: &[Judgement], verbose: bool) -> String {
    plain(judgements(
        all,
        &View {
            verbose,
            shrinkable: Some("balloons".into()),
            width: 80,
            ..View::default()
        },
    ))
}

/// A window on `text`, in which «this» is the first difference.
fn window(text: &str) -> Window {
    let mark = text.find('«').unwrap()..text.find('»').unwrap() - '«'.len_utf8();
    Window {
        text: text.replace(['«', '»'], ""),
        first_line: 1,
        mark,
        ..Window::default()
    }
}

fn between(expected: &str, actual: &str) -> Difference {
    Difference {
        expected: window(expected),
        actual: window(actual),
    }
}

fn clip(text: &str) -> Clip {
    Clip::of(text.as_bytes(), 1000)
}

fn case(name: &str, verdict: Verdict) -> CaseResult {
    let (name, verdict) = (name.into(), Some(verdict));
    CaseResult {
        name,
        verdict,
        cpu_ms: 12.1,
        wall_ms: 13.0,
        memory_kib: 9100,
        ..CaseResult::default()
    }
}

fn failure(name: &str, verdict: Verdict, message: &str, evidence: Evidence) -> CaseResult {
    CaseResult {
        message: message.into(),
        evidence: Some(evidence.into()),
        ..case(name, verdict)
    }
}

fn judgement(submission: &str, score: f64, cases: Vec<CaseResult>) -> Judgement {
    let allowance = "time ×3+2 s, memory ×2+32 MB".into();
    Judgement {
        near_miss: None,
        problem: "balloons".into(),
        submission: submission.into(),
        language: Some("python".into()),
        verdict: Verdict::of_submission(cases.iter().filter_map(|case| case.verdict)),
        score: Some(score),
        raw_score: Some(score),
        max_score: 100.0,
        earned: Some(score / 100.0),
        message: String::new(),
        notes: Vec::new(),
        hints: Vec::new(),
        limits: Some(AppliedLimits {
            time_ms: 8000,
            memory_kib: 40 << 10,
            allowance,
        }),
        sandbox: SandboxLevel::Namespaces,
        toolchain: None,
        source_hash: None,
        warnings: String::new(),
        groups: Vec::new(),
        deductions: Vec::new(),
        cases,
    }
}

#[test]
fn a_pass_is_quiet() {
    let cases = vec![
        case("sample/1", Accepted),
        CaseResult {
            repeated: true,
            ..case("secret/1", Accepted)
        },
    ];
    let passed = Judgement {
        notes: vec!["converted from CP949".into()],
        ..judgement("풍선.py", 100.0, cases)
    };
    assert_snapshot!(shown(&[passed], false));
}

#[test]
fn each_kind_of_failure_is_explained_once() {
    let input = clip("5\n3 2 1 -3 -1\n");
    let difference = Some(between("1 4 «5» 3 2\n", "1 4 «2» 3 5\n"));
    let wrong = Evidence {
        input: input.clone(),
        difference,
        ..Evidence::default()
    };
    let stderr = clip(&format!(
        "Traceback:\n{}IndexError: \x1b[2Jpop\n",
        "  File \"a.py\", line 3\n".repeat(20)
    ));
    let crash = Evidence {
        input,
        output: clip("1 4"),
        stderr,
        ..Evidence::default()
    };
    let mut cases = vec![failure(
        "sample/1",
        WrongAnswer,
        "line 1, token 3: expected 5, got 2",
        wrong,
    )];
    cases.push(CaseResult {
        hint: Some(Hint::IndexOutOfRange),
        ..failure("secret/1", RuntimeError, "IndexError", crash)
    });
    cases.extend((2..8).map(|n| {
        case(
            &format!("secret/{n}"),
            if n == 2 { Accepted } else { WrongAnswer },
        )
    }));
    let failed = Judgement {
        hints: vec![Hint::IndexOutOfRange],
        ..judgement("a.py", 100.0 / 7.0, cases)
    };
    assert_snapshot!(shown(&[failed], false));
}

#[test]
fn a_long_case_points_to_shrinking() {
    let numbers = |range: std::ops::Range<u32>| range.map(|n| format!("{n} ")).collect::<String>();
    let side = |swapped: &str| Window {
        cut_before: true,
        cut_after: true,
        ..window(&format!(
            "{}{swapped} {}",
            numbers(470..500),
            numbers(502..540)
        ))
    };
    let difference = Some(Difference {
        expected: side("«500» 501"),
        actual: side("«501» 500"),
    });
    let evidence = Evidence {
        input: clip(&format!("1000\n{}", numbers(1..1001))),
        difference,
        ..Evidence::default()
    };
    let cases = vec![failure(
        "secret/24",
        WrongAnswer,
        "line 1, token 500: expected 500, got 501",
        evidence,
    )];
    assert_snapshot!(shown(&[judgement("Kim's work/a.py", 0.0, cases)], false));
}

#[test]
fn failures_outside_the_cases_and_the_table_of_cases() {
    let unbuilt = Judgement {
        verdict: CompileError,
        message: "a.c:1:10: fatal error: conio.h: No such file or directory\n    1 | #include <conio.h>\n".into(),
        hints: vec![Hint::WindowsHeader],
        ..judgement("a.c", 0.0, Vec::new())
    };
    let message = "javac is not installed; install a JDK".into();
    let unjudged = Judgement {
        verdict: JudgeError,
        score: None,
        message,
        ..judgement("A.java", 0.0, Vec::new())
    };
    let transcript = Clip {
        text: "> 100\n< ? 50\n> lower\n".into(),
        cut: true,
    };
    let idle = failure(
        "비밀/1",
        TimeLimit,
        "idle for 17 s",
        Evidence {
            transcript,
            ..Evidence::default()
        },
    );
    let idle = CaseResult {
        wall_ms: 17_000.0,
        repeated: true,
        hint: Some(Hint::Flush),
        ..idle
    };
    let cases = vec![
        case("sample/1", Accepted),
        idle,
        CaseResult {
            verdict: None,
            ..case("비밀/2", Accepted)
        },
    ];
    assert_snapshot!(shown(
        &[unbuilt, unjudged, judgement("b.py", 0.0, cases)],
        true
    ));
}

#[test]
fn differences_show_without_colour() {
    let pairs = [
        ("1 4 «5» 3 2\n", "1 4«»\n"),
        ("«7»\n", "«»"),
        ("7\n«»", "7\n«debug» 1\n"),
        ("a« »b\n", "a«\t»b\n"),
        ("«3»\n", "«개수:» 3\n"),
        ("«3»\n", "«\u{feff}3»\r\n"),
        (
            "1\n2\n3\n4\n«5»\n6\n7\n8\n9\n10\n",
            "1 2 3 4 «6» 7 8 9 10\n",
        ),
    ];
    let all: Vec<String> = pairs
        .iter()
        .map(|(old, new)| plain(difference(&between(old, new), 60)))
        .collect();
    assert_snapshot!(all.join("\n"));
}

#[test]
fn columns_line_up_with_hangul() {
    let mut table = Table::new([
        ("name", Align::Left),
        ("score", Align::Right),
        ("", Align::Left),
    ]);
    table.row([
        Cell::from("예시 학생".nfd().collect::<String>()),
        "5".into(),
        Cell::from(WrongAnswer).and(" late"),
    ]);
    table.row(["a\nb", "100"]);
    assert_eq!(
        plain(table),
        "name       score\n예시 학생      5  WA late\na\\nb         100\n"
    );
}

#[test]
fn suggested_commands_can_be_pasted() {
    assert_eq!(shell_word("과제/a.py"), "과제/a.py");
    assert_eq!(shell_word("$(x) it's.py"), r#"'$(x) it'"'s.py""#);
}

#[test]
fn markdown_wraps_by_columns() {
    let source = "## 입력\n\n첫 줄에 **정수** `N`과 $1 \\le a_i \\left| \\times 10^9$ 이 주어진다. 10<sup>9</sup>, List<T>,\x1b[2J \
        [더 보기](more.md)\n\n<!-- a note -->\n\n9. one two three four five six seven eight\n   - nested\n10. two\n\n\
        > quoted\n\n```\n7  0\n```\n\n| 이름 | n |\n| --- | ---: |\n| a | 100 |\n";
    assert_snapshot!(plain(markdown::markdown(source, 32)));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_markdown_stays_text(source in "([-*>#|`$<\\\\ \n\x1b]|1\\. |가a|&#27;|\\[x\\]\\(y\\)){0,60}") {
        let page = plain(markdown::markdown(&source, 40));
        prop_assert!(!page.contains(|c: char| c.is_control() && c != '\n'), "{page:?}");
    }

    #[test]
    fn any_window_fits_and_stays_text(
        texts in ["[ab가 \n\r\t\x1b]{0,200}", "[ab가 \n]{0,200}"],
        marks in [(0..220usize, 0..9usize), (0..220usize, 0..9usize)],
        cut: bool,
        width in 30..90usize,
    ) {
        let [expected, actual] = [0, 1].map(|side| {
            let (text, (start, length)) = (texts[side].clone(), marks[side]);
            Window { text, first_line: 98, mark: start..start + length, cut_before: cut, cut_after: cut }
        });
        for line in plain(difference(&Difference { expected, actual }, width)).lines() {
            prop_assert!(console::measure_text_width(line) <= width && !line.contains(char::is_control), "{line:?}");
        }
    }
}
