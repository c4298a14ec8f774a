//! Questions about the signals that a run sends and gets.

use libc::pid_t;
use rustix::process::{Pid, getpgid};

use crate::sandbox::linux::sys::Pass;

/// Whether `target`, as `kill` takes it, lies within the run whose process group is `group`.
pub fn may_signal(group: pid_t, target: pid_t) -> bool {
    if target <= 0 {
        return target == 0 || target == -group;
    }
    // Process 1 of the namespace is the helper, whose group has no id in there.
    target != 1
        && getpgid(Pid::from_raw(target)).map_or(true, |theirs| theirs.as_raw_pid() == group)
}

/// Whether the fault that a task has stopped with lies in the stack frame that it was making.
pub fn is_stack_fault(pass: Pass, task: pid_t, largest_frame: u64) -> bool {
    const SLACK: u64 = 64 << 10;
    let (Ok(address), Ok(call)) = (pass.fault_address(task), pass.stopped_call(task)) else {
        return false;
    };
    let frame =
        call.stack_pointer.saturating_sub(SLACK)..call.stack_pointer.saturating_add(largest_frame);
    frame.contains(&address)
}
