//! From what a download says of its senders to one record for each student.
//!
//! Two senders become one student only on evidence: one id, one student number, or one entry of the roster. Where
//! that is in doubt they stay apart, each is graded under the download's own id, and the teacher is told.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use super::delivery::{Delivery, Sender};
use super::groups::{self, Groups, Members};
use super::label;
use super::pending::{Cause, Doubt};
use crate::class::results::{Layout, Student, Warning};
use crate::class::roster::{Clues, Entry, Found, Roster};
use crate::model::text;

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

/// The senders that the download itself shows to be one person.
struct Person<'a> {
    senders: Vec<&'a Sender>,
    /// Another person has the same id or number.
    has_twin: bool,
    /// The name is a person's, and not a word that merely stands beside a number.
    has_sure_name: bool,
}

impl Register {
    /// The `roster` says who is in the class. The `sheet` that is to be filled only tells names, groups and times.
    pub fn new<'a>(senders: impl Iterator<Item = &'a Sender>, roster: Option<&Roster>, sheet: Option<&Roster>) -> Self {
        let mut register = Self::default();
        for (roster, entry) in roster.iter().flat_map(|roster| roster.entries.iter().map(move |entry| (roster, entry)))
        {
            let (id, name, other_ids) = (entry.id.clone(), entry.name.clone(), entry.other_ids.clone());
            let index = register.add(Student { id, name, other_ids, on_roster: Some(true) });
            register.note_time(index, roster, entry);
        }
        let mut seen = HashSet::new();
        let senders: Vec<&Sender> = senders.filter(|&sender| seen.insert(sender)).collect();
        let lists: Vec<&Roster> = sheet.into_iter().chain(roster).collect();
        let groups = Groups::new(&senders, &lists);
        let members: Vec<Members> = senders.iter().map(|sender| groups.behind(sender)).collect();
        let people = people(members.iter().flat_map(|members| &members.senders));
        let indices = register.identify(&people, roster, sheet);

        for (sender, members) in senders.into_iter().zip(&members) {
            let mut owners: Vec<usize> = members.senders.iter().filter_map(|it| indices.get(it).copied()).collect();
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
        let owners = delivery.senders.iter().filter_map(|sender| self.by_sender.get(sender)).flatten();
        let owners: Vec<Option<usize>> = owners.copied().map(Some).collect();
        if owners.is_empty() { vec![None] } else { owners }
    }

    /// Notes the files of a delivery that may hide a program of its owner's, or of anybody's if it has none.
    pub fn doubt_files(&mut self, owner: Option<usize>, delivery: &Delivery, is_source: &dyn Fn(&str) -> bool) {
        let student = owner.map(|index| self.students[index].id.as_str());
        let doubts = delivery.items.iter().filter_map(|item| Doubt::about_file(item, student, is_source(&item.name)));
        self.doubts.extend(doubts);
        if let Some(owner) = owner {
            self.doubt_numbers_in_paths(owner, delivery);
        }
    }

    /// One of a pair may hand in for both. That is no proof, as anybody can type a number, so it only spares a 0.
    fn doubt_numbers_in_paths(&mut self, owner: usize, delivery: &Delivery) {
        let mut named = BTreeMap::new();
        for item in &delivery.items {
            let numbers = item.folders.iter().chain([&item.name]).flat_map(|part| label::student_numbers(part));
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

    /// Gives each person a student, and returns the index of that student for each of their senders.
    fn identify<'p>(
        &mut self,
        people: &[Person<'p>],
        roster: Option<&Roster>,
        sheet: Option<&Roster>,
    ) -> HashMap<&'p Sender, usize> {
        let in_sheet: Vec<Found> =
            people.iter().map(|person| sheet.map_or(Found::Nobody, |it| person.look_up(it))).collect();
        let look_up = |(person, row): (&Person, &Found)| {
            roster
                .map_or(Found::Nobody, |roster| roster_entry_of(row, roster).unwrap_or_else(|| person.look_up(roster)))
        };
        let found: Vec<Found> = people.iter().zip(&in_sheet).map(look_up).collect();
        let mut claims: HashMap<&str, Vec<&Person>> = HashMap::new();
        let mut recognised = HashSet::new();
        for (person, found) in people.iter().zip(&found) {
            if let Some(entry) = found.entry() {
                claims.entry(&entry.id).or_default().push(person);
                recognised.insert((person.layout(), matches!(found, Found::ById(_))));
            }
        }
        let mut indices = HashMap::new();
        for ((person, found), row) in people.iter().zip(&found).zip(&in_sheet) {
            let rivals =
                |entry: &Entry| claims[entry.id.as_str()].iter().filter(|other| !std::ptr::eq(**other, person));
            let index = match found {
                Found::ById(entry) if rivals(entry).count() == 0 || !person.contradicts(entry) => self.by_id[&entry.id],
                Found::ByName(entry) if !rivals(entry).any(|other| person.differs_from(other)) => self.by_id[&entry.id],
                Found::ById(entry) | Found::ByName(entry) => self.add_stranger(person, Some(&[entry]), row),
                Found::Unsure(entries) => self.add_stranger(person, Some(entries), row),
                Found::Nobody => self.add_stranger(person, roster.map(|_| &[][..]), row),
            };
            if let Some(roster) = roster.filter(|_| self.students[index].on_roster == Some(false)) {
                self.doubt_stranger(index, person, found, roster, &recognised);
            }
            // Participants' numbers differ between assignments, so this roster is the worksheet of another one.
            if person.layout() == Layout::Moodle && matches!(found, Found::ByName(_)) {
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

    fn note_time(&mut self, index: usize, list: &Roster, entry: &Entry) {
        if let Some(text) = entry.submitted.clone() {
            let time =
                ListedTime { text, extension: entry.extension.clone(), path: list.path.clone(), line: entry.lines[0] };
            self.listed_times.insert(self.students[index].id.clone(), time);
        }
    }

    fn doubt(&mut self, owner: usize, student: Option<&Entry>, reason: &str) {
        let cause = Cause::WorkOf(self.students[owner].id.clone());
        self.doubts.push(Doubt { cause, student: student.map(|entry| entry.id.clone()), reason: reason.to_owned() });
    }

    fn doubt_group(&mut self, owner: usize, group: &str) {
        let remedy = "to give each member the grade, add a column `group` to the roster";
        let warning = format!("`{group}` is a group, and nothing lists its members; {remedy}");
        self.warnings.push(Warning::about(&self.students[owner].id, warning));
        self.doubt(owner, None, &format!("may be a member of the group `{group}`; {remedy}"));
    }

    /// A typed name may name a partner without giving their number.
    fn doubt_partners(&mut self, owner: usize, sender: &Sender, roster: &Roster) {
        let name = self.students[owner].name.clone();
        for partner in roster.named_in(&sender.typed).filter(|entry| entry.cannot_be_named(&name)) {
            self.doubt(owner, Some(partner), &format!("is named in `{}`", sender.typed));
        }
    }

    /// Notes who on the roster may be behind a stranger. `recognised` holds the layouts in which the roster knew
    /// someone, each with whether that was by an id.
    fn doubt_stranger(
        &mut self,
        index: usize,
        person: &Person,
        found: &Found,
        roster: &Roster,
        recognised: &HashSet<(Layout, bool)>,
    ) {
        let id = &self.students[index].id;
        let name = if id.contains(person.name()) { String::new() } else { format!(" {}", person.name()) };
        let reason = format!("the work that is graded as `{id}{name}` may be theirs");
        let candidates = match found {
            Found::ById(entry) | Found::ByName(entry) => vec![*entry],
            Found::Unsure(entries) => entries.clone(),
            Found::Nobody => person.with_similar_number(roster),
        };
        let first = person.senders[0];
        let knows_ids = recognised.contains(&(first.layout, true));
        let knows_names = knows_ids || recognised.contains(&(first.layout, false));
        let is_named_on_roster = roster.named_in(&format!("{} {}", first.typed, first.name)).next().is_some();
        let is_one_person = match first.layout {
            _ if groups::is_like_a_group(person.name()) || groups::is_like_a_group(&first.id) => false,
            _ if is_named_on_roster || (knows_names && label::is_full_korean_name(person.name())) => true,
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
    fn add_stranger(&mut self, person: &Person, candidates: Option<&[&Entry]>, in_sheet: &Found) -> usize {
        // A page must not be filed under an id that the sheet gives to someone of another name.
        let is_anothers = |id: &str| match in_sheet {
            Found::Unsure(entries) => entries.iter().any(|entry| entry.ids().any(|known| known == id)),
            _ => false,
        };
        let id = person.id(|id| self.by_id.contains_key(id) || is_anothers(id));
        let index = self.add(Student { id, on_roster: candidates.map(|_| false), ..Student::default() });
        let remedy = "graded apart; to say who it is, give the path and the student in the corrections file";
        let listed = |entries: &[&Entry]| {
            entries.iter().map(|it| format!("{} {}", it.id, it.name)).collect::<Vec<_>>().join(" or ")
        };
        let message = match candidates {
            Some([]) => format!("not on the roster, so {remedy}"),
            Some(entries) => format!("may be {}, which the download does not settle; {remedy}", listed(entries)),
            None if person.has_twin => format!("someone else in the download has the same number or name; {remedy}"),
            None => return index,
        };
        let named = if person.name().is_empty() { message } else { format!("{}: {message}", person.name()) };
        self.warnings.push(Warning::about(&self.students[index].id, named));
        index
    }
}

/// The student on the roster who has the student number or address that the sheet gives a sender.
fn roster_entry_of<'r>(in_sheet: &Found, roster: &'r Roster) -> Option<Found<'r>> {
    let Found::ById(row) = in_sheet else { return None };
    let ids: Vec<&str> = row.ids().filter(|&id| Some(id) != row.platform_id.as_ref()).map(String::as_str).collect();
    let found = roster.find(&Clues { ids: &ids, platform_id: None, label: &row.name }).checked_against(&row.name);
    matches!(found, Found::ById(_)).then_some(found)
}

fn people<'a>(senders: impl Iterator<Item = &'a Sender>) -> Vec<Person<'a>> {
    let mut seen = HashSet::new();
    let mut groups: BTreeMap<(u8, String), Vec<&Sender>> = BTreeMap::new();
    for sender in senders.filter(|&sender| seen.insert(sender)) {
        let id = sender.number.as_ref().map_or_else(|| sender.id.clone(), |number| number.to_uppercase());
        groups.entry((sender.layout as u8, id)).or_default().push(sender);
    }
    let mut people = Vec::new();
    for mut group in groups.into_values().filter(|group| group.iter().any(|sender| !sender.is_doubtful)) {
        group.sort_by_key(|sender| sender.name.is_empty());
        let mut apart: Vec<Vec<&Sender>> = Vec::new();
        for sender in group {
            let mut fitting = apart.iter_mut().filter(|known| !known.iter().any(|other| sender.conflicts(other)));
            match (fitting.next(), fitting.next()) {
                (Some(known), None) => known.push(sender),
                _ => apart.push(vec![sender]),
            }
        }
        let has_twin = apart.len() > 1;
        people.extend(apart.into_iter().map(|senders| Person { senders, has_twin, has_sure_name: false }));
    }
    // What stands beside several students' numbers is the name of the work.
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for person in &people {
        *uses.entry(&person.senders[0].name).or_default() += 1;
    }
    for person in &mut people {
        let name = person.name();
        person.has_sure_name =
            person.layout() != Layout::Plain || (label::is_full_korean_name(name) && uses[name] == 1);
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
                differ && (are_names || (self.is_bundle && other.is_bundle) || label::is_date(number))
            }
            (Layout::Pattern | Layout::Gradescope | Layout::Moodle, _) => differ,
            _ => false,
        }
    }

    /// What a platform's sheet or the teacher may call the student.
    fn ids(&self) -> impl Iterator<Item = &str> {
        [Some(&self.id), self.number.as_ref(), self.email.as_ref()].into_iter().flatten().map(String::as_str)
    }
}

impl Person<'_> {
    fn layout(&self) -> Layout {
        self.senders[0].layout
    }

    fn name(&self) -> &str {
        &self.senders[0].name
    }

    /// The folder's name or the platform's id; the bare number where folders differ.
    fn id(&self, is_taken: impl Fn(&str) -> bool) -> String {
        let first = self.senders[0];
        let mut bundles = self.senders.iter().filter(|sender| sender.is_bundle).map(|sender| &sender.id);
        let folder = bundles.next().filter(|id| bundles.all(|other| other == *id));
        let id = folder.or(first.number.as_ref()).unwrap_or(&first.id);
        match (self.has_twin || is_taken(id), first.section.as_str()) {
            (true, _) if !id.contains(self.name()) => format!("{id}_{}", self.name()),
            (true, section) if !section.is_empty() => format!("{section}/{id}"),
            _ => id.clone(),
        }
    }

    fn look_up<'r>(&self, roster: &'r Roster) -> Found<'r> {
        let first = self.senders[0];
        if first.layout == Layout::Brightspace {
            return roster.find_by_full_name(self.name());
        }
        let mut ids: Vec<&str> = self.senders.iter().flat_map(|sender| sender.ids()).collect();
        ids.extend(
            self.senders
                .iter()
                .flat_map(|sender| label::student_numbers(&sender.typed))
                .filter(|it| !label::is_date(it)),
        );
        let typed =
            if first.id.contains(self.name()) { first.id.clone() } else { format!("{} {}", first.id, self.name()) };
        let found = roster.find(&match first.layout {
            Layout::Canvas | Layout::Moodle => Clues { ids: &[], platform_id: Some(&first.id), label: self.name() },
            Layout::Plain => Clues { ids: &ids, platform_id: None, label: &typed },
            _ => Clues { ids: &ids, platform_id: None, label: self.name() },
        });
        let is_checked = matches!(first.layout, Layout::Canvas | Layout::Moodle);
        if self.has_sure_name && !is_checked { found.checked_against(self.name()) } else { found }
    }

    /// Those whose number is one slip of the finger away from this person's, unless the name rules them out.
    fn with_similar_number<'r>(&self, roster: &'r Roster) -> Vec<&'r Entry> {
        let Some(number) = &self.senders[0].number else { return Vec::new() };
        let is_near = |entry: &&Entry| strsim::osa_distance(number, &entry.id) == 1;
        let is_possible = |entry: &&Entry| !self.has_sure_name || !entry.cannot_be_named(self.name());
        roster.entries.iter().filter(is_near).filter(is_possible).collect()
    }

    fn contradicts(&self, entry: &Entry) -> bool {
        self.has_twin && !self.name().is_empty() && text::fold(self.name()) != text::fold(&entry.name)
    }

    /// Whether two people of one name are told apart by their download.
    fn differs_from(&self, other: &Self) -> bool {
        let (a, b) = (self.senders[0], other.senders[0]);
        match a.layout {
            _ if a.layout != b.layout => false,
            Layout::Plain => a.section != b.section || a.number.is_some() || (a.is_bundle && b.is_bundle),
            _ => true,
        }
    }
}
