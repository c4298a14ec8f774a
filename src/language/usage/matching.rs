//! Decides whether a fact is a use of the name in a rule.

use super::facts::{Certainty, Fact, Subject};
use super::library::{Kind, Library, ends_with, is_below, split};
use super::meaning::{Form, Meaning};
use super::value::Foreign;

const STREAMS: &str = "java.util.stream";
const STANDARD_STREAMS: [&str; 2] = ["java.io.PrintStream", "java.io.InputStream"];

/// The name in a rule, for one language.
pub struct Target<'a> {
    pub library: &'a Library,
    pub meaning: &'a Meaning,
    /// Empty for a header.
    pub path: &'a str,
    pub form: Form,
}

/// How a fact's name stands to the rule's, the weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Relation {
    /// As `HashMap` to `Map`: the teacher may or may not have meant it.
    Near,
    /// It is a part of the module or the header.
    Inside,
    Same,
}

impl Target<'_> {
    /// Whether the fact surely is a use, or nothing if it surely is none.
    pub fn is_sure_use(&self, fact: &Fact) -> Option<bool> {
        let relation = match &fact.subject {
            Subject::Foreign(foreign) => self.of_foreign(foreign)?,
            Subject::Loose { name, owners } => self.of_loose(name, owners)?,
            Subject::Provided(_) => return None,
        };
        Some(match fact.certainty {
            Certainty::Sure => relation != Relation::Near,
            Certainty::IfNamed => relation == Relation::Same,
            Certainty::Maybe => false,
        })
    }

    fn of_foreign(&self, foreign: &Foreign) -> Option<Relation> {
        let (library, meaning) = (self.library, self.meaning);
        if let Some(header) = &meaning.header {
            // A method of an object that came from elsewhere is no use of its header.
            let relation = if foreign.is_on_object {
                Relation::Near
            } else {
                Relation::Inside
            };
            return (library.header_of(&foreign.path) == Some(header)).then_some(relation);
        }
        let listed = meaning
            .paths
            .iter()
            .filter_map(|target| self.relation(foreign, target));
        let doubtful = meaning.doubtful_paths.iter();
        let near =
            doubtful.filter_map(|target| self.relation(foreign, target).and(Some(Relation::Near)));
        listed.chain(near).chain(self.of_unlisted(foreign)).max()
    }

    /// A name that no table has is taken as the teacher and the student wrote it.
    fn of_unlisted(&self, foreign: &Foreign) -> Option<Relation> {
        let path = &foreign.path;
        if self.library.find(path).is_some() {
            return None;
        }
        let mut prefixes = path.match_indices('.').map(|(at, _)| &path[..at]);
        if self.meaning.is_known() {
            // `sort` covers `numpy.sort`, but `split` hardly means `os.path.split`.
            let root = self.library.kind(prefixes.next().unwrap_or_default());
            let is_installed = matches!(root, None | Some(Kind::Package));
            let relation = if is_installed {
                Relation::Same
            } else {
                Relation::Near
            };
            (ends_with(path, self.path) && !foreign.is_guess).then_some(relation)
        } else if ends_with(path, self.path) {
            Some(Relation::Same)
        } else {
            prefixes
                .any(|it| ends_with(it, self.path))
                .then_some(Relation::Inside)
        }
    }

    fn relation(&self, foreign: &Foreign, target: &str) -> Option<Relation> {
        let (library, path) = (self.library, foreign.path.as_str());
        let ((owner, name), (target_owner, target_name)) = (split(path), split(target));
        if name == target_name {
            if library.derives(owner, target_owner)
                || foreign.made_as.as_deref() == Some(target_owner)
            {
                return Some(Relation::Same);
            }
            if library.is_type(owner) && library.derives(target_owner, owner) {
                return Some(Relation::Near);
            }
        }
        let is_module = matches!(
            library.kind(target),
            Some(Kind::Module | Kind::Open | Kind::Package)
        );
        // A program gets a stream from `Arrays.stream` without naming its package.
        let result = library.find(path).and_then(|entry| entry.result);
        if target == STREAMS && result.is_some_and(|it| is_below(library.full_name(it), STREAMS)) {
            return Some(Relation::Inside);
        }
        if !is_below(path, target) {
            // The name is a subtype of the rule's, or it gives such an object, as `split` a list.
            return library.derives(path, target).then_some(Relation::Near);
        }
        let is_java_package = is_module && target.starts_with("java.");
        // `java.util.*` imports nothing from `java.util.stream`.
        let is_deeper = path[target.len() + 1..].starts_with(char::is_lowercase);
        if is_java_package && is_deeper && self.form == Form::Wildcard {
            return None;
        }
        // Every program prints with `System.out`, whose type happens to be of `java.io`.
        if is_java_package && foreign.is_on_object && STANDARD_STREAMS.contains(&owner) {
            return None;
        }
        // Java's streams are used without their names, but so is Python's `io`, by every `open`.
        let is_written = !foreign.is_on_object || is_java_package;
        Some(if is_written {
            Relation::Inside
        } else {
            Relation::Near
        })
    }

    /// It is a use if it is one whichever of the types the object has.
    fn of_loose(&self, name: &str, owners: &[&str]) -> Option<Relation> {
        let named = |paths: &[String]| {
            let paths = paths.iter().map(|path| split(path));
            let owners = paths.filter(|(owner, last)| *last == name && self.library.is_type(owner));
            Vec::from_iter(owners.map(|(owner, _)| owner.to_owned()))
        };
        let (wanted, doubtful) = (
            named(&self.meaning.paths),
            named(&self.meaning.doubtful_paths),
        );
        let derives = |a: &str, b: &str| self.library.derives(a, b);
        let is_wanted = |owner: &&str| wanted.iter().any(|it| derives(owner, it));
        if !owners.is_empty() && owners.iter().all(is_wanted) {
            return Some(Relation::Same);
        }
        let is_unlisted = split(self.path).1 == name && self.library.is_open(split(self.path).0);
        (!wanted.is_empty() || !doubtful.is_empty() || is_unlisted).then_some(Relation::Near)
    }
}
