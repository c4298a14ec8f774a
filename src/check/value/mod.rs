//! The values that functions return: how they are written, and when two are the same.

mod compare;
mod literal;
mod model;
mod outcome;
#[cfg(test)]
mod tests;

pub use literal::parse;
pub use outcome::Outcome;
