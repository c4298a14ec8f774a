//! The changes that can be made to the marks, and the checks that they must pass.
//!
//! An edit says what its author saw. If that is no longer so, as after an edit in another tab, it is
//! refused instead of overwriting what its author never read.

use serde::Deserialize;

use super::book::{HandIn, MarkBook, OwnItem, Placement, Setting, WorkMarks};
use super::typed::{self, comment, cost, points};
use crate::class::results::{Cell, Correction, LineComment, ProblemSummary, Results, Student};
use crate::class::{corrections, students};
use crate::model::{Cost, Error, Result, RubricItem, round_score, text};
use crate::problem::is_same_name;

const LONGEST_NAME: usize = 200;
const LONGEST_QUOTE: usize = 200;

/// A change to the marks on some work. `was` is the text that its field showed.
#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum WorkEdit {
    Tick {
        name: String,
        on: bool,
    },
    /// Adds an item to the rubric, and ticks it.
    NewItem {
        name: String,
        cost: String,
    },
    WaiveRule {
        name: String,
        on: bool,
    },
    WaiveLate {
        on: bool,
    },
    Reviewed {
        on: bool,
    },
    Score {
        value: String,
        was: String,
    },
    Adjust {
        value: String,
        was: String,
    },
    /// The least that the cases count for, in points or as a percentage.
    Credit {
        value: String,
        was: String,
    },
    Comment {
        value: String,
        was: String,
    },
    Extension {
        value: String,
        was: String,
    },
    /// An empty value removes the comment. `source_hash` is that of the hand-in with the line.
    LineComment {
        source_hash: String,
        file: String,
        line: usize,
        value: String,
        was: String,
    },
}

/// A change that is about no one student's work.
#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum ClassEdit {
    /// Gives a rubric item another cost, for everyone who has it.
    Cost {
        problem: String,
        name: String,
        value: String,
    },
    /// Removes an item that was added while marking, and its ticks.
    RemoveItem {
        problem: String,
        name: String,
    },
    Place {
        path: String,
        student: String,
        problem: String,
    },
    Unplace {
        path: String,
    },
}

/// One of the results that an edit is for.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub student: &'a Student,
    pub problem: &'a ProblemSummary,
    pub cell: Cell<'a>,
}

impl WorkEdit {
    /// Changes `book` for the work that was `shown`, and for `others` like it. Returns what was done,
    /// in words.
    pub(super) fn make(
        &self,
        book: &mut MarkBook,
        results: &Results,
        shown: Target,
        others: &[Target],
    ) -> Result<String> {
        if let Self::NewItem { name, cost } = self {
            add_item(book, shown.problem, name, cost)?;
        }
        if !self.make_for(book, results, shown)? {
            let error = Error::input("this was changed elsewhere while you were typing");
            return Err(error.help("save it again to replace that change"));
        }
        let mut changed = 1;
        for &other in others {
            changed += usize::from(self.make_for(book, results, other)?);
        }
        let whom = match others.len() + 1 {
            1 => shown.student.id.clone(),
            all if changed == all => text::count(all, "student"),
            all => format!("{changed} of {all} students; the others keep their own"),
        };
        Ok(format!("{} for {whom}", self.description()))
    }

    /// Returns `false`, and changes nothing, if the target has a value of its own that the edit's
    /// author did not see.
    fn make_for(&self, book: &mut MarkBook, results: &Results, target: Target) -> Result<bool> {
        if let Self::Extension { value, was } = self {
            return extend(book, results, target, value, was);
        }
        let rubric = book.rubric_of(target.problem);
        let Target { cell, problem, .. } = target;
        let problems = &mut book.entry(target.student).problems;
        let marks = problems.entry(problem.id.clone()).or_default();
        if marks.is_empty() {
            marks.made_for = HandIn::of(cell);
        }
        let rounded = |row: Option<&Correction>| row.map(Correction::rounded).unwrap_or_default();
        let (row, now) = (rounded(cell.row_in_sheet()), rounded(cell.correction()));
        match self {
            Self::Tick { name, on: false } => marks.rubric.retain(|ticked| ticked != name),
            Self::Tick { name, .. } | Self::NewItem { name, .. } => {
                let item = rubric.iter().find(|item| item.name == name.trim());
                let Some(item) = item.filter(|_| cell.graded().is_some()) else {
                    return Err(Error::input(format!("`{name}` cannot be ticked here"))
                        .help("it needs a program, and an item of that name in the rubric"));
                };
                switch(&mut marks.rubric, &item.name, true);
            }
            Self::WaiveRule { name, on } => {
                let mut waived = now.waive;
                waived.retain(|other| !is_same_name(other, name));
                waived.extend(on.then(|| name.clone()));
                marks.waive = Setting::new(waived, row.waive);
            }
            Self::WaiveLate { on } => marks.late_waived = *on,
            Self::Reviewed { on: false } => marks.reviewed = false,
            Self::Reviewed { on: true } => confirm(marks, cell, &row, &rubric),
            Self::Score { value, was } => {
                let score = points(value, "score")?;
                if score.is_some_and(|score| score < 0.0 || score > round_score(problem.points)) {
                    let most = round_score(problem.points);
                    return Err(Error::input(format!("a score is from 0 to {most}"))
                        .help("give a bonus or take points off with the adjustment"));
                }
                if ![None, score, points(was, "score")?].contains(&now.score) {
                    return Ok(false);
                }
                marks.score = Setting::new(score, row.score);
            }
            Self::Adjust { value, was } => {
                let adjust = points(value, "adjust")?.filter(|&points| points != 0.0);
                if ![None, adjust, points(was, "adjust")?].contains(&now.adjust) {
                    return Ok(false);
                }
                marks.adjust = Setting::new(adjust, row.adjust);
            }
            Self::Credit { value, was } => {
                let credit = typed::credit(value, problem.points)?;
                if credit.is_some() && cell.graded().is_none() {
                    let error = Error::input("partial credit is for a program, and there is none");
                    return Err(error.help("set a score instead"));
                }
                if ![None, credit, cost(was)?].contains(&marks.credit) {
                    return Ok(false);
                }
                marks.credit = credit;
            }
            Self::Comment { value, was } => {
                let comment = comment(value)?;
                if !may_replace(now.comment.as_deref(), was, value) {
                    return Ok(false);
                }
                marks.comment = Setting::new(comment, row.comment);
            }
            Self::LineComment { .. } => return self.comment_on_line(marks, cell),
            Self::Extension { .. } => {}
        }
        // New points for the same hand-in were given in view of what the cases give now.
        let sets_points = matches!(self, Self::Score { .. } | Self::Adjust { .. });
        if sets_points && marks.made_for.source_hash == cell.source_hash() {
            marks.made_for = HandIn::of(cell);
        }
        Ok(true)
    }

    fn comment_on_line(&self, marks: &mut WorkMarks, cell: Cell) -> Result<bool> {
        let Self::LineComment {
            source_hash,
            file,
            line,
            value,
            was,
        } = self
        else {
            return Ok(false);
        };
        let comments = &mut marks.line_comments;
        let is_here =
            |it: &LineComment| (&it.source_hash, &it.file, &it.line) == (source_hash, file, line);
        let present = comments.iter().find(|it| is_here(it));
        if !may_replace(present.map(|it| it.text.as_str()), was, value) {
            return Ok(false);
        }
        let Some(text) = comment(value)? else {
            comments.retain(|it| !is_here(it));
            return Ok(true);
        };
        let code = match present {
            Some(present) => present.code.clone(),
            // Only the same source has the same line.
            None if cell.source_hash() != source_hash => return Ok(false),
            None => match cell.graded().and_then(|it| it.source_line(file, *line)) {
                Some(code) => code.trim().chars().take(LONGEST_QUOTE).collect(),
                None => return Ok(false),
            },
        };
        comments.retain(|it| !is_here(it));
        comments.push(LineComment {
            source_hash: source_hash.clone(),
            file: file.clone(),
            line: *line,
            code,
            text,
        });
        comments.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        Ok(true)
    }

    fn description(&self) -> String {
        match self {
            Self::Tick { name, on: true } => format!("ticked “{name}”"),
            Self::Tick { name, on: false } => format!("unticked “{name}”"),
            Self::NewItem { name, .. } => format!("added “{}” and ticked it", name.trim()),
            Self::WaiveRule { name, on: true } => format!("waived “{name}”"),
            Self::WaiveRule { name, on: false } => format!("restored “{name}”"),
            Self::WaiveLate { on: true } => "waived the late penalty".into(),
            Self::WaiveLate { on: false } => "restored the late penalty".into(),
            Self::Reviewed { on: true } => "finished the review".into(),
            Self::Reviewed { on: false } => "reopened the review".into(),
            Self::Score { .. } => "changed the score".into(),
            Self::Adjust { .. } => "changed the adjustment".into(),
            Self::Credit { .. } => "changed the partial credit".into(),
            Self::Comment { .. } => "changed the comment".into(),
            Self::Extension { .. } => "changed the deadline".into(),
            Self::LineComment { line, .. } => format!("changed the comment on line {line}"),
        }
    }
}

impl ClassEdit {
    /// Changes `book`. Returns what was done, in words.
    pub(super) fn make(&self, book: &mut MarkBook, results: &Results) -> Result<String> {
        match self {
            Self::Cost {
                problem,
                name,
                value,
            } => {
                let problem = results.problem(problem)?;
                if book.rubric_of(problem).iter().all(|it| it.name != *name) {
                    return Err(Error::input(format!("the rubric has no `{name}`")));
                }
                set_cost(book, problem, name, cost(value)?);
                Ok(format!("changed the cost of “{name}” for everyone"))
            }
            Self::RemoveItem { problem, name } => {
                let items = book.rubric.entry(problem.clone()).or_default();
                items.retain(|item| item.name != *name);
                let marks = book.students.values_mut();
                for work in marks.filter_map(|marks| marks.problems.get_mut(problem)) {
                    switch(&mut work.rubric, name, false);
                }
                Ok(format!("removed “{name}” for everyone"))
            }
            Self::Place {
                path,
                student,
                problem,
            } => {
                let placement = placement(results, path, student, problem)?;
                book.placements.retain(|it| it.path != placement.path);
                book.placements.push(placement);
                Ok(format!("placed {path}"))
            }
            Self::Unplace { path } => {
                book.placements.retain(|it| it.path != *path);
                Ok(format!("took back the placing of {path}"))
            }
        }
    }
}

/// Marks the work as reviewed, which accepts all that the reviewer was warned of.
fn confirm(marks: &mut WorkMarks, cell: Cell, row: &Correction, rubric: &[RubricItem]) {
    (marks.reviewed, marks.made_for) = (true, HandIn::of(cell));
    marks.score.take_if(|it| it.is_overruled_by(&row.score));
    marks.adjust.take_if(|it| it.is_overruled_by(&row.adjust));
    marks.comment.take_if(|it| it.is_overruled_by(&row.comment));
    marks.waive.take_if(|it| it.is_overruled_by(&row.waive));
    let is_listed = |name: &String| rubric.iter().any(|item| item.name == *name);
    marks.rubric.retain(is_listed);
}

fn extend(
    book: &mut MarkBook,
    results: &Results,
    target: Target,
    value: &str,
    was: &str,
) -> Result<bool> {
    let deadline = typed::deadline(value, results)?;
    let present = book.extension(&target.student.id);
    let seen = present.map(|time| results.local_time(time));
    if present != deadline && seen.is_some_and(|seen| seen != was) {
        return Ok(false);
    }
    book.entry(target.student).extension = deadline;
    Ok(true)
}

fn placement(results: &Results, path: &str, student: &str, problem: &str) -> Result<Placement> {
    let (path, student) = (path.trim().trim_end_matches('/'), student.trim());
    let is_covered = |file: &str| {
        let rest = file.strip_prefix(path);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    if !results.files().iter().any(|(_, file)| is_covered(file)) {
        return Err(Error::input(format!("nothing was handed in at `{path}`"))
            .help("write the path of a file or folder as the report shows it"));
    }
    if student.is_empty() && problem.is_empty() {
        return Err(Error::input("choose a student or a problem for the file"));
    }
    if !["", corrections::IGNORE].contains(&problem) {
        results.problem(problem)?;
    }
    let student = match student {
        "" => "",
        typed => &results.students[students::find(&results.students, typed)?].id,
    };
    Ok(Placement {
        path: path.to_owned(),
        student: student.to_owned(),
        problem: problem.to_owned(),
    })
}

fn add_item(book: &mut MarkBook, problem: &ProblemSummary, name: &str, typed: &str) -> Result<()> {
    let name = name.trim();
    if !(1..=LONGEST_NAME).contains(&name.chars().count()) {
        let message = format!("an item needs a name of up to {LONGEST_NAME} letters");
        return Err(Error::input(message));
    }
    if book
        .rubric_of(problem)
        .iter()
        .any(|item| is_same_name(&item.name, name))
    {
        return Err(Error::input(format!("the rubric has `{name}` already")).help("tick it"));
    }
    set_cost(book, problem, name, cost(typed)?);
    Ok(())
}

fn set_cost(book: &mut MarkBook, problem: &ProblemSummary, name: &str, cost: Option<Cost>) {
    let listed = problem.rubric.iter().find(|item| item.name == name);
    let item = OwnItem {
        name: name.to_owned(),
        cost,
        in_place_of: listed.and_then(|item| item.cost),
    };
    let items = book.rubric.entry(problem.id.clone()).or_default();
    match items.iter_mut().find(|it| it.name == name) {
        Some(present) => *present = item,
        None => items.push(item),
    }
}

/// Whether writing `value` loses no text that its author has not seen.
fn may_replace(present: Option<&str>, was: &str, value: &str) -> bool {
    let as_shown = |text: &str| text::printable(&text::unix_newlines(text.trim())).into_owned();
    present.is_none_or(|present| [was, value].map(as_shown).contains(&as_shown(present)))
}

fn switch(names: &mut Vec<String>, name: &str, is_on: bool) {
    if !is_on {
        names.retain(|other| other != name);
    } else if !names.iter().any(|other| other == name) {
        names.push(name.to_owned());
    }
}
