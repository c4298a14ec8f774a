//! `input.spec`: one description of an input that serves as its validator, its generator, its
//! shrinker, and the measure of how well a set of cases covers its bounds. Nothing here runs a
//! program.
//!
//! - Parsing: `lexer` makes tokens, and `parser` walks them for `layout`, `constraint` and `formula`.
//! - Compiling: `compile` drives `rules`, `resolve`, `property`, `graphs`, `attach` and `ranges`,
//!   and gives the `compiled` spec.
//! - Validating: `reader` walks the spec beside an input `stream`.
//! - Generating and shrinking: `writer` walks it with values from a `distribution` or from an `edit`.
//!   `plans` draws whole lists and `shapes` ahead, and `quota` plants the values that a list needs.
//!
//! The reader and the writer check each value through `state`, so they agree on what is legal.

mod aggregate;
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
mod explain;
mod expr;
mod formula;
mod generate;
mod graphs;
mod infer;
mod layout;
mod lexer;
mod lists;
mod load;
mod narrow;
mod number;
mod parser;
mod pattern;
mod pattern_text;
mod plans;
mod primes;
mod property;
mod quota;
mod ranges;
mod reader;
mod resolve;
mod rules;
mod sampler;
mod shapes;
mod shrink;
mod spelling;
mod state;
mod stream;
#[cfg(test)]
mod tests;
mod validate;
mod validation;
mod value;
mod vocabulary;
mod writer;

pub use compiled::Spec;
pub use coverage::Remark;
pub use sampler::{Scale, Shape};
pub use shrink::{Oracle, Stop};
pub use validation::Validation;
