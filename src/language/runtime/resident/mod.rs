//! A runtime that stays running, and starts one program afresh for case after case.
//!
//! It talks to the judge over its standard error. It says `R` when it is ready, runs the program for
//! each byte that it gets, and answers `0` if the program ended with status 0 and printed no error,
//! or else `1`. At the end of its orders it exits.

pub(super) mod java;
pub(super) mod python;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;

use regex::bytes::Regex;

/// How to start the resident runtime for one program.
#[derive(Clone, Debug)]
pub enum Resident {
    /// A class loader for each case.
    Jvm { folder: PathBuf },
    /// A fork for each case.
    Python {
        folder: PathBuf,
        needs: python::Needs,
    },
}

impl Resident {
    /// Turns the command and the variables that start the program into those that start this.
    pub fn apply(&self, args: &mut Vec<OsString>, env: &mut Vec<OsString>) {
        match self {
            Self::Jvm { folder } => java::apply(folder, args),
            Self::Python { folder, needs } => python::apply(folder, needs, env),
        }
    }

    /// Whether an output shows an object's address or identity hash, which differ from a plain run's.
    pub fn shows_in(output: &[u8]) -> bool {
        static IDENTITY: LazyLock<Regex> =
            LazyLock::new(|| Regex::new("(?:@|0x)[0-9a-f]{4}").expect("it is valid"));
        let mut marks = memchr::memchr2_iter(b'@', b'x', output);
        marks.next().is_some() && IDENTITY.is_match(output)
    }
}
