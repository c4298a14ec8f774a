//! What goes into a build, and what is known of it afterwards.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::engine::launcher::Launcher;
use crate::engine::program::{DataFile, Program, ProgramParts};
use crate::engine::toolchains::{InstalledLanguage, Variant};
use crate::language::runtime::Artifact;
use crate::language::{Language, Origin, SourceFile, Sources, Unit};
use crate::model::Hint;
use crate::store::Key;

/// What is known of a submission, whether or not it builds.
#[derive(Clone, Debug, Default)]
pub struct BuildInfo {
    pub language: Option<String>,
    pub toolchain: Option<String>,
    pub source_hash: Option<String>,
    pub notes: Vec<String>,
    pub hints: Vec<Hint>,
    pub warnings: String,
}

/// A build that is ready to be made, or to be found by its key.
pub struct Recipe {
    /// The hash of all that goes into it.
    pub key: Key,
    pub(super) installed: Arc<InstalledLanguage>,
    /// The sources' own language, where `installed` is a problem's build that calls its compiler.
    pub(super) base: Option<Arc<InstalledLanguage>>,
    pub(super) sources: Sources,
    /// What the program may read outside its build.
    pub(super) allow_read: Vec<PathBuf>,
    /// An executable with companions runs where it lies, as it may look for them beside itself.
    pub(super) in_place: Option<PathBuf>,
    /// No verdict rests on a mutant, so an accelerated compiler's refusal needs no second opinion.
    pub(super) takes_first_refusal: bool,
}

/// What the cache knows of a build, beside its files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum BuildRecord {
    Built {
        artifact: Artifact,
        warnings: String,
    },
    Rejected {
        message: String,
    },
}

/// All that decides what a build's program does.
#[derive(Serialize)]
struct RecipeInput<'a> {
    toolchain: Key,
    files: Vec<FileInput<'a>>,
    data: Vec<FileInput<'a>>,
    run_time_files: &'a [(String, String)],
    withheld: &'a [String],
    empty_folders: &'a [String],
    twins: &'a [[String; 2]],
    compiled: &'a [String],
    main: &'a Option<String>,
    extra_args: &'a [String],
    system_jars: &'a [String],
    units: &'a Option<Vec<Unit>>,
}

#[derive(Serialize)]
struct FileInput<'a> {
    name: &'a str,
    is_provided: bool,
    content: blake3::Hash,
}

#[derive(Serialize)]
struct BuildInput {
    recipe: Key,
    variant: Variant,
}

impl<'a> FileInput<'a> {
    fn of(file: &'a SourceFile) -> Self {
        Self {
            name: &file.name,
            is_provided: file.origin == Origin::Provided,
            content: blake3::hash(file.bytes()),
        }
    }
}

impl Recipe {
    pub fn new(installed: Arc<InstalledLanguage>, sources: Sources) -> Self {
        // Every field is named, so that a new one cannot be left out of the key.
        let Sources {
            files,
            data,
            run_time_files,
            withheld,
            empty_folders,
            twins,
            compiled,
            main,
            extra_args,
            system_jars,
            units,
            notes: _,
        } = &sources;
        let key = Key::for_input(&RecipeInput {
            toolchain: installed.key,
            files: files.iter().map(FileInput::of).collect(),
            data: data.iter().map(FileInput::of).collect(),
            run_time_files,
            withheld,
            empty_folders,
            twins,
            compiled,
            main,
            extra_args,
            system_jars,
            units,
        });
        Self {
            key,
            installed,
            base: None,
            sources,
            allow_read: Vec::new(),
            in_place: None,
            takes_first_refusal: false,
        }
    }

    pub fn language(&self) -> &Language {
        &self.installed.language
    }

    /// Whether nothing but its key decides what the program does.
    pub fn is_self_contained(&self) -> bool {
        self.allow_read.is_empty()
    }

    /// Where the cache keeps one variant of it.
    pub(super) fn build_key(&self, variant: Variant) -> Key {
        Key::for_input(&BuildInput {
            recipe: self.key,
            variant,
        })
    }

    /// The program whose files were built into `folder`.
    pub(super) fn into_program(
        self,
        folder: PathBuf,
        artifact: Artifact,
        launcher: Option<Launcher>,
    ) -> Program {
        let mut read = self.allow_read;
        read.push(folder.clone());
        read.extend(launcher.iter().map(|launcher| launcher.folder.clone()));
        let copy = |(name, file): &(String, String)| {
            let original = self.sources.data.iter().find(|data| data.name == *file);
            DataFile {
                name: name.into(),
                source: folder.join(file),
                origin: original.map_or(Origin::Provided, |data| data.origin),
            }
        };
        let mut parts = ProgramParts {
            key: self.key,
            installed: self.installed,
            data_files: self.sources.run_time_files.iter().map(copy).collect(),
            main: self.sources.main.clone().unwrap_or_default(),
            sources: self.sources,
            class: artifact.class,
            libraries: artifact.libraries,
            unbuilt: artifact.unbuilt,
            folder,
            read,
            launcher,
            loop_watch: Default::default(),
        };
        if let Some(path) = self.in_place
            && let (Some(folder), Some(name)) = (
                path.parent(),
                path.file_name().and_then(|name| name.to_str()),
            )
        {
            (parts.folder, parts.main) = (folder.to_owned(), name.to_owned());
            parts.read.push(path);
        }
        parts.into()
    }
}
