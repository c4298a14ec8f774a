//! A student's source as a page shows it: numbered lines, with what was said about each.

use std::path::Path;

use askama::Template;

use crate::class::results::{Cell, Graded, LineComment};
use crate::language::syntax::{Grammar, Highlight, highlights};
use crate::model::{Clip, DeductionKind, Locale};

/// Colouring more than this would keep the reader waiting.
const LONGEST_COLOURED: usize = 64 << 10;

/// How much of a program's source is shown, and with what.
#[derive(Clone, Copy)]
pub struct Showing {
    pub most_files: usize,
    pub longest_file: usize,
    pub is_coloured: bool,
    /// Whether the lines of crashes and broken rules are pointed out. A secret case can choose them.
    pub has_findings: bool,
    pub locale: Locale,
}

/// One file of a program.
#[derive(Template)]
#[template(path = "source.html")]
pub struct Source<'a> {
    name: &'a str,
    /// `None` for an executable, and for a file that the record does not have.
    lines: Option<Vec<Line<'a>>>,
    is_cut: bool,
    locale: Locale,
}

#[derive(Default)]
struct Line<'a> {
    /// Each with its class in the style sheet, which may be empty.
    pieces: Vec<(&'static str, String)>,
    findings: Vec<String>,
    comment: Option<&'a str>,
}

impl<'a> Source<'a> {
    pub fn all_of(graded: &'a Graded, showing: Showing) -> Vec<Self> {
        let files = graded
            .sources(showing.longest_file)
            .take(showing.most_files);
        let source = |(name, clip): (&'a str, Option<Clip>)| {
            let mut source = Self {
                name,
                is_cut: clip.as_ref().is_some_and(|clip| clip.cut),
                lines: clip.map(|clip| lines(name, &clip.text, showing.is_coloured)),
                locale: showing.locale,
            };
            for comment in comments(graded).filter(|it| is_on_this_hand_in(it, graded)) {
                if let Some(line) = source.line(&comment.file, comment.line) {
                    line.comment = Some(&comment.text);
                }
            }
            if showing.has_findings {
                source.add_findings(graded);
            }
            source
        };
        files.map(source).collect()
    }

    pub fn has_comments(&self) -> bool {
        self.lines.iter().flatten().any(|it| it.comment.is_some())
    }

    fn line(&mut self, file: &str, number: usize) -> Option<&mut Line<'a>> {
        let lines = self.lines.as_mut().filter(|_| file == self.name)?;
        lines.get_mut(number.checked_sub(1)?)
    }

    fn add_findings(&mut self, graded: &Graded) {
        let judgement = &graded.judgement;
        let crashes = judgement.cases.iter().filter_map(|case| {
            let location = case.location.as_ref()?;
            Some((&location.file, location.line, "It crashes here.".to_owned()))
        });
        let rules = judgement
            .deductions
            .iter()
            .filter(|it| it.kind == DeductionKind::Rule);
        let breaches = rules.filter_map(|it| {
            Some((
                it.file.as_ref()?,
                it.line?,
                format!("{}: {}", it.name, it.message),
            ))
        });
        for (file, number, finding) in crashes.chain(breaches) {
            if let Some(line) = self.line(file, number)
                && !line.findings.contains(&finding)
            {
                line.findings.push(finding);
            }
        }
    }
}

pub fn comments(graded: &Graded) -> impl Iterator<Item = &LineComment> {
    graded.marks.iter().flat_map(|marks| &marks.line_comments)
}

pub fn is_on_this_hand_in(comment: &LineComment, graded: &Graded) -> bool {
    graded.judgement.source_hash.as_ref() == Some(&comment.source_hash)
}

/// The comments whose lines are not among those `shown`, as after a new hand-in. They are listed
/// with the line that they quote.
#[derive(Template)]
#[template(path = "loose_comments.html")]
pub struct LooseComments<'a> {
    /// Each with whether it was made on another hand-in.
    comments: Vec<(&'a LineComment, bool)>,
    is_editable: bool,
    locale: Locale,
}

impl<'a> LooseComments<'a> {
    pub fn new(cell: Cell<'a>, shown: &[Source], is_editable: bool, locale: Locale) -> Self {
        let has_line = |comment: &LineComment| {
            let file = shown.iter().find(|source| source.name == comment.file);
            let lines = file.and_then(|source| source.lines.as_ref());
            lines.is_some_and(|lines| comment.line <= lines.len())
        };
        let all = cell
            .marks()
            .into_iter()
            .flat_map(|marks| &marks.line_comments);
        let all = all.map(|comment| (comment, comment.source_hash != cell.source_hash()));
        Self {
            comments: all
                .filter(|(it, is_earlier)| *is_earlier || !has_line(it))
                .collect(),
            is_editable,
            locale,
        }
    }
}

fn lines<'a>(name: &str, text: &str, is_coloured: bool) -> Vec<Line<'a>> {
    let extension = Path::new(name).extension().and_then(|it| it.to_str());
    let grammar = extension.and_then(Grammar::of_extension);
    let grammar = grammar.filter(|_| is_coloured && text.len() <= LONGEST_COLOURED);
    let mut lines = vec![Line::default()];
    let mut add = |class: &'static str, part: &str| {
        for (index, piece) in part.split('\n').enumerate() {
            lines.extend((index > 0).then(Line::default));
            if let Some(line) = lines.last_mut().filter(|_| !piece.is_empty()) {
                line.pieces.push((class, piece.to_owned()));
            }
        }
    };
    let mut done = 0;
    for (range, highlight) in grammar.map(|it| highlights(text, it)).unwrap_or_default() {
        if let Some((plain, coloured)) = text.get(done..range.start).zip(text.get(range.clone())) {
            add("", plain);
            add(class_of(highlight), coloured);
            done = range.end;
        }
    }
    add("", &text[done..]);
    lines.pop_if(|line| line.pieces.is_empty());
    lines
}

fn class_of(highlight: Highlight) -> &'static str {
    match highlight {
        Highlight::Comment => "remark",
        Highlight::Text => "text",
        Highlight::Constant => "constant",
        Highlight::Keyword => "keyword",
        Highlight::Type => "type",
    }
}

/// The pieces of each line, as `Line` has them.
pub fn coloured_lines(name: &str, text: &str) -> Vec<Vec<(&'static str, String)>> {
    lines(name, text, true)
        .into_iter()
        .map(|line| line.pieces)
        .collect()
}
