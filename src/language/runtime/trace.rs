//! Finds the student's own line in the trace that a runtime prints for a crash.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::language::source_file::SourceFile;
use crate::language::sources::{SourceLine, Sources};
use crate::language::syntax::Grammar;

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("it is valid")
}

/// As Python and as pytest print a frame.
static PYTHON: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?m)^[ |]*(?:File "(.+)", line (\d+)|(\S.*\.py):(\d+): )"#));
/// A frame of the JDK's own has its module before a slash, and so does not match.
static JVM: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)^\s*at (?:\S*//)?([^\s/(]+)\((.+):(\d+)\)"));
/// Node's frames, then the line above its message, Rust's panic, and Go's frames.
static OTHERS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        r"(?m)^\s+at (?:async )?(?:[^(\n]* \()?(?:file://)?(.+):(\d+):\d+\)?$",
        r"(?m)^(?:file://)?(\S.*):(\d+)$",
        r"panicked at (?:'.*', )?(.+):(\d+):\d+",
        r"(?m)^\t(.+\.go):(\d+)",
    ]
    .map(regex)
});

/// The innermost frame that is in a file of the student's.
pub fn own_line(trace: &str, sources: &Sources) -> Option<SourceLine> {
    let lines = |pattern: &Regex| -> Vec<SourceLine> {
        let own = pattern.captures_iter(trace).filter_map(|found| {
            let mut groups = found.iter().skip(1).flatten().map(|it| it.as_str());
            let (path, line) = (groups.next()?, groups.next()?.parse().ok()?);
            let as_written = sources.own_line_at(path, line);
            as_written.or_else(|| sources.own_line_at(&from_url(path), line))
        });
        own.collect()
    };
    // Python prints the innermost frame last, and the JVM the first cause.
    let on_jvm = || {
        let mut causes = trace.rsplit("Caused by: ");
        causes.find_map(|cause| jvm_line(cause, sources))
    };
    let other = || OTHERS.iter().find_map(|it| lines(it).into_iter().next());
    lines(&PYTHON).pop().or_else(on_jvm).or_else(other)
}

/// A frame names its file without the folder, and a library may have one of the same name.
fn jvm_line(trace: &str, sources: &Sources) -> Option<SourceLine> {
    JVM.captures_iter(trace).find_map(|found| {
        let package = found[1].rsplitn(3, '.').nth(2).unwrap_or_default();
        let is_meant = |file: &&SourceFile| {
            file.base_name() == &found[2]
                && (file.grammar() != Some(Grammar::Java) || file.outline().package == package)
        };
        SourceLine::of(sources.submitted().find(is_meant)?, found[3].parse().ok()?)
    })
}

/// Node names an ECMAScript module by its URL, in which a space is `%20`.
fn from_url(path: &str) -> String {
    let mut pieces = path.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let (code, rest) = piece.split_at_checked(2).unwrap_or(("", piece));
        bytes.extend(u8::from_str_radix(code, 16));
        bytes.extend(rest.bytes());
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
