//! Turns a source into UTF-8 with Unix line ends.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::model::text::{self, Region};

/// Python's declaration of an encoding: all before the name, and the name.
static CODING_LINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\A((?:[ \t]*(?:#.*)?\r?\n)?[ \t]*#.*?coding[:=][ \t]*)([-\w.]+)")
        .expect("it is valid")
});

/// Gives the region whose encodings are likeliest. It is asked only for a text that is not Unicode.
pub type RegionHint<'a> = &'a dyn Fn() -> Option<Region>;

/// A source as UTF-8 with Unix line ends, and a note for each thing that had to be done for that.
pub fn clean_source(bytes: &[u8], hint: RegionHint) -> (String, Vec<String>) {
    let (decoded, saved_as) = text::decode_with_lazy_hint(bytes, hint);
    let mut notes = Vec::new();
    if !saved_as.is_utf8() {
        notes.push(format!("converted from {}", saved_as.name()));
    } else if saved_as.has_byte_order_mark {
        notes.push("removed a byte order mark".into());
    }
    notes.extend(
        decoded
            .contains('\r')
            .then(|| "converted CRLF line ends".into()),
    );
    let mut clean = text::unix_newlines(&decoded).into_owned();
    // Python would decode the clean copy by the encoding that it still names.
    if may_have_coding_line(&clean) {
        clean = CODING_LINE.replace(&clean, "${1}utf-8").into_owned();
    }
    (clean, notes)
}

/// Whether a Python source names an encoding other than UTF-8, by which Python will read it.
pub(super) fn declares_other_encoding(bytes: &[u8]) -> bool {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]);
    let declared = may_have_coding_line(&head)
        .then(|| CODING_LINE.captures(&head))
        .flatten();
    declared.is_some_and(|line| !text::fold(&line[2]).starts_with("utf8"))
}

/// Saves compiling the pattern for most sources.
fn may_have_coding_line(text: &str) -> bool {
    text.lines().take(2).any(|line| line.contains("coding"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declared_encoding_follows_the_conversion() {
        let saved = b"# -*- coding: cp949 -*-\r\nprint('\xb0\xa1')\r\n";
        assert!(declares_other_encoding(saved));
        let (clean, notes) = clean_source(saved, &|| Some(Region::Korea));
        assert_eq!(clean, "# -*- coding: utf-8 -*-\nprint('가')\n");
        assert_eq!(notes, ["converted from CP949", "converted CRLF line ends"]);
        assert!(!declares_other_encoding(clean.as_bytes()));
    }
}
