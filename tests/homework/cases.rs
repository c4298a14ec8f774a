//! What a case in `cases.toml` gives a program, and what it checks.

use crate::*;

#[test]
fn arguments_input_and_files_arrive_byte_for_byte() {
    let bench = problem(
        "",
        r#"
        [[case]]
        args = ["a b", "", "$HOME", "*", "한글"]
        stdin = "x \r\n"
        files = { "in/a.bin" = { from = "data/1.in" }, "all" = { from = "data" } }
        stdout = "[a b][][$HOME][*][한글] 78 20 0d 0a ef bb bf 0d 0a 00 1.in"
        "#,
    );
    bench.write("problems/p/cases/secret/data/1.in", b"\xef\xbb\xbf\r\n\0");
    let body = r#"printf '[%s]' "$@"; od -An -tx1; od -An -tx1 in/a.bin; ls all"#;
    assert_eq!(verdicts(&of_script(&bench, body)), "AC");
    assert_eq!(bench.judge(&["run", "p", "script"]).exits(0).stderr, "");
}

#[test]
fn a_status_is_a_crash_only_where_0_is_expected() {
    let cases = [
        "stdout = ''",
        "exit = 2",
        "exit = 'nonzero'",
        "exit = 'any'\nstdout = ''",
    ];
    let bench = problem(
        "",
        &cases.map(|case| format!("[[case]]\n{case}\n")).concat(),
    );
    for (body, expected) in [
        ("exit 0", "AC WA WA AC"),
        ("exit 1", "RE WA AC AC"),
        ("exit 2", "RE AC AC AC"),
        ("kill -SEGV $$", "RE RE RE RE"),
    ] {
        assert_eq!(verdicts(&of_script(&bench, body)), expected, "{body}");
    }
    assert_eq!(
        of_script(&bench, "")["message"],
        "exit status 0, but 2 was expected"
    );
}

#[test]
fn each_stream_is_compared_or_searched() {
    let bench = problem(
        "",
        r#"
        [[case]]
        stdout = { contains = ["one", "둘"] }
        [[case]]
        stdout = { matches = '^one \w$' }
        [[case]]
        stderr = "bad  key"
        [[case]]
        stderr = { contains = "key" }
        "#,
    );
    for (body, expected) in [
        ("echo one 둘; echo bad key >&2", "AC AC AC AC"),
        ("echo 둘 one; echo bad key", "WA WA WA WA"),
        (
            "echo one 둘 셋; seq 20000 >&2; echo key >&2; seq 20000 >&2",
            "AC WA WA AC",
        ),
    ] {
        assert_eq!(verdicts(&of_script(&bench, body)), expected, "{body}");
    }
}

#[test]
fn a_written_text_goes_to_the_checker_and_in_other_data_every_byte_counts() {
    let bench = problem(
        "",
        r#"
        [[case]]
        writes = { "out/합계.txt" = { from = "sum.txt" } }
        [[case]]
        writes = { "a.wav" = { from = "a.wav" } }
        "#,
    );
    bench.write("problems/p/cases/secret/sum.txt", "\u{feff}1 2\r\n");
    bench.write("problems/p/cases/secret/a.wav", b"\0 \x01\r\n");
    let writing = |text: &str, data: &str| {
        of_script(
            &bench,
            &format!("mkdir out; printf '{text}' > out/합계.txt; printf '{data}' > a.wav"),
        )
    };
    assert_eq!(verdicts(&writing("1\\n2", "\\0 \\1\\r\\n")), "AC AC");
    let wrong = writing("1 3", "\\0 \\1\\n");
    assert_eq!(
        wrong["cases"][0]["message"],
        "out/합계.txt: line 1, token 2: expected `2`, got `3`"
    );
    assert_eq!(
        wrong["cases"][1]["message"],
        "a.wav: at offset 3: expected 0d, got 0a"
    );
    assert_eq!(
        of_script(&bench, "")["message"],
        "the program did not write out/합계.txt"
    );
}

#[test]
fn what_a_program_leaves_is_untrusted() {
    let bench = problem("", "[[case]]\nwrites = { 'd/out' = { from = 'out' } }\n");
    let answer = bench.write("problems/p/cases/secret/out", "42\n");
    let (answer, folder) = (answer.display(), answer.parent().unwrap().display());
    let leaving = |body: &str| script(&format!("mkdir d; {body}"));
    check_programs(
        &bench,
        &[
            ("right", &leaving("echo 42 > d/out"), "AC"),
            ("link", &leaving(&format!("ln -s {answer} d/out")), "WA"),
            (
                "through",
                &leaving(&format!("rmdir d; ln -s {folder} d")),
                "WA",
            ),
            ("pipe", &leaving("mkfifo d/out"), "WA"),
            ("folder", &leaving("mkdir d/out"), "WA"),
            ("giant", &leaving("truncate -s 60M d/out"), "WA"),
            (
                "countless",
                &leaving("set -e; for n in $(seq 3000); do echo > d/$n; done"),
                "RE",
            ),
        ],
    );
}

#[test]
fn each_case_starts_in_a_clean_folder() {
    let case = "[[case]]\nfiles = { a = 'x' }\nstdout = 'a x'\n";
    let bench = problem("", &format!("{case}{case}[[case]]\nstdout = ''\n"));
    let body = script("ls; cat a 2>/dev/null; echo y >> a; echo z > b");
    check_programs(&bench, &[("messy", &body, "AC")]);
}

#[test]
fn weights_divide_a_groups_points() {
    let cases = "[[case]]\nstdout = 'a'\nweight = 3\n[[case]]\nstdout = 'b'\n[[case]]\nstdout = 'c'\nweight = 0\n";
    let bench = problem("", cases);
    assert_eq!(of_script(&bench, "echo a")["score"], 75);
    assert_eq!(of_script(&bench, "echo c")["score"], 0);
    bench.write("problems/p/cases/secret/more/cases.toml", cases);
    bench.write("problems/p/cases/secret/more/1x.in", "");
    bench.write("problems/p/cases/secret/more/1x.out", "b");
    bench.write("problems/p/problem.toml", "[groups.more]\npoints = 60\n");
    let result = of_script(&bench, "echo b");
    assert_eq!(result["score"], 34);
    assert_eq!(result["groups"][0]["name"], "secret/more");
    assert_eq!(result["groups"][0]["score"], 24.0);
}

#[test]
fn a_case_has_limits_of_its_own() {
    let bench = problem(
        "[limits]\nmemory = '16MB'\n",
        "[[case]]\nexit = 0\n[[case]]\nexit = 0\nlimits = { memory = '256MB' }\n",
    );
    let result = of_script(&bench, "dd if=/dev/zero of=/dev/null bs=48M count=1");
    assert_eq!(verdicts(&result), "MLE AC");
}

#[test]
fn a_program_is_told_the_name_that_it_has_by_hand() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let bench = problem(
        "",
        "[[case]]\nstdout = { matches = '^usage: (./p|a.py)$' }\n",
    );
    let c = "#include <stdio.h>\nint main(int n, char **v) { printf(\"usage: %s\\n\", v[0]); }";
    let python = "import sys; print('usage:', sys.argv[0])";
    check_programs(&bench, &[("a.c", c, "AC"), ("a.py", python, "AC")]);
}

#[test]
fn the_cache_knows_every_part_of_a_case_but_its_hint_and_weight() {
    let right = "args = ['1']\nstdin = '2'\nfiles = { a = { from = 'a' } }\nstdout = '1 23'\n\
                 stderr = { contains = 'e' }\nwrites = { w = 'w' }\nexit = 4\n";
    let bench = problem("", "");
    bench.write("problems/p/cases/secret/a", "3");
    bench.write(
        "class/kim/p",
        script("echo $1; cat - a; echo e >&2; echo w > w; exit 4"),
    );
    let graded = |case: &str| {
        bench.write(
            "problems/p/cases/secret/cases.toml",
            format!("[[case]]\n{case}"),
        );
        bench.judge(&["grade", "class", "--format", "json"]).json()["results"][0]["cases"][0].take()
    };
    let first = graded(right);
    assert_eq!(first["verdict"], "AC");
    assert_eq!(graded(&format!("{right}hint = 'h'\nweight = 2\n")), first);
    for (old, new) in [
        ("'1'", "'0'"),
        ("'2'", "'0'"),
        ("{ a =", "{ b ="),
        ("23", "24"),
        ("'e'", "'x'"),
        ("'w'", "'x'"),
        ("= 4", "= 5"),
    ] {
        assert_eq!(graded(&right.replace(old, new))["verdict"], "WA", "{new}");
    }
    bench.write("problems/p/cases/secret/a", "4");
    assert_eq!(graded(right)["verdict"], "WA");
}

#[test]
fn a_mistake_is_an_error_with_its_line_and_a_remedy() {
    for (line, complaint) in [
        ("stdot = 'a'", "did you mean `stdout`?"),
        ("stdout = 15", "put it in quotes"),
        ("args = '-n 3'", "each one by itself"),
        (
            "stdin = { from = 'absent.txt' }",
            "there is no file `absent.txt`",
        ),
        (
            "stdin = { from = '../../../../judge.toml' }",
            "outside the problem's folder",
        ),
        ("files = { '../a' = '' }", "no name in the program's folder"),
        ("files = { a.txt = '' }", "needs quotes"),
        ("files = { a = '', 'a/b' = '' }", "both a file and a folder"),
        ("stdout = { matches = '(' }", "not a regular expression"),
        ("stdout = { contain = 'a' }", "did you mean `contains`?"),
        ("stdout = { contains = '' }", "every output would pass"),
        ("exit = 256", "from 0 to 255"),
        ("weight = -1", "a weight is from 0"),
        ("time = '5s'", "limits = {"),
        ("name = 'first'", "another case called `first`"),
        ("name = 'a/b'", "use a folder"),
    ] {
        let bench = problem(
            "",
            &format!("[[case]]\nname = 'first'\nexit = 0\n[[case]]\n{line}\n"),
        );
        bench.write("script", script(""));
        bench
            .judge(&["run", "p", "script"])
            .exits(2)
            .complains("cases.toml:5")
            .complains(complaint);
    }
    let bench = problem("", "[[case]]\nexit = 0\n\n[[case]]\nargs = ['a']\n");
    bench.write("script", script(""));
    bench
        .judge(&["run", "p", "script"])
        .exits(2)
        .complains("cases.toml:4")
        .complains("expects nothing");
}
