//! What makes a program build and run on Windows and macOS as it does on the grader's Linux.
//!
//! On Linux, nothing here changes anything.

mod native;
mod script;
mod windows_only;

use std::fs;
use std::path::Path;

use super::definition::Language;
use super::sources::Sources;
use super::syntax::Grammar;
use crate::model::{PathContext, Result};
use crate::sandbox::CAN_CONFINE;

pub use native::enlarge_stacks;

/// The build of one program on this system.
#[derive(Clone, Copy)]
pub struct LocalBuild<'a> {
    pub language: &'a Language,
    pub sources: &'a Sources,
    /// What the compiler says of itself.
    pub version: Option<&'a str>,
}

impl LocalBuild<'_> {
    fn is_native(&self) -> bool {
        !CAN_CONFINE && matches!(self.language.grammar(), Some(Grammar::C | Grammar::Cpp))
    }

    /// Why the grader's compiler will refuse these sources, although the one here may not.
    pub fn refusal(&self) -> Option<String> {
        self.is_native()
            .then(|| windows_only::refusal(self.language, self.sources))
            .flatten()
    }

    /// What the student should know of the differences that remain.
    pub fn cautions(&self) -> Vec<String> {
        Vec::from_iter(match self.language.grammar().filter(|_| cfg!(windows)) {
            Some(Grammar::C | Grammar::Cpp) => native::caution(self.sources),
            Some(Grammar::Python) => windows_only::caution_for_python(self.sources),
            _ => None,
        })
    }

    /// A copy of the sources that shows its prompts through a pipe, as C does at a terminal. Only
    /// the confining sandbox has terminals.
    pub fn as_at_terminal(&self) -> Option<Sources> {
        self.is_native()
            .then(|| native::without_buffer(self.sources))
            .flatten()
    }

    /// Adds the judge's own files to the sources that lie in `folder`, and returns the compile
    /// command to use in place of `command`.
    pub fn prepare(&self, folder: &Path, command: Vec<String>) -> Result<Vec<String>> {
        let (command, files) = match self.is_native() && !self.language.has_own_build {
            true => native::fit(command, self.sources, self.version.unwrap_or_default()),
            false => (command, script::files(self.language)),
        };
        for (name, text) in files {
            let path = folder.join(&name);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(path, text))
                .cannot("write", name)?;
        }
        Ok(command)
    }
}

/// Changes commands that were written for Linux, whether they are built in or a teacher's.
pub(super) fn fit_commands(mut language: Language) -> Language {
    if CAN_CONFINE {
        return language;
    }
    if language.run.first().is_some_and(|name| name == "java") {
        language
            .run
            .retain(|it| !it.ends_with("UseContainerSupport"));
        let as_on_linux = [
            "-Dline.separator=\n",
            "-Duser.language=en",
            "-Duser.country=",
        ];
        language.run.splice(1..1, as_on_linux.map(String::from));
    }
    if language.compile.first().is_some_and(|name| name == "javac") {
        language
            .compile
            .insert(1, "-J-Dstderr.encoding=UTF-8".into());
    }
    script::fit_commands(&mut language);
    if let Some(remedy) = &mut language.install
        && let Some(local) = remedy.strip_prefix("sudo apt install ").map(how_to_install)
    {
        *remedy = local;
    }
    language
}

fn how_to_install(debian_package: &str) -> String {
    let [on_windows, on_macos] = match debian_package {
        "gcc" | "g++" => [
            "install MinGW-w64, as with winget install BrechtSanders.WinLibs.POSIX.UCRT",
            "xcode-select --install",
        ],
        "default-jdk-headless" => [
            "winget install EclipseAdoptium.Temurin.21.JDK",
            "brew install --cask temurin",
        ],
        "python3" => [
            "winget install Python.Python.3.13",
            "xcode-select --install",
        ],
        "nodejs" => ["winget install OpenJS.NodeJS.LTS", "brew install node"],
        _ => ["install it, and add its folder to PATH"; 2],
    };
    let command = if cfg!(windows) { on_windows } else { on_macos };
    format!("{command}; then open a new terminal")
}
