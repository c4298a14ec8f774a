//! What the terminal and the pages say of similar programs.

use std::collections::HashMap;

use crate::class::results::{SharedWording, SimilarPair, Student, WordingKind};

pub const CAUTION: &str = "Likeness is no proof, and it changes no score. \
    Code that you gave out stops counting once it is in the statement or in provided/.";

/// What students are called.
pub struct Names<'a>(HashMap<&'a str, &'a Student>);

impl<'a> Names<'a> {
    pub fn of(students: &'a [Student]) -> Self {
        Self(students.iter().map(|it| (it.id.as_str(), it)).collect())
    }

    /// Who handed in each of the two programs.
    pub fn sides(&self, pair: &SimilarPair) -> [String; 2] {
        let b = if pair.against {
            pair.b.clone()
        } else {
            self.team(&pair.b, &pair.b_partners)
        };
        [self.team(&pair.a, &pair.a_partners), b]
    }

    /// Everyone in a cluster, each once.
    pub fn members(&self, cluster: &[&SimilarPair]) -> Vec<String> {
        let mut members = Vec::from_iter(cluster.iter().flat_map(|pair| self.sides(pair)));
        members.sort_by(|a, b| crate::model::text::natural_cmp(a, b));
        members.dedup();
        members
    }

    fn team(&self, first: &str, partners: &[String]) -> String {
        let called = |id: &str| {
            self.0
                .get(id)
                .map_or_else(|| id.to_owned(), |it| it.called())
        };
        let ids = [first]
            .into_iter()
            .chain(partners.iter().map(String::as_str));
        Vec::from_iter(ids.map(called)).join(" & ")
    }
}

pub fn percent(pair: &SimilarPair) -> String {
    format!("{:.0}%", (pair.similarity * 100.0).floor())
}

/// What is shared, without its text.
pub fn kind(shared: &SharedWording) -> &'static str {
    match shared.kind {
        WordingKind::Comment => "the comment",
        WordingKind::Output => "the wrong output on",
        WordingKind::String => "the string",
        WordingKind::Name => "the name",
    }
}

/// A cluster in a few words. Its closest pair comes first.
pub fn gist(cluster: &[&SimilarPair]) -> String {
    let limit = if cluster.len() > 1 { "up to " } else { "" };
    let shared = cluster[0].shared.first();
    let shared = shared.map(|it| format!("; nobody else has {} `{}`", kind(it), it.text));
    format!(
        "{limit}{} alike{}",
        percent(cluster[0]),
        shared.unwrap_or_default()
    )
}
