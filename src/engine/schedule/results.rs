//! Keeps the results of cases, each under the hash of all that went into its run.
//!
//! A case's name, weight, hint and group are no part of that, and neither is `input.spec`: only the bytes
//! that the program is given count. So editing those reruns nothing.

use std::collections::HashMap;
use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::check::value::Outcome;
use crate::check::{AnswerWords, Pattern, Points, Protocol};
use crate::engine::build::Builder;
use crate::engine::case::{Answer, Case, Expected, ExpectedText};
use crate::engine::case_files::CaseFiles;
use crate::engine::content::Content;
use crate::engine::load_case::load_case;
use crate::engine::once::Once;
use crate::engine::program::Program;
use crate::engine::prompting::compared_cases_key;
use crate::language::Language;
use crate::language::harness::Call;
use crate::model::Allowance;
use crate::problem::{CaseSettings, InputMode, Problem, Tool};
use crate::sandbox;
use crate::store::{Key, Store};

/// All that decides a result.
#[derive(Serialize)]
struct RunInput<'a> {
    /// The size and time of the judge's binary. Another build may measure or compare in another
    /// way.
    judge: (u64, SystemTime),
    /// It covers the sources, the toolchain, the language's commands and `read`, and the sandbox
    /// level.
    build: Key,
    allowance: Option<Allowance>,
    out_of_memory: &'a [String],
    /// The key of a `CaseInput`.
    case: Key,
}

/// The part of a `RunInput` that is the same for every program.
#[derive(Serialize)]
struct CaseInput<'a> {
    args: &'a [OsString],
    stdin: blake3::Hash,
    /// What a failed case is tried on again.
    stdin_as_utf8: Option<blake3::Hash>,
    files: Vec<(&'a Path, blake3::Hash)>,
    stdout: Option<ExpectedInput<'a>>,
    stderr: Option<ExpectedInput<'a>>,
    writes: Vec<(&'a Path, ExpectedInput<'a>)>,
    call: &'a Option<Call>,
    outcome: &'a Option<Outcome>,
    exit: &'a RangeInclusive<i32>,
    settings: CaseSettings,
    answer_words: Option<&'a AnswerWords>,
    /// The cases that show how a program prompts.
    compared_cases: Option<Key>,
    checker: Option<(Protocol, Key)>,
    interactor: Option<(Protocol, Key)>,
}

#[derive(Serialize)]
enum ExpectedInput<'a> {
    Answer {
        text: blake3::Hash,
        saved: Option<blake3::Hash>,
    },
    Bytes(blake3::Hash),
    Pattern(&'a Pattern),
}

/// The cached results that one batch of jobs finds and adds. Whatever cannot be read has no key.
pub struct ResultCache<'a> {
    store: &'a Store,
    builder: &'a Builder,
    judge: Option<(u64, SystemTime)>,
    /// By the problem's folder and the case's name.
    case_keys: Once<(PathBuf, String), Option<Key>>,
}

impl<'a> ResultCache<'a> {
    pub fn new(store: &'a Store, builder: &'a Builder) -> Self {
        Self {
            store,
            builder,
            judge: sandbox::judge_build(),
            case_keys: Once::default(),
        }
    }

    /// The results that a build has on these cases, by the cases' indices.
    pub fn find<T: Clone + DeserializeOwned>(
        &self,
        problem: &Problem,
        build: Key,
        language: &Language,
        cases: impl Iterator<Item = usize>,
    ) -> HashMap<usize, T> {
        let kept = self.store.log(build).read::<T>();
        if kept.is_empty() {
            return HashMap::new();
        }
        let result_of = |index: usize| {
            let saved = &problem.cases[index];
            let case_key = self
                .case_keys
                .get((problem.folder.clone(), saved.name.clone()), || {
                    self.case_key(problem, &load_case(self.store.temp(), problem, saved).ok()?)
                })?;
            let key = self.run_key(problem, build, language, case_key)?;
            Some((index, kept.get(&key.to_string())?.clone()))
        };
        cases.filter_map(result_of).collect()
    }

    /// `key_before` is the case's key before the run. A case that was edited during it leaves no
    /// result.
    pub fn keep(
        &self,
        problem: &Problem,
        program: &Program,
        case: &Case,
        key_before: Key,
        result: &impl Serialize,
    ) {
        let (build, language) = (program.key(), program.language());
        let is_unchanged =
            !reads_files_in_place(case) || self.case_key(problem, case) == Some(key_before);
        if is_unchanged && let Some(key) = self.run_key(problem, build, language, key_before) {
            self.store.log(build).append(key, result);
        }
    }

    fn run_key(
        &self,
        problem: &Problem,
        build: Key,
        language: &Language,
        case: Key,
    ) -> Option<Key> {
        Some(Key::for_input(&RunInput {
            judge: self.judge?,
            build,
            allowance: problem.allowances.then_some(language.allowance),
            out_of_memory: &language.out_of_memory,
            case,
        }))
    }

    pub fn case_key(&self, problem: &Problem, case: &Case) -> Option<Key> {
        // Every field is named, so that a new one cannot be left out of the key.
        let Case {
            args,
            stdin,
            files,
            call,
            expected:
                Expected {
                    stdout,
                    stderr,
                    writes,
                    outcome,
                    exit,
                },
            settings,
        } = case;
        let mut settings = settings.clone();
        if problem.judging_tools().next().is_none() {
            // A package's weights stand here, but only a program's score is measured against them.
            settings.points = Points::default();
        }
        let built = |tool: &Tool| Some((tool.protocol, self.builder.build_tool(tool).ok()?.key()));
        Some(Key::for_input(&CaseInput {
            args,
            stdin: hash(stdin)?,
            stdin_as_utf8: if_present(
                CaseFiles {
                    problem,
                    temp: self.store.temp(),
                }
                .as_utf8(stdin)
                .as_ref(),
                hash,
            )?,
            files: files
                .iter()
                .map(|(name, content)| Some((&**name, hash(content)?)))
                .collect::<Option<_>>()?,
            stdout: if_present(stdout.as_ref(), hash_expected)?,
            stderr: if_present(stderr.as_ref(), hash_expected)?,
            writes: writes
                .iter()
                .map(|(name, answer)| Some((&**name, hash_expected(answer)?)))
                .collect::<Option<_>>()?,
            call,
            outcome,
            exit,
            answer_words: (settings.input_mode == InputMode::Prompted)
                .then(|| problem.answer_words()),
            compared_cases: (settings.input_mode == InputMode::Prompted)
                .then(|| compared_cases_key(self.store.temp(), problem)),
            settings,
            checker: if_present(problem.checker.tool(), built)?,
            interactor: if_present(problem.interactor.as_ref(), built)?,
        }))
    }
}

/// Whether the run reads some of the case from the problem's folder, and not from a copy.
fn reads_files_in_place(case: &Case) -> bool {
    let saved = case.expected.texts().filter_map(|text| match text {
        ExpectedText::Answer(answer) => answer.saved.as_ref(),
        _ => None,
    });
    let expected = case
        .expected
        .texts()
        .filter_map(ExpectedText::content)
        .chain(saved);
    let given = case
        .files
        .iter()
        .map(|(_, content)| content)
        .chain([&case.stdin]);
    given
        .chain(expected)
        .any(|content| matches!(content, Content::File(_)))
}

/// The digest of a part that may be absent. `None` if the part is there and has no digest.
fn if_present<T, D>(part: Option<T>, digest: impl FnOnce(T) -> Option<D>) -> Option<Option<D>> {
    match part {
        Some(part) => digest(part).map(Some),
        None => Some(None),
    }
}

fn hash_expected(expected: &ExpectedText) -> Option<ExpectedInput<'_>> {
    Some(match expected {
        ExpectedText::Answer(Answer { text, saved }) => ExpectedInput::Answer {
            text: hash(text)?,
            saved: if_present(saved.as_ref(), hash)?,
        },
        ExpectedText::Bytes(bytes) => ExpectedInput::Bytes(hash(bytes)?),
        ExpectedText::Pattern(pattern) => ExpectedInput::Pattern(pattern),
    })
}

fn hash(content: &Content) -> Option<blake3::Hash> {
    match content {
        Content::Bytes(bytes) => Some(blake3::hash(bytes)),
        _ => Some(
            blake3::Hasher::new()
                .update_reader(content.open().ok()?)
                .ok()?
                .finalize(),
        ),
    }
}
