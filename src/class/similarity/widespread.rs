//! Programs that so much of a class has handed in that they are not suspect. Either the teacher gave
//! the code out and the judge was not told, or it has gone round.

use std::collections::{BTreeMap, HashSet};

use super::teams::Entry;
use crate::class::results::SimilarPair;
use crate::model::text::count;

const FEWEST_PROGRAMS: usize = 3;
/// It is some twenty lines.
const FEWEST_TRAITS: usize = 80;
const MOST_NAMED: usize = 12;

/// A sentence for each set of programs that have one structure, and are not all among the suspects.
pub fn warnings(class: &[Entry], provided: &HashSet<u64>, pairs: &[SimilarPair]) -> Vec<String> {
    let mut sets: BTreeMap<u64, Vec<&Entry>> = BTreeMap::new();
    for entry in class {
        let hashes = entry.fingerprint.structure.iter().map(|it| it.0);
        let own = hashes.filter(|hash| !provided.contains(hash));
        if own.clone().count() >= FEWEST_TRAITS {
            sets.entry(own.fold(0, u64::wrapping_add))
                .or_default()
                .push(entry);
        }
    }
    let suspects = pairs
        .iter()
        .filter(|pair| pair.suspect)
        .flat_map(SimilarPair::students);
    let suspects: HashSet<&str> = suspects.map(String::as_str).collect();
    let is_news = |set: &Vec<&Entry>| {
        set.len() >= FEWEST_PROGRAMS && set.iter().any(|it| !suspects.contains(it.program.name()))
    };
    let warning = |set: Vec<&Entry>| {
        let names =
            Vec::from_iter(set.iter().take(MOST_NAMED).map(|it| it.program.name())).join(", ");
        let rest = if set.len() > MOST_NAMED {
            " and others"
        } else {
            ""
        };
        let problem = set[0]
            .program
            .problem
            .as_ref()
            .map(|id| format!(" for {id}"));
        format!(
            "{} of {}{} are one program in all but names and layout, and too common to be suspect: \
             {names}{rest}; if you gave that code out, put it in the statement or in provided/",
            set.len(),
            count(class.len(), "program"),
            problem.unwrap_or_default(),
        )
    };
    sets.into_values().filter(is_news).map(warning).collect()
}
