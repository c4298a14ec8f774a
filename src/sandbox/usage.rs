//! The CPU time of all runs of this process. A helper outlives its runs, so the system cannot tell.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// About what the judge and a helper spend on a run themselves.
const OVERHEAD: Duration = Duration::from_millis(1);

static MICROSECONDS: AtomicU64 = AtomicU64::new(0);

pub(super) fn count_run(cpu: Duration) {
    MICROSECONDS.fetch_add((cpu + OVERHEAD).as_micros() as u64, Relaxed);
}

/// What the runs that have ended took, compilers' too.
pub fn cpu_used() -> Duration {
    Duration::from_micros(MICROSECONDS.load(Relaxed))
}
