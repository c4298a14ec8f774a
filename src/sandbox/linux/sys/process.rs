//! Starting, confining and collecting processes.

use std::ffi::{CStr, CString};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::ptr::{null, null_mut};
use std::time::Duration;

use libc::{c_int, c_long, pid_t};

pub(super) fn checked(result: impl Into<c_long>) -> io::Result<c_long> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}

/// Returns the child's id, or `None` in the child. Only the helper forks, and it has one thread.
pub fn fork() -> io::Result<Option<pid_t>> {
    // SAFETY: with one thread, the child finds no lock held and no data half written.
    checked(unsafe { libc::fork() }).map(|pid| (pid != 0).then_some(pid as pid_t))
}

/// Runs `child` in a new process that shares this one's memory until it starts a program, and
/// meanwhile `parent`. Only the new process keeps the `streams`. It exits if `child` returns.
///
/// `child` must not allocate, take a lock or panic. `parent` must not return before the process has
/// ended.
pub fn with_child<T>(
    streams: [OwnedFd; 3],
    child: &dyn Fn([BorrowedFd; 3]),
    parent: impl FnOnce(pid_t) -> T,
) -> io::Result<T> {
    struct Start<'a>(&'a dyn Fn([BorrowedFd; 3]), [c_int; 3]);
    extern "C" fn start(argument: *mut libc::c_void) -> c_int {
        // SAFETY: the argument is the `Start` below, which outlives the process.
        let Start(child, streams) = unsafe { &*argument.cast::<Start>() };
        // SAFETY: the process has its own copies of these descriptors, and closes none of them.
        child(streams.map(|number| unsafe { BorrowedFd::borrow_raw(number) }));
        exit_now(127)
    }
    let mut stack = [MaybeUninit::<u128>::uninit(); 4096];
    let mut argument = Start(child, streams.each_ref().map(AsRawFd::as_raw_fd));
    let (top, flags) = (stack.as_mut_ptr_range().end, libc::CLONE_VM | libc::SIGCHLD);
    // SAFETY: the stack is aligned and only the new process uses it. By the rules above, all that it
    // reads outlives it. It shares `errno`, which it sets only as it fails.
    let pid =
        checked(unsafe { libc::clone(start, top.cast(), flags, (&raw mut argument).cast()) })?;
    drop(streams);
    Ok(parent(pid as pid_t))
}

pub fn exit_now(status: c_int) -> ! {
    // SAFETY: it does not return, and runs no handler.
    unsafe { libc::_exit(status) }
}

/// Strings laid out for `execve`, so that a new process need not allocate.
pub struct Strings {
    _owned: Vec<CString>,
    pointers: Vec<*const libc::c_char>,
}

impl Strings {
    pub fn new(owned: Vec<CString>) -> Self {
        let pointers = owned
            .iter()
            .map(|string| string.as_ptr())
            .chain([null()])
            .collect();
        Self {
            _owned: owned,
            pointers,
        }
    }
}

/// Returns only if it failed.
pub fn exec(path: &Strings, args: &Strings, env: &Strings) -> io::Error {
    // SAFETY: the lists end in a null pointer and point into strings that they own; the kernel
    // refuses a null path.
    unsafe {
        libc::execve(
            path.pointers[0],
            args.pointers.as_ptr(),
            env.pointers.as_ptr(),
        )
    };
    io::Error::last_os_error()
}

/// Drops the descriptors and the ignored signals that the judge's own parent may have passed down.
pub fn disinherit() -> io::Result<()> {
    let open: Vec<c_int> = std::fs::read_dir("/proc/self/fd")?
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
        .collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: the helper calls this first, when no Rust value owns a descriptor.
        unsafe { libc::close(descriptor) };
    }
    for signal in 1..=libc::SIGRTMAX() {
        // SAFETY: the default action is no handler. Signals that cannot be set are refused
        // harmlessly.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    Ok(())
}

/// Closes a child's copy of a descriptor, whose owner stays alive in the parent.
pub fn close_in_child(descriptor: BorrowedFd) {
    // SAFETY: the child goes on to `exec` or `exit_now`, so the owner is never used or dropped
    // there.
    unsafe { libc::close(descriptor.as_raw_fd()) };
}

/// Makes a write past `ulimit -f` fail with an error, where it would end the process without a
/// word.
pub fn ignore_file_size_signal() {
    // SAFETY: ignoring a signal installs no handler.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

/// Whether the programs that this thread starts get the same addresses in every run. Docker refuses
/// it.
pub fn fix_addresses(fixed: bool) -> io::Result<()> {
    const ASK: libc::c_ulong = 0xffff_ffff;
    // SAFETY: both calls take numbers only.
    unsafe {
        let others = checked(libc::personality(ASK))? as c_int & !libc::ADDR_NO_RANDOMIZE;
        let persona = if fixed {
            others | libc::ADDR_NO_RANDOMIZE
        } else {
            others
        };
        checked(libc::personality(persona as libc::c_ulong)).map(drop)
    }
}

/// Blocks exactly `signals`.
pub fn block_only(signals: &[c_int]) -> libc::sigset_t {
    let mut set = MaybeUninit::uninit();
    // SAFETY: `sigemptyset` initialises the set before the other calls read it.
    unsafe {
        libc::sigemptyset(set.as_mut_ptr());
        signals
            .iter()
            .for_each(|&signal| _ = libc::sigaddset(set.as_mut_ptr(), signal));
        libc::sigprocmask(libc::SIG_SETMASK, set.as_ptr(), null_mut());
        set.assume_init()
    }
}

/// A descriptor that is readable when a child stops or ends.
pub fn child_signals() -> io::Result<OwnedFd> {
    // SIGIO comes when a file on which the helper holds a lease is opened, and would end the
    // helper.
    let set = block_only(&[libc::SIGCHLD, libc::SIGIO]);
    // SAFETY: the set is initialised, and the new descriptor has no other owner.
    unsafe {
        let descriptor = checked(libc::signalfd(
            -1,
            &set,
            libc::SFD_CLOEXEC | libc::SFD_NONBLOCK,
        ))?;
        Ok(OwnedFd::from_raw_fd(descriptor as c_int))
    }
}

pub fn enter_namespaces() -> io::Result<()> {
    use libc::{CLONE_NEWIPC, CLONE_NEWNET, CLONE_NEWNS, CLONE_NEWPID, CLONE_NEWUSER};
    // SAFETY: none of these flags changes what descriptors or memory mean.
    checked(unsafe {
        libc::unshare(CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWIPC | CLONE_NEWNET)
    })
    .map(drop)
}

/// Makes the mount at `path` read-only, with all mounts below it if `recursive`.
pub fn make_read_only(path: &CStr, recursive: bool) -> io::Result<()> {
    let attr_set = libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID;
    let change = libc::mount_attr {
        attr_set,
        attr_clr: 0,
        propagation: 0,
        userns_fd: 0,
    };
    let flags = if recursive { libc::AT_RECURSIVE } else { 0 };
    // SAFETY: the kernel reads the path, and as many bytes of `change` as it has.
    checked(unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            flags,
            &change,
            size_of_val(&change),
        )
    })
    .map(drop)
}

/// Huge pages would make the same program measure differently from one machine to the next.
pub fn disable_huge_pages() {
    // SAFETY: it takes numbers only.
    unsafe { libc::prctl(libc::PR_SET_THP_DISABLE, 1usize, 0usize, 0usize, 0usize) };
}

/// The kernel's version of Landlock, if it is enabled.
pub fn landlock_abi() -> Option<u32> {
    const ASK_VERSION: usize = 1;
    // SAFETY: with this flag the kernel wants a null pointer, and returns a number.
    let version = unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            null::<u8>(),
            0usize,
            ASK_VERSION,
        )
    };
    version.try_into().ok()
}

pub fn landlock_restrict(ruleset: BorrowedFd) -> io::Result<()> {
    // SAFETY: it takes numbers only.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })
        .map(drop)
}

/// The CPU time of a process's own threads, a zombie's too. `None` for an id that is not a
/// process's.
pub fn cpu_time(pid: pid_t) -> Option<Duration> {
    const SCHEDULER_CLOCK: pid_t = 2;
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: the kernel writes one `timespec`.
    checked(unsafe { libc::clock_gettime((!pid << 3) | SCHEDULER_CLOCK, &mut time) }).ok()?;
    Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// A child or tracee that has stopped or ended, and whether it has ended. It stays to be
/// `collect`ed.
pub fn peek_child(block: bool) -> io::Result<Option<(pid_t, bool)>> {
    let flags =
        libc::WEXITED | libc::WNOWAIT | libc::__WALL | if block { 0 } else { libc::WNOHANG };
    let mut event = MaybeUninit::<libc::siginfo_t>::zeroed();
    // SAFETY: zeros are a valid `siginfo_t`, and `waitid` leaves its id at zero or fills it in as
    // for SIGCHLD.
    let (pid, code) = unsafe {
        checked(libc::waitid(libc::P_ALL, 0, event.as_mut_ptr(), flags))?;
        (event.assume_init().si_pid(), event.assume_init().si_code)
    };
    Ok((pid != 0).then_some((
        pid,
        [libc::CLD_EXITED, libc::CLD_KILLED, libc::CLD_DUMPED].contains(&code),
    )))
}

/// Takes a task's wait status, and its peak resident size in bytes.
pub fn collect(pid: pid_t) -> io::Result<(c_int, u64)> {
    let (mut status, mut usage) = (0, MaybeUninit::<libc::rusage>::zeroed());
    // SAFETY: zeros are a valid `rusage`, and the kernel writes one of those and one integer.
    unsafe {
        checked(libc::wait4(
            pid,
            &mut status,
            libc::__WALL,
            usage.as_mut_ptr(),
        ))?;
        Ok((status, usage.assume_init().ru_maxrss as u64 * 1024))
    }
}
