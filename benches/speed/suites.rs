//! A class of 100 with 20 unit tests each, graded by the judge and by a loop over the stock framework.

use std::process::Command;
use std::time::Instant;

use crate::class::on_all_cores;
use crate::common::Site;

const STUDENTS: usize = 100;
const TESTS: usize = 20;
const SAMPLES: usize = 4;

/// One framework's assignment.
pub struct Assignment {
    pub kind: &'static str,
    source_name: &'static str,
    /// Its `{student}` makes each one distinct, and `{step}` is 1 in a right one.
    source: &'static str,
    /// The name of a file of tests, its text, and one test in it. Each has a `{name}`.
    tests: [&'static str; 3],
    /// A shell command that runs all tests in a student's folder.
    stock: &'static str,
}

pub const PYTEST: Assignment = Assignment {
    kind: "pytest",
    source_name: "counter.py",
    source: "ID = {student}\ndef count(n):\n    return sum({step} for _ in range(n))\n",
    tests: [
        "test_{name}.py",
        "from counter import count\n{tests}",
        "def test_{name}():\n    assert count({name}) == {name}\n",
    ],
    stock: "\"$PYTHON\" -m pytest -q",
};

pub const JUNIT: Assignment = Assignment {
    kind: "junit",
    source_name: "Counter.java",
    source: "class Counter { static final int ID = {student}; static int count(int n) { return n * {step}; } }",
    tests: [
        "{name}Test.java",
        "import org.junit.*;\npublic class {name}Test {\n{tests}}",
        "@Test public void test{name}() { Assert.assertEquals({name}, Counter.count({name})); }\n",
    ],
    stock: "jars=/usr/share/java/junit4.jar; javac -cp $jars *.java && java -cp $jars:. org.junit.runner.JUnitCore OpenTest SecretTest",
};

fn is_wrong(student: usize) -> bool {
    student % 5 == 4
}

impl Assignment {
    fn source_of(&self, student: usize) -> String {
        let step = if is_wrong(student) { "2" } else { "1" };
        self.source
            .replace("{student}", &student.to_string())
            .replace("{step}", step)
    }

    fn test_files(&self) -> [(&'static str, String, String); 2] {
        let [file, text, test] = self.tests;
        [
            ("tests/sample", "Open", 0..SAMPLES),
            ("tests", "Secret", SAMPLES..TESTS),
        ]
        .map(|(folder, name, numbers)| {
            let tests: String = numbers
                .map(|number| test.replace("{name}", &(number + 1).to_string()))
                .collect();
            (
                folder,
                file.replace("{name}", name),
                text.replace("{name}", name).replace("{tests}", &tests),
            )
        })
    }

    /// The seconds that the judge takes with an empty cache, and those of the loop on all cores.
    pub fn measure(&self) -> (f64, f64) {
        let site = Site::new();
        site.write(
            "problems/counter/problem.toml",
            format!("suite.kind = '{}'", self.kind),
        );
        site.write(
            format!("problems/counter/solutions/accepted/{}", self.source_name),
            self.source_of(STUDENTS),
        );
        for (folder, name, text) in self.test_files() {
            site.write(format!("problems/counter/{folder}/{name}"), &text);
            (0..STUDENTS)
                .for_each(|student| _ = site.write(format!("loop/{student}/{name}"), &text));
        }
        for student in 0..STUDENTS {
            for folder in [format!("loop/{student}"), format!("class/{student:04}")] {
                site.write(
                    format!("{folder}/{}", self.source_name),
                    self.source_of(student),
                );
            }
        }
        // A version manager's shim would slow the loop down.
        let located = crate::common::succeed(
            Command::new("python3").args(["-c", "import sys; print(sys.executable)"]),
        );
        let python = String::from_utf8(located).unwrap();
        let start = Instant::now();
        on_all_cores(STUDENTS, |student| {
            let mut shell = Command::new("sh");
            shell.args(["-c", self.stock]).env("PYTHON", python.trim());
            let ran = shell
                .current_dir(site.path(format!("loop/{student}")))
                .output()
                .unwrap();
            assert_eq!(ran.status.success(), !is_wrong(student), "{ran:?}");
        });
        let stock = start.elapsed().as_secs_f64();
        let graded = site.judge(&["grade", "class"]);
        let scores = graded
            .results()
            .iter()
            .map(|result| result["score"].as_u64().unwrap());
        assert!(scores.eq((0..STUDENTS).map(|student| if is_wrong(student) { 0 } else { 100 })));
        (graded.seconds, stock)
    }
}
