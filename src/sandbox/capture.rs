//! What a run prints, held in bounded memory.

use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use crate::model::Size;

/// Debugging prints cost time, but beyond this they are a flood.
pub const MOST_STDERR: Size = Size::mib(256);

/// Standard output: in memory while it is small, then in a temporary file.
#[derive(Debug)]
pub enum Output {
    Memory(Vec<u8>),
    Spilled(NamedTempFile),
}

impl Output {
    const IN_MEMORY: usize = 1 << 20;

    pub(super) fn push(&mut self, bytes: &[u8], temp: &Path) -> io::Result<()> {
        match self {
            Self::Memory(held) if held.len() + bytes.len() <= Self::IN_MEMORY => {
                held.write_all(bytes)
            }
            Self::Memory(held) => {
                let mut file = NamedTempFile::new_in(temp)?;
                file.write_all(held)?;
                *self = Self::Spilled(file);
                self.push(bytes, temp)
            }
            Self::Spilled(file) => file.write_all(bytes),
        }
    }
}

/// The start and the end of a stream. Compilers say what matters first, and crashes last.
#[derive(Debug, Default)]
pub struct Tail {
    head: Vec<u8>,
    /// The last of what follows the first `KEPT` bytes.
    end: Vec<u8>,
    cut: bool,
    size: u64,
}

impl Tail {
    /// How much of each end a message gets.
    const KEPT: usize = 16 << 10;
    const LONGEST_HEAD: usize = 1 << 20;

    pub fn push(&mut self, bytes: &[u8]) {
        self.size += bytes.len() as u64;
        let in_start = Self::KEPT.saturating_sub(self.head.len()).min(bytes.len());
        let in_head = (Self::LONGEST_HEAD - self.head.len()).min(bytes.len());
        self.head.extend_from_slice(&bytes[..in_head]);
        self.end.extend_from_slice(&bytes[in_start..]);
        if self.end.len() > 2 * Self::KEPT {
            self.end.drain(..self.end.len() - Self::KEPT);
            self.cut = true;
        }
    }

    /// The length of all that was pushed.
    pub fn size(&self) -> Size {
        Size(self.size)
    }

    pub fn text(&self) -> String {
        let gap: &[u8] = if self.cut { b"\n[...]\n" } else { b"" };
        let start = &self.head[..self.head.len().min(Self::KEPT)];
        String::from_utf8_lossy(&[start, gap, &self.end].concat()).into_owned()
    }

    pub fn head(&self) -> Vec<u8> {
        self.head.clone()
    }
}

/// Notices when the judge stops reading, as it does after Ctrl-Z. The run goes on meanwhile.
pub struct SuspensionDetector {
    last_look: Instant,
    was_suspended: bool,
}

impl SuspensionDetector {
    /// A reader must `look` at least this often.
    #[allow(dead_code, reason = "a reader that polls looks far more often")]
    pub const INTERVAL: Duration = Duration::from_millis(200);
    const LONGEST_GAP: Duration = Duration::from_millis(700);

    pub fn start() -> Self {
        Self {
            last_look: Instant::now(),
            was_suspended: false,
        }
    }

    pub fn look(&mut self) {
        let now = Instant::now();
        self.was_suspended |= now - self.last_look > Self::LONGEST_GAP;
        self.last_look = now;
    }

    pub fn was_suspended(&self) -> bool {
        self.was_suspended
    }
}
