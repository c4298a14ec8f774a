//! Joins a run's download with its record, and sorts the whole into students and programs.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::columns::Columns;
use super::corrections::Corrections;
use super::intake::download::Attachment;
use super::intake::{Download, Intake, Rules, Unpacked};
use super::problem_index::ProblemIndex;
use super::record::Index;
use super::results::Warning;
use super::scope::{Inquiry, Scope};
use super::selection::{accepted_languages, pattern_of};
use super::{additions, class_lists};
use crate::model::{Error, PathContext, Result};

/// The work of a class, sorted but not yet placed by running it.
pub(super) struct Sorted {
    pub index: Index,
    pub intake: Intake,
    pub corrections: Corrections,
}

/// Adds the download to the record's index, and sorts all that it then holds.
pub(super) fn sort(
    inquiry: &Inquiry,
    scope: &Scope,
    columns: &Columns,
    problems: &ProblemIndex,
) -> Result<Sorted> {
    let Inquiry {
        workspace,
        request,
        unpacked,
        ..
    } = *inquiry;
    let (record, assignment) = (&scope.record, &scope.assignment);
    let mut index = record.index.clone();
    index.assignment.clone_from(&scope.name);
    index.attempts = request.attempts.or(index.attempts);
    if let Some(file) = &request.corrections {
        index.corrections = Some(std::path::absolute(file).cannot("find", file)?);
    }
    let in_workspace = |path: &Option<PathBuf>| path.as_ref().map(|path| workspace.root.join(path));
    let named = request
        .corrections
        .clone()
        .or(index.corrections.clone())
        .or(in_workspace(&assignment.corrections));
    let corrections = match named {
        Some(file) => Corrections::read(&[file], &problems.catalog, problems.only())?,
        None => class_lists::corrections_of(
            record,
            &scope.problems(columns),
            &problems.catalog,
            problems.only(),
        )?,
    };
    if record.replaces_another && !corrections.is_empty() && request.corrections.is_none() {
        let error = Error::input(
            "the corrections in this folder belong to the assignment that would be replaced",
        );
        return Err(error
            .at(&record.folder)
            .help("move the corrections file away, or choose another --out"));
    }

    let attach = |path: &Option<PathBuf>| path.as_deref().map(Attachment::of).transpose();
    let (given, filled) = (attach(&request.roster)?, attach(&request.fill)?);
    let assigned_roster = in_workspace(&assignment.roster).filter(|_| given.is_none());
    let roster_of = |given: Option<&Attachment>, downloads: &[Download]| {
        let recorded = downloads
            .iter()
            .rev()
            .filter_map(|download| download.roster.as_ref());
        class_lists::roster(
            given.into_iter().chain(recorded),
            assigned_roster.as_deref(),
        )
    };
    let (roster, known) = (
        roster_of(given.as_ref(), &index.downloads)?,
        additions::imported_students(record, &index),
    );
    let pattern = pattern_of(workspace, assignment)?;
    let cut = |it: &Unpacked| {
        it.cut(
            request.reading(pattern.as_ref()),
            &problems.catalog,
            roster.as_ref(),
        )
    };
    let new = Download {
        roster: given,
        sheet: filled,
        ..unpacked.map(cut).transpose()?.unwrap_or_default()
    };
    columns.remember(&mut index, &new.source);
    columns.require_total(request, &index)?;

    let sheet = class_lists::sheet(index.downloads.iter().chain([&new]));
    let rules = Rules {
        catalog: &problems.catalog,
        only: problems.only(),
        provided: &|id| problems.provided(id),
        languages: &workspace.languages,
        accepted: &accepted_languages(workspace, assignment)?,
        attempts: index.attempts.unwrap_or(assignment.attempts),
        roster: roster.as_ref(),
        sheet: sheet.as_ref(),
        corrections: &corrections,
        known: if request.includes_record() {
            &known
        } else {
            &[]
        },
    };
    if !request.includes_record() {
        (index.downloads, index.imported) = Default::default();
    }
    additions::withdraw(&mut index, &request.withdraw, &rules)?;
    additions::add(record, &mut index, new, request, &rules)?;
    record.require_files(&mut index.downloads)?;

    // The download's roster may have taken the place of the one that it had before.
    let roster = if request.includes_record() {
        roster_of(None, &index.downloads)?
    } else {
        roster.clone()
    };
    additions::release_imported(record, &mut index, roster.is_some());
    let known = additions::imported_students(record, &index);
    let rules = Rules {
        roster: roster.as_ref(),
        known: &known,
        ..rules
    };
    let mut intake = Intake::new(&index.downloads, &rules, folder_in(inquiry.temp)?)?;
    intake.warnings.splice(
        ..0,
        roster
            .iter()
            .flat_map(|roster| &roster.notes)
            .map(Warning::general),
    );
    Ok(Sorted {
        index,
        intake,
        corrections,
    })
}

fn folder_in(temp: &Path) -> Result<TempDir> {
    TempDir::with_prefix_in("programs-", temp).cannot("create a folder in", temp)
}
