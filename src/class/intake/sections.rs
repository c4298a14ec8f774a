//! One register for a class whose sections have lists of their own.

use std::collections::HashMap;

use super::delivery::Delivery;
use super::download::Download;
use super::identity::Register;
use super::pending::Cause;
use super::rules::Rules;
use crate::class::results::Student;
use crate::class::roster::names_conflict;

/// An id with so many digits is a student number, which no other section gives to someone else.
const DIGITS_OF_A_NUMBER: usize = 4;

/// Which roster and which sheet a download is read with. `None` is all of them together.
type Section = (Option<usize>, Option<usize>);

/// Identifies the senders of each section by its own lists. `sent` has each delivery with the index
/// of its download. Returns the register, and each delivery's owners.
pub fn register(
    downloads: &[Download],
    sent: &[(usize, Delivery)],
    rules: &Rules,
) -> (Register, Vec<Vec<Option<usize>>>) {
    let sections: Vec<Section> = downloads
        .iter()
        .map(|it| section_of(it, downloads, rules))
        .collect();
    // The order decides who gains a suffix to their id, so it must not change from run to run.
    let mut by_age: Vec<usize> = (0..downloads.len()).collect();
    by_age.sort_by_key(|&index| downloads[index].items().map(|item| item.arrival).min());
    let mut order: Vec<Section> = Vec::new();
    for section in by_age.into_iter().map(|index| sections[index]) {
        if section != (None, None) && !order.contains(&section) {
            order.push(section);
        }
    }
    order.push((None, None));

    let mut whole = Register::default();
    let mut owners = vec![Vec::new(); sent.len()];
    for section in order {
        let own: Vec<usize> = (0..sent.len())
            .filter(|&at| sections[sent[at].0] == section)
            .collect();
        let senders = own.iter().flat_map(|&at| &sent[at].1.senders);
        let (roster, sheet) = (
            rules.rosters.list_of(section.0),
            rules.sheets.list_of(section.1),
        );
        let part = Register::new(senders, roster, sheet);
        for &at in &own {
            owners[at] = part.owners(&sent[at].1);
        }
        let places = absorb(&mut whole, part, section == (None, None));
        for &at in &own {
            owners[at]
                .iter_mut()
                .flatten()
                .for_each(|owner| *owner = places[*owner]);
        }
    }
    (whole, owners)
}

/// An earlier state of a download has handed its lists on to the latest one.
fn section_of(download: &Download, all: &[Download], rules: &Rules) -> Section {
    let latest = all
        .iter()
        .rfind(|other| other.place() == download.place())
        .unwrap_or(download);
    (
        rules.rosters.section_of(latest.roster.as_ref()),
        rules.sheets.section_of(latest.sheet.as_ref()),
    )
}

/// Adds a section's register to the whole, and returns the index there of each of its students.
fn absorb(whole: &mut Register, part: Register, spans_sections: bool) -> Vec<usize> {
    let known: HashMap<String, usize> = whole
        .students
        .iter()
        .map(|it| it.id.clone())
        .zip(0..)
        .collect();
    let mut places = Vec::new();
    let mut new_ids = HashMap::new();
    let mut vouched_for = Vec::new();
    for student in part.students {
        let is_same = |other: &Student| {
            let digits = student.id.chars().filter(char::is_ascii_digit).count();
            let is_listed = student.on_roster == Some(true) && student.id != student.name;
            let is_unique = spans_sections || is_listed || digits >= DIGITS_OF_A_NUMBER;
            is_unique && !names_conflict(&student.name, &other.name)
        };
        let id = student.id.clone();
        let place = match known
            .get(&id)
            .filter(|&&place| is_same(&whole.students[place]))
        {
            Some(&place) => {
                let other = &mut whole.students[place];
                other.also_known_as(&student);
                vouched_for.extend((other.on_roster != student.on_roster).then(|| id.clone()));
                other.on_roster = other.on_roster.max(student.on_roster);
                place
            }
            None => whole.add(student),
        };
        new_ids.insert(id, whole.students[place].id.clone());
        places.push(place);
    }

    let rename = |id: &mut String| *id = new_ids.get(id).unwrap_or(id).clone();
    for mut warning in part.warnings {
        warning.student.iter_mut().for_each(rename);
        whole.warnings.push(warning);
    }
    // Who is a stranger to one section's roster may be on another's.
    whole.warnings.retain(|warning| {
        let is_vouched_for = warning
            .student
            .as_ref()
            .is_some_and(|id| vouched_for.contains(id));
        !(is_vouched_for && warning.message.contains("not on the roster"))
    });
    for mut doubt in part.doubts {
        doubt.student.iter_mut().for_each(rename);
        if let Cause::WorkOf(id) = &mut doubt.cause {
            rename(id);
        }
        whole.doubts.push(doubt);
    }
    for (mut id, time) in part.listed_times {
        rename(&mut id);
        whole.listed_times.entry(id).or_insert(time);
    }
    places
}
