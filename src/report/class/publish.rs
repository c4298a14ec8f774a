//! Writes a class's record and all of its outputs.

use std::collections::HashSet;
use std::io::{self, Write};

use askama::Template;

use super::fill::Fill;
use super::folder::Folder;
use super::names::{CSV, EARLIER_REPORT, REPORT, SIMILAR, XLSX};
use super::stamp::Stamp;
use super::written::Written;
use super::{concerns, feedback, gradebook, html, kept_sheets, similar};
use crate::class::record::RESULTS;
use crate::class::results::{Graded, Results, Row, file_stems};
use crate::class::{Revision, corrections};
use crate::files;
use crate::model::{PathContext, Result};

/// Saves the revision in its record, and replaces the outputs there. The caller holds the folder's
/// lock.
pub fn publish(revision: &mut Revision, sheets: &[Fill], finds_copies: bool) -> Result<Written> {
    let root = revision.record.folder.clone();
    let mut folder = Folder::open(&root)?;
    if let Some(earlier) = &revision.record.results
        && !folder.has_manifest()
    {
        adopt(&mut folder, earlier, &revision.results)?;
    }
    revision.save()?;
    for sheet in sheets {
        kept_sheets::keep(&root, sheet)?;
    }
    // A sheet is no part of the stamp, so it is always filled anew.
    let stamp = Stamp::of(revision, finds_copies).filter(|_| sheets.is_empty());
    let written = if stamp.as_ref().is_some_and(|it| it.is_on(&folder)) && revision.recall_copies()
    {
        Written {
            folder: root.clone(),
            ..Written::default()
        }
    } else {
        revision.find_copies(finds_copies);
        let written = write_all(&revision.results, folder, sheets)?;
        // The report tells of these only once.
        let has_news = !written.edited.is_empty() || !written.outdated.is_empty();
        if let Some(stamp) = stamp.filter(|_| !has_news) {
            stamp.put_on(&root);
        }
        written
    };
    revision.record.tidy();
    if !corrections::FILE_NAMES
        .iter()
        .any(|name| root.join(name).exists())
    {
        let template = root.join(corrections::FILE_NAMES[0]);
        files::create_new(&template, corrections::TEMPLATE.as_bytes())?;
        files::make_private(&template);
    }
    Ok(written)
}

/// Takes over a folder that does not know what its outputs held when they were written.
pub(super) fn adopt(folder: &mut Folder, earlier: &Results, now: &Results) -> Result<()> {
    // The gradebooks follow from the results, so an edit shows without a manifest too.
    let book = gradebook::Gradebook::new(earlier, &earlier.rows());
    let mut csv = Vec::new();
    book.write_csv(&mut csv)
        .cannot("write", folder.root.join(CSV))?;
    folder.assume(CSV, &csv);
    folder.assume(XLSX, &book.xlsx()?);
    let shown = now.results.iter().filter(|it| !it.locations.is_empty());
    let shown: HashSet<_> = shown.map(|graded| &graded.judgement.source_hash).collect();
    let is_lost = |graded: &Graded| !shown.contains(&graded.judgement.source_hash);
    if earlier.results.iter().any(is_lost) && folder.root.join(REPORT).exists() {
        folder.copy(REPORT, EARLIER_REPORT)?;
    }
    Ok(())
}

/// Replaces the outputs in `folder`. None is touched until all are ready, so a full disk leaves the
/// earlier ones whole.
pub(super) fn write_all(results: &Results, mut folder: Folder, sheets: &[Fill]) -> Result<Written> {
    let rows = results.rows();
    let (mut written, grades_changed) = put_grades(results, &rows, &mut folder, sheets, |_| true)?;
    if let Some(page) = similar::Page::of(results) {
        folder.put(SIMILAR, |file| page.write_into(file))?;
    }
    written.edited = folder.rescue_edits(&[REPORT, RESULTS])?;
    let report = html::Report::new(results, &rows, concerns::of(results, &rows, &written), None);
    folder.put(REPORT, |file| report.write_into(file))?;
    // Last, because the next run compares with it to tell whose grade changed.
    folder.put(RESULTS, |file| write_results(results, file))?;

    if grades_changed {
        written.outdated = folder.retire_sheets(sheets)?;
    }
    folder.commit()?;
    Ok(written)
}

/// Makes ready the sheets, the gradebooks, and the pages of the students who are wanted. Also returns
/// whether the gradebook changes.
pub(super) fn put_grades(
    results: &Results,
    rows: &[Row],
    folder: &mut Folder,
    sheets: &[Fill],
    is_wanted: impl Fn(&String) -> bool,
) -> Result<(Written, bool)> {
    let mut written = Written {
        folder: folder.root.clone(),
        ..Written::default()
    };
    // Before the gradebook, so that a kill cannot leave an old sheet beside a new gradebook, where
    // the next run would see no reason to retire it.
    for sheet in sheets {
        let (filled, bytes) = sheet.apply(results, rows)?;
        folder.put_bytes(&filled.file_name, &bytes)?;
        written.filled.push(filled);
    }
    let book = gradebook::Gradebook::new(results, rows);
    let grades_changed = folder.put(CSV, |file| book.write_csv(file))?;
    folder.put_bytes(XLSX, &book.xlsx()?)?;
    let pages = feedback::Pages::new(results);
    for (row, stem) in rows.iter().zip(file_stems(&results.students)) {
        if is_wanted(&row.student.id) {
            let page = pages.of(row);
            folder.put(&feedback::path(&stem), |file| page.write_into(file))?;
        }
    }
    Ok((written, grades_changed))
}

pub(super) fn write_results(results: &Results, file: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *file, results)?;
    writeln!(file)
}
