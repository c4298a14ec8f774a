//! A folder or archive, opened and ready to be cut into deliveries.

use std::path::{Path, PathBuf};

use super::catalog::Catalog;
use super::delivery::{Delivery, Item};
use super::download::Download;
use super::layout::LayoutSplitter;
use super::pattern::Pattern;
use super::rules::source_name;
use super::tree::{Node, Reader};
use crate::class::roster::Roster;
use crate::files::{self, RealPath};
use crate::language::Languages;
use crate::model::{PathContext, Result, text};

/// The files of the folder or archive that a command was given.
pub struct Unpacked<'a> {
    languages: &'a Languages,
    /// Its whole path.
    source: String,
    /// Its name, which may tell the problem.
    title: String,
    nodes: Vec<Node>,
}

/// How students are found in a download.
#[derive(Clone, Copy)]
pub enum Reading<'a> {
    Recognised,
    Pattern(&'a Pattern),
    /// All of it is this student's.
    OneStudent(&'a str),
}

impl<'a> Unpacked<'a> {
    /// Unpacks archives into `scratch`. `own` are the teacher's files and folders, which may lie
    /// within `source`.
    pub fn read(
        source: &Path,
        languages: &'a Languages,
        own: &[PathBuf],
        scratch: &Path,
    ) -> Result<Self> {
        let is_source = |name: &str| source_name(languages, name).is_some();
        let nodes = Reader {
            scratch,
            own,
            is_source: &is_source,
            unpacked: 0,
        }
        .read(source)?;
        let name = files::name_of(source.file_name().unwrap_or_default().as_ref());
        Ok(Self {
            languages,
            source: files::name_of(&source.real_path().cannot("read", source)?),
            title: files::archive::stem(&name).unwrap_or(&name).to_owned(),
            nodes,
        })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn cut(
        &self,
        reading: Reading,
        catalog: &Catalog,
        roster: Option<&Roster>,
    ) -> Result<Download> {
        let is_source = |name: &str| source_name(self.languages, name).is_some();
        let surroundings = std::slice::from_ref(&self.title);
        let mut splitter = LayoutSplitter {
            catalog,
            roster,
            is_source: &is_source,
            deliveries: Vec::new(),
            warnings: Vec::new(),
        };
        let mut by_hand = None;
        match reading {
            Reading::Recognised => splitter.cut(&self.nodes, surroundings, "")?,
            Reading::Pattern(pattern) => {
                splitter.deliveries = pattern.cut(&self.nodes, surroundings)?
            }
            Reading::OneStudent(id) => {
                by_hand = Some(text::nfc(id));
                splitter.deliveries.push(Delivery {
                    items: self
                        .nodes
                        .iter()
                        .flat_map(|node| Item::all_of(node, &node.name))
                        .collect(),
                    surroundings: surroundings.to_vec(),
                    ..Delivery::default()
                });
            }
        }
        let (deliveries, warnings) = (splitter.deliveries, splitter.warnings);
        Download {
            source: self.source.clone(),
            by_hand,
            deliveries,
            warnings,
            ..Download::default()
        }
        .hashed()
    }
}
