//! Reads a case's saved files as programs and checkers get them.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::content::Content;
use crate::files::case;
use crate::model::text::SavedAs;
use crate::model::{PathContext, Result};
use crate::problem::Problem;
use crate::spec::Spec;

/// Up to this, a file is held in memory. A larger one is handled in pieces of this size.
const PIECE: usize = 4 << 20;

/// The files of one problem's cases.
#[derive(Clone, Copy)]
pub struct CaseFiles<'a> {
    pub problem: &'a Problem,
    /// Where the copies of large files go.
    pub temp: &'a Path,
}

impl CaseFiles<'_> {
    /// An input as programs get it: as it was saved, less a byte order mark and the CR of CRLF.
    ///
    /// Other blemishes go only where the problem's spec shows that they are not meant.
    pub fn input(&self, path: &Path) -> Result<Content> {
        let given = self.cleaned(path, &|bytes| case::given_input(bytes))?;
        let Some(spec) = &self.problem.spec else {
            return Ok(given);
        };
        if !any_piece(&given, path, case::may_be_untidy)? {
            return Ok(given);
        }
        let bytes = given.to_vec()?;
        let text = case::plain_text(&bytes, || self.problem.region());
        Ok(Spec::read(spec)
            .ok()
            .and_then(|spec| spec.tidied(&text))
            .map_or(given, Content::from))
    }

    /// An answer as UTF-8 with Unix line ends, unless it is not text.
    pub fn answer(&self, path: &Path) -> Result<Content> {
        self.cleaned(path, &|bytes| {
            case::plain_text(bytes, || self.problem.region())
        })
    }

    /// An input that is text in an encoding such as CP949, converted to UTF-8. `None` for any
    /// other.
    pub fn as_utf8(&self, input: &Content) -> Option<Content> {
        let Content::Bytes(bytes) = input else {
            return None;
        };
        case::is_legacy_text(bytes).then(|| {
            case::plain_text(bytes, || self.problem.region())
                .into_owned()
                .into()
        })
    }

    fn cleaned(&self, path: &Path, clean: &dyn Fn(&[u8]) -> Cow<[u8]>) -> Result<Content> {
        let saved = Content::File(path.to_owned());
        let head = saved.head(PIECE)?;
        if head.len() < PIECE {
            return Ok(Content::Bytes(clean(&head).into()));
        }
        // UTF-16 cannot be cut at a line feed's byte.
        if case::is_utf16(&head) {
            return Ok(Content::Bytes(clean(&saved.to_vec()?).into()));
        }
        // A large file is used where it lies, unless its start shows that it was saved in another
        // way.
        let whole_letters = &head[..head.iter().rposition(u8::is_ascii).map_or(0, |at| at + 1)];
        let is_plain = SavedAs::unicode(whole_letters).is_some()
            && matches!(clean(whole_letters), Cow::Borrowed(it) if it.len() == whole_letters.len());
        if is_plain || head.contains(&0) {
            return Ok(saved.clone());
        }
        let mut copy = NamedTempFile::new_in(self.temp).cannot("write in", self.temp)?;
        for_each_piece(&saved, path, |piece| {
            copy.write_all(&clean(piece)).cannot("write in", self.temp)
        })?;
        Ok(Content::Temporary(copy.into()))
    }
}

/// Calls `take` with runs of whole lines.
fn for_each_piece(
    content: &Content,
    path: &Path,
    mut take: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    if let Content::Bytes(bytes) = content {
        return take(bytes);
    }
    let mut reader = BufReader::new(content.open()?);
    let mut piece = Vec::new();
    while reader
        .by_ref()
        .take(PIECE as u64)
        .read_to_end(&mut piece)
        .cannot("read", path)?
        > 0
    {
        reader.read_until(b'\n', &mut piece).cannot("read", path)?;
        take(&piece)?;
        piece.clear();
    }
    Ok(())
}

fn any_piece(content: &Content, path: &Path, is_it: fn(&[u8]) -> bool) -> Result<bool> {
    let mut is_found = false;
    for_each_piece(content, path, |piece| {
        is_found = is_found || is_it(piece);
        Ok(())
    })?;
    Ok(is_found)
}
