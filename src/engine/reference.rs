//! Asks a problem's reference solution what a right program does.
//!
//! Its limits are generous here: whether it keeps the problem's is another question.

use std::collections::BTreeSet;
use std::path::Path;

use super::case::Case;
use super::content::Content;
use super::ending;
use super::executor::Invocation;
use super::measure::Experiment;
use super::observation::Observation;
use super::output_hint;
use super::program::Program;
use super::protocol::{self, Folder};
use super::runner::Runner;
use super::suite;
use super::trial::Trial;
use crate::check::value::Outcome;
use crate::files::{self, name_of};
use crate::language::runtime::crash;
use crate::model::{Error, Limits, Result, Ruling, Size, Time, Verdict};
use crate::problem::case_list::{Data, Expectation, Expectations};
use crate::problem::{CaseKind, InputMode, Problem, Reference, SavedCase};
use crate::sandbox::{Exit, LeftFile};
use crate::solvers;

fn reference_of(problem: &Problem) -> Result<&Reference> {
    problem.reference.as_ref().ok_or_else(|| {
        Error::input(format!(
            "the problem `{}` has no reference solution",
            problem.id
        ))
        .at(&problem.folder)
        .help("put a right program in solutions/accepted/")
    })
}

fn generous(allowed: Limits) -> Limits {
    Limits {
        time: Time(allowed.time.0 * 3).max(Time::secs(10)),
        memory: allowed.memory.max(Size::mib(1024)),
        output: Some(Size::mib(1024)),
    }
}

fn failure(why: &str, source: &Path) -> Error {
    Error::input(format!("the reference failed: {why}")).at(source)
}

/// Its answer to an input.
pub fn answer(runner: &mut Runner, problem: &Problem, input: &Content) -> Result<Content> {
    let source = match reference_of(problem)? {
        Reference::Builtin(name) => return solve(name, input).map(Content::from),
        Reference::Source(source) => source,
    };
    let program = runner
        .builder
        .build_reference(problem, source, CaseKind::Program, None)?;
    let mut case = Case::of_pair(&problem.settings, input.clone(), Content::default());
    if problem.interactor.is_some() {
        // The answer is what the interactor writes for the checker.
        case.expected.stdout = None;
        let trial = runner.try_case(problem, &program, &case, None)?;
        return match trial.result.failed() {
            true => Err(failure(&trial.result.message, source)),
            false => Ok(trial.output),
        };
    }
    let limits = generous(program.allowance(problem).apply(problem.limits));
    if problem.settings.input_mode != InputMode::AtOnce {
        let observation = observe(runner, problem, &program, &case)?;
        return match observation.facts.succeeded() {
            true => Ok(printed_answer(problem, &program, &case, &observation)
                .map_err(|error| error.at(source))?
                .into()),
            false => Err(failure(
                &ending::describe(&observation.facts, limits, &observation.stderr),
                source,
            )),
        };
    }
    let invocation = Invocation {
        args: case.args,
        input: case.stdin,
        limits,
    };
    let run = runner.execute(&program, &invocation)?;
    run.failure()
        .map_or(Ok(run.stdout), |why| Err(failure(&why, source)))
}

/// What it prints, writes and exits with on a case, whatever that case expects.
pub fn record(runner: &mut Runner, problem: &Problem, case: &Case) -> Result<Expectations> {
    let equal = |bytes| Expectation::Equal(Data::Bytes(bytes));
    let source = match reference_of(problem)? {
        Reference::Builtin(name) => {
            let stdout = Some(equal(solve(name, &case.stdin)?));
            return Ok(Expectations {
                stdout,
                ..Expectations::default()
            });
        }
        Reference::Source(source) => source,
    };
    let mut case = Case {
        expected: Case::of_pair(&case.settings, Content::default(), Content::default()).expected,
        ..case.clone()
    };
    // Only the compiler knows whether a call has a value.
    let build_with_value = |has_value, case: &mut Case| {
        case.call
            .iter_mut()
            .for_each(|call| call.has_value = has_value);
        build_for(runner, problem, source, case)
    };
    let refusal = |program: &Program, case: &Case| program.why_unbuilt(&case.call.as_ref()?.case);
    let mut program = build_with_value(true, &mut case)?;
    if refusal(&program, &case).is_some() {
        program = build_with_value(false, &mut case)?;
    }
    if let Some(words) = refusal(&program, &case) {
        return Err(failure(
            &Trial::of_unbuilt(&words, String::new()).result.message,
            source,
        ));
    }
    let case = &case;
    let observation = observe(runner, problem, &program, case)?;
    let Observation { facts, stderr, .. } = &observation;
    let status = match (facts.stop, facts.exit) {
        (None, Exit::Code(0)) if observation.outcome.is_some() => 0,
        (None, Exit::Code(status))
            if case.call.is_none() && crash::uncaught_exception(stderr).is_none() =>
        {
            status
        }
        _ => {
            let limits = generous(program.allowance(problem).apply(case.settings.limits));
            return Err(failure(&ending::describe(facts, limits, stderr), source));
        }
    };
    let given = program.files_with(&case.files, &[]);
    let mut writes = Vec::new();
    for (name, left) in &observation.writes {
        let before = given.iter().find(|(given, _)| given == name);
        let before = before.map(|(_, content)| content.to_vec()).transpose()?;
        // Runtimes keep their own files in the home folder, which this is too.
        let is_litter = name_of(name).split('/').any(files::is_litter);
        match left {
            LeftFile::Regular(bytes) if !is_litter && before.as_ref() != Some(bytes) => {
                writes.push((name_of(name), equal(bytes.clone())));
            }
            _ => {}
        }
    }
    let message = &observation.stderr_head;
    let has_value = case.call.as_ref().is_some_and(|call| call.has_value);
    let outcome = observation
        .outcome
        .as_ref()
        .filter(|outcome| has_value || matches!(outcome, Outcome::Raises(_)));
    let printed =
        printed_answer(problem, &program, case, &observation).map_err(|error| error.at(source))?;
    Ok(Expectations {
        stdout: (outcome.is_none() || !printed.is_empty()).then(|| equal(printed)),
        stderr: (case.call.is_none() && !message.is_empty()).then(|| equal(message.clone())),
        outcome: outcome
            .zip(program.language().grammar())
            .map(|(outcome, grammar)| outcome.written(grammar)),
        writes,
        exit: (status != 0).then_some(status..=status),
    })
}

/// Why it does not pass a case, if it does not.
pub fn objection(runner: &mut Runner, problem: &Problem, case: &Case) -> Result<Option<String>> {
    let source = match reference_of(problem)? {
        Reference::Builtin(name) => {
            return match runner.check(problem, case, &solve(name, &case.stdin)?.into()) {
                Ruling::Failed { message } => Err(Error::machine(message)),
                Ruling::Accepted | Ruling::Scored { .. } => Ok(None),
                Ruling::Wrong { message, .. }
                | Ruling::Layout { message, .. }
                | Ruling::Partial { message, .. } => Ok(Some(message)),
            };
        }
        Reference::Source(source) => source,
    };
    let program = build_for(runner, problem, source, case)?;
    let mut case = case.clone();
    case.settings.limits = generous(case.settings.limits);
    let result = runner.trial(problem, &program, &case).result;
    match result.verdict {
        Some(Verdict::JudgeError) => Err(Error::machine(result.message)),
        _ => Ok(result.failed().then_some(result.message)),
    }
}

/// How it does on the problem's unit tests.
pub struct SuiteTrial<'a> {
    /// The tests that it does not pass, each with the reason.
    pub failures: Vec<(&'a SavedCase, String)>,
    /// The tests that the framework found and the judge did not.
    pub strays: BTreeSet<String>,
}

pub fn try_suite<'a>(runner: &mut Runner, problem: &'a Problem) -> Result<SuiteTrial<'a>> {
    let Reference::Source(source) = reference_of(problem)? else {
        return Err(
            Error::input("a built-in solver cannot be given unit tests").at(&problem.folder)
        );
    };
    let program = runner
        .builder
        .build_reference(problem, source, CaseKind::Test, None)?;
    let cases: Vec<&SavedCase> = problem
        .cases
        .iter()
        .filter(|case| case.kind() == CaseKind::Test)
        .collect();
    let results = suite::run_tests(runner, problem, &program, &cases, generous)?;
    let failed = cases
        .into_iter()
        .zip(results.trials)
        .filter(|(_, trial)| trial.result.failed());
    Ok(SuiteTrial {
        failures: failed
            .map(|(case, trial)| (case, trial.result.message))
            .collect(),
        strays: results.strays,
    })
}

fn build_for(runner: &Runner, problem: &Problem, source: &Path, case: &Case) -> Result<Program> {
    let kind = if case.call.is_some() {
        CaseKind::Call
    } else {
        CaseKind::Program
    };
    runner
        .builder
        .build_reference(problem, source, kind, case.call.as_ref())
}

fn solve(solver: &str, input: &Content) -> Result<Vec<u8>> {
    (solvers::find(solver)?.solve)(&input.to_vec()?)
}

fn observe(
    runner: &mut Runner,
    problem: &Problem,
    program: &Program,
    case: &Case,
) -> Result<Observation> {
    let given = program.files_with(&case.files, &[]);
    let experiment = Experiment {
        protocol: &*protocol::of(problem, runner.builder)?,
        program,
        case,
        folder: Folder {
            given: &given,
            shows_all: true,
        },
        limits: generous(program.allowance(problem).apply(case.settings.limits)),
    };
    let mut observation = experiment.measure(&mut runner.executor)?.observation;
    if observation.facts.stop.is_none() {
        runner.find_asks(experiment, &mut observation)?;
    }
    if case.settings.input_mode == InputMode::Prompted
        && let Some(by_word) = runner.dialogue_by_word(experiment, &observation)?
    {
        observation.dialogue = Some(by_word);
    }
    Ok(observation)
}

/// Its output, less its prompts where those are ignored. A prompt in a recorded answer would fail
/// every right program, so there is no answer in doubt.
fn printed_answer(
    problem: &Problem,
    program: &Program,
    case: &Case,
    observation: &Observation,
) -> Result<Vec<u8>> {
    let ignores_prompts = case.settings.input_mode == InputMode::Prompted;
    let Some(dialogue) = observation.dialogue.as_ref().filter(|_| ignores_prompts) else {
        return observation.stdout.clone().unwrap_or_default().to_vec();
    };
    let words = problem.answer_words();
    let answer = dialogue.answer(words).map_err(|line| {
        let line = String::from_utf8_lossy(line.trim_ascii());
        Error::input(format!(
            "the reference prints `{line:.60}` before a read, which may be a prompt or an answer"
        ))
        .help("if it is a prompt, remove it; if not, write one case's answer with it by hand")
    })?;
    if dialogue.has_opening() && words.lack_part_of(&answer) && output_hint::reads_ahead(program) {
        let why = "a scanf format of the reference ends in white space, which hides its prompts";
        return Err(Error::input(why).help("remove that white space, or the reference's prompts"));
    }
    Ok(answer)
}
