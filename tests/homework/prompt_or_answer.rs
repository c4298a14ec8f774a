//! Which of the lines between two reads are prompts, and what is said of those that are not.

use crate::*;

const REFERENCE: &str = "problems/p/solutions/accepted/sum";
const LIST: &str = "problems/p/cases/secret/cases.toml";

fn list(cases: &[(&str, &str)]) -> String {
    let case =
        |(input, answer): &(_, _)| format!("[[case]]\nstdin = {input:?}\nstdout = {answer:?}\n");
    cases.iter().map(case).collect()
}

fn prompted(cases: &[(&str, &str)]) -> Bench {
    problem("[checker]\nprompts = 'ignore'\n", &list(cases))
}

/// Adds up scores until -1, and wrongly complains of 100.
fn complaining(prompt: &str, complaint: &str) -> String {
    format!(
        "echo Enter the scores; s=0
         while printf '{prompt}'; read n; [ $n != -1 ]; do
             [ $n = 100 ] && printf '{complaint}'; s=$((s + n))
         done; echo $s"
    )
}

#[test]
fn a_message_that_depends_on_the_input_is_no_prompt() {
    let bench = prompted(&[
        ("100\n-1\n", "100"),
        ("5\n100\n-1\n", "105"),
        ("50\n-1\n", "50"),
    ]);
    for (prompt, complaint) in [
        ("", "Invalid score!\\n"),
        ("", "Invalid score!"),
        ("> ", "Invalid score!\\n"),
        ("Next one\\n", "Invalid score!\\n"),
    ] {
        let result = of_script(&bench, &complaining(prompt, complaint));
        assert_eq!(verdicts(&result), "WA WA AC", "{prompt} {complaint}");
    }
    let result = of_script(&bench, &complaining("", "Invalid score!\\n"));
    assert_eq!(result["cases"][0]["hint"], "not-a-prompt");
    assert_eq!(
        result["message"],
        "line 1, token 1: expected `100`, got `Invalid`; `Invalid score!` does not count as a \
         prompt (the output is shown without its prompts)"
    );
}

#[test]
fn a_new_case_can_show_that_a_line_was_no_prompt() {
    let bench = prompted(&[("100\n-1\n", "100")]);
    let program = complaining("", "Invalid score!\\n");
    assert_eq!(verdicts(&of_script(&bench, &program)), "AC");
    bench.write(LIST, list(&[("100\n-1\n", "100"), ("50\n-1\n", "50")]));
    assert_eq!(verdicts(&of_script(&bench, &program)), "WA AC");
}

#[test]
fn a_prompt_may_have_two_lines_or_one_word_or_stand_before_a_list() {
    let bench = prompted(&[
        ("1\n4\n", "Sum: 4"),
        ("2\n3\n4\n", "Sum: 7"),
        ("3\n1\n1\n9\n", "Sum: 11"),
    ]);
    for (first, before_list, each) in [
        ("How many\\n> ", "", "Enter a number\\n> "),
        ("개수\\n", "", "정수\\n"),
        ("How many\\n", "Enter $n numbers\\n", ""),
        ("개수: ", "", "-----\\n정수를 입력하세요\\n>> "),
        ("Sum: ", "", "Sum: "),
        ("How many\\n", "", "Sum:\\n"),
    ] {
        let program = format!(
            r#"printf "{first}"; read n; printf "{before_list}"; s=0
            for i in $(seq $n); do printf -- "{each}"; read a; s=$((s + a)); done; echo Sum: $s"#
        );
        assert_eq!(
            verdicts(&of_script(&bench, &program)),
            "AC AC AC",
            "{program}"
        );
    }
}

#[test]
fn each_value_of_a_line_may_have_a_prompt() {
    if !have(&["gcc", "javac"]) {
        return;
    }
    let c = |format: &str, between: &str| {
        format!(
            r#"#include <stdio.h>
            int main(void) {{ int a, b; printf("A: "); scanf("{format}", &a); {between}
            printf("B: "); scanf("%d", &b); printf("%d\n", a + b); }}"#
        )
    };
    let java = r#"public class Main { public static void main(String[] x) {
        var in = new java.util.Scanner(System.in);
        System.out.println("첫 번째 정수를 입력하세요."); int a = in.nextInt();
        System.out.println("두 번째 정수를 입력하세요."); System.out.println(a + in.nextInt()); } }"#;
    let bench = prompted(&[("3 4\n", "7"), ("1 1\n", "2")]);
    check_programs(
        &bench,
        &[
            ("right.c", &c("%d", ""), "AC"),
            ("Main.java", java, "AC"),
            ("odd.c", &c("%d", r#"if (a == 3) puts("Too large");"#), "WA"),
        ],
    );
    bench.write("ahead.c", c("%d\\n", ""));
    assert_eq!(
        bench.result("p", "ahead.c")["cases"][0]["hint"],
        "reads-ahead"
    );

    bench.write(LIST, "[[case]]\nstdin = \"3 4\\n\"\n");
    bench.write("problems/p/solutions/accepted/sum.c", c("%d\\n", ""));
    bench
        .judge(&["verify", "p", "--fix"])
        .exits(1)
        .prints("ends in white space");
    bench.write("problems/p/solutions/accepted/sum.c", c("%d", ""));
    bench.judge(&["verify", "p", "--fix"]).exits(0);
    assert!(bench.read(LIST).ends_with("stdout = \"7\\n\"\n"));

    let screen = list(&[("3\n4\n", "A: 3\nB: 4\n7\n")]);
    let bench = problem("[run]\nterminal = true\n", &screen);
    bench.write("ahead.c", c("%d\\n", ""));
    assert_eq!(
        bench.result("p", "ahead.c")["cases"][0]["hint"],
        "reads-ahead"
    );
}

#[test]
fn an_answer_before_the_first_read_is_not_called_no_output() {
    let bench = prompted(&[("1\n2\n", "3")]);
    let hint = |body| of_script(&bench, body)["cases"][0]["hint"].take();
    assert_eq!(hint("echo 7; read a; read b"), "only-prompts");
    assert_eq!(hint("read a; read b"), "no-output");
}

#[test]
fn a_line_that_may_be_a_prompt_is_not_recorded() {
    let bench = prompted(&[]);
    let unanswered = "[[case]]\nstdin = \"1\\n2\\n\"\n";
    bench.write(LIST, unanswered);
    bench.write(
        REFERENCE,
        script("printf 'Enter a\\n> '; read a; printf 'Enter b\\n> '; read b; echo $((a + b))"),
    );
    bench
        .judge(&["verify", "p", "--fix"])
        .exits(1)
        .prints("`Enter b` before a read");
    assert_eq!(bench.read(LIST), unanswered);
}
