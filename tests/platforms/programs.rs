//! A program gets the same verdict on every system.

use crate::*;

#[test]
fn right_wrong_and_crashing_programs_in_each_language() {
    let cpp = "#include <bits/stdc++.h>\nusing namespace std;
        int main() { long long a, b; cin >> a >> b; vector<int> all{a + b}; cout << all[0] << endl; }";
    let node = "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split('\\n'); console.log(+a + +b);";
    for system in systems() {
        let results = system.check(
            &sum(""),
            &[
                ("crash.py", "a = 1\nprint(a // 0)\n", "RE"),
                (
                    "과제 1/Crash.java",
                    &java("int[] none = {}; none[1] = 1;"),
                    "RE",
                ),
                ("crash.c", &c("*(volatile int *)16 = 1;"), "RE"),
                ("과제 1/합 계.c", &c(ADD), "AC"),
                (
                    "old.c",
                    "main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\\n\", a + b); }",
                    "AC",
                ),
                ("wrong.c", &c("puts(\"4\");"), "WA"),
                ("status.c", &c("puts(\"3\"); return -1;"), "RE"),
                ("broken.c", &c("nonsense"), "CE"),
                ("all.cpp", cpp, "AC"),
                (
                    "과제 1/합 계.py",
                    "print(sum(map(int, open('/dev/stdin'))))",
                    "AC",
                ),
                (
                    "과제 1/합.java",
                    &java("System.out.println(in.nextInt() + in.nextInt());"),
                    "AC",
                ),
                ("sum.js", node, "AC"),
            ],
        );
        assert_eq!(results[0]["cases"][0]["location"]["line"], 2, "{system:?}");
        assert_eq!(results[1]["cases"][0]["location"]["line"], 3, "{system:?}");
        assert_eq!(
            results[2]["cases"][0]["hint"], "bad-memory-access",
            "{system:?}"
        );
    }
}

#[test]
fn line_ends_and_hangul_are_the_same_bytes() {
    let list = "[[case]]\nargs = ['합 계.txt', '*']\nstdout = { matches = '^합 계.txt \\*\\n$' }
        writes = { '합 계.txt' = \"셋\\n\" }";
    let in_c = r#"#include <stdio.h>
        int main(int count, char **args) {
            fputs("셋\n", fopen(args[1], "w")); FILE *own = fopen("own", "w"); fputs("\n", own);
            if (ftell(own) == 1) printf("%s %s\n", args[1], args[2]);
        }"#;
    let python = "import os, sys\nwith open(sys.argv[1], 'w') as file: print('셋', file=file)
if os.path.getsize(sys.argv[1]) == 4: print(*sys.argv[1:])";
    let lengths = java(r#"System.out.println("셋 " + String.format("%.1f%n", 0.5).length());"#);
    for system in systems() {
        let settings = "limits.time = '3s'\nchecker.kind = 'exact'";
        let bench = problem(settings, &[("cases/sample/cases.toml", list)]);
        system.check(&bench, &[("a.c", in_c, "AC"), ("a.py", python, "AC")]);
        let list = "[[case]]\nstdout = \"셋 4\\n\"";
        let bench = problem(settings, &[("cases/sample/cases.toml", list)]);
        system.check(&bench, &[("Main.java", &lengths, "AC")]);
    }
}

#[test]
fn the_stack_is_as_large_as_the_memory_limit() {
    let deep = |levels: &str| {
        format!(
            "#include <stdio.h>\nint down(int n) {{ volatile char room[1000]; room[n % 1000] = 1;
             return n ? down(n - 1) + room[n % 1000] - 1 : 3; }}
             int main(void) {{ printf(\"%d\\n\", down({levels})); }}"
        )
    };
    for system in systems() {
        let bench = sum("limits.memory = '256MB'");
        let rows = [
            ("deep.c", &*deep("100000"), "AC"),
            ("deeper.c", &deep("900000"), "MLE"),
        ];
        system.check(&bench, &rows);
    }
}

#[test]
fn what_only_windows_has_is_refused_before_it_is_handed_in() {
    let guarded = "#ifdef _WIN32\n#include <conio.h>\n#else\n#define scanf_s scanf\n#endif\n"
        .to_owned()
        + &c(r#"scanf_s("%d %d", &a, &b); printf("%d\n", a + b); // itoa"#);
    let own = format!(
        "char *strrev(char *text) {{ return text; }}\n{}",
        c(&format!("strrev(0); {ADD}"))
    );
    for system in systems() {
        let results = system.check(
            &sum(""),
            &[
                (
                    "safe.c",
                    &c(r#"scanf_s("%d %d", &a, &b); printf("%d\n", a + b);"#),
                    "CE",
                ),
                ("keys.c", &format!("#include <conio.h>\n{}", c(ADD)), "CE"),
                ("guarded.c", &guarded, "AC"),
                ("own.c", &own, "AC"),
                (
                    "pause.c",
                    &c(&format!("system(\"cls\"); {ADD} system(\"PAUSE\");")),
                    "AC",
                ),
                ("long.c", &c(&format!("long unused; {ADD}")), "AC"),
            ],
        );
        assert_shows(&results[0], &["microsoft-functions"], &[]);
        assert_shows(&results[1], &["windows-header"], &[]);
        if system != System::Linux {
            assert_shows(
                &results[0],
                &["safe.c:4: error: `scanf_s` exists only on Windows"],
                &[],
            );
        }
        let is_warned = results[5]["notes"].to_string().contains("32 bits");
        assert_eq!(is_warned, system == System::Windows);
    }
}

#[test]
fn habits_from_linux_and_from_windows_work_everywhere() {
    let lines = r#"char *line = 0; size_t room = 0; for (a = 0; getline(&line, &room, stdin) > 0;) a += atoi(line);
        printf("%d\n", a);"#;
    let flushing = r#"scanf("%d", &a); fflush(stdin); scanf("%d", &b); printf("%d\n", a + b);"#;
    let contest =
        "#include <bits/stdc++.h>\nint main() { std::cout << std::__gcd(4, 6) + std::__lg(3); }";
    let assertion = format!("#include <assert.h>\n{}", c("assert(1 > 2);"));
    for system in systems() {
        let results = system.check(
            &sum(""),
            &[
                ("assertion.c", &assertion, "RE"),
                ("lines.c", &c(lines), "AC"),
                ("flushing.c", &c(flushing), "AC"),
                ("contest.cpp", contest, "AC"),
            ],
        );
        assert_shows(&results[0], &["1 > 2"], &[]);
        if system == System::Windows {
            let results = system.check(&sum(""), &[("keys.py", "import msvcrt\nprint(3)", "AC")]);
            assert_shows(&results[0]["notes"], &["only on Windows"], &[]);
        }
    }
}

#[test]
fn the_systems_own_libraries_do_not_count_as_memory() {
    for system in systems() {
        let waiting = format!(
            "#include <unistd.h>\n{}",
            c(&format!("usleep(100000); {ADD}"))
        );
        system.check(&sum("limits.memory = '4MB'"), &[("a.c", &waiting, "AC")]);
    }
}
