//! `input.spec`: one description of an input that serves as its validator, its generator, its
//! shrinker, and the measure of how well a set of cases covers its bounds. Nothing here runs a
//! program.
//!
//! - Parsing: `lexer` makes tokens, and `parser` walks them for `layout`, `constraint` and `formula`.
//! - Compiling: `compile` drives `resolve`, `property`, `attach` and `ranges`, and gives the
//!   `compiled` spec.
//! - Validating: `reader` walks the spec beside an input `stream`.
//! - Generating and shrinking: `writer` walks it with values from a `distribution` or from an `edit`.
//!
//! The reader and the writer check each value through `state`, so they agree on what is legal.

mod alphabet;
mod attach;
mod collection;
mod compile;
mod compiled;
mod compiler;
mod constraint;
mod coverage;
mod distribution;
mod edit;
mod formula;
mod generate;
mod infer;
mod layout;
mod lexer;
mod lists;
mod load;
mod narrow;
mod number;
mod parser;
mod property;
mod ranges;
mod reader;
mod resolve;
mod sampler;
mod shrink;
mod state;
mod stream;
#[cfg(test)]
mod tests;
mod validate;
mod validation;
mod value;
mod writer;

pub use compiled::Spec;
pub use coverage::Remark;
pub use sampler::Scale;
pub use shrink::{Oracle, Stop};
pub use validation::Validation;
