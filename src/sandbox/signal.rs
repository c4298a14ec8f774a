//! What the signals that end a program are called, and what they mean.

use crate::sandbox::SignalKind;

/// Such as "SIGSEGV (segmentation fault)".
pub fn signal_name(signal: i32) -> String {
    let (name, meaning) = match signal {
        libc::SIGSEGV => ("SIGSEGV", "segmentation fault"),
        libc::SIGABRT => ("SIGABRT", "aborted"),
        libc::SIGFPE => ("SIGFPE", "arithmetic error"),
        libc::SIGBUS => ("SIGBUS", "bus error"),
        libc::SIGILL => ("SIGILL", "illegal instruction"),
        libc::SIGTRAP => ("SIGTRAP", "trap"),
        libc::SIGKILL => ("SIGKILL", "killed"),
        libc::SIGTERM => ("SIGTERM", "terminated"),
        libc::SIGINT => ("SIGINT", "interrupted"),
        libc::SIGALRM => ("SIGALRM", "alarm"),
        libc::SIGPIPE => ("SIGPIPE", "wrote to a closed pipe"),
        libc::SIGSYS => ("SIGSYS", "forbidden system call"),
        libc::SIGXFSZ => ("SIGXFSZ", "wrote too large a file"),
        _ => return format!("signal {signal}"),
    };
    format!("{name} ({meaning})")
}

pub fn signal_kind(signal: i32) -> SignalKind {
    match signal {
        libc::SIGSEGV | libc::SIGBUS => SignalKind::BadMemoryAccess,
        libc::SIGFPE => SignalKind::Arithmetic,
        libc::SIGSYS => SignalKind::ForbiddenCall,
        _ => SignalKind::Other,
    }
}
