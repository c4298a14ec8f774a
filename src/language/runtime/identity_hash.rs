//! Whether a Java program's output may depend on the identity hashes of its objects.
//!
//! A stock JVM hands them out in one sequence in every run, so such a program has one right result.
//! Any other way to start it gives another sequence.

use std::sync::LazyLock;

use regex_lite::Regex;

/// Types whose hash comes from their value.
const VALUES: &str =
    "String Integer Long Short Byte Character Boolean Double Float BigInteger BigDecimal";
const COLLECTIONS: &str = "List ArrayList LinkedList Set HashSet TreeSet";

/// A type that may be a hash table, and the first of its arguments.
static KEY: LazyLock<Regex> = LazyLock::new(|| {
    let container =
        r"\b(?:(?:Concurrent|Identity|Weak)?Hash(?:Map|Set|table)|Map|Set|Collection|Iterable)";
    Regex::new(&format!(
        r"{container}\s*<\s*(?:(\w+)\s*<\s*)?([\w?]+)\s*([\[<]?)"
    ))
    .expect("it is valid")
});
/// A hash table whose keys are not written beside it, or a hash that is asked for.
static UNKNOWN_KEY: LazyLock<Regex> = LazyLock::new(|| {
    let new = r"new\s+(?:java\.util\.)?Hash(?:Map|Set|table)\s*";
    let patterns = [
        format!(r"{new}\("),
        format!(r"(?:[^=\s]|\b(?:var|Object)\s+\w+\s*=)\s*{new}<\s*>"),
        r"\b(?:groupingBy|toSet|toMap|identityHashCode)\b|Hash(?:Map|Set)\s*::".to_owned(),
        r"(?:\.|::)\s*(?:hashCode|deepHashCode|hash)\b".to_owned(),
    ];
    Regex::new(&patterns.join("|")).expect("it is valid")
});

/// `code` is all of a program, without its comments and strings.
pub fn may_show_in(code: &str) -> bool {
    let is_among = |names: &str, name: &str| names.split_whitespace().any(|it| it == name);
    let is_value = |key: regex_lite::Captures| {
        let outer = key
            .get(1)
            .is_none_or(|it| is_among(COLLECTIONS, it.as_str()));
        outer && is_among(VALUES, &key[2]) && key[3].is_empty()
    };
    UNKNOWN_KEY.is_match(code) || (code.contains("Hash") && !KEY.captures_iter(code).all(is_value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_keys_with_a_hash_of_their_own_value_are_safe() {
        for code in [
            "Map<String, Node> m = new HashMap<>();",
            "HashSet < List<Integer> > seen; seen = new HashSet<>();",
            "TreeSet<Node> s; Map<Node, Node> m = new TreeMap<>(); class Bag<T> implements Iterable<T> {}",
        ] {
            assert!(!may_show_in(code), "{code}");
        }
        for code in [
            "Set<Node> s = new HashSet<>();",
            "HashMap<int[], String> m;",
            "HashSet<List<Node>> s;",
            "HashSet<Pair<Integer, Node>> s;",
            "Set s = new HashSet();",
            "Collection<Colour> s = new HashSet<>();",
            "var s = new HashSet<>(colours);",
            "for (Colour c : new HashSet<>(colours)) {}",
            "var s = nodes.stream().collect(Collectors.toSet());",
            "int slot = key.hashCode() % size;",
        ] {
            assert!(may_show_in(code), "{code}");
        }
    }
}
