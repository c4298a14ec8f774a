//! The rules that a submission breaks, and the way from its cases to its score.

use console::style;

use super::block::log;
use super::one_line;
use crate::model::text::printable;
use crate::model::{Breach, Clip, Deduction, Judgement, Locale, round_score};

const QUOTED_LINES: usize = 20;

pub fn text(judgement: &Judgement, locale: Locale) -> String {
    let deductions = &judgement.deductions;
    let mut text: String = deductions.iter().map(|it| one(it, locale)).collect();
    let taken = round_score(deductions.iter().map(|it| it.points).sum());
    let is_whole = judgement.cases.iter().all(|case| case.verdict.is_some());
    if let Some((raw, score)) = judgement.raw_score.zip(judgement.score)
        && taken > 0.0
        && is_whole
    {
        text += &format!("\n{raw} from the cases, less {taken} for rules, leaves {score}\n");
    }
    text
}

fn one(deduction: &Deduction, locale: Locale) -> String {
    let cost = match deduction.points {
        0.0 => "no points lost".to_owned(),
        points => format!("-{points}"),
    };
    let on_case = deduction.case.iter().map(|case| format!(" on {case}"));
    let mut text = format!(
        "\n{} {} ({cost}){}\n{}\n",
        style("rule").yellow().bold(),
        style(one_line(&deduction.name)).bold(),
        one_line(&String::from_iter(on_case)),
        printable(&deduction.sentence(locale)),
    );
    if !deduction.details.is_empty() {
        let title = match deduction.breach {
            Some(Breach::Linter(_)) => "what it says",
            _ => "in the source",
        };
        let details = Clip {
            text: deduction.details.clone(),
            cut: false,
        };
        text += &log(title, &details, QUOTED_LINES, 2);
    }
    text
}
