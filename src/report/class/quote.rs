//! Inputs, outputs and logs as the pages quote them, and the escaping that keeps all that users
//! wrote text.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use askama::Template;
use askama::filters::{Escaper, Html};

use super::korean::in_locale;
use crate::class::results::Counterexample;
use crate::model::text::{printable, unix_newlines};
use crate::model::{Clip, Difference, Evidence, Locale, Window};
use crate::report::terminal::later_differences;

/// Lines shown on each side of the one that differs.
const CONTEXT: usize = 3;

/// Every value in a template passes through this (see askama.toml): no markup, and no character
/// that reorders a line. Only other templates, and the style sheets and script, are marked `safe`.
#[derive(Clone, Copy)]
pub struct PlainText;

impl Escaper for PlainText {
    fn write_escaped_str<W: fmt::Write>(&self, page: W, text: &str) -> fmt::Result {
        if text
            .bytes()
            .all(|byte| (b' '..=b'~').contains(&byte) || byte == b'\n')
        {
            return Html.write_escaped_str(page, text);
        }
        Html.write_escaped_str(page, &printable(&unix_newlines(text)))
    }
}

/// A text with a title, as a page shows it.
#[derive(Template)]
#[template(path = "quote.html")]
pub struct Quote<'a> {
    title: Cow<'static, str>,
    /// Whether it takes a row of its own, or stands beside its counterpart.
    wide: bool,
    body: Body<'a>,
}

enum Body<'a> {
    Empty(&'static str),
    Text {
        text: Cow<'a, str>,
        cut: bool,
    },
    /// Each with its number.
    Lines(Vec<(u64, Vec<Piece<'a>>)>),
}

enum Piece<'a> {
    Same(&'a str),
    First(String),
    Later(&'a str),
}

impl<'a> Quote<'a> {
    pub fn text(title: &'static str, text: &'a str, cut: bool, locale: Locale) -> Self {
        let text = text.trim_end();
        let body = if text.is_empty() {
            Body::Empty(locale.pick("nothing", "없음"))
        } else {
            Body::Text {
                text: text.into(),
                cut,
            }
        };
        Self {
            title: title.into(),
            wide: true,
            body,
        }
    }

    /// A message that may be the judge's own, which the reader gets in their language.
    pub fn message(title: &'static str, message: &'a str, locale: Locale) -> Self {
        let mut quote = Self::text(title, message, false, locale);
        if let Body::Text { text, .. } = &mut quote.body {
            *text = in_locale(message.trim_end(), locale);
        }
        quote
    }

    pub fn of_evidence(evidence: &'a Evidence, locale: Locale) -> Vec<Self> {
        let Evidence {
            command,
            call,
            code,
            details,
            files,
            input,
            difference,
            output,
            stderr,
            transcript,
            ..
        } = evidence;
        let clip = |english, korean, clip: &'a Clip| {
            (!clip.text.is_empty())
                .then(|| Self::text(locale.pick(english, korean), &clip.text, clip.cut, locale))
        };
        let texts = [
            ("The line", "해당 줄", code),
            ("Command", "실행 명령", command),
            ("Call", "호출", call),
            ("Details", "자세한 내용", details),
        ];
        let filled = texts.into_iter().filter(|(.., text)| !text.is_empty());
        let mut quotes = Vec::from_iter(filled.map(|(english, korean, text)| {
            Self::text(locale.pick(english, korean), text, false, locale)
        }));
        quotes.extend(files.iter().map(|file| Self {
            title: format!("{} {}", locale.pick("File", "파일"), file.name).into(),
            ..Self::text("", &file.content.text, file.content.cut, locale)
        }));
        quotes.extend(clip("Input", "입력", input));
        match difference {
            Some(difference) => quotes.extend(Self::of_difference(difference, locale)),
            None => quotes.extend(clip("Output", "실제 출력", output)),
        }
        quotes.extend(clip(
            "Exchange (> read, < printed)",
            "주고받은 내용 (> 입력, < 출력)",
            transcript,
        ));
        quotes.extend(clip("Standard error", "표준 오류", stderr));
        quotes
    }

    pub fn of_counterexample(found: &'a Counterexample, locale: Locale) -> Vec<Self> {
        let quote =
            |english, korean, text| Self::text(locale.pick(english, korean), text, false, locale);
        let narrow = |quote| Self {
            wide: false,
            ..quote
        };
        let mut quotes = vec![quote("Input", "입력", &found.input)];
        quotes.extend(match &found.difference {
            Some(difference) => Self::of_difference(difference, locale),
            None => [
                narrow(quote("Expected", "예상 출력", &found.expected)),
                narrow(quote("Output", "실제 출력", &found.actual)),
            ],
        });
        let has_stderr = !found.stderr.is_empty();
        quotes.extend(has_stderr.then(|| quote("Standard error", "표준 오류", &found.stderr)));
        quotes
    }

    fn of_difference(difference: &'a Difference, locale: Locale) -> [Self; 2] {
        let (missing, surplus) = later_differences(&difference.expected, &difference.actual);
        let side = |title: &'static str, window, later| Self {
            title: title.into(),
            wide: false,
            body: Body::Lines(lines(window, later, locale)),
        };
        [
            side(
                locale.pick("Expected", "예상 출력"),
                &difference.expected,
                &missing,
            ),
            side(
                locale.pick("Output", "실제 출력"),
                &difference.actual,
                &surplus,
            ),
        ]
    }
}

/// The lines around a window's first difference, with that and the `later` ones marked.
fn lines<'a>(
    window: &'a Window,
    later: &[Range<usize>],
    locale: Locale,
) -> Vec<(u64, Vec<Piece<'a>>)> {
    // Results can be read back from a file, so a range may not fit its text.
    let part = |range: Range<usize>| window.text.get(range).unwrap_or_default();
    let mut lines = vec![Vec::from_iter(
        window.cut_before.then_some(Piece::Same("…")),
    )];
    add_text(&mut lines, part(0..window.mark.start));
    let centre = lines.len() - 1;
    let marked = part(window.mark.clone());
    let has_ended =
        !window.cut_after && part(window.mark.start..window.text.len()).trim().is_empty();
    let shown = match marked {
        "" if has_ended => locale.pick("(the end)", "(출력 끝)").to_owned(),
        "" => locale.pick("(nothing)", "(없음)").to_owned(),
        _ => marked.chars().map(visible).collect(),
    };
    add(&mut lines, Piece::First(shown));
    lines.extend(marked.matches('\n').map(|_| Vec::new()));
    let mut done = window.mark.end;
    for place in later.iter().filter(|place| place.start >= window.mark.end) {
        add_text(&mut lines, part(done..place.start));
        add(&mut lines, Piece::Later(part(place.clone())));
        done = place.end;
    }
    add_text(&mut lines, part(done..window.text.len()));
    add_text(&mut lines, if window.cut_after { "…" } else { "" });
    lines.pop_if(|line| line.is_empty());
    (window.first_line..)
        .zip(lines)
        .take(centre + CONTEXT + 1)
        .skip(centre.saturating_sub(CONTEXT))
        .collect()
}

fn add<'a>(lines: &mut [Vec<Piece<'a>>], piece: Piece<'a>) {
    if let Some(line) = lines.last_mut() {
        line.push(piece);
    }
}

fn add_text<'a>(lines: &mut Vec<Vec<Piece<'a>>>, text: &'a str) {
    for piece in text.split_inclusive('\n') {
        add(lines, Piece::Same(piece.trim_end_matches(['\r', '\n'])));
        lines.extend(piece.ends_with('\n').then(Vec::new));
    }
}

/// Where white space is the difference, it must be seen.
fn visible(c: char) -> String {
    match c {
        ' ' => "·".to_owned(),
        _ if c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}') => {
            c.escape_default().to_string()
        }
        _ => c.to_string(),
    }
}
