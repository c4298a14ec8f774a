//! A rule's `command`: what it runs on, and what its ending means.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::command;
use super::definition::Language;
use super::source_file::{Origin, ProvidedFile, SourceFile};
use super::sources::{SourceLine, Sources};
use super::syntax::Grammar::{self, C, Cpp, Java, JavaScript, Python};
use crate::files::{self, paths};
use crate::model::{Error, Result, Size, Time};

const LARGEST_FILE: Size = Size::mib(128);

/// Linters that read one kind of source, and would fault any other.
const KNOWN: [(&str, &[Grammar]); 5] = [
    (
        "ruff flake8 pylint pycodestyle pydocstyle pyflakes black isort mypy pyright",
        &[Python],
    ),
    ("checkstyle pmd google-java-format javac", &[Java]),
    ("clang-tidy cpplint cppcheck gcc g++ clang++", &[C, Cpp]),
    ("clang-format", &[C, Cpp, Java, JavaScript]),
    ("eslint prettier jshint standard biome", &[JavaScript]),
];

/// The files in which linters look for their settings by themselves.
pub const SETTINGS: &str = "ruff.toml .ruff.toml pyproject.toml .flake8 setup.cfg tox.ini .pylintrc pylintrc \
    mypy.ini .clang-format .clang-tidy CPPLINT.cfg eslint.config.js eslint.config.mjs .eslintrc.json \
    .prettierrc .jshintrc biome.json .editorconfig";

/// What runtimes and well-known linters print when they fail in themselves. Checkstyle catches its
/// own exception, so only the frames of its trace show that.
static CRASH: LazyLock<Regex> = LazyLock::new(|| {
    let signs = [
        r"Traceback \(most recent call last\):",
        r#"Exception in thread ""#,
        r"(?m:^\tat [\w.$/<>]+\(\w+\.java:\d+\)$)",
        r" panicked at ",
        r"(?m:^Node\.js v)",
        r"Oops! Something went wrong!",
        r"\(astroid-error\)",
        r"error: INTERNAL ERROR",
        r"internal compiler error",
        r"PLEASE submit a bug report",
    ];
    Regex::new(&signs.join("|")).expect("it is valid")
});

/// What a shell exits with when SIGILL, SIGABRT, SIGBUS, SIGFPE, SIGKILL or SIGSEGV ends a command.
const STATUSES_OF_SIGNALS: [i32; 6] = [132, 134, 135, 136, 137, 139];
const INTERPRETERS: [&str; 7] = ["sh", "bash", "python", "python3", "node", "perl", "ruby"];

/// A command that must exit with 0 on a student's sources.
#[derive(Clone, Copy)]
pub struct Linter<'a> {
    pub command: &'a [String],
    /// The teacher's files that it needs.
    pub files: &'a [ProvidedFile],
}

impl<'a> Linter<'a> {
    /// What is wrong with the command as it is written, if anything.
    pub fn mistake(command: &[String]) -> Option<Error> {
        let example = r#"write one such as ["ruff", "check", "{sources}"]"#;
        match command {
            [] => Some(Error::input("this command is empty").help(example)),
            [line] if line.contains(' ') => command::mistake(command).map(|it| it.help(example)),
            _ if command.iter().any(|word| word.contains("{source}")) => {
                Some(Error::input("`{source}` would check only one of the files").help(example))
            }
            _ => command::mistake(command),
        }
    }

    /// It may stand after `python3 -m` or `java -jar`, and have a version in its name.
    fn known(&self) -> Option<(&'static str, &'static [Grammar])> {
        self.command.iter().take(3).find_map(|word| {
            let is_it = |name: &&str| {
                let rest = paths::base_name(word).strip_prefix(name);
                rest.is_some_and(|rest| matches!(rest, "" | ".jar") || rest.starts_with('-'))
            };
            let mut all = KNOWN.iter();
            all.find_map(|(names, grammars)| Some((names.split(' ').find(is_it)?, *grammars)))
        })
    }

    pub fn name(&self) -> &'a str {
        let first = paths::base_name(&self.command[0]);
        let script = self
            .command
            .get(1)
            .filter(|word| INTERPRETERS.contains(&first) && !word.starts_with(['-', '{']));
        let written = script.map_or(first, |script| paths::base_name(script));
        self.known().map_or(written, |(name, _)| name)
    }

    pub fn reads(&self, language: &Language) -> bool {
        let grammar = language.grammar();
        let known = self.known();
        known.is_none_or(|(_, grammars)| grammar.is_some_and(|it| grammars.contains(&it)))
    }

    /// The language `base` with the linter for its compiler, so that it may read both toolchains.
    pub fn language(&self, base: &Language) -> Language {
        let mut language = base.clone();
        let programs = [&base.compile, &base.run].map(|command| command.first());
        language
            .needs
            .extend(programs.into_iter().flatten().cloned());
        language.compile = self.command.to_vec();
        if self.files.iter().any(|file| file.name == self.command[0]) {
            language.compile[0].insert_str(0, "./");
        }
        let named = self.command[1..].iter().map(Path::new);
        let outside = named.filter(|path| path.is_absolute() && path.is_file());
        language.read.extend(outside.map(Path::to_owned));
        // A student's `re.py` or `flake8.py` must not be what a linter in Python imports.
        language.env.insert("PYTHONSAFEPATH".into(), "1".into());
        if let Some(home) = std::env::home_dir() {
            let packages = home.join(".local").display().to_string();
            language.env.insert("PYTHONUSERBASE".into(), packages);
        }
        language.env.insert("NO_COLOR".into(), "1".into());
        language.name = "the linter".into();
        language.compile_time = Time::secs(60);
        (language.install, language.self_test) = (None, None);
        language.version.clear();
        language
    }

    /// The files of a build as they were handed in, with the provided ones and the linter's own.
    pub fn sources(&self, built: &Sources) -> Result<Sources> {
        let mut sources = Sources::default();
        for file in &built.files {
            let (name, bytes) = file.as_handed_in();
            // A file of Java that was renamed for the hand-in no longer matches its class.
            let name = match file.grammar() {
                Some(Java) => &paths::join(paths::folder(name), file.base_name()),
                _ => name,
            };
            let is_secret = file.origin == Origin::Provided && built.units.is_some();
            if !is_secret && !sources.files.iter().any(|other| other.name == name) {
                let known_as = file.as_handed_in().0.into();
                let mut copy = SourceFile::verbatim(known_as, bytes.into(), file.origin);
                copy.name = name.into();
                sources.files.push(copy);
            }
        }
        let is_settings = |name: &str| {
            SETTINGS
                .split_whitespace()
                .any(|it| it == paths::base_name(name))
        };
        sources.files.retain(|file| !is_settings(&file.name));
        sources.compiled = sources.submitted().map(|file| file.name.clone()).collect();
        sources.main = sources.compiled.first().cloned();
        for file in self.files {
            let bytes = files::read_bytes(&file.path, LARGEST_FILE)?;
            let copy = SourceFile::verbatim(file.name.clone(), bytes, Origin::Provided);
            sources.data.push(copy);
        }
        Ok(sources)
    }
}

/// The same files with nothing in them, on which only a linter that does not work complains of
/// anything but those files.
pub fn emptied(sources: &Sources) -> Sources {
    let mut sources = sources.clone();
    for file in &mut sources.files {
        file.set_text(String::new());
    }
    sources
}

/// Whether a linter has failed in itself. The lines of a source that it quotes do not count.
pub fn has_crashed(status: i32, output: &str, sources: &Sources) -> bool {
    let is_quoted = |sign: &str| {
        sources
            .submitted()
            .any(|it| it.text().contains(sign.trim()))
    };
    // Some linters exit with the number of their findings.
    (STATUSES_OF_SIGNALS.contains(&status) && first_line(output, sources).is_none())
        || CRASH.find_iter(output).any(|it| !is_quoted(it.as_str()))
}

pub fn names_a_source(output: &str, sources: &Sources) -> bool {
    sources.submitted().any(|file| output.contains(&file.name))
}

/// The first place that a linter's output names, as in `main.py:12`.
pub fn first_line(output: &str, sources: &Sources) -> Option<SourceLine> {
    let places = sources.submitted().flat_map(|file| {
        output
            .match_indices(&file.name)
            .filter_map(move |(at, name)| {
                let rest = output[at + name.len()..].strip_prefix([':', '('])?;
                let mut numbers = rest.split(|c: char| !c.is_ascii_digit());
                Some((at, SourceLine::of(file, numbers.next()?.parse().ok()?)?))
            })
    });
    places.min_by_key(|(at, _)| *at).map(|(_, line)| line)
}
