//! The usual protocol: the program gets its whole input at once, and runs to its end.

use super::interface::{Attempt, Protocol};
use crate::engine::content::Content;
use crate::engine::ending::Disturbance;
use crate::engine::executor::{Executor, without_folder};
use crate::engine::observation::Observation;
use crate::model::{Result, Size};
use crate::sandbox::Input;

/// Gives the program its input as a file, and collects what it prints and writes.
pub struct Batch;

impl Protocol for Batch {
    fn observe(&self, executor: &mut Executor, attempt: &Attempt) -> Result<Observation> {
        let Attempt {
            program,
            case,
            request,
            limits,
        } = attempt;
        let input = Input::written_by(|file| case.stdin.copy_to(file))?;
        let mut cell = executor.take_cell(program, &case.files)?;
        let output = cell.run(request, input, limits.output_cap(Size(0)))?;
        let mut writes = Vec::new();
        for (name, _) in &case.expected.writes {
            writes.extend(
                cell.read_file(name)?
                    .map(|bytes| (name.clone(), bytes.into())),
            );
        }
        executor.put_back(program, cell);
        let stdout = Content::from(output.stdout);
        Ok(Observation {
            facts: output.facts,
            printed: Size(stdout.size().0 + output.stderr_size.0),
            stdout: Some(stdout),
            stderr: without_folder(&output.stderr, program),
            writes,
            interaction: None,
            disturbance: Disturbance::of(&output.facts, output.judge_was_suspended),
        })
    }
}
