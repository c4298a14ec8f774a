//! How a run changes the hand-ins that a record holds.

use std::collections::HashSet;

use super::intake::{Download, Intake, Ownership, Program, Rules, Work, download};
use super::record::{HandedIn, Index, Record};
use super::request::Request;
use super::results::{Layout, Student, Warning};
use super::students;
use crate::model::{Error, Result};

/// Removes the hand-ins and results of the students whom `--withdraw` names. A group's work stays
/// for its other members.
pub(super) fn withdraw(index: &mut Index, typed: &[String], rules: &Rules) -> Result<()> {
    if typed.is_empty() {
        return Ok(());
    }
    let ownership = Ownership::new(&index.downloads, rules)?;
    let withdrawn = find_all(ownership.students(), typed)?;
    for (place, download) in index.downloads.iter_mut().enumerate() {
        let of_others = ownership.paths(place, |owner| {
            owner.is_none_or(|owner| !withdrawn.contains(&owner))
        });
        download.retain(|path| of_others.contains(path));
    }
    let ids: HashSet<&String> = withdrawn
        .iter()
        .flat_map(|&student| ownership.students()[student].ids())
        .collect();
    index.imported.retain(|id, _| !ids.contains(id));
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
    let is_original = !request.names_students() && record.was_imported_from(&new);
    let arrival = if is_original {
        index.imported_at
    } else {
        index.last_arrival() + 1
    };
    if !request.students.is_empty() {
        let all = [&index.downloads[..], std::slice::from_ref(&new)].concat();
        let ownership = Ownership::new(&all, rules)?;
        let chosen = find_all(ownership.students(), &request.students)?;
        let wanted = ownership.paths(index.downloads.len(), |owner| {
            owner.is_none_or(|owner| chosen.contains(&owner))
        });
        new.retain(|path| wanted.contains(path));
    }
    download::add(&mut index.downloads, new, arrival, request.names_students());
    Ok(())
}

fn find_all(all: &[Student], typed: &[String]) -> Result<HashSet<usize>> {
    typed
        .iter()
        .map(|typed| students::find(all, typed))
        .collect()
}

/// An imported result whose files have been handed in here is judged from those files.
pub(super) fn release_imported(record: &Record, index: &mut Index, has_roster: bool) {
    let Some(earlier) = &record.results else {
        return;
    };
    let files = HandedIn::of(&index.downloads);
    for graded in earlier
        .results
        .iter()
        .filter(|graded| files.has_source_of(graded) != Some(false))
    {
        if let Some(problems) = index.imported.get_mut(&graded.student)
            && problems.remove(&graded.judgement.problem)
            && problems.is_empty()
        {
            index.imported.remove(&graded.student);
        }
    }
    if !index.has_imported_results() {
        let on_old_roster = earlier
            .students
            .iter()
            .filter(|student| student.on_roster == Some(true) && !has_roster);
        let on_old_roster: HashSet<&String> = on_old_roster.map(|student| &student.id).collect();
        index.imported.retain(|id, _| on_old_roster.contains(id));
    }
}

/// The students whom the index has results for but no hand-ins.
pub(super) fn imported_students(record: &Record, index: &Index) -> Vec<Student> {
    let earlier = record.results.iter().flat_map(|results| &results.students);
    earlier
        .filter(|student| index.imported.contains_key(&student.id))
        .cloned()
        .collect()
}

/// Refuses a download that adds no program, so that a slip of the path changes nothing.
pub(super) fn require_work(intake: &Intake, index: &Index, is_first: bool) -> Result<()> {
    let new = index.downloads.len() - 1;
    let paths: HashSet<&str> = index.downloads[new]
        .items()
        .map(|item| item.path.as_str())
        .collect();
    let ungraded = || {
        intake
            .unmatched
            .iter()
            .filter(|file| paths.contains(file.path.as_str()))
    };
    let mut programs = intake.work.iter().flat_map(|work| &work.attempts);
    // An older copy of a program is not listed as an attempt, so the paths are compared.
    let has_program = programs.any(|program| paths.contains(program.submission.label.as_str()));
    if has_program || (is_first && ungraded().any(|file| file.student.is_some())) {
        return Ok(());
    }
    let cause = ungraded()
        .next()
        .map(|file| format!("; {}: {}", file.path, file.reason))
        .unwrap_or_default();
    let help = "--dry-run shows what is matched; for one student's files, add --as-student with that student's id";
    Err(Error::input(format!("there is nothing to grade here{cause}")).help(help))
}

/// Refuses what looks like another section's download if it has a name, with no number, that is
/// graded already.
pub(super) fn refuse_namesakes(intake: &Intake, record: &Record, index: &Index) -> Result<()> {
    let Some(new) = index
        .downloads
        .last()
        .filter(|_| intake.layout == Layout::Plain)
    else {
        return Ok(());
    };
    let last_arrival = record.index.last_arrival();
    let (mut arrived, mut known, mut known_here) = (HashSet::new(), HashSet::new(), HashSet::new());
    known.extend(
        index
            .imported
            .iter()
            .filter(|(_, problems)| !problems.is_empty())
            .map(|(id, _)| id),
    );
    for program in intake.programs.iter().map(|placed| &placed.program) {
        match program.provenance.download {
            _ if program.provenance.arrival > last_arrival => arrived.insert(&program.student),
            place if index.downloads[place].place() == new.place() => {
                known_here.insert(&program.student)
            }
            _ => known.insert(&program.student),
        };
    }
    let is_bare_name =
        |id: &&&String| !id.contains(|c: char| c.is_ascii_digit()) && !known_here.contains(**id);
    let twice = arrived.intersection(&known).filter(is_bare_name).min();
    match twice {
        Some(name) if arrived.intersection(&known).count() * 2 < arrived.len() => {
            let error = Error::input(format!(
                "`{name}` has a grade already, and may be another student of that name"
            ));
            Err(error.help(format!(
                "if so, rename one of them or give --roster; if not, add --student {name} first"
            )))
        }
        _ => Ok(()),
    }
}

/// Refuses new work from Moodle if its times would come from a worksheet that is older than it is.
pub(super) fn refuse_old_times(intake: &Intake, record: &Record, index: &Index) -> Result<()> {
    let mut senders = index
        .downloads
        .last()
        .into_iter()
        .flat_map(|new| &new.deliveries)
        .flat_map(|it| &it.senders);
    let is_from_moodle = senders.any(|sender| sender.layout == Layout::Moodle);
    let last_arrival = record.index.last_arrival();
    let new = intake
        .work
        .iter()
        .flat_map(Work::contenders)
        .find(|it| it.provenance.arrival > last_arrival);
    match new.filter(|_| is_from_moodle && !intake.listed_times.is_empty()) {
        Some(program) => {
            let error = Error::input(format!(
                "nothing tells when {} was handed in",
                program.submission.label
            ));
            Err(error
                .help("download the grading worksheet again, and give it as --roster or --fill"))
        }
        None => Ok(()),
    }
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
        if let Some(newer) = work
            .attempts
            .iter()
            .find(is_newer)
            .filter(|_| provenance.by_hand)
        {
            let newer = &newer.submission.label;
            let message =
                format!("{label}, which was added by hand, counts in place of the newer {newer}");
            warnings.push(Warning::about(
                student,
                format!("{message}; --withdraw {student} removes it"),
            ));
        } else if is_gone && is_whole {
            let message = format!(
                "{label} counts as it was handed in earlier, though the download no longer has it"
            );
            warnings.push(Warning::about(
                student,
                format!("{message}; --withdraw {student} removes it"),
            ));
        }
    }
    warnings
}
