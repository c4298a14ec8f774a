//! Programming languages: their tables, their syntax, and what is particular to their runtimes.
//!
//! Nothing here runs a submission. A submission's way through this module is [`Submission`], then
//! [`Project`], which chooses its files, then [`Sources`], the clean copy that is built.

pub mod checking;
mod command;
mod definition;
mod encoding;
mod failure;
mod file_stamp;
mod fitting;
pub mod harness;
pub mod linter;
pub mod mutation;
pub mod normal_form;
pub mod own_build;
pub mod platform;
mod preparation;
mod project;
mod registry;
pub mod runtime;
mod shebang;
mod shim;
mod source_file;
mod sources;
mod submission;
pub mod syntax;
mod table;
mod toolchain;
pub mod usage;

pub use command::{PROGRAM, Values, expand};
pub use definition::Language;
pub use encoding::clean_source;
pub use failure::BuildFailure;
pub use preparation::{HandedIn, Preparation, provided_files};
pub use project::{Age, CaseNames, DataFile, Member, Project, Selection, is_data};
pub use registry::Languages;
pub use shebang::Shebang;
pub use shim::ShimQuery;
pub use source_file::{Origin, ProvidedFile, SourceFile};
pub use sources::{SourceLine, Sources, Unit};
pub use submission::{Form, Submission};
pub use table::LanguageTable;
pub use toolchain::{Fingerprint, Toolchain};
