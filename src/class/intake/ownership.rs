//! Whose each delivery is: as the download says, unless the teacher has said otherwise.

use std::collections::HashSet;

use super::delivery::Delivery;
use super::download::Download;
use super::identity::Register;
use super::rules::Rules;
use super::sections;
use crate::class::results::{Student, Warning};
use crate::class::students;
use crate::model::Result;

/// The students behind some downloads, and the deliveries of each.
pub struct Ownership {
    pub(super) register: Register,
    pub(super) parts: Vec<Part>,
}

/// A delivery with one of its owners.
pub(super) struct Part {
    /// The index of its download.
    pub download: usize,
    /// An index into the register's students; `None` if it is nobody's.
    pub student: Option<usize>,
    pub delivery: Delivery,
}

impl Ownership {
    pub fn new(downloads: &[Download], rules: &Rules) -> Result<Self> {
        let mut sent: Vec<(usize, Delivery)> = Vec::new();
        let mut pinned: Vec<(usize, usize, Delivery)> = Vec::new();
        for (index, download) in downloads.iter().enumerate() {
            for mut delivery in download.deliveries.iter().cloned() {
                let had_items = !delivery.items.is_empty();
                for item in std::mem::take(&mut delivery.items) {
                    // A path in the corrections is meant for the class's download, not for what
                    // --as-student added.
                    match rules
                        .corrections
                        .owner(&item.path)
                        .filter(|_| download.by_hand.is_none())
                    {
                        Some(row) => {
                            let (stamp, surroundings) =
                                (delivery.stamp, delivery.surroundings.clone());
                            let single = Delivery {
                                senders: Vec::new(),
                                stamp,
                                surroundings,
                                items: vec![item],
                            };
                            pinned.push((index, row, single));
                        }
                        None => delivery.items.push(item),
                    }
                }
                if !had_items || !delivery.items.is_empty() {
                    sent.push((index, delivery));
                }
            }
        }
        let (register, owners) = sections::register(downloads, &sent, rules);
        let mut ownership = Self {
            register,
            parts: Vec::new(),
        };
        let has_roster = rules.rosters.all.is_some();
        ownership.admit(rules.known);
        for ((download, delivery), owners) in sent.into_iter().zip(owners) {
            let owners = match &downloads[download].by_hand {
                Some(typed) => vec![Some(ownership.find_or_add(typed, has_roster)?)],
                None => owners,
            };
            let part = |student| Part {
                download,
                student,
                delivery: delivery.clone(),
            };
            ownership.parts.extend(owners.into_iter().map(part));
        }
        for (download, row, delivery) in pinned {
            let student = match rules.corrections.student(row, ownership.students()) {
                Err(_)
                    if !has_roster
                        && rules.corrections.is_new_student(row, ownership.students()) =>
                {
                    ownership.find_or_add(rules.corrections.typed_student(row), false)?
                }
                found => found?,
            };
            ownership.parts.push(Part {
                download,
                student: Some(student),
                delivery,
            });
        }
        Ok(ownership)
    }

    pub fn students(&self) -> &[Student] {
        &self.register.students
    }

    /// The paths in one download that have an owner who `is_meant`: a student's index, or `None`
    /// for nobody.
    pub fn paths(
        &self,
        download: usize,
        is_meant: impl Fn(Option<usize>) -> bool,
    ) -> HashSet<&str> {
        let parts = self
            .parts
            .iter()
            .filter(|part| part.download == download && is_meant(part.student));
        parts
            .flat_map(|part| &part.delivery.items)
            .map(|item| item.path.as_str())
            .collect()
    }

    /// The students of whom a download before this one holds a file.
    pub fn with_files_before(&self, download: usize) -> HashSet<usize> {
        let has_file = |part: &&Part| part.delivery.items.iter().any(|item| item.hash.is_some());
        let earlier = self.parts.iter().filter(|part| part.download < download);
        earlier
            .filter(has_file)
            .filter_map(|part| part.student)
            .collect()
    }

    /// Adds the students who were graded earlier. One who now has another id stays known by the old
    /// one too.
    fn admit(&mut self, known: &[Student]) {
        let successors = students::successors(known, self.students());
        for earlier in known {
            let Some(&index) = successors.get(&earlier.id) else {
                self.register.add(earlier.clone());
                continue;
            };
            let student = &mut self.register.students[index];
            student.also_known_as(earlier);
            student.on_roster = student.on_roster.or(earlier.on_roster);
        }
    }

    fn find_or_add(&mut self, typed: &str, has_roster: bool) -> Result<usize> {
        if !students::called(self.students(), typed).is_empty() {
            return students::find(self.students(), typed);
        }
        if has_roster {
            let warning = "not on the roster, so graded apart; if the id is mistyped, remove it with --withdraw";
            self.register.warnings.push(Warning::about(typed, warning));
        }
        let on_roster = has_roster.then_some(false);
        Ok(self.register.add(Student {
            id: typed.to_owned(),
            on_roster,
            ..Student::default()
        }))
    }
}
