//! One thing that somebody handed in: a file, folder or archive at the top of a download.

use serde::{Deserialize, Serialize};

use super::noise;
use super::tree::{Content, Leaf, Node};
use crate::class::results::Layout;
use crate::files::words;
use crate::workspace::assignment::Moment;

/// Files that were handed in together. The record stores deliveries, so a new field needs a
/// default.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Delivery {
    /// Several for a group's work; none if nothing tells whose it is.
    pub senders: Vec<Sender>,
    pub stamp: Stamp,
    /// Names around it that may tell the problem, outermost first: the download's, a wrapper's, an
    /// assignment's.
    pub surroundings: Vec<String>,
    pub items: Vec<Item>,
}

/// What a download says of who handed something in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Sender {
    pub layout: Layout,
    /// The platform's id, or what stands for the student in a name that was typed.
    pub id: String,
    pub name: String,
    pub number: Option<String>,
    pub email: Option<String>,
    /// The whole name that a person gave the file or folder, without its extension. Empty on a
    /// platform.
    pub typed: String,
    /// The folder of a course's section, within which a bare name is one student.
    pub section: String,
    /// It is a folder's or an archive's name, not a file's.
    pub is_bundle: bool,
    /// The name alone does not show that this is a student, as for a lone `notes.py` beside
    /// students' folders.
    pub is_doubtful: bool,
}

/// What a platform says of when something was handed in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stamp {
    pub time: Option<Moment>,
    pub late: bool,
    /// Grows with each upload.
    pub upload: Option<u64>,
}

/// One file of a delivery.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Item {
    /// Within the download.
    pub path: String,
    /// The names that the student gave to the folders above it, outermost first.
    pub folders: Vec<String>,
    /// The name that the student gave it.
    pub name: String,
    /// What a platform made of that name, or `name` again.
    pub uploaded_as: String,
    /// The place in time that marks such as `_old` and `(2)` in its path give it.
    pub version: i32,
    pub leaf: Leaf,
    /// Of its content, once the download has been read.
    pub hash: Option<blake3::Hash>,
    /// Grows with each run that brings the record new files.
    pub arrival: u32,
}

impl Item {
    pub fn new(path: &str, folders: Vec<String>, name: &str, leaf: Leaf) -> Self {
        let version = path
            .split('/')
            .map(|part| words::versioned(words::split_extension(part).0).1)
            .sum();
        let (path, name) = (path.to_owned(), name.to_owned());
        Self {
            path,
            folders,
            uploaded_as: name.clone(),
            name,
            version,
            leaf,
            hash: None,
            arrival: 0,
        }
    }

    pub fn is_empty_folder(&self) -> bool {
        matches!(&self.leaf, Leaf::Noise(reason) if reason == noise::EMPTY_FOLDER)
    }

    pub fn is_unreadable(&self) -> bool {
        matches!(self.leaf, Leaf::Unreadable(_))
    }

    /// Every leaf of `node`, which the student knows as `name`; a folder may have none.
    pub fn all_of(node: &Node, name: &str) -> Vec<Self> {
        let mut items = Vec::new();
        collect(node, name, &mut Vec::new(), &mut items);
        if items.iter().all(Self::is_empty_folder) {
            items.clear();
        }
        items
    }
}

fn collect(node: &Node, name: &str, folders: &mut Vec<String>, items: &mut Vec<Item>) {
    match &node.content {
        Content::Leaf(leaf) => {
            let name = if name.is_empty() { &node.name } else { name };
            items.push(Item::new(&node.path, folders.clone(), name, leaf.clone()));
        }
        Content::Folder(children) => {
            let depth = folders.len();
            folders.extend(
                (!name.is_empty())
                    .then(|| crate::files::archive::stem(name).unwrap_or(name).to_owned()),
            );
            for child in children {
                // A Makefile may write into it, so the record must know of it.
                if child.children().is_some_and(<[Node]>::is_empty) {
                    let leaf = Leaf::noise(noise::EMPTY_FOLDER);
                    items.push(Item::new(&child.path, folders.clone(), &child.name, leaf));
                }
                collect(child, &child.name, folders, items);
            }
            folders.truncate(depth);
        }
    }
}
