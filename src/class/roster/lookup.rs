//! The students of a roster, and which of them an id or a name means.
//!
//! Where the identifiers fit more than one student, or contradict each other, the answer says so
//! instead of choosing.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use super::columns::ColumnKind;
use super::names;
use crate::model::text;

/// A list of students, indexed by their ids and names.
#[derive(Clone, Debug, Default)]
pub struct Roster {
    pub path: PathBuf,
    /// In the sheet's order.
    pub entries: Vec<RosterEntry>,
    /// Rows that were passed over, and other things that the teacher should know.
    pub notes: Vec<String>,
    /// What an anonymous download from Moodle has in place of a name; folded.
    pub(super) participant_word: String,
    pub(super) by_id: HashMap<String, Vec<(usize, ColumnKind)>>,
    pub(super) by_name: HashMap<String, BTreeSet<usize>>,
}

/// One student of a roster.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RosterEntry {
    /// The student number, else a user name or a platform's id, else the name. No two entries share
    /// it.
    pub id: String,
    /// Empty if the roster has none.
    pub name: String,
    pub other_ids: Vec<String>,
    /// Canvas's `ID` or Moodle's participant. It is one of the ids above.
    pub platform_id: Option<String>,
    /// The groups or teams that the student works in.
    pub groups: Vec<String>,
    /// When the student handed in, as Moodle's worksheet writes it.
    pub submitted: Option<String>,
    /// The end of an extension that was granted in Moodle, as its worksheet writes it.
    pub extension: Option<String>,
    /// The rows that list this student.
    pub lines: Vec<usize>,
}

/// What is known of whoever handed something in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Identifiers<'a> {
    /// Student numbers, user names, e-mail addresses.
    pub ids: &'a [&'a str],
    /// Canvas's `ID` or Moodle's participant, which may equal someone else's student number by
    /// chance.
    pub platform_id: Option<&'a str>,
    /// A name, or free text such as `20260001_홍길동_hw1`.
    pub label: &'a str,
}

/// Whom a roster finds for some identifiers, and on what evidence.
#[derive(Debug, PartialEq, Eq)]
pub enum RosterMatch<'a> {
    ById(&'a RosterEntry),
    /// The only student of that name on the roster, which may not be the only one in a download.
    ByName(&'a RosterEntry),
    /// A name that several have, a number and a name of different students, or a name beside a
    /// stranger's number.
    Unsure(Vec<&'a RosterEntry>),
    Nobody,
}

impl Roster {
    pub fn find(&self, identifiers: &Identifiers) -> RosterMatch<'_> {
        let label = text::nfc(identifiers.label);
        let in_label = names::ids_in(&label);
        let written = || {
            identifiers
                .ids
                .iter()
                .copied()
                .chain(in_label.iter().map(String::as_str))
        };
        let on_platform = ColumnKind::is_platform_id;
        let mut numbered: BTreeSet<usize> = identifiers
            .ids
            .iter()
            .flat_map(|id| self.with_id(id, |_| true))
            .collect();
        numbered.extend(
            identifiers
                .platform_id
                .iter()
                .flat_map(|id| self.with_id(id, on_platform)),
        );
        // What a platform says outweighs what a student typed.
        if numbered.is_empty() {
            numbered.extend(in_label.iter().flat_map(|id| self.with_id(id, |_| true)));
        }
        let named = self.with_name(&label);
        let agreed: Vec<usize> = numbered.intersection(&named).copied().collect();
        let candidates: Vec<&RosterEntry> = numbered
            .union(&named)
            .map(|&index| &self.entries[index])
            .collect();
        let is_stranger = || {
            written().any(|id| self.has_ids_like(id, |_| true))
                || identifiers
                    .platform_id
                    .is_some_and(|id| self.has_ids_like(id, on_platform))
        };
        // A platform gives ids to groups too, and writes a name the same way in its download and in
        // its sheet.
        let is_misnamed = |entry: &RosterEntry| {
            let is_anonymous = text::fold(&label) == self.participant_word;
            identifiers.platform_id.is_some() && !is_anonymous && !names::agree(&label, &entry.name)
        };
        match (&agreed[..], &candidates[..]) {
            (_, []) => RosterMatch::Nobody,
            (&[index], _) if numbered.len() == 1 => RosterMatch::ById(&self.entries[index]),
            (_, [entry]) if named.is_empty() && is_misnamed(entry) => {
                RosterMatch::Unsure(candidates)
            }
            (_, [entry]) if named.is_empty() => RosterMatch::ById(entry),
            (_, [entry]) if !is_stranger() => RosterMatch::ByName(entry),
            _ => RosterMatch::Unsure(candidates),
        }
    }

    /// Finds a name from Brightspace, whose exports lack the id that its downloads have. Some sites
    /// put the user name or the student number before the name.
    pub fn find_by_full_name(&self, label: &str) -> RosterMatch<'_> {
        let by_first_word = label.split_once(' ').map(|(id, name)| {
            let found = self.find(&Identifiers {
                ids: &[id],
                platform_id: None,
                label: name,
            });
            found.entry().filter(|entry| {
                matches!(found, RosterMatch::ById(_)) && names::agree(name, &entry.name)
            })
        });
        by_first_word.flatten().map_or_else(
            || {
                self.find(&Identifiers {
                    label,
                    ..Identifiers::default()
                })
            },
            RosterMatch::ById,
        )
    }

    /// The student with this user name.
    pub fn with_login(&self, login: &str) -> Option<&RosterEntry> {
        match self.with_id(login, |kind| kind == ColumnKind::Login)[..] {
            [index] => Some(&self.entries[index]),
            _ => None,
        }
    }

    /// The students whose names stand in free text.
    pub fn named_in(&self, label: &str) -> impl Iterator<Item = &RosterEntry> {
        self.with_name(&text::nfc(label))
            .into_iter()
            .map(|index| &self.entries[index])
    }

    /// Those whose id is written just so, else those whose id differs in case, punctuation or
    /// leading zeros.
    fn with_id(&self, id: &str, wanted: impl Fn(ColumnKind) -> bool) -> Vec<usize> {
        let alike = self.by_id.get(&names::id_key(id)).into_iter().flatten();
        let alike: Vec<usize> = alike
            .filter(|&&(_, kind)| wanted(kind))
            .map(|&(index, _)| index)
            .collect();
        let is_exact = |index: &usize| self.entries[*index].ids().any(|known| known == id);
        if alike.iter().any(is_exact) {
            alike.into_iter().filter(is_exact).collect()
        } else {
            alike
        }
    }

    fn with_name(&self, label: &str) -> BTreeSet<usize> {
        let having = |keys: Vec<String>| -> BTreeSet<usize> {
            keys.iter()
                .filter_map(|key| self.by_name.get(key))
                .flatten()
                .copied()
                .collect()
        };
        let whole = having(names::whole_keys(label));
        if whole.is_empty() {
            having(names::part_keys(label))
        } else {
            whole
        }
    }

    /// Whether `id` looks like the roster's own numbers: as long as one, and starting as it does.
    fn has_ids_like(&self, id: &str, wanted: impl Fn(ColumnKind) -> bool) -> bool {
        let key = names::id_key(id);
        let is_like = |known: &str| known.len() == key.len() && known.get(..2) == key.get(..2);
        key.bytes().filter(u8::is_ascii_digit).count() >= 4
            && self.by_id.iter().any(|(known, owners)| {
                is_like(known) && owners.iter().any(|&(_, kind)| wanted(kind))
            })
    }
}

impl<'a> RosterMatch<'a> {
    /// The one student, if there is no doubt.
    pub fn entry(&self) -> Option<&'a RosterEntry> {
        match self {
            Self::ById(entry) | Self::ByName(entry) => Some(entry),
            Self::Unsure(_) | Self::Nobody => None,
        }
    }

    /// Puts a match by id in doubt if `name`, which is surely a person's, cannot be that student's.
    pub fn checked_against(self, name: &str) -> Self {
        match self {
            Self::ById(entry) if entry.cannot_be_named(name) => Self::Unsure(vec![entry]),
            found => found,
        }
    }
}

impl RosterEntry {
    pub fn cannot_be_named(&self, name: &str) -> bool {
        names::conflict(&self.name, name)
    }

    pub fn ids(&self) -> impl Iterator<Item = &String> {
        [&self.id].into_iter().chain(&self.other_ids)
    }
}
