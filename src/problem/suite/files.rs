//! The files of a suite, and those of them that its samples need.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::files::{self, TomlFile, paths};
use crate::language::clean_source;
use crate::language::harness::{self, FoundTest, Framework, Suite, SuiteFile};
use crate::language::syntax;
use crate::model::{Result, Size, text};
use crate::problem::case::Extent;
use crate::problem::folder::{self, NamedPath};
use crate::problem::settings::SuiteTable;

const DEFAULT_PATH: &str = "tests";
const LARGEST_FILE: Size = Size::mib(16);
/// A framework reads these by itself, in any folder above a test.
const SETTINGS: [&str; 3] = ["conftest.py", "__init__.py", "pytest.ini"];
/// What a framework or a compiler leaves beside the tests.
const PRODUCTS: [&str; 4] = ["pyc", "class", "o", "exe"];

/// A problem's unit tests.
#[derive(Clone, Debug)]
pub struct TestSuite {
    pub framework: Framework,
    /// Its folder or its one file, from the problem's folder.
    pub path: String,
    pub files: Vec<TestFile>,
}

/// One file of a suite.
#[derive(Clone, Debug)]
pub struct TestFile {
    /// From the problem's folder.
    pub name: String,
    pub path: PathBuf,
    /// A source is UTF-8.
    pub bytes: Vec<u8>,
    pub tests: Vec<FoundTest>,
}

impl TestFile {
    pub fn text(&self) -> &str {
        str::from_utf8(&self.bytes).unwrap_or_default()
    }
}

impl TestSuite {
    pub(in crate::problem) fn read(
        toml: &TomlFile,
        table: &SuiteTable,
        top: &Path,
    ) -> Result<Self> {
        let framework = *table.kind.get_ref();
        let span = table
            .path
            .as_ref()
            .map_or(table.kind.span(), toml::Spanned::span);
        let typed = table
            .path
            .as_ref()
            .map_or(DEFAULT_PATH, |path| path.get_ref());
        let is_own = |path: &String| {
            top.join(path).exists()
                && !["provided", "solutions"]
                    .iter()
                    .any(|it| paths::is_within(path, it))
        };
        let Some(path) = paths::inside(&text::nfc(typed)).filter(is_own) else {
            let error = toml.error(
                span,
                format!("`{typed}` is not a folder of tests in this problem"),
            );
            return Err(error.help("put the tests into a folder of their own beside problem.toml, and name it as `path`"));
        };
        let mut named = vec![NamedPath {
            name: path.clone(),
            path: top.join(&path),
        }];
        if named[0].path.is_dir() {
            named = folder::files_below(&named[0].path, &["__pycache__"])?;
            named.retain(|file| !PRODUCTS.contains(&paths::extension(&file.name)));
            named
                .iter_mut()
                .for_each(|file| file.name = paths::join(&path, &file.name));
        }
        let read = |NamedPath { name, path }| {
            let mut bytes = files::read_bytes(&path, LARGEST_FILE)?;
            if framework.is_for_source(&name) {
                bytes = clean_source(&bytes, &|| None).0.into();
            }
            Ok(TestFile {
                name,
                path,
                bytes,
                tests: Vec::new(),
            })
        };
        let mut suite = Self {
            framework,
            path,
            files: named.into_iter().map(read).collect::<Result<_>>()?,
        };
        suite.discover();
        if suite.files.iter().all(|file| file.tests.is_empty()) {
            let error = toml.error(
                span,
                format!("`{typed}` holds no test for {}", framework.name()),
            );
            return Err(error.help("add a test there, or change `kind`"));
        }
        Ok(suite)
    }

    fn discover(&mut self) {
        let may_hold = |file: &TestFile| self.framework.may_hold_tests(&file.name);
        let sources = self
            .files
            .iter()
            .filter(|file| self.framework.is_for_source(&file.name));
        let texts: Vec<&str> = sources.map(TestFile::text).collect();
        let found = self.files.iter().map(|file| match may_hold(file) {
            true => harness::discover(self.framework, file.text(), &texts),
            false => Vec::new(),
        });
        for (tests, position) in Vec::from_iter(found).into_iter().zip(0..) {
            self.files[position].tests = tests;
        }
    }

    /// Whether students are given the whole file.
    pub fn is_handed_out(&self, file: &TestFile) -> bool {
        paths::is_within(&file.name, &paths::join(&self.path, "sample"))
    }

    /// The files outside its folder of samples that have samples all the same.
    pub fn files_with_visible_tests(&self) -> impl Iterator<Item = &TestFile> {
        let has_visible =
            |file: &TestFile| file.tests.iter().any(|test| self.is_sample(file, test));
        self.files
            .iter()
            .filter(move |file| !self.is_handed_out(file) && has_visible(file))
    }

    pub(super) fn is_sample(&self, file: &TestFile, test: &FoundTest) -> bool {
        test.is_visible == Some(true) || self.is_handed_out(file)
    }

    /// The name of a test's case: `sample` or `secret`, its file without the extension, and its own.
    pub(super) fn case_name(&self, file: &TestFile, test: &FoundTest) -> String {
        let below = paths::below(&file.name, &self.path)
            .filter(|it| !it.is_empty())
            .unwrap_or(paths::base_name(&file.name));
        let below = ["sample/", "secret/"]
            .iter()
            .find_map(|top| below.strip_prefix(top))
            .unwrap_or(below);
        let top = if self.is_sample(file, test) {
            "sample"
        } else {
            "secret"
        };
        let own = test
            .name
            .strip_prefix(&format!("{}.", paths::stem(below)))
            .unwrap_or(&test.name);
        text::nfc(&format!(
            "{top}/{}/{}",
            paths::without_extension(below),
            own.replace('/', "|")
        ))
    }

    /// The files that are `wanted`, and those without tests that they come to name.
    pub fn with_helpers(&self, wanted: impl Fn(&TestFile) -> bool) -> Vec<&TestFile> {
        let (mut taken, mut rest): (Vec<_>, Vec<_>) =
            self.files.iter().partition(|file| wanted(file));
        let mut next = 0;
        while let Some(&user) = taken.get(next) {
            let words: BTreeSet<&str> = syntax::words(user.text()).collect();
            let is_needed = |file: &mut &TestFile| match paths::base_name(&file.name) {
                _ if !file.tests.is_empty() => false,
                name if SETTINGS.contains(&name) => {
                    paths::is_within(&user.name, paths::folder(&file.name))
                }
                name if self.framework.is_for_source(name) => words.contains(paths::stem(name)),
                name => user.text().contains(name),
            };
            taken.extend(rest.extract_if(.., is_needed));
            next += 1;
        }
        taken
    }

    /// What a build gets. With the samples alone, no secret test is in it.
    pub(in crate::problem) fn for_build(&self, extent: Extent) -> Suite {
        let is_left_out = |file: &TestFile, test: &FoundTest| {
            extent == Extent::Samples && !self.is_sample(file, test)
        };
        let files = self.with_helpers(|file| {
            extent == Extent::AllCases
                || self.is_handed_out(file)
                || file.tests.iter().any(|test| self.is_sample(file, test))
        });
        let mut cases = BTreeMap::new();
        let mut copy = |file: &TestFile| {
            let (secret, kept): (Vec<_>, Vec<_>) =
                file.tests.iter().partition(|test| is_left_out(file, test));
            for test in kept.into_iter().filter(|test| !test.is_disabled) {
                cases.insert(
                    (file.name.clone(), test.selector.clone()),
                    self.case_name(file, test),
                );
            }
            let places: Vec<_> = secret.iter().map(|test| test.whole.clone()).collect();
            SuiteFile {
                name: file.name.clone(),
                bytes: match places.is_empty() {
                    true => file.bytes.clone(),
                    false => harness::without_tests(self.framework, file.text(), places).into(),
                },
            }
        };
        Suite {
            framework: self.framework,
            files: files.into_iter().map(&mut copy).collect(),
            cases,
            jars: Vec::new(),
        }
    }
}
