//! Reads a record's corrections again, as `judge grade` would, without sorting its hand-ins.

use std::path::PathBuf;

use super::book::MarkBook;
use crate::class::class_lists;
use crate::class::corrections::{self, Corrections};
use crate::class::intake::Catalog;
use crate::class::record::Record;
use crate::class::results::Results;
use crate::class::score::{self, CorrectionTable};
use crate::model::Result;
use crate::problem;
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
    let catalog = catalog(workspace, results)?;
    let problems = Vec::from_iter(results.problems.iter().map(|it| it.id.clone()));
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

/// The results' problems, which the workspace need not have, and then its others.
fn catalog(workspace: &Workspace, results: &Results) -> Result<Catalog> {
    let paths = workspace.problem_paths()?;
    let known = Vec::from_iter(paths.iter().filter_map(|path| problem::identify(path).ok()));
    let mut catalog = Catalog::default();
    for graded in &results.problems {
        let aliases = known
            .iter()
            .filter(|it| it.id == graded.id)
            .flat_map(|it| &it.aliases);
        catalog.add(
            &graded.id,
            aliases.chain([&graded.title]).map(String::as_str),
            true,
        );
    }
    for other in known.iter().filter(|it| results.column(&it.id).is_err()) {
        let names = other.aliases.iter().chain([&other.title]);
        catalog.add(&other.id, names.map(String::as_str), false);
    }
    Ok(catalog)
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
