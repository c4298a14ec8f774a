//! Where a problem's texts were probably written, which settles the encoding of a short source or
//! answer.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::model::text::{self, Region, SavedAs};

/// How much of how many files is looked at.
const HEAD: u64 = 16 << 10;
const MOST_FILES: usize = 256;

/// The hints for decoding the texts that go with one problem.
#[derive(Clone, Copy, Debug)]
pub struct Regions {
    pub of_cases: Option<Region>,
    pub of_sources: Option<Region>,
}

/// Takes the script that the answers use. If they are all ASCII, takes that of the title and the
/// statements.
pub fn find<'a>(
    answer_heads: impl Iterator<Item = Vec<u8>>,
    title: &str,
    statements: impl Iterator<Item = &'a Path>,
) -> Regions {
    let described = Region::of_script(&format!("{title} {}", text_of(statements.map(head), None)));
    let answers = text_of(answer_heads, described);
    if answers.is_ascii() {
        // A right program then prints nothing else, and only its identifiers must stay letters.
        // What is valid as CP949 nearly always reads as letters, which is not so in a Western
        // encoding.
        return Regions {
            of_cases: described,
            of_sources: described.or(Some(Region::Korea)),
        };
    }
    // A lone Hangul syllable in CP949 reads as two letters of Arabic, Greek or Thai.
    let is_other_script = answers.contains(|c: char| c.is_alphabetic() && c > 'ɏ');
    let region = Region::of_script(&answers).or(is_other_script.then_some(Region::Korea));
    Regions {
        of_cases: region,
        of_sources: region,
    }
}

/// The starts of some files as one text. Those that are not Unicode are decoded together, and only
/// if none is.
fn text_of(heads: impl Iterator<Item = Vec<u8>>, hint: Option<Region>) -> String {
    let (mut unicode, mut legacy) = (String::new(), Vec::new());
    for head in heads.take(MOST_FILES).filter(|head| !head.is_ascii()) {
        match SavedAs::unicode(&head) {
            Some(saved_as) => unicode.push_str(&saved_as.decode(&head)),
            None if head.contains(&0) => {}
            None => legacy.extend(head.into_iter().chain([b'\n'])),
        }
    }
    if Region::of_script(&unicode).is_none() {
        unicode.push_str(&text::decode_with_hint(&legacy, hint).0);
    }
    unicode
}

/// The start of a file, with no letter cut in half.
pub fn head(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    // A file that cannot be read is reported when its case is run.
    let _ = File::open(path).and_then(|file| file.take(HEAD).read_to_end(&mut head));
    if head.len() as u64 == HEAD {
        head.truncate(head.iter().rposition(u8::is_ascii_whitespace).unwrap_or(0));
    }
    head
}
