//! The files that a problem adds to every submission, such as a driver, a library or data.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::folder;
use crate::files::paths;
use crate::language::{self, ProvidedFile};
use crate::model::{Error, Result, text};

/// The name of the folder for the languages that have none of their own.
const DEFAULT: &str = "default";

/// Files that are built and run with a submission, and that it cannot replace.
#[derive(Clone, Debug, Default)]
pub struct ProvidedFiles {
    /// For every language.
    shared: Vec<ProvidedFile>,
    /// By a language's id, or `default`.
    folders: BTreeMap<String, PathBuf>,
}

impl ProvidedFiles {
    /// Reads `provided/`. A folder in it that is named after one of the `languages` is for that one.
    pub(super) fn read(root: &Path, languages: &[String]) -> Result<Self> {
        let mut provided = Self::default();
        let known = || languages.iter().map(String::as_str).chain([DEFAULT]);
        let entries = folder::entries(root)?;
        for entry in entries.iter().filter(|entry| entry.path.is_dir()) {
            let is_package = entry.path.join("__init__.py").is_file();
            if known().any(|id| id == entry.name) {
                provided.add_folder(&entry.name, entry.path.clone());
            } else if let Some(id) = text::nearest(&entry.name, known()).filter(|_| !is_package) {
                return Err(
                    Error::input(format!("there is no language `{}`", entry.name))
                        .at(&entry.path)
                        .help(format!(
                            "did you mean `{id}`? If it is for every language, give it another name"
                        )),
                );
            }
        }
        if !entries.is_empty() {
            provided.shared = language::provided_files(root)?;
        }
        provided
            .shared
            .retain(|file| match file.name.split_once('/') {
                Some((top, _)) => !provided.folders.contains_key(top),
                None => {
                    provided.folders.is_empty()
                        || !paths::stem(&file.name).eq_ignore_ascii_case("readme")
                }
            });
        Ok(provided)
    }

    pub(super) fn add_folder(&mut self, language: &str, folder: PathBuf) {
        self.folders.entry(language.to_owned()).or_insert(folder);
    }

    pub fn is_empty(&self) -> bool {
        self.shared.is_empty() && self.folders.is_empty()
    }

    /// The files for every language, as far as they can be read.
    pub fn all(&self) -> Vec<ProvidedFile> {
        let own = self
            .folders
            .values()
            .filter_map(|folder| language::provided_files(folder).ok());
        self.shared.iter().cloned().chain(own.flatten()).collect()
    }

    /// The files for a submission in this language.
    pub fn for_language(&self, id: &str) -> Result<Vec<ProvidedFile>> {
        let folder = self.folders.get(id).or(self.folders.get(DEFAULT));
        let own = folder.map_or(Ok(Vec::new()), |folder| language::provided_files(folder))?;
        let is_needed = |file: &&ProvidedFile| !own.iter().any(|other| other.name == file.name);
        let shared: Vec<ProvidedFile> = self.shared.iter().filter(is_needed).cloned().collect();
        Ok([shared, own].concat())
    }
}
