//! One thing that needs the teacher's attention, as the terminal and the report list it.

use crate::class::results::Student;

/// How much a concern matters for the grades.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gravity {
    /// A grade is absent.
    Error,
    /// A grade may be wrong.
    Warning,
    Notice,
}

/// One kind of thing that needs the teacher's attention.
pub struct Concern<'a> {
    pub gravity: Gravity,
    pub title: String,
    pub advice: &'static str,
    pub items: Vec<Item<'a>>,
}

/// One instance of a concern.
#[derive(Default)]
pub struct Item<'a> {
    pub students: Vec<&'a Student>,
    /// The id of the problem that it is about, or empty.
    pub problem: &'a str,
    pub text: String,
    /// A row for the corrections file that would settle it.
    pub correction: Option<String>,
    /// The file or folder that would settle it, if it were given to a student or a problem.
    pub path: Option<String>,
    /// The problem that the file seems to be for.
    pub suggestion: &'a str,
    /// The number of the cluster of similar programs that it is about.
    pub cluster: Option<usize>,
}

impl Gravity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Notice => "notice",
        }
    }
}

impl Concern<'_> {
    pub fn corrections(&self) -> Vec<&str> {
        self.items
            .iter()
            .filter_map(|item| item.correction.as_deref())
            .collect()
    }

    /// Enough of the first items to fill a line.
    pub fn preview(&self) -> String {
        let gist = |item: &Item| match item.text.as_str() {
            "" => item
                .students
                .iter()
                .take(4)
                .map(|student| student.id.as_str())
                .collect::<Vec<_>>()
                .join(", "),
            text => text.chars().take(100).collect(),
        };
        self.items
            .iter()
            .take(4)
            .map(gist)
            .collect::<Vec<_>>()
            .join("; ")
    }
}
