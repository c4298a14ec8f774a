//! The functions in a suite that are no tests. One that does not compile costs the tests that use it.

use std::ops::Range;

use super::selection::bare_calls;
use crate::language::source_file::{Origin, SourceFile};
use crate::language::sources::{Sources, Unit};
use crate::language::syntax::{self, Declaration};

const FIXTURES: [&str; 6] = [
    "SetUp",
    "TearDown",
    "SetUpTestSuite",
    "TearDownTestSuite",
    "setUp",
    "tearDown",
];

/// A helper or a fixture.
pub struct Helper<'a> {
    pub file: &'a SourceFile,
    declaration: Declaration,
}

impl<'a> Helper<'a> {
    /// Those in the files that have tests.
    pub fn all(sources: &'a Sources) -> Vec<Self> {
        let units = sources.units.as_deref().unwrap_or_default();
        let of_file = |file: &'a SourceFile| {
            let tests = Vec::from_iter(units.iter().filter(|unit| unit.file == file.name));
            let is_suite = file.origin == Origin::Provided
                && !tests.is_empty()
                && sources.main.as_ref() != Some(&file.name);
            let is_helper = |it: &Declaration| {
                !it.is_type
                    && it.body.len() > 2
                    && !tests.iter().any(|test| {
                        test.body.start < it.whole.end && it.whole.start < test.body.end
                    })
            };
            let declared = if is_suite {
                file.declarations()
            } else {
                Vec::new()
            };
            Vec::from_iter(
                declared
                    .into_iter()
                    .filter(is_helper)
                    .map(|declaration| Self { file, declaration }),
            )
        };
        sources.files.iter().flat_map(of_file).collect()
    }

    /// Between its braces.
    pub fn body(&self) -> Range<usize> {
        self.declaration.body.start + 1..self.declaration.body.end - 1
    }

    /// The class whose every test it serves, if it is a fixture.
    fn served_class(&self) -> Option<&String> {
        let Declaration {
            name,
            owners,
            annotations,
            ..
        } = &self.declaration;
        let is_fixture = |owner: &&String| {
            FIXTURES.contains(&name.as_str())
                || name == *owner
                || annotations
                    .iter()
                    .any(|it| it.name.starts_with("Before") || it.name.starts_with("After"))
        };
        owners.last().filter(is_fixture)
    }

    fn is_called_in(&self, file: &SourceFile, place: Range<usize>) -> bool {
        let code = file.outline().bare_code.get(place).unwrap_or_default();
        file.name == self.file.name && bare_calls(code, &self.declaration.name).next().is_some()
    }

    /// Whether a test comes to run it, maybe through `all` the others.
    pub fn is_used_by(&self, test: &Unit, all: &[Self]) -> bool {
        let (mut users, mut rest): (_, Vec<&Self>) = (vec![self], all.iter().collect());
        while let Some(helper) = users.pop().filter(|_| test.file == self.file.name) {
            let serves = helper
                .served_class()
                .is_some_and(|class| syntax::words(&test.selector).any(|word| word == class));
            if serves || helper.is_called_in(self.file, test.body.clone()) {
                return true;
            }
            users
                .extend(rest.extract_if(.., |other| helper.is_called_in(other.file, other.body())));
        }
        false
    }
}
