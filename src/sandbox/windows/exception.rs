//! The exceptions that end a program on Windows. They take the place of signals.

use windows_sys::Win32::Foundation as status;

use crate::sandbox::{Exit, SignalKind};

pub const STACK_OVERFLOW: Option<i32> = Some(status::STATUS_STACK_OVERFLOW);

/// An unhandled exception's code becomes the exit status. `return -1` does not look like one.
pub fn exit_of(code: i32) -> Exit {
    match code as u32 >> 16 {
        0xC000 | 0x8000 | 0x4000 => Exit::Signal(code),
        // Linux keeps only the last byte of a status.
        _ => Exit::Code(code & 0xFF),
    }
}

/// Such as "0xC0000005 (access violation)".
pub fn signal_name(code: i32) -> String {
    let meaning = match code {
        status::STATUS_ACCESS_VIOLATION => "access violation",
        status::STATUS_STACK_OVERFLOW => "stack overflow",
        status::STATUS_INTEGER_DIVIDE_BY_ZERO => "division by zero",
        status::STATUS_INTEGER_OVERFLOW => "integer overflow",
        status::STATUS_ILLEGAL_INSTRUCTION => "illegal instruction",
        status::STATUS_HEAP_CORRUPTION => "damaged heap",
        status::STATUS_STACK_BUFFER_OVERRUN | status::STATUS_FATAL_APP_EXIT => "aborted",
        status::STATUS_DLL_NOT_FOUND => "a DLL is missing",
        status::STATUS_CONTROL_C_EXIT => "interrupted",
        _ => "exception",
    };
    format!("0x{code:08X} ({meaning})")
}

pub fn signal_kind(code: i32) -> SignalKind {
    match code {
        status::STATUS_ACCESS_VIOLATION
        | status::STATUS_STACK_OVERFLOW
        | status::STATUS_HEAP_CORRUPTION => SignalKind::BadMemoryAccess,
        status::STATUS_INTEGER_DIVIDE_BY_ZERO | status::STATUS_INTEGER_OVERFLOW => {
            SignalKind::Arithmetic
        }
        _ => SignalKind::Other,
    }
}
