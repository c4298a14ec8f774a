//! What every protocol does.

use std::path::PathBuf;

use crate::check::value::Outcome;
use crate::engine::case::Case;
use crate::engine::content::Content;
use crate::engine::ending::Disturbance;
use crate::engine::executor::{Executor, without_folder};
use crate::engine::observation::Observation;
use crate::engine::program::{Program, SCRATCH};
use crate::language::harness::RESULT_FILE;
use crate::model::{Limits, Result, Size};
use crate::sandbox::{Cell, LeftFile, Request, RunOutput};

/// One start of a program on a case.
pub struct Attempt<'a> {
    pub program: &'a Program,
    pub case: &'a Case,
    pub folder: Folder<'a>,
    /// The command that starts the program, and where the sandbox stops it.
    pub request: Request,
    /// With the language's allowance, and the cap on output worked out.
    pub limits: Limits,
}

/// The program's current folder.
#[derive(Clone, Copy)]
pub struct Folder<'a> {
    /// The files that it finds there.
    pub given: &'a [(PathBuf, Content)],
    /// Whether all files that it leaves are observed, and not only those that the case expects.
    pub shows_all: bool,
}

impl Attempt<'_> {
    /// The observation of a run that has ended in `cell`.
    pub fn observation(&self, cell: &mut Cell, output: RunOutput) -> Observation {
        let names = match self.folder.shows_all {
            true => cell.file_names(),
            false => self
                .case
                .expected
                .writes
                .iter()
                .map(|(name, _)| name.clone())
                .collect(),
        };
        let most = self.limits.output_cap(Size(0));
        let outcome = match self
            .case
            .call
            .as_ref()
            .map(|_| cell.left_file(RESULT_FILE.as_ref(), SCRATCH))
        {
            Some(LeftFile::Regular(bytes)) => Outcome::of_driver(&bytes),
            _ => None,
        };
        let writes = names.into_iter().map(|name| {
            let left = cell.left_file(&name, most);
            (name, left)
        });
        let mut stdout = Content::from(output.stdout);
        let mut stderr_head = output.stderr_head;
        // A script that prints its own name must not print where the cache keeps it.
        if self.case.settings.program_name.is_some() {
            stderr_head = self.program.without_folder(&stderr_head);
            if let Content::Bytes(bytes) = &stdout {
                stdout = self.program.without_folder(bytes).into();
            }
        }
        Observation {
            facts: output.facts,
            printed: Size(stdout.size().0 + output.stderr_size.0),
            stdout: Some(stdout),
            stderr: without_folder(&output.stderr, self.program),
            stderr_head,
            writes: writes.collect(),
            outcome,
            has_read_input: true,
            dialogue: None,
            interaction: None,
            disturbance: Disturbance::of(&output.facts, output.judge_was_suspended),
        }
    }
}

/// A way to drive a program through a case.
pub trait Protocol {
    /// The memory that the protocol's own programs may use beside the one that is judged.
    fn extra_memory(&self, _case: &Case) -> Size {
        Size(0)
    }

    /// Runs the program once, with no second try. An error is the machine's or the problem's.
    fn observe(&self, executor: &mut Executor, attempt: &Attempt) -> Result<Observation>;
}
