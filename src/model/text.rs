//! Decoding, comparing and ordering the text that people type.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::RangeInclusive;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use unicode_normalization::UnicodeNormalization;

/// Where a text was probably written. It settles the encoding of a text that is too short to show
/// it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Region {
    Korea,
    Japan,
    China,
    Russia,
    WesternEurope,
}

impl Region {
    /// The region whose script `text` uses. ASCII and signs such as `°` belong to none.
    pub fn of_script(text: &str) -> Option<Self> {
        // Korean and Japanese texts hold Chinese characters too.
        let scripts = [
            (Self::Korea, '가'..='힣'),
            (Self::Japan, 'ぁ'..='ヿ'),
            (Self::China, '一'..='鿿'),
            (Self::Russia, 'А'..='я'),
        ];
        let is_used =
            |letters: &RangeInclusive<char>| text.chars().any(|letter| letters.contains(&letter));
        let region = scripts
            .into_iter()
            .find(|(_, letters)| is_used(letters))
            .map(|(region, _)| region);
        // Other languages of Europe share some of these letters, and add their own.
        let mut accented = text
            .chars()
            .filter(|letter| letter.is_alphabetic() && *letter >= 'À')
            .peekable();
        let is_western = accented.peek().is_some() && accented.all(|letter| letter <= 'ÿ');
        region.or(is_western.then_some(Self::WesternEurope))
    }

    /// The hint for a file's name. Two Hangul syllables are four bytes outside ASCII, which no
    /// Western name has in a row.
    pub fn of_file_name(name: &[u8]) -> Option<Self> {
        name.split(u8::is_ascii)
            .any(|run| run.len() >= 4)
            .then_some(Self::Korea)
    }

    fn top_level_domain(self) -> &'static [u8] {
        match self {
            Self::Korea => b"kr",
            Self::Japan => b"jp",
            Self::China => b"cn",
            Self::Russia => b"ru",
            Self::WesternEurope => b"de",
        }
    }
}

/// How a text was saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SavedAs {
    pub encoding: &'static Encoding,
    pub has_byte_order_mark: bool,
}

impl SavedAs {
    /// Finds how `bytes` were saved. They may be only the start of a file, or several names with
    /// line breaks between.
    pub fn detect(bytes: &[u8], is_whole: bool, hint: Option<Region>) -> Self {
        if let Some(unicode) = Self::unicode(bytes) {
            return unicode;
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, is_whole);
        let encoding = detector.guess(hint.map(Region::top_level_domain), Utf8Detection::Allow);
        Self {
            encoding,
            has_byte_order_mark: false,
        }
    }

    /// How `bytes` were saved, if they are Unicode and so leave no doubt.
    pub fn unicode(bytes: &[u8]) -> Option<Self> {
        match Encoding::for_bom(bytes) {
            Some((encoding, _)) => Some(Self {
                encoding,
                has_byte_order_mark: true,
            }),
            // The detector says the same of valid UTF-8, but only after it has scored every other
            // encoding.
            None => str::from_utf8(bytes).is_ok().then_some(Self {
                encoding: UTF_8,
                has_byte_order_mark: false,
            }),
        }
    }

    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        self.encoding.decode_with_bom_removal(bytes).0
    }

    pub fn is_utf8(self) -> bool {
        self.encoding == UTF_8
    }

    pub fn is_utf16(self) -> bool {
        self.encoding == UTF_16LE || self.encoding == UTF_16BE
    }

    /// The encoding's name as its users know it.
    pub fn name(self) -> &'static str {
        match self.encoding {
            _ if self.is_utf16() => "UTF-16",
            encoding if encoding == EUC_KR => "CP949",
            encoding => encoding.name(),
        }
    }

    /// The bytes of a file that holds `text` and is saved in this way.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mark = if self.has_byte_order_mark {
            "\u{feff}"
        } else {
            ""
        };
        let text = format!("{mark}{text}");
        match self.encoding {
            encoding if encoding == UTF_16LE => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            encoding if encoding == UTF_16BE => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            encoding => encoding.encode(&text).0.into_owned(),
        }
    }
}

/// Turns bytes into text, with no hint of where they come from. Line ends are left as they are.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, SavedAs) {
    decode_with_hint(bytes, None)
}

/// Turns bytes into text. The hint counts only where the bytes are not Unicode.
pub fn decode_with_hint(bytes: &[u8], hint: Option<Region>) -> (Cow<'_, str>, SavedAs) {
    let saved_as = SavedAs::detect(bytes, true, hint);
    (saved_as.decode(bytes), saved_as)
}

/// The same, for a hint that takes work to find.
pub fn decode_with_lazy_hint(
    bytes: &[u8],
    hint: impl FnOnce() -> Option<Region>,
) -> (Cow<'_, str>, SavedAs) {
    let saved_as = SavedAs::unicode(bytes).unwrap_or_else(|| SavedAs::detect(bytes, true, hint()));
    (saved_as.decode(bytes), saved_as)
}

/// Turns the name of a file into composed text.
pub fn decode_file_name(name: &[u8]) -> String {
    nfc(&decode_with_hint(name, Region::of_file_name(name)).0)
}

/// Whether two different texts are the same bytes, read in two encodings.
pub fn are_readings_of_same_bytes(one: &str, other: &str) -> bool {
    const LABELS: &str = "utf-8 euc-kr shift_jis euc-jp gbk big5 koi8-u ibm866 iso-8859-2 iso-8859-5 windows-874 \
        cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258";
    let saved_forms = |text: &str| -> Vec<Vec<u8>> {
        let encodings = LABELS
            .split(' ')
            .filter_map(|label| Encoding::for_label(label.as_bytes()));
        let attempts = encodings.map(|encoding| encoding.encode(text));
        attempts
            .filter(|(_, _, is_lossy)| !is_lossy)
            .map(|(bytes, ..)| bytes.into_owned())
            .collect()
    };
    if one == other || one.is_ascii() || other.is_ascii() {
        return false;
    }
    let forms = saved_forms(one);
    saved_forms(other).iter().any(|form| forms.contains(form))
}

/// Turns CRLF and lone CR into LF.
pub fn unix_newlines(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}

/// Composes Hangul, which macOS stores decomposed.
pub fn nfc(text: &str) -> String {
    text.nfc().collect()
}

/// The form in which names are compared: composed, lower case, letters and digits only.
pub fn fold(name: &str) -> String {
    name.nfkc()
        .flat_map(char::to_lowercase)
        .filter(|c| c.is_alphanumeric())
        .collect()
}

/// The known name that `typed` most likely misspells.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = fold(typed);
    let likeness = |name: &str| {
        let name = fold(name);
        let contained =
            typed.len().min(name.len()) > 2 && (name.contains(&typed) || typed.contains(&name));
        strsim::normalized_damerau_levenshtein(&typed, &name).max(if contained { 0.6 } else { 0.0 })
    };
    let rated = known.into_iter().map(|name| (likeness(name), name));
    rated
        .filter(|(likeness, _)| *likeness >= 0.6)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, name)| name)
}

/// Orders names as people count: `2` before `10`.
pub fn natural_cmp(a: &str, b: &str) -> Ordering {
    fn pieces(text: &str) -> impl Iterator<Item = (bool, usize, &[u8])> {
        text.as_bytes()
            .chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit())
            .map(|piece| {
                let is_number = piece[0].is_ascii_digit();
                let zeros = if is_number {
                    piece.iter().take_while(|&&digit| digit == b'0').count()
                } else {
                    0
                };
                // Separators sort first, so that `1` stays before `1a` and a folder's cases stay
                // together.
                (
                    piece[0] >= b'0',
                    if is_number {
                        piece.len() - zeros
                    } else {
                        usize::MAX
                    },
                    &piece[zeros..],
                )
            })
    }
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

/// Spells out the control characters that could drive a terminal or reorder a line. Keeps `\n` and
/// `\t`.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let spelled = text.chars().map(|c| {
        if is_unsafe(c) {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    });
    spelled.collect::<String>().into()
}

/// Whether the bytes hold control characters that no text has.
pub fn is_binary(bytes: &[u8]) -> bool {
    let is_in_texts = |byte: u8| matches!(byte, 0x07..=0x0d | 0x1a | 0x1b);
    bytes.iter().any(|&byte| byte < b' ' && !is_in_texts(byte))
}

/// Two digits for each byte, and 16 bytes in a line.
pub fn hexadecimal(bytes: &[u8]) -> String {
    let digits = |(index, byte): (usize, &u8)| {
        let end = if index % 16 == 15 || index + 1 == bytes.len() {
            '\n'
        } else {
            ' '
        };
        format!("{byte:02x}{end}")
    };
    bytes.iter().enumerate().map(digits).collect()
}

/// A command line as it must be typed in a shell.
pub fn command_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let words: Vec<_> = words.into_iter().map(shell_word).collect();
    words.join(" ")
}

/// `word` as it must be typed in a shell.
pub fn shell_word(word: &str) -> String {
    // A shell needs no quotes around Hangul, which shlex would add.
    let is_plain = |c: char| c.is_alphanumeric() || "_-./".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    let word = word.replace('\0', "\\0");
    if cfg!(windows) {
        return format!("\"{}\"", word.replace('"', "\"\""));
    }
    shlex::try_quote(&word).expect("it has no NUL").into_owned()
}

/// "1 case", "2 cases"
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_what_editors_save_and_saves_it_back() {
        let samples = [
            ("utf-8", false, "1 ¦ 2"),
            ("utf-8", true, "// 풍선"),
            ("utf-16le", true, "// 풍선"),
            ("utf-16be", true, "// 풍선"),
            ("euc-kr", false, "id,name\n1,홍길동\n"),
            ("cp1252", false, "id,name\n1,JOÃO\n"),
            ("cp1252", false, "25°C"),
            ("cp1252", false, "Größe"),
            ("shift_jis", false, "// 倍にする機能\n"),
            ("gbk", false, "// 计算两个数的和\n"),
            ("cp1251", false, "# сумма\n"),
        ];
        for (label, has_byte_order_mark, text) in samples {
            let saved_as = SavedAs {
                encoding: Encoding::for_label(label.as_bytes()).unwrap(),
                has_byte_order_mark,
            };
            assert_eq!(decode(&saved_as.encode(text)), (text.into(), saved_as));
        }
    }

    #[test]
    fn a_hint_settles_a_short_text() {
        assert_eq!(
            decode_with_hint(&EUC_KR.encode("합").0, Region::of_script("합 3")).0,
            "합"
        );
        assert_eq!(
            decode_with_hint(b"25\xb0C", Region::of_script("30°C")).0,
            "25°C"
        );
        assert_eq!(decode_file_name(&EUC_KR.encode("1_이준.py").0), "1_이준.py");
        assert_eq!(decode_file_name(b"JO\xc3O.py"), "JOÃO.py");
    }

    #[test]
    fn tells_a_misreading_from_another_word() {
        assert!(
            are_readings_of_same_bytes("짝", "¦") && are_readings_of_same_bytes("JOÃO", "JO홒")
        );
        assert!(!are_readings_of_same_bytes("짝", "홀") && !are_readings_of_same_bytes("짝", "짝"));
    }

    #[test]
    fn orders_numbers_by_value() {
        let mut names = ["10", "b", "2", "a10", "1a", "a9", "01", "1", "1/2"];
        names.sort_by(|a, b| natural_cmp(a, b));
        assert_eq!(names, ["01", "1", "1/2", "1a", "2", "10", "a9", "a10", "b"]);
    }

    #[test]
    fn suggests_only_near_names() {
        assert_eq!(
            nearest("baloons", ["fireballs", "balloons"]),
            Some("balloons")
        );
        assert_eq!(nearest("time_limit", ["time", "memory"]), Some("time"));
        assert_eq!(nearest("zebra", ["time", "memory"]), None);
    }

    #[test]
    fn folds_spacing_case_and_composition() {
        assert_eq!(
            fold("풍선\u{2005}터뜨리기".nfd().collect::<String>().as_str()),
            "풍선터뜨리기"
        );
        assert_eq!(fold("Popping_Balloons"), "poppingballoons");
    }

    #[test]
    fn escapes_terminal_control() {
        assert_eq!(printable("a\x1b[2J\r\n"), "a\\u{1b}[2J\\r\n");
    }
}
