//! Which problem each program of one hand-in is for.

use super::assembly::{Source, Unit};
use super::catalog::Catalog;
use crate::files::words::split_extension;

/// What tells a program's problem, surest last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    /// It is the only problem being graded, or the whole download is named for it.
    Context,
    Folder,
    FileName,
    Teacher,
}

/// The problem that a program's path names, or why it names none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Match<'a> {
    One(&'a str, Basis),
    /// Why there is no answer.
    None(String),
}

pub fn match_all<'a>(
    units: &[Unit],
    sources: &[Source],
    catalog: &'a Catalog,
    only: Option<&'a str>,
) -> Vec<Match<'a>> {
    let clues: Vec<_> = units
        .iter()
        .map(|unit| {
            (
                by_file(unit, sources, catalog),
                by_folder(unit, sources, catalog),
            )
        })
        .collect();
    // A project is often named after its first problem and then holds the next one too.
    let is_taken = |problem: &str| {
        clues
            .iter()
            .any(|(file, folder)| *folder == [problem] && (file.is_empty() || *file == [problem]))
    };
    let decide = |(unit, (file, folder)): (&Unit, &(Vec<&'a str>, Vec<&'a str>))| match (
        &file[..],
        &folder[..],
    ) {
        (&[problem], &[other]) if problem != other && !is_taken(other) => Match::None(format!(
            "its name says {problem}, but its folder says {other}"
        )),
        (&[problem], _) => Match::One(problem, Basis::FileName),
        ([], &[problem]) => Match::One(problem, Basis::Folder),
        (several @ [_, _, ..], _) | ([], several @ [_, _, ..]) => Match::None(format!(
            "its path names several problems: {}",
            several.join(", ")
        )),
        ([], []) => {
            let mut around = sources[unit.files[0]]
                .surroundings
                .iter()
                .rev()
                .map(|name| catalog.problems_in(name));
            let problem = around
                .find(|problems| !problems.is_empty())
                .filter(|problems| problems.len() == 1);
            match problem.map(|problems| problems[0]).or(only) {
                Some(problem) => Match::One(problem, Basis::Context),
                None => Match::None("its path names no problem".into()),
            }
        }
    };
    units.iter().zip(&clues).map(decide).collect()
}

/// The problems in the name of the file that starts the program, else in those of the others.
fn by_file<'a>(unit: &Unit, sources: &[Source], catalog: &'a Catalog) -> Vec<&'a str> {
    let problems = |&index: &usize| {
        // The `-2` that Canvas adds cannot be told from that of a problem called `hw-2`, so the
        // longer name is tried.
        let uploaded = catalog.mentions(split_extension(&sources[index].item.uploaded_as).0);
        let is_whole = uploaded.iter().any(|it| it.is_wordy || it.span.len() > 2);
        let name = if is_whole {
            &sources[index].item.uploaded_as
        } else {
            &sources[index].name
        };
        catalog.problems_in(split_extension(name).0)
    };
    let mut found = problems(&unit.files[0]);
    // A helper such as `Stack.java` may be named like another problem, so a folder's word comes
    // before its.
    if found.is_empty() && by_folder(unit, sources, catalog).is_empty() {
        found.extend(
            unit.files[1..]
                .iter()
                .flat_map(problems)
                .filter(|problem| catalog.is_graded(problem)),
        );
        found.sort_unstable();
        found.dedup();
    }
    found
}

fn by_folder<'a>(unit: &Unit, sources: &[Source], catalog: &'a Catalog) -> Vec<&'a str> {
    let mut folders = sources[unit.files[0]]
        .item
        .folders
        .iter()
        .rev()
        .map(|name| catalog.problems_in(name));
    folders
        .find(|problems| !problems.is_empty())
        .unwrap_or_default()
}
