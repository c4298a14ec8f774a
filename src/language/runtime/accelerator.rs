//! Chooses and makes what lets a compiler or a runtime start sooner.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::interface::{Artifact, BuildCommands};
use super::{native, slim_jvm};
use crate::language::command::Values;
use crate::language::definition::Language;
use crate::language::sources::Sources;

/// Something that is made once for a toolchain, saves time, and changes no result.
///
/// Each holds all that it is made from, beside the toolchain.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Accelerator {
    PrecompiledHeader {
        name: String,
    },
    /// A Java runtime of the base module alone, with a class-data archive.
    SlimJvm {
        training: &'static str,
    },
    /// The variables that the language's `quick_start` command prints.
    StartVariables {
        command: Vec<String>,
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
    /// The one that would help to compile these sources.
    pub fn for_compiling(language: &Language, sources: &Sources) -> Option<Self> {
        native::leading_header(language, sources).map(|name| Self::PrecompiledHeader { name })
    }

    /// The one that would help to start this language's programs.
    pub fn for_starting(language: &Language) -> Option<Self> {
        if !language.quick_start.is_empty() {
            return Some(Self::StartVariables {
                command: language.quick_start.clone(),
            });
        }
        slim_jvm::suits(language).then_some(Self::SlimJvm {
            training: slim_jvm::TRAINING,
        })
    }

    /// Whether a program would surely run the same with it.
    pub fn can_start(&self, sources: &Sources, artifact: &Artifact) -> bool {
        !matches!(self, Self::SlimJvm { .. })
            || (artifact.needs_only_base && sources.are_all_compiled())
    }

    /// From so many compilations or runs on, it saves more than it costs to make.
    pub fn break_even(&self) -> usize {
        match self {
            Self::PrecompiledHeader { .. } | Self::StartVariables { .. } => 4,
            Self::SlimJvm { .. } => 150,
        }
    }

    /// Whether making it costs about as much as one run.
    pub fn is_quick_to_make(&self) -> bool {
        matches!(self, Self::StartVariables { .. })
    }

    /// Makes it. Returns the variables that it sets, and the folder of its files if it has any.
    pub fn make(
        &self,
        language: &Language,
        commands: &mut dyn BuildCommands,
    ) -> Option<(Vec<String>, Option<PathBuf>)> {
        match self {
            Self::PrecompiledHeader { name } => {
                native::precompile(language, name, commands)?;
                Some((Vec::new(), Some(commands.folder().to_owned())))
            }
            Self::SlimJvm { .. } => Some((Vec::new(), Some(slim_jvm::link(commands)?))),
            Self::StartVariables { command } => {
                let printed = commands.output_of(command, Values::default())?;
                Some((printed.lines().map(String::from).collect(), None))
            }
        }
    }

    /// What to add to a compile command, where its files are in `folder`.
    pub fn compile_args(&self, folder: &Path) -> Vec<String> {
        match self {
            Self::PrecompiledHeader { .. } => native::precompiled_header_args(folder),
            Self::SlimJvm { .. } | Self::StartVariables { .. } => Vec::new(),
        }
    }

    /// How it changes a program's start, given what `make` returned. `None` if it changes nothing.
    pub fn start_changes(&self, folder: &Path, variables: Vec<String>) -> Option<StartChanges> {
        let mut program = Vec::new();
        if let Self::SlimJvm { .. } = self {
            program.push(folder.join(slim_jvm::JAVA).into());
            program.extend(slim_jvm::FLAGS.map(OsString::from));
        }
        (!program.is_empty() || !variables.is_empty())
            .then_some(StartChanges { program, variables })
    }
}
