//! Telling a download's layout, and cutting it into deliveries.
//!
//! The search goes down through wrappers and through folders for sections or problems, and stops at
//! the first level that holds students. Nothing below that level is read as a student, so nobody
//! can hand in work as somebody else.

use std::collections::HashSet;

use super::catalog::Catalog;
use super::delivery::{Delivery, Item, Sender};
use super::label::{self, Label};
use super::platform::{self, GRADESCOPE_METADATA, PlatformName};
use super::platform_level::{self, RECEIPT, read_metadata};
use super::tree::{Leaf, Node};
use crate::class::results::{Layout, Warning};
use crate::class::roster::{Identifiers, Roster, RosterMatch};
use crate::files::words;
use crate::model::Result;

/// Folders that projects and repositories have, and classes do not.
const PROJECT_FOLDERS: &[&str] = &[
    "include",
    "lib",
    "bin",
    "out",
    "build",
    "test",
    "tests",
    "java",
    "python",
    "cpp",
    "bronze",
    "silver",
    "gold",
    "platinum",
    "diamond",
    "프로그래머스",
];

/// Walks down a download to the level that holds students, and collects their deliveries.
pub struct LayoutSplitter<'a> {
    pub catalog: &'a Catalog,
    pub roster: Option<&'a Roster>,
    pub is_source: &'a dyn Fn(&str) -> bool,
    pub deliveries: Vec<Delivery>,
    pub warnings: Vec<Warning>,
}

/// How many students a level seems to hold.
#[derive(Clone, Copy, Default)]
struct StudentCount {
    /// Named by a platform or on the roster.
    known: usize,
    /// Those, and those with a student number.
    numbered: usize,
    folders: usize,
    files: usize,
}

impl LayoutSplitter<'_> {
    /// Cuts the level `nodes`, which lies within the folders called `surroundings`.
    pub fn cut(&mut self, nodes: &[Node], surroundings: &[String], section: &str) -> Result<()> {
        let parent = surroundings.last().map_or("", String::as_str);
        let readings = self.platform_names(nodes);
        let descends =
            readings.iter().all(Option::is_none) && self.count_below(nodes, parent).is_some();
        let mut by_hand = nodes
            .iter()
            .zip(&readings)
            .filter(|(_, reading)| reading.is_none())
            .map(|(node, _)| node);
        // Where a folder may be a student's, so may its like, whatever they hold.
        let may_have_groups = by_hand.all(|node| {
            let has_work = node
                .children()
                .is_some_and(|children| children.iter().any(|child| !child.is_noise()));
            node.is_noise() || !has_work || self.is_student(node) || self.is_group(node)
        });
        let bundles = nodes
            .iter()
            .filter(|node| node.is_bundle() && !node.is_noise())
            .count();
        let programs = nodes
            .iter()
            .filter(|node| !node.is_bundle() && (self.is_source)(&node.name))
            .count();
        let is_platform = readings.iter().any(Option::is_some);
        let is_brightspace = readings
            .iter()
            .flatten()
            .any(|name| name.layout == Layout::Brightspace);
        let metadata = nodes
            .iter()
            .find(|node| node.name == GRADESCOPE_METADATA)
            .map(read_metadata)
            .transpose()?;
        for (node, reading) in nodes.iter().zip(readings) {
            let mut delivery = match (reading, node.children()) {
                (Some(name), _) => platform_level::delivery(node, &name, metadata.as_ref()),
                (None, Some(children)) if descends || (may_have_groups && self.is_group(node)) => {
                    let is_section = bundles > 1 && !self.catalog.is_only_a_problem(node.stem());
                    let inner = [surroundings, &[node.stem().to_owned()]].concat();
                    self.cut(
                        children,
                        &inner,
                        if is_section { node.stem() } else { section },
                    )?;
                    continue;
                }
                _ => self.by_hand(
                    node,
                    section,
                    is_platform || (bundles > programs && !descends),
                ),
            };
            if node.name == GRADESCOPE_METADATA || (is_brightspace && node.name == "index.html") {
                delivery
                    .items
                    .iter_mut()
                    .for_each(|item| item.leaf = Leaf::noise(RECEIPT));
            }
            delivery
                .surroundings
                .splice(..0, surroundings.iter().cloned());
            self.deliveries.push(delivery);
        }
        Ok(())
    }

    fn is_student(&self, node: &Node) -> bool {
        let label = self.label(node);
        label.has_sure_number() || self.is_on_roster(&label)
    }

    /// Whether a folder by itself shows that it holds students, as a section or a platform's
    /// download does.
    fn is_group(&self, node: &Node) -> bool {
        /// Shorter numbers may be those of problems.
        const PLAINLY_A_STUDENTS: usize = 7;
        let Some(children) = node
            .children()
            .filter(|_| !node.is_noise() && !self.is_student(node))
        else {
            return false;
        };
        let on_platform = self
            .platform_names(children)
            .into_iter()
            .flatten()
            .map(|name| name.id.to_owned());
        let labels = children
            .iter()
            .map(|child| self.label(child))
            .filter(Label::has_sure_number);
        let numbers = labels
            .filter_map(|label| label.number)
            .filter(|number| number.len() >= PLAINLY_A_STUDENTS);
        on_platform.chain(numbers).collect::<HashSet<_>>().len()
            > usize::from(!is_section(node.stem()))
    }

    fn by_hand(&mut self, node: &Node, section: &str, files_are_rare: bool) -> Delivery {
        let label = self.label(node);
        let name = match node.is_bundle() {
            true => label.rest.clone(),
            false if label.rest.is_empty() => String::new(),
            false => format!("{}{}", label.rest, &node.name[node.stem().len()..]),
        };
        let names_problem = || !self.catalog.mentions(node.stem()).is_empty();
        let is_plain = node.is_bundle()
            || ((self.is_source)(&node.name) && (!files_are_rare || names_problem()));
        let sender = Sender {
            is_doubtful: !is_plain && !self.is_student(node),
            id: label.text,
            name: label.name,
            number: label.number,
            typed: node.stem().to_owned(),
            section: section.to_owned(),
            is_bundle: node.is_bundle(),
            ..Sender::default()
        };
        let own_numbers = 1 + usize::from(self.is_student(node));
        if node
            .children()
            .is_some_and(|children| self.count(children, "").numbered > own_numbers)
        {
            let advice = "all were taken as one student's; if they are not, describe the layout with --pattern";
            self.warnings.push(Warning::general(format!(
                "{} holds the numbers of several students: {advice}",
                node.path
            )));
        }
        let senders = if sender.id.is_empty() {
            Vec::new()
        } else {
            vec![sender]
        };
        Delivery {
            senders,
            items: Item::all_of(node, &name),
            ..Delivery::default()
        }
    }

    fn label(&self, node: &Node) -> Label {
        match node.is_bundle() {
            _ if node.is_noise() || node.name.contains('/') => Label::default(),
            true => label::of_bundle(node.stem(), self.catalog),
            false => label::of_file(node.stem(), self.catalog),
        }
    }

    fn is_on_roster(&self, label: &Label) -> bool {
        let identifiers = Identifiers {
            ids: &[&label.text],
            platform_id: None,
            label: &label.text,
        };
        !label.text.is_empty()
            && self
                .roster
                .is_some_and(|roster| roster.find(&identifiers) != RosterMatch::Nobody)
    }

    fn platform_names<'n>(&self, nodes: &'n [Node]) -> Vec<Option<PlatformName<'n>>> {
        platform_level::names(nodes, self.catalog, self.is_source)
    }

    fn count(&self, nodes: &[Node], parent: &str) -> StudentCount {
        let on_platform: HashSet<&str> = self
            .platform_names(nodes)
            .iter()
            .flatten()
            .map(|name| name.id)
            .collect();
        if !on_platform.is_empty() {
            return StudentCount {
                known: on_platform.len(),
                numbered: on_platform.len(),
                ..StudentCount::default()
            };
        }
        if let Some(count) = self.count_below(nodes, parent) {
            return count;
        }
        let (mut count, mut seen, mut is_project) =
            (StudentCount::default(), HashSet::new(), false);
        for node in nodes
            .iter()
            .filter(|node| node.is_bundle() || (self.is_source)(&node.name))
        {
            let label = self.label(node);
            let is_part = words::is_generic(&label.text)
                || self.catalog.is_only_a_problem(node.stem())
                || PROJECT_FOLDERS.contains(&label.text.to_lowercase().as_str());
            is_project |= is_part && !node.is_noise();
            if !is_part && seen.insert(label.number.clone().unwrap_or_else(|| label.text.clone())) {
                let is_known = self.is_on_roster(&label);
                count.known += usize::from(is_known);
                count.numbered += usize::from(is_known || label.number.is_some());
                *(if node.is_bundle() {
                    &mut count.folders
                } else {
                    &mut count.files
                }) += 1;
            }
        }
        if is_project && count.folders < 3 {
            StudentCount {
                folders: 0,
                files: 0,
                ..count
            }
        } else {
            count
        }
    }

    /// The students one level further down, if every folder of `nodes` holds students instead of
    /// being one.
    fn count_below(&self, nodes: &[Node], parent: &str) -> Option<StudentCount> {
        let is_student_file = |node: &Node| {
            let label = self.label(node);
            (self.is_source)(&node.name)
                && (label.number.is_some() || !self.catalog.mentions(node.stem()).is_empty())
                && !label.text.is_empty()
        };
        let folders: Vec<&Node> = nodes
            .iter()
            .filter(|node| node.is_bundle() && !node.is_noise())
            .collect();
        let alone = folders.len() == 1
            && !nodes
                .iter()
                .any(|node| !node.is_bundle() && is_student_file(node));
        let (mut total, mut is_proven) = (StudentCount::default(), false);
        for folder in folders {
            let (name, is_student) = (folder.stem(), self.is_student(folder));
            if is_student && !alone {
                return None;
            }
            let count = self.count(folder.children()?, name);
            let people = count.numbered.max(count.folders + count.files);
            let is_problem = self.catalog.is_only_a_problem(name);
            let is_heading =
                is_problem || is_section(name) || words::is_generic(name) || name == parent;
            let holds_students = match (is_student, alone) {
                (true, _) => count.numbered > 1,
                (_, true) if is_heading => people > 0,
                (_, true) => {
                    count.known > 1
                        || count.numbered > 1
                        || count.folders > 1
                        || count.files > 2
                        || is_download(folder)
                }
                _ => {
                    count.numbered > 0
                        || (is_problem && people > 0)
                        || (is_section(name) && people > 1)
                }
            };
            if !holds_students && folder.children()?.iter().any(|child| !child.is_noise()) {
                return None;
            }
            is_proven |= holds_students
                && (alone || is_problem || count.known > 1 || (is_heading && people > 1));
            total = StudentCount {
                known: total.known.max(count.known),
                numbered: total.numbered.max(count.numbered),
                folders: total.folders.max(count.folders),
                files: total.files.max(count.files),
            };
        }
        is_proven.then_some(total)
    }
}

/// Whether a folder holds a name that only a platform makes, or a student's folder with a number.
fn is_download(folder: &Node) -> bool {
    folder.children().unwrap_or_default().iter().any(|child| {
        match platform::parse_name(&child.name) {
            Some(name) => {
                name.layout != Layout::Canvas || name.upload.is_some_and(|upload| upload > 99)
            }
            None => {
                child.is_bundle()
                    && label::of_bundle(child.stem(), &Catalog::default())
                        .number
                        .is_some_and(|it| !label::is_date(&it))
            }
        }
    })
}

fn is_section(name: &str) -> bool {
    words::words(name)
        .iter()
        .any(|word| ["section", "sec", "class", "분반", "반"].contains(&word.text.as_str()))
}
