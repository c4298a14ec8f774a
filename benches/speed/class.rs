//! A class whose programs all differ and are all quick, so that grading it measures the judge and
//! the toolchains. Of 20 students 8 write Java, 6 Python, 5 C++ and 1 C; a fifth of them are wrong.

use std::fs::{self, File};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use crate::common::{Site, Timed, succeed};

const JAVA: &str = include_str!("programs/Main.java");
const CPP: &str = include_str!("programs/main.cpp");
const CASES: usize = 20;
const LOOPS: [(&str, &str); 3] = [
    (
        "Main.java",
        "class Main { public static void main(String[] args) { while (args != null) {} } }",
    ),
    ("main.py", "while True:\n    pass\n"),
    (
        "main.c",
        "int main(void) { for (volatile unsigned turn = 0;; turn++) {} }",
    ),
];

pub struct Class {
    site: Site,
    /// The name of each student's file.
    files: Vec<&'static str>,
}

fn is_wrong(student: usize) -> bool {
    (student + student / 20).is_multiple_of(5)
}

fn program(student: usize) -> (&'static str, String) {
    let (name, source) = match student % 20 {
        0..4 => ("Main.java", JAVA.into()),
        4..8 => {
            let reader = "new StringTokenizer(new String(System.in.readAllBytes()))";
            let source = JAVA.replace("new Scanner(System.in)", reader);
            (
                "Main.java",
                source.replace("in.nextInt()", "Integer.parseInt(in.nextToken())"),
            )
        }
        8..14 => ("main.py", include_str!("programs/main.py").into()),
        14..19 if student.is_multiple_of(3) => (
            "main.cpp",
            CPP.replace("<bits/stdc++.h>", "<iostream>\n#include <vector>"),
        ),
        14..19 => ("main.cpp", CPP.into()),
        _ => ("main.c", include_str!("programs/main.c").into()),
    };
    let source = source.replace("424242", &(1_000_000 + student).to_string());
    (
        name,
        if is_wrong(student) {
            source.replace("step - 1", "step")
        } else {
            source
        },
    )
}

/// `work` for each index, on every core.
pub fn on_all_cores(count: usize, work: impl Fn(usize) + Sync) {
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < count);
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| std::iter::from_fn(take).for_each(&work));
        }
    });
}

impl Class {
    pub fn new(students: usize) -> Self {
        let mut class = Self {
            site: Site::new(),
            files: Vec::new(),
        };
        (1..=CASES).for_each(|case| class.add_case(case, case * case * 5 / 2));
        for (student, (name, source)) in (0..students).map(program).enumerate() {
            class
                .site
                .write(format!("class/{student:04}/{name}"), source);
            class.files.push(name);
        }
        class
    }

    /// Three more students never get out of a loop, one each in Java, Python and C.
    pub fn with_loops(students: usize) -> Self {
        let class = Self::new(students - LOOPS.len());
        class
            .site
            .write("problems/ring/problem.toml", "[limits]\ntime = '500ms'\n");
        for (name, source) in LOOPS {
            class
                .site
                .write(format!("class/loop-{name}/{name}"), source);
        }
        class
    }

    /// Returns the seconds, and the least that the looping cases' verdicts could take.
    pub fn grade_loops(&self) -> (f64, f64) {
        let timed = self.site.judge(&["grade", "class"]);
        let looping = Vec::from_iter(timed.results().iter().filter(|it| it["verdict"] == "TLE"));
        assert_eq!(looping.len(), LOOPS.len());
        let limits: f64 = looping
            .iter()
            .map(|it| it["limits"]["time_ms"].as_f64().unwrap() / 1e3)
            .sum();
        let cores = std::thread::available_parallelism().unwrap().get();
        (timed.seconds, limits * CASES as f64 / cores as f64)
    }

    /// The seconds for the class's programs in C and C++ alone, with these lines in `problem.toml`.
    pub fn grade_native(students: usize, settings: &str) -> f64 {
        let class = Self::new(0);
        class.site.write("problems/ring/problem.toml", settings);
        for (student, (name, source)) in (0..students).map(program).enumerate() {
            if name.starts_with("main.c") {
                class
                    .site
                    .write(format!("class/{student:04}/{name}"), source);
            }
        }
        let timed = class.site.judge(&["grade", "class"]);
        let mut results = timed.results().iter();
        assert!(results.all(|it| it["score"].is_number() && it["score"] == it["raw_score"]));
        timed.seconds
    }

    /// A ring of `size` balloons, popped as in the bundled problem.
    pub fn add_case(&self, number: usize, size: usize) {
        let step = |at: usize| {
            ((at * 7919 + number) % size + 1) as isize * if at % 3 == 1 { -1 } else { 1 }
        };
        let (mut ring, mut at, mut order): (Vec<usize>, isize, String) =
            ((0..size).collect(), 0, String::new());
        while !ring.is_empty() {
            let popped = ring.remove(at.rem_euclid(ring.len() as isize) as usize);
            order += &format!("{} ", popped + 1);
            at = at.rem_euclid(ring.len() as isize + 1) + step(popped)
                - isize::from(step(popped) > 0);
        }
        let steps: Vec<_> = (0..size).map(|at| step(at).to_string()).collect();
        self.site.write(
            format!("problems/ring/cases/{number}.in"),
            format!("{size}\n{}\n", steps.join(" ")),
        );
        self.site.write(
            format!("problems/ring/cases/{number}.out"),
            order.trim_end().to_owned() + "\n",
        );
    }

    pub fn grade(&self) -> Timed {
        let timed = self.site.judge(&["grade", "class"]);
        let expected =
            (0..self.files.len()).map(|student| if is_wrong(student) { "WA" } else { "AC" });
        assert!(
            timed
                .results()
                .iter()
                .map(|result| result["verdict"].as_str().unwrap())
                .eq(expected)
        );
        timed
    }

    /// Grades as a script would, with the stock commands. Returns the seconds in all, and those of
    /// the runs.
    pub fn grade_by_loop(&self) -> (f64, f64) {
        let command = |student: usize, step: usize| {
            let steps = match self.files[student] {
                "Main.java" => [
                    "javac -encoding UTF-8 Main.java",
                    "java -XX:+UseSerialGC -cp . Main",
                ],
                "main.py" => [
                    "/usr/bin/python3 -m py_compile main.py",
                    "/usr/bin/python3 main.py",
                ],
                "main.cpp" => ["g++ -O2 -std=gnu++20 -static main.cpp", "./a.out"],
                _ => ["gcc -O2 -static main.c", "./a.out"],
            };
            let mut words = steps[step].split(' ');
            let mut command = Command::new(words.next().unwrap());
            command
                .args(words)
                .current_dir(self.site.path(format!("loop/{student}")));
            command
        };
        let start = Instant::now();
        on_all_cores(self.files.len(), |student| {
            let (name, source) = program(student);
            self.site.write(format!("loop/{student}/{name}"), source);
            succeed(&mut command(student, 0));
        });
        let built = Instant::now();
        on_all_cores(self.files.len(), |student| {
            let fails = |case: &usize| {
                let [input, answer] = ["in", "out"]
                    .map(|end| self.site.path(format!("problems/ring/cases/{case}.{end}")));
                let output = succeed(command(student, 1).stdin(File::open(input).unwrap()));
                output.trim_ascii() != fs::read(answer).unwrap().trim_ascii()
            };
            assert_eq!((1..=CASES).filter(fails).count() > 0, is_wrong(student));
        });
        (start.elapsed().as_secs_f64(), built.elapsed().as_secs_f64())
    }
}
