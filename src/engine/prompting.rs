//! Further runs that tell prompts from answers, where typing one case line by line leaves a doubt.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::case::Case;
use super::comparison::{Assessment, RuledText};
use super::load_case::load_case;
use super::measure::Experiment;
use super::observation::Observation;
use super::output_hint::tokens;
use super::protocol::{Folder, Typed};
use super::runner::Runner;
use crate::check::Dialogue;
use crate::model::{Result, Ruling, Time, Verdict};
use crate::problem::{CaseKind, InputMode, Problem, SavedCase};
use crate::store::Key;

const MOST_COMPARED_CASES: usize = 12;
const LONGEST_COMPARED_INPUT: u64 = 4 << 10;
const LONGEST_COMPARED_OUTPUT: usize = 256 << 10;

/// The cases on which a program's way of prompting is seen: short ones, from all over the problem.
fn compared_cases(temp: &Path, problem: &Problem) -> Vec<Case> {
    let is_short = |saved: &&SavedCase| {
        let file = saved.pair().and_then(|pair| pair.input.metadata().ok());
        saved.kind() == CaseKind::Program
            && file.is_none_or(|file| file.len() <= LONGEST_COMPARED_INPUT)
    };
    let short = Vec::from_iter(problem.cases.iter().filter(is_short));
    let count = short.len().min(MOST_COMPARED_CASES);
    (0..count)
        .filter_map(|index| load_case(temp, problem, short[index * short.len() / count]).ok())
        .filter(|case| (1..=LONGEST_COMPARED_INPUT).contains(&case.stdin.size().0))
        .collect()
}

fn key_of(cases: &[Case]) -> Key {
    let inputs = cases.iter().map(|case| {
        let files = case.files.iter();
        let files: Vec<(&PathBuf, _)> = files
            .map(|(name, it)| (name, it.to_vec().ok().map(|it| blake3::hash(&it))))
            .collect();
        let args: &[OsString] = &case.args;
        (args, case.stdin.to_vec().ok(), files)
    });
    Key::for_input(&Vec::from_iter(inputs))
}

/// Changes with what goes into the compared cases, as any result of the problem may.
pub fn compared_cases_key(temp: &Path, problem: &Problem) -> Key {
    key_of(&compared_cases(temp, problem))
}

fn is_wrong(assessment: &Assessment) -> bool {
    matches!(
        assessment.verdict,
        Verdict::WrongAnswer | Verdict::PresentationError
    )
}

/// More credit is better. Of two failures, the one with fewer prompts left in it explains more.
fn is_better(one: &Assessment, other: &Assessment) -> bool {
    let rank = |assessment: &Assessment| {
        let length = match &assessment.text {
            Some(RuledText::Stdout(text)) => text.size().0,
            _ => 0,
        };
        let credit = assessment.ruling.as_ref().map_or(0.0, Ruling::credit);
        (credit, std::cmp::Reverse(length))
    };
    rank(one) > rank(other)
}

impl Runner<'_> {
    /// Runs a program again with its input typed, or the copy of it that flushes if there is one.
    pub(super) fn run_typed(
        &mut self,
        experiment: Experiment,
        typed: Typed,
    ) -> Result<Observation> {
        let unbuffered = self.builder.unbuffered(experiment.program)?;
        // The first run has kept the time limit. This one pays for each line that it prints.
        let mut limits = experiment.limits;
        limits.time = Time(limits.time.0 * 3);
        let experiment = Experiment {
            protocol: &typed,
            program: unbuffered.as_ref().unwrap_or(experiment.program),
            limits,
            ..experiment
        };
        Ok(experiment.measure(&mut self.executor)?.observation)
    }

    /// Assesses an observation whose asks have been found.
    pub(super) fn assess_dialogue(
        &mut self,
        problem: &Problem,
        experiment: Experiment,
        observation: &mut Observation,
    ) -> Result<Assessment> {
        if experiment.case.settings.input_mode != InputMode::Prompted {
            return Ok(self.assess(problem, &experiment, observation));
        }
        let by_line = self.assess_by_habits(problem, experiment, Typed::ByLine, observation)?;
        if is_wrong(&by_line)
            && let Some(dialogue) = self.dialogue_by_word(experiment, observation)?
        {
            let first = observation.dialogue.replace(dialogue);
            let by_word = self.assess_by_habits(problem, experiment, Typed::ByWord, observation)?;
            if is_better(&by_word, &by_line) {
                return Ok(by_word);
            }
            observation.dialogue = first;
        }
        Ok(by_line)
    }

    /// A program that has been given `3 4` does not ask again after its prompt for the 4. So each
    /// word is typed alone. Such a run counts only if it prints the same.
    pub(super) fn dialogue_by_word(
        &mut self,
        experiment: Experiment,
        observation: &Observation,
    ) -> Result<Option<Dialogue>> {
        let has_several_words = |line: &[u8]| tokens(line).nth(1).is_some();
        let Some(by_line) = observation.dialogue.as_ref().filter(|it| {
            it.has_opening() && it.input.split(|&byte| byte == b'\n').any(has_several_words)
        }) else {
            return Ok(None);
        };
        let seen = self.run_typed(experiment, Typed::ByWord)?.dialogue;
        Ok(seen.filter(|by_word| by_word.printed == by_line.printed))
    }

    fn assess_by_habits(
        &mut self,
        problem: &Problem,
        experiment: Experiment,
        typed: Typed,
        observation: &mut Observation,
    ) -> Result<Assessment> {
        let assessment = self.assess(problem, &experiment, observation);
        let Some(dialogue) = observation.dialogue.as_mut().filter(|it| {
            is_wrong(&assessment) && !it.unexplained_lines(problem.answer_words()).is_empty()
        }) else {
            return Ok(assessment);
        };
        let host = self.executor.host;
        let cases = match experiment.case.call {
            // A harness cannot run the cases of the whole program.
            Some(_) => vec![experiment.case.clone()],
            None => compared_cases(host.store.temp(), problem),
        };
        let by_word = typed == Typed::ByWord;
        let key = Key::for_input(&(experiment.program.key(), key_of(&cases), by_word));
        let run_all = || self.dialogues_on(problem, &cases, experiment, typed);
        dialogue.others = Some(host.dialogues.get(key, run_all)?);
        Ok(self.assess(problem, &experiment, observation))
    }

    fn dialogues_on(
        &mut self,
        problem: &Problem,
        cases: &[Case],
        experiment: Experiment,
        typed: Typed,
    ) -> Result<Vec<Arc<Dialogue>>> {
        let program = experiment.program;
        let mut dialogues = Vec::new();
        for case in cases {
            let given = program.files_with(&case.files, &[]);
            let mut limits = program.allowance(problem).apply(case.settings.limits);
            limits.output = Some(limits.output_cap(case.expected.size()));
            let folder = Folder {
                given: &given,
                shows_all: false,
            };
            let experiment = Experiment {
                case,
                folder,
                limits,
                ..experiment
            };
            let seen = self.run_typed(experiment, typed)?;
            let is_short = |it: &Dialogue| it.printed.len() <= LONGEST_COMPARED_OUTPUT;
            dialogues.extend(seen.dialogue.filter(is_short).map(Arc::new));
            // A program that hangs would cost its time limit on every further case.
            if seen.facts.stop.is_some() {
                break;
            }
        }
        Ok(dialogues)
    }
}
