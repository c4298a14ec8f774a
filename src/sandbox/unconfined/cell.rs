//! A folder in which runs start, and the collecting of what they print.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use super::input::Input;
use super::run::{Pace, Run, Scratch, broken};
use crate::model::{Error, PathContext, Result, Size};
use crate::sandbox::capture::SuspensionDetector;
use crate::sandbox::request::TEMP_FOLDER;
use crate::sandbox::{Lap, Laps, Output, Request, RunOutput, WORK_FOLDER};

/// One program's folder. It is removed with the cell.
pub struct Cell {
    scratch: Scratch,
    temp: PathBuf,
}

impl Cell {
    pub(super) fn open(temp: &Path, size: Size) -> Result<Self> {
        let make = || {
            let root = tempfile::tempdir_in(temp)?.keep();
            fs::create_dir(root.join(WORK_FOLDER))?;
            fs::create_dir(root.join(TEMP_FOLDER)).map(|()| root)
        };
        Ok(Self {
            scratch: Scratch {
                root: make().cannot("create a folder in", temp)?,
                size,
                given: 0,
            },
            temp: temp.into(),
        })
    }

    /// A new cell costs next to nothing, so none serves a second case.
    pub fn is_fresh(&self) -> bool {
        false
    }

    /// The working folder, to put files in before a run or to take them from after it.
    pub fn work_folder(&mut self) -> PathBuf {
        self.work_folder_inside()
    }

    pub fn work_folder_inside(&self) -> PathBuf {
        self.scratch.root.join(WORK_FOLDER)
    }

    pub fn temp_folder_inside(&self) -> PathBuf {
        self.scratch.root.join(TEMP_FOLDER)
    }

    /// Notes a file that was put in, so that it does not count as written by the run.
    pub(in crate::sandbox) fn note_given(&mut self, length: u64) {
        self.scratch.given += length;
    }

    pub(super) fn start(&self, request: &Request, stdin: Stdio) -> Result<Run> {
        Run::start(&self.scratch, request, stdin)
    }

    /// Runs to the end, stopping the program once it has printed more than `most_output`.
    pub fn run(
        &mut self,
        request: &Request,
        input: &Input,
        most_output: Size,
    ) -> Result<RunOutput> {
        let (output, _) = self.run_in_laps(request, input, most_output, None)?;
        Ok(output)
    }

    /// The same, with the start of each lap. Those that were asked for as the run ended are missing.
    pub fn run_in_laps(
        &mut self,
        request: &Request,
        input: &Input,
        most_output: Size,
        mut laps: Option<Laps>,
    ) -> Result<(RunOutput, Vec<Lap>)> {
        let mut run = self.start(request, input.stream().map_err(broken)?)?;
        let (mut suspension, mut pace) = (SuspensionDetector::start(), Pace::new());
        let (mut stdout, mut room) = (Output::Memory(Vec::new()), most_output.0);
        let mut begun = Vec::new();
        loop {
            let printed = run.read_stdout()?;
            let kept = &printed[..printed.len().min(room as usize)];
            let (has_printed, is_flood) = (!printed.is_empty(), kept.len() < printed.len());
            room -= kept.len() as u64;
            stdout
                .push(kept, &self.temp)
                .map_err(|error| Error::io("keep the output", &error))?;
            if let Some(laps) = laps.as_mut().filter(|_| has_printed)
                && (laps.begins_lap)(kept)
            {
                begun.extend(run.begin_lap(laps.cpu, laps.wall));
            }
            if is_flood {
                run.stop_flood();
            }
            pace.rest(run.read_stderr()? || has_printed);
            suspension.look();
            run.watch()?;
            if let Some(facts) = run.finished() {
                return Ok((run.output(facts, stdout, suspension.was_suspended()), begun));
            }
        }
    }
}

impl Drop for Cell {
    fn drop(&mut self) {
        remove_tree(&self.scratch.root);
    }
}

/// Removes a file or a folder. What stays behind is swept with the cache's other leftovers.
pub fn remove_tree(path: &Path) {
    let _ = fs::remove_dir_all(path).or_else(|_| fs::remove_file(path));
}
