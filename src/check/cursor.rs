//! A buffered reader that can look ahead and knows its offset, and the scans that comparisons
//! share.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom};

/// Tests get a small buffer, so that short texts meet its edges.
const LARGEST_BUFFER: usize = if cfg!(test) { 1500 } else { 128 << 10 };

/// Bytes that can be read more than once.
pub trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

/// A place in a text, with a buffer of the bytes ahead.
pub struct Cursor<'a> {
    source: &'a mut dyn Source,
    buffer: Vec<u8>,
    /// The bytes of `buffer` that are still to be looked at.
    start: usize,
    end: usize,
    /// The offset in `source` of the buffer's first byte.
    base: u64,
    exhausted: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a mut dyn Source) -> io::Result<Self> {
        // Most outputs are a few bytes long, and should not pay for clearing a large buffer.
        let length = source
            .seek(SeekFrom::End(0))?
            .min(LARGEST_BUFFER as u64 - 1) as usize;
        source.rewind()?;
        Ok(Self {
            source,
            buffer: vec![0; length + 1],
            start: 0,
            end: 0,
            base: 0,
            exhausted: false,
        })
    }

    pub fn offset(&self) -> u64 {
        self.base + self.start as u64
    }

    pub fn jump(&mut self, offset: u64) -> io::Result<()> {
        self.base = self.source.seek(SeekFrom::Start(offset))?;
        (self.start, self.end, self.exhausted) = (0, 0, false);
        Ok(())
    }

    /// The bytes ahead: at least `wanted` of them, unless the source ends first.
    #[inline]
    pub fn peek(&mut self, wanted: usize) -> io::Result<&[u8]> {
        if self.end - self.start < wanted && !self.exhausted {
            self.refill(wanted)?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    pub fn advance(&mut self, count: usize) {
        self.start += count;
    }

    pub fn skip_while(&mut self, skipped: impl Fn(u8) -> bool) -> io::Result<()> {
        loop {
            let ahead = self.peek(1)?;
            let count = ahead.iter().take_while(|&&byte| skipped(byte)).count();
            let is_done = count < ahead.len() || ahead.is_empty();
            self.advance(count);
            if is_done {
                return Ok(());
            }
        }
    }

    /// The whole text, after which the cursor is at the start again.
    pub fn read_all(&mut self) -> io::Result<Vec<u8>> {
        let mut all = Vec::new();
        self.jump(0)?;
        self.source.read_to_end(&mut all)?;
        self.jump(0).map(|()| all)
    }

    fn refill(&mut self, wanted: usize) -> io::Result<()> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.base, self.end, self.start) = (self.offset(), self.end - self.start, 0);
        while self.end < wanted && !self.exhausted {
            match self.source.read(&mut self.buffer[self.end..]) {
                Ok(count) => (self.end, self.exhausted) = (self.end + count, count == 0),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

/// C's `isspace`, which unlike Rust's counts the vertical tab.
#[inline]
pub fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') < 5)
}

/// The length of the token that `bytes` starts with.
#[inline]
pub fn token_length(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|&&byte| !is_space(byte)).count()
}

/// How many bytes the two start with in common. It is quick for a few bytes and for very many.
#[inline]
pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 512;
    let mut length = 0;
    while let (Some(x), Some(y)) = (a[length..].first_chunk(), b[length..].first_chunk()) {
        let differing = u64::from_le_bytes(*x) ^ u64::from_le_bytes(*y);
        if differing != 0 {
            return length + differing.trailing_zeros() as usize / 8;
        }
        length += 8;
        if length == 64 {
            let blocks = a[length..]
                .chunks_exact(BLOCK)
                .zip(b[length..].chunks_exact(BLOCK));
            length += blocks.take_while(|(x, y)| x == y).count() * BLOCK;
        }
    }
    length
        + a[length..]
            .iter()
            .zip(&b[length..])
            .take_while(|(x, y)| x == y)
            .count()
}
