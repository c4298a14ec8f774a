//! What is done to a case's files before they are used. An input keeps its bytes; an answer becomes
//! UTF-8.

use std::borrow::Cow;

use crate::model::text::{self, Region, SavedAs};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// What a program is given: the saved bytes, less a byte order mark and the CR of each CRLF.
///
/// UTF-16 says by its mark that it is text, and becomes UTF-8. Data with a NUL in it is left whole.
pub fn given_input(bytes: &[u8]) -> Cow<'_, [u8]> {
    if is_utf16(bytes) {
        return plain_text(bytes, || None);
    }
    match bytes.contains(&0) {
        true => bytes.into(),
        false => without_crlf(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes)),
    }
}

/// UTF-8 without a byte order mark or CRLF. Bytes that are not text are left as they are.
pub fn plain_text(bytes: &[u8], hint: impl FnOnce() -> Option<Region>) -> Cow<'_, [u8]> {
    let (text, saved_as) = text::decode_with_lazy_hint(bytes, hint);
    let is_garbled = saved_as.has_byte_order_mark && text.contains(char::REPLACEMENT_CHARACTER);
    match text {
        _ if text.contains('\0') || is_garbled => bytes.into(),
        Cow::Borrowed(text) => without_crlf(text.as_bytes()),
        Cow::Owned(text) => without_crlf(text.as_bytes()).into_owned().into(),
    }
}

pub fn is_utf16(bytes: &[u8]) -> bool {
    SavedAs::unicode(&bytes[..bytes.len().min(2)]).is_some_and(SavedAs::is_utf16)
}

/// Whether the bytes are text in an encoding from before Unicode, such as CP949.
pub fn is_legacy_text(bytes: &[u8]) -> bool {
    SavedAs::unicode(bytes).is_none() && !bytes.contains(&0)
}

pub fn without_crlf(bytes: &[u8]) -> Cow<'_, [u8]> {
    let mut kept = Vec::new();
    let mut from = 0;
    for at in memchr::memmem::find_iter(bytes, b"\r\n") {
        kept.extend_from_slice(&bytes[from..at]);
        from = at + 1;
    }
    if from == 0 {
        return bytes.into();
    }
    kept.extend_from_slice(&bytes[from..]);
    kept.into()
}

/// Whether a line ends in blanks, or the last one has no line break.
pub fn has_loose_line_end(text: &[u8]) -> bool {
    let follows_blank = |at: usize| at > 0 && matches!(text[at - 1], b' ' | b'\t');
    text.last().is_some_and(|&last| last != b'\n')
        || memchr::memchr_iter(b'\n', text).any(follows_blank)
}

pub fn ends_in_empty_line(text: &[u8]) -> bool {
    text[text.trim_ascii_end().len()..]
        .iter()
        .filter(|&&byte| byte == b'\n')
        .count()
        > 1
}

/// Whether an input has anything that a spec could show is not meant.
pub fn may_be_untidy(input: &[u8]) -> bool {
    has_loose_line_end(input)
        || ends_in_empty_line(input)
        || memchr::memchr(b'\r', input).is_some()
        || is_legacy_text(input)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn an_input_loses_only_its_mark_and_the_cr_of_crlf() {
        assert_eq!(&*given_input(b"\xef\xbb\xbf5 \r\n3\r-2\t"), b"5 \n3\r-2\t");
        assert_eq!(&*given_input(b"\xff\xfe1\0\r\0\n\0"), b"1\n");
        assert_eq!(
            &*given_input(b"\xc7\xb3\xbc\xb1\r\n"),
            b"\xc7\xb3\xbc\xb1\n"
        );
        assert_eq!(
            &*plain_text(b"\xc7\xb3\xbc\xb1\r\n", || Some(Region::Korea)),
            "풍선\n".as_bytes()
        );
    }

    #[test]
    fn blanks_after_words_and_binary_data_stay() {
        for kept in [
            &b"two words \n  \n"[..],
            b"\x80\0\r\n1 ",
            b"\xff\xfe\0",
            b"",
        ] {
            assert_eq!(&*given_input(kept), kept);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn an_input_saved_on_windows_is_given_as_it_was_typed(typed in "[1 \t\n가é]{0,20}") {
            let saved = format!("\u{feff}{}", typed.replace('\n', "\r\n"));
            prop_assert_eq!(&*given_input(saved.as_bytes()), typed.as_bytes());
        }
    }
}
