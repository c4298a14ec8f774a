//! Hashes of what a problem holds. Each covers the one before it.

use serde::Serialize;
use walkdir::WalkDir;

use super::case::{CaseContent, CaseSettings};
use super::case_list;
use super::definition::Problem;
use super::native::SETTINGS;
use super::solution::Reference;
use crate::check::Protocol;
use crate::files::{self, paths};
use crate::language::own_build::OwnBuild;
use crate::model::{Error, Result};
use crate::store::{Key, hash_file};

/// All of a problem that decides a verdict on any input.
#[derive(Serialize)]
struct VerdictInput<'a> {
    id: &'a str,
    cases: String,
    /// The problem's own, and then each case's.
    settings: Vec<&'a CaseSettings>,
    build: &'a Option<OwnBuild>,
    /// The checker, the interactor, the generator and the validators.
    tools: [Vec<(String, Protocol)>; 4],
    reference: Option<String>,
    /// The files whose meaning is in none of the other fields.
    files: Vec<(String, blake3::Hash)>,
}

impl Problem {
    /// The hash of the cases' names, inputs and answers that results record.
    pub fn cases_hash(&self) -> Result<String> {
        let mut all = blake3::Hasher::new();
        for case in &self.cases {
            all.update(blake3::hash(case.name.as_bytes()).as_bytes());
            // The hash is the same whether a case is made on demand or stored.
            if let Some(generated) = self.generated_case(&case.name) {
                for sum in generated
                    .checksums
                    .iter()
                    .flat_map(|it| [Some(it.input), it.answer])
                    .flatten()
                {
                    all.update(sum.as_bytes());
                }
                continue;
            }
            let paths: Vec<_> = match &case.content {
                CaseContent::Pair(pair) => [&pair.input].into_iter().chain(&pair.answer).collect(),
                CaseContent::Listed(listed) => {
                    serde_json::to_writer(&mut all, &**listed).expect("a case is plain data");
                    listed.named_files().map(|(_, path)| path).collect()
                }
                CaseContent::Test(test) => vec![&test.path],
            };
            for path in paths {
                all.update(hash_file(path)?.as_bytes());
            }
        }
        Ok(all.finalize().to_string())
    }

    /// Changes with all that can change a verdict, and not with a statement, a hint or a weight.
    pub fn verdict_key(&self) -> Result<Key> {
        let within = |path| self.name_within(path);
        let tools = [
            Vec::from_iter(self.checker.tool()),
            Vec::from_iter(&self.interactor),
            Vec::from_iter(&self.generator),
            Vec::from_iter(&self.validators),
        ];
        let of_cases = self.cases.iter().map(|case| &case.settings);
        Ok(Key::for_input(&VerdictInput {
            id: &self.id,
            cases: self.cases_hash()?,
            settings: [&self.settings].into_iter().chain(of_cases).collect(),
            build: &self.build,
            tools: tools.map(|all| {
                all.iter()
                    .map(|it| (within(&it.source), it.protocol))
                    .collect()
            }),
            reference: self.reference.as_ref().map(|reference| match reference {
                Reference::Builtin(name) => name.clone(),
                Reference::Source(path) => within(path),
            }),
            files: self.other_files()?,
        }))
    }

    /// Changes with all that can change a score.
    pub fn score_key(&self) -> Result<Key> {
        Ok(Key::for_input(&(
            self.verdict_key()?,
            &self.scoring,
            self.max_score,
            &self.marking,
        )))
    }

    /// A name that is the same on every machine.
    fn name_within(&self, path: &std::path::Path) -> String {
        let name = path
            .strip_prefix(&self.folder)
            .ok()
            .or(path.file_name().map(AsRef::as_ref));
        name.map(files::name_of).unwrap_or_default()
    }

    fn other_files(&self) -> Result<Vec<(String, blake3::Hash)>> {
        let mut hashes = Vec::new();
        for entry in WalkDir::new(&self.folder)
            .follow_links(true)
            .sort_by_file_name()
        {
            let entry = entry.map_err(|error| Error::input(error.to_string()).at(&self.folder))?;
            let name = self.name_within(entry.path());
            let is_statement = self.statements.iter().any(|(_, path)| path == entry.path());
            let is_read = name == SETTINGS || paths::base_name(&name) == case_list::FILE_NAME;
            let is_litter = name.split('/').any(files::is_litter);
            if entry.file_type().is_file() && !(is_statement || is_read || is_litter) {
                hashes.push((name, hash_file(entry.path())?));
            }
        }
        Ok(hashes)
    }
}
