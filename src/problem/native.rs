//! The judge's own format: a folder of cases, with `problem.toml` and all else optional.

use std::fs;
use std::path::{Path, PathBuf};

use toml::Spanned;

use super::case_folder::{self, CaseFinder};
use super::defaults::SPEC;
use super::folder::{self, NamedPath};
use super::judging::{self, Judging};
use super::rules::Marking;
use super::settings::{Alias, ProblemFile};
use super::{
    CaseKind, CaseSettings, Defaults, Identity, KnownSolution, Problem, ProvidedFiles, Reference,
    SavedCase, TestSuite, Tool, build, groups, known_solutions, suite,
};
use crate::check::Protocol;
use crate::files::{self, TomlFile};
use crate::model::{Error, Finding, Locale, PathContext, Result, Verdict, text};

pub const SETTINGS: &str = "problem.toml";

pub fn is_problem(path: &Path) -> bool {
    let holds_input = |folder: &Path| {
        folder::entries(folder).is_ok_and(|entries| {
            entries
                .iter()
                .any(|entry| case_folder::holds_a_case(&entry.name))
        })
    };
    is_described(path)
        || ["cases", "sample", "secret"]
            .iter()
            .any(|name| path.join(name).is_dir())
        || ["", "tests", "test", "data"]
            .iter()
            .any(|name| holds_input(&path.join(name)))
}

fn is_described(folder: &Path) -> bool {
    [SETTINGS, SPEC]
        .iter()
        .any(|name| folder.join(name).is_file())
}

/// Whether a spec is still as `judge new` left it.
fn is_only_comments(spec: &Path) -> bool {
    files::read_text(spec).is_ok_and(|text| {
        text.lines()
            .map(str::trim)
            .all(|line| line.is_empty() || line.starts_with('#'))
    })
}

pub fn identify(path: &Path) -> Result<Identity> {
    identity(path, &read_settings(path)?.1)
}

pub fn load(path: &Path, defaults: &Defaults) -> Result<Problem> {
    fs::read_dir(path).cannot("read the problem's folder", path)?;
    let folder = &std::path::absolute(path).cannot("read", path)?;
    let (toml, file) = read_settings(folder)?;
    let Identity { id, title, aliases } = identity(folder, &file)?;
    let mut loader = Loader {
        id,
        folder,
        toml: &toml,
        defaults,
        findings: Vec::new(),
    };

    let limits = file.limits.unwrap_or_default().over(defaults.limits);
    let Judging {
        checker,
        interactor,
        settings,
    } = judging::read(&toml, &file, &|name, kind| loader.tool(name, kind))?;
    let build = file
        .build
        .as_ref()
        .map(|table| build::read(&toml, table))
        .transpose()?;
    let settings = CaseSettings {
        limits,
        program_name: build.as_ref().map(|build| format!("./{}", build.program)),
        ..settings
    };
    let suite = file
        .suite
        .as_ref()
        .map(|table| TestSuite::read(&toml, table, folder))
        .transpose()?;
    let mut generated = Vec::new();
    let finder = CaseFinder {
        generated: &mut generated,
        suite: suite.as_ref().map(|suite| &*suite.path),
        id: &loader.id,
        folder,
        settings: &settings,
        extensions: &defaults.extensions,
        findings: &mut loader.findings,
    };
    let (cases_folder, mut cases) = finder.find()?;
    if let Some(suite) = &suite {
        cases.extend(suite::cases(
            suite,
            &settings,
            &loader.id,
            &mut loader.findings,
        )?);
        cases.sort_by_key(|case| !case.is_sample);
    }
    check_cases(folder, &cases, interactor.is_some(), build.is_some())?;
    let empty_groups = if defaults.is_draft {
        groups::empty(&file, &cases)
    } else {
        Vec::new()
    };
    let (scoring, max_score) = groups::apply(&toml, &file, &mut cases, &empty_groups)?;
    let mut solutions = known_solutions::find(folder, &loader.id, &mut loader.findings)?;
    known_solutions::expect_points(
        &toml,
        &file,
        &mut solutions,
        &loader.id,
        &mut loader.findings,
    );
    let existing = |name: &str| Some(folder.join(name)).filter(|path| path.is_file());
    let statements = [
        (Locale::En, "statement.md"),
        (Locale::En, "statement.en.md"),
        (Locale::Ko, "statement.ko.md"),
    ];
    let validator = file
        .validator
        .iter()
        .map(|table| loader.tool(&table.program, table.kind.unwrap_or_default()));
    Ok(Problem {
        is_package: false,
        validators: validator.collect::<Result<_>>()?,
        generator: file
            .generator
            .as_ref()
            .map(|name| loader.tool(name, Protocol::Testlib))
            .transpose()?,
        reference: loader.reference(file.reference.as_ref(), &solutions),
        provided: ProvidedFiles::read(&folder.join("provided"), &defaults.languages)?,
        marking: Marking::read(&toml, &file.rules, &file.rubric, &defaults.languages)?,
        build,
        suite: suite.map(Into::into),
        answer_words: Default::default(),
        statements: statements
            .into_iter()
            .filter_map(|(locale, name)| Some((locale, existing(name)?)))
            .collect(),
        spec: existing(SPEC).filter(|path| !is_only_comments(path)),
        id: loader.id,
        findings: loader.findings,
        folder: folder.clone(),
        source: file.source,
        allowances: true,
        inferred_time: None,
        languages: None,
        code_limit: None,
        empty_groups,
        generated,
        self_tests: Vec::new(),
        copies: None,
        region: Default::default(),
        title,
        aliases,
        max_score,
        limits,
        checker,
        interactor,
        settings,
        cases_folder,
        cases,
        solutions,
        scoring,
    })
}

fn check_cases(
    folder: &Path,
    cases: &[SavedCase],
    is_interactive: bool,
    has_build: bool,
) -> Result<()> {
    if cases.is_empty() && !folder.join("cases").is_dir() && !is_described(folder) {
        let message =
            "this folder is not a problem: it has no problem.toml and no case such as 1.in";
        let help = "`judge import` reads cases that are named in other ways";
        return Err(Error::input(message).at(folder).help(help));
    }
    let refuse = |case: &SavedCase, message: &str, help: &str| {
        let (file, line) = case.place();
        Err(Error::input(message)
            .at(file)
            .line(line.unwrap_or(1))
            .help(help))
    };
    if let Some(case) = cases
        .iter()
        .find(|case| is_interactive && case.pair().is_none())
    {
        let help = "write each case as a .in file, or remove the interactor";
        return refuse(
            case,
            "an interactive problem takes its cases from .in files only",
            help,
        );
    }
    match cases
        .iter()
        .find(|case| has_build && case.kind() != CaseKind::Program)
    {
        Some(case) => refuse(
            case,
            "the judge builds calls and unit tests by itself",
            "remove [build] from problem.toml",
        ),
        None => Ok(()),
    }
}

fn read_settings(folder: &Path) -> Result<(TomlFile, ProblemFile)> {
    let path = folder.join(SETTINGS);
    if path.symlink_metadata().is_ok() {
        let toml = TomlFile::read(&path)?;
        return toml.parse().map(|file| (toml, file));
    }
    // Judging by the defaults when other limits were meant would be a wrong grade.
    let is_misnamed =
        |entry: &NamedPath| [SETTINGS, "problem.toml.txt"].contains(&&*entry.name.to_lowercase());
    match folder::entries(folder)?.into_iter().find(is_misnamed) {
        Some(entry) => Err(Error::input("this file is misnamed")
            .at(entry.path)
            .help("rename it to problem.toml")),
        None => Ok(Default::default()),
    }
}

fn identity(folder: &Path, file: &ProblemFile) -> Result<Identity> {
    let id = folder::own_name(folder)?;
    let aliases = file.aliases.iter().flatten().map(|alias| match alias {
        Alias::Name(name) => text::nfc(name.trim()),
        Alias::Number(number) => number.to_string(),
    });
    let title = file
        .title
        .as_deref()
        .map(str::trim)
        .filter(|title| !title.is_empty());
    Ok(Identity {
        title: text::nfc(title.unwrap_or(&id)),
        aliases: aliases.collect(),
        id,
    })
}

struct Loader<'a> {
    id: String,
    folder: &'a Path,
    toml: &'a TomlFile,
    defaults: &'a Defaults,
    findings: Vec<Finding>,
}

impl Loader<'_> {
    /// The file that a setting names, however Windows or macOS spelled it.
    fn named_path(&self, name: &Spanned<String>) -> Result<PathBuf> {
        let typed = name.get_ref().replace('\\', "/");
        let path = self.folder.join(&typed);
        if path.exists() && !typed.trim().is_empty() {
            return Ok(path);
        }
        let present = folder::files_below(self.folder, &["cases"])?;
        let composed = present.iter().find(|entry| entry.name == text::nfc(&typed));
        composed.map(|entry| entry.path.clone()).ok_or_else(|| {
            let error = self.toml.error(
                name.span(),
                format!("there is no `{typed}` in the problem's folder"),
            );
            error.suggest(&typed, present.iter().map(|entry| &*entry.name))
        })
    }

    fn tool(&self, name: &Spanned<String>, protocol: Protocol) -> Result<Tool> {
        folder::tool(self.named_path(name)?, protocol, self.folder, self.defaults)
    }

    fn reference(
        &mut self,
        name: Option<&Spanned<String>>,
        solutions: &[KnownSolution],
    ) -> Option<Reference> {
        let Some(name) = name else {
            let accepted = solutions
                .iter()
                .find(|solution| solution.verdict == Verdict::Accepted);
            return accepted.map(|solution| Reference::Source(solution.source.clone()));
        };
        if let Some(solver) = name.get_ref().strip_prefix("builtin:") {
            return Some(Reference::Builtin(solver.trim().to_owned()));
        }
        // Stored answers decide grades, so a class can be graded without the reference.
        let path = self.named_path(name);
        self.findings.extend(
            path.as_ref()
                .err()
                .map(|error| Finding::from_error(&self.id, "missing-reference", error)),
        );
        path.ok().map(Reference::Source)
    }
}
