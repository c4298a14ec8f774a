//! Finds where a program uses a name, for the rules `forbid` and `require`. It does no I/O.
//!
//! A false accusation costs a grade, so whatever is unsure is [`Answer::Unknown`].
//!
//! 1. `read` turns the sources of any language into one `Program` of scopes and references.
//! 2. `resolver` gives each reference its value, with the scopes of `lookup` and the standard
//!    names of `library`.
//! 3. `facts` lists the references that are not to the student's own names, and `recursion` the
//!    calls that go round in a circle.
//! 4. `meaning` says what a rule's name stands for, and `matching` compares that with each fact.

mod answers;
mod facts;
mod feature;
mod foreign;
mod library;
mod lookup;
mod matching;
mod meaning;
mod not_run;
mod overloads;
mod program;
mod reach;
mod read;
mod recursion;
mod resolver;
mod source;
#[cfg(test)]
mod tests;
mod value;

pub use answers::Usage;
pub use feature::Feature;
pub use read::preprocessed_for_linux;
#[allow(unused_imports, reason = "callers reach it through `Answer`")]
pub use source::Use;
pub use source::{Answer, Setting, Source};
