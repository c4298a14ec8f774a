//! One file of a program, in memory.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::definition::Language;
use super::encoding::{self, RegionHint};
use super::syntax::{self, Declaration, Grammar, Outline};
use crate::files::paths;

/// A file that the problem adds to each build.
#[derive(Clone, Debug)]
pub struct ProvidedFile {
    /// Its name in the build.
    pub name: String,
    pub path: PathBuf,
}

/// Whose a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Submitted,
    /// The problem's: a submission cannot replace it.
    Provided,
}

/// A source, a header or a data file, with the bytes that are built.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Its path, with `/` between the parts.
    pub name: String,
    pub origin: Origin,
    /// What was done to its bytes, for the result's notes.
    pub repairs: Vec<String>,
    bytes: Arc<[u8]>,
    /// Its name and its decoded text before any other repair.
    original: (String, Arc<[u8]>),
    grammar: Option<Grammar>,
    /// Parsed when it is first asked for. Most programs of one file never need that.
    outline: Arc<OnceLock<Outline>>,
}

impl SourceFile {
    /// A file that is built with the bytes that it has.
    pub fn verbatim(name: String, bytes: Vec<u8>, origin: Origin) -> Self {
        let bytes = Arc::<[u8]>::from(bytes);
        Self {
            original: (name.clone(), bytes.clone()),
            name,
            origin,
            repairs: Vec::new(),
            bytes,
            grammar: None,
            outline: Arc::default(),
        }
    }

    /// A source or a header, converted to UTF-8 unless its runtime reads it as it is saved.
    pub fn decoded(
        name: String,
        bytes: Vec<u8>,
        origin: Origin,
        language: Option<&Language>,
        hint: RegionHint,
    ) -> Self {
        let grammar =
            Grammar::of_extension(paths::extension(&name)).or_else(|| language?.grammar());
        let is_left_to_python =
            grammar == Some(Grammar::Python) && encoding::declares_other_encoding(&bytes);
        let mut file = Self {
            grammar,
            ..Self::verbatim(name, bytes, origin)
        };
        if !is_left_to_python {
            file.convert(hint);
        }
        file
    }

    /// A source that the judge adds to a build.
    pub(super) fn generated(name: &str, text: &str) -> Self {
        Self {
            grammar: Grammar::of_extension(paths::extension(name)),
            ..Self::verbatim(name.into(), text.into(), Origin::Provided)
        }
    }

    /// Converts it to UTF-8 with Unix line ends.
    pub(super) fn convert(&mut self, hint: RegionHint) {
        let (clean, repairs) = encoding::clean_source(&self.bytes, hint);
        self.set_text(clean);
        self.original.1 = self.bytes.clone();
        self.repairs.extend(repairs);
    }

    pub(super) fn set_text(&mut self, text: String) {
        self.set_bytes(text.into());
    }

    pub(super) fn set_bytes(&mut self, bytes: Vec<u8>) {
        self.bytes = bytes.into();
        self.outline = Arc::default();
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Its name and its text as the student knows them.
    pub fn as_handed_in(&self) -> (&str, &[u8]) {
        (&self.original.0, &self.original.1)
    }

    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    pub fn grammar(&self) -> Option<Grammar> {
        self.grammar
    }

    pub fn outline(&self) -> &Outline {
        let is_binary = || self.grammar.is_none() && self.bytes.contains(&0);
        self.outline.get_or_init(|| {
            if is_binary() {
                Outline::default()
            } else {
                syntax::outline(&self.text(), self.grammar)
            }
        })
    }

    pub fn declarations(&self) -> Vec<Declaration> {
        let parse = |grammar| syntax::declarations(&self.text(), grammar);
        self.grammar.map(parse).unwrap_or_default()
    }

    pub fn path(&self) -> &Path {
        Path::new(&self.name)
    }

    pub fn folder(&self) -> &str {
        paths::folder(&self.name)
    }

    pub fn base_name(&self) -> &str {
        paths::base_name(&self.name)
    }

    pub fn stem(&self) -> &str {
        paths::stem(&self.name)
    }

    /// Gives it another name in the same folder.
    pub(super) fn rename(&mut self, base_name: &str) {
        self.name = paths::join(self.folder(), base_name);
    }
}
