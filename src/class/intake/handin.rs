//! From the files that one student handed in at one time to programs, with a reason for every other file.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::assembly::{self, Source, Unit};
use super::delivery::{Delivery, Item};
use super::matching::{self, Basis, Match};
use super::noise;
use super::outline::Linkage;
use super::program::{Program, Standing};
use super::rules::Rules;
use super::tree::{Leaf, folder_of};
use crate::class::corrections::Target;
use crate::class::results::Unmatched;
use crate::files::words;
use crate::language::{Form, Language, Languages, Submission};
use crate::model::{Error, Result};

/// Past this, a hand-in's sources are listed and not graded.
const MOST_SOURCES: usize = 5000;
/// Past this, programs that only the context gives to a problem are a collection of other work.
const MOST_UNNAMED: usize = 8;

pub struct Sorter<'a> {
    pub rules: &'a Rules<'a>,
    pub scratch: &'a Path,
    pub staged: usize,
    /// Each with its problem, or the reason why it has none.
    pub programs: Vec<(Program, Result<String, String>)>,
    pub unmatched: Vec<Unmatched>,
    pub ignored: Vec<Unmatched>,
}

impl<'a> Sorter<'a> {
    pub fn sort(&mut self, student: Option<&str>, deliveries: &[&'a Delivery]) -> Result<()> {
        let mut sources = self.sources(student, deliveries);
        if student.is_none() || sources.len() > MOST_SOURCES {
            let too_many = format!("one of more than {MOST_SOURCES} source files that were handed in together");
            let reason = if student.is_none() { "nothing in its path tells whose it is" } else { &too_many };
            self.unmatched.extend(sources.drain(..).map(|source| listed(student, source.item, reason)));
        }
        let Some(student) = student else { return Ok(()) };
        let units = assembly::assemble(&sources, self.rules.catalog);
        let mut matches = matching::match_all(&units, &sources, self.rules.catalog, self.rules.only);
        if matches.iter().filter(|found| matches!(found, Match::One(_, Basis::Context))).count() > MOST_UNNAMED {
            let unnamed = matches.iter_mut().filter(|found| matches!(found, Match::One(_, Basis::Context)));
            unnamed.for_each(|found| *found = Match::None("one of many programs whose paths name no problem".into()));
        }
        for (unit, found) in units.iter().zip(matches) {
            let pinned = unit.files.iter().find_map(|&file| self.rules.corrections.target(&sources[file].item.path));
            let (problem, basis) = match (pinned, found) {
                (Some(Target::Problem(problem)), _) => (Ok(problem.clone()), Basis::Teacher),
                (_, Match::One(problem, basis)) => (Ok(problem.to_owned()), basis),
                (_, Match::None(reason)) => (Err(reason), Basis::Context),
            };
            let program = self.program(student, unit, &sources, basis)?;
            // Where the problem brings the `main`, the student's own was only for trying the rest out.
            let has_driver = problem.as_ref().is_ok_and(|problem| (self.rules.has_driver)(problem));
            if has_driver
                && unit.can_start
                && unit.files.len() > 1
                && sources[unit.files[0]].linkage() != Linkage::Imports
            {
                let rest = Unit { files: unit.files[1..].to_vec(), can_start: false };
                let rest =
                    Program { standing: program.standing.clone(), ..self.program(student, &rest, &sources, basis)? };
                self.programs.push((rest, problem.clone()));
            }
            let standing = Standing { can_start: unit.can_start || has_driver, ..program.standing };
            self.programs.push((Program { standing, ..program }, problem));
        }
        Ok(())
    }

    /// The files that can be part of a program. The others are listed.
    fn sources(&mut self, student: Option<&str>, deliveries: &[&'a Delivery]) -> Vec<Source<'a>> {
        let languages = self.rules.languages;
        let (mut sources, mut built) = (Vec::new(), Vec::new());
        for (delivery, item) in
            deliveries.iter().flat_map(|delivery| delivery.items.iter().map(move |item| (*delivery, item)))
        {
            match &item.leaf {
                _ if self.rules.corrections.target(&item.path) == Some(&Target::Nothing) => {
                    self.ignored.push(listed(student, item, "set aside in the corrections file"));
                }
                Leaf::Noise(reason) => self.ignored.push(listed(student, item, reason)),
                Leaf::Unreadable(reason) => self.unmatched.push(listed(student, item, reason)),
                _ if noise::is_foreign_binary(&item.name) => built.push((item, None)),
                Leaf::Packed => self.unmatched.push(listed(student, item, noise::not_a_program(&item.name))),
                Leaf::File { location, modified } => {
                    let name = self.rules.source_name(&item.name);
                    let language =
                        name.as_ref().and_then(|name| languages.iter().find(|it| it.is_source(name.as_ref())));
                    let (stamp, surroundings, is_known) = (delivery.stamp, &delivery.surroundings[..], name.is_some());
                    let name = name.unwrap_or_else(|| item.name.clone());
                    let source = Source { item, location, modified: *modified, stamp, surroundings, name, language };
                    match head(location) {
                        Err(error) => self.unmatched.push(listed(student, item, &Error::io("read", &error).message)),
                        Ok(_) if is_known => sources.push(source),
                        Ok(head) if head.starts_with(b"\x7fELF") => built.push((item, Some(source))),
                        Ok(head) if head.starts_with(b"#!") => {
                            sources.push(Source { language: by_shebang(location, languages), ..source })
                        }
                        Ok(_) if self.rules.corrections.target(&item.path).is_some() => {
                            let reason =
                                "nothing tells its language; give it an extension such as .py, and grade again";
                            self.unmatched.push(listed(student, item, reason));
                        }
                        Ok(_) => self.unmatched.push(listed(student, item, noise::not_a_program(&item.name))),
                    }
                }
            }
        }
        let has_origin =
            sources.iter().any(|source| source.linkage() != Linkage::Imports || source.name.ends_with(".rs"));
        for (item, runnable) in built {
            match runnable {
                _ if has_origin => self.ignored.push(listed(student, item, noise::BUILD_OUTPUT)),
                Some(source) => sources.push(source),
                None => self.unmatched.push(listed(student, item, noise::not_a_program(&item.name))),
            }
        }
        sources
    }

    fn program(&mut self, student: &str, unit: &Unit, sources: &[Source], basis: Basis) -> Result<Program> {
        let files: Vec<&Source> = unit.files.iter().map(|&index| &sources[index]).collect();
        let first = files[0];
        let names = relative_names(&files);
        let root = match root_in_place(&files, &names) {
            Some(root) => root,
            None => self.stage(&files, &names)?,
        };
        let lineage = first.item.folders.iter().map(String::as_str).chain([first.stem()]);
        // A problem's number and its title are one name.
        let plain_name = |name: &str| {
            if self.rules.catalog.is_only_a_problem(name) { "/".into() } else { name.to_lowercase() + "/" }
        };
        let standing = Standing {
            stamp: files
                .iter()
                .map(|file| file.stamp)
                .max_by_key(|stamp| (stamp.late, stamp.upload))
                .unwrap_or_default(),
            basis,
            is_source: first.language.is_some() || first.linkage() == Linkage::Includes,
            can_start: unit.can_start,
            is_auxiliary: words::is_auxiliary(first.stem()),
            lineage: lineage.map(|name| plain_name(words::versioned(name).0)).collect(),
            version: first.item.version,
            modified: files.iter().filter_map(|file| file.modified).max(),
        };
        let renamed = files.iter().filter(|file| file.item.name.ends_with(".txt") && file.name != file.item.name);
        Ok(Program {
            student: student.to_owned(),
            submission: Submission {
                label: first.item.path.clone(),
                root,
                files: names.iter().map(PathBuf::from).collect(),
                entry: (unit.can_start && files.len() > 1).then(|| PathBuf::from(&names[0])),
                ..Submission::default()
            },
            language: files.iter().find_map(|file| file.language).map(|language| language.id.clone()),
            paths: files.iter().map(|file| file.item.path.clone()).collect(),
            notes: renamed.map(|file| format!("read {} as {}", file.item.name, file.name)).collect(),
            contends: false,
            provenance: Default::default(),
            standing,
        })
    }

    /// Gives files their own names back, in a new folder.
    fn stage(&mut self, files: &[&Source], names: &[String]) -> Result<PathBuf> {
        self.staged += 1;
        let root = self.scratch.join(format!("program-{}", self.staged));
        let mut placed = HashSet::new();
        for (file, name) in files.iter().zip(names).filter(|&(_, name)| placed.insert(name)) {
            let target = root.join(name);
            fs::create_dir_all(root.join(folder_of(name)))
                .and_then(|()| {
                    fs::hard_link(file.location, &target).or_else(|_| fs::copy(file.location, &target).map(drop))
                })
                .map_err(|error| Error::machine(format!("cannot copy {}: {error}", file.item.path)))?;
        }
        Ok(root)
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

fn by_shebang<'a>(location: &Path, languages: &'a Languages) -> Option<&'a Language> {
    match Submission::at(location).and_then(|script| script.form(languages)) {
        Ok(Form::Source(language)) => Some(language),
        _ => None,
    }
}

fn head(location: &Path) -> std::io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(4);
    File::open(location)?.take(4).read_to_end(&mut head)?;
    Ok(head)
}

/// The files' names below the deepest folder that holds them all, each short enough for any file system.
fn relative_names(files: &[&Source]) -> Vec<String> {
    const LONGEST_NAME: usize = 200;
    let folders: Vec<Vec<&str>> = files.iter().map(|file| folder_of(&file.item.path).split('/').collect()).collect();
    let shared =
        (0..folders[0].len()).take_while(|&at| folders.iter().all(|it| it.get(at) == folders[0].get(at))).count();
    let usable = |part: &str| {
        let start = (part.len().saturating_sub(LONGEST_NAME)..).find(|&at| part.is_char_boundary(at)).unwrap_or(0);
        if part.trim_matches('.').is_empty() { "file".to_owned() } else { part[start..].to_owned() }
    };
    let name = |(file, folder): (&&Source, &Vec<&str>)| {
        let parts = folder[shared..].iter().copied().filter(|part| !part.is_empty()).chain([file.name.as_str()]);
        parts.map(usable).collect::<Vec<_>>().join("/")
    };
    files.iter().zip(&folders).map(name).collect()
}

/// The folder in which the files already lie under their names, if there is one.
fn root_in_place(files: &[&Source], names: &[String]) -> Option<PathBuf> {
    let root = files[0].location.ancestors().nth(names[0].split('/').count())?;
    files.iter().zip(names).all(|(file, name)| root.join(name) == file.location).then(|| root.to_owned())
}
