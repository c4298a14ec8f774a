//! Runs the mutants of a program: to measure a problem's cases, and to repair a wrong program.
//!
//! `family` builds them, `trials` runs them, and `examples` makes up inputs. `measure`, `expose` and
//! `propose` are the three steps of `strengthen`. `near_miss` repairs, with `screens` and a `budget`.

mod budget;
mod examples;
mod expose;
mod family;
mod measure;
mod near_miss;
mod propose;
mod screens;
mod strengthen;
mod trials;

pub use family::Change;
pub use near_miss::near_miss;
pub use strengthen::{Strength, StrengthenOptions, Survivor, strengthen};
