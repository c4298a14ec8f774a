//! The one level that there is without confinement.

use std::path::{Path, PathBuf};

use super::cell::Cell;
use crate::model::{Error, Result, SandboxLevel};
use crate::sandbox::{Enforcement, Policy, Purpose, machine};

/// The maker of cells.
pub struct Sandbox {
    temp: PathBuf,
}

impl Sandbox {
    /// `temp` is an empty folder of the caller's.
    pub fn open(wanted: Option<SandboxLevel>, temp: &Path) -> Result<Self> {
        match wanted {
            None | Some(SandboxLevel::None) => Ok(Self { temp: temp.into() }),
            Some(level) => Err(Error::machine(format!(
                "the sandbox level {level} exists only on Linux"
            ))
            .help("run the judge in WSL2 or Docker, or leave out --sandbox")),
        }
    }

    pub fn level(&self) -> SandboxLevel {
        SandboxLevel::None
    }

    pub fn enforcement(&self) -> Enforcement {
        Enforcement {
            level: self.level(),
            refusals: Vec::new(),
            kernel: machine::kernel_release(),
            landlock_abi: None,
            shortfalls: Vec::new(),
        }
    }

    /// Nothing can be hidden here.
    pub fn hide(&self, _path: &Path) {}

    /// A cell for a compiler, or for another part of a toolchain.
    pub fn cell(&self, policy: &Policy) -> Result<Cell> {
        self.cell_for(Purpose::Toolchain, policy)
    }

    pub fn cell_for(&self, _purpose: Purpose, policy: &Policy) -> Result<Cell> {
        Cell::open(&self.temp, policy.scratch)
    }
}
