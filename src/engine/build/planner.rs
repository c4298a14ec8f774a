//! Makes the recipe for a submission, or for one of a problem's own programs.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::recipe::{BuildInfo, Recipe};
use crate::engine::toolchains::Toolchains;
use crate::files::{self, RealPath, name_of, paths};
use crate::language::harness::{self, Framework, Harness, RUNNER_OBJECT};
use crate::language::own_build::{self, OwnBuild};
use crate::language::{
    BuildFailure, CaseNames, Form, HandedIn, Language, Languages, Origin, Preparation,
    ProvidedFile, SourceFile, Sources, Submission, clean_source, provided_files,
};
use crate::model::text::Region;
use crate::model::{PathContext, Result, Size};
use crate::problem::{Problem, Tool};

const LARGEST_TOOL_FILE: Size = Size::mib(256);

/// Tells a program's language, finds its toolchain, and has its sources prepared.
pub struct Planner {
    pub languages: Languages,
    pub toolchains: Toolchains,
}

/// What a problem adds to a build.
#[derive(Clone, Copy)]
struct Additions<'a> {
    provided: &'a dyn Fn(&Language) -> Result<Vec<ProvidedFile>>,
    region: &'a dyn Fn() -> Option<Region>,
    /// With the reference's sources, which show what a student has to define.
    harness: Option<(&'a Harness, &'a [SourceFile])>,
    case_names: &'a CaseNames,
}

impl Planner {
    /// Fills in `info` as far as it gets, so that a failure can be reported with its language.
    pub fn for_submission(
        &self,
        problem: &Problem,
        submission: &Submission,
        info: &mut BuildInfo,
    ) -> Result<Recipe, BuildFailure> {
        let provided = |language: &Language| problem.provided.for_language(&language.id);
        let additions = Additions {
            provided: &provided,
            region: &|| problem.region_of_sources(),
            harness: None,
            case_names: &case_names(problem),
        };
        if let Some(build) = &problem.build {
            return self.for_own_build(build, submission, additions, info);
        }
        let form = match self.language_of_driver(submission, additions) {
            Some(language) => Form::Source(language),
            None => submission.form(&self.languages)?,
        };
        let recipe = self.recipe(submission, &form, additions, info)?;
        let id = &recipe.language().id;
        let size: usize = recipe
            .sources
            .submitted()
            .map(|file| file.bytes().len())
            .sum();
        match (&problem.languages, problem.code_limit) {
            (Some(allowed), _) if !allowed.contains(id) => Err(BuildFailure::Rejected(format!(
                "this problem takes {}, not {id}",
                allowed.join(", ")
            ))),
            (_, Some(limit)) if size as u64 > limit.0 && !matches!(form, Form::Executable) => Err(
                BuildFailure::Rejected(format!("this problem takes at most {limit} of code")),
            ),
            _ => Ok(recipe),
        }
    }

    /// The same for a submission whose functions a `harness` calls. `build_runner` gives the object
    /// file of a framework's runner.
    pub fn for_harness(
        &self,
        problem: &Problem,
        submission: &Submission,
        mut harness: Harness,
        build_runner: &dyn Fn(Framework, Recipe) -> Result<PathBuf>,
        info: &mut BuildInfo,
    ) -> Result<Recipe, BuildFailure> {
        let language = self.language_in_harness(problem, submission, &harness)?;
        info.language = Some(language.id.clone());
        let mut provided = problem.provided.for_language(&language.id)?;
        if let Harness::Suite(suite) = &mut harness {
            let names: Vec<&str> = provided
                .iter()
                .map(|file| paths::base_name(&file.name))
                .collect();
            if suite.framework == Framework::Junit {
                suite.jars = Framework::junit_jars(&suite.junit_versions(), &names, language)?;
            }
            if let Some(sources) = harness::runner_sources(suite, &provided)? {
                let path = build_runner(
                    suite.framework,
                    Recipe::new(self.toolchains.find(language)?, sources),
                )?;
                provided.push(ProvidedFile {
                    name: RUNNER_OBJECT.into(),
                    path,
                });
            }
        }
        let read = |path: &PathBuf| {
            let bytes = files::read_bytes(path, LARGEST_TOOL_FILE).ok()?;
            Some(SourceFile::decoded(
                name_of(path),
                bytes,
                Origin::Submitted,
                Some(language),
                &|| None,
            ))
        };
        let reference: Vec<SourceFile> = problem
            .reference_sources()
            .iter()
            .filter(|path| language.takes(path))
            .filter_map(read)
            .collect();
        let additions = Additions {
            provided: &|_| Ok(provided.clone()),
            region: &|| problem.region_of_sources(),
            harness: Some((&harness, &reference)),
            case_names: &case_names(problem),
        };
        self.recipe(submission, &Form::Source(language), additions, info)
    }

    /// A suite has one language. Calls may suit several, of which the reference's is the likeliest.
    fn language_in_harness(
        &self,
        problem: &Problem,
        submission: &Submission,
        harness: &Harness,
    ) -> Result<&Language, BuildFailure> {
        let holds =
            |language: &Language| submission.files.iter().any(|file| language.is_source(file));
        let chosen = submission
            .language
            .as_ref()
            .map(|name| self.languages.named(name))
            .transpose()?;
        if let Harness::Suite(suite) = harness {
            let own = self.languages.named(suite.framework.language())?;
            let language = chosen
                .filter(|chosen| chosen.grammar() == own.grammar())
                .unwrap_or(own);
            return match submission.files.iter().any(|file| language.takes(file)) {
                true => Ok(language),
                false => Err(BuildFailure::Rejected(format!(
                    "this problem's tests are for {}, and no such source was handed in",
                    own.name
                ))),
            };
        }
        let has_source = self.languages.iter().any(holds);
        let of_reference = problem
            .reference_sources()
            .into_iter()
            .find_map(|file| self.languages.of_file(&file));
        let fits = |language: &&Language| {
            holds(language)
                || (!has_source && submission.files.iter().any(|file| language.is_header(file)))
        };
        if let Some(language) = chosen.or(of_reference.filter(fits)) {
            return Ok(language);
        }
        match submission.form(&self.languages)? {
            Form::Source(language) => Ok(language),
            _ => Err(BuildFailure::Rejected(
                "this problem calls functions, so it needs their source".into(),
            )),
        }
    }

    pub fn for_tool(&self, tool: &Tool) -> Result<Recipe, BuildFailure> {
        let beside_sources = |path: &PathBuf| ProvidedFile {
            name: name_of(Path::new(path.file_name().unwrap_or_default())),
            path: path.clone(),
        };
        let headers: Vec<ProvidedFile> = tool.headers.iter().map(beside_sources).collect();
        if tool.has_scripts() {
            return self.for_scripts(&tool.source, headers);
        }
        let mut submission = Submission::at(&tool.source)?;
        submission
            .files
            .retain(|file| !headers.iter().any(|header| header.name == name_of(file)));
        let additions = Additions {
            provided: &|_| Ok(headers.clone()),
            region: &|| None,
            harness: None,
            case_names: &CaseNames::default(),
        };
        self.recipe(
            &submission,
            &submission.form(&self.languages)?,
            additions,
            &mut BuildInfo::default(),
        )
    }

    /// The hash that a judgement of these files would record.
    pub fn source_hash(&self, submission: &Submission) -> Option<String> {
        let form = submission.form(&self.languages).ok()?;
        Some(HandedIn::read(submission, &language_of(&form)).ok()?.hash())
    }

    fn for_own_build(
        &self,
        build: &OwnBuild,
        submission: &Submission,
        additions: Additions,
        info: &mut BuildInfo,
    ) -> Result<Recipe, BuildFailure> {
        let base = &*self.language_of_project(submission, additions)?;
        info.language = Some(base.id.clone());
        info.source_hash = self.source_hash(submission);
        let preparation = Preparation {
            language: base,
            provided: &(additions.provided)(base)?,
            hint: additions.region,
        };
        let mut sources = own_build::sources(build, &preparation, submission)?;
        additions.case_names.withhold_from(&mut sources);
        info.notes.clone_from(&sources.notes);
        let installed_base = self.toolchains.find(base)?;
        info.toolchain.clone_from(&installed_base.version);
        let installed =
            self.toolchains
                .find(&build.language(base, &sources, &self.languages)?)?;
        Ok(Recipe {
            base: Some(installed_base),
            ..Recipe::new(installed, sources)
        })
    }

    /// The compiled language that most files are in. A project may have scripts beside those.
    fn language_of_project(
        &self,
        submission: &Submission,
        additions: Additions,
    ) -> Result<Cow<'_, Language>> {
        if let Some(name) = &submission.language {
            return self.languages.named(name).map(Cow::Borrowed);
        }
        let count = |language: &Language| {
            submission
                .files
                .iter()
                .filter(|it| language.is_source(it))
                .count()
        };
        let used = self.languages.iter().filter(|language| count(language) > 0);
        let commonest =
            used.min_by_key(|language| (language.compile.is_empty(), Reverse(count(language))));
        let language = commonest.or_else(|| self.language_of_driver(submission, additions));
        Ok(language.map_or_else(|| Cow::Owned(Language::improvised(None)), Cow::Borrowed))
    }

    /// Headers alone are in whichever language the problem has a driver for.
    fn language_of_driver(
        &self,
        submission: &Submission,
        additions: Additions,
    ) -> Option<&Language> {
        let has_source = submission
            .files
            .iter()
            .any(|file| self.languages.of_file(file).is_some());
        if has_source || submission.language.is_some() {
            return None;
        }
        let headers = || {
            submission
                .files
                .iter()
                .filter(|file| self.languages.is_header(file))
        };
        let takes_all = |language: &&Language| {
            headers().count() > 0 && headers().all(|file| language.is_header(file))
        };
        let has_driver = |language: &&Language| {
            let provided = (additions.provided)(language).unwrap_or_default();
            provided
                .iter()
                .any(|file| language.is_source(file.name.as_ref()))
        };
        self.languages
            .iter()
            .filter(takes_all)
            .filter(has_driver)
            .last()
    }

    fn recipe(
        &self,
        submission: &Submission,
        form: &Form,
        additions: Additions,
        info: &mut BuildInfo,
    ) -> Result<Recipe, BuildFailure> {
        let language = &*language_of(form);
        info.language = Some(language.id.clone());
        let handed_in = HandedIn::read(submission, language)?;
        info.source_hash = Some(handed_in.hash());
        let installed = self.toolchains.find(language)?;
        info.toolchain.clone_from(&installed.version);

        let absolute = |path: &PathBuf| {
            path.metadata()
                .and(std::path::absolute(path))
                .cannot("read", path)
        };
        let allow_read: Vec<PathBuf> = submission
            .allow_read
            .iter()
            .map(absolute)
            .collect::<Result<_>>()?;
        let is_source = matches!(form, Form::Source(_));
        let provided = if is_source {
            (additions.provided)(language)?
        } else {
            Vec::new()
        };
        let mut sources = Preparation {
            language,
            provided: &provided,
            hint: additions.region,
        }
        .of_submission(handed_in, additions.harness.map(|(harness, _)| harness))?;
        if let Some((harness, reference)) = additions.harness {
            harness.mark_absences(&mut sources, reference);
        }
        additions.case_names.withhold_from(&mut sources);
        info.notes.clone_from(&sources.notes);
        let start_file = (!is_source && !allow_read.is_empty())
            .then(|| submission.start_file())
            .flatten();
        let in_place = start_file.and_then(|file| submission.root.join(file).real_path().ok());
        Ok(Recipe {
            allow_read,
            in_place,
            ..Recipe::new(installed, sources)
        })
    }

    /// For a folder with Kattis's `build` and `run` scripts, all of whose files are taken.
    fn for_scripts(
        &self,
        folder: &Path,
        headers: Vec<ProvidedFile>,
    ) -> Result<Recipe, BuildFailure> {
        let mut sources = Sources::default();
        for ProvidedFile { name, path } in provided_files(folder)?.into_iter().chain(headers) {
            let bytes = files::read_bytes(&path, LARGEST_TOOL_FILE)?;
            let is_script = matches!(&*name, "build" | "run") && !bytes.starts_with(b"\x7fELF");
            let bytes = if is_script {
                clean_source(&bytes, &|| None).0.into()
            } else {
                bytes
            };
            sources
                .files
                .push(SourceFile::verbatim(name, bytes, Origin::Submitted));
        }
        let build = sources
            .files
            .iter()
            .find(|file| file.name == "build")
            .map(SourceFile::text);
        let installed = self
            .toolchains
            .find(&Language::scripted(build.as_deref()))?;
        Ok(Recipe::new(installed, sources))
    }
}

fn case_names(problem: &Problem) -> CaseNames {
    let mut names = CaseNames::default();
    for case in &problem.cases {
        for argument in &case.settings.program_args {
            names.add_argument(&argument.to_string_lossy());
        }
        if let Some(listed) = case.listed() {
            listed.args.iter().for_each(|it| names.add_argument(it));
            let given = listed.files.iter().map(|(name, _)| name);
            let written = listed.expects.writes.iter().map(|(name, _)| name);
            given.chain(written).for_each(|name| names.add_file(name));
        }
    }
    names
}

fn language_of<'a>(form: &Form<'a>) -> Cow<'a, Language> {
    match form {
        Form::Source(language) => Cow::Borrowed(language),
        Form::Script(shebang) => Cow::Owned(Language::improvised(Some(shebang))),
        Form::Executable => Cow::Owned(Language::improvised(None)),
    }
}
