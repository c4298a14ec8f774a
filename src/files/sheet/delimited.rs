//! Text with commas, semicolons, tabs or bars between its cells.
//!
//! Split here, not by the `csv` crate, because an edit needs each cell's place in the text, and
//! because a quote that is never closed must be an error instead of swallowing the students below
//! it.

use std::ops::Range;

use super::table::{Edit, MOST_CELLS, Row, Sheet, Value, by_line, tidy, too_many_cells};
use crate::model::text::{self, SavedAs};
use crate::model::{Error, Result};

const SEPARATORS: [u8; 4] = *b",\t;|";

/// A decoded file of delimited text, which remembers how it was saved.
pub struct DelimitedText {
    text: String,
    /// The file as it came, where `text` cannot be encoded back into it.
    undecoded: Option<Vec<u8>>,
    saved_as: SavedAs,
    separator: u8,
}

struct Record {
    line: usize,
    /// With their quotes.
    fields: Vec<Range<usize>>,
}

impl DelimitedText {
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let (text, saved_as) = text::decode(bytes);
        if text.trim_start().starts_with('<') {
            return Err(
                Error::input("this is a web page or XML, whatever its name says")
                    .help("open it in a spreadsheet and save it as .xlsx or .csv"),
            );
        }
        if text.contains('\0') || text.starts_with("%PDF") {
            return Err(Error::input("this is not a table, or it is damaged")
                .help("save it as .xlsx or .csv"));
        }
        Ok(Self {
            separator: separator_of(&text),
            undecoded: (!saved_as.is_utf16() && saved_as.encode(&text) != bytes)
                .then(|| bytes.to_vec()),
            text: text.into_owned(),
            saved_as,
        })
    }

    pub fn sheet(&self) -> Result<Sheet> {
        let rows = records(self.text.as_bytes(), self.separator).map(|record| {
            let Record { line, fields } = record?;
            Ok(Row {
                line,
                cells: fields
                    .into_iter()
                    .map(|field| value(&self.text[field]))
                    .collect(),
            })
        });
        let mut rows = rows.collect::<Result<Vec<_>>>()?;
        rows.retain(|row| row.cells.iter().any(|cell| !cell.is_empty()));
        Ok(Sheet {
            name: String::new(),
            rows,
        })
    }

    pub fn edited(&self, edits: &[Edit]) -> Result<Vec<u8>> {
        if let Some(bytes) = &self.undecoded {
            // Nothing tells how this file would write other letters.
            let is_plain = |edit: &&Edit| !matches!(&edit.value, Value::Text(it) if !it.is_ascii());
            let edits = Vec::from_iter(edits.iter().filter(is_plain).cloned());
            return splice(bytes, self.separator, &edits);
        }
        let bytes = splice(self.text.as_bytes(), self.separator, edits)?;
        Ok(self.saved_as.encode(&String::from_utf8_lossy(&bytes)))
    }
}

fn splice(text: &[u8], separator: u8, edits: &[Edit]) -> Result<Vec<u8>> {
    let edits = by_line(edits);
    let (mut result, mut copied) = (Vec::with_capacity(text.len()), 0);
    for record in records(text, separator) {
        let Record { line, mut fields } = record?;
        for edit in edits.get(&line).into_iter().flatten() {
            let end = fields.last().map_or(copied, |last| last.end);
            let absent = (edit.column + 1).saturating_sub(fields.len());
            fields.extend(std::iter::repeat_n(end..end, absent));
            let field = fields[edit.column].clone();
            let is_quoted = text[field.clone()].starts_with(b"\"");
            let quote = if is_quoted { "\"" } else { "" };
            let cell = match &edit.value {
                Value::Empty => quote.repeat(2),
                Value::Number(number) => format!("{quote}{number}{quote}"),
                Value::Text(text) => format!("\"{}\"", text.replace('"', "\"\"")),
            };
            result.extend(&text[copied..field.start]);
            result.extend(std::iter::repeat_n(separator, absent));
            result.extend(cell.bytes());
            copied = field.end;
        }
    }
    result.extend(&text[copied..]);
    Ok(result)
}

/// The separator that splits the longest run of lines into equally many cells.
fn separator_of(text: &str) -> u8 {
    if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', stated, ..] = text.as_bytes()
        && stated.is_ascii()
    {
        return *stated;
    }
    let fit = |&separator: &u8| {
        let records = records(text.as_bytes(), separator).take(200).flatten();
        let widths: Vec<usize> = records.map(|record| record.fields.len()).collect();
        widths
            .chunk_by(|a, b| a == b)
            .filter(|run| run[0] > 1)
            .map(|run| (run.len(), run[0]))
            .max()
    };
    SEPARATORS.into_iter().rev().max_by_key(fit).unwrap_or(b',')
}

fn records(text: &[u8], separator: u8) -> impl Iterator<Item = Result<Record>> {
    let (mut at, mut line, mut cells) = (0, 1, 0);
    std::iter::from_fn(move || {
        let start = at;
        let mut fields = Vec::new();
        while start < text.len() {
            cells += 1;
            let Some(end) = field_end(text, at, separator).filter(|_| cells <= MOST_CELLS) else {
                at = text.len();
                let unclosed = || {
                    Error::input("a quotation mark is never closed").help("close it or remove it")
                };
                return Some(Err(if cells > MOST_CELLS {
                    too_many_cells()
                } else {
                    unclosed().line(line)
                }));
            };
            fields.push(at..end);
            at = (end
                + if text[end..].starts_with(b"\r\n") {
                    2
                } else {
                    1
                })
            .min(text.len());
            if text.get(end) != Some(&separator) {
                let record = Record { line, fields };
                let ends_line = |i: &usize| {
                    text[*i] == b'\n' || (text[*i] == b'\r' && text.get(i + 1) != Some(&b'\n'))
                };
                line += (start..at).filter(ends_line).count();
                return Some(Ok(record));
            }
        }
        None
    })
}

/// `None` if the field opens a quotation that has no end.
fn field_end(text: &[u8], start: usize, separator: u8) -> Option<usize> {
    let mut at = start
        + text[start..]
            .iter()
            .take_while(|&&byte| byte == b' ')
            .count();
    while text.get(at) == Some(&b'"') {
        at += memchr::memchr(b'"', &text[at + 1..])? + 2;
    }
    Some(
        memchr::memchr3(separator, b'\n', b'\r', &text[at..])
            .map_or(text.len(), |length| at + length),
    )
}

fn value(field: &str) -> String {
    fn unquoted(text: &str) -> Option<&str> {
        text.strip_prefix('"')?.strip_suffix('"')
    }
    let field = field.trim();
    let text =
        unquoted(field).map_or_else(|| field.to_owned(), |inner| inner.replace("\"\"", "\""));
    // Exports write ="007" to keep a number's zeros in Excel.
    tidy(text.strip_prefix('=').and_then(unquoted).unwrap_or(&text))
}

#[cfg(test)]
mod tests {
    use std::ops::Deref;

    use encoding_rs::EUC_KR;
    use proptest::prelude::*;

    use super::*;

    fn cells(bytes: &[u8]) -> Vec<Vec<String>> {
        DelimitedText::decode(bytes)
            .unwrap()
            .sheet()
            .unwrap()
            .rows
            .into_iter()
            .map(|row| row.cells)
            .collect()
    }

    #[test]
    fn finds_the_separator_below_a_title_and_beside_commas_in_names() {
        let table = cells(
            "Data Structures, autumn\n\nid;name\n1;Hong, Gildong\n2;Seong, Chunhyang\n".as_bytes(),
        );
        assert_eq!(table[2], ["1", "Hong, Gildong"]);
        assert_eq!(cells(b"a, \"b, c\" ,=\"007\"\r"), [["a", "b, c", "007"]]);
    }

    #[test]
    fn an_unclosed_quote_is_an_error_on_its_line() {
        let error = DelimitedText::decode(b"id,name\r\n1,\"a\nb\"\r\n2,\"c\r\n3,d")
            .unwrap()
            .sheet()
            .unwrap_err();
        assert_eq!(
            error.to_string(),
            "a quotation mark is never closed; close it or remove it"
        );
        assert_eq!(error.deref().line, Some(4));
    }

    #[test]
    fn an_edit_keeps_every_other_byte_in_every_encoding() {
        let encodings: [fn(&str) -> Vec<u8>; 6] = [
            |text| text.into(),
            |text| format!("\u{feff}{text}").into(),
            |text| EUC_KR.encode(text).0.into(),
            |text| {
                format!("\u{feff}{text}")
                    .encode_utf16()
                    .flat_map(u16::to_le_bytes)
                    .collect()
            },
            |text| {
                format!("\u{feff}{text}")
                    .encode_utf16()
                    .flat_map(u16::to_be_bytes)
                    .collect()
            },
            |text| [text.as_bytes(), b"caf\xe9"].concat(),
        ];
        let edits = [(2, Some(7.5)), (3, Some(100.0)), (4, None)].map(|(line, number)| Edit {
            line,
            column: 2,
            value: number.into(),
        });
        for encode in encodings {
            let text = DelimitedText::decode(&encode(
                "id\tname\tgrade\r\n01\t\"가\"\t\"\"\r\n02\r\n03\t나\t5\r\n",
            ))
            .unwrap();
            let expected =
                encode("id\tname\tgrade\r\n01\t\"가\"\t\"7.5\"\r\n02\t\t100\r\n03\t나\t\r\n");
            assert_eq!(text.edited(&edits).unwrap(), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn reads_what_the_csv_crate_writes(rows in prop::collection::vec(["a[,\"\n가 ]{0,4}z"; 3], 1..6)) {
            let mut writer = csv::Writer::from_writer(Vec::new());
            rows.iter().for_each(|row| writer.write_record(row).unwrap());
            prop_assert_eq!(cells(&writer.into_inner().unwrap()), rows);
        }

        #[test]
        fn any_text_is_read_or_refused(text in "(sep=)?[,;\"\r\n가a= ]{0,24}") {
            let text = DelimitedText::decode(text.as_bytes()).unwrap();
            prop_assert_eq!(text.sheet().is_ok(), text.edited(&[Edit { line: 1, column: 3, value: Value::Empty }]).is_ok());
        }
    }
}
