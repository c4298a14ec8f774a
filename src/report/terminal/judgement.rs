//! What `judge run` prints: two lines for a pass, and for a failure all that explains it.

use std::time::Duration;

use console::{Style, style};

use super::block::{block, fits, indented, log};
use super::{Align, Cell, Table, deductions, difference, one_line, shell_word, verdict};
use crate::model::text::{count, printable};
use crate::model::{
    CaseResult, Clip, Evidence, Hint, Judgement, Locale, Size, Time, Verdict, round_score,
};

/// What is under a submission's first line starts where its name does.
const INDENT: usize = 5;
const QUOTED_LINES: usize = 12;
const MOST_NAMED_CASES: usize = 4;

/// How much of a judgement is shown, and how wide.
#[derive(Clone, Debug)]
pub struct View {
    /// List every case with its time and memory, not only those that failed, and show the
    /// compiler's warnings for a program that passes too.
    pub verbose: bool,
    /// The problem as the user would type it, if its failures can be shrunk and that is worth
    /// suggesting.
    pub shrinkable: Option<String>,
    /// The language of hints.
    pub locale: Locale,
    pub width: usize,
}

impl Default for View {
    fn default() -> Self {
        Self {
            verbose: false,
            shrinkable: None,
            locale: Locale::En,
            width: super::width(),
        }
    }
}

pub fn judgements(judgements: &[Judgement], view: &View) -> String {
    let mut parts: Vec<String> = judgements
        .iter()
        .map(|judgement| one(judgement, view))
        .collect();
    if judgements.len() > 1 {
        parts.push(tally(judgements));
    }
    parts.join("\n")
}

fn one(judgement: &Judgement, view: &View) -> String {
    let mut body = format!("{}\n", style(conditions(judgement)).dim());
    body.extend(judgement.notes.iter().map(|note| labelled("note", note)));
    let repeated: Vec<_> = judgement
        .cases
        .iter()
        .filter(|case| case.repeated)
        .collect();
    if !repeated.is_empty() {
        body += &labelled(
            "note",
            &format!("repeated alone for a fair measure: {}", names(&repeated)),
        );
    }
    let failures = failures(judgement);
    if view.verbose {
        body += &case_table(&judgement.cases);
    } else if failures.iter().flatten().count() > 1 {
        body += &failure_table(&failures);
    }
    if judgement.did_not_build() {
        body += &log(
            "compiler",
            &Clip {
                text: judgement.message.clone(),
                cut: false,
            },
            30,
            2,
        );
    } else if failures.is_empty() && !judgement.message.is_empty() {
        body += &format!("{}\n", printable(&judgement.message));
    }
    if (view.verbose || !failures.is_empty()) && !judgement.warnings.is_empty() {
        body += &log(
            "compiler warnings",
            &Clip {
                text: judgement.warnings.clone(),
                cut: false,
            },
            60,
            2,
        );
    }
    let mut hinted = Vec::new();
    for case in failures.iter().map(|cases| cases[0]) {
        body += &format!("\n{}", explanation(case, view));
        body += &new_hints(case.hint, &mut hinted, view.locale);
    }
    let mut advised = Vec::new();
    for case in &judgement.cases {
        if let Some(hint) = case
            .case_hint
            .as_ref()
            .filter(|hint| !advised.contains(hint))
        {
            advised.push(hint);
            body += &labelled("hint", &format!("{}: {}", case.name, hint.trim()));
        }
    }
    body += &new_hints(judgement.hints.iter().copied(), &mut hinted, view.locale);
    body += &shrink_advice(judgement, view).unwrap_or_default();
    body += &deductions::text(judgement, view.locale);
    headline(judgement) + &indented(&body, INDENT)
}

/// "WA   a.py: wrong answer, 40/100, 10 of 25 cases passed"
fn headline(judgement: &Judgement) -> String {
    let ran = judgement
        .cases
        .iter()
        .filter(|case| case.verdict.is_some())
        .count();
    let failed = judgement.cases.iter().filter(|case| case.failed()).count();
    let mut facts = vec![judgement.verdict.name(Locale::En).to_owned()];
    match judgement.score {
        // Cases that were not asked for would count as failed.
        Some(_) if judgement.verdict == Verdict::Accepted && ran < judgement.cases.len() => {}
        Some(score) => facts.push(format!(
            "{}/{}",
            round_score(score),
            round_score(judgement.max_score)
        )),
        None => facts.push("no score".to_owned()),
    }
    if ran > 0 {
        let not_run = judgement.cases.len() - ran;
        facts.push(format!("{} of {} passed", ran - failed, count(ran, "case")));
        facts.extend((not_run > 0).then(|| format!("{not_run} not run")));
    }
    if ran > 0 && failed == 0 {
        let slowest = judgement
            .cases
            .iter()
            .map(|case| case.cpu_ms)
            .fold(0.0, f64::max);
        let largest = judgement
            .cases
            .iter()
            .map(|case| case.memory_kib)
            .max()
            .unwrap_or(0);
        facts.push(format!("at most {}", costs(slowest, " and ", largest)));
    }
    let name = style(one_line(&judgement.submission)).bold();
    format!(
        "{:3}  {name}: {}\n",
        verdict(judgement.verdict),
        facts.join(", ")
    )
}

/// "balloons in java; limits 5 s, 72 MB (time ×2+1 s, memory ×2+64 MB); sandbox namespaces"
fn conditions(judgement: &Judgement) -> String {
    let language = judgement
        .language
        .as_ref()
        .map(|language| format!(" in {language}"))
        .unwrap_or_default();
    let limits = judgement
        .limits
        .as_ref()
        .map(|limits| format!("; limits {limits}"))
        .unwrap_or_default();
    one_line(&format!(
        "{}{language}{limits}; sandbox {}",
        judgement.problem, judgement.sandbox
    ))
}

/// The failed cases by verdict: the submission's verdict first, then in order of appearance.
fn failures(judgement: &Judgement) -> Vec<Vec<&CaseResult>> {
    let mut kinds: Vec<Vec<&CaseResult>> = Vec::new();
    for case in judgement.cases.iter().filter(|case| case.failed()) {
        match kinds
            .iter_mut()
            .find(|kind| kind[0].verdict == case.verdict)
        {
            Some(kind) => kind.push(case),
            None => kinds.push(vec![case]),
        }
    }
    kinds.sort_by_key(|kind| kind[0].verdict != Some(judgement.verdict));
    kinds
}

fn failure_table(failures: &[Vec<&CaseResult>]) -> String {
    let mut table = Table::new([("", Align::Left), ("", Align::Left)]);
    for cases in failures {
        table.row([
            verdict_cell(cases[0]),
            format!("on {}", names(cases)).into(),
        ]);
    }
    table.to_string()
}

fn case_table(cases: &[CaseResult]) -> String {
    use Align::{Left, Right};
    if cases.is_empty() {
        return String::new();
    }
    let mut table = Table::new([
        ("case", Left),
        ("", Left),
        ("cpu", Right),
        ("wall", Right),
        ("memory", Right),
        ("", Left),
    ]);
    for case in cases {
        let measured = [
            time(case.cpu_ms).to_string(),
            time(case.wall_ms).to_string(),
            Size::kib(case.memory_kib).to_string(),
            console::truncate_str(case.message.lines().next().unwrap_or_default(), 60, "…")
                .into_owned(),
        ];
        let measured = measured
            .into_iter()
            .filter(|_| case.verdict.is_some())
            .map(Cell::from);
        table.row(
            [case.name.as_str().into(), verdict_cell(case)]
                .into_iter()
                .chain(measured),
        );
    }
    table.to_string()
}

fn verdict_cell(case: &CaseResult) -> Cell {
    case.verdict
        .map_or_else(|| Cell::styled("-", Style::new().dim()), Cell::from)
}

fn names(cases: &[&CaseResult]) -> String {
    let named: Vec<String> = cases
        .iter()
        .take(MOST_NAMED_CASES)
        .map(|case| one_line(&case.name))
        .collect();
    match cases.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

/// Without confinement, the memory of a small run is too little to measure.
fn costs(cpu_ms: f64, joint: &str, memory_kib: u64) -> String {
    match memory_kib {
        0 => time(cpu_ms).to_string(),
        _ => format!("{}{joint}{}", time(cpu_ms), Size::kib(memory_kib)),
    }
}

fn explanation(case: &CaseResult, view: &View) -> String {
    let mut costs = costs(case.cpu_ms, ", ", case.memory_kib);
    if case.verdict == Some(Verdict::TimeLimit) {
        costs = format!("{costs}, {} on the clock", time(case.wall_ms));
    }
    if case.repeated {
        costs += ", repeated alone";
    }
    let (name, costs) = (
        style(one_line(&case.name)).bold(),
        style(format!("({costs})")).dim(),
    );
    let mut text = format!("{} on {name} {costs}\n", verdict_cell(case));
    if !case.message.is_empty() {
        text += &format!("{}\n", printable(case.message.trim_end()));
    }
    if let Some(crash) = case.crash(view.locale) {
        text += &labelled("crashed at", &crash);
    }
    text + &case
        .evidence
        .as_deref()
        .map(|found| evidence(found, view.width.saturating_sub(INDENT)))
        .unwrap_or_default()
}

fn evidence(evidence: &Evidence, width: usize) -> String {
    let has_text = |clip: &Clip| !clip.text.trim().is_empty();
    let mut text = String::new();
    if !evidence.code.is_empty() {
        text += &indented(&format!("{}\n", printable(&evidence.code)), 2);
    }
    if !evidence.command.is_empty() {
        text += &labelled("command", &evidence.command);
    }
    let whole = |text: &String| Clip {
        text: text.clone(),
        cut: false,
    };
    if !evidence.call.is_empty() {
        text += &block("call", &whole(&evidence.call), width, QUOTED_LINES);
    }
    if !evidence.details.is_empty() {
        text += &log("details", &whole(&evidence.details), 14, 8);
    }
    for file in &evidence.files {
        text += &block(
            &format!("file {}", one_line(&file.name)),
            &file.content,
            width,
            QUOTED_LINES,
        );
    }
    if has_text(&evidence.input) {
        text += &block("input", &evidence.input, width, QUOTED_LINES);
    }
    match &evidence.difference {
        Some(found) => text += &difference(found, width),
        None if has_text(&evidence.output) => {
            text += &block("output", &evidence.output, width, QUOTED_LINES)
        }
        None => {}
    }
    if has_text(&evidence.transcript) {
        // A transcript is the end of an exchange, so what was cut from it is its start.
        let Clip {
            text: exchange,
            cut,
        } = &evidence.transcript;
        let exchange = Clip {
            text: format!("{}{exchange}", if *cut { "…\n" } else { "" }),
            cut: false,
        };
        text += &log("transcript (> read, < printed)", &exchange, 0, 20);
    }
    if has_text(&evidence.stderr) {
        text += &log("standard error", &evidence.stderr, 6, 8);
    }
    text
}

fn new_hints(
    hints: impl IntoIterator<Item = Hint>,
    given: &mut Vec<Hint>,
    locale: Locale,
) -> String {
    let mut text = String::new();
    for hint in hints {
        if !given.contains(&hint) {
            given.push(hint);
            text += &labelled("hint", hint.text(locale));
        }
    }
    text
}

/// Where the failing input is too long to follow by hand, the commands that find a short one.
fn shrink_advice(judgement: &Judgement, view: &View) -> Option<String> {
    use Verdict::{PresentationError, RuntimeError, WrongAnswer};
    let case = judgement.deciding_case()?;
    let is_readable = fits(
        &case.evidence.as_ref()?.input,
        view.width.saturating_sub(INDENT),
        QUOTED_LINES,
    );
    if is_readable
        || !matches!(
            judgement.verdict,
            WrongAnswer | PresentationError | RuntimeError
        )
    {
        return None;
    }
    let target = format!(
        "{} {}",
        shell_word(view.shrinkable.as_ref()?),
        shell_word(&judgement.submission)
    );
    let advice = format!(
        "this input is long; shrink it, or search for a short one that fails:\n\
         judge run {target} --case {} --shrink\njudge stress {target}",
        shell_word(&case.name)
    );
    Some(labelled("next", &advice))
}

fn labelled(label: &str, text: &str) -> String {
    let text = indented(&printable(text), label.len() + 2);
    format!("{}: {}\n", style(label).cyan().bold(), text.trim())
}

/// "5 submissions: 3 AC, 1 WA, 1 CE"
fn tally(judgements: &[Judgement]) -> String {
    let mut verdicts: Vec<Verdict> = judgements
        .iter()
        .map(|judgement| judgement.verdict)
        .collect();
    verdicts.sort();
    let counts: Vec<String> = verdicts
        .chunk_by(|a, b| a == b)
        .map(|same| format!("{} {}", same.len(), verdict(same[0])))
        .collect();
    format!(
        "{}: {}\n",
        count(judgements.len(), "submission"),
        counts.join(", ")
    )
}

fn time(milliseconds: f64) -> Time {
    Time(Duration::try_from_secs_f64(milliseconds / 1e3).unwrap_or_default())
}
