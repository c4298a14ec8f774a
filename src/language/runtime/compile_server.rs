//! The protocol of a Java compiler that stays running from one submission to the next.
//!
//! It has less stack, heap and time than `javac` gets, so what compiles in it compiles there.

use std::path::PathBuf;

use crate::files::RealPath;
use crate::language::command::{Values, expand};
use crate::language::definition::Language;
use crate::language::sources::Sources;
use crate::language::toolchain::Toolchain;

/// The server's source, and the name under which its command looks for it.
pub const SOURCE: (&str, &str) = ("Compiler.java", include_str!("Compiler.java"));
const COMMAND: &str = "java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xmx256m -Xss1m \
    -Dfile.encoding=UTF-8 -Denv.class.path=. Compiler.java";

/// The server's answer to a request. It also says `Compiled` once when it is ready.
#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Compiled {
        diagnostics: String,
    },
    Refused {
        diagnostics: String,
    },
    /// It failed in itself, and is of no more use.
    Broken,
}

/// Only annotation processing could make `javac` run what it is given.
pub fn suits(language: &Language) -> bool {
    let starts_with =
        |command: &[String], program: &str| command.first().is_some_and(|first| first == program);
    let runs_nothing = language.compile.iter().any(|word| word == "-proc:none");
    starts_with(&language.compile, "javac") && starts_with(&language.run, "java") && runs_nothing
}

/// The command that starts the server. The `java` on `PATH` may be of another JDK than `javac`.
pub fn command(toolchain: &Toolchain) -> Option<(PathBuf, Vec<String>)> {
    let java = toolchain
        .path_of("javac")
        .real_path()
        .ok()?
        .with_file_name("java");
    Some((java, COMMAND.split_whitespace().map(String::from).collect()))
}

/// The request to compile `sources`, unless a name in it cannot be sent. The server would keep a
/// jar open after the submission's files are gone, so it is given none.
pub fn request(language: &Language, sources: &Sources) -> Option<Vec<u8>> {
    let compiled: Vec<&str> = sources.compiled.iter().map(String::as_str).collect();
    let args = expand(
        &[&language.compile[1..], &sources.extra_args].concat(),
        &Values {
            sources: &compiled,
            ..Values::default()
        },
    );
    let args = args
        .iter()
        .map(|arg| arg.to_str().filter(|arg| !arg.contains(['\n', '\r'])));
    let mut args = args.collect::<Option<Vec<_>>>()?;
    args.retain(|arg| !arg.starts_with("-J"));
    Some(format!("{}\n", args.join("\0")).into_bytes())
}

/// Reads a reply: a digit for the status, the diagnostics, and a NUL. `None` if more must follow.
pub fn reply(received: &[u8]) -> Option<Reply> {
    Some(match received.strip_suffix(b"\0")? {
        [b'0', diagnostics @ ..] => Reply::Compiled {
            diagnostics: String::from_utf8_lossy(diagnostics).into(),
        },
        [b'1', diagnostics @ ..] => Reply::Refused {
            diagnostics: String::from_utf8_lossy(diagnostics).into(),
        },
        _ => Reply::Broken,
    })
}
