//! Assembles seccomp rules into classic BPF.
//!
//! `seccompiler` gives a filter one action for all its rules; this needs several, and one filter is
//! cheaper to install.

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_int, c_long,
    sock_filter,
};

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;

// Offsets in `struct seccomp_data`.
const NUMBER: u32 = 0;
const ARCH: u32 = 4;
const ARGS: u32 = 16;

/// What the kernel does with a call.
#[derive(Clone, Copy)]
pub enum Action {
    Allow,
    /// Returns this error number without making the call; 0 pretends success.
    Fail(c_int),
    /// Stops the task for the helper, with this tag.
    Trace(u16),
    /// Hands the call to the helper, which makes it in the task's place.
    Notify,
}

/// Holds if a 32-bit word of the arguments, masked, has a value.
#[derive(Clone, Copy)]
pub struct Test {
    offset: u32,
    mask: u32,
    value: u32,
}

pub fn masked(arg: u32, mask: c_int, value: c_int) -> Test {
    Test {
        offset: ARGS + 8 * arg,
        mask: mask as u32,
        value: value as u32,
    }
}

/// For an argument that the kernel reads as 32 bits.
pub fn equals(arg: u32, value: c_int) -> Test {
    masked(arg, -1, value)
}

pub fn equals_wide(arg: u32, value: u64) -> Vec<Test> {
    let low = equals(arg, value as c_int);
    vec![
        low,
        Test {
            offset: low.offset + 4,
            value: (value >> 32) as u32,
            ..low
        },
    ]
}

/// An action, taken if all of the tests hold.
pub type Clause = (Vec<Test>, Action);

/// A filter that is being put together, one rule after another.
pub struct Assembler(Vec<sock_filter>);

impl Assembler {
    /// Starts a filter that kills on the 32-bit entry point. x32 numbers have a high bit, and so
    /// match no rule.
    pub fn new() -> Self {
        let mut this = Self(Vec::new());
        this.emit(BPF_LD | BPF_W | BPF_ABS, ARCH, 0);
        this.0.push(sock_filter {
            code: (BPF_JMP | BPF_JEQ | BPF_K) as u16,
            jt: 1,
            jf: 0,
            k: ARCHITECTURE,
        });
        this.emit(BPF_RET | BPF_K, libc::SECCOMP_RET_KILL_PROCESS, 0);
        this.emit(BPF_LD | BPF_W | BPF_ABS, NUMBER, 0);
        this
    }

    pub fn always(&mut self, calls: &[c_long], action: Action) {
        calls.iter().for_each(|&call| self.rule(call, &[], action));
    }

    /// The first clause that holds decides `call`, or else `otherwise` does.
    pub fn rule(&mut self, call: c_long, clauses: &[Clause], otherwise: Action) {
        const TEST_LENGTH: usize = 3;
        let length: usize = clauses
            .iter()
            .map(|(tests, _)| TEST_LENGTH * tests.len() + 1)
            .sum();
        self.emit(BPF_JMP | BPF_JEQ | BPF_K, call as u32, length + 1);
        for (tests, action) in clauses {
            for (later, test) in (0..tests.len()).rev().zip(tests) {
                self.emit(BPF_LD | BPF_W | BPF_ABS, test.offset, 0);
                self.emit(BPF_ALU | BPF_AND | BPF_K, test.mask, 0);
                self.emit(
                    BPF_JMP | BPF_JEQ | BPF_K,
                    test.value,
                    TEST_LENGTH * later + 1,
                );
            }
            self.act(*action);
        }
        self.act(otherwise);
    }

    pub fn finish(mut self, otherwise: Action) -> Vec<sock_filter> {
        self.act(otherwise);
        self.0
    }

    fn act(&mut self, action: Action) {
        let value = match action {
            Action::Allow => libc::SECCOMP_RET_ALLOW,
            Action::Fail(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
            Action::Notify => libc::SECCOMP_RET_USER_NOTIF,
            Action::Trace(tag) => libc::SECCOMP_RET_TRACE | u32::from(tag),
        };
        self.emit(BPF_RET | BPF_K, value, 0);
    }

    fn emit(&mut self, code: u32, k: u32, skip_if_false: usize) {
        let jf = skip_if_false
            .try_into()
            .expect("a rule is shorter than the longest jump");
        self.0.push(sock_filter {
            code: code as u16,
            jt: 0,
            jf,
            k,
        });
    }
}
