//! What `judge similar` prints.

use std::path::Path;

use console::style;
use serde::Serialize;

use super::words::{self, CAUTION, Names};
use crate::class::results::{Lines, SimilarPair, WordingKind, clusters};
use crate::class::similarity::Survey;
use crate::model::SCHEMA;
use crate::model::text::count;
use crate::report::terminal::{Align, Table, indented, one_line};

const MOST_PAIRS: usize = 6;
const MOST_DETAILS: usize = 4;
const MOST_NAMES: usize = 12;
const NO_PROBLEM: &str = "no known problem";

/// The JSON of `judge similar`.
#[derive(Serialize)]
pub struct Document<'a> {
    schema: u32,
    pairs: &'a [SimilarPair],
}

impl<'a> Document<'a> {
    pub fn of(survey: &'a Survey) -> Self {
        Self {
            schema: SCHEMA,
            pairs: &survey.pairs,
        }
    }
}

/// `page` is where the suspects have been drawn.
pub fn text(survey: &Survey, page: Option<&Path>) -> String {
    let (names, clusters) = (Names::of(&survey.students), clusters(&survey.pairs));
    let mut parts = Vec::new();
    if survey.pairs.iter().any(|pair| !pair.suspect) {
        parts.push(table(&survey.pairs, &names));
    }
    parts.extend(clusters.iter().map(|it| cluster(it, &names)));

    let outside = survey
        .programs
        .iter()
        .filter(|it| it.is_from_outside())
        .count();
    let mut compared = count(survey.programs.len() - outside, "program");
    if outside > 0 {
        compared += &format!(", and {outside} from outside the class");
    }
    let found = match clusters.iter().map(Vec::len).sum() {
        0 => "no pair is suspect".to_owned(),
        pairs => format!(
            "{} in {}",
            count(pairs, "suspect pair"),
            count(clusters.len(), "cluster")
        ),
    };
    let mut last = format!("{}\n", style(format!("{compared}: {found}")).bold());
    if !clusters.is_empty() {
        last += &match page {
            Some(page) => format!(
                "{CAUTION}\nThey stand side by side in {}.\n",
                one_line(&page.display().to_string())
            ),
            None => format!("{CAUTION}\nTo see them side by side, add --out similar.html.\n"),
        };
    }
    parts.push(last);
    parts.join("\n")
}

fn table(pairs: &[SimilarPair], names: &Names) -> String {
    let left = |title| (title, Align::Left);
    let mut table = Table::new([
        ("alike", Align::Right),
        left("problem"),
        left("a"),
        left("b"),
        left(""),
    ]);
    for pair in pairs {
        let [a, b] = names.sides(pair);
        let problem = pair.problem.clone().unwrap_or_else(|| "-".into());
        let mark = if pair.suspect { "suspect" } else { "" };
        table.row([words::percent(pair), problem, a, b, mark.into()]);
    }
    table.to_string()
}

fn cluster(pairs: &[&SimilarPair], names: &Names) -> String {
    let problem = pairs[0].problem.as_deref().unwrap_or(NO_PROBLEM);
    let title = one_line(&format!("{problem}: {}", names.members(pairs).join(", ")));
    let mut body = String::new();
    for pair in pairs.iter().take(MOST_PAIRS) {
        let [a, b] = names.sides(pair);
        let line = format!("{} alike: {a} and {b}", words::percent(pair));
        body += &format!("{}\n{}", one_line(&line), indented(&details(pair), 2));
    }
    if pairs.len() > MOST_PAIRS {
        body += &format!("and {}\n", count(pairs.len() - MOST_PAIRS, "more pair"));
    }
    format!("{}\n{}", style(title).bold().yellow(), indented(&body, 2))
}

fn details(pair: &SimilarPair) -> String {
    let place = |it: &Lines| format!("{}:{}-{}", it.file, it.start, it.end);
    let regions = pair.regions.iter().take(MOST_DETAILS);
    let mut lines =
        Vec::from_iter(regions.map(|it| format!("{} matches {}", place(&it.a), place(&it.b))));
    if pair.regions.len() > MOST_DETAILS {
        lines.push(format!(
            "and {}",
            count(pair.regions.len() - MOST_DETAILS, "more region")
        ));
    }
    for alike in pair.shared.chunk_by(|a, b| a.kind == b.kind) {
        let texts = alike
            .iter()
            .take(if alike[0].kind == WordingKind::Name {
                MOST_NAMES
            } else {
                MOST_DETAILS
            })
            .map(|it| format!("`{}`", it.text));
        lines.push(format!(
            "nobody else has {} {}",
            words::kind(&alike[0]),
            Vec::from_iter(texts).join(", ")
        ));
    }
    lines.iter().map(|line| one_line(line) + "\n").collect()
}
