//! Checks new inputs, answers them, tries the known solutions on them, and stores them as cases.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::add_listed::ListAdder;
use super::addition::{Addition, try_solutions};
use super::admission::{AdmittedInput, Candidate, admit};
use super::destination::Destination;
use super::input_files::{InputFile, inputs_at};
use super::progress::Observer;
use crate::engine::{Content, Engine};
use crate::files::{self, paths};
use crate::model::{Error, Finding, PathContext, Result};
use crate::problem::case_list::{Data, Expectation, LARGEST_FILE, ListPlace, ListedCase};
use crate::problem::generated::{self, GeneratedCase, InputRecipe};
use crate::problem::{CaseContent, FilePair, SavedCase};
use crate::search::{self, CaseIndex, InputTools};
use crate::workspace::Workspace;

/// The files that a user wants to add to a problem.
pub struct AddRequest<'a> {
    /// An id, an alias or a folder.
    pub problem: &'a str,
    /// Inputs, folders of them, or lists of cases. Without any, the problem's listed cases that
    /// expect nothing are answered, or else `fallback` is asked.
    pub paths: &'a [PathBuf],
    pub fallback: &'a dyn Fn() -> Result<Vec<PathBuf>>,
    /// The program's arguments, for one new case in a list.
    pub args: &'a [String],
    /// The files that this case gives the program.
    pub files: &'a [PathBuf],
    /// The case's name. If it is taken, the input is refused.
    pub name: Option<&'a str>,
    /// A file with the answer that the user expects.
    pub answer: Option<&'a Path>,
    pub group: Option<&'a str>,
    pub is_dry_run: bool,
}

/// How inputs become cases.
#[derive(Default)]
pub(super) struct AddOptions<'a> {
    pub group: Option<&'a str>,
    /// A name that is taken is refused, not changed.
    pub keeps_names: bool,
    pub is_dry_run: bool,
}

/// An input that is about to be stored.
struct NewCase {
    /// Its index among the additions.
    addition: usize,
    case: SavedCase,
    content: AdmittedInput,
    /// It is stored in place of the files.
    recipe: Option<InputRecipe>,
}

pub fn add_files(
    workspace: &Workspace,
    engine: &Engine,
    request: &AddRequest,
    observer: &dyn Observer,
) -> Result<Vec<Addition>> {
    let mut problem = workspace.draft(request.problem)?;
    if !request.is_dry_run {
        workspace.require_writable(&problem)?;
    }
    if !problem.cases.is_empty() {
        search::prepare(engine, &mut problem)?;
    }
    let inputs = InputTools::open(engine, &problem)?;
    let adder = ListAdder {
        inputs: &inputs,
        group: request.group,
        is_dry_run: request.is_dry_run,
        observer,
    };
    let is_list = |path: &PathBuf| {
        path.extension()
            .is_some_and(|extension| extension == "toml")
    };
    let paths = match request.paths {
        _ if !request.args.is_empty() || !request.files.is_empty() => {
            return adder.add_one(request.name, listed_case(engine, request)?);
        }
        [] if adder.has_unanswered() => return adder.answer_all(),
        [] => (request.fallback)()?,
        [list] if is_list(list) => return adder.add_list(list),
        paths => paths.to_vec(),
    };
    let candidates = candidates(engine, request, &paths)?;
    let options = AddOptions {
        group: request.group,
        keeps_names: request.name.is_some(),
        is_dry_run: request.is_dry_run,
    };
    add(&inputs, candidates, &options, observer)
}

/// The case that the request's arguments, files, input and answer make.
fn listed_case(engine: &Engine, request: &AddRequest) -> Result<ListedCase> {
    let content = |path: &Path| match &inputs_at(engine, path)?[..] {
        [file] => Ok(Data::Bytes(file.content.to_vec()?)),
        _ => Err(Error::input("a case with arguments or files has one input").at(path)),
    };
    let mut case = ListedCase {
        args: request.args.to_vec(),
        ..ListedCase::default()
    };
    match request.paths {
        [] => {}
        [path] => case.stdin = content(path)?,
        _ => {
            let error = Error::input("a case with arguments or files has one input");
            return Err(error.help("give the program a file with --file"));
        }
    }
    case.expects.stdout = request
        .answer
        .map(content)
        .transpose()?
        .map(Expectation::Equal);
    for path in request.files {
        // An argument may name the file by the very path that was typed here.
        let typed = files::name_of(path);
        let name = paths::inside(&typed).filter(|_| request.args.contains(&typed));
        let name = name.unwrap_or_else(|| paths::base_name(&typed).to_owned());
        if case.files.iter().any(|(other, _)| *other == name) {
            return Err(Error::input(format!("two files would both be called {name}")).at(path));
        }
        case.files
            .push((name, Data::Bytes(files::read_bytes(path, LARGEST_FILE)?)));
    }
    Ok(case)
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
        recipe: None,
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

fn candidates(engine: &Engine, request: &AddRequest, paths: &[PathBuf]) -> Result<Vec<Candidate>> {
    let mut found = Vec::new();
    for path in paths {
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
            recipe: None,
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

pub(super) fn add(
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
            &destination,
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
                    recipe: candidate.recipe,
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
    let temp = engine.temp_dir();
    let folder = tempfile::tempdir_in(temp).cannot("create a folder in", temp)?;
    let copies = new_cases
        .iter()
        .map(|new_case| new_case.copy_in(folder.path()));
    let admitted = additions
        .iter_mut()
        .filter(|addition| addition.case.is_some());
    let tried = copies
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .zip(admitted);
    try_solutions(engine, problem, tried.collect(), observer)?;
    let mut commands = Vec::new();
    for new_case in new_cases.iter().filter(|_| !options.is_dry_run) {
        let content = &new_case.content;
        if let Some(recipe) = &new_case.recipe {
            commands.push(new_case.as_command(inputs, &destination, recipe)?);
        } else if let Some(pair) = new_case.case.pair() {
            Destination::store(pair, &content.input, content.answer.as_ref())?;
        }
    }
    generated::record(&commands)?;
    Ok(additions)
}

impl NewCase {
    /// Makes the case a second time. It can be kept as a command only if it comes out the same.
    fn as_command(
        &self,
        inputs: &InputTools,
        destination: &Destination,
        recipe: &InputRecipe,
    ) -> Result<GeneratedCase> {
        let mut case = GeneratedCase {
            name: self.case.name.clone(),
            recipe: recipe.clone(),
            checksums: None,
            place: ListPlace {
                file: destination.list().with_file_name(generated::FILE_NAME),
                ..ListPlace::default()
            },
        };
        let engine = inputs.engine;
        let made = search::generated::make(engine, inputs.problem, &mut engine.runner(), &case)?;
        let hash = |content: &Content| content.to_vec().map(|bytes| blake3::hash(&bytes));
        let culprit = if hash(&self.content.input)? != made.checksums.input {
            "generator"
        } else if self.content.answer.as_ref().map(hash).transpose()? != made.checksums.answer {
            "reference"
        } else {
            case.checksums = Some(made.checksums);
            return Ok(case);
        };
        let error = Error::input(format!(
            "two runs of the {culprit} gave different results, so the case cannot be made on demand"
        ));
        Err(error
            .help("take all randomness from the seed, or store files by leaving out --on-demand"))
    }

    /// The case, with its files written into `folder`.
    fn copy_in(&self, folder: &Path) -> Result<SavedCase> {
        let write = |extension: &str, content: &Content| -> Result<PathBuf> {
            let path = folder.join(format!("{}.{extension}", self.addition));
            File::create(&path)
                .and_then(|mut file| content.copy_to(&mut file))
                .cannot("write", &path)?;
            Ok(path)
        };
        let answer = self
            .content
            .answer
            .as_ref()
            .map(|answer| write("out", answer));
        let pair = FilePair {
            input: write("in", &self.content.input)?,
            answer: answer.transpose()?,
        };
        Ok(SavedCase {
            content: CaseContent::Pair(pair),
            ..self.case.clone()
        })
    }
}
