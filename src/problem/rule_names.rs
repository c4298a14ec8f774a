//! Finds the names in rules that mean nothing, as a misspelt ban would never fire.

use std::path::PathBuf;

use super::definition::Problem;
use super::folder;
use crate::files::{self, name_of, paths};
use crate::language::syntax::Grammar;
use crate::language::usage::Source;
use crate::model::Finding;

impl Problem {
    /// One for each name that no language has, and that the problem's own sources do not declare.
    pub fn unknown_names(&self) -> Vec<Finding> {
        let rules = &self.marking.rules;
        let names = rules.iter().flat_map(|rule| {
            let features = rule.forbid.iter().chain(&rule.require);
            features.map(move |feature| (rule, feature))
        });
        let doubtful = Vec::from_iter(names.filter(|(_, name)| name.unknown(&[]).is_some()));
        if doubtful.is_empty() {
            return Vec::new();
        }
        let texts = Vec::from_iter(self.own_sources().filter_map(|path| {
            let name = name_of(&path);
            let grammar = Grammar::of_extension(paths::extension(&name))?;
            Some((name, grammar, files::read_text(&path).ok()?))
        }));
        let sources = Vec::from_iter(texts.iter().map(|(name, grammar, text)| Source {
            name,
            text,
            grammar: *grammar,
            is_provided: true,
        }));
        let findings = doubtful.into_iter().filter_map(|(rule, name)| {
            let finding = Finding::error(&self.id, "unknown-name", name.unknown(&sources)?);
            Some(finding.at(&rule.file).line(rule.line))
        });
        findings.collect()
    }

    fn own_sources(&self) -> impl Iterator<Item = PathBuf> {
        let below = |name| folder::files_below(&self.folder.join(name), &[]).unwrap_or_default();
        let files = ["provided", "solutions"].into_iter().flat_map(below);
        files.map(|file| file.path).chain(self.reference_sources())
    }
}
