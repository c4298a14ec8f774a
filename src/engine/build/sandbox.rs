//! Runs a toolchain's programs, confined like any other.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::engine::content::Content;
use crate::engine::ending::{self, Disturbance};
use crate::engine::host::Host;
use crate::engine::toolchains::InstalledLanguage;
use crate::language::runtime::{BuildCommands, diagnostics};
use crate::language::{BuildFailure, Values};
use crate::model::{Clip, Error, Limits, Result, Size, Time};
use crate::sandbox::{Cell, Input, Policy, RunOutput};

const SCRATCH: Size = Size::mib(256);
const LONGEST_MESSAGE: usize = 8 << 10;

/// Why one attempt to compile came to nothing.
pub enum CompileFailure {
    /// The compiler said no.
    Refused(String),
    /// It met a limit. That may be the day's luck, so it is not kept.
    Stopped(String),
    Broken(Error),
}

impl From<Error> for CompileFailure {
    fn from(error: Error) -> Self {
        Self::Broken(error)
    }
}

impl From<CompileFailure> for BuildFailure {
    fn from(failure: CompileFailure) -> Self {
        match failure {
            CompileFailure::Refused(message) | CompileFailure::Stopped(message) => {
                Self::Rejected(message)
            }
            CompileFailure::Broken(error) => Self::Broken(error),
        }
    }
}

/// A cell in which a toolchain's programs work on the files of one folder.
pub struct BuildSandbox {
    pub cell: Cell,
    pub folder: PathBuf,
    pub installed: Arc<InstalledLanguage>,
    /// A framework's headers take long to compile, and each error in a harness may cost a case.
    pub is_for_harness: bool,
}

/// What a command printed.
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl BuildSandbox {
    pub const MEMORY: Size = Size::mib(1536);

    pub fn open(
        host: &Host,
        installed: &Arc<InstalledLanguage>,
        also_read: Option<&Path>,
    ) -> Result<Self> {
        let read = installed
            .toolchain
            .read
            .iter()
            .cloned()
            .chain(also_read.map(Path::to_owned))
            .collect();
        let mut cell = host.sandbox.cell(&Policy {
            read,
            scratch: SCRATCH,
            // A build of the student's own may run what it has just linked.
            feigns_chmod: !installed.language.has_own_build,
        })?;
        Ok(Self {
            folder: cell.work_folder(),
            cell,
            installed: installed.clone(),
            is_for_harness: false,
        })
    }

    pub fn limits(time: Time, output: Size) -> Limits {
        Limits {
            time,
            memory: Self::MEMORY,
            output: Some(output),
        }
    }

    /// What stands before a file's name where a tool prints its whole path.
    pub fn path_prefix(&self) -> String {
        let folder = self.cell.work_folder_inside().join("");
        folder.display().to_string()
    }

    /// Runs a command to whatever end.
    pub fn execute(
        &mut self,
        command: &[String],
        values: Values,
        limits: Limits,
    ) -> Result<RunOutput> {
        let temp = self.cell.temp_folder_inside();
        let values = Values {
            temp: Some(&temp),
            stated_memory: Self::MEMORY,
            memory: Self::MEMORY,
            ..values
        };
        let mut request = self.installed.request(command, &values, limits);
        request.caps.stack = Size::mib(64).0;
        self.cell
            .run(&request, &Input::empty()?, limits.output_cap(Size(0)))
    }

    /// Runs a command that must succeed.
    pub fn run(&mut self, command: &[String], values: Values) -> Result<Printed, CompileFailure> {
        let time =
            Time(self.installed.language.compile_time.0 * if self.is_for_harness { 4 } else { 1 });
        let limits = Self::limits(time, Size::mib(1));
        let run = self.execute(command, values, limits)?;
        let stdout = String::from_utf8_lossy(&Content::from(run.stdout).head(2 * LONGEST_MESSAGE)?)
            .into_owned();
        let inside = self.path_prefix();
        let stderr = diagnostics::without_option_remarks(&run.stderr.replace(&inside, ""));
        if run.facts.succeeded() {
            return Ok(Printed { stdout, stderr });
        }
        // The commands that make has run would crowd out the reason why it stopped.
        let words = match self.installed.language.has_own_build && !stderr.is_empty() {
            true => shortened(&stderr),
            false if self.is_for_harness => {
                (stdout.replace(&inside, "") + &stderr).trim_end().into()
            }
            false => shortened(&(stdout.replace(&inside, "") + &stderr)),
        };
        let ending = ending::describe(&run.facts, limits, "");
        Err(match Disturbance::of(&run.facts, run.judge_was_suspended) {
            Some(Disturbance::Suspended) => {
                Error::machine("the judge was suspended while it compiled").into()
            }
            Some(_) => Error::machine(format!("the compiler failed: {ending}")).into(),
            None if run.facts.stop.is_some() => CompileFailure::Stopped(
                format!("the compiler was stopped: {ending}\n{words}")
                    .trim_end()
                    .into(),
            ),
            None if words.is_empty() => {
                CompileFailure::Refused(format!("the compiler failed: {ending}"))
            }
            None => CompileFailure::Refused(words),
        })
    }
}

impl BuildCommands for BuildSandbox {
    fn folder(&self) -> &Path {
        &self.folder
    }

    fn program(&self, name: &str) -> PathBuf {
        self.installed.toolchain.path_of(name).to_owned()
    }

    fn output_of(&mut self, command: &[String], values: Values) -> Option<String> {
        self.run(command, values).ok().map(|printed| printed.stdout)
    }
}

/// The start of a compiler's words, which is as much as anybody reads.
pub fn shortened(words: &str) -> String {
    let Clip { text, cut } = Clip::of(words.trim_end().as_bytes(), LONGEST_MESSAGE);
    if cut { text + "\n[...]" } else { text }
}
