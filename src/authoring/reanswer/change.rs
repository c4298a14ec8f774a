//! How a case's answer changes, and what must be written for that.

use std::path::PathBuf;

use serde::Serialize;

use crate::engine::Content;
use crate::model::Clip;
use crate::problem::case_list::{ListPlace, Revision};
use crate::problem::generated::GeneratedCase;

/// How much is shown of a line, and how much of that lies before its first difference.
const SHOWN: usize = 60;
const SHOWN_BEFORE: usize = 20;

/// One part of a case that the reference now makes otherwise.
#[derive(Serialize)]
pub struct AnswerChange {
    pub case: String,
    /// `answer`, `input`, or a key or a file of a listed case.
    pub part: String,
    /// The first line that differs, where both texts are known.
    pub line: Option<usize>,
    /// That line as it was and as it is. `None` where a text is not known.
    pub before: Option<String>,
    pub after: Option<String>,
}

/// Something to store.
pub enum Update {
    File(PathBuf, Content),
    Listed(ListPlace, Revision),
    Checksums(GeneratedCase),
}

impl AnswerChange {
    pub fn unknown(case: &str, part: &str) -> Self {
        Self {
            case: case.to_owned(),
            part: part.to_owned(),
            line: None,
            before: None,
            after: None,
        }
    }

    pub fn between(case: &str, part: &str, before: Option<&[u8]>, after: &[u8]) -> Self {
        let same = before
            .unwrap_or_default()
            .iter()
            .zip(after)
            .take_while(|(a, b)| a == b)
            .count();
        let line_start = after[..same]
            .iter()
            .rposition(|&byte| byte == b'\n')
            .map_or(0, |at| at + 1);
        let is_letter_start = |at: &usize| after.get(*at).is_none_or(|byte| byte & 0xc0 != 0x80);
        let start = (line_start..=same.saturating_sub(SHOWN_BEFORE))
            .rev()
            .find(is_letter_start)
            .unwrap_or(line_start);
        let excerpt = |text: &[u8]| {
            let line = text[start..]
                .split(|&byte| byte == b'\n')
                .next()
                .unwrap_or_default();
            let clip = Clip::of(line, SHOWN);
            let dots = |is_cut: bool| if is_cut { "…" } else { "" };
            format!(
                "{}{}{}",
                dots(start > line_start),
                clip.text,
                dots(clip.cut)
            )
        };
        Self {
            line: before.map(|_| {
                after[..line_start]
                    .iter()
                    .filter(|&&byte| byte == b'\n')
                    .count()
                    + 1
            }),
            before: before.map(excerpt),
            after: Some(excerpt(after)),
            ..Self::unknown(case, part)
        }
    }
}
