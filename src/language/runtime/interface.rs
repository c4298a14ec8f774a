//! What a build asks of a runtime, and what it offers to one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::language::command::Values;
use crate::language::sources::Sources;

/// The steps of a build that differ between languages. Each does nothing unless a runtime says so.
pub trait Runtime {
    /// Gives sources the names that the compiler insists on.
    fn name_files(&self, _sources: &mut Sources) {}

    /// Makes sources that were written on another system or version work here.
    fn adapt(&self, _sources: &mut Sources) {}

    /// Other sources to try, if the compiler's `message` shows a fault that is not the student's.
    fn repair(&self, _sources: &Sources, _message: &str) -> Option<Sources> {
        None
    }

    /// A copy of the sources that holds back nothing that it has printed, if these may.
    fn unbuffered(&self, _sources: &Sources) -> Option<Sources> {
        None
    }

    /// Makes the runtime itself hold back nothing. Each is `NAME=value`.
    fn unbuffering_variables(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether prompts would go elsewhere, or input be shown twice, if the output were a terminal.
    fn needs_plain_output(&self) -> bool {
        false
    }

    /// Looks at what was compiled into `folder`. The error tells the student why it cannot start.
    fn inspect(&self, _sources: &Sources, _folder: &Path) -> Result<Artifact, String> {
        Ok(Artifact::default())
    }
}

/// What is known of a compiled program, beside its files.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Artifact {
    /// The class to start, on the JVM.
    pub class: String,
    /// The jars and folders that hold more of its classes.
    #[serde(default)]
    pub libraries: Vec<String>,
    /// Its classes would run the same on a JVM that has only the base module and starts from an archive.
    pub fits_slim_jvm: bool,
    /// Nothing in its classes could tell that their JVM has run them before.
    #[serde(default)]
    pub can_share_runtime: bool,
    /// The units of a harness that did not compile, by their positions, with the reasons.
    #[serde(default)]
    pub unbuilt: BTreeMap<usize, String>,
    /// Choices that were made for the student.
    pub notes: Vec<String>,
}

/// A confined folder in which a toolchain's programs can be run.
pub trait BuildCommands {
    fn folder(&self) -> &Path;

    /// Where one of the toolchain's programs is.
    fn program(&self, name: &str) -> PathBuf;

    /// What the command printed, if it succeeded.
    fn output_of(&mut self, command: &[String], values: Values) -> Option<String>;
}
