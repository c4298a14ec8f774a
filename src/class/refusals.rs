//! Runs that are refused, because they would add nothing or could give a wrong grade in silence.

use std::collections::HashSet;

use super::additions::PASSED_OVER;
use super::intake::{Intake, Work, is_like_a_group};
use super::record::{Index, Record};
use super::request::Request;
use super::results::{Layout, Results};
use super::roster::names_conflict;
use super::scope::Scope;
use super::score::{self, CorrectionTable};
use super::sorting::Sorted;
use super::students;
use crate::model::{Error, Result};

/// Checks the download that a run adds. Without `will_run`, it is shown even if it has no program.
pub(super) fn check_download(
    request: &Request,
    scope: &Scope,
    sorted: &Sorted,
    will_run: bool,
) -> Result<()> {
    let Sorted {
        intake,
        index,
        has_roster,
        ..
    } = sorted;
    let record = &scope.record;
    let is_void = intake.students.is_empty() && intake.unmatched.is_empty();
    if is_void || (will_run && !scope.is_repeat) {
        require_work(intake, index, record.is_empty())?;
    }
    let has_fresh_list =
        request.roster.is_some() || request.fill.is_some() || scope.assignment.roster.is_some();
    if scope.assignment.deadline.is_some() && !has_fresh_list {
        require_fresh_times(intake, record, index)?;
    }
    if !has_roster && !scope.is_repeat && !request.names_students() {
        refuse_namesakes(intake, record, index)?;
    }
    match &record.results {
        Some(earlier) if !has_roster && request.includes_record() => {
            require_same_ids(earlier, intake)
        }
        _ => Ok(()),
    }
}

/// A slip of the path must change nothing. An archive that cannot be opened does count, because it
/// makes its student's work pending.
fn require_work(intake: &Intake, index: &Index, is_first: bool) -> Result<()> {
    let items = index
        .downloads
        .last()
        .into_iter()
        .flat_map(|new| new.items());
    let paths: HashSet<&str> = items.clone().map(|item| item.path.as_str()).collect();
    let unopened: HashSet<&str> = items
        .filter(|item| item.is_unreadable())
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
    let mut owned = ungraded().filter(|file| file.student.is_some() && file.reason != PASSED_OVER);
    if has_program || owned.any(|file| is_first || unopened.contains(file.path.as_str())) {
        return Ok(());
    }
    let first = ungraded().next();
    let cause = first
        .map(|file| format!("; {}: {}", file.path, file.reason))
        .unwrap_or_default();
    let help = match first {
        Some(file) if file.student.is_none() => {
            "for one student's files, add --as-student with that student's id"
        }
        _ => "--dry-run shows what is matched",
    };
    Err(Error::input(format!("there is nothing to grade here{cause}")).help(help))
}

/// New work from Moodle must not take its time from a worksheet that is older than it is.
fn require_fresh_times(intake: &Intake, record: &Record, index: &Index) -> Result<()> {
    let deliveries = index
        .downloads
        .last()
        .into_iter()
        .flat_map(|new| &new.deliveries);
    let is_from_moodle = deliveries
        .flat_map(|it| &it.senders)
        .any(|sender| sender.layout == Layout::Moodle);
    let last_arrival = record.index.last_arrival();
    let mut programs = intake.work.iter().flat_map(Work::contenders);
    match programs.find(|program| program.provenance.arrival > last_arrival) {
        Some(new) if is_from_moodle && !intake.listed_times.is_empty() => {
            let message = format!("nothing tells when {} was handed in", new.submission.label);
            let help = "download the grading worksheet again, and give it as --roster or --fill";
            Err(Error::input(message).help(help))
        }
        _ => Ok(()),
    }
}

/// What looks like another section's download must not replace the work of a student of the same
/// name, where no number tells the two apart.
fn refuse_namesakes(intake: &Intake, record: &Record, index: &Index) -> Result<()> {
    let Some(new) = index
        .downloads
        .last()
        .filter(|_| intake.layout == Layout::Plain)
    else {
        return Ok(());
    };
    let last_arrival = record.index.last_arrival();
    let imported = index
        .imported
        .iter()
        .filter(|(_, problems)| !problems.is_empty());
    let mut known: HashSet<&String> = imported.map(|(id, _)| id).collect();
    let (mut arrived, mut known_here) = (HashSet::new(), HashSet::new());
    for program in intake.programs.iter().map(|placed| &placed.program) {
        let is_here = index.downloads[program.provenance.download].place() == new.place();
        match program.provenance.arrival > last_arrival {
            true => arrived.insert(&program.student),
            false if is_here => known_here.insert(&program.student),
            false => known.insert(&program.student),
        };
    }
    let twice: Vec<&String> = arrived.intersection(&known).copied().collect();
    let is_bare_name = |id: &str| is_like_a_group(id) || !id.contains(|c: char| c.is_ascii_digit());
    match twice
        .iter()
        .filter(|id| is_bare_name(id) && !known_here.contains(*id))
        .min()
    {
        Some(name) if twice.len() * 2 <= arrived.len() => {
            let message =
                format!("`{name}` has a grade already, and may be another student of that name");
            let help =
                format!("if so, rename one of them; if not, grade with --student {name} first");
            Err(Error::input(message).help(help))
        }
        _ => Ok(()),
    }
}

/// Results that came without their roster must not lose the ids that it gave.
fn require_same_ids(earlier: &Results, intake: &Intake) -> Result<()> {
    let successors = students::successors(&earlier.students, &intake.students);
    for old in earlier
        .students
        .iter()
        .filter(|student| student.on_roster == Some(true))
    {
        let Some(new) = successors
            .get(&old.id)
            .map(|&index| &intake.students[index])
        else {
            continue;
        };
        if new.id != old.id {
            let message = format!("without the roster, {} would become {}", old.id, new.id);
            return Err(Error::input(message)
                .help("give the roster that these grades were made with as --roster"));
        }
    }
    Ok(())
}

/// A correction must not pass to someone else who now has the id that it names, as a Moodle
/// participant may have the number of a group.
pub(super) fn check_corrections(
    corrections: &CorrectionTable,
    record: &Record,
    intake: &Intake,
) -> Result<()> {
    let Some(earlier) = record.results.as_ref().filter(|_| !corrections.is_empty()) else {
        return Ok(());
    };
    for (pair, old) in score::corrections_in(earlier) {
        let id = &pair.0;
        let [before, now] =
            [&earlier.students, &intake.students].map(|all| all.iter().find(|it| it.id == *id));
        let Some((before, now)) = before.zip(now) else {
            continue;
        };
        let was_a_group = is_like_a_group(&before.name) && before.name != now.name;
        let is_unchanged = corrections
            .get(&pair)
            .is_some_and(|new| new.is_same_row_as(&old));
        if is_unchanged && (was_a_group || names_conflict(&before.name, &now.name)) {
            let message = format!(
                "the correction for {id} was made for {}, but {id} is now {}",
                before.name, now.name
            );
            let help = "write a row for each student whom it is meant for; to keep this one, edit its comment";
            return Err(Error::input(message).help(help));
        }
    }
    Ok(())
}
