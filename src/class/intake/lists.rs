//! The rosters, or the platform's sheets, that came with an assignment's downloads.

use std::collections::{BTreeMap, HashMap};

use blake3::Hash;

use super::download::Attachment;
use crate::class::results::Student;
use crate::class::roster::Roster;

/// The lists of a class that may have several sections.
///
/// Two sections can each have a `team1` or a 김민수, so a download is read with the list that came
/// with it. A download that came without one is read with all of them together.
#[derive(Clone, Default)]
pub struct ClassLists {
    pub all: Option<Roster>,
    sections: Vec<Section>,
}

#[derive(Clone)]
struct Section {
    /// The files that are this list or an earlier state of it.
    files: Vec<Hash>,
    list: Roster,
}

impl ClassLists {
    /// Each list has the hash of its file, if it came with a download.
    pub fn new(newest_first: Vec<(Option<Hash>, Roster)>) -> Self {
        let mut sections: Vec<Section> = Vec::new();
        for (file, list) in newest_first {
            match sections.iter_mut().find(|newer| newer.list.succeeds(&list)) {
                Some(newer) => {
                    newer.files.extend(file);
                    newer.list.keep_later_times(&list);
                }
                None => sections.push(Section {
                    files: Vec::from_iter(file),
                    list,
                }),
            }
        }
        let lists = sections.iter().map(|section| section.list.clone());
        Self {
            all: lists.reduce(Roster::united),
            sections,
        }
    }

    /// The section whose list `given` is. `None` if the class has only one.
    pub fn section_of(&self, given: Option<&Attachment>) -> Option<usize> {
        let hash = given.filter(|_| self.sections.len() > 1)?.hash;
        self.sections
            .iter()
            .position(|section| section.files.contains(&hash))
    }

    /// The ids of the `students` in each group of each list.
    pub fn groups(&self, students: &[Student]) -> Vec<Vec<String>> {
        let ids = students
            .iter()
            .flat_map(|it| it.ids().map(move |id| (id, &it.id)));
        let ids: HashMap<&String, &String> = ids.collect();
        let mut groups: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for (number, section) in self.sections.iter().enumerate() {
            for entry in &section.list.entries {
                let student = [&entry.id]
                    .into_iter()
                    .chain(&entry.other_ids)
                    .find_map(|id| ids.get(id));
                for group in entry.groups.iter().filter(|name| !name.is_empty()) {
                    groups
                        .entry((number, group))
                        .or_default()
                        .extend(student.map(|&id| id.clone()));
                }
            }
        }
        groups.into_values().collect()
    }

    pub fn list_of(&self, section: Option<usize>) -> Option<&Roster> {
        section
            .map(|index| &self.sections[index].list)
            .or(self.all.as_ref())
    }
}
