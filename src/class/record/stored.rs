//! A record on disk: `results.json`, and in `.record/` an index and the files that it names.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use blake3::Hash;

use super::index::{HandedIn, Index};
use crate::class::intake::Download;
use crate::class::results::{Graded, Results};
use crate::files;
use crate::model::{Error, PathContext, Result, SCHEMA, Size};
use crate::store::hash_file;

pub const RESULTS: &str = "results.json";
/// The folder, within the output folder, that only the judge reads.
pub const FOLDER: &str = ".record";
const INDEX: &str = "record.json";
const MOST_FILES_READ: usize = 50;
const FILES: &str = "files";
const FORMAT: u32 = 1;
const LARGEST_DOCUMENT: Size = Size::mib(2048);

/// What an output folder holds. A folder that does not exist is an empty record.
#[derive(Default)]
pub struct Record {
    pub folder: PathBuf,
    pub index: Index,
    pub results: Option<Results>,
    /// The folder's files are those of another assignment, which this one is to replace.
    pub replaces_another: bool,
    /// Why `results.json` or the index cannot be read.
    damage: Option<Damage>,
}

struct Damage {
    path: PathBuf,
    /// The hand-ins are whole, so grading them all makes the results again.
    is_repairable: bool,
}

impl Record {
    pub fn empty(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            ..Self::default()
        }
    }

    pub fn in_place_of_another(folder: &Path) -> Self {
        Self {
            replaces_another: true,
            ..Self::empty(folder)
        }
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let mut record = Self::empty(folder);
        let (index_path, results_path) = (folder.join(FOLDER).join(INDEX), folder.join(RESULTS));
        match read_json::<Index>(&index_path)? {
            Some(Ok(index)) if index.record_format == FORMAT => record.index = index,
            Some(_) => {
                record.damage = Some(Damage {
                    path: index_path,
                    is_repairable: false,
                })
            }
            None => {}
        }
        match read_json::<Results>(&results_path)? {
            Some(Ok(results)) if results.schema == SCHEMA => record.results = Some(results),
            Some(_) => {
                let is_repairable = !record.index.downloads.is_empty();
                record.damage.get_or_insert(Damage {
                    path: results_path,
                    is_repairable,
                });
            }
            None => {}
        }
        let files = folder.join(FOLDER).join(FILES);
        for (_, hash, location) in record
            .index
            .downloads
            .iter_mut()
            .flat_map(Download::files_mut)
        {
            *location = files.join(hash.to_string());
        }
        if let Some(results) = &mut record.results {
            for graded in &mut results.results {
                let hashes = record
                    .index
                    .sources
                    .get(&sources_key(graded))
                    .into_iter()
                    .flatten();
                graded.locations = hashes.map(|hash| files.join(hash.to_string())).collect();
            }
            for problem in &mut results.problems {
                let kept = record.index.inputs.get(&problem.id).into_iter().flatten();
                let located = kept.map(|(case, hash)| (case.clone(), files.join(hash.to_string())));
                problem.inputs = located.collect();
            }
            if record.index.record_format != FORMAT {
                record.index = Index::of_imported(results);
            }
        }
        Ok(record)
    }

    /// Forgets all that the folder holds. Nothing on disk changes until the record is saved.
    pub fn start_afresh(&mut self) {
        (self.index, self.results, self.damage) = Default::default();
    }

    /// When a run last wrote or confirmed the outputs.
    pub fn written_at(&self) -> Option<SystemTime> {
        self.folder
            .join(FOLDER)
            .metadata()
            .and_then(|folder| folder.modified())
            .ok()
    }

    pub fn is_empty(&self) -> bool {
        self.results.is_none() && self.index.downloads.is_empty() && self.damage.is_none()
    }

    /// Whether most of the download was graded here before.
    pub fn holds(&self, download: &Download) -> bool {
        download.is_mostly_in(&self.index.downloads) || self.was_imported_from(download)
    }

    /// Whether most of the results that have no hand-ins were made from this download.
    fn was_imported_from(&self, download: &Download) -> bool {
        let files = HandedIn::of(std::slice::from_ref(download));
        let found: Vec<bool> = self
            .imported()
            .filter_map(|graded| files.has_source_of(graded))
            .collect();
        found.iter().filter(|&&is_found| is_found).count() * 2 > found.len()
    }

    /// Whether the download has the file of any such result, or is as large as their class.
    pub fn may_be_imported_from(&self, download: &Download) -> bool {
        let files = HandedIn::of(std::slice::from_ref(download));
        let students: HashSet<&String> = self.imported().map(|graded| &graded.student).collect();
        let is_as_large = !students.is_empty() && download.senders().len() >= students.len();
        is_as_large
            || self
                .imported()
                .any(|graded| files.has_source_of(graded) == Some(true))
    }

    fn imported(&self) -> impl Iterator<Item = &Graded> {
        let results = self.results.iter().flat_map(|results| &results.results);
        results.filter(|graded| self.index.is_imported(graded))
    }

    /// Refuses a damaged record, unless a run that `grades_all` makes again what is lost.
    pub fn require_whole(&self, grades_all: bool) -> Result<()> {
        let help = match &self.damage {
            Some(Damage {
                is_repairable: true,
                ..
            }) if grades_all => return Ok(()),
            Some(Damage {
                is_repairable: true,
                ..
            }) => "grade again without --student and --problem",
            Some(_) => {
                "put back a copy of it, choose another folder with --out, or start again with \
                 --afresh"
            }
            None => return Ok(()),
        };
        let error = Error::input(
            "this file is damaged or from a later judge, so the earlier grades cannot be kept",
        );
        Err(error
            .at(self
                .damage
                .as_ref()
                .map_or(&self.folder, |damage| &damage.path))
            .help(help))
    }

    /// The text of a file that was handed in, or of the files in a folder, each under its path.
    pub fn text_of(&self, path: &str) -> Result<String> {
        let folder = format!("{path}/");
        let items = self.index.downloads.iter().flat_map(Download::items);
        let mut items =
            Vec::from_iter(items.filter(|it| it.path == path || it.path.starts_with(&folder)));
        items.sort_by_key(|it| (&it.path, Reverse(it.arrival)));
        items.dedup_by_key(|it| &it.path);
        let texts = items.iter().filter_map(|item| {
            let text = files::read_text(&self.file(item.hash?)).ok()?;
            if text.contains('\0') {
                None
            } else if item.path == path {
                Some(text)
            } else {
                Some(format!("==> {} <==\n{text}\n", item.path))
            }
        });
        let texts = Vec::from_iter(texts.take(MOST_FILES_READ));
        if texts.is_empty() {
            let error = Error::input("the record has no text of this file");
            return Err(error.help("open it in the download"));
        }
        Ok(texts.concat())
    }

    /// Where the file with this hash lies.
    fn file(&self, hash: Hash) -> PathBuf {
        self.folder.join(FOLDER).join(FILES).join(hash.to_string())
    }

    /// Refuses a record that has lost one of the files that only it holds, which would cost a
    /// student the grade.
    pub fn require_files(&self, downloads: &mut [Download]) -> Result<()> {
        for (name, hash, location) in downloads.iter_mut().flat_map(Download::files_mut) {
            if *location == self.file(hash) && hash_file(location).ok() != Some(hash) {
                let error = Error::input(format!("the record's copy of {name} is lost or damaged"));
                let help = "grade the download that holds it again, or remove its student's work with --withdraw";
                return Err(error.at(&*location).help(help));
            }
        }
        Ok(())
    }

    /// Copies a file into the record, unless it is there already.
    fn keep_file(&self, hash: Hash, location: &Path) -> Result<()> {
        let place = self.file(hash);
        if hash_file(&place).ok() == Some(hash) {
            return Ok(());
        }
        let mut file = File::open(location).cannot("read", location)?;
        files::replace_private(&place, |copy| io::copy(&mut file, copy).map(drop))
    }

    /// Stores `index` with all that it and `results` refer to. Call it before the results are
    /// written, and `tidy` after.
    pub fn save(&mut self, mut index: Index, results: &Results) -> Result<()> {
        files::create_private_folder(&self.folder.join(FOLDER))?;
        for download in &mut index.downloads {
            download
                .files_mut()
                .try_for_each(|(_, hash, location)| self.keep_file(hash, location))?;
        }
        index.record_format = FORMAT;
        index.sources.clear();
        for graded in &results.results {
            // A share carries no executable.
            let Ok(hashes) = graded
                .locations
                .iter()
                .map(|path| hash_file(path))
                .collect::<Result<Vec<_>>>()
            else {
                continue;
            };
            hashes
                .iter()
                .zip(&graded.locations)
                .try_for_each(|(&hash, location)| self.keep_file(hash, location))?;
            if !hashes.is_empty() {
                index.sources.insert(sources_key(graded), hashes);
            }
        }
        index.inputs.clear();
        for problem in &results.problems {
            for (case, location) in &problem.inputs {
                let hash = hash_file(location)?;
                self.keep_file(hash, location)?;
                let inputs = index.inputs.entry(problem.id.clone()).or_default();
                inputs.insert(case.clone(), hash);
            }
        }
        let path = self.folder.join(FOLDER).join(INDEX);
        let document = serde_json::to_vec(&index).cannot("write", &path)?;
        files::replace_private(&path, |file| file.write_all(&document))?;
        self.index = index;
        Ok(())
    }

    /// Removes the files that nothing refers to any more, such as those of a student who was
    /// withdrawn.
    pub fn tidy(&self) {
        let downloads = self.index.downloads.iter();
        let sheets = downloads
            .clone()
            .flat_map(|it| [&it.roster, &it.sheet])
            .flatten()
            .map(|sheet| sheet.hash);
        let handed_in = downloads
            .flat_map(Download::items)
            .filter_map(|item| item.hash);
        let graded = self.index.sources.values().flatten().copied();
        let wanted: HashSet<PathBuf> = sheets
            .chain(handed_in)
            .chain(graded)
            .chain(
                self.index
                    .inputs
                    .values()
                    .flat_map(BTreeMap::values)
                    .copied(),
            )
            .map(|hash| self.file(hash))
            .collect();
        let stored = fs::read_dir(self.folder.join(FOLDER).join(FILES))
            .into_iter()
            .flatten()
            .flatten();
        for path in stored
            .map(|entry| entry.path())
            .filter(|path| !wanted.contains(path))
        {
            // A file that stays costs only space.
            let _ = fs::remove_file(path);
        }
    }
}

/// Reads a `results.json` by itself. `None` if there is no such file.
pub fn read_results(path: &Path) -> Result<Option<Results>> {
    let damaged = |_| {
        Error::input("these results are damaged")
            .at(path)
            .help("grade again")
    };
    read_json(path)?.transpose().map_err(damaged)
}

fn sources_key(graded: &Graded) -> String {
    format!(
        "{} {}",
        graded
            .judgement
            .source_hash
            .as_deref()
            .unwrap_or(&graded.student),
        graded.files.join("|")
    )
}

/// `None` if there is no such file.
fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Result<Option<serde_json::Result<T>>> {
    if !path.exists() {
        return Ok(None);
    }
    Ok(Some(serde_json::from_slice(&files::read_bytes(
        path,
        LARGEST_DOCUMENT,
    )?)))
}
