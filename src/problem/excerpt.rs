//! The files that let a problem be judged elsewhere. They are picked one by one, so that nothing
//! else can slip in. A solution, a generator or an input validator is never among them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::{
    CaseContent, Extent, FilePair, LimitsTable, Problem, Reference, SavedCase, case_list, folder,
    native,
};
use crate::files::{self, RealPath, TomlFile, paths};
use crate::model::{Error, Limits, Result};

/// One file of an excerpt: a copy of a file, or a text that was made for it.
#[derive(Clone, Debug)]
pub enum Part {
    File(PathBuf),
    Text(String),
    Bytes(Vec<u8>),
}

/// Files by their paths, with `/` between the parts.
pub type Parts = BTreeMap<String, Part>;

impl Problem {
    /// The problem in its own format, with the limits that hold here written into it.
    pub fn excerpt(&self, extent: Extent) -> Result<Parts> {
        let mut parts = if self.is_package {
            self.package_parts(extent)?
        } else {
            self.native_parts(extent)?
        };
        for header in self.judging_tools().flat_map(|tool| &tool.headers) {
            parts.insert(folder::own_name(header)?, Part::File(header.clone()));
        }
        self.refuse_secrets(&parts, extent)?;
        Ok(parts)
    }

    fn native_parts(&self, extent: Extent) -> Result<Parts> {
        let mut parts = Parts::new();
        let cases = || {
            self.cases
                .iter()
                .filter(|case| case.is_sample || extent == Extent::AllCases)
        };
        cases().for_each(|case| add_case(&mut parts, case));
        let has_suite = self.add_suite(&mut parts, extent)?;
        add_folder(
            &mut parts,
            &self.folder.join("provided"),
            "provided",
            |_| true,
        )?;
        for (_, statement) in &self.statements {
            parts.insert(folder::own_name(statement)?, Part::File(statement.clone()));
            let text = files::read_text(statement)?;
            let images = folder::files_below(&self.folder, &["cases", "solutions"])?.into_iter();
            let shown = images.filter(|image| is_image(&image.name) && text.contains(&image.name));
            parts.extend(shown.map(|image| (image.name, Part::File(image.path))));
        }

        let path = self.folder.join(native::SETTINGS);
        let mut settings: Table = if path.exists() {
            TomlFile::read(&path)?.parse()?
        } else {
            Table::new()
        };
        let kept = [
            "title",
            "aliases",
            "source",
            "points",
            "checker",
            "interactor",
            "run",
            "build",
        ];
        settings.retain(|key, _| match key {
            "groups" => extent == Extent::AllCases,
            "suite" => has_suite,
            _ => kept.contains(&key),
        });
        let has_own_limits =
            |case: &SavedCase| case.listed().is_some_and(|it| !it.limits.is_empty());
        let of_samples = cases()
            .find(|case| !has_own_limits(case))
            .filter(|_| extent == Extent::Samples)
            .map(|case| case.settings.limits);
        settings.insert(
            "limits".into(),
            limits_table(of_samples.unwrap_or(self.limits)),
        );
        settings.insert("points".into(), self.max_score.into());
        let rules = &self.marking.rules;
        if !rules.is_empty() {
            let tables = Value::try_from(rules).expect("a rule is plain data");
            settings.insert("rules".into(), tables);
            let files = rules.iter().flat_map(|rule| &rule.linter_files);
            parts.extend(files.map(|file| (file.name.clone(), Part::File(file.path.clone()))));
        }
        // With `interactive = true`, it is [checker] that names the interactor.
        let interactor_key = if settings.contains_key("interactor") {
            "interactor"
        } else {
            "checker"
        };
        for (key, tool) in [
            ("checker", self.checker.tool()),
            (interactor_key, self.interactor.as_ref()),
        ] {
            let (Some(tool), Some(Value::Table(table))) = (tool, settings.get_mut(key)) else {
                continue;
            };
            let place = format!("{key}/{}", folder::own_name(&tool.source)?);
            match tool.source.is_dir() {
                true => add_folder(&mut parts, &tool.source, &place, |_| true)?,
                false => parts.extend([(place.clone(), Part::File(tool.source.clone()))]),
            }
            table.insert("program".into(), place.into());
        }
        parts.insert(native::SETTINGS.into(), Part::Text(settings.to_string()));
        Ok(parts)
    }

    /// Returns whether any test was added.
    fn add_suite(&self, parts: &mut Parts, extent: Extent) -> Result<bool> {
        let Some(suite) = &self.suite else {
            return Ok(false);
        };
        let is_wanted = |file: &_| extent == Extent::AllCases || suite.is_handed_out(file);
        let files = suite.with_helpers(is_wanted);
        for file in &files {
            if !is_wanted(file) && !file.bytes.trim_ascii().is_empty() {
                let error =
                    Error::input("the sample tests need this, and students must not see it");
                return Err(error
                    .at(&file.path)
                    .help(format!("move what they need into {}/sample/", suite.path)));
            }
            parts.insert(file.name.clone(), Part::File(file.path.clone()));
        }
        Ok(files.iter().any(|file| !file.tests.is_empty()))
    }

    fn package_parts(&self, extent: Extent) -> Result<Parts> {
        let mut parts = Parts::from([(
            ".timelimit".into(),
            Part::Text(format!("{}\n", self.limits.time.0.as_secs_f64())),
        )]);
        for name in ["problem.yaml", "data/testdata.yaml"]
            .into_iter()
            .filter(|name| self.folder.join(name).is_file())
        {
            parts.insert(name.into(), Part::File(self.folder.join(name)));
        }
        let mut add = |name: &str, is_wanted: &dyn Fn(&str) -> bool| {
            add_folder(&mut parts, &self.folder.join(name), name, is_wanted)
        };
        for name in ["statement", "problem_statement"] {
            // Authors keep their notes on the solution beside the statement.
            add(name, &|file| {
                file.starts_with("problem.") || is_image(file) && !file.contains("solution")
            })?;
        }
        for name in [
            "attachments",
            "include",
            "output_validator",
            "output_validators",
        ] {
            add(name, &|_| true)?;
        }
        add("data/sample", &|file| {
            !file.ends_with(".desc") && !is_image(file)
        })?;
        if extent == Extent::AllCases {
            add("data/secret", &|file| !is_image(file))?;
        }
        Ok(parts)
    }

    /// A checker's folder, or a link among the provided files, can hold what must stay behind.
    fn refuse_secrets(&self, parts: &Parts, extent: Extent) -> Result<()> {
        let real = |path: &Path| path.real_path().unwrap_or_else(|_| path.to_owned());
        let mut secrets: Vec<PathBuf> = self
            .solutions
            .iter()
            .map(|solution| real(&solution.source))
            .collect();
        if let Some(Reference::Source(source)) = &self.reference {
            secrets.push(real(source));
        }
        let is_secret = |path: &Path| secrets.iter().any(|secret| path.starts_with(secret));
        let holds_cases = self
            .judging_tools()
            .any(|tool| real(&self.cases_folder).starts_with(real(&tool.source)));
        let leak = parts.values().find_map(|part| match part {
            Part::File(path) if is_secret(&real(path)) => Some(path),
            _ => None,
        });
        match leak.or(holds_cases.then_some(&self.cases_folder)) {
            Some(path) if extent == Extent::Samples => Err(Error::input(
                "judging needs this, and students must not see it",
            )
            .at(path)
            .help("keep the checker and the provided files apart from solutions and cases")),
            _ => Ok(()),
        }
    }
}

fn add_case(parts: &mut Parts, case: &SavedCase) {
    let mut add = |name: String, path: &PathBuf| parts.insert(name, Part::File(path.clone()));
    match &case.content {
        CaseContent::Pair(FilePair { input, answer }) => {
            add(format!("cases/{}.in", case.name), input);
            if let Some(answer) = answer {
                add(format!("cases/{}.out", case.name), answer);
            }
        }
        CaseContent::Listed(listed) => {
            let folder = format!("cases/{}", case.group);
            let list = (case_list::FILE_NAME, &listed.place.file);
            for (name, path) in listed.named_files().chain([list]) {
                add(paths::resolve(&folder, name).unwrap_or_default(), path);
            }
        }
        CaseContent::Test(_) => {}
    }
}

fn add_folder(
    parts: &mut Parts,
    folder: &Path,
    place: &str,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<()> {
    let wanted = folder::files_below(folder, &[])?
        .into_iter()
        .filter(|file| is_wanted(&file.name));
    parts.extend(wanted.map(|file| (format!("{place}/{}", file.name), Part::File(file.path))));
    Ok(())
}

fn is_image(name: &str) -> bool {
    [".png", ".jpg", ".jpeg", ".svg", ".gif", ".webp"]
        .iter()
        .any(|extension| name.to_lowercase().ends_with(extension))
}

/// Limits as `problem.toml` has them, with nothing rounded.
pub fn limits_table(limits: Limits) -> Value {
    let table = LimitsTable {
        time: Some(limits.time),
        memory: Some(limits.memory),
        output: limits.output,
    };
    Value::Table(
        table
            .entries()
            .map(|(key, text)| (key.into(), text.into()))
            .collect(),
    )
}
