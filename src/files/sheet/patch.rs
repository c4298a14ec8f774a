//! Changes cells of an `.xlsx` in its XML, so that the teacher's formats, formulas and other sheets
//! stay as they are.

use std::io::{Cursor, Read, Write};
use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use rust_xlsxwriter::utility::{column_name_to_number, column_number_to_name};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::table::{Edit, Value, by_line};
use super::workbook::unreadable;
use crate::model::{Error, Result};

const WORKBOOK: &str = "xl/workbook.xml";

/// An element, and the bytes of the document that it covers.
struct Element<'a> {
    tag: BytesStart<'a>,
    whole: Range<usize>,
    inner: Range<usize>,
}

pub fn edited(bytes: &[u8], sheet: &str, edits: &[Edit]) -> Result<Vec<u8>> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut part = |name: &str| {
        let mut text = String::new();
        zip.by_name(name)
            .map_err(unreadable)?
            .read_to_string(&mut text)
            .map_err(unreadable)?;
        // The XML reader's positions do not count a byte order mark.
        Ok::<_, Error>(text.trim_start_matches('\u{feff}').to_owned())
    };
    let workbook = part(WORKBOOK)?;
    let relation = look_up(&workbook, "sheet", ("name", sheet), "id")?;
    let target = look_up(
        &part("xl/_rels/workbook.xml.rels")?,
        "Relationship",
        ("Id", &relation),
        "Target",
    )?;
    let path = target
        .strip_prefix('/')
        .map_or_else(|| format!("xl/{target}"), str::to_owned);
    let changed = [
        (path.as_str(), with_cells(&part(&path)?, edits)?),
        (WORKBOOK, recalculating(&workbook)?),
    ];

    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..zip.len() {
        if let Some((name, xml)) = changed
            .iter()
            .find(|(name, _)| zip.index_for_name(name) == Some(index))
        {
            let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
            copy.start_file(name, options).map_err(unreadable)?;
            copy.write_all(xml.as_bytes()).map_err(unreadable)?;
        } else {
            copy.raw_copy_file(zip.by_index_raw(index).map_err(unreadable)?)
                .map_err(unreadable)?;
        }
    }
    Ok(copy.finish().map_err(unreadable)?.into_inner())
}

fn with_cells(xml: &str, edits: &[Edit]) -> Result<String> {
    let edits = by_line(edits);
    let (mut result, mut copied, mut line) = (String::new(), 0, 0);
    for row in elements(xml, "row")? {
        line = row
            .attribute("r")
            .and_then(|number| number.parse().ok())
            .unwrap_or(line + 1);
        let Some(edits) = edits.get(&line) else {
            continue;
        };
        result += &xml[copied..row.inner.start];
        let mut cells = xml[row.inner.clone()].to_owned();
        for edit in edits {
            cells = with_cell(&cells, &row.prefix(), edit)?;
        }
        result += &cells;
        copied = row.inner.end;
    }
    Ok(result + &xml[copied..])
}

fn with_cell(row: &str, prefix: &str, edit: &Edit) -> Result<String> {
    let place = format!("{}{}", column_number_to_name(edit.column as u16), edit.line);
    let (mut replaced, mut style, mut next) = (row.len()..row.len(), None, 0);
    for cell in elements(row, "c")? {
        let letters = cell
            .attribute("r")
            .map(|place| place.replace(|c: char| !c.is_ascii_uppercase(), ""));
        let letters = letters.filter(|letters| (1..=3).contains(&letters.len()));
        let column = letters.map_or(next, |letters| usize::from(column_name_to_number(&letters)));
        next = column + 1;
        if column > edit.column {
            replaced = cell.whole.start..cell.whole.start;
            break;
        } else if column == edit.column {
            if !elements(&row[cell.inner.clone()], "f")?.is_empty() {
                return Err(Error::input(format!("the cell {place} holds a formula"))
                    .help("fill another column"));
            }
            style = cell
                .attribute("s")
                .and_then(|style| style.parse::<u32>().ok());
            replaced = cell.whole;
            break;
        }
    }
    let style = style
        .map(|style| format!(" s=\"{style}\""))
        .unwrap_or_default();
    let (kind, value) = match &edit.value {
        Value::Empty => ("", String::new()),
        Value::Number(number) => ("", format!("<{prefix}v>{number}</{prefix}v>")),
        Value::Text(text) => {
            let text = quick_xml::escape::escape(text);
            let text = format!("<{prefix}is><{prefix}t>{text}</{prefix}t></{prefix}is>");
            (" t=\"inlineStr\"", text)
        }
    };
    let (before, after) = (&row[..replaced.start], &row[replaced.end..]);
    Ok(format!(
        "{before}<{prefix}c r=\"{place}\"{style}{kind}>{value}</{prefix}c>{after}"
    ))
}

/// Asks the spreadsheet to work out its formulas again: the sums that it stored are of the old
/// cells.
fn recalculating(workbook: &str) -> Result<String> {
    let mut xml = workbook.to_owned();
    if let Some(settings) = elements(workbook, "calcPr")?.first()
        && settings.attribute("fullCalcOnLoad").is_none()
    {
        xml.insert_str(
            settings.whole.start + format!("<{}calcPr", settings.prefix()).len(),
            " fullCalcOnLoad=\"1\"",
        );
    }
    Ok(xml)
}

fn look_up(xml: &str, name: &str, (key, value): (&str, &str), wanted: &str) -> Result<String> {
    let found = elements(xml, name)?
        .into_iter()
        .find(|element| element.attribute(key).as_deref() == Some(value));
    found
        .and_then(|element| element.attribute(wanted))
        .ok_or_else(|| unreadable(format!("no {name} `{value}`")))
}

fn elements<'a>(xml: &'a str, name: &str) -> Result<Vec<Element<'a>>> {
    let mut reader = quick_xml::Reader::from_str(xml);
    let mut found = Vec::new();
    loop {
        let start = reader.buffer_position() as usize;
        let (tag, inner) = match reader.read_event().map_err(unreadable)? {
            Event::Start(tag) if tag.local_name().as_ref() == name => {
                let inner = reader.read_to_end(tag.name()).map_err(unreadable)?;
                (tag, inner.start as usize..inner.end as usize)
            }
            Event::Empty(tag) if tag.local_name().as_ref() == name => (tag, start..start),
            Event::Eof => return Ok(found),
            _ => continue,
        };
        found.push(Element {
            tag,
            whole: start..reader.buffer_position() as usize,
            inner,
        });
    }
}

impl Element<'_> {
    fn attribute(&self, name: &str) -> Option<String> {
        let found = self
            .tag
            .attributes()
            .flatten()
            .find(|attribute| attribute.key.local_name().as_ref() == name)?;
        quick_xml::escape::unescape(&found.value)
            .ok()
            .map(String::from)
    }

    /// The namespace prefix that some writers put on every element, with its colon.
    fn prefix(&self) -> String {
        self.tag
            .name()
            .prefix()
            .map(|prefix| format!("{}:", prefix.as_ref()))
            .unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replaces_inserts_and_appends_cells_and_keeps_their_style() {
        let sheet = |cells: [&str; 3]| {
            let [first, second, third] = cells;
            format!(
                r#"<x:row r="2">{first}</x:row><x:row><x:c r="A3"/>{second}<x:c r="C3"/></x:row><x:row r="9"><x:c/>{third}</x:row>"#
            )
        };
        let edits = [(2, Some(1.5)), (3, Some(2.0)), (9, None)].map(|(line, number)| Edit {
            line,
            column: 1,
            value: number.into(),
        });
        assert_eq!(
            with_cells(
                &sheet([r#"<x:c r="B2" s="4" t="s"><x:v>7</x:v></x:c>"#, "", ""]),
                &edits
            )
            .unwrap(),
            sheet([
                r#"<x:c r="B2" s="4"><x:v>1.5</x:v></x:c>"#,
                r#"<x:c r="B3"><x:v>2</x:v></x:c>"#,
                r#"<x:c r="B9"></x:c>"#
            ])
        );
    }

    #[test]
    fn never_overwrites_a_formula() {
        let edit = Edit {
            line: 1,
            column: 0,
            value: Value::Number(1.0),
        };
        let error = with_cells(
            r#"<row r="1"><c r="A1"><f>B1+C1</f><v>3</v></c></row>"#,
            &[edit],
        )
        .unwrap_err();
        assert_eq!(error.message, "the cell A1 holds a formula");
    }
}
