//! A group of submissions that fail alike, with an example that holds for all of them.

use super::patterns;
use super::quote::Quote;
use super::work::compiler_quote;
use crate::class::results::{Counterexample, Graded, ProblemSummary};
use crate::files;
use crate::model::text::{self, count};
use crate::model::{Locale, Size, Verdict};

const MOST_NAMED_CASES: usize = 6;
const LONGEST_INPUT: Size = Size::mib(2);

/// What several students' programs get wrong in the same way.
pub struct Mistake<'a> {
    pub members: Vec<&'a Graded>,
    pub title: String,
    pub hint: Option<&'static str>,
    pub failed_cases: String,
    /// Which input the `quotes` are of: one that every member fails.
    pub caption: String,
    pub message: &'a str,
    pub quotes: Vec<Quote<'a>>,
    /// All of an input that the quotes cut short.
    pub whole_input: Option<String>,
}

impl<'a> Mistake<'a> {
    pub fn new(problem: &ProblemSummary, members: Vec<&'a Graded>) -> Self {
        let judgement = &members[0].judgement;
        let failed = Vec::from_iter(judgement.cases.iter().filter(|case| case.failed()));
        let hint = judgement.deciding_case().and_then(|case| case.hint);
        let hint = hint.or(judgement.hints.first().copied());
        let mut whole_input = None;
        let (caption, message, quotes) = if let Some(found) = shared_counterexample(&members) {
            let quotes = Quote::of_counterexample(found, Locale::En);
            (
                "A small input that shows it".into(),
                &*found.message,
                quotes,
            )
        } else if let Some((case, evidence)) = judgement.plainest_failure() {
            let file = problem.inputs.get(&case.name);
            let bytes = file.and_then(|file| files::read_bytes(file, LONGEST_INPUT).ok());
            whole_input = bytes.map(|bytes| text::decode(&bytes).0.into_owned());
            let quotes = Quote::of_evidence(evidence, Locale::En);
            (format!("On {}", case.name), &*case.message, quotes)
        } else {
            let refusal = failed
                .is_empty()
                .then(|| compiler_quote(members[0], Locale::En));
            (String::new(), "", Vec::from_iter(refusal))
        };
        let share = format!(
            "{} of {}",
            failed.len(),
            count(judgement.cases.len(), "case")
        );
        let crash = judgement.deciding_case().map_or("", patterns::crash_name);
        let title = match judgement.verdict {
            _ if judgement.did_not_build() => {
                patterns::first_error(judgement).chars().take(200).collect()
            }
            Verdict::WrongAnswer | Verdict::PresentationError => {
                format!("the same wrong output on {share}")
            }
            Verdict::RuntimeError if !crash.is_empty() => {
                format!("{crash:.100} on the same {share}")
            }
            verdict => format!("{} on the same {share}", verdict.name(Locale::En)),
        };
        let mut names: Vec<String> = failed
            .iter()
            .take(MOST_NAMED_CASES)
            .map(|case| case.name.clone())
            .collect();
        names.extend(
            (failed.len() > names.len())
                .then(|| format!("and {} more", failed.len() - names.len())),
        );
        Self {
            title,
            hint: hint.map(|hint| hint.text(Locale::En)),
            failed_cases: names.join(", "),
            caption,
            message,
            quotes,
            whole_input,
            members,
        }
    }
}

/// Each member's counterexample was tried on that member alone, and may show a second bug of theirs.
/// So it speaks for the group only if all have the same.
fn shared_counterexample<'a>(members: &[&'a Graded]) -> Option<&'a Counterexample> {
    let first = members.first()?.counterexample.as_ref()?;
    let has_it = |it: &&Graded| {
        it.counterexample
            .as_ref()
            .is_some_and(|it| it.input == first.input)
    };
    members.iter().all(has_it).then_some(first)
}
