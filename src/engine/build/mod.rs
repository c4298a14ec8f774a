//! From a submission to a program.
//!
//! The [`Builder`] has a submission made into a [`Recipe`], and then finds that recipe's build in
//! the cache or has it compiled.

mod accelerators;
mod builder;
mod checking;
mod compile;
mod compile_servers;
pub mod edited;
mod exclusion;
mod planner;
mod recipe;
mod sandbox;
mod self_test;

pub use accelerators::{AcceleratorOrder, Demand};
pub use builder::Builder;
pub use checking::CheckingBuilds;
pub use recipe::{BuildInfo, Recipe};
pub use sandbox::{BuildSandbox, shortened};
