//! Puts the teacher's tests and a runner for their framework into a build.

use std::borrow::Cow;

use super::discovery::discover;
use super::framework::Framework;
use super::parts::Suite;
use crate::files::paths;
use crate::language::definition::Language;
use crate::language::fitting;
use crate::language::source_file::{Origin, ProvidedFile, SourceFile};
use crate::language::sources::{Sources, Unit};
use crate::language::syntax::{self, Grammar};
use crate::model::{Result, Size};

/// The name in a build of the runner for C++, which is compiled once for all submissions.
pub const RUNNER_OBJECT: &str = "judge/runner.o";
const LARGEST_COPY: Size = Size::mib(16);
const AMALGAMATED: &str = "catch_amalgamated.cpp";

fn texts(suite: &Suite) -> impl Iterator<Item = Cow<'_, str>> {
    let is_own = |name: &str| suite.framework.is_for_source(name) && !is_of_catch(name);
    let sources = suite.files.iter().filter(move |file| is_own(&file.name));
    sources.map(|file| String::from_utf8_lossy(&file.bytes))
}

/// Whether a file is a copy of Catch2 itself.
fn is_of_catch(name: &str) -> bool {
    ["catch.hpp", "catch_amalgamated.hpp", AMALGAMATED].contains(&paths::base_name(name))
}

/// All the teacher's code, to search for the names that it uses.
pub fn code(suite: &Suite) -> String {
    Vec::from_iter(texts(suite)).join("\n")
}

impl Suite {
    /// `4`, `5` or both.
    pub fn junit_versions(&self) -> Vec<char> {
        let mut versions: Vec<char> = texts(self)
            .filter(|text| text.contains("junit"))
            .map(|text| junit_version(&text))
            .collect();
        versions.sort_unstable();
        versions.dedup();
        versions
    }
}

fn junit_version(text: &str) -> char {
    if text.contains("org.junit.jupiter") {
        '5'
    } else {
        '4'
    }
}

pub fn add_tests(suite: &Suite, language: &Language, sources: &mut Sources) {
    remove_intruders(suite, sources);
    let mut tests = Vec::new();
    for file in &suite.files {
        if !language.takes(file.name.as_ref()) {
            sources.data.push(SourceFile::verbatim(
                file.name.clone(),
                file.bytes.clone(),
                Origin::Provided,
            ));
            continue;
        }
        tests.push(SourceFile::generated(
            &file.name,
            &String::from_utf8_lossy(&file.bytes),
        ));
    }
    fitting::avoid_clashes(sources, &tests);
    sources.files.extend(tests);
    sources.system_jars.clone_from(&suite.jars);
    if suite.framework != Framework::Catch2 {
        return;
    }
    // The runner is Catch2's one `main`, and holds its implementation.
    sources.files.retain(|file| file.base_name() != AMALGAMATED);
    for file in sources
        .files
        .iter_mut()
        .filter(|file| !is_of_catch(&file.name))
    {
        let text = file.text().into_owned();
        let defined = ["#define CATCH_CONFIG_MAIN", "#define CATCH_CONFIG_RUNNER"];
        if defined.iter().any(|line| text.contains(line)) {
            file.set_text(
                defined
                    .iter()
                    .fold(text, |text, line| text.replace(line, "")),
            );
        }
    }
    if !sources
        .files
        .iter()
        .any(|file| file.base_name() == "catch.hpp")
    {
        sources.files.push(SourceFile::generated(
            "judge/catch.hpp",
            "#include <catch2/catch.hpp>\n",
        ));
    }
}

/// A framework would take a student's file for the teacher's if it lay among the tests, or had a
/// name that the framework loads by itself.
fn remove_intruders(suite: &Suite, sources: &mut Sources) {
    let top = suite
        .files
        .first()
        .and_then(|file| file.name.split_once('/'))
        .map_or("judge", |(top, _)| top);
    let intrudes = |file: &SourceFile| {
        let is_loaded = ["conftest.py", "junit-platform.properties"].contains(&file.base_name());
        let lies_within = [top, "judge", "META-INF"]
            .iter()
            .any(|folder| paths::is_within(file.folder(), folder));
        file.origin == Origin::Submitted && (is_loaded || lies_within)
    };
    let notes: Vec<String> = sources
        .files
        .iter()
        .filter(|file| intrudes(file))
        .map(|file| format!("left out {}, which would change the tests", file.name))
        .collect();
    sources.notes.extend(notes);
    sources.files.retain(|file| !intrudes(file));
    sources.data.retain(|file| !intrudes(file));
}

pub fn add_runner(suite: &Suite, sources: &mut Sources) {
    sources.units = Some(units(suite, sources));
    let mut add = |name: &str, text: &str| sources.files.push(SourceFile::generated(name, text));
    match suite.framework {
        Framework::Pytest | Framework::Unittest => {
            add("judge/suite.py", include_str!("runners/suite.py"));
            add(
                "judge/suite_events.py",
                include_str!("runners/suite_events.py"),
            );
            add(
                "judge/suite_pytest.py",
                include_str!("runners/suite_pytest.py"),
            );
            add(
                "judge/suite_unittest.py",
                include_str!("runners/suite_unittest.py"),
            );
            sources.main = Some("judge/suite.py".into());
        }
        Framework::Junit => {
            add("JudgeSuite.java", include_str!("runners/JudgeSuite.java"));
            for version in suite.junit_versions() {
                match version {
                    '4' => add("JudgeJunit4.java", include_str!("runners/JudgeJunit4.java")),
                    _ => add("JudgeJunit5.java", include_str!("runners/JudgeJunit5.java")),
                }
            }
            sources.main = Some("JudgeSuite.java".into());
        }
        Framework::Googletest | Framework::Catch2 => {
            compile_c_as_c(sources);
            let libraries: &[&str] = match catch_header(suite).as_deref() {
                _ if suite.framework == Framework::Googletest && code(suite).contains("gmock") => {
                    &["-lgmock", "-lgtest"]
                }
                _ if suite.framework == Framework::Googletest => &["-lgtest"],
                Some(header) if !is_of_catch(header) => &["-lCatch2"],
                _ => &[],
            };
            sources
                .extra_args
                .extend(libraries.iter().chain(&["-pthread"]).map(|&arg| arg.into()));
        }
    }
}

/// Tests that declare the student's functions as `extern "C"` are for a program in C.
fn compile_c_as_c(sources: &mut Sources) {
    if !sources
        .files
        .iter()
        .any(|file| !is_of_catch(&file.name) && file.text().contains("extern \"C\""))
    {
        return;
    }
    let is_included = |name: &str| {
        sources
            .files
            .iter()
            .any(|file| file.text().contains(&format!("{name}\"")))
    };
    let in_c = sources
        .files
        .iter()
        .filter(|file| file.grammar() == Some(Grammar::C) && !is_included(file.base_name()));
    let names = in_c.map(|file| format!("./{}", file.name));
    let args: Vec<String> = ["-x".into(), "c".into()]
        .into_iter()
        .chain(names)
        .chain(["-x".into(), "none".into()])
        .collect();
    sources.extra_args.splice(..0, args);
}

/// The tests are found again, as a repair may have moved them within their files.
fn units(suite: &Suite, sources: &Sources) -> Vec<Unit> {
    let is_of_suite = |file: &&SourceFile| {
        file.origin == Origin::Provided
            && suite.files.iter().any(|it| it.name == file.name)
            && !is_of_catch(&file.name)
    };
    let files: Vec<&SourceFile> = sources.files.iter().filter(is_of_suite).collect();
    let texts: Vec<Cow<str>> = files.iter().map(|file| file.text()).collect();
    let others: Vec<&str> = texts.iter().map(AsRef::as_ref).collect();
    let mut units = Vec::new();
    for (file, text) in files.iter().zip(&others) {
        for test in discover(suite.framework, text, &others) {
            let case = suite.cases.get(&(file.name.clone(), test.selector.clone()));
            units.push(Unit {
                case: case.cloned().unwrap_or_default(),
                selector: match suite.framework {
                    Framework::Junit => format!("{} {}", junit_version(text), test.selector),
                    Framework::Pytest => format!("pytest {}", test.selector),
                    Framework::Unittest => format!("unittest {}", test.selector),
                    Framework::Googletest | Framework::Catch2 => test.selector,
                },
                file: file.name.clone(),
                body: test.body,
                absent: None,
            });
        }
    }
    units
}

/// The header by which the tests include Catch2, which tells its version.
fn catch_header(suite: &Suite) -> Option<String> {
    let includes = texts(suite).flat_map(|text| syntax::includes(&text));
    includes
        .map(|include| include.path)
        .find(|path| is_of_catch(path) || path.starts_with("catch2/"))
}

/// The sources of the runner for a suite in C++. `provided` may hold a copy of Catch2.
pub fn runner_sources(suite: &Suite, provided: &[ProvidedFile]) -> Result<Option<Sources>> {
    let mut files = vec![SourceFile::generated(
        "events.h",
        include_str!("runners/events.h"),
    )];
    let text = match suite.framework {
        Framework::Googletest if code(suite).contains("gmock") => format!(
            "#include <gmock/gmock.h>\n{}",
            include_str!("runners/googletest.cpp")
        ),
        Framework::Googletest => include_str!("runners/googletest.cpp").to_owned(),
        Framework::Catch2 => {
            let copy = |name: &str, bytes: &[u8]| {
                SourceFile::generated(paths::base_name(name), &String::from_utf8_lossy(bytes))
            };
            files.extend(
                suite
                    .files
                    .iter()
                    .filter(|file| is_of_catch(&file.name))
                    .map(|file| copy(&file.name, &file.bytes)),
            );
            for file in provided.iter().filter(|file| is_of_catch(&file.name)) {
                files.push(copy(
                    &file.name,
                    &crate::files::read_bytes(&file.path, LARGEST_COPY)?,
                ));
            }
            let header = match catch_header(suite).as_deref().map(paths::base_name) {
                Some("catch_amalgamated.hpp") => "\"catch_amalgamated.cpp\"",
                Some("catch.hpp") | None if files.iter().any(|file| file.name == "catch.hpp") => {
                    "\"catch.hpp\""
                }
                Some("catch.hpp") | None => "<catch2/catch.hpp>",
                Some(_) => "<catch2/catch_all.hpp>",
            };
            format!(
                "#define JUDGE_CATCH {header}\n{}",
                include_str!("runners/catch2.cpp")
            )
        }
        _ => return Ok(None),
    };
    files.push(SourceFile::generated("runner.cpp", &text));
    Ok(Some(Sources {
        files,
        compiled: vec!["runner.cpp".into()],
        extra_args: ["-c", "-O0", "-w"].map(String::from).into(),
        units: Some(Vec::new()),
        ..Sources::default()
    }))
}
