//! What a caller asks of the sandbox: what a program may reach, and how it is started.

use std::ffi::OsString;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::facts::Ask;
use crate::model::Size;

pub const MOST_PROCESSES: usize = 64;
pub const MOST_THREADS: usize = 256;
pub const MOST_FILES: usize = 2048;
/// The name of a run's current folder.
pub const WORK_FOLDER: &str = "box";
/// The name of its `TMPDIR`, which lies beside that.
pub const TEMP_FOLDER: &str = "tmp";
/// The way from the working folder to `TMPDIR`, which is the same in every cell.
pub const TEMP_FROM_WORK: &str = "../tmp";

/// What the runs of one cell can reach, beside the system's own programs and libraries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Policy {
    pub read: Vec<PathBuf>,
    pub scratch: Size,
    /// Where `chmod` is costly to guard, it does nothing. Build tools call it, but do not need it.
    pub feigns_chmod: bool,
}

/// Whose program a cell runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// A compiler, or another part of a toolchain. Its runs never end with `Stop::Restart`.
    Toolchain,
    /// A checker or an interactor. It reads what a submission prints, so its addresses stay random.
    Checker,
    /// Any other program. Its addresses are the same in every run, and so is any junk that it
    /// prints.
    Program,
}

/// One run: a command line, its environment and its limits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// The first is the program's path.
    pub args: Vec<OsString>,
    /// What the program is told that it was started as, if not its path.
    pub name: Option<OsString>,
    /// `NAME=value`. `HOME` and `TMPDIR` are added.
    pub env: Vec<OsString>,
    pub caps: Caps,
}

/// Where a run is stopped.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Caps {
    pub cpu: Duration,
    pub wall: Duration,
    /// Time spent waiting for a core does not count towards `wall`.
    pub patient: bool,
    pub memory: u64,
    pub stack: u64,
}

/// Which of a run's streams are a terminal. The others are pipes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terminal {
    None,
    Input,
    InputAndOutput,
}

/// Input that is given a line at a time, each when the run waits for it.
#[derive(Clone, Copy, Debug)]
pub struct Typing<'a> {
    pub input: &'a [u8],
    /// After so many lines, the rest is given at once.
    pub most_lines: usize,
    /// Whether each word waits for an ask of its own, and counts as a line.
    pub by_word: bool,
    /// Only the confining sandbox has terminals.
    #[allow(dead_code, reason = "each platform reads one of these two")]
    pub terminal: Terminal,
    /// Whether the program may act on the first byte of a line without waiting for the rest.
    #[allow(dead_code, reason = "each platform reads one of these two")]
    pub reads_characters: bool,
}

impl Typing<'_> {
    /// The part of the input that answers the ask after these.
    pub(super) fn next_part(&self, asks: &[Ask]) -> Range<usize> {
        let start = asks.last().map_or(0, |ask| ask.typed.end);
        let rest = &self.input[start..];
        let length = match self.by_word {
            _ if asks.len() >= self.most_lines => rest.len(),
            true => word_length(first_line(rest)),
            false => first_line(rest).len(),
        };
        start..start + length
    }
}

fn first_line(text: &[u8]) -> &[u8] {
    memchr::memchr(b'\n', text).map_or(text, |at| &text[..=at])
}

/// The length of the first word with the white space around it.
fn word_length(line: &[u8]) -> usize {
    let word = line.trim_ascii_start();
    let after = word.iter().position(u8::is_ascii_whitespace);
    line.len() - after.map_or(0, |at| word[at..].trim_ascii_start().len())
}

/// Divides a run into laps, each with a time limit of its own.
pub struct Laps<'a> {
    pub cpu: Duration,
    pub wall: Duration,
    /// Is given each piece of standard output, and says whether a new lap begins with it.
    pub begins_lap: &'a mut dyn FnMut(&[u8]) -> bool,
}
