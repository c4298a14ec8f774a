//! From a submission's files to a program: read, repair, and compile or find in the cache.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::aids::QuickStart;
use super::clues::{self, Clues};
use super::compile::Record;
use super::program::{Parts, Program};
use super::tools::{Tools, unusable};
use super::{Engine, locked};
use crate::files::{self, is_litter, name_of};
use crate::language::{Form, Language, Origin, SourceFile, Sources, Submission, clean_source};
use crate::model::{Error, Hint, PathContext, Result, Size};
use crate::problem::{Problem, Tool};
use crate::store::{CacheEntry, CacheKind, Key};

const MOST_SOURCES: usize = 500;
const LARGEST_SOURCES: Size = Size::mib(16);
const LARGEST_EXECUTABLE: Size = Size::mib(256);

/// Why there is no program.
#[derive(Clone, Debug)]
pub enum Failure {
    /// The submission's fault, in the compiler's words: `CE`.
    Rejected(String),
    /// Anyone else's: `JE`.
    Broken(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Broken(error)
    }
}

/// What is known of a submission, whether or not it builds.
#[derive(Clone, Debug, Default)]
pub struct About {
    pub language: Option<String>,
    pub toolchain: Option<String>,
    pub source_hash: Option<String>,
    pub notes: Vec<String>,
    pub hints: Vec<Hint>,
}

/// A build that is ready to be made, or to be found by its key.
pub(super) struct Plan {
    pub key: Key,
    pub tools: Arc<Tools>,
    pub sources: Sources,
    allow_read: Vec<PathBuf>,
    /// An executable with companions runs where it lies, as it may look for them beside itself.
    in_place: Option<PathBuf>,
}

type Contents<'a> = Vec<(&'a Path, Vec<u8>)>;

fn read_submitted<'a>(submission: &'a Submission, form: &Form) -> Result<Contents<'a>, Failure> {
    let is_taken = |path: &&PathBuf| submission.files.len() == 1 || matches!(form, Form::Source(it) if it.takes(path));
    let paths: Vec<_> = submission.files.iter().filter(is_taken).collect();
    let limit = if matches!(form, Form::Executable) { LARGEST_EXECUTABLE } else { LARGEST_SOURCES };
    let size: u64 = paths.iter().filter_map(|path| submission.root.join(path).metadata().ok()).map(|it| it.len()).sum();
    if paths.len() > MOST_SOURCES || size > limit.0 {
        return Err(Failure::Rejected(format!("a program may have up to {MOST_SOURCES} files, and {limit} in all")));
    }
    paths.into_iter().map(|path| Ok((&**path, files::read_bytes(&submission.root.join(path), limit)?))).collect()
}

fn hash(contents: &Contents) -> String {
    let mut hashes: Vec<_> = contents.iter().map(|(_, bytes)| blake3::hash(bytes).to_hex().to_string()).collect();
    hashes.sort();
    if hashes.len() == 1 { hashes.remove(0) } else { blake3::hash(hashes.concat().as_bytes()).to_hex().to_string() }
}

/// A problem's own files: each one's name in a build, and its path.
type Provided = Vec<(PathBuf, PathBuf)>;

fn provided_files(folder: &Path) -> Result<Provided> {
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().min_depth(1).into_iter();
    let mut found = Vec::new();
    for entry in walk.filter_entry(|entry| !is_litter(&entry.file_name().to_string_lossy())) {
        let entry = entry.cannot("read", folder)?;
        if let (true, Ok(name)) = (entry.file_type().is_file(), entry.path().strip_prefix(folder)) {
            found.push((name.to_owned(), entry.path().to_owned()));
        }
    }
    Ok(found)
}

impl Engine {
    pub fn build(&self, problem: &Problem, submission: &Submission) -> Result<Program, Failure> {
        let mut about = About::default();
        let plan = self.plan(problem, submission, &mut about)?;
        self.expect_repeats(&plan.tools);
        self.realize(plan, true, &mut about)
    }

    /// Builds a problem's checker, interactor, validator or generator, once. Any failure is an error.
    pub fn build_tool(&self, tool: &Tool) -> Result<Program> {
        self.own_programs.get(tool.clone(), || {
            let name = |header: &PathBuf| PathBuf::from(header.file_name().unwrap_or_default());
            let headers: Vec<_> = tool.headers.iter().map(|header| (name(header), header.clone())).collect();
            let mut about = About::default();
            let plan = if tool.has_scripts() {
                self.plan_scripted(&tool.source, headers)
            } else {
                let mut submission = Submission::at(&tool.source)?;
                submission.files.retain(|file| !headers.iter().any(|(name, _)| name == file));
                self.plan_with(&submission, &|_| Ok(headers.clone()), &mut about)
            };
            plan.and_then(|plan| self.realize(plan, true, &mut about)).map_err(|failure| failure.of(&tool.source))
        })
    }

    fn plan_scripted(&self, folder: &Path, headers: Provided) -> Result<Plan, Failure> {
        let mut sources = Sources { files: Vec::new(), compiled: Vec::new(), main: None, notes: Vec::new() };
        for (name, path) in provided_files(folder)?.into_iter().chain(headers) {
            let (name, bytes) = (name_of(&name), files::read_bytes(&path, LARGEST_EXECUTABLE)?);
            let is_script = matches!(&*name, "build" | "run") && !bytes.starts_with(b"\x7fELF");
            let bytes = if is_script { clean_source(&bytes).0.into() } else { bytes };
            sources.files.push(SourceFile { name, bytes, origin: Origin::Submitted });
        }
        let build = sources.files.iter().find(|file| file.name == "build").map(SourceFile::text);
        Ok(Plan::new(self.tools(&Language::scripted(build))?, sources))
    }

    /// The hash that a judgement of these files would record.
    pub fn source_hash(&self, submission: &Submission) -> Option<String> {
        read_submitted(submission, &submission.form(&self.languages).ok()?).ok().map(|contents| hash(&contents))
    }

    pub(super) fn plan(&self, problem: &Problem, submission: &Submission, about: &mut About) -> Result<Plan, Failure> {
        let provided = |language: &Language| problem.provided_for(&language.id).map_or(Ok(Vec::new()), provided_files);
        // A header alone is in whichever language the problem has a driver for.
        let is_header = |language: &&Language| submission.files.iter().all(|file| language.is_header(file));
        let has_driver = |language: &&Language| {
            provided(language).is_ok_and(|files| files.iter().any(|(name, _)| language.is_source(name)))
        };
        let plan = match self.languages.iter().filter(is_header).filter(has_driver).last() {
            Some(language) if submission.language.is_none() => self.plan_with(
                &Submission { language: Some(language.id.clone()), ..submission.clone() },
                &provided,
                about,
            ),
            _ => self.plan_with(submission, &provided, about),
        }?;
        let (language, files) = (&plan.tools.language, &plan.sources.files);
        let size: usize =
            files.iter().filter(|file| file.origin == Origin::Submitted).map(|file| file.bytes.len()).sum();
        match (&problem.languages, problem.code_limit) {
            (Some(allowed), _) if !allowed.contains(&language.id) => {
                Err(Failure::Rejected(format!("this problem takes {}, not {}", allowed.join(", "), language.id)))
            }
            (_, Some(limit)) if size as u64 > limit.0 && language.id != "executable" => {
                Err(Failure::Rejected(format!("this problem takes at most {limit} of code")))
            }
            _ => Ok(plan),
        }
    }

    fn plan_with(
        &self,
        submission: &Submission,
        provided: &dyn Fn(&Language) -> Result<Provided>,
        about: &mut About,
    ) -> Result<Plan, Failure> {
        let form = submission.form(&self.languages)?;
        let improvised;
        let language = match &form {
            Form::Source(language) => *language,
            Form::Script(_) | Form::Executable => {
                improvised = Language::improvised(if let Form::Script(line) = &form { Some(line) } else { None });
                &improvised
            }
        };
        about.language = Some(language.id.clone());
        let mut contents = read_submitted(submission, &form)?;
        about.source_hash = Some(hash(&contents));
        let tools = self.tools(language)?;
        about.toolchain = tools.version.clone();

        let allow_read = submission
            .allow_read
            .iter()
            .map(|path| path.metadata().and(std::path::absolute(path)).cannot("read", path));
        let allow_read: Vec<PathBuf> = allow_read.collect::<Result<_>>()?;
        let mut in_place = None;
        let sources = if let Form::Source(_) = form {
            let provided = provided(language)?;
            let read = provided.iter().map(|(name, path)| Ok((&**name, files::read_bytes(path, LARGEST_SOURCES)?)));
            let provided: Contents = read.collect::<Result<_>>()?;
            Sources::prepare(language, &contents, submission.entry.as_deref(), &provided).map_err(Failure::Rejected)?
        } else {
            let (path, bytes) = contents.remove(0);
            let whole_path = submission.root.join(path);
            in_place = whole_path.canonicalize().ok().filter(|_| !allow_read.is_empty());
            as_it_is(path, bytes, matches!(form, Form::Script(_)))
        };
        about.notes.clone_from(&sources.notes);
        Ok(Plan { allow_read, in_place, ..Plan::new(tools, sources) })
    }

    pub(super) fn is_built(&self, plan: &Plan) -> bool {
        self.host.store.find::<Record>(CacheKind::Builds, plan.key).is_some()
    }

    /// Finds or makes the build. If it is not `to_run`, only its record is needed and its files go unchecked.
    pub(super) fn realize(&self, plan: Plan, to_run: bool, about: &mut About) -> Result<Program, Failure> {
        let found = || {
            self.host
                .store
                .find(CacheKind::Builds, plan.key)
                .filter(|kept: &CacheEntry<Record>| !to_run || kept.is_whole())
        };
        let kept = found().map_or_else(
            || {
                let turn = self.compiling.get(plan.key, Arc::default);
                let _turn = locked(&turn);
                found().map_or_else(|| self.compile(&plan), Ok)
            },
            Ok,
        )?;
        match &kept.record {
            Record::Rejected { message } => {
                about.hints.extend(clues::compile_hints(message));
                Err(Failure::Rejected(message.clone()))
            }
            Record::Built { note, .. } => {
                about.notes.extend(note.clone());
                let quick_start = to_run.then(|| self.quick_start(&plan.tools, &plan.sources, &kept.record)).flatten();
                Ok(plan.into_program(kept, quick_start))
            }
        }
    }

    pub(super) fn build_self_test(
        &self,
        tools: &Arc<Tools>,
        sources: &Sources,
        with_optional: bool,
    ) -> Result<Program> {
        let key = Key::of([b"self-test", tools.key.as_ref(), &[with_optional.into()]]);
        let plan = Plan { key, tools: tools.clone(), sources: sources.clone(), allow_read: Vec::new(), in_place: None };
        match self.compile_plainly(&plan, with_optional) {
            Ok(kept) => Ok(plan.into_program(kept, None)),
            Err(Failure::Broken(error)) => Err(error),
            Err(Failure::Rejected(words)) => Err(unusable(&tools.language, words.lines().next().unwrap_or_default())),
        }
    }
}

fn as_it_is(path: &Path, bytes: Vec<u8>, is_script: bool) -> Sources {
    // A script can carry binary data after its text.
    let (bytes, notes) = match is_script && (!bytes.contains(&0) || !bytes.starts_with(b"#!")) {
        true => Some(clean_source(&bytes)).map(|(text, notes)| (text.into(), notes)).unwrap_or_default(),
        false => (bytes, Vec::new()),
    };
    let name = name_of(Path::new(path.file_name().unwrap_or_default()));
    let (main, notes) = (Some(name.clone()), notes);
    Sources { files: vec![SourceFile { name, bytes, origin: Origin::Submitted }], compiled: Vec::new(), main, notes }
}

impl Plan {
    fn new(tools: Arc<Tools>, sources: Sources) -> Self {
        let layout = format!("{:?} {:?}", sources.compiled, sources.main);
        let files = sources.files.iter().flat_map(|file| [file.name.as_bytes(), &file.bytes]);
        let key = Key::of([tools.key.as_ref(), layout.as_bytes()].into_iter().chain(files));
        Self { key, tools, sources, allow_read: Vec::new(), in_place: None }
    }

    /// Whether nothing but its key decides what the program does.
    pub fn is_self_contained(&self) -> bool {
        self.allow_read.is_empty()
    }

    fn into_program(self, kept: CacheEntry<Record>, quick_start: Option<QuickStart>) -> Program {
        let class = if let Record::Built { class, .. } = kept.record { class } else { String::new() };
        let aid_folder = quick_start.as_ref().map(|aid| aid.folder.clone());
        let mut parts = Parts {
            key: self.key,
            clues: Clues::of(&self.sources),
            tools: self.tools,
            read: self.allow_read.into_iter().chain([kept.folder.clone()]).chain(aid_folder).collect(),
            quick_start,
            starts_plainly: false.into(),
            folder: kept.folder,
            main: self.sources.main.unwrap_or_default(),
            class,
        };
        if let Some(path) = self.in_place
            && let (Some(folder), Some(name)) = (path.parent(), path.file_name().and_then(|name| name.to_str()))
        {
            (parts.folder, parts.main) = (folder.to_owned(), name.to_owned());
            parts.read.push(path);
        }
        Program(parts.into())
    }
}

impl Failure {
    /// As the error of a program that belongs to a problem.
    pub fn of(self, source: &Path) -> Error {
        match self {
            Self::Rejected(words) => Error::input(format!("it does not compile:\n{words}")).at(source),
            Self::Broken(error) => error,
        }
    }
}
