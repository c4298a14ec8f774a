//! Runs a language's compiler or syntax check on a clean copy of the sources, confined like any other program.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::aids::with_header;
use super::build::{Failure, Plan};
use super::tools::Tools;
use super::{Content, Engine, ending, program};
use crate::language::{Origin, Sources, Values, class_file, java};
use crate::model::{Clip, Error, Limits, PathContext, Result, Size};
use crate::sandbox::{Cell, Input, Policy, RunOutput, Stop};
use crate::store::{CacheEntry, CacheKind};

const SCRATCH: Size = Size::mib(256);
const LONGEST_MESSAGE: usize = 8 << 10;

/// What the cache knows of a build.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Record {
    Built { class: String, note: Option<String>, needs_only_base: bool },
    Rejected { message: String },
}

/// Why one attempt to compile came to nothing.
pub(super) enum Setback {
    /// The compiler said no.
    Refused(String),
    /// It met a limit. That may be the day's luck, so it is not kept.
    Stopped(String),
    Broken(Error),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Broken(error)
    }
}

impl From<Setback> for Failure {
    fn from(setback: Setback) -> Self {
        match setback {
            Setback::Refused(message) | Setback::Stopped(message) => Self::Rejected(message),
            Setback::Broken(error) => Self::Broken(error),
        }
    }
}

impl Engine {
    pub(super) fn compile(&self, plan: &Plan) -> Result<CacheEntry<Record>, Failure> {
        if let Some(kept) = self.compile_with_aid(plan) {
            return Ok(kept);
        }
        let with_optional = plan.tools.keeps_optional();
        let mut result = self.attempt(plan, with_optional, None, false);
        if let Err(Setback::Broken(_)) = result {
            result = self.attempt(plan, with_optional, None, true);
        }
        if let Err(Setback::Refused(_) | Setback::Stopped(_)) = result {
            self.prove(&plan.tools)?;
            if with_optional != plan.tools.keeps_optional() {
                result = self.attempt(plan, false, None, false);
            }
        }
        match result {
            Err(Setback::Refused(message)) => {
                Ok(self.host.store.keep(CacheKind::Builds, plan.key, Record::Rejected { message }, None)?)
            }
            other => Ok(other?),
        }
    }

    /// Without a second try, and without asking whether the toolchain is at fault.
    pub(super) fn compile_plainly(&self, plan: &Plan, with_optional: bool) -> Result<CacheEntry<Record>, Failure> {
        Ok(self.attempt(plan, with_optional, None, false)?)
    }

    pub(super) fn compile_with_header(&self, plan: &Plan, header: &Path) -> Option<CacheEntry<Record>> {
        self.attempt(plan, plan.tools.keeps_optional(), Some(header), false).ok()
    }

    fn attempt(
        &self,
        plan: &Plan,
        with_optional: bool,
        header: Option<&Path>,
        alone: bool,
    ) -> Result<CacheEntry<Record>, Setback> {
        let Plan { tools, sources, .. } = plan;
        let language = &tools.language;
        if language.compile.is_empty() && language.check.is_empty() {
            let folder = tempfile::tempdir_in(self.temp_dir()).cannot("write in", self.temp_dir())?;
            sources.lay_out(folder.path())?;
            return self.keep(plan, folder.path());
        }
        let _permit = self.host.gate.enter(Workshop::MEMORY, alone);
        let mut workshop = self.workshop(tools, header)?;
        sources.lay_out(&workshop.folder)?;
        let compiled: Vec<&str> = sources.compiled.iter().map(String::as_str).collect();
        let (includes, main) = (&sources.include_folders(language), sources.main.as_deref().unwrap_or_default());
        let values = Values { sources: &compiled, includes, main, ..Values::default() };
        for one in compiled.chunks(1).filter(|_| !language.check.is_empty()) {
            workshop.run(&language.check, Values { sources: one, ..values })?;
        }
        if !language.compile.is_empty() {
            let mut command = language.compile.clone();
            command.retain(|word| with_optional || !language.optional.contains(word));
            workshop.run(&header.into_iter().fold(command, with_header), values)?;
        }
        self.keep(plan, &workshop.folder)
    }

    pub(super) fn workshop(&self, tools: &Arc<Tools>, also_read: Option<&Path>) -> Result<Workshop> {
        let read = tools.toolchain.read.iter().cloned().chain(also_read.map(Path::to_owned)).collect();
        let mut cell = self.host.sandbox.cell(&Policy { read, scratch: SCRATCH, feigns_chmod: true })?;
        Ok(Workshop { folder: cell.work_folder(), cell, tools: tools.clone() })
    }

    pub(super) fn keep(&self, plan: &Plan, folder: &Path) -> Result<CacheEntry<Record>, Setback> {
        let record = match plan.tools.language.uses("{class}") {
            true => java_record(&plan.sources, folder).map_err(Setback::Refused)?,
            false => Record::Built { class: String::new(), note: None, needs_only_base: false },
        };
        Ok(self.host.store.keep(CacheKind::Builds, plan.key, record, Some(folder))?)
    }
}

/// A cell in which a toolchain's programs work on the files of one folder.
pub(super) struct Workshop {
    pub cell: Cell,
    pub folder: PathBuf,
    pub tools: Arc<Tools>,
}

impl Workshop {
    pub const MEMORY: Size = Size::mib(1536);

    /// Returns what the command printed, if it succeeded.
    pub fn run(&mut self, command: &[String], values: Values) -> Result<String, Setback> {
        let limits =
            Limits { time: self.tools.language.compile_time, memory: Self::MEMORY, output: Some(Size::mib(1)) };
        let temp = self.cell.temp_folder_inside();
        let values = Values { temp: Some(&temp), stated_memory: Self::MEMORY, memory: Self::MEMORY, ..values };
        let mut request = self.tools.request(command, &values, program::caps(limits));
        request.caps.stack = Size::mib(64).0;
        let RunOutput { facts, stdout, stderr, judge_was_suspended, .. } =
            self.cell.run(&request, Input::empty()?, limits.output_cap(Size(0)))?;
        let printed = String::from_utf8_lossy(&Content::from(stdout).head(2 * LONGEST_MESSAGE)?).into_owned();
        if facts.succeeded() {
            return Ok(printed);
        }
        let inside = format!("{}/", self.cell.work_folder_inside().display());
        let Clip { text, cut } =
            Clip::of((printed + &stderr).replace(&inside, "").trim_end().as_bytes(), LONGEST_MESSAGE);
        let words = if cut { text + "\n[...]" } else { text };
        let ending = ending::describe(&facts, limits, "");
        Err(match facts.stop {
            Some(Stop::Killed | Stop::Starved) => Error::machine(format!("the compiler failed: {ending}")).into(),
            Some(Stop::Wall) if judge_was_suspended => {
                Error::machine("the judge was suspended while it compiled").into()
            }
            Some(_) => Setback::Stopped(format!("the compiler was stopped: {ending}\n{words}").trim_end().into()),
            None if words.is_empty() => Setback::Refused(format!("the compiler failed: {ending}")),
            None => Setback::Refused(words),
        })
    }
}

/// Finds the class to start in what was compiled.
fn java_record(sources: &Sources, folder: &Path) -> Result<Record, String> {
    let files = WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let classes = files.filter(|entry| entry.path().extension().is_some_and(|extension| extension == "class"));
    let classes: Vec<_> = classes.map(|class| fs::read(class.path()).unwrap_or_default()).collect();
    let entries = classes.iter().filter_map(|class| class_file::entry_of(class)).collect();
    let main = sources.main_file().filter(|_| sources.files.len() > 1);
    let preferred = main.into_iter().flat_map(|file| java::top_level_types(file.text())).map(|(name, _)| name);
    let (class, note) = java::choose(entries, &preferred.collect::<Vec<_>>())?;
    let note = note.filter(|_| main.is_none_or(|file| file.origin == Origin::Submitted));
    Ok(Record::Built { class, note, needs_only_base: classes.iter().all(|class| class_file::needs_only_base(class)) })
}
