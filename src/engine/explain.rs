//! Puts a failure into words, keeps its evidence, and picks a hint. Nothing here changes a verdict.

use std::path::PathBuf;

use super::case::{Case, ExpectedText};
use super::comparison::RuledText;
use super::content::Content;
use super::ending;
use super::observation::Observation;
use super::output_hint::{self, tokens};
use super::program::Program;
use crate::check::value::Outcome;
use crate::check::{Comparison, Dialogue};
use crate::language::harness::Call;
use crate::language::runtime::{crash, trace};
use crate::language::{SourceLine, checking};
use crate::model::text::command_line;
use crate::model::{
    CaseResult, Clip, Difference, Evidence, FileClip, Hint, Limits, Result, Ruling, Size, Time,
    Verdict,
};
use crate::problem::InputMode;
use crate::sandbox::{Exit, SignalKind, Stop, signal_kind};

const CLIP: usize = 600;
const MOST_FILES: usize = 4;
const STDERR_CLIP: usize = 1500;
/// How much of an output is searched for a hint and hashed.
const SEARCHED: usize = 1 << 20;

/// A case on which a program was not accepted.
pub struct FailedCase<'a> {
    pub verdict: Verdict,
    /// Only after a clean ending.
    pub ruling: Option<Ruling>,
    pub text: Option<RuledText>,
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
        could_not_start || crash::may_lack_dependency(&self.observation.stderr)
    }

    /// Fills in the result's message, hint and evidence.
    pub fn explain(&self, result: &mut CaseResult) -> Result<()> {
        let Observation {
            stdout,
            stderr,
            interaction,
            ..
        } = self.observation;
        let shown = match &self.text {
            Some(RuledText::Stdout(text) | RuledText::File(text)) => Some(text),
            None => stdout.as_ref(),
        };
        let output = shown
            .map(|text| text.head(SEARCHED))
            .transpose()?
            .unwrap_or_default();
        let answer = self.case.answer().head(SEARCHED)?.into_owned();
        result.hint = self.hint(&output, &answer);
        result.message = self.message() + &self.note_on_prompts(result.hint, &output, &answer);
        let difference = self.difference().cloned();
        let mut hasher = blake3::Hasher::new();
        tokens(&output).for_each(|token| _ = hasher.update(token).update(b" "));
        // Programs that print the same can still differ in their status or their messages.
        if self.text.is_none() && self.ruling.is_some() && interaction.is_none() {
            hasher.update(result.message.as_bytes());
        }
        result.evidence = Some(Box::new(Evidence {
            command: self.command(),
            call: self.case.call.as_ref().map(Call::code).unwrap_or_default(),
            details: String::new(),
            code: String::new(),
            files: self.given_files()?,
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
        place_by_trace(result, stderr, self.program);
        Ok(())
    }

    /// Says how the output that is shown came from what the program printed.
    fn note_on_prompts(&self, hint: Option<Hint>, output: &[u8], answer: &[u8]) -> String {
        let (Some(dialogue), Some(RuledText::Stdout(text))) =
            (self.prompted_dialogue(), &self.text)
        else {
            return String::new();
        };
        let mut note = String::new();
        if hint == Some(Hint::NotAPrompt)
            && let Some(line) = output_hint::line_between_reads(dialogue, output, answer)
        {
            note += &format!("; `{line:.60}` does not count as a prompt");
        }
        if text.size().0 < dialogue.printed.len() as u64 {
            note += " (the output is shown without its prompts)";
        }
        note
    }

    fn prompted_dialogue(&self) -> Option<&Dialogue> {
        let ignores_prompts = self.case.settings.input_mode == InputMode::Prompted;
        self.observation
            .dialogue
            .as_ref()
            .filter(|_| ignores_prompts)
    }

    fn difference(&self) -> Option<&Difference> {
        self.ruling.as_ref()?.difference()
    }

    /// What to type to run the case by hand, where that is more than the program's name.
    fn command(&self) -> String {
        let Some(name) = self
            .case
            .settings
            .program_name
            .as_ref()
            .filter(|_| self.case.call.is_none())
        else {
            return String::new();
        };
        let args: Vec<_> = self
            .case
            .args
            .iter()
            .map(|arg| arg.to_string_lossy())
            .collect();
        command_line(
            self.program
                .typed_as(name)
                .into_iter()
                .chain(args.iter().map(AsRef::as_ref)),
        )
    }

    fn given_files(&self) -> Result<Vec<FileClip>> {
        let clip = |(name, content): &(PathBuf, Content)| {
            Ok(FileClip {
                name: name.to_string_lossy().into_owned(),
                content: Clip::of_any(&content.head(CLIP + 1)?, CLIP),
            })
        };
        self.case.files.iter().take(MOST_FILES).map(clip).collect()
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
            (_, Verdict::RuntimeError) if self.case.call.is_some() && facts.stop.is_none() => {
                match (
                    &self.observation.outcome,
                    crash::summary(stderr),
                    facts.exit,
                ) {
                    (_, Some(exception), Exit::Code(_)) => exception,
                    (Some(Outcome::Raises(names)), ..) => {
                        format!("raised {}", names.split(' ').next().unwrap_or_default())
                    }
                    (None, _, Exit::Code(status)) => {
                        format!("exited with status {status} before the call returned")
                    }
                    _ => ending(),
                }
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
        let may_lack_data_file = crash::may_have_missed_a_file(stderr);
        let is_about_streams = !self.case.has_files();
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
            _ if is_about_streams
                && may_lack_data_file
                && crash::names_absent_file(self.program.sources()) =>
            {
                Hint::ReadsFile
            }
            _ if is_about_streams && self.has_read_own_file_only() => Hint::ReadsFile,
            _ if is_limit => return None,
            _ if is_about_streams && crash::missed_a_file(stderr) => Hint::ReadsFile,
            _ if crash::was_refused(stderr) => Hint::Forbidden,
            _ if self.case.call.is_some() && crash::hint(stderr) == Some(Hint::InputFormat) => {
                return None;
            }
            _ if let Some(hint) = crash::hint(stderr) => hint,
            _ if facts.stop.is_some() => return None,
            _ if interaction.is_some() && self.verdict != Verdict::RuntimeError => return None,
            _ if signal == Some(SignalKind::Arithmetic) => Hint::DivisionByZero,
            _ if signal == Some(SignalKind::BadMemoryAccess) => Hint::BadMemoryAccess,
            _ if signal.is_some() || interaction.is_some() => return None,
            _ if facts.exit == Exit::Code(0) => return self.hint_from_output(output, answer),
            _ if self.verdict != Verdict::RuntimeError || self.case.expected.stdout.is_none() => {
                return None;
            }
            _ if stderr.is_empty() && tokens(output).eq(tokens(answer)) => Hint::ExitStatus,
            _ => return None,
        })
    }

    fn has_read_own_file_only(&self) -> bool {
        let has_input = self.case.stdin.size().0 > 0;
        has_input
            && !self.observation.has_read_input
            && !self.program.own_data().is_empty()
            && self.verdict == Verdict::WrongAnswer
    }

    fn hint_from_output(&self, output: &[u8], answer: &[u8]) -> Option<Hint> {
        let is_compared = matches!(self.case.expected.stdout, Some(ExpectedText::Answer(_)));
        if !is_compared || !matches!(self.text, Some(RuledText::Stdout(_))) {
            return None;
        }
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
        let settings = &self.case.settings;
        let allows_words = matches!(settings.comparison, Comparison::Numbers(_));
        let hint = output_hint::of_extra_text(output, answer);
        if let Some(dialogue) = self.prompted_dialogue() {
            let holds_answer = output_hint::holds_answer(output, answer);
            if hint == Some(Hint::NoOutput) && tokens(&dialogue.printed).next().is_some() {
                return Some(Hint::OnlyPrompts);
            }
            if holds_answer && dialogue.has_opening() && output_hint::reads_ahead(self.program) {
                return Some(Hint::ReadsAhead);
            }
            if holds_answer && output_hint::line_between_reads(dialogue, output, answer).is_some() {
                return Some(Hint::NotAPrompt);
            }
        }
        if settings.input_mode == InputMode::Terminal
            && output_hint::has_same_tokens(output, answer)
            && output_hint::reads_ahead(self.program)
        {
            return Some(Hint::ReadsAhead);
        }
        hint.filter(|hint| match hint {
            Hint::Prompt => !allows_words && settings.input_mode == InputMode::AtOnce,
            Hint::ExtraOutput => !allows_words && settings.input_mode != InputMode::Terminal,
            _ => true,
        })
    }
}

/// Gives a crash the line that its runtime's trace shows. C and C++ print none.
pub fn place_by_trace(result: &mut CaseResult, trace: &str, program: &Program) {
    if result.has_crashed()
        && !checking::suits(program.language())
        && let Some(line) = trace::own_line(trace, program.sources())
    {
        place(result, line);
    }
}

pub fn place(result: &mut CaseResult, line: SourceLine) {
    result.location = Some(line.location);
    result.evidence.get_or_insert_default().code = line.code;
}

/// Java names an exception first, and Python last.
pub fn both_ends(stderr: &str) -> Clip {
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
