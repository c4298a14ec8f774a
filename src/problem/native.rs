//! The judge's own format: a folder of cases, with `problem.toml` and all else optional.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use toml::Spanned;

use super::folder::{self, NamedPath};
use super::judging::{self, Judging};
use super::settings::{Alias, ProblemFile};
use super::{
    CaseSettings, Defaults, Identity, KnownSolution, Problem, ProvidedFiles, Reference, SavedCase,
    Tool, groups,
};
use crate::check::{self, Comparison, Protocol};
use crate::files::{self, TomlFile, paths};
use crate::model::{Error, Finding, Locale, PathContext, Result, Ruling, Verdict, text};

pub const SETTINGS: &str = "problem.toml";
const SPEC: &str = "input.spec";

const SOLUTION_FOLDERS: [(&str, Verdict); 8] = [
    ("accepted", Verdict::Accepted),
    ("wrong_answer", Verdict::WrongAnswer),
    ("presentation_error", Verdict::PresentationError),
    ("time_limit_exceeded", Verdict::TimeLimit),
    ("memory_limit_exceeded", Verdict::MemoryLimit),
    ("output_limit_exceeded", Verdict::OutputLimit),
    ("run_time_error", Verdict::RuntimeError),
    ("compile_error", Verdict::CompileError),
];

pub fn is_problem(path: &Path) -> bool {
    let holds_input = |folder: &Path| {
        folder::entries(folder)
            .is_ok_and(|entries| entries.iter().any(|entry| split(&entry.name).1 == "in"))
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
    let settings = CaseSettings { limits, ..settings };
    let (cases_folder, mut cases) = loader.cases(&settings)?;
    let (scoring, max_score) = groups::apply(&toml, &file, &mut cases)?;
    let solutions = loader.solutions()?;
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
        provided: loader.provided()?,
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

/// A file's name without its extension, and that in lower case.
fn split(name: &str) -> (&str, String) {
    name.rsplit_once('.')
        .map_or((name, String::new()), |(stem, extension)| {
            (stem, extension.to_lowercase())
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
    fn cases(&mut self, settings: &CaseSettings) -> Result<(PathBuf, Vec<SavedCase>)> {
        let usual = self.folder.join("cases");
        let is_bare = !usual.is_dir();
        let root = if is_bare { self.folder } else { &usual };
        let (mut inputs, mut answers) = (BTreeMap::new(), BTreeMap::new());
        let mut others = Vec::new();
        let is_program = |file: &NamedPath| self.defaults.extensions.contains(&split(&file.name).1);
        for NamedPath { name, path } in folder::files_below(
            root,
            if is_bare {
                &["solutions", "provided"]
            } else {
                &[]
            },
        )? {
            let (stem, extension) = split(&name);
            match &*extension {
                "in" => insert_once(&mut inputs, stem, path)?,
                "out" | "ans" => insert_once(&mut answers, stem, path)?,
                "txt" if matches!(&*split(stem).1, "in" | "out" | "ans") => {
                    let help = format!("rename it to {}", stem.rsplit('/').next().unwrap_or(stem));
                    return Err(Error::input("an editor has added .txt to this case's name")
                        .at(path)
                        .help(help));
                }
                _ => others.push(NamedPath { name, path }),
            }
        }
        // A bare folder holds all of a problem, so there only a file that is named like a case is
        // one's.
        let is_of_a_case =
            |file: &NamedPath| inputs.contains_key(split(&file.name).0) && !is_program(file);
        others.retain(|file| {
            if is_bare {
                is_of_a_case(file)
            } else {
                !paths::stem(&file.name).eq_ignore_ascii_case("readme")
            }
        });
        self.report_ignored(&others);
        let case = |(name, input): (String, PathBuf)| SavedCase {
            group: folder::group_of(&name).to_owned(),
            is_sample: name.starts_with("sample/"),
            answer: answers.remove(&name),
            settings: settings.clone(),
            validator_args: Vec::new(),
            name,
            input,
        };
        let mut cases: Vec<SavedCase> = inputs.into_iter().map(case).collect();
        cases.sort_by(|a, b| {
            b.is_sample
                .cmp(&a.is_sample)
                .then_with(|| text::natural_cmp(&a.name, &b.name))
        });
        // Beside bare cases, `a.out` is a compiler's.
        for (name, path) in answers
            .into_iter()
            .filter(|(name, _)| !is_bare || name != "a")
        {
            let message = format!(
                "this answer has no input, so it is not judged; add {name}.in or remove it"
            );
            self.findings
                .push(Finding::error(&self.id, "missing-input", message).at(path));
        }
        if is_bare && cases.is_empty() && !is_described(self.folder) {
            return Err(Error::input(
                "this folder is not a problem: it has no problem.toml and no case such as 1.in",
            )
            .at(self.folder)
            .help("`judge import` reads cases that are named in other ways"));
        }
        Ok((
            if cases.is_empty() {
                usual.clone()
            } else {
                root.to_owned()
            },
            cases,
        ))
    }

    /// Reports files among the cases that are no input and no answer, once for each extension.
    fn report_ignored(&mut self, files: &[NamedPath]) {
        let mut by_extension: BTreeMap<String, Vec<&NamedPath>> = BTreeMap::new();
        for file in files {
            by_extension
                .entry(paths::extension(&file.name).to_lowercase())
                .or_default()
                .push(file);
        }
        for alike in by_extension.values() {
            let subject = match alike.len() - 1 {
                0 => "this file is".to_owned(),
                more => format!("this file and {more} more like it are"),
            };
            let message = format!(
                "{subject} not used, because a case is only a .in file with its .out or .ans file; \
                 rename it, or move it away from the cases"
            );
            self.findings
                .push(Finding::warning(&self.id, "ignored-file", message).at(&alike[0].path));
        }
    }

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

    fn solutions(&mut self) -> Result<Vec<KnownSolution>> {
        let mut solutions = Vec::new();
        for kind in folder::entries(&self.folder.join("solutions"))? {
            let known = SOLUTION_FOLDERS.iter().find(|(name, _)| *name == kind.name);
            if let Some(&(_, verdict)) = known {
                let programs = folder::entries(&kind.path)?
                    .into_iter()
                    .filter(|entry| !folder::is_document(&entry.name));
                solutions.extend(programs.map(|NamedPath { name, path }| KnownSolution {
                    name: format!("{}/{name}", kind.name),
                    source: path,
                    verdict,
                    language: None,
                    entry: None,
                    expectations: None,
                }));
            } else if !folder::is_document(&kind.name) {
                let error = Error::input(
                    "this is not in a folder that names a verdict, so it is not checked",
                );
                let error = error
                    .at(&kind.path)
                    .suggest(&kind.name, SOLUTION_FOLDERS.map(|(name, _)| name));
                self.findings.push(Finding::from_error(
                    &self.id,
                    "unknown-solution-folder",
                    &error,
                ));
            }
        }
        solutions.sort_by_key(|solution| solution.verdict);
        Ok(solutions)
    }

    /// `provided/` holds files for every language, or a folder for each and `default/` for the
    /// others.
    fn provided(&self) -> Result<Vec<ProvidedFiles>> {
        let root = self.folder.join("provided");
        let (folders, loose): (Vec<_>, Vec<_>) = folder::entries(&root)?
            .into_iter()
            .partition(|entry| entry.path.is_dir());
        if folders.is_empty() {
            return Ok(loose
                .first()
                .map(|_| ProvidedFiles {
                    language: None,
                    folder: root,
                })
                .into_iter()
                .collect());
        }
        if let Some(stray) = loose
            .iter()
            .find(|entry| !entry.name.to_lowercase().starts_with("readme"))
        {
            let error = Error::input(
                "this file lies beside the languages' folders, so no submission would get it",
            );
            return Err(error
                .at(&stray.path)
                .help("move it into each language's folder, or into provided/default/"));
        }
        let languages = &self.defaults.languages;
        let files = folders
            .into_iter()
            .map(|NamedPath { name, path }| match &*name {
                "default" => Ok(ProvidedFiles {
                    language: None,
                    folder: path,
                }),
                _ if languages.contains(&name) => Ok(ProvidedFiles {
                    language: Some(name),
                    folder: path,
                }),
                _ => Err(Error::input(format!("there is no language `{name}`"))
                    .at(path)
                    .suggest(
                        &name,
                        languages.iter().map(String::as_str).chain(["default"]),
                    )),
            });
        files.collect()
    }
}

/// `1.out` and `1.ans` may both exist, as long as there is no need to choose between them.
fn insert_once(found: &mut BTreeMap<String, PathBuf>, case: &str, path: PathBuf) -> Result<()> {
    let Some(earlier) = found.insert(case.to_owned(), path.clone()) else {
        return Ok(());
    };
    let open = |path: &Path| fs::File::open(path).cannot("read", path);
    match check::compare(&Comparison::Lines, open(&earlier)?, open(&path)?).cannot("read", &path)? {
        Ruling::Accepted => Ok(()),
        _ => Err(Error::input(format!(
            "this file and {} differ, and both belong to the case {case}",
            files::shortened(&earlier).display()
        ))
        .at(path)
        .help("remove one of them")),
    }
}
