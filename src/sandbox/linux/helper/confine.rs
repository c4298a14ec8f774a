//! The part of a cell's confinement that is set up once and that all of its runs inherit.

use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use rustix::thread::{CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use super::filter::{self, Rules};
use super::scratch::WRITABLE;
use super::step::{Doing, Step};
use super::{landlock, namespaces};
use crate::model::SandboxLevel;
use crate::sandbox::Purpose;
use crate::sandbox::linux::sys::{self, Pass};
use crate::sandbox::linux::view::View;
use crate::sandbox::linux::wire::{self, Report, Setup, WORK};

/// A helper that is confined and ready for runs.
pub struct Helper<'a> {
    pub socket: &'a UnixStream,
    pub level: SandboxLevel,
    pub purpose: Purpose,
    pub view: View,
    /// The folder that holds the writable folders.
    pub scratch: PathBuf,
    pub writable: Vec<PathBuf>,
    pub scratch_size: u64,
    /// Whether a run stops at every call that names a path, and not only at those that change one.
    pub sees_all_paths: bool,
    pub ruleset: Option<OwnedFd>,
    pub pass: Pass,
    pub child_signals: OwnedFd,
    /// Where the calls arrive that the helper makes in a run's place.
    pub listener: Option<OwnedFd>,
    /// A byte here lets a new process go on, once it is traced.
    pub go: (PipeReader, PipeWriter),
}

impl<'a> Helper<'a> {
    pub fn confine(socket: &'a UnixStream, setup: Setup) -> Step<Self> {
        let Setup {
            level,
            view,
            folder,
            scratch_size,
            feigns_chmod,
            purpose,
            names_shared_temp,
        } = setup;
        // When the machine runs out of memory, a run is the first to go.
        let _ = fs::write("/proc/self/oom_score_adj", "1000");
        if purpose != Purpose::Toolchain {
            sys::disable_huge_pages();
        }
        let _ = sys::fix_addresses(purpose == Purpose::Program);
        rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
        let scratch: PathBuf = if level == SandboxLevel::Namespaces {
            namespaces::enter(Path::new(&folder), &view, scratch_size)?;
            "/".into()
        } else {
            rustix::process::set_child_subreaper(Some(rustix::process::getpid()))
                .doing("adopt orphans")?;
            folder.into()
        };
        let writable: Vec<PathBuf> = WRITABLE.iter().map(|name| scratch.join(name)).collect();
        writable
            .iter()
            .try_for_each(fs::create_dir_all)
            .doing("create the scratch folder")?;
        std::env::set_current_dir(scratch.join(WORK)).doing("enter the scratch folder")?;

        let ruleset = if level == SandboxLevel::None {
            None
        } else {
            landlock::ruleset(&view, &writable)?
        };
        if level == SandboxLevel::Landlock {
            ruleset
                .as_ref()
                .ok_or("the kernel has no Landlock, or it is not enabled")?;
            // Root's programs would seem to regain capabilities, and for those the kernel makes
            // addresses random.
            let _ = rustix::thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_ROOT);
            // With namespaces the helper keeps its capabilities there, which shield it from runs,
            // who have none.
            let none = CapabilitySet::empty();
            let sets = CapabilitySets {
                effective: none,
                permitted: none,
                inheritable: none,
            };
            rustix::thread::set_capabilities(None, sets).doing("drop capabilities")?;
        }
        let pass = Pass::new().doing("get random bytes")?;
        let child_signals = sys::child_signals().doing("listen for children")?;
        let go = io::pipe().doing("make a pipe")?;
        let work = File::open(".").doing("open the scratch folder")?;
        // The judge gets the first run ready while the filter is installed.
        wire::send(socket, &Report::Ready, &[work.as_fd()]).doing("report to the judge")?;
        let listener = match level {
            SandboxLevel::None => None,
            _ => install_filter(Rules {
                level,
                feigns_chmod,
                has_broker: true,
                pass,
            })?,
        };
        Ok(Self {
            socket,
            level,
            purpose,
            view,
            scratch,
            writable,
            scratch_size,
            sees_all_paths: names_shared_temp && level == SandboxLevel::Landlock,
            ruleset,
            pass,
            child_signals,
            listener,
            go,
        })
    }
}

/// Returns the filter's listener. There is none inside a container that listens to calls itself.
fn install_filter(rules: Rules) -> Step<Option<OwnedFd>> {
    rustix::thread::set_no_new_privs(true).doing("give up privileges")?;
    if let Ok(listener) = rules.pass.add_filter_with_listener(&filter::program(rules)) {
        return Ok(Some(listener));
    }
    let without_broker = filter::program(Rules {
        has_broker: false,
        ..rules
    });
    rules
        .pass
        .add_filter(&without_broker)
        .doing("install the seccomp filter")
        .map(|()| None)
}
