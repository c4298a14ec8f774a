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
        stderr_head: Vec::new(),
        outcome: None,
        has_read_input: true,
        dialogue: None,
        interaction: None,
        disturbance: None,
    }
}

fn verdict(case: &Case, observation: &Observation) -> &'static str {
    let terms = Terms {
        limits: Limits::default(),
        out_of_memory: &[],
        grammar: None,
        answer_words: None,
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
    run.stderr_head = "debug".into();
    assert_eq!(verdict(&case, &run), "AC");
    case.expected.stderr = Some(ExpectedText::Answer(text("oops").into()));
    assert_eq!(verdict(&case, &run), "WA");
    run.stderr_head = "oops\n".into();
    assert_eq!(verdict(&case, &run), "AC");
    case.expected
        .writes
        .push(("total.txt".into(), ExpectedText::Answer(text("9").into())));
    assert_eq!(verdict(&case, &run), "WA");
    for (written, expected) in [("8", "WA"), ("9", "AC")] {
        run.writes = vec![("total.txt".into(), LeftFile::Regular(written.into()))];
        assert_eq!(verdict(&case, &run), expected);
    }
}
