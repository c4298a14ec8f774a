//! Which system calls a run may make. What is not listed fails with ENOSYS, as on an older kernel,
//! so that libraries fall back and new kernel features stay shut.

use libc::*;

use super::bpf::Action::{Allow, Fail, Notify, Trace};
use super::bpf::{Action, Assembler, Clause, equals, equals_wide, masked};
use crate::model::SandboxLevel;
use crate::sandbox::linux::sys::Pass;

// The tags of calls that the helper looks at before they go ahead.
pub const CREATES: u16 = 1;
pub const REMOVES: u16 = 2;
pub const MAPS_SHARED: u16 = 3;
pub const MAKES_SOCKETS: u16 = 4;
pub const SIGNALS: u16 = 5;
pub const NAMES_PATH: u16 = 6;

#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    // Descriptors that are already open
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev, SYS_preadv2,
    SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_ftruncate, SYS_fsync,
    SYS_fdatasync, SYS_sendfile, SYS_copy_file_range, SYS_getdents64, SYS_recvfrom, SYS_recvmsg, SYS_sendto,
    SYS_sendmsg, SYS_listen, SYS_accept, SYS_accept4, SYS_shutdown, SYS_getsockopt, SYS_getsockname, SYS_getpeername,
    // Looking at paths
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getcwd, SYS_fchdir, SYS_umask,
    // Memory
    SYS_brk, SYS_munmap, SYS_mprotect, SYS_mremap, SYS_msync, SYS_membarrier,
    // Waiting
    SYS_futex, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    SYS_eventfd2, SYS_nanosleep, SYS_clock_nanosleep, SYS_sched_yield, SYS_wait4, SYS_waitid, SYS_restart_syscall,
    // Its own signals and timers
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_getitimer, SYS_setitimer, SYS_timer_create,
    SYS_timer_settime, SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete, SYS_timerfd_create,
    SYS_timerfd_settime, SYS_timerfd_gettime,
    // Itself and the machine
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq,
    SYS_getpid, SYS_gettid, SYS_getppid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid,
    SYS_getresgid, SYS_getgroups, SYS_getpgid, SYS_getsid, SYS_getrlimit, SYS_setrlimit, SYS_getrusage, SYS_times,
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_getrandom, SYS_uname, SYS_sysinfo, SYS_getcpu,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_min,
    SYS_sched_get_priority_max, SYS_landlock_restrict_self,
    // Without capabilities these can only keep the ids, which `posix_spawn` and `make` ask for.
    SYS_setuid, SYS_setgid, SYS_setresuid, SYS_setresgid,
];

/// Calls that programs expect to be refused rather than absent.
#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    SYS_setsid, SYS_setpriority,
    SYS_sched_setscheduler, SYS_sched_setparam, SYS_truncate, SYS_fchown, SYS_fchownat, SYS_mlock, SYS_mlockall,
    SYS_mount, SYS_unshare, SYS_chroot, SYS_process_vm_readv, SYS_process_vm_writev,
];

/// What decides a cell's filter.
#[derive(Clone, Copy)]
pub struct Rules {
    pub level: SandboxLevel,
    pub feigns_chmod: bool,
    /// Whether the kernel can hand calls to the helper. Without that, such calls are refused.
    pub has_broker: bool,
    pub pass: Pass,
}

impl Rules {
    fn brokered(self) -> Action {
        if self.has_broker { Notify } else { Fail(EPERM) }
    }

    /// Landlock does not guard modes and times; only read-only mounts do.
    fn change_metadata(self) -> Action {
        match self.level {
            SandboxLevel::Namespaces => Trace(CREATES),
            _ if self.feigns_chmod => Fail(0),
            _ => self.brokered(),
        }
    }

    /// The clause that lets the helper's own calls through.
    fn helper(self) -> Clause {
        (equals_wide(5, self.pass.0), Allow)
    }
}

/// The filter of a cell: its helper installs it once, and every run inherits it.
pub fn program(rules: Rules) -> Vec<sock_filter> {
    let mut filter = Assembler::new();
    files(&mut filter, rules);
    sockets(&mut filter, rules);
    processes(&mut filter, rules);
    memory(&mut filter);
    filter.always(HARMLESS, Allow);
    filter.always(REFUSED, Fail(EPERM));
    // `grep x >/dev/null` falls back on `read` after this error alone, and fails after any other.
    filter.always(&[SYS_splice], Fail(EINVAL));
    #[cfg(target_arch = "x86_64")]
    older_calls(&mut filter, rules);
    filter.finish(Fail(ENOSYS))
}

/// A second filter, for one run, that shows the helper every path that the first lets pass unseen.
pub fn all_paths() -> Vec<sock_filter> {
    let mut filter = Assembler::new();
    let unless_creating = |flags| [(vec![masked(flags, O_CREAT, O_CREAT)], Allow)];
    filter.rule(SYS_openat, &unless_creating(2), Trace(NAMES_PATH));
    filter.always(
        &[SYS_newfstatat, SYS_statx, SYS_statfs, SYS_readlinkat],
        Trace(NAMES_PATH),
    );
    filter.always(
        &[SYS_faccessat, SYS_faccessat2, SYS_execve],
        Trace(NAMES_PATH),
    );
    #[cfg(target_arch = "x86_64")]
    {
        filter.rule(SYS_open, &unless_creating(1), Trace(NAMES_PATH));
        filter.always(
            &[SYS_stat, SYS_lstat, SYS_access, SYS_readlink],
            Trace(NAMES_PATH),
        );
    }
    filter.finish(Allow)
}

fn one_of(arg: u32, values: &[c_int], action: Action) -> Vec<Clause> {
    values
        .iter()
        .map(|&value| (vec![equals(arg, value)], action))
        .collect()
}

fn opening(filter: &mut Assembler, call: c_long, flags: u32) {
    let clauses = [
        // A file without a name could not be measured. The C library falls back to one with a name.
        (vec![masked(flags, O_TMPFILE, O_TMPFILE)], Fail(EOPNOTSUPP)),
        // Before its third version, Landlock lets a file that is opened for reading be truncated.
        (
            vec![masked(flags, O_TRUNC | O_ACCMODE, O_TRUNC)],
            Fail(EACCES),
        ),
        // Landlock checks nothing for a file opened neither to read nor to write.
        (
            vec![masked(flags, O_ACCMODE | O_PATH, O_ACCMODE)],
            Fail(EACCES),
        ),
        (vec![masked(flags, O_CREAT, O_CREAT)], Trace(CREATES)),
    ];
    filter.rule(call, &clauses, Allow);
}

fn files(filter: &mut Assembler, rules: Rules) {
    opening(filter, SYS_openat, 2);
    filter.always(
        &[SYS_mkdirat, SYS_mknodat, SYS_symlinkat, SYS_linkat],
        Trace(CREATES),
    );
    filter.always(&[SYS_unlinkat, SYS_renameat, SYS_renameat2], Trace(REMOVES));
    filter.always(
        &[SYS_chdir],
        if rules.level == SandboxLevel::Landlock {
            Trace(NAMES_PATH)
        } else {
            Allow
        },
    );
    for call in [SYS_fchmod, SYS_fchmodat, SYS_utimensat] {
        filter.rule(call, &[rules.helper()], rules.change_metadata());
    }
    filter.always(
        &[SYS_fallocate, SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr],
        Fail(EOPNOTSUPP),
    );
    filter.always(
        &[SYS_listxattr, SYS_llistxattr, SYS_flistxattr],
        Fail(EOPNOTSUPP),
    );

    // A real lock on a file that two runs can read would let them talk. Pretending keeps lock users
    // working.
    filter.always(&[SYS_flock], Fail(0));
    let plain = [
        F_DUPFD,
        F_DUPFD_CLOEXEC,
        F_GETFD,
        F_SETFD,
        F_GETFL,
        F_SETFL,
        F_GETPIPE_SZ,
        F_GET_SEALS,
    ];
    let locks = [F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW];
    filter.rule(
        SYS_fcntl,
        &[
            one_of(1, &plain, Allow),
            one_of(1, &locks, Fail(0)),
            vec![rules.helper()],
        ]
        .concat(),
        Fail(EINVAL),
    );
    // A run may ask about its terminal, but not change it or type into it.
    let requests = [
        FIONREAD, FIONBIO, FIOCLEX, FIONCLEX, TCGETS, TCGETS2, TIOCGWINSZ,
    ]
    .map(|request| request as c_int);
    // Node aborts unless it can put the terminal's settings back, so that is pretended.
    let settings =
        [TCSETS, TCSETSW, TCSETSF, TCSETS2, TCSETSW2, TCSETSF2].map(|request| request as c_int);
    filter.rule(
        SYS_ioctl,
        &[
            one_of(1, &requests, Allow),
            one_of(1, &settings, Fail(0)),
            vec![rules.helper()],
        ]
        .concat(),
        Fail(ENOTTY),
    );
}

fn sockets(filter: &mut Assembler, rules: Rules) {
    // A datagram socket could still be aimed at an address; a stream cannot.
    const TYPE: c_int = 0xf;
    let pair = |kind| {
        (
            vec![equals(0, AF_UNIX), masked(1, TYPE, kind)],
            Trace(MAKES_SOCKETS),
        )
    };
    filter.rule(
        SYS_socketpair,
        &[pair(SOCK_STREAM), pair(SOCK_SEQPACKET)],
        Fail(EPERM),
    );

    // A filter cannot read an address, so the helper binds and connects for the run.
    let local_stream = (
        vec![equals(0, AF_UNIX), masked(1, TYPE, SOCK_STREAM)],
        rules.brokered(),
    );
    filter.rule(SYS_socket, &[rules.helper(), local_stream], Fail(EPERM));
    filter.rule(SYS_bind, &[rules.helper()], rules.brokered());
    filter.rule(SYS_connect, &[rules.helper()], rules.brokered());
    // Python sets this option on a local socket too, where it has no effect.
    let reuse_address = (
        vec![equals(1, SOL_SOCKET), equals(2, SO_REUSEADDR)],
        Fail(0),
    );
    filter.rule(
        SYS_setsockopt,
        &[rules.helper(), reuse_address],
        Fail(EPERM),
    );
}

fn processes(filter: &mut Assembler, rules: Rules) {
    let helper_only = [rules.helper()];
    filter.rule(SYS_seccomp, &helper_only, Fail(ENOSYS));
    filter.rule(SYS_sched_setaffinity, &helper_only, Fail(EPERM));
    filter.rule(SYS_ptrace, &helper_only, Fail(EPERM));
    // A run stays one process group, by which it is recognised and killed.
    filter.rule(SYS_setpgid, &helper_only, Fail(EPERM));
    filter.rule(SYS_kill, &helper_only, Trace(SIGNALS));
    filter.always(
        &[
            SYS_tkill,
            SYS_tgkill,
            SYS_rt_sigqueueinfo,
            SYS_rt_tgsigqueueinfo,
        ],
        Trace(SIGNALS),
    );

    let namespaces = CLONE_NEWUSER
        | CLONE_NEWNS
        | CLONE_NEWPID
        | CLONE_NEWIPC
        | CLONE_NEWNET
        | CLONE_NEWUTS
        | CLONE_NEWCGROUP;
    let clauses = [
        // The meter takes a vfork's child to share its parent's memory.
        (
            vec![masked(0, CLONE_VFORK | CLONE_VM, CLONE_VFORK)],
            Fail(EINVAL),
        ),
        (
            vec![masked(0, namespaces | CLONE_UNTRACED | CLONE_PARENT, 0)],
            Allow,
        ),
    ];
    filter.rule(SYS_clone, &clauses, Fail(EPERM));
    filter.rule(SYS_prlimit64, &one_of(0, &[0], Allow), Fail(EPERM));
    let options = [
        PR_SET_NAME,
        PR_GET_NAME,
        PR_SET_PDEATHSIG,
        PR_GET_DUMPABLE,
        PR_CAPBSET_READ,
        PR_SET_VMA,
    ];
    filter.rule(SYS_prctl, &one_of(0, &options, Allow), Fail(EINVAL));
}

fn memory(filter: &mut Assembler) {
    let shared = MAP_SHARED | MAP_ANONYMOUS;
    let clauses = [
        (vec![masked(3, MAP_HUGETLB, MAP_HUGETLB)], Fail(ENOMEM)),
        (vec![masked(3, shared, shared)], Trace(MAPS_SHARED)),
    ];
    filter.rule(SYS_mmap, &clauses, Allow);
    // The other advice is only advice, and some of it takes memory out of sight. Huge pages are
    // switched off for all but toolchains.
    filter.rule(
        SYS_madvise,
        &one_of(
            2,
            &[
                MADV_DONTNEED,
                MADV_FREE,
                MADV_DONTFORK,
                MADV_DOFORK,
                MADV_HUGEPAGE,
            ],
            Allow,
        ),
        Fail(EINVAL),
    );
}

/// Calls that newer architectures do without.
#[cfg(target_arch = "x86_64")]
fn older_calls(filter: &mut Assembler, rules: Rules) {
    opening(filter, SYS_open, 1);
    filter.always(
        &[SYS_creat, SYS_mkdir, SYS_mknod, SYS_symlink, SYS_link],
        Trace(CREATES),
    );
    filter.always(&[SYS_unlink, SYS_rmdir, SYS_rename], Trace(REMOVES));
    filter.always(
        &[SYS_chmod, SYS_utime, SYS_utimes, SYS_futimesat],
        rules.change_metadata(),
    );
    filter.always(&[SYS_chown, SYS_lchown], Fail(EPERM));
    #[rustfmt::skip]
    filter.always(&[
        SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_pipe, SYS_dup2, SYS_poll, SYS_select,
        SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_signalfd, SYS_fork, SYS_vfork, SYS_pause, SYS_alarm,
        SYS_time, SYS_getpgrp, SYS_arch_prctl,
    ], Allow);
}
