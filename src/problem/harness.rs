//! What a problem puts around a submission, to call its functions.

use std::path::PathBuf;

use super::case::Extent;
use super::case::{CaseKind, SavedCase};
use super::definition::Problem;
use super::folder;
use super::solution::Reference;
use crate::language::harness::Harness;

impl Problem {
    /// The harness for its cases of one kind. `None` for those that a submission's own `main` runs.
    pub fn harness(&self, kind: CaseKind, extent: Extent) -> Option<Harness> {
        let cases = self
            .cases
            .iter()
            .filter(|case| case.is_sample || extent == Extent::AllCases);
        match kind {
            CaseKind::Program => None,
            CaseKind::Call => Some(Harness::Calls(cases.filter_map(SavedCase::call).collect())),
            CaseKind::Test => Some(Harness::Suite(self.suite.as_ref()?.for_build(extent))),
        }
    }

    /// The kind of build that shows best whether a submission compiles: a whole program, if any case
    /// runs one.
    pub fn first_kind(&self) -> CaseKind {
        self.cases
            .iter()
            .map(SavedCase::kind)
            .min()
            .unwrap_or(CaseKind::Program)
    }

    /// The files of its reference solution, if that is a program.
    pub fn reference_sources(&self) -> Vec<PathBuf> {
        match &self.reference {
            Some(Reference::Source(source)) => folder::program_files(source).unwrap_or_default(),
            _ => Vec::new(),
        }
    }

    pub fn calls_functions(&self) -> bool {
        self.cases
            .iter()
            .any(|case| case.kind() != CaseKind::Program)
    }
}
