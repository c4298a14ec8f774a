//! A package's validators and included files.

use std::path::{Path, PathBuf};

use super::metadata::{Metadata, Version};
use super::package::Package;
use super::yaml::Node;
use crate::check::Protocol;
use crate::files;
use crate::model::{Error, Level, Result};
use crate::problem::{ProvidedFiles, Tool, folder};

/// The judge's languages for one of the format's codes; the usual one first.
pub fn language_ids(code: &str) -> Vec<&str> {
    match code {
        "python3" => vec!["python", "pypy"],
        code => vec![code],
    }
}

/// Whether the judge has the language of a program. If not, a finding says so.
pub fn can_build(package: &mut Package, program: &Path, code: Option<&str>) -> Result<bool> {
    let sources = folder::program_files(program)?;
    let (defaults, mut is_known) = (package.defaults, false);
    for source in &sources {
        let extension = source
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let first_line = files::read_text(source)
            .unwrap_or_default()
            .lines()
            .next()
            .unwrap_or_default()
            .to_owned();
        if first_line.starts_with("#!") && first_line.contains("python2") {
            is_known = false;
            break;
        }
        is_known |= defaults.extensions.contains(&extension)
            || first_line.starts_with("#!") && first_line.ends_with("sh");
    }
    if let Some(code) = code {
        is_known = defaults
            .languages
            .iter()
            .any(|id| id == language_ids(code)[0]);
    }
    if !is_known {
        let error = Error::input("this program is left out: the judge does not have its language")
            .at(program);
        package.pass_over(error.help("judge.toml can add languages"));
    }
    Ok(is_known)
}

fn tool(package: &mut Package, source: PathBuf) -> Result<Tool> {
    let (source, root) = (package.filled(source)?, package.root.clone());
    folder::tool(source, Protocol::Kattis, &root, package.defaults)
}

/// The programs in a folder. A header is part of another program.
fn programs_in(package: &mut Package, folder: &str) -> Result<Vec<PathBuf>> {
    let entries = package.entries(&package.root.join(folder))?.into_iter();
    let is_program =
        |name: &str| !folder::is_document(name) && !name.ends_with(".h") && !name.ends_with(".hpp");
    Ok(entries
        .filter(|entry| is_program(&entry.name))
        .map(|entry| entry.path)
        .collect())
}

pub fn input_validators(package: &mut Package) -> Result<Vec<Tool>> {
    let found = [
        programs_in(package, "input_validators")?,
        programs_in(package, "input_format_validators")?,
    ]
    .concat();
    if found.is_empty() {
        let error = Error::input("the package has no input validator").at(&package.root);
        package.flaw(
            "missing-validator",
            error.help("add one in input_validators/"),
        );
    }
    let mut validators = Vec::new();
    for program in found {
        match program.extension().and_then(|extension| extension.to_str()) {
            Some(kind @ ("ctd" | "viva")) => {
                let name = if kind == "ctd" {
                    "Checktestdata"
                } else {
                    "VIVA"
                };
                package.pass_over(
                    Error::input(format!(
                        "{name} validators are not supported, so this one is not run"
                    ))
                    .at(program),
                );
            }
            _ => {
                let validator = tool(package, program)?;
                if validator.has_scripts() || can_build(package, &validator.source, None)? {
                    validators.push(validator);
                }
            }
        }
    }
    Ok(validators)
}

pub fn output_validator(package: &mut Package, metadata: &Metadata) -> Result<Option<Tool>> {
    let is_legacy = metadata.version == Version::Legacy;
    let mut found = programs_in(package, "output_validators")?;
    let plural = package.root.join("output_validators");
    if !found.is_empty() && !is_legacy {
        package.flaw(
            "bad-metadata",
            Error::input("this version calls the folder output_validator").at(&plural),
        );
    }
    // That folder is itself the program, but drafts of the format had the program inside it.
    match &programs_in(package, "output_validator")?[..] {
        [] => {}
        [only] if only.is_dir() => found = vec![only.clone()],
        _ => found = vec![package.root.join("output_validator")],
    }
    if is_legacy && !metadata.is_custom && !found.is_empty() {
        let error = Error::input("this validator is not used").at(found.remove(0));
        package.flaw(
            "unused-validator",
            error.help("say `validation: custom` in problem.yaml, or remove it"),
        );
        return Ok(None);
    }
    if found.len() > 1 {
        package.refuse(Error::input("more than one output validator is not supported").at(&plural));
    }
    let Some(program) = found.into_iter().next() else {
        if metadata.is_custom {
            let place = metadata
                .yaml
                .get("validation")
                .or(metadata.yaml.get("type"))
                .unwrap_or(&metadata.yaml);
            package.refuse(place.error(
                "this problem needs an output validator of its own, and the package has none",
            ));
        }
        return Ok(None);
    };
    let tool = tool(package, program)?;
    Ok(Some(tool))
}

pub fn included(package: &mut Package) -> Result<ProvidedFiles> {
    let mut provided = ProvidedFiles::default();
    for entry in package.entries(&package.root.join("include"))? {
        if !entry.path.is_dir() {
            let error =
                Error::input("this file is in no language's folder, so no submission gets it")
                    .at(entry.path);
            package.report(Level::Warning, "unused-include", error);
            continue;
        }
        let folder = package.filled(entry.path)?;
        for id in language_ids(&entry.name) {
            provided.add_folder(id, folder.clone());
        }
    }
    Ok(provided)
}

/// The ids of the languages that submissions may be in, if not all.
pub fn allowed_languages(metadata: &Metadata) -> Result<Option<Vec<String>>> {
    let codes = metadata
        .yaml
        .get("languages")
        .map(Node::words)
        .transpose()?
        .filter(|codes| *codes != ["all"]);
    Ok(codes.map(|codes| {
        codes
            .iter()
            .flat_map(|code| language_ids(code))
            .map(String::from)
            .collect()
    }))
}
