//! The limits of the shell that started the judge, as `ulimit` sets them. They must decide no
//! verdict.
//!
//! Soft limits are lifted, and so are hard ones where the user may do that. A hard limit that stays
//! is refused at the start if the judge cannot work under it. Otherwise, a run that may have failed
//! because of it is the machine's failure.

use std::fmt;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::model::{Error, Result, Size, Time};
use crate::sandbox::{Caps, Exit, Facts, Stop};

/// One resource that a shell can limit.
struct Limit {
    resource: Resource,
    /// The flag of `ulimit` that sets it.
    flag: char,
    name: &'static str,
    /// Below this, the judge cannot work.
    least: u64,
    /// From this on, no run meets it before it meets one of the judge's own limits.
    enough: u64,
    /// What programs print when they meet it.
    signs: &'static [&'static str],
}

const NO_MEMORY: &[&str] = &[
    "MemoryError",
    "Cannot allocate memory",
    "cannot allocate",
    "bad_alloc",
    "out of memory",
    "insufficient memory",
    "memory exhausted",
    "memory allocation of",
    "failed to reserve",
    "Could not reserve",
    "Could not allocate",
    "Failed to reserve",
    "Fatal process",
    "can't start new thread",
    "Resource temporarily unavailable",
];
const NO_TASKS: &[&str] = &[
    "Resource temporarily unavailable",
    "Cannot fork",
    "can't start new thread",
    "native thread",
    "EAGAIN",
];

const fn limit(
    resource: Resource,
    flag: char,
    name: &'static str,
    least: u64,
    enough: u64,
) -> Limit {
    Limit {
        resource,
        flag,
        name,
        least,
        enough,
        signs: &[],
    }
}

/// The room that a compiler gets for its files.
const LARGEST_FILE: u64 = Size::mib(256).0;

const LIMITS: [Limit; 7] = [
    limit(Resource::Stack, 's', "the stack", 0, Size::mib(2048).0),
    limit(
        Resource::Fsize,
        'f',
        "the size of a file",
        LARGEST_FILE,
        LARGEST_FILE,
    ),
    limit(Resource::Cpu, 't', "CPU time", 0, 24 * 3600),
    Limit {
        signs: NO_MEMORY,
        ..limit(
            Resource::As,
            'v',
            "virtual memory",
            Size::mib(1024).0,
            1 << 40,
        )
    },
    Limit {
        signs: NO_MEMORY,
        ..limit(
            Resource::Data,
            'd',
            "data memory",
            Size::mib(256).0,
            1 << 40,
        )
    },
    Limit {
        signs: NO_TASKS,
        ..limit(Resource::Nproc, 'u', "processes", 64, 1024)
    },
    Limit {
        signs: &["Too many open files"],
        ..limit(Resource::Nofile, 'n', "open files", 64, 1024)
    },
];

/// A hard limit that is lower than a run may need.
struct Shortfall {
    limit: &'static Limit,
    value: u64,
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Limit {
            resource,
            flag,
            name,
            ..
        } = self.limit;
        let amount = match resource {
            Resource::Cpu => Time(Duration::from_secs(self.value)).to_string(),
            Resource::Nproc | Resource::Nofile => self.value.to_string(),
            _ => Size(self.value).to_string(),
        };
        write!(
            f,
            "this shell limits {name} to {amount} (`ulimit -H -{flag}`)"
        )
    }
}

impl Shortfall {
    fn remedy(&self) -> String {
        format!(
            "start the judge from a shell in which `ulimit -H -{}` is higher, or unlimited",
            self.limit.flag
        )
    }

    fn may_have_caused(&self, caps: &Caps, facts: &Facts, stderr: &str) -> bool {
        if facts.stop.is_some() {
            // The kernel kills a process at its hard limit on CPU time.
            let is_used_up = facts.cpu.as_secs_f64() > self.value as f64 * 0.9;
            return self.limit.resource == Resource::Cpu
                && facts.stop == Some(Stop::Killed)
                && is_used_up;
        }
        let says_so = self.limit.signs.iter().any(|sign| stderr.contains(sign));
        let was_signalled = matches!(facts.exit, Exit::Signal(_));
        match self.limit.resource {
            Resource::Stack => {
                facts.overflowed_stack && self.value < caps.stack && !facts.succeeded()
            }
            // In C, a refused allocation is a null pointer, and the crash that follows says
            // nothing.
            Resource::As | Resource::Data => {
                says_so || (was_signalled && self.value < 2 * caps.memory)
            }
            _ => says_so,
        }
    }
}

fn shortfalls() -> impl Iterator<Item = Shortfall> {
    LIMITS.iter().filter_map(|limit| {
        let value = getrlimit(limit.resource).maximum?;
        (value < limit.enough).then_some(Shortfall { limit, value })
    })
}

/// Raises this process's limits as far as it may. Helpers and their runs inherit them.
pub fn lift() {
    const OWN_STACK: u64 = Size::mib(8).0;
    for Limit {
        resource, enough, ..
    } in LIMITS
    {
        let Rlimit {
            current,
            mut maximum,
        } = getrlimit(resource);
        if maximum.is_some_and(|value| value < enough) {
            let raised = (resource == Resource::Nofile).then_some(enough);
            if setrlimit(
                resource,
                Rlimit {
                    current,
                    maximum: raised,
                },
            )
            .is_ok()
            {
                maximum = raised;
            }
        }
        // Each run sets its own stack. A huge one here would only change where memory is mapped.
        let current = match resource {
            Resource::Stack => Some(OWN_STACK.min(maximum.unwrap_or(OWN_STACK))),
            _ => maximum,
        };
        let _ = setrlimit(resource, Rlimit { current, maximum });
    }
}

/// Fails if a hard limit is too low for the judge itself.
pub fn check() -> Result<()> {
    match shortfalls().find(|shortfall| shortfall.value < shortfall.limit.least) {
        Some(shortfall) => Err(Error::machine(format!(
            "{shortfall}, which is too little for judging"
        ))
        .help(shortfall.remedy())),
        None => Ok(()),
    }
}

/// Fails if a hard limit may be why a run failed.
pub fn check_run(caps: &Caps, facts: &Facts, stderr: &str) -> Result<()> {
    if facts.succeeded() && stderr.is_empty() {
        return Ok(());
    }
    match shortfalls().find(|shortfall| shortfall.may_have_caused(caps, facts, stderr)) {
        Some(shortfall) => Err(Error::machine(format!(
            "the program needed more than it got: {shortfall}"
        ))
        .help(shortfall.remedy())),
        None => Ok(()),
    }
}

/// A sentence for each hard limit that a run could meet.
pub fn warnings() -> Vec<String> {
    shortfalls()
        .map(|it| {
            format!(
                "{it}, so a program that needs more gets JE; {}",
                it.remedy()
            )
        })
        .collect()
}
