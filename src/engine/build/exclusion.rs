//! Compiles a harness without the calls or tests that the compiler refuses, so that a missing
//! function costs only the cases that need it.

use std::collections::{BTreeMap, BTreeSet};

use super::compile::Compilation;
use super::recipe::BuildRecord;
use super::sandbox::{CompileFailure, shortened};
use crate::language::Sources;
use crate::language::harness::{self, Blame};
use crate::language::runtime;
use crate::store::CacheEntry;

/// A compiler reports only so many errors at once, and a linker none before the compiler is content.
const MOST_ROUNDS: usize = 24;

type Reasons = BTreeMap<usize, String>;

/// `message` is the compiler's refusal of the whole. It is the error too if the student's own code
/// is at fault.
pub fn compile_the_rest(
    whole: Compilation,
    mut message: String,
) -> Result<CacheEntry<BuildRecord>, CompileFailure> {
    let (mut sources, mut unbuilt) = (whole.sources.clone(), Reasons::new());
    let mut may_repair = true;
    for _ in 0..MOST_ROUNDS {
        let repaired = runtime::of(whole.recipe.language()).repair(&sources, &message);
        if let Some(repaired) = repaired.filter(|_| may_repair) {
            (sources, may_repair) = (repaired, false);
        } else {
            let found = match harness::blame(&sources, &message) {
                Blame::Submission => break,
                Blame::Helpers(users, mended) => {
                    sources = *mended;
                    users
                }
                Blame::Units(named) if named.keys().any(|it| !unbuilt.contains_key(it)) => named,
                Blame::Units(_) | Blame::Unknown => search(
                    Compilation {
                        sources: &sources,
                        unbuilt: &unbuilt,
                        ..whole
                    },
                    &message,
                )?,
            };
            unbuilt = found.into_iter().chain(unbuilt).collect();
        }
        let rest = harness::without_units(&sources, |position| unbuilt.contains_key(&position));
        match (Compilation {
            sources: &rest,
            unbuilt: &unbuilt,
            ..whole
        })
        .run()
        {
            Err(CompileFailure::Refused(again)) => message = again,
            other => return other,
        }
    }
    Err(CompileFailure::Refused(shortened(&message)))
}

/// Finds the units that are refused by compiling some at a time, as `message` names none. The fault
/// is then in a declaration that they share, or else in the student's code.
fn search(tried: Compilation, message: &str) -> Result<Reasons, CompileFailure> {
    let mut found = Reasons::new();
    if let Some(own) = refusal_of(tried, &[])? {
        return Err(CompileFailure::Refused(own));
    }
    let units = tried.sources.units.as_deref().unwrap_or_default();
    let left: Vec<usize> = (0..units.len())
        .filter(|position| !tried.unbuilt.contains_key(position))
        .collect();
    let files: BTreeSet<&String> = left.iter().map(|&position| &units[position].file).collect();
    for file in &files {
        let of_file: Vec<usize> = left
            .iter()
            .copied()
            .filter(|&position| units[position].file == **file)
            .collect();
        let refusal = match files.len() {
            1 => Some(shortened(message)),
            _ => refusal_of(tried, &of_file)?,
        };
        if let Some(refusal) = refusal {
            bisect(tried, &of_file, &refusal, &mut found)?;
        }
    }
    match found.is_empty() {
        true => Err(CompileFailure::Refused(shortened(message))),
        false => Ok(found),
    }
}

/// A linker misses only what is used, so a function that needs a missing one may spare some tests.
fn bisect(
    tried: Compilation,
    units: &[usize],
    refusal: &str,
    found: &mut Reasons,
) -> Result<(), CompileFailure> {
    let is_linkers = ["undefined reference", "Undefined symbols"].map(|it| refusal.contains(it));
    if units.len() == 1 || !is_linkers.contains(&true) {
        found.extend(units.iter().map(|&position| (position, refusal.to_owned())));
        return Ok(());
    }
    for half in units.chunks(units.len().div_ceil(2)) {
        if let Some(refusal) = refusal_of(tried, half)? {
            bisect(tried, half, &refusal, found)?;
        }
    }
    Ok(())
}

/// What the compiler says to a harness of these units alone, if it refuses that.
fn refusal_of(tried: Compilation, units: &[usize]) -> Result<Option<String>, CompileFailure> {
    let sources: &Sources =
        &harness::without_units(tried.sources, |position| !units.contains(&position));
    match (Compilation { sources, ..tried }).compile() {
        Ok(_) => Ok(None),
        Err(CompileFailure::Refused(message)) => Ok(Some(shortened(&message))),
        Err(other) => Err(other),
    }
}
