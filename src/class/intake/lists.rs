//! The rosters, or the platform's sheets, that came with an assignment's downloads.

use blake3::Hash;

use super::download::Attachment;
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

    pub fn list_of(&self, section: Option<usize>) -> Option<&Roster> {
        section
            .map(|index| &self.sections[index].list)
            .or(self.all.as_ref())
    }
}
