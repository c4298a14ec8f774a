//! An answer and an output, read side by side.

use std::io;

use super::cursor::Cursor;

/// A place in each of the two texts.
pub struct Pair<'a> {
    pub answer: Cursor<'a>,
    pub output: Cursor<'a>,
}

/// The offsets at which the two sides part.
#[derive(Clone, Copy, Debug)]
pub struct Mismatch {
    pub answer: u64,
    pub output: u64,
}

impl Pair<'_> {
    pub fn here(&self) -> Mismatch {
        Mismatch {
            answer: self.answer.offset(),
            output: self.output.offset(),
        }
    }

    pub fn rewind(&mut self) -> io::Result<()> {
        self.answer.jump(0).and(self.output.jump(0))
    }

    pub fn advance(&mut self, answer: usize, output: usize) {
        self.answer.advance(answer);
        self.output.advance(output);
    }

    pub fn skip_while(&mut self, skipped: impl Fn(u8) -> bool + Copy) -> io::Result<()> {
        self.answer
            .skip_while(skipped)
            .and(self.output.skip_while(skipped))
    }

    pub fn next_bytes(&mut self) -> io::Result<(Option<u8>, Option<u8>)> {
        Ok((
            self.answer.peek(1)?.first().copied(),
            self.output.peek(1)?.first().copied(),
        ))
    }
}
