//! A package's files: unpacked if it is a zip, without those that the format ignores, and with
//! constants filled in.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use regex_lite::{Captures, Regex};
use tempfile::TempDir;

use super::yaml::Node;
use crate::files::archive::{self, EntryStatus};
use crate::files::{self, RealPath};
use crate::model::{Error, Finding, Level, PathContext, Result, text};
use crate::problem::folder::{self, NamedPath};
use crate::problem::{ARCHIVE_LIMITS, Copies, Defaults, UNSUPPORTED};

/// A package that is being read, and the findings about it so far.
pub struct Package<'a> {
    pub id: String,
    /// The folder that holds `problem.yaml`.
    pub root: PathBuf,
    pub defaults: &'a Defaults,
    pub findings: Vec<Finding>,
    pub copies: Option<Copies>,
    /// By `name` and by `name.variant`.
    pub constants: HashMap<String, String>,
}

/// A zipped package's name without its extension.
pub fn archive_stem(name: &str) -> Option<&str> {
    archive::stem(name).or_else(|| name.strip_suffix(".kpp"))
}

impl<'a> Package<'a> {
    /// Of an archive, only the files that are `wanted` come out.
    pub fn open(
        path: &Path,
        defaults: &'a Defaults,
        wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        let (id, root) = (
            folder::own_name(path)?,
            std::path::absolute(path).cannot("read", path)?,
        );
        let mut package = Self {
            id,
            root,
            defaults,
            findings: Vec::new(),
            copies: None,
            constants: HashMap::new(),
        };
        if path.is_dir() {
            return Ok(package);
        }
        package.id = archive_stem(&package.id).unwrap_or(&package.id).to_owned();
        package.root = package.copies_folder()?;
        let is_wanted = |name: &str| {
            !name
                .split('/')
                .any(|part| part == "__MACOSX" || part == ".git")
                && wanted(name)
        };
        for entry in archive::unpack_some(path, &package.root, &mut { ARCHIVE_LIMITS }, &is_wanted)?
        {
            if let EntryStatus::Refused(reason) = entry.status {
                let error = Error::input(format!("cannot unpack {}: {reason}", entry.path));
                return Err(error
                    .at(path)
                    .help("unpack the package by hand, and use its folder"));
            }
        }
        if let [wrapper] = &folder::entries(&package.root)?[..]
            && wrapper.path.is_dir()
            && wrapper.name != "data"
        {
            package.root = wrapper.path.clone();
        }
        Ok(package)
    }

    /// A temporary folder that stands for the package's own, and lives as long as the problem.
    fn copies_folder(&mut self) -> Result<PathBuf> {
        if let Some(copies) = &self.copies {
            return Ok(copies.folder.path().to_owned());
        }
        let parent = self
            .defaults
            .scratch
            .clone()
            .unwrap_or_else(std::env::temp_dir);
        let folder =
            fs::create_dir_all(&parent).and_then(|()| TempDir::with_prefix_in("package-", &parent));
        let folder = Arc::new(folder.cannot("create a folder in", &parent)?);
        self.copies = Some(Copies {
            folder: folder.clone(),
            origin: self.root.clone(),
        });
        Ok(folder.path().to_owned())
    }

    /// An error as it should be shown, which is never with the path of a copy.
    pub fn blame(&self, error: Error) -> Error {
        match (&self.copies, error.path.clone()) {
            (Some(copies), Some(path)) => error.at(copies.original(&path)),
            _ => error,
        }
    }

    pub fn report(&mut self, level: Level, code: &'static str, error: Error) {
        self.findings.push(Finding {
            level,
            ..Finding::from_error(&self.id, code, &error)
        });
    }

    /// Reports a breach of the format that leaves the package usable.
    pub fn flaw(&mut self, code: &'static str, error: Error) {
        self.report(Level::Error, code, error);
    }

    /// Names something that is left out, and without which submissions are still judged rightly.
    pub fn pass_over(&mut self, error: Error) {
        self.report(Level::Warning, UNSUPPORTED, error);
    }

    /// Names something without which no submission can be judged.
    pub fn refuse(&mut self, error: Error) {
        self.report(Level::Error, UNSUPPORTED, error);
    }

    pub fn check_keys(&mut self, map: &Node, known: &[&str]) -> Result<()> {
        for entry in map
            .entries()?
            .iter()
            .filter(|entry| !known.contains(&&*entry.key))
        {
            let error = entry.error(format!("unknown key `{}`, which has no effect", entry.key));
            self.flaw(
                "unknown-key",
                error.suggest(&entry.key, known.iter().copied()),
            );
        }
        Ok(())
    }

    /// An absent file is empty.
    pub fn yaml(&self, path: &Path) -> Result<Node> {
        let text = if path.exists() {
            files::read_text(path)?
        } else {
            String::new()
        };
        Node::parse(&self.fill(&text).unwrap_or(text), path)
    }

    /// What lies in `folder` under a name that the format allows, in the format's order.
    pub fn entries(&mut self, folder: &Path) -> Result<Vec<NamedPath>> {
        let is_allowed = |entry: &NamedPath| {
            !entry.name.starts_with('-')
                && entry
                    .name
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
        };
        let (mut allowed, ignored): (Vec<_>, Vec<_>) =
            folder::entries(folder)?.into_iter().partition(is_allowed);
        for entry in ignored {
            let error = Error::input("this is ignored, as the format demands, because of its name")
                .at(entry.path);
            self.report(
                Level::Warning,
                "ignored-name",
                error.help("use only A-Z, a-z, 0-9, _, . and -"),
            );
        }
        for entry in allowed.iter().filter(|entry| entry.path.is_symlink()) {
            let target = entry
                .path
                .real_path()
                .cannot("follow the link", &entry.path)?;
            if !target.starts_with(self.root.real_path().cannot("read", &self.root)?) {
                let error = Error::input("this link leads out of the package").at(&entry.path);
                return Err(error.help("put the file itself in its place"));
            }
        }
        let stem = |entry: &NamedPath| {
            entry
                .name
                .strip_suffix(".in")
                .unwrap_or(&entry.name)
                .to_owned()
        };
        allowed.sort_by_cached_key(stem);
        Ok(allowed)
    }

    /// The path of a program or a statement with its constants filled in: a copy's, if it has any.
    pub fn filled(&mut self, path: PathBuf) -> Result<PathBuf> {
        if self.constants.is_empty() {
            return Ok(path);
        }
        let sources = folder::program_files(&path)?;
        let filled_text = |source: &PathBuf| {
            self.fill(&text::decode(&files::read_bytes(source, files::TEXT_LIMIT).ok()?).0)
        };
        let texts: Vec<Option<String>> = sources.iter().map(filled_text).collect();
        if texts.iter().all(Option::is_none) {
            return Ok(path);
        }
        let (copies, root) = (self.copies_folder()?, self.root.clone());
        let copy_of = |path: &Path| match path.strip_prefix(&root) {
            Ok(below) if !root.starts_with(&copies) => copies.join(below),
            _ => path.to_owned(),
        };
        for (source, text) in sources.iter().zip(texts) {
            let (copy, mode) = (
                copy_of(source),
                source.metadata().cannot("read", source)?.permissions(),
            );
            let bytes = text
                .map_or_else(|| fs::read(source), |text| Ok(text.into_bytes()))
                .cannot("read", source)?;
            files::replace(&copy, &bytes)?;
            fs::set_permissions(&copy, mode).cannot("write", &copy)?;
        }
        Ok(copy_of(&path))
    }

    /// `text` with each `{{name}}` of a constant replaced, if it has any.
    fn fill(&self, text: &str) -> Option<String> {
        if self.constants.is_empty() || !text.contains("{{") {
            return None;
        }
        let filled =
            Regex::new(r"\{\{(\w+(?:\.\w+)?)\}\}")
                .ok()?
                .replace_all(text, |found: &Captures| {
                    self.constants
                        .get(&found[1])
                        .map_or(&found[0], String::as_str)
                        .to_owned()
                });
        (filled != text).then(|| filled.into_owned())
    }
}
