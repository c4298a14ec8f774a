//! Results as bytes, one file a format. With `cli`, the only code that prints.

pub mod authoring;
pub mod ci;
pub mod class;
pub mod diagnostic;
pub mod doctor;
pub mod plan;
pub mod problem;
pub mod run;
pub mod terminal;
