//! Forks a run, attaches to it, and lets it start its program.

use std::ffi::{CString, OsString};
use std::io::{Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;

use libc::pid_t;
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

const TRACED_EVENTS: libc::c_int = libc::PTRACE_O_TRACECLONE
    | libc::PTRACE_O_TRACEFORK
    | libc::PTRACE_O_TRACEVFORK
    | libc::PTRACE_O_TRACEVFORKDONE
    | libc::PTRACE_O_TRACEEXIT
    | libc::PTRACE_O_TRACESECCOMP
    | libc::PTRACE_O_TRACESYSGOOD
    | libc::PTRACE_O_EXITKILL;

pub fn launch(helper: &Helper, request: &Request, streams: Vec<OwnedFd>) -> Step<pid_t> {
    let folders = [("HOME=", WORK), ("TMPDIR=", TEMP)].map(|(name, folder)| {
        OsString::from_iter([name.as_ref(), helper.scratch.join(folder).as_os_str()])
    });
    let path = strings(request.args.iter().take(1))?;
    let name = request.name.iter().chain(&request.args).take(1);
    let args = strings(name.chain(request.args.iter().skip(1)))?;
    let mut env: Vec<OsString> = request.env.iter().cloned().chain(folders).collect();
    if helper.purpose == Purpose::Program {
        env.push(padding(request, &env));
    }
    let env = strings(env.iter())?;
    let Some(child) = sys::fork().doing("start a process")? else {
        let why = enter(helper, request, &streams).err().unwrap_or_else(|| {
            let program = request
                .args
                .first()
                .map(|path| path.to_string_lossy())
                .unwrap_or_default();
            Err::<String, _>(sys::exec(&path, &args, &env))
                .doing(&format!("start {program}"))
                .unwrap_or_else(|why| why)
        });
        let _ = (&helper.pipes.errors.1).write(why.as_bytes());
        sys::exit_now(127);
    };
    drop(streams);
    helper
        .pass
        .lead_group(child)
        .doing("make a process group")?;
    let traced = helper.pass.trace(
        child,
        Trace::Seize {
            options: TRACED_EVENTS,
        },
    );
    // Unconfined, a run can do without tracing: only its children's use is then seen late.
    if helper.level != SandboxLevel::None {
        traced
            .doing("trace the run (is the judge itself being traced, or ptrace switched off?)")?;
    }
    (&helper.pipes.go.1)
        .write_all(&[0])
        .doing("release the run")?;
    Ok(child)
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

/// In the child: all that differs from one run to the next.
fn enter(helper: &Helper, request: &Request, streams: &[OwnedFd]) -> Step<()> {
    let [input, output, error] = streams else {
        return Err("the run's streams did not arrive".into());
    };
    // If the helper has died already, the wait below must find the pipe closed.
    sys::close_in_child(helper.pipes.go.1.as_fd());
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))
        .doing("tie the run to its helper")?;
    rustix::stdio::dup2_stdin(input)
        .and_then(|()| rustix::stdio::dup2_stdout(output))
        .and_then(|()| rustix::stdio::dup2_stderr(error))
        .doing("connect the streams")?;
    sys::block_only(&[]);

    lower(Resource::Fsize, helper.scratch_size).doing("set the file size limit")?;
    // A size of 1 also keeps a dump from the program that the machine may pipe them to.
    let _ = lower(Resource::Core, 1);
    let _ = lower(Resource::Nofile, MOST_DESCRIPTORS);
    let _ = lower(Resource::Sigpending, MOST_QUEUED_SIGNALS);
    // The hard limit stays, as programs raise their own stack; the memory limit still binds them.
    let maximum = getrlimit(Resource::Stack).maximum;
    let current = Some(request.caps.stack.min(maximum.unwrap_or(u64::MAX)));
    setrlimit(Resource::Stack, Rlimit { current, maximum }).doing("set the stack size")?;

    if let Some(ruleset) = &helper.ruleset {
        sys::landlock_restrict(ruleset.as_fd()).doing("enter the Landlock domain")?;
    }
    (&helper.pipes.go.0)
        .read_exact(&mut [0])
        .doing("wait for the helper")?;
    if helper.sees_all_paths {
        helper
            .pass
            .add_filter(&filter::all_paths())
            .doing("install the filter on paths")?;
    }
    Ok(())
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
