//! Keeps a student's data files from standing in for those that a problem's cases are about.

use std::collections::HashSet;

use super::data;
use crate::files::paths;
use crate::language::source_file::{Origin, SourceFile};
use crate::language::sources::Sources;

/// The names that any case of a problem uses in the program's folder.
///
/// One case may give a file so that another can test its absence, so they hold for all cases.
#[derive(Debug, Default)]
pub struct CaseNames {
    /// In lower case, as a data file is found under any spelling.
    paths: HashSet<String>,
    base_names: HashSet<String>,
    /// Some case gives or expects a file.
    has_files: bool,
}

impl CaseNames {
    pub fn add_file(&mut self, name: &str) {
        self.has_files = true;
        self.add(name);
    }

    /// An argument may be a file's name, or hold one as `--out=a.txt` and `-oa.txt` do.
    pub fn add_argument(&mut self, argument: &str) {
        let value = argument.split_once('=').map(|(_, value)| value);
        let option = argument.strip_prefix('-').filter(|it| !it.starts_with('-'));
        let attached = option.and_then(|rest| rest.get(1..));
        for name in [argument].into_iter().chain(value).chain(attached) {
            self.add(name);
        }
    }

    fn add(&mut self, name: &str) {
        if let Some(path) = paths::inside(&name.to_lowercase()) {
            self.base_names.insert(paths::base_name(&path).to_owned());
            self.paths.insert(path);
        }
    }

    /// Whether a file at `name` would be one of these, lie in one, or block the way to one.
    fn clashes_with(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        let overlaps = |own: &String| paths::is_within(own, &name) || paths::is_within(&name, own);
        self.base_names.contains(paths::base_name(&name)) || self.paths.iter().any(overlaps)
    }

    /// Takes the student's files out of each run's reach where they would decide a case.
    pub fn withhold_from(&self, sources: &mut Sources) {
        if self.paths.is_empty() {
            return;
        }
        let own: HashSet<&str> = sources
            .all_files()
            .filter(|file| file.origin == Origin::Submitted)
            .map(|file| &*file.name)
            .collect();
        let is_withheld = |file: &&SourceFile| {
            file.origin == Origin::Submitted
                && sources.main.as_ref() != Some(&file.name)
                && self.clashes_with(&file.name)
        };
        let withheld = sources.data.iter().filter(is_withheld);
        let withheld: Vec<String> = withheld.map(|file| file.name.clone()).collect();
        // A program may list its folder, or be told a name on its input.
        let is_wanted = |file: &str| !self.has_files || is_named_in(sources, file);
        let mut copies = sources.run_time_files.clone();
        copies.retain(|(name, file)| {
            !own.contains(&**file)
                || (!withheld.contains(file) && !self.clashes_with(name) && is_wanted(file))
        });
        let note = |name| format!("left out {name}, as the problem's cases use that name");
        sources.notes.extend(withheld.iter().map(note));
        (sources.run_time_files, sources.withheld) = (copies, withheld);
    }
}

/// Whether the program spells out the name of the file at `path`.
fn is_named_in(sources: &Sources, path: &str) -> bool {
    let name = paths::base_name(path);
    let scripts = sources
        .data
        .iter()
        .filter(|it| it.bytes().starts_with(b"#!"));
    let mut program = sources.files.iter().chain(scripts);
    program.any(|file| match file.grammar() {
        Some(_) => data::is_named_by(&[file], name),
        None => file.name != path && file.text().contains(name),
    })
}
