//! Gets the reference's answer to an input, as `judge solve` does.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::engine::reference;
use crate::engine::{Content, Engine};
use crate::model::{Error, PathContext, Result, Size};
use crate::problem::{Problem, Reference};
use crate::{files, solvers};

/// A built-in solver holds its input in memory, and its legal inputs are far smaller than this.
const LARGEST_BUILTIN_INPUT: Size = Size::mib(16);

/// The answer of a built-in solver, if the problem's reference is one. No sandbox is needed for
/// that.
///
/// `input` is a file, or `-` for standard input.
pub fn with_builtin(problem: &Problem, input: &Path) -> Result<Option<Vec<u8>>> {
    if problem.interactor.is_some() {
        let message = format!(
            "`{}` is interactive, so an input alone has no answer",
            problem.id
        );
        return Err(Error::input(message).help("try a program on it with `judge run --input FILE`"));
    }
    let Some(Reference::Builtin(name)) = &problem.reference else {
        return Ok(None);
    };
    let solver = solvers::find(name)?;
    let mut bytes = Vec::new();
    let mut source = files::open_or_stdin(input)?.take(LARGEST_BUILTIN_INPUT.0 + 1);
    source
        .read_to_end(&mut bytes)
        .cannot("read", name_of(input))?;
    if source.limit() == 0 {
        let error = Error::input(format!("the input is larger than {LARGEST_BUILTIN_INPUT}"));
        return Err(error.at(name_of(input)).help("is it the right file?"));
    }
    (solver.solve)(&bytes)
        .map(Some)
        .map_err(|error| error.at(name_of(input)))
}

/// The answer of the problem's reference program. It lasts as long as the engine.
pub fn with_program(engine: &Engine, problem: &Problem, input: &Path) -> Result<Content> {
    let mut source = files::open_or_stdin(input)?;
    let copy = engine.temp_dir().join("solve.in");
    File::create(&copy)
        .and_then(|mut copy| io::copy(&mut source, &mut copy))
        .cannot("read", name_of(input))?;
    reference::answer(
        &mut engine.runner(),
        problem,
        &engine.case_input(problem, &copy)?,
    )
}

fn name_of(input: &Path) -> &Path {
    if input == "-" {
        Path::new("standard input")
    } else {
        input
    }
}
