//! Programs that the judge builds around a student's functions and classes: a driver for calls, or
//! a runner for the teacher's unit tests.

mod absence;
mod assembly;
mod calls;
mod discovery;
mod framework;
mod helpers;
mod parts;
mod selection;
mod signatures;
mod suite;
mod teachers_code;
mod unbuilt;

pub use assembly::Harness;
pub use calls::SCOPE_OPENING;
pub use discovery::{FoundTest, discover, without_tests};
pub use framework::Framework;
pub use parts::{Call, RESULT_FILE, Suite, SuiteFile};
pub use signatures::expected_signatures;
pub use suite::{RUNNER_OBJECT, runner_sources};
pub use teachers_code::TeachersCode;
pub use unbuilt::{Blame, blame, without_units};
