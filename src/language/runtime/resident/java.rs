//! Which Java programs can share a JVM from case to case, and how it is started.

use std::ffi::OsString;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::language::definition::Language;
use crate::language::sources::Sources;

pub const CLASS: &str = "JudgeResident";
pub const SOURCE: &str = include_str!("JudgeResident.java");
/// Where its classes lie, within the accelerator's folder.
pub const FOLDER: &str = "resident";
pub const FLAGS: [&str; 4] = [
    // Only short runs count, and the optimising compiler would start again for each of them.
    "-XX:TieredStopAtLevel=1",
    // The garbage of earlier cases must not look like this one's memory.
    "-Xmn12m",
    "-XX:-OmitStackTraceInFastThrow",
    "-Djdk.reflect.useNativeAccessorOnly=true",
];

/// Classes by which a program could leave something behind in the JVM, or see how it was started.
const TELLING_CLASSES: &str = "lang/Thread lang/InheritableThreadLocal lang/StackWalker lang/StackTraceElement \
    lang/SecurityManager io/FileDescriptor io/Console util/Timer util/IdentityHashMap util/WeakHashMap";
/// The same for methods.
const TELLING_METHODS: &str = "getRuntime setProperty clearProperty setProperties getenv identityHashCode intern \
    finalize parallel parallelStream parallelSort parallelSetAll parallelPrefix findStatic findVirtual \
    findConstructor findStaticSetter findStaticVarHandle inheritedChannel";
/// Types whose hash does not come from an object's identity.
const VALUES: &str =
    "String Integer Long Short Byte Character Boolean Double Float BigInteger BigDecimal";
const COLLECTIONS: &str = "List ArrayList LinkedList Set HashSet TreeSet";

pub fn suits(language: &Language) -> bool {
    let has = |flag: &str| language.run.iter().any(|word| word == flag);
    language
        .run
        .ends_with(&["-cp", "{classpath}", "{class}"].map(String::from))
        && has("-Dfile.encoding=UTF-8")
        && has("-Dstdout.encoding=UTF-8")
}

pub fn apply(folder: &Path, args: &mut Vec<OsString>) {
    let option = args.len().saturating_sub(3);
    let own = ["-cp".into(), folder.join(FOLDER).into(), CLASS.into()];
    args.splice(
        option..=option,
        FLAGS.map(OsString::from).into_iter().chain(own),
    );
}

/// Whether a name in a class file lets the program tell one JVM from another.
pub fn is_telling(name: &str) -> bool {
    let is_class = |rest: &str| {
        TELLING_CLASSES
            .split_whitespace()
            .any(|class| rest.starts_with(class))
            || rest == "lang/IO"
            || (rest.starts_with("util/concurrent/")
                && !rest.starts_with("util/concurrent/atomic/"))
    };
    name.split("java/").skip(1).any(is_class)
        || TELLING_METHODS.split_whitespace().any(|it| it == name)
}

/// Whether the sources show that no order depends on identity hashes, which a fresh JVM hands out
/// in one sequence and a used one in another. Nor may they print a stack trace as their output.
pub fn is_repeatable(sources: &Sources) -> bool {
    sources
        .files
        .iter()
        .all(|file| is_repeatable_code(&file.outline().bare_code))
}

fn is_repeatable_code(code: &str) -> bool {
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"\b(?:Hash)?(?:Map|Set|table)\s*<\s*(?:(\w+)\s*<\s*)?(\w+)\s*([\[<]?)";
        Regex::new(pattern).expect("it is valid")
    });
    static OTHER: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"\b(groupingBy|toSet|toMap)\b|printStackTrace\s*\(\s*\w|new\s+Hash(Map|Set|table)\s*\(";
        Regex::new(pattern).expect("it is valid")
    });
    let is_among = |names: &str, name: &str| names.split_whitespace().any(|it| it == name);
    let keys_are_values = KEY.captures_iter(code).all(|key| {
        let outer = key
            .get(1)
            .is_none_or(|it| is_among(COLLECTIONS, it.as_str()));
        outer && is_among(VALUES, &key[2]) && key[3].is_empty()
    });
    keys_are_values && !OTHER.is_match(code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_keys_with_a_hash_of_their_own_value_are_repeatable() {
        for code in [
            "Map<String, Node> m = new HashMap<>();",
            "HashSet < List<Integer> > seen;",
            "TreeSet<Node> s; TreeMap<Node, Node> m; Map.Entry<Node, Node> e; e.printStackTrace();",
        ] {
            assert!(is_repeatable_code(code), "{code}");
        }
        for code in [
            "Set<Node> s = new HashSet<>();",
            "HashMap<int[], String> m;",
            "Set<List<Node>> s;",
            "Set<Pair<Integer, Node>> s;",
            "Set s = new HashSet();",
            "var s = nodes.stream().collect(Collectors.toSet());",
            "e.printStackTrace(System.out);",
        ] {
            assert!(!is_repeatable_code(code), "{code}");
        }
    }
}
