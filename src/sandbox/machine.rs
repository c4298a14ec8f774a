//! Facts about this machine.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::model::Size;

/// The memory that the machine has available, or what a container or batch job allows if that is
/// less.
pub fn free_memory() -> Size {
    const UNKNOWN: Size = Size(u64::MAX);
    let Ok(mut system) = System::new() else {
        return UNKNOWN;
    };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let allowed = sysinfo::get_current_pid().ok().and_then(|judge| {
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[judge]),
            false,
            ProcessRefreshKind::nothing(),
        );
        Some(system.process(judge)?.cgroup_limits()?.total_memory)
    });
    // A figure of 0 means that it could not be read.
    let figures = [Some(system.available_memory()), allowed]
        .into_iter()
        .flatten();
    Size(
        figures
            .filter(|&bytes| bytes > 0)
            .min()
            .unwrap_or(UNKNOWN.0),
    )
}

pub fn host_name() -> String {
    System::host_name().unwrap_or_default()
}

pub fn kernel_release() -> String {
    System::kernel_version().unwrap_or_default()
}
