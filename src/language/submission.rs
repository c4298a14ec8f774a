//! The files that were handed in as one program, and what kind of program they are.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::definition::Language;
use super::registry::Languages;
use super::shebang::Shebang;
use super::syntax;
use crate::files::{self, is_litter, kinds, name_of};
use crate::model::text::natural_cmp;
use crate::model::{Error, PathContext, Result, SYSTEM};

/// The most entries that a folder may have to be searched for sources.
const MOST_ENTRIES: usize = 20_000;
/// Folders that tools fill with sources which are not the student's.
const GENERATED: [&str; 4] = ["CMakeFiles", "venv", "site-packages", "target"];

/// The files that were handed in as one program, where they lie on the disk.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    /// What results call it.
    pub label: String,
    pub root: PathBuf,
    /// Relative to `root`. A build takes those that the program needs, data files included.
    pub files: Vec<PathBuf>,
    /// Relative to `root`, and perhaps not on the disk. A project's own build may need an empty one.
    pub folders: Vec<PathBuf>,
    /// The one of `files` to start from, if that is known.
    pub entry: Option<PathBuf>,
    /// A language's name, in place of what the files suggest.
    pub language: Option<String>,
    /// Files and folders outside that the program may read.
    pub allow_read: Vec<PathBuf>,
}

/// What kind of program a submission is.
#[derive(Clone, Debug)]
pub enum Form<'a> {
    Source(&'a Language),
    /// A script for an interpreter that is no known language's.
    Script(Shebang),
    Executable,
}

impl Submission {
    /// A file, or a folder of sources. Links inside a folder are not followed: one could point at
    /// the answers.
    pub fn at(path: &Path) -> Result<Self> {
        let label = name_of(path);
        let metadata = path.metadata().cannot("read", path)?;
        if metadata.is_file() {
            let (root, name) = (
                path.parent().unwrap_or(path),
                path.file_name().unwrap_or_default(),
            );
            return Ok(Self {
                label,
                root: root.to_owned(),
                files: vec![name.into()],
                ..Self::default()
            });
        } else if !metadata.is_dir() {
            return Err(Error::input("this is neither a file nor a folder")
                .at(path)
                .help("save the program in a file"));
        }
        let is_wanted = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(is_litter(&name) || GENERATED.contains(&&*name))
        };
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        for (seen, entry) in WalkDir::new(path)
            .into_iter()
            .filter_entry(is_wanted)
            .enumerate()
        {
            if seen > MOST_ENTRIES {
                let error = Error::input(format!("the folder has more than {MOST_ENTRIES} files"));
                return Err(error.at(path).help("name the folder of one program"));
            }
            let entry = entry.cannot("read", path)?;
            if entry.file_type().is_file() {
                files.extend(entry.path().strip_prefix(path).map(Path::to_owned));
            } else if entry.file_type().is_dir() {
                folders.extend(entry.path().strip_prefix(path).map(Path::to_owned));
            }
        }
        folders.sort();
        files.sort_by(|a, b| natural_cmp(&a.to_string_lossy(), &b.to_string_lossy()));
        Ok(Self {
            label,
            root: path.to_owned(),
            files,
            folders,
            ..Self::default()
        })
    }

    /// By the language that was asked for, else by extensions, else by the first bytes.
    pub fn form<'a>(&self, languages: &'a Languages) -> Result<Form<'a>> {
        if let Some(name) = &self.language {
            return languages.named(name).map(Form::Source);
        }
        if let Some(entry) = &self.entry {
            match languages.of_file(entry) {
                Some(language) => return Ok(Form::Source(language)),
                None if !languages.is_header(entry) => {
                    return self.form_by_content(entry, languages);
                }
                None => {}
            }
        }
        let mut found: Vec<&Language> = Vec::new();
        for language in self.files.iter().filter_map(|file| languages.of_file(file)) {
            if !found.iter().any(|other| other.id == language.id) {
                found.push(language);
            }
        }
        match (&found[..], &self.files[..]) {
            ([language], _) => Ok(Form::Source(language)),
            ([], [file]) => self.form_by_content(file, languages),
            ([], _) => match (self.form_of_headers(languages), self.start_file()) {
                (Some(form), _) => Ok(form),
                (None, Some(file)) => self.form_by_content(file, languages),
                (None, None) => Err(self.unknown("there is no source file in it")),
            },
            _ => self.language_that_starts(found).map(Form::Source),
        }
    }

    /// The file to start where no extension tells: the entry, or the only script or executable.
    pub fn start_file(&self) -> Option<&Path> {
        if let [lone] = &self.files[..] {
            return Some(lone);
        }
        let is_runnable = |file: &&PathBuf| {
            let head = self.head(file).unwrap_or_default();
            head.starts_with(b"#!") || kinds::system_of_program(&head) == Some(SYSTEM)
        };
        let mut runnable = self.files.iter().filter(is_runnable);
        self.entry.as_deref().or_else(|| {
            runnable
                .next()
                .filter(|_| runnable.next().is_none())
                .map(PathBuf::as_path)
        })
    }

    fn head(&self, file: &Path) -> Result<Vec<u8>> {
        let (path, mut head) = (self.root.join(file), Vec::new());
        File::open(&path)
            .and_then(|file| file.take(Shebang::LONGEST).read_to_end(&mut head))
            .cannot("read", &path)?;
        Ok(head)
    }

    fn form_by_content<'a>(&self, file: &Path, languages: &'a Languages) -> Result<Form<'a>> {
        let (path, head) = (self.root.join(file), self.head(file)?);
        match (Shebang::of(&head), kinds::system_of_program(&head)) {
            (Some(shebang), _) => Ok(languages
                .of_interpreter(&shebang.name())
                .map_or(Form::Script(shebang), Form::Source)),
            (_, Some(SYSTEM)) => Ok(Form::Executable),
            (_, Some(other)) => Err(Error::input(format!("this program was built for {other}"))
                .at(path)
                .help("hand in its source")),
            _ => self
                .form_of_headers(languages)
                .ok_or_else(|| self.unknown("cannot tell its language")),
        }
    }

    /// Homework can be a header alone, which the problem's driver includes. The last language to
    /// know it is the widest.
    fn form_of_headers<'a>(&self, languages: &'a Languages) -> Option<Form<'a>> {
        languages
            .iter()
            .filter(|language| self.files.iter().any(|file| language.is_header(file)))
            .last()
            .map(Form::Source)
    }

    fn language_that_starts<'a>(&self, mut found: Vec<&'a Language>) -> Result<&'a Language> {
        let starts = |language: &&Language| {
            let mut sources = self.files.iter().filter(|file| language.is_source(file));
            sources.any(|file| {
                let text = files::read_text(&self.root.join(file));
                text.is_ok_and(|text| {
                    language.declares_entry(&syntax::outline(&text, language.grammar()))
                })
            })
        };
        if found.iter().any(starts) {
            found.retain(starts);
        }
        let names: Vec<_> = found.iter().map(|language| &*language.name).collect();
        match found[..] {
            [language] => Ok(language),
            _ => Err(self.unknown(&format!("it holds programs in {}", names.join(" and ")))),
        }
    }

    fn unknown(&self, why: &str) -> Error {
        Error::input(why)
            .at(&self.label)
            .help("name one source file with its usual extension, or pass --language")
    }
}
