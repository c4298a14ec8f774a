//! The one error type: what happened, where, and what to try next.

use std::fmt;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::text;

/// The result of a step that can fail with the judge's own `Error`.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose failure an error is. A submission's failure is never an error: it is a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// Bad usage, or a file that cannot be read.
    Input,
    /// The judge or its machine: a full disk, a refused sandbox, an absent toolchain.
    Machine,
    /// Whoever read our output went away.
    ClosedPipe,
}

/// A file's text and the part of it that is at fault.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub text: String,
    pub span: Range<usize>,
}

/// A failure that is not a submission's. It is boxed, so that a `Result` stays small.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

/// What an `Error` holds.
#[derive(Clone, Debug)]
pub struct Details {
    pub blame: Blame,
    pub message: String,
    pub path: Option<PathBuf>,
    pub line: Option<usize>,
    pub excerpt: Option<Excerpt>,
    pub help: Option<String>,
}

impl Error {
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(Blame::Input, message.into())
    }

    pub fn machine(message: impl Into<String>) -> Self {
        Self::new(Blame::Machine, message.into())
    }

    /// `action` completes "cannot ...", as in "read" or "create the folder".
    pub fn io(action: &str, error: &io::Error) -> Self {
        use io::ErrorKind::{BrokenPipe, FileTooLarge, OutOfMemory, QuotaExceeded, StorageFull};
        let cause = error.to_string();
        let cause = cause.split(" (os error").next().unwrap_or_default();
        let message = format!("cannot {action}: {cause}");
        match error.kind() {
            BrokenPipe => Self::new(Blame::ClosedPipe, message),
            StorageFull | QuotaExceeded => {
                Self::machine(message).help("free some disk space and run the same command again")
            }
            FileTooLarge => Self::machine(message)
                .help("start the judge from a shell in which `ulimit -H -f` is higher"),
            OutOfMemory => Self::machine(message),
            _ => Self::input(message),
        }
    }

    fn new(blame: Blame, message: String) -> Self {
        Self(Box::new(Details {
            blame,
            message,
            path: None,
            line: None,
            excerpt: None,
            help: None,
        }))
    }

    pub fn at(mut self, path: impl AsRef<Path>) -> Self {
        self.0.path = Some(path.as_ref().to_owned());
        self
    }

    pub fn line(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self
    }

    /// Points at the bytes `span` of the file's `text`.
    pub fn span(mut self, text: &str, span: Range<usize>) -> Self {
        let boundary = |at: usize| {
            (0..=at.min(text.len()))
                .rfind(|&i| text.is_char_boundary(i))
                .unwrap_or(0)
        };
        let span = boundary(span.start)..boundary(span.end.max(span.start));
        self.0.line = Some(text[..span.start].matches('\n').count() + 1);
        self.0.excerpt = Some(Excerpt {
            text: text.to_owned(),
            span,
        });
        self
    }

    /// Says what has failed of it.
    pub fn within(mut self, what: &str) -> Self {
        self.0.message.insert_str(0, &format!("{what}: "));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Suggests the known name nearest to a mistyped one, or lists them when none is near.
    pub fn suggest<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const MOST_LISTED: usize = 16;
        let known: Vec<&str> = known.into_iter().collect();
        match text::nearest(typed, known.iter().copied()) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None if known.is_empty() || known.len() > MOST_LISTED => self,
            None => self.help(format!("choose from: {}", known.join(", "))),
        }
    }
}

impl std::ops::Deref for Error {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

/// One line, for a result's or a finding's message.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, self.0.line) {
            (Some(path), Some(line)) => write!(f, "{}:{line}: ", path.display())?,
            (Some(path), None) => write!(f, "{}: ", path.display())?,
            (None, _) => {}
        }
        f.write_str(&self.message)?;
        self.0
            .help
            .as_ref()
            .map_or(Ok(()), |help| write!(f, "; {help}"))
    }
}

impl std::error::Error for Error {}

/// Names the file that an I/O error is about: `fs::read(path).cannot("read", path)?`.
pub trait PathContext<T> {
    fn cannot(self, action: &str, path: impl AsRef<Path>) -> Result<T>;
}

impl<T, E: Into<io::Error>> PathContext<T> for Result<T, E> {
    fn cannot(self, action: &str, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| Error::io(action, &error.into()).at(path))
    }
}
