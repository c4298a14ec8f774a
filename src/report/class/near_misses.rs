//! The programs that one edit would make right, as the teacher's report and a student's page tell it.

use askama::Template;

use super::patterns;
use crate::class::results::Graded;
use crate::model::{Locale, NearMiss};

/// The students whose programs need the same edit.
pub struct EditGroup<'a> {
    pub edit: &'a str,
    pub members: Vec<(&'a Graded, &'a NearMiss)>,
}

/// An edit as the two lines of a diff. It is for the teacher's eyes only.
#[derive(Template)]
#[template(path = "edit.html")]
pub struct EditView<'a>(pub &'a NearMiss);

/// All that a student may learn of a near miss. The edit is the solution, and can quote a secret
/// answer.
#[derive(Template)]
#[template(path = "near_line.html")]
pub struct NearLine<'a> {
    file: &'a str,
    line: usize,
    code: &'a str,
    locale: Locale,
}

/// The largest group comes first.
pub fn by_edit<'a>(work: &[&'a Graded]) -> Vec<EditGroup<'a>> {
    let found = work
        .iter()
        .filter_map(|&graded| Some((graded, graded.judgement.near_miss.as_ref()?)));
    let groups = patterns::grouped(found, |(_, near_miss)| Some(&near_miss.edit));
    let group = |members: Vec<(_, &'a NearMiss)>| EditGroup {
        edit: &members[0].1.edit,
        members,
    };
    groups.into_iter().map(group).collect()
}

pub fn need_the_same_edit(first: &Graded, second: &Graded) -> bool {
    let both = first
        .judgement
        .near_miss
        .as_ref()
        .zip(second.judgement.near_miss.as_ref());
    both.is_some_and(|(first, second)| first.edit == second.edit)
}

/// The partial credit that was given, as it was typed. Empty if there is none.
pub fn typed_credit(graded: &Graded) -> String {
    let credit = graded.marks.as_ref().and_then(|marks| marks.credit);
    credit.map(|it| it.to_string()).unwrap_or_default()
}

impl<'a> EditGroup<'a> {
    pub fn work(&self) -> Vec<&'a Graded> {
        self.members.iter().map(|(graded, _)| *graded).collect()
    }

    /// The member in whose name the group is edited: one with the credit that most have.
    pub fn typical(&self) -> &Graded {
        let alike = patterns::grouped(self.work().into_iter(), |it| Some(typed_credit(it)));
        alike[0][0]
    }
}

impl<'a> NearLine<'a> {
    pub fn new(near_miss: &'a NearMiss, locale: Locale) -> Self {
        Self {
            file: &near_miss.file,
            line: near_miss.line,
            code: near_miss.before.trim(),
            locale,
        }
    }
}
