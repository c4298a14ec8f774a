//! Runs a problem's checker or interactor on one case's files, and reads its ruling.

use std::fs::{self, File};
use std::path::Path;

use super::content::Content;
use super::executor::{Execution, run_undisturbed};
use super::host::Host;
use super::program::{Program, SCRATCH};
use crate::check::{Call, CheckerExit, INTERACTOR_OUTPUT, Paths, Role};
use crate::model::{Error, Limits, PathContext, Result, Ruling, Size, Time};
use crate::problem::{CaseSettings, Tool};
use crate::sandbox::{Cell, Input, LeftFile, Purpose, Request, RunOutput};

const FEEDBACK: &str = "feedback";

/// The files that a checker is given.
#[derive(Clone, Copy)]
pub struct CheckerFiles<'a> {
    pub input: &'a Content,
    pub answer: &'a Content,
    pub output: &'a Content,
}

/// A checker or an interactor that is ready to be started on one case.
pub struct CheckerProcess<'a> {
    tool: &'a Tool,
    program: &'a Program,
    settings: &'a CaseSettings,
    call: Call,
    pub request: Request,
}

/// What a checker or an interactor may use on one case.
pub fn limits(settings: &CaseSettings) -> Limits {
    let time = Time(settings.limits.time.0 * 2).max(Time::secs(10));
    settings.checker_limits.over(Limits {
        time,
        memory: Size::mib(2048),
        output: Some(Size::mib(8)),
    })
}

/// Runs a checker to its end.
pub fn run(
    host: &Host,
    tool: &Tool,
    program: &Program,
    settings: &CaseSettings,
    files: CheckerFiles,
) -> Result<Ruling> {
    let limits = limits(settings);
    let mut last = None;
    let output = run_undisturbed(host, limits, || {
        let (checker, cell) = last.insert(CheckerProcess::prepare(
            host,
            tool,
            program,
            Role::Checker,
            settings,
            files,
        )?);
        let input = match checker.call.output_on_stdin {
            true => Input::written_by(|file| files.output.copy_to(file))?,
            false => Input::empty()?,
        };
        cell.run(&checker.request, &input, limits.output_cap(Size(0)))
    })?;
    let (checker, mut cell) = last.expect("a run that ended had a cell");
    checker.ruling(&mut cell, output)
}

impl<'a> CheckerProcess<'a> {
    /// Also returns the cell to start it in, which holds the case's files.
    pub fn prepare(
        host: &Host,
        tool: &'a Tool,
        program: &'a Program,
        role: Role,
        settings: &'a CaseSettings,
        files: CheckerFiles,
    ) -> Result<(Self, Cell)> {
        let named = [
            ("input", files.input),
            ("answer", files.answer),
            ("output", files.output),
        ];
        let room = Size(
            SCRATCH.0
                + named
                    .iter()
                    .map(|(_, content)| content.size().0)
                    .sum::<u64>(),
        );
        let mut cell = host
            .sandbox
            .cell_for(Purpose::Checker, &program.policy(room))?;
        let (folder, inside) = (cell.work_folder(), cell.work_folder_inside());
        let put = |(name, content): (&str, &Content)| {
            content.copy_to(&mut File::create(folder.join(name))?)
        };
        fs::create_dir(folder.join(FEEDBACK))
            .and_then(|()| named.into_iter().try_for_each(put))
            .cannot("give the checker its files in", host.store.temp())?;

        let [input, answer, output] = &named.map(|(name, _)| inside.join(name));
        let paths = Paths {
            input,
            answer,
            output,
            feedback: &inside.join(FEEDBACK),
        };
        let args = if role == Role::Interactor {
            &settings.interactor_args
        } else {
            &settings.checker_args
        };
        let call = tool.protocol.call(role, &paths, args);
        let limits = limits(settings);
        let mut request = program.request(&call.args, Size::mib(256), limits);
        request.caps.wall = limits.time.0;
        Ok((
            Self {
                tool,
                program,
                settings,
                call,
                request,
            },
            cell,
        ))
    }

    /// What it ruled, given the cell in which it ran.
    pub fn ruling(&self, cell: &mut Cell, output: RunOutput) -> Result<Ruling> {
        let run = Execution::new(self.program, output, limits(self.settings));
        let Some(status) = run.status() else {
            let message = format!("the checker failed: {}", run.failure().unwrap_or_default());
            return Ok(Ruling::Failed { message });
        };
        let mut feedback = Vec::new();
        for &name in self.call.feedback_files {
            feedback.extend(feedback_file(cell, name)?.map(|bytes| (name, bytes)));
        }
        let stdout = run.stdout.head(1 << 16)?;
        let exit = CheckerExit {
            status,
            stdout: &stdout,
            stderr: run.stderr.as_bytes(),
            feedback: &feedback,
        };
        Ok(self.tool.protocol.ruling(&exit, self.settings.points))
    }

    /// What a testlib interactor wrote for a checker to read.
    pub fn written_file(&self, cell: &mut Cell) -> Result<Vec<u8>> {
        let written = match self.call.writes_output {
            true => feedback_file(cell, INTERACTOR_OUTPUT)?,
            false => None,
        };
        Ok(written.unwrap_or_default())
    }
}

fn feedback_file(cell: &mut Cell, name: &str) -> Result<Option<Vec<u8>>> {
    match cell.left_file(&Path::new(FEEDBACK).join(name), SCRATCH) {
        LeftFile::Regular(bytes) => Ok(Some(bytes)),
        LeftFile::Absent | LeftFile::Unreadable => Ok(None),
        LeftFile::TooLarge => Err(Error::input(format!(
            "the checker wrote more than {SCRATCH} to {name}"
        ))),
    }
}
