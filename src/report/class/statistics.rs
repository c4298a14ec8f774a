//! How scores are spread, and how often each case fails.

use std::collections::HashMap;

use crate::class::results::{Graded, Row};
use crate::model::{Verdict, round_score, text};

/// Ten tenths of the points, and one more for full marks.
const BINS: usize = 11;

/// Of those who have a score for work that they handed in.
pub struct Spread {
    pub count: usize,
    pub mean: f64,
    pub median: f64,
    pub max: f64,
    pub bins: Vec<Bin>,
}

/// One bar of a histogram of scores.
pub struct Bin {
    pub from: f64,
    /// Not included. `None` for full marks.
    pub to: Option<f64>,
    pub count: usize,
    /// As a percentage of the fullest bin.
    pub height: usize,
}

/// How many submissions failed one case.
pub struct CaseRate<'a> {
    pub name: &'a str,
    pub ran: usize,
    pub failed: usize,
    /// How many submissions fail this case and no other.
    pub alone: usize,
}

impl Spread {
    pub fn of_totals(rows: &[Row], max: f64) -> Option<Self> {
        Self::new(
            rows.iter()
                .filter(|row| row.handed_in())
                .filter_map(Row::total)
                .collect(),
            max,
        )
    }

    pub fn of_problem(work: &[&Graded], max: f64) -> Option<Self> {
        Self::new(
            work.iter()
                .filter_map(|graded| graded.judgement.score)
                .collect(),
            max,
        )
    }

    fn new(mut scores: Vec<f64>, max: f64) -> Option<Self> {
        scores.sort_by(f64::total_cmp);
        let count = scores.len();
        let median = (scores.get(count / 2)? + scores[(count - 1) / 2]) / 2.0;
        let edges: [f64; BINS] = std::array::from_fn(|bin| round_score(max * bin as f64 / 10.0));
        let mut counts = [0; BINS];
        for score in &scores {
            counts[edges.iter().rposition(|edge| score >= edge).unwrap_or(0)] += 1;
        }
        let fullest = counts.into_iter().max()?;
        let bin = |(index, count)| Bin {
            from: edges[index],
            to: edges.get(index + 1).copied(),
            count,
            height: percent(count, fullest),
        };
        let bins = counts.into_iter().enumerate().map(bin).collect();
        let mean = round_score(scores.iter().sum::<f64>() / count as f64);
        Some(Self {
            count,
            mean,
            median: round_score(median),
            max,
            bins,
        })
    }

    pub fn full_marks(&self) -> usize {
        self.bins[BINS - 1].count
    }
}

impl Bin {
    pub fn label(&self) -> String {
        let range = self.to.map_or_else(
            || "full marks".to_owned(),
            |to| format!("{} to under {to}", self.from),
        );
        format!("{range}: {}", text::count(self.count, "student"))
    }
}

impl CaseRate<'_> {
    pub fn percent(&self) -> usize {
        percent(self.failed, self.ran)
    }
}

fn percent(part: usize, whole: usize) -> usize {
    (part * 100 + whole / 2).checked_div(whole).unwrap_or(0)
}

/// What was handed in for the problem in `column`.
pub fn work_on<'a>(rows: &[Row<'a>], column: usize) -> Vec<&'a Graded> {
    rows.iter()
        .filter_map(|row| row.cells[column].graded())
        .collect()
}

/// Such as "3 missing" and "1 pending", for the problem in `column`.
pub fn absences(rows: &[Row], column: usize) -> Vec<String> {
    let cells = rows
        .iter()
        .map(|row| row.cells[column])
        .filter(|cell| cell.graded().is_none());
    let mut words: Vec<&str> = cells.map(|cell| cell.absence()).collect();
    words.sort_unstable();
    words
        .chunk_by(|a, b| a == b)
        .map(|same| format!("{} {}", same.len(), same[0]))
        .collect()
}

/// In case order. A run that the judge could not decide counts neither way.
pub fn case_rates<'a>(work: &[&'a Graded]) -> Vec<CaseRate<'a>> {
    let mut rates = Vec::new();
    let mut positions = HashMap::new();
    for graded in work {
        let cases = &graded.judgement.cases;
        let failures = cases.iter().filter(|case| case.failed()).count();
        for case in cases {
            let position = *positions.entry(&case.name).or_insert_with(|| {
                rates.push(CaseRate {
                    name: &case.name,
                    ran: 0,
                    failed: 0,
                    alone: 0,
                });
                rates.len() - 1
            });
            if case
                .verdict
                .is_some_and(|verdict| verdict != Verdict::JudgeError)
            {
                rates[position].ran += 1;
                rates[position].failed += usize::from(case.failed());
                rates[position].alone += usize::from(case.failed() && failures == 1);
            }
        }
    }
    rates
}

/// How many submissions got each verdict that any got.
pub fn verdict_counts(work: &[&Graded]) -> Vec<(Verdict, usize)> {
    let mut verdicts: Vec<Verdict> = work.iter().map(|graded| graded.judgement.verdict).collect();
    verdicts.sort();
    verdicts
        .chunk_by(|a, b| a == b)
        .map(|same| (same[0], same.len()))
        .collect()
}
