//! Markdown as wrapped, styled lines.

use console::{Style, measure_text_width};
use pulldown_cmark::{Alignment, Event, Options, Parser, Tag, TagEnd};

use super::{Align, Table, indented};
use crate::model::text::{nfc, printable};

/// The TeX that statements use for their bounds.
const SYMBOLS: [(&str, &str); 14] = [
    ("le", "≤"),
    ("leq", "≤"),
    ("ge", "≥"),
    ("geq", "≥"),
    ("ne", "≠"),
    ("neq", "≠"),
    ("lt", "<"),
    ("gt", ">"),
    ("times", "×"),
    ("cdot", "·"),
    ("dots", "…"),
    ("ldots", "…"),
    ("lfloor", "⌊"),
    ("rfloor", "⌋"),
];

pub fn markdown(source: &str, width: usize) -> String {
    let mut page = Page {
        width,
        ..Page::default()
    };
    let source = nfc(source);
    Parser::new_ext(&source, Options::ENABLE_TABLES | Options::ENABLE_MATH)
        .for_each(|event| page.take(event));
    page.flush();
    page.done.trim_end().to_owned() + "\n"
}

#[derive(Default)]
struct Page {
    width: usize,
    done: String,
    /// The text of the open block, which is not yet wrapped.
    open: String,
    styles: Vec<Style>,
    /// How far each enclosing list item or quote moves its text.
    indents: Vec<usize>,
    /// What an item's first line starts with.
    bullet: Option<String>,
    /// For each enclosing list, the number of its next item if it has numbers.
    lists: Vec<Option<u64>>,
    links: Vec<String>,
    /// A table's alignments and rows, headings first.
    table: Option<(Vec<Alignment>, Vec<Vec<String>>)>,
    in_code: bool,
}

impl Page {
    fn take(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) => self.write(&text, self.style()),
            Event::Code(text) => self.write(&text, self.style().cyan()),
            Event::InlineMath(tex) | Event::DisplayMath(tex) => {
                self.write(&with_symbols(&tex), self.style())
            }
            Event::Html(html) | Event::InlineHtml(html) => self.html(&html),
            Event::SoftBreak => self.open.push(' '),
            Event::HardBreak => self.flush(),
            Event::Rule => self.done += &format!("{}\n\n", "─".repeat(self.width)),
            Event::FootnoteReference(_) | Event::TaskListMarker(_) => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Heading { .. } | Tag::Strong => self.styles.push(self.style().bold()),
            Tag::Emphasis => self.styles.push(self.style().italic()),
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                self.links.push(dest_url.into_string())
            }
            Tag::Table(alignments) => self.table = Some((alignments, Vec::new())),
            Tag::TableHead | Tag::TableRow => self
                .table
                .iter_mut()
                .for_each(|(_, rows)| rows.push(Vec::new())),
            Tag::CodeBlock(_) => {
                self.flush();
                self.in_code = true;
            }
            Tag::BlockQuote(_) => {
                self.flush();
                self.indents.push(2);
            }
            Tag::List(first) => {
                self.flush();
                self.lists.push(first);
            }
            Tag::Item => {
                let bullet = match self.lists.last_mut() {
                    Some(Some(next)) => format!("{}. ", std::mem::replace(next, *next + 1)),
                    _ => "- ".to_owned(),
                };
                self.indents.push(bullet.len());
                self.bullet = Some(bullet);
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong | TagEnd::Emphasis => drop(self.styles.pop()),
            TagEnd::Paragraph | TagEnd::HtmlBlock => self.end_block(),
            TagEnd::Heading(_) => {
                self.styles.pop();
                self.end_block();
            }
            TagEnd::Link | TagEnd::Image => {
                let target = self.links.pop().unwrap_or_default();
                if !self.open.ends_with(&target) {
                    self.write(&format!(" ({target})"), Style::new().dim());
                }
            }
            TagEnd::Item | TagEnd::BlockQuote(_) => {
                self.flush();
                self.indents.pop();
            }
            TagEnd::List(_) => {
                self.lists.pop();
                if self.lists.is_empty() {
                    self.end_block();
                }
            }
            TagEnd::TableCell => {
                let cell = std::mem::take(&mut self.open);
                self.table
                    .iter_mut()
                    .filter_map(|(_, rows)| rows.last_mut())
                    .for_each(|row| row.push(cell.clone()));
            }
            TagEnd::CodeBlock | TagEnd::Table => {
                let lines = self
                    .table
                    .take()
                    .map_or_else(|| std::mem::take(&mut self.open), table);
                self.done += &indented(&lines, self.indent() + 2);
                self.in_code = false;
                self.end_block();
            }
            _ => {}
        }
    }

    /// Comments are for the author, and a few tags have a plain form. Anything else may be
    /// `List<T>`, so it stays.
    fn html(&mut self, html: &str) {
        match html.trim() {
            "<br>" | "<br/>" | "<br />" if self.table.is_none() => self.flush(),
            "<sup>" => self.open.push('^'),
            "<sub>" => self.open.push('_'),
            "</sup>" | "</sub>" => {}
            comment if comment.starts_with("<!--") && comment.ends_with("-->") => {}
            _ => self.write(html, self.style()),
        }
    }

    fn style(&self) -> Style {
        self.styles.last().cloned().unwrap_or_default()
    }

    /// Deep nesting stops moving text, so that some room is always left.
    fn indent(&self) -> usize {
        self.indents
            .iter()
            .take(16)
            .sum::<usize>()
            .min(self.width / 2)
    }

    fn write(&mut self, text: &str, style: Style) {
        let text = printable(text);
        if self.in_code || self.table.is_some() {
            self.open += &text;
        } else {
            // Each word is styled by itself, since a line may break after any.
            let styled = |word: &str| {
                if word.is_empty() {
                    String::new()
                } else {
                    style.apply_to(word).to_string()
                }
            };
            self.open += &text
                .split([' ', '\t', '\n'])
                .map(styled)
                .collect::<Vec<_>>()
                .join(" ");
        }
    }

    fn flush(&mut self) {
        let (text, indent) = (std::mem::take(&mut self.open), self.indent());
        let mut column = None;
        for word in text.split(' ').filter(|word| !word.is_empty()) {
            let length = measure_text_width(word);
            column = Some(match column {
                Some(column) if column + 1 + length <= self.width => {
                    self.done += &format!(" {word}");
                    column + 1 + length
                }
                _ => {
                    self.done.extend(column.map(|_| '\n'));
                    self.done +=
                        &format!("{:>indent$}{word}", self.bullet.take().unwrap_or_default());
                    indent + length
                }
            });
        }
        self.done.extend(column.map(|_| '\n'));
    }

    fn end_block(&mut self) {
        self.flush();
        if !self.done.is_empty() && !self.done.ends_with("\n\n") {
            self.done.push('\n');
        }
    }
}

fn table((alignments, rows): (Vec<Alignment>, Vec<Vec<String>>)) -> String {
    let aligns = alignments.iter().map(|&side| {
        if side == Alignment::Right {
            Align::Right
        } else {
            Align::Left
        }
    });
    let mut rows = rows.into_iter();
    let mut table = Table::new(rows.next().unwrap_or_default().into_iter().zip(aligns));
    rows.for_each(|row| table.row(row));
    table.to_string()
}

fn with_symbols(tex: &str) -> String {
    let mut commands = tex.split('\\');
    let mut text = commands.next().unwrap_or_default().to_owned();
    for command in commands {
        let (name, rest) = command.split_at(
            command
                .find(|c: char| !c.is_ascii_alphabetic())
                .unwrap_or(command.len()),
        );
        match SYMBOLS.iter().find(|(known, _)| *known == name) {
            Some((_, symbol)) => text += &format!("{symbol}{rest}"),
            None => text += &format!("\\{command}"),
        }
    }
    text
}
