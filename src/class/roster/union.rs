//! One roster from those of several sections.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::lookup::{Roster, RosterEntry};
use crate::class::dates;
use crate::model::text::fold;

impl Roster {
    /// Gives a roster that was read from a copy the path that the teacher knows it by.
    pub fn called(self, path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            ..self
        }
    }

    /// Whether it lists most of the students of `older`, which is then an earlier state of it.
    pub fn succeeds(&self, older: &Self) -> bool {
        let ids: HashSet<&String> = self.entries.iter().flat_map(RosterEntry::ids).collect();
        let by_name: HashMap<String, &RosterEntry> =
            self.entries.iter().map(|it| (fold(&it.name), it)).collect();
        // Namesakes have different ids of one kind. Two kinds of id can be one student's.
        let is_listed = |entry: &&RosterEntry| {
            let namesake = by_name
                .get(&fold(&entry.name))
                .filter(|_| !entry.name.is_empty());
            entry.ids().any(|id| ids.contains(id))
                || namesake.is_some_and(|other| other.id.len() != entry.id.len())
        };
        older.entries.iter().filter(is_listed).count() * 2 > older.entries.len()
    }

    /// An old export of a worksheet, given last, must not make a hand-in earlier than it is.
    pub fn keep_later_times(&mut self, other: &Self) {
        let times: HashMap<&String, &String> = other
            .entries
            .iter()
            .filter_map(|it| Some((&it.id, it.submitted.as_ref()?)))
            .collect();
        for entry in &mut self.entries {
            if let (Some(own), Some(&time)) = (&mut entry.submitted, times.get(&entry.id))
                && dates::is_before(own, time)
            {
                own.clone_from(time);
            }
        }
    }

    /// Adds the students of another section's roster.
    pub fn united(mut self, older: Self) -> Self {
        let own_ids: HashSet<String> = self.entries.iter().map(|entry| entry.id.clone()).collect();
        let mut places = Vec::new();
        for entry in older.entries {
            let is_new = !own_ids.contains(&entry.id);
            places.push(is_new.then_some(self.entries.len()));
            self.entries.extend(is_new.then_some(entry));
        }
        for (key, owners) in older.by_id {
            let moved = owners
                .into_iter()
                .filter_map(|(index, kind)| Some((places[index]?, kind)));
            self.by_id.entry(key).or_default().extend(moved);
        }
        for (key, owners) in older.by_name {
            self.by_name
                .entry(key)
                .or_default()
                .extend(owners.into_iter().filter_map(|index| places[index]));
        }
        self
    }
}
