//! GitHub Actions' workflow commands, which put a message beside a line of a file.

use std::path::{Path, absolute};

use super::{Check, Report, State, Suite};
use crate::files::RealPath;
use crate::model::text::printable;

/// A line for each remark. GitHub finds files by their paths from `repository`.
pub fn annotations(report: &Report, repository: &Path) -> String {
    let of_suite = |suite: &Suite| {
        suite
            .remarks
            .iter()
            .map(|check| line(suite, check, repository))
            .collect::<String>()
    };
    report.suites.iter().map(of_suite).collect()
}

fn line(suite: &Suite, check: &Check, repository: &Path) -> String {
    let path = check
        .path
        .as_deref()
        .and_then(|path| path.real_path().or_else(|_| absolute(path)).ok());
    let file = path.and_then(|path| {
        Some(
            path.strip_prefix(repository)
                .ok()?
                .to_string_lossy()
                .into_owned(),
        )
    });
    let number = |number: Option<usize>| {
        number
            .filter(|_| file.is_some())
            .map(|number| number.to_string())
    };
    let (line, column) = (number(check.line), number(check.column));
    let is_placed = file.is_some() && line.is_some() || check.name == check.code;
    let message = if is_placed {
        check.message.clone()
    } else {
        format!("{}: {}", check.name, check.message)
    };
    let title = Some(format!("{}: {}", suite.name, check.code));
    let properties = [
        ("file", file),
        ("line", line),
        ("col", column),
        ("title", title),
    ]
    .into_iter()
    .filter_map(|(key, value)| {
        Some(format!(
            "{key}={}",
            escaped(&value?).replace(':', "%3A").replace(',', "%2C")
        ))
    });
    let level = if check.state == State::Warned {
        "warning"
    } else {
        "error"
    };
    format!(
        "::{level} {}::{}\n",
        properties.collect::<Vec<_>>().join(","),
        escaped(&message)
    )
}

/// A line break in a submission's output must not start a command of its own.
fn escaped(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}
