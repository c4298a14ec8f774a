//! Prompts, free wording, and the screen of a terminal.

use crate::*;

const IGNORE: &str = "[checker]\nprompts = 'ignore'\n";

fn c(body: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{ int a, b; {body} }}")
}

fn cpp(body: &str) -> String {
    format!(
        "#include <iostream>\nusing namespace std;\n\
         int main() {{ ios::sync_with_stdio(false); cin.tie(0); int a, b; {body} }}"
    )
}

fn java(body: &str) -> String {
    format!(
        "import java.io.*; public class Main {{ public static void main(String[] x) throws Exception {{
         var in = new java.util.Scanner(System.in); {body} }} }}"
    )
}

/// Programs that print `A: `, read, print `B: `, read, and print the sum. None flushes a prompt.
fn askers() -> Vec<(&'static str, String)> {
    let buffered = |writer: &str| {
        java(&format!(
            r#"var out = {writer}; out.write("A: "); int a = in.nextInt(); out.write("B: ");
               out.write(a + in.nextInt() + "\n"); out.flush();"#
        ))
    };
    let node = "const io = require('readline').createInterface(process.stdin, process.stdout);
        io.question('A: ', a => io.question('B: ', b => { console.log(+a + +b); io.close(); }));";
    let rust = r#"fn ask() -> i32 { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap(); s.trim().parse().unwrap() }
        fn main() { print!("A: "); let a = ask(); print!("B: "); println!("{}", a + ask()); }"#;
    vec![
        ("a.c", c(r#"printf("A: "); scanf("%d", &a); printf("B: "); scanf("%d", &b); printf("%d\n", a + b);"#)),
        ("a.cpp", cpp(r#"cout << "A: "; cin >> a; cout << "B: "; cin >> b; cout << a + b << '\n';"#)),
        (
            "setvbuf.c",
            c(r#"setvbuf(stdout, 0, _IOFBF, 4096); printf("A: "); scanf("%d", &a); printf("B: "); scanf("%d", &b); printf("%d\n", a + b);"#),
        ),
        ("input.py", "print(int(input('A: ')) + int(input('B: ')))".into()),
        (
            "stream.py",
            "import sys\ndef ask(p): print(p, end=''); return int(sys.stdin.readline())\nprint(ask('A: ') + ask('B: '))".into(),
        ),
        (
            "plain.java",
            java(r#"System.out.print("A: "); int a = in.nextInt(); System.out.print("B: "); System.out.println(a + in.nextInt());"#),
        ),
        ("buffered.java", buffered("new BufferedWriter(new OutputStreamWriter(System.out))")),
        ("printer.java", buffered("new PrintWriter(System.out)")),
        ("a.js", node.into()),
        ("a.rs", rust.into()),
        ("child", script("printf \"$(sleep 0.05; echo A): \"; read a; printf 'B: '; read b; echo $((a + b))")),
        ("shell", script("printf 'A: '; read a; printf 'B: '; read b; echo $((a + b))")),
    ]
}

fn accepts_askers(bench: &Bench) {
    let askers = askers();
    let programs = askers
        .iter()
        .map(|(name, source)| (*name, source.as_str(), "AC"));
    check_programs(bench, &Vec::from_iter(programs));
}

#[test]
fn a_prompt_is_ignored_in_every_language_flushed_or_not() {
    if have(&["gcc", "g++", "python3", "javac", "node", "rustc"]) {
        accepts_askers(&problem(
            IGNORE,
            "[[case]]\nstdin = \"1\\n2\\n\"\nstdout = '3'\n",
        ));
    }
}

#[test]
fn a_terminal_shows_the_typed_input_in_every_language() {
    if have(&["gcc", "g++", "python3", "javac", "node", "rustc"]) {
        accepts_askers(&problem(
            "[run]\nterminal = true\n[checker]\nkind = 'exact'\n",
            "[[case]]\nstdin = \"1\\n2\\n\"\nstdout = \"A: 1\\nB: 2\\n3\\n\"\n",
        ));
    }
}

#[test]
fn a_wrong_answer_is_not_made_right() {
    if !have(&["gcc", "g++", "python3", "javac"]) {
        return;
    }
    let bench = problem(IGNORE, "[[case]]\nstdin = \"1\\n2\\n\"\nstdout = '3'\n");
    let unflushed = java(
        r#"var out = new PrintWriter(System.out); out.print("A: "); out.println(in.nextInt() + in.nextInt());"#,
    );
    check_programs(
        &bench,
        &[
            (
                "lines.py",
                "print('정수를 입력하세요'); a = int(input()); print('하나 더 입력하세요'); print(a + int(input()))",
                "AC",
            ),
            (
                "all.py",
                "import sys; print('Enter 2 numbers: ', end=''); print(sum(map(int, sys.stdin.read().split())))",
                "AC",
            ),
            (
                "named.py",
                "print('Enter: '); print(sum(map(int, open('/dev/stdin'))))",
                "AC",
            ),
            (
                "sentence.c",
                &c(r#"printf("A: "); scanf("%d%d", &a, &b); printf("Sum: %d\n", a + b);"#),
                "WA",
            ),
            (
                "sentence.cpp",
                &cpp(r#"cin >> a >> b; cout << "Sum: " << a + b;"#),
                "WA",
            ),
            ("guesses.py", "print(*range(9)); input(); input()", "WA"),
            (
                "early.py",
                "a = int(input('A: ')); print(a); print(a + int(input('B: ')))",
                "WA",
            ),
            ("unflushed.java", &unflushed, "WA"),
            ("crash.py", "input('A: '); print(3); 1 / 0", "RE"),
        ],
    );
    bench.write("off.py", "print(int(input('A: ')) * int(input('B: ')))");
    assert_eq!(
        bench.result("p", "off.py")["message"],
        "line 1, token 1: expected `3`, got `2` (the output is shown without its prompts)"
    );
}

#[test]
fn answers_may_stand_between_reads_also_in_a_long_input() {
    if !have(&["gcc"]) {
        return;
    }
    let bench = problem(IGNORE, "");
    for (name, count) in [("short", 3), ("long", 3000)] {
        let lines =
            |factor: i32| String::from_iter((0..count).map(|n| format!("{}\n", n * factor)));
        bench.write(format!("problems/p/cases/secret/{name}.in"), lines(1));
        bench.write(format!("problems/p/cases/secret/{name}.out"), lines(2));
    }
    let doubling = |more: &str| {
        c(&format!(
            r#"for (b = 1; printf("%d번째 수: ", b), scanf("%d", &a) == 1; b++) {{ printf("%d\n", 2 * a); {more} }}"#
        ))
    };
    let extra = doubling(r#"if (a == 1) puts("-1");"#);
    check_programs(
        &bench,
        &[("right.c", &doubling(""), "AC"), ("extra.c", &extra, "WA")],
    );
}

#[test]
fn a_terminal_passes_long_lines_and_the_end_of_the_input() {
    let line = "x".repeat(9000);
    let bench = problem(
        "[run]\nterminal = true\n",
        &format!(
            "[[case]]\nstdin = \"{line}\\n\\u0003\\u007f\"\nstdout = {{ matches = '\\n9004\\n0\\nterminal$' }}\n"
        ),
    );
    let counting = script("wc -c; wc -c; [ -t 0 ] && [ -t 1 ] && echo terminal");
    check_programs(
        &bench,
        &[
            ("counts", &counting, "AC"),
            ("floods", &script("exec yes"), "OLE"),
        ],
    );
}

#[test]
fn node_is_typed_to_only_when_it_reads_and_gets_a_last_line_without_an_end() {
    if !have(&["node"]) {
        return;
    }
    // Until the timer fires, Node sleeps in the same call as when it waits for input.
    let late = "setTimeout(() => {
        const io = require('readline').createInterface(process.stdin, process.stdout);
        io.question('A: ', a => io.question('B: ', b => { console.log(+a + +b); io.close(); }));
    }, 100);";
    for (settings, answer) in [
        ("[run]\nterminal = true\n", "A: 1\nB: 2\n3\n"),
        (IGNORE, "3"),
    ] {
        let case = format!("[[case]]\nstdin = \"1\\n2\"\nstdout = {answer:?}\n");
        check_programs(&problem(settings, &case), &[("late.js", late, "AC")]);
    }
}

#[test]
fn numbers_may_stand_in_any_sentence() {
    let bench = problem(
        "[checker]\nkind = 'numbers'\ntolerance = 0.01\n",
        "[[case]]\nstdout = '합: 15, 평균: 7.5'\n",
    );
    assert_eq!(
        verdicts(&of_script(&bench, "echo The sum is 15. The mean is 7.501.")),
        "AC"
    );
    let wrong = of_script(&bench, "echo The sum is 15. The mean is -7.5.");
    assert_eq!(wrong["message"], "number 2: expected `7.5`, got `-7.5`");
    let owing = of_script(&bench, "echo 'The sum is -$15. The mean is $7.5.'");
    assert_eq!(owing["message"], "number 1: expected `15`, got `-15`");
    let green = of_script(&bench, r"printf '\033[32m15\033[0m 7.5'");
    assert_eq!(verdicts(&green), "AC");
}
