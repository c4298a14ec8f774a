//! Chooses and makes what lets a compiler or a runtime start sooner.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::interface::{Artifact, BuildCommands};
use super::resident::{self, Resident};
use super::{precompiled, slim_jvm};
use crate::language::command::Values;
use crate::language::definition::Language;
use crate::language::sources::Sources;

/// Something that is made once for a toolchain, saves time, and changes no result.
///
/// Each holds all that it is made from, beside the toolchain.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Accelerator {
    PrecompiledHeaders {
        names: Vec<String>,
    },
    /// A Java runtime of the base module alone, with a class-data archive and a resident's classes.
    SlimJvm {
        sources: [&'static str; 2],
    },
    /// The variables that the language's `quick_start` command prints, and Python's fork server.
    QuickStart {
        command: Vec<String>,
        fork_server: Option<&'static str>,
    },
}

/// How an accelerator changes the command that starts a program.
#[derive(Clone, Debug, Default)]
pub struct StartChanges {
    /// A program and its arguments to put in place of the command's first word; empty to keep that.
    pub program: Vec<OsString>,
    /// `NAME=value`
    pub variables: Vec<String>,
}

impl Accelerator {
    /// Those that would help to compile these sources, the most helpful first.
    pub fn for_compiling(language: &Language, sources: &Sources) -> Vec<Self> {
        let mut sets = precompiled::choices(language, sources);
        sets.sort_by_key(|set| std::cmp::Reverse(set.len()));
        sets.into_iter()
            .map(|names| Self::PrecompiledHeaders { names })
            .collect()
    }

    /// The one that would help to start this language's programs.
    pub fn for_starting(language: &Language) -> Option<Self> {
        if !language.quick_start.is_empty() {
            return Some(Self::QuickStart {
                command: language.quick_start.clone(),
                fork_server: resident::python::suits(language)
                    .then_some(resident::python::SOURCE.1),
            });
        }
        slim_jvm::suits(language).then_some(Self::SlimJvm {
            sources: [slim_jvm::TRAINING, resident::java::SOURCE],
        })
    }

    /// Whether a program would surely run the same with it.
    pub fn can_start(&self, sources: &Sources, artifact: &Artifact) -> bool {
        !matches!(self, Self::SlimJvm { .. })
            || (artifact.fits_slim_jvm && sources.are_all_compiled())
    }

    /// Whether sources would surely compile the same with it, where its files are in `folder`.
    pub fn can_compile(&self, folder: &Path, sources: &Sources) -> bool {
        !precompiled::is_shadowed(folder, sources)
    }

    /// Whether what a compiler has `said` with it differs from what it would say without.
    pub fn shows_in(&self, said: &str) -> bool {
        matches!(self, Self::PrecompiledHeaders { .. }) && precompiled::shows_in(said)
    }

    /// From so many compilations or runs on, it saves more than it costs to make.
    pub fn break_even(&self) -> usize {
        match self {
            Self::PrecompiledHeaders { .. } | Self::QuickStart { .. } => 4,
            Self::SlimJvm { .. } => 60,
        }
    }

    /// What one use saves, beside the others that could serve the same program.
    pub fn saving(&self) -> usize {
        match self {
            Self::PrecompiledHeaders { names } => precompiled::weight(names),
            Self::SlimJvm { .. } | Self::QuickStart { .. } => 1,
        }
    }

    /// Whether making it costs about as much as one run.
    pub fn is_quick_to_make(&self) -> bool {
        matches!(self, Self::QuickStart { .. })
    }

    /// Makes it. Returns the variables that it sets, and the folder of its files.
    pub fn make(
        &self,
        language: &Language,
        commands: &mut dyn BuildCommands,
    ) -> Option<(Vec<String>, PathBuf)> {
        let folder = commands.folder().to_owned();
        match self {
            Self::PrecompiledHeaders { names } => {
                precompiled::make(language, names, commands)?;
                Some((Vec::new(), folder))
            }
            Self::SlimJvm { .. } => Some((Vec::new(), slim_jvm::make(commands)?)),
            Self::QuickStart {
                command,
                fork_server,
            } => {
                let printed = commands.output_of(command, Values::default())?;
                if let Some(source) = fork_server {
                    fs::write(folder.join(resident::python::SOURCE.0), source).ok()?;
                }
                Some((printed.lines().map(String::from).collect(), folder))
            }
        }
    }

    /// What to add to a compile command, where its files are in `folder`.
    pub fn compile_args(&self, folder: &Path) -> Vec<String> {
        match self {
            Self::PrecompiledHeaders { .. } => precompiled::args(folder),
            Self::SlimJvm { .. } | Self::QuickStart { .. } => Vec::new(),
        }
    }

    /// How it changes a program's start, given what `make` returned. `None` if it changes nothing.
    pub fn start_changes(&self, folder: &Path, variables: Vec<String>) -> Option<StartChanges> {
        let mut program = Vec::new();
        if matches!(self, Self::SlimJvm { .. }) && folder.join(slim_jvm::JAVA).exists() {
            program.push(folder.join(slim_jvm::JAVA).into());
            program.extend(slim_jvm::FLAGS.map(OsString::from));
        }
        (!program.is_empty() || !variables.is_empty())
            .then_some(StartChanges { program, variables })
    }

    /// The runtime that can stay running for a program, unless the program could tell that it does.
    pub fn resident(
        &self,
        folder: &Path,
        language: &Language,
        sources: &Sources,
        artifact: &Artifact,
    ) -> Option<Resident> {
        let folder = folder.to_owned();
        match self {
            _ if sources.units.is_some() || !sources.are_all_compiled() => None,
            Self::SlimJvm { .. } if artifact.can_share_runtime && artifact.libraries.is_empty() => {
                resident::java::suits(language).then_some(Resident::Jvm { folder })
            }
            Self::QuickStart {
                fork_server: Some(_),
                ..
            } => resident::python::needs(sources).map(|needs| Resident::Python { folder, needs }),
            _ => None,
        }
    }
}
