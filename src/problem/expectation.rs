//! Whether a known solution did what its problem expects of it.

use super::definition::Problem;
use super::scoring;
use super::solution::{Expectation, KnownSolution, ScoreRule};
use crate::model::Verdict::{self, RuntimeError, TimeLimit, WrongAnswer};
use crate::model::{CaseResult, GroupScore, Judgement, round_score};

/// Whether `verdict` is one of `verdicts` to Kattis, which has only four.
fn is_among(verdict: Verdict, verdicts: &[Verdict]) -> bool {
    match verdict {
        Verdict::MemoryLimit => verdicts.contains(&RuntimeError),
        // Judges differ on what too much output is.
        Verdict::OutputLimit => verdicts.contains(&RuntimeError) || verdicts.contains(&WrongAnswer),
        verdict => verdicts.contains(&verdict),
    }
}

impl Problem {
    /// How `judgement` departs from what is expected of `solution`, as a sentence.
    pub fn surprise(&self, solution: &KnownSolution, judgement: &Judgement) -> Option<String> {
        let got = match judgement.verdict {
            Verdict::PresentationError if solution.verdict == WrongAnswer => WrongAnswer,
            verdict => verdict,
        };
        if let Some(rules) = solution
            .expectations
            .as_ref()
            .filter(|_| ![Verdict::CompileError, Verdict::JudgeError].contains(&got))
        {
            return rules
                .iter()
                .find_map(|rule| self.breach(rule, &judgement.cases));
        }
        let place = judgement
            .deciding_case()
            .map(|case| format!(" on {}", case.name))
            .unwrap_or_default();
        (got != solution.verdict).then(|| {
            format!(
                "expected {}, got {}{place}",
                solution.verdict, judgement.verdict
            )
        })
    }

    /// How the points of `judgement` depart from those stated for `solution`, as a sentence.
    pub fn unexpected_points(
        &self,
        solution: &KnownSolution,
        judgement: &Judgement,
    ) -> Option<String> {
        let ((least, most), score) = solution.points.zip(judgement.raw_score)?;
        if (round_score(least)..=round_score(most)).contains(&score) {
            return None;
        }
        let expected = if least == most {
            least.to_string()
        } else {
            format!("{least} to {most}")
        };
        let describe = |group: &GroupScore| {
            format!(
                "{} of {} in {}",
                round_score(group.score),
                round_score(group.max_score),
                group.name
            )
        };
        let groups: Vec<String> = judgement.groups.iter().map(describe).collect();
        let detail = if groups.len() > 1 {
            format!(": {}", groups.join(", "))
        } else {
            String::new()
        };
        Some(format!("expected {expected} points, got {score}{detail}"))
    }

    /// The cases on which `solution` must finish well within an inferred time limit.
    pub fn timed_cases(&self, solution: &KnownSolution) -> Vec<usize> {
        let rules = solution.expectations.iter().flatten();
        let bounding =
            rules.filter(|rule| rule.may_set_time && !rule.permitted.contains(&TimeLimit));
        let cases: std::collections::BTreeSet<usize> = bounding
            .flat_map(|rule| rule.cases.iter().copied())
            .collect();
        cases.into_iter().collect()
    }

    fn breach(&self, rule: &Expectation, results: &[CaseResult]) -> Option<String> {
        let by_case = scoring::in_case_order(&self.cases, results);
        let judged = || {
            rule.cases
                .iter()
                .filter_map(|&index| by_case[index].and_then(|case| Some((case, case.verdict?))))
        };
        let either = |verdicts: &[Verdict]| {
            verdicts
                .iter()
                .map(|verdict| verdict.code())
                .collect::<Vec<_>>()
                .join(" or ")
        };
        let scope = if rule.group.is_empty() {
            String::new()
        } else {
            format!(" in {}", rule.group)
        };
        if let Some((case, verdict)) =
            judged().find(|(_, verdict)| !is_among(*verdict, &rule.permitted))
        {
            return Some(format!(
                "expected {}{scope}, got {verdict} on {}",
                either(&rule.permitted),
                case.name
            ));
        }
        if !judged().any(|(_, verdict)| is_among(verdict, &rule.required)) {
            let got = Verdict::of_submission(judged().map(|(_, verdict)| verdict));
            return Some(format!(
                "expected {} on some case{scope}, got {got}",
                either(&rule.required)
            ));
        }
        if !judged().any(|(case, _)| case.message.contains(&rule.message)) {
            return Some(format!(
                "expected the checker to say `{}` about some case{scope}",
                rule.message
            ));
        }
        let score_rule = rule.score?;
        let group = if rule.group.is_empty() {
            Some(&self.scoring)
        } else {
            self.scoring.find(&rule.group)
        };
        let Some(grade) = group.map(|group| group.grade(&scoring::credits(&self.cases, results)))
        else {
            return Some(format!(
                "a score is expected{scope}, which is not a group that has one"
            ));
        };
        let (score, slack) = (round_score(grade.score), 1e-6 * grade.score.abs().max(1.0));
        match score_rule {
            ScoreRule::Between(least, most)
                if (least - slack..=most + slack).contains(&grade.score) =>
            {
                None
            }
            ScoreRule::Between(least, most) if least == most => {
                Some(format!("expected a score of {least}{scope}, got {score}"))
            }
            ScoreRule::Between(least, most) => Some(format!(
                "expected a score from {least} to {most}{scope}, got {score}"
            )),
            ScoreRule::Partial { .. } if !grade.is_accepted => {
                Some("expected a partial score, and the grader gave none".into())
            }
            ScoreRule::Partial { minimizes } => (!minimizes
                && (grade.score - self.max_score).abs() < slack)
                .then(|| format!("expected a partial score, got all {score}")),
        }
    }
}
