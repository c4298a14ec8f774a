//! Which column of a platform's sheet takes the grades, and what it is out of.

use crate::class::roster::{Columns, MAXIMUM_HEADERS};
use crate::files::sheet::{self, Sheet};
use crate::model::text::fold;
use crate::model::{Error, Result};

const GRADE_HEADERS: [&str; 7] = [
    "grade",
    "score",
    "points",
    "성적",
    "점수",
    "bewertung",
    "punkte",
];

/// The title in Canvas's `Title (123)` or Blackboard's `Title [Total Pts: 100 Score] |123`, or
/// before Brightspace's `Points Grade`.
fn platform_title(heading: &str) -> Option<&str> {
    if let Some((title, _)) = heading.split_once(" Points Grade") {
        return Some(title);
    }
    let is_id = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if let Some((title, _)) = heading.rsplit_once('|').filter(|(_, id)| is_id(id)) {
        // Blackboard's own totals are "up to" so many points.
        return (!title.contains("up to")).then(|| title.rsplit_once('[').map_or(title, |it| it.0));
    }
    heading
        .strip_suffix([')', '）'])?
        .rsplit_once(['(', '（'])
        .filter(|(_, id)| is_id(id))
        .map(|(title, _)| title)
}

pub fn grade_column(
    header: &sheet::Row,
    columns: &Columns,
    asked: Option<&str>,
    title: Option<&str>,
) -> Result<usize> {
    let headed = header.cells.iter().map(String::as_str).enumerate();
    let others: Vec<(usize, &str)> = headed
        .filter(|&(at, text)| !text.is_empty() && !columns.identifies(at))
        .collect();
    let those = |test: &dyn Fn(&str) -> bool| {
        others
            .iter()
            .copied()
            .filter(|(_, text)| test(text))
            .collect::<Vec<_>>()
    };
    let called = |name: &str| {
        those(&|text| {
            [text, platform_title(text).unwrap_or(text)]
                .map(fold)
                .contains(&fold(name))
        })
    };
    let assignments = those(&|text| platform_title(text).is_some());
    let called_grade = those(&|text| GRADE_HEADERS.contains(&fold(text).as_str()));
    // In a language that is not known here, Moodle's grade is the column before its maximum.
    let worksheet_maximum = columns
        .worksheet
        .as_ref()
        .and_then(|worksheet| worksheet.maximum);
    let before_maximum = others
        .iter()
        .copied()
        .filter(|&(at, _)| Some(at + 1) == worksheet_maximum)
        .collect();
    let choices = match asked {
        Some(asked) => vec![those(&|text| text == asked), called(asked)],
        None => vec![
            title.map(called).unwrap_or_default(),
            assignments.clone(),
            called_grade,
            before_maximum,
        ],
    };
    let best = choices
        .into_iter()
        .find(|choice| !choice.is_empty())
        .unwrap_or_default();
    if let [(column, _)] = best[..] {
        return Ok(column);
    }
    let message = match asked {
        Some(asked) if best.is_empty() => format!("no column of grades is headed `{asked}`"),
        _ => "cannot tell which column the grades go in".to_owned(),
    };
    let offered = [best, assignments, others]
        .into_iter()
        .find(|list| !list.is_empty())
        .unwrap_or_default();
    let offered: Vec<String> = offered
        .iter()
        .take(30)
        .map(|(_, text)| format!("`{text}`"))
        .collect();
    Err(Error::input(message)
        .line(header.line)
        .help(match offered.is_empty() {
            true => "add a column headed `score` or `점수`".to_owned(),
            false => format!("give --fill-column one of: {}", offered.join(", ")),
        }))
}

fn maximum_column(header: &sheet::Row, columns: &Columns) -> Option<usize> {
    let named = || {
        header
            .cells
            .iter()
            .position(|cell| MAXIMUM_HEADERS.contains(&fold(cell).as_str()))
    };
    columns
        .worksheet
        .as_ref()
        .and_then(|worksheet| worksheet.maximum)
        .or_else(named)
}

/// The points in `Title Points Grade <Numeric MaxPoints:100 Weight:10>`.
pub fn brightspace_points(heading: &str) -> Option<f64> {
    number_in(
        heading
            .split_once("MaxPoints:")?
            .1
            .split([' ', '>'])
            .next()?,
    )
}

/// What a column is out of: Blackboard says so in the heading, Canvas in a row, and Moodle in a
/// column.
pub fn stated_points(
    sheet: &Sheet,
    header: &sheet::Row,
    columns: &Columns,
    column: usize,
) -> Option<f64> {
    let below = || sheet.rows.iter().filter(|row| row.line > header.line);
    let in_heading = || {
        let (_, bracketed) = header.cell(column).rsplit_once('|')?.0.rsplit_once('[')?;
        bracketed.split([' ', ']', ':']).find_map(number_in)
    };
    let in_row = || {
        let is_label = |cell: &String| matches!(fold(cell).as_str(), "pointspossible" | "배점");
        number_in(
            below()
                .take(3)
                .find(|row| row.cells.iter().any(is_label))?
                .cell(column),
        )
    };
    let in_column = || {
        let maximum = maximum_column(header, columns)?;
        below().find_map(|row| number_in(row.cell(maximum)))
    };
    in_heading()
        .or_else(|| brightspace_points(header.cell(column)))
        .or_else(in_row)
        .or_else(in_column)
}

/// Reads `100.00`, `100,00` and `1,000.00`.
pub fn number_in(cell: &str) -> Option<f64> {
    let groups_thousands =
        cell.contains('.') || cell.rsplit_once(',').is_some_and(|(_, end)| end.len() == 3);
    cell.replace(',', if groups_thousands { "" } else { "." })
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}
