//! Finds the calls or tests that keep a harness from compiling, so that the others can be run.

use std::collections::BTreeMap;
use std::ops::Range;

use regex_lite::Regex;

use super::helpers::Helper;
use crate::language::source_file::{Origin, SourceFile};
use crate::language::sources::Sources;
use crate::language::syntax::{self, Grammar};

const LONGEST_REASON: usize = 12;

/// What a compiler's errors point to.
pub enum Blame {
    /// These units, by their positions, each with the errors about it.
    Units(BTreeMap<usize, String>),
    /// The same, where helpers are at fault too. In these sources they only throw.
    Helpers(BTreeMap<usize, String>, Box<Sources>),
    /// The student's own code, whatever calls it.
    Submission,
    Unknown,
}

/// One error, with the lines that lead up to it and those that show it.
#[derive(Default)]
struct Diagnostic<'a> {
    /// The files and lines that it names, the error's own last.
    places: Vec<(&'a str, usize)>,
    lines: Vec<&'a str>,
}

fn diagnostics(message: &str) -> Vec<Diagnostic<'_>> {
    let pattern = r"^(?:\S*ld: )?(?:\./)?([^:]+):(\d+):(?:\d+:)?(?:\(\S*\):)?\s*(?:(?:fatal )?(error: |undefined reference)|(required from here|required from))";
    let pattern = Regex::new(pattern).expect("it is valid");
    let (mut all, mut leading): (Vec<Diagnostic>, _) = (Vec::new(), Vec::new());
    for line in message.lines() {
        let Some(found) = pattern.captures(line) else {
            if let Some(last) = all
                .last_mut()
                .filter(|_| line.starts_with([' ', '\t']) || !line.contains(':'))
            {
                last.lines.push(line);
            }
            continue;
        };
        let file = found.get(1).map_or("", |file| file.as_str());
        leading.push((file, found[2].parse().unwrap_or(0)));
        if let Some(kind) = found.get(3) {
            all.push(Diagnostic {
                places: std::mem::take(&mut leading),
                lines: vec![&line[kind.start()..]],
            });
        }
    }
    all
}

/// `sources` are those that were compiled.
pub fn blame(sources: &Sources, message: &str) -> Blame {
    let units = sources.units.as_deref().unwrap_or_default();
    let file_of = |name: &str| {
        sources
            .files
            .iter()
            .find(|file| file.name == name || name.ends_with(&format!("/{}", file.name)))
    };
    let mut blamed: BTreeMap<usize, String> = BTreeMap::new();
    let (helpers, mut mended) = (Helper::all(sources), None);
    for (number, diagnostic) in diagnostics(message).iter().enumerate() {
        let places = || {
            diagnostic
                .places
                .iter()
                .filter_map(|&(name, line)| Some((file_of(name)?, line)))
        };
        let is_linked = diagnostic.lines[0].starts_with("undefined");
        if number == 0
            && !is_linked
            && places().count() > 0
            && places().all(|(file, _)| file.origin == Origin::Submitted)
            && diagnostic.places.len() == 1
            && !message.contains("In instantiation")
        {
            return Blame::Submission;
        }
        let reason = diagnostic.lines[..diagnostic.lines.len().min(LONGEST_REASON)].join("\n");
        for (file, line) in places() {
            let line_of = |at: usize| {
                memchr::memchr_iter(b'\n', &file.bytes()[..at.min(file.bytes().len())]).count() + 1
            };
            let holds = |body: &Range<usize>| {
                !body.is_empty() && (line_of(body.start)..=line_of(body.end)).contains(&line)
            };
            // Of several in one line, it is the one that has most of the error's words.
            let likeness = |helper: &&Helper| {
                let code = file
                    .outline()
                    .bare_code
                    .get(helper.body())
                    .unwrap_or_default();
                syntax::words(diagnostic.lines[0])
                    .filter(|word| syntax::words(code).any(|it| it == *word))
                    .count()
            };
            let in_line = helpers
                .iter()
                .filter(|helper| helper.file.name == file.name && holds(&helper.body()));
            let helper = in_line.max_by_key(likeness);
            for (position, unit) in units.iter().enumerate() {
                if (unit.file == file.name && holds(&unit.body))
                    || helper.is_some_and(|it| it.is_used_by(unit, &helpers))
                {
                    blamed.entry(position).or_insert_with(|| reason.clone());
                }
            }
            if let Some(helper) = helper {
                let copy: &mut Sources = mended.get_or_insert_with(|| sources.clone());
                copy.files
                    .iter_mut()
                    .filter(|it| it.name == file.name)
                    .for_each(|file| empty_out(file, &[helper.body()]));
            }
        }
    }
    let is_changed = |copy: &Sources| {
        copy.files
            .iter()
            .zip(&sources.files)
            .any(|(new, old)| new.bytes() != old.bytes())
    };
    match mended.filter(is_changed) {
        Some(mended) => Blame::Helpers(blamed, mended.into()),
        None if blamed.is_empty() => Blame::Unknown,
        None => Blame::Units(blamed),
    }
}

/// Makes these bodies only throw, where the language can and there is room. Nothing moves.
fn empty_out(file: &mut SourceFile, bodies: &[Range<usize>]) {
    let throw = match file.grammar() {
        Some(Grammar::Java) => "throw null;",
        Some(Grammar::Cpp) => "throw 0;",
        _ => "",
    };
    let mut text = syntax::blanked(&file.text(), bodies);
    for body in bodies {
        if let Some(at) = text[body.clone()].find(&" ".repeat(throw.len())) {
            text.replace_range(body.start + at..body.start + at + throw.len(), throw);
        }
    }
    file.set_text(text);
}

/// A copy in which these units do nothing. A file of tests none of which is left is not compiled.
pub fn without_units(sources: &Sources, is_left_out: impl Fn(usize) -> bool) -> Sources {
    let mut copy = sources.clone();
    let units = sources.units.as_deref().unwrap_or_default();
    for file in &mut copy.files {
        let own = || {
            units
                .iter()
                .enumerate()
                .filter(|(_, unit)| unit.file == file.name)
        };
        let bodies: Vec<_> = own()
            .filter(|(position, _)| is_left_out(*position))
            .map(|(_, unit)| unit.body.clone())
            .collect();
        if bodies.is_empty() {
            continue;
        }
        if bodies.len() == own().count() && sources.main.as_ref() != Some(&file.name) {
            copy.compiled.retain(|name| *name != file.name);
        }
        empty_out(file, &bodies);
    }
    if copy.compiled.is_empty() {
        copy.files
            .push(SourceFile::generated("judge_nothing.cpp", ""));
        copy.compiled.push("judge_nothing.cpp".into());
    }
    copy
}
