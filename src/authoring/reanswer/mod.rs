//! Has the reference answer every case again, as after it was corrected.

mod change;
mod listed;
mod workflow;

pub use change::AnswerChange;
pub use workflow::{Reanswered, reanswer};
