//! Writes a class's record and all of its outputs.

use std::collections::HashSet;
use std::io;

use askama::Template;

use super::fill::Fill;
use super::folder::Folder;
use super::names::{CSV, EARLIER_REPORT, REPORT, XLSX};
use super::written::Written;
use super::{concerns, feedback, gradebook, html};
use crate::class::record::RESULTS;
use crate::class::results::{Graded, Results};
use crate::class::{Revision, corrections};
use crate::files;
use crate::model::{PathContext, Result};

/// Saves the revision in its record, and replaces the outputs there. The caller holds the folder's
/// lock.
pub fn publish(revision: &mut Revision, fill: Option<&Fill>) -> Result<Written> {
    let root = revision.record.folder.clone();
    let mut folder = Folder::open(&root)?;
    if let Some(earlier) = revision
        .record
        .results
        .as_ref()
        .filter(|_| !folder.has_manifest())
    {
        // The gradebooks follow from the results, so an edit shows without a manifest too.
        let book = gradebook::Gradebook::new(earlier, &earlier.rows());
        let mut csv = Vec::new();
        book.write_csv(&mut csv).cannot("write", root.join(CSV))?;
        folder.assume(CSV, &csv);
        folder.assume(XLSX, &book.xlsx()?);
        let shown = revision
            .results
            .results
            .iter()
            .filter(|graded| !graded.locations.is_empty());
        let shown: HashSet<_> = shown.map(|graded| &graded.judgement.source_hash).collect();
        let is_lost = |graded: &Graded| !shown.contains(&graded.judgement.source_hash);
        if earlier.results.iter().any(is_lost) && root.join(REPORT).exists() {
            folder.copy(REPORT, EARLIER_REPORT)?;
        }
    }
    revision.save()?;
    let written = write_all(&revision.results, folder, fill)?;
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

/// Replaces the outputs in `folder`. None is touched until all are ready, so a full disk leaves the
/// earlier ones whole.
pub(super) fn write_all(
    results: &Results,
    mut folder: Folder,
    fill: Option<&Fill>,
) -> Result<Written> {
    let rows = results.rows();
    let mut written = Written {
        folder: folder.root.clone(),
        ..Written::default()
    };

    let book = gradebook::Gradebook::new(results, &rows);
    let grades_changed = folder.put(CSV, |file| book.write_csv(file))?;
    folder.put_bytes(XLSX, &book.xlsx()?)?;
    if let Some(fill) = fill {
        let (filled, bytes) = fill.apply(results, &rows)?;
        folder.put_bytes(&filled.file_name, &bytes)?;
        written.filled = Some(filled);
    }
    for page in feedback::pages(results, &rows) {
        folder.put(&feedback::path(&page.file_stem), |file| {
            page.write_into(file)
        })?;
    }
    written.edited = folder.rescue_edits(&[REPORT, RESULTS])?;
    let report = html::Report::new(results, &rows, concerns::of(results, &rows, &written));
    folder.put(REPORT, |file| report.write_into(file))?;
    // Last, because the next run compares with it to tell whose grade changed.
    folder.put(RESULTS, |file| {
        serde_json::to_writer_pretty(&mut *file, results).map_err(io::Error::from)?;
        writeln!(file)
    })?;

    if grades_changed {
        written.outdated = folder.retire_sheets(fill.map(Fill::path))?;
    }
    folder.commit()?;
    Ok(written)
}
