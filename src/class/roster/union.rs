//! One roster from those of several sections.

use std::collections::HashSet;
use std::path::Path;

use super::lookup::{Roster, RosterEntry};
use crate::model::text::fold;

impl Roster {
    /// Gives a roster that was read from a copy the path that the teacher knows it by.
    pub fn called(self, path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            ..self
        }
    }

    /// Adds the students of an older roster. One that mostly lists the same students is an earlier
    /// state of this roster, and adds nobody.
    pub fn unite(&mut self, older: Self) {
        let ids: HashSet<&String> = self.entries.iter().flat_map(RosterEntry::ids).collect();
        let names: HashSet<String> = self.entries.iter().map(|entry| fold(&entry.name)).collect();
        let has_id = |entry: &RosterEntry| entry.ids().any(|id| ids.contains(id));
        let has_name =
            |entry: &RosterEntry| !entry.name.is_empty() && names.contains(&fold(&entry.name));
        let shared = older
            .entries
            .iter()
            .filter(|entry| has_id(entry) || has_name(entry))
            .count();
        if shared * 2 > older.entries.len() {
            return;
        }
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
    }
}
