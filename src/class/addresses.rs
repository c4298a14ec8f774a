//! The names under which a platform takes feedback back for its students.
//!
//! An id is taken from a path only if it is the student's own. The teacher may have given them a
//! file that somebody else uploaded.

use std::collections::HashMap;
use std::path::Path;

use super::class_lists;
use super::intake::{PlatformName, canvas_shifted, parse_name};
use super::record::Record;
use super::results::{Layout, Results, Student};
use super::roster::{RosterEntry, names_conflict};
use crate::model::Result;

/// A student as a platform knows them.
pub struct Address {
    /// Moodle's participant, or Canvas's user.
    pub id: String,
    /// Canvas's id of a file in their latest hand-in.
    pub attachment: Option<u64>,
    pub is_anonymous: bool,
}

/// For each of the students in order, their address on the platform with this `layout`. `roster` is
/// the assignment's.
pub fn of(
    record: &Record,
    results: &Results,
    layout: Layout,
    roster: Option<&Path>,
) -> Result<Vec<Option<Address>>> {
    let mut paths: HashMap<String, Vec<String>> = HashMap::new();
    for (student, path) in results.files() {
        paths
            .entry(student.unwrap_or_default())
            .or_default()
            .push(path);
    }
    let own_paths = |student: &Student| paths.get(&student.id).into_iter().flatten();
    let mut addresses = Vec::from_iter(results.students.iter().map(|student| {
        let parts = own_paths(student).filter_map(|path| own_name_in(path, student, layout));
        let latest = parts.max_by_key(|name| (name.upload, name.id))?;
        Some(Address {
            id: latest.id.to_owned(),
            attachment: latest.upload,
            is_anonymous: latest.name.is_empty(),
        })
    }));
    if layout == Layout::Moodle {
        let downloads = || record.index.downloads.iter();
        let lists = [
            class_lists::sheets(downloads()),
            class_lists::rosters(downloads(), roster)?,
        ];
        for list in lists.iter().filter_map(|lists| lists.all.as_ref()) {
            add_participants(&mut addresses, &results.students, &list.entries);
        }
    }
    Ok(addresses)
}

/// Only the outermost name is the platform's. Those below it are whatever the student typed.
fn own_name_in<'a>(path: &'a str, student: &Student, layout: Layout) -> Option<PlatformName<'a>> {
    let (part, name) = path
        .split('/')
        .find_map(|part| Some((part, parse_name(part).filter(|it| it.layout == layout)?)))?;
    let shifted = (layout == Layout::Canvas).then(|| canvas_shifted(part, &name));
    let mut readings = shifted.flatten().into_iter().chain([name]);
    readings.find(|name| student.ids().any(|id| id == name.id))
}

/// Moodle also takes feedback for those who uploaded nothing, and its worksheet has their ids.
/// Participants' ids differ between assignments, so a list that contradicts the download is not used.
fn add_participants(addresses: &mut [Option<Address>], students: &[Student], list: &[RosterEntry]) {
    let by_id: HashMap<&String, &RosterEntry> = list.iter().map(|it| (&it.id, it)).collect();
    let listed = |student: &Student| {
        let by_other_id = || {
            let entries = student.other_ids.iter().filter_map(|id| by_id.get(id));
            entries
                .into_iter()
                .find(|it| !it.name.is_empty() && it.name == student.name)
        };
        let entry = by_id.get(&student.id).or_else(by_other_id)?;
        let is_other = student.name != entry.name && names_conflict(&student.name, &entry.name);
        entry.platform_id.as_ref().filter(|_| !is_other)
    };
    let contradicts = |(address, student): (&Option<Address>, &Student)| {
        let both = address.as_ref().zip(listed(student));
        both.is_some_and(|(address, id)| address.id != *id)
    };
    if addresses.iter().zip(students).any(contradicts) {
        return;
    }
    for (address, student) in addresses.iter_mut().zip(students) {
        if address.is_none() {
            *address = listed(student).map(|id| Address {
                id: id.clone(),
                attachment: None,
                is_anonymous: false,
            });
        }
    }
}
