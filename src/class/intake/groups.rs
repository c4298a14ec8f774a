//! The people behind a sender: a group's members, a pair, or the owner of a repository.
//!
//! Each of them becomes a sender of their own, as if they had handed the work in alone.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::delivery::Sender;
use super::label;
use crate::class::results::Layout;
use crate::class::roster::{Identifiers, Roster, RosterEntry, RosterMatch};
use crate::files::words;
use crate::model::text::fold;

/// Folded. They stand before or after a group's own name or number.
const GROUP_WORDS: [&str; 10] = [
    "team", "gruppe", "groupe", "group", "grupo", "equipo", "모둠", "그룹", "팀", "조",
];

/// Who handed in under one sender's name.
pub struct Members {
    pub senders: Vec<Sender>,
    /// The work is a group's, and nothing lists its other members.
    pub is_incomplete: bool,
}

/// What the class's lists and the other senders tell of who stands behind a sender.
pub struct Groups<'a> {
    lists: &'a [&'a Roster],
    /// For each list, the members by their group's folded name.
    members: Vec<BTreeMap<String, Vec<&'a RosterEntry>>>,
    /// Folded names that several groups of the download have.
    repeated: HashSet<String>,
    /// What stands before the user name in most repositories' names, such as `hw1-`.
    repository_prefix: Option<&'a str>,
}

impl<'a> Groups<'a> {
    pub fn new(senders: &[&'a Sender], lists: &'a [&'a Roster]) -> Self {
        let mut seen = HashMap::new();
        let mut repeated = HashSet::new();
        // Canvas puts any member's id beside the group's name.
        for sender in senders
            .iter()
            .filter(|sender| sender.layout != Layout::Canvas)
        {
            let is_typed = sender.layout == Layout::Plain;
            let place = if is_typed {
                &sender.section
            } else {
                &sender.id
            };
            let name = fold(group_name(sender));
            if *seen.entry((sender.layout, name.clone())).or_insert(place) != place {
                repeated.insert(name);
            }
        }
        let members = lists.iter().map(|list| members_by_group(list)).collect();
        Self {
            lists,
            members,
            repeated,
            repository_prefix: repository_prefix(senders, lists),
        }
    }

    pub fn behind(&self, sender: &Sender) -> Members {
        if let Some(senders) = self.listed_members(sender).or_else(|| self.pair(sender)) {
            return Members {
                senders,
                is_incomplete: false,
            };
        }
        let is_incomplete = match sender.layout {
            Layout::Canvas | Layout::Moodle => {
                is_like_a_group(&sender.name) && !self.is_a_person(sender)
            }
            Layout::Brightspace => {
                sender.name.contains(" - ") && is_like_a_group(group_name(sender))
            }
            _ => false,
        };
        let uploader = self.canvas_uploader(sender).filter(|_| is_incomplete);
        let one = uploader
            .or_else(|| self.repository_owner(sender))
            .or_else(|| self.namesake(sender));
        Members {
            senders: vec![one.unwrap_or_else(|| sender.clone())],
            is_incomplete,
        }
    }

    /// Whether the sender's name is a student's. Older Moodle writes the group before each member's
    /// name.
    fn is_a_person(&self, sender: &Sender) -> bool {
        let name = fold(&sender.name);
        let by_id = Identifiers {
            platform_id: Some(&sender.id),
            label: &sender.name,
            ..Identifiers::default()
        };
        self.lists.iter().any(|list| {
            let is_whole_name = list
                .named_in(&sender.name)
                .any(|entry| fold(&entry.name).len() == name.len());
            is_whole_name
                || matches!(list.find(&by_id), RosterMatch::ById(entry) if !entry.name.is_empty())
        })
    }

    fn listed_members(&self, sender: &Sender) -> Option<Vec<Sender>> {
        let name = fold(group_name(sender));
        let has_own_id = |list: &&Roster| {
            matches!(
                list.find(&Identifiers {
                    ids: &[&sender.id],
                    ..Identifiers::default()
                }),
                RosterMatch::ById(_)
            )
        };
        let is_numbered_by_platform = matches!(
            sender.layout,
            Layout::Canvas | Layout::Moodle | Layout::Brightspace
        );
        if self.repeated.contains(&name)
            || (!is_numbered_by_platform && self.lists.iter().any(has_own_id))
        {
            return None;
        }
        // A roster may say `3` where the folder is `Team 3`.
        let bare = without_group_word(&name).filter(|_| !self.is_a_person(sender));
        let members = self
            .members
            .iter()
            .find_map(|groups| groups.get(&name).or_else(|| groups.get(bare?)))?;
        let is_uploader = |entry: &&RosterEntry| entry.platform_id.as_ref() == Some(&sender.id);
        if let Some(uploader) = self.canvas_uploader(sender)
            && !members
                .iter()
                .any(|entry| is_uploader(entry) || !entry.cannot_be_named(&uploader.name))
        {
            return None;
        }
        Some(
            members
                .iter()
                .map(|entry| sender_of(entry, sender.layout))
                .collect(),
        )
    }

    /// Canvas names a group's files after the group, with the id of one member.
    fn canvas_uploader(&self, sender: &Sender) -> Option<Sender> {
        let identifiers = Identifiers {
            platform_id: Some(&sender.id),
            ..Identifiers::default()
        };
        let mut lists = self
            .lists
            .iter()
            .filter(|_| sender.layout == Layout::Canvas);
        lists
            .find_map(|list| list.find(&identifiers).entry())
            .map(|entry| sender_of(entry, Layout::Canvas))
    }

    /// The students whose numbers stand together in a typed name.
    fn pair(&self, sender: &Sender) -> Option<Vec<Sender>> {
        let first = sender.number.as_deref()?;
        let mut numbers = label::student_numbers(&sender.typed);
        if numbers.len() < 2 {
            return None;
        }
        let entry_of = |number: &str| {
            self.lists.iter().find_map(|list| {
                list.find(&Identifiers {
                    ids: &[number],
                    ..Identifiers::default()
                })
                .entry()
            })
        };
        let is_like_the_first =
            |number: &str| label::are_classmates(first, number) && !label::is_date(number);
        numbers.retain(|number| entry_of(number).is_some() || is_like_the_first(number));
        // A name that goes with none of the numbers shows that one of them is mistyped.
        let members: Vec<&RosterEntry> = numbers
            .iter()
            .filter_map(|number| entry_of(number))
            .collect();
        let mut named = self
            .lists
            .iter()
            .flat_map(|list| list.named_in(&sender.typed));
        let is_consistent = named.all(|named| {
            members
                .iter()
                .any(|member| !member.cannot_be_named(&named.name))
        });
        let member = |number: &&str| Sender {
            id: (*number).to_owned(),
            number: Some((*number).to_owned()),
            ..Sender::default()
        };
        (numbers.len() > 1 && is_consistent).then(|| numbers.iter().map(member).collect())
    }

    fn repository_owner(&self, sender: &Sender) -> Option<Sender> {
        let login = sender
            .typed
            .strip_prefix(self.repository_prefix?)
            .filter(|_| sender.is_bundle)?;
        self.lists
            .iter()
            .find_map(|list| list.with_login(login))
            .map(|entry| sender_of(entry, Layout::Plain))
    }

    /// Where several students have a file's name, its `(1)` may mark the second student and not a
    /// second attempt.
    fn namesake(&self, sender: &Sender) -> Option<Sender> {
        let mark = &sender.typed[words::versioned(&sender.typed).0.len()..];
        let is_bare_name = !sender.is_bundle && sender.number.is_none() && !mark.is_empty();
        let is_shared = || {
            self.lists
                .iter()
                .any(|list| list.named_in(&sender.id).count() > 1)
        };
        (is_bare_name && is_shared()).then(|| Sender {
            id: format!("{}{mark}", sender.id),
            ..sender.clone()
        })
    }
}

fn members_by_group(list: &Roster) -> BTreeMap<String, Vec<&RosterEntry>> {
    let mut groups: BTreeMap<String, Vec<&RosterEntry>> = BTreeMap::new();
    for entry in &list.entries {
        for name in entry
            .groups
            .iter()
            .map(|name| fold(name))
            .filter(|name| !name.is_empty())
        {
            groups.entry(name).or_default().push(entry);
        }
    }
    groups
}

/// Where a platform puts the name of a group.
fn group_name(sender: &Sender) -> &str {
    match sender.layout {
        Layout::Canvas | Layout::Moodle => &sender.name,
        Layout::Brightspace => sender.name.split(" - ").next().unwrap_or_default(),
        _ => &sender.id,
    }
}

fn without_group_word(folded: &str) -> Option<&str> {
    GROUP_WORDS.iter().find_map(|word| {
        // 조 is a family name too, and ends some given names.
        let numbered = folded
            .strip_suffix(word)
            .filter(|rest| *word != "조" || !rest.ends_with(words::is_hangul));
        numbered.or_else(|| folded.strip_prefix(word).filter(|_| *word != "조"))
    })
}

/// Whether a name says that it is a group's, as `Team A`, `projectgroup3` and `3조` do.
pub fn is_like_a_group(name: &str) -> bool {
    let folded = fold(name);
    without_group_word(&folded).is_some()
        || without_group_word(folded.trim_end_matches(char::is_numeric)).is_some()
}

/// The sender that the platform would have written for this student alone.
fn sender_of(entry: &RosterEntry, layout: Layout) -> Sender {
    let name = entry.name.clone();
    match entry
        .platform_id
        .clone()
        .filter(|_| matches!(layout, Layout::Canvas | Layout::Moodle))
    {
        Some(id) => Sender {
            layout,
            id,
            name,
            ..Sender::default()
        },
        None => Sender {
            layout: Layout::Pattern,
            id: entry.id.clone(),
            name,
            ..Sender::default()
        },
    }
}

/// GitHub Classroom names a repository `<assignment>-<user name>`, and both parts may hold a
/// hyphen.
fn repository_prefix<'a>(senders: &[&'a Sender], lists: &[&Roster]) -> Option<&'a str> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for sender in senders.iter().filter(|sender| sender.is_bundle) {
        let starts = [0]
            .into_iter()
            .chain(sender.typed.match_indices('-').map(|(at, _)| at + 1));
        for (prefix, login) in starts.map(|at| sender.typed.split_at(at)) {
            if lists.iter().any(|list| list.with_login(login).is_some()) {
                *counts.entry(prefix).or_default() += 1;
            }
        }
    }
    let most_used = counts.into_iter().rev().max_by_key(|&(_, count)| count);
    most_used
        .map(|(prefix, _)| prefix)
        .filter(|prefix| !prefix.is_empty())
}
