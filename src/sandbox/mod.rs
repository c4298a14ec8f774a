//! Runs one command under limits and returns facts. It knows no problem and no verdict.
//!
//! Namespaces and a seccomp filter cost more to set up than a small program costs to run, so they belong to a
//! [`Cell`]: a helper process that is set up once for one program and forks each of its runs. The helper is this same
//! binary, freshly executed, so that a run inherits nothing of the judge, not even its size.

mod capture;
mod cell;
mod helper;
mod sys;
mod view;
mod wire;

use std::ffi::OsString;
use std::os::unix::net::UnixStream;
use std::path::{Component, Path, PathBuf};
use std::process::Child;
use std::sync::Mutex;
use std::time::Duration;
use std::{fs, io};

pub use capture::{Input, Output, Tail};
pub use cell::{Cell, Outcome};
pub use helper::serve_if_asked;
use serde::{Deserialize, Serialize};
pub use sys::landlock_abi;
pub use view::remove_tree;
pub use wire::{Order, Report};

use crate::model::{Error, PathContext, Result, SandboxLevel, Size};

pub const MOST_PROCESSES: usize = 64;
pub const MOST_THREADS: usize = 256;
pub const MOST_FILES: usize = 2048;
/// The way from the working folder to `TMPDIR`, which is the same in every cell.
pub const TEMP_FROM_WORK: &str = "../tmp";

/// What the runs of one cell can reach, beside the system's own programs and libraries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Policy {
    pub read: Vec<PathBuf>,
    pub scratch: Size,
    /// Where `chmod` cannot be allowed, it does nothing instead of failing, as build tools insist on it.
    pub feigns_chmod: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// The first is the program's path.
    pub args: Vec<OsString>,
    /// `NAME=value`. `HOME` and `TMPDIR` are added.
    pub env: Vec<OsString>,
    pub caps: Caps,
}

/// Where a run is stopped.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Caps {
    pub cpu: Duration,
    pub wall: Duration,
    /// Time spent waiting for a core does not count towards `wall`.
    pub patient: bool,
    pub memory: u64,
    pub stack: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

/// Why a run was ended before it ended by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    Tasks,
    Scratch,
    Sockets,
    /// It aimed a signal at a process outside the run.
    Trespass,
    /// The judge had no more use for it.
    Ordered,
    /// It got too little of a core even for a patient wall limit.
    Starved,
    /// Something outside, such as the kernel's out-of-memory killer, killed a process of it.
    Killed,
}

/// What a run did, over its whole process tree.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Facts {
    pub exit: Exit,
    pub stop: Option<Stop>,
    pub cpu: Duration,
    pub wall: Duration,
    /// Time spent ready to run, without a core. Measured only at the wall limit.
    pub waited: Duration,
    pub memory: u64,
    /// The largest size at which the main stack was seen.
    pub stack: u64,
    pub used_scratch: bool,
}

impl Facts {
    pub fn succeeded(&self) -> bool {
        self.exit == Exit::Code(0) && self.stop.is_none()
    }
}

pub struct Sandbox {
    level: SandboxLevel,
    /// The stronger levels that were tried, and why each failed.
    refusals: Vec<(SandboxLevel, String)>,
    temp: PathBuf,
    hidden: Mutex<Vec<PathBuf>>,
    /// Started while the level is proved, for the first cell after that.
    spare: Mutex<Option<(Child, UnixStream)>>,
}

impl Sandbox {
    /// Proves the `wanted` level, or else the strongest that works. `temp` is an empty folder of the caller's.
    pub fn open(wanted: Option<SandboxLevel>, temp: &Path) -> Result<Self> {
        let (refusals, hidden, spare) = Default::default();
        let mut sandbox = Self { level: SandboxLevel::None, refusals, temp: temp.to_owned(), hidden, spare };
        let spare = std::thread::spawn(cell::start_helper);
        let mount_point = sandbox.mount_point();
        fs::create_dir_all(&mount_point).cannot("create the folder", mount_point)?;
        let canary = temp.join("canary");
        fs::write(&canary, "").cannot("write", &canary)?;
        for level in wanted.map_or(vec![SandboxLevel::Namespaces, SandboxLevel::Landlock], |level| vec![level]) {
            sandbox.level = level;
            match sandbox.prove(&canary) {
                Ok(()) => return Ok(Self { spare: spare.join().ok().and_then(Result::ok).into(), ..sandbox }),
                Err(error) => sandbox.refusals.push((level, error.message.clone())),
            }
        }
        let reasons: Vec<_> = sandbox.refusals.iter().map(|(level, why)| format!("{level}: {why}")).collect();
        Err(Error::machine(format!("the sandbox does not work here ({})", reasons.join("; "))).help(match wanted {
            Some(_) => "leave out --sandbox to use the strongest level that works",
            None => {
                "use Linux 5.13 or later with Landlock or user namespaces enabled; \
                 or, only for code that you trust, pass --sandbox none"
            }
        }))
    }

    /// Runs a shell that must be able to write its scratch folder and unable to read `canary`.
    fn prove(&self, canary: &Path) -> Result<()> {
        if self.level == SandboxLevel::None {
            return Ok(());
        }
        let script = r#"true > proof || exit 1; true < "$0" && exit 2; exit 0"#;
        let (time, memory) = (Duration::from_secs(10), Size::mib(64).0);
        let request = Request {
            args: vec!["/bin/sh".into(), "-c".into(), script.into(), canary.into()],
            env: Vec::new(),
            caps: Caps { cpu: time, wall: time, patient: true, memory, stack: Size::mib(8).0 },
        };
        let mut cell = self.cell(&Policy { read: Vec::new(), scratch: Size::mib(1), feigns_chmod: false })?;
        match cell.run(&request, Input::empty()?, Size::kib(4))?.facts {
            facts if facts.succeeded() => Ok(()),
            Facts { exit: Exit::Code(2), .. } => Err(Error::machine("a confined shell could read an outside file")),
            facts => Err(Error::machine(format!("a confined shell failed with {:?}", facts.exit))),
        }
    }

    pub fn level(&self) -> SandboxLevel {
        self.level
    }

    pub fn refusals(&self) -> &[(SandboxLevel, String)] {
        &self.refusals
    }

    /// Keeps `path` out of reach of later cells, even where it lies inside a folder that they may read.
    pub fn hide(&self, path: &Path) {
        let mut hidden = self.hidden.lock().expect("no holder panics");
        if let Some(path) = path.canonicalize().ok().filter(|path| !hidden.contains(path)) {
            hidden.push(path);
        }
    }

    pub fn cell(&self, policy: &Policy) -> Result<Cell> {
        let view = view::View::of(&policy.read, &self.hidden.lock().expect("no holder panics"));
        Cell::open(self, view, policy)
    }

    /// A cell whose run finds copies of `files` in its current folder. Each is a relative name and the file to copy.
    ///
    /// The copies take none of the run's own room. A cell that has any is never fresh, so each run gets clean ones.
    pub fn cell_with_files(&self, policy: &Policy, files: &[(PathBuf, PathBuf)]) -> Result<Cell> {
        const PAGE: u64 = 64 << 10;
        if files.is_empty() {
            return self.cell(policy);
        }
        let mut scratch = policy.scratch;
        for (_, source) in files {
            scratch.0 += source.metadata().cannot("read", source)?.len().next_multiple_of(PAGE);
        }
        let mut cell = self.cell(&Policy { scratch, ..policy.clone() })?;
        let folder = cell.work_folder();
        for (name, source) in files {
            copy_into(&folder, name, source).cannot("give the program a copy of", source)?;
        }
        Ok(cell)
    }

    /// An empty folder, on which each cell mounts its root in its own mount namespace.
    fn mount_point(&self) -> PathBuf {
        self.temp.join("root")
    }
}

/// Makes a copy that a run may change, even where `source` is read-only.
fn copy_into(folder: &Path, name: &Path, source: &Path) -> io::Result<()> {
    if name.components().any(|part| !matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Err(io::Error::other("its name leads out of the program's folder"));
    }
    let copy = folder.join(name);
    copy.parent().map_or(Ok(()), fs::create_dir_all)?;
    io::copy(&mut fs::File::open(source)?, &mut fs::File::create(copy)?).map(drop)
}
