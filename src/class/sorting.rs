//! Joins a run's download with its record, and sorts the whole into students and programs.

use std::path::PathBuf;

use tempfile::TempDir;

use super::columns::Columns;
use super::corrections::Corrections;
use super::intake::download::Attachment;
use super::intake::{Download, Intake, Rules};
use super::marks::MarkBook;
use super::problem_index::ProblemIndex;
use super::record::Index;
use super::results::Warning;
use super::scope::{Inquiry, Scope};
use super::selection::{accepted_languages, pattern_of};
use super::{additions, class_lists};
use crate::files::RealPath;
use crate::model::{Error, PathContext, Result};
use crate::problem::Problem;

/// The work of a class, sorted but not yet placed by running it.
pub(super) struct Sorted {
    pub index: Index,
    pub intake: Intake,
    pub corrections: Corrections,
    pub marks: MarkBook,
    pub has_roster: bool,
}

/// Adds the download to the record's index, and sorts all that it then holds.
pub(super) fn sort(
    inquiry: &Inquiry,
    scope: &Scope,
    columns: &Columns,
    problems: &ProblemIndex,
) -> Result<Sorted> {
    let (workspace, request) = (inquiry.workspace, inquiry.request);
    let (record, assignment) = (&scope.record, &scope.assignment);
    let mut index = record.index.clone();
    index.assignment.clone_from(&scope.name);
    index.attempts = request.attempts.or(index.attempts);
    if let Some(file) = &request.corrections {
        index.corrections = Some(std::path::absolute(file).cannot("find", file)?);
    }
    let mut corrections = read_corrections(inquiry, scope, columns, problems)?;
    let mut marks = MarkBook::of_record(record)?;
    marks.add_placements(&mut corrections, &record.folder, &problems.catalog)?;
    index.placements = Some(corrections.placements());

    let attach = |path: &Option<PathBuf>| path.as_deref().map(Attachment::of).transpose();
    let given = Download {
        roster: attach(&request.roster)?,
        sheet: attach(&request.fill)?,
        ..Download::default()
    };
    let assigned = assignment
        .roster
        .as_ref()
        .filter(|_| given.roster.is_none());
    let assigned = assigned.map(|path| workspace.root.join(path));
    let mut rosters =
        class_lists::rosters(index.downloads.iter().chain([&given]), assigned.as_deref())?;
    let mut sheets = class_lists::sheets(index.downloads.iter().chain([&given]));
    let pattern = pattern_of(workspace, assignment)?;
    let reading = request.reading(pattern.as_ref());
    let found = inquiry
        .unpacked
        .map(|it| it.cut(reading, &problems.catalog, rosters.all.as_ref()));
    let new = Download {
        roster: given.roster,
        sheet: given.sheet,
        ..found.transpose()?.unwrap_or_default()
    };
    columns.remember(&mut index, &new.source);
    columns.require_total(request, &index)?;

    if !request.includes_record() {
        (index.downloads, index.imported) = Default::default();
    }
    let lists_before = (rosters.clone(), sheets.clone());
    let rules = Rules {
        catalog: &problems.catalog,
        only: problems.only(),
        provided: &|id| problems.provided(id),
        has_own_build: &|id| problems.has_own_build(id),
        calls_functions: &|id| problems.load(id).is_ok_and(Problem::calls_functions),
        languages: &workspace.languages,
        accepted: &accepted_languages(workspace, assignment)?,
        attempts: index.attempts.unwrap_or(assignment.attempts),
        rosters: &lists_before.0,
        sheets: &lists_before.1,
        corrections: &corrections,
        known: &additions::imported_students(record, &index),
    };
    additions::withdraw(&mut index, &request.withdraw, &rules)?;
    additions::add(record, &mut index, new, request, &rules)?;
    record.require_files(&mut index.downloads)?;

    // The download's lists may have taken the place of those that it had before.
    if request.includes_record() {
        rosters = class_lists::rosters(index.downloads.iter(), assigned.as_deref())?;
        sheets = class_lists::sheets(index.downloads.iter());
    }
    let has_roster = rosters.all.is_some();
    additions::release_imported(record, &mut index, has_roster);
    let known = additions::imported_students(record, &index);
    let rules = Rules {
        rosters: &rosters,
        sheets: &sheets,
        known: &known,
        ..rules
    };
    let scratch = TempDir::with_prefix_in("programs-", inquiry.temp)
        .cannot("create a folder in", inquiry.temp)?;
    let mut intake = Intake::new(&index.downloads, &rules, scratch)?;
    let notes = rosters.all.iter().flat_map(|roster| &roster.notes);
    intake.warnings.splice(..0, notes.map(Warning::general));
    marks.follow_students(&intake.students);
    Ok(Sorted {
        marks,
        index,
        intake,
        corrections,
        has_roster,
    })
}

/// Reads the file that a flag, the record or the assignment names, or else the one in the folder.
fn read_corrections(
    inquiry: &Inquiry,
    scope: &Scope,
    columns: &Columns,
    problems: &ProblemIndex,
) -> Result<Corrections> {
    let (record, catalog) = (&scope.record, &problems.catalog);
    let in_folder =
        || class_lists::corrections_of(record, &scope.problems(columns), catalog, problems.only());
    let assigned = scope
        .assignment
        .corrections
        .as_ref()
        .map(|path| inquiry.workspace.root.join(path));
    let named = inquiry
        .request
        .corrections
        .clone()
        .or(record.index.corrections.clone());
    let Some(file) = named.or(assigned) else {
        let corrections = in_folder()?;
        if record.replaces_another && !corrections.is_empty() {
            let message =
                "the corrections in this folder belong to the assignment that would be replaced";
            let help = "move the corrections file away, or choose another --out";
            return Err(Error::input(message).at(&record.folder).help(help));
        }
        return Ok(corrections);
    };
    let mut corrections = Corrections::read(std::slice::from_ref(&file), catalog, problems.only())?;
    for unread in class_lists::edited_corrections_in(&record.folder) {
        if unread.real_path().ok() != file.real_path().ok() {
            let (unread, file) = (unread.display(), crate::files::shortened(&file));
            let message = format!(
                "{unread} is not read, because the corrections are in {}",
                file.display()
            );
            corrections.warnings.push(Warning::general(message));
        }
    }
    Ok(corrections)
}
