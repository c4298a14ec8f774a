//! An input as a stream of characters with a little look-ahead, in whatever encoding and line ends
//! it was saved.

use std::io::{self, Read};

use encoding_rs::{Decoder, Encoding};

use crate::model::text::{self, SavedAs};

const CHUNK: usize = 1 << 16;

/// Something about how a file was saved that does not make it illegal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FormatIssue {
    ByteOrderMark,
    Encoding,
    CarriageReturns,
    TrailingBlanks,
    NoLastNewline,
    BlankLinesAtEnd,
}

impl FormatIssue {
    pub fn describe(self) -> &'static str {
        match self {
            Self::ByteOrderMark => "the file starts with a byte order mark (BOM)",
            Self::Encoding => "the file is not UTF-8",
            Self::CarriageReturns => "lines end in CRLF or CR",
            Self::TrailingBlanks => "a line ends in blanks",
            Self::NoLastNewline => "the last line has no newline",
            Self::BlankLinesAtEnd => "the file ends in blank lines",
        }
    }
}

/// The characters of an input, with the line and column of the next one.
pub struct InputStream<'a> {
    stream: &'a mut dyn Read,
    decoder: Option<Decoder>,
    buffer: String,
    at: usize,
    has_ended: bool,
    after_return: bool,
    pub line: usize,
    pub column: usize,
    pub failure: Option<io::Error>,
    /// Each kind, with the line where it first shows.
    pub format_issues: Vec<(FormatIssue, usize)>,
}

impl<'a> InputStream<'a> {
    pub fn new(stream: &'a mut dyn Read) -> Self {
        let (buffer, format_issues) = (String::new(), Vec::new());
        Self {
            stream,
            decoder: None,
            buffer,
            at: 0,
            has_ended: false,
            after_return: false,
            line: 1,
            column: 1,
            failure: None,
            format_issues,
        }
    }

    pub fn note(&mut self, issue: FormatIssue) {
        if self.format_issues.iter().all(|(noted, _)| *noted != issue) {
            self.format_issues.push((issue, self.line));
        }
    }

    fn refill(&mut self) {
        let mut bytes = Vec::with_capacity(CHUNK);
        self.failure = self.stream.take(CHUNK as u64).read_to_end(&mut bytes).err();
        self.has_ended = bytes.len() < CHUNK;
        let mut decoder = self
            .decoder
            .take()
            .unwrap_or_else(|| self.encoding(&bytes).new_decoder());
        let mut decoded = String::with_capacity(3 * bytes.len() + 16);
        let _ = decoder.decode_to_string(&bytes, &mut decoded, self.has_ended);
        self.decoder = Some(decoder);
        let fresh = decoded
            .strip_prefix('\n')
            .filter(|_| self.after_return)
            .unwrap_or(&decoded);
        self.after_return = fresh.ends_with('\r');
        if fresh.contains('\r') {
            self.note(FormatIssue::CarriageReturns);
        }
        self.buffer.drain(..std::mem::take(&mut self.at));
        self.buffer.push_str(&text::unix_newlines(fresh));
    }

    fn encoding(&mut self, head: &[u8]) -> &'static Encoding {
        let saved_as = SavedAs::detect(head, self.has_ended, None);
        if !saved_as.is_utf8() {
            self.note(FormatIssue::Encoding);
        } else if saved_as.has_byte_order_mark {
            self.note(FormatIssue::ByteOrderMark);
        }
        saved_as.encoding
    }

    /// What comes next: some thousands of bytes, or all that is left.
    pub fn ahead(&mut self) -> &str {
        while self.buffer.len() - self.at < CHUNK / 8 && !self.has_ended {
            self.refill();
        }
        &self.buffer[self.at..]
    }

    pub fn peek(&mut self) -> Option<char> {
        self.ahead().chars().next()
    }

    pub fn take(&mut self, letter: char) {
        self.at += letter.len_utf8();
        (self.line, self.column) = if letter == '\n' {
            (self.line + 1, 1)
        } else {
            (self.line, self.column + 1)
        };
    }

    /// The next run of characters that are not white space, as far as `ahead` reaches.
    pub fn word(&mut self) -> &str {
        let ahead = self.ahead();
        &ahead[..ahead
            .bytes()
            .position(|byte| matches!(byte, b' ' | b'\t' | b'\n'))
            .unwrap_or(ahead.len())]
    }

    pub fn take_word(&mut self) {
        let word = self.word();
        let (bytes, letters) = (word.len(), word.chars().count());
        (self.at, self.column) = (self.at + bytes, self.column + letters);
    }

    /// Whether only blanks are left on this line.
    pub fn ends_line(&mut self) -> bool {
        match self
            .ahead()
            .bytes()
            .find(|byte| !matches!(byte, b' ' | b'\t'))
        {
            Some(byte) => byte == b'\n',
            None => self.has_ended,
        }
    }

    /// Whether only white space is left.
    pub fn ends_file(&mut self) -> bool {
        self.ahead()
            .trim_start_matches([' ', '\t', '\n'])
            .is_empty()
            && self.has_ended
    }

    /// Whether this line goes on with `words`, and ends there if they are to be `all` of it.
    pub fn goes_on_with(&mut self, words: &[String], all: bool) -> bool {
        let mut rest = self.ahead();
        for word in words {
            match rest
                .trim_start_matches([' ', '\t'])
                .strip_prefix(word.as_str())
            {
                Some(after) if after.is_empty() || after.starts_with([' ', '\t', '\n']) => {
                    rest = after
                }
                _ => return false,
            }
        }
        !all || matches!(
            rest.trim_start_matches([' ', '\t']).chars().next(),
            None | Some('\n')
        )
    }
}
