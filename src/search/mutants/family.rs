//! A program and its mutants, each of which is built when it is first asked for.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use crate::engine::{Engine, Job, Mode, Program, Workload};
use crate::files::name_of;
use crate::language::mutation::{self, Aim, Edit, SWITCH, Schema, Slip};
use crate::language::syntax::Grammar;
use crate::language::{BuildFailure, SourceFile, Submission};
use crate::model::{Judgement, PathContext, Result};
use crate::problem::Problem;

/// The mutants in one build. The JVM does not optimise a method that has grown too long.
const NATIVE_BATCH: usize = 160;
const JAVA_BATCH: usize = 100;
/// The compilations that one batch may take, before the rest of it is built one by one.
const MOST_COMPILATIONS: usize = 10;

/// Judges up to the first failure, and looks at no rule.
pub const QUICKLY: Mode = Mode {
    fail_fast: true,
    reuse_results: false,
    inspects: false,
};

/// One edit of one of a program's sources.
pub struct Mutant {
    /// Its index among the program's sources.
    file: usize,
    pub edit: Edit,
    batch: Option<usize>,
    alone: OnceLock<Result<Option<Built>>>,
}

/// A mutant that can be run.
#[derive(Clone)]
pub struct Built {
    pub program: Program,
    /// The build that it shares with others, and its number there.
    pub shared: Option<(Arc<SharedBuild>, usize)>,
}

/// One build of many mutants, which are numbered from 1.
pub struct SharedBuild {
    /// With no edit switched on.
    pub unswitched: Program,
    pub size: usize,
    /// The numbers of those that a sieve has turned away.
    pub sifted_out: OnceLock<Result<HashSet<usize>>>,
}

/// An edit as a person reads it.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    pub file: String,
    pub line: usize,
    /// The whole lines, as they were and as they become.
    pub before: String,
    pub after: String,
    pub kind: Slip,
}

/// Mutants of one source that share a build. `None` stands for one that does not compile.
#[derive(Default)]
struct Batch {
    members: Vec<usize>,
    built: OnceLock<Result<HashMap<usize, Option<Built>>>>,
}

/// A program with its mutants.
pub struct Family<'a> {
    pub engine: &'a Engine,
    pub submission: Submission,
    pub original: Program,
    pub mutants: Vec<Mutant>,
    batches: Vec<Batch>,
}

impl<'a> Family<'a> {
    /// The mutants come in the order of `priority`, lowest first.
    pub fn new<K: Ord>(
        engine: &'a Engine,
        submission: Submission,
        original: Program,
        aim: Aim,
        priority: impl Fn(&SourceFile, &Edit) -> K,
    ) -> Self {
        let mut mutants = Vec::new();
        for (file, source) in original.own_sources() {
            let (Some(grammar), Ok(text)) = (source.grammar(), str::from_utf8(source.bytes()))
            else {
                continue;
            };
            let edits = mutation::edits(text, grammar, aim).into_iter();
            let edits = edits.filter(|edit| as_handed_in(source, edit).is_some());
            mutants.extend(edits.map(|edit| Mutant {
                file,
                edit,
                batch: None,
                alone: OnceLock::new(),
            }));
        }
        mutants.sort_by_cached_key(|it| priority(original.source(it.file), &it.edit));
        let (mut batches, mut open) = (Vec::<Batch>::new(), HashMap::new());
        let numbered = mutants.iter_mut().enumerate();
        for (index, mutant) in numbered.filter(|(_, it)| it.edit.can_be_switched()) {
            let is_java = original.source(mutant.file).grammar() == Some(Grammar::Java);
            let batch = *open.entry(mutant.file).or_insert(batches.len());
            batches.resize_with(batches.len().max(batch + 1), Batch::default);
            batches[batch].members.push(index);
            mutant.batch = Some(batch);
            if batches[batch].members.len() == if is_java { JAVA_BATCH } else { NATIVE_BATCH } {
                open.remove(&mutant.file);
            }
        }
        Self {
            engine,
            submission,
            original,
            mutants,
            batches,
        }
    }

    /// What it takes to build all mutants, and to run each so often.
    pub fn workload(&self, runs_of_each: usize) -> Workload<'_> {
        let loners = self.mutants.iter().filter(|it| it.batch.is_none());
        Workload {
            original: &self.original,
            compilations: loners.count() + self.batches.len() * MOST_COMPILATIONS,
            runs: self.mutants.len() * runs_of_each,
        }
    }

    /// `None` if it does not compile.
    pub fn built(&self, index: usize) -> Result<Option<Built>> {
        let mutant = &self.mutants[index];
        if let Some(batch) = mutant.batch.map(|batch| &self.batches[batch]) {
            let built = batch
                .built
                .get_or_init(|| self.build_together(&batch.members));
            if let Some(built) = built.as_ref().map_err(Clone::clone)?.get(&index) {
                return Ok(built.clone());
            }
        }
        self.built_alone(index)
    }

    /// Its plain build if that has been made, as a shared one lays out memory otherwise.
    pub fn truest_build(&self, index: usize) -> Result<Option<Built>> {
        let plain = self.mutants[index].alone.get().cloned();
        plain.unwrap_or_else(|| self.built(index))
    }

    /// While one thread builds a batch, the thread with its second mutant would only wait. This is a
    /// mutant of the next batch, for that thread to build meanwhile.
    pub fn ahead_of(&self, index: usize) -> Option<usize> {
        let batch = self.mutants[index].batch.filter(|batch| batch % 2 == 0)?;
        let is_waiting =
            self.engine.jobs() > 1 && self.batches[batch].members.get(1) == Some(&index);
        let next = self.batches.get(batch + 1).filter(|_| is_waiting)?;
        next.members.first().copied()
    }

    /// The mutant as it would be built if its author had made the edit.
    pub fn built_alone(&self, index: usize) -> Result<Option<Built>> {
        let Mutant {
            file, edit, alone, ..
        } = &self.mutants[index];
        let build = || {
            let text = edit.apply(&self.original.source(*file).text());
            match self.engine.build_edited(&self.original, *file, text, false) {
                Ok(program) => Ok(Some(Built {
                    program,
                    shared: None,
                })),
                Err(BuildFailure::Rejected(_)) => Ok(None),
                Err(BuildFailure::Broken(error)) => Err(error),
            }
        };
        alone.get_or_init(build).clone()
    }

    /// Leaves out those that the compiler blames. If it blames none, each half is tried by itself.
    fn build_together(&self, members: &[usize]) -> Result<HashMap<usize, Option<Built>>> {
        let file = self.mutants[members[0]].file;
        let source = self.original.source(file);
        let (text, grammar) = (source.text(), source.grammar().unwrap_or(Grammar::C));
        let (mut built, mut waiting) = (HashMap::new(), vec![members.to_vec()]);
        for _ in 0..MOST_COMPILATIONS {
            waiting.retain(|members| members.len() > 1);
            let Some(mut members) = waiting.pop() else {
                break;
            };
            let edits: Vec<&Edit> = members.iter().map(|&it| &self.mutants[it].edit).collect();
            let schema = Schema::new(&text, grammar, &edits);
            match self
                .engine
                .build_edited(&self.original, file, schema.text.clone(), true)
            {
                Ok(program) => {
                    let switched =
                        |number: usize| program.with_variable(SWITCH, &number.to_string());
                    let shared = Arc::new(SharedBuild {
                        unswitched: switched(0),
                        size: members.len(),
                        sifted_out: OnceLock::new(),
                    });
                    for (&member, &number) in members.iter().zip(&schema.numbers) {
                        let (program, shared) = (switched(number), Some((shared.clone(), number)));
                        built.insert(member, Some(Built { program, shared }));
                    }
                }
                Err(BuildFailure::Rejected(message)) => {
                    let mut blamed = schema.blamed(source.base_name(), &message);
                    if blamed.is_empty() {
                        blamed = mutation::blamed_for_flow(&text, &edits, &message);
                    }
                    if blamed.is_empty() {
                        waiting.push(members.split_off(members.len() / 2));
                    }
                    for at in blamed.into_iter().rev() {
                        built.insert(members.remove(at), None);
                    }
                    waiting.push(members);
                }
                Err(BuildFailure::Broken(error)) => return Err(error),
            }
        }
        Ok(built)
    }

    pub fn change(&self, index: usize) -> Change {
        let Mutant { file, edit, .. } = &self.mutants[index];
        let source = self.original.source(*file);
        let text = source.text();
        let lines = edit.lines(&text);
        Change {
            file: source.as_handed_in().0.to_owned(),
            line: edit.line(&text),
            after: edit.apply_within(&text, &lines),
            before: text[lines].to_owned(),
            kind: edit.slip,
        }
    }

    pub fn summary(&self, index: usize) -> String {
        let Mutant { file, edit, .. } = &self.mutants[index];
        edit.summary(&self.original.source(*file).text())
    }

    /// Judges a copy of the submission that has the edit, as any submission is judged. `None` if
    /// the edited file cannot be told among those handed in.
    pub fn judge(
        &self,
        index: usize,
        problem: &Problem,
        cases: Option<Vec<usize>>,
        mode: Mode,
    ) -> Result<Option<Judgement>> {
        let Mutant { file, edit, .. } = &self.mutants[index];
        let source = self.original.source(*file);
        let Submission { root, files, .. } = &self.submission;
        let is_edited = |file: &Path| files.len() == 1 || name_of(file) == source.as_handed_in().0;
        let (Some(text), true) = (
            as_handed_in(source, edit),
            files.iter().any(|it| is_edited(it)),
        ) else {
            return Ok(None);
        };
        let temp = self.engine.temp_dir();
        let folder = tempfile::tempdir_in(temp).cannot("create a folder in", temp)?;
        for file in files {
            let copy = folder.path().join(file);
            fs::create_dir_all(copy.parent().unwrap_or(folder.path()))
                .and_then(|()| match is_edited(file) {
                    true => fs::write(&copy, &text),
                    false => fs::copy(root.join(file), &copy).map(drop),
                })
                .cannot("make a copy of", file)?;
        }
        let submission = Submission {
            root: folder.path().to_owned(),
            ..self.submission.clone()
        };
        let job = Job {
            problem,
            submission,
            cases,
        };
        Ok(self.engine.judge(&[job], mode, &mut |_| {}).pop())
    }

    pub fn judge_original(
        &self,
        problem: &Problem,
        cases: Vec<usize>,
        mode: Mode,
    ) -> Option<Judgement> {
        let job = Job {
            problem,
            submission: self.submission.clone(),
            cases: Some(cases),
        };
        self.engine.judge(&[job], mode, &mut |_| {}).pop()
    }

    pub fn is_native(&self) -> bool {
        let mut sources = self.original.own_sources();
        sources.any(|(_, source)| matches!(source.grammar(), Some(Grammar::C | Grammar::Cpp)))
    }
}

/// The source as its author wrote it, with the edit. `None` if the judge has changed those lines.
fn as_handed_in(source: &SourceFile, edit: &Edit) -> Option<String> {
    let (built, written) = (source.text(), str::from_utf8(source.as_handed_in().1).ok()?);
    let lines = edit.lines(&built);
    let earlier = written.split_inclusive('\n').take(edit.line(&built) - 1);
    let (start, rest) = written.split_at(earlier.map(str::len).sum());
    let end = rest.strip_prefix(&built[lines.clone()])?;
    Some([start, &edit.apply_within(&built, &lines), end].concat())
}
