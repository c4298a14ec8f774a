//! The JSON Schemas with which editors complete and check the judge's TOML files.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use crate::problem::ProblemFile;
use crate::problem::case_list::CaseListFile;
use crate::problem::generated::GeneratedFile;
use crate::workspace::Config;

/// A kind of file that has a schema.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum SchemaKind {
    /// judge.toml
    #[value(alias = "judge.toml")]
    Judge,
    /// problem.toml
    #[value(alias = "problem.toml")]
    Problem,
    /// cases.toml
    #[value(alias = "cases.toml")]
    Cases,
    /// generated.toml
    #[value(alias = "generated.toml")]
    Generated,
}

impl SchemaKind {
    /// Where a workspace keeps this schema.
    pub fn path(self) -> &'static str {
        match self {
            Self::Judge => "schemas/judge.json",
            Self::Problem => "schemas/problem.json",
            Self::Cases => "schemas/cases.json",
            Self::Generated => "schemas/generated.json",
        }
    }

    pub fn schema(self) -> String {
        match self {
            Self::Judge => schema_of::<Config>(),
            Self::Problem => schema_of::<ProblemFile>(),
            Self::Cases => schema_of::<CaseListFile>(),
            Self::Generated => schema_of::<GeneratedFile>(),
        }
    }
}

/// Draft 7 is the one that TOML editors support.
fn schema_of<T: JsonSchema>() -> String {
    format!(
        "{:#}\n",
        SchemaSettings::draft07()
            .into_generator()
            .into_root_schema_for::<T>()
            .as_value()
    )
}
