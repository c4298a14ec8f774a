//! Which row of a sheet is its header, and which columns say who a student is.

use super::worksheet::Worksheet;
use crate::files::sheet::{Row, Sheet};
use crate::model::text::fold;

/// How far down a header is looked for.
const HEADER_ROWS: usize = 50;

/// What a column holds. Of the kinds of id, the first that a student has becomes their id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ColumnKind {
    Number,
    Login,
    /// Canvas's `ID`, or in a roster made by hand the student number.
    Id,
    /// Moodle's `Participant 123`.
    Participant,
    Email,
    Name,
    FamilyName,
    GivenName,
}

impl ColumnKind {
    pub fn is_platform_id(self) -> bool {
        matches!(self, Self::Id | Self::Participant)
    }
}

/// Folded, and within a kind the likeliest first.
const HEADERS: [(ColumnKind, &str); 8] = [
    (
        ColumnKind::Number,
        "학번 학생번호 학적번호 수험번호 학생id studentnumber studentno studentnum studentid sid sisuserid idnumber \
         id번호 matriculationnumber matricno rollnumber rollno orgdefinedid \
         matrikelnummer matrikelnr matrnr idnummer numéroétudiant numérodétudiant matricule matrícula matricola 学号 学籍番号",
    ),
    (
        ColumnKind::Login,
        "sisloginid username login loginid netid userid 아이디 사용자아이디 사용자id 사용자명 사용자이름 github githubid \
         githubusername benutzername anmeldename",
    ),
    (ColumnKind::Id, "id canvasid canvasuserid"),
    (ColumnKind::Participant, "identifier 식별자"),
    (
        ColumnKind::Email,
        "email emailaddress mail 이메일 이메일주소 메일 전자우편 emailadresse courriel",
    ),
    (
        ColumnKind::Name,
        "성명 이름 학생명 학생이름 학생성명 한글성명 전체이름 fullname name studentname student 학생 수강생 \
         vollständigername nomcomplet nombrecompleto nomecompleto nom 姓名 氏名",
    ),
    (
        ColumnKind::FamilyName,
        "lastname surname familyname 성 nachname familienname nomdefamille apellidos cognome",
    ),
    (
        ColumnKind::GivenName,
        "firstname givenname vorname prénom nombre",
    ),
];

/// Folded, the likeliest first.
const GROUP_HEADERS: &str = "team teamname 팀 팀명 조 조이름 모둠 groupname group 그룹 gruppe groupe grupo gruppo groep équipe equipo";

/// Where a sheet's header is, and which of its columns identify a student.
#[derive(Debug, Default)]
pub struct Columns {
    /// The index of the header among the sheet's rows; `None` if the sheet starts with its
    /// students.
    pub header: Option<usize>,
    /// The column that says which group or team a student works in.
    pub group: Option<usize>,
    /// Set if the sheet is Moodle's grading worksheet.
    pub worksheet: Option<Worksheet>,
    /// In order of kind.
    found: Vec<(ColumnKind, usize)>,
}

impl Columns {
    pub fn find(sheet: &Sheet) -> Option<Self> {
        if let Some(columns) = Self::of_worksheet(&sheet.rows) {
            return Some(columns);
        }
        let rows = sheet.rows.iter().enumerate().take(HEADER_ROWS);
        // A title block may say "Name" too, so the row that names the most wins, and of equals the
        // first.
        let best = rows
            .map(|(index, row)| Self::named_in(index, row))
            .rev()
            .max_by_key(Self::strength)?;
        let below = &sheet.rows[best.first_student()..];
        match best.strength() {
            (false, false) => Self::by_content(None, &sheet.rows)
                .or_else(|| Self::under_unknown_header(&sheet.rows)),
            (false, true) => Some(best.with_numbers_in(below)),
            (true, _) => Some(best.without_counter(below)),
        }
    }

    pub fn first_student(&self) -> usize {
        self.header.map_or(0, |header| header + 1)
    }

    /// Whether it has an id, and whether it has a name.
    pub fn strength(&self) -> (bool, bool) {
        (
            self.ids().next().is_some(),
            self.found.iter().any(|&(kind, _)| kind >= ColumnKind::Name),
        )
    }

    pub fn ids(&self) -> impl Iterator<Item = (ColumnKind, usize)> {
        self.found
            .iter()
            .copied()
            .filter(|&(kind, _)| kind < ColumnKind::Name)
    }

    pub fn identifies(&self, column: usize) -> bool {
        self.found.iter().any(|&(_, found)| found == column)
    }

    pub fn name_in(&self, row: &Row) -> String {
        let cell = |wanted| {
            self.found
                .iter()
                .find(|&&(kind, _)| kind == wanted)
                .map(|&(_, column)| row.cell(column))
        };
        let (full, family) = (
            cell(ColumnKind::Name),
            cell(ColumnKind::FamilyName).unwrap_or_default(),
        );
        // Beside a column 성, the column 이름 holds given names.
        let given = cell(ColumnKind::GivenName).or(full).unwrap_or_default();
        let name = match full {
            // Beside a column Vorname, the column Name holds family names.
            Some(full) if cell(ColumnKind::FamilyName).is_none() && !full.contains(given) => {
                format!("{given} {full}")
            }
            Some(full)
                if cell(ColumnKind::GivenName).is_some()
                    || full.contains(family) && full.chars().count() > 2 =>
            {
                full.to_owned()
            }
            _ if family
                .chars()
                .chain(given.chars())
                .all(super::names::is_hangul) =>
            {
                format!("{family}{given}")
            }
            _ => format!("{given} {family}"),
        };
        name.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn named_in(index: usize, row: &Row) -> Self {
        let kinds = row
            .cells
            .iter()
            .enumerate()
            .filter_map(|(column, cell)| Some((kind_of(cell)?, column)));
        let mut ranked: Vec<_> = kinds.collect();
        ranked.sort();
        let found = ranked
            .into_iter()
            .map(|((kind, _), column)| (kind, column))
            .collect();
        let position = |name: &str| row.cells.iter().position(|cell| fold(cell) == name);
        let group = GROUP_HEADERS.split_whitespace().find_map(position);
        let mut columns = Self {
            header: Some(index),
            group,
            found,
            worksheet: None,
        };
        // In GitHub Classroom's roster, the identifier is the teacher's own id and `github_id` a
        // serial number.
        if let (Some(identifier), Some(_)) = (position("identifier"), position("githubusername")) {
            columns
                .found
                .retain(|&(_, column)| Some(column) != position("githubid"));
            columns.set(ColumnKind::Number, identifier);
        }
        columns
    }

    fn set(&mut self, kind: ColumnKind, column: usize) {
        self.found.retain(|&(_, found)| found != column);
        let position = self.found.partition_point(|&(found, _)| found < kind);
        self.found.insert(position, (kind, column));
    }

    fn of_worksheet(rows: &[Row]) -> Option<Self> {
        let recognise = |index: usize| {
            Some((
                index,
                Worksheet::recognise(&rows[index], &rows[index + 1..])?,
            ))
        };
        let (index, worksheet) = (0..rows.len().min(HEADER_ROWS)).find_map(recognise)?;
        let (mut columns, below) = (Self::named_in(index, &rows[index]), &rows[index + 1..]);
        columns.set(ColumnKind::Participant, worksheet.participant);
        columns.find_addresses(below);
        // An anonymous worksheet has neither names nor addresses, and its second column is the
        // status.
        let has_addresses = columns.ids().any(|(kind, _)| kind == ColumnKind::Email);
        let differs = below.iter().any(|row| row.cell(1) != below[0].cell(1));
        let is_status = fold(rows[index].cell(1)) == "status" || (!has_addresses && !differs);
        if !columns.strength().1 && !columns.identifies(1) && !is_status && holds_words(below, 1) {
            columns.set(ColumnKind::Name, 1);
        }
        Some(Self {
            worksheet: Some(worksheet),
            ..columns
        })
    }

    fn under_unknown_header(rows: &[Row]) -> Option<Self> {
        let is_header = |index: &usize| {
            rows[*index]
                .cells
                .iter()
                .filter(|cell| !cell.is_empty())
                .count()
                > 1
        };
        let header = (0..rows.len().min(HEADER_ROWS)).find(is_header)?;
        // A first student whose number is mistyped must not pass for the header.
        let has_digits = rows[header]
            .cells
            .iter()
            .any(|cell| cell.bytes().filter(u8::is_ascii_digit).count() > 2);
        Self::by_content(Some(header), &rows[header + 1..]).filter(|_| !has_digits)
    }

    /// Student numbers, with the names to their right.
    fn by_content(header: Option<usize>, rows: &[Row]) -> Option<Self> {
        let mut columns = Self {
            header,
            ..Self::default()
        }
        .with_numbers_in(rows);
        let &(_, numbers) = columns.found.first()?;
        columns.find_addresses(rows);
        let is_one_word = |row: &Row| {
            !row.cell(numbers + 1)
                .contains(|c| c == ' ' || super::names::is_hangul(c))
        };
        let is_split = rows.iter().filter(|row| is_one_word(row)).count() * 2 > rows.len();
        if holds_words(rows, numbers + 1) && is_split && holds_words(rows, numbers + 2) {
            columns.set(ColumnKind::GivenName, numbers + 1);
            columns.set(ColumnKind::FamilyName, numbers + 2);
        } else if holds_words(rows, numbers + 1) {
            columns.set(ColumnKind::Name, numbers + 1);
        }
        Some(columns)
    }

    fn find_addresses(&mut self, rows: &[Row]) {
        let width = rows.first().map_or(0, |row| row.cells.len());
        let holds_addresses =
            |&column: &usize| rows.iter().all(|row| row.cell(column).contains('@'));
        if let Some(column) = (0..width)
            .find(holds_addresses)
            .filter(|&column| !self.identifies(column))
        {
            self.set(ColumnKind::Email, column);
        }
    }

    /// Takes the one column of long numbers, if there is just one, for the student numbers.
    fn with_numbers_in(mut self, rows: &[Row]) -> Self {
        let is_number =
            |cell: &str| cell.len() >= 5 && cell.bytes().all(|byte| byte.is_ascii_digit());
        let width = rows.first().map_or(0, |row| row.cells.len());
        let numeric: Vec<usize> = (0..width)
            .filter(|&at| rows.iter().all(|row| is_number(row.cell(at))))
            .collect();
        if let [column] = numeric[..] {
            self.set(ColumnKind::Number, column);
        }
        self
    }

    /// Drops an `ID` that only counts the rows, lest a platform's user 3 be taken for the third
    /// student.
    fn without_counter(mut self, rows: &[Row]) -> Self {
        let counts = |column| {
            rows.iter()
                .zip(1..)
                .all(|(row, count): (_, usize)| row.cell(column) == count.to_string())
        };
        if self.ids().count() > 1 {
            self.found
                .retain(|&(kind, column)| kind != ColumnKind::Id || !counts(column));
        }
        self
    }
}

fn holds_words(rows: &[Row], column: usize) -> bool {
    rows.iter()
        .map(|row| row.cell(column))
        .all(|cell| cell.starts_with(char::is_alphabetic) && !cell.contains('@'))
}

/// A header's kind and its rank within the kind. `학번(Student ID)` and `성명/Name` are read by
/// their first part.
fn kind_of(header: &str) -> Option<(ColumnKind, usize)> {
    let first_part = header
        .split(['(', '（', '[', '/', '\n'])
        .next()
        .unwrap_or_default();
    [fold(header), fold(first_part)].iter().find_map(|folded| {
        HEADERS.iter().find_map(|(kind, names)| {
            Some((*kind, names.split_whitespace().position(|it| it == folded)?))
        })
    })
}
