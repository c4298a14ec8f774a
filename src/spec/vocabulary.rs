//! The words that a phrase such as `A is sorted` may use.

/// A word of a phrase that says something about its subjects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Integer,
    Decimal,
    String,
    Character,
    Distinct,
    Unordered,
    Increasing,
    Decreasing,
    NonDecreasing,
    NonIncreasing,
    Sorted,
    Strictly,
    Permutation,
    Graph,
    Directed,
    Simple,
    Connected,
    Tree,
    Forest,
    Acyclic,
    Even,
    Odd,
    Exactly,
    Prime,
    Coprime,
    Parents,
}

#[rustfmt::skip]
pub const KEYWORDS: &[(Keyword, &[&str])] = &[
    (Keyword::Integer, &["integer", "integers", "int", "long"]),
    (Keyword::Decimal, &["decimal", "real", "reals", "float", "double"]),
    (Keyword::String, &["string", "strings", "word", "words", "text"]),
    (Keyword::Character, &["char", "chars", "character", "characters"]),
    (Keyword::Distinct, &["distinct", "unique", "different"]),
    (Keyword::Unordered, &["unordered"]),
    (Keyword::Increasing, &["increasing"]),
    (Keyword::Decreasing, &["decreasing"]),
    (Keyword::NonDecreasing, &["nondecreasing", "ascending"]),
    (Keyword::NonIncreasing, &["nonincreasing", "descending"]),
    (Keyword::Sorted, &["sorted"]),
    (Keyword::Strictly, &["strictly"]),
    (Keyword::Permutation, &["permutation", "permutations"]),
    (Keyword::Graph, &["graph", "undirected"]),
    (Keyword::Directed, &["directed", "digraph"]),
    (Keyword::Simple, &["simple"]),
    (Keyword::Connected, &["connected"]),
    (Keyword::Tree, &["tree"]),
    (Keyword::Forest, &["forest"]),
    (Keyword::Acyclic, &["acyclic", "dag"]),
    (Keyword::Even, &["even"]),
    (Keyword::Odd, &["odd"]),
    (Keyword::Exactly, &["exactly"]),
    (Keyword::Prime, &["prime", "primes"]),
    (Keyword::Coprime, &["coprime"]),
    (Keyword::Parents, &["parent", "parents"]),
];
#[rustfmt::skip]
pub const ALPHABETS: &[(&str, &str)] = &[
    ("lowercase", "a-z"), ("uppercase", "A-Z"), ("letters", "a-zA-Z"), ("digits", "0-9"), ("binary", "01"),
    ("alphanumeric", "a-zA-Z0-9"),
];
pub const FILLERS: &[&str] = &[
    "is", "are", "a", "an", "the", "form", "forms", "all", "pairwise", "and", "of", "on", "in",
    "over", "from", "with", "matches", "edges", "pairs", "vertices", "nodes", "at", "most",
    "order", "number", "numbers", "consists", "array", "rooted",
];

pub fn keyword_named(word: &str) -> Option<Keyword> {
    let word = word.to_lowercase().replace('_', "");
    KEYWORDS
        .iter()
        .find(|(_, spellings)| spellings.contains(&word.as_str()))
        .map(|(named, _)| *named)
}

pub fn alphabet_named(word: &str) -> Option<&'static str> {
    ALPHABETS
        .iter()
        .find(|(name, _)| *name == word)
        .map(|(_, letters)| *letters)
}
