//! Two programs that were compared for copying. All of it is for the teacher's eyes only.

use serde::{Deserialize, Serialize};

/// How alike two programs are, and where.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SimilarPair {
    /// `None` if nothing tells the problem of either program.
    pub problem: Option<String>,
    /// A student's id.
    pub a: String,
    /// Another student's id, or the path of a program from outside the class.
    pub b: String,
    /// From 0 to 1.
    pub similarity: f64,
    pub suspect: bool,
    pub regions: Vec<Region>,
    pub a_submission: String,
    pub b_submission: String,
    /// The other members of the group that handed in `a`'s program.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub a_partners: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub b_partners: Vec<String>,
    /// Whether `b` is from outside the class.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub against: bool,
    /// Suspect pairs that are joined through their programs have one number, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<usize>,
    /// What a suspect pair has, and nobody outside its cluster.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shared: Vec<SharedWording>,
}

/// A stretch of one program, and the stretch of the other that does the same in the same way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Region {
    pub a: Lines,
    pub b: Lines,
}

/// Lines of a file, counted from 1. The last is among them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lines {
    pub file: String,
    pub start: usize,
    pub end: usize,
}

/// Something that both writers were free to choose.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SharedWording {
    pub kind: WordingKind,
    pub text: String,
    /// How many programs have it, the two among them.
    pub programs: usize,
}

/// In the order in which they are telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WordingKind {
    Comment,
    /// A wrong output. Its text is the name of the case.
    Output,
    String,
    Name,
}

impl SimilarPair {
    /// The ids of all who handed in either program.
    pub fn students(&self) -> impl Iterator<Item = &String> {
        let b = (!self.against).then_some(&self.b);
        [&self.a]
            .into_iter()
            .chain(&self.a_partners)
            .chain(b)
            .chain(&self.b_partners)
    }
}

/// The suspects among `pairs`, a list for each cluster, in the order of their numbers.
pub fn clusters(pairs: &[SimilarPair]) -> Vec<Vec<&SimilarPair>> {
    let mut suspects = Vec::from_iter(pairs.iter().filter(|pair| pair.suspect));
    suspects.sort_by_key(|pair| pair.cluster);
    let clusters = suspects.chunk_by(|a, b| a.cluster == b.cluster);
    clusters.map(<[_]>::to_vec).collect()
}
