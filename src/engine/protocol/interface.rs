//! What every protocol does.

use crate::engine::case::Case;
use crate::engine::executor::Executor;
use crate::engine::observation::Observation;
use crate::engine::program::Program;
use crate::model::{Limits, Result, Size};
use crate::sandbox::Request;

/// One start of a program on a case.
pub struct Attempt<'a> {
    pub program: &'a Program,
    pub case: &'a Case,
    /// The command that starts the program, and where the sandbox stops it.
    pub request: Request,
    /// With the language's allowance, and the cap on output worked out.
    pub limits: Limits,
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
