//! Runs the mutants of a program: to measure a problem's cases, and to repair a wrong program.
//!
//! `family` builds them, `trials` runs them, and `examples` makes up inputs, some with the
//! programs' `literals`. `measure`, `expose` and `propose` are the three steps of `strengthen`.
//! `near_miss` seeks a repair within a `budget`: `screens` turn most candidates away, and `luck`
//! those that only fit the cases.

mod budget;
mod examples;
mod expose;
mod family;
mod literals;
mod luck;
mod measure;
mod near_miss;
mod propose;
mod screens;
mod strengthen;
mod trials;

pub use family::Change;
pub use near_miss::near_miss;
pub use propose::{BoundedGroup, NewCase};
pub use strengthen::{Strength, StrengthenOptions, Survivor, strengthen};
