//! From a download to students and their programs, without running anything.
//!
//! Every file ends in exactly one place: in a program, in `unmatched` or in `ignored`. The steps, in order: `tree`
//! reads the download, `layout` cuts it into deliveries, `identity` finds their students, `assembly` sorts sources
//! into programs, `matching` gives each its problem, and `attempts` says which of several can count.

mod assembly;
mod attempts;
mod catalog;
mod delivery;
mod groups;
mod handin;
mod identity;
mod label;
mod layout;
mod matching;
mod noise;
mod outline;
mod pattern;
mod pending;
mod platform;
mod tree;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use attempts::Standing;
pub use catalog::Catalog;
use delivery::{Delivery, Item, Sender};
use handin::Sorter;
use identity::{ListedTime, Register};
pub use label::is_full_korean_name;
use matching::Basis;
pub use pattern::Pattern;
use pending::Pending;
use tempfile::TempDir;

use super::corrections::Corrections;
use super::results::{Layout, Student, Unmatched, Warning};
use super::roster::Roster;
use crate::files::{self, words};
use crate::language::{Languages, Submission};
use crate::model::{Result, text};
use crate::workspace::assignment::{AttemptPolicy, Moment};

/// All that decides how a download is read.
pub struct Rules<'a> {
    pub catalog: &'a Catalog,
    /// The problem of programs whose paths name none.
    pub only: Option<&'a str>,
    /// Whether a problem supplies files of its own, which may hold the `main`.
    pub has_driver: &'a dyn Fn(&str) -> bool,
    pub languages: &'a Languages,
    /// The ids of the accepted languages; empty for all.
    pub accepted: &'a [String],
    pub attempts: AttemptPolicy,
    pub reading: Reading<'a>,
    pub roster: Option<&'a Roster>,
    /// The sheet that is to be filled, which tells names, groups and times.
    pub sheet: Option<&'a Roster>,
    pub corrections: &'a Corrections,
    /// The teacher's own files and folders, which may lie within the download.
    pub own: Vec<PathBuf>,
}

/// How students are found in a download.
#[derive(Clone, Copy)]
pub enum Reading<'a> {
    Recognised,
    Pattern(&'a Pattern),
    /// All of it is this student's.
    OneStudent(&'a str),
}

pub struct Intake {
    pub layout: Layout,
    /// Everyone on the roster or in the download, in natural order.
    pub students: Vec<Student>,
    /// Sorted by student and problem.
    pub work: Vec<Work>,
    /// Programs for no known problem. Their files are in `unmatched`.
    pub strays: Vec<Program>,
    pub unmatched: Vec<Unmatched>,
    pub ignored: Vec<Unmatched>,
    pub warnings: Vec<Warning>,
    pub pending: Pending,
    /// By student.
    pub listed_times: HashMap<String, ListedTime>,
    /// Holds what was unpacked, for as long as this lives.
    _scratch: TempDir,
}

/// What one student handed in for one problem.
pub struct Work {
    pub student: String,
    pub problem: String,
    /// Oldest first. At least one contends.
    pub attempts: Vec<Program>,
}

#[derive(Clone, Debug)]
pub struct Program {
    pub student: String,
    /// Its label is the path of its first file, where it starts.
    pub submission: Submission,
    pub language: Option<String>,
    /// Where each of the submission's files lies in the download.
    pub paths: Vec<String>,
    pub notes: Vec<String>,
    /// Whether it is judged. Of several that are, the best counts.
    pub contends: bool,
    standing: Standing,
}

impl Work {
    pub fn contenders(&self) -> impl DoubleEndedIterator<Item = &Program> {
        self.attempts.iter().filter(|program| program.contends)
    }
}

impl Program {
    pub fn handed_in(&self) -> Option<Moment> {
        self.standing.stamp.time
    }

    pub fn is_marked_late(&self) -> bool {
        self.standing.stamp.late
    }

    pub fn locations(&self) -> Vec<PathBuf> {
        self.submission.files.iter().map(|file| self.submission.root.join(file)).collect()
    }

    pub fn names(&self) -> Vec<String> {
        self.submission.files.iter().map(|file| file.to_string_lossy().into_owned()).collect()
    }

    /// Its files, as not graded for `reason`.
    pub fn listed(&self, reason: &str) -> impl Iterator<Item = Unmatched> {
        let (student, reason) = (Some(self.student.clone()), reason.to_owned());
        self.paths.iter().map(move |path| Unmatched {
            student: student.clone(),
            path: path.clone(),
            reason: reason.clone(),
            suggestion: None,
        })
    }
}

impl Rules<'_> {
    /// The name under which a source or header is built: without a browser's ` (1)` or Notepad's `.txt`.
    fn source_name(&self, name: &str) -> Option<String> {
        let name = name.strip_suffix(".txt").unwrap_or(name);
        let is_known =
            self.languages.iter().any(|it| it.is_source(name.as_ref())) || assembly::is_header(self.languages, name);
        let stem = words::split_extension(name).0;
        is_known.then(|| format!("{}{}", words::without_copy_number(stem).0, &name[stem.len()..]))
    }
}

impl Intake {
    /// Reads the folder or archive `source`, unpacking into `scratch`.
    pub fn read(source: &Path, rules: &Rules, scratch: TempDir) -> Result<Self> {
        let is_source = |name: &str| rules.source_name(name).is_some();
        let nodes = tree::Reader { scratch: scratch.path(), own: &rules.own, is_source: &is_source, unpacked: 0 }
            .read(source)?;
        let title = files::name_of(source.file_name().unwrap_or_default().as_ref());
        let surroundings = [files::archive::stem(&title).unwrap_or(&title).to_owned()];
        let (catalog, roster) = (rules.catalog, rules.roster);
        let mut cutter =
            layout::Cutter { catalog, roster, is_source: &is_source, deliveries: Vec::new(), warnings: Vec::new() };
        match rules.reading {
            Reading::Recognised => cutter.cut(&nodes, &surroundings, "")?,
            Reading::Pattern(pattern) => cutter.deliveries = pattern.cut(&nodes, &surroundings)?,
            Reading::OneStudent(id) => cutter.deliveries.push(Delivery {
                senders: vec![Sender { id: text::nfc(id), ..Sender::default() }],
                items: nodes.iter().flat_map(|node| Item::all_of(node, &node.name)).collect(),
                surroundings: surroundings.to_vec(),
                ..Delivery::default()
            }),
        }
        let (mut deliveries, mut warnings) = (cutter.deliveries, cutter.warnings);
        let layout = usual_layout(&deliveries);
        warnings.extend(
            rules.corrections.unused_paths(deliveries.iter().flat_map(|it| &it.items).map(|item| &item.path[..])),
        );

        let pinned = take_pinned(&mut deliveries, rules.corrections);
        let mut register = Register::new(deliveries.iter().flat_map(|delivery| &delivery.senders), roster, rules.sheet);
        let mut owned: Vec<(Option<usize>, &Delivery)> = Vec::new();
        for delivery in &deliveries {
            owned.extend(register.owners(delivery).into_iter().map(|owner| (owner, delivery)));
        }
        for (line, delivery) in &pinned {
            let index = match rules.corrections.student(*line, &register.students) {
                Err(_) if roster.is_none() && rules.corrections.is_new_student(*line, &register.students) => register
                    .add(Student { id: rules.corrections.typed_student(*line).to_owned(), ..Student::default() }),
                found => found?,
            };
            owned.push((Some(index), delivery));
        }
        let mut handins: BTreeMap<_, Vec<&Delivery>> = BTreeMap::new();
        for (student, delivery) in owned {
            register.doubt_files(student, delivery, &is_source);
            handins.entry((student, delivery.stamp.time.map(|time| time.civil))).or_default().push(delivery);
        }
        let mut sorter = Sorter {
            rules,
            scratch: scratch.path(),
            staged: 0,
            programs: Vec::new(),
            unmatched: Vec::new(),
            ignored: Vec::new(),
        };
        for ((student, _), deliveries) in &handins {
            sorter.sort(student.map(|index| register.students[index].id.as_str()), deliveries)?;
        }

        let Sorter { programs, unmatched, ignored, .. } = sorter;
        let Register { mut students, warnings: questions, doubts, listed_times, .. } = register;
        students.sort_by(|a, b| text::natural_cmp(&a.id, &b.id));
        warnings.extend(questions);
        let mut intake = Self {
            layout,
            students,
            work: Vec::new(),
            strays: Vec::new(),
            unmatched,
            ignored,
            warnings,
            pending: Pending::default(),
            listed_times,
            _scratch: scratch,
        };
        intake.place(programs, rules);
        let work = intake.work.iter().map(|work| (work.student.as_str(), work.problem.as_str()));
        intake.pending = Pending::new(&doubts, &intake.students, work, &intake.unmatched);
        Ok(intake)
    }

    fn place(&mut self, programs: Vec<(Program, Result<String, String>)>, rules: &Rules) {
        let mut by_pair: BTreeMap<(String, String), Vec<Program>> = BTreeMap::new();
        let mut unmatched = Vec::new();
        for (program, problem) in programs {
            let language = program.language.as_deref().unwrap_or("an executable");
            let is_header_only = program.language.is_none() && program.standing.is_source;
            match problem {
                _ if !rules.accepted.is_empty()
                    && !is_header_only
                    && !rules.accepted.iter().any(|it| it == language) =>
                {
                    unmatched.extend(
                        program.listed(&format!("the assignment takes {}, not {language}", rules.accepted.join(", "))),
                    );
                }
                Ok(problem) if rules.catalog.is_graded(&problem) => {
                    by_pair.entry((program.student.clone(), problem)).or_default().push(program);
                }
                Ok(problem) => {
                    unmatched.extend(program.listed(&format!("its path names {problem}, which is not being graded")))
                }
                Err(reason) => {
                    unmatched.extend(program.listed(&reason));
                    self.strays.push(program);
                }
            }
        }
        let mut replaced = Vec::new();
        for ((student, problem), mut attempts) in by_pair {
            for (program, better) in attempts::settle(&mut attempts, rules.attempts) {
                unmatched.extend(program.listed(&format!("not used: {better} is taken for {problem}")));
            }
            for program in &mut attempts {
                if !program.contends {
                    replaced.extend(program.listed(&format!("an earlier attempt at {problem}")));
                } else if program.standing.basis == Basis::Teacher {
                    program.notes.push("matched to this problem by the teacher".into());
                }
            }
            self.work.push(Work { student, problem, attempts });
        }
        // Programs can share a file, and it is accounted for once.
        let judged = self.work.iter().flat_map(Work::contenders);
        let mut seen: HashSet<_> =
            judged.flat_map(|it| it.paths.iter().map(|path| (Some(it.student.clone()), path.clone()))).collect();
        self.ignored.extend(replaced.into_iter().filter(|it| seen.insert((it.student.clone(), it.path.clone()))));
        self.unmatched.extend(unmatched.into_iter().filter(|it| seen.insert((it.student.clone(), it.path.clone()))));
        self.unmatched.sort_by(|a, b| (&a.student, &a.path).cmp(&(&b.student, &b.path)));
        self.ignored.sort_by(|a, b| (&a.student, &a.path).cmp(&(&b.student, &b.path)));
    }
}

fn usual_layout(deliveries: &[Delivery]) -> Layout {
    let mut layouts = deliveries.iter().flat_map(|delivery| &delivery.senders).map(|sender| sender.layout);
    layouts.find(|&layout| layout != Layout::Plain).unwrap_or_default()
}

/// Takes out the files whose student the teacher has named, each with the index of that correction.
fn take_pinned(deliveries: &mut Vec<Delivery>, corrections: &Corrections) -> Vec<(usize, Delivery)> {
    let mut pinned = Vec::new();
    deliveries.retain_mut(|delivery| {
        let had_items = !delivery.items.is_empty();
        for item in std::mem::take(&mut delivery.items) {
            match corrections.owner(&item.path) {
                Some(line) => {
                    let (stamp, surroundings) = (delivery.stamp, delivery.surroundings.clone());
                    pinned.push((line, Delivery { senders: Vec::new(), stamp, surroundings, items: vec![item] }));
                }
                None => delivery.items.push(item),
            }
        }
        !had_items || !delivery.items.is_empty()
    });
    pinned
}

/// Reads a name from a download in every way that the intake can, for the fuzzer.
#[cfg(any(fuzzing, test))]
pub fn read_name(name: &str) {
    let mut catalog = Catalog::default();
    catalog.add("balloons", ["2346", "풍선 터뜨리기", "1", "two sum"], true);
    if let Some(read) = platform::parse_name(name) {
        assert!(name.ends_with(read.file));
        platform::canvas_shifted(name, &read);
        platform::without_canvas_suffix(read.file);
    }
    let stem = words::split_extension(name).0;
    for label in [label::of_file(stem, &catalog), label::of_bundle(stem, &catalog)] {
        assert!(label.number.is_none_or(|number| name.contains(&number)));
    }
    catalog.is_only_a_problem(name);
    let _ = (name.parse::<Moment>(), name.parse::<Pattern>().map(|pattern| pattern.read(name).is_some()));
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_name_is_read(name in "([_. ()é-]|2346|20260001|풍선|터뜨리기|홍길동|v|1|Ab|\\{name\\}|\\PC){0,12}") {
        read_name(name.as_str());
    }
}
