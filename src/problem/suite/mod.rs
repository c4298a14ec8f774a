//! `[suite]`: the teacher's unit tests, each of which is one case.

mod cases;
mod files;

pub use cases::cases;
pub use files::TestSuite;
