//! Puts the end of a run into words, and tells whether the program or the machine decided it.

use crate::language::runtime::crash;
use crate::model::{Error, Limits, Size, Time};
use crate::sandbox::{Exit, Facts, MOST_FILES, MOST_PROCESSES, MOST_THREADS, Stop, signal_name};

/// Something other than the program that decided how a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disturbance {
    /// The sandbox asked for the run to be started again.
    Restart,
    /// The judge was suspended, as by Ctrl-Z, and the run waited for it until its wall limit.
    Suspended,
    Starved,
    Killed,
}

impl Disturbance {
    pub fn of(facts: &Facts, judge_was_suspended: bool) -> Option<Self> {
        match facts.stop? {
            Stop::Restart => Some(Self::Restart),
            Stop::Wall if judge_was_suspended => Some(Self::Suspended),
            Stop::Starved => Some(Self::Starved),
            Stop::Killed => Some(Self::Killed),
            _ => None,
        }
    }

    /// Whether the run can simply be started again, with no need to clear the machine for it.
    pub fn has_passed(self) -> bool {
        matches!(self, Self::Restart | Self::Suspended)
    }

    fn words(self) -> &'static str {
        match self {
            Self::Restart => "the sandbox had to start it again",
            Self::Suspended => "the judge was suspended during the run",
            Self::Starved => "the machine was too busy to run it",
            Self::Killed => "it was killed from outside, as when the machine runs out of memory",
        }
    }

    /// The error for a run that was disturbed in its last attempt too.
    pub fn into_error(self) -> Error {
        Error::machine(format!("{}, also when it ran alone", self.words()))
            .help("run the same command again when the machine is less busy")
    }
}

/// How a run ended, if not well.
pub fn describe(facts: &Facts, limits: Limits, stderr: &str) -> String {
    match (facts.stop, facts.exit) {
        _ if facts.memory > limits.memory.0 => {
            format!("used more than {} of memory", limits.memory)
        }
        (Some(Stop::Output), _) => format!("printed more than {}", limits.output_cap(Size(0))),
        _ if facts.cpu > limits.time.0 => format!("used more than {} of CPU time", limits.time),
        (Some(Stop::Wall), _) => {
            format!(
                "idle: stopped after {}, with only {} of CPU time used",
                Time(facts.wall),
                Time(facts.cpu)
            )
        }
        (Some(Stop::Tasks), _) => {
            format!("had more than {MOST_PROCESSES} processes or {MOST_THREADS} threads")
        }
        (Some(Stop::Scratch), _) => {
            format!("filled its folder, or made more than {MOST_FILES} files")
        }
        (Some(Stop::Sockets), _) => "made too many sockets".into(),
        (Some(Stop::Trespass), _) => "aimed a signal at a process that is not its own".into(),
        _ if let Some(disturbance) = Disturbance::of(facts, false) => disturbance.words().into(),
        (_, exit) => {
            let how = match exit {
                Exit::Code(status) => format!("exit status {status}"),
                Exit::Signal(signal) => signal_name(signal),
            };
            match crash::summary(stderr) {
                Some(exception) => {
                    format!("{exception} ({})", how.split(" (").next().unwrap_or(&how))
                }
                None => how,
            }
        }
    }
}
