//! The clean copy of a program that is built.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::definition::Language;
use super::source_file::{Origin, SourceFile};
use crate::files::{paths, permissions};
use crate::model::{Clip, Location, PathContext, Result};
use crate::sandbox::WORK_FOLDER;

/// The files of one build, submitted and provided, after all repairs.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// Sources and headers.
    pub files: Vec<SourceFile>,
    /// The other files, which lie beside those in the build.
    pub data: Vec<SourceFile>,
    /// What a run finds in its current folder: each name there, and the data file that it is a copy
    /// of.
    pub run_time_files: Vec<(String, String)>,
    /// The data files that the build may read, and that no run may find beside the program.
    pub withheld: Vec<String>,
    /// Folders that were handed in and hold none of the files. A Makefile may write into them.
    pub empty_folders: Vec<String>,
    /// Each source that is here twice: under its required name, and under the student's.
    pub twins: Vec<[String; 2]>,
    /// The names of the files to compile or check.
    pub compiled: Vec<String>,
    /// The name of the file to start from, where it is needed or known.
    pub main: Option<String>,
    /// Arguments that a library or a repair adds to the compile command.
    pub extra_args: Vec<String>,
    /// The jars outside the build that it is compiled and run with.
    pub system_jars: Vec<String>,
    /// The calls or the tests, if the program is a harness that runs those.
    pub units: Option<Vec<Unit>>,
    /// The repairs and choices that were made.
    pub notes: Vec<String>,
}

/// One call or test in a harness.
#[derive(Clone, Debug, Serialize)]
pub struct Unit {
    /// The name of its case. Empty for a test that is switched off.
    pub case: String,
    /// What its framework knows it by.
    pub selector: String,
    pub file: String,
    /// The bytes of that file which can be blanked if they do not compile.
    pub body: Range<usize>,
    /// A name that it uses, and that the student had to define and did not.
    pub absent: Option<String>,
}

/// A line of a file as the student handed it in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceLine {
    pub location: Location,
    pub code: String,
}

impl SourceLine {
    /// `None` if the file has no such line. No repair moves one.
    pub fn of(file: &SourceFile, line: usize) -> Option<Self> {
        const LONGEST: usize = 160;
        let (name, bytes) = file.as_handed_in();
        let code = bytes.split(|&it| it == b'\n').nth(line.checked_sub(1)?)?;
        Some(Self {
            location: Location {
                file: name.to_owned(),
                line,
            },
            code: Clip::of(code.trim_ascii(), LONGEST).text,
        })
    }
}

impl Sources {
    /// The line that a compiler or a runtime means, if it is the student's. `path` starts from the
    /// build's folder, or from the root of the sandbox in which it was compiled.
    pub fn own_line_at(&self, path: &str, line: usize) -> Option<SourceLine> {
        let work = format!("/{WORK_FOLDER}/");
        let folders = path.match_indices(&work);
        let starts = folders.map(|(at, folder)| at + folder.len());
        let names = starts.chain((!path.starts_with('/')).then_some(0));
        let mut names = names.filter_map(|start| paths::resolve("", &path[start..]));
        let file = names.find_map(|name| self.submitted().find(|file| file.name == name))?;
        SourceLine::of(file, line)
    }

    pub fn all_files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().chain(&self.data)
    }

    /// The sources and headers that the student wrote.
    pub fn submitted(&self) -> impl Iterator<Item = &SourceFile> {
        self.files
            .iter()
            .filter(|file| file.origin == Origin::Submitted)
    }

    pub fn main_file(&self) -> Option<&SourceFile> {
        self.files
            .iter()
            .find(|file| Some(&file.name) == self.main.as_ref())
    }

    /// Whether the build holds nothing but the sources that are compiled.
    pub fn are_all_compiled(&self) -> bool {
        self.data.is_empty() && self.files.len() == self.compiled.len()
    }

    /// The arguments that let a compiler find headers in any folder.
    pub fn include_args(&self, language: &Language) -> Vec<String> {
        let headers = self
            .files
            .iter()
            .filter(|file| language.is_header(file.path()));
        let folders: BTreeSet<&str> = headers.map(SourceFile::folder).collect();
        // A project's `type/limits.h` is not meant to replace <limits.h>.
        let args = |folder: &str| match paths::base_name(folder) {
            "" | "include" => vec![format!("-I./{folder}")],
            _ => vec![
                format!("-iquote./{folder}"),
                format!("-idirafter./{folder}"),
            ],
        };
        folders.into_iter().flat_map(args).collect()
    }

    /// Gives the source at `position` another name in its folder.
    pub(super) fn rename(&mut self, position: usize, base_name: &str) {
        let file = &mut self.files[position];
        let old_name = file.name.clone();
        file.rename(base_name);
        for name in self
            .compiled
            .iter_mut()
            .chain(&mut self.main)
            .filter(|name| **name == old_name)
        {
            name.clone_from(&file.name);
        }
    }

    /// The provided files whose names are wanted, such as a course's libraries.
    pub(super) fn provided_with(&self, is_wanted: fn(&str) -> bool) -> Vec<&SourceFile> {
        let provided = self
            .data
            .iter()
            .filter(|file| file.origin == Origin::Provided);
        provided.filter(|file| is_wanted(&file.name)).collect()
    }

    /// Whether the program must be linked to load a provided library or a sanitizer when it starts.
    pub fn needs_shared_library(&self) -> bool {
        let loads = |arg: &String| arg.starts_with("-l:") || arg.starts_with("-fsanitize=");
        // In a static harness, the C library itself would call a student's `strlen`.
        self.units.is_some() || self.extra_args.iter().any(loads)
    }

    /// A copy with the texts that `rewrite` gives for some of the sources. `None` if it gives none.
    pub(super) fn rewritten(&self, rewrite: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let (mut copy, mut is_changed) = (self.clone(), false);
        for file in &mut copy.files {
            if let Some(text) = rewrite(&file.text()) {
                file.set_text(text);
                is_changed = true;
            }
        }
        is_changed.then_some(copy)
    }

    /// A copy in which the source at `position` has another text.
    pub fn with_text(&self, position: usize, text: String) -> Self {
        let mut copy = self.clone();
        let name = &self.files[position].name;
        let twins = self
            .twins
            .iter()
            .filter(|pair| pair.contains(name))
            .flatten();
        let names: Vec<&String> = twins.chain([name]).collect();
        for file in copy.files.iter_mut().filter(|it| names.contains(&&it.name)) {
            file.set_text(text.clone());
        }
        copy
    }

    /// Removes the withheld files from `folder`, in which the build has run.
    pub fn remove_withheld(&self, folder: &Path) {
        for name in &self.withheld {
            let path = folder.join(name);
            // A build may have put a link in place of a folder, or removed the file itself.
            let mut above = path.ancestors().skip(1).take_while(|it| *it != folder);
            if !above.any(Path::is_symlink) {
                let _ = fs::remove_file(&path);
            }
        }
    }

    /// Writes every file into `folder`.
    pub fn lay_out(&self, folder: &Path) -> Result<()> {
        for name in &self.empty_folders {
            // No build can use a folder whose name is too long to make.
            let _ = fs::create_dir_all(folder.join(name));
        }
        self.all_files().try_for_each(|file| {
            let path = folder.join(&file.name);
            // Of two files with one name, the later is the problem's.
            let _ = fs::remove_file(&path);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| permissions::create_file(&path, file.bytes().starts_with(b"#!")))
                .and_then(|mut copy| copy.write_all(file.bytes()))
                .cannot("make a copy of", &file.name)
        })
    }
}
