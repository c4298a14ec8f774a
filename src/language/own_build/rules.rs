//! What a problem's `[build]` asks for, the language that follows from it, and what it must leave.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use serde::Serialize;
use walkdir::WalkDir;

use super::tools;
use crate::files::{kinds, name_of, paths};
use crate::language::definition::Language;
use crate::language::registry::Languages;
use crate::language::runtime::{Artifact, class_file};
use crate::language::sources::Sources;
use crate::model::{Result, SYSTEM, Time};

/// CMake tries the compilers before it builds anything.
const BUILD_TIME: Time = Time::secs(120);

/// How a problem's submissions are built.
#[derive(Clone, Debug, Serialize)]
pub struct OwnBuild {
    /// They are run in order, and none is empty.
    pub commands: Vec<Vec<String>>,
    /// The path of what they leave to be run.
    pub program: String,
    /// The paths of the files that a submission must have.
    pub required: Vec<String>,
}

impl OwnBuild {
    /// The language `base`, in which the sources are written, with this build for its compiler.
    pub fn language(
        &self,
        base: &Language,
        sources: &Sources,
        languages: &Languages,
    ) -> Result<Language> {
        let mut language = base.clone();
        let own_programs = [&base.compile, &base.run].map(|command| command.first());
        let build_programs = self.commands.iter().map(|command| command.first());
        let programs = own_programs.into_iter().chain(build_programs).flatten();
        language.needs.extend(programs.cloned());
        language
            .needs
            .extend(tools::outside_system(&self.commands, sources));
        language.compile = match &self.commands[..] {
            [only] => only.clone(),
            several if cfg!(windows) => {
                let shell = vec!["cmd".into(), "/c".into()];
                [shell, several.join(&String::from("&&"))].concat()
            }
            several => {
                let quoted =
                    |words: &Vec<String>| shlex::try_join(words.iter().map(String::as_str));
                let lines: Vec<String> = several.iter().flat_map(quoted).collect();
                vec!["sh".into(), "-c".into(), lines.join(" && ")]
            }
        };
        language.run = self.run_command(languages)?;
        language.name = "a tool for the problem's [build]".into();
        language.compile_time = BUILD_TIME;
        language.has_own_build = true;
        (language.install, language.self_test) = (None, None);
        for unused in [
            &mut language.check,
            &mut language.version,
            &mut language.optional,
            &mut language.precompile,
            &mut language.quick_start,
        ] {
            unused.clear();
        }
        Ok(language)
    }

    fn run_command(&self, languages: &Languages) -> Result<Vec<String>> {
        let java = || languages.named("java").map(|java| java.run.clone());
        let interpreted = languages
            .of_file(self.program.as_ref())
            .filter(|it| it.compile.is_empty());
        Ok(match paths::extension(&self.program) {
            "class" => java()?,
            "jar" => {
                let options = java()?.into_iter().filter(|word| word != "{class}");
                options.chain(["-jar".into(), "{main}".into()]).collect()
            }
            _ => interpreted.map_or_else(|| vec!["{main}".into()], |it| it.run.clone()),
        })
    }

    /// Looks at what a build has left in `folder`. The error tells the student why it cannot start.
    pub fn inspect(
        language: &Language,
        sources: &Sources,
        folder: &Path,
    ) -> Result<Artifact, String> {
        let name = sources.main.as_deref().unwrap_or_default();
        let mut path = folder.to_owned();
        let has_link = name.split('/').any(|part| {
            path.push(part);
            path.is_symlink()
        });
        if !path.is_file() {
            path.as_mut_os_string().push(std::env::consts::EXE_SUFFIX);
        }
        if has_link || !path.is_file() {
            return Err(format!(
                "the build ended well, but it left no file `{name}` to run; {}",
                programs_made(sources, folder)
            ));
        }
        let is_jar = |name: &&String| paths::extension(name) == "jar";
        let mut artifact = Artifact {
            libraries: sources
                .data
                .iter()
                .map(|file| &file.name)
                .filter(is_jar)
                .cloned()
                .collect(),
            ..Artifact::default()
        };
        if paths::extension(name) == "class" {
            let class = class_file::main_class(&fs::read(&path).unwrap_or_default());
            artifact.class = class.ok_or(format!("`{name}` has no main method"))?.name;
            let below_root = format!("{}.class", artifact.class.replace('.', "/"));
            artifact
                .libraries
                .extend(name.strip_suffix(&below_root).map(String::from));
        } else if language.run == ["{main}"] && !can_start(&path) {
            return Err(format!(
                "the build left `{name}`, but that is not a program for {}",
                SYSTEM
            ));
        }
        Ok(artifact)
    }
}

/// Whether a file is a script, or is linked. An object file is ELF too.
fn can_start(path: &Path) -> bool {
    let mut head = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(18).read_to_end(&mut head));
    let is_object = head.starts_with(b"\x7fELF") && !matches!(head.get(16), Some(2 | 3));
    head.starts_with(b"#!") || (kinds::system_of_program(&head) == Some(SYSTEM) && !is_object)
}

/// Says which programs a build has made in `folder`, as one of them may only be misnamed.
fn programs_made(sources: &Sources, folder: &Path) -> String {
    const MOST_NAMED: usize = 8;
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| entry.file_name() != "CMakeFiles");
    let files = entries.flatten().filter(|it| it.file_type().is_file());
    let made: Vec<String> = files
        .filter_map(|file| Some(name_of(file.path().strip_prefix(folder).ok()?)))
        .filter(|name| !sources.all_files().any(|file| file.name == *name))
        .filter(|name| {
            ["class", "jar"].contains(&paths::extension(name)) || can_start(&folder.join(name))
        })
        .take(MOST_NAMED)
        .collect();
    match made.is_empty() {
        true => "it made no program".into(),
        false => format!("it made `{}`", made.join("`, `")),
    }
}
