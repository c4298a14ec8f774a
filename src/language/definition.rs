//! One language, as its table describes it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use regex_lite::Regex;
use serde::Serialize;

use super::command;
use super::shebang::Shebang;
use super::syntax::{Grammar, Outline};
use super::table::{self, LanguageTable};
use crate::model::{Allowance, Error, Time};

/// What a language's commands are told to start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryPoint {
    /// One of the sources, which is `{main}`.
    File,
    /// A class that was compiled, which is `{class}`.
    Class,
    /// Whatever the compiler made of all the sources.
    Linked,
}

/// Which files belong to a language, and the commands that build and run them.
#[derive(Clone, Debug)]
pub struct Language {
    pub entry_point: EntryPoint,
    pub id: String,
    pub name: String,
    pub allowance: Allowance,
    pub compile: Vec<String>,
    pub optional: Vec<String>,
    pub compile_time: Time,
    pub precompile: Vec<String>,
    pub quick_start: Vec<String>,
    pub check: Vec<String>,
    pub run: Vec<String>,
    pub version: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub out_of_memory: Vec<String>,
    pub self_test: Option<String>,
    pub extensions: Vec<String>,
    pub(super) aliases: Vec<String>,
    headers: Vec<String>,
    companions: Vec<String>,
    ignore: Vec<String>,
    pub(super) shebangs: Vec<String>,
    pub(super) needs: Vec<String>,
    pub read: Vec<PathBuf>,
    pub(super) locate: Vec<String>,
    pub(super) install: Option<String>,
    entry: Option<String>,
    entry_pattern: OnceLock<Option<Regex>>,
    /// Its command was named by a submission, not by the teacher.
    pub(super) is_improvised: bool,
    /// Its compile command is a problem's `[build]`.
    pub has_own_build: bool,
}

/// The part of a language that decides what its commands do, for the cache's keys.
#[derive(Serialize)]
pub struct Commands<'a> {
    id: &'a str,
    commands: [&'a [String]; 5],
    optional: &'a [String],
    needs: &'a [String],
    env: &'a BTreeMap<String, String>,
    read: &'a [PathBuf],
    self_test: &'a Option<String>,
}

pub(super) fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

impl Language {
    pub(super) fn new(id: &str, table: LanguageTable) -> Self {
        let extensions = |list: Option<Vec<String>>| {
            list.into_iter()
                .flatten()
                .map(|extension| extension.trim_start_matches('.').to_lowercase())
                .collect()
        };
        let commands = [&table.compile, &table.check, &table.run];
        let has = |placeholder: &str| {
            commands
                .into_iter()
                .flatten()
                .flatten()
                .any(|word| word.contains(placeholder))
        };
        let entry_point = match (has("{class}"), has("{main}")) {
            (true, _) => EntryPoint::Class,
            (false, true) => EntryPoint::File,
            (false, false) => EntryPoint::Linked,
        };
        Self {
            entry_point,
            id: id.to_owned(),
            name: table.name.unwrap_or_else(|| id.to_owned()),
            allowance: Allowance {
                time_factor: table.time_factor.map_or(1.0, |factor| factor.0),
                extra_time: table
                    .extra_time
                    .map(table::Extra::duration)
                    .unwrap_or_default(),
                memory_factor: table.memory_factor.map_or(1.0, |factor| factor.0),
                extra_memory: table
                    .extra_memory
                    .and_then(|extra| extra.0)
                    .unwrap_or_default(),
            },
            compile: table.compile.unwrap_or_default(),
            optional: table.optional.unwrap_or_default(),
            compile_time: table.compile_time.unwrap_or(Time::secs(30)),
            precompile: table.precompile.unwrap_or_default(),
            quick_start: table.quick_start.unwrap_or_default(),
            check: table.check.unwrap_or_default(),
            run: table.run.unwrap_or_default(),
            version: table.version.unwrap_or_default(),
            env: table.env,
            out_of_memory: table.out_of_memory.unwrap_or_default(),
            self_test: table.self_test,
            extensions: extensions(table.extensions),
            aliases: table.aliases.unwrap_or_default(),
            headers: extensions(table.headers),
            companions: extensions(table.companions),
            ignore: table.ignore.unwrap_or_default(),
            shebangs: table.shebangs.unwrap_or_default(),
            needs: table.needs.unwrap_or_default(),
            read: table.read.unwrap_or_default(),
            locate: table.locate.unwrap_or_default(),
            install: table.install,
            entry: table.entry,
            entry_pattern: OnceLock::new(),
            is_improvised: false,
            has_own_build: false,
        }
    }

    /// For a file that is started as it is, or by the interpreter that it names, which must be one
    /// on `PATH`.
    pub fn improvised(shebang: Option<&Shebang>) -> Self {
        let name = shebang.map(Shebang::name);
        let mut run = Vec::from_iter(name.clone());
        run.extend(shebang.iter().flat_map(|line| line.args.clone()));
        run.push("{main}".into());
        let table = LanguageTable {
            run: Some(run),
            name,
            ..LanguageTable::default()
        };
        let id = if shebang.is_some() {
            "script"
        } else {
            "executable"
        };
        Self {
            is_improvised: true,
            ..Self::new(id, table)
        }
    }

    /// For a folder with Kattis's `build` and `run` scripts. `build` is that script's text, if
    /// there is one.
    pub fn scripted(build: Option<&str>) -> Self {
        let words = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
        let first_line = build
            .and_then(|text| text.lines().next())
            .unwrap_or_default();
        let shell = if first_line.contains("bash") {
            "bash"
        } else {
            "sh"
        };
        let compile = build.map(|_| words(&[shell, "./build"]));
        let run = Some(words(&["sh", "-c", r#"exec "$0" "$@""#, "{dir}/run"]));
        let table = LanguageTable {
            compile,
            run,
            compile_time: Some(Time::secs(60)),
            ..LanguageTable::default()
        };
        Self {
            is_improvised: true,
            ..Self::new("scripts", table)
        }
    }

    pub fn commands(&self) -> Commands<'_> {
        // Every field is named, so that a new one cannot be left out by mistake.
        let Self {
            id,
            compile,
            check,
            run,
            version,
            locate,
            optional,
            needs,
            env,
            read,
            self_test,
            // These choose the files, which are in a recipe's key.
            extensions: _,
            headers: _,
            companions: _,
            ignore: _,
            shebangs: _,
            entry: _,
            entry_pattern: _,
            // These are in the key of a result or of an accelerator.
            allowance: _,
            out_of_memory: _,
            precompile: _,
            quick_start: _,
            // These follow from the rest, or change nothing that is kept.
            entry_point: _,
            is_improvised: _,
            has_own_build: _,
            compile_time: _,
            name: _,
            aliases: _,
            install: _,
        } = self;
        Commands {
            id,
            commands: [compile, check, run, version, locate],
            optional,
            needs,
            env,
            read,
            self_test,
        }
    }

    pub fn is_source(&self, path: &Path) -> bool {
        self.extensions.contains(&extension(path))
    }

    pub fn is_header(&self, path: &Path) -> bool {
        self.headers.contains(&extension(path))
    }

    /// Whether a build has a use for this one of a submission's several files.
    pub fn takes(&self, path: &Path) -> bool {
        let is_ignored = self.ignore.iter().any(|name| path.ends_with(name));
        !is_ignored && (self.compiles(path) || self.is_header(path))
    }

    /// Whether a file is its source, or a source that is compiled along.
    pub(super) fn compiles(&self, path: &Path) -> bool {
        self.is_source(path) || self.companions.contains(&extension(path))
    }

    pub fn grammar(&self) -> Option<Grammar> {
        Grammar::of_extension(self.extensions.first()?)
    }

    /// Whether a source looks as if it can be started. If the language has no `entry`, any does.
    pub fn declares_entry(&self, source: &Outline) -> bool {
        let pattern = self
            .entry_pattern
            .get_or_init(|| Regex::new(self.entry.as_ref()?).ok());
        // A script shows by strings such as "__main__" that it is meant to be started.
        let code = if self.compile.is_empty() {
            &source.code
        } else {
            &source.bare_code
        };
        pattern
            .as_ref()
            .is_none_or(|pattern| pattern.is_match(code))
    }

    /// What is wrong with its table, if anything.
    pub(super) fn mistake(&self) -> Option<Error> {
        if self.run.is_empty() {
            let help = r#"add one, as in run = ["ruby", "{main}"]"#;
            return Some(
                Error::input(format!("the language `{}` has no `run` command", self.id)).help(help),
            );
        }
        if let Some(Err(mistake)) = self.entry.as_deref().map(Regex::new) {
            return Some(Error::input(format!(
                "`entry` is not a regular expression: {mistake}"
            )));
        }
        [&self.compile, &self.check, &self.run]
            .into_iter()
            .find_map(|words| command::mistake(words))
    }
}
