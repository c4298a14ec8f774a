//! Compares what was observed with what a case expects. Nothing here runs a program or keeps a
//! state.

use super::case::{Answer, Case, Expected, ExpectedText};
use super::content::Content;
use super::observation::Observation;
use crate::check::value::Outcome;
use crate::check::{self, AnswerWords};
use crate::language::runtime::crash;
use crate::language::syntax::Grammar;
use crate::model::{Ending, Error, Limits, Result, Ruling, Size, Verdict};
use crate::sandbox::{Exit, LeftFile, Stop};

/// Rules on a text, given the answer and then the text: the problem's built-in comparison, or its
/// checker.
pub type TextChecker<'a> = dyn FnMut(&Content, &Content) -> Ruling + 'a;

/// What a run is held to beside its case.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    /// With the language's allowance, and the cap on output worked out.
    pub limits: Limits,
    /// What the language's runtime prints when its heap is full.
    pub out_of_memory: &'a [String],
    /// Whose rules say when two values are equal.
    pub grammar: Option<Grammar>,
    /// The words of the problem's answers, if it ignores prompts.
    pub answer_words: Option<&'a AnswerWords>,
}

/// The verdict on one observation.
#[derive(Debug)]
pub struct Assessment {
    pub verdict: Verdict,
    /// Only after a clean ending.
    pub ruling: Option<Ruling>,
    /// What the ruling is about, if that is the output or a file.
    pub text: Option<RuledText>,
}

/// A text that was compared.
#[derive(Debug)]
pub enum RuledText {
    /// Without its prompts, where those are ignored.
    Stdout(Content),
    File(Content),
}

/// The ruling on one part of a result.
struct Ruled {
    ruling: Ruling,
    text: Option<RuledText>,
}

impl Ruled {
    fn wrong(message: String) -> Self {
        Self {
            ruling: Ruling::Wrong {
                message,
                difference: None,
            },
            text: None,
        }
    }

    fn worth(&self) -> f64 {
        match &self.ruling {
            Ruling::Failed { .. } => f64::MIN,
            // Of two rulings without credit, this one has the right tokens.
            Ruling::Layout { .. } => f64::MIN_POSITIVE,
            ruling => ruling.credit(),
        }
    }
}

pub fn compare(
    case: &Case,
    observation: &Observation,
    terms: Terms,
    check: &mut TextChecker,
) -> Assessment {
    if observation.was_overruled() {
        let ending = Ending {
            over_time: observation.is_over_time(terms.limits),
            ..Ending::default()
        };
        return assess(
            ending,
            observation
                .interaction
                .as_ref()
                .and_then(|it| it.ruling.clone()),
        );
    }
    let mut ending = ending_of(case, observation, terms.limits);
    let mut text = None;
    let ruling = match observation
        .interaction
        .as_ref()
        .map(|interaction| &interaction.ruling)
    {
        None | Some(Some(Ruling::Accepted)) if ending.is_clean() => {
            let ruled = rule_on_results(case, observation, terms, check);
            text = ruled.text;
            Some(ruled.ruling)
        }
        of_interactor => of_interactor.cloned().flatten(),
    };
    let has_succeeded = observation.facts.exit == Exit::Code(0);
    let is_ordered = observation.facts.stop == Some(Stop::Ordered);
    if ending.crashed
        || !(has_succeeded || is_ordered)
        || matches!(ruling, Some(Ruling::Wrong { .. }))
    {
        let stderr = format!("\n{}", observation.stderr);
        // A runtime that runs out of its heap says so and exits, or lets just that thread die.
        ending.over_memory |= terms
            .out_of_memory
            .iter()
            .any(|words| stderr.contains(words));
        // Java and Python exit with 0 when a thread other than the first dies, as one started for a
        // large stack does.
        ending.crashed |=
            (has_succeeded || is_ordered) && case.call.is_none() && crash::has_dead_thread(&stderr);
    }
    Assessment {
        text,
        ..assess(ending, ruling)
    }
}

fn assess(ending: Ending, ruling: Option<Ruling>) -> Assessment {
    Assessment {
        verdict: Verdict::of_case(ending, ruling.as_ref()),
        ruling: ruling.filter(|_| ending.is_clean()),
        text: None,
    }
}

fn ending_of(case: &Case, observation: &Observation, limits: Limits) -> Ending {
    let facts = &observation.facts;
    let all_output = Size(observation.printed.0 + facts.written);
    let wrote_too_much = case.settings.counts_all_output && all_output > limits.output_cap(Size(0));
    let crashed = match (facts.stop, facts.exit) {
        // An interactor that has ruled has the program stopped, which is no crash.
        (Some(Stop::Ordered), _) => false,
        (Some(_), _) | (None, Exit::Signal(_)) => true,
        (None, Exit::Code(status)) => status != 0 && case.expected.exit == (0..=0),
    };
    let has_left_call = match (&observation.outcome, &case.expected.outcome) {
        (Some(Outcome::Returns(_)), _) | (Some(_), Some(Outcome::Raises(_))) => false,
        _ => case.call.is_some(),
    };
    Ending {
        over_memory: facts.memory > limits.memory.0,
        over_output: facts.stop == Some(Stop::Output) || wrote_too_much,
        over_time: observation.is_over_time(limits),
        crashed: crashed || has_left_call,
    }
}

/// The ruling on the part that earns least: the exit status, a call's outcome, either stream, or a file.
fn rule_on_results(
    case: &Case,
    observation: &Observation,
    terms: Terms,
    check: &mut TextChecker,
) -> Ruled {
    let Expected {
        stdout,
        stderr,
        writes,
        outcome,
        exit,
    } = &case.expected;
    if let Exit::Code(status) = observation.facts.exit
        && !exit.contains(&status)
    {
        let expected = match exit.start() == exit.end() {
            true => exit.start().to_string(),
            false => "one other than 0".into(),
        };
        return Ruled::wrong(format!("exit status {status}, but {expected} was expected"));
    }
    let mut parts = Vec::new();
    if let (Some(expected), Some(actual), Some(grammar)) =
        (outcome, &observation.outcome, terms.grammar)
    {
        let ruling = expected.rule(actual, grammar, case.settings.comparison.tolerance());
        parts.push(Ruled { ruling, text: None });
    }
    if let (Some(expected), Some(output)) = (stdout, &observation.stdout) {
        parts.push(rule_on_stdout(
            case,
            expected,
            output,
            observation,
            terms,
            check,
        ));
    }
    if let Some(expected) = stderr {
        // A checker program is written for answers, and not for messages.
        let mut builtin = |answer: &Content, text: &Content| {
            compare_texts(&case.settings.comparison, answer, text).unwrap_or_else(failed)
        };
        let text = observation.stderr_head.clone().into();
        let ruling = rule_on_text(case, expected, &text, &mut builtin);
        parts.push(Ruled {
            ruling: about("standard error", ruling),
            text: None,
        });
    }
    for (name, expected) in writes {
        let left = observation
            .writes
            .iter()
            .find(|(written, _)| written == name);
        let name = name.to_string_lossy();
        parts.push(match left.map_or(&LeftFile::Absent, |(_, left)| left) {
            LeftFile::Regular(bytes) => {
                let text = bytes.clone().into();
                let ruling = about(&name, rule_on_text(case, expected, &text, check));
                Ruled {
                    ruling,
                    text: Some(RuledText::File(text)),
                }
            }
            LeftFile::Absent => Ruled::wrong(format!("the program did not write {name}")),
            LeftFile::Unreadable => {
                Ruled::wrong(format!("{name} is not a plain file that can be read"))
            }
            LeftFile::TooLarge => Ruled::wrong(format!(
                "{name} is larger than {}",
                terms.limits.output_cap(Size(0))
            )),
        });
    }
    let least = parts
        .into_iter()
        .min_by(|a, b| a.worth().total_cmp(&b.worth()));
    least.unwrap_or(Ruled {
        ruling: Ruling::Accepted,
        text: None,
    })
}

/// Where prompts are ignored, the reading of the output that earns most, or else that stays right
/// longest.
fn rule_on_stdout(
    case: &Case,
    expected: &ExpectedText,
    output: &Content,
    observation: &Observation,
    terms: Terms,
    check: &mut TextChecker,
) -> Ruled {
    let mut texts = vec![output.clone()];
    if let Some((dialogue, words)) = observation.dialogue.as_ref().zip(terms.answer_words) {
        let answer = match case.answer().to_vec() {
            Ok(answer) => answer,
            Err(error) => {
                return Ruled {
                    ruling: failed(error),
                    text: None,
                };
            }
        };
        let readings = dialogue.readings(&answer, words);
        texts.splice(..0, readings.into_iter().rev().map(Content::from));
    }
    let ruled = texts.into_iter().map(|text| Ruled {
        ruling: rule_on_text(case, expected, &text, check),
        text: Some(RuledText::Stdout(text)),
    });
    let progress = |ruled: &Ruled| {
        let window = ruled
            .ruling
            .difference()
            .map(|difference| &difference.expected);
        window.map(|it| (it.first_line, it.mark.start))
    };
    let is_better = |one: &Ruled, other: &Ruled| {
        (one.worth(), progress(one)) > (other.worth(), progress(other))
    };
    let best = ruled.reduce(|best, next| if is_better(&next, &best) { next } else { best });
    best.expect("the output itself is one reading")
}

pub fn rule_on_text(
    case: &Case,
    expected: &ExpectedText,
    text: &Content,
    check: &mut TextChecker,
) -> Ruling {
    match expected {
        ExpectedText::Answer(answer) => rule_by_answer(case, answer, text, check),
        ExpectedText::Pattern(pattern) => text
            .to_vec()
            .map_or_else(failed, |text| pattern.rule(&text)),
        ExpectedText::Bytes(answer) => match (answer.to_vec(), text.to_vec()) {
            (Ok(answer), Ok(text)) => check::compare_bytes(&answer, &text),
            (Err(error), _) | (_, Err(error)) => failed(error),
        },
    }
}

/// A text that matches the answer as it was saved earns what the cleaned answer earns.
fn rule_by_answer(case: &Case, answer: &Answer, text: &Content, check: &mut TextChecker) -> Ruling {
    let ruling = check(&answer.text, text);
    let matches = |saved| {
        compare_texts(&case.settings.comparison, saved, text).is_ok_and(|it| it == Ruling::Accepted)
    };
    match &answer.saved {
        Some(saved) if ruling.credit() < 1.0 && matches(saved) => check(&answer.text, &answer.text),
        _ => ruling,
    }
}

pub fn failed(error: Error) -> Ruling {
    Ruling::Failed {
        message: error.to_string(),
    }
}

/// Makes a complaint say which part of the result it is about.
fn about(part: &str, mut ruling: Ruling) -> Ruling {
    if let Ruling::Wrong { message, .. }
    | Ruling::Layout { message, .. }
    | Ruling::Partial { message, .. } = &mut ruling
    {
        message.insert_str(0, &format!("{part}: "));
    }
    ruling
}

/// Rules on a text by a built-in comparison.
pub fn compare_texts(
    comparison: &check::Comparison,
    answer: &Content,
    text: &Content,
) -> Result<Ruling> {
    check::compare(comparison, answer.open()?, text.open()?)
        .map_err(|error| Error::io("compare the output", &error))
}

#[cfg(test)]
mod tests;
