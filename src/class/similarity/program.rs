//! A program that is to be compared: whose it is, and where its sources lie.

use std::path::{Path, PathBuf};

use crate::class::intake;
use crate::class::results::{Graded, Results};
use crate::files;
use crate::language::syntax::Grammar;
use crate::model::text::{self, Region};
use crate::model::{Size, Verdict};

/// A larger file is a generated table.
const LARGEST_SOURCE: Size = Size::mib(1);

/// One student's or one group's program for one problem, or a program from outside the class.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Those who handed it in together. Empty for a program from outside.
    pub students: Vec<String>,
    /// Its path in its download.
    pub submission: String,
    pub problem: Option<String>,
    /// Each with its name.
    pub(super) files: Vec<(String, PathBuf)>,
    /// Where its sources were probably saved.
    pub(super) region: Option<Region>,
    /// Each is a case's name, and the hash of what the program printed there.
    pub(super) wrong_outputs: Vec<(String, String)>,
    /// The teacher added it for one student, so its path says nothing of a group.
    pub(super) is_added_by_hand: bool,
}

/// Programs can be compared if they are of one family.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    /// C counts as C++.
    Parsed(Grammar),
    Extension(String),
}

impl Family {
    pub fn of(file: &str) -> Self {
        match grammar_of(file) {
            Some(Grammar::C) => Self::Parsed(Grammar::Cpp),
            Some(grammar) => Self::Parsed(grammar),
            None => Self::Extension(extension(file).to_lowercase()),
        }
    }
}

pub fn grammar_of(file: &str) -> Option<Grammar> {
    Grammar::of_extension(extension(file))
}

fn extension(file: &str) -> &str {
    let extension = Path::new(file).extension().and_then(|it| it.to_str());
    extension.unwrap_or_default()
}

/// `None` for an executable, and for a file that is too large or can no longer be read.
pub fn read_source(path: &Path, region: Option<Region>) -> Option<String> {
    let bytes = files::read_bytes(path, LARGEST_SOURCE).ok()?;
    let decoded = text::decode_with_hint(&bytes, region).0;
    (!decoded.contains('\0')).then(|| text::nfc(&text::unix_newlines(&decoded)))
}

impl Program {
    /// The attempts that count.
    pub fn all_in(results: &Results) -> Vec<Self> {
        results.results.iter().map(Self::of_result).collect()
    }

    pub(super) fn of_result(graded: &Graded) -> Self {
        let judgement = &graded.judgement;
        let wrong = judgement
            .cases
            .iter()
            .filter(|it| it.verdict == Some(Verdict::WrongAnswer));
        let outputs = wrong.filter_map(|case| {
            let hash = &case.evidence.as_ref()?.output_hash;
            (!hash.is_empty()).then(|| (case.name.clone(), hash.clone()))
        });
        Self {
            students: vec![graded.student.clone()],
            submission: judgement.submission.clone(),
            problem: Some(judgement.problem.clone()),
            files: graded
                .files
                .iter()
                .cloned()
                .zip(graded.locations.clone())
                .collect(),
            region: graded.region(),
            wrong_outputs: outputs.collect(),
            is_added_by_hand: graded.added_by_hand,
        }
    }

    pub(super) fn of_hand_in(program: &intake::Program, problem: Option<&str>) -> Self {
        Self {
            students: vec![program.student.clone()],
            submission: program.submission.label.clone(),
            problem: problem.map(str::to_owned),
            files: program
                .names()
                .into_iter()
                .zip(program.locations())
                .collect(),
            region: None,
            wrong_outputs: Vec::new(),
            is_added_by_hand: program.provenance.by_hand,
        }
    }

    /// A source from outside the class, by itself.
    pub(super) fn of_file(path: &str, name: &str, location: &Path) -> Self {
        Self {
            submission: path.to_owned(),
            files: vec![(name.to_owned(), location.to_owned())],
            ..Self::default()
        }
    }

    /// What a pair calls it.
    pub fn name(&self) -> &str {
        self.students.first().unwrap_or(&self.submission)
    }

    pub fn is_from_outside(&self) -> bool {
        self.students.is_empty()
    }

    /// A Makefile or a data file may come first.
    pub(super) fn family(&self) -> Family {
        let mut names = self.files.iter().map(|(name, _)| name.as_str());
        let parsed = names.clone().find(|name| grammar_of(name).is_some());
        Family::of(parsed.or(names.next()).unwrap_or_default())
    }

    /// Reads the name and the text of each of its sources.
    pub fn sources(&self) -> Vec<(&str, String)> {
        let family = self.family();
        let own = self
            .files
            .iter()
            .filter(|(name, _)| Family::of(name) == family);
        own.filter_map(|(name, path)| Some((name.as_str(), read_source(path, self.region)?)))
            .collect()
    }
}
