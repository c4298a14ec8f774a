//! From a submission's files to the clean copy that is built: read, choose, and arrange.

mod arrangement;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub(super) use arrangement::run_time_files;
use walkdir::WalkDir;

use super::definition::{EntryPoint, Language};
use super::encoding::RegionHint;
use super::failure::BuildFailure;
use super::harness::Harness;
use super::project::{Age, DataFile, Member, Project, Selection, is_data};
use super::source_file::{Origin, ProvidedFile, SourceFile};
use super::sources::Sources;
use super::submission::Submission;
use crate::files::{self, is_litter, kinds, name_of, paths};
use crate::model::{PathContext, Result, Size};

/// The most that one program may have.
const MOST_SOURCES: usize = 500;
const LARGEST_SOURCES: Size = Size::mib(16);
/// The most that a program is chosen from.
const MOST_CANDIDATES: usize = 5000;
const LARGEST_CANDIDATES: Size = Size::mib(64);
const LARGEST_EXECUTABLE: Size = Size::mib(256);

/// Makes the sources of builds in one language, for one problem.
#[derive(Clone, Copy)]
pub struct Preparation<'a> {
    pub language: &'a Language,
    pub provided: &'a [ProvidedFile],
    pub hint: RegionHint<'a>,
}

/// The files below one of a problem's `provided/` folders.
pub fn provided_files(folder: &Path) -> Result<Vec<ProvidedFile>> {
    let walk = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .min_depth(1)
        .into_iter();
    let mut found = Vec::new();
    for entry in walk.filter_entry(|entry| !is_litter(&entry.file_name().to_string_lossy())) {
        let entry = entry.cannot("read", folder)?;
        if let (true, Ok(name)) = (
            entry.file_type().is_file(),
            entry.path().strip_prefix(folder),
        ) {
            found.push(ProvidedFile {
                name: name_of(name),
                path: entry.path().to_owned(),
            });
        }
    }
    Ok(found)
}

/// A submission's sources as they were handed in, each with its path from the submission's root.
pub struct HandedIn<'a> {
    submission: &'a Submission,
    sources: Vec<(&'a Path, Vec<u8>)>,
}

impl<'a> HandedIn<'a> {
    pub fn read(submission: &'a Submission, language: &Language) -> Result<Self, BuildFailure> {
        let is_taken =
            |path: &&Path| language.takes(path) || submission.entry.as_deref() == Some(path);
        let mut paths: Vec<&Path> = submission
            .files
            .iter()
            .map(PathBuf::as_path)
            .filter(is_taken)
            .collect();
        if paths.is_empty() {
            paths.extend(submission.start_file());
        }
        let limit = if language.id == "executable" {
            LARGEST_EXECUTABLE
        } else {
            LARGEST_CANDIDATES
        };
        let size: u64 = paths.iter().map(|path| size_of(submission, path)).sum();
        if paths.len() > MOST_CANDIDATES || size > limit.0 {
            return Err(too_large(if language.id == "executable" {
                limit
            } else {
                LARGEST_SOURCES
            }));
        }
        let read = |path| Ok((path, files::read_bytes(&submission.root.join(path), limit)?));
        Ok(Self {
            submission,
            sources: paths.into_iter().map(read).collect::<Result<_>>()?,
        })
    }

    /// A hash of the sources and of any Makefile, whatever their names.
    pub fn hash(&self) -> String {
        let hash = |bytes: &[u8]| blake3::hash(bytes).to_hex().to_string();
        let mut hashes: Vec<String> = self.sources.iter().map(|(_, bytes)| hash(bytes)).collect();
        let Submission { root, files, .. } = self.submission;
        let build_files = files.iter().filter(|it| kinds::is_build_file(&name_of(it)));
        let texts = build_files.flat_map(|it| files::read_bytes(&root.join(it), LARGEST_SOURCES));
        hashes.extend(texts.map(|bytes| hash(&bytes)));
        hashes.sort();
        if hashes.len() == 1 {
            hashes.remove(0)
        } else {
            hash(hashes.concat().as_bytes())
        }
    }

    /// The submission's other files, which may be its data.
    fn others(&self, language: &Language) -> Vec<&'a Path> {
        let is_source = |path: &Path| {
            language.takes(path)
                || self
                    .sources
                    .first()
                    .is_some_and(|(first, _)| *first == path)
        };
        let files = self.submission.files.iter().map(PathBuf::as_path);
        files
            .filter(|path| !is_source(path) && is_data(&name_of(path)))
            .collect()
    }
}

fn size_of(submission: &Submission, path: &Path) -> u64 {
    submission
        .root
        .join(path)
        .metadata()
        .map_or(0, |metadata| metadata.len())
}

fn too_large(limit: Size) -> BuildFailure {
    BuildFailure::Rejected(format!(
        "a program may have up to {MOST_SOURCES} files, and {limit} in all"
    ))
}

impl Preparation<'_> {
    /// With a `harness`, the program is that, and the submission is the code that it calls.
    pub fn of_submission(
        &self,
        handed_in: HandedIn,
        harness: Option<&Harness>,
    ) -> Result<Sources, BuildFailure> {
        let (submission, others) = (handed_in.submission, handed_in.others(self.language));
        let entry = handed_in
            .sources
            .iter()
            .position(|(path, _)| submission.entry.as_deref() == Some(path));
        let members = handed_in.sources.into_iter().map(|(path, bytes)| {
            let modified = files::modified_time(&submission.root.join(path));
            self.member(path, bytes, modified)
        });
        let describe = |path: &&Path| DataFile {
            path: name_of(path),
            size: size_of(submission, path),
        };
        let project = Project::new(members.collect(), others.iter().map(describe).collect());
        let read_data = |position: usize| {
            let bytes =
                files::read_bytes(&submission.root.join(others[position]), LARGEST_CANDIDATES)?;
            Ok(SourceFile::verbatim(
                name_of(others[position]),
                bytes,
                Origin::Submitted,
            ))
        };
        self.of_project(&project, entry, harness, &read_data)
    }

    /// The sources of a program that is one text, such as a language's self-test.
    pub fn of_text(&self, text: &str) -> Result<Sources, BuildFailure> {
        let project = Project::new(
            vec![self.member(Path::new("main"), text.into(), None)],
            Vec::new(),
        );
        self.of_project(&project, None, None, &|_| {
            unreachable!("the project has no data files")
        })
    }

    /// The provided files that are sources or headers of the language.
    pub fn provided_sources(&self) -> Result<Vec<SourceFile>> {
        let sources = self
            .provided
            .iter()
            .filter(|file| self.language.takes(file.name.as_ref()));
        let decode = |file: &ProvidedFile| {
            let bytes = files::read_bytes(&file.path, LARGEST_SOURCES)?;
            Ok(SourceFile::decoded(
                file.name.clone(),
                bytes,
                Origin::Provided,
                Some(self.language),
                self.hint,
            ))
        };
        sources.map(decode).collect()
    }

    fn provided_data(&self) -> Result<Vec<SourceFile>> {
        let others = self
            .provided
            .iter()
            .filter(|file| !self.language.takes(file.name.as_ref()));
        let read = |file: &ProvidedFile| {
            let bytes = files::read_bytes(&file.path, LARGEST_EXECUTABLE)?;
            Ok(SourceFile::verbatim(
                file.name.clone(),
                bytes,
                Origin::Provided,
            ))
        };
        others.map(read).collect()
    }

    fn member(&self, path: &Path, bytes: Vec<u8>, modified: Option<i64>) -> Member<'_> {
        let name = built_name(self.language, path);
        // A script can carry binary data after its text.
        let is_binary =
            self.language.is_improvised && (!bytes.starts_with(b"#!") || bytes.contains(&0));
        let file = match is_binary {
            true => SourceFile::verbatim(name, bytes, Origin::Submitted),
            false => SourceFile::decoded(
                name,
                bytes,
                Origin::Submitted,
                Some(self.language),
                self.hint,
            ),
        };
        let language = Some(self.language).filter(|language| !language.is_header(path));
        Member {
            age: Age::of_path(&file.name, modified),
            file,
            language,
            problems: Vec::new(),
        }
    }

    fn of_project(
        &self,
        project: &Project,
        entry: Option<usize>,
        harness: Option<&Harness>,
        read_data: &dyn Fn(usize) -> Result<SourceFile>,
    ) -> Result<Sources, BuildFailure> {
        let members = project.members();
        let provided = self.provided_sources()?;
        let (selection, start) = match harness {
            Some(harness) => (harness.select(project, &provided), None),
            None => self.select(project, entry, &provided)?,
        };
        let mut chosen: Vec<usize> = selection.sources().collect();
        // A harness takes the first file for the one that it is meant for.
        if harness.is_none() {
            chosen.sort_unstable();
        }
        let size: usize = chosen
            .iter()
            .map(|&position| members[position].file.bytes().len())
            .sum();
        if chosen.len() > MOST_SOURCES
            || (size as u64 > LARGEST_SOURCES.0 && !self.language.is_improvised)
        {
            return Err(too_large(LARGEST_SOURCES));
        }
        let mut sources = Sources {
            files: chosen
                .iter()
                .map(|&position| members[position].file.clone())
                .collect(),
            data: selection
                .data
                .iter()
                .map(|&position| read_data(position))
                .collect::<Result<_>>()?,
            main: start.map(|start| members[start].file.name.clone()),
            ..Sources::default()
        };
        for file in &sources.files {
            let label = if chosen.len() > 1 {
                format!("{}: ", file.name)
            } else {
                String::new()
            };
            sources
                .notes
                .extend(file.repairs.iter().map(|repair| format!("{label}{repair}")));
        }
        let unchosen = (0..members.len()).filter(|position| !chosen.contains(position));
        let unchosen: Vec<&str> = unchosen
            .map(|position| &*members[position].file.name)
            .collect();
        sources.notes.extend(note_of_unchosen(&unchosen));
        if !self.provided.is_empty() || harness.is_some() {
            move_to_top(&mut sources, &selection.root);
        }
        let data = self.provided_data()?;
        let arranged = match harness {
            Some(harness) => {
                arrangement::arrange_in_harness(self.language, harness, sources, provided, data)
            }
            None => arrangement::arrange(self.language, sources, provided, data),
        };
        arranged.map_err(BuildFailure::Rejected)
    }

    /// The program's files, and the one that it starts from if that is known.
    fn select(
        &self,
        project: &Project,
        entry: Option<usize>,
        provided: &[SourceFile],
    ) -> Result<(Selection, Option<usize>), BuildFailure> {
        let members = project.members();
        let starts = entry.map_or_else(|| project.likeliest_starts(), |entry| vec![entry]);
        if let [start] = starts[..] {
            let selection = project.choose(&starts, provided);
            let start = Some(start).filter(|_| !selection.is_driven);
            return Ok((selection, start));
        }
        // With no start or several, all files are built together, unless a driver says which.
        let mut all = Vec::from_iter(0..members.len());
        all.sort_by_key(|&position| {
            (
                members[position].is_header(),
                members[position].file.name.matches('/').count(),
            )
        });
        let first_few = if starts.is_empty() { &all } else { &starts };
        let driven = first_few
            .iter()
            .take(8)
            .map(|&first| project.choose(&[first], provided));
        if let Some(selection) = driven
            .take_while(|_| !provided.is_empty())
            .find(|it| it.is_driven)
        {
            return Ok((selection, None));
        }
        if starts.len() > 1 && self.language.entry_point == EntryPoint::File && provided.is_empty()
        {
            let names: Vec<&str> = starts
                .iter()
                .map(|&start| &*members[start].file.name)
                .collect();
            return Err(BuildFailure::Rejected(arrangement::unclear_start(
                self.language,
                &names,
            )));
        }
        Ok((project.choose(&all, provided), None))
    }
}

fn note_of_unchosen(names: &[&str]) -> Option<String> {
    const MOST_NAMED: usize = 5;
    let listed = names[..names.len().min(MOST_NAMED)].join(", ");
    match names.len() {
        0 => None,
        1..=MOST_NAMED => Some(format!("left out {listed}, which the program does not use")),
        count => Some(format!(
            "left out {listed} and {} more, which the program does not use",
            count - MOST_NAMED
        )),
    }
}

/// Takes the folder `root` off the files' names, so that they lie beside the provided files.
fn move_to_top(sources: &mut Sources, root: &str) {
    let files = sources.files.iter_mut().chain(&mut sources.data);
    for name in files.map(|file| &mut file.name).chain(&mut sources.main) {
        if let Some(rest) = paths::below(name, root) {
            *name = rest.to_owned();
        }
    }
}

/// Compilers go by the extension, in lower case, whatever language was asked for.
fn built_name(language: &Language, path: &Path) -> String {
    let name = name_of(path);
    let stem = if path.extension().is_some() {
        paths::without_extension(&name)
    } else {
        &name
    };
    match language.extensions.first() {
        _ if language.is_header(path) => name,
        _ if language.compiles(path) => {
            format!("{stem}.{}", paths::extension(&name).to_lowercase())
        }
        Some(usual) => format!("{stem}.{usual}"),
        None => name,
    }
}
