//! Puts a failure into words, keeps its evidence, and picks a hint. Nothing here changes a verdict.

use super::case::Case;
use super::ending;
use super::observation::Observation;
use super::output_hint::{self, tokens};
use super::program::Program;
use crate::language::runtime::crash;
use crate::model::{
    CaseResult, Clip, Difference, Evidence, Hint, Limits, Result, Ruling, Size, Time, Verdict,
};
use crate::sandbox::{Exit, SignalKind, Stop, signal_kind};

const CLIP: usize = 600;
const STDERR_CLIP: usize = 1500;
/// How much of an output is searched for a hint and hashed.
const SEARCHED: usize = 1 << 20;

const REFUSALS: &[&str] = &[
    "Permission denied",
    "Operation not permitted",
    "EACCES",
    "EPERM",
    "Read-only file",
];
const MISSING_FILES: &[&str] = &[
    "FileNotFoundError",
    "FileNotFoundException",
    "NoSuchFileException",
];
/// What runtimes, loaders and shells print when a library, a program or a file is not there.
const MISSING_DEPENDENCIES: &[&str] = &[
    "ModuleNotFoundError",
    "ImportError",
    "No module named",
    "MODULE_NOT_FOUND",
    "Cannot find module",
    "NoClassDefFoundError",
    "ClassNotFoundException",
    "UnsatisfiedLinkError",
    "shared libraries",
    "shared object",
    "not found",
    "No such file",
    "no such file",
    "ENOENT",
    "LoadError",
    "Can't locate",
];

/// A case on which a program was not accepted.
pub struct FailedCase<'a> {
    pub verdict: Verdict,
    /// Only after a clean ending.
    pub ruling: Option<Ruling>,
    pub program: &'a Program,
    pub case: &'a Case,
    pub observation: &'a Observation,
    pub limits: Limits,
}

impl FailedCase<'_> {
    /// Whether installing something on this machine could change the result.
    pub fn may_lack_dependency(&self) -> bool {
        // A shell exits so when it cannot start a command, and so does the loader.
        let could_not_start = matches!(self.observation.facts.exit, Exit::Code(126 | 127));
        could_not_start
            || [MISSING_DEPENDENCIES, MISSING_FILES, REFUSALS]
                .iter()
                .any(|signs| self.says(signs))
    }

    /// Fills in the result's message, hint and evidence.
    pub fn explain(&self, result: &mut CaseResult) -> Result<()> {
        let Observation {
            stdout,
            stderr,
            interaction,
            ..
        } = self.observation;
        let output = stdout
            .as_ref()
            .map(|stdout| stdout.head(SEARCHED))
            .transpose()?
            .unwrap_or_default();
        result.hint = self.hint(&output, &self.case.answer().head(SEARCHED)?);
        result.message = self.message();
        let difference = self.difference().cloned();
        let mut hasher = blake3::Hasher::new();
        tokens(&output).for_each(|token| _ = hasher.update(token).update(b" "));
        result.evidence = Some(Box::new(Evidence {
            input: Clip::of(&self.case.stdin.head(CLIP + 1)?, CLIP),
            output: if difference.is_none() {
                Clip::of(&output, CLIP)
            } else {
                Clip::default()
            },
            difference,
            stderr: both_ends(stderr),
            transcript: interaction
                .as_ref()
                .map(|interaction| interaction.transcript.clone())
                .unwrap_or_default(),
            output_hash: hasher.finalize().to_hex()[..16].to_owned(),
        }));
        Ok(())
    }

    fn says(&self, signs: &[&str]) -> bool {
        signs
            .iter()
            .any(|sign| self.observation.stderr.contains(sign))
    }

    fn difference(&self) -> Option<&Difference> {
        match &self.ruling {
            Some(Ruling::Wrong { difference, .. } | Ruling::Layout { difference, .. }) => {
                difference.as_deref()
            }
            _ => None,
        }
    }

    /// Whether the wall limit ended it, with CPU time to spare.
    fn met_wall_limit(&self) -> bool {
        let facts = &self.observation.facts;
        self.verdict == Verdict::TimeLimit
            && facts.stop == Some(Stop::Wall)
            && facts.cpu <= self.limits.time.0
    }

    fn message(&self) -> String {
        let Observation { facts, stderr, .. } = self.observation;
        let ending = || ending::describe(facts, self.limits, stderr);
        match (&self.ruling, self.verdict) {
            (Some(Ruling::Wrong { message, .. } | Ruling::Layout { message, .. }), _) => {
                message.clone()
            }
            (Some(Ruling::Partial { message, .. } | Ruling::Failed { message }), _) => {
                message.clone()
            }
            (_, Verdict::MemoryLimit) if facts.memory <= self.limits.memory.0 => {
                format!("ran out of memory: {}", ending())
            }
            (_, Verdict::OutputLimit) if facts.stop != Some(Stop::Output) => {
                let most = self.limits.output_cap(Size(0));
                format!("wrote more than {most}, with standard error and files counted")
            }
            _ if self.met_wall_limit() && self.observation.long_talk().is_some() => {
                format!(
                    "still talking with the interactor after {}",
                    Time(facts.wall)
                )
            }
            _ => ending(),
        }
    }

    fn hint(&self, output: &[u8], answer: &[u8]) -> Option<Hint> {
        let Observation {
            facts,
            stderr,
            interaction,
            ..
        } = self.observation;
        let signal = match facts.exit {
            Exit::Signal(signal) => Some(signal_kind(signal)),
            Exit::Code(_) => None,
        };
        let is_limit = matches!(
            self.verdict,
            Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit
        );
        let may_lack_data_file = stderr.is_empty() || self.says(&["No such file", "ENOENT"]);
        let leaves_input_unread = interaction
            .as_ref()
            .is_some_and(|interaction| interaction.left_input_unread);
        Some(match self.verdict {
            Verdict::JudgeError => return None,
            Verdict::TimeLimit if self.observation.long_talk().is_some() => Hint::EndlessQueries,
            Verdict::OutputLimit if leaves_input_unread => Hint::NotReading,
            _ if self.met_wall_limit() => match interaction {
                Some(_) if leaves_input_unread => Hint::NotReading,
                Some(_) if facts.awaited_input => Hint::Flush,
                _ => Hint::Idle,
            },
            _ if facts.stop == Some(Stop::Trespass)
                || signal == Some(SignalKind::ForbiddenCall) =>
            {
                Hint::Forbidden
            }
            Verdict::MemoryLimit if facts.stack > self.limits.memory.0 / 2 => Hint::DeepRecursion,
            _ if may_lack_data_file && crash::names_absent_file(self.program.sources()) => {
                Hint::ReadsFile
            }
            _ if is_limit => return None,
            _ if self.says(MISSING_FILES) => Hint::ReadsFile,
            _ if self.says(REFUSALS) => Hint::Forbidden,
            _ if let Some(hint) = crash::hint(stderr) => hint,
            _ if facts.stop.is_some() => return None,
            _ if interaction.is_some() && self.verdict != Verdict::RuntimeError => return None,
            _ if signal == Some(SignalKind::Arithmetic) => Hint::DivisionByZero,
            _ if signal == Some(SignalKind::BadMemoryAccess) => Hint::BadMemoryAccess,
            _ if signal.is_some() || interaction.is_some() => return None,
            _ if facts.exit == Exit::Code(0) => return self.hint_from_output(output, answer),
            _ if stderr.is_empty() && tokens(output).eq(tokens(answer)) => Hint::ExitStatus,
            _ => return None,
        })
    }

    fn hint_from_output(&self, output: &[u8], answer: &[u8]) -> Option<Hint> {
        if self
            .difference()
            .is_some_and(Difference::may_be_of_encoding)
        {
            return Some(Hint::Encoding);
        }
        let can_print_raw_memory = crash::can_print_raw_memory(self.program.sources());
        if can_print_raw_memory && output_hint::has_junk(output) && !output_hint::has_junk(answer) {
            return Some(Hint::UninitialisedMemory);
        }
        if self.difference().is_some_and(output_hint::is_negative_zero) {
            return Some(Hint::NegativeZero);
        }
        output_hint::of_extra_text(output, answer)
    }
}

/// Java names an exception first, and Python last.
fn both_ends(stderr: &str) -> Clip {
    if stderr.len() <= STDERR_CLIP {
        return Clip {
            text: stderr.to_owned(),
            cut: false,
        };
    }
    let (start, end) = (
        stderr.floor_char_boundary(STDERR_CLIP / 2),
        stderr.ceil_char_boundary(stderr.len() - STDERR_CLIP / 2),
    );
    Clip {
        text: format!("{}\n[...]\n{}", &stderr[..start], &stderr[end..]),
        cut: false,
    }
}
