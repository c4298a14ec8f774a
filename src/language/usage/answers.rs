//! Answers whether a program uses a name.

use super::facts::{self, Certainty, Fact, Subject};
use super::feature::{Feature, LOOP, RECURSION};
use super::library::{Library, ends_with, is_below, split};
use super::matching::Target;
use super::meaning::{Form, Meaning, Pattern, plain_header};
use super::not_run::NotRun;
use super::program::{Program, Site};
use super::read;
use super::recursion::{self, Recursion};
use super::resolver::Resolver;
use super::source::{Answer, Setting, Source, Use};
use crate::language::syntax::Grammar;

/// These repeat something, so a rule that asks for a loop may be content with them.
const LIKE_LOOPS: [&str; 2] = ["forEach", "for_each"];

/// What a program uses. It is parsed once for all rules.
pub struct Usage {
    /// Absent if there is no source.
    analysis: Option<Analysis>,
}

struct Analysis {
    program: Program,
    facts: Vec<Fact>,
    recursions: Vec<Recursion>,
    not_run: NotRun,
    /// A function then counts as recursive although `main` never reaches it.
    is_called_by_tests: bool,
}

/// The places that may be uses, each with whether it surely is one.
type Places<'a> = Vec<(&'a Site, bool)>;

impl Usage {
    /// For a program that is only ever run from its start.
    #[cfg(test)]
    pub fn of(sources: &[Source]) -> Self {
        Self::in_setting(sources, &Setting::default())
    }

    pub fn in_setting(sources: &[Source], setting: &Setting) -> Self {
        let analysis = read::program(sources, setting).map(|program| {
            let mut resolver = Resolver::new(&program);
            let facts = facts::collect(&mut resolver);
            let recursions = recursion::find(&mut resolver, facts.has_strange_objects);
            Analysis {
                facts: facts.all,
                recursions,
                not_run: NotRun::of(&program, setting),
                is_called_by_tests: setting.teachers_words.is_some(),
                program,
            }
        });
        Self { analysis }
    }

    pub fn find(&self, feature: &Feature) -> Answer {
        let Some(analysis) = &self.analysis else {
            return Answer::Unknown;
        };
        match &feature.pattern {
            pattern if !pattern.suits(analysis.program.grammar) => Answer::NotOfThisLanguage,
            Pattern::Header(header) => analysis.header(header, feature),
            Pattern::Path { path, .. } if path == LOOP => analysis.loops(),
            Pattern::Path { path, .. } if path == RECURSION => analysis.recursion(),
            Pattern::Path { path, form } => analysis.name(path, *form, feature),
        }
    }
}

impl Analysis {
    /// `is_doubtful` says that a use may have been missed.
    fn answer(&self, mut places: Places, is_doubtful: bool) -> Answer {
        let program = &self.program;
        places.retain(|(site, _)| !program.is_provided(site.file));
        let use_at = |(site, _): &(&Site, bool)| Use {
            file: program.files[site.file].name.clone(),
            line: site.line,
            written: site.written.clone(),
        };
        let is_sure = |(site, is_sure): &&(&Site, bool)| *is_sure && program.is_sure(site);
        let not_run = places.extract_if(.., |(site, _)| self.not_run.has(program, site));
        let not_run = Vec::from_iter(not_run);
        let mut uses = Vec::from_iter(places.iter().filter(is_sure).map(use_at));
        // Of `heapq` and `heapq.heappush` on one line, the longer says more.
        uses.sort_by(|a, b| {
            (&a.file, a.line, b.written.len()).cmp(&(&b.file, b.line, a.written.len()))
        });
        uses.dedup_by(|a, b| a.file == b.file && a.line == b.line);
        if !uses.is_empty() {
            Answer::Used(uses)
        } else if let Some(first) = not_run.iter().filter(is_sure).map(use_at).min() {
            Answer::NotRun(first)
        } else if is_doubtful || program.is_partial || places.len() + not_run.len() > 0 {
            Answer::Unknown
        } else {
            Answer::Unused
        }
    }

    fn is_doubtful(&self, word: &str) -> bool {
        self.program.doubtful_words.contains(word)
    }

    fn constructs(&self, name: &str) -> Places<'_> {
        let all = self.program.constructs.iter();
        all.filter(|it| it.0 == name)
            .map(|it| (&it.1, true))
            .collect()
    }

    fn loops(&self) -> Answer {
        let mut places = self.constructs(LOOP);
        let references = self.program.references.iter();
        let alike = references.filter(|it| LIKE_LOOPS.contains(&self.program.last_name(it.0)));
        places.extend(alike.map(|it| (&it.1, false)));
        self.answer(places, self.is_doubtful("for") || self.is_doubtful("while"))
    }

    fn recursion(&self) -> Answer {
        let counts = |it: &&Recursion| it.is_reached || self.is_called_by_tests;
        let found = Vec::from_iter(self.recursions.iter().filter(counts));
        let sites = found.iter().filter_map(|it| it.site.as_ref());
        let mut functions = self.program.functions.iter();
        let is_skipped = functions.any(|function| self.is_doubtful(&function.name));
        self.answer(
            sites.map(|site| (site, true)).collect(),
            !found.is_empty() || is_skipped,
        )
    }

    fn places(&self, meaning: &Meaning, path: &str, form: Form) -> Places<'_> {
        let target = Target {
            library: Library::of(self.program.grammar),
            meaning,
            path,
            form,
        };
        let facts = self.facts.iter();
        facts
            .filter_map(|fact| Some((&fact.site, target.is_sure_use(fact)?)))
            .collect()
    }

    fn provided_places(&self, is_it: impl Fn(&str) -> bool) -> Places<'_> {
        let facts = self.facts.iter();
        let provided =
            facts.filter(|it| matches!(&it.subject, Subject::Provided(path) if is_it(path)));
        provided
            .map(|it| (&it.site, it.certainty == Certainty::Sure))
            .collect()
    }

    fn header(&self, header: &str, feature: &Feature) -> Answer {
        let program = &self.program;
        let library = Library::of(program.grammar);
        let includes = program
            .includes
            .iter()
            .filter(|it| plain_header(&it.0) == header);
        let listed = |fact: &Fact| match &fact.subject {
            Subject::Foreign(it) => Some(library.find(&it.path).is_some()),
            _ => None,
        };
        if header == "bits/stdc++.h" && program.grammar == Grammar::Cpp {
            let is_used = self.facts.iter().any(|it| listed(it) == Some(true));
            return self.answer(includes.map(|it| (&it.1, is_used)).collect(), false);
        }
        let meaning = feature.pattern.meaning(program.grammar);
        let mut files = program.files.iter();
        if files.any(|file| file.name.rsplit('/').next() == Some(header)) {
            let stem = header.split('.').next().unwrap_or_default();
            return self.answer(self.provided_places(|path| is_below(path, stem)), true);
        }
        if !meaning.is_known() && feature.is_standard() {
            return Answer::NotOfThisLanguage;
        }
        // A name that no table has may come from this header.
        let is_open = !meaning.is_known() || self.facts.iter().any(|it| listed(it) == Some(false));
        let is_its = |word: &String| {
            [word.clone(), format!("std.{word}")]
                .iter()
                .any(|it| library.header_of(it) == Some(header))
        };
        let is_doubtful =
            (is_open && includes.count() > 0) || program.doubtful_words.iter().any(is_its);
        self.answer(self.places(&meaning, "", Form::Plain), is_doubtful)
    }

    fn name(&self, path: &str, form: Form, feature: &Feature) -> Answer {
        let meaning = feature.pattern.meaning(self.program.grammar);
        let last = split(path).1;
        if meaning.is_keyword {
            return self.answer(self.constructs(path), self.is_doubtful(path));
        }
        if let Some(header) = &meaning.header {
            return self.header(header, feature);
        }
        let mut places = self.places(&meaning, path, form);
        let is_standard = feature.is_standard();
        let is_named = |provided: &str| ends_with(provided, path) || is_below(provided, path);
        // A rule that names a standard `Queue` does not surely mean the provided one.
        let provided = self.provided_places(|it| {
            if is_standard {
                split(it).1 == path
            } else {
                is_named(it)
            }
        });
        places.extend(
            provided
                .into_iter()
                .map(|(site, is_sure)| (site, is_sure && !is_standard)),
        );
        let is_of_java = path.starts_with("java.") && self.program.grammar != Grammar::Java;
        let is_foreign = (is_standard && !meaning.is_known()) || is_of_java;
        // The tables of C lack much of POSIX, whose names other languages have too.
        if is_foreign && !(self.program.is_native() && places.iter().any(|it| it.1)) {
            return Answer::NotOfThisLanguage;
        }
        // A name from a reference solution may be one that the student is to declare too.
        let is_own = !is_standard && self.is_students_own(last);
        self.answer(places, is_own || self.is_doubtful(last))
    }

    fn is_students_own(&self, name: &str) -> bool {
        let program = &self.program;
        let bindings = program
            .scopes
            .iter()
            .filter_map(|scope| scope.names.get(name))
            .flatten();
        let mut files = bindings.map(|id| program.bindings[*id].file).peekable();
        let is_macro = files.peek().is_none() && program.declared.contains(name);
        let mut references = program.references.iter();
        is_macro
            || files.any(|file| !program.is_provided(file))
            || references
                .any(|it| program.last_name(it.0) == name && !program.is_provided(it.1.file))
    }
}
