//! Tracing: letting a stopped task go on, and reading and changing the call that it stopped at.

use std::io;
use std::mem::MaybeUninit;

use libc::{c_int, c_long, pid_t};

use super::pass::Pass;

/// The signal number that a task stops with after `Trace::ResumeUntilReturn`.
pub const CALL_RETURNED: c_int = libc::SIGTRAP | 0x80;

/// The places of a call's arguments and of its result among the registers, as `PTRACE_GETREGSET`
/// lists them.
#[cfg(target_arch = "x86_64")]
const PLACES: ([usize; 6], usize) = ([14, 13, 12, 7, 9, 8], 10);
#[cfg(target_arch = "aarch64")]
const PLACES: ([usize; 6], usize) = ([0, 1, 2, 3, 4, 5], 0);

/// What a tracer does with a task.
pub enum Trace {
    Seize {
        options: c_int,
    },
    Resume {
        signal: c_int,
    },
    /// Lets the task make its call, and stops it again afterwards.
    ResumeUntilReturn,
    /// Leaves a stopped task stopped until it gets SIGCONT.
    Listen,
}

/// Where a task stands. Only the stack pointer has a meaning unless the filter stopped it.
pub struct StoppedCall {
    pub stack_pointer: u64,
    pub number: c_long,
    pub args: [u64; 6],
    /// The tag of the filter's rule.
    pub tag: u16,
}

/// A stopped task's general registers.
pub struct Registers([u64; 34]);

impl Registers {
    pub fn set_argument(&mut self, index: usize, value: u64) {
        self.0[PLACES.0[index]] = value;
    }

    /// Puts an argument back after the call, unless its register now holds the result.
    pub fn restore_argument(&mut self, index: usize, value: u64) {
        if PLACES.0[index] != PLACES.1 {
            self.set_argument(index, value);
        }
    }

    pub fn result(&self) -> i64 {
        self.0[PLACES.1] as i64
    }
}

impl Pass {
    pub fn trace(self, pid: pid_t, how: Trace) -> io::Result<()> {
        let (request, data) = match how {
            Trace::Seize { options } => (libc::PTRACE_SEIZE, options),
            Trace::Resume { signal } => (libc::PTRACE_CONT, signal),
            Trace::ResumeUntilReturn => (libc::PTRACE_SYSCALL, 0),
            Trace::Listen => (libc::PTRACE_LISTEN, 0),
        };
        // SAFETY: these requests take numbers only.
        unsafe {
            self.call(
                libc::SYS_ptrace,
                &[request as usize, pid as usize, 0, data as usize],
            )
        }
        .map(drop)
    }

    pub fn stopped_call(self, pid: pid_t) -> io::Result<StoppedCall> {
        const GET_SYSCALL_INFO: usize = 0x420e;
        // `struct ptrace_syscall_info`, as words.
        let mut words = [0u64; 11];
        let args = [
            GET_SYSCALL_INFO,
            pid as usize,
            size_of_val(&words),
            words.as_mut_ptr() as usize,
        ];
        // SAFETY: the kernel writes no more than the size that it is given.
        unsafe { self.call(libc::SYS_ptrace, &args) }?;
        let [_, _, stack_pointer, number, args @ .., tag] = words;
        Ok(StoppedCall {
            stack_pointer,
            number: number as c_long,
            args,
            tag: tag as u16,
        })
    }

    /// For a task that has stopped with SIGSEGV: the address that it could not reach.
    pub fn fault_address(self, pid: pid_t) -> io::Result<u64> {
        let mut signal = MaybeUninit::<libc::siginfo_t>::zeroed();
        let args = [
            libc::PTRACE_GETSIGINFO as usize,
            pid as usize,
            0,
            signal.as_mut_ptr() as usize,
        ];
        // SAFETY: zeros are a valid `siginfo_t`, the kernel writes one, and its address is only a
        // number here.
        unsafe {
            self.call(libc::SYS_ptrace, &args)?;
            Ok(signal.assume_init().si_addr() as u64)
        }
    }

    /// Reads a stopped task's registers, lets `edit` change them, and writes them back.
    pub fn edit_registers(self, pid: pid_t, edit: impl FnOnce(&mut Registers)) -> io::Result<()> {
        let transfer = |request: usize, registers: &mut Registers, length: usize| {
            let mut buffer = libc::iovec {
                iov_base: registers.0.as_mut_ptr().cast(),
                iov_len: length,
            };
            let args = [
                request,
                pid as usize,
                libc::NT_PRSTATUS as usize,
                &raw mut buffer as usize,
            ];
            // SAFETY: the kernel keeps within `length`, which is the array's or what the kernel
            // shortened it to.
            unsafe { self.call(libc::SYS_ptrace, &args) }.map(|_| buffer.iov_len)
        };
        let mut registers = Registers([0; 34]);
        let length = transfer(
            libc::PTRACE_GETREGSET as usize,
            &mut registers,
            size_of::<Registers>(),
        )?;
        edit(&mut registers);
        transfer(libc::PTRACE_SETREGSET as usize, &mut registers, length).map(drop)
    }
}
