//! Makes a case file that was saved on Windows, or pasted from a page, read as a clean one does.

use std::borrow::Cow;

use crate::model::text;

/// UTF-8 without a byte order mark, with Unix line ends. Bytes that are not text are left as they are.
pub fn plain_text(bytes: &[u8]) -> Cow<'_, [u8]> {
    match text::decode(bytes) {
        (text, _) if text.contains('\0') => bytes.into(),
        (Cow::Borrowed(text), _) if !text.contains('\r') => text.as_bytes().into(),
        (text, _) => text::unix_newlines(&text).into_owned().into_bytes().into(),
    }
}

/// What a program is given: plain text that ends in a line break, with no blanks after a line of numbers.
/// Blanks after other text stay, as a problem may be about them.
pub fn plain_input(bytes: &[u8]) -> Cow<'_, [u8]> {
    let text = plain_text(bytes);
    let is_clean = text.last().is_none_or(|&last| last == b'\n') && !has_trailing_blanks(&text);
    if is_clean || text.contains(&0) || str::from_utf8(&text).is_err() {
        return text;
    }
    let mut clean = Vec::with_capacity(text.len() + 1);
    for line in text.strip_suffix(b"\n").unwrap_or(&text).split(|&byte| byte == b'\n') {
        let is_numbers =
            line.iter().any(u8::is_ascii_digit) && line.iter().all(|byte| b"0123456789+-. \t".contains(byte));
        clean.extend_from_slice(if is_numbers { line.trim_ascii_end() } else { line });
        clean.push(b'\n');
    }
    clean.into()
}

pub fn has_trailing_blanks(text: &[u8]) -> bool {
    memchr::memchr_iter(b'\n', text).any(|at| at > 0 && matches!(text[at - 1], b' ' | b'\t'))
}

pub fn ends_in_empty_line(text: &[u8]) -> bool {
    text[text.trim_ascii_end().len()..].iter().filter(|&&byte| byte == b'\n').count() > 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_file_becomes_a_clean_one() {
        assert_eq!(&*plain_input(b"\xef\xbb\xbf5 \r\n3 -2\t"), b"5\n3 -2\n");
        assert_eq!(&*plain_input(b"\xff\xfe1\0\r\0\n\0"), b"1\n");
        assert_eq!(&*plain_text(b"\xc7\xb3\xbc\xb1\r\n"), "풍선\n".as_bytes());
    }

    #[test]
    fn blanks_after_words_and_binary_data_stay() {
        assert_eq!(&*plain_input(b"two words \n  \n"), b"two words \n  \n");
        assert_eq!(&*plain_input(b"\x80\0\r\n1 "), b"\x80\0\r\n1 ");
        assert_eq!(&*plain_input(b""), b"");
    }
}
