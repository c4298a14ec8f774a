//! Reads a record's corrections again, as `judge grade` would, without sorting its hand-ins.

use std::path::PathBuf;

use super::book::MarkBook;
use crate::class::class_lists;
use crate::class::corrections::{self, Corrections};
use crate::class::problem_index::ProblemIndex;
use crate::class::record::Record;
use crate::class::results::Results;
use crate::class::score::{self, CorrectionTable};
use crate::model::Result;
use crate::workspace::Workspace;

/// What the corrections files say at present.
pub struct Sheet {
    pub table: CorrectionTable,
    /// What they and the marks say of paths, which takes effect only when the class is graded again.
    pub placements: Vec<String>,
}

/// Every file that may hold the record's corrections, whether or not it exists.
pub fn files(workspace: &Workspace, record: &Record) -> Vec<PathBuf> {
    let folders = record.folder.ancestors().take(2);
    let usual = folders.flat_map(|folder| corrections::FILE_NAMES.map(|name| folder.join(name)));
    usual.chain(named_file(workspace, record)).collect()
}

/// `results` are the record's, without their marks.
pub fn read(
    workspace: &Workspace,
    record: &Record,
    results: &Results,
    book: &MarkBook,
) -> Result<Sheet> {
    let mut catalog = ProblemIndex::new(workspace, &[], None)?.catalog;
    let problems: Vec<String> = results.problems.iter().map(|it| it.id.clone()).collect();
    for problem in &results.problems {
        if !catalog.is_graded(&problem.id) {
            catalog.add(&problem.id, [problem.title.as_str()], true);
        }
    }
    let only = match &record.index.problems[..] {
        [only] => Some(only.as_str()),
        _ => None,
    };
    let mut corrections = match named_file(workspace, record) {
        Some(file) => Corrections::read(&[file], &catalog, only)?,
        None => class_lists::corrections_of(record, &problems, &catalog, only)?,
    };
    book.add_placements(&mut corrections, &record.folder, &catalog)?;
    let mut table = corrections.by_result(&results.students, only, |_| false)?;

    // Imported results, and those of an assignment that this workspace lacks, may have been
    // corrected by a file that is not here.
    let index = &record.index;
    let is_known = |name: &String| workspace.config.assignments.contains_key(name);
    let is_foreign = !index.assignment.as_ref().is_none_or(is_known);
    for (pair, correction) in score::corrections_in(results) {
        if is_foreign || (index.has_imported_results() && index.imported.contains_key(&pair.0)) {
            table.entry(pair).or_insert(correction);
        }
    }
    Ok(Sheet {
        table,
        placements: corrections.placements(),
    })
}

fn named_file(workspace: &Workspace, record: &Record) -> Option<PathBuf> {
    let assigned = || {
        let name = record.index.assignment.as_ref()?;
        let path = workspace
            .config
            .assignments
            .get(name)?
            .corrections
            .as_ref()?;
        Some(workspace.root.join(path))
    };
    record.index.corrections.clone().or_else(assigned)
}
