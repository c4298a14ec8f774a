//! From what a download says of its senders to one record for each student.
//!
//! Two senders become one student only on evidence: one id, one student number, or one entry of the
//! roster. Where that is in doubt they stay apart, each is graded under the download's own id, and
//! the teacher is told.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use super::delivery::{Delivery, Sender};
use super::groups::{self, Groups, Members};
use super::label;
use super::pending::{Cause, Doubt};
use super::person::{Person, people};
use crate::class::dates;
use crate::class::results::{Layout, Student, Warning};
use crate::class::roster::{Identifiers, Roster, RosterEntry, RosterMatch};

/// The students of a class, and which of them each sender stands for.
#[derive(Default)]
pub struct Register {
    pub students: Vec<Student>,
    pub warnings: Vec<Warning>,
    pub doubts: Vec<Doubt>,
    /// By the student's id.
    pub listed_times: HashMap<String, ListedTime>,
    by_sender: HashMap<Sender, Vec<usize>>,
    by_id: HashMap<String, usize>,
}

/// When a student handed in, as a cell of Moodle's worksheet says it.
#[derive(Clone, Debug)]
pub struct ListedTime {
    pub text: String,
    /// The end of the extension that Moodle has for the student.
    pub extension: Option<String>,
    pub path: PathBuf,
    pub line: usize,
}

impl Register {
    /// The `roster` says who is in the class. The `sheet` that is to be filled only tells names,
    /// groups and times.
    pub fn new<'a>(
        senders: impl Iterator<Item = &'a Sender>,
        roster: Option<&Roster>,
        sheet: Option<&Roster>,
    ) -> Self {
        let mut register = Self::default();
        if let Some(roster) = roster {
            for entry in &roster.entries {
                let (id, name, other_ids) = (
                    entry.id.clone(),
                    entry.name.clone(),
                    entry.other_ids.clone(),
                );
                let index = register.add(Student {
                    id,
                    name,
                    other_ids,
                    on_roster: Some(true),
                });
                register.note_time(index, roster, entry);
            }
        }
        let mut seen = HashSet::new();
        let senders: Vec<&Sender> = senders.filter(|&sender| seen.insert(sender)).collect();
        let lists: Vec<&Roster> = sheet.into_iter().chain(roster).collect();
        let groups = Groups::new(&senders, &lists);
        let members: Vec<Members> = senders.iter().map(|sender| groups.behind(sender)).collect();
        let people = people(members.iter().flat_map(|members| &members.senders));
        let indices = register.identify(&people, roster, sheet);

        for (sender, members) in senders.into_iter().zip(&members) {
            let mut owners: Vec<usize> = members
                .senders
                .iter()
                .filter_map(|it| indices.get(it).copied())
                .collect();
            owners.sort_unstable();
            owners.dedup();
            if members.is_incomplete
                && let Some(&owner) = owners.first()
            {
                register.doubt_group(owner, &sender.name);
            }
            if let (Some(roster), &[owner]) = (roster, &owners[..]) {
                register.doubt_partners(owner, sender, roster);
            }
            register.by_sender.insert(sender.clone(), owners);
        }
        register
    }

    /// The students whose work a delivery is, or one `None` if it is nobody's.
    pub fn owners(&self, delivery: &Delivery) -> Vec<Option<usize>> {
        let owners = delivery
            .senders
            .iter()
            .filter_map(|sender| self.by_sender.get(sender))
            .flatten();
        let owners: Vec<Option<usize>> = owners.copied().map(Some).collect();
        if owners.is_empty() {
            vec![None]
        } else {
            owners
        }
    }

    /// Notes the files of a delivery that may hide a program of its owner's, or of anybody's if it
    /// has none.
    pub fn doubt_files(
        &mut self,
        owner: Option<usize>,
        delivery: &Delivery,
        is_source: &dyn Fn(&str) -> bool,
    ) {
        let student = owner.map(|index| self.students[index].id.as_str());
        let doubts = delivery
            .items
            .iter()
            .filter_map(|item| Doubt::about_file(item, student, is_source(&item.name)));
        self.doubts.extend(doubts);
        if let Some(owner) = owner {
            self.doubt_numbers_in_paths(owner, delivery);
        }
    }

    /// One of a pair may hand in for both. That is no proof, as anybody can type a number, so it
    /// only spares a 0.
    fn doubt_numbers_in_paths(&mut self, owner: usize, delivery: &Delivery) {
        let mut named = BTreeMap::new();
        for item in &delivery.items {
            let numbers = item
                .folders
                .iter()
                .chain([&item.name])
                .flat_map(|part| label::student_numbers(part));
            for &partner in numbers.filter_map(|number| self.by_id.get(number)) {
                named.entry(partner).or_insert(&item.path);
            }
        }
        named.remove(&owner);
        for (partner, path) in named {
            self.doubts.push(Doubt {
                cause: Cause::WorkOf(self.students[owner].id.clone()),
                student: Some(self.students[partner].id.clone()),
                reason: format!("is named in `{path}`"),
            });
        }
    }

    /// Gives each person a student, and returns the index of that student for each of their
    /// senders.
    fn identify<'p>(
        &mut self,
        people: &[Person<'p>],
        roster: Option<&Roster>,
        sheet: Option<&Roster>,
    ) -> HashMap<&'p Sender, usize> {
        let in_sheet: Vec<RosterMatch> = people
            .iter()
            .map(|person| sheet.map_or(RosterMatch::Nobody, |it| person.look_up(it)))
            .collect();
        let look_up = |(person, row): (&Person, &RosterMatch)| match roster {
            Some(roster) => roster_entry_of(row, roster).unwrap_or_else(|| person.look_up(roster)),
            None => RosterMatch::Nobody,
        };
        let found: Vec<RosterMatch> = people.iter().zip(&in_sheet).map(look_up).collect();
        let mut claims: HashMap<&str, Vec<&Person>> = HashMap::new();
        let mut recognised = HashSet::new();
        for (person, found) in people.iter().zip(&found) {
            if let Some(entry) = found.entry() {
                claims.entry(&entry.id).or_default().push(person);
                recognised.insert((person.layout(), matches!(found, RosterMatch::ById(_))));
            }
        }
        let mut indices = HashMap::new();
        for ((person, found), row) in people.iter().zip(&found).zip(&in_sheet) {
            let rivals = |entry: &RosterEntry| {
                claims[entry.id.as_str()]
                    .iter()
                    .filter(|other| !std::ptr::eq(**other, person))
            };
            let index = match found {
                RosterMatch::ById(entry)
                    if rivals(entry).count() == 0 || !person.contradicts(entry) =>
                {
                    self.by_id[&entry.id]
                }
                RosterMatch::ByName(entry)
                    if !rivals(entry).any(|other| person.differs_from(other)) =>
                {
                    self.by_id[&entry.id]
                }
                RosterMatch::ById(entry) | RosterMatch::ByName(entry) => {
                    self.add_stranger(person, Some(&[entry]), row)
                }
                RosterMatch::Unsure(entries) => self.add_stranger(person, Some(entries), row),
                RosterMatch::Nobody => self.add_stranger(person, roster.map(|_| &[][..]), row),
            };
            if let Some(roster) = roster.filter(|_| self.students[index].on_roster == Some(false)) {
                self.doubt_stranger(index, person, found, roster, &recognised);
            }
            // Participants' numbers differ between assignments, so this roster is the worksheet of
            // another one.
            if person.layout() == Layout::Moodle && matches!(found, RosterMatch::ByName(_)) {
                self.listed_times.remove(&self.students[index].id);
            }
            if let Some((sheet, entry)) = sheet.zip(row.entry()) {
                self.note_time(index, sheet, entry);
            }
            let student = &mut self.students[index];
            for id in person.senders.iter().flat_map(|sender| sender.ids()) {
                if id != student.id && !student.other_ids.iter().any(|known| known == id) {
                    student.other_ids.push(id.to_owned());
                }
            }
            if student.name.is_empty() {
                student.name = person.name().to_owned();
            }
            indices.extend(person.senders.iter().map(|&sender| (sender, index)));
        }
        indices
    }

    fn note_time(&mut self, index: usize, list: &Roster, entry: &RosterEntry) {
        // Of a roster and a sheet, one can be an older export.
        let known = self.listed_times.get(&self.students[index].id);
        let is_current =
            |text: &String| known.is_none_or(|known| !dates::is_before(text, &known.text));
        if let Some(text) = entry.submitted.clone().filter(is_current) {
            let time = ListedTime {
                text,
                extension: entry.extension.clone(),
                path: list.path.clone(),
                line: entry.lines[0],
            };
            self.listed_times
                .insert(self.students[index].id.clone(), time);
        }
    }

    fn doubt(&mut self, owner: usize, student: Option<&RosterEntry>, reason: &str) {
        let cause = Cause::WorkOf(self.students[owner].id.clone());
        self.doubts.push(Doubt {
            cause,
            student: student.map(|entry| entry.id.clone()),
            reason: reason.to_owned(),
        });
    }

    fn doubt_group(&mut self, owner: usize, group: &str) {
        let remedy = "to give each member the grade, add a column `group` to the roster";
        let warning = format!("`{group}` is a group, and nothing lists its members; {remedy}");
        self.warnings
            .push(Warning::about(&self.students[owner].id, warning));
        self.doubt(
            owner,
            None,
            &format!("may be a member of the group `{group}`; {remedy}"),
        );
    }

    /// A typed name may name a partner without giving their number.
    fn doubt_partners(&mut self, owner: usize, sender: &Sender, roster: &Roster) {
        let name = self.students[owner].name.clone();
        for partner in roster
            .named_in(&sender.typed)
            .filter(|entry| entry.cannot_be_named(&name))
        {
            self.doubt(
                owner,
                Some(partner),
                &format!("is named in `{}`", sender.typed),
            );
        }
    }

    /// Notes who on the roster may be behind a stranger. `recognised` holds the layouts in which
    /// the roster knew someone, each with whether that was by an id.
    fn doubt_stranger(
        &mut self,
        index: usize,
        person: &Person,
        found: &RosterMatch,
        roster: &Roster,
        recognised: &HashSet<(Layout, bool)>,
    ) {
        let id = &self.students[index].id;
        let name = if id.contains(person.name()) {
            String::new()
        } else {
            format!(" {}", person.name())
        };
        let reason = format!("the work that is graded as `{id}{name}` may be theirs");
        let candidates = match found {
            RosterMatch::ById(entry) | RosterMatch::ByName(entry) => vec![*entry],
            RosterMatch::Unsure(entries) => entries.clone(),
            RosterMatch::Nobody => person.with_similar_number(roster),
        };
        let first = person.senders[0];
        let knows_ids = recognised.contains(&(first.layout, true));
        let knows_names = knows_ids || recognised.contains(&(first.layout, false));
        let is_named_on_roster = roster
            .named_in(&format!("{} {}", first.typed, first.name))
            .next()
            .is_some();
        let is_one_person = match first.layout {
            _ if groups::is_like_a_group(person.name()) || groups::is_like_a_group(&first.id) => {
                false
            }
            _ if is_named_on_roster
                || (knows_names && label::is_full_korean_name(person.name())) =>
            {
                true
            }
            Layout::Plain => first.number.is_some() && (knows_ids || !candidates.is_empty()),
            // A known id beside an unknown name is how Canvas writes a group.
            Layout::Canvas => knows_ids && candidates.is_empty(),
            _ => knows_ids,
        };
        for candidate in candidates {
            self.doubt(index, Some(candidate), &reason);
        }
        if !is_one_person {
            self.doubt(index, None, &reason);
        }
    }

    /// Adds a student, whose id is made unique if it has to be.
    pub fn add(&mut self, mut student: Student) -> usize {
        let wanted = student.id.clone();
        for number in 2.. {
            if !self.by_id.contains_key(&student.id) {
                break;
            }
            student.id = format!("{wanted} ({number})");
        }
        self.by_id.insert(student.id.clone(), self.students.len());
        self.students.push(student);
        self.students.len() - 1
    }

    /// Adds someone who is not on the roster, or who may be any of `candidates`.
    fn add_stranger(
        &mut self,
        person: &Person,
        candidates: Option<&[&RosterEntry]>,
        in_sheet: &RosterMatch,
    ) -> usize {
        // A page must not be filed under an id that the sheet gives to someone of another name.
        let is_anothers = |id: &str| match in_sheet {
            RosterMatch::Unsure(entries) => entries
                .iter()
                .any(|entry| entry.ids().any(|known| known == id)),
            _ => false,
        };
        let id = person.id(|id| self.by_id.contains_key(id) || is_anothers(id));
        let index = self.add(Student {
            id,
            on_roster: candidates.map(|_| false),
            ..Student::default()
        });
        let remedy =
            "graded apart; to say who it is, give the path and the student in the corrections file";
        let listed = |entries: &[&RosterEntry]| {
            entries
                .iter()
                .map(|it| format!("{} {}", it.id, it.name))
                .collect::<Vec<_>>()
                .join(" or ")
        };
        let message = match candidates {
            Some([]) => format!("not on the roster, so {remedy}"),
            Some(entries) => format!(
                "may be {}, which the download does not settle; {remedy}",
                listed(entries)
            ),
            None if person.has_twin => {
                format!("someone else in the download has the same number or name; {remedy}")
            }
            None => return index,
        };
        let named = if person.name().is_empty() {
            message
        } else {
            format!("{}: {message}", person.name())
        };
        self.warnings
            .push(Warning::about(&self.students[index].id, named));
        index
    }
}

/// The student on the roster who has the student number or address that the sheet gives a sender.
fn roster_entry_of<'r>(in_sheet: &RosterMatch, roster: &'r Roster) -> Option<RosterMatch<'r>> {
    let RosterMatch::ById(row) = in_sheet else {
        return None;
    };
    let ids: Vec<&str> = row
        .ids()
        .filter(|&id| Some(id) != row.platform_id.as_ref())
        .map(String::as_str)
        .collect();
    let found = roster
        .find(&Identifiers {
            ids: &ids,
            platform_id: None,
            label: &row.name,
        })
        .checked_against(&row.name);
    matches!(found, RosterMatch::ById(_)).then_some(found)
}
