//! A feedback page as plain text, for a platform that cannot show a page.
//!
//! It is made from the page, so it tells the same and gives away no more. That markup is the judge's
//! own, with all text escaped, so it takes no parser of HTML at large.

use quick_xml::escape::unescape;

/// Elements that start on a line of their own.
const BLOCKS: [&str; 12] = [
    "h1", "h2", "h3", "p", "div", "li", "pre", "summary", "figure", "section", "ol", "ul",
];

const COMMENT_MARGIN: &str = "     >> ";

#[derive(Default)]
struct Writer {
    text: String,
    /// Within quoted input, output or source, whose white space stays.
    is_verbatim: bool,
    is_line_comment: bool,
    /// The number of the last item of a numbered list.
    number: Option<usize>,
}

pub fn plain_text(page: &str) -> String {
    let main = page.split_once("<main>").map_or(page, |(_, main)| main);
    let mut writer = Writer::default();
    for piece in main.split('<').skip(1) {
        let (tag, text) = piece.split_once('>').unwrap_or((piece, ""));
        writer.tag(tag);
        writer.words(&unescape(text).unwrap_or(text.into()));
    }
    let lines = writer.text.trim().lines().map(str::trim_end);
    lines.map(|line| format!("{line}\r\n")).collect()
}

impl Writer {
    fn tag(&mut self, tag: &str) {
        let name = tag.split(' ').next().unwrap_or_default();
        if BLOCKS.contains(&name.trim_start_matches('/')) || ["dt", "/dl"].contains(&name) {
            self.end_line();
        }
        match name {
            "h2" => self.text += "\n\n== ",
            "h3" => self.text += "\n-- ",
            "footer" => self.text += "\n\n",
            "ol" => (self.number, self.is_verbatim) = (Some(0), tag.contains("source")),
            "/ol" => (self.number, self.is_verbatim) = (None, false),
            "pre" | "/pre" => self.is_verbatim = name == "pre",
            "li" if let Some(number) = &mut self.number => {
                *number += 1;
                self.text += &format!("{number:>4} | ");
            }
            "p" if self.is_verbatim => {
                self.is_line_comment = true;
                self.text += COMMENT_MARGIN;
            }
            "/p" => self.is_line_comment = false,
            "small" => self.words(" ("),
            "/small" => self.text += ")",
            "i" => self.end_line(),
            "/i" => self.text += " | ",
            "mark" => self.text += "[",
            "/mark" => self.text += "]",
            "/dt" | "/figcaption" => self.text += ": ",
            "/span" | "/abbr" if !self.is_verbatim => self.words(" "),
            _ => {}
        }
    }

    fn words(&mut self, words: &str) {
        if self.is_line_comment {
            let indented = words.replace('\n', &format!("\n{COMMENT_MARGIN}"));
            return self.text.push_str(&indented);
        }
        if self.is_verbatim {
            return self.text.push_str(words);
        }
        // The templates' own line breaks stand at the ends of a text, and a comment's within it.
        let pad = |text: &mut String, is_wanted: bool| {
            if is_wanted && !text.ends_with([' ', '\n']) {
                text.push(' ');
            }
        };
        pad(&mut self.text, words.starts_with(char::is_whitespace));
        self.text += words.trim();
        pad(&mut self.text, words.ends_with(char::is_whitespace));
    }

    fn end_line(&mut self) {
        if !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }
}
