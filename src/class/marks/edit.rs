//! The changes that can be made to the marks on some work, and the checks that they must pass.
//!
//! An edit says what its author saw. If that is no longer so, as after an edit in another tab, it is
//! refused instead of overwriting what its author never read.

use serde::Deserialize;

use super::book::{HandIn, MarkBook, Setting, WorkMarks};
use super::class_edit::add_item;
use super::typed::{self, comment, points};
use crate::class::results::{Cell, Correction, LineComment, ProblemSummary, Results, Student};
use crate::model::{Error, Result, RubricItem, round_score, text};
use crate::problem::is_same_name;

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

/// One of the results that an edit is for.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub student: &'a Student,
    pub problem: &'a ProblemSummary,
    pub cell: Cell<'a>,
    /// The program's path in the download, unless it is a team's.
    pub own_path: Option<&'a str>,
}

impl Target<'_> {
    fn hand_in(self) -> HandIn {
        HandIn {
            path: self.own_path.unwrap_or_default().to_owned(),
            out_of: Some(round_score(self.problem.points)),
            ..HandIn::of(self.cell)
        }
    }
}

impl WorkEdit {
    /// Changes `book` for the work that was `shown`, and for `others` like it. Returns what was done,
    /// in words, and who was passed over.
    pub(super) fn make(
        &self,
        book: &mut MarkBook,
        results: &Results,
        shown: Target,
        others: &[Target],
    ) -> Result<(String, Option<String>)> {
        if let Self::NewItem { name, cost } = self {
            add_item(book, shown.problem, name, cost)?;
        }
        if !self.make_for(book, results, shown)? {
            let error = Error::input("this was changed elsewhere while you were typing");
            return Err(error.help("save it again to replace that change"));
        }
        let mut passed_over = Vec::new();
        for &other in others {
            if self.needs_own_look(shown.cell, other.cell)?
                || !self.make_for(book, results, other)?
            {
                passed_over.push(other.student.id.as_str());
            }
        }
        let whom = match others.len() + 1 {
            1 => shown.student.id.clone(),
            all if passed_over.is_empty() => text::count(all, "student"),
            all => format!("{} of {all} students", all - passed_over.len()),
        };
        let caveat = (!passed_over.is_empty()).then(|| {
            let ids = passed_over.join(", ");
            format!("Left as they were, because they have marks or penalties of their own: {ids}")
        });
        Ok((format!("{} for {whom}", self.description()), caveat))
    }

    /// Whether the `other` work needs a look of its own before this edit of the `shown` work can be
    /// right for it.
    fn needs_own_look(&self, shown: Cell, other: Cell) -> Result<bool> {
        let mut given = Correction::default();
        match self {
            Self::Score { value, .. } => given.score = points(value, "score")?,
            Self::Adjust { value, .. } => given.adjust = points(value, "adjust")?,
            Self::Reviewed { on: true } => {
                let is_outdated = |cell: Cell| cell.marks().is_some_and(|marks| marks.outdated);
                if is_outdated(other) && !is_outdated(shown) {
                    return Ok(true);
                }
                // Work that the group's points passed over is not finished with the group.
                let withheld = shown.correction().filter(|_| !other.is_corrected());
                given = withheld.cloned().unwrap_or_default();
            }
            _ => {}
        }
        Ok(would_lift_penalty(&given, shown, other))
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
            marks.made_for = target.hand_in();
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
                if !marks.rubric.contains(&item.name) {
                    marks.rubric.push(item.name.clone());
                }
            }
            Self::WaiveRule { name, on } => {
                let mut waived = now.waive;
                waived.retain(|other| !is_same_name(other, name));
                waived.extend(on.then(|| name.clone()));
                marks.waive = Setting::new(waived, row.waive);
            }
            Self::WaiveLate { on } => marks.late_waived = *on,
            Self::Reviewed { on: false } => marks.reviewed = false,
            Self::Reviewed { on: true } => confirm(marks, target, &row, &rubric),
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
                adjust.map_or(Ok(()), |adjust| check_adjustment(adjust, target))?;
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
                if ![None, credit, typed::cost(was)?].contains(&marks.credit) {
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
        let sets_points = matches!(
            self,
            Self::Score { .. } | Self::Adjust { .. } | Self::Credit { .. }
        );
        if sets_points && marks.made_for.source_hash == cell.source_hash() {
            marks.made_for = target.hand_in();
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

/// Whether points that were `given` for the `shown` work would undo a penalty that only the `other`
/// has.
fn would_lift_penalty(given: &Correction, shown: Cell, other: Cell) -> bool {
    let lateness = |cell: Cell| {
        let late = cell.graded().and_then(|graded| graded.late);
        late.map_or(0.0, |late| late.percent)
    };
    let is_later = lateness(other) > lateness(shown);
    let is_seen = |name| costly_deductions(shown).any(|seen| seen == name);
    let loses_more = is_later || !costly_deductions(other).all(is_seen);
    // An adjustment leaves a penalty standing, but work past the cutoff earns nothing.
    let is_cut_off = is_later && lateness(other) >= 100.0;
    let earns = |points: Option<f64>| points.is_some_and(|points| points > 0.0);
    (earns(given.score) && loses_more) || (earns(given.adjust) && is_cut_off)
}

fn costly_deductions(cell: Cell<'_>) -> impl Iterator<Item = &str> {
    let graded = cell.graded().into_iter();
    let all = graded.flat_map(|graded| &graded.judgement.deductions);
    all.filter(|it| it.points > 0.0).map(|it| it.name.as_str())
}

fn check_adjustment(adjust: f64, Target { cell, problem, .. }: Target) -> Result<()> {
    let worth = round_score(problem.points);
    if cell.score().is_none() {
        Err(Error::input("this work has no score to adjust").help("set its score"))
    } else if worth > 0.0 && adjust.abs() > worth {
        let message = format!("{adjust:+} is more than the whole problem's {worth} points");
        Err(Error::input(message).help("if you mean it, write it in the corrections file"))
    } else {
        Ok(())
    }
}

/// Marks the work as reviewed, which accepts all that the reviewer was warned of.
fn confirm(marks: &mut WorkMarks, target: Target, row: &Correction, rubric: &[RubricItem]) {
    (marks.reviewed, marks.made_for) = (true, target.hand_in());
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

/// Whether writing `value` loses no text that its author has not seen.
fn may_replace(present: Option<&str>, was: &str, value: &str) -> bool {
    let as_shown = |text: &str| text::printable(&text::unix_newlines(text.trim())).into_owned();
    present.is_none_or(|present| [was, value].map(as_shown).contains(&as_shown(present)))
}
