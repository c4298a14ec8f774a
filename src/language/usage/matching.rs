//! Decides whether a fact is a use of the name in a rule.

use super::facts::{Certainty, Fact, Subject};
use super::library::{Kind, Library, ends_with, is_below, split};
use super::meaning::{Form, Meaning};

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
            Subject::Foreign { path, is_on_object } => {
                self.of_foreign(path, *is_on_object, fact)?
            }
            Subject::Loose { name, owners } => self.of_loose(name, owners)?,
            Subject::Provided(_) => return None,
        };
        Some(match fact.certainty {
            Certainty::Sure => relation != Relation::Near,
            Certainty::IfNamed => relation == Relation::Same,
            Certainty::Maybe => false,
        })
    }

    fn of_foreign(&self, path: &str, is_on_object: bool, fact: &Fact) -> Option<Relation> {
        let Self {
            library, meaning, ..
        } = self;
        let is_listed = library.find(path).is_some();
        if let Some(header) = &meaning.header {
            let is_inside = library.header_of(path) == Some(header);
            // `a.size()` on a string that `argv` gave is no use of `<string>`.
            return is_inside.then_some(if is_on_object {
                Relation::Near
            } else {
                Relation::Inside
            });
        }
        let targets = meaning.paths.iter();
        let relations = targets.filter_map(|target| self.relation(path, is_on_object, target));
        let mut doubtful = meaning.doubtful_paths.iter();
        let is_near = doubtful.any(|target| self.relation(path, is_on_object, target).is_some());
        // A name that no table has is taken as the teacher and the student wrote it.
        let mut prefixes = path.match_indices('.').map(|(at, _)| &path[..at]);
        let unlisted = match () {
            () if is_listed || self.path.is_empty() || meaning.is_keyword => None,
            () if ends_with(path, self.path) && (!meaning.is_known() || !is_on_object) => {
                let is_guess = fact.certainty != Certainty::Sure && meaning.is_known();
                (!is_guess).then_some(Relation::Same)
            }
            () if meaning.is_known() => None,
            () => prefixes
                .any(|it| ends_with(it, self.path))
                .then_some(Relation::Inside),
        };
        relations
            .chain(unlisted)
            .chain(is_near.then_some(Relation::Near))
            .max()
    }

    fn relation(&self, path: &str, is_on_object: bool, target: &str) -> Option<Relation> {
        let library = self.library;
        let ((owner, name), (target_owner, target_name)) = (split(path), split(target));
        if name == target_name && library.derives(owner, target_owner) {
            return Some(Relation::Same);
        }
        if name == target_name && library.is_type(owner) && library.derives(target_owner, owner) {
            return Some(Relation::Near);
        }
        let is_module = matches!(
            library.kind(target),
            Some(Kind::Module | Kind::Open | Kind::Package)
        );
        if is_below(path, target) {
            // `java.util.*` imports nothing from `java.util.stream`.
            let next = path[target.len() + 1..].starts_with(char::is_lowercase);
            let is_deeper =
                self.form == Form::Wildcard && is_module && target.starts_with("java") && next;
            return match () {
                () if is_deeper => None,
                () if is_on_object && !is_module => Some(Relation::Near),
                () => Some(Relation::Inside),
            };
        }
        let is_subtype = library.is_type(path) && library.derives(path, target);
        (is_subtype || (is_module && library.derives(owner, target) && !library.is_type(target)))
            .then_some(Relation::Near)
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
