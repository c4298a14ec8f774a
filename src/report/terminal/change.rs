//! An edit of a source, as the lines of a diff.

use console::style;

use super::block::indented;
use super::style::one_line;
use crate::model::Judgement;

/// Of a longer statement that is left out, the start tells enough.
const MOST_LINES: usize = 4;

/// Both sides lose the margin that they share.
pub fn changed_lines(before: &str, after: &str) -> String {
    let margin = |code: &str| code.len() - code.trim_start_matches([' ', '\t']).len();
    let shared = margin(before).min(margin(after));
    let side = |sign: char, code: &str| -> String {
        let line = |line: &str| {
            let line = line[shared.min(margin(line))..].replace('\t', "    ");
            let (margin, code) = line.split_at(margin(&line));
            let line = style(format!("{sign} {margin}{}", one_line(code)));
            format!(
                "{}\n",
                if sign == '-' {
                    line.red()
                } else {
                    line.green()
                }
            )
        };
        let more = code.lines().nth(MOST_LINES).map(|_| "…");
        code.lines()
            .take(MOST_LINES)
            .chain(more)
            .map(line)
            .collect()
    };
    side('-', before) + &side('+', after)
}

/// Empty for a judgement that has none.
pub fn near_miss(judgement: &Judgement) -> String {
    let Some(found) = &judgement.near_miss else {
        return String::new();
    };
    format!(
        "\n{}: {} needs one edit, at {}:{}\n{}  That passes {}.\n",
        style("near miss").cyan().bold(),
        one_line(&judgement.submission),
        one_line(&found.file),
        found.line,
        indented(&changed_lines(&found.before, &found.after), 2),
        found.proof()
    )
}

/// What to say when a near miss was asked for and there is none. Empty for a right program.
pub fn no_near_miss(judgement: &Judgement) -> String {
    let name = one_line(&judgement.submission);
    if judgement.may_be_near_miss() {
        format!("\nno near miss: no single edit was found that makes {name} right\n")
    } else if judgement.did_not_build() {
        format!("\nno near miss: {name} does not compile, so no edit was tried\n")
    } else {
        String::new()
    }
}
