//! The rosters, sheets and corrections that apply to a record.

use std::path::{Path, PathBuf};

use super::corrections::{self, Corrections};
use super::intake::download::Attachment;
use super::intake::{Catalog, ClassLists, Download};
use super::record::{RESULTS, Record, Records};
use super::roster::Roster;
use crate::model::Result;

/// The rosters that came with the downloads, and the assignment's.
pub(super) fn rosters<'a>(
    downloads: impl DoubleEndedIterator<Item = &'a Download>,
    assigned: Option<&Path>,
) -> Result<ClassLists> {
    let given = downloads
        .rev()
        .filter_map(|download| download.roster.as_ref());
    let assigned = assigned.map(|path| Ok((None, Roster::read(path)?)));
    Ok(ClassLists::new(
        given.map(read).chain(assigned).collect::<Result<_>>()?,
    ))
}

/// What the sheets that were filled tell of the class. What is wrong with one is reported when it
/// is opened for filling.
pub(super) fn sheets<'a>(downloads: impl DoubleEndedIterator<Item = &'a Download>) -> ClassLists {
    let given = downloads
        .rev()
        .filter_map(|download| download.sheet.as_ref());
    ClassLists::new(given.filter_map(|file| read(file).ok()).collect())
}

fn read(file: &Attachment) -> Result<(Option<blake3::Hash>, Roster)> {
    Ok((
        Some(file.hash),
        Roster::read(&file.location)?.called(file.name.as_ref()),
    ))
}

/// The corrections files in a folder that are more than the empty template.
pub(super) fn edited_corrections_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = corrections_in(folder);
    files.retain(|file| {
        std::fs::read(file).is_ok_and(|bytes| bytes != corrections::TEMPLATE.as_bytes())
    });
    files
}

/// The corrections files that lie in a folder.
fn corrections_in(folder: &Path) -> Vec<PathBuf> {
    corrections::FILE_NAMES
        .iter()
        .map(|name| folder.join(name))
        .filter(|file| file.exists())
        .collect()
}

/// The corrections in the record's folder. The file at the top of the output folder serves the
/// assignments below it too, with the rows that name their `problems`.
pub(super) fn corrections_of(
    record: &Record,
    problems: &[String],
    catalog: &Catalog,
    only: Option<&str>,
) -> Result<Corrections> {
    let mut own = Corrections::read(&corrections_in(&record.folder), catalog, only)?;
    let is_own = |problem: &str| problems.iter().any(|own| own == problem);
    if !own.is_empty() {
        let below: Vec<String> = Records::below(&record.folder)?
            .into_iter()
            .flat_map(|it| it.index.problems)
            .collect();
        own.retain(|problem| {
            problem.is_none_or(|id| is_own(id) || !below.iter().any(|theirs| theirs == id))
        });
    }
    if let Some(parent) = record
        .folder
        .parent()
        .filter(|parent| parent.join(RESULTS).exists())
    {
        let mut shared = Corrections::read(&corrections_in(parent), catalog, None)?;
        if !shared.is_empty() {
            let theirs = Record::open(parent)?.index.problems;
            shared.retain(|problem| {
                problem.is_some_and(|id| is_own(id) && !theirs.iter().any(|it| it == id))
            });
            own.append(shared);
        }
    }
    Ok(own)
}
