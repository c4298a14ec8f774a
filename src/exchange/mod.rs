//! Bringing problems in from other tools, and taking problems and a class's work out to them.
//!
//! Each import or export first lists its files as `Parts`; `bundle` then writes them, whole or not
//! at all.

mod bundle;
mod case_folder;
mod classroom;
mod command;
mod companion;
pub mod course;
mod draft;
pub mod feedback;
pub mod import;
mod naming;
mod run_folder;
pub mod sources;
