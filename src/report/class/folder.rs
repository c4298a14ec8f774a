//! The outputs in a record's folder: replaced together, with nothing left of an earlier run to
//! mislead, and nothing lost that the teacher has edited.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::fill::Fill;
use super::names::{CSV, EARLIER_REPORT, EDITED, FEEDBACK, REPORT, SIMILAR, XLSX};
use super::{feedback, fill};
use crate::class::record::{self, RESULTS};
use crate::class::{corrections, marks, share};
use crate::files::{self, RealPath};
use crate::model::{PathContext, Result};
use crate::store::hash_file;

const OUTDATED: &str = "outdated-";
/// Within the record's own folder.
pub(super) const MANIFEST: &str = "outputs.json";

/// By its name, the hashes that each output may have if nobody has edited it.
type Manifest = BTreeMap<String, BTreeSet<String>>;

/// A folder whose outputs are being written. The caller holds its `record::Lock`.
pub struct Folder {
    pub(super) root: PathBuf,
    earlier: Manifest,
    /// The outputs of this run, changed or not.
    current: Manifest,
    staged: Vec<(TempPath, String)>,
    /// Only some of the feedback pages are put, and the others stay.
    keeps_other_pages: bool,
}

impl Folder {
    pub fn open(root: &Path) -> Result<Self> {
        let left_by_a_kill = files_in(root)
            .chain(files_in(&root.join(FEEDBACK)))
            .chain(files_in(&root.join(record::FOLDER)));
        left_by_a_kill
            .filter(|it| files::is_staged(it))
            .for_each(|path| drop(fs::remove_file(path)));
        keep_private(root)?;
        let manifest = fs::read(root.join(record::FOLDER).join(MANIFEST)).unwrap_or_default();
        let earlier = serde_json::from_slice(&manifest).unwrap_or_default();
        Ok(Self {
            root: root.to_owned(),
            earlier,
            current: Manifest::new(),
            staged: Vec::new(),
            keeps_other_pages: false,
        })
    }

    pub(super) fn keeping_other_pages(self) -> Self {
        Self {
            keeps_other_pages: true,
            ..self
        }
    }

    /// Whether this run removes the output.
    fn drops(&self, name: &str) -> bool {
        let is_optional = name.starts_with(FEEDBACK) || name == SIMILAR;
        !self.keeps_other_pages && is_optional && !self.current.contains_key(name)
    }

    /// Whether it is known what the outputs held when they were written.
    pub(super) fn has_manifest(&self) -> bool {
        !self.earlier.is_empty()
    }

    /// Whether every output is as it was written. Those that are, are made private again.
    pub(super) fn is_untouched(&self) -> bool {
        self.earlier.iter().all(|(name, hashes)| {
            let path = self.root.join(name);
            let is_same = hash_file(&path).is_ok_and(|hash| hashes.contains(&hash.to_string()));
            if is_same {
                files::make_private(&path);
            }
            is_same
        })
    }

    /// Tells the folder what an output held when it was written.
    pub(super) fn assume(&mut self, name: &str, bytes: &[u8]) {
        self.earlier
            .entry(name.to_owned())
            .or_default()
            .insert(blake3::hash(bytes).to_string());
    }

    /// Makes ready what `write` writes, unless the file holds just that already. Returns whether it
    /// will change.
    pub fn put(
        &mut self,
        name: &str,
        write: impl Fn(&mut dyn Write) -> io::Result<()>,
    ) -> Result<bool> {
        let path = self.root.join(name);
        let mut hasher = BufWriter::new(blake3::Hasher::new());
        write(&mut hasher)
            .and_then(|()| hasher.flush())
            .cannot("write", &path)?;
        let hash = hasher.get_ref().finalize();
        self.current
            .insert(name.to_owned(), [hash.to_string()].into());
        if hash_file(&path).ok() == Some(hash) {
            files::make_private(&path);
            return Ok(false);
        }
        self.staged.push((
            files::stage_private(&path, |file| write(file))?.into_temp_path(),
            name.to_owned(),
        ));
        Ok(true)
    }

    pub fn put_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<bool> {
        self.put(name, |file| file.write_all(bytes))
    }

    /// Copies to `edited/` the outputs that the teacher has changed and that this run replaces or
    /// removes. Returns each one's name and its copy's. `later` are the names of outputs that are
    /// yet to be put.
    pub fn rescue_edits(&self, later: &[&str]) -> Result<Vec<(String, String)>> {
        let replaced: BTreeSet<&str> = self
            .staged
            .iter()
            .map(|(_, name)| name.as_str())
            .chain(later.iter().copied())
            .collect();
        let mut rescued = Vec::new();
        for (name, hashes) in self
            .earlier
            .iter()
            .filter(|(name, _)| replaced.contains(&name[..]) || self.drops(name))
        {
            let path = self.root.join(name);
            let Some(hash) = hash_file(&path)
                .ok()
                .filter(|hash| !hashes.contains(&hash.to_string()))
            else {
                continue;
            };
            let flat = name.replace('/', "-");
            let numbered = (2..).map(|number| format!("{EDITED}/{number}-{flat}"));
            let mut copies = [format!("{EDITED}/{flat}")].into_iter().chain(numbered);
            let is_free = |copy: &String| {
                hash_file(&self.root.join(copy))
                    .ok()
                    .is_none_or(|other| other == hash)
            };
            let copy = copies.find(is_free).unwrap_or_default();
            self.copy(name, &copy)?;
            rescued.push((name.clone(), copy));
        }
        Ok(rescued)
    }

    pub(super) fn copy(&self, name: &str, copy: &str) -> Result<()> {
        let path = self.root.join(name);
        let mut file = File::open(&path).cannot("read", &path)?;
        files::replace_private(&self.root.join(copy), |target| {
            io::copy(&mut file, target).map(drop)
        })
    }

    /// Renames the sheets that earlier runs filled, so that nobody uploads old grades. Returns
    /// their new names.
    pub fn retire_sheets(&self, in_use: &[Fill]) -> Result<Vec<String>> {
        let in_use = Vec::from_iter(in_use.iter().map(|fill| fill.path().real_path().ok()));
        let mut retired = Vec::new();
        for path in files_in(&self.root) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if let Some(rest) = name.strip_prefix(fill::PREFIX)
                && !self.current.contains_key(&*name)
                && !in_use.contains(&path.real_path().ok())
            {
                let new_name = format!("{OUTDATED}{rest}");
                fs::rename(&path, self.root.join(&new_name)).cannot("rename", &path)?;
                retired.push(new_name);
            }
        }
        Ok(retired)
    }

    pub fn commit(mut self) -> Result<()> {
        // Until all are replaced, an output may be the old one or the new one.
        let mut either = self.earlier.clone();
        self.current.iter().for_each(|(name, hashes)| {
            either
                .entry(name.clone())
                .or_default()
                .extend(hashes.clone())
        });
        self.write_manifest(&either)?;
        for path in files_in(&self.root.join(FEEDBACK)) {
            let name = format!(
                "{FEEDBACK}/{}",
                path.file_name().unwrap_or_default().to_string_lossy()
            );
            if self.drops(&name) && !files::is_staged(&path) && is_feedback_page(&path) {
                fs::remove_file(&path).cannot("remove", &path)?;
            }
        }
        let similar = self.root.join(SIMILAR);
        if self.drops(SIMILAR) && self.earlier.contains_key(SIMILAR) && similar.exists() {
            fs::remove_file(&similar).cannot("remove", &similar)?;
        }
        for (staged, name) in std::mem::take(&mut self.staged) {
            let path = self.root.join(name);
            staged.persist(&path).cannot("write", &path)?;
        }
        // A sheet that this run did not fill may be filled again by a later one.
        either.retain(|name, _| self.keeps_other_pages || self.root.join(name).exists());
        either.extend(self.current.clone());
        self.write_manifest(&either)
    }

    fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        let path = self.root.join(record::FOLDER).join(MANIFEST);
        let bytes = serde_json::to_vec(manifest).cannot("write", &path)?;
        if fs::read(&path).is_ok_and(|present| present == bytes) {
            return Ok(());
        }
        files::create_new(&path.with_file_name(".gitignore"), b"*\n")?;
        files::replace_private(&path, |file| file.write_all(&bytes))
    }
}

/// Hides the outputs from git and from other users. A folder that holds other things is not ours to
/// hide.
pub fn keep_private(root: &Path) -> Result<()> {
    const ALL: &str = "*\n";
    files::create_private_folder(root)?;
    let ignore = root.join(".gitignore");
    if !ignore.exists() {
        let outputs = [
            RESULTS,
            REPORT,
            EARLIER_REPORT,
            SIMILAR,
            CSV,
            XLSX,
            FEEDBACK,
            EDITED,
            share::FOLDER,
            marks::FILE_NAME,
        ];
        let ours = [".gitignore", corrections::FILE_NAMES[0]]
            .iter()
            .chain(&outputs)
            .map(|name| format!("/{name}\n"));
        let ours = format!(
            "{}/{}*\n/{OUTDATED}*\n",
            ours.collect::<String>(),
            fill::PREFIX
        );
        let is_ours = files_in(root).all(|path| files::is_staged(&path));
        files::create_new(&ignore, if is_ours { ALL } else { &ours }.as_bytes())?;
    }
    if fs::read_to_string(&ignore).is_ok_and(|ignored| ignored == ALL) {
        files::make_private(root);
    }
    files::make_private(&root.join(FEEDBACK));
    Ok(())
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

/// What the teacher keeps beside the pages is not ours to remove.
fn is_feedback_page(path: &Path) -> bool {
    let mut head = Vec::new();
    path.is_file()
        && File::open(path)
            .and_then(|file| file.take(256).read_to_end(&mut head))
            .is_ok()
        && String::from_utf8_lossy(&head).contains(feedback::GENERATOR)
}
