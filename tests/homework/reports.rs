//! What students and teachers are shown of such cases.

use crate::*;

const SAMPLE: &str = r#"
[[case]]
name = "shown"
args = ["a b.txt", "<i>"]
files = { "a b.txt" = { from = "../data/given.txt" } }
stdout = "SAMPLE_ANSWER"
"#;
const SECRET: &str = r#"
[[case]]
name = "SECRET_NAME"
args = ["SECRET_ARG"]
files = { SECRET_FILE = { from = "../data/other.txt" } }
stderr = { contains = "SECRET_MESSAGE" }
hint = "Think of <b>empty</b> files."
"#;

fn course() -> Bench {
    let bench = problem(
        "[groups.hard]\npoints = 40\n",
        "[[case]]\nexit = 0\nhint = 'UNEARNED_HINT'\n",
    );
    bench.write("problems/p/cases/sample/cases.toml", SAMPLE);
    bench.write(
        "problems/p/cases/secret/hard/cases.toml",
        SECRET.replace("../", "../../"),
    );
    bench.write("problems/p/cases/data/given.txt", "SAMPLE_TEXT");
    bench.write("problems/p/cases/data/other.txt", "SECRET_TEXT");
    bench.write("class/kim/p", script(r#"echo "$@"; cat * >&2; true"#));
    bench
}

#[test]
fn a_sample_shows_its_command_and_a_secret_case_only_its_hint_and_points() {
    let bench = course();
    bench.write(
        "judge.toml",
        "[assignments.hw]\nproblems = ['p']\npoints = { p = 10 }\n",
    );
    bench.judge(&["grade", "class", "--assignment", "hw", "--junit", "out.xml"]);
    let page = bench.read("grades/feedback/kim.html");
    let shown = [
        "a b.txt&#39; &#39;&#60;i&#62;",
        "SAMPLE_TEXT",
        "Think of &#60;b&#62;",
        "<dd>0 / 4 <small>0 of 1 passed",
        "<dd>6 / 6 <small>1 of 1 passed",
    ];
    assert_shows(&page, &shown, &["SECRET_", "UNEARNED_HINT"]);
    for of_teacher in ["grades/report.html", "out.xml"] {
        assert_shows(
            bench.read(of_teacher),
            &["SECRET_ARG", "SECRET_TEXT", "Think of"],
            &[],
        );
    }
    let run = bench.judge(&["run", "p", "class/kim/p"]).stdout;
    assert_shows(&run, &[" 'a b.txt' '<i>'", "Think of"], &[]);
    let sheet = bench.judge(&["show", "p"]).stdout;
    assert_shows(
        &sheet,
        &["$ ./p 'a b.txt' '<i>'", "SAMPLE_TEXT", "SAMPLE_ANSWER"],
        &["SECRET_"],
    );
}

#[test]
fn a_handout_runs_the_samples_and_holds_nothing_else() {
    let bench = course();
    bench
        .judge(&["export", "handout", "p", "--out", "handout"])
        .exits(0);
    for file in walkdir::WalkDir::new(bench.path("handout"))
        .into_iter()
        .flatten()
    {
        assert_shows(
            std::fs::read_to_string(file.path()).unwrap_or_default(),
            &[],
            &["SECRET_"],
        );
    }
    bench.write(
        "right",
        script(r#"grep -q SAMPLE_TEXT "$1" && echo SAMPLE_ANSWER"#),
    );
    assert_eq!(verdicts(&bench.result("handout/problems/p", "right")), "AC");
}

#[test]
fn shares_agree_on_the_weights() {
    let bench = course();
    bench.write("class/lee/p", script(""));
    bench.judge(&["grade", "class", "--shard", "1/2"]);
    bench.judge(&["grade", "class", "--shard", "2/2"]);
    bench.judge(&["merge", "grades"]);
    assert_shows(
        bench.read("grades/feedback/lee.html"),
        &["Think of"],
        &["SECRET_"],
    );
    bench.write(
        "problems/p/cases/secret/cases.toml",
        "[[case]]\nexit = 0\n[[case]]\nexit = 1\nweight = 2\n",
    );
    bench.judge(&["grade", "class", "--shard", "2/2"]);
    bench
        .judge(&["merge", "grades"])
        .exits(2)
        .complains("different problems");
}
