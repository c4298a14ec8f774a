//! Picks the format that a problem is stored in.

use std::path::Path;

use super::defaults::{Defaults, Identity};
use super::definition::Problem;
use super::{kattis, native};
use crate::model::Result;

/// Whether `path` is meant as a problem, sound or not.
pub fn is_problem(path: &Path) -> bool {
    kattis::is_package(path) || native::is_problem(path)
}

/// Reads a problem's names and nothing else.
pub fn identify(path: &Path) -> Result<Identity> {
    if kattis::is_package(path) {
        kattis::identify(path)
    } else {
        native::identify(path)
    }
}

pub fn load(path: &Path, defaults: &Defaults) -> Result<Problem> {
    if kattis::is_package(path) {
        kattis::load(path, defaults)
    } else {
        native::load(path, defaults)
    }
}
