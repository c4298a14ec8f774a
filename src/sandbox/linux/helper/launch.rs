//! Starts a run's first process, attaches to it, and lets it start its program.
//!
//! Until then the process shares the helper's memory, as copying that would cost half a bare start.

use std::ffi::{CString, OsString};
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::sync::OnceLock;

use libc::{pid_t, sock_filter};
use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};

use super::confine::Helper;
use super::filter;
use super::step::{Doing, Step};
use crate::model::SandboxLevel;
use crate::sandbox::linux::sys::{self, Strings, Trace};
use crate::sandbox::linux::wire::{TEMP, WORK};
use crate::sandbox::{Purpose, Request};

const MOST_DESCRIPTORS: u64 = 1024;
const MOST_QUEUED_SIGNALS: u64 = 1024;
/// A linker spends a third of its time on the page faults of its heap.
const HUGE_HEAP_PAGES: &str = "GLIBC_TUNABLES=glibc.malloc.hugetlb=1";

const TRACED_EVENTS: libc::c_int = libc::PTRACE_O_TRACECLONE
    | libc::PTRACE_O_TRACEFORK
    | libc::PTRACE_O_TRACEVFORK
    | libc::PTRACE_O_TRACEVFORKDONE
    | libc::PTRACE_O_TRACEEXIT
    | libc::PTRACE_O_TRACESECCOMP
    | libc::PTRACE_O_TRACESYSGOOD
    | libc::PTRACE_O_EXITKILL;

/// What could not be done, and why. Making one allocates nothing.
type Failure = (&'static str, io::Error);

/// All that a new process needs, made beforehand because it must not allocate.
pub struct Launch<'a> {
    helper: &'a Helper<'a>,
    path: Strings,
    args: Strings,
    env: Strings,
    stack: u64,
    filter: Option<Vec<sock_filter>>,
    starting: String,
    /// Only the set-up can fill it, as a program no longer has the helper's memory.
    failure: OnceLock<(Option<&'static str>, io::Error)>,
}

impl<'a> Launch<'a> {
    pub fn new(helper: &'a Helper<'a>, request: &Request) -> Step<Self> {
        let folders = [("HOME=", WORK), ("TMPDIR=", TEMP)].map(|(name, folder)| {
            OsString::from_iter([name.as_ref(), helper.scratch.join(folder).as_os_str()])
        });
        let mut env: Vec<OsString> = request.env.iter().cloned().chain(folders).collect();
        match helper.purpose {
            Purpose::Program => env.push(padding(request, &env)),
            Purpose::Toolchain => env.insert(0, HUGE_HEAP_PAGES.into()),
            Purpose::Checker => {}
        }
        let name = request.name.iter().chain(&request.args).take(1);
        let program = request.args.first().map(|path| path.to_string_lossy());
        Ok(Self {
            helper,
            path: strings(request.args.iter().take(1))?,
            args: strings(name.chain(request.args.iter().skip(1)))?,
            env: strings(env.iter())?,
            stack: request.caps.stack,
            filter: helper.sees_all_paths.then(filter::all_paths),
            starting: format!("start {}", program.unwrap_or_default()),
            failure: OnceLock::new(),
        })
    }

    /// Starts the process, which waits for `release`. `watch` must not return before it has ended.
    pub fn run<T>(&self, streams: Vec<OwnedFd>, watch: impl FnOnce(pid_t) -> T) -> Step<T> {
        let streams =
            <[OwnedFd; 3]>::try_from(streams).or(Err("the run's streams did not arrive"))?;
        let start = |streams: [BorrowedFd; 3]| {
            let failure = match self.enter(streams) {
                Ok(()) => (None, sys::exec(&self.path, &self.args, &self.env)),
                Err((what, error)) => (Some(what), error),
            };
            let _ = self.failure.set(failure);
        };
        sys::with_child(streams, &start, watch).doing("start a process")
    }

    pub fn release(&self, child: pid_t) -> Step<()> {
        let Helper {
            pass, level, go, ..
        } = self.helper;
        pass.lead_group(child).doing("make a process group")?;
        let options = TRACED_EVENTS;
        let traced = pass.trace(child, Trace::Seize { options });
        // Unconfined, a run can do without tracing: only its children's use is then seen late.
        if *level != SandboxLevel::None {
            traced.doing(
                "trace the run (is the judge itself being traced, or ptrace switched off?)",
            )?;
        }
        (&go.1).write_all(&[0]).doing("release the run")
    }

    /// Fails if the process never reached its program.
    pub fn outcome(self) -> Step<()> {
        match self.failure.into_inner() {
            Some((what, error)) => Err(error).doing(what.unwrap_or(&self.starting)),
            None => Ok(()),
        }
    }

    /// In the new process: all that differs from one run to the next.
    fn enter(&self, [input, output, error]: [BorrowedFd; 3]) -> Result<(), Failure> {
        let helper = self.helper;
        // If the helper has died already, the wait below must find the pipe closed.
        sys::close_in_child(helper.go.1.as_fd());
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))
            .map_err(failed_to("tie the run to its helper"))?;
        rustix::stdio::dup2_stdin(input)
            .and_then(|()| rustix::stdio::dup2_stdout(output))
            .and_then(|()| rustix::stdio::dup2_stderr(error))
            .map_err(failed_to("connect the streams"))?;
        sys::block_only(&[]);

        lower(Resource::Fsize, helper.scratch_size)
            .map_err(failed_to("set the file size limit"))?;
        // A size of 1 also keeps a dump from the program that the machine may pipe them to.
        let _ = lower(Resource::Core, 1);
        let _ = lower(Resource::Nofile, MOST_DESCRIPTORS);
        let _ = lower(Resource::Sigpending, MOST_QUEUED_SIGNALS);
        // The hard limit stays, as programs raise their own stack; the memory limit still binds them.
        let maximum = getrlimit(Resource::Stack).maximum;
        let current = Some(self.stack.min(maximum.unwrap_or(u64::MAX)));
        setrlimit(Resource::Stack, Rlimit { current, maximum })
            .map_err(failed_to("set the stack size"))?;

        if let Some(ruleset) = &helper.ruleset {
            sys::landlock_restrict(ruleset.as_fd())
                .map_err(failed_to("enter the Landlock domain"))?;
        }
        (&helper.go.0)
            .read_exact(&mut [0])
            .map_err(failed_to("wait for the helper"))?;
        if let Some(filter) = &self.filter {
            let added = helper.pass.add_filter(filter);
            added.map_err(failed_to("install the filter on paths"))?;
        }
        Ok(())
    }
}

fn failed_to<E: Into<io::Error>>(what: &'static str) -> impl Fn(E) -> Failure {
    move |error| (what, error.into())
}

/// A variable that makes the stack start at one address, however long the judge's own paths are.
fn padding(request: &Request, env: &[OsString]) -> OsString {
    const BLOCK: usize = 2048;
    // The kernel puts the program's path on the stack beside its name.
    let length: usize = request
        .args
        .iter()
        .chain(request.name.as_ref().or(request.args.first()))
        .chain(env)
        .map(|string| string.len() + 1)
        .sum();
    format!(
        "JUDGE_PADDING={}",
        "_".repeat(length.next_multiple_of(BLOCK) - length)
    )
    .into()
}

fn strings<'a>(strings: impl Iterator<Item = &'a OsString>) -> Step<Strings> {
    strings
        .map(|string| CString::new(string.as_bytes()))
        .collect::<Result<_, _>>()
        .map(Strings::new)
        .doing("pass text")
}

/// Sets a limit for good, to `value` or to the inherited hard limit if that is less.
fn lower(resource: Resource, value: u64) -> rustix::io::Result<()> {
    let set = |value| {
        setrlimit(
            resource,
            Rlimit {
                current: value,
                maximum: value,
            },
        )
    };
    set(Some(value)).or_else(|_| set(getrlimit(resource).maximum))
}
