//! Which absent work gets no 0, because the download may hold it in a form or under a name that
//! cannot be read.

use std::collections::{HashMap, HashSet};

use super::delivery::Item;
use super::tree::{EMPTY_ARCHIVE, Leaf};
use crate::class::results::{Student, Unmatched};

/// What Canvas and Moodle call the text or the address that a student typed in place of a file.
const TYPED_SUBMISSIONS: [&str; 3] = ["text.html", "link.html", "onlinetext.html"];

/// Something in the download that may be the work of a student who seems to lack it.
#[derive(Clone, Debug)]
pub struct Doubt {
    pub cause: Cause,
    /// `None` for every student who handed in nothing.
    pub student: Option<String>,
    pub reason: String,
}

/// What a doubt is about. The doubt ends when the teacher sets that aside or gives it to a student.
#[derive(Clone, Debug)]
pub enum Cause {
    /// The file at this path, which was not graded.
    File(String),
    /// The work that is graded under this id.
    WorkOf(String),
}

/// For each student, the doubts that stand.
#[derive(Debug, Default)]
pub struct Pending(HashMap<String, Vec<OpenDoubt>>);

#[derive(Clone, Debug)]
struct OpenDoubt {
    /// `None` for any problem.
    problems: Option<HashSet<String>>,
    reason: String,
}

impl Doubt {
    /// The doubt that a file raises, if the judge cannot open it or cannot tell whose it is.
    pub fn about_file(item: &Item, student: Option<&str>, is_source: bool) -> Option<Self> {
        let trouble = match &item.leaf {
            Leaf::Unreadable(reason) if reason != EMPTY_ARCHIVE => reason,
            Leaf::File { .. } if TYPED_SUBMISSIONS.contains(&item.name.as_str()) => {
                "it was typed, not uploaded"
            }
            Leaf::File { .. } if is_source && student.is_none() => "nothing tells whose it is",
            _ => return None,
        };
        let reason = format!("{}: {trouble}", item.path);
        Some(Self {
            cause: Cause::File(item.path.clone()),
            student: student.map(str::to_owned),
            reason,
        })
    }
}

impl Pending {
    /// `work` is each student and problem that has a program; `unmatched` is every file that was
    /// not graded.
    pub fn new<'a>(
        doubts: &[Doubt],
        students: &[Student],
        work: impl Iterator<Item = (&'a str, &'a str)>,
        unmatched: &[Unmatched],
    ) -> Self {
        let mut problems_of: HashMap<&str, HashSet<String>> = HashMap::new();
        for (student, problem) in work {
            problems_of
                .entry(student)
                .or_default()
                .insert(problem.to_owned());
        }
        let open_files: HashSet<&str> = unmatched.iter().map(|file| file.path.as_str()).collect();
        let with_open_files: HashSet<&str> = unmatched
            .iter()
            .filter_map(|file| file.student.as_deref())
            .collect();
        let ids = students.iter().map(|student| student.id.as_str());
        let absent: Vec<&str> = ids.filter(|id| !problems_of.contains_key(id)).collect();

        let mut pending = Self::default();
        for doubt in doubts {
            let problems = match &doubt.cause {
                Cause::File(path) if open_files.contains(path.as_str()) => None,
                Cause::WorkOf(id) if with_open_files.contains(id.as_str()) => None,
                Cause::WorkOf(id) if problems_of.contains_key(id.as_str()) => {
                    problems_of.get(id.as_str()).cloned()
                }
                _ => continue,
            };
            let open = OpenDoubt {
                problems,
                reason: doubt.reason.clone(),
            };
            let affected = doubt
                .student
                .as_deref()
                .map_or_else(|| absent.clone(), |id| vec![id]);
            for id in affected {
                let known = pending.0.entry(id.to_owned()).or_default();
                // A doubt about any problem hides all later ones, and a class can hold thousands.
                if known
                    .last()
                    .is_none_or(|last| last.problems.is_some() && last.problems != open.problems)
                {
                    known.push(open.clone());
                }
            }
        }
        pending
    }

    /// Why a student for whom no program was found gets no 0.
    pub fn reason(&self, student: &str, problem: &str) -> Option<String> {
        let covers = |doubt: &&OpenDoubt| {
            doubt
                .problems
                .as_ref()
                .is_none_or(|problems| problems.contains(problem))
        };
        self.0
            .get(student)?
            .iter()
            .find(covers)
            .map(|doubt| doubt.reason.clone())
    }
}
