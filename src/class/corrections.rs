//! The teacher's own changes: a sheet that the judge reads and never overwrites.
//!
//! A row with a `score`, `adjust`, `comment` or `waive` changes one student's result at one
//! problem. A row with a `path` says whose that file or folder is, or which problem it is for, or
//! with the problem `ignore` sets it aside.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use globset::{Glob, GlobMatcher};

use super::intake::Catalog;
use super::results::{Correction, Student, Warning};
use super::score::CorrectionTable;
use super::students;
use crate::files::sheet::{Row, Spreadsheet};
use crate::model::{Error, Result, text};

/// The names under which the file is looked for in the output folder.
pub const FILE_NAMES: [&str; 2] = ["corrections.csv", "corrections.xlsx"];
/// The mark makes Excel save Hangul as UTF-8.
pub const TEMPLATE: &str = "\u{feff}student,problem,score,adjust,comment,path\r\n";

/// In place of a problem, it sets a path aside.
pub const IGNORE: &str = "ignore";

const INCOMPLETE: &str =
    "a score, an adjustment, a comment or a waiver needs a student and a problem";

const COLUMNS: [&[&str]; 7] = [
    &["student", "studentid", "id", "학번", "학생"],
    &["problem", "문제"],
    &["score", "점수"],
    &["adjust", "adjustment", "가감", "조정"],
    &["comment", "comments", "코멘트", "의견"],
    &["path", "file", "경로", "파일"],
    &["waive", "waiver", "waived", "면제"],
];

/// The rows of the corrections files that apply to a run.
#[derive(Debug, Default)]
pub struct Corrections {
    lines: Vec<Line>,
    pub warnings: Vec<Warning>,
}

/// What a row says that a path is for.
#[derive(Debug, PartialEq, Eq)]
pub enum Target {
    Problem(String),
    Nothing,
}

#[derive(Debug)]
struct Line {
    file: PathBuf,
    number: usize,
    student: String,
    target: Option<Target>,
    correction: Option<Correction>,
    path: String,
    glob: Option<GlobMatcher>,
}

impl Corrections {
    /// `only` is the problem of rows that name none.
    pub fn read(files: &[PathBuf], catalog: &Catalog, only: Option<&str>) -> Result<Self> {
        let mut corrections = Self::default();
        for file in files {
            let book = Spreadsheet::read(file)?;
            for sheet in book.sheets.iter().filter(|sheet| !sheet.rows.is_empty()) {
                let header = sheet
                    .rows
                    .iter()
                    .enumerate()
                    .find_map(|(index, row)| Some((index, columns(row)?)));
                let (index, columns) = header.ok_or_else(|| {
                    let help = "name the columns student, problem, score, adjust, comment and path";
                    Error::input("no row names the columns of a corrections file")
                        .at(file)
                        .help(help)
                })?;
                corrections.check_header(&sheet.rows[index..], &columns, file);
                for row in sheet.rows[index + 1..]
                    .iter()
                    .filter(|row| !row.cell(0).starts_with('#'))
                {
                    let cells = columns.map(|column| column.map_or("", |column| row.cell(column)));
                    let line = require_whole_numbers(row, &sheet.rows[index], &columns)
                        .and_then(|()| Line::read(cells, file, row.line, catalog, only));
                    let line = line.map_err(|error| error.at(file).line(row.line))?;
                    if let [_, _, score, adjust, ..] = cells
                        && looks_split(score, adjust)
                    {
                        let doubt = format!("{score} and {adjust} are added up");
                        let remedy = format!(
                            "write {score}.{adjust} if that is one number, or else +{adjust}"
                        );
                        corrections
                            .warnings
                            .push(line.warning(&format!("{doubt}; {remedy}")));
                    }
                    corrections.lines.push(line);
                }
            }
        }
        Ok(corrections)
    }

    /// Adds a row that has only a student, a problem and a path.
    pub fn place(&mut self, cells: [&str; 3], file: &Path, catalog: &Catalog) -> Result<()> {
        let [student, problem, path] = cells;
        let line = Line::read(
            [student, problem, "", "", "", path, ""],
            file,
            1,
            catalog,
            None,
        );
        self.lines.push(line.map_err(|error| error.at(file))?);
        Ok(())
    }

    /// What the rows with a path say, for telling whether that has changed.
    pub fn placements(&self) -> Vec<String> {
        let lines = self.lines.iter().filter(|line| !line.path.is_empty());
        let described = lines.map(|line| match &line.target {
            Some(Target::Nothing) => format!("{},{IGNORE},{}", line.student, line.path),
            _ => format!(
                "{},{},{}",
                line.student,
                line.problem()
                    .filter(|_| line.correction.is_none())
                    .unwrap_or_default(),
                line.path
            ),
        });
        described.collect()
    }

    pub fn is_empty(&self) -> bool {
        self.lines
            .iter()
            .all(|line| line.correction.is_none() && line.path.is_empty())
    }

    /// Keeps the rows whose problem is wanted. `None` is a row that names none.
    pub fn retain(&mut self, is_wanted: impl Fn(Option<&str>) -> bool) {
        self.lines.retain(|line| is_wanted(line.problem()));
    }

    pub fn append(&mut self, mut other: Self) {
        self.lines.append(&mut other.lines);
    }

    /// Other columns are the teacher's own, but one that is nearly ours, or that holds points, is
    /// likely a slip.
    fn check_header(&mut self, rows: &[Row], columns: &[Option<usize>; 7], file: &Path) {
        let unknown = rows[0]
            .cells
            .iter()
            .enumerate()
            .filter(|(index, _)| !columns.contains(&Some(*index)));
        for (index, cell) in unknown {
            let holds_points = rows[1..]
                .iter()
                .any(|row| number(row.cell(index), "").is_ok_and(|it| it.is_some()));
            let advice = match text::nearest(cell, COLUMNS.map(|names| names[0])) {
                Some(near) => format!("did you mean `{near}`?"),
                None if holds_points => "points count under `score` and `adjust`".into(),
                None => continue,
            };
            self.warnings.push(Warning::general(format!(
                "{}: the column `{cell}` is not read; {advice}",
                file.display()
            )));
        }
    }

    /// The narrowest row for `path` among those that are `wanted`.
    fn covering(&self, path: &str, wanted: impl Fn(&Line) -> bool) -> Option<usize> {
        let covering = self
            .lines
            .iter()
            .enumerate()
            .filter(|(_, line)| wanted(line) && line.covers(path));
        covering
            .max_by_key(|(_, line)| line.path.len())
            .map(|(index, _)| index)
    }

    /// The index of the row that says whose `path` is.
    pub fn owner(&self, path: &str) -> Option<usize> {
        self.covering(path, |line| !line.student.is_empty())
    }

    pub fn target(&self, path: &str) -> Option<&Target> {
        self.lines[self.covering(path, |line| line.target.is_some())?]
            .target
            .as_ref()
    }

    pub fn typed_student(&self, index: usize) -> &str {
        &self.lines[index].student
    }

    pub fn is_new_student(&self, index: usize, students: &[Student]) -> bool {
        students::called(students, self.typed_student(index)).is_empty()
    }

    /// The index among `students` of the one whom the row `index` names.
    pub fn student(&self, index: usize, students: &[Student]) -> Result<usize> {
        let line = &self.lines[index];
        let found = students::find(students, &line.student)
            .map_err(|error| error.at(&line.file).line(line.number));
        match found {
            Err(error) if self.is_new_student(index, students) => Err(error
                .help("mend the id, or remove the row if that student is no longer graded here")),
            found => found,
        }
    }

    pub fn unused_paths<'a>(&self, paths: impl Iterator<Item = &'a str> + Clone) -> Vec<Warning> {
        let unused = self
            .lines
            .iter()
            .filter(|line| !line.path.is_empty() && !paths.clone().any(|path| line.covers(path)));
        unused
            .map(|line| line.warning(&format!("the download has no {}", line.path)))
            .collect()
    }

    /// The changes to results. `only` is the problem of rows that name none. A row for an unknown
    /// student is an error, unless that student `is_excused`.
    pub fn by_result(
        &self,
        students: &[Student],
        only: Option<&str>,
        is_excused: impl Fn(&str) -> bool,
    ) -> Result<CorrectionTable> {
        let mut changes = CorrectionTable::new();
        let mut lines = HashMap::new();
        for (index, line) in self.lines.iter().enumerate() {
            let Some(correction) = &line.correction else {
                continue;
            };
            let problem = line.problem().or(only).ok_or_else(|| {
                let help = "these grades are for several problems, so name one under `problem`";
                Error::input(INCOMPLETE)
                    .at(&line.file)
                    .line(line.number)
                    .help(help)
            })?;
            if is_excused(&line.student) && self.is_new_student(index, students) {
                continue;
            }
            let pair = (
                students[self.student(index, students)?].id.clone(),
                problem.to_owned(),
            );
            if let Some(earlier) = lines.insert(pair.clone(), line.number) {
                let error = Error::input(format!(
                    "line {earlier} corrects {} at {problem} already",
                    pair.0
                ));
                return Err(error
                    .at(&line.file)
                    .line(line.number)
                    .help("keep one row for each student and problem"));
            }
            changes.insert(pair, correction.clone());
        }
        Ok(changes)
    }
}

/// The place of each of `COLUMNS`, if `row` is a header.
fn columns(row: &Row) -> Option<[Option<usize>; 7]> {
    let folded: Vec<String> = row.cells.iter().map(|cell| text::fold(cell)).collect();
    let columns = COLUMNS.map(|names| {
        names
            .iter()
            .find_map(|name| folded.iter().position(|cell| cell == name))
    });
    (columns.iter().flatten().count() > 1).then_some(columns)
}

/// Refuses a row whose cells a comma may have shifted: the `7,5` of `amy,sum,7,5` would be a score
/// of 7 plus 5.
fn require_whole_numbers(row: &Row, header: &Row, columns: &[Option<usize>; 7]) -> Result<()> {
    let [_, _, score, adjust, comment, ..] = *columns;
    let is_split = |column: &usize| looks_split(row.cell(*column), row.cell(column + 1));
    let is_long = row.cells.len() > header.cells.len();
    let is_suspect = |column: &usize| is_long || Some(column + 1) == comment;
    if let Some(column) = [score, adjust]
        .into_iter()
        .flatten()
        .find(|column| is_split(column) && is_suspect(column))
    {
        let (whole, decimals) = (row.cell(column), row.cell(column + 1));
        let error = Error::input(format!(
            "`{whole},{decimals}` is two cells, but looks like one number"
        ));
        return Err(error.help(format!(
            "write {whole}.{decimals}, or put a sign or a word in the second cell"
        )));
    }
    if row
        .cells
        .iter()
        .skip(header.cells.len())
        .any(|cell| !cell.is_empty())
    {
        return Err(Error::input("the row has more cells than the header")
            .help("put a comment with commas in quotes"));
    }
    Ok(())
}

/// Whether two cells could be the whole part and the decimals of one number.
fn looks_split(whole: &str, decimals: &str) -> bool {
    let is_digits = |cell: &str| !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit());
    is_digits(whole.trim_start_matches(['+', '-', '−']))
        && is_digits(decimals)
        && decimals.len() <= 2
}

impl Line {
    fn read(
        cells: [&str; 7],
        file: &Path,
        line: usize,
        catalog: &Catalog,
        only: Option<&str>,
    ) -> Result<Self> {
        let [student, problem, score, adjust, comment, path, waive] = cells;
        let comment = (!comment.is_empty()).then(|| comment.to_owned());
        let correction = Correction {
            score: number(score, "score")?,
            adjust: number(adjust, "adjust")?,
            comment,
            waive: waive
                .split([';', '\n'])
                .map(str::trim)
                .filter(|name| !name.is_empty())
                .map(String::from)
                .collect(),
            made_for: None,
        };
        if correction.score.is_some_and(|score| score < 0.0) {
            return Err(Error::input(format!("the score {score} is below zero"))
                .help("take points off under `adjust`"));
        }
        let correction = Some(correction).filter(|correction| *correction != Correction::default());
        let target = match (problem, catalog.problem_called(problem)) {
            ("", _) => only
                .filter(|_| correction.is_some())
                .map(|problem| Target::Problem(problem.into())),
            (_, Some(problem)) => Some(Target::Problem(problem.into())),
            _ if [IGNORE, "무시"].contains(&text::fold(problem).as_str()) => {
                Some(Target::Nothing)
            }
            _ => {
                return Err(Error::input(format!("there is no problem `{problem}`"))
                    .suggest(problem, catalog.ids()));
            }
        };
        if correction.is_some() && (student.is_empty() || target == Some(Target::Nothing)) {
            return Err(Error::input(INCOMPLETE));
        }
        if !path.is_empty() && student.is_empty() && target.is_none() {
            return Err(Error::input("a path needs a student or a problem")
                .help("the problem `ignore` sets it aside"));
        }
        let path = path
            .replace('\\', "/")
            .trim_start_matches("./")
            .trim_end_matches('/')
            .to_owned();
        let glob = path.contains('*').then(|| {
            path.split('*')
                .map(globset::escape)
                .collect::<Vec<_>>()
                .join("*")
        });
        let glob = glob
            .map(|glob| Glob::new(&glob))
            .transpose()
            .map_err(|error| Error::input(error.to_string()))?;
        let (file, student) = (file.to_owned(), student.to_owned());
        Ok(Self {
            file,
            number: line,
            student,
            target,
            correction,
            path,
            glob: glob.map(|glob| glob.compile_matcher()),
        })
    }

    fn problem(&self) -> Option<&str> {
        match &self.target {
            Some(Target::Problem(problem)) => Some(problem),
            _ => None,
        }
    }

    fn covers(&self, path: &str) -> bool {
        let is_below = || {
            path.strip_prefix(&self.path)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        !self.path.is_empty()
            && (is_below() || self.glob.as_ref().is_some_and(|glob| glob.is_match(path)))
    }

    fn warning(&self, message: &str) -> Warning {
        Warning::general(format!(
            "{}:{}: {message}",
            self.file.display(),
            self.number
        ))
    }
}

/// Reads `7.5`, `7,5`, `+5` and `80점`; `1,000` could be two things.
pub(super) fn number(cell: &str, column: &str) -> Result<Option<f64>> {
    let digits = cell
        .trim_start_matches('\'')
        .trim_end_matches('점')
        .trim()
        .replace('−', "-");
    let is_decimal_comma = digits
        .split_once(',')
        .is_some_and(|(_, decimals)| decimals.len() <= 2);
    match (if is_decimal_comma {
        digits.replace(',', ".")
    } else {
        digits
    })
    .parse::<f64>()
    {
        _ if cell.is_empty() => Ok(None),
        Ok(number) if number.abs() <= 1e6 => Ok(Some(number)),
        _ => Err(Error::input(format!(
            "`{cell}` under `{column}` is not a number of points"
        ))
        .help("write one such as 7.5")),
    }
}
