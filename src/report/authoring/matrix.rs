//! The verdicts of a problem's solutions, with a column of one letter for each case.

use console::{Style, style};

use crate::authoring::verify::Verification;
use crate::files::paths;
use crate::model::{Locale, Verdict};
use crate::report::terminal::{Align, Cell, Table, verdict_style};

/// A wider matrix goes on in another block.
const CASES_IN_A_BLOCK: usize = 50;

fn sign(verdict: Option<Verdict>) -> &'static str {
    match verdict {
        None => "-",
        Some(Verdict::Accepted) => ".",
        Some(verdict) => &verdict.code()[..1],
    }
}

/// Empty if every solution passes every case.
pub fn matrix(report: &Verification) -> String {
    let mut shown: Vec<Option<Verdict>> = report
        .solutions
        .iter()
        .flat_map(|it| it.verdicts.clone())
        .collect();
    shown.sort_by_key(|verdict| (verdict.is_none(), *verdict));
    shown.dedup();
    if shown
        .iter()
        .flatten()
        .all(|verdict| *verdict == Verdict::Accepted)
    {
        return String::new();
    }
    let indices: Vec<usize> = (0..report.cases.len()).collect();
    let blocks = indices.chunks(CASES_IN_A_BLOCK);
    let blocks: String = blocks
        .map(|cases| format!("\n{}", block(report, cases)))
        .collect();
    let meaning = |&verdict: &Option<Verdict>| {
        format!(
            "{} {}",
            sign(verdict),
            verdict.map_or("not run", |it| it.name(Locale::En))
        )
    };
    let legend: Vec<String> = shown.iter().map(meaning).collect();
    format!("{blocks}{}\n\n", style(legend.join("   ")).dim())
}

fn block(report: &Verification, cases: &[usize]) -> Table {
    let group = |case: usize| paths::folder(&report.cases[case]);
    let groups: Vec<&[usize]> = cases.chunk_by(|&a, &b| group(a) == group(b)).collect();
    let is_last = cases.last() == Some(&(report.cases.len() - 1));
    let headings = groups
        .iter()
        .map(|cases| (group(cases[0]).trim_start_matches("secret/"), Align::Left));
    let points = is_last.then_some(("points", Align::Right));
    let mut table = Table::new(
        [("", Align::Left)]
            .into_iter()
            .chain(headings)
            .chain(points),
    );

    // The last digit of each case's place in its group.
    let ruler = |cases: &&[usize]| {
        let before = (0..cases[0])
            .filter(|&other| group(other) == group(cases[0]))
            .count();
        let digits: String = (before + 1..=before + cases.len())
            .map(|place| (place % 10).to_string())
            .collect();
        Cell::styled(digits, Style::new().dim())
    };
    table.row(
        [Cell::default()]
            .into_iter()
            .chain(groups.iter().map(ruler)),
    );
    for solution in &report.solutions {
        let with_case = |row: Cell, &case: &usize| {
            let verdict = solution.verdicts[case];
            row.and(Cell::styled(
                sign(verdict),
                verdict.map_or(Style::new().dim(), verdict_style),
            ))
        };
        let signs = groups
            .iter()
            .map(|cases| cases.iter().fold(Cell::default(), with_case));
        let score = solution
            .score
            .filter(|_| is_last)
            .map(|score| Cell::from(score.to_string()));
        table.row(
            [solution.name.as_str().into()]
                .into_iter()
                .chain(signs)
                .chain(score),
        );
    }
    table
}
