//! How a run changes the hand-ins that a record holds.

use std::collections::HashSet;

use super::intake::{Download, Intake, Ownership, Program, Rules, download};
use super::record::{HandedIn, Index, Record};
use super::request::Request;
use super::results::{Student, Warning};
use super::students;
use crate::model::{Error, Result};

pub(super) const PASSED_OVER: &str =
    "--student left it out; grade its download again without that flag";

/// Removes the hand-ins and results of the students whom `--withdraw` names. A group's work stays
/// for its other members.
pub(super) fn withdraw(index: &mut Index, typed: &[String], rules: &Rules) -> Result<()> {
    if typed.is_empty() {
        return Ok(());
    }
    let ownership = Ownership::new(&index.downloads, rules)?;
    let withdrawn = find_all(ownership.students(), typed)?;
    let is_another = |owner: Option<usize>| owner.is_none_or(|owner| !withdrawn.contains(&owner));
    let of_others: Vec<_> = (0..index.downloads.len())
        .map(|place| ownership.paths(place, is_another))
        .collect();
    for &place in &withdrawn {
        let student = &ownership.students()[place];
        let is_own = |owner: Option<usize>| owner == Some(place);
        let has_own_files =
            (0..of_others.len()).any(|at| !ownership.paths(at, is_own).is_subset(&of_others[at]));
        let imported = index.imported.len();
        index
            .imported
            .retain(|id, _| !student.ids().any(|own| own == id));
        if !has_own_files && index.imported.len() == imported && student.on_roster.is_some() {
            let message = format!(
                "{} has handed in nothing alone, so nothing can be withdrawn",
                student.id
            );
            let help = "take the student off the roster; to remove a group's work, withdraw all its members";
            return Err(Error::input(message).help(help));
        }
    }
    for (download, of_others) in index.downloads.iter_mut().zip(&of_others) {
        let is_withdrawn = |id: &str| {
            withdrawn
                .iter()
                .any(|&at| ownership.students()[at].ids().any(|own| own == id))
        };
        download.retain(
            |path| of_others.contains(path),
            |sender| !is_withdrawn(sender),
        );
    }
    Ok(())
}

/// Adds a download to the index, or as much of it as `--student` asks for.
pub(super) fn add(
    record: &Record,
    index: &mut Index,
    mut new: Download,
    request: &Request,
    rules: &Rules,
) -> Result<()> {
    // The download that imported results were made from is no newer than they are.
    let is_original = !request.names_students() && record.may_be_imported_from(&new);
    let arrival = if is_original {
        index.imported_at
    } else {
        index.last_arrival() + 1
    };
    let is_other_section = |older: &Download| {
        let lists = [
            (rules.rosters, &older.roster, &new.roster),
            (rules.sheets, &older.sheet, &new.sheet),
        ];
        lists.into_iter().any(|(lists, old, new)| {
            lists
                .section_of(old.as_ref())
                .zip(lists.section_of(new.as_ref()))
                .is_some_and(|(old, new)| old != new)
        })
    };
    let apart = download::set_apart(&mut index.downloads, &new, is_other_section);
    if !request.students.is_empty() {
        narrow(&mut new, index, &request.students, rules)?;
    }
    download::add(
        &mut index.downloads,
        new,
        arrival,
        request.names_students(),
        &apart,
    );
    Ok(())
}

/// Keeps of `new` the work of the named students. Where the record has nothing of another student's,
/// the names of that student's files stay, so that no later run gives a 0 for work that was seen.
fn narrow(new: &mut Download, index: &Index, typed: &[String], rules: &Rules) -> Result<()> {
    let place = index.downloads.len();
    let all = [&index.downloads[..], std::slice::from_ref(new)].concat();
    let ownership = Ownership::new(&all, rules)?;
    let chosen = find_all(ownership.students(), typed)?;
    let with_files = ownership.with_files_before(place);
    let has_work = |owner: usize| {
        let imported = index.imported.get(&ownership.students()[owner].id);
        with_files.contains(&owner) || imported.is_some_and(|problems| !problems.is_empty())
    };
    let wanted = ownership.paths(place, |owner| {
        owner.is_none_or(|owner| chosen.contains(&owner))
    });
    let noted = ownership.paths(place, |owner| owner.is_some_and(|owner| !has_work(owner)));
    new.retain(
        |path| wanted.contains(path) || noted.contains(path),
        |_| false,
    );
    new.leave_unread(|path| !wanted.contains(path), PASSED_OVER);
    Ok(())
}

fn find_all(all: &[Student], typed: &[String]) -> Result<HashSet<usize>> {
    typed
        .iter()
        .map(|typed| students::find(all, typed))
        .collect()
}

/// An imported result whose file has been handed in here is judged from that file. Until a roster is
/// given, the students of the earlier one stay.
pub(super) fn release_imported(record: &Record, index: &mut Index, has_roster: bool) {
    let Some(earlier) = &record.results else {
        return;
    };
    let files = HandedIn::of(&index.downloads);
    let mut released = HashSet::new();
    for graded in earlier
        .results
        .iter()
        .filter(|graded| files.has_source_of(graded) == Some(true))
    {
        if index
            .imported
            .get_mut(&graded.student)
            .is_some_and(|it| it.remove(&graded.judgement.problem))
        {
            released.insert(&graded.student);
        }
    }
    let on_old_roster = earlier
        .students
        .iter()
        .filter(|student| student.on_roster == Some(true) && !has_roster);
    let on_old_roster: HashSet<&String> = on_old_roster.map(|student| &student.id).collect();
    let has_results = index.has_imported_results();
    index.imported.retain(|id, problems| {
        !problems.is_empty()
            || on_old_roster.contains(id)
            || (has_results && !released.contains(id))
    });
}

/// The students whom the index has results for but no hand-ins. One whose programs all seem to be
/// in the downloads is found there, perhaps under another id.
pub(super) fn imported_students(record: &Record, index: &Index) -> Vec<Student> {
    let Some(earlier) = &record.results else {
        return Vec::new();
    };
    let files = HandedIn::of(&index.downloads);
    let imported = earlier
        .results
        .iter()
        .filter(|graded| index.is_imported(graded));
    let absent = imported.filter(|graded| files.has_source_of(graded) == Some(false));
    let with_absent_files: HashSet<&String> = absent.map(|graded| &graded.student).collect();
    let is_needed = |student: &&Student| {
        let problems = index.imported.get(&student.id);
        problems.is_some_and(|it| {
            it.is_empty()
                || student.on_roster == Some(true)
                || with_absent_files.contains(&student.id)
        })
    };
    earlier.students.iter().filter(is_needed).cloned().collect()
}

/// Says where work counts that the teacher may think is gone. With `is_whole`, all of the last
/// download was read.
pub(super) fn warnings(intake: &Intake, index: &Index, is_whole: bool) -> Vec<Warning> {
    let Some((new, older)) = index.downloads.split_last() else {
        return Vec::new();
    };
    let mut warnings = Vec::new();
    for work in &intake.work {
        let Some(counted) = work.contenders().next_back() else {
            continue;
        };
        let (student, label, provenance) =
            (&work.student, &counted.submission.label, counted.provenance);
        let is_newer = |other: &&Program| {
            other.provenance.arrival > provenance.arrival
                && other.provenance.content != provenance.content
        };
        let is_gone = older
            .get(provenance.download)
            .is_some_and(|download| download.place() == new.place());
        let fact = match work.attempts.iter().find(is_newer) {
            Some(newer) if provenance.by_hand => {
                let newer = &newer.submission.label;
                format!("{label}, which was added by hand, counts in place of the newer {newer}")
            }
            _ if is_gone && is_whole => {
                format!(
                    "{label} counts as it was handed in earlier, though the download no longer has it"
                )
            }
            _ => continue,
        };
        warnings.push(Warning::about(
            student,
            format!("{fact}; --withdraw {student} removes it"),
        ));
    }
    warnings
}
