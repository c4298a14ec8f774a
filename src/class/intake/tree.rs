//! A download as one tree, in which an archive reads as a folder.
//!
//! Whatever goes wrong below the top becomes a leaf with its reason, so that it costs nobody else
//! anything. Only a failure of the machine stops the reading: a full disk must not look like a
//! student's broken archive.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::noise;
use crate::files::archive::{self, DEEPEST_PATH, EntryStatus, Limits, UnpackedEntry};
use crate::files::{self, RealPath};
use crate::model::{Blame, Error, PathContext, Result, Size, text};

const CLASS_ARCHIVE: Limits = Limits {
    total: Size::mib(8 << 10),
    file: Size::mib(512),
    entries: 500_000,
};
/// Shared by an archive within the download and all that is nested in it.
const STUDENT_ARCHIVE: Limits = Limits {
    total: Size::mib(128),
    file: Size::mib(64),
    entries: 50_000,
};
pub const EMPTY_ARCHIVE: &str = "the archive is empty";
const DEEPEST_NESTING: usize = 4;

/// A file, folder or archive of a download.
#[derive(Debug)]
pub struct Node {
    /// Decoded and composed.
    pub name: String,
    /// Within the download.
    pub path: String,
    pub content: Content,
}

/// What a node holds.
#[derive(Debug)]
pub enum Content {
    Folder(Vec<Node>),
    Leaf(Leaf),
}

/// What lies at one path of a download.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Leaf {
    File {
        #[serde(skip)]
        location: PathBuf,
        modified: Option<i64>,
    },
    /// A document or picture that was left in its archive.
    Packed,
    /// A file or a whole folder that needs no look, and why.
    Noise(String),
    Unreadable(String),
}

impl Leaf {
    pub fn noise(reason: &str) -> Self {
        Self::Noise(reason.to_owned())
    }

    /// Whether a file called `name` tells nothing of who handed in work. A build file alone is none.
    pub fn is_noise(&self, name: &str) -> bool {
        matches!(self, Self::Noise(_)) || files::kinds::is_build_file(name)
    }
}

impl Node {
    pub fn children(&self) -> Option<&[Node]> {
        match &self.content {
            Content::Folder(children) => Some(children),
            Content::Leaf(_) => None,
        }
    }

    pub fn is_noise(&self) -> bool {
        matches!(&self.content, Content::Leaf(leaf) if leaf.is_noise(&self.name))
    }

    /// Whether it is a folder or an archive, even one that could not be read.
    pub fn is_bundle(&self) -> bool {
        self.children().is_some()
            || archive::is_archive(&self.name)
            || unopened(&self.name).is_some()
    }

    /// The name without the extension of a file or an archive.
    pub fn stem(&self) -> &str {
        match self.children().is_some() {
            true => archive::stem(&self.name).unwrap_or(&self.name),
            false => crate::files::words::split_extension(&self.name).0,
        }
    }

    pub fn text(&self, limit: Size) -> Option<String> {
        let Content::Leaf(Leaf::File { location, .. }) = &self.content else {
            return None;
        };
        Some(
            text::unix_newlines(&text::decode(&files::read_bytes(location, limit).ok()?).0)
                .into_owned(),
        )
    }
}

/// Reads a download into a tree, and unpacks its archives on the way.
pub struct Reader<'a> {
    /// An empty folder to unpack into.
    pub scratch: &'a Path,
    /// The teacher's own files and folders, which may lie within the download.
    pub own: &'a [PathBuf],
    pub is_source: &'a dyn Fn(&str) -> bool,
    pub unpacked: usize,
}

/// How deep in archives a node lies, and what those archives may still unpack.
struct Nesting<'a> {
    depth: usize,
    budget: Option<&'a mut Limits>,
}

impl Reader<'_> {
    pub fn read(&mut self, source: &Path) -> Result<Vec<Node>> {
        let location = source.real_path().cannot("read", source)?;
        let mut nodes = if location.is_dir() {
            self.folder(&location, "", 0)?
        } else if archive::is_archive(&files::name_of(source)) && location.is_file() {
            self.unpack(source, "", &mut { CLASS_ARCHIVE })?
        } else {
            let error =
                Error::input("this is neither a folder nor a zip, 7z or tar archive").at(source);
            return Err(error.help("to judge one program, use `judge run`"));
        };
        self.expand(
            &mut nodes,
            &mut Nesting {
                depth: 0,
                budget: None,
            },
            true,
        )?;
        Ok(nodes)
    }

    fn folder(&self, folder: &Path, path: &str, depth: usize) -> Result<Vec<Node>> {
        let mut nodes = Vec::new();
        for entry in fs::read_dir(folder).cannot("read", folder)? {
            let entry = entry.cannot("read", folder)?;
            let (location, name) = (entry.path(), files::name_of(entry.file_name().as_ref()));
            if !self.own.contains(&location) {
                let content = match self.on_disk(location, path, &name, depth) {
                    Err(error) if error.blame == Blame::Input => {
                        Content::Leaf(Leaf::Unreadable(error.message.clone()))
                    }
                    content => content?,
                };
                nodes.push(Node {
                    path: join(path, &name),
                    name,
                    content,
                });
            }
        }
        nodes.sort_by(|a, b| text::natural_cmp(&a.name, &b.name));
        Ok(nodes)
    }

    fn on_disk(
        &self,
        location: PathBuf,
        parent: &str,
        name: &str,
        depth: usize,
    ) -> Result<Content> {
        let metadata = location.symlink_metadata().cannot("read", &location)?;
        let noise = match metadata.is_dir() {
            true => noise::of_folder(last_part(parent), name),
            false => noise::of_file(name, (self.is_source)(name)),
        };
        Ok(Content::Leaf(match noise {
            Some(reason) => Leaf::noise(reason),
            None if metadata.is_file() => Leaf::File {
                modified: files::modified_time(&location),
                location,
            },
            None if metadata.is_symlink() => {
                Leaf::Unreadable("a link, which is not followed".into())
            }
            None if !metadata.is_dir() => Leaf::Unreadable("not a regular file".into()),
            None if depth == DEEPEST_PATH => {
                Leaf::Unreadable(format!("it lies more than {DEEPEST_PATH} folders deep"))
            }
            None => {
                return self
                    .folder(&location, &join(parent, name), depth + 1)
                    .map(Content::Folder);
            }
        }))
    }

    /// Replaces each archive among `nodes` by what it holds. One that stands `alone` may be the
    /// whole class.
    fn expand(&mut self, nodes: &mut [Node], nesting: &mut Nesting, alone: bool) -> Result<()> {
        let alone = alone
            && nodes
                .iter()
                .filter(|node| node.is_bundle() && !node.is_noise())
                .count()
                == 1;
        let alone = alone && !nodes.iter().any(|node| (self.is_source)(&node.name));
        for node in nodes {
            let location = match &mut node.content {
                Content::Folder(children) => {
                    self.expand(children, nesting, alone)?;
                    continue;
                }
                Content::Leaf(Leaf::File { location, .. }) if is_packed(&node.name) => {
                    location.clone()
                }
                Content::Leaf(Leaf::File { .. } | Leaf::Packed)
                    if let Some(reason) = unopened(&node.name) =>
                {
                    node.content = Content::Leaf(Leaf::Unreadable(reason));
                    continue;
                }
                Content::Leaf(_) => continue,
            };
            node.content = match self.nested(&location, &node.path, nesting, alone) {
                Ok(children) if children.is_empty() => {
                    Content::Leaf(Leaf::Unreadable(EMPTY_ARCHIVE.into()))
                }
                Ok(children) => Content::Folder(children),
                Err(error) if error.blame == Blame::Input => {
                    let help = error
                        .help
                        .as_ref()
                        .map(|help| format!("; {help}"))
                        .unwrap_or_default();
                    Content::Leaf(Leaf::Unreadable(format!("{}{help}", error.message)))
                }
                Err(error) => return Err(error),
            };
            if location.starts_with(self.scratch) {
                fs::remove_file(&location)
                    .map_err(|error| Error::machine(format!("cannot clean up: {error}")))?;
            }
        }
        Ok(())
    }

    fn nested(
        &mut self,
        archive: &Path,
        path: &str,
        outer: &mut Nesting,
        alone: bool,
    ) -> Result<Vec<Node>> {
        if outer.depth == DEEPEST_NESTING {
            return Err(Error::input(format!(
                "archives are nested more than {DEEPEST_NESTING} deep"
            )));
        }
        let mut own = if alone {
            CLASS_ARCHIVE
        } else {
            STUDENT_ARCHIVE
        };
        let budget = outer.budget.as_deref_mut().unwrap_or(&mut own);
        let mut nodes = self.unpack(archive, path, budget)?;
        // A platform's download holds many students' archives, and one of them must not spend the
        // others' share.
        let is_download = outer.depth == 0 && is_download(&nodes);
        let budget = (!alone && !is_download).then_some(budget);
        self.expand(
            &mut nodes,
            &mut Nesting {
                depth: outer.depth + 1,
                budget,
            },
            alone,
        )?;
        Ok(nodes)
    }

    fn unpack(&mut self, archive: &Path, path: &str, budget: &mut Limits) -> Result<Vec<Node>> {
        self.unpacked += 1;
        let into = self.scratch.join(self.unpacked.to_string());
        let wanted = |path: &str| {
            let parts: Vec<&str> = [""].into_iter().chain(path.split('/')).collect();
            let (name, is_source) = (last_part(path), (self.is_source)(last_part(path)));
            parts[..parts.len() - 1]
                .windows(2)
                .all(|pair| noise::of_folder(pair[0], pair[1]).is_none())
                && noise::of_file(name, is_source).is_none()
                && (is_source || !noise::is_bulky(name))
        };
        let entries = archive::unpack_some(archive, &into, budget, &wanted).inspect_err(|_| {
            // What is left is removed with the scratch folder; this only gives the space back
            // sooner.
            let _ = fs::remove_dir_all(&into);
        })?;
        let placed = entries.iter().map(|entry| (entry.path.as_str(), entry));
        Ok(self.nodes(placed.collect(), path, &into))
    }

    /// The nodes in one folder of an archive, from the entries below it and their paths from there.
    fn nodes(&self, entries: Vec<(&str, &UnpackedEntry)>, path: &str, into: &Path) -> Vec<Node> {
        let mut folders: BTreeMap<&str, Vec<(&str, &UnpackedEntry)>> = BTreeMap::new();
        let mut nodes = Vec::new();
        for (rest, entry) in entries {
            let is_astray = matches!(entry.status, EntryStatus::Refused(_))
                && archive::enclosed(&entry.path).is_err();
            let leaf = match (rest.split_once('/').filter(|_| !is_astray), &entry.status) {
                (Some((folder, below)), _) => {
                    folders.entry(folder).or_default().push((below, entry));
                    continue;
                }
                (None, EntryStatus::Folder) => {
                    folders.entry(rest).or_default();
                    continue;
                }
                (None, EntryStatus::Written) => Leaf::File {
                    location: into.join(&entry.path),
                    modified: entry.modified,
                },
                (None, EntryStatus::Refused(reason)) => Leaf::Unreadable(reason.clone()),
                (None, EntryStatus::Unwanted) => {
                    noise::of_file(rest, (self.is_source)(rest)).map_or(Leaf::Packed, Leaf::noise)
                }
            };
            nodes.push(Node {
                name: rest.to_owned(),
                path: join(path, rest),
                content: Content::Leaf(leaf),
            });
        }
        for (name, below) in folders {
            let content = match noise::of_folder(last_part(path), name) {
                Some(reason) => Content::Leaf(Leaf::noise(reason)),
                None => Content::Folder(self.nodes(below, &join(path, name), into)),
            };
            nodes.push(Node {
                name: name.to_owned(),
                path: join(path, name),
                content,
            });
        }
        nodes.sort_by(|a, b| text::natural_cmp(&a.name, &b.name));
        nodes
    }
}

/// Why an archive of another format is not read, if the name is one's.
fn unopened(name: &str) -> Option<String> {
    let format = match crate::files::words::split_extension(name)
        .1
        .to_ascii_lowercase()
        .as_str()
    {
        "rar" => "a RAR archive",
        "egg" => "an EGG archive",
        "alz" => "an ALZ archive",
        "gz" | "xz" | "bz2" | "zst" => "a compressed file",
        _ => return None,
    };
    Some(format!(
        "{format}, which cannot be opened here; unpack it by hand"
    ))
}

/// Whether a file is an archive by its name, or by the name that it had before Canvas numbered it.
fn is_packed(name: &str) -> bool {
    archive::is_archive(name) || archive::is_archive(&super::platform::without_canvas_suffix(name))
}

fn is_download(nodes: &[Node]) -> bool {
    let named = nodes
        .iter()
        .filter(|node| super::platform::parse_name(&node.name).is_some())
        .count();
    named > 1 && named * 2 > nodes.len()
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    }
}

pub fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
