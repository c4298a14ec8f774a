//! The frameworks for unit tests, and where a machine has them.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::files::{RealPath, name_of, paths};
use crate::language::definition::Language;
use crate::model::{Error, Result};

/// Debian and Fedora keep their jars here.
const SYSTEM_JARS: [&str; 2] = ["/usr/share/java", "/usr/local/share/java"];
/// The starts of the names of jars. Each version of JUnit is there if the first of its list is.
const JUNIT_4: [&str; 2] = ["junit4 junit-4", "hamcrest"];
const JUNIT_5: [&str; 8] = [
    "junit-jupiter-engine",
    "junit-jupiter-api",
    "junit-jupiter-params",
    "junit-platform-commons",
    "junit-platform-engine",
    "junit-platform-launcher",
    "opentest4j.jar opentest4j-1",
    "apiguardian univocity-parsers",
];
/// This one jar holds both versions, unless it is Debian's, which only names the others.
const STANDALONE: &str = "junit-platform-console-standalone";

/// The framework that a suite is written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Framework {
    Pytest,
    /// Python's own, also with Gradescope's decorators.
    Unittest,
    /// JUnit 4 or 5, as each file's imports say.
    Junit,
    Googletest,
    Catch2,
}

impl Framework {
    pub const ALL: [Self; 5] = [
        Self::Pytest,
        Self::Unittest,
        Self::Junit,
        Self::Googletest,
        Self::Catch2,
    ];

    pub fn name(self) -> &'static str {
        self.facts().0
    }

    /// The id of its language.
    pub fn language(self) -> &'static str {
        self.facts().1
    }

    /// Debian's packages of it.
    pub fn packages(self) -> &'static [&'static str] {
        self.facts().2
    }

    fn facts(self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Pytest => ("pytest", "python", &["python3-pytest"]),
            Self::Unittest => ("unittest", "python", &[]),
            Self::Junit => ("JUnit", "java", &["junit4", "junit5"]),
            Self::Googletest => ("GoogleTest", "cpp", &["libgtest-dev", "libgmock-dev"]),
            Self::Catch2 => ("Catch2", "cpp", &["catch2"]),
        }
    }

    fn remedy(self) -> String {
        let other_way = match self {
            Self::Unittest => return "install Python's whole standard library".into(),
            Self::Pytest => {
                ", or pip install pytest in the virtual environment that you run the judge in"
            }
            Self::Junit => ", or put JUnit's jars into the problem's provided/",
            Self::Googletest => "",
            Self::Catch2 => {
                ", or put catch.hpp or catch_amalgamated.* into the problem's provided/"
            }
        };
        format!("sudo apt install {}{other_way}", self.packages().join(" "))
    }

    pub fn is_for_source(self, name: &str) -> bool {
        let extensions: &[&str] = match self.language() {
            "python" => &[".py"],
            "java" => &[".java"],
            _ => &[".cpp", ".cc", ".cxx", ".h", ".hpp"],
        };
        extensions.iter().any(|extension| name.ends_with(extension))
    }

    /// Whether the framework would look for tests in a file of this name.
    pub fn may_hold_tests(self, name: &str) -> bool {
        let name = paths::base_name(name);
        let is_helper = matches!(paths::extension(name), "h" | "hpp")
            || ["conftest.py", "catch_amalgamated.cpp"].contains(&name);
        self.is_for_source(name) && !is_helper
    }

    /// The error for a machine that lacks it. `why` may be empty.
    pub fn absence(self, why: &str) -> Error {
        Error::machine(format!("{} is not installed\n{why}", self.name()).trim_end())
            .help(self.remedy())
    }

    /// A program in its language that runs well only if it is installed. `None` for JUnit.
    pub fn probe(self) -> Option<&'static str> {
        Some(match self {
            Self::Pytest => "import pytest\n",
            Self::Unittest => "import unittest\n",
            Self::Junit => return None,
            Self::Googletest => {
                "#if !__has_include(<gtest/gtest.h>)\n#include <gtest/gtest.h>\n#endif\nint main() {}\n"
            }
            Self::Catch2 => {
                "#if !__has_include(<catch2/catch.hpp>) && !__has_include(<catch2/catch_all.hpp>)\n#include <catch2/catch.hpp>\n#endif\nint main() {}\n"
            }
        })
    }

    /// The jars that JUnit of these `versions` needs beside the `provided` ones. They are looked for
    /// in what the language may `read`, and then in the system's folders.
    pub fn junit_jars(
        versions: &[char],
        provided: &[&str],
        language: &Language,
    ) -> Result<Vec<String>> {
        let is_one = |starts: &str, name: &str| {
            name.ends_with(".jar") && starts.split(' ').any(|start| name.starts_with(start))
        };
        let is_provided = |starts: &str| provided.iter().any(|name| is_one(starts, name));
        let folders = language
            .read
            .iter()
            .map(PathBuf::as_path)
            .chain(SYSTEM_JARS.map(Path::new));
        let entries = folders.flat_map(|folder| {
            walkdir::WalkDir::new(folder)
                .max_depth(2)
                .sort_by_file_name()
        });
        let installed: Vec<PathBuf> = entries
            .flatten()
            .filter_map(|entry| Some(entry.into_path()).filter(|path| path.is_file()))
            .collect();
        let find = |starts: &str| -> Vec<String> {
            let named = installed.iter().filter(|path| {
                is_one(
                    starts,
                    &path.file_name().unwrap_or_default().to_string_lossy(),
                )
            });
            named
                .filter_map(|path| path.real_path().ok())
                .map(|path| name_of(&path))
                .collect()
        };
        let mut jars = Vec::new();
        for version in versions.iter().filter(|_| !is_provided(STANDALONE)) {
            let parts: &[&str] = if *version == '4' { &JUNIT_4 } else { &JUNIT_5 };
            let lacking = parts.iter().filter(|starts| !is_provided(starts));
            match is_provided(parts[0]) || !find(parts[0]).is_empty() {
                true => jars.extend(lacking.flat_map(|starts| find(starts))),
                false => jars.push(find(STANDALONE).pop().ok_or_else(|| {
                    Self::Junit.absence(&format!("no jar of JUnit {version} was found"))
                })?),
            }
        }
        jars.sort();
        jars.dedup();
        Ok(jars)
    }
}
