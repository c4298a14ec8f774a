//! Telling a download's layout, and cutting it into deliveries.
//!
//! The search goes down through wrappers and through folders for sections or problems, and stops at the first level
//! that holds students. Nothing below that level is read as a student, so nobody can hand in work as somebody else.

use std::collections::{HashMap, HashSet};

use super::catalog::Catalog;
use super::delivery::{Delivery, Item, Sender, Stamp};
use super::label::{self, Label};
use super::noise;
use super::platform::{self, GRADESCOPE_METADATA, PlatformName};
use super::tree::{Content, Leaf, Node};
use crate::class::results::{Layout, Warning};
use crate::class::roster::{Clues, Found, Roster};
use crate::files::words;
use crate::model::{Error, Result, Size};

const METADATA_LIMIT: Size = Size::mib(256);
const TEXT_BOX: &str = "holds what was typed into Blackboard's text box; to grade that, save it as a source file";
const RECEIPT: &str = "a platform's record of the submission";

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

pub struct Cutter<'a> {
    pub catalog: &'a Catalog,
    pub roster: Option<&'a Roster>,
    pub is_source: &'a dyn Fn(&str) -> bool,
    pub deliveries: Vec<Delivery>,
    pub warnings: Vec<Warning>,
}

/// How many students a level seems to hold.
#[derive(Clone, Copy, Default)]
struct Crowd {
    /// Named by a platform or on the roster.
    known: usize,
    /// Those, and those with a student number.
    numbered: usize,
    folders: usize,
    files: usize,
}

impl Cutter<'_> {
    /// Cuts the level `nodes`, which lies within the folders called `surroundings`.
    pub fn cut(&mut self, nodes: &[Node], surroundings: &[String], section: &str) -> Result<()> {
        let parent = surroundings.last().map_or("", String::as_str);
        let readings = self.platform_names(nodes);
        let descends = readings.iter().all(Option::is_none) && self.crowd_below(nodes, parent).is_some();
        let mut by_hand = nodes.iter().zip(&readings).filter(|(_, reading)| reading.is_none()).map(|(node, _)| node);
        // Where a folder may be a student's, so may its like, whatever they hold.
        let may_have_groups = by_hand.all(|node| {
            let has_work = node.children().is_some_and(|children| children.iter().any(|child| !child.is_noise()));
            node.is_noise() || !has_work || self.is_student(node) || self.is_group(node)
        });
        let bundles = nodes.iter().filter(|node| node.is_bundle() && !node.is_noise()).count();
        let programs = nodes.iter().filter(|node| !node.is_bundle() && (self.is_source)(&node.name)).count();
        let is_platform = readings.iter().any(Option::is_some);
        let is_brightspace = readings.iter().flatten().any(|name| name.layout == Layout::Brightspace);
        let metadata = nodes.iter().find(|node| node.name == GRADESCOPE_METADATA).map(read_metadata).transpose()?;
        for (node, reading) in nodes.iter().zip(readings) {
            let mut delivery = match (reading, node.children()) {
                (Some(name), _) => from_platform(node, &name, metadata.as_ref()),
                (None, Some(children)) if descends || (may_have_groups && self.is_group(node)) => {
                    let is_section = bundles > 1 && !self.catalog.is_only_a_problem(node.stem());
                    let inner = [surroundings, &[node.stem().to_owned()]].concat();
                    self.cut(children, &inner, if is_section { node.stem() } else { section })?;
                    continue;
                }
                _ => self.by_hand(node, section, is_platform || (bundles > programs && !descends)),
            };
            if node.name == GRADESCOPE_METADATA || (is_brightspace && node.name == "index.html") {
                delivery.items.iter_mut().for_each(|item| item.leaf = Leaf::noise(RECEIPT));
            }
            delivery.surroundings.splice(..0, surroundings.iter().cloned());
            self.deliveries.push(delivery);
        }
        Ok(())
    }

    fn is_student(&self, node: &Node) -> bool {
        let label = self.label(node);
        label.has_sure_number() || self.is_on_roster(&label)
    }

    /// Whether a folder by itself shows that it holds students, as a section or a platform's download does.
    fn is_group(&self, node: &Node) -> bool {
        /// Shorter numbers may be those of problems.
        const PLAINLY_A_STUDENTS: usize = 7;
        let Some(children) = node.children().filter(|_| !node.is_noise() && !self.is_student(node)) else {
            return false;
        };
        let on_platform = self.platform_names(children).into_iter().flatten().map(|name| name.id.to_owned());
        let labels = children.iter().map(|child| self.label(child)).filter(Label::has_sure_number);
        let numbers = labels.filter_map(|label| label.number).filter(|number| number.len() >= PLAINLY_A_STUDENTS);
        on_platform.chain(numbers).collect::<HashSet<_>>().len() > usize::from(!is_section(node.stem()))
    }

    fn by_hand(&mut self, node: &Node, section: &str, files_are_rare: bool) -> Delivery {
        let label = self.label(node);
        let name = match node.is_bundle() {
            true => label.rest.clone(),
            false if label.rest.is_empty() => String::new(),
            false => format!("{}{}", label.rest, &node.name[node.stem().len()..]),
        };
        let names_problem = || !self.catalog.mentions(node.stem()).is_empty();
        let is_plain = node.is_bundle() || ((self.is_source)(&node.name) && (!files_are_rare || names_problem()));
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
        if node
            .children()
            .is_some_and(|children| self.crowd(children, "").numbered > 1 + usize::from(self.is_student(node)))
        {
            let advice = "all were taken as one student's; if they are not, describe the layout with --pattern";
            self.warnings
                .push(Warning::general(format!("{} holds the numbers of several students: {advice}", node.path)));
        }
        let senders = if sender.id.is_empty() { Vec::new() } else { vec![sender] };
        Delivery { senders, items: Item::all_of(node, &name), ..Delivery::default() }
    }

    fn label(&self, node: &Node) -> Label {
        match node.is_bundle() {
            _ if node.is_noise() || node.name.contains('/') => Label::default(),
            true => label::of_bundle(node.stem(), self.catalog),
            false => label::of_file(node.stem(), self.catalog),
        }
    }

    fn is_on_roster(&self, label: &Label) -> bool {
        let clues = Clues { ids: &[&label.text], platform_id: None, label: &label.text };
        !label.text.is_empty() && self.roster.is_some_and(|roster| roster.find(&clues) != Found::Nobody)
    }

    /// The platform's reading of each node, where the level as a whole bears it out.
    fn platform_names<'n>(&self, nodes: &'n [Node]) -> Vec<Option<PlatformName<'n>>> {
        let read = |node: &'n Node| platform::parse_name(&node.name).filter(|_| !node.name.starts_with("._"));
        let mut readings: Vec<_> = nodes.iter().map(read).collect();
        settle_canvas_ids(nodes, &mut readings, self.catalog);
        settle_blackboard_ids(nodes, &mut readings);
        let is_other = |node: &Node| !node.is_noise() && (node.is_bundle() || (self.is_source)(&node.name));
        let others = nodes.iter().zip(&readings).filter(|(node, reading)| reading.is_none() && is_other(node)).count();
        let canvas: Vec<_> = readings.iter().flatten().filter(|name| name.layout == Layout::Canvas).collect();
        let is_canvas = canvas.len() > others && is_consistent(&canvas, self.catalog);
        let is_gradescope = nodes.iter().any(|node| node.name == GRADESCOPE_METADATA);
        let holds = |name: &PlatformName| match name.layout {
            Layout::Canvas => is_canvas,
            Layout::Gradescope => is_gradescope,
            _ => true,
        };
        readings.into_iter().map(|reading| reading.filter(holds)).collect()
    }

    fn crowd(&self, nodes: &[Node], parent: &str) -> Crowd {
        let on_platform: HashSet<&str> = self.platform_names(nodes).iter().flatten().map(|name| name.id).collect();
        if !on_platform.is_empty() {
            return Crowd { known: on_platform.len(), numbered: on_platform.len(), ..Crowd::default() };
        }
        if let Some(crowd) = self.crowd_below(nodes, parent) {
            return crowd;
        }
        let (mut crowd, mut seen, mut is_project) = (Crowd::default(), HashSet::new(), false);
        for node in nodes.iter().filter(|node| node.is_bundle() || (self.is_source)(&node.name)) {
            let label = self.label(node);
            let is_part = words::is_generic(&label.text)
                || self.catalog.is_only_a_problem(node.stem())
                || PROJECT_FOLDERS.contains(&label.text.to_lowercase().as_str());
            is_project |= is_part && !node.is_noise();
            if !is_part && seen.insert(label.number.clone().unwrap_or_else(|| label.text.clone())) {
                let is_known = self.is_on_roster(&label);
                crowd.known += usize::from(is_known);
                crowd.numbered += usize::from(is_known || label.number.is_some());
                *(if node.is_bundle() { &mut crowd.folders } else { &mut crowd.files }) += 1;
            }
        }
        if is_project && crowd.folders < 3 { Crowd { folders: 0, files: 0, ..crowd } } else { crowd }
    }

    /// The students one level further down, if every folder of `nodes` holds students instead of being one.
    fn crowd_below(&self, nodes: &[Node], parent: &str) -> Option<Crowd> {
        let is_student_file = |node: &Node| {
            let label = self.label(node);
            (self.is_source)(&node.name)
                && (label.number.is_some() || !self.catalog.mentions(node.stem()).is_empty())
                && !label.text.is_empty()
        };
        let folders: Vec<&Node> = nodes.iter().filter(|node| node.is_bundle() && !node.is_noise()).collect();
        let alone = folders.len() == 1 && !nodes.iter().any(|node| !node.is_bundle() && is_student_file(node));
        let (mut total, mut is_proven) = (Crowd::default(), false);
        for folder in folders {
            let (name, is_student) = (folder.stem(), self.is_student(folder));
            if is_student && !alone {
                return None;
            }
            let crowd = self.crowd(folder.children()?, name);
            let people = crowd.numbered.max(crowd.folders + crowd.files);
            let is_problem = self.catalog.is_only_a_problem(name);
            let is_heading = is_problem || is_section(name) || words::is_generic(name) || name == parent;
            let holds_students = match (is_student, alone) {
                (true, _) => crowd.numbered > 1,
                (_, true) if is_heading => people > 0,
                (_, true) => {
                    crowd.known > 1 || crowd.numbered > 1 || crowd.folders > 1 || crowd.files > 2 || is_download(folder)
                }
                _ => crowd.numbered > 0 || (is_problem && people > 0) || (is_section(name) && people > 1),
            };
            if !holds_students && folder.children()?.iter().any(|child| !child.is_noise()) {
                return None;
            }
            is_proven |= holds_students && (alone || is_problem || crowd.known > 1 || (is_heading && people > 1));
            total = Crowd {
                known: total.known.max(crowd.known),
                numbered: total.numbered.max(crowd.numbered),
                folders: total.folders.max(crowd.folders),
                files: total.files.max(crowd.files),
            };
        }
        is_proven.then_some(total)
    }
}

/// Whether a folder holds a name that only a platform makes, or a student's folder with a number.
fn is_download(folder: &Node) -> bool {
    folder.children().unwrap_or_default().iter().any(|child| match platform::parse_name(&child.name) {
        Some(name) => name.layout != Layout::Canvas || name.upload.is_some_and(|upload| upload > 99),
        None => {
            child.is_bundle()
                && label::of_bundle(child.stem(), &Catalog::default()).number.is_some_and(|it| !label::is_date(&it))
        }
    })
}

fn is_section(name: &str) -> bool {
    words::words(name).iter().any(|word| ["section", "sec", "class", "분반", "반"].contains(&word.text.as_str()))
}

/// Names that people type can look like Canvas's by chance. Canvas gives each upload and each user one number.
fn is_consistent(names: &[&PlatformName], catalog: &Catalog) -> bool {
    let (mut uploaders, mut users) = (HashMap::new(), HashMap::new());
    let names_problem = |name: &&&PlatformName| {
        [name.id.to_owned(), name.upload.unwrap_or(0).to_string()]
            .iter()
            .any(|it| it.len() > 2 && !catalog.mentions(it).is_empty())
    };
    let is_pair = |name: &&PlatformName| label::are_classmates(name.id, &name.upload.unwrap_or(0).to_string());
    names.iter().filter(names_problem).count() * 2 <= names.len()
        && !names.iter().all(is_pair)
        && names.iter().all(|name| {
            *users.entry(name.id).or_insert(name.name) == name.name
                && name.upload.is_none_or(|upload| *uploaders.entry(upload).or_insert(name.id) == name.id)
        })
}

/// Where three numbers stand in a row, picks the two that are most like the ids of the download's other files.
fn settle_canvas_ids<'n>(nodes: &'n [Node], readings: &mut [Option<PlatformName<'n>>], catalog: &Catalog) {
    let sizes = |name: &PlatformName| [name.id.parse().unwrap_or(1.0), name.upload.unwrap_or(1) as f64].map(f64::ln);
    let canvas = nodes.iter().zip(readings).filter_map(|(node, reading)| Some((&node.name, reading.as_mut()?)));
    let canvas = canvas.filter(|(_, name)| name.layout == Layout::Canvas && name.upload.is_some());
    let (unsure, sure): (Vec<_>, Vec<_>) =
        canvas.partition(|(whole, name)| platform::canvas_shifted(whole, name).is_some());
    let usual = [0, 1].map(|which| sure.iter().map(|(_, name)| sizes(name)[which]).sum::<f64>() / sure.len() as f64);
    for (whole, name) in unsure {
        let oddness = |name: &PlatformName| match sizes(name) {
            [id, upload] if sure.is_empty() => f64::from(u8::from(id > upload)),
            [id, upload] => (id - usual[0]).abs() + (upload - usual[1]).abs(),
        };
        let shifted = |name: &PlatformName<'n>| {
            platform::canvas_shifted(whole, name)
                .filter(|it| catalog.mentions(&it.upload.unwrap_or(0).to_string()).is_empty())
        };
        let best = std::iter::successors(Some(name.clone()), shifted).min_by(|a, b| oddness(a).total_cmp(&oddness(b)));
        *name = best.unwrap_or_else(|| name.clone());
    }
}

/// A user name may hold `_`, as the title may. A receipt says where its own begins; else the title is what all share.
fn settle_blackboard_ids<'n>(nodes: &'n [Node], readings: &mut [Option<PlatformName<'n>>]) {
    let head = |node: &'n Node, name: &PlatformName| &node.name[..name.title.len() + 1 + name.id.len()];
    let mut cuts = HashMap::new();
    for (node, reading) in nodes.iter().zip(readings.iter()) {
        if let Some(name) = reading.as_ref().filter(|it| it.layout == Layout::Blackboard && it.file.is_empty()) {
            let (head, receipt) = (head(node, name), node.text(Size::mib(1)).unwrap_or_default());
            let title = platform::blackboard_receipt(&receipt).and_then(|(_, user)| head.strip_suffix(user));
            cuts.extend(
                title.and_then(|it| it.strip_suffix('_')).map(|title| (head, (title, &head[title.len() + 1..]))),
            );
        }
    }
    let titles = readings.iter().flatten().filter(|name| name.layout == Layout::Blackboard).map(|name| name.title);
    let shared = titles.reduce(|shared, title| {
        let alike = shared.split('_').zip(title.split('_')).take_while(|(a, b)| a == b).map(|(word, _)| word.len() + 1);
        &shared[..alike.sum::<usize>().saturating_sub(1)]
    });
    for (node, reading) in nodes.iter().zip(readings) {
        let Some(name) = reading.as_mut().filter(|it| it.layout == Layout::Blackboard) else { continue };
        let head = head(node, name);
        let by_others = shared.filter(|title| !title.is_empty()).map(|title| (title, &head[title.len() + 1..]));
        (name.title, name.id) = cuts.get(head).copied().or(by_others).unwrap_or((name.title, name.id));
    }
}

type Metadata = std::collections::BTreeMap<String, platform::GradescopeEntry>;

fn read_metadata(node: &Node) -> Result<Metadata> {
    let text = node.text(METADATA_LIMIT).ok_or_else(|| "it cannot be opened".to_owned());
    text.and_then(|text| platform::gradescope_metadata(&text)).map_err(|cause| {
        Error::input(format!("cannot read Gradescope's list of students: {cause}"))
            .at(&node.path)
            .help("export it again")
    })
}

fn from_platform(node: &Node, read: &PlatformName, metadata: Option<&Metadata>) -> Delivery {
    let sender = Sender { layout: read.layout, id: read.id.into(), name: read.name.into(), ..Sender::default() };
    let is_canvas = read.layout == Layout::Canvas;
    let file = if is_canvas { platform::without_canvas_suffix(read.file) } else { read.file.to_owned() };
    let mut delivery = Delivery {
        senders: vec![sender.clone()],
        stamp: Stamp { time: read.time, late: read.late, upload: read.upload },
        surroundings: vec![read.title.to_owned()],
        items: Item::all_of(node, &file),
    };
    if let (Content::Leaf(_), [item]) = (&node.content, &mut delivery.items[..]) {
        item.uploaded_as = read.file.to_owned();
        if let Some(reason) = noise::of_file(&file, true) {
            item.leaf = Leaf::noise(reason);
        } else if read.layout == Layout::Blackboard && file.is_empty() {
            let receipt = node.text(Size::mib(1)).unwrap_or_default();
            let has_text = platform::blackboard_has_text(&receipt);
            item.leaf = if has_text { Leaf::Unreadable(TEXT_BOX.into()) } else { Leaf::noise(RECEIPT) };
            delivery.senders[0].name = platform::blackboard_receipt(&receipt).map_or("", |(name, _)| name).to_owned();
        }
    }
    if let Some(entry) = metadata.and_then(|metadata| metadata.get(read.id)).filter(|it| !it.submitters.is_empty()) {
        delivery.stamp.time = entry.created_at.as_ref().and_then(|time| time.parse().ok());
        let given = |text: &Option<String>| {
            text.as_deref().map(str::trim).filter(|it| !it.is_empty()).map(crate::model::text::nfc)
        };
        let senders = entry.submitters.iter().enumerate().map(|(index, submitter)| Sender {
            id: given(&submitter.sid)
                .or(given(&submitter.email))
                .unwrap_or_else(|| format!("{}-{}", read.id, index + 1)),
            name: given(&submitter.name).unwrap_or_default(),
            email: given(&submitter.email),
            ..sender.clone()
        });
        delivery.senders = senders.collect();
    }
    delivery
}
