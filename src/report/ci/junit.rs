//! JUnit XML, as GitLab, Jenkins and GitHub's test reporters read it.

use std::collections::HashMap;
use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{Check, Report, State};
use crate::model::text::printable;

pub fn junit(report: &Report, writer: impl Write) -> io::Result<()> {
    let mut document = quick_junit::Report::new(format!("judge {}", report.command));
    let mut seen = HashMap::new();
    for suite in &report.suites {
        let mut tests = TestSuite::new(legal(&suite.name));
        for check in &suite.checks {
            // GitLab drops a test that has the suite and name of another.
            let times = seen
                .entry((&suite.name, &check.name))
                .and_modify(|times| *times += 1)
                .or_insert(1);
            let name = if *times == 1 {
                check.name.clone()
            } else {
                format!("{} ({times})", check.name)
            };
            let mut test = TestCase::new(legal(&name), status(check));
            test.set_classname(legal(&suite.name));
            test.set_time(Duration::try_from_secs_f64(check.cpu_ms / 1e3).unwrap_or_default());
            if check.state == State::Warned {
                test.set_system_out(legal(&format!(
                    "warning: {}: {}",
                    check.code, check.message
                )));
            }
            tests.add_test_case(test);
        }
        document.add_test_suite(tests);
    }
    document.serialize(writer).map_err(io::Error::other)
}

fn status(check: &Check) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(match check.state {
        State::Passed | State::Warned => return TestCaseStatus::success(),
        State::Skipped => return TestCaseStatus::skipped(),
        State::Failed => NonSuccessKind::Failure,
        State::Broken => NonSuccessKind::Error,
    });
    status.set_type(check.code);
    status.set_message(legal(&format!(
        "{}: {}",
        check.code,
        check.message.lines().next().unwrap_or_default()
    )));
    status.set_description(legal(&format!(
        "{}: {}{}",
        check.code, check.message, check.detail
    )));
    status
}

/// XML 1.0 has no way to hold control characters or these two.
fn legal(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
