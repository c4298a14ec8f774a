//! What `judge grade` prints: the grades, then what changed, what needs a look, and where the files
//! are.

use console::{Style, style};

use super::concern::{Concern, Gravity, Item};
use super::concerns;
use super::names::{CSV, FEEDBACK, REPORT, SIMILAR, XLSX};
use super::statistics::{self, Spread};
use super::written::Written;
use crate::class::changes::Change;
use crate::class::record::RESULTS;
use crate::class::results::{self, Mark, Results, Row};
use crate::model::text::count;
use crate::report::terminal::{Align, Cell, Table, indented, one_line};

const MOST_ITEMS: usize = 10;
const MOST_STUDENTS: usize = 6;

pub fn summary(results: &Results, changes: &[Change], written: &Written) -> String {
    let rows = results.rows();
    let mut parts = vec![grades(results, &rows), figures(results, &rows)];
    parts.extend((!changes.is_empty()).then(|| changed(changes)));
    parts.extend(concerns::of(results, &rows, written).iter().map(concern));
    parts.push(files(results, written));
    parts.join("\n")
}

/// What must not go unseen when standard output is for a program: a line each.
pub fn announcements(results: &Results, written: &Written) -> Vec<String> {
    let concerns = concerns::of(results, &results.rows(), written);
    let grave = concerns
        .iter()
        .filter(|concern| concern.gravity != Gravity::Notice);
    grave
        .map(|concern| format!("{}: {}", concern.title, lines(concern).join("; ")))
        .collect()
}

fn grades(results: &Results, rows: &[Row]) -> String {
    let has_names = rows
        .iter()
        .any(|row| !row.student.distinct_name().is_empty());
    let who = [
        ("student", Align::Left),
        (if has_names { "name" } else { "" }, Align::Left),
    ];
    let problems = results
        .problems
        .iter()
        .map(|problem| (problem.id.as_str(), Align::Left));
    let mut table = Table::new(
        who.into_iter()
            .chain(problems)
            .chain([("total", Align::Right)]),
    );
    let scores = rows
        .iter()
        .flat_map(|row| &row.cells)
        .map(|cell| shown_score(cell.score()).len());
    let digits = scores.max().unwrap_or(0);
    for row in rows {
        let who = [
            row.student.id.as_str().into(),
            row.student.distinct_name().into(),
        ];
        let cells = row.cells.iter().map(|&cell| grade(cell, digits));
        table.row(
            who.into_iter()
                .chain(cells)
                .chain([Cell::styled(shown_score(row.total()), Style::new().bold())]),
        );
    }
    table.to_string()
}

fn grade(cell: results::Cell, digits: usize) -> Cell {
    let score = format!("{:>digits$}", shown_score(cell.score()));
    let dim = |text: &str| Cell::styled(text, Style::new().dim());
    let shown = match cell.graded() {
        Some(graded) => {
            let late = if graded.late.is_some() { " late" } else { "" };
            Cell::from(score + " ")
                .and(graded.judgement.verdict)
                .and(dim(late))
        }
        None => dim(&format!("{score} {}", cell.absence())),
    };
    shown.and(dim(if cell.is_corrected() {
        " corrected"
    } else {
        ""
    }))
}

fn shown_score(score: Option<f64>) -> String {
    score.map_or_else(|| "-".to_owned(), |score| score.to_string())
}

fn figures(results: &Results, rows: &[Row]) -> String {
    let mut text = format!(
        "{}, {}",
        count(rows.len(), "student"),
        count(results.results.len(), "submission")
    );
    if let Some(spread) = Spread::of_totals(rows, results.max_total()) {
        text += &format!(
            "; mean {} and median {} of {}",
            spread.mean, spread.median, spread.max
        );
    }
    let mut table = Table::new([("", Align::Left), ("", Align::Left)]);
    for (column, problem) in results.problems.iter().enumerate() {
        let work = statistics::work_on(rows, column);
        let verdicts = statistics::verdict_counts(&work);
        let mut counts: Vec<String> = verdicts
            .iter()
            .map(|(verdict, number)| format!("{number} {verdict}"))
            .collect();
        counts.extend(statistics::absences(rows, column));
        table.row([problem.id.clone(), counts.join(", ")]);
    }
    format!(
        "{}\n{}",
        style(text).bold(),
        indented(&table.to_string(), 2)
    )
}

pub fn changed(changes: &[Change]) -> String {
    let mark = |mark: Mark| {
        let absence = if mark.score.is_some() {
            "missing"
        } else {
            "pending"
        };
        let verdict = mark.verdict.map_or_else(|| absence.into(), Cell::from);
        Cell::from(shown_score(mark.score) + " ").and(verdict)
    };
    let mut table = Table::new([("", Align::Left); 6]);
    for Change {
        student,
        name,
        problem,
        before,
        after,
    } in changes
    {
        let who = [
            student.as_str(),
            if name == student { "" } else { name },
            problem,
        ]
        .map(Cell::from);
        table.row(
            who.into_iter()
                .chain([mark(*before), "->".into(), mark(*after)]),
        );
    }
    let title = format!(
        "{} changed since the last run",
        count(changes.len(), "grade")
    );
    format!(
        "{}\n{}",
        style(title).bold(),
        indented(&table.to_string(), 2)
    )
}

fn concern(concern: &Concern) -> String {
    let title = style(one_line(&concern.title)).bold();
    let title = match concern.gravity {
        Gravity::Error => title.red(),
        Gravity::Warning => title.yellow(),
        Gravity::Notice => title,
    };
    let advice = (!concern.advice.is_empty()).then(|| style(concern.advice).dim().to_string());
    let mut body: Vec<String> = lines(concern).into_iter().chain(advice).collect();
    let corrections = concern.corrections();
    if (1..=MOST_ITEMS).contains(&corrections.len()) {
        body.push(
            style("These rows accept the suggestions:")
                .dim()
                .to_string(),
        );
        body.extend(corrections.into_iter().map(one_line));
    }
    format!("{title}\n{}", indented(&body.join("\n"), 2))
}

fn lines(concern: &Concern) -> Vec<String> {
    let left_out = concern.items.len().saturating_sub(MOST_ITEMS);
    let rest = (left_out > 0).then(|| format!("and {left_out} more, in {REPORT}"));
    concern
        .items
        .iter()
        .take(MOST_ITEMS)
        .map(line)
        .chain(rest)
        .collect()
}

fn line(item: &Item) -> String {
    let mut students = item
        .students
        .iter()
        .take(MOST_STUDENTS)
        .map(|student| student.called())
        .collect::<Vec<_>>()
        .join(", ");
    if item.students.len() > MOST_STUDENTS {
        students += &format!(" and {} more", item.students.len() - MOST_STUDENTS);
    }
    let parts = [item.problem, &students, item.text.trim()]
        .into_iter()
        .filter(|part| !part.is_empty());
    one_line(&parts.collect::<Vec<_>>().join(": ").replace('\n', " "))
}

fn files(results: &Results, written: &Written) -> String {
    let path = |name: &str| crate::files::name_of(&written.folder.join(name));
    let mut table = Table::new([("", Align::Left), ("", Align::Left)]);
    table.row([
        Cell::styled(path(REPORT), Style::new().bold()),
        "open this in a browser".into(),
    ]);
    if results.similar.as_ref().is_some_and(|it| !it.is_empty()) {
        table.row([path(SIMILAR), "the similar programs, side by side".into()]);
    }
    table.row([path(CSV), format!("the scores; also as {XLSX}")]);
    for filled in &written.filled {
        let scale = filled
            .scaled_to
            .map(|points| format!(", scaled to {points}"))
            .unwrap_or_default();
        table.row([
            path(&filled.file_name),
            format!(
                "{} in `{}`{scale}",
                count(filled.grades, "grade"),
                filled.heading
            ),
        ]);
    }
    table.row([
        path(FEEDBACK) + "/",
        format!("{} for students", count(results.students.len(), "page")),
    ]);
    table.row([path(RESULTS), "every case of every submission".to_owned()]);
    table.to_string()
}
