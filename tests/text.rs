//! Cases reach a program as they were saved, and sources and answers are read in any encoding.

mod common;

use common::{Bench, have};
use encoding_rs::{EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};
use serde_json::Value;

fn saved(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    let (bytes, _, is_lossy) = encoding.encode(text);
    assert!(!is_lossy, "{text} in {}", encoding.name());
    bytes.into()
}

/// The result of one source on a problem with one case.
fn judged(input: &[u8], answer: &[u8], name: &str, source: &[u8]) -> Value {
    let bench = Bench::workspace();
    bench.write("problems/p/cases/1.in", input);
    bench.write("problems/p/cases/1.out", answer);
    bench.write(name, source);
    bench.result("p", name)
}

#[track_caller]
fn assert_accepted(result: &Value) {
    assert_eq!(result["verdict"], "AC", "{result:#}");
}

#[test]
fn a_program_gets_the_saved_bytes_less_a_mark_and_the_cr_of_crlf() {
    let bench = Bench::workspace();
    let large = "1 2 \r\n".repeat(1 << 20) + "3";
    let inputs: [(&[u8], usize); 8] = [
        (b"1 2 3", 5),
        (b"1 2 \n3\t\n\n\n", 10),
        (b"\xef\xbb\xbf1\r\n2", 3),
        (b"1\r2\r", 4),
        (b"caf\xe9\r\n", 5),
        (b"\0\r\n\xff", 4),
        (b"", 0),
        (large.as_bytes(), (5 << 20) + 1),
    ];
    for (number, (input, length)) in inputs.into_iter().enumerate() {
        bench.write(format!("problems/p/cases/{number}.in"), input);
        bench.write(
            format!("problems/p/cases/{number}.out"),
            format!("{length}\n"),
        );
    }
    bench.write(
        "problems/p/solutions/accepted/count",
        "#!/bin/sh\nexec wc -c\n",
    );
    bench
        .judge(&["run", "p", "problems/p/solutions/accepted/count"])
        .exits(0);

    // `verify` names what may be a slip, and `--fix` changes nothing that a program would notice.
    bench
        .judge(&["verify", "p", "--fix"])
        .exits(0)
        .prints("no last newline");
    assert_eq!(bench.read("problems/p/cases/0.in"), "1 2 3");
    bench
        .judge(&["run", "p", "problems/p/solutions/accepted/count"])
        .exits(0);
}

#[test]
fn a_spec_shows_that_blanks_and_a_missing_newline_are_not_meant() {
    let bench = Bench::workspace();
    bench.write("problems/p/input.spec", "A B\n---\n1 <= A, B <= 9\n");
    for (number, input) in ["1 2", "1 2 \t\r\n\r\n", "1 2\r"].into_iter().enumerate() {
        bench.write(format!("problems/p/cases/{number}.in"), input);
        bench.write(format!("problems/p/cases/{number}.out"), "4\n");
    }
    bench.write("count", "#!/bin/sh\nexec wc -c\n");
    bench.judge(&["run", "p", "count"]).exits(0);
}

#[test]
fn a_source_prints_what_its_author_typed() {
    if !have(&["gcc", "python3", "javac"]) {
        return;
    }
    // Each has a comment and an output. The last byte of 能 is a backslash, which would join two
    // lines.
    let samples = [
        (WINDOWS_1252, "", "25°C"),
        (WINDOWS_1252, "", "Größe"),
        (SHIFT_JIS, "倍にする機能", "3"),
        (SHIFT_JIS, "", "ごうけい"),
        (GBK, "计算两个数的和", "和"),
        (WINDOWS_1251, "", "сумма"),
        (EUC_KR, "", "합"),
        (EUC_KR, "합", "3"),
        (EUC_KR, "섭씨 온도를 출력한다", "25°C"),
        (UTF_8, "", "1 ¦ 2"),
    ];
    for (number, (encoding, comment, output)) in samples.into_iter().enumerate() {
        let mut sources = vec![
            (
                "a.c",
                format!(
                    "#include <stdio.h>\nint main(void) {{ // {comment}\nputs(\"{output}\");\n}}\n"
                ),
            ),
            ("a.py", format!("# {comment}\nprint('{output}')\n")),
        ];
        let java = format!(
            "class A {{ public static void main(String[] a) {{ // {comment}\nSystem.out.println(\"{output}\"); }} }}"
        );
        sources.extend([1, 6].contains(&number).then_some(("A.java", java)));
        for (name, source) in sources {
            assert_accepted(&judged(
                b"",
                output.as_bytes(),
                name,
                &saved(encoding, &source),
            ));
        }
    }
}

#[test]
fn a_lone_hangul_name_in_cp949_is_still_a_name() {
    for name in ["합", "가", "수", "값", "답", "결과"]
        .into_iter()
        .filter(|_| have(&["python3"]))
    {
        assert_accepted(&judged(
            b"",
            b"3\n",
            "a.py",
            &saved(EUC_KR, &format!("{name} = 3\nprint({name})\n")),
        ));
    }
}

#[test]
fn python_reads_a_source_by_its_coding_line_unless_that_is_false() {
    if !have(&["python3"]) {
        return;
    }
    for (declared, encoding, output) in [
        ("cp1252", WINDOWS_1252, "ÇÕ"),
        ("cp949", EUC_KR, "홀"),
        ("shift_jis", SHIFT_JIS, "能"),
        ("cp1251", WINDOWS_1251, "я"),
        ("utf-8", EUC_KR, "합계"),
        ("euc-kr", UTF_8, "합계 3"),
    ] {
        let source = format!("# -*- coding: {declared} -*-\r\nprint('{output}')\r\n");
        assert_accepted(&judged(
            b"",
            output.as_bytes(),
            "a.py",
            &saved(encoding, &source),
        ));
    }
}

#[test]
fn an_answer_and_an_input_may_be_in_an_old_encoding() {
    if !have(&["python3"]) {
        return;
    }
    for (encoding, text) in [
        (WINDOWS_1252, "25°C"),
        (WINDOWS_1252, "Größe"),
        (EUC_KR, "합계 3"),
        (EUC_KR, "합 3"),
        (WINDOWS_1251, "сумма"),
    ] {
        assert_accepted(&judged(
            b"",
            &saved(encoding, text),
            "a.py",
            format!("print('{text}')").as_bytes(),
        ));
    }
    let (name, greeting) = (
        saved(EUC_KR, "홍길동\r\n"),
        saved(EUC_KR, "안녕 홍길동\r\n"),
    );
    assert_accepted(&judged(&name, &name, "echo", b"#!/bin/sh\nexec cat\n"));
    assert_accepted(&judged(
        &name,
        &greeting,
        "a.py",
        &saved(EUC_KR, "print('안녕', input())"),
    ));
}

#[test]
fn a_text_that_can_be_read_in_two_ways_is_named_as_the_cause() {
    if !have(&["python3"]) {
        return;
    }
    // In CP949, 짝 has the bytes that ¦ has in UTF-8.
    let bench = Bench::workspace();
    bench.write("problems/p/cases/1.in", "");
    bench.write("problems/p/cases/1.out", "짝\n");
    bench.write("class/kim/p.py", saved(EUC_KR, "print('짝')"));
    bench.write("class/lee/p.py", "print('홀')");
    let results = bench.judge(&["grade", "class", "--format", "json"]).json();
    assert_eq!(results["results"][0]["cases"][0]["hint"], "encoding");
    assert_eq!(results["results"][1]["cases"][0]["hint"], Value::Null);
    let warnings = results["warnings"].as_array().unwrap();
    assert!(
        warnings.len() == 1 && warnings[0]["student"] == "kim",
        "{warnings:#?}"
    );
}
