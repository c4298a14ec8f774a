//! The files of an assignment's downloads, sorted into students' work and the rest.

use std::collections::{BTreeMap, HashMap, HashSet};

use tempfile::TempDir;

use super::attempts;
use super::delivery::{Delivery, Item};
use super::download::{Download, Provenance};
use super::handin::Sorter;
use super::identity::{ListedTime, Register};
use super::matching::Basis;
use super::ownership::Ownership;
use super::pending::{Cause, Doubt, Pending};
use super::placed::{Naming, Placed};
use super::program::{Program, Work};
use super::rules::Rules;
use crate::class::results::{Layout, Student, Unmatched, Warning};
use crate::model::{Result, text};
use crate::workspace::assignment::AttemptPolicy;

const REPLACED: &str = "part of a hand-in that a later one replaces";

/// Who handed in what.
pub struct Intake {
    pub layout: Layout,
    /// Everyone on the roster or in a download, in natural order.
    pub students: Vec<Student>,
    /// The ids of the students in each group of the class lists.
    pub groups: Vec<Vec<String>>,
    /// Every program. After a change to one, `arrange` brings the next four fields up to date.
    pub programs: Vec<Placed>,
    /// Sorted by student and problem.
    pub work: Vec<Work>,
    pub unmatched: Vec<Unmatched>,
    pub ignored: Vec<Unmatched>,
    pub pending: Pending,
    pub warnings: Vec<Warning>,
    /// By student.
    pub listed_times: HashMap<String, ListedTime>,
    /// The files that are in no program.
    loose: Lists,
    doubts: Vec<Doubt>,
    graded: HashSet<String>,
    policy: AttemptPolicy,
    /// Holds the programs' files under their own names, for as long as this lives.
    _scratch: TempDir,
}

#[derive(Default)]
struct Lists {
    unmatched: Vec<Unmatched>,
    ignored: Vec<Unmatched>,
}

impl Intake {
    pub fn new(downloads: &[Download], rules: &Rules, scratch: TempDir) -> Result<Self> {
        let Ownership {
            mut register,
            parts,
        } = Ownership::new(downloads, rules)?;
        let is_source = |name: &str| rules.source_name(name).is_some();
        let mut hand_ins: BTreeMap<_, Vec<&Delivery>> = BTreeMap::new();
        // For each student and place, the last download that has files of theirs. Nobody's files
        // are in every one.
        let mut newest: HashMap<_, _> = downloads
            .iter()
            .zip(0..)
            .map(|(it, index)| ((None, it.place()), index))
            .collect();
        for part in &parts {
            register.doubt_files(part.student, &part.delivery, &is_source);
            let time = part.delivery.stamp.time.map(|time| time.civil);
            hand_ins
                .entry((part.student, part.download, time))
                .or_default()
                .push(&part.delivery);
            if !part.delivery.items.is_empty() {
                let latest = newest
                    .entry((part.student, downloads[part.download].place()))
                    .or_insert(part.download);
                *latest = part.download.max(*latest);
            }
        }

        let mut sorter = Sorter {
            rules,
            scratch: scratch.path(),
            staged: 0,
            programs: Vec::new(),
            unmatched: Vec::new(),
            ignored: Vec::new(),
        };
        let (mut programs, mut loose) = (Vec::new(), Lists::default());
        for (hand_in, (&(student, download, _), deliveries)) in hand_ins.iter().enumerate() {
            sorter.sort(
                student.map(|index| register.students[index].id.as_str()),
                deliveries,
            )?;
            let is_replaced = newest
                .get(&(student, downloads[download].place()))
                .is_some_and(|&it| it > download);
            let provenance = Provenance {
                download,
                by_hand: downloads[download].by_hand.is_some(),
                is_replaced,
                ..Default::default()
            };
            let items = deliveries.iter().flat_map(|delivery| &delivery.items);
            let items: HashMap<&str, &Item> =
                items.map(|item| (item.path.as_str(), item)).collect();
            for (mut program, problem) in sorter.programs.drain(..) {
                program.provenance = provenance.of_files(
                    program
                        .paths
                        .iter()
                        .filter_map(|it| items.get(&it[..]).copied()),
                );
                programs.push(placed(program, problem, hand_in, rules.accepted));
            }
            loose.add(sorter.unmatched.drain(..), is_replaced);
            loose.ignored.append(&mut sorter.ignored);
        }

        let Register {
            mut students,
            warnings: questions,
            doubts,
            listed_times,
            ..
        } = register;
        students.sort_by(|a, b| text::natural_cmp(&a.id, &b.id));
        let mut warnings: Vec<Warning> = downloads
            .iter()
            .flat_map(|download| download.warnings.clone())
            .collect();
        let paths = downloads
            .iter()
            .flat_map(Download::items)
            .map(|item| item.path.as_str());
        warnings.extend(
            rules
                .corrections
                .unused_paths(paths)
                .into_iter()
                .chain(questions),
        );
        let mut intake = Self {
            layout: usual_layout(downloads),
            groups: [rules.rosters, rules.sheets]
                .map(|lists| lists.groups(&students))
                .concat(),
            students,
            programs,
            work: Vec::new(),
            unmatched: Vec::new(),
            ignored: Vec::new(),
            pending: Pending::default(),
            warnings,
            listed_times,
            loose,
            doubts,
            graded: rules
                .catalog
                .ids()
                .filter(|id| rules.catalog.is_graded(id))
                .map(str::to_owned)
                .collect(),
            policy: rules.attempts,
            _scratch: scratch,
        };
        intake.arrange();
        Ok(intake)
    }

    /// Gathers the programs into each student's work at each problem, and lists the files that are
    /// left over.
    pub fn arrange(&mut self) {
        let mut by_pair: BTreeMap<(String, String), Vec<Program>> = BTreeMap::new();
        let mut left_over = Lists::default();
        let mut doubts = self.doubts.clone();
        for Placed {
            program,
            problem,
            suggestion,
            is_untried,
            ..
        } in &self.programs
        {
            let reason = match problem {
                Ok(problem) if self.graded.contains(problem) => {
                    by_pair
                        .entry((program.student.clone(), problem.clone()))
                        .or_default()
                        .push(program.clone());
                    continue;
                }
                Ok(problem) => format!("its path names {problem}, which is not being graded"),
                Err(reason) => reason.clone(),
            };
            let mut files: Vec<Unmatched> = program.listed(&reason).collect();
            files[0].suggestion.clone_from(suggestion);
            left_over.add(files, program.provenance.is_replaced);
            if *is_untried {
                let path = &program.submission.label;
                let (cause, student) = (Cause::File(path.clone()), Some(program.student.clone()));
                doubts.push(Doubt {
                    cause,
                    student,
                    reason: format!("{path}: {reason}"),
                });
            }
        }
        self.work.clear();
        for ((student, problem), mut attempts) in by_pair {
            for (program, better) in attempts::rank(&mut attempts, self.policy) {
                let files = program.listed(&format!("not used: {better} is taken for {problem}"));
                left_over.add(files, program.provenance.is_replaced);
            }
            for program in &mut attempts {
                if !program.contends {
                    left_over
                        .ignored
                        .extend(program.listed(&format!("an earlier attempt at {problem}")));
                } else if program.standing.basis == Basis::Teacher {
                    program
                        .notes
                        .push("matched to this problem by the teacher".into());
                }
            }
            self.work.push(Work {
                student,
                problem,
                attempts,
            });
        }
        self.list(left_over);
        let work = self
            .work
            .iter()
            .map(|work| (work.student.as_str(), work.problem.as_str()));
        self.pending = Pending::new(&doubts, &self.students, work, &self.unmatched);
    }

    /// Programs can share a file, and downloads a path. Such a file is listed once.
    fn list(&mut self, left_over: Lists) {
        let key = |file: &Unmatched| (file.student.clone(), file.path.clone());
        let is_replaced = |file: &Unmatched| file.reason == REPLACED;
        let judged = self
            .work
            .iter()
            .flat_map(Work::contenders)
            .flat_map(|program| program.listed(""));
        let mut seen: HashSet<_> = judged.map(|file| key(&file)).collect();
        self.unmatched = self
            .loose
            .unmatched
            .iter()
            .filter(|file| !seen.contains(&key(file)))
            .cloned()
            .collect();
        seen.extend(self.unmatched.iter().map(key));

        let mut is_new = |file: &Unmatched| seen.insert(key(file));
        let ignored = self.loose.ignored.iter().cloned().chain(left_over.ignored);
        let (replaced, ignored): (Vec<_>, Vec<_>) = ignored.partition(is_replaced);
        self.ignored = ignored.into_iter().filter(&mut is_new).collect();
        self.unmatched
            .extend(left_over.unmatched.into_iter().filter(&mut is_new));
        self.ignored.extend(replaced.into_iter().filter(is_new));
        for files in [&mut self.unmatched, &mut self.ignored] {
            files.sort_by_cached_key(key);
        }
    }

    /// Lists the programs for any other problem as not graded.
    pub fn grade_only(&mut self, problems: &[&str]) {
        self.graded.retain(|id| problems.contains(&id.as_str()));
        if self
            .work
            .iter()
            .any(|work| !self.graded.contains(&work.problem))
        {
            self.arrange();
        }
    }

    /// Leaves out the other students, and all that is about them.
    pub fn retain(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.students.retain(|student| is_kept(&student.id));
        self.work.retain(|work| is_kept(&work.student));
        self.unmatched
            .retain(|file| file.student.as_deref().is_none_or(&is_kept));
        self.ignored
            .retain(|file| file.student.as_deref().is_none_or(&is_kept));
        self.warnings
            .retain(|warning| warning.student.as_deref().is_none_or(&is_kept));
    }

    /// The ids of the students of whom any file is here.
    pub fn students_with_files(&self) -> HashSet<&str> {
        let listed = self
            .unmatched
            .iter()
            .chain(&self.ignored)
            .filter_map(|file| file.student.as_deref());
        listed
            .chain(self.work.iter().map(|work| work.student.as_str()))
            .collect()
    }

    pub fn work_of(&self, student: &str, problem: &str) -> Option<&Work> {
        let found = self.work.binary_search_by(|work| {
            (&work.student[..], &work.problem[..]).cmp(&(student, problem))
        });
        Some(&self.work[found.ok()?])
    }
}

impl Lists {
    /// Files that were not graded need a look, unless their student has handed in again since.
    fn add(&mut self, files: impl IntoIterator<Item = Unmatched>, is_replaced: bool) {
        if is_replaced {
            let replaced = |file| Unmatched {
                reason: REPLACED.to_owned(),
                suggestion: None,
                ..file
            };
            self.ignored.extend(files.into_iter().map(replaced));
        } else {
            self.unmatched.extend(files);
        }
    }
}

fn placed(
    program: Program,
    problem: Result<String, String>,
    hand_in: usize,
    accepted: &[String],
) -> Placed {
    let language = program.language.as_deref().unwrap_or("an executable");
    let is_header_only = program.language.is_none() && program.standing.is_source;
    let is_accepted =
        accepted.is_empty() || is_header_only || accepted.iter().any(|id| id == language);
    let (problem, naming) = match program.standing.basis {
        _ if !is_accepted => (
            Err(format!(
                "the assignment takes {}, not {language}",
                accepted.join(", ")
            )),
            Naming::Certain,
        ),
        Basis::Context => (problem, Naming::Absent),
        Basis::Folder => (problem, Naming::Folder),
        Basis::FileName | Basis::Teacher => (problem, Naming::Certain),
    };
    Placed {
        program,
        problem,
        naming,
        hand_in,
        suggestion: None,
        is_untried: false,
    }
}

fn usual_layout(downloads: &[Download]) -> Layout {
    let senders = downloads
        .iter()
        .flat_map(|download| &download.deliveries)
        .flat_map(|delivery| &delivery.senders);
    senders
        .map(|sender| sender.layout)
        .find(|&layout| layout != Layout::Plain)
        .unwrap_or_default()
}
