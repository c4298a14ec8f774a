//! Checks new inputs, answers them, tries the known solutions on them, and stores them as cases.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::admission::{AdmittedInput, Candidate, admit};
use super::destination::Destination;
use super::input_files::{InputFile, inputs_at};
use super::progress::Observer;
use crate::engine::{Content, Engine, Event, Job, Mode};
use crate::files;
use crate::model::{Error, Finding, Judgement, PathContext, Result, Verdict};
use crate::problem::{KnownSolution, Problem, SavedCase};
use crate::search::{CaseIndex, InputTools};
use crate::workspace::Workspace;

/// The files that a user wants to add to a problem.
pub struct AddRequest<'a> {
    /// An id, an alias or a folder.
    pub problem: &'a str,
    pub paths: &'a [PathBuf],
    /// The case's name. If it is taken, the input is refused.
    pub name: Option<&'a str>,
    /// A file with the answer that the user expects.
    pub answer: Option<&'a Path>,
    pub group: Option<&'a str>,
    pub is_dry_run: bool,
}

/// What became of one input.
pub struct Addition {
    pub origin: PathBuf,
    /// The case that it has become, unless a finding refused it.
    pub case: Option<SavedCase>,
    pub findings: Vec<Finding>,
    pub solutions: Vec<SolutionVerdict>,
}

/// How a known solution did on a new case.
pub struct SolutionVerdict {
    pub name: String,
    /// The verdict that its folder names.
    pub expected: Verdict,
    pub verdict: Verdict,
}

#[derive(Default)]
struct AddOptions<'a> {
    group: Option<&'a str>,
    /// A name that is taken is refused, not changed.
    keeps_names: bool,
    is_dry_run: bool,
}

/// An input that is about to be stored.
struct NewCase {
    /// Its index among the additions.
    addition: usize,
    case: SavedCase,
    content: AdmittedInput,
}

pub fn add_files(
    workspace: &Workspace,
    engine: &Engine,
    request: &AddRequest,
    observer: &dyn Observer,
) -> Result<Vec<Addition>> {
    let mut problem = workspace.problem(request.problem)?;
    if !request.is_dry_run {
        workspace.require_writable(&problem)?;
    }
    let candidates = candidates(engine, request)?;
    if !problem.cases.is_empty() {
        engine.infer_time_limit(&mut problem)?;
    }
    let options = AddOptions {
        group: request.group,
        keeps_names: request.name.is_some(),
        is_dry_run: request.is_dry_run,
    };
    add(
        &InputTools::open(engine, &problem)?,
        candidates,
        &options,
        observer,
    )
}

/// Stores inputs that the judge has found itself.
pub fn add_counterexamples(
    inputs: &InputTools,
    found: Vec<Vec<u8>>,
    group: Option<&str>,
    observer: &dyn Observer,
) -> Result<Vec<Addition>> {
    let candidate = |input: Vec<u8>| Candidate {
        origin: "the counterexample".into(),
        input: input.into(),
        answer: None,
        name: None,
    };
    let options = AddOptions {
        group,
        ..AddOptions::default()
    };
    add(
        inputs,
        found.into_iter().map(candidate).collect(),
        &options,
        observer,
    )
}

fn candidates(engine: &Engine, request: &AddRequest) -> Result<Vec<Candidate>> {
    let mut found = Vec::new();
    for path in request.paths {
        found.extend(inputs_at(engine, path)?);
    }
    // `judge add P cases/*` names the answers too.
    let inputs = found
        .iter()
        .filter(|file| !is_named_as_answer(&file.origin));
    let answers: Vec<PathBuf> = inputs
        .flat_map(|file| answers_beside(&file.origin))
        .collect();
    found.retain(|file| !answers.contains(&file.origin));
    if found.len() > 1 && (request.name.is_some() || request.answer.is_some()) {
        let error = Error::input(format!(
            "--name and --answer are for one input, and there are {}",
            found.len()
        ));
        return Err(error.help("add them one by one"));
    }
    let given_answer = match request.answer {
        Some(path) => inputs_at(engine, path)?.pop().map(|file| file.content),
        None => None,
    };
    let candidate = |InputFile { origin, content }| {
        let on_disk = matches!(content, Content::File(_)).then_some(&origin);
        let answer_beside = on_disk
            .and_then(|path| answers_beside(path).next())
            .map(Content::File);
        let stem = on_disk
            .and_then(|path| path.file_stem())
            .map(|stem| files::name_of(stem.as_ref()));
        Candidate {
            answer: given_answer.clone().or(answer_beside),
            name: request
                .name
                .map(str::to_owned)
                .or(stem.filter(|stem| !files::is_litter(stem))),
            origin,
            input: content,
        }
    };
    Ok(found.into_iter().map(candidate).collect())
}

fn is_named_as_answer(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("out") || extension.eq_ignore_ascii_case("ans")
}

fn answers_beside(input: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = ["out", "ans", "OUT", "ANS"].map(|extension| input.with_extension(extension));
    paths
        .into_iter()
        .filter(move |path| path != input && path.is_file())
}

fn add(
    inputs: &InputTools,
    candidates: Vec<Candidate>,
    options: &AddOptions,
    observer: &dyn Observer,
) -> Result<Vec<Addition>> {
    let (engine, problem) = (inputs.engine, inputs.problem);
    let mut destination = Destination::new(problem, options.group)?;
    let mut known = CaseIndex::of(engine, problem, |_| true)?;
    let mut runner = engine.runner();
    let mut additions = Vec::new();
    let mut new_cases = Vec::new();
    observer.expect(candidates.len());
    for candidate in candidates {
        let mut findings = Vec::new();
        let admitted = admit(
            inputs,
            &mut runner,
            &candidate,
            destination.neighbour(),
            &known,
            &mut findings,
        )?;
        let taken_name = candidate
            .name
            .as_ref()
            .filter(|name| options.keeps_names && !destination.is_free(name));
        let case = match (admitted, taken_name) {
            (None, _) => None,
            (Some(_), Some(name)) => {
                let message = format!("there is a case `{name}` already; choose another --name");
                findings.push(Finding::error(&problem.id, "name-taken", message));
                None
            }
            (Some(content), None) => {
                let case = destination.reserve(candidate.name.as_deref())?;
                known.insert(&content.input, &case.name)?;
                new_cases.push(NewCase {
                    addition: additions.len(),
                    case: case.clone(),
                    content,
                });
                Some(case)
            }
        };
        observer.advance(&candidate.origin.to_string_lossy());
        let findings = findings
            .into_iter()
            .map(|finding| finding.at(&candidate.origin))
            .collect();
        additions.push(Addition {
            origin: candidate.origin,
            case,
            findings,
            solutions: Vec::new(),
        });
    }
    if !new_cases.is_empty() {
        try_solutions(inputs, &new_cases, &mut additions, observer)?;
    }
    if !options.is_dry_run {
        for NewCase { case, content, .. } in &new_cases {
            Destination::store(case, &content.input, content.answer.as_ref())?;
        }
    }
    Ok(additions)
}

fn try_solutions(
    inputs: &InputTools,
    new_cases: &[NewCase],
    additions: &mut [Addition],
    observer: &dyn Observer,
) -> Result<()> {
    let engine = inputs.engine;
    let folder =
        tempfile::tempdir_in(engine.temp_dir()).cannot("create a folder in", engine.temp_dir())?;
    let problem = with_new_cases(inputs.problem, new_cases, folder.path())?;
    let new_indices = inputs.problem.cases.len()..problem.cases.len();
    let mut jobs = Vec::new();
    for solution in &problem.solutions {
        jobs.push(Job {
            cases: Some(new_indices.clone().collect()),
            ..Job::of_solution(&problem, solution)?
        });
    }
    observer.expect(jobs.len());
    let judgements = engine.judge(&jobs, Mode::default(), &mut |event| {
        if let Event::Judged(judgement) = event {
            observer.advance(&judgement.submission);
        }
    });
    for (solution, judgement) in problem.solutions.iter().zip(&judgements) {
        for (new_case, index) in new_cases.iter().zip(new_indices.clone()) {
            additions[new_case.addition].record(&problem, solution, judgement, index);
        }
    }
    Ok(())
}

/// A copy of `problem` that ends in the new cases, whose files are written into `folder`.
fn with_new_cases(problem: &Problem, new_cases: &[NewCase], folder: &Path) -> Result<Problem> {
    let mut problem = problem.clone();
    for NewCase {
        addition,
        case,
        content,
    } in new_cases
    {
        let write = |extension: &str, content: &Content| -> Result<PathBuf> {
            let path = folder.join(format!("{addition}.{extension}"));
            File::create(&path)
                .and_then(|mut file| content.copy_to(&mut file))
                .cannot("write", &path)?;
            Ok(path)
        };
        let answer = content
            .answer
            .as_ref()
            .map(|answer| write("out", answer))
            .transpose()?;
        problem.cases.push(SavedCase {
            input: write("in", &content.input)?,
            answer,
            ..case.clone()
        });
    }
    Ok(problem)
}

impl Addition {
    /// Notes how `solution` did on this case, which has the index `case` in its judgement.
    fn record(
        &mut self,
        problem: &Problem,
        solution: &KnownSolution,
        judgement: &Judgement,
        case: usize,
    ) {
        let result = judgement
            .cases
            .get(case)
            .and_then(|result| Some((result.verdict?, &result.message)));
        let (verdict, message) = result.unwrap_or((judgement.verdict, &judgement.message));
        let why = message.lines().next().unwrap_or_default();
        let name = &solution.name;
        let mut warn = |code, message: String| {
            self.findings
                .push(Finding::warning(&problem.id, code, message).at(&self.origin))
        };
        if verdict == Verdict::JudgeError {
            warn(
                "untried-solution",
                format!("{name} could not be tried: {why}"),
            );
        } else if solution.verdict == Verdict::Accepted && verdict != Verdict::Accepted {
            warn(
                "accepted-disagrees",
                format!("{name} disagrees, with {verdict}: {why}"),
            );
        }
        self.solutions.push(SolutionVerdict {
            name: name.clone(),
            expected: solution.verdict,
            verdict,
        });
    }
}
