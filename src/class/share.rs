//! A class cut into shares for several machines, and joined again.
//!
//! A share is one file, written whole or not at all, that holds its results, their sources and what
//! they were made from; so shares need nothing in common but a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::plan::Plan;
use super::results::{Results, Warning};
use super::shard::{MOST_SHARES, Shard};
use super::similarity::Background;
use crate::files;
use crate::model::{Error, PathContext, Result, Size, text};
use crate::problem::Problem;
use crate::store::Key;
use crate::workspace::Workspace;

/// The folder of shares, within the output folder.
pub const FOLDER: &str = "shares";
const FORMAT: u32 = 1;
const LARGEST_SHARE: Size = Size::mib(2048);
/// Of each source, a share carries this much for the report.
const SOURCE_BYTES: usize = 1 << 20;

/// Hashes of all that decides grades, which the shares of one class agree on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    version: String,
    problems: String,
    settings: String,
    download: String,
}

/// The results of some of a class's students, as one file holds them.
#[derive(Serialize, Deserialize)]
pub struct Share {
    share_format: u32,
    pub shard: Shard,
    origin: Origin,
    pub results: Results,
    /// For each result, the text of each of its files.
    sources: Vec<Vec<Option<String>>>,
    #[serde(default)]
    background: Background,
}

impl Origin {
    /// To be taken before the plan is narrowed to a share.
    pub fn of(plan: &Plan, workspace: &Workspace) -> Result<Self> {
        let problems = plan.problems.iter().map(Problem::score_key);
        let settings = (
            workspace.file.as_ref().map(|file| &file.text),
            (
                &plan.title,
                plan.attempts,
                plan.feedback,
                plan.counterexamples,
                plan.near_misses,
            ),
            Vec::from_iter(&plan.corrections),
        );
        let deliveries = plan
            .index
            .downloads
            .iter()
            .flat_map(|download| &download.deliveries);
        let handed_in = deliveries.map(|delivery| {
            let files = delivery.items.iter().map(|item| (&item.path, item.hash));
            (delivery.stamp, Vec::from_iter(files))
        });
        let listed_times = plan
            .intake
            .listed_times
            .iter()
            .map(|(student, time)| (student, &time.text));
        let download = (
            &plan.intake.students,
            Vec::from_iter(handed_in),
            BTreeMap::from_iter(listed_times),
        );
        Ok(Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            problems: Key::for_input(&problems.collect::<Result<Vec<_>>>()?).to_string(),
            settings: Key::for_input(&settings).to_string(),
            download: Key::for_input(&download).to_string(),
        })
    }

    fn difference(&self, other: &Self) -> Option<&'static str> {
        let parts = [
            (
                self.version != other.version,
                "by different versions of the judge",
            ),
            (self.problems != other.problems, "from different problems"),
            (
                self.settings != other.settings,
                "with different settings or corrections",
            ),
            (
                self.download != other.download,
                "from different downloads or rosters",
            ),
        ];
        parts
            .into_iter()
            .find(|(differs, _)| *differs)
            .map(|(_, words)| words)
    }
}

impl Share {
    pub fn new(shard: Shard, origin: Origin, results: Results, background: Background) -> Self {
        let texts = results.results.iter().map(|graded| {
            graded
                .sources(SOURCE_BYTES)
                .map(|(_, clip)| Some(clip?.text))
                .collect()
        });
        Self {
            share_format: FORMAT,
            shard,
            origin,
            sources: texts.collect(),
            background,
            results,
        }
    }

    pub fn write(&self, out: &Path) -> Result<PathBuf> {
        let path = out.join(FOLDER).join(format!(
            "{}-of-{}.json",
            self.shard.number, self.shard.count
        ));
        files::replace_private(&path, |file| Ok(serde_json::to_writer(file, self)?))?;
        Ok(path)
    }

    fn read(path: &Path) -> Result<Self> {
        let share = serde_json::from_slice::<Self>(&files::read_bytes(path, LARGEST_SHARE)?).ok();
        let is_sound = |Self {
                            share_format,
                            shard,
                            ..
                        }: &Self| {
            *share_format == FORMAT
                && shard.count <= MOST_SHARES
                && (1..=shard.count).contains(&shard.number)
        };
        share.filter(is_sound).ok_or_else(|| {
            Error::input("this is not a share, or it is damaged")
                .at(path)
                .help("`judge grade --shard K/N` writes one")
        })
    }

    /// Puts the sources into files below `folder`, where reports read them.
    fn unpack_sources(&mut self, folder: &Path) -> Result<()> {
        for (index, (graded, texts)) in self
            .results
            .results
            .iter_mut()
            .zip(std::mem::take(&mut self.sources))
            .enumerate()
        {
            for (file, text) in texts.into_iter().enumerate() {
                let location = folder.join(format!("{}-{index}-{file}", self.shard.number));
                text.map(|text| fs::write(&location, text))
                    .transpose()
                    .cannot("write", &location)?;
                graded.locations.push(location);
            }
        }
        Ok(())
    }
}

/// The files of shares that `places` mean: each is such a file, a folder of them, or an output
/// folder.
pub fn find(places: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let is_share = |name: &str| {
        let numbers = name
            .strip_suffix(".json")
            .and_then(|stem| stem.split_once("-of-"));
        numbers.is_some_and(|(number, _)| number.parse::<usize>().is_ok())
    };
    let mut paths = Vec::new();
    for place in places {
        if !place.metadata().cannot("read", place)?.is_dir() {
            paths.push(place.clone());
            continue;
        }
        let before = paths.len();
        // A CI system puts each job's artefact into a folder of its own.
        let entries = WalkDir::new(place)
            .max_depth(4)
            .sort_by_file_name()
            .into_iter()
            .filter_map(Result::ok);
        paths.extend(
            entries
                .filter(|entry| is_share(&entry.file_name().to_string_lossy()))
                .map(|entry| entry.into_path()),
        );
        if paths.len() == before {
            return Err(Error::input("there are no shares here")
                .at(place)
                .help("`judge grade --shard K/N` writes them"));
        }
    }
    Ok(paths)
}

/// Joins a whole set of shares. Their sources are put into `scratch`.
pub fn merge(paths: &[PathBuf], scratch: &Path) -> Result<(Results, Background)> {
    let mut shares = paths
        .iter()
        .map(|path| Ok((Share::read(path)?, path)))
        .collect::<Result<Vec<_>>>()?;
    shares.sort_by_key(|(share, _)| (share.shard.count, share.shard.number));
    check(&shares)?;
    // It is the same in every share.
    let background = shares.first().map(|(share, _)| share.background.clone());
    let mut merged: Option<Results> = None;
    for (mut share, _) in shares {
        share.unpack_sources(scratch)?;
        let Some(all) = &mut merged else {
            merged = Some(share.results);
            continue;
        };
        // What is about nobody in particular is in every share.
        let part = share.results;
        all.sandbox = all.sandbox.weaker(part.sandbox);
        all.students.extend(part.students);
        all.results.extend(part.results);
        all.missing.extend(part.missing);
        all.unmatched.extend(
            part.unmatched
                .into_iter()
                .filter(|file| file.student.is_some()),
        );
        all.ignored.extend(
            part.ignored
                .into_iter()
                .filter(|file| file.student.is_some()),
        );
        all.warnings.extend(
            part.warnings
                .into_iter()
                .filter(|warning| warning.student.is_some()),
        );
    }
    let mut merged = merged.ok_or_else(|| Error::input("there are no shares to merge"))?;
    merged.warnings.extend(unequal_toolchains(&merged));
    merged.sort();
    Ok((merged, background.unwrap_or_default()))
}

fn unequal_toolchains(results: &Results) -> Vec<Warning> {
    let mut versions: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for judgement in results.results.iter().map(|graded| &graded.judgement) {
        if let (Some(language), Some(version)) = (&judgement.language, &judgement.toolchain) {
            versions.entry(language).or_default().insert(version);
        }
    }
    let warning = |(language, all): (&str, BTreeSet<&str>)| {
        Warning::general(format!(
            "the shares judged {language} with different toolchains: {}",
            Vec::from_iter(all).join("; ")
        ))
    };
    versions
        .into_iter()
        .filter(|(_, all)| all.len() > 1)
        .map(warning)
        .collect()
}

fn check(sorted: &[(Share, &PathBuf)]) -> Result<()> {
    for pair in sorted.windows(2) {
        let ((a, first), (b, second)) = (&pair[0], &pair[1]);
        let both = format!("{} and {}", first.display(), second.display());
        if a.shard.count != b.shard.count {
            let error = Error::input(format!(
                "{both} cut the class into {} and {} shares",
                a.shard.count, b.shard.count
            ));
            return Err(error.help("remove the shares of the earlier run"));
        }
        if a.shard == b.shard {
            return Err(
                Error::input(format!("share {} is doubled: {both}", a.shard))
                    .help("give each share once"),
            );
        }
        if let Some(difference) = a.origin.difference(&b.origin) {
            let help =
                "grade every share again with the same command; only what has changed is run";
            return Err(Error::input(format!("{both} were made {difference}")).help(help));
        }
    }
    let count = sorted.first().map_or(0, |(share, _)| share.shard.count);
    let is_absent = |number: &usize| {
        sorted
            .binary_search_by_key(number, |(share, _)| share.shard.number)
            .is_err()
    };
    let absent: Vec<String> = (1..=count)
        .filter(is_absent)
        .map(|number| number.to_string())
        .collect();
    match absent.first() {
        None => Ok(()),
        Some(first) => {
            let error = Error::input(format!(
                "missing {} of {count}: {}",
                text::count(absent.len(), "share"),
                absent.join(",")
            ));
            Err(error.help(format!(
                "grade each, as with --shard {first}/{count}, and merge again"
            )))
        }
    }
}
