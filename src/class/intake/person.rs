//! Which senders of a download are one person, and how that person is looked up in a roster.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::delivery::Sender;
use super::label;
use crate::class::results::Layout;
use crate::class::roster::{Identifiers, Roster, RosterEntry, RosterMatch};
use crate::model::text;

/// The senders that the download itself shows to be one person.
pub struct Person<'a> {
    pub senders: Vec<&'a Sender>,
    /// Another person has the same id or number.
    pub has_twin: bool,
    /// The name is a person's, and not a word that merely stands beside a number.
    has_sure_name: bool,
}

/// Sorts senders into people, by the download alone.
pub fn people<'a>(senders: impl Iterator<Item = &'a Sender>) -> Vec<Person<'a>> {
    let mut seen = HashSet::new();
    let mut groups: BTreeMap<(u8, String), Vec<&Sender>> = BTreeMap::new();
    for sender in senders.filter(|&sender| seen.insert(sender)) {
        let id = sender
            .number
            .as_ref()
            .map_or_else(|| sender.id.clone(), |number| number.to_uppercase());
        groups
            .entry((sender.layout as u8, id))
            .or_default()
            .push(sender);
    }
    let mut people = Vec::new();
    for mut group in groups
        .into_values()
        .filter(|group| group.iter().any(|sender| !sender.is_doubtful))
    {
        group.sort_by_key(|sender| sender.name.is_empty());
        let mut apart: Vec<Vec<&Sender>> = Vec::new();
        for sender in group {
            let mut fitting = apart
                .iter_mut()
                .filter(|known| !known.iter().any(|other| sender.conflicts(other)));
            match (fitting.next(), fitting.next()) {
                (Some(known), None) => known.push(sender),
                _ => apart.push(vec![sender]),
            }
        }
        let has_twin = apart.len() > 1;
        people.extend(apart.into_iter().map(|senders| Person {
            senders,
            has_twin,
            has_sure_name: false,
        }));
    }
    // What stands beside several students' numbers is the name of the work.
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for person in &people {
        *uses.entry(&person.senders[0].name).or_default() += 1;
    }
    for person in &mut people {
        let name = person.name();
        person.has_sure_name = person.layout() != Layout::Plain
            || (label::is_full_korean_name(name) && uses[name] == 1);
    }
    people
}

impl Sender {
    /// Whether two senders of one id or number are different people all the same.
    fn conflicts(&self, other: &Self) -> bool {
        let names = [self, other].map(|sender| text::fold(&sender.name));
        let differ = names.iter().all(|name| !name.is_empty()) && names[0] != names[1];
        let are_names = names.iter().all(|name| label::is_korean_name(name));
        match (self.layout, &self.number) {
            (Layout::Plain, None) => self.section != other.section,
            (Layout::Plain, Some(number)) => {
                differ
                    && (are_names || (self.is_bundle && other.is_bundle) || label::is_date(number))
            }
            (Layout::Pattern | Layout::Gradescope | Layout::Moodle, _) => differ,
            _ => false,
        }
    }

    /// What a platform's sheet or the teacher may call the student.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        [Some(&self.id), self.number.as_ref(), self.email.as_ref()]
            .into_iter()
            .flatten()
            .map(String::as_str)
    }
}

impl Person<'_> {
    pub fn layout(&self) -> Layout {
        self.senders[0].layout
    }

    pub fn name(&self) -> &str {
        &self.senders[0].name
    }

    /// The folder's name or the platform's id; the bare number where folders differ.
    pub fn id(&self, is_taken: impl Fn(&str) -> bool) -> String {
        let first = self.senders[0];
        let mut bundles = self
            .senders
            .iter()
            .filter(|sender| sender.is_bundle)
            .map(|sender| &sender.id);
        let folder = bundles
            .next()
            .filter(|id| bundles.all(|other| other == *id));
        let id = folder.or(first.number.as_ref()).unwrap_or(&first.id);
        match (self.has_twin || is_taken(id), first.section.as_str()) {
            (true, _) if !id.contains(self.name()) => format!("{id}_{}", self.name()),
            (true, section) if !section.is_empty() => format!("{section}/{id}"),
            _ => id.clone(),
        }
    }

    pub fn look_up<'r>(&self, roster: &'r Roster) -> RosterMatch<'r> {
        let first = self.senders[0];
        if first.layout == Layout::Brightspace {
            return roster.find_by_full_name(self.name());
        }
        let mut ids: Vec<&str> = self
            .senders
            .iter()
            .flat_map(|sender| sender.ids())
            .collect();
        let typed_numbers = self
            .senders
            .iter()
            .flat_map(|sender| label::student_numbers(&sender.typed));
        ids.extend(typed_numbers.filter(|number| !label::is_date(number)));
        let typed = if first.id.contains(self.name()) {
            first.id.clone()
        } else {
            format!("{} {}", first.id, self.name())
        };
        let found = roster.find(&match first.layout {
            Layout::Canvas | Layout::Moodle => Identifiers {
                ids: &[],
                platform_id: Some(&first.id),
                label: self.name(),
            },
            Layout::Plain => Identifiers {
                ids: &ids,
                platform_id: None,
                label: &typed,
            },
            _ => Identifiers {
                ids: &ids,
                platform_id: None,
                label: self.name(),
            },
        });
        let is_checked = matches!(first.layout, Layout::Canvas | Layout::Moodle);
        if self.has_sure_name && !is_checked {
            found.checked_against(self.name())
        } else {
            found
        }
    }

    /// Those whose number is one slip of the finger away from this person's, unless the name rules
    /// them out.
    pub fn with_similar_number<'r>(&self, roster: &'r Roster) -> Vec<&'r RosterEntry> {
        let Some(number) = &self.senders[0].number else {
            return Vec::new();
        };
        let is_near = |entry: &&RosterEntry| strsim::osa_distance(number, &entry.id) == 1;
        let is_possible =
            |entry: &&RosterEntry| !self.has_sure_name || !entry.cannot_be_named(self.name());
        roster
            .entries
            .iter()
            .filter(is_near)
            .filter(is_possible)
            .collect()
    }

    pub fn contradicts(&self, entry: &RosterEntry) -> bool {
        self.has_twin
            && !self.name().is_empty()
            && text::fold(self.name()) != text::fold(&entry.name)
    }

    /// Whether two people of one name are told apart by their download.
    pub fn differs_from(&self, other: &Self) -> bool {
        let (a, b) = (self.senders[0], other.senders[0]);
        match a.layout {
            _ if a.layout != b.layout => false,
            Layout::Plain => {
                a.section != b.section || a.number.is_some() || (a.is_bundle && b.is_bundle)
            }
            _ => true,
        }
    }
}
