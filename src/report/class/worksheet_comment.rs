//! The short summary that goes into the column `Feedback comments` of Moodle's worksheet.

use super::reckoning;
use crate::class::results::{Results, Row};
use crate::model::text::{fold, printable};
use crate::model::{Locale, round_score};

const LONGEST_COMMENT: usize = 300;

/// How a summary starts, and how its last sentence does.
fn frame(locale: Locale) -> (&'static str, &'static str) {
    locale.pick(("Results: ", " Total: "), ("채점 결과: ", " 총점: "))
}

pub fn is_heading(cell: &str) -> bool {
    let heading = fold(cell);
    heading.starts_with("feedback") || heading.starts_with("피드백")
}

/// Whether a cell holds a summary from an earlier run, and nothing that the teacher has added.
pub fn is_ours(cell: &str) -> bool {
    let is_total = |text: &str| text.chars().all(|c| c.is_ascii_digit() || "./".contains(c));
    [Locale::En, Locale::Ko]
        .map(frame)
        .iter()
        .any(|(start, last)| {
            cell.starts_with(start) && cell.rsplit_once(last).is_some_and(|(_, end)| is_total(end))
        })
}

/// One line, escaped because Moodle takes it as HTML. `None` while the student has no total.
pub fn of(results: &Results, row: &Row) -> Option<String> {
    let locale = results.feedback.locale;
    let (start, last) = frame(locale);
    let mut parts = Vec::new();
    for (problem, &cell) in results.problems.iter().zip(&row.cells) {
        let verdict = match cell.graded() {
            Some(graded) => graded.judgement.verdict.name(locale),
            None => locale.pick("no program", "제출물 없음"),
        };
        let mut remarks = vec![verdict.to_owned()];
        remarks.extend(reckoning::steps(cell, locale));
        let comment = cell.correction().and_then(|it| it.comment.as_deref());
        remarks.extend(comment.map(shortened));
        let (score, points) = (cell.score()?, round_score(problem.points));
        parts.push(format!(
            "{} {score}/{points} ({}).",
            problem.title_in(locale),
            remarks.join(", ")
        ));
    }
    let total = format!("{}/{}", row.total()?, results.max_total());
    let line =
        printable(&format!("{start}{}{last}{total}", parts.join(" "))).replace(['\n', '\t'], " ");
    Some(quick_xml::escape::partial_escape(&line).into_owned())
}

fn shortened(comment: &str) -> String {
    match comment.char_indices().nth(LONGEST_COMMENT) {
        Some((end, _)) => format!("{}…", &comment[..end]),
        None => comment.to_owned(),
    }
}
