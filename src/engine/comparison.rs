//! Compares what was observed with what a case expects. Nothing here runs a program or keeps a
//! state.

use super::case::{Answer, Case, Expected};
use super::content::Content;
use super::observation::Observation;
use crate::check;
use crate::language::runtime::crash;
use crate::model::{Ending, Error, Limits, Result, Ruling, Size, Verdict};
use crate::sandbox::{Exit, Stop};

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
}

/// The verdict on one observation.
#[derive(Debug)]
pub struct Assessment {
    pub verdict: Verdict,
    /// Only after a clean ending.
    pub ruling: Option<Ruling>,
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
    let ruling = match observation
        .interaction
        .as_ref()
        .map(|interaction| &interaction.ruling)
    {
        None | Some(Some(Ruling::Accepted)) if ending.is_clean() => {
            Some(rule_on_results(case, observation, check))
        }
        of_interactor => of_interactor.cloned().flatten(),
    };
    if ending.crashed || matches!(ruling, Some(Ruling::Wrong { .. })) {
        let stderr = format!("\n{}", observation.stderr);
        // A runtime that runs out of its heap says so and exits, or lets just that thread die.
        ending.over_memory |= terms
            .out_of_memory
            .iter()
            .any(|words| stderr.contains(words));
        // Java and Python exit with 0 when a thread other than the first dies, as one started for a
        // large stack does.
        ending.crashed |= crash::has_dead_thread(&stderr);
    }
    assess(ending, ruling)
}

fn assess(ending: Ending, ruling: Option<Ruling>) -> Assessment {
    Assessment {
        verdict: Verdict::of_case(ending, ruling.as_ref()),
        ruling: ruling.filter(|_| ending.is_clean()),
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
    Ending {
        over_memory: facts.memory > limits.memory.0,
        over_output: facts.stop == Some(Stop::Output) || wrote_too_much,
        over_time: observation.is_over_time(limits),
        crashed,
    }
}

/// The ruling on the part that earns least: the exit status, either stream, or a file.
fn rule_on_results(case: &Case, observation: &Observation, check: &mut TextChecker) -> Ruling {
    let Expected {
        stdout,
        stderr,
        writes,
        exit,
    } = &case.expected;
    let wrong = |message| Ruling::Wrong {
        message,
        difference: None,
    };
    if let Exit::Code(status) = observation.facts.exit
        && !exit.contains(&status)
    {
        return wrong(format!("exit status {status} is not the expected one"));
    }
    let mut rulings = Vec::new();
    if let (Some(answer), Some(output)) = (stdout, &observation.stdout) {
        rulings.push(rule_on_text(case, answer, output, check));
    }
    if let Some(answer) = stderr {
        rulings.push(rule_on_text(
            case,
            answer,
            &observation.stderr.clone().into_bytes().into(),
            check,
        ));
    }
    for (name, answer) in writes {
        rulings.push(
            match observation
                .writes
                .iter()
                .find(|(written, _)| written == name)
            {
                Some((_, file)) => rule_on_text(case, answer, file, check),
                None => wrong(format!("the program did not write {}", name.display())),
            },
        );
    }
    let worth = |ruling: &Ruling| {
        if matches!(ruling, Ruling::Failed { .. }) {
            f64::MIN
        } else {
            ruling.credit()
        }
    };
    rulings
        .into_iter()
        .min_by(|a, b| worth(a).total_cmp(&worth(b)))
        .unwrap_or(Ruling::Accepted)
}

/// A text that matches the answer as it was saved earns what the cleaned answer earns.
pub fn rule_on_text(
    case: &Case,
    answer: &Answer,
    text: &Content,
    check: &mut TextChecker,
) -> Ruling {
    let ruling = check(&answer.text, text);
    let matches = |saved| {
        compare_texts(&case.settings.comparison, saved, text).is_ok_and(|it| it == Ruling::Accepted)
    };
    match &answer.saved {
        Some(saved) if ruling.credit() < 1.0 && matches(saved) => check(&answer.text, &answer.text),
        _ => ruling,
    }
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
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::problem::CaseSettings;
    use crate::sandbox::Facts;

    fn text(text: &str) -> Content {
        text.as_bytes().to_vec().into()
    }

    /// A case that expects `3`, with no more said.
    fn case() -> Case {
        Case::of_pair(&CaseSettings::default(), text("1 2"), text("3"))
    }

    /// A run that printed `3`.
    fn run(exit: Exit) -> Observation {
        let facts = Facts {
            exit,
            stop: None,
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            waited: Duration::ZERO,
            awaited_input: false,
            memory: 0,
            stack: 0,
            overflowed_stack: false,
            used_scratch: false,
            written: 0,
        };
        Observation {
            facts,
            stdout: Some(text("3")),
            stderr: String::new(),
            printed: Size(1),
            writes: Vec::new(),
            interaction: None,
            disturbance: None,
        }
    }

    fn verdict(case: &Case, observation: &Observation) -> &'static str {
        let terms = Terms {
            limits: Limits::default(),
            out_of_memory: &[],
        };
        let mut check = |answer: &Content, text: &Content| {
            compare_texts(&Default::default(), answer, text).unwrap()
        };
        compare(case, observation, terms, &mut check).verdict.code()
    }

    #[test]
    fn a_status_is_a_crash_only_where_0_is_expected() {
        let table = [
            (0..=0, Exit::Code(0), "AC"),
            (0..=0, Exit::Code(1), "RE"),
            (1..=255, Exit::Code(0), "WA"),
            (1..=255, Exit::Code(2), "AC"),
            (2..=2, Exit::Code(1), "WA"),
            (0..=255, Exit::Signal(11), "RE"),
        ];
        for (statuses, exit, expected) in table {
            let mut case = case();
            case.expected.exit = statuses;
            assert_eq!(
                verdict(&case, &run(exit)),
                expected,
                "{:?} {exit:?}",
                case.expected.exit
            );
        }
    }

    #[test]
    fn standard_error_and_files_count_only_where_they_are_expected() {
        let (mut case, mut run) = (case(), run(Exit::Code(0)));
        run.stderr = "debug".into();
        assert_eq!(verdict(&case, &run), "AC");
        case.expected.stderr = Some(text("oops").into());
        assert_eq!(verdict(&case, &run), "WA");
        run.stderr = "oops\n".into();
        assert_eq!(verdict(&case, &run), "AC");
        case.expected
            .writes
            .push(("total.txt".into(), text("9").into()));
        assert_eq!(verdict(&case, &run), "WA");
        for (written, expected) in [("8", "WA"), ("9", "AC")] {
            run.writes = vec![("total.txt".into(), text(written))];
            assert_eq!(verdict(&case, &run), expected);
        }
    }
}
