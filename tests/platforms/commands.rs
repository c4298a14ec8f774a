//! Which commands work without confinement, and which refuse.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use crate::*;

const PYTHON: &str = "print(int(input()) + int(input()))\n";

fn class() -> Bench {
    let bench = sum("");
    bench.write("제출 파일/예시-01/p.py", PYTHON);
    bench.write("제출 파일/예시-02/p.py", "print(4)\n");
    bench
}

#[test]
fn only_ones_own_programs_run_unasked() {
    for system in laptops() {
        let bench = class();
        for command in [&["grade", "제출 파일"][..], &["harden", "제출 파일"]] {
            let refusal = system.judge(&bench, command).exits(3);
            refusal
                .complains("WSL2 or Docker")
                .complains("--sandbox none");
        }
        assert!(!bench.path("grades").exists());
        let own = ["run", "p", "제출 파일/예시-01"];
        system.judge(&bench, &own).exits(0).complains("unconfined");
        let confined = system.judge(&bench, &[&own[..], &["--sandbox", "landlock"]].concat());
        confined.exits(3).complains("only on Linux");
        let doctor = system.judge(&bench, &["doctor", "c", "python"]).exits(0);
        doctor.prints("Sandbox: none").prints("passed");
    }
}

#[test]
fn a_class_that_was_graded_on_linux_is_marked_and_exported() {
    for system in laptops() {
        let bench = class();
        bench.judge(&["grade", "제출 파일"]).exits(0);
        let grades = bench.read("grades/gradebook.csv");
        system.judge(&bench, &["similar", "제출 파일"]).exits(0);
        system
            .judge(&bench, &["export", "feedback", "--out", "pages.zip"])
            .exits(0);
        assert_eq!(bench.read("grades/gradebook.csv"), grades);

        let mut command = system.command(&bench, &["review", "--no-open"]);
        let mut review = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let address = BufReader::new(review.stdout.take().unwrap()).lines().next();
        let page = address.and_then(|address| get(&address.ok()?));
        review.kill().and_then(|()| review.wait()).unwrap();
        assert_shows(page.unwrap_or_default(), &["200 OK", "예시-02"], &[]);

        let trusting = ["grade", "제출 파일", "--sandbox", "none", "--out", "here"];
        system.judge(&bench, &trusting).exits(0);
        assert_eq!(bench.read("here/gradebook.csv"), grades, "{system:?}");
    }
}

fn get(address: &str) -> Option<String> {
    let (host, path) = address.strip_prefix("http://")?.split_once('/')?;
    let mut stream = TcpStream::connect(host).ok()?;
    write!(stream, "GET /{path} HTTP/1.0\r\nHost: {host}\r\n\r\n").ok()?;
    let mut page = String::new();
    stream.read_to_string(&mut page).ok().map(|_| page)
}

#[test]
fn a_problem_is_made_checked_and_handed_out() {
    for system in laptops() {
        let bench = sum("reference = 'solutions/accepted/sum.py'");
        bench.write("problems/p/solutions/accepted/sum.py", PYTHON);
        bench.write("problems/p/input.spec", "A\nB\n---\n1 <= A, B <= 100\n");
        bench.write("새 입력.in", "5\r\n6\r\n");
        bench.write("product.c", c(&ADD.replace('+', "*")));
        let judge = |args: &[&str]| system.judge(&bench, args);
        judge(&["add", "p", "새 입력.in"]).exits(0);
        judge(&["verify", "p"]).exits(0);
        judge(&["list"]).exits(0).prints("p");
        judge(&["show", "p"]).exits(0).prints("3");
        judge(&["stress", "p", "product.c"]).exits(1);
        judge(&["export", "handout", "p", "--out", "handout"]).exits(0);
        assert_eq!(bench.read("handout/problems/p/cases/sample/1.out"), "3\n");
        judge(&[
            "export",
            "gradescope",
            "p",
            "--binary",
            "/bin/true",
            "--out",
            "grader.zip",
        ])
        .exits(0);
        let mut zip =
            zip::ZipArchive::new(std::fs::File::open(bench.path("grader.zip")).unwrap()).unwrap();
        for (name, mode) in [
            ("judge", 0o755),
            ("run_autograder", 0o755),
            ("judge.toml", 0o644),
        ] {
            let entry = zip
                .file_names()
                .flatten()
                .find(|it| it.rsplit('/').next() == Some(name))
                .unwrap()
                .to_string();
            assert_eq!(
                zip.by_name(&entry).unwrap().unix_mode().unwrap() & 0o777,
                mode,
                "{system:?}"
            );
        }
        // What one system has stored is a problem on the other.
        bench.judge(&["verify", "p"]).exits(0);
    }
}
