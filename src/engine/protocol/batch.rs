//! The usual protocol: the program gets its whole input at once, and runs to its end.

use super::interface::{Attempt, Protocol};
use crate::engine::executor::Executor;
use crate::engine::observation::Observation;
use crate::model::{Result, Size};
use crate::sandbox::Input;

/// Gives the program its input as a file, and collects what it prints and writes.
pub struct Batch;

impl Protocol for Batch {
    fn observe(&self, executor: &mut Executor, attempt: &Attempt) -> Result<Observation> {
        let input = Input::written_by(|file| attempt.case.stdin.copy_to(file))?;
        let mut cell = executor.take_cell(attempt.program, attempt.folder.given)?;
        let output = cell.run(&attempt.request, &input, attempt.limits.output_cap(Size(0)))?;
        let observation = attempt.observation(&mut cell, output);
        executor.put_back(attempt.program, cell);
        Ok(Observation {
            has_read_input: input.was_read(),
            ..observation
        })
    }
}
