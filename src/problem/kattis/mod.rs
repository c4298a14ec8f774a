//! Kattis and ICPC problem packages, in the format's `legacy` and `2025-09` versions, from a folder
//! or a zip.
//!
//! What is not supported becomes a finding: a warning if verdicts are right without it, else an
//! obstacle.

mod data;
mod metadata;
mod package;
mod programs;
mod submissions;
mod test_group;
mod testdata;
mod yaml;

use std::path::{Path, PathBuf};

use data::Data;
use metadata::{METADATA, Metadata, Version};
use package::Package;

use super::{Checker, DEFAULT_POINTS, Defaults, Identity, Problem, Reference, folder};
use crate::check::Points;
use crate::files;
use crate::model::{Error, Level, Locale, Result, Size, Verdict, text};

/// A `problem.toml` beside `problem.yaml` makes the folder one of the judge's own.
pub fn is_package(path: &Path) -> bool {
    match path.is_dir() {
        true => has_layout(path) && !path.join(super::native::SETTINGS).exists(),
        false => path.is_file() && package::archive_stem(&files::name_of(path)).is_some(),
    }
}

fn has_layout(folder: &Path) -> bool {
    [METADATA, "domjudge-problem.ini", "data/secret"]
        .iter()
        .any(|name| folder.join(name).exists())
}

pub fn identify(path: &Path) -> Result<Identity> {
    let defaults = Defaults::default();
    let package = Package::open(path, &defaults, &|name| {
        !name.ends_with(".in") && !name.ends_with(".ans")
    })?;
    identity(&package).map_err(|error| package.blame(error))
}

pub fn load(path: &Path, defaults: &Defaults) -> Result<Problem> {
    let mut package = Package::open(path, defaults, &|_| true)?;
    if !has_layout(&package.root) {
        let error = Error::input("this archive is not a Kattis package: it has no problem.yaml");
        return Err(error
            .at(path)
            .help("`judge import` makes a problem from an archive of cases"));
    }
    read(&mut package).map_err(|error| package.blame(error))
}

fn identity(package: &Package) -> Result<Identity> {
    let mut names = metadata::names(&package.yaml(&package.root.join(METADATA))?)?;
    if names.is_empty() {
        let statements = statement_files(&package.root)?;
        names.extend(
            statements
                .iter()
                .filter_map(|(_, path)| name_in_latex(&files::read_text(path).ok()?)),
        );
    }
    let title = if names.is_empty() {
        package.id.clone()
    } else {
        names.remove(0)
    };
    Ok(Identity {
        id: package.id.clone(),
        title,
        aliases: names,
    })
}

fn name_in_latex(statement: &str) -> Option<String> {
    let plain = || {
        statement
            .split_once("%% plainproblemname:")?
            .1
            .lines()
            .next()
    };
    let name =
        plain().or_else(|| Some(statement.split_once("\\problemname{")?.1.split_once('}')?.0))?;
    Some(text::nfc(name.trim())).filter(|name| !name.is_empty())
}

/// Each statement with its language's code; English first, and Markdown before LaTeX before PDF.
fn statement_files(root: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut found = Vec::new();
    for entry in [
        folder::entries(&root.join("statement"))?,
        folder::entries(&root.join("problem_statement"))?,
    ]
    .concat()
    {
        let (language, extension) = match entry.name.split('.').collect::<Vec<_>>()[..] {
            ["problem", extension] => ("en", extension),
            ["problem", language, extension] => (language, extension),
            _ => continue,
        };
        if let Some(rank) = ["md", "tex", "pdf"]
            .iter()
            .position(|known| *known == extension)
        {
            found.push((
                language != "en",
                rank,
                language.to_owned(),
                entry.path.clone(),
            ));
        }
    }
    found.sort();
    Ok(found
        .into_iter()
        .map(|(.., language, path)| (language, path))
        .collect())
}

/// The Korean statement, and the first of the others in place of an English one.
fn statements(package: &mut Package, version: Version) -> Result<Vec<(Locale, PathBuf)>> {
    let found = statement_files(&package.root)?;
    if found.is_empty() {
        let usual = if version == Version::Legacy {
            "problem_statement/problem.en.tex"
        } else {
            "statement/problem.en.md"
        };
        let error = Error::input("the package has no statement")
            .at(&package.root)
            .help(format!("add {usual}"));
        package.flaw("missing-statement", error);
    }
    let mut statements = Vec::new();
    for locale in [Locale::En, Locale::Ko] {
        if let Some((_, path)) = found
            .iter()
            .find(|(language, _)| language.starts_with("ko") == (locale == Locale::Ko))
        {
            statements.push((locale, package.filled(path.clone())?));
        }
    }
    Ok(statements)
}

fn read(package: &mut Package) -> Result<Problem> {
    let Identity { id, title, aliases } = identity(package)?;
    let metadata = Metadata::read(package)?;
    let validators = programs::input_validators(package)?;
    let output_validator = programs::output_validator(package, &metadata)?;
    let cases_folder = package.root.join("data");

    let has_own_checker = output_validator.is_some() || metadata.is_custom;
    let (checker, interactor) = match output_validator {
        Some(tool) if !metadata.is_interactive => (Checker::Program(tool), None),
        interactor => (Checker::Builtin, interactor),
    };
    let mut data = Data {
        package,
        metadata: &metadata,
        validators: &validators,
        has_own_checker,
        cases: Vec::new(),
        self_tests: Vec::new(),
    };
    let has_legacy_data = match metadata.version {
        Version::Draft => folder::files_below(&cases_folder, &[])?
            .iter()
            .any(|file| file.name.ends_with(testdata::FILE)),
        version => version == Version::Legacy,
    };
    let scoring = if has_legacy_data {
        testdata::read(&mut data)?
    } else {
        test_group::read(&mut data)?
    };
    let settings = data.settings(&scoring.arguments, Points::Ignored)?;
    let Data {
        cases, self_tests, ..
    } = data;

    let solutions = submissions::read(package, &metadata, &cases)?;
    let reference = solutions
        .iter()
        .find(|solution| solution.verdict == Verdict::Accepted);
    let root = package.root.clone();
    if !root.join(METADATA).exists() {
        package.flaw(
            "bad-metadata",
            Error::input("the package has no problem.yaml").at(&root),
        );
    }
    if cases.iter().all(|case| case.is_sample) {
        package.flaw(
            "no-secret-cases",
            Error::input("the package has no secret case")
                .at(&root)
                .help("add one in data/secret/"),
        );
    }
    if reference.is_none() {
        let error =
            Error::input("the package has no accepted submission that the judge can run").at(&root);
        package.flaw(
            "missing-solution",
            error.help("add one in submissions/accepted/"),
        );
    }
    if scoring.max_score.is_infinite() {
        let error = Error::input(format!(
            "scores have no maximum here, and are shown as if out of {DEFAULT_POINTS}"
        ));
        package.report(Level::Warning, "unbounded-score", error.at(&cases_folder));
    }
    for name in ["input_visualizer", "output_visualizer"]
        .into_iter()
        .filter(|name| root.join(name).exists())
    {
        package.pass_over(
            Error::input("visualizers are not supported, so this one is not run")
                .at(root.join(name)),
        );
    }
    if root.join("static_validator").exists() {
        package.pass_over(
            Error::input("static validators are not supported").at(root.join("static_validator")),
        );
    }
    let mut problem = Problem {
        is_package: true,
        statements: statements(package, metadata.version)?,
        provided: programs::included(package)?,
        build: None,
        suite: None,
        marking: Default::default(),
        answer_words: Default::default(),
        languages: programs::allowed_languages(&metadata)?,
        code_limit: metadata
            .limit("code")?
            .map(|kib| Size((kib * 1024.0) as u64)),
        reference: reference.map(|solution| Reference::Source(solution.source.clone())),
        max_score: if scoring.max_score.is_finite() {
            scoring.max_score
        } else {
            DEFAULT_POINTS
        },
        source: metadata.source(),
        limits: metadata.limits,
        inferred_time: metadata.inferred_time,
        scoring: scoring.root,
        generated: Vec::new(),
        empty_groups: Vec::new(),
        copies: package.copies.clone(),
        region: Default::default(),
        findings: Vec::new(),
        folder: root,
        allowances: false,
        spec: None,
        generator: None,
        id,
        title,
        aliases,
        checker,
        interactor,
        settings,
        cases_folder,
        cases,
        self_tests,
        solutions,
        validators,
    };
    if problem.inferred_time.is_some()
        && problem
            .solutions
            .iter()
            .all(|it| problem.timed_cases(it).is_empty())
    {
        let message = format!(
            "no time limit is stated and no submission sets one, so it is {}",
            problem.limits.time
        );
        package.report(
            Level::Warning,
            "default-time-limit",
            Error::input(message).at(&problem.folder),
        );
        problem.inferred_time = None;
    }
    problem.findings = package
        .findings
        .drain(..)
        .map(|finding| problem.at_original(finding))
        .collect();
    Ok(problem)
}
