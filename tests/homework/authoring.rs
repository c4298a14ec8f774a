//! Making such problems: templates, and answers from the reference.

use crate::*;

const LIST: &str = "problems/p/cases/secret/cases.toml";
const REFERENCE: &str = "problems/p/solutions/accepted/reference";
const UNANSWERED: &str = r#"# Week 3
[[case]]
name = "z first" # the usual one
args = ["a.txt"]
files = { "a.txt" = "x\n", "kept.txt" = "k" }

# This one fails on purpose.
[[case]]
name = "a second"
"#;
const ANSWERED: &str = r#"# Week 3
[[case]]
name = "z first" # the usual one
args = ["a.txt"]
files = { "a.txt" = "x\n", "kept.txt" = "k" }
stdout = "x\n"
writes = { "a.txt" = "x\ny\n", "b.bin" = { from = "data/z-first/written/b.bin" } }

# This one fails on purpose.
[[case]]
name = "a second"
stdout = ""
stderr = "usage\n"
exit = 2
"#;

fn with_reference(cases: &str) -> Bench {
    let bench = problem("", cases);
    let body = r#"[ $# = 1 ] || { echo usage >&2; exit 2; }; cat "$1"; echo y >> "$1"; printf '\0\1' > b.bin"#;
    bench.write(REFERENCE, script(body));
    bench
}

#[test]
fn the_reference_answers_and_the_comments_and_order_stay() {
    for command in [
        &["verify", "p", "--fix"][..],
        &["add", "p"],
        &["add", "p", LIST],
    ] {
        let bench = with_reference(UNANSWERED);
        bench
            .judge(&["verify", "p"])
            .exits(1)
            .prints("cases.toml:8")
            .prints("expects nothing");
        bench.judge(&["add", "p", "--dry-run"]).exits(0);
        assert_eq!(bench.read(LIST), UNANSWERED);
        bench.judge(command).exits(0);
        assert_eq!(bench.read(LIST), ANSWERED);
        bench.judge(&["verify", "p", "--strict", "--fix"]).exits(0);
        assert_eq!(bench.read(LIST), ANSWERED);
    }
}

#[test]
fn a_crash_or_a_changing_output_is_not_recorded_and_a_stated_answer_stays() {
    for (body, finding) in [
        ("kill -SEGV $$", "reference-failed"),
        ("od -N8 /dev/urandom", "nondeterministic-reference"),
    ] {
        let bench = problem("", "[[case]]\n");
        bench.write(REFERENCE, script(body));
        bench
            .judge(&["verify", "p", "--fix", "--format", "json"])
            .exits(1)
            .prints(finding);
        assert_eq!(bench.read(LIST), "[[case]]\n");
    }
    let wrong = ANSWERED.replace("exit = 2", "exit = 3").replace(
        r#"{ from = "data/z-first/written/b.bin" }"#,
        r#""\u0000\u0001""#,
    );
    let bench = with_reference(&wrong);
    bench
        .judge(&["verify", "p", "--fix"])
        .exits(1)
        .prints("cases.toml:10")
        .prints("but 3 was expected");
    assert_eq!(bench.read(LIST), wrong);
}

#[test]
fn a_case_is_added_from_the_command_line_or_from_another_list() {
    let bench = with_reference("# Week 3\n");
    bench.write("notes.txt", "hello\n");
    let add = [
        "add",
        "p",
        "--name",
        "my notes",
        "--file",
        "notes.txt",
        "--",
        "notes.txt",
    ];
    bench.judge(&add).exits(0).prints("added secret/my notes");
    bench.judge(&add).exits(1).prints("already");
    bench.write(
        "more.toml",
        "[[case]]\nhint = 'Print the usage.'\nweight = 2\n",
    );
    bench.judge(&["add", "p", "more.toml"]).exits(0);
    let list = bench.read(LIST);
    assert!(
        list.starts_with("# Week 3\n\n[[case]]\nname = \"my notes\"\n"),
        "{list}"
    );
    assert!(
        list.ends_with("exit = 2\nweight = 2\nhint = \"Print the usage.\"\n"),
        "{list}"
    );
    assert_eq!(verdicts(&bench.result("p", REFERENCE)), "AC AC");
}

#[test]
fn a_recorded_answer_has_no_prompts_unless_it_is_a_screen() {
    for (settings, answer) in [
        ("[checker]\nprompts = 'ignore'\n", "3\n"),
        ("[run]\nterminal = true\n", "A: 1\nB: 2\n3\n"),
    ] {
        let bench = problem(settings, "[[case]]\nstdin = \"1\\n2\\n\"\n");
        bench.write("problems/p/cases/secret/pair.in", "1\n2\n");
        bench.write(
            REFERENCE,
            script("printf 'A: '; read a; printf 'B: '; read b; echo $((a + b))"),
        );
        bench.judge(&["verify", "p", "--fix"]).exits(0);
        assert_eq!(bench.read("problems/p/cases/secret/pair.out"), answer);
        assert!(
            bench
                .read(LIST)
                .ends_with(&format!("stdout = {answer:?}\n"))
        );
    }
}

#[test]
fn each_template_loads_and_so_does_the_case_in_its_comments() {
    let bench = Bench::workspace();
    for style in [
        "arguments",
        "files",
        "prompts",
        "terminal",
        "make",
        "cmake",
        "library",
    ] {
        bench
            .judge(&["new", style, "--style", style])
            .exits(0)
            .prints("--fix");
        bench
            .judge(&["verify", style])
            .exits(1)
            .prints("has no case");
        let list = format!("problems/{style}/cases/sample/cases.toml");
        let example = bench
            .read(&list)
            .split_once("#\n")
            .unwrap()
            .1
            .replace("\n#\n", "\n")
            .replace("# ", "");
        bench.write(&list, example);
        bench.write(format!("problems/{style}/cases/sample/data/big.bin"), "\0");
        bench.judge(&["show", style]).exits(0).prints("Sample 1");
    }
}

#[test]
fn stress_works_on_standard_input_and_says_why_not_on_arguments() {
    let bench = problem(
        "[checker]\nprompts = 'ignore'\n",
        "[[case]]\nstdin = \"1\\n\"\nstdout = '1'\n",
    );
    bench.write("problems/p/input.spec", "N\n---\n1 <= N <= 9\n");
    bench.write(REFERENCE, script("printf 'N: '; read n; echo $n"));
    bench.write(
        "class/kim/p",
        script("printf 'Enter it: '; read n; echo $((n % 9))"),
    );
    let stress = [
        "stress",
        "p",
        "class/kim/p",
        "--seed",
        "1",
        "--time",
        "60s",
        "--format",
        "json",
    ];
    assert_eq!(
        bench.judge(&stress).exits(1).json()["counterexample"]["input"],
        "9\n"
    );
    bench.write(
        LIST,
        "[[case]]\nargs = ['a']\nstdin = \"1\\n\"\nstdout = '1'\n",
    );
    bench
        .judge(&stress)
        .exits(2)
        .complains("has arguments or files");
    bench
        .judge(&["harden", "class"])
        .exits(2)
        .complains("has arguments or files");
}
