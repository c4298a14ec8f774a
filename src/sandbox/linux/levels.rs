//! Finds the strongest level that works on this machine, and opens cells at that level.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::cell::{Cell, HelperProcess};
use super::input::Input;
use super::view::View;
use super::wire::Setup;
use super::{inherited, sys};
use crate::model::{Error, PathContext, Result, SandboxLevel, Size};
use crate::sandbox::{Caps, Enforcement, Exit, Facts, Policy, Purpose, Request, machine};

/// The maker of cells, at one proven level.
pub struct Sandbox {
    level: SandboxLevel,
    /// The stronger levels that were tried, and why each failed.
    refusals: Vec<(SandboxLevel, String)>,
    temp: PathBuf,
    hidden: Mutex<Vec<PathBuf>>,
    /// For each program, known by what it may read: whether a run of it has named `/tmp` or
    /// `/dev/shm`.
    names_shared_temp: Mutex<HashMap<Vec<PathBuf>, Arc<AtomicBool>>>,
    /// Started while the level is proved, for the first cell after that.
    spare: Mutex<Option<HelperProcess>>,
}

impl Sandbox {
    /// Proves the `wanted` level, or else the strongest that works. `temp` is an empty folder of
    /// the caller's.
    pub fn open(wanted: Option<SandboxLevel>, temp: &Path) -> Result<Self> {
        inherited::check()?;
        let mut sandbox = Self {
            level: SandboxLevel::None,
            refusals: Vec::new(),
            temp: temp.to_owned(),
            hidden: Mutex::default(),
            names_shared_temp: Mutex::default(),
            spare: Mutex::default(),
        };
        let spare = std::thread::Builder::new()
            .spawn(HelperProcess::start)
            .map_err(|error| {
                Error::machine(format!("cannot start a thread: {error}"))
                    .help("end some of your processes, or raise `ulimit -u`")
            })?;
        let mount_point = sandbox.mount_point();
        fs::create_dir_all(&mount_point).cannot("create the folder", mount_point)?;
        let canary = temp.join("canary");
        fs::write(&canary, "").cannot("write", &canary)?;
        for level in wanted.map_or(
            vec![SandboxLevel::Namespaces, SandboxLevel::Landlock],
            |level| vec![level],
        ) {
            sandbox.level = level;
            match sandbox.prove(&canary) {
                Ok(()) => {
                    return Ok(Self {
                        spare: spare.join().ok().and_then(Result::ok).into(),
                        ..sandbox
                    });
                }
                Err(error) => sandbox.refusals.push((level, error.message.clone())),
            }
        }
        Err(sandbox.failure(wanted))
    }

    /// The error for a machine on which no level that was tried works.
    fn failure(&self, wanted: Option<SandboxLevel>) -> Error {
        let reasons: Vec<_> = self
            .refusals
            .iter()
            .map(|(level, why)| format!("{level}: {why}"))
            .collect();
        let reasons = reasons.join("; ");
        let is_exhausted = [
            "temporarily unavailable",
            "Too many open files",
            "Cannot allocate memory",
        ]
        .iter()
        .any(|sign| reasons.contains(sign));
        let help = match wanted {
            _ if is_exhausted => {
                "the machine, or a limit that `ulimit -H -a` shows, has no room for another process"
            }
            Some(_) => "leave out --sandbox to use the strongest level that works",
            None => {
                "use Linux 5.13 or later with Landlock or user namespaces enabled; \
                 or, only for code that you trust, pass --sandbox none"
            }
        };
        Error::machine(format!("the sandbox does not work here ({reasons})")).help(help)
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
            name: None,
            env: Vec::new(),
            caps: Caps {
                cpu: time,
                wall: time,
                patient: true,
                memory,
                stack: Size::mib(8).0,
            },
        };
        let mut cell = self.cell(&Policy {
            read: Vec::new(),
            scratch: Size::mib(1),
            feigns_chmod: false,
        })?;
        match cell.run(&request, &Input::empty()?, Size::kib(4))?.facts {
            facts if facts.succeeded() => Ok(()),
            Facts {
                exit: Exit::Code(2),
                ..
            } => Err(Error::machine(
                "a confined shell could read an outside file",
            )),
            facts => Err(Error::machine(format!(
                "a confined shell failed with {:?}",
                facts.exit
            ))),
        }
    }

    pub fn level(&self) -> SandboxLevel {
        self.level
    }

    pub fn enforcement(&self) -> Enforcement {
        let mut shortfalls = inherited::warnings();
        // The setting belongs to a thread, so a thread of its own can try it.
        if !std::thread::spawn(|| sys::fix_addresses(true))
            .join()
            .is_ok_and(|tried| tried.is_ok())
        {
            shortfalls.push(RANDOM_ADDRESSES.into());
        }
        Enforcement {
            level: self.level,
            refusals: self.refusals.clone(),
            kernel: machine::kernel_release(),
            landlock_abi: sys::landlock_abi(),
            shortfalls,
        }
    }

    /// Keeps `path` out of reach of later cells, even where it lies inside a folder that they may
    /// read.
    pub fn hide(&self, path: &Path) {
        let mut hidden = self.hidden.lock().expect("no holder panics");
        if let Some(path) = path
            .canonicalize()
            .ok()
            .filter(|path| !hidden.contains(path))
        {
            hidden.push(path);
        }
    }

    /// A cell for a compiler, or for another part of a toolchain.
    pub fn cell(&self, policy: &Policy) -> Result<Cell> {
        self.cell_for(Purpose::Toolchain, policy)
    }

    pub fn cell_for(&self, purpose: Purpose, policy: &Policy) -> Result<Cell> {
        let mut known = self.names_shared_temp.lock().expect("no holder panics");
        let names_shared_temp = known.entry(policy.read.clone()).or_default().clone();
        drop(known);
        let on_disk = match self.level {
            SandboxLevel::Namespaces => None,
            _ => Some(
                tempfile::tempdir_in(&self.temp)
                    .cannot("create a folder in", &self.temp)?
                    .keep(),
            ),
        };
        let mut read = policy.read.clone();
        read.extend((purpose == Purpose::Toolchain).then(|| HUGE_PAGE_SETTINGS.into()));
        let setup = Setup {
            level: self.level,
            view: View::of(&read, &self.hidden.lock().expect("no holder panics")),
            folder: on_disk.unwrap_or_else(|| self.mount_point()).into(),
            scratch_size: policy.scratch.0,
            feigns_chmod: policy.feigns_chmod,
            purpose,
            names_shared_temp: names_shared_temp.load(Ordering::Relaxed),
        };
        let spare = self.spare.lock().expect("no holder panics").take();
        let helper = spare.map_or_else(HelperProcess::start, Ok)?;
        Cell::open(helper, &setup, &self.temp, names_shared_temp)
    }

    /// An empty folder, on which each cell mounts its root in its own mount namespace.
    fn mount_point(&self) -> PathBuf {
        self.temp.join("root")
    }
}

/// The C library asks for huge pages only if it can read these.
const HUGE_PAGE_SETTINGS: &str = "/sys/kernel/mm/transparent_hugepage";

const RANDOM_ADDRESSES: &str = "addresses cannot be fixed here, so a program that prints uninitialised memory \
    may print other bytes in each run; in Docker, pass --security-opt seccomp=unconfined";
