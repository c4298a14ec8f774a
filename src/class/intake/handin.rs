//! From the files that one student handed in at one time to programs, with a reason for every other
//! file.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::assembly::Source;
use super::choice::{Choice, Chooser};
use super::delivery::{Delivery, Item};
use super::program::{Program, Standing};
use super::projects::{self, HandIn};
use super::rules::Rules;
use super::tree::Leaf;
use super::{noise, staging};
use crate::class::corrections::Target;
use crate::class::results::{BESIDE_PROGRAM, SET_ASIDE, Unmatched};
use crate::files::{kinds, paths, words};
use crate::language::{self, Shebang, Submission};
use crate::model::{Error, Result};

/// Past this, a hand-in's sources are listed and not graded.
const MOST_SOURCES: usize = 5000;

/// Sorts hand-ins one after another, and collects what comes of them.
pub struct Sorter<'a> {
    pub rules: &'a Rules<'a>,
    pub scratch: &'a Path,
    pub staged: usize,
    /// Each with its problem, or the reason why it has none.
    pub programs: Vec<(Program, Result<String, String>)>,
    pub unmatched: Vec<Unmatched>,
    pub ignored: Vec<Unmatched>,
}

/// The files of one hand-in that need more than a reason.
#[derive(Default)]
struct Files<'a> {
    sources: Vec<Source<'a>>,
    /// First what a program could open, and then what only its own build could need.
    data: Vec<Source<'a>>,
    /// How many are of the first kind.
    data_count: usize,
    /// All that is no program, the data included.
    others: Vec<&'a Item>,
    /// Every folder, also one that is empty or holds only build output.
    folders: BTreeSet<&'a str>,
}

impl<'a> Sorter<'a> {
    pub fn sort(&mut self, student: Option<&str>, deliveries: &[&'a Delivery]) -> Result<()> {
        let mut files = self.classify(student, deliveries);
        let choices = match student {
            Some(_) if files.sources.len() <= MOST_SOURCES => {
                let data = &files.data[..files.data_count];
                let mut choices = Chooser { rules: self.rules }.choose(&mut files.sources, data)?;
                let hand_in = HandIn {
                    sources: &files.sources,
                    data: &files.data,
                };
                projects::widen(&mut choices, hand_in, self.rules);
                choices
            }
            _ => {
                let too_many = format!(
                    "one of more than {MOST_SOURCES} source files that were handed in together"
                );
                let reason = if student.is_none() {
                    "nothing in its path tells whose it is"
                } else {
                    &too_many
                };
                self.unmatched.extend(
                    files
                        .sources
                        .drain(..)
                        .map(|source| listed(student, source.item, reason)),
                );
                Vec::new()
            }
        };
        self.list_unused(student, &files, &choices);
        for choice in choices {
            let program = self.program(student.unwrap_or_default(), &choice, &files)?;
            self.programs.push((program, choice.problem));
        }
        Ok(())
    }

    /// Lists the files that need no further look, and returns the others.
    fn classify(&mut self, student: Option<&str>, deliveries: &[&'a Delivery]) -> Files<'a> {
        let languages = self.rules.languages;
        let (mut files, mut built, mut for_builds) = (Files::default(), Vec::new(), Vec::new());
        let items = deliveries
            .iter()
            .flat_map(|delivery| delivery.items.iter().map(move |item| (*delivery, item)));
        for (delivery, item) in items {
            if item.is_empty_folder() {
                files.folders.insert(&item.path);
                continue;
            }
            files.folders.insert(paths::folder(&item.path));
            let target = self.rules.corrections.target(&item.path);
            match &item.leaf {
                _ if target == Some(&Target::Nothing) => {
                    self.ignored.push(listed(student, item, SET_ASIDE));
                }
                Leaf::Noise(reason) => self.ignored.push(listed(student, item, reason)),
                Leaf::Unreadable(reason) => self.unmatched.push(listed(student, item, reason)),
                _ if kinds::is_built_program(&item.name) => built.push((item, None)),
                Leaf::Packed => {
                    files.others.push(item);
                    for_builds.push(source_of(delivery, item, Path::new(""), None));
                }
                Leaf::File { location, modified } => {
                    let name = self.rules.source_name(&item.name);
                    let is_known = name.is_some();
                    let source = Source {
                        language: name
                            .as_ref()
                            .and_then(|name| languages.of_file(name.as_ref())),
                        name: name.unwrap_or_else(|| item.name.clone()),
                        ..source_of(delivery, item, location, *modified)
                    };
                    match head(location) {
                        Err(error) => self.unmatched.push(listed(
                            student,
                            item,
                            &Error::io("read", &error).message,
                        )),
                        Ok(_) if kinds::is_build_file(&item.name) => {
                            files.others.push(item);
                            for_builds.push(source);
                        }
                        Ok(_) if is_known => files.sources.push(source),
                        Ok(head) if head.starts_with(b"\x7fELF") => {
                            built.push((item, Some(source)))
                        }
                        Ok(head) if let Some(shebang) = Shebang::of(&head) => {
                            files.sources.push(Source {
                                language: languages.of_interpreter(&shebang.name()),
                                ..source
                            })
                        }
                        Ok(_) if target.is_some() => {
                            let reason = "nothing tells its language; give it an extension such as .py, and grade again";
                            self.unmatched.push(listed(student, item, reason));
                        }
                        Ok(_) => {
                            files.others.push(item);
                            match language::is_data(&item.name) {
                                true => files.data.push(source),
                                false => for_builds.push(source),
                            }
                        }
                    }
                }
            }
        }
        files.data_count = files.data.len();
        files.data.append(&mut for_builds);
        let is_compiled = |source: &Source| match source.language {
            Some(language) => !language.compile.is_empty(),
            None => languages.is_header(source.name.as_ref()),
        };
        let has_origin = files.sources.iter().any(is_compiled);
        for (item, runnable) in built {
            match runnable {
                _ if has_origin => self
                    .ignored
                    .push(listed(student, item, noise::BUILD_OUTPUT)),
                Some(source) => files.sources.push(source),
                None => {
                    self.unmatched
                        .push(listed(student, item, noise::not_a_program(&item.name)))
                }
            }
        }
        files
    }

    /// Gives a reason for each file that is in no program.
    fn list_unused(&mut self, student: Option<&str>, files: &Files, choices: &[Choice]) {
        let used: HashSet<usize> = choices
            .iter()
            .flat_map(|choice| choice.selection.sources())
            .collect();
        for (_, source) in files
            .sources
            .iter()
            .enumerate()
            .filter(|(position, _)| !used.contains(position))
        {
            self.ignored.push(listed(
                student,
                source.item,
                "the problem's own program does not use it",
            ));
        }
        let data = choices.iter().flat_map(|choice| &choice.selection.data);
        let used: HashSet<&str> = data
            .map(|&position| &*files.data[position].item.path)
            .collect();
        let solved: HashSet<&str> = choices
            .iter()
            .filter_map(|choice| choice.problem.as_deref().ok())
            .collect();
        let has_stray = choices.iter().any(|choice| choice.problem.is_err());
        for item in &files.others {
            // A document that is named for another problem may be all that the student has for that
            // one.
            let named = self
                .rules
                .catalog
                .problems_in(words::split_extension(&item.name).0);
            let may_be_work = !has_stray
                && named
                    .iter()
                    .any(|id| self.rules.catalog.is_graded(id) && !solved.contains(id));
            let is_harmless = kinds::is_for_people(&item.name) || kinds::is_plain_data(&item.name);
            match used.contains(&*item.path) {
                true if !may_be_work || kinds::is_build_file(&item.name) => {}
                false if kinds::is_build_file(&item.name) => {
                    self.ignored.push(listed(student, item, noise::SETTINGS))
                }
                false if !may_be_work && is_harmless && !choices.is_empty() => {
                    self.ignored.push(listed(student, item, BESIDE_PROGRAM));
                }
                _ => self
                    .unmatched
                    .push(listed(student, item, noise::not_a_program(&item.name))),
            }
        }
    }

    fn program(&mut self, student: &str, choice: &Choice, all: &Files) -> Result<Program> {
        let Choice { selection, .. } = choice;
        let sources: Vec<&Source> = selection
            .sources()
            .map(|position| &all.sources[position])
            .collect();
        let data = selection.data.iter().map(|&position| &all.data[position]);
        let files: Vec<&Source> = sources.iter().copied().chain(data).collect();
        let names = staging::relative_names(&files, &selection.root);
        let root = match staging::root_in_place(&files, &names) {
            Some(root) => root,
            None => {
                self.staged += 1;
                let root = self.scratch.join(format!("program-{}", self.staged));
                staging::stage(&root, &files, &names)?;
                root
            }
        };
        let top = staging::top(&files, &selection.root);
        let folders = all.folders.iter().filter_map(|it| paths::below(it, top));
        let has_entry = files.len() > 1 && !selection.is_driven && choice.can_start;
        let renamed = files
            .iter()
            .filter(|file| file.item.name.ends_with(".txt") && file.name != file.item.name);
        Ok(Program {
            student: student.to_owned(),
            submission: Submission {
                label: files[0].item.path.clone(),
                root,
                files: names.iter().map(PathBuf::from).collect(),
                folders: folders.map(PathBuf::from).collect(),
                entry: has_entry.then(|| PathBuf::from(&names[0])),
                ..Submission::default()
            },
            language: files
                .iter()
                .find_map(|file| file.language)
                .map(|language| language.id.clone()),
            paths: files.iter().map(|file| file.item.path.clone()).collect(),
            notes: renamed
                .map(|file| format!("read {} as {}", file.item.name, file.name))
                .collect(),
            contends: false,
            provenance: Default::default(),
            standing: self.standing(choice, &sources[..selection.named.len().max(1)], &files),
        })
    }

    fn standing(&self, choice: &Choice, sources: &[&Source], files: &[&Source]) -> Standing {
        let first = sources[0];
        let lineage = first
            .item
            .folders
            .iter()
            .map(String::as_str)
            .chain([first.stem()]);
        // A problem's number and its title are one name.
        let plain_name = |name: &str| {
            if self.rules.catalog.is_only_a_problem(name) {
                "/".into()
            } else {
                name.to_lowercase() + "/"
            }
        };
        let build_files = files.iter().filter(|file| kinds::is_build_file(&file.name));
        let stamps = sources.iter().chain(build_files).map(|source| source.stamp);
        Standing {
            stamp: stamps
                .max_by_key(|stamp| (stamp.late, stamp.upload))
                .unwrap_or_default(),
            basis: choice.basis,
            is_source: first.language.is_some()
                || self.rules.languages.is_header(first.name.as_ref()),
            can_start: choice.can_start
                || choice
                    .problem
                    .as_deref()
                    .is_ok_and(|id| !(self.rules.provided)(id).is_empty()),
            is_auxiliary: words::is_auxiliary(first.stem()),
            lineage: lineage
                .map(|name| plain_name(words::versioned(name).0))
                .collect(),
            version: first.item.version,
            modified: sources.iter().filter_map(|source| source.modified).max(),
        }
    }
}

pub fn listed(student: Option<&str>, item: &Item, reason: &str) -> Unmatched {
    Unmatched {
        student: student.map(str::to_owned),
        path: item.path.clone(),
        reason: reason.to_owned(),
        suggestion: None,
    }
}

/// `location` is empty for a document that was left in its archive.
fn source_of<'a>(
    delivery: &'a Delivery,
    item: &'a Item,
    location: &'a Path,
    modified: Option<i64>,
) -> Source<'a> {
    Source {
        item,
        location,
        modified,
        stamp: delivery.stamp,
        surroundings: &delivery.surroundings,
        language: None,
        name: item.name.clone(),
    }
}

fn head(location: &Path) -> std::io::Result<Vec<u8>> {
    let mut head = Vec::new();
    File::open(location)?
        .take(Shebang::LONGEST)
        .read_to_end(&mut head)?;
    Ok(head)
}
