//! Moodle's grading worksheet. Its headings are in the teacher's language, so its content and order
//! identify it.

use crate::class::dates;
use crate::files::sheet::Row;
use crate::model::text::fold;

/// Folded.
pub const MAXIMUM_HEADERS: [&str; 7] = [
    "maximumgrade",
    "bestwertung",
    "최대성적",
    "최고성적",
    "최대점수",
    "최고점수",
    "만점",
];
const IDENTIFIER_HEADERS: [&str; 2] = ["identifier", "식별자"];
const STATUS_HEADERS: [&str; 6] = ["status", "statut", "estado", "stato", "상태", "제출상태"];
const PARTICIPANT_WORDS: [&str; 6] = [
    "participant",
    "participante",
    "teilnehmerin",
    "deelnemer",
    "참여자",
    "참가자",
];

/// Where a grading worksheet keeps what the judge reads from it.
#[derive(Clone, Debug)]
pub struct Worksheet {
    /// `Identifier`, which holds `Participant 12`.
    pub participant: usize,
    /// The folded word before each participant's number. It stands in place of names in anonymous
    /// grading.
    pub participant_word: String,
    /// `Maximum Grade`. The grade is the column before it.
    pub maximum: Option<usize>,
    /// `Last modified (submission)`
    submitted: Option<usize>,
    /// `Status`
    status: Option<usize>,
}

impl Worksheet {
    pub fn recognise(header: &Row, below: &[Row]) -> Option<Self> {
        // Moodle puts it first, but a teacher may have moved the columns.
        let named = header
            .cells
            .iter()
            .position(|cell| IDENTIFIER_HEADERS.contains(&fold(cell).as_str()));
        let participant = named.unwrap_or(0);
        if fold(header.cell(participant)).is_empty()
            || split_participant(header.cell(participant)).is_some()
        {
            return None;
        }
        let word_of =
            |row: &Row| split_participant(row.cell(participant)).map(|(word, _)| fold(word));
        let first = below.iter().find(|row| !row.cell(participant).is_empty())?;
        let participant_word = word_of(first).filter(|word| !word.is_empty())?;
        let participants: Vec<&Row> = below
            .iter()
            .filter(|row| word_of(row).as_ref() == Some(&participant_word))
            .collect();
        if participants.len() * 2 < below.len() {
            return None;
        }
        let maximum = maximum_column(header, &participants);
        let submitted = submitted_column(header);
        let status = header
            .cells
            .iter()
            .position(|cell| STATUS_HEADERS.contains(&fold(cell).as_str()));
        let is_known = PARTICIPANT_WORDS.contains(&participant_word.as_str());
        let has_the_shape = maximum.is_some() && submitted.is_some();
        (is_known || has_the_shape).then_some(Self {
            participant,
            participant_word,
            maximum,
            submitted,
            status,
        })
    }

    /// When the participant handed in. Moodle writes a dash for those who did not.
    pub fn submitted_in(&self, row: &Row) -> Option<String> {
        let time = row.cell(self.submitted?);
        (!fold(time).is_empty()).then(|| time.to_owned())
    }

    /// The one date that a status can hold, as in `Submitted - Extension granted until: <date> -
    /// Graded`.
    pub fn extension_in(&self, row: &Row) -> Option<String> {
        row.cell(self.status?)
            .split(" - ")
            .find(|part| dates::is_like_a_date(part))
            .map(str::to_owned)
    }
}

/// The word and the number of `Participant 12` or `Teilnehmer/in12`.
pub fn split_participant(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = &cell[word.len()..];
    (!number.is_empty() && !word.contains(|c: char| c.is_ascii_digit())).then_some((word, number))
}

/// By its heading, else the last column that holds one decimal number in every row: all grades may
/// be equal too.
fn maximum_column(header: &Row, participants: &[&Row]) -> Option<usize> {
    let is_decimal = |cell: &str| {
        let parts = cell.split_once(['.', ',']);
        parts.is_some_and(|(whole, fraction)| {
            whole.parse::<u32>().is_ok() && fraction.parse::<u32>().is_ok()
        })
    };
    let is_constant = |&column: &usize| {
        let first = participants[0].cell(column);
        is_decimal(first) && participants.iter().all(|row| row.cell(column) == first)
    };
    let named = header
        .cells
        .iter()
        .position(|cell| MAXIMUM_HEADERS.contains(&fold(cell).as_str()));
    // Without the two dates after it, a lone constant column could as well be the grades.
    let by_content = || (2..submitted_column(header)?).rfind(is_constant);
    named.or_else(by_content)
}

/// By its heading, else the first of two headings that differ only in their brackets. The second is
/// the grade's date.
fn submitted_column(header: &Row) -> Option<usize> {
    const HEADERS: [&str; 3] = [
        "lastmodifiedsubmission",
        "zuletztgeändertabgabe",
        "최종수정제출",
    ];
    let is_named = |cell: &String| HEADERS.contains(&fold(cell).as_str());
    let stem = |cell: &String| cell.split_once(['(', '（']).map(|(stem, _)| fold(stem));
    let stems: Vec<Option<String>> = header.cells.iter().map(stem).collect();
    let has_twin =
        |&column: &usize| stems[column].is_some() && stems[column + 1..].contains(&stems[column]);
    header
        .cells
        .iter()
        .position(is_named)
        .or_else(|| (0..stems.len()).find(has_twin))
}
