//! Makes a student's files fit the teacher's code that calls them, whatever they are named and
//! whatever else they hold.

mod clashes;
mod java;
mod native;
mod python;

pub use clashes::avoid_clashes;
pub use native::rename_main;
pub use python::leave_out_tryouts;

use super::sources::Sources;
use super::syntax::Grammar;

/// Gives the student's files the names and packages under which the provided ones look for them.
pub fn fit_names(grammar: Option<Grammar>, sources: &mut Sources) {
    match grammar {
        Some(Grammar::Python) => python::name_modules(sources),
        Some(Grammar::Java) => java::move_packages(sources),
        Some(Grammar::C | Grammar::Cpp) => native::name_included_files(sources),
        Some(Grammar::JavaScript) | None => {}
    }
}

/// Switches off the parts with which the student ran the code, where a provided file runs it now.
pub fn fit_to_drivers(grammar: Option<Grammar>, sources: &mut Sources) {
    match grammar {
        Some(Grammar::Python) => python::fit_imported_modules(sources),
        Some(Grammar::C | Grammar::Cpp) => native::yield_main(sources),
        _ => {}
    }
}
