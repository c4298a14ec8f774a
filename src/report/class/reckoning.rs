//! The way from what the cases gave to the final score, in a reader's language.

use super::deductions;
use crate::class::results::{Cell, Graded};
use crate::model::{GroupReason, Judgement, Locale, Verdict, round_score, round_score_of};

/// One group of cases, with its points and why it has them.
pub struct GroupPoints<'a> {
    pub name: &'a str,
    pub score: f64,
    pub worth: f64,
    pub why: String,
}

/// Empty where the total tells the same.
pub fn groups(judgement: &Judgement, locale: Locale) -> Vec<GroupPoints<'_>> {
    let all = &judgement.groups;
    let needs_telling = all.len() > 1 || all.iter().any(|group| group.reason.is_some());
    if !needs_telling || judgement.did_not_build() {
        return Vec::new();
    }
    let innermost = |folder: &str| {
        let holds = |name: &str| {
            folder
                .strip_prefix(name)
                .is_some_and(|it| it.is_empty() || it.starts_with('/'))
        };
        all.iter()
            .map(|it| &it.name)
            .filter(|name| holds(name))
            .max_by_key(|name| name.len())
    };
    let points = all.iter().map(|group| {
        let cases = judgement
            .cases
            .iter()
            .filter(|it| innermost(&it.group) == Some(&group.name));
        let mut why = tally(cases.map(|case| case.verdict), locale);
        why.extend(
            group
                .reason
                .iter()
                .map(|it| format!(" · {}", reason(it, locale))),
        );
        GroupPoints {
            name: &group.name,
            score: round_score_of(group.score, group.max_score),
            worth: round_score(group.max_score),
            why,
        }
    });
    points.collect()
}

pub fn tally(verdicts: impl Iterator<Item = Option<Verdict>> + Clone, locale: Locale) -> String {
    let all = verdicts.clone().count();
    let passed = verdicts.filter(|&it| it == Some(Verdict::Accepted)).count();
    locale.pick(
        format!("{passed} of {all} passed"),
        format!("{all}개 중 {passed}개 통과"),
    )
}

fn reason(reason: &GroupReason, locale: Locale) -> String {
    let words = match reason {
        GroupReason::Requires(group) => {
            return locale.pick(
                format!("it counts only if all of {group} passes"),
                format!("{group} 그룹을 모두 통과해야 점수를 받습니다"),
            );
        }
        GroupReason::AllOrNothing => ("all or nothing", "모두 통과해야 점수를 받습니다"),
        GroupReason::WeakestCase => (
            "its weakest case decides",
            "가장 낮은 테스트 점수를 받습니다",
        ),
        GroupReason::PartialCredit => ("with partial credit", "부분 점수 포함"),
    };
    locale.pick(words.0, words.1).to_owned()
}

/// Empty where the score is simply what the cases gave.
pub fn steps(cell: Cell, locale: Locale) -> Vec<String> {
    let mut steps = Vec::from_iter(cell.credit().map(|points| {
        locale.pick(
            format!("raised to {points} as partial credit"),
            format!("부분 점수로 {points}점 인정"),
        )
    }));
    if let Some(Graded { judgement, .. }) = cell.graded() {
        let costly = judgement.deductions.iter().filter(|it| it.cost.is_some());
        steps.extend(costly.map(|it| format!("{}: {}", it.name, deductions::cost(it, locale))));
        let taken: f64 = judgement.deductions.iter().map(|it| it.points).sum();
        if cell
            .credit()
            .or(judgement.raw_score)
            .is_some_and(|raw| round_score(taken) > raw)
        {
            steps.push(locale.pick("not below 0", "최저 0점").to_owned());
        }
    }
    if let Some(graded) = cell.graded()
        && let Some(late) = graded.late
    {
        let by = late
            .minutes
            .map(|minutes| span(minutes, locale))
            .unwrap_or_default();
        let mut step = locale
            .pick(format!("{by} late"), format!("{by} 지각"))
            .trim_start()
            .to_owned();
        if graded.penalty > 0.0 {
            step += &format!(
                ": −{} ({}%)",
                round_score(graded.penalty),
                round_score(late.percent)
            );
        }
        if cell.marks().is_some_and(|marks| marks.late_waived) {
            step += locale.pick(": waived", ": 감점 면제");
        }
        steps.push(step);
    }
    if let Some(correction) = cell.correction() {
        let set = |score| {
            locale.pick(
                format!("set to {score} by the teacher"),
                format!("채점자가 {score}점으로 정함"),
            )
        };
        let adjust = |by| {
            locale.pick(
                format!("{by:+} by the teacher"),
                format!("채점자 조정 {by:+}점"),
            )
        };
        steps.extend(
            correction
                .score
                .map(set)
                .into_iter()
                .chain(correction.adjust.map(adjust)),
        );
    }
    let earned = cell
        .graded()
        .and_then(|graded| graded.judgement.raw_score)
        .map(round_score);
    if let Some(earned) = earned.filter(|_| !steps.is_empty()) {
        steps.insert(
            0,
            locale.pick(
                format!("{earned} from the cases"),
                format!("테스트 점수 {earned}점"),
            ),
        );
    }
    steps
}

/// "1 d 2 h 5 min"
fn span(minutes: u64, locale: Locale) -> String {
    let units = locale.pick([" d", " h", " min"], ["일", "시간", "분"]);
    let parts = [minutes / 1440, minutes / 60 % 24, minutes % 60]
        .into_iter()
        .zip(units);
    parts
        .filter(|(number, _)| *number > 0)
        .map(|(number, unit)| format!("{number}{unit}"))
        .collect::<Vec<_>>()
        .join(" ")
}
