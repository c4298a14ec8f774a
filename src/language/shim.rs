//! Asks a shim, such as pyenv's `python3`, where the real program is.
//!
//! A shim reads its own settings under the home folder, so this one call, which sees nothing of any
//! submission, is made outside the sandbox.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde::Serialize;
use wait_timeout::ChildExt;

use super::file_stamp::FileStamp;

/// The version managers whose choice follows from a few files and variables, each with the file
/// that chooses for a folder.
const PREDICTABLE: [(&str, &str); 3] = [
    ("pyenv", ".python-version"),
    ("nodenv", ".node-version"),
    ("jenv", ".java-version"),
];

/// A command that prints the path of the program behind `shim`, or of its installation.
pub struct ShimQuery<'a> {
    pub shim: &'a Path,
    pub program: &'a Path,
    pub args: &'a [String],
}

/// All that decides which of its versions a manager chooses.
#[derive(Serialize)]
pub struct ShimSettings<'a> {
    args: &'a [String],
    variables: Vec<(OsString, OsString)>,
    files: Vec<Option<FileStamp>>,
}

/// pyenv and its kind put a script for every program of theirs into their folder `shims`. Returns
/// the manager's name and its folder.
pub fn manager_of(shim: &Path) -> Option<(&str, &Path)> {
    let root = shim.parent().filter(|it| it.ends_with("shims"))?.parent()?;
    Some((root.file_name()?.to_str()?.trim_start_matches('.'), root))
}

impl ShimQuery<'_> {
    pub fn ask(&self) -> Option<PathBuf> {
        // From the root folder, no `.python-version` or `rust-toolchain.toml` that was handed in has
        // a say.
        let mut command = Command::new(self.program);
        command.args(self.args).current_dir("/").env_remove("PWD");
        let mut child = command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .ok()?;
        if child.wait_timeout(Duration::from_secs(30)).ok()?.is_none() {
            child.kill().and_then(|()| child.wait()).ok()?;
            return None;
        }
        let mut printed = String::new();
        child.stdout?.read_to_string(&mut printed).ok()?;
        let place = PathBuf::from(printed.trim_end());
        let real = if place.is_dir() {
            place.join("bin").join(self.shim.file_name()?)
        } else {
            place
        };
        (real.is_absolute() && real.is_file()).then_some(real)
    }

    /// `None` if the answer may depend on anything else.
    pub fn settings(&self) -> Option<ShimSettings<'_>> {
        let (manager, root) = manager_of(self.shim)?;
        let (_, local) = PREDICTABLE.iter().find(|(name, _)| *name == manager)?;
        let prefix = format!("{}_", manager.to_uppercase());
        if ["DIR", "HOOK_PATH"]
            .iter()
            .any(|name| std::env::var_os(prefix.clone() + name).is_some())
        {
            return None;
        }
        let is_own = |name: &OsStr| name.as_encoded_bytes().starts_with(prefix.as_bytes());
        let mut variables = Vec::from_iter(std::env::vars_os().filter(|(name, _)| is_own(name)));
        variables.sort();
        let own = ["version", "versions", "shims", "plugins"].map(|name| root.join(name));
        let others = [self.shim.into(), Path::new("/").join(local)];
        Some(ShimSettings {
            args: self.args,
            variables,
            files: own.into_iter().chain(others).map(FileStamp::of).collect(),
        })
    }

    /// Whether an answer holds for as long as the settings do. The system's own version depends on
    /// all that is on `PATH`.
    pub fn is_lasting(&self, answer: &Path) -> bool {
        let versions = manager_of(self.shim).map(|(_, root)| root.join("versions"));
        versions.is_some_and(|versions| answer.starts_with(versions)) && answer.is_file()
    }
}
