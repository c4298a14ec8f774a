//! The Landlock ruleset of a cell. It is built once; each run enters a domain of its own with it.

use std::os::fd::OwnedFd;
use std::path::PathBuf;

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};

use super::step::Step;
use crate::sandbox::linux::view::View;

/// Only the first can be written: a writable `/dev/zero` maps shared memory.
pub const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];

/// `None` where the kernel has no Landlock. What an older Landlock lacks, the seccomp filter
/// covers.
pub fn ruleset(view: &View, writable: &[PathBuf]) -> Step<Option<OwnedFd>> {
    const NEWEST: ABI = ABI::V6;
    let (all, read) = (AccessFs::from_all(NEWEST), AccessFs::from_read(NEWEST));
    let build = || -> Result<_, RulesetError> {
        Ruleset::default()
            .handle_access(all)?
            .scope(Scope::from_all(NEWEST))?
            .create()?
            .add_rules(path_beneath_rules(&view.paths, read))?
            .add_rules(path_beneath_rules(DEVICES, AccessFs::ReadFile))?
            .add_rules(path_beneath_rules(
                &DEVICES[..1],
                AccessFs::WriteFile | AccessFs::Truncate,
            ))?
            .add_rules(path_beneath_rules(
                writable,
                all & !(AccessFs::MakeChar | AccessFs::MakeBlock),
            ))
    };
    build()
        .map(Into::into)
        .map_err(|error| format!("cannot make Landlock rules: {error}"))
}
