//! Tables of programs, each with what it does and does not use.

mod check;
mod java;
mod javascript;
mod names;
mod native;
mod not_run;
mod properties;
mod python;
