//! Reads the level of a download that a platform wrote. One name can often be read in several
//! ways, and the other names of the level settle which is right.

use std::collections::HashMap;

use super::catalog::Catalog;
use super::delivery::{Delivery, Item, Sender, Stamp};
use super::platform::{self, GRADESCOPE_METADATA, PlatformName};
use super::tree::{Content, Leaf, Node};
use super::{label, noise};
use crate::class::results::Layout;
use crate::model::{Error, Result, Size, text};

const METADATA_LIMIT: Size = Size::mib(256);
const TEXT_BOX: &str =
    "holds what was typed into Blackboard's text box; to grade that, save it as a source file";
pub const RECEIPT: &str = "a platform's record of the submission";

/// The platform's reading of each node, where the level as a whole bears it out.
pub fn names<'n>(
    nodes: &'n [Node],
    catalog: &Catalog,
    is_source: &dyn Fn(&str) -> bool,
) -> Vec<Option<PlatformName<'n>>> {
    let read =
        |node: &'n Node| platform::parse_name(&node.name).filter(|_| !node.name.starts_with("._"));
    let mut readings: Vec<_> = nodes.iter().map(read).collect();
    settle_canvas_ids(nodes, &mut readings, catalog);
    settle_blackboard_ids(nodes, &mut readings);
    let is_other = |node: &Node| !node.is_noise() && (node.is_bundle() || is_source(&node.name));
    let others = nodes
        .iter()
        .zip(&readings)
        .filter(|(node, reading)| reading.is_none() && is_other(node))
        .count();
    let canvas: Vec<_> = readings
        .iter()
        .flatten()
        .filter(|name| name.layout == Layout::Canvas)
        .collect();
    let is_canvas = canvas.len() > others && is_consistent(&canvas, catalog);
    let is_gradescope = nodes.iter().any(|node| node.name == GRADESCOPE_METADATA);
    let holds = |name: &PlatformName| match name.layout {
        Layout::Canvas => is_canvas,
        Layout::Gradescope => is_gradescope,
        _ => true,
    };
    readings
        .into_iter()
        .map(|reading| reading.filter(holds))
        .collect()
}

/// Names that people type can look like Canvas's by chance. Canvas gives each upload and each user
/// one number.
fn is_consistent(names: &[&PlatformName], catalog: &Catalog) -> bool {
    let (mut uploaders, mut users) = (HashMap::new(), HashMap::new());
    let names_problem = |name: &&&PlatformName| {
        [name.id.to_owned(), name.upload.unwrap_or(0).to_string()]
            .iter()
            .any(|it| it.len() > 2 && !catalog.mentions(it).is_empty())
    };
    let is_pair = |name: &&PlatformName| {
        label::are_classmates(name.id, &name.upload.unwrap_or(0).to_string())
    };
    names.iter().filter(names_problem).count() * 2 <= names.len()
        && !names.iter().all(is_pair)
        && names.iter().all(|name| {
            *users.entry(name.id).or_insert(name.name) == name.name
                && name
                    .upload
                    .is_none_or(|upload| *uploaders.entry(upload).or_insert(name.id) == name.id)
        })
}

/// Where three numbers stand in a row, picks the two that are most like the ids of the download's
/// other files.
fn settle_canvas_ids<'n>(
    nodes: &'n [Node],
    readings: &mut [Option<PlatformName<'n>>],
    catalog: &Catalog,
) {
    let sizes = |name: &PlatformName| {
        [
            name.id.parse().unwrap_or(1.0),
            name.upload.unwrap_or(1) as f64,
        ]
        .map(f64::ln)
    };
    let canvas = nodes
        .iter()
        .zip(readings)
        .filter_map(|(node, reading)| Some((&node.name, reading.as_mut()?)));
    let canvas = canvas.filter(|(_, name)| name.layout == Layout::Canvas && name.upload.is_some());
    let (unsure, sure): (Vec<_>, Vec<_>) =
        canvas.partition(|(whole, name)| platform::canvas_shifted(whole, name).is_some());
    let usual = [0, 1].map(|which| {
        sure.iter().map(|(_, name)| sizes(name)[which]).sum::<f64>() / sure.len() as f64
    });
    for (whole, name) in unsure {
        let oddness = |name: &PlatformName| match sizes(name) {
            [id, upload] if sure.is_empty() => f64::from(u8::from(id > upload)),
            [id, upload] => (id - usual[0]).abs() + (upload - usual[1]).abs(),
        };
        let shifted = |name: &PlatformName<'n>| {
            platform::canvas_shifted(whole, name).filter(|it| {
                catalog
                    .mentions(&it.upload.unwrap_or(0).to_string())
                    .is_empty()
            })
        };
        let best = std::iter::successors(Some(name.clone()), shifted)
            .min_by(|a, b| oddness(a).total_cmp(&oddness(b)));
        *name = best.unwrap_or_else(|| name.clone());
    }
}

/// A user name may hold `_`, as the title may. A receipt says where its own begins; else the title
/// is what all share.
fn settle_blackboard_ids<'n>(nodes: &'n [Node], readings: &mut [Option<PlatformName<'n>>]) {
    let head =
        |node: &'n Node, name: &PlatformName| &node.name[..name.title.len() + 1 + name.id.len()];
    let mut cuts = HashMap::new();
    for (node, reading) in nodes.iter().zip(readings.iter()) {
        if let Some(name) = reading
            .as_ref()
            .filter(|it| it.layout == Layout::Blackboard && it.file.is_empty())
        {
            let (head, receipt) = (
                head(node, name),
                node.text(Size::mib(1)).unwrap_or_default(),
            );
            let title = platform::blackboard_receipt(&receipt)
                .and_then(|(_, user)| head.strip_suffix(user));
            if let Some(title) = title.and_then(|title| title.strip_suffix('_')) {
                cuts.insert(head, (title, &head[title.len() + 1..]));
            }
        }
    }
    let titles = readings
        .iter()
        .flatten()
        .filter(|name| name.layout == Layout::Blackboard)
        .map(|name| name.title);
    let shared = titles.reduce(|shared, title| {
        let alike = shared
            .split('_')
            .zip(title.split('_'))
            .take_while(|(a, b)| a == b)
            .map(|(word, _)| word.len() + 1);
        &shared[..alike.sum::<usize>().saturating_sub(1)]
    });
    for (node, reading) in nodes.iter().zip(readings) {
        let Some(name) = reading
            .as_mut()
            .filter(|it| it.layout == Layout::Blackboard)
        else {
            continue;
        };
        let head = head(node, name);
        let by_others = shared
            .filter(|title| !title.is_empty())
            .map(|title| (title, &head[title.len() + 1..]));
        (name.title, name.id) = cuts
            .get(head)
            .copied()
            .or(by_others)
            .unwrap_or((name.title, name.id));
    }
}

/// Gradescope's list of who handed in, by folder.
pub type Metadata = std::collections::BTreeMap<String, platform::GradescopeEntry>;

pub fn read_metadata(node: &Node) -> Result<Metadata> {
    let text = node
        .text(METADATA_LIMIT)
        .ok_or_else(|| "it cannot be opened".to_owned());
    text.and_then(|text| platform::gradescope_metadata(&text))
        .map_err(|cause| {
            Error::input(format!(
                "cannot read Gradescope's list of students: {cause}"
            ))
            .at(&node.path)
            .help("export it again")
        })
}

pub fn delivery(node: &Node, read: &PlatformName, metadata: Option<&Metadata>) -> Delivery {
    let sender = Sender {
        layout: read.layout,
        id: read.id.into(),
        name: read.name.into(),
        ..Sender::default()
    };
    let is_canvas = read.layout == Layout::Canvas;
    let file = if is_canvas {
        platform::without_canvas_suffix(read.file)
    } else {
        read.file.to_owned()
    };
    let mut delivery = Delivery {
        senders: vec![sender.clone()],
        stamp: Stamp {
            time: read.time,
            late: read.late,
            upload: read.upload,
        },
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
            item.leaf = if has_text {
                Leaf::Unreadable(TEXT_BOX.into())
            } else {
                Leaf::noise(RECEIPT)
            };
            delivery.senders[0].name = platform::blackboard_receipt(&receipt)
                .map_or("", |(name, _)| name)
                .to_owned();
        }
    }
    if let Some(entry) = metadata
        .and_then(|metadata| metadata.get(read.id))
        .filter(|it| !it.submitters.is_empty())
    {
        delivery.stamp.time = entry.created_at.as_ref().and_then(|time| time.parse().ok());
        let given = |field: &Option<String>| {
            field
                .as_deref()
                .map(str::trim)
                .filter(|it| !it.is_empty())
                .map(text::nfc)
        };
        let senders = entry
            .submitters
            .iter()
            .enumerate()
            .map(|(index, submitter)| Sender {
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
